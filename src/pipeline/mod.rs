//! One game through every stage, from its files to its row. Nothing here writes to disk.

pub(crate) mod batch;
mod characters;
mod cross_check;
mod fallback;
mod inputs;
mod jump;
mod labels;
mod mechanics;
mod model;
pub(crate) mod patch;
mod pictures;
mod recheck;
mod rerun_key;
mod results;
mod standing;
mod trace;
mod unusual;

use crate::input::library::Game;
use crate::input::rom::{self, RomError};
use crate::input::start::StartError;
use crate::machine::Console;
use crate::machine::libretro::CoreError;
use crate::machine::nes::EmulatorError;
use crate::machine::{Buttons, Picture, Region, System};
use crate::support::lanes;

use crate::model::arcs::Motion;

use crate::observe::player::Miss;

pub(crate) use crate::results::Measurement;

use crate::results::record::Record;
use crate::results::table::Status;
use crate::support::phrases::joined;
use crate::support::words::words;
pub(crate) use characters::each_character;
pub(crate) use inputs::{Inputs, Progress};
use standing::Answer;
pub(crate) use trace::fit_trace;

/// The frames that a search may emulate, unless the user says otherwise. Spending them all takes the
/// fast core less time than the paper's experiment takes FCEUX.
pub(crate) const DEFAULT_BUDGET: u64 = 300_000;

words! {
    /// Which emulator measures.
    pub(crate) enum Cores {
        /// The fast core, with the standing jump checked on the reference core.
        Auto = "auto",
        /// The fast core alone.
        Fast = "fast",
        /// The reference core alone.
        Reference = "reference",
    }
}

/// How to measure, for every game alike.
#[derive(Debug, Clone)]
pub(crate) struct Options {
    pub button: Option<Buttons>,
    pub region: Option<Region>,
    pub cores: Cores,
    /// Cores' files, which take every game that they accept.
    pub libretro: Vec<std::path::PathBuf>,
    pub budget: u64,
    pub seed: u64,
    pub exhaustive: bool,
    pub standing_only: bool,
    /// Hears of long replays.
    pub progress: fn(&Progress),
    /// Hears a game's name, and in words what is being done to it now.
    pub stage: fn(&str, &str),
}

impl Default for Options {
    fn default() -> Options {
        Options {
            button: None,
            region: None,
            cores: Cores::Auto,
            libretro: Vec::new(),
            budget: DEFAULT_BUDGET,
            seed: 0,
            exhaustive: false,
            standing_only: false,
            progress: |_| {},
            stage: |_, _| {},
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Library(String),
    #[error(transparent)]
    Rom(#[from] RomError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Emulator(#[from] EmulatorError),
    #[error(transparent)]
    Core(#[from] CoreError),
    #[error("`{}` is not a button of the {}; it has {}", .0, .1.facts().name, .1.facts().buttons.to_string().replace('+', ", "))]
    NoSuchButton(Buttons, System),
    #[error(
        "the game crashed the CPU by frame {0}; the ROM may be damaged, or its header may name the wrong mapper"
    )]
    Crashed(usize),
    #[error(
        "the game never turned its picture on; the ROM may be damaged, or its header may name the wrong mapper"
    )]
    NoPicture,
    #[error(
        "a search of {0} frames didn't reach play; safe-state.png shows how far it got. Give a start with --start: \
         one that `hangtime play` makes, a movie from FCEUX or BizHawk, or a text file such as \
         `wait 200, start, wait 90`. Or raise --budget"
    )]
    NeverInPlay(u64),
    #[error(
        "the start ends where there is no jump: {miss}. {} Look at the screenshot (safe-state.png), \
         and end the start with the player standing on open ground",
        if *.other_rom { "The movie was made for another ROM or revision, which is the likely cause." }
        else { "It may end too early, or have lost sync with the emulator that recorded it." }
    )]
    Unsafe { miss: Miss, other_rom: bool },
    #[error("hangtime itself failed on this game ({0}); please report it")]
    Bug(String),
}

/// Measures a game, unless `earlier` has a record for the same inputs. Any fault gives a `failed` row.
pub(crate) fn measure(
    game: &Game,
    options: &Options,
    earlier: impl FnOnce(&str) -> Option<Record>,
) -> Measurement {
    let mut measurement = Measurement::default();
    measurement.row().name = game.name.clone();
    measurement.made_with(rerun_key::flags(options));
    let mut reused = None;
    let outcome = crate::support::panics::catch(|| {
        let mut inputs = Inputs::read(game, options)?;
        reused = earlier(&inputs.fingerprint);
        if reused.is_some() {
            return Ok(());
        }
        measurement.record.inputs = inputs.fingerprint.clone();
        measurement.row().rom_sha256 = Some(inputs.sha256.clone());
        if let rom::Source::Bytes(cartridge) = &game.rom {
            // The user has no file of it, and needs one to play the movies.
            measurement.attach("cartridge.nes", cartridge.to_vec());
        }
        let row = measurement.row();
        (row.console, row.region) = (Some(inputs.system.to_string()), inputs.region());
        let (unmeasured, began) = (measurement.clone(), lanes::frames_run());
        let outcome =
            crate::support::panics::catch(|| run_stages(&mut inputs, options, &mut measurement));
        inputs
            .check_core()
            .inspect_err(|_| measurement = unmeasured)?;
        if inputs.libretro.is_some() {
            let frames = lanes::frames_run() - began;
            measurement.made_with(serde_json::json!({ "emulated_frames": frames }));
        }
        outcome.map_err(Failure::Bug)?
    });
    let mut measurement =
        measurement.finish(outcome.unwrap_or_else(|message| Err(Failure::Bug(message))));
    let row = measurement.row();
    row.detail = joined([row.detail.take(), game.caveat.clone()]);
    if let Some(record) = reused {
        measurement.record = record;
    }
    labels::apply(game, measurement.row());
    measurement
}

fn run_stages(
    inputs: &mut Inputs,
    options: &Options,
    out: &mut Measurement,
) -> Result<(), Failure> {
    out.doubts.extend(inputs.doubts());
    (options.stage)(&out.record.row.name, "finding the jump");
    let (answer, note) = standing::answer(inputs, options);
    out.row().detail = note;
    let row = out.row();
    let hardware = inputs.libretro.as_ref().map(|emulator| emulator.hardware);
    row.frames_per_second = Some(
        hardware.map_or(inputs.setup.region.frames_per_second(), |own| {
            own.frames_per_second
        }),
    );
    (row.region, row.screen_height) = (inputs.region(), Some(inputs.system.facts().screen.1));
    row.emulator = inputs
        .libretro
        .as_ref()
        .map(|emulator| emulator.name.clone());
    let (stage, motion, detail, rect) = match answer {
        Answer::Jump(standing) => {
            jump::record(*standing, inputs, options, out);
            return Ok(());
        }
        Answer::Failed(failure, shown) => {
            if let Some(console) = shown {
                out.attach("safe-state.png", console.picture().to_png());
            }
            return Err(failure);
        }
        Answer::NoJump(control) => {
            let detail = unusual::no_jump(&control, inputs.button, &mut out.doubts);
            (control.stage, None, detail, None)
        }
        Answer::Unusual(unusual) => {
            unusual::record(&unusual, out);
            match unusual.player.as_ref().filter(|_| !options.standing_only) {
                Some(player) if unusual.motion == Motion::Flap => {
                    mechanics::record_flap(&unusual.stage, player, out)
                }
                Some(player) if unusual.motion == Motion::Other => {
                    unusual::record_rule(&unusual.stage, player, out)
                }
                _ => {}
            }
            (
                unusual.stage,
                Some(unusual.motion),
                unusual.detail,
                Some(unusual.rect),
            )
        }
    };
    record_state(
        &stage.origin,
        false,
        &pictures::around(&stage, rect),
        inputs,
        out,
    );
    let row = out.row();
    (row.status, row.motion) = (Some(Status::NoJump), motion);
    row.detail = joined([Some(detail), row.detail.take()]);
    Ok(())
}

/// The way to the state, its picture, and which cores saw it.
fn record_state(
    start: &Console,
    is_checked: bool,
    picture: &Picture,
    inputs: &Inputs,
    out: &mut Measurement,
) {
    let (extension, movie) = inputs.movie(&start.history());
    out.attach(&format!("start.{extension}"), movie);
    out.attach("safe-state.png", picture.to_png());
    out.row().core = Some(
        if is_checked {
            "both"
        } else {
            inputs.core_of(start)
        }
        .into(),
    );
}
