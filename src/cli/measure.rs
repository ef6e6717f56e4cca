//! `hangtime measure`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::flags::{Measuring, OneGame};
use super::saving::{self, Single};
use super::terminal::{plain, print, remark};
use super::{Failure, progress};
use crate::input::library::Game;
use crate::pipeline::{self, Measurement, Options};
use crate::results::record::Record;
use crate::results::table::Status;
use crate::support::guard::Guard;
use crate::support::lanes;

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
    /// The row's name [default: the one that this ROM has in DIR, or else its file's]
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// Print one JSON object, with the table's columns as keys
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    measuring: Measuring,
}

fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|name| !name.is_empty())
        .ok_or("it is empty")
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let measurement = one(
        &args.game.game(),
        &args.measuring.options(),
        args.out.as_deref(),
        args.name,
    )?;
    report(&measurement.record, args.json)?;
    if args.out.is_none()
        && measurement.record.row.status == Some(Status::Failed)
        && !measurement.files.is_empty()
    {
        remark("note", "add --out DIR to save the screenshot");
    }
    Ok(if measurement.record.row.status == Some(Status::Failed) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

/// Measures it and draws its figures, and with `out` saves them.
pub(super) fn one(
    game: &Game,
    options: &Options,
    out: Option<&Path>,
    name: Option<String>,
) -> Result<Measurement, Failure> {
    let measure = |name: &str| -> Result<_, Failure> {
        let _working = progress::working(name);
        let game = Game {
            name: name.into(),
            ..game.clone()
        };
        let mut measurement = lanes::spread(|| pipeline::measure(&game, options, |_| None));
        crate::study::figures::illustrate(&mut measurement)?;
        Ok(measurement)
    };
    match out.zip(game.rom.file()) {
        Some((out, file)) => {
            let sha256 = game.rom.read().ok().map(|image| image.sha256);
            saving::add(
                out,
                &Single {
                    file,
                    stem: game.rom.stem(),
                    sha256,
                    name,
                    guard: Guard::new(game.files()),
                },
                measure,
            )
        }
        None => measure(name.as_ref().unwrap_or(&game.name)),
    }
}

pub(super) fn report(record: &Record, json: bool) -> Result<(), Failure> {
    let row = &record.row;
    record
        .warnings
        .iter()
        .for_each(|warning| remark("warning", warning));
    let detail = row.detail.as_deref().unwrap_or_default();
    if row.status == Some(Status::Failed) {
        remark("error", &format!("{}: {detail}", row.name));
    }
    if json {
        let mut object = serde_json::Map::from_iter([("format".to_owned(), record.format.into())]);
        object.extend(row.cells());
        print(&serde_json::to_string_pretty(&object)?)?;
    } else if row.status != Some(Status::Failed) {
        print(&in_words(record))?;
    }
    Ok(())
}

/// With no jump, `detail` is the answer and comes first. With one, it is only a note.
fn in_words(record: &Record) -> String {
    let name = plain(&record.row.name);
    let description = record.description.join("\n");
    let mut paragraphs = Vec::new();
    let detail = record.row.detail.as_deref().map(plain);
    match (record.row.status, detail) {
        (Some(Status::Ok), Some(note)) => {
            paragraphs.extend([name, description, format!("Note: {note}.")]);
        }
        (_, Some(answer)) => paragraphs.extend([format!("{name}: {answer}"), description]),
        (_, None) => paragraphs.extend([name, description]),
    }
    if paragraphs[1].contains("tick") {
        paragraphs[0] += "\n(A tick is one run of the game's logic, which is usually one frame.)";
    }
    paragraphs.join("\n\n")
}
