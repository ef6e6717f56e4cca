//! The game that is changed, as it is measured before and after.

use super::PatchError;
use super::edits::Edits;
use crate::input::library::Game;
use crate::input::{rom, start};
use crate::machine::System;
use crate::machine::nes::Core;
use crate::measure::exact::Holds;
use crate::model::{Constant, Model, Source};
use crate::pipeline::standing::{self, Answer};
use crate::pipeline::{self, Inputs, Measurement, Options, fallback};
use crate::results::table::Status;

pub(super) struct Base {
    /// Its file.
    pub original: Vec<u8>,
    pub before: Measurement,
    /// The game's, or a blank one, since a height can be reached with no constant known.
    pub model: Model,
    pub inputs: Inputs,
    /// With the start, button and region that were found.
    game: Game,
    options: Options,
}

impl Base {
    /// Measures as much of the game as it takes to find the constants with these names.
    pub(super) fn measure(
        game: &Game,
        names: &[&str],
        options: &Options,
    ) -> Result<Base, PatchError> {
        let options = Options {
            standing_only: names
                .iter()
                .all(|name| Constant::OF_THE_JUMP.contains(name)),
            ..options.clone()
        };
        let image = game.rom.read();
        let image = image.map_err(|cause| PatchError::NoJump(cause.to_string()))?;
        if image.system != System::Nes || !options.libretro.is_empty() {
            return Err(PatchError::NotTraced);
        }
        let before = measure(game, &options).map_err(PatchError::NoJump)?;
        let game = as_found(game, &before);
        let mut inputs = Inputs::read(&game, &options)?;
        let detail = before.record.row.detail.as_deref().unwrap_or_default();
        if detail.contains(fallback::OWN_HEADER) {
            inputs.restore_header();
        }
        let blank = || Model::blank("", inputs.setup.region.frames_per_second(), Source::Pixels);
        let base = Base {
            model: before.model.clone().unwrap_or_else(blank),
            original: image.bytes,
            before,
            inputs,
            game,
            options,
        };
        match names
            .iter()
            .find(|name| base.model.constant(name).is_none())
        {
            Some(name) => Err(base.unknown(name)),
            None => Ok(base),
        }
    }

    /// The error lists every name that the game has, and so needs its other moves too.
    fn unknown(&self, name: &str) -> PatchError {
        let options = Options {
            standing_only: false,
            ..self.options.clone()
        };
        let whole = self
            .options
            .standing_only
            .then(|| measure(&self.game, &options));
        let whole = whole.and_then(Result::ok);
        let models = whole.as_ref().unwrap_or(&self.before).model.iter();
        let constants = models.flat_map(|model| &model.constants);
        let found: Vec<&str> = constants.map(|constant| constant.name.as_str()).collect();
        if found.is_empty() {
            return PatchError::NoConstants;
        }
        PatchError::Unknown {
            name: name.into(),
            found: found.join(", "),
        }
    }

    /// The mapper that the ROM database gave the game, if its header names another.
    pub(super) fn corrected_mapper(&self) -> Option<impl std::fmt::Display> {
        self.inputs.overridden?;
        Some(self.inputs.rom.as_ref()?.header.mapper)
    }

    pub(super) fn changed(&self, edits: &Edits) -> Vec<u8> {
        let mut rom = self.original.clone();
        for (&offset, &byte) in edits {
            rom[offset as usize] = byte;
        }
        // No database knows the changed game, so its header has to be right.
        if let Some(cartridge) = self
            .inputs
            .rom
            .as_ref()
            .filter(|_| self.inputs.overridden.is_some())
        {
            cartridge.header.write_mapper(&mut rom);
        }
        rom
    }

    fn game_of(&self, rom: &[u8]) -> Game {
        Game {
            rom: rom::Source::Bytes(rom.into()),
            ..self.game.clone()
        }
    }

    /// The original game, ready to jump.
    pub(super) fn holds(&self) -> Option<Holds> {
        let core = match self.before.record.row.core.as_deref() {
            Some("reference") => Core::Reference,
            _ => Core::Fast,
        };
        match standing::attempt(&self.inputs, &self.options, core, None) {
            Answer::Jump(standing) => Some(Holds::find(&standing.safe.probe())),
            _ => None,
        }
    }

    /// The changed game from the same start.
    pub(super) fn measure_changed(&self, rom: &[u8]) -> Result<Measurement, String> {
        measure(&self.game_of(rom), &self.options)
    }

    /// The changed game, from wherever a search finds its jump.
    pub(super) fn search_changed(&self, rom: &[u8]) -> Result<Measurement, String> {
        let game = Game {
            start: None,
            ..self.game_of(rom)
        };
        measure(&game, &self.options)
    }
}

/// The error says why there is no jump.
fn measure(game: &Game, options: &Options) -> Result<Measurement, String> {
    let mut measurement = pipeline::measure(game, options, |_| None);
    // A flap is no jump, but it has a rule.
    let has_constants = measurement
        .model
        .as_ref()
        .is_some_and(|model| !model.constants.is_empty());
    if measurement.row().status == Some(Status::Ok) || has_constants {
        Ok(measurement)
    } else {
        Err(measurement.row().detail.take().unwrap_or_default())
    }
}

/// The game with the start, button and region that were found. The start names no ROM, so it suits a changed one.
fn as_found(game: &Game, measurement: &Measurement) -> Game {
    let row = &measurement.record.row;
    let movie = measurement
        .files
        .iter()
        .find(|file| file.0 == "start.fm2")
        .map(|(_, movie)| {
            let lines = movie
                .split_inclusive(|&byte| byte == b'\n')
                .filter(|line| !line.starts_with(b"romChecksum"));
            start::Source::Bytes(lines.flatten().copied().collect())
        });
    Game {
        start: movie,
        button: row
            .jump_button
            .as_ref()
            .and_then(|button| button.parse().ok()),
        region: row.region.as_ref().and_then(|region| region.parse().ok()),
        ..game.clone()
    }
}
