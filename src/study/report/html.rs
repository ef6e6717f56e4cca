//! Small pieces of markup. They take text and give HTML, except where they say that they take HTML.

use serde_json::Value;

use crate::results::table::Row;
use crate::support::markup::escape;

/// Enough to show a multiple of 1/256 in full, which is how most games store a constant.
const EXACT_DECIMALS: usize = 8;
const ROUNDED_DECIMALS: usize = 4;

pub(super) fn link(row: usize, name: &str) -> String {
    format!("<a href=\"#game-{row}\">{}</a>", escape(name))
}

pub(super) fn badge(row: &Row) -> String {
    row.status.map(|status| format!("<span class=\"badge {status}\">{status}</span>")).unwrap_or_default()
}

pub(super) fn number(value: f64) -> String {
    let decimals = if (value * 256.0).fract() == 0.0 { EXACT_DECIMALS } else { ROUNDED_DECIMALS };
    match format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

pub(super) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => escape(text),
        other => other.as_f64().map_or_else(|| escape(&other.to_string()), number),
    }
}

pub(super) fn list(class: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: String = items.into_iter().map(|item| format!("<li>{}</li>", escape(item.as_ref()))).collect();
    if items.is_empty() { items } else { format!("<ul class=\"{class}\">{items}</ul>") }
}

/// The rows' cells are HTML, and the first of each heads its row.
pub(super) fn table(class: &str, header: &[impl AsRef<str>], rows: impl Iterator<Item = Vec<String>>) -> String {
    let header: String =
        header.iter().map(|name| format!("<th scope=\"col\">{}</th>", escape(name.as_ref()))).collect();
    let body: String = rows.map(|cells| format!("<tr>{}</tr>", row_cells(&cells))).collect();
    format!(
        "<div class=\"scroll\"><table class=\"{class}\"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></div>"
    )
}

/// As in [`table`].
pub(super) fn row_cells(cells: &[String]) -> String {
    let tagged =
        |(index, cell)| if index == 0 { format!("<th scope=\"row\">{cell}</th>") } else { format!("<td>{cell}</td>") };
    cells.iter().enumerate().map(tagged).collect()
}
