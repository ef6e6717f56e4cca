//! `hangtime patch`

use std::path::PathBuf;
use std::process::ExitCode;

use super::flags::{OneGame, Searching};
use super::simulate::read_model;
use super::terminal::{print, remark};
use super::{Failure, progress, saving};
use crate::input::rom;
use crate::pipeline::patch::{self, Aim, Change, Code, Height, Like, MOST_CODES, Patch, Setting};
use crate::results::Measurement;
use crate::support::files;
use crate::support::guard::Guard;
use crate::support::lanes;

/// Change a game's jump, into a new ROM or an IPS or BPS patch, and measure the result
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime patch game.nes --height 130% --out higher.bps
  hangtime patch game.nes --like hangtime-out/games/NAME --out borrowed.nes
  hangtime patch game.nes --set rise_gravity=0.125 terminal_velocity=0x0300 --out floaty.ips

Names for --set: takeoff_speed, rise_gravity, fall_gravity, release_speed, terminal_velocity, run_speed, friction and
any other that `constants` in the game's model.json has.")]
#[command(group(clap::ArgGroup::new("change").required(true).multiple(true)))]
pub(super) struct Args {
    #[command(flatten)]
    game: OneGame,
    /// The highest jump's new height, such as 80 or 130%. The time in the air stays, unless --apex is given
    #[arg(long, value_name = "PX|N%", group = "change")]
    height: Option<Height>,
    /// The frames from that jump's first in the air to its peak, up to 300. The fall keeps its proportion
    #[arg(long, value_name = "FRAMES", group = "change", value_parser = clap::value_parser!(u32).range(1..=300))]
    apex: Option<u32>,
    /// Aim at the height and timing of a model.json from run, measure, fit or tune, or of a game's folder
    #[arg(long, value_name = "MODEL", group = "change")]
    like: Option<PathBuf>,
    /// A constant and its new value: pixels a tick, or the game's own hex, such as 0xFFB0
    #[arg(long, value_name = "NAME=VALUE", group = "change", num_args = 1..)]
    set: Vec<Setting>,
    /// The changed ROM, or a patch if the name ends in .ips or .bps
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let game = args.game.game();
    let mut inputs: Vec<PathBuf> = game.files().into_iter().map(PathBuf::from).collect();
    let mut like = None;
    if let Some(path) = args.like {
        like = Some(Like::of(&read_model(&path)?)?);
        inputs.extend([path.join("model.json"), path]);
    }
    let guard = Guard::new(inputs);
    guard.check(&args.out)?;
    let is_named = |extension| files::has_extension(&args.out, &[extension]);
    let is_other_format = rom::is_archive(&args.out) || rom::look_alike(&args.out).is_some();
    if is_other_format && !is_named("ips") && !is_named("bps") {
        return Err(
            "--out can't be an archive or another kind of file; end its name in .nes, .ips or .bps"
                .into(),
        );
    }
    let aim = Aim {
        height: args.height,
        apex: args.apex,
        like,
    };

    let _working = progress::working(&game.name);
    let options = args.searching.options();
    let patch = lanes::spread(|| patch::patch(&game, &args.set, aim, &options))?;
    let bytes = if is_named("ips") {
        patch.to_ips()
    } else if is_named("bps") {
        patch.to_bps()
    } else {
        patch.rom.clone()
    };
    saving::write(&guard, &args.out, &bytes)?;
    for warning in &patch.warnings {
        remark("warning", warning);
    }
    print(&in_words(&patch))?;
    remark("note", &format!("wrote {}", args.out.display()));
    Ok(ExitCode::SUCCESS)
}

fn in_words(patch: &Patch) -> String {
    let changes: Vec<String> = patch.changes.iter().map(change).collect();
    let mut paragraphs = vec![changes.join("\n")];
    paragraphs.extend(jump("Before", &patch.before));
    paragraphs.extend(
        patch
            .wanted
            .as_ref()
            .map(|wanted| format!("Wanted: {wanted}.")),
    );
    paragraphs.extend(jump("After", &patch.after));
    paragraphs.push(game_genie(patch.codes.as_deref()));
    paragraphs.push(patch.base_checksums().join("\n"));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

fn change(
    Change {
        constant,
        value,
        stored,
    }: &Change,
) -> String {
    let offsets = constant
        .every_offset()
        .map(|offset| format!("0x{offset:04X}"))
        .collect::<Vec<_>>()
        .join(", ");
    format!(
        "{}: {} ({}) becomes {value} ({stored}), at {offsets}",
        constant.name, constant.value, constant.stored
    )
}

fn jump(heading: &str, measurement: &Measurement) -> Option<String> {
    let sentences = measurement
        .record
        .claims
        .iter()
        .filter(|claim| claim.topic == crate::model::Topic::Heights)
        .map(|claim| claim.sentence.as_str())
        .collect::<Vec<_>>();
    (!sentences.is_empty()).then(|| format!("{heading}: {}", sentences.join(" ")))
}

fn game_genie(codes: Option<&[Code]>) -> String {
    let Some(codes) = codes else {
        return "No Game Genie codes can make this change.".into();
    };
    let letters = codes
        .iter()
        .map(Code::letters)
        .collect::<Vec<_>>()
        .join(" ");
    match codes.len() {
        0 => "No byte changes.".into(),
        1..=MOST_CODES => format!("Game Genie: {letters}"),
        count => {
            format!(
                "Game Genie: {letters}\nThe device takes {MOST_CODES} codes, so these {count} need an emulator."
            )
        }
    }
}
