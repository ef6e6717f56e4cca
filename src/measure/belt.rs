//! A *belt* keeps a probe on a stretch of open ground, as if that went on for ever.

use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::model::arcs::TILE;
use crate::observe::log::Tick;
use crate::observe::probe::{LONGEST_STEP, Probe};

#[derive(Clone)]
pub(super) struct Belt {
    pub probe: Probe,
    /// The least and the greatest x that the player may have.
    room: (f64, f64),
}

impl Belt {
    pub(super) fn new(from: &Probe, room: (f64, f64)) -> Belt {
        Belt {
            probe: from.mark(),
            room,
        }
    }

    /// Over the ground that `walk` covered.
    pub(super) fn along(walk: &Walk, from: &Probe) -> Belt {
        Belt::new(from, walk.ground())
    }

    /// `None` if the player is lost, or is out of room and has no x to write to.
    pub(super) fn tick(&mut self, buttons: Buttons) -> Option<Tick> {
        let now = self.probe.now();
        self.probe.keep_within(self.room)?;
        let next = self.probe.tick(buttons);
        // Where x is a sprite's, a turn moves it by the body's width.
        let shift = (next.x - now.x).abs();
        if LONGEST_STEP < shift && shift <= LONGEST_STEP + f64::from(TILE) {
            self.probe.lost = false;
        }
        Some(next).filter(|_| !self.probe.lost)
    }
}
