//! Where an experiment begins, and the same place a little later.

use super::walk::Walk;
use crate::machine::Buttons;
use crate::observe::probe::Probe;

/// In this many ticks an enemy has moved on by more than its width, and no counter has come round.
pub(super) const LATER: usize = 17;

/// Where an experiment begins.
pub(crate) trait Site: Sized + Sync {
    /// The same from a later frame. `None` if something moves the player off the ground meanwhile.
    fn later(&self) -> Option<Self>;
}

impl Site for Probe {
    fn later(&self) -> Option<Probe> {
        let (mut probe, start) = (self.mark(), self.now());
        probe.hold(Buttons::NONE, LATER);
        // At the same point of any cycle of sinking.
        while probe.now().climb != start.climb && probe.ticks() < 2 * LATER {
            probe.tick(Buttons::NONE);
        }
        let stayed = !(0..probe.log.len()).any(|tick| probe.log.has_left_the_level(tick));
        (stayed && !probe.lost).then(|| probe.mark())
    }
}

impl Site for Walk {
    fn later(&self) -> Option<Walk> {
        Some(Walk::new(&self.from.later()?, self.heading, self.also))
    }
}
