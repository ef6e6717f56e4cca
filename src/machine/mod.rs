//! What any console offers. Only this folder knows a console's hardware, or which emulator runs.

mod console;
#[cfg(test)]
pub(crate) mod fake;
mod frame;
mod history;
mod input;

pub(crate) mod libretro;
pub(crate) mod nes;
mod picture;
mod region;
mod system;
pub(crate) mod trace;

pub(crate) use console::{Console, Counter, Figure};
pub(crate) use frame::{Frame, Scroll, Scrolls, Sprite};
pub(crate) use input::{Buttons, Input};
pub(crate) use picture::{Picture, Rect};
pub(crate) use region::Region;
pub(crate) use system::{System, Words};

pub(crate) type Address = u32;

/// A console, as far as an experiment has to know it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hardware {
    pub system: System,
    /// Width and height.
    pub screen: (i32, i32),
    pub frames_per_second: f64,
    /// The buttons that a jump is usually on, the likeliest first.
    pub jump_buttons: &'static [Buttons],
    /// Where each region of RAM starts, in rising order.
    pub memory: &'static [Address],
    pub words: Words,
    /// Frames say whether they began a tick. If not, a [`Console`] can be given a counter in RAM to tell by.
    pub marks_ticks: bool,
    /// Sprites and scroll are as the screen draws them, so they alone can follow the player.
    pub has_exact_sprites: bool,
    /// Frames hold the sprites and the scroll. If not, they show only a [`Figure`].
    pub has_sprites: bool,
    /// Frames before the picture shows what a game's logic did.
    pub display_delay: usize,
    /// Frames of a movie on which the machine isn't running yet, from power-on or a reset.
    pub idle_frames: usize,
    pub frame_cost: FrameCost,
}

/// How long an emulator takes over a frame, by which experiments set their budgets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameCost {
    /// Our fast core.
    Low,
    /// A libretro core.
    Middling,
    /// Our reference core.
    High,
}

impl Hardware {
    /// With an emulator that shows no sprites.
    fn of(system: System, frames_per_second: f64) -> Hardware {
        let &system::Facts {
            screen,
            jump_buttons,
            memory,
            words,
            ..
        } = system.facts();
        Hardware {
            system,
            screen,
            frames_per_second,
            jump_buttons,
            memory,
            words,
            marks_ticks: false,
            has_exact_sprites: false,
            has_sprites: false,
            display_delay: 1,
            idle_frames: 0,
            frame_cost: FrameCost::Middling,
        }
    }
}

/// One state of a game in an emulator.
///
/// An emulator that is one global machine keeps a saved state in each value, and restores it before it runs.
pub(crate) trait Machine: std::any::Any + Send + Sync {
    /// A state that goes on alone.
    fn fork(&self) -> Box<dyn Machine>;

    /// Runs from the end of one picture to the end of the next. A machine that can't see sprites or the scroll
    /// leaves them out of `frame`.
    fn run_frame(&mut self, input: Input, frame: &mut Frame);

    /// For a machine whose frames leave them out: adds the last frame's sprites and scroll, if it can.
    fn show_sprites(&self, _frame: &mut Frame) -> bool {
        false
    }

    /// The reset button.
    fn reset(&mut self);

    /// From now on, it and its forks take no frame's outcome from memory. This is for testing the emulator itself.
    fn emulate_every_frame(&mut self) {}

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

    /// Runs a frame, and returns its picture.
    fn film(&mut self, input: Input, frame: &mut Frame) -> Picture {
        let picture = self.picture();
        self.run_frame(input, frame);
        picture
    }
}
