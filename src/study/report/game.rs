//! One game's page: all that a reader needs to check its row by eye.

use askama::Template;

use super::Entry;
use super::cells::{self, Field};
use super::stored::Stored;
use crate::model::automaton::{Automaton, Mode};
use crate::results::evidence::Evidence;
use crate::results::table::{Column, Row, Status};
use crate::study::analysis::{Analysis, Basis};
use crate::study::figures::{self, DrawError, Figure};
use crate::study::shape::{Shape, Source, Trials};
use crate::study::{doubts, label};
use crate::support::encode;

/// A page shows this many sentences, and folds the rest away, since its tables say most of that.
const FIRST_SENTENCES: usize = 3;

#[derive(Template)]
#[template(path = "game.html", config = "src/study/report/askama.toml")]
pub(super) struct Section<'a> {
    entry: &'a Entry<'a>,
    row: &'a Row,
    analysis: &'a Analysis,
    evidence: Evidence,
    /// The arcs and paths, as SVG, each with its caption.
    drawings: Vec<(String, String)>,
}

impl<'a> Section<'a> {
    pub(super) fn new(
        entry: &'a Entry,
        analysis: &'a Analysis,
        evidence: Evidence,
    ) -> Result<Self, DrawError> {
        let row = entry.row;
        let drawn = |figure: Figure| Ok((figure.svg()?, figure.notes()));
        let drawings = figures::of_row(row, &evidence)
            .into_iter()
            .map(drawn)
            .collect::<Result<_, DrawError>>()?;
        Ok(Section {
            entry,
            row,
            analysis,
            evidence,
            drawings,
        })
    }

    fn sentences(&self) -> &[String] {
        self.evidence
            .record
            .as_ref()
            .map_or(&[], |record| &record.description)
    }

    /// The row's `detail`, unless a sentence already says it.
    fn detail(&self) -> Option<&String> {
        let detail = self.row.detail.as_ref()?;
        let is_said = self.sentences().iter().any(|text| text.contains(detail));
        (!is_said).then_some(detail)
    }

    /// With a jump, `detail` is only a note. With none, it is the answer.
    fn has_jump(&self) -> bool {
        self.row.status == Some(Status::Ok)
    }

    /// The warnings, in full if the folder has them, and the files that couldn't be used.
    fn doubts(&self) -> Vec<String> {
        let explained = self
            .evidence
            .record
            .as_ref()
            .map(|record| &record.warnings)
            .filter(|all| !all.is_empty());
        let doubts = explained.map_or_else(|| self.entry.doubts(), Vec::clone);
        doubts
            .into_iter()
            .chain(self.evidence.problems.iter().cloned())
            .collect()
    }

    /// The jump in a few numbers, each with what it is. They are the row's own cells.
    fn headline(&self) -> Vec<(String, &'static str)> {
        let mut parts = Vec::new();
        for (name, words) in [
            ("max_height", "high"),
            ("min_height", "for the lowest jump"),
            ("frames_to_apex", "to the peak"),
            ("air_frames", "in the air"),
        ] {
            let column = Column::named(name).expect("it is a column");
            if let Some(value) = column.of(self.row).as_f64()
                && (name != "min_height" || self.row.min_height != self.row.max_height)
            {
                parts.push((format!("{} {}", cells::number(value), column.unit), words));
            }
        }
        parts
    }

    /// The height of the jump in the picture of the peak, if the row vouches for it.
    fn pictured_height(&self) -> Option<i32> {
        let trials = Trials::new(self.evidence.arcs.clone(), self.evidence.record.as_ref());
        let shape = Shape::of(self.row, &trials)
            .ok()
            .filter(|shape| shape.source == Source::Measured)?;
        self.row
            .max_height
            .filter(|&height| shape.value("full_height") == Some(f64::from(height)))
    }

    fn stored(&self) -> Stored {
        self.evidence
            .model
            .as_ref()
            .map(Stored::of)
            .unwrap_or_default()
    }

    /// Why a cell is empty, if a doubt is the cause.
    fn doubt_about(&self, field: &Field) -> Option<String> {
        doubts::withholding(
            self.row,
            &self.evidence.record.as_ref()?.withheld,
            &field.name,
        )
    }

    /// Each cell that a doubt keeps out of the row: its column, the doubted value and the reason.
    fn withheld(&self) -> Vec<(String, String, &str)> {
        let mut cells = Vec::new();
        for cell in self
            .evidence
            .record
            .iter()
            .flat_map(|record| &record.withheld)
        {
            if doubts::is_still_empty(self.row, cell) {
                let unit = Column::named(&cell.column).map_or("", |column| column.unit.word());
                let value = cell
                    .value
                    .as_f64()
                    .map_or_else(|| label::text(cell.value.clone()), cells::number);
                cells.push((
                    cell.column.replace('_', " "),
                    format!("{value} {unit}"),
                    cell.reason.as_str(),
                ));
            }
        }
        cells
    }

    /// Its cluster in each clustering, by what that goes by.
    fn clusters(&self) -> Vec<(&'static str, String)> {
        let Some(game) = self.entry.game else {
            return Vec::new();
        };
        let analysis = self.analysis;
        let caution = if analysis.is_misplaced(game) {
            " (by a poor fit)"
        } else {
            ""
        };
        let mut clusters = Vec::new();
        for (title, clustering, number, caution) in [
            (
                "Its cluster, as in the paper",
                &analysis.unscaled,
                game.cluster,
                caution,
            ),
            (
                "By standardised features",
                &analysis.standardised,
                game.standardised_cluster,
                caution,
            ),
            ("By its arcs", &analysis.shape, game.shape_cluster, ""),
        ] {
            let name = clustering
                .as_ref()
                .zip(number)
                .and_then(|(found, number)| found.titles().nth(number - 1));
            clusters.extend(name.map(|name| (title, name + caution)));
        }
        clusters
    }

    /// Its cells that have a value, by group. The automaton's states have a table of their own.
    fn facts(&self) -> Vec<(&'static str, Vec<Field>)> {
        let mut groups: Vec<(&str, Vec<Field>)> = Vec::new();
        for field in cells::of_table(label::own_cells(self.row).map(|(header, _)| header)) {
            let is_state = field.group == cells::AUTOMATON && field.name != "fit_rmse";
            let is_blank = field.text(self.entry).is_empty() && self.doubt_about(&field).is_none();
            if is_blank || is_state && !field.is_corrected(self.entry) {
                continue;
            }
            match groups.last_mut() {
                Some((group, fields)) if *group == field.group => fields.push(field),
                _ => groups.push((field.group, vec![field])),
            }
        }
        groups
    }

    /// The files of its folder whose names end so.
    fn files(&self, ending: &str) -> Vec<&String> {
        self.evidence
            .record
            .iter()
            .flat_map(|record| &record.files)
            .filter(|name| name.ends_with(ending))
            .collect()
    }
}

/// Each state's reset, multiplier and gravity.
fn modes(automaton: &Automaton) -> Vec<(&'static str, [String; 3])> {
    let states = [
        ("up-control", automaton.up_control),
        ("up-fixed", Some(automaton.up_fixed)),
        ("down", Some(automaton.down)),
    ];
    let numbers = |mode: Mode| [mode.reset, mode.multiplier, mode.gravity].map(cells::number);
    states
        .into_iter()
        .filter_map(|(state, mode)| Some((state, numbers(mode?))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{program, samples};

    #[test]
    fn only_a_program_gets_a_listing_and_it_is_escaped() {
        let entry = Entry {
            index: 0,
            row: &Row::default(),
            game: None,
            table: None,
            reason: "",
        };
        let html = |model| {
            Section::new(
                &entry,
                &Analysis::default(),
                Evidence {
                    model: Some(model),
                    ..Evidence::default()
                },
            )
            .unwrap()
            .to_string()
        };
        assert!(html(program::samples::hopper()).contains("  if step &#60; 0:\n"));
        assert!(!html(samples::clamped()).contains("Its program"));
    }
}
