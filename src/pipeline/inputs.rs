//! A game's files, read and checked, and the settings that follow from them.

use super::rerun_key::Key;
use super::{Failure, Options};
use crate::input::library::Game;
use crate::input::start::Start;
use crate::machine::Region;
use crate::machine::nes::Core;
use crate::machine::nes::EmulatorError;
use crate::machine::nes::Rom;
use crate::machine::nes::Setup;
use crate::machine::{self, Buttons, Console};
use crate::results::warnings::Warning;

pub(crate) struct Inputs {
    pub rom: Rom,
    pub start: Option<Start>,
    pub setup: Setup,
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
        Ok(Inputs { rom, start, setup, button, fingerprint })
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
        for &input in self.start.iter().flat_map(|start| &start.inputs) {
            console.play(input);
        }
        Ok(console)
    }
}
