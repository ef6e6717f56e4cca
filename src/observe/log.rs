//! A *log* is the player's place on each tick, and the events that can be read from that: a take-off, an apex, a landing,
//! a wall and rest. Experiments ask the log for these, so they share one definition and one tolerance.

use std::ops::{Deref, DerefMut, RangeBounds};

use super::ram::Axis;
use crate::machine::Buttons;
use crate::model::arcs::MIN_RISE;
pub(crate) use crate::model::flight::STALL_TICKS;
use crate::model::flight::{self, Ground, Seen};

/// A slow apex stays within a pixel for nearly this many ticks.
pub(crate) const REST_TICKS: usize = 12;

/// How finely a position is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// From the sprites, which a change of pose shifts.
    Sprites,
    /// From RAM, in whole pixels.
    Pixels,
    /// From RAM, with its fraction.
    Fine,
}

impl Resolution {
    /// A smaller change may be a pose, or a fraction that sinks and is pushed back.
    pub(crate) fn slack(self) -> f64 {
        match self {
            Resolution::Sprites => f64::from(MIN_RISE),
            Resolution::Pixels | Resolution::Fine => f64::from(MIN_RISE) / 2.0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heading {
    Right,
    Left,
}

pub(crate) const HEADINGS: [Heading; 2] = [Heading::Right, Heading::Left];

impl Heading {
    pub(crate) fn button(self) -> Buttons {
        if self == Heading::Right {
            Buttons::RIGHT
        } else {
            Buttons::LEFT
        }
    }

    pub(crate) fn sign(self) -> f64 {
        if self == Heading::Right { 1.0 } else { -1.0 }
    }

    pub(crate) fn reversed(self) -> Heading {
        if self == Heading::Right {
            Heading::Left
        } else {
            Heading::Right
        }
    }
}

/// The player after a tick, in pixels right of and above the safe state's pixel.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tick {
    pub x: f64,
    pub y: f64,
    /// The horizontal speed variable, or else the tick's move.
    pub pace: f64,
    /// The vertical speed variable.
    pub climb: Option<f64>,
    /// The same as the tick began, after any write.
    pub climb_before: Option<f64>,
    pub buttons: Buttons,
    /// Frames from power-on through the tick's first.
    pub age: usize,
    /// How far writes have moved the player so far, across and up. `x` and `y` leave that out.
    pub written: [f64; 2],
}

impl Tick {
    pub(crate) fn along(self, axis: Axis) -> f64 {
        if axis == Axis::Y { self.y } else { self.x }
    }

    /// Where the game has the player, writes and all.
    pub(crate) fn place(self, axis: Axis) -> f64 {
        self.along(axis) + self.written[axis as usize]
    }
}

/// A list of ticks. The first is the state before any, so an index counts ticks.
///
/// For a jump of heights 0, 0, 4, 6, 6, 4, 0, 0, 0, 0, 0, the take-off is tick 2, the apex tick 3 and the landing tick 6.
#[derive(Debug, Clone)]
pub(crate) struct Log {
    ticks: Vec<Tick>,
    /// Of the heights.
    resolution: Resolution,
    /// A game may leave anything in the speed variable while the player stands.
    standing_climb: Option<f64>,
}

impl Deref for Log {
    type Target = Vec<Tick>;

    fn deref(&self) -> &Vec<Tick> {
        &self.ticks
    }
}

impl DerefMut for Log {
    fn deref_mut(&mut self) -> &mut Vec<Tick> {
        &mut self.ticks
    }
}

impl Log {
    pub(super) fn new(standing: Tick, resolution: Resolution) -> Log {
        Log {
            ticks: vec![standing],
            resolution,
            standing_climb: standing.climb,
        }
    }

    /// A log of the same player that starts with this tick.
    pub(super) fn restarted(&self, first: Tick) -> Log {
        Log {
            ticks: vec![first],
            ..*self
        }
    }

    /// The index of the last tick.
    pub(crate) fn end(&self) -> usize {
        self.len() - 1
    }

    /// See [`Resolution::slack`].
    pub(crate) fn slack(&self) -> f64 {
        self.resolution.slack()
    }

    /// The height gained on each tick, times `sign`.
    pub(crate) fn rises(&self, sign: f64) -> Vec<f64> {
        self.windows(2)
            .map(|pair| sign * (pair[1].y - pair[0].y) + 0.0)
            .collect()
    }

    /// The pixels gained toward `heading` between two ticks.
    pub(crate) fn gain(&self, heading: Heading, from: usize, to: usize) -> f64 {
        heading.sign() * (self[to].x - self[from].x)
    }

    /// The upward speed after a tick: the variable, or else the tick's move.
    fn climb(&self, tick: usize) -> f64 {
        match self[tick].climb {
            Some(climb) if Some(climb) == self.standing_climb => climb.min(0.0),
            Some(climb) => climb,
            None => self[tick].y - self[tick.saturating_sub(1)].y,
        }
    }

    /// Whether the player turns upward on this tick, or gains more speed than thrust or rounding could give.
    pub(crate) fn takes_off(&self, tick: usize) -> bool {
        let (was, is) = (self.climb(tick.saturating_sub(1)), self.climb(tick));
        let is_exact = self[tick].climb.is_some() || self.resolution == Resolution::Fine;
        let least_gain = if is_exact { 1.0 } else { self.slack() };
        is > 0.0 && (was <= 0.0 || is - was >= least_gain)
    }

    /// The first tick at the top of the rise that goes on from tick `from`. `None` until the player has begun to fall.
    pub(crate) fn apex(&self, from: usize) -> Option<usize> {
        let mut apex = from;
        for tick in from..self.len() {
            if self[tick].y > self[apex].y {
                apex = tick;
            } else if self[apex].y - self[tick].y > self.slack() {
                return Some(apex);
            }
        }
        None
    }

    /// The tick that ends the flight or the fall which the player is in on tick `from`, on ground of any height.
    pub(crate) fn landing(&self, from: usize) -> Option<usize> {
        let seen = (from..self.len()).map(|tick| (tick, self[tick].y.floor() as i32));
        let (tick, _) = flight::landing(Ground::Any, &seen.collect::<Vec<Seen>>(), from)?;
        Some(tick)
    }

    /// Whether the player is down on a floor of known height, as nearly as can be told.
    pub(crate) fn is_on(&self, floor: f64, tick: usize) -> bool {
        let reach = if self.resolution == Resolution::Sprites {
            self.slack()
        } else {
            1.0
        };
        self[tick].y - floor < reach
    }

    /// Whether these ticks are all at the height of the first of them.
    pub(crate) fn is_level(&self, ticks: impl RangeBounds<usize>) -> bool {
        let ticks = &self[(ticks.start_bound().cloned(), ticks.end_bound().cloned())];
        ticks
            .iter()
            .all(|tick| (tick.y - ticks[0].y).abs() < self.slack())
    }

    /// Whether the height has held for the last `ticks` ticks.
    pub(crate) fn ends_level(&self, ticks: usize) -> bool {
        self.end() >= ticks && self.is_level(self.end() - ticks..)
    }

    /// Whether the player has plainly left the height that the log began at, by more than a bumpy floor explains.
    pub(crate) fn has_left_the_level(&self, tick: usize) -> bool {
        (self[tick].y - self[0].y).abs() > 2.0 * self.slack()
    }

    /// The first tick on which a move toward `heading` has been stopped at once.
    pub(crate) fn wall(&self, heading: Heading) -> Option<usize> {
        (1..self.len().saturating_sub(STALL_TICKS)).find(|&tick| {
            let before = self.gain(heading, tick.saturating_sub(STALL_TICKS), tick);
            before >= Resolution::Pixels.slack()
                && self.gain(heading, tick, tick + STALL_TICKS) < 1.0
        })
    }

    /// Whether the player has come to rest on both axes.
    pub(crate) fn ends_at_rest(&self) -> bool {
        let now = self[self.end()];
        let is_near = |then: &Tick| (then.x - now.x).abs() < self.slack();
        now.pace == 0.0
            && self.ends_level(REST_TICKS)
            && self[self.end() - REST_TICKS..].iter().all(is_near)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(resolution: Resolution, ticks: impl IntoIterator<Item = Tick>) -> Log {
        let ticks: Vec<Tick> = ticks.into_iter().collect();
        Log {
            resolution,
            standing_climb: ticks[0].climb,
            ticks,
        }
    }

    fn heights(resolution: Resolution, heights: &[i32]) -> Log {
        log(
            resolution,
            heights.iter().map(|&y| Tick {
                y: y.into(),
                ..Tick::default()
            }),
        )
    }

    fn takeoffs(log: &Log) -> Vec<usize> {
        (0..log.len()).filter(|&tick| log.takes_off(tick)).collect()
    }

    #[test]
    fn a_jump_has_its_take_off_apex_and_landing() {
        let mut log = heights(Resolution::Pixels, &[0, 0, 4, 6, 6, 4, 0, 0, 0, 0, 0]);
        assert_eq!(
            (takeoffs(&log), log.apex(0), log.landing(2)),
            (vec![2], Some(3), Some(6))
        );
        log.truncate(5);
        assert_eq!((log.apex(0), log.landing(2)), (None, None));
    }

    #[test]
    fn a_second_jump_in_the_rise_takes_off_and_rounding_does_not() {
        assert_eq!(
            takeoffs(&heights(Resolution::Pixels, &[0, 2, 3, 5, 6, 11, 15])),
            [1, 5]
        );
    }

    #[test]
    fn a_speed_that_is_left_over_while_standing_is_no_take_off() {
        let ticks = [5.0, 5.0, 4.0, 3.75].map(|climb| Tick {
            climb: Some(climb),
            ..Tick::default()
        });
        assert_eq!(takeoffs(&log(Resolution::Fine, ticks)), [2]);
    }

    #[test]
    fn a_fall_lands_on_ground_of_any_height_and_a_slow_apex_does_not() {
        let fall = heights(
            Resolution::Pixels,
            &[9, 9, 9, 9, 9, 9, 9, 8, 5, 0, -7, -7, -7, -7, -7],
        );
        assert_eq!(fall.landing(0), Some(10));
    }

    #[test]
    fn a_pose_is_level_only_where_sprites_give_the_height() {
        let [by_sprites, by_ram] = [Resolution::Sprites, Resolution::Pixels]
            .map(|resolution| heights(resolution, &[0, 2, 0]));
        assert!(by_sprites.is_level(..) && by_sprites.is_on(0.0, 1));
        assert!(!by_ram.is_level(..) && !by_ram.is_on(0.0, 1));
    }

    #[test]
    fn a_wall_stops_a_move_at_once_and_the_player_is_at_rest_a_while_later() {
        let walk = |ticks: u32| {
            log(
                Resolution::Pixels,
                (0..ticks).map(|tick| Tick {
                    x: tick.min(6).into(),
                    ..Tick::default()
                }),
            )
        };
        assert_eq!(
            (walk(12).wall(Heading::Right), walk(12).wall(Heading::Left)),
            (Some(6), None)
        );
        assert_eq!(
            [12, 20].map(|ticks| walk(ticks).ends_at_rest()),
            [false, true]
        );
    }
}
