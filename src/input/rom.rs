//! Cartridge images, as people keep them.

mod archive;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use archive::read_member;
pub(crate) use archive::{is_archive, members};

use crate::machine::Region;
use crate::machine::nes::{ImageError, SIZE_LIMIT};
use crate::support::files::{self, FileError};

/// Files that are worth a row, if only to say why they can't run.
const EXTENSIONS: [&str; 4] = ["nes", "fds", "unf", "unif"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum RomError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("cannot open the archive: {0}; unpack it and give the .nes file")]
    Archive(String),
    #[error("the archive holds no .nes file (an archive inside an archive isn't opened)")]
    NoRomInArchive,
    #[error("the archive holds {count} ROMs; name one after a `#`, as in \"{example}\"")]
    SeveralRoms { count: usize, example: String },
}

/// Where a ROM's bytes are.
#[derive(Debug, Clone)]
pub(crate) enum Source {
    /// A ROM, an archive of one ROM, or `archive.zip#member.nes`.
    File(PathBuf),
    Member {
        archive: PathBuf,
        name: String,
    },
    Bytes(Arc<[u8]>),
}

impl Source {
    /// The ROM's file name, without folder or extension.
    pub(crate) fn stem(&self) -> String {
        let path = match self {
            Source::File(path) => split_member(path).map_or(path.as_path(), |(_, name)| Path::new(name)),
            Source::Member { name, .. } => Path::new(name),
            Source::Bytes(_) => Path::new("game"),
        };
        path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    /// The file that holds it, which may be an archive.
    pub(crate) fn file(&self) -> Option<&Path> {
        match self {
            Source::File(path) => Some(split_member(path).map_or(path, |(archive, _)| archive)),
            Source::Member { archive, .. } => Some(archive),
            Source::Bytes(_) => None,
        }
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, RomError> {
        match self {
            Source::Bytes(bytes) => Ok(bytes.to_vec()),
            Source::Member { archive, name } => read_member(archive, name),
            Source::File(path) if is_archive(path) => match members(path)?.as_slice() {
                [only] => read_member(path, only),
                all => {
                    Err(RomError::SeveralRoms { count: all.len(), example: format!("{}#{}", path.display(), all[0]) })
                }
            },
            Source::File(path) => match split_member(path) {
                Some((archive, name)) => read_member(archive, name),
                None => Ok(files::read(path, SIZE_LIMIT)?),
            },
        }
    }
}

fn split_member(path: &Path) -> Option<(&Path, &str)> {
    archive_and_member(path.to_str().filter(|_| !path.exists())?)
}

/// Reads `archive.zip#member.nes`.
pub(super) fn archive_and_member(text: &str) -> Option<(&Path, &str)> {
    let mut splits = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    splits.find(|(archive, _)| is_archive(archive))
}

pub(crate) fn has_rom_extension(path: &Path) -> bool {
    files::has_extension(path, &EXTENSIONS)
}

/// Reads a GoodNES or No-Intro tag such as `(E)` or `(USA, Europe)`.
pub(crate) fn region_in_name(name: &str) -> Option<Region> {
    const NTSC: [&str; 9] = ["u", "j", "ju", "ue", "usa", "japan", "world", "w", "ntsc"];
    const PAL: [&str; 14] =
        ["e", "a", "f", "g", "sw", "pal", "europe", "australia", "france", "germany", "italy", "spain", "sweden", "uk"];
    let name = name.to_lowercase();
    let groups = name.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let tags: Vec<&str> = groups.flat_map(|group| group.split(',')).map(str::trim).collect();
    let tagged = |list: &[&str]| tags.iter().any(|tag| list.contains(tag));
    if tagged(&NTSC) { Some(Region::Ntsc) } else { tagged(&PAL).then_some(Region::Pal) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_tag_counts_only_in_brackets() {
        assert_eq!(region_in_name("Game (E) [!]"), Some(Region::Pal));
        assert_eq!(region_in_name("Game (USA, Europe)"), Some(Region::Ntsc));
        assert_eq!(region_in_name("Europe Quest (Rev A)"), None);
    }
}
