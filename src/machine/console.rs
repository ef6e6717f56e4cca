//! A running game, with the input that led to it.

use std::sync::Arc;

use super::history::History;
use super::trace::{Code, Detail, Trace};
use super::{Address, Buttons, Frame, Hardware, Input, Machine, Picture, Rect};

/// Stands in for the player's sprites on a machine that shows none, by reading the player's place from RAM.
pub(crate) trait Figure: std::any::Any + Send + Sync {
    fn fork(&self) -> Box<dyn Figure>;

    /// Where it is in the world. This is asked before each frame.
    fn look(&mut self, console: &Console) -> Rect;
}

/// A byte that changes once on each tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Counter {
    pub address: Address,
    /// It changes as a tick ends, so it is the next frame that begins one.
    pub is_late: bool,
}

/// A clone is a save state.
pub(crate) struct Console {
    pub(super) machine: Box<dyn Machine>,
    pub hardware: Hardware,
    power_on: Arc<dyn Machine>,
    frame: Frame,
    figure: Option<Box<dyn Figure>>,
    counter: Option<Counter>,
    /// The last frame changed the counter.
    has_counted: bool,
    history: History,
    /// Frames until the machine runs.
    idle: usize,
}

impl Clone for Console {
    fn clone(&self) -> Console {
        Console {
            machine: self.machine.fork(),
            power_on: self.power_on.clone(),
            hardware: self.hardware,
            frame: self.frame.clone(),
            figure: self.figure.as_ref().map(|figure| figure.fork()),
            counter: self.counter,
            has_counted: self.has_counted,
            history: self.history.clone(),
            idle: self.idle,
        }
    }
}

impl Console {
    pub(super) fn new(machine: Box<dyn Machine>, hardware: Hardware) -> Console {
        Console {
            power_on: machine.fork().into(),
            machine,
            hardware,
            frame: Frame::default(),
            figure: None,
            counter: None,
            has_counted: true,
            history: History::default(),
            idle: hardware.idle_frames,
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

    /// Runs one frame. RAM then holds what the game made of `input`.
    pub(crate) fn play(&mut self, input: Input) -> &Frame {
        self.advance(input, |machine, frame| machine.run_frame(input, frame));
        &self.frame
    }

    /// Runs one frame, and returns its picture.
    pub(crate) fn film(&mut self, input: impl Into<Input>) -> Picture {
        let input = input.into();
        self.advance(input, |machine, frame| machine.film(input, frame))
            .unwrap_or_else(|| self.picture())
    }

    /// `None` on a frame that the machine sits out.
    fn advance<T>(
        &mut self,
        input: Input,
        run: impl FnOnce(&mut dyn Machine, &mut Frame) -> T,
    ) -> Option<T> {
        input
            .write
            .into_iter()
            .for_each(|(address, value)| self.poke(address, value));
        if input.power {
            let earlier = std::mem::replace(&mut self.machine, self.power_on.fork());
            self.machine.load_save_of(&*earlier);
        } else if input.reset {
            self.machine.reset();
        }
        if input.power || input.reset {
            (self.idle, self.frame) = (self.hardware.idle_frames, Frame::default());
        }
        if let Some(mut figure) = self.figure.take() {
            self.frame.show(figure.look(self));
            self.figure = Some(figure);
        }
        let count = self.counter.map(|counter| self.peek(counter.address));
        let outcome = (self.idle == 0).then(|| run(&mut *self.machine, &mut self.frame));
        if let Some(Counter { address, is_late }) = self.counter {
            let counts = Some(self.peek(address)) != count;
            self.frame.ticked &= if is_late { self.has_counted } else { counts };
            self.has_counted = counts;
        }
        if self.hardware.has_sprites {
            self.machine.show_sprites(&mut self.frame);
        }
        self.idle = self.idle.saturating_sub(1);
        self.history.push(input);
        crate::support::lanes::count_frames(1);
        outcome
    }

    /// From the next frame on, its frames and its clones' show this.
    pub(crate) fn follow(&mut self, figure: impl Figure) {
        self.figure = Some(Box::new(figure));
        (self.hardware.has_sprites, self.frame) = (false, Frame::default());
    }

    /// A fork that shows the sprites instead of any figure. `None` if the machine has none to show.
    pub(crate) fn with_sprites(&self) -> Option<Console> {
        let mut console = Console {
            figure: None,
            hardware: Hardware {
                has_sprites: true,
                ..self.hardware
            },
            ..self.clone()
        };
        self.machine
            .show_sprites(&mut console.frame)
            .then_some(console)
    }

    /// See [`Machine::emulate_every_frame`].
    pub(crate) fn emulate_every_frame(&mut self) {
        self.machine.emulate_every_frame();
    }

    /// Whether the next frame would begin a tick.
    pub(crate) fn ticks_next(&self, buttons: Buttons) -> bool {
        let can_tell = self.hardware.marks_ticks || self.counter.is_some();
        !can_tell || self.clone().step(buttons).ticked
    }

    /// From now on, this byte says which frames begin a tick.
    pub(crate) fn count_ticks_by(&mut self, counter: Counter) {
        self.counter = Some(counter);
    }

    pub(crate) fn figure<F: Figure>(&self) -> Option<&F> {
        (self.figure.as_deref()? as &dyn std::any::Any).downcast_ref()
    }

    /// `None` if the machine can't be traced.
    pub(crate) fn code(&mut self) -> Option<&mut dyn Code> {
        self.machine.code()
    }

    /// What the game would compute over a frame with each of these buttons.
    pub(crate) fn trace(
        &self,
        buttons: impl IntoIterator<Item = Buttons>,
        detail: Detail,
    ) -> Option<Trace> {
        let inputs: Vec<Input> = buttons.into_iter().map(Input::from).collect();
        Some(self.machine.fork().code()?.trace(&inputs, detail))
    }

    /// The same game at power-on.
    pub(crate) fn restarted(&self) -> Console {
        let (machine, frame, history) =
            (self.power_on.fork(), Frame::default(), History::default());
        Console {
            machine,
            frame,
            history,
            idle: self.hardware.idle_frames,
            ..self.clone()
        }
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The input that led here from power-on.
    pub(crate) fn history(&self) -> Vec<Input> {
        self.history.inputs()
    }

    /// The history holds a write to RAM, so no movie leads here.
    pub(crate) fn was_moved(&self) -> bool {
        self.history().iter().any(|input| input.write.is_some())
    }

    /// Frames since power-on.
    pub(crate) fn age(&self) -> usize {
        self.history.len()
    }

    /// The game has turned its picture on.
    pub(crate) fn is_lit(&self) -> bool {
        match self.hardware.has_sprites {
            true => self.frame.shows_sprites || self.frame.scroll.iter().any(Option::is_some),
            false => !self.picture().is_blank(),
        }
    }

    pub(crate) fn crashed(&self) -> bool {
        self.machine.crashed()
    }

    /// The RAM that a game's state is looked for in: on the NES, without any that a cartridge adds.
    pub(crate) fn own_ram(&self) -> impl Iterator<Item = u8> {
        let regions = if self.hardware.system == super::System::Nes {
            1
        } else {
            usize::MAX
        };
        self.memory()
            .take(regions)
            .flat_map(|(_, bytes)| bytes)
            .copied()
    }

    /// The first region.
    #[cfg(test)]
    pub(crate) fn ram(&self) -> &[u8] {
        self.machine.memory(0)
    }

    /// Each region of RAM, with its first address.
    pub(crate) fn memory(&self) -> impl Iterator<Item = (Address, &[u8])> {
        self.hardware
            .memory
            .iter()
            .enumerate()
            .map(|(region, &start)| (start, self.machine.memory(region)))
    }

    /// Reads RAM without side effects. Any other address gives 0.
    pub(crate) fn peek(&self, address: Address) -> u8 {
        self.memory()
            .find_map(|(start, bytes)| bytes.get(address.checked_sub(start)? as usize).copied())
            .unwrap_or(0)
    }

    /// Writes RAM. The history doesn't record it.
    pub(crate) fn poke(&mut self, address: Address, value: u8) {
        self.machine.poke(address, value);
    }

    /// What the next frame shows if no button is down.
    pub(crate) fn picture(&self) -> Picture {
        self.machine.picture()
    }
}
