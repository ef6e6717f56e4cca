//! `hangtime tune`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;

use super::Failure;
use super::simulate::read_model;
use super::terminal::{print, remark};
use crate::model::tuning::{Figures, Wanted};
use crate::support::phrases::count;

/// Print a model with another height, timing or speed
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  hangtime tune hangtime-out/games/NAME --height 64 --apex 20 > mine.json
  hangtime tune mine.json --run-speed 2.5 --coyote 6 > faster.json
  hangtime export faster.json --to js

A number that you leave out stays, but the fall keeps its proportion to the rise.
With none, the model is printed unchanged. A note describes the jump either way."
)]
pub(super) struct Args {
    /// A model.json from run, measure, fit or tune, or the game's folder that holds it
    model: PathBuf,
    /// Of the highest standing jump, from 1 to 2000
    #[arg(long, value_name = "PX", value_parser = value_parser!(u32).range(1..=2000))]
    height: Option<u32>,
    /// From that jump's first frame in the air to its peak, up to 300
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=300))]
    apex: Option<u32>,
    /// From its peak to its landing, up to 600
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=600))]
    fall: Option<u32>,
    /// The top speed in pixels a frame, from 0.05 to 64
    #[arg(long, value_name = "PX", value_parser = |text: &str| number_within(text, 0.05, 64.0))]
    run_speed: Option<f64>,
    /// For how long a press still jumps after a walk off a ledge, up to 120
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(0..=120))]
    coyote: Option<u32>,
    /// For how long a press in the air waits for the landing, up to 120
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(0..=120))]
    buffer: Option<u32>,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let Args {
        model,
        height,
        apex,
        fall,
        run_speed,
        coyote,
        buffer,
    } = args;
    let (model, wanted) = (
        read_model(&model)?,
        Wanted {
            height,
            apex,
            fall,
            run_speed,
            coyote,
            buffer,
        },
    );
    let tuned = if wanted == Wanted::default() {
        model
    } else {
        model.tuned(wanted)?
    };
    print(&tuned.to_json())?;
    for caveat in tuned.caveats() {
        remark("warning", caveat);
    }
    // One with no highest jump can still have its run and its timers tuned.
    let Ok(got) = tuned.figures() else {
        return Ok(ExitCode::SUCCESS);
    };
    remark("note", &in_words(got));
    let times = [
        ("apex", apex, Some(got.apex)),
        ("fall", fall, Some(got.fall)),
        ("coyote", coyote, got.coyote),
        ("buffer", buffer, got.buffer),
    ];
    for (flag, wanted, got) in times {
        if let Some((wanted, got)) = wanted.zip(got).filter(|(wanted, got)| wanted != got) {
            remark(
                "warning",
                &format!(
                    "this game doesn't move on every frame, so --{flag} {wanted} became {got}"
                ),
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn in_words(
    Figures {
        height,
        apex,
        fall,
        hold,
        run_speed,
        coyote,
        buffer,
    }: Figures,
) -> String {
    let mut parts = vec![format!(
        "a press of {} jumps {height} px, rising for {} and falling for {fall}",
        count(hold as u64, "frame"),
        count(apex, "frame")
    )];
    parts.extend(
        run_speed.map(|speed| format!("run speed {} px a frame", (speed * 1e4).round() / 1e4)),
    );
    parts.extend(coyote.map(|frames| format!("coyote time {}", count(frames, "frame"))));
    parts.extend(buffer.map(|frames| format!("jump buffer {}", count(frames, "frame"))));
    parts.join("; ")
}

pub(super) fn number_within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("give a number from {least} to {most}, such as 2.5"))
}
