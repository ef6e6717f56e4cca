//! Reading a top speed and a rate of change off a series of paces. Nothing here needs an NES.

use super::commonest;
use crate::model::{AT_ONCE, Creep, Gait, Interval};
use crate::observe::log::STALL_TICKS;
use crate::support::phrases::{between, exactly};
use std::ops::Range;

/// The parts of a pixel that games round a move to.
pub(super) const GRAINS: [f64; 4] = [1.0, 0.5, 0.25, 0.0625];
/// A pace that holds this many ticks is the top speed, and no step on the way to it.
pub(super) const STEADY_TICKS: usize = 8;
/// Uneven paces need this many ticks for their mean to be worth reporting.
pub(super) const MEAN_TICKS: usize = 24;
/// A fraction of one byte comes round within this many ticks.
pub(super) const LONGEST_PATTERN: usize = 256;
/// Speeds within this share are one, seen through whole pixels or rounded differently to the left and the right.
pub(super) const SAME_SHARE: f64 = 0.06;
/// A glide or a slide has at most this share of the speed of a free fall.
pub(super) const SLOWER: f64 = 0.7;
/// A rate is a constant if this share of the ticks change by exactly that much.
pub(super) const CONSTANT_SHARE: f64 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// What it could be, where the evidence doesn't pin it.
    pub range: Option<(f64, f64)>,
}

impl Estimate {
    pub(super) fn exact(value: f64) -> Estimate {
        Estimate { value, range: None }
    }

    pub(crate) fn pinned(self) -> Option<f64> {
        self.range.is_none().then_some(self.value)
    }
}

/// A [`Gait`] as measured. A rate that equals the top speed is a start or a stop within one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stride {
    pub top_speed: Estimate,
    pub acceleration: Estimate,
    pub braking: Estimate,
    /// Each comes before an instant change of speed.
    pub inching: Option<Creep>,
    pub halting: Option<Creep>,
    /// The last pace of a skid, where the player stops dead from more than one tick's braking.
    pub stops_from: Option<f64>,
}

impl Stride {
    pub(super) fn new(top_speed: Estimate, acceleration: Estimate, braking: Estimate) -> Stride {
        Stride {
            top_speed,
            acceleration,
            braking,
            inching: None,
            halting: None,
            stops_from: None,
        }
    }

    pub(crate) fn is_instant(&self, rate: Estimate) -> bool {
        rate.value >= self.top_speed.value
    }

    /// Adds the ranges of its rates, under its name in the model.
    pub(super) fn gait(&self, name: &str, intervals: &mut Vec<Interval>) -> Gait {
        intervals.extend(self.intervals(&format!("mechanics.{name}")));
        let rate = |rate: Estimate| {
            if self.is_instant(rate) && rate.range.is_none() {
                AT_ONCE
            } else {
                rate.value
            }
        };
        Gait::new(
            self.top_speed.value,
            rate(self.acceleration),
            rate(self.braking),
        )
    }

    fn intervals(&self, path: &str) -> Vec<Interval> {
        let named = [
            ("top_speed", self.top_speed),
            ("acceleration", self.acceleration),
            ("braking", self.braking),
        ];
        let interval = |(name, estimate): (&str, Estimate)| {
            estimate.range.map(|(low, high)| Interval {
                constant: format!("{path}.{name}"),
                low,
                high,
            })
        };
        named.into_iter().filter_map(interval).collect()
    }
}

impl Estimate {
    fn in_words(self) -> String {
        match self.range {
            None => exactly(self.value),
            Some(range) => format!(
                "about {} (could be {})",
                (self.value * 1e4).round() / 1e4,
                between(range)
            ),
        }
    }
}

impl Stride {
    pub(super) fn in_words(&self) -> String {
        let rate = |rate: Estimate, at_once: &str, verb: &str| match self.is_instant(rate)
            && rate.range.is_none()
        {
            true => format!("{at_once} at once"),
            false => format!("{verb} {} a tick", rate.in_words()),
        };
        let dead_stop = self
            .stops_from
            .map(|pace| format!(", down to {}, and then stops at once", exactly(pace)));
        format!(
            "reaches {} px a tick; it {} and, with the pad released, {}{}",
            self.top_speed.in_words(),
            self.inching
                .map_or(rate(self.acceleration, "starts", "gains"), |_| {
                    "starts by inching".into()
                }),
            self.halting
                .map_or(rate(self.braking, "stops", "loses"), |_| "slides to a halt"
                    .into()),
            dead_stop.unwrap_or_default()
        )
    }
}

/// The pace that a series ends on, and how many of its ticks pass before that is reached. `fine` paces
/// have their fractions; the others are moves between whole pixels.
pub(super) fn top_speed(paces: &[f64], fine: bool) -> Option<(Estimate, usize)> {
    let last = *paces.last()?;
    let steady = paces.iter().rev().take_while(|&&pace| pace == last).count();
    let from = paces.len() - steady;
    // A pace that grew on every tick and then stopped growing needs less time to prove it.
    let levels_off = from >= STEADY_TICKS
        && paces[..=from].is_sorted_by(|a, b| a < b)
        && steady >= STEADY_TICKS / 2;
    if last > 0.0
        && if fine {
            steady >= STEADY_TICKS || levels_off
        } else {
            steady >= MEAN_TICKS
        }
    {
        // Whole pixels hide a fraction for as long as it takes to add up to one.
        if fine || !paces[from / 2..from].contains(&last) || steady >= paces.len() * 2 / 3 {
            return Some((Estimate::exact(last), from));
        }
    }
    // The longest ending that one speed explains to the pixel, less its start, where the speed may still grow.
    let positions = running_sums(paces);
    let longest = (0..positions.len().saturating_sub(MEAN_TICKS + MEAN_TICKS / 2))
        .find(|&from| slopes(&positions[from..]).is_some())?;
    let from = longest + (positions.len() - longest) / 3;
    let (low, high) = slopes(&positions[from..]).filter(|&(low, _)| low > 0.0)?;
    // Fine paces that still grow at the end have not reached the top.
    let grows = fine && paces[from..].is_sorted() && paces[from] < last;
    (!grows).then(|| {
        (
            Estimate {
                value: simplest(low, high),
                range: Some((low, high)),
            },
            from,
        )
    })
}

/// As [`longest_steady`], if its speed is known closely enough to report.
pub(super) fn steady(moves: &[f64], fine: bool) -> Option<(Range<usize>, f64)> {
    let (ticks, speed) = longest_steady(moves, fine)?;
    let is_narrow = speed.range.is_none_or(|(low, high)| same_speed(low, high));
    is_narrow.then_some((ticks, rounded(speed.value)))
}

/// The longest stretch of `moves` at one speed, as [`top_speed`] reads it, and that speed.
pub(super) fn longest_steady(moves: &[f64], fine: bool) -> Option<(Range<usize>, Estimate)> {
    let mut longest: Option<(Range<usize>, Estimate)> = None;
    for end in (1..=moves.len()).rev() {
        let to_beat = longest.as_ref().map_or(0, |(ticks, _)| ticks.len());
        if end <= to_beat {
            break;
        }
        let Some((speed, from)) = top_speed(&moves[..end], fine) else {
            continue;
        };
        // A speed that only grows, or only falls, can stay within a pixel of a line for a while. So can one that misses a single tick.
        let moves = &moves[from..end];
        let is_even = moves.chunk_by(|a, b| a == b).count() > STALL_TICKS
            && !moves.is_sorted()
            && !moves.iter().rev().is_sorted();
        if moves.len() > to_beat && (is_even || speed.range.is_none()) {
            longest = Some((from..end, speed));
        }
    }
    longest
}

/// A speed that whole pixels may have blurred, to the digits that mean something.
pub(super) fn rounded(speed: f64) -> f64 {
    (speed * 256.0).round() / 256.0
}

pub(super) fn same_speed(a: f64, b: f64) -> bool {
    (a - b).abs() <= a.max(b) * SAME_SHARE
}

/// The exact mean of `steps`, if they end in a pattern that repeats for longer than any fraction can hide.
pub(super) fn repeating_mean(steps: &[f64]) -> Option<f64> {
    let ending = &steps[steps.len().checked_sub(2 * LONGEST_PATTERN)?..];
    let period = (1..=LONGEST_PATTERN)
        .find(|&period| ending[period..] == ending[..ending.len() - period])?;
    Some(ending[..period].iter().sum::<f64>() / period as f64)
}

/// The one speed below `limit` that fine `paces` keep between rest and the top speed, either way round. The first tick
/// may be a step of its own, as in a game that steps once and then stands; the speed is then the mean.
pub(super) fn creep(paces: &[f64], limit: f64) -> Option<Creep> {
    let (rest, speed) = (
        paces.get(1..)?,
        paces.iter().sum::<f64>() / paces.len() as f64,
    );
    // Fewer ticks are lag, or a steep ramp.
    let is_steady = paces.len() >= STALL_TICKS && rest.iter().all(|&pace| pace == rest[0]);
    (is_steady && speed > 0.0 && speed < limit).then(|| Creep {
        speed: rounded(speed),
        ticks: paces.len() as u32,
    })
}

pub(super) fn running_sums(paces: &[f64]) -> Vec<f64> {
    let sums = paces.iter().scan(0.0, |sum, pace| {
        *sum += pace;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// The open range of speeds that pass within a pixel of every position.
pub(super) fn slopes(positions: &[f64]) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for (from, to) in (0..positions.len())
        .rev()
        .flat_map(|to| (0..to).map(move |from| (from, to)))
    {
        let (gain, ticks) = (positions[to] - positions[from], (to - from) as f64);
        (low, high) = (
            low.max((gain - 1.0) / ticks),
            high.min((gain + 1.0) / ticks),
        );
        if low >= high {
            return None;
        }
    }
    Some((low, high))
}

/// The binary fraction with the fewest digits inside the range.
pub(super) fn simplest(low: f64, high: f64) -> f64 {
    let on_grid = |digits: i32| ((low * 2f64.powi(digits)).floor() + 1.0) / 2f64.powi(digits);
    (0..=u8::BITS as i32)
        .map(on_grid)
        .find(|&value| value < high)
        .unwrap_or(low.midpoint(high))
}

/// How fast `gains` climb from 0 toward `span`, which they needn't reach. Idle ticks at first are lag.
pub(super) fn rate(gains: &[f64], span: f64, fine: bool) -> Estimate {
    let idle = gains.iter().take_while(|&&gain| gain == 0.0).count();
    let gains = &gains[idle..];
    let ramp = gains.iter().take_while(|&&gain| gain < span).count();
    let Some(&last) = gains.last() else {
        return Estimate::exact(0.0);
    };
    if gains.iter().all(|&gain| gain == span) {
        return Estimate::exact(span);
    }
    let steps: Vec<f64> = (0..ramp)
        .map(|at| gains[at] - at.checked_sub(1).map_or(0.0, |before| gains[before]))
        .collect();
    if let Some((&step, ticks)) = commonest(&steps, |a, b| a == b).filter(|_| fine)
        && step > 0.0
        && ticks as f64 >= CONSTANT_SHARE * ramp as f64
        // One step and then the top is a steady rate only if the second step is no larger.
        && (ticks > 1 || 2.0 * step >= span && gains.is_sorted())
    {
        return Estimate::exact(step);
    }
    // Otherwise the steady rate that would lose as much ground, give or take two pixels.
    // Whole pixels can't tell an idle tick from a slow one.
    let (covered, hidden) = (gains.iter().sum::<f64>(), if fine { 0 } else { idle });
    let at = |covered: f64, earlier: usize| {
        let ticks = (gains.len() + earlier) as f64;
        match ramp < gains.len() {
            true => span / (2.0 * (ticks - covered / span) + 1.0).max(1.0),
            false => (2.0 * covered / (ticks * (ticks + 1.0))).clamp(0.0, last.max(span)),
        }
    };
    let value = (at(covered, hidden.saturating_sub(1)) * 1024.0).round() / 1024.0;
    // Whole pixels that never fall back may be rounded on each tick, with no fraction carried, and so be off on each.
    let is_rounded = !fine && gains.is_sorted();
    let slack = if is_rounded { ramp.max(2) as f64 } else { 2.0 };
    Estimate {
        value,
        range: Some((at(covered - slack, hidden), at(covered + slack, 0))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(rate: f64, top: f64, ticks: u32) -> Vec<f64> {
        (1..=ticks)
            .map(|tick| top.min(rate * f64::from(tick)))
            .collect()
    }

    fn in_whole_pixels(paces: &[f64]) -> Vec<f64> {
        running_sums(paces)
            .windows(2)
            .map(|pair| pair[1].floor() - pair[0].floor())
            .collect()
    }

    #[test]
    fn a_ramp_that_is_cut_off_has_a_rate_and_no_top_speed() {
        let paces = ramp(1.0 / 128.0, 2.0, 100);
        assert_eq!(top_speed(&paces, true), None);
        assert_eq!(rate(&paces, 2.0, true), Estimate::exact(1.0 / 128.0));
    }

    #[test]
    fn whole_pixels_give_ranges_that_hold_the_truth() {
        let paces = in_whole_pixels(&ramp(0.0625, 1.375, 120));
        let (top, _) = top_speed(&paces, false).unwrap();
        assert_eq!((top.value, top.pinned()), (1.375, None));
        let (low, high) = rate(&paces, top.value, false).range.unwrap();
        assert!(
            low < 0.0625 && 0.0625 < high && high < 0.15,
            "{low} to {high}"
        );
    }

    #[test]
    fn a_long_walk_in_whole_pixels_gives_its_speed_exactly() {
        let steps = in_whole_pixels(&ramp(0.0625, 353.0 / 256.0, 600));
        assert_eq!(repeating_mean(&steps), Some(353.0 / 256.0));
        assert_eq!(
            [repeating_mean(&steps[..520]), repeating_mean(&steps[100..])],
            [None; 2]
        );
    }

    #[test]
    fn a_creep_is_one_low_speed_or_a_step_and_a_pause_and_no_ramp() {
        assert_eq!(
            creep(&[0.125; 7], 0.5),
            Some(Creep {
                speed: 0.125,
                ticks: 7
            })
        );
        assert_eq!(
            creep(&[1.0, 0.0, 0.0, 0.0], 0.5),
            Some(Creep {
                speed: 0.25,
                ticks: 4
            })
        );
        assert_eq!(
            [creep(&ramp(0.0625, 1.0, 6), 0.5), creep(&[0.0; 4], 0.5)],
            [None; 2]
        );
    }

    #[test]
    fn a_steady_speed_is_read_past_its_start_and_through_whole_pixels() {
        let then_a_wall = [ramp(0.125, 0.75, 13), vec![0.0; 9]].concat();
        assert_eq!(steady(&then_a_wall, true), Some((5..13, 0.75)));
        assert_eq!(steady(&ramp(0.125, 4.0, 30), true), None);
        let speed = |ticks| {
            steady(&in_whole_pixels(&ramp(0.125, 0.75, ticks)), false).map(|steady| steady.1)
        };
        assert_eq!([70, 20].map(speed), [Some(0.75), None]);
    }

    #[test]
    fn a_ramp_of_two_slopes_pins_no_rate() {
        let paces: Vec<f64> = ramp(0.25, 1.0, 4)
            .into_iter()
            .chain([1.125, 1.25, 1.375, 1.5, 1.625, 1.625])
            .collect();
        assert_eq!(rate(&paces, 1.625, true).pinned(), None);
    }
}
