//! The output folder: `parameters.csv` and a folder for each game.

use std::fs;
use std::path::{Path, PathBuf};

use super::Measurement;
use crate::results::record::{self, Record};
use crate::results::table::{self, Row};
use crate::support::files::{self, FileError};
use crate::support::names;
use crate::support::sheet::SheetError;

const RECORD_FILE: &str = "result.json";
const RECORD_LIMIT: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum AddError {
    #[error("{0}; nothing was saved, so repair that table or choose another --out")]
    Table(#[from] SheetError),
    #[error(transparent)]
    File(#[from] FileError),
}

pub(crate) fn table_path(out: &Path) -> PathBuf {
    out.join("parameters.csv")
}

/// Fails before any work is done if the folder can't be made.
pub(crate) fn prepare(out: &Path) -> Result<(), FileError> {
    fs::create_dir_all(out.join("games")).map_err(|cause| FileError::Write { path: out.into(), cause })
}

/// Saves one game, keeping the table's other rows, and returns its folder.
pub(crate) fn add_game(out: &Path, measurement: &Measurement) -> Result<PathBuf, AddError> {
    let (row, path) = (&measurement.record.row, table_path(out));
    let mut rows = if path.exists() { table::read(&path)?.rows } else { Vec::new() };
    let at = rows.iter().position(|other| other.name == row.name).unwrap_or(rows.len());
    // Labels come from a library, so a game measured alone keeps those that it had.
    let Row { year, developer, publisher, series, .. } = rows.get(at).unwrap_or(row).clone();
    rows.splice(at..rows.len().min(at + 1), [Row { year, developer, publisher, series, ..row.clone() }]);
    let folder = game_folders(out, rows.iter().map(|row| row.name.as_str())).swap_remove(at);
    write_game(&folder, measurement)?;
    write_table(out, &rows)?;
    Ok(folder)
}

pub(crate) fn write_table(out: &Path, rows: &[Row]) -> Result<(), FileError> {
    files::write(&table_path(out), table::to_csv(rows))
}

/// Each game's folder: its name, changed only as far as a safe, unique path needs on any system.
pub(crate) fn game_folders<'a>(out: &Path, names: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
    names::for_files(names).into_iter().map(|name| out.join("games").join(name)).collect()
}

fn read_record(folder: &Path) -> Option<Record> {
    serde_json::from_slice(&files::read(&folder.join(RECORD_FILE), RECORD_LIMIT).ok()?).ok()
}

/// The folder's record, if it is whole and was made from the same inputs.
pub(crate) fn finished(folder: &Path, fingerprint: &str) -> Option<Record> {
    let whole = |record: &Record| record.files.iter().all(|name| folder.join(name).is_file());
    read_record(folder)
        .filter(|record| record.format == record::FORMAT && record.inputs == fingerprint && whole(record))
}

pub(crate) fn write_game(folder: &Path, measurement: &Measurement) -> Result<(), FileError> {
    let record = &measurement.record;
    if let Some(old) = read_record(folder).filter(|old| old.inputs != record.inputs) {
        // Results of other inputs would mislead. The start stays, since it may be the user's only copy.
        let outdated =
            |name: &&String| **name == names::safe(name) && *name != "start.fm2" && !record.files.contains(name);
        for name in std::iter::once(RECORD_FILE).chain(old.files.iter().filter(outdated).map(String::as_str)) {
            // A file that is already gone is fine, and a folder that can't be changed fails below.
            let _ = fs::remove_file(folder.join(name));
        }
    }
    for (name, bytes) in &measurement.files {
        files::write(&folder.join(name), bytes)?;
    }
    files::write_with(&folder.join(RECORD_FILE), |file| Ok(serde_json::to_writer_pretty(file, record)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_changes_only_as_far_as_a_safe_unique_path_needs() {
        let long = "é".repeat(200);
        let names = ["Mégа Man (U) [!]", "../../etc", "..", "", "a/b", "A\\B", "nul.txt", "Bros.", &long];
        let expected =
            ["Mégа Man (U) [!]", ".._.._etc", "._", "_", "a_b", "A_B (2)", "_nul.txt", "Bros_", &long[..120]];
        assert_eq!(game_folders(Path::new("out"), names), expected.map(|name| Path::new("out/games").join(name)));
    }
}
