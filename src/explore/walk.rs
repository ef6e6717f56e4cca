//! A *walk* is a direction held from rest, for as long as the ground is level.

use crate::machine::Buttons;
use crate::model::arcs::TILE;
use crate::observe::log::{Heading, STALL_TICKS, Tick};
use crate::observe::player::REACTION_FRAMES;
use crate::observe::probe::{PATIENCE, Probe};

/// Time for the slowest build-up of speed, and to cross more than a screen.
const LONGEST_WALK: usize = 2 * PATIENCE;
/// A walk of this many ticks has room for any experiment.
pub(super) const LONG_WALK: usize = PATIENCE / 2;
/// A walk that gains no pixel in this many ticks has met a wall.
const STOPPED_TICKS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Wall,
    Drop,
    /// A slope, an enemy or another room.
    Upset,
    Open,
}

#[derive(Clone)]
pub(crate) struct Walk {
    pub from: Probe,
    pub heading: Heading,
    /// Held with the direction.
    pub also: Buttons,
    /// At the end. Its log is the walk's.
    pub probe: Probe,
    pub end: End,
    /// The ticks that the end hasn't touched.
    pub free: usize,
}

impl Walk {
    pub(crate) fn new(from: &Probe, heading: Heading, also: Buttons) -> Walk {
        Walk::watched(from, heading, also, |_| {})
    }

    /// `watch` sees the probe after each tick.
    pub(super) fn watched(
        from: &Probe,
        heading: Heading,
        also: Buttons,
        mut watch: impl FnMut(&Probe),
    ) -> Walk {
        let (mut probe, start) = (from.mark(), from.now());
        let (mut furthest, mut gained_at, mut level_at) = (0.0, 0, 0);
        let (end, free) = loop {
            let (now, tick) = (probe.tick(heading.button().and(also)), probe.ticks());
            watch(&probe);
            let (gain, rise) = (heading.sign() * (now.x - start.x), now.y - start.y);
            if gain >= furthest + 1.0 {
                (furthest, gained_at) = (gain, tick);
            }
            let has_left = probe.log.has_left_the_level(tick);
            level_at = if rise.abs() <= 1.0 { tick } else { level_at };
            if probe.lost || has_left && rise > 0.0 || gain < furthest - f64::from(TILE) {
                break (End::Upset, gained_at.min(level_at).saturating_sub(2));
            } else if has_left {
                break (
                    End::Drop,
                    level_at.saturating_sub(2 * STALL_TICKS).min(gained_at),
                );
            } else if tick >= (gained_at + STOPPED_TICKS).max(REACTION_FRAMES) {
                break (End::Wall, gained_at.saturating_sub(1));
            } else if tick >= LONGEST_WALK {
                break (End::Open, gained_at.saturating_sub(1));
            }
        };
        Walk {
            from: from.mark(),
            heading,
            also,
            probe,
            end,
            free,
        }
    }

    pub(crate) fn buttons(&self) -> Buttons {
        self.heading.button().and(self.also)
    }

    pub(crate) fn log(&self) -> &[Tick] {
        &self.probe.log[..=self.free]
    }

    /// Pixels gained by a tick.
    pub(crate) fn gain(&self, tick: usize) -> f64 {
        self.probe.log.gain(self.heading, 0, tick)
    }

    /// The probe after some of its ticks.
    pub(crate) fn after(&self, ticks: usize) -> Probe {
        let mut probe = self.from.clone();
        probe.hold(self.buttons(), ticks);
        probe
    }

    /// Whether the player gets as far with the other direction held.
    pub(crate) fn goes_anyway(&self) -> bool {
        let (mut probe, ticks) = (self.from.clone(), self.free.min(LONG_WALK));
        probe.hold(self.heading.reversed().button().and(self.also), ticks);
        let gain = self.heading.sign() * (probe.now().x - self.from.now().x);
        gain >= self.gain(ticks) - 1.0 && gain > 1.0
    }

    /// The least and the greatest x of the ground that it covered.
    pub(crate) fn ground(&self) -> (f64, f64) {
        let (start, end) = (self.log()[0].x, self.log()[self.free].x);
        (start.min(end), start.max(end))
    }

    /// Its log if the ground went on for `ticks`. It is shorter where the player can't be put back, or where something stops
    /// or lifts them.
    pub(crate) fn prolonged(&self, ticks: usize) -> Vec<Tick> {
        let mut probe = self.from.mark();
        while self.free < ticks
            && probe.ticks() < ticks
            && probe.keep_within(self.ground()).is_some()
        {
            probe.tick(self.buttons());
            let tick = probe.ticks();
            let earlier = tick.saturating_sub(STOPPED_TICKS);
            let stalls = tick > self.free && probe.log.gain(self.heading, earlier, tick) < 1.0;
            if probe.lost || stalls || probe.log.has_left_the_level(tick) {
                probe.log.truncate(earlier.max(1));
                break;
            }
        }
        if probe.ticks() > self.free {
            probe.log.to_vec()
        } else {
            self.log().to_vec()
        }
    }

    /// Whether a walk from `start` would only repeat part of this one.
    pub(super) fn covers(&self, start: Tick, heading: Heading) -> bool {
        let (first, slack) = (self.probe.log[0], self.probe.log.slack());
        let ahead = heading.sign() * (start.x - first.x);
        // From near the end of a walk that met nothing, another goes on.
        let reach = match self.end {
            End::Open => self.gain(LONGEST_WALK - REACTION_FRAMES),
            _ => self.gain(self.probe.ticks()) + 1.0,
        };
        heading == self.heading
            && (start.y - first.y).abs() < 2.0 * slack
            && (-2.0..=reach).contains(&ahead)
    }
}
