//! One game through every stage, from its files to its row. Nothing here writes to disk.

mod inputs;
mod results;

use crate::arcs::Jumps;
use crate::automaton;
use crate::emulator::{Buttons, Console, EmulatorError};
use crate::library::Game;
use crate::record::{self, Record};
use crate::rom::{self, Region, RomError};
use crate::safe_state::{self, JUMP_BUTTONS};
use crate::start::{self, StartError};
use crate::table::{Row, Status};
use crate::trials::{self, Miss};
use crate::warnings::Warning;
pub(crate) use inputs::Inputs;

/// How to measure, for every game alike.
#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub button: Option<Buttons>,
    pub region: Option<Region>,
    pub exhaustive: bool,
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
    #[error("the game crashed the CPU by frame {0}; the ROM may be damaged, or its header may name the wrong mapper")]
    Crashed(usize),
    #[error("the game needs a start; give a movie or a script that leads into play")]
    NoStart,
    #[error(
        "the start ends where there is no jump: {miss}. {} Look at safe-state.png or use `hangtime preview`, \
         and end the start with the player standing on open ground",
        if *.other_rom { "The movie was made for another ROM or revision, which is the likely cause." }
        else { "It may end too early, or have lost sync with the emulator that recorded it." }
    )]
    Unsafe { miss: Miss, other_rom: bool },
    #[error("hangtime itself failed on this game ({0}); please report it")]
    Bug(String),
}

/// A game's record, and the other files of its folder by name.
#[derive(Debug, Default)]
pub(crate) struct Measurement {
    pub record: Record,
    pub files: Vec<(String, Vec<u8>)>,
    warnings: Vec<Warning>,
}

impl Measurement {
    fn row(&mut self) -> &mut Row {
        &mut self.record.row
    }

    fn attach(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.retain(|(other, _)| other != name);
        self.files.push((name.into(), bytes.into()));
    }

    fn finish(mut self, outcome: Result<(), Failure>) -> Measurement {
        if let Err(failure) = outcome {
            let Row { rom_sha256, region, .. } = std::mem::take(self.row());
            *self.row() = Row { rom_sha256, region, ..Row::default() };
            (self.row().status, self.row().detail) = (Some(Status::Failed), Some(failure.to_string()));
            self.record.description.clear();
        }
        let codes: Vec<&str> = self.warnings.iter().map(Warning::code).collect();
        self.record.row.warnings = (!codes.is_empty()).then(|| codes.join(";"));
        self.record.warnings = self.warnings.iter().map(Warning::to_string).collect();
        self.record.files = self.files.iter().map(|(name, _)| name.clone()).collect();
        self.record.format = record::FORMAT;
        self
    }
}

/// Measures a game, unless `earlier` has a record for the same inputs. Any fault gives a `failed` row.
pub(crate) fn measure(game: &Game, options: &Options, earlier: impl FnOnce(&str) -> Option<Record>) -> Measurement {
    let mut measurement = Measurement::default();
    measurement.row().name = game.name.clone();
    let mut reused = None;
    let outcome = crate::panics::catch(|| {
        let inputs = Inputs::read(game, options)?;
        reused = earlier(&inputs.fingerprint);
        if reused.is_some() {
            return Ok(());
        }
        measurement.record.inputs = inputs.fingerprint.clone();
        measurement.row().rom_sha256 = Some(inputs.rom.sha256.clone());
        measurement.row().region = Some(inputs.setup.region.to_string());
        if let rom::Source::Bytes(cartridge) = &game.rom {
            // The user has no file of it, and needs one to play the movies.
            measurement.attach("cartridge.nes", cartridge.to_vec());
        }
        run_stages(&inputs, options, &mut measurement)
    });
    let mut measurement = measurement.finish(outcome.unwrap_or_else(|message| Err(Failure::Bug(message))));
    let row = measurement.row();
    row.detail = [row.detail.take(), game.caveat.clone()].into_iter().flatten().reduce(|a, b| format!("{a}; {b}"));
    if let Some(record) = reused {
        measurement.record = record;
    }
    // Labels come from the library as it is now, so that correcting one needs no new measurement.
    let row = measurement.row();
    (row.name, row.year, row.developer) = (game.name.clone(), game.year, game.developer.clone());
    (row.publisher, row.series) = (game.publisher.clone(), game.series.clone());
    measurement
}

fn run_stages(inputs: &Inputs, options: &Options, out: &mut Measurement) -> Result<(), Failure> {
    out.warnings.extend(inputs.warnings());
    let console = inputs.play_start()?;
    if inputs.start.is_none() {
        return Err(Failure::NoStart);
    }
    let buttons = inputs.button.map_or(JUMP_BUTTONS.to_vec(), |button| vec![button]);
    let safe = safe_state::after_start(console.clone(), &buttons).map_err(|miss| {
        out.attach("safe-state.png", console.picture().to_png());
        if console.crashed() {
            return Failure::Crashed(console.age());
        }
        Failure::Unsafe { miss, other_rom: out.warnings.contains(&Warning::RomMismatch) }
    })?;
    out.warnings.extend((safe.waited > 0).then_some(Warning::StartNotSafe(safe.waited)));
    attach_start(&safe.stage.origin, inputs, out);
    let mut picture = safe.stage.console.picture();
    picture.outline(safe.player.rect());
    out.attach("safe-state.png", picture.to_png());

    let trials::Outcome { jumps, unfinished } = trials::run(&safe.stage, &safe.player, options.exhaustive);
    out.warnings.extend(unfinished.first().map(|&hold| Warning::TrialUnfinished(hold)));
    out.row().jump_button = Some(safe.player.button.to_string());
    record_jumps(&jumps, out)
}

fn attach_start(console: &Console, inputs: &Inputs, out: &mut Measurement) {
    out.attach("start.fm2", start::to_fm2(&console.history(), console.setup(), &inputs.rom));
}

fn record_jumps(jumps: &Jumps, out: &mut Measurement) -> Result<(), Failure> {
    let automaton = automaton::fit(jumps);
    results::fill_observed(out.row(), jumps);
    out.row().set_automaton(&automaton);
    out.row().fit_rmse = Some(automaton::rmse(&automaton, jumps));
    out.warnings.extend(results::doubts(jumps));
    out.record.description = crate::describe::observed(&out.record.row);
    let points = results::arc_points(jumps, &automaton);
    out.attach("arcs.csv", record::arcs_to_csv(&points));
    let figure =
        crate::figures::game_arcs(&out.record.row.name, &points).map_err(|error| Failure::Bug(error.to_string()))?;
    out.attach("arcs.svg", figure);
    Ok(())
}
