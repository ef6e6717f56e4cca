//! A game's files, read and checked, and the settings that follow from them.

use super::rerun_key::Key;
use super::{Failure, Options};
use crate::input::library::Game;
use crate::input::rom::{self, RomError};
use crate::input::start::{self, Start};
use crate::machine::FrameCost;
use crate::machine::libretro::{self, Cartridge, Emulator};
use crate::machine::nes::{self, Core, EmulatorError, Entry, Header, Rom, Setup};
use crate::machine::{Buttons, Console, Input, Region, System};
use crate::observe::stage::LEAD_IN;
use crate::results::doubts::{self, Doubt};
use crate::support::phrases::joined;

/// A replay tells how far it is at these intervals, each a second or two of work.
const SLOW_STRIDE: usize = 4_000;
const FAST_STRIDE: usize = 200_000;
const HEADER: &str = "its header";

/// How far a long replay has come.
pub(crate) struct Progress<'a> {
    pub game: &'a str,
    pub core: &'static str,
    pub frame: usize,
    pub frames: usize,
}

pub(crate) struct Inputs {
    name: String,
    progress: fn(&Progress),
    pub system: System,
    /// Of the whole file, in hex.
    pub sha256: String,
    /// An NES game's.
    pub rom: Option<Rom>,
    /// `None` for an NES game on our own cores.
    pub libretro: Option<Emulator>,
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
        let image = game.rom.read()?;
        let (system, sha256) = (image.system, image.sha256.clone());
        let mut rom = (system == System::Nes)
            .then(|| Rom::parse(&image.bytes))
            .transpose()
            .map_err(RomError::from)?;
        let (entry, own) = (
            rom.as_ref().and_then(Entry::of),
            rom.as_ref().map(|rom| rom.header),
        );
        let core = libretro::choose(system, &options.libretro)?;
        // Another emulator has a database of its own.
        entry
            .zip(rom.as_mut().filter(|_| core.is_none()))
            .into_iter()
            .for_each(|(entry, rom)| entry.correct(rom));
        let start_bytes = game
            .start
            .as_ref()
            .map(|source| source.read())
            .transpose()?;
        let start = start_bytes
            .as_deref()
            .map(|bytes| Start::parse_for(system, bytes))
            .transpose()?;
        let button = options.button.or(game.button);
        let pressed = start
            .iter()
            .flat_map(|start| &start.inputs)
            .map(|input| input.pads[0])
            .chain(button);
        if let Some(odd) = pressed
            .fold(Buttons::NONE, Buttons::and)
            .each()
            .find(|&odd| !system.facts().buttons.has(odd))
        {
            let failure = Failure::NoSuchButton(odd, system);
            let is_in_a_cell =
                options.button.is_none() && game.button.is_some_and(|own| own.has(odd));
            return Err(if is_in_a_cell {
                Failure::Library(format!("{}{failure}", game.button_cell))
            } else {
                failure
            });
        }
        let claims = [
            (options.region, "--region"),
            (game.region, "the library"),
            (start.as_ref().and_then(|start| start.region), "the movie"),
            (own.and_then(|own| own.region), HEADER),
            (rom::region_in_name(&game.rom.stem()), "its name"),
            (
                game.rom
                    .archive_name()
                    .and_then(|name| rom::region_in_name(&name)),
                "its archive's name",
            ),
            (entry.and_then(|entry| entry.region), "the ROM database"),
        ];
        // Other consoles' headers give the region, and their cores read it.
        let claims = if rom.is_some() {
            &claims[..]
        } else {
            &claims[..2 * usize::from(system.has_regions())]
        };
        let (region, mut region_note) = choose_region(claims);
        let mut setup = Setup {
            region,
            ram: start.as_ref().map(|start| start.ram).unwrap_or_default(),
        };
        let asked =
            (rom.is_some() || claims.iter().any(|claim| claim.0.is_some())).then_some(region);
        let ram = if rom.is_some() { &setup.ram.0[..] } else { &[] };
        let cartridge = Cartridge {
            system,
            extension: image.extension,
            rom: &image.bytes,
            region: asked,
            ram,
        };
        let libretro = core
            .map(|core| Emulator::start(&core, &cartridge))
            .transpose()?;
        if let Some(emulator) = &libretro {
            setup.region = Region::nearest(emulator.hardware.frames_per_second);
            if asked.is_some_and(|asked| asked != setup.region) {
                region_note = Some(format!(
                    "run as {}, which the core chose",
                    setup.region.word().to_uppercase()
                ));
            }
        }
        let key = Key {
            name: &game.name,
            rom_sha256: &sha256,
            start: start_bytes.as_deref(),
            region: setup.region,
            region_note: region_note.as_deref(),
            button,
            emulator: libretro.as_ref().map(|emulator| emulator.name.as_str()),
        };
        Ok(Inputs {
            fingerprint: key.hash(options),
            name: game.name.clone(),
            progress: options.progress,
            overridden: own.filter(|own| {
                rom.as_ref()
                    .is_some_and(|rom| own.mapper != rom.header.mapper)
            }),
            system,
            sha256,
            rom,
            libretro,
            start,
            setup,
            is_region_given: options.region.or(game.region).is_some(),
            region_note,
            button,
        })
    }

    /// Undoes the database's correction, and returns it.
    pub(super) fn restore_header(&mut self) -> Option<Header> {
        Some(std::mem::replace(
            &mut self.rom.as_mut()?.header,
            self.overridden.take()?,
        ))
    }

    /// The `region` column's word. A handheld has none.
    pub(crate) fn region(&self) -> Option<String> {
        self.system
            .has_regions()
            .then(|| self.setup.region.to_string())
    }

    /// The input as a start: its extension and its text.
    pub(crate) fn movie(&self, inputs: &[Input]) -> (&'static str, String) {
        let text = self.rom.as_ref().map_or_else(
            || start::to_script(inputs),
            |rom| start::to_fm2(inputs, self.setup, rom),
        );
        (self.system.movie_extension(), text)
    }

    /// An error once a libretro core has crashed or hung. Its consoles stand still from then on.
    pub(crate) fn check_core(&self) -> Result<(), Failure> {
        Ok(self.libretro.iter().try_for_each(Emulator::check)?)
    }

    /// What `detail` says of the console: each way in which it isn't what the files alone would suggest.
    pub(crate) fn note(&self) -> Option<String> {
        let Some(Rom { header, .. }) = &self.rom else {
            return self.region_note.clone();
        };
        let corrected = self.overridden.map(|own| {
            format!(
                "run as mapper {}, as the ROM database says, though its header says {}",
                header.mapper, own.mapper
            )
        });
        let signed = header
            .is_signed
            .then(|| "the end of its header holds an old tool's text, and was ignored".into());
        let ram = (!start::fm2_can_ask_for(&self.setup.ram)).then(|| {
            "FCEUX lacks the start's power-on RAM, so the movies may play differently there".into()
        });
        joined([corrected, signed, self.region_note.clone(), ram])
    }

    pub(crate) fn doubts(&self) -> Vec<Doubt> {
        let Some(start) = &self.start else {
            return Vec::new();
        };
        let other_rom = start
            .checksum
            .as_ref()
            .zip(self.rom.as_ref())
            .is_some_and(|(sum, rom)| !rom.has_checksum(sum));
        [
            other_rom.then_some(doubts::ROM_MISMATCH.raise()),
            start.random_ram.then_some(doubts::RANDOM_RAM.raise()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Powers on and plays the start, if there is one. `core` counts only where there is no libretro core.
    pub(crate) fn play_start(&self, core: Core) -> Result<Console, EmulatorError> {
        self.play(core, self.start_inputs())
    }

    /// As `play_start`, but idle frames at its end are left for a stage's lead-in, so that the first press comes exactly
    /// where the start ends.
    pub(super) fn play_to_the_stage(&self, core: Core) -> Result<Console, EmulatorError> {
        let way = self.start_inputs();
        let before = way.strip_suffix(&[Input::default(); LEAD_IN]);
        self.play(core, before.unwrap_or(way))
    }

    fn start_inputs(&self) -> &[Input] {
        self.start.as_ref().map_or(&[], |start| &start.inputs)
    }

    fn play(&self, core: Core, way: &[Input]) -> Result<Console, EmulatorError> {
        let mut console = match (&self.libretro, &self.rom) {
            (Some(emulator), _) => emulator.power_on(),
            (None, rom) => nes::power_on(
                rom.as_ref().expect("only an NES game has no core"),
                self.setup,
                core,
            )?,
        };
        self.replay(&mut console, way);
        Ok(console)
    }

    /// The `core` column's word for it.
    pub(super) fn core_of(&self, console: &Console) -> &'static str {
        match self.libretro {
            Some(_) => "libretro",
            None if console.hardware.frame_cost == FrameCost::High => "reference",
            None => "fast",
        }
    }

    /// Plays the rest of `way`, which begins at power-on.
    pub(super) fn replay(&self, console: &mut Console, way: &[Input]) {
        let (core, stride) = (
            self.core_of(console),
            if console.hardware.frame_cost != FrameCost::Low {
                SLOW_STRIDE
            } else {
                FAST_STRIDE
            },
        );
        for (frame, &input) in way.iter().enumerate().skip(console.age()) {
            if way.len() > stride && frame.is_multiple_of(stride) {
                (self.progress)(&Progress {
                    game: &self.name,
                    core,
                    frame,
                    frames: way.len(),
                });
            }
            console.play(input);
        }
    }
}

/// The first region that is claimed, and a sentence if that overrides another claim, or makes PAL of a silent header.
fn choose_region(claims: &[(Option<Region>, &str)]) -> (Region, Option<String>) {
    let mut claims = claims
        .iter()
        .filter_map(|&(region, source)| Some((region?, source)));
    let Some((region, source)) = claims.next() else {
        return (Region::Ntsc, None);
    };
    let name = |region: Region| region.word().to_uppercase();
    let (agreeing, differing): (Vec<_>, Vec<_>) = claims.partition(|claim| claim.0 == region);
    let is_in_header = source == HEADER || agreeing.iter().any(|claim| claim.1 == HEADER);
    let though = match differing.first() {
        Some(&(other, source)) => format!(", though {source} says {}", name(other)),
        None if region == Region::Pal && !is_in_header => String::new(),
        None => return (region, None),
    };
    (
        region,
        Some(format!("run as {}, as {source} says{though}", name(region))),
    )
}
