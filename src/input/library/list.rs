//! Games from a library CSV.

use std::path::{Path, PathBuf};

use super::{Game, same_name};
use crate::input::{rom, start};
use crate::support::sheet::{self, SheetError, SheetRow};

const COLUMNS: [&str; 9] = ["rom", "name", "start", "button", "region", "year", "developer", "publisher", "series"];

#[derive(Debug, thiserror::Error)]
pub(super) enum ListError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("{} has no `rom` column, which a library needs; a table of results goes to `hangtime analyze`", .0.display())]
    NoRomColumn(PathBuf),
}

pub(super) fn read(path: &Path) -> Result<Vec<Game>, ListError> {
    let sheet = sheet::read(path, &COLUMNS)?;
    if !sheet.has("rom") {
        return Err(ListError::NoRomColumn(path.into()));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    Ok(sheet.rows().map(|row| game(&row, folder)).collect())
}

/// A list typed on Windows has backslashes, and any letter case. Two files that could be meant are not chosen between.
fn resolve(folder: &Path, text: &str) -> PathBuf {
    if folder.join(text).exists() {
        return folder.join(text);
    }
    Path::new(&text.replace('\\', "/")).iter().fold(folder.to_owned(), |path, part| {
        let entries = path.join(".").read_dir().into_iter().flatten().flatten();
        let alike: Vec<_> = entries.map(|entry| entry.file_name()).filter(|name| same_name(name, part)).collect();
        path.join(if let [only] = alike.as_slice() { only } else { part })
    })
}

fn game(row: &SheetRow, folder: &Path) -> Game {
    let resolve = |text: &str| resolve(folder, text);
    let text = |column: &str| row.text(column).map(str::to_owned);
    let mut game = Game::new(rom::Source::File(resolve(row.text("rom").unwrap_or_default())));
    game.name =
        text("name").or_else(|| row.text("rom").is_none().then(|| format!("row {}", row.line()))).unwrap_or(game.name);
    game.start = row.text("start").map(|start| start::Source::File(resolve(start)));
    (game.developer, game.publisher, game.series) = (text("developer"), text("publisher"), text("series"));
    game.extra = row.others();
    let mut read_cells = || -> Result<(), SheetError> {
        game.year = row.year("year")?;
        game.button = row.parse("button")?;
        game.region = row.parse("region")?;
        row.text("rom").map(drop).ok_or_else(|| row.error("rom", "the cell is empty; give the ROM's path"))
    };
    game.fault = read_cells().err().map(|error| error.to_string());
    game
}
