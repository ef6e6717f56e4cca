//! Other consoles, through the libretro cores that a user has installed.
//!
//! A core has global state, prints, and may crash or hang, so each game's runs in a child process.

mod changes;
mod child;
mod core;
mod host;
mod installed;
mod link;
mod mgba;
mod retroarch;
mod saved;
mod settings;
mod sprites;
mod state;
mod wire;

use std::path::Path;

pub(crate) use child::{COMMAND, host_in_this_program};
pub(crate) use host::serve;
pub(crate) use installed::{choose, named};

use super::{Console, Hardware, Machine, Region, System};
use child::Child;
use link::Started;
use state::State;
use wire::{About, Load};

#[derive(Debug, thiserror::Error)]
pub(crate) enum CoreError {
    #[error(
        "a {} game needs a libretro core, and none was found; install {}, or give a core's file with --libretro",
        .0.facts().name, .1
    )]
    Missing(System, &'static str),
    #[error(
        "the libretro core {core} failed: {fault}; check the ROM, or give another core with --libretro"
    )]
    Failed { core: String, fault: String },
}

impl CoreError {
    fn of(core: &Path, fault: String) -> CoreError {
        CoreError::Failed {
            core: core
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            fault,
        }
    }
}

/// How a game is switched on.
pub(crate) struct Cartridge<'a> {
    pub system: System,
    /// Of its file, by which some cores tell the format.
    pub extension: &'a str,
    pub rom: &'a [u8],
    /// `None` leaves it to the core.
    pub region: Option<Region>,
    /// What RAM holds at power-on. It is empty to leave that to the core.
    pub ram: &'a [u8],
}

/// A core with a game loaded.
pub(crate) struct Emulator {
    /// The core's name and version.
    pub name: String,
    pub hardware: Hardware,
    power_on: State,
}

impl Emulator {
    pub(crate) fn start(core: &Path, cartridge: &Cartridge) -> Result<Emulator, CoreError> {
        /// Any console's is between these.
        const RATES: std::ops::Range<f64> = 45.0..65.0;
        let (system, failed) = (cartridge.system, |fault: String| CoreError::of(core, fault));
        let load = Load {
            system,
            extension: cartridge.extension.into(),
            rom: cartridge.rom.into(),
            ram: cartridge.ram.into(),
        };
        let (path, region) = (core.to_owned(), cartridge.region);
        let open = move || -> Result<(Started, About, f64), String> {
            let (mut child, about) = Child::open(&path, region)?;
            let (rate, first) = child.ask(&load)?;
            Ok(((Box::new(child), first), about, rate))
        };
        let (first, about, rate) = open().map_err(failed)?;
        let power_on =
            State::new(first, Box::new(move || Ok(open()?.0)), system).map_err(failed)?;
        if (0..system.facts().memory.len()).all(|region| power_on.memory(region).is_empty()) {
            return Err(failed("it doesn't show the game's RAM".into()));
        } else if !RATES.contains(&rate) {
            return Err(failed(format!("it claims {rate} frames a second")));
        }
        // Some cores can't save a state before their first frame, so that one has been run. The NES's movies count
        // another before it.
        let idle_frames = 1 + usize::from(system == System::Nes);
        let hardware = Hardware {
            idle_frames,

            ..Hardware::of(system, (rate * 1e4).round() / 1e4)
        };
        let name = format!("{} {}", about.name.trim(), about.version.trim());
        Ok(Emulator {
            name,
            hardware,
            power_on,
        })
    }

    pub(crate) fn power_on(&self) -> Console {
        Console::new(Box::new(self.power_on.clone()), self.hardware)
    }

    /// An error once the core has failed. Nothing that was measured with it can then be believed.
    pub(crate) fn check(&self) -> Result<(), CoreError> {
        let fault = self.power_on.link.fault.get().cloned();
        fault.map_or(Ok(()), |fault| {
            Err(CoreError::Failed {
                core: self.name.clone(),
                fault,
            })
        })
    }
}
