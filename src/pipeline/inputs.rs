//! A game's files, read and checked, and the settings that follow from them.

use super::rerun_key::Key;
use super::{Failure, Options};
use crate::input::library::Game;
use crate::input::start::Start;
use crate::machine::nes::{Core, EmulatorError, Rom, Setup};
use crate::machine::{self, Buttons, Console, Input, Region};
use crate::results::warnings::Warning;

/// A replay tells how far it is at these intervals, each a second or two of work.
const REFERENCE_STRIDE: usize = 4_000;
const FAST_STRIDE: usize = 200_000;

/// How far a long replay has come.
pub(crate) struct Progress<'a> {
    pub game: &'a str,
    pub core: Core,
    pub frame: usize,
    pub frames: usize,
}

pub(crate) struct Inputs {
    name: String,
    progress: fn(&Progress),
    pub rom: Rom,
    pub start: Option<Start>,
    pub setup: Setup,
    /// By the user or the library, and so not to be doubted.
    pub is_region_given: bool,
    pub button: Option<Buttons>,
    /// A hash of all that decides the result.
    pub fingerprint: String,
}

impl Inputs {
    pub(crate) fn read(game: &Game, options: &Options) -> Result<Inputs, Failure> {
        if let Some(fault) = &game.fault {
            return Err(Failure::Library(fault.clone()));
        }
        let mut rom = Rom::parse(&game.rom.read()?).map_err(crate::input::rom::RomError::from)?;
        machine::nes::correct_header(&mut rom);
        let start_bytes = game.start.as_ref().map(|source| source.read()).transpose()?;
        let start = start_bytes.as_deref().map(Start::parse).transpose()?;
        let from_movie = start.as_ref().and_then(|start| start.region);
        let regions = [
            options.region,
            game.region,
            from_movie,
            rom.header.region,
            crate::input::rom::region_in_name(&game.rom.stem()),
        ];
        let setup = Setup {
            region: regions.into_iter().flatten().next().unwrap_or(Region::Ntsc),
            ram: start.as_ref().map(|start| start.ram).unwrap_or_default(),
        };
        let button = options.button.or(game.button);
        let (name, rom_sha256) = (&game.name, &rom.sha256);
        let key = Key { name, rom_sha256, start: start_bytes.as_deref(), region: setup.region, button };
        let fingerprint = key.hash(options);
        let is_region_given = options.region.or(game.region).is_some();
        Ok(Inputs {
            name: name.clone(),
            progress: options.progress,
            rom,
            start,
            setup,
            is_region_given,
            button,
            fingerprint,
        })
    }

    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let Some(start) = &self.start else { return Vec::new() };
        let other_rom = start.checksum.as_ref().is_some_and(|checksum| !self.rom.has_checksum(checksum));
        [other_rom.then_some(Warning::RomMismatch), start.random_ram.then_some(Warning::RandomRam)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Powers on and plays the start, if there is one.
    pub(crate) fn play_start(&self, core: Core) -> Result<Console, EmulatorError> {
        let mut console = crate::machine::nes::power_on(&self.rom, self.setup, core)?;
        self.replay(&mut console, self.start.as_ref().map_or(&[], |start| &start.inputs));
        Ok(console)
    }

    /// Plays the rest of `way`, which begins at power-on.
    pub(super) fn replay(&self, console: &mut Console, way: &[Input]) {
        let (core, stride) =
            if console.hardware.is_slow { (Core::Reference, REFERENCE_STRIDE) } else { (Core::Fast, FAST_STRIDE) };
        for (frame, &input) in way.iter().enumerate().skip(console.age()) {
            if way.len() > stride && frame.is_multiple_of(stride) {
                (self.progress)(&Progress { game: &self.name, core, frame, frames: way.len() });
            }
            console.play(input);
        }
    }
}
