//! `report.html`: one file that works offline, and without its script too.

mod cells;
mod game;

use std::io::{self, Write};

use askama::Template;

use crate::results::evidence::Evidence;
use crate::results::table::{Row, Status};
use crate::study::analysis::{Analysis, Clustering, Game};
use crate::study::figures::{DrawError, Figure};
use game::Section;

const STYLE: &str = concat!(include_str!("report/style.css"), include_str!("report/lab/lab.css"));
/// Modules, each after those that it imports. The page has them as one, without their `import` lines.
const SCRIPTS: [&str; 9] = [
    include_str!("report/dom.js"),
    include_str!("report/script.js"),
    include_str!("report/maps.js"),
    include_str!("report/lab/room.js"),
    include_str!("report/lab/player.js"),
    include_str!("report/lab/draw.js"),
    include_str!("report/lab/pad.js"),
    include_str!("report/lab/lane.js"),
    include_str!("report/lab/lab.js"),
];

pub(crate) struct Report<'a> {
    pub rows: &'a [Row],
    pub analysis: &'a Analysis,
    pub figures: &'a [Figure],
    pub credit: Option<&'a str>,
    /// Loads a row's folder. Only one is in memory at a time.
    pub evidence: &'a dyn Fn(usize) -> Evidence,
    /// The table that a row came from, if there are several.
    pub table_of: &'a dyn Fn(usize) -> Option<&'a str>,
}

/// A row, with what the analysis made of it.
struct Entry<'a> {
    index: usize,
    row: &'a Row,
    game: Option<&'a Game>,
    table: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "page.html", config = "src/study/report/askama.toml")]
struct Page<'a, 'r> {
    report: &'a Report<'r>,
    analysis: &'a Analysis,
    entries: Vec<Entry<'a>>,
}

impl Report<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |(index, row)| Entry { index, row, game: None, table: (self.table_of)(index) };
        let mut entries: Vec<Entry> = self.rows.iter().enumerate().map(entry).collect();
        for game in &self.analysis.games {
            entries[game.row].game = Some(game);
        }
        Page { report: self, analysis: self.analysis, entries }.write_into(out)
    }
}

impl Page<'_, '_> {
    /// The games that aren't in the figures, counted by cause.
    fn outcomes(&self) -> [(usize, &str); 3] {
        let count = |status| self.entries.iter().filter(|entry| entry.row.status == Some(status)).count();
        let (jumps, no_jump, failed) = (self.analysis.games.len(), count(Status::NoJump), count(Status::Failed));
        [(no_jump, "with no jump"), (failed, "failed"), (self.entries.len() - jumps - no_jump - failed, "left out")]
    }

    fn clusterings(&self) -> Vec<(&str, &Clustering)> {
        let Analysis { unscaled, standardised, shape, .. } = self.analysis;
        [("Unscaled, as in the paper", unscaled), ("Standardised", standardised), ("By the shape of the arcs", shape)]
            .into_iter()
            .filter_map(|(title, found)| Some((title, found.as_ref()?)))
            .collect()
    }

    fn section<'a>(&self, entry: &'a Entry) -> Result<Section<'a>, DrawError> {
        Section::new(entry, (self.report.evidence)(entry.index))
    }

    /// The games that aren't in the figures, failures first, each with its reason.
    fn missing(&self) -> Vec<(&Entry<'_>, &str)> {
        let mut missing: Vec<&Entry> = self.entries.iter().filter(|entry| entry.game.is_none()).collect();
        missing.sort_by_key(|entry| entry.row.status != Some(Status::Failed));
        let reasons = missing.into_iter().map(|entry| {
            let detail = entry.row.detail.as_ref().filter(|_| entry.row.status.is_some_and(|s| s != Status::Ok));
            (entry, detail.or(self.analysis.left_out.get(&entry.row.name)).map_or("", String::as_str))
        });
        reasons.collect()
    }
}

fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// Where each game is in a figure, as the items of a JSON list.
fn points(figure: &Figure) -> String {
    figure.points().map(|(row, (x, y))| format!("[{row},{x:.4},{y:.4}]")).collect::<Vec<_>>().join(",")
}
