//! One game's section: all that a reader needs to check its row by eye.

use super::{Entry, html, lab};
use crate::results::evidence::Evidence;
use crate::results::table::Row;
use crate::study::analysis::Neighbour;
use crate::study::figures::{self, DrawError};
use crate::support::encode;
use crate::support::markup::escape;

/// Columns that the section shows in a place of their own. A name that ends in `_` is a prefix.
const SHOWN_ELSEWHERE: [&str; 8] =
    ["name", "rom_sha256", "status", "detail", "warnings", "up_control_", "up_fixed_", "down_"];

pub(super) fn section(entry: &Entry, evidence: &Evidence) -> Result<String, DrawError> {
    let row = entry.row;
    let record = evidence.record.as_ref();
    let mut sentences: Vec<&String> = record.iter().flat_map(|record| &record.description).collect();
    let detail = row.detail.as_ref().filter(|detail| !sentences.iter().any(|sentence| sentence.contains(*detail)));
    sentences.splice(..0, detail);
    let words: String = sentences.iter().map(|sentence| format!("<p>{}</p>", escape(sentence))).collect();

    let codes: Vec<&str> = row.warnings.iter().flat_map(|codes| codes.split(';')).collect();
    let explained = record.iter().flat_map(|record| &record.warnings).map(String::as_str).collect::<Vec<_>>();
    let doubts = if explained.is_empty() { &codes } else { &explained };
    let warnings = html::list("warnings", doubts.iter().copied().chain(evidence.problems.iter().map(String::as_str)));
    let flags: String =
        codes.iter().map(|code| format!(" <span class=\"badge warning\">{}</span>", escape(code))).collect();

    let screenshot = evidence.screenshot.as_ref().map(|png| {
        format!(
            "<figure class=\"screen\"><img loading=\"lazy\" alt=\"The screen of {}\" src=\"data:image/png;base64,{}\">\
             <figcaption>Where the trials start. A box marks the player, if one was tracked.</figcaption></figure>",
            escape(&row.name),
            encode::base64(png)
        )
    });
    let arcs = figures::row_arcs(row, &evidence.arcs)?.map(|svg| format!("<figure>{svg}</figure>"));
    let paths = (!evidence.paths.is_empty()).then(|| figures::game_paths(&row.name, &evidence.paths)).transpose()?;
    let paths = paths.map(|svg| format!("<figure>{svg}</figure>"));
    let pictures: String = screenshot.into_iter().chain(arcs).chain(paths).collect();
    let neighbours = entry.game.map(|game| {
        nearest("Nearest jumps", &game.neighbours)
            + &nearest("Nearest in other tables", &game.neighbours_in_other_tables)
    });
    Ok(format!(
        "<details class=\"game\" id=\"game-{}\"><summary>{} {}{flags}</summary>{words}{warnings}\
         <div class=\"pictures\">{pictures}</div>{}{}{}{}{}</details>",
        entry.index,
        escape(&row.name),
        html::badge(row),
        fit(row),
        facts(row),
        evidence.model.as_ref().map(|model| lab::controller(row, model)).unwrap_or_default(),
        movies(evidence),
        neighbours.unwrap_or_default(),
    ))
}

fn fit(row: &Row) -> String {
    let Some(automaton) = row.automaton() else { return String::new() };
    let states =
        [("up-control", automaton.up_control), ("up-fixed", Some(automaton.up_fixed)), ("down", Some(automaton.down))];
    let rows = states.into_iter().filter_map(|(state, mode)| {
        let values = mode.map(|mode| [mode.reset, mode.multiplier, mode.gravity].map(html::number))?;
        Some([state.to_owned()].into_iter().chain(values).collect())
    });
    html::table("numbers fit", &["State", "Reset (px/frame)", "Multiplier", "Gravity (px/frame²)"], rows)
}

fn facts(row: &Row) -> String {
    let is_elsewhere =
        |column: &str| SHOWN_ELSEWHERE.iter().any(|&s| s == column || s.ends_with('_') && column.starts_with(s));
    let facts: String = (row.cells().iter())
        .filter(|(column, value)| !value.is_null() && !is_elsewhere(column))
        .map(|(column, value)| {
            format!("<div><dt>{}</dt><dd>{}</dd></div>", column.replace('_', " "), html::cell(value))
        })
        .collect();
    let hash = row.rom_sha256.as_ref().map(|hash| format!("<p class=\"hint\">ROM's SHA-256: {}</p>", escape(hash)));
    format!("<dl>{facts}</dl>{}", hash.unwrap_or_default())
}

fn movies(evidence: &Evidence) -> String {
    let files = evidence.record.iter().flat_map(|record| &record.files);
    let names = files.filter(|name| name.ends_with(".fm2")).map(|name| escape(name)).reduce(|a, b| format!("{a}, {b}"));
    names
        .map(|names| format!("<p class=\"hint\">Movies for FCEUX, in the game's folder: {names}.</p>"))
        .unwrap_or_default()
}

fn nearest(title: &str, neighbours: &[Neighbour]) -> String {
    let links: Vec<String> =
        neighbours.iter().map(|n| format!("{} ({:.2})", html::link(n.row, &n.name), n.distance)).collect();
    if links.is_empty() { String::new() } else { format!("<p class=\"nearest\">{title}: {}.</p>", links.join(", ")) }
}
