//! Fitting the automaton to the trials' arcs (paper, §3.2.3 and §3.2.4).
//!
//! The paper fits each mode alone, from where the arc was seen to enter it. Played from its own state, such an
//! automaton switches on other frames and carries each mode's error into the next. Here all modes are one regression on
//! the *played* arcs: Gauss–Newton steps settle where the modes switch, and the SVR then gives the parameters.

mod phases;
mod svr;
#[cfg(test)]
mod tests;

use crate::model::arcs::{JumpArc, Jumps, Trial};
use crate::model::automaton::{Automaton, Mode, Playback, Switches};
use Parameter::*;
use svr::{EPSILON, Regression, Sample, UNKNOWNS};

/// What is fitted, by its place in [`Parameters`]. Up-control is entered from rest, so it has no multiplier.
#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    ControlReset,
    ControlGravity,
    FixedReset,
    FixedMultiplier,
    FixedGravity,
    DownReset,
    DownMultiplier,
    DownGravity,
}

type Parameters = [f64; UNKNOWNS];

/// Those that a fixed jump has. Its entry speeds never vary, so its multipliers are 0, as in the authors' table.
const OF_A_FIXED_JUMP: [Parameter; 4] = [FixedReset, FixedGravity, DownReset, DownGravity];

/// The longest jump stands for every longer press too, and is the one that players see most.
const LONGEST_WEIGHT: f64 = 3.0;
/// The paper's own switches are kept unless others lower the squared error by this factor.
const CLEARLY_BETTER: f64 = 1.1;
/// Fits settle within ten steps.
const MOST_STEPS: usize = 20;
/// In square pixels. A step that gains less ends the fit.
const LEAST_GAIN: f64 = 1e-5;
/// A step that moves a switch may overshoot, and is then tried at these shares of its length.
const STEP_SHARES: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
/// The releases that fits start from: it keeps the speed, adds gravity, brakes, or stops the rise. Each has the share of
/// the take-off speed that it sets, the share of the speed that it keeps, and its gravity as a multiple of the jump's.
const RELEASES: [[f64; 3]; 4] = [
    [0.0, 1.0, 1.0],
    [0.0, 1.0, 4.0],
    [0.25, 0.0, 1.0],
    [0.0, 0.0, 1.0],
];
/// How hard each of [`Problem::penalties`] pulls: the error, as a share of the peak, that a whole unit is worth.
const PULLS: [f64; 6] = [0.012, 0.012, 0.02, 0.003, 0.006, 0.002];

const SVR_FAILED: &str = "the paper's method (SVR) found no fit, so least squares fitted the paper's model, which affects no measured number";
const SVR_DISCARDED: &str = "as is common, least squares fitted the paper's model more closely than the paper's method (SVR) and was preferred, which affects no measured number";

/// The fitted automaton, and a note for the row if its parameters aren't the SVR's.
pub(crate) fn fit(jumps: &Jumps) -> (Playback, Option<&'static str>) {
    let phases = phases::all(jumps);
    let problem = Problem::new(&phases);
    let as_the_table_plays =
        |values: &Parameters, case: &Case| case.timing.playback(values).switches(case.trial.hold);
    let mut fits = Vec::new();
    for (is_papers, handicap) in [(true, 1.0), (false, CLEARLY_BETTER)] {
        let playback = |values: &Parameters, case: &Case| case.timing.forced(values, is_papers);
        let seen = problem.descend(problem.guess(), |values, case| {
            seen_switches(&playback(values, case), case.trial)
        });
        for start in problem.starts(seen) {
            let values = problem.descend(start, |values, case| {
                playback(values, case).switches(case.trial.hold)
            });
            let samples = problem.samples(&values, as_the_table_plays);
            fits.push((
                handicap * problem.cost(&values, &samples, |error| error * error),
                values,
            ));
        }
    }
    let best = fits
        .into_iter()
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(problem.guess(), |(_, values)| values);
    let (values, note) = problem.support_vectors(best, as_the_table_plays);
    let values = values.map(|value| (value * 1e4).round() / 1e4);
    (Timing::of(jumps).playback(&values), note)
}

/// The paper's split of a trial, at its release and at its apex.
fn seen_switches(playback: &Playback, trial: &Trial) -> Switches {
    let (held, apex) = (
        playback.controlled_frames(trial.hold),
        frames_to_apex(&trial.arc),
    );
    if playback.stays_in_control(trial.hold) {
        Switches {
            up_control: held.max(apex),
            up_fixed: None,
        }
    } else {
        Switches {
            up_control: held,
            up_fixed: Some(apex.saturating_sub(held)),
        }
    }
}

/// A stair-step arc stays at its peak for some frames, and the apex is in their middle.
fn frames_to_apex(arc: &JumpArc) -> usize {
    let (first, last) = arc.plateau();
    first.midpoint(last).saturating_sub(arc.takeoff) + 1
}

/// What is observed of a game's jumps and not fitted.
#[derive(Clone, Copy)]
struct Timing {
    has_control: bool,
    min_hold: u32,
    max_hold: u32,
    takeoff_delay: u32,
    peak: f64,
}

impl Timing {
    fn of(jumps: &Jumps) -> Timing {
        Timing {
            has_control: jumps.has_control(),
            min_hold: jumps.holds().0 as u32,
            max_hold: jumps.paper_max_hold() as u32,
            takeoff_delay: jumps.highest().arc.takeoff as u32,
            peak: jumps.highest().arc.peak().into(),
        }
    }

    fn automaton(&self, values: &Parameters) -> Automaton {
        let value = |parameter: Parameter| values[parameter as usize];
        let mode = |reset, multiplier, gravity| Mode {
            reset: value(reset),
            multiplier,
            gravity: value(gravity),
        };
        Automaton {
            min_hold: self.min_hold,
            max_hold: self.max_hold,
            up_control: self
                .has_control
                .then_some(mode(ControlReset, 0.0, ControlGravity)),
            up_fixed: mode(FixedReset, value(FixedMultiplier), FixedGravity),
            down: mode(DownReset, value(DownMultiplier), DownGravity),
        }
    }

    fn playback(&self, values: &Parameters) -> Playback {
        Playback::new(self.automaton(values), self.takeoff_delay, Some(self.peak))
    }

    /// With the longest rise ended as in the paper or the other way, whichever the peak suggests.
    fn forced(&self, values: &Parameters, is_papers: bool) -> Playback {
        let papers = Playback::new(self.automaton(values), self.takeoff_delay, None);
        if is_papers {
            papers
        } else {
            Playback {
                full_rise: papers.other_rise(self.peak),
                ..papers
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Case<'a> {
    trial: &'a Trial,
    timing: Timing,
    /// Of each of its frames. They add up to 1 over all cases.
    weight: f64,
}

struct Problem<'a> {
    cases: Vec<Case<'a>>,
    timing: Timing,
    /// The take-off speed and gravity of one parabola through the highest jump's apex.
    parabola: (f64, f64),
}

impl<'a> Problem<'a> {
    fn new(phases: &'a [Jumps]) -> Self {
        let mut cases = Vec::new();
        for jumps in phases {
            let timing = Timing::of(jumps);
            let mut trials: Vec<&Trial> = jumps.trials().iter().collect();
            // The presses below the min hold are one jump, and count once.
            trials.dedup_by(|later, earlier| {
                later.arc == earlier.arc && later.hold <= timing.min_hold as usize
            });
            let weight = |trial: &Trial| {
                if trial.hold == jumps.longest().hold {
                    LONGEST_WEIGHT
                } else {
                    1.0
                }
            };
            cases.extend(trials.into_iter().map(|trial| Case {
                trial,
                timing,
                weight: weight(trial),
            }));
        }
        let total: f64 = cases
            .iter()
            .map(|case| case.weight * case.trial.arc.airborne().count() as f64)
            .sum();
        cases.iter_mut().for_each(|case| case.weight /= total);
        let (timing, frames) = (
            Timing::of(&phases[0]),
            frames_to_apex(&phases[0].highest().arc) as f64,
        );
        let speed = 2.0 * timing.peak.max(1.0) / frames;
        Problem {
            cases,
            timing,
            parabola: (speed, speed / frames),
        }
    }

    /// One parabola, whatever the button does.
    fn guess(&self) -> Parameters {
        let (speed, gravity) = self.parabola;
        let falls = with(
            [0.0; UNKNOWNS],
            &[(FixedGravity, gravity), (DownGravity, gravity)],
        );
        if self.timing.has_control {
            let rise = [
                (ControlReset, speed),
                (ControlGravity, gravity),
                (FixedMultiplier, 1.0),
            ];
            with(falls, &rise)
        } else {
            with(falls, &[(FixedReset, speed)])
        }
    }

    /// The fit to the seen switches, and the same rise with each of the common releases.
    fn starts(&self, seen: Parameters) -> Vec<Parameters> {
        let (speed, gravity) = self.parabola;
        let mut starts = Vec::new();
        if self.timing.has_control {
            for [sets, keeps, pulls] in RELEASES {
                let release = [
                    (FixedReset, sets * speed),
                    (FixedMultiplier, keeps),
                    (FixedGravity, pulls * gravity),
                ];
                let fall = [
                    (DownReset, 0.0),
                    (DownMultiplier, 1.0),
                    (DownGravity, gravity),
                ];
                starts.push(with(with(seen, &release), &fall));
            }
        }
        starts.push(seen);
        starts
    }

    /// The SVR's penalty on its weights. Arcs often leave a parameter open: up-fixed may last for no frame, and down is
    /// entered at nearly the same speed each time. These pull such a one to its plainest value, so that a pixel of
    /// rounding can't throw it about.
    fn penalties(&self, values: &Parameters) -> Vec<Sample> {
        if !self.timing.has_control {
            return Vec::new();
        }
        let (speed, gravity) = self.parabola;
        // Each is a sum of parameters times factors, and the plainest value of that sum.
        let sums: [(&[(Parameter, f64)], f64); PULLS.len()] = [
            // One gravity on both sides of the apex.
            (
                &[(FixedGravity, 1.0 / gravity), (DownGravity, -1.0 / gravity)],
                0.0,
            ),
            // No kick at the apex, and the fall begins afresh.
            (&[(DownReset, 1.0 / speed)], 0.0),
            (&[(DownMultiplier, 1.0)], 0.0),
            // A release sets the speed, to nothing.
            (&[(FixedReset, 1.0 / speed)], 0.0),
            (&[(FixedMultiplier, 1.0)], 0.0),
            // Up-control follows the whole rise's parabola.
            (&[(ControlGravity, 1.0 / gravity)], 1.0),
        ];
        let mut penalties = Vec::new();
        for ((terms, plainest), pull) in sums.into_iter().zip(PULLS) {
            let features = with([0.0; UNKNOWNS], terms);
            penalties.push(Sample {
                features,
                target: plainest - svr::dot(&features, values),
                weight: (pull * self.timing.peak).powi(2),
            });
        }
        penalties
    }

    /// For each airborne frame, what the automaton misses it by, and what a unit of each parameter adds to it.
    fn samples(
        &self,
        values: &Parameters,
        switches: impl Fn(&Parameters, &Case) -> Switches,
    ) -> Vec<Sample> {
        // With the switches given, a height is linear in each parameter alone, so a whole unit gives its slope exactly.
        let raised: [Automaton; UNKNOWNS] = std::array::from_fn(|parameter| {
            let mut values = *values;
            values[parameter] += f64::from(
                self.timing.has_control
                    || OF_A_FIXED_JUMP.map(|own| own as usize).contains(&parameter),
            );
            self.timing.automaton(&values)
        });
        let automaton = self.timing.automaton(values);
        let of_case = |case: &Case<'a>| {
            let (Case { trial, weight, .. }, switches, raised) =
                (*case, switches(values, case), &raised);
            trial.arc.airborne().map(move |(frame, height)| {
                let frames = frame + 1 - trial.arc.takeoff;
                let played = automaton.height(switches, frames);
                let features = raised
                    .each_ref()
                    .map(|other| other.height(switches, frames) - played);
                Sample {
                    features,
                    target: f64::from(height) - played,
                    weight,
                }
            })
        };
        self.cases.iter().flat_map(of_case).collect()
    }

    fn cost(&self, values: &Parameters, samples: &[Sample], loss: fn(f64) -> f64) -> f64 {
        let penalty: f64 = self
            .penalties(values)
            .iter()
            .map(|pull| pull.weight * pull.target.powi(2))
            .sum();
        penalty
            + samples
                .iter()
                .map(|sample| sample.weight * loss(sample.target))
                .sum::<f64>()
    }

    /// Least squares, step by step, for as long as the error falls.
    fn descend(
        &self,
        mut values: Parameters,
        switches: impl Fn(&Parameters, &Case) -> Switches,
    ) -> Parameters {
        let squared = |error: f64| error * error;
        let mut samples = self.samples(&values, &switches);
        for _ in 0..MOST_STEPS {
            let cost = self.cost(&values, &samples, squared);
            let step = Regression::new(&samples, &self.penalties(&values)).least_squares();
            let tried = STEP_SHARES
                .into_iter()
                .map(|share| moved(values, step, share));
            let mut tried = tried.map(|next| (next, self.samples(&next, &switches)));
            let Some(better) =
                tried.find(|(next, samples)| self.cost(next, samples, squared) < cost - LEAST_GAIN)
            else {
                break;
            };
            (values, samples) = better;
        }
        values
    }

    /// The SVR's answer, which a jolt in a few frames doesn't bend. Where that moves a switch for the worse, it is only
    /// a part of the way there from `values`, or none, and there is a note.
    fn support_vectors(
        &self,
        values: Parameters,
        switches: impl Fn(&Parameters, &Case) -> Switches,
    ) -> (Parameters, Option<&'static str>) {
        let outside_tube = |error: f64| (error.abs() - EPSILON).max(0.0);
        let cost =
            |values: &Parameters| self.cost(values, &self.samples(values, &switches), outside_tube);
        let samples = self.samples(&values, &switches);
        let Some(step) = Regression::new(&samples, &self.penalties(&values)).support_vectors()
        else {
            return (values, Some(SVR_FAILED));
        };
        let least = cost(&values);
        let is_better = |share: &f64| cost(&moved(values, step, *share)) < least;
        let share = STEP_SHARES.into_iter().find(is_better).unwrap_or(0.0);
        // The SVR takes any two answers for one if they differ by less than its tube.
        let is_left_out =
            |sample: &Sample| (1.0 - share) * svr::dot(&sample.features, &step).abs() > EPSILON;
        let note = samples.iter().any(is_left_out).then_some(SVR_DISCARDED);
        (moved(values, step, share), note)
    }
}

fn with(mut values: Parameters, changes: &[(Parameter, f64)]) -> Parameters {
    for &(parameter, value) in changes {
        values[parameter as usize] = value;
    }
    values
}

fn moved(values: Parameters, step: Parameters, share: f64) -> Parameters {
    std::array::from_fn(|parameter| values[parameter] + share * step[parameter])
}

/// The automaton's heights for a trial, frame by frame, from its own state alone.
pub(crate) fn fitted(playback: &Playback, trial: &Trial) -> Vec<f64> {
    let airborne = playback.heights(trial.hold).map(|height| height.max(0.0));
    std::iter::repeat_n(0.0, trial.arc.takeoff)
        .chain(airborne)
        .take(trial.arc.heights.len())
        .collect()
}

/// Over every airborne frame of every trial, in pixels.
pub(crate) fn rmse(playback: &Playback, jumps: &Jumps) -> f64 {
    let errors = jumps.trials().iter().flat_map(|trial| {
        let fitted = fitted(playback, trial);
        trial
            .arc
            .airborne()
            .map(move |(frame, height)| (fitted[frame] - f64::from(height)).powi(2))
    });
    let (sum, count) = errors.fold((0.0, 0.0), |(sum, count), error| (sum + error, count + 1.0));
    ((sum / f64::max(count, 1.0)).sqrt() * 1e3).round() / 1e3
}
