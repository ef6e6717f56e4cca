//! What any console offers. Only this folder knows a console's hardware, or which emulator runs.

mod console;
#[cfg(test)]
pub(crate) mod fake;
mod frame;
mod history;
mod input;
pub(crate) mod nes;
mod picture;
mod region;
pub(crate) mod trace;

pub(crate) use console::Console;
pub(crate) use frame::{Frame, Scroll, Scrolls, Sprite};
pub(crate) use input::{Buttons, Input};
pub(crate) use picture::{Picture, Rect};
pub(crate) use region::Region;

pub(crate) type Address = u32;

/// A console, as far as an experiment has to know it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hardware {
    /// Width and height.
    pub screen: (i32, i32),
    pub frames_per_second: f64,
    /// The buttons that a jump is usually on, the likeliest first.
    pub jump_buttons: &'static [Buttons],
    /// Where each region of RAM starts, in rising order. The first is the console's own.
    pub memory: &'static [Address],
    /// Frames before the picture shows what a game's logic did.
    pub display_delay: usize,
    /// Frames of a movie on which the machine isn't running yet, from power-on or a reset.
    pub idle_frames: usize,
    /// The emulator is too slow for an experiment's usual budget.
    pub is_slow: bool,
}

/// One state of a game in an emulator.
///
/// An emulator that is one global machine keeps a saved state in each value, and restores it before it runs.
pub(crate) trait Machine: std::any::Any {
    /// A state that goes on alone.
    fn fork(&self) -> Box<dyn Machine>;

    /// Runs from the end of one picture to the end of the next. A machine that can't see sprites or the scroll
    /// leaves them out of `frame`.
    fn run_frame(&mut self, input: Input, frame: &mut Frame);

    /// The reset button.
    fn reset(&mut self);

    /// Takes over what the cartridge keeps without power, from the same game on the same kind of machine.
    fn load_save_of(&mut self, _earlier: &dyn Machine) {}

    /// `None` if the machine can't be traced.
    fn code(&mut self) -> Option<&mut dyn trace::Code> {
        None
    }

    /// One of [`Hardware::memory`]. It is empty if this game lacks it.
    fn memory(&self, region: usize) -> &[u8];

    fn poke(&mut self, address: Address, value: u8);

    /// Further frames change nothing.
    fn crashed(&self) -> bool;

    /// What the next frame shows if no button is down.
    fn picture(&self) -> Picture;
}
