//! The NES: its cartridges, and two cores that run them.

mod fast;
mod header;
mod image;
mod reference;
#[cfg(test)]
mod tests;
mod tracer;

pub(crate) use header::Mirroring;
pub(crate) use image::{ImageError, Rom, SIZE_LIMIT};
pub(crate) use reference::correct_header;

use super::{Address, Buttons, Console, Hardware, Machine, Region};
use fast::Fast;
use reference::Reference;

const RAM_SIZE: usize = 0x800;
const CART_RAM_START: u16 = 0x6000;
const TRAINER_START: Address = 0x7000;
pub(super) const WIDTH: usize = 256;
pub(super) const HEIGHT: usize = 240;

/// What the console's RAM holds at power-on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum RamFill {
    /// FCEUX's: four bytes of $00, four of $FF.
    #[default]
    Stripes,
    Ones,
    Zeros,
}

impl RamFill {
    fn bytes(self) -> [u8; RAM_SIZE] {
        std::array::from_fn(|address| match self {
            RamFill::Stripes if address & 4 == 0 => 0,
            RamFill::Zeros => 0,
            _ => 0xFF,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Setup {
    pub region: Region,
    pub ram: RamFill,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup { region: Region::Ntsc, ram: RamFill::default() }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EmulatorError {
    #[error("mapper {0} isn't supported; if the header is wrong, use another dump")]
    Mapper(u16),
    #[error("the emulator refused the ROM: {0}")]
    Refused(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Core {
    /// Our own, which draws no pixels unless asked.
    Fast,
    /// `tetanes-core`, which has more boards and is more exact.
    Reference,
}

pub(crate) fn power_on(rom: &Rom, setup: Setup, core: Core) -> Result<Console, EmulatorError> {
    let mut machine: Box<dyn Machine> = match core {
        Core::Fast => Box::new(Fast::new(rom, setup)?),
        Core::Reference => Box::new(Reference::new(rom, setup)?),
    };
    let hardware = Hardware {
        screen: (WIDTH as i32, HEIGHT as i32),
        frames_per_second: setup.region.frames_per_second(),
        jump_buttons: &[Buttons::A, Buttons::B, Buttons::UP],
        memory: &[0, CART_RAM_START as Address],
        display_delay: 1,
        // FCEUX's first vertical blank comes in a movie's third frame, one later than the hardware's.
        idle_frames: 1,
        is_slow: core == Core::Reference,
    };

    for (address, &value) in (TRAINER_START..).zip(&rom.trainer) {
        machine.poke(address, value);
    }
    Ok(Console::new(machine, hardware))
}
