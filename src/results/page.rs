//! A game's folder as a reference page for a wiki, in which every claim names its evidence.

mod frames;
mod markup;
mod stored;

pub(crate) use markup::Markup;

use super::evidence::Evidence;
use super::record::Record;
use super::table::{Review, Row, Status};
use crate::model::{Claim, Kind, Model, Source, Topic, tidy};
use markup::Block;

/// The words that name a kind of evidence, and what they mean.
const KINDS: [(&str, &str); 4] = [
    (
        "Measured",
        "Seen in the running game, or in its trace. A movie that is named plays from power-on, which is its frame 0.",
    ),
    (
        "Proved by a write",
        "Writing to that RAM changed the game as its name predicts.",
    ),
    (
        "Read from code",
        "Taken from the instructions that the game ran, as an emulator traced them.",
    ),
    (
        "Proved by a patch",
        "Changing those bytes of the ROM changed the motion by exactly the predicted amount.",
    ),
];

const UNITS: &str = "A tick is one run of the game's logic, and frame 0 is the first with the button down. Speeds are pixels a \
    tick. Heights, sub-pixels and vertical speeds count upward, whichever way the game does. Hex is the game's own bytes.";

const MOVIE_ENDINGS: [&str; 2] = [".fm2", ".txt"];

pub(crate) struct Page<'a> {
    pub record: &'a Record,
    pub evidence: &'a Evidence,
    /// The game's row as the user left it in the folder's table.
    pub listed: Option<&'a Row>,
}

/// Without the last digits that a sum of fractions may get wrong.
fn number(value: f64) -> String {
    (tidy(value) + 0.0).to_string()
}

impl Page<'_> {
    pub(crate) fn write(&self, markup: Markup) -> String {
        let sections = [
            ("Before you rely on this", self.doubts()),
            ("The jump", self.claims(&[Topic::Button, Topic::Heights])),
            ("Findings", self.unsorted()),
            ("The rule", self.rule()),
            ("Constants", self.constants()),
            ("RAM map", self.ram_map()),
            ("The code", self.code()),
            ("Moves", self.moves()),
            ("Not measured", self.gaps()),
            ("Frame by frame", self.frames()),
        ];
        let mut blocks = vec![
            Block::Heading(1, format!("Movement in {}", self.record.row.name)),
            self.source(),
        ];
        let mut body = Vec::new();
        for (heading, section) in sections
            .into_iter()
            .filter(|(_, section)| !section.is_empty())
        {
            body.extend(
                [Block::Heading(2, heading.into())]
                    .into_iter()
                    .chain(section),
            );
        }
        let said = markup.write(&body).to_lowercase();
        let kinds = KINDS
            .iter()
            .filter(|(kind, _)| said.contains(&kind.to_lowercase()));
        let key = Block::table(
            ["Evidence", "Means"],
            kinds.map(|&(kind, is)| [kind.into(), is.into()]).collect(),
        );
        blocks.extend(key.is_some().then(|| Block::Paragraph(UNITS.into())));
        blocks.extend(body);
        blocks.extend(
            key.into_iter()
                .flat_map(|key| [Block::Heading(2, "Evidence".into()), key]),
        );
        markup.write(&blocks)
    }

    fn model(&self) -> Option<&Model> {
        self.evidence.model.as_ref()
    }

    /// The folder's movie of this name, in any console's format.
    fn movie(&self, stem: &str) -> Option<&String> {
        let is_wanted = |file: &&String| {
            MOVIE_ENDINGS
                .iter()
                .any(|end| file.strip_suffix(end) == Some(stem))
        };
        self.record.files.iter().find(is_wanted)
    }

    /// Where every experiment begins, as a phrase.
    fn origin(&self) -> String {
        self.movie("start")
            .map_or("in the trace".into(), |start| format!("after {start}"))
    }

    fn shown_in(&self, movies: &[String]) -> String {
        if !movies.is_empty() {
            let cited = |movie: &String| match self.record.movie_frames.get(movie) {
                Some([first, last]) => format!("{movie}, frames {first} to {last}"),
                None => movie.clone(),
            };
            let cited: Vec<String> = movies.iter().map(cited).collect();
            format!("Measured in {}", cited.join("; "))
        } else if self.movie("start").is_some() {
            format!("Measured {}, with no movie of its own", self.origin())
        } else {
            format!("Measured {}", self.origin())
        }
    }

    /// The evidence for the rule and its numbers.
    fn fitted(&self) -> String {
        let is_from_pixels =
            self.record.row.constants_from.as_deref() == Some(Source::Pixels.word());
        format!(
            "Measured {}, from {}",
            self.origin(),
            if is_from_pixels {
                "heights alone"
            } else {
                "the player's RAM"
            }
        )
    }

    fn source(&self) -> Block {
        let row = &self.record.row;
        let version = self
            .record
            .made_with
            .get("version")
            .and_then(|version| version.as_str());
        let facts = [
            row.character
                .as_ref()
                .map(|character| format!("character {character}")),
            row.console.as_ref().map(|console| console.to_uppercase()),
            row.region.as_ref().map(|region| region.to_uppercase()),
            row.frames_per_second
                .or(self.model().map(|model| model.frames_per_second))
                .map(|rate| format!("{rate:.2} frames a second")),
        ];
        let facts = facts
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a}, {b}"));
        Block::Paragraph(format!(
            "Measured by hangtime{} from {}{}. The files that this page names are in the game's folder.",
            version.map_or(String::new(), |version| format!(" {version}")),
            row.rom_sha256
                .as_ref()
                .map_or("a trace".into(), |hash| format!(
                    "the ROM whose SHA-256 is {hash}"
                )),
            facts.map_or(String::new(), |facts| format!(" ({facts})")),
        ))
    }

    fn doubts(&self) -> Vec<Block> {
        let row = &self.record.row;
        let opening = if row.status == Some(Status::NoJump) {
            "No standing jump was found"
        } else {
            "Note"
        };
        let mut doubts = Vec::from_iter(
            row.detail
                .as_ref()
                .map(|detail| format!("{opening}: {detail}.")),
        );
        doubts.extend(
            self.record
                .warnings
                .iter()
                .map(|warning| format!("Warning: {warning}.")),
        );
        doubts.extend(
            self.evidence
                .problems
                .iter()
                .map(|problem| format!("Warning: {problem}")),
        );
        if self.model().is_some_and(Model::is_approximate) {
            doubts.push("The model is approximate, so its rule and its speeds on this page aren't exactly the game's.".into());
        }
        if let Some(listed) = self.listed {
            let cells = listed.cells();
            let correction = |column: &str| {
                let value = cells
                    .get(column)
                    .map(|cell| cell.as_str().map_or_else(|| cell.to_string(), String::from))?;
                let value = if cells[column].is_null() {
                    "an empty cell"
                } else {
                    &value
                };
                Some(format!(
                    "Correction: parameters.csv changes {column} to {value}. This page has what was measured."
                ))
            };
            doubts.extend(
                listed
                    .corrected
                    .iter()
                    .flat_map(|columns| columns.split(';'))
                    .filter_map(correction),
            );
            let is_excluded = listed.review == Some(Review::Excluded);
            doubts.extend(
                is_excluded
                    .then(|| "Warning: parameters.csv marks this result as excluded.".into()),
            );
        }
        doubts.into_iter().map(Block::Paragraph).collect()
    }

    fn about<'a>(&'a self, topics: &'a [Topic]) -> impl Iterator<Item = &'a Claim> {
        self.record
            .claims
            .iter()
            .filter(|claim| topics.contains(&claim.topic))
    }

    /// Version 0.1.0 stored its sentences with no topics, and with no link to its movies.
    fn unsorted(&self) -> Vec<Block> {
        if !self.record.claims.is_empty() {
            return Vec::new();
        }
        let line = |sentence: &String| [sentence.clone(), format!("Measured {}", self.origin())];
        let table = Block::table(
            ["Claim", "Evidence"],
            self.record.description.iter().map(line).collect(),
        );
        let movies: Vec<&str> = self
            .record
            .files
            .iter()
            .map(String::as_str)
            .filter(|file| MOVIE_ENDINGS.iter().any(|end| file.ends_with(end)))
            .collect();
        let movies = (!movies.is_empty())
            .then(|| Block::Paragraph(format!("These movies show them: {}.", movies.join(", "))));
        table.into_iter().chain(movies).collect()
    }

    fn claims(&self, topics: &[Topic]) -> Vec<Block> {
        let line = |claim: &Claim| {
            let evidence = match claim.topic {
                Topic::Rule => self.fitted(),
                _ => format!("Measured {}", self.origin()),
            };
            [claim.sentence.clone(), evidence]
        };
        Vec::from_iter(Block::table(
            ["Claim", "Evidence"],
            self.about(topics).map(line).collect(),
        ))
    }

    fn rule(&self) -> Vec<Block> {
        // Without the model, there are no tables of what is stored.
        let topics = [Topic::Rule, Topic::Check, Topic::Stored];
        let mut blocks = self.claims(if self.model().is_some() {
            &topics[..2]
        } else {
            &topics
        });
        if let Some(program) = self
            .model()
            .filter(|model| model.kind() == Kind::Program)
            .and_then(|model| model.program.as_ref())
        {
            let about =
                "Read from code, and restated under other names. The game's licence may cover it.";
            blocks.extend([
                Block::Paragraph(about.into()),
                Block::Listing(program.listing()),
            ]);
        }
        blocks
    }

    fn moves(&self) -> Vec<Block> {
        let line = |claim: &Claim| {
            [
                claim.name.clone(),
                claim.sentence.clone(),
                self.shown_in(&claim.movies),
            ]
        };
        let lines = self.about(&[Topic::Move, Topic::MoveHeight]).map(line);
        Vec::from_iter(Block::table(["Move", "Claim", "Evidence"], lines.collect()))
    }

    fn gaps(&self) -> Vec<Block> {
        let lines = self
            .about(&[Topic::Gap])
            .map(|claim| [claim.sentence.clone()]);
        Vec::from_iter(Block::table(["What, and why"], lines.collect()))
    }
}
