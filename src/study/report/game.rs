//! One game's section: all that a reader needs to check its row by eye.

use askama::Template;

use super::Entry;
use super::cells::{self, Field};
use crate::export::{self, Language};
use crate::model::automaton::{Automaton, Mode};
use crate::results::evidence::Evidence;
use crate::results::table::{COLUMNS, Row};
use crate::study::figures::{self, DrawError};
use crate::support::encode;

/// Columns that the section shows in a place of their own. A name that ends in `_` is a prefix.
const SHOWN_ELSEWHERE: [&str; 8] =
    ["name", "rom_sha256", "status", "detail", "warnings", "up_control_", "up_fixed_", "down_"];

#[derive(Template)]
#[template(path = "game.html", config = "src/study/report/askama.toml")]
pub(super) struct Section<'a> {
    entry: &'a Entry<'a>,
    row: &'a Row,
    evidence: Evidence,
    /// The arcs and paths, as SVG.
    drawings: Vec<String>,
}

impl<'a> Section<'a> {
    pub(super) fn new(entry: &'a Entry, evidence: Evidence) -> Result<Self, DrawError> {
        let row = entry.row;
        let paths = (!evidence.paths.is_empty()).then(|| figures::game_paths(&row.name, &evidence.paths));
        let drawings = figures::row_arcs(row, &evidence)?.into_iter().chain(paths.transpose()?).collect();
        Ok(Section { entry, row, evidence, drawings })
    }

    fn sentences(&self) -> Vec<&String> {
        let described = || self.evidence.record.iter().flat_map(|record| &record.description);
        let detail = self.row.detail.iter().filter(|detail| !described().any(|sentence| sentence.contains(*detail)));
        detail.chain(described()).collect()
    }

    fn codes(&self) -> Vec<&str> {
        self.row.warnings.iter().flat_map(|codes| codes.split(';')).collect()
    }

    /// The warnings, in words if the folder has them, and the files that couldn't be used.
    fn doubts(&self) -> Vec<&str> {
        let explained = self.evidence.record.as_ref().map(|record| &record.warnings).filter(|all| !all.is_empty());
        let doubts = explained.map_or_else(|| self.codes(), |all| all.iter().map(String::as_str).collect());
        doubts.into_iter().chain(self.evidence.problems.iter().map(String::as_str)).collect()
    }

    fn facts(&self) -> Vec<(Field, String)> {
        let is_elsewhere =
            |name: &str| SHOWN_ELSEWHERE.iter().any(|&s| s == name || s.ends_with('_') && name.starts_with(s));
        let fields = COLUMNS.iter().filter(|column| !is_elsewhere(column.name)).map(Field::of);
        let fields = fields.chain(self.row.extra.iter().map(|(header, _)| Field::own(header)));
        fields
            .filter_map(|field| Some(field.text(self.entry)).filter(|text| !text.is_empty()).map(|text| (field, text)))
            .collect()
    }

    fn movies(&self) -> Vec<&String> {
        self.evidence.record.iter().flat_map(|record| &record.files).filter(|name| name.ends_with(".fm2")).collect()
    }
}

/// Each state's reset, multiplier and gravity.
fn modes(automaton: &Automaton) -> Vec<(&'static str, [String; 3])> {
    let states =
        [("up-control", automaton.up_control), ("up-fixed", Some(automaton.up_fixed)), ("down", Some(automaton.down))];
    let numbers = |mode: Mode| [mode.reset, mode.multiplier, mode.gravity].map(cells::number);
    states.into_iter().filter_map(|(state, mode)| Some((state, numbers(mode?)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{program, samples};

    #[test]
    fn only_a_program_gets_a_listing_and_it_is_escaped() {
        let entry = Entry { index: 0, row: &Row::default(), game: None, table: None };
        let html =
            |model| Section::new(&entry, Evidence { model: Some(model), ..Evidence::default() }).unwrap().to_string();
        assert!(html(program::samples::hopper()).contains("  if step &#60; 0:\n"));
        assert!(!html(samples::clamped()).contains("Its program"));
    }
}
