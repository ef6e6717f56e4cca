//! `hangtime fit`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use super::saving::{self, Single};
use super::{Failure, progress};
use crate::fit::notation::Units;
use crate::fit::trace::Axis;
use crate::pipeline;
use crate::results::table::Status;
use crate::support::guard::Guard;

/// Work out a jump from positions recorded elsewhere: another emulator, an engine's log or a video
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime fit trace.csv
  hangtime fit trace.csv --y-down --out results

A trace has a row for each frame, with the columns trial, frame, button (1 while it is down) and y, and may have x.")]
pub(super) struct Args {
    /// A CSV file of jumps with different holds
    trace: PathBuf,
    /// y grows downward, as on a screen
    #[arg(long)]
    y_down: bool,
    /// Frames a second, so that the jump compares with those at other rates
    #[arg(long, value_name = "RATE", default_value_t = 60.0, value_parser = |text: &str| within(text, 1.0..=1e4))]
    fps: f64,
    /// The pixels in one unit of x and y, such as 16 for tiles or 0.5 for a video at twice the size
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = |text: &str| within(text, 1e-6..=1e6))]
    pixels_per_unit: f64,
    /// Save the files in DIR/games, and the row in DIR/parameters.csv [default: save nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object, with the table's columns as keys
    #[arg(long)]
    json: bool,
}

fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "it must be a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let units = Units {
        pixels_per_unit: args.pixels_per_unit,
        frames_per_second: args.fps,
    };
    let working = progress::working("fitting the trace");
    let fitted = pipeline::fit_trace(
        &args.trace,
        Axis {
            is_downward: args.y_down,
            units,
        },
    )?;
    drop(working);
    let named = |name: &str| -> Result<_, Failure> {
        let mut measurement = fitted.clone().renamed(name);
        crate::study::figures::illustrate(&mut measurement)?;
        Ok(measurement)
    };
    let stem = fitted.record.row.name.clone();
    let measurement = match &args.out {
        Some(out) => saving::add(
            out,
            &Single {
                file: &args.trace,
                stem,
                sha256: None,
                name: None,
                guard: Guard::new([&args.trace]),
            },
            named,
        )?,
        None => named(&stem)?,
    };
    super::measure::report(&measurement.record, args.json)?;
    Ok(if measurement.record.row.status == Some(Status::Failed) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
