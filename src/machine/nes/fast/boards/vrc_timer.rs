//! The interrupt of Konami's VRC4, 6 and 7: <https://www.nesdev.org/wiki/VRC_IRQ>.

use super::{Irq, NEVER};

const AFTER_ACKNOWLEDGING: u8 = 1;
const ENABLED: u8 = 2;
const EACH_CYCLE: u8 = 4;
/// Time is in dots, which are thirds of a cycle.
const LINE: u64 = 341;
const CYCLE: u64 = 3;

#[derive(Clone, Default)]
pub(super) struct VrcTimer {
    reload: u8,
    control: u8,
    /// It counts up, and interrupts on passing $FF.
    counter: u8,
    /// Dots since it last counted.
    phase: u64,
    counted_at: u64,
    raised: bool,
}

impl VrcTimer {
    fn step(&self) -> u64 {
        if self.control & EACH_CYCLE != 0 {
            CYCLE
        } else {
            LINE
        }
    }

    fn count_to(&mut self, cycle: u64) {
        if self.control & ENABLED != 0 {
            let dots = self.phase + (cycle - self.counted_at) * CYCLE;
            let total = u64::from(self.counter) + dots / self.step();
            let after_reload = total
                .checked_sub(256)
                .map(|past| past % (256 - u64::from(self.reload)));
            self.counter = after_reload.map_or(total as u8, |past| self.reload + past as u8);
            (self.phase, self.raised) = (dots % self.step(), self.raised || after_reload.is_some());
        }
        self.counted_at = cycle;
    }

    /// Sets the bits of `mask`.
    pub(super) fn set_reload(&mut self, value: u8, mask: u8, cycle: u64) {
        self.count_to(cycle);
        self.reload = self.reload & !mask | value & mask;
    }

    pub(super) fn set_control(&mut self, value: u8, cycle: u64) {
        self.count_to(cycle);
        (self.control, self.phase, self.raised) = (value, 0, false);
        if value & ENABLED != 0 {
            self.counter = self.reload;
        }
    }

    pub(super) fn acknowledge(&mut self, cycle: u64) {
        self.count_to(cycle);
        (self.control, self.raised) = (
            self.control & !ENABLED | (self.control & AFTER_ACKNOWLEDGING) << 1,
            false,
        );
    }

    pub(super) fn irq(&self) -> Irq {
        let dots = (256 - u64::from(self.counter)) * self.step() - self.phase;
        if self.raised {
            Irq::Raised
        } else if self.control & ENABLED == 0 {
            Irq::AtCycle(NEVER)
        } else {
            Irq::AtCycle(self.counted_at + dots.div_ceil(CYCLE))
        }
    }
}
