//! A headless, deterministic NES. Only this module knows which core runs.

mod frame;
mod history;
mod input;
pub(crate) mod nes;
mod picture;
mod region;

use std::cell::Cell;
use std::rc::Rc;

pub(crate) use frame::{BANDS, Frame, Scroll, Sprite};
pub(crate) use input::{Buttons, Input};
pub(crate) use nes::reference::correct_header;
pub(crate) use picture::{Picture, Rect};
pub(crate) use region::Region;

use history::History;
use nes::Rom;
use nes::fast::Fast;
use nes::reference::Reference;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Core {
    /// Our own, which draws no pixels unless asked.
    Fast,
    /// `tetanes-core`, which has more boards and is more exact.
    Reference,
}

#[derive(Clone)]
enum Machine {
    Fast(Box<Fast>),
    Reference(Reference),
}

/// Evaluates an expression on whichever core runs. Both have the same methods.
macro_rules! on_core {
    ($machine:expr, $core:ident => $action:expr) => {
        match $machine {
            Machine::Fast($core) => $action,
            Machine::Reference($core) => $action,
        }
    };
}

/// A running game. A clone is a save state.
#[derive(Clone)]
pub(crate) struct Console {
    machine: Machine,
    setup: Setup,
    frame: Frame,
    history: History,
    /// Frames run by this console and all its clones.
    odometer: Rc<Cell<u64>>,
}

impl Console {
    pub(crate) fn power_on(rom: &Rom, setup: Setup, core: Core) -> Result<Console, EmulatorError> {
        let machine = match core {
            Core::Fast => Machine::Fast(Box::new(Fast::new(rom, setup)?)),
            Core::Reference => Machine::Reference(Reference::new(rom, setup)?),
        };
        let mut console =
            Console { machine, setup, frame: Frame::default(), history: History::default(), odometer: Rc::default() };
        for (address, &value) in (TRAINER_START..).zip(&rom.trainer) {
            console.poke(address, value);
        }
        Ok(console)
    }

    pub(crate) fn core(&self) -> Core {
        match self.machine {
            Machine::Fast(_) => Core::Fast,
            Machine::Reference(_) => Core::Reference,
        }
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
        self.advance(input, |machine, frame| on_core!(machine, core => core.run_frame(input, frame)));
        &self.frame
    }

    /// Like [`Console::step`], and returns the values at `addresses` after each instruction that changed any of them.
    pub(crate) fn step_watching(&mut self, buttons: Buttons, addresses: &[u16]) -> Vec<Vec<u8>> {
        let mut states = vec![addresses.iter().map(|&address| self.peek(address)).collect::<Vec<u8>>()];
        self.advance(buttons.into(), |machine, frame| {
            on_core!(machine, core => core.trace_frame(buttons.into(), frame, |core| {
                let now = addresses.iter().map(|&address| peek(core.ram(), core.cart_ram(), address));
                if states.last().is_some_and(|last| !now.clone().eq(last.iter().copied())) {
                    states.push(now.collect());
                }
            }));
        });
        states.split_off(1)
    }

    fn advance(&mut self, input: Input, run: impl FnOnce(&mut Machine, &mut Frame)) {
        // FCEUX's first vertical blank comes in a movie's third frame, one later than the hardware's.
        // Idling through the first frame keeps movies in step with it.
        if self.history.len() > 0 {
            run(&mut self.machine, &mut self.frame);
        }
        self.history.push(input);
        self.odometer.set(self.odometer.get() + 1);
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
        on_core!(&self.machine, core => core.crashed())
    }

    pub(crate) fn ram(&self) -> &[u8; RAM_SIZE] {
        on_core!(&self.machine, core => core.ram())
    }

    /// The 8 KiB now at $6000, or nothing if the board has no RAM.
    pub(crate) fn cart_ram(&self) -> &[u8] {
        on_core!(&self.machine, core => core.cart_ram())
    }

    /// Reads RAM or cartridge RAM without side effects. Any other address gives 0.
    pub(crate) fn peek(&self, address: u16) -> u8 {
        peek(self.ram(), self.cart_ram(), address)
    }

    /// Writes RAM or cartridge RAM. The history doesn't record it.
    pub(crate) fn poke(&mut self, address: u16, value: u8) {
        on_core!(&mut self.machine, core => core.poke(address, value));
    }

    /// What the next frame shows if no button is down.
    pub(crate) fn picture(&self) -> Picture {
        on_core!(&self.machine, core => core.picture())
    }
}

fn peek(ram: &[u8], cart_ram: &[u8], address: u16) -> u8 {
    let (memory, offset) = address.checked_sub(CART_RAM_START).map_or((ram, address), |offset| (cart_ram, offset));
    memory.get(usize::from(offset)).copied().unwrap_or(0)
}
