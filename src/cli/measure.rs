//! `hangtime measure`

use std::path::PathBuf;
use std::process::ExitCode;

use super::Failure;
use super::flags::{Measuring, OneGame};
use super::terminal::{plain, print, remark};
use crate::pipeline;
use crate::results::output;
use crate::results::record::Record;
use crate::results::table::Status;

/// Measure one game, and say the result in words
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime measure game.nes
  hangtime measure game.nes --start level-1.fm2 --out results
  hangtime measure game.zip --json")]
pub(super) struct Args {
    #[command(flatten)]
    game: OneGame,
    /// Save the game's files in DIR/games, and its row in DIR/parameters.csv [default: save nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object, with the table's columns as keys
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    measuring: Measuring,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let mut measurement = pipeline::measure(&args.game.game(), &args.measuring.options(), |_| None);
    crate::study::figures::illustrate(&mut measurement)?;
    report(&measurement.record, args.json)?;
    match &args.out {
        Some(out) => remark("note", &format!("wrote {}", output::add_game(out, &measurement)?.display())),
        None if measurement.record.row.status == Some(Status::Failed) && !measurement.files.is_empty() => {
            remark("note", "add --out DIR to save the screenshot");
        }
        None => {}
    }
    Ok(if measurement.record.row.status == Some(Status::Failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

pub(super) fn report(record: &Record, json: bool) -> Result<(), Failure> {
    let row = &record.row;
    record.warnings.iter().for_each(|warning| remark("warning", warning));
    let detail = row.detail.as_deref().unwrap_or_default();
    if row.status == Some(Status::Failed) {
        remark("error", &format!("{}: {detail}", row.name));
    }
    if json {
        let mut object = serde_json::Map::from_iter([("format".to_owned(), record.format.into())]);
        object.extend(row.cells());
        print(&serde_json::to_string_pretty(&object)?)?;
    } else if row.status != Some(Status::Failed) {
        let heading = if detail.is_empty() { row.name.clone() } else { format!("{}: {detail}", row.name) };
        print(&format!("{}\n\n{}", plain(&heading), record.description.join("\n")))?;
    }
    Ok(())
}
