//! The table's columns and cells as the page shows them.

use serde_json::{Value, json};

use super::Entry;
use crate::results::table::{COLUMNS, Column, Kind, Unit};

/// What a reader compares first. The other columns follow in the table's order.
const LEADING: [&str; 9] =
    ["name", "status", "review", "cluster", "max_height", "air_frames", "has_control", "min_hold", "max_hold"];
/// Too long for a table. Each game's own section has them.
const OMITTED: [&str; 2] = ["rom_sha256", "detail"];
/// Enough to show a multiple of 1/256 in full, which is how most games store a constant.
const EXACT_DECIMALS: usize = 8;
const ROUNDED_DECIMALS: usize = 4;

/// A column of the table, or one that the study adds.
pub(super) struct Field {
    pub name: String,
    /// Its meaning and unit.
    pub hint: String,
    /// How the script sorts it. A count may be `inf`, which sorts last as text.
    pub kind: &'static str,
    value: Box<dyn Fn(&Entry) -> Value>,
}

impl Field {
    pub(super) fn of(column: &'static Column) -> Field {
        let unit = if column.unit == Unit::None { String::new() } else { format!("({}) ", column.unit) };
        let kind = if matches!(column.kind, Kind::Whole | Kind::Number) { "number" } else { "text" };
        let hint = unit + &column.meaning.replace('`', "");
        Field { name: column.name.into(), hint, kind, value: Box::new(|entry| column.of(entry.row)) }
    }

    /// One of the user's own columns.
    pub(super) fn own(header: &str) -> Field {
        let name = header.to_owned();
        let value = move |entry: &Entry| json!(entry.row.own_cell(&name).filter(|text| !text.is_empty()));
        Field { name: header.into(), hint: "Your own column".into(), kind: "text", value: Box::new(value) }
    }

    pub(super) fn is_corrected(&self, entry: &Entry) -> bool {
        entry.row.corrected.iter().flat_map(|names| names.split(';')).any(|name| name == self.name)
    }

    pub(super) fn label(&self) -> String {
        self.name.replace('_', " ")
    }

    pub(super) fn text(&self, entry: &Entry) -> String {
        match (self.value)(entry) {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.as_f64().map_or_else(|| other.to_string(), number),
        }
    }
}

/// The columns of the table of all games: those that have a value in any row.
pub(super) fn overview(entries: &[Entry]) -> Vec<Field> {
    let field = |name: &str, hint: &str, kind, value: fn(&Entry) -> Value| Field {
        name: name.into(),
        hint: hint.into(),
        kind,
        value: Box::new(value),
    };
    let added = [
        field("cluster", "By unscaled features", "number", |entry| json!(entry.game.map(|game| game.cluster))),
        field("standardised_cluster", "By standardised features", "number", |entry| {
            json!(entry.game.map(|game| game.standardised_cluster))
        }),
        field("shape_cluster", "By the shape of the arcs", "number", |entry| {
            json!(entry.game.map(|game| game.shape_cluster))
        }),
        field("table", "The table that the row came from", "text", |entry| json!(entry.table)),
    ];
    let mut seen = std::collections::HashSet::new();
    let own = entries.iter().flat_map(|entry| &entry.row.extra).filter(|(header, _)| seen.insert(header));
    let own = own.map(|(header, _)| Field::own(header));
    let mut fields: Vec<Field> = COLUMNS.iter().map(Field::of).chain(added).chain(own).collect();
    fields.retain(|field| {
        !OMITTED.contains(&field.name.as_str()) && entries.iter().any(|entry| !(field.value)(entry).is_null())
    });
    fields.sort_by_key(|field| LEADING.iter().position(|&leading| leading == field.name).unwrap_or(LEADING.len()));
    fields
}

pub(super) fn number(value: f64) -> String {
    let decimals = if (value * 256.0).fract() == 0.0 { EXACT_DECIMALS } else { ROUNDED_DECIMALS };
    match format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}
