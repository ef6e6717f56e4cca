//! A game's files, read and checked, and the settings that follow from them.

use super::rerun_key::Key;
use super::{Failure, Options};
use crate::input::library::Game;
use crate::input::rom;
use crate::input::start::{self, Start};
use crate::machine::nes::{Core, EmulatorError, Entry, Header, Rom, Setup};
use crate::machine::{Buttons, Console, Input, Region};
use crate::results::warnings::Warning;
use crate::support::phrases::joined;

/// A replay tells how far it is at these intervals, each a second or two of work.
const REFERENCE_STRIDE: usize = 4_000;
const FAST_STRIDE: usize = 200_000;
const HEADER: &str = "its header";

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
    /// The file's own header, if the database changed its mapper.
    pub(super) overridden: Option<Header>,
    pub start: Option<Start>,
    pub setup: Setup,
    /// By the user or the library, and so not to be doubted.
    pub is_region_given: bool,
    pub(super) region_note: Option<String>,
    pub button: Option<Buttons>,
    /// A hash of all that decides the result.
    pub fingerprint: String,
}

impl Inputs {
    pub(crate) fn read(game: &Game, options: &Options) -> Result<Inputs, Failure> {
        if let Some(fault) = &game.fault {
            return Err(Failure::Library(fault.clone()));
        }
        let mut rom = Rom::parse(&game.rom.read()?).map_err(rom::RomError::from)?;
        let (entry, own) = (Entry::of(&rom), rom.header);
        entry.into_iter().for_each(|entry| entry.correct(&mut rom));
        let start_bytes = game.start.as_ref().map(|source| source.read()).transpose()?;
        let start = start_bytes.as_deref().map(Start::parse).transpose()?;
        let (region, region_note) = choose_region(&[
            (options.region, "--region"),
            (game.region, "the library"),
            (start.as_ref().and_then(|start| start.region), "the movie"),
            (own.region, HEADER),
            (rom::region_in_name(&game.rom.stem()), "its name"),
            (game.rom.archive_name().and_then(|name| rom::region_in_name(&name)), "its archive's name"),
            (entry.and_then(|entry| entry.region), "the ROM database"),
        ]);
        let setup = Setup { region, ram: start.as_ref().map(|start| start.ram).unwrap_or_default() };
        let button = options.button.or(game.button);
        let (name, rom_sha256, start_bytes) = (&game.name, &rom.sha256, start_bytes.as_deref());
        let key = Key { name, rom_sha256, start: start_bytes, region, region_note: region_note.as_deref(), button };
        let fingerprint = key.hash(options);
        Ok(Inputs {
            name: name.clone(),
            progress: options.progress,
            overridden: (own.mapper != rom.header.mapper).then_some(own),
            rom,
            start,
            setup,
            is_region_given: options.region.or(game.region).is_some(),
            region_note,
            button,
            fingerprint,
        })
    }

    /// Undoes the database's correction.
    pub(super) fn restore_header(&mut self) {
        self.rom.header = self.overridden.take().unwrap_or(self.rom.header);
    }

    /// What `detail` says of the console: each way in which it isn't what the files alone would suggest.
    pub(crate) fn note(&self) -> Option<String> {
        let header = &self.rom.header;
        let corrected = self.overridden.map(|own| {
            format!("run as mapper {}, as the ROM database says, though its header says {}", header.mapper, own.mapper)
        });
        let signed = header.is_signed.then(|| "the end of its header holds an old tool's text, and was ignored".into());
        let ram = (!start::fm2_can_ask_for(&self.setup.ram))
            .then(|| "FCEUX lacks the start's power-on RAM, so the movies may play differently there".into());
        joined([corrected, signed, self.region_note.clone(), ram])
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

/// The first region that is claimed, and a sentence if that overrides another claim, or makes PAL of a silent header.
fn choose_region(claims: &[(Option<Region>, &str)]) -> (Region, Option<String>) {
    let mut claims = claims.iter().filter_map(|&(region, source)| Some((region?, source)));
    let Some((region, source)) = claims.next() else { return (Region::Ntsc, None) };
    let name = |region: Region| region.word().to_uppercase();
    let (agreeing, differing): (Vec<_>, Vec<_>) = claims.partition(|claim| claim.0 == region);
    let is_in_header = source == HEADER || agreeing.iter().any(|claim| claim.1 == HEADER);
    let though = match differing.first() {
        Some(&(other, source)) => format!(", though {source} says {}", name(other)),
        None if region == Region::Pal && !is_in_header => String::new(),
        None => return (region, None),
    };
    (region, Some(format!("run as {}, as {source} says{though}", name(region))))
}
