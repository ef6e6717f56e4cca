//! Which frames run a tick.

mod find;

use serde::{Deserialize, Serialize};

/// Frame 0 is that of the measured press.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// One frame in this many runs none; 0 if none is skipped.
    pub skip_every: u32,
    pub first_skip: u32,
    /// Above 1, only one frame in this many runs one.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tick_every: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub first_tick: u32,
}

pub(super) fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Clock {
    pub(crate) fn skipping(skip_every: u32, first_skip: u32) -> Clock {
        Clock {
            skip_every,
            first_skip,
            ..Clock::default()
        }
    }

    /// The same clock, counted from this many frames later.
    pub(crate) fn after(self, frames: usize) -> Clock {
        let shifted = |first: u32, every: u32| {
            (i64::from(first) - frames as i64).rem_euclid(every.max(1).into()) as u32
        };
        Clock {
            first_skip: shifted(self.first_skip, self.skip_every),
            first_tick: shifted(self.first_tick, self.tick_every),
            ..self
        }
    }

    pub(crate) fn ticks_on(self, frame: usize) -> bool {
        frame.checked_rem(self.skip_every as usize) != Some(self.first_skip as usize)
            && (self.tick_every <= 1
                || frame % self.tick_every as usize == self.first_tick as usize)
    }

    pub(crate) fn ticks_per_frame(self) -> f64 {
        let period = self.tick_every.max(1);
        // The two cycles meet only if they agree modulo their greatest common divisor.
        let (mut divisor, mut rest) = (period, self.skip_every);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let meet = self.skip_every > 0 && self.first_skip % divisor == self.first_tick % divisor;
        let kept = if meet {
            f64::from(self.skip_every - divisor) / f64::from(self.skip_every)
        } else {
            1.0
        };
        kept / f64::from(period)
    }

    pub(super) fn is_sound(self) -> bool {
        self.first_skip < self.skip_every.max(1)
            && self.first_tick < self.tick_every.max(1)
            && self.ticks_per_frame() > 0.0
    }
}
