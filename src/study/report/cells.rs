//! The table's columns and cells as the page shows them.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Entry;
use crate::results::table::{COLUMNS, Column};
use crate::study::analysis::Game;

const GAME: &str = "The game";
const OBSERVED: &str = "The jump as seen";
const EXACT: &str = "The game's own rule";
const MECHANICS: &str = "Mechanics";
pub(super) const AUTOMATON: &str = "The paper's automaton";
const STUDY: &str = "The study";
const OWN: &str = "Your columns";
/// In the order that they are shown.
const GROUPS: [&str; 7] = [GAME, OBSERVED, EXACT, MECHANICS, AUTOMATON, STUDY, OWN];
/// Each of these columns starts a run of one group in the table.
const RUNS: [(&str, &str); 8] = [
    ("jump_button", OBSERVED),
    ("up_control_reset", AUTOMATON),
    ("model_kind", EXACT),
    ("run_speed", MECHANICS),
    ("console", GAME),
    ("paper_max_hold", OBSERVED),
    ("moves", MECHANICS),
    ("review", GAME),
];
/// What a reader compares first. The table opens with the first [`DEFAULT_COLUMNS`] of these that have a value.
#[rustfmt::skip]
const WANTED: [&str; 14] = [
    "min_height", "max_height", "max_hold", "frames_to_apex", "air_frames", "takeoff_speed", "fall_gravity",
    "run_speed", "year", "developer", "min_hold", "up_fixed_gravity", "down_gravity", "cluster",
];
const DEFAULT_COLUMNS: usize = 8;
/// The table opens with these too, if the rows differ in them.
const TELLING: [&str; 2] = ["console", "table"];
/// Columns with a place of their own, in a row or on its game's page.
const ELSEWHERE: [&str; 5] = ["name", "rom_sha256", "status", "detail", "warnings"];
/// Enough to show a multiple of 1/256 in full, which is how most games store a constant.
const EXACT_DECIMALS: usize = 8;
const ROUNDED_DECIMALS: usize = 4;

type Getter = Box<dyn Fn(&Entry) -> Value>;

/// A column of the table, or one that the study adds.
pub(super) struct Field {
    pub name: String,
    pub unit: String,
    pub meaning: String,
    pub group: &'static str,
    /// A count may also be `inf`.
    pub is_number: bool,
    pub is_default: bool,
    value: Getter,
}

impl Field {
    fn new(
        name: &str,
        meaning: &str,
        group: &'static str,
        value: impl Fn(&Entry) -> Value + 'static,
    ) -> Field {
        let (name, unit, meaning, value) =
            (name.into(), String::new(), meaning.into(), Box::new(value));
        Field {
            name,
            unit,
            meaning,
            group,
            is_number: false,
            is_default: false,
            value,
        }
    }

    pub(super) fn is_corrected(&self, entry: &Entry) -> bool {
        entry
            .row
            .corrected
            .iter()
            .flat_map(|names| names.split(';'))
            .any(|name| name == self.name)
    }

    pub(super) fn label(&self) -> String {
        self.name.replace('_', " ")
    }

    /// The unit as it reads after this row's number.
    pub(super) fn unit_of(&self, entry: &Entry) -> &str {
        if self.unit == "frames" && self.text(entry) == "1" {
            "frame"
        } else {
            &self.unit
        }
    }

    pub(super) fn text(&self, entry: &Entry) -> String {
        match (self.value)(entry) {
            Value::Null => String::new(),
            Value::Bool(flag) => if flag { "yes" } else { "no" }.into(),
            Value::String(text) => text,
            other => other.as_f64().map_or_else(|| other.to_string(), number),
        }
    }
}

/// Our columns and these of the user's, by group.
pub(super) fn of_table<'a>(own: impl Iterator<Item = &'a String>) -> Vec<Field> {
    let mut group = GAME;
    let ours = COLUMNS.iter().map(|column: &'static Column| {
        group = RUNS
            .iter()
            .find(|run| run.0 == column.name)
            .map_or(group, |run| run.1);
        let field = Field::new(
            column.name,
            &column.meaning.replace('`', ""),
            group,
            |entry| column.of(entry.row),
        );
        let unit = Some(column.unit.to_string())
            .filter(|unit| unit != column.name)
            .unwrap_or_default();
        Field {
            unit,
            is_number: column.is_numeric(),
            ..field
        }
    });
    let own = own.map(|header| {
        let name = header.clone();
        let value =
            move |entry: &Entry| json!(entry.row.own_cell(&name).filter(|text| !text.is_empty()));
        Field::new(header, "Your own column", OWN, value)
    });
    by_group(
        ours.filter(|field| !ELSEWHERE.contains(&field.name.as_str()))
            .chain(own)
            .collect(),
    )
}

fn by_group(mut fields: Vec<Field>) -> Vec<Field> {
    // The heights lead their group, so that they are the numbers that a phone has room for.
    let is_height = |field: &Field| WANTED[..2].contains(&field.name.as_str());
    fields.sort_by_key(|field| {
        (
            GROUPS.iter().position(|&group| group == field.group),
            !is_height(field),
        )
    });
    fields
}

fn of_study() -> Vec<Field> {
    type Number = fn(&Game) -> Option<f64>;
    let numbers: [(&str, &str, Number); 9] = [
        ("cluster", "By unscaled features, as in the paper", |game| {
            Some(game.cluster? as f64)
        }),
        ("standardised_cluster", "By standardised features", |game| {
            Some(game.standardised_cluster? as f64)
        }),
        ("shape_cluster", "By the shape of the arcs", |game| {
            Some(game.shape_cluster? as f64)
        }),
        (
            "pc1",
            "Its place on the first principal component",
            |game| game.pca.first().copied(),
        ),
        (
            "pc2",
            "Its place on the second principal component",
            |game| game.pca.get(1).copied(),
        ),
        ("tsne1", "Its place across the t-SNE map", |game| {
            Some(game.tsne?[0])
        }),
        ("tsne2", "Its place up the t-SNE map", |game| {
            Some(game.tsne?[1])
        }),
        ("shape1", "Its place across the map of shapes", |game| {
            Some(game.shape_map?[0])
        }),
        ("shape2", "Its place up the map of shapes", |game| {
            Some(game.shape_map?[1])
        }),
    ];
    let numbers = numbers.into_iter().map(|(name, meaning, of)| Field {
        is_number: true,
        ..Field::new(name, meaning, STUDY, move |entry| {
            json!(entry.game.and_then(of))
        })
    });
    numbers
        .chain([Field::new(
            "table",
            "The table that the row came from",
            GAME,
            |entry| json!(entry.table),
        )])
        .collect()
}

/// The columns of the table of all games: those that have a value in any row.
pub(super) fn overview(entries: &[Entry]) -> Vec<Field> {
    let mut seen = HashSet::new();
    let own = entries
        .iter()
        .flat_map(|entry| crate::study::label::own_cells(entry.row))
        .map(|(header, _)| header);
    let mut fields = of_table(own.filter(|&header| seen.insert(header)));
    fields.extend(of_study());
    fields.retain(|field| entries.iter().any(|entry| !(field.value)(entry).is_null()));
    let mut fields = by_group(fields);

    let is_there = |name: &&str| fields.iter().any(|field| field.name == *name);
    let wanted: Vec<&str> = WANTED
        .into_iter()
        .filter(is_there)
        .take(DEFAULT_COLUMNS)
        .collect();
    let mut names = HashSet::new();
    for field in &mut fields {
        // The script knows a column by its name, and the user's own may be called `cluster`.
        while !names.insert(field.name.clone()) {
            field.name += " (yours)";
        }
        let texts = entries
            .iter()
            .map(|entry| field.text(entry))
            .filter(|text| !text.is_empty());
        let differs = || texts.collect::<HashSet<_>>().len() > 1;
        field.is_default = wanted.contains(&field.name.as_str())
            || TELLING.contains(&field.name.as_str()) && differs();
    }
    fields
}

pub(super) fn number(value: f64) -> String {
    let decimals = if (value * 256.0).fract() == 0.0 {
        EXACT_DECIMALS
    } else {
        ROUNDED_DECIMALS
    };
    match format!("{value:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
    {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}
