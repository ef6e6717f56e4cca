//! ROMs inside `.zip` and `.7z` files. Nothing is unpacked to disk.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{RomError, SIZE_LIMIT, has_rom_extension};
use crate::support::files::{self, FileError};

/// A solid 7z block must be decoded from its start to reach a member. This bounds that work.
const SKIP_LIMIT: u64 = 1 << 30;

pub(crate) fn is_archive(path: &Path) -> bool {
    files::has_extension(path, &["zip", "7z"])
}

fn is_zip(path: &Path) -> bool {
    files::has_extension(path, &["zip"])
}

fn broken(cause: impl Display) -> RomError {
    RomError::Archive(cause.to_string())
}

fn open(path: &Path) -> Result<File, RomError> {
    File::open(path).map_err(|cause| FileError::Read { path: path.into(), cause }.into())
}

fn open_7z(path: &Path) -> Result<sevenz_rust2::ArchiveReader<File>, RomError> {
    let mut reader = sevenz_rust2::ArchiveReader::new(open(path)?, sevenz_rust2::Password::empty()).map_err(broken)?;
    reader.set_thread_count(1);
    Ok(reader)
}

/// The names of the ROMs in an archive, sorted. There is at least one.
pub(crate) fn members(path: &Path) -> Result<Vec<String>, RomError> {
    let mut names: Vec<String> = if is_zip(path) {
        let archive = zip::ZipArchive::new(open(path)?).map_err(broken)?;
        archive.file_names().filter_map(|name| Some(name.ok()?.into_owned())).collect()
    } else {
        open_7z(path)?
            .archive()
            .files
            .iter()
            .filter(|entry| !entry.is_directory)
            .map(|entry| entry.name.clone())
            .collect()
    };
    names.retain(|name| {
        !name.ends_with('/') && has_rom_extension(Path::new(name)) && !files::is_hidden(Path::new(name))
    });
    names.sort();
    if names.is_empty() { Err(RomError::NoRomInArchive) } else { Ok(names) }
}

pub(crate) fn read_member(path: &Path, name: &str) -> Result<Vec<u8>, RomError> {
    let bounded = |member: &mut dyn Read| {
        files::read_bounded(member, SIZE_LIMIT).map_err(broken)?.ok_or(RomError::Image(super::ImageError::TooLarge))
    };
    let missing = || broken(format!("it has no file named {name}"));
    if is_zip(path) {
        let mut archive = zip::ZipArchive::new(open(path)?).map_err(broken)?;
        let index =
            archive.file_names().position(|other| other.is_ok_and(|other| other == name)).ok_or_else(missing)?;
        return bounded(&mut archive.by_index(index).map_err(broken)?);
    }
    let (mut found, mut skipped) = (None, 0u64);
    let visit = |entry: &sevenz_rust2::ArchiveEntry, member: &mut dyn Read| {
        skipped = skipped.saturating_add(entry.size);
        if found.is_some() {
            return Ok(false);
        } else if entry.name == name {
            found = Some(bounded(member));
        } else if skipped > SKIP_LIMIT {
            found = Some(Err(broken(format!("more than {} MiB of other files come first", SKIP_LIMIT >> 20))));
        } else {
            io::copy(member, &mut io::sink())?;
        }
        Ok(found.is_none())
    };
    let walked = open_7z(path)?.for_each_entries(visit);
    found.unwrap_or_else(|| Err(walked.map_or_else(broken, |()| missing())))
}
