//! Converts between CPU cycles and PPU dots: <https://www.nesdev.org/wiki/Cycle_reference_chart>.
//!
//! Cycle `n` is the `n`th since power-on. The two clocks may start in any phase; this one is the reference core's.

use crate::machine::Region;

#[derive(Clone, Copy)]
pub(super) struct Clock(pub Region);

impl Clock {
    /// The last dot done when the CPU reads or writes in `cycle`.
    pub(super) fn dot_at_access(self, cycle: u64) -> u64 {
        match self.0 {
            Region::Ntsc => cycle * 3 - 2,
            Region::Pal => (cycle * 16 - 10) / 5,
        }
    }

    /// The last dot done when `cycle` ends, which is when the CPU samples its interrupt lines.
    pub(super) fn dot_after(self, cycle: u64) -> u64 {
        match self.0 {
            Region::Ntsc => cycle * 3 - 1,
            Region::Pal => (cycle * 16 - 1) / 5,
        }
    }

    /// The first cycle by whose end `dot` is done.
    pub(super) fn cycle_of(self, dot: u64) -> u64 {
        match self.0 {
            Region::Ntsc => dot / 3 + 1,
            Region::Pal => dot * 5 / 16 + 1,
        }
    }
}
