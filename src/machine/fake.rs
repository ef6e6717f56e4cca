//! A console for unit tests. Like a libretro core, it shows no sprites.

use super::{Address, Buttons, Console, Frame, Hardware, Input, Machine, Picture, System};

pub(crate) const RAM_START: Address = 0xFF_0000;

/// A frame of the game, on its RAM. It says whether it ran a tick.
pub(crate) type Logic = fn(&mut [u8; 16], Buttons) -> bool;

#[derive(Clone)]
struct Fake {
    ram: [u8; 16],
    logic: Logic,
}

pub(crate) fn power_on(logic: Logic) -> Console {
    let hardware = Hardware::of(System::MegaDrive, 60.0);
    Console::new(
        Box::new(Fake {
            ram: [0; 16],
            logic,
        }),
        hardware,
    )
}

impl Machine for Fake {
    fn fork(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn run_frame(&mut self, input: Input, frame: &mut Frame) {
        frame.ticked = (self.logic)(&mut self.ram, input.pads[0]);
    }

    fn reset(&mut self) {
        self.ram = [0; 16];
    }

    fn memory(&self, _: usize) -> &[u8] {
        &self.ram
    }

    fn poke(&mut self, address: Address, value: u8) {
        self.ram[(address - RAM_START) as usize] = value;
    }

    fn crashed(&self) -> bool {
        false
    }

    fn picture(&self) -> Picture {
        Picture {
            width: 320,
            pixels: vec![[0; 3]; 320 * 224],
        }
    }
}
