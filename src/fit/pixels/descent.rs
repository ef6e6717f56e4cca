//! Least squares for a template's constants: Gauss-Newton steps for speeds, and trial for thresholds and timers.

use super::observations::{Observations, Series};
use super::replay::{Linear, Replay, Witness};
use super::shape::{Boost, Moves};
use super::simplex::{UNKNOWNS, Vector, add, dot};
use super::slot::{Slot, Values};
use super::template::Template;

/// A smaller share of the error is no progress.
const PROGRESS: f64 = 1e-3;
/// Keeps a constant that no height depends on where it is.
const DAMPING: f64 = 1e-6;
/// A speed that least squares will refine is started from this many places in its range.
const STARTS: usize = 4;
/// A timer is tried at lengths that are this factor apart.
const LEEWAY: f64 = 1.3;
/// The apex is tried this far on each side of 0. Least squares misses a speed of exactly 0 by less than the first. The last
/// two are for floats, which come as near to 0 as they like.
const APEXES: [f64; 4] = [1.0 / 128.0, 1.0 / 24.0, 1e-3, 1e-5];

/// Whether an error is less than another by enough to count as progress.
pub(super) fn is_less(error: f64, other: f64) -> bool {
    error < other * (1.0 - PROGRESS)
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Estimate {
    pub values: Values,
    /// The mean square, in widths of a height's band. Rounding alone leaves 1/12.
    pub error: f64,
}

#[derive(Default)]
struct NormalEquations {
    unknowns: usize,
    matrix: [Vector; UNKNOWNS],
    right: Vector,
    squares: f64,
    count: f64,
}

impl Witness for NormalEquations {
    fn seen(&mut self, quantity: &Linear, low: f64, high: f64, _slack: f64) {
        let residual = (low + high) / 2.0 - quantity.value;
        for at in 0..self.unknowns {
            let slope = quantity.slopes[at];
            if slope != 0.0 {
                add(&mut self.matrix[at], slope, &quantity.slopes);
                self.right[at] += slope * residual;
            }
        }
        self.squares += residual * residual;
        self.count += 1.0;
    }
}

impl NormalEquations {
    /// How much a change takes off the sum of squares.
    fn gain(&self, change: &Vector) -> f64 {
        2.0 * dot(change, &self.right) - dot(change, &self.matrix.map(|row| dot(&row, change)))
    }

    /// The best change, given that of one unknown.
    fn solve_with(&self, fixed: usize, change: f64) -> Vector {
        let mut rest = NormalEquations { ..*self };
        for at in 0..self.unknowns {
            rest.right[at] -= self.matrix[at][fixed] * change;
            (rest.matrix[at][fixed], rest.matrix[fixed][at]) = (0.0, 0.0);
        }
        let mut solution = rest.solve();
        solution[fixed] = change;
        solution
    }

    /// By Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
    fn solve(&self) -> Vector {
        let (mut matrix, mut right) = (self.matrix, self.right);
        (0..self.unknowns)
            .for_each(|at| matrix[at][at] += DAMPING * (1.0 + DAMPING * matrix[at][at]));
        for pivot in 0..self.unknowns {
            let (row, value) = (matrix[pivot], right[pivot]);
            for at in (0..self.unknowns).filter(|&at| at != pivot) {
                let times = matrix[at][pivot] / row[pivot];
                add(&mut matrix[at], -times, &row);
                right[at] -= times * value;
            }
        }
        std::array::from_fn(|at| {
            if at < self.unknowns {
                right[at] / matrix[at][at]
            } else {
                0.0
            }
        })
    }
}

pub(super) struct Descent<'a> {
    pub template: &'a Template,
    pub evidence: &'a Observations<'a>,
    pub series: &'a [Series],
}

impl Descent<'_> {
    fn rising_gravity(&self) -> Slot {
        if self.template.unknowns.contains(&Slot::FirstGravity) {
            Slot::FirstGravity
        } else {
            Slot::Gravity
        }
    }

    /// The error at `values`, and where one step leads if no switch changes on the way.
    fn step(&self, values: Values) -> (f64, Estimate) {
        let unknowns = &self.template.unknowns;
        let mut equations = NormalEquations {
            unknowns: unknowns.len(),
            ..NormalEquations::default()
        };
        let replay = Replay::new(self.template, &values, self.evidence);
        self.series
            .iter()
            .for_each(|series| replay.run(series, &mut equations));
        let mut change = equations.solve();
        if let Some(at) = unknowns.iter().position(|&slot| slot == Slot::Fraction) {
            // A fraction stays within its pixel. A bias can't be told from a speed, so it stays where it is.
            let now = values[Slot::Fraction];
            let is_free = self.template.shape.moves == Moves::SubPixel;
            let allowed = if is_free {
                change[at].clamp(-now, Slot::Fraction.bounds(self.evidence).1 - now)
            } else {
                0.0
            };
            if allowed != change[at] {
                change = equations.solve_with(at, allowed);
            }
        }
        let mut next = values;
        for (&slot, change) in unknowns
            .iter()
            .zip(change)
            .filter(|(slot, _)| !slot.is_threshold())
        {
            let (low, high) = slot.bounds(self.evidence);
            next[slot] = (next[slot] + change).clamp(low, high);
        }
        // A release's threshold stays between the same two ticks of the rise.
        let gravity = self.rising_gravity();
        if unknowns.contains(&Slot::CutAbove)
            && self.template.shape.boost == Boost::Nothing
            && values[gravity] > 0.0
        {
            let ticks = (values[Slot::Takeoff] - values[Slot::CutAbove]) / values[gravity];
            next[Slot::CutAbove] = next[Slot::Takeoff] - ticks * next[gravity];
        }
        let (low, high) = self.evidence.band(0.0);
        let mean = |squares: f64| match squares / equations.count / (high - low).powi(2) {
            mean if mean.is_nan() => f64::INFINITY,
            mean => mean.max(0.0),
        };
        (
            mean(equations.squares),
            Estimate {
                values: next,
                error: mean(equations.squares - equations.gain(&change)),
            },
        )
    }

    /// The best that Gauss-Newton steps reach from `values`.
    pub(super) fn polish(&self, mut values: Values) -> Estimate {
        let mut best = Estimate {
            values,
            error: f64::INFINITY,
        };
        loop {
            let (error, next) = self.step(values);
            let goes_on = is_less(error, best.error) && is_less(next.error, error);
            if error < best.error {
                best = Estimate { values, error };
            }
            if !goes_on {
                return best;
            }
            values = next.values;
        }
    }

    /// Takes a step from each trial, and follows the most promising `keep` of them.
    fn best_of(
        &self,
        best: Estimate,
        trials: impl Iterator<Item = Values>,
        keep: usize,
    ) -> Estimate {
        let mut steps: Vec<Estimate> = trials.map(|values| self.step(values).1).collect();
        steps.retain(|step| is_less(step.error, best.error));
        steps.sort_by(|a, b| a.error.total_cmp(&b.error));
        let polished = steps.iter().take(keep).map(|step| self.polish(step.values));
        polished.fold(best, |best, other| {
            if other.error < best.error {
                other
            } else {
                best
            }
        })
    }

    /// Tries a slot over its whole range.
    pub(super) fn scan(&self, best: Estimate, slot: Slot) -> Estimate {
        let (rise, fall) = (self.evidence.fastest_rise, self.evidence.fastest_fall);
        // The start of each of `count` equal parts.
        let between = |from: f64, to: f64, count: usize| -> Vec<f64> {
            let place = |at: usize| from + (to - from) * at as f64 / count as f64;
            (0..count).map(place).collect()
        };
        let ticks = self.evidence.ticks;
        let trials = match slot {
            // Only one hold may show it, so there is a trial between the speeds of any two ticks of the rise.
            Slot::CutAbove => between(0.0, rise, ticks.div_ceil(2)),
            Slot::Switch => between(-fall / 2.0, rise, ticks.div_ceil(2)),
            Slot::Cut => between(0.0, rise, STARTS),
            Slot::Terminal => between(fall / 2.0, fall, STARTS),
            Slot::Glide => between(0.0, -fall, STARTS),
            Slot::Top => between(rise, rise / 2.0, STARTS),
            _ if slot.counts_ticks() => {
                std::iter::successors(Some(1.0), |length: &f64| Some((length * LEEWAY).ceil()))
                    .take_while(|&length| length < LEEWAY * ticks as f64)
                    .collect()
            }
            _ => return best,
        };
        self.best_of(
            best,
            trials
                .into_iter()
                .map(|value| best.values.with(slot, value)),
            2,
        )
    }

    /// Nudges thresholds and timers for as long as that helps.
    pub(super) fn climb(&self, mut best: Estimate) -> Estimate {
        loop {
            let before = best.error;
            for slot in self.template.slots() {
                let now = best.values[slot];
                let trials = match slot {
                    Slot::Apex => {
                        let count = if self.evidence.units.is_some() {
                            APEXES.len()
                        } else {
                            2
                        };
                        APEXES[..count]
                            .iter()
                            .flat_map(|&apex| [apex, -apex])
                            .collect()
                    }
                    // A threshold matters only once it passes the speed of some tick, and those are a gravity apart.
                    _ if slot.is_threshold() => {
                        let strong = best.values[Slot::Gravity];
                        let weak = best.values[self.rising_gravity()] / 2.0;
                        vec![now - strong, now + strong, now - weak, now + weak]
                    }
                    // A thrust that fades past 0 takes back what it gave, so a much longer one can add up the same.
                    Slot::BoostTicks if self.template.unknowns.contains(&Slot::Fade) => {
                        let mirrored = (2.0 * best.values[Slot::Thrust] / best.values[Slot::Fade]
                            - now)
                            .round();
                        let sooner = (0..STARTS)
                            .map(|by| mirrored + by as f64)
                            .filter(|ticks| (1.0..now).contains(ticks));
                        sooner.chain([(now - 1.0).max(0.0), now + 1.0]).collect()
                    }
                    _ if slot.counts_ticks() => vec![(now - 1.0).max(0.0), now + 1.0],
                    _ => continue,
                };
                let values = best.values;
                let trials = trials
                    .into_iter()
                    .filter(|&value| value != now)
                    .map(|value| values.with(slot, value));
                // A hover that starts a tick sooner must last a tick longer.
                let hovers = slot == Slot::Apex && self.template.shape.hover;
                let shifts = if hovers {
                    &[0.0, -1.0, 1.0][..]
                } else {
                    &[0.0]
                };
                let shifted = |trial: Values| {
                    shifts
                        .iter()
                        .map(move |by| trial.with(Slot::HoverTicks, trial[Slot::HoverTicks] + by))
                };
                best = self.best_of(best, trials.flat_map(shifted), 1);
            }
            if !is_less(best.error, before) {
                return best;
            }
        }
    }
}

/// A parabola about as fast and as long as the evidence, to start from.
pub(super) fn first_guess(evidence: &Observations) -> Values {
    let gravity = 2.0 * evidence.fastest_rise / evidence.ticks as f64;
    let values = Values::default()
        .with(Slot::Takeoff, evidence.fastest_rise)
        .with(Slot::Gravity, gravity);
    values.with(Slot::Apex, APEXES[0])
}
