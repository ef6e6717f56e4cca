//! `report.html`: one file that works offline, and without its script too.

mod findings;
mod game;
mod html;
mod lab;
mod overview;

use std::io::{self, Write};

use crate::results::evidence::Evidence;
use crate::results::table::{Row, Status};
use crate::study::analysis::{Analysis, Game};
use crate::study::figures::Figure;
use crate::support::markup::escape;

/// The page, with a `{{slot}}` for each part.
const PAGE: &str = include_str!("report/page.html");
const LAB: &str = include_str!("report/lab/lab.html");
const STYLE: &str = concat!(include_str!("report/style.css"), include_str!("report/lab/lab.css"));
/// Modules, each after those that it imports. The page has them as one, without their `import` lines.
const SCRIPTS: [&str; 9] = [
    include_str!("report/dom.js"),
    include_str!("report/script.js"),
    include_str!("report/maps.js"),
    include_str!("report/lab/room.js"),
    include_str!("report/lab/player.js"),
    include_str!("report/lab/draw.js"),
    include_str!("report/lab/pad.js"),
    include_str!("report/lab/lane.js"),
    include_str!("report/lab/lab.js"),
];

pub(crate) struct Report<'a> {
    pub rows: &'a [Row],
    pub analysis: &'a Analysis,
    pub figures: &'a [Figure],
    pub credit: Option<&'a str>,
    /// Loads a row's folder. Only one is in memory at a time.
    pub evidence: &'a dyn Fn(usize) -> Evidence,
    /// The table that a row came from, if there are several.
    pub table_of: &'a dyn Fn(usize) -> Option<&'a str>,
}

/// A row, with what the analysis made of it.
struct Entry<'a> {
    index: usize,
    row: &'a Row,
    game: Option<&'a Game>,
    table: Option<&'a str>,
}

impl Report<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |(index, row)| Entry { index, row, game: None, table: (self.table_of)(index) };
        let mut entries: Vec<Entry> = self.rows.iter().enumerate().map(entry).collect();
        for game in &self.analysis.games {
            entries[game.row].game = Some(game);
        }
        for piece in PAGE.split("{{") {
            let (slot, text) = piece.split_once("}}").unwrap_or(("", piece));
            match slot {
                "" => {}
                "style" => write!(out, "<style>\n{STYLE}</style>")?,
                "script" => write!(out, "<script type=\"module\">\n{}</script>", script())?,
                "lab" => write!(out, "{LAB}")?,
                "version" => write!(out, "{}", env!("CARGO_PKG_VERSION"))?,
                "outcomes" => write!(out, "{}", self.outcomes())?,
                "findings" => write!(out, "{}", findings::section(self.analysis))?,
                "table" => overview::write(out, &entries)?,
                "figures" => self.figures.iter().try_for_each(|figure| write_figure(out, figure))?,
                "games" => {
                    for entry in &entries {
                        let section = game::section(entry, &(self.evidence)(entry.index));
                        writeln!(out, "{}", section.map_err(io::Error::other)?)?;
                    }
                }
                "missing" => write!(out, "{}", self.missing(&entries))?,
                _ => unreachable!("page.html has no other slot"),
            }
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn outcomes(&self) -> String {
        let count = |status| self.rows.iter().filter(|row| row.status == Some(status)).count();
        let (jumps, no_jump, failed) = (self.analysis.games.len(), count(Status::NoJump), count(Status::Failed));
        let counts =
            [(no_jump, "with no jump"), (failed, "failed"), (self.rows.len() - jumps - no_jump - failed, "left out")];
        let others: String = counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!(", {n} {what}")).collect();
        format!(
            "{jumps} jump{} analysed{others}. {}",
            if jumps == 1 { "" } else { "s" },
            escape(self.credit.unwrap_or_default())
        )
    }

    /// The games that aren't in the figures, failures first, each with its reason.
    fn missing(&self, entries: &[Entry]) -> String {
        let mut missing: Vec<&Entry> = entries.iter().filter(|entry| entry.game.is_none()).collect();
        missing.sort_by_key(|entry| entry.row.status != Some(Status::Failed));
        let line = |entry: &&Entry| {
            let detail = entry.row.detail.as_ref().filter(|_| entry.row.status.is_some_and(|s| s != Status::Ok));
            let reason = detail.or(self.analysis.left_out.get(&entry.row.name)).map(|reason| escape(reason));
            vec![html::link(entry.index, &entry.row.name), html::badge(entry.row), reason.unwrap_or_default()]
        };
        if missing.is_empty() {
            return "<p>None: every game is in the analysis.</p>".into();
        }
        html::table("reasons", &["Game", "Status", "Reason"], missing.iter().map(line))
    }
}

fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn write_figure(out: &mut dyn Write, figure: &Figure) -> io::Result<()> {
    let (name, svg) = (&figure.name, figure.svg().map_err(io::Error::other)?);
    let points: Vec<String> = figure.points().map(|(row, (x, y))| format!("[{row},{x:.4},{y:.4}]")).collect();
    let points = if points.is_empty() { String::new() } else { format!(" data-points=\"[{}]\"", points.join(",")) };
    let caption = format!("<figcaption>figures/{name}.svg and .png</figcaption>");
    writeln!(out, "<figure id=\"figure-{name}\"{points}>{svg}{caption}</figure>")
}
