//! CSV to rows. Columns are found through [`Row`]'s serde form, so a new field needs no change here.

mod paper;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Row;
use crate::support::sheet::{self, Sheet, SheetError, SheetRow};

/// The analysis compares every game with every other, which takes seconds up to here.
pub(crate) const MAX_ROWS: usize = 20_000;

/// What a spreadsheet calls a row that it adds at the foot. Its numbers would pass for a game's.
const SUMMARY_ROWS: [&str; 7] = ["total", "totals", "grand total", "sum", "average", "mean", "median"];

#[derive(Debug)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    /// Whom to credit, for a table that isn't ours.
    pub credit: Option<&'static str>,
}

/// Reads a `parameters.csv`, or the table of the paper's authors.
pub(crate) fn read(path: &Path) -> Result<Table, SheetError> {
    let columns: Vec<String> = Row::default().cells().into_iter().map(|(column, _)| column).collect();
    let known: Vec<&str> = columns.iter().map(String::as_str).chain(paper::COLUMNS).collect();
    let sheet = sheet::read(path, &known)?;
    let refuse = |message: &str| Err(SheetError::Whole { path: path.into(), message: message.into() });
    if !sheet.has("name") {
        return refuse("it has no column `name`");
    }
    let is_papers = paper::is_layout_of(&sheet);
    if !is_papers && !is_ours(&sheet) {
        return refuse("it has no measurements, such as `max_hold`; `hangtime run` measures a library");
    }
    match sheet.rows().count() {
        0 => return refuse("it has no rows below the header"),
        1..=MAX_ROWS => {}
        count => return refuse(&format!("it has {count} rows, and the limit is {MAX_ROWS}")),
    }
    let rows = sheet.rows().map(|line| {
        let row = row(line, &columns)?;
        if is_papers { paper::complete(row, line) } else { Ok(row) }
    });
    Ok(Table { rows: rows.collect::<Result<_, _>>()?, credit: is_papers.then_some(paper::CREDIT) })
}

fn is_ours(sheet: &Sheet) -> bool {
    ["status", "max_hold", "max_height", "down_gravity"].iter().any(|column| sheet.has(column))
}

fn row(line: SheetRow, columns: &[String]) -> Result<Row, SheetError> {
    let name = line.text("name").ok_or_else(|| line.error("name", "every row needs a name"))?;
    if SUMMARY_ROWS.iter().any(|word| word.eq_ignore_ascii_case(name)) && line.is_missing("status") {
        return Err(line.error("name", format!("`{name}` looks like a summary of the other rows; delete that row")));
    }
    let mut cells = Map::new();
    for column in columns {
        cells.extend(cell(line, column)?.map(|value| (column.clone(), value)));
    }
    serde_json::from_value(Value::Object(cells)).map_err(|error| line.error("name", error))
}

/// Reads a cell as whichever kind of value its field accepts.
fn cell(line: SheetRow, column: &str) -> Result<Option<Value>, SheetError> {
    let Some(text) = line.text(column) else { return Ok(None) };
    let check = |value: &Value| serde_json::from_value::<Row>(json!({ column: value })).map(drop);
    let word = json!(text.to_lowercase().replace([' ', '-'], "_"));
    let value = if column == "year" {
        line.year(column)?.map(Value::from)
    } else if line.is_missing(column) && column != "name" && text != "none" {
        // `none` is one of our own words.
        None
    } else if check(&json!(text)).is_ok() {
        Some(json!(text))
    } else if check(&json!(true)).is_ok() {
        line.flag(column)?.map(Value::from)
    } else if check(&json!(0.5)).is_ok() {
        line.number(column)?.map(Value::from)
    } else if check(&json!(1)).is_ok() {
        let number = whole_number(line, column)?.map(Value::from);
        if number.as_ref().is_some_and(|number| check(number).is_err()) {
            return Err(line.error(column, format!("`{text}` is out of range")));
        }
        number
    } else {
        check(&word).map_err(|error| line.error(column, error))?;
        Some(word)
    };
    Ok(value)
}

/// pandas writes `12.0` in a column of whole numbers that has a gap.
fn whole_number(line: SheetRow, column: &str) -> Result<Option<i64>, SheetError> {
    match line.number(column)? {
        Some(number) if number.fract() != 0.0 => Err(line.error(column, format!("{number} is not a whole number"))),
        number => Ok(number.map(|number| number as i64)),
    }
}
