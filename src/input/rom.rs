//! Cartridge images, as people keep them.

mod archive;
mod look_alike;
mod tags;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use archive::read_member;
pub(crate) use archive::{contents, is_archive, members};
pub(crate) use look_alike::{WORKBOOK, look_alike};
pub(crate) use tags::region_in_name;

use crate::machine::nes::{ImageError, SIZE_LIMIT};
use crate::support::files::{self, FileError};

/// Files that are worth a row, if only to say why they can't run.
const EXTENSIONS: [&str; 4] = ["nes", "fds", "unf", "unif"];
pub(super) const MAGIC: &[u8; 4] = b"NES\x1a";

#[derive(Debug, thiserror::Error)]
pub(crate) enum RomError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("this is {0}")]
    LookAlike(&'static str),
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

    /// The file name of the archive that holds it.
    pub(crate) fn archive_name(&self) -> Option<String> {
        Some(self.file().filter(|file| is_archive(file))?.file_name()?.to_string_lossy().into_owned())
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
                None => match (super::read_file(path, SIZE_LIMIT)?, look_alike(path)) {
                    (bytes, Some(what)) if !bytes.starts_with(MAGIC) => Err(RomError::LookAlike(what)),
                    (bytes, _) => Ok(bytes),
                },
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
