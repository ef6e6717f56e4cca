//! The table of all games, which the script sorts and filters.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{Entry, html};

/// What a reader compares first. The other columns follow in the table's order.
const LEADING: [&str; 8] =
    ["name", "status", "cluster", "max_height", "air_frames", "has_control", "min_hold", "max_hold"];
/// Too long for a table. Each game's own section has them.
const OMITTED: [&str; 2] = ["rom_sha256", "detail"];

fn cells(entry: &Entry) -> Map<String, Value> {
    let mut cells = entry.row.cells();
    cells.insert("cluster".into(), json!(entry.game.and_then(|game| game.cluster)));
    cells.insert("standardised_cluster".into(), json!(entry.game.and_then(|game| game.standardised_cluster)));
    cells.insert("table".into(), json!(entry.table));
    cells
}

/// The columns that have a value in any row, and whether those are numbers.
fn columns(entries: &[Entry]) -> Vec<(String, bool)> {
    let mut first_values = Map::new();
    for (column, value) in entries.iter().flat_map(cells) {
        let first = first_values.entry(column).or_insert(Value::Null);
        if first.is_null() {
            *first = value;
        }
    }
    let used =
        first_values.into_iter().filter(|(column, value)| !value.is_null() && !OMITTED.contains(&column.as_str()));
    let mut columns: Vec<(String, bool)> = used.map(|(column, value)| (column, value.is_number())).collect();
    columns.sort_by_key(|(column, _)| LEADING.iter().position(|leading| leading == column).unwrap_or(LEADING.len()));
    columns
}

pub(super) fn write(out: &mut dyn Write, entries: &[Entry]) -> io::Result<()> {
    let columns = columns(entries);
    write!(out, "<thead><tr>")?;
    for (column, is_number) in &columns {
        let kind = if *is_number { "number" } else { "text" };
        write!(out, "<th scope=\"col\" data-kind=\"{kind}\"><button>{}</button></th>", column.replace('_', " "))?;
    }
    writeln!(out, "</tr></thead><tbody>")?;
    for entry in entries {
        let cells = cells(entry);
        let shown = columns.iter().map(|(column, _)| match column.as_str() {
            "name" => html::link(entry.index, &entry.row.name),
            "status" => html::badge(entry.row),
            _ => html::cell(&cells[column]),
        });
        writeln!(out, "<tr data-game=\"game-{}\">{}</tr>", entry.index, html::row_cells(&shown.collect::<Vec<_>>()))?;
    }
    write!(out, "</tbody>")
}
