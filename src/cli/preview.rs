//! `hangtime preview`

mod filmstrip;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use super::flags::{Machine, OneGame};
use super::terminal::{print, remark};
use super::{Failure, progress, saving};
use crate::input::start;
use crate::machine::Buttons;
use crate::machine::nes::Core;
use crate::observe::player::Miss;
use crate::observe::stage::Stage;
use crate::observe::{marker, player};
use crate::pipeline::{self, Cores, Inputs};
use crate::support::guard::Guard;
use crate::support::panics;

/// The reference core draws the truer picture, and takes about ten seconds for this many frames.
const LONGEST_ON_REFERENCE: usize = 5000;

/// Replay a start (the presses that lead into a game), and say what is then on screen
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime preview game.nes --frames 300 --png title.png
  hangtime preview game.nes --start start.txt --png end.png
  hangtime preview game.nes --start start.txt --filmstrip film.png")]
pub(super) struct Args {
    #[command(flatten)]
    game: OneGame,
    /// Idle frames to play after the start
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=start::FRAME_LIMIT as i64))]
    frames: u32,
    /// Save the picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save a PNG of the whole way, as pictures with their frames and presses
    #[arg(long, value_name = "FILE")]
    filmstrip: Option<PathBuf>,
    /// Frames between the filmstrip's pictures [default: enough for 16 of them]
    #[arg(long, value_name = "N", requires = "filmstrip")]
    every: Option<NonZeroU32>,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    panics::catch(|| preview(args)).map_err(pipeline::Failure::Bug)?
}

fn preview(args: Args) -> Result<ExitCode, Failure> {
    let options = args.machine.options();
    let game = args.game.game();
    let guard = Guard::new(game.files());
    for path in args.png.iter().chain(&args.filmstrip) {
        guard.check(path)?;
    }
    let _working = progress::working("playing the start");
    let inputs = Inputs::read(&game, &options)?;
    inputs
        .doubts()
        .iter()
        .for_each(|warning| remark("warning", &warning.to_string()));
    inputs.note().iter().for_each(|note| remark("note", note));
    let frames = inputs.start.as_ref().map_or(0, |start| start.inputs.len()) + args.frames as usize;
    let every = args.every.map(|every| every.get() as usize);
    let shots = args
        .filmstrip
        .as_ref()
        .map(|_| filmstrip::frames(frames, every))
        .transpose()?;
    let mut console = match options.cores {
        Cores::Fast => inputs.play_start(Core::Fast),
        Cores::Reference => inputs.play_start(Core::Reference),
        Cores::Auto => {
            let [first, second] = if frames <= LONGEST_ON_REFERENCE {
                [Core::Reference, Core::Fast]
            } else {
                [Core::Fast, Core::Reference]
            };
            inputs
                .play_start(first)
                .or_else(|_| inputs.play_start(second))
        }
    }?;
    console.hold(Buttons::NONE, args.frames as usize);
    let picture = console.picture();
    if let Some(path) = &args.png {
        saving::write(&guard, path, &picture.to_png())?;
    }
    if let Some((path, shots)) = args.filmstrip.zip(shots) {
        saving::write(&guard, &path, &filmstrip::draw(&console, &shots)?)?;
    }
    inputs.check_core()?;
    if console.crashed() {
        return Err(pipeline::Failure::Crashed(console.age()).into());
    }

    let frame = console.frame();
    let screen = match frame.sprites().count() {
        _ if picture.is_blank() => "the screen is blank".to_owned(),
        _ if !console.hardware.has_sprites => "the picture is on".to_owned(),
        sprites => format!(
            "{sprites} sprites of 8x{} are on screen",
            frame.sprite_height
        ),
    };
    let region = inputs
        .region()
        .map(|region| format!(" ({region})"))
        .unwrap_or_default();
    print(&format!("Frame {}{region}: {screen}.", console.age()))?;
    for &button in console.hardware.jump_buttons {
        progress::stage(&game.name, &format!("trying {button}"));
        let shown = marker::showing(&console, button).ok_or(Miss::Unlocated);
        let found = shown.and_then(|console| player::find(&mut Stage::new(console), button));
        inputs.check_core()?;
        print(&match found {
            Err(miss) => format!("{button}: {miss}."),
            Ok(player) if !player.standing => format!("{button}: {}.", Miss::NotStill),
            Ok(player) => {
                let (rect, peak) = (player.rect(), player.held.peak());
                let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
                format!(
                    "{button}: a {width}x{height} figure that stands at ({}, {}) jumps {peak} px.",
                    rect.left, rect.top
                )
            }
        })?;
    }
    Ok(ExitCode::SUCCESS)
}
