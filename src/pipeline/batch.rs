//! Many games at once, each saved as soon as it is done.

use crate::results::{Measurement, output};
use std::path::PathBuf;

use crate::input::library::Game;
use crate::pipeline::{self, Options};
use crate::results::record::Record;
use crate::results::table::Row;

pub(crate) struct Finished {
    pub row: Row,
    pub warnings: Vec<String>,
    /// Taken from an earlier run with the same inputs.
    pub reused: bool,
    /// Why its folder couldn't be written.
    pub unsaved: Option<String>,
}

/// The results, in the games' order. `illustrate` adds a game's figures, and `progress` hears of each as it ends.
pub(crate) fn run(
    games: &[Game],
    folders: &[PathBuf],
    options: &Options,
    illustrate: impl Fn(&mut Measurement) -> Result<(), String> + Sync,
    progress: impl Fn(&Finished) + Sync,
) -> Vec<Finished> {
    let jobs: Vec<(&Game, &PathBuf)> = games.iter().zip(folders).collect();
    crate::support::parallel::map(&jobs, |&(game, folder)| {
        let mut reused = false;
        let mut measurement = pipeline::measure(game, options, |fingerprint| {
            output::finished(folder, fingerprint).inspect(|_| reused = true)
        });
        let unsaved = illustrate(&mut measurement)
            .and_then(|()| output::write_game(folder, &measurement).map_err(|error| error.to_string()))
            .err();
        let Record { row, warnings, .. } = measurement.record;
        let finished = Finished { row, warnings, reused, unsaved };
        progress(&finished);
        finished
    })
}
