//! A *stage* is a state that experiments start from, with its control: the run with no press.

use super::player::REACTION_FRAMES;
use crate::machine::{Buttons, Console, Frame};
use crate::observe::sprites;
use crate::support::lanes;

/// Idle frames before each experiment, in which a flickering figure is drawn at least once.
pub(crate) const LEAD_IN: usize = 4;

/// A run from the stage with buttons held for a while, filmed as far as anyone has asked.
pub(crate) struct Film {
    console: Console,
    buttons: Buttons,
    hold: usize,
    frames: Vec<Frame>,
}

impl Film {
    pub(crate) fn film(&mut self, length: usize) -> &[Frame] {
        while self.frames.len() < length {
            let frame = self
                .console
                .step(self.buttons.when(self.frames.len() < self.hold));
            self.frames.push(frame.clone());
        }
        &self.frames[..length]
    }

    /// The first frames of this film, and those of the other.
    pub(crate) fn beside<'a>(
        &'a mut self,
        other: &'a mut Film,
        length: usize,
    ) -> (&'a [Frame], &'a [Frame]) {
        lanes::join(|| self.film(length), || other.film(length))
    }
}

pub(crate) struct Stage {
    /// The state that the stage was made from.
    pub origin: Console,
    /// The state after the lead-in, on which experiments press.
    pub console: Console,
    pub lead_in: Vec<Frame>,
    pub control: Film,
    /// The frames that a press gets to lift something.
    pub patience: usize,
}

impl Stage {
    pub(crate) fn new(origin: Console) -> Stage {
        let mut console = origin.clone();
        let lead_in = (0..LEAD_IN)
            .map(|_| console.step(Buttons::NONE).clone())
            .collect();
        let control = Film {
            console: console.clone(),
            buttons: Buttons::NONE,
            hold: 0,
            frames: Vec::new(),
        };
        Stage {
            origin,
            console,
            lead_in,
            control,
            patience: REACTION_FRAMES,
        }
    }

    /// Whether holding the buttons soon changes anything on screen.
    pub(crate) fn reacts_to(&mut self, buttons: Buttons) -> bool {
        let mut pressed = self.take(buttons, REACTION_FRAMES);
        let (control, pressed) = self.control.beside(&mut pressed, REACTION_FRAMES);
        sprites::differ(control, pressed)
    }

    pub(crate) fn take(&self, buttons: Buttons, hold: usize) -> Film {
        Film {
            console: self.console.clone(),
            buttons,
            hold,
            frames: Vec::new(),
        }
    }
}
