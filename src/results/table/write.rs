//! Rows to CSV text.

use serde_json::Value;

use super::{COLUMNS, Row};
use crate::support::sheet;

pub(crate) fn to_csv(rows: &[Row]) -> Vec<u8> {
    let header = COLUMNS.iter().map(|column| column.name.into()).collect();
    let records = rows.iter().map(|row| COLUMNS.iter().map(|column| cell(&column.of(row))).collect());
    sheet::to_csv(std::iter::once(header).chain(records))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => sheet::guard(text),
        Value::Number(number) => number.as_f64().map_or_else(|| number.to_string(), |x| (x + 0.0).to_string()),
        other => other.to_string(),
    }
}
