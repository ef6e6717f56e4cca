//! A headless, deterministic NES. Only this module knows which core runs.

mod frame;
mod history;
mod input;
mod picture;
mod reference;

use std::cell::Cell;
use std::rc::Rc;

pub(crate) use frame::{BANDS, Frame, Scroll, Sprite};
pub use input::Buttons;
pub(crate) use input::Input;
pub(crate) use picture::{Picture, Rect};
pub(crate) use reference::correct_header;

use crate::rom::{Region, Rom};
use history::History;
use reference::Reference;

pub(crate) const RAM_SIZE: usize = 0x800;
pub(crate) const CART_RAM_START: u16 = 0x6000;
const TRAINER_START: u16 = 0x7000;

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

/// A running game. A clone is a save state.
#[derive(Clone)]
pub(crate) struct Console {
    core: Reference,
    setup: Setup,
    frame: Frame,
    history: History,
    /// Frames run by this console and all its clones.
    odometer: Rc<Cell<u64>>,
}

impl Console {
    pub(crate) fn power_on(rom: &Rom, setup: Setup) -> Result<Console, EmulatorError> {
        let core = Reference::new(rom, setup)?;
        let mut console =
            Console { core, setup, frame: Frame::default(), history: History::default(), odometer: Rc::default() };
        for (address, &value) in (TRAINER_START..).zip(&rom.trainer) {
            console.poke(address, value);
        }
        Ok(console)
    }

    /// Runs one frame with `buttons` down on the first controller.
    pub(crate) fn step(&mut self, buttons: Buttons) -> &Frame {
        self.play(buttons.into())
    }

    pub(crate) fn hold(&mut self, buttons: Buttons, frames: usize) {
        for _ in 0..frames {
            self.step(buttons);
        }
    }

    /// Runs one frame: from the end of one picture, through vertical blank, to the end of the next.
    /// RAM then holds what the game made of `input`, and most games show it one frame later.
    pub(crate) fn play(&mut self, input: Input) -> &Frame {
        // FCEUX's first vertical blank comes in a movie's third frame, one later than the hardware's.
        // Idling through the first frame keeps movies in step with it.
        if self.history.len() > 0 {
            self.core.run_frame(input, &mut self.frame);
        }
        self.history.push(input);
        self.odometer.set(self.odometer.get() + 1);
        &self.frame
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn setup(&self) -> Setup {
        self.setup
    }

    /// The input that led here from power-on.
    pub(crate) fn history(&self) -> Vec<Input> {
        self.history.inputs()
    }

    /// Frames since power-on.
    pub(crate) fn age(&self) -> usize {
        self.history.len()
    }

    pub(crate) fn frames_run(&self) -> u64 {
        self.odometer.get()
    }

    /// The CPU met an opcode that halts it. Further frames change nothing.
    pub(crate) fn crashed(&self) -> bool {
        self.core.crashed()
    }

    pub(crate) fn ram(&self) -> &[u8; RAM_SIZE] {
        self.core.ram()
    }

    /// Reads RAM or cartridge RAM without side effects.
    pub(crate) fn peek(&self, address: u16) -> u8 {
        self.core.peek(address)
    }

    /// Writes RAM or cartridge RAM. The history doesn't record it.
    pub(crate) fn poke(&mut self, address: u16, value: u8) {
        self.core.poke(address, value);
    }

    /// What the next frame shows if no button is down.
    pub(crate) fn picture(&self) -> Picture {
        self.core.picture()
    }
}
