//! A *trace* is a character's position and jump button, frame by frame, recorded anywhere.
//! `docs/traces.md` describes the file. An *attempt* is one jump of it, from the press to the landing.

pub(crate) mod exact;
mod ground;
mod noise;
pub(crate) mod run;
mod takes;

use super::notation::{Units, powers_of_two};
use crate::model::arcs::{Jumps, MIN_RISE};
use crate::model::{Point, tidy};
use crate::support::statistics::median;
use takes::{MOST_FRAMES, RecordedJump};

/// The paper's experiment has 120.
const MOST_JUMPS: usize = 1000;
/// A standing character whose position wavers by more than this, in pixels, was tracked and not logged.
const NOISY: f64 = 0.05;
/// A 32-bit float strays by up to this share of its size over a jump, or when it is printed to six digits.
const FLOAT_SHARE: f64 = 1e-5;
/// A character that moves sideways by less than this many pixels a frame is standing.
const STANDING_PACE: f64 = 0.2;

/// How a file's `y` becomes pixels upward, and its frames seconds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    pub is_downward: bool,
    pub units: Units,
}

#[derive(Debug, Clone)]
pub(crate) struct Trace {
    /// Those that land, by rising hold. There is at least one.
    takes: Vec<RecordedJump>,
    /// Every `y` is a multiple of this many pixels.
    grain: f64,
    /// What a float as large as the largest `y` strays by, in pixels.
    stray: f64,
    /// In pixels, with `y` upward. They are kept only if they have an `x`, beside how far one may be from the truth.
    sideways: Option<(Vec<Vec<Point>>, f64)>,
    units: Units,
    /// The standard deviation of a standing character's position, in pixels.
    jitter: f64,
    /// What was assumed or left out, for the row's `detail`.
    pub notes: Vec<String>,
}

impl Trace {
    /// The error says why the trials hold no jump.
    pub(crate) fn cut(trials: &[Vec<Point>], axis: Axis) -> Result<Trace, String> {
        let flipped = Axis {
            is_downward: !axis.is_downward,
            ..axis
        };
        Trace::new(trials, axis).map_err(|why| match Trace::new(trials, flipped) {
            Ok(_) if axis.is_downward => "the jumps go down; leave out --y-down".into(),
            Ok(_) => "the jumps go down; add --y-down if y grows downward, as on a screen".into(),
            Err(_) => why,
        })
    }

    fn new(trials: &[Vec<Point>], axis: Axis) -> Result<Trace, String> {
        let (units, size) = (axis.units, axis.units.pixels_per_unit);
        let [xs, ys] = [|sample: &Point| sample.x, |sample: &Point| sample.y].map(|position| {
            trials
                .iter()
                .flatten()
                .filter_map(position)
                .collect::<Vec<f64>>()
        });
        let (x_error, stray, grain) = (
            grain(&xs).max(stray(&xs)) * size,
            stray(&ys) * size,
            grain(&ys) * size,
        );
        let scale = if axis.is_downward { -size } else { size };
        let upward = |at: &Point| Point {
            x: at.x.map(|x| x * size),
            y: at.y.map(|y| y * scale),
            ..*at
        };
        let trials: Vec<Vec<Point>> = trials
            .iter()
            .map(|trial| trial.iter().map(upward).collect())
            .collect();
        let mut cut = takes::Cut::default();
        for trial in &trials {
            cut.add(trial, grain);
        }
        if cut.takes.len() + cut.unfinished > MOST_JUMPS {
            return Err(format!(
                "it has more than {MOST_JUMPS} jumps, which is the limit"
            ));
        } else if cut.takes.is_empty() {
            return Err(match cut {
                takes::Cut { presses: 0, .. } => "the button is never down".into(),
                takes::Cut { unfinished: 0, .. } => format!(
                    "no press is followed by a rise of {MIN_RISE} px; if y isn't in pixels, give --pixels-per-unit"
                ),
                _ if cut.passes_the_limit => format!(
                    "no jump lands within {MOST_FRAMES} frames, which is the limit; record fewer frames a second"
                ),
                _ => "no jump comes down again; record each one until it has landed".into(),
            });
        }
        let mut notes = Vec::new();
        if cut.unfinished > 0 {
            let limit = if cut.passes_the_limit {
                format!(" within the limit of {MOST_FRAMES} frames")
            } else {
                String::new()
            };
            notes.push(format!(
                "jumps left out because they don't land{limit}: {}",
                cut.unfinished
            ));
        }
        if cut.takes.iter().any(|take| take.ground.is_guessed) {
            notes.push("the ground's level is inferred, because a trial shows no standing".into());
        }
        cut.takes.sort_by_cached_key(RecordedJump::order);
        let jitter = median(cut.takes.iter().filter_map(|take| take.ground.jitter)).unwrap_or(0.0);
        let sideways = (!xs.is_empty()).then_some((trials, x_error));
        Ok(Trace {
            takes: cut.takes,
            grain,
            stray,
            sideways,
            units,
            jitter,
            notes,
        })
    }

    fn stands(&self, take: &RecordedJump) -> bool {
        take.pace < STANDING_PACE + self.jitter
    }

    pub(crate) fn has_standing_jump(&self) -> bool {
        self.takes.iter().any(|take| self.stands(take))
    }

    /// Without the jumps that have a run-up, if it has both kinds.
    pub(crate) fn standing(&self) -> Option<Trace> {
        let takes: Vec<RecordedJump> = self
            .takes
            .iter()
            .filter(|take| self.stands(take))
            .cloned()
            .collect();
        (1..self.takes.len()).contains(&takes.len()).then(|| Trace {
            takes,
            ..self.clone()
        })
    }

    /// The size of a tracker's errors, in pixels, if it makes any.
    pub(crate) fn noise(&self) -> Option<f64> {
        (self.jitter > NOISY).then_some(self.jitter)
    }

    /// One arc for each hold, from jumps with one press where there are any.
    pub(crate) fn jumps(&self) -> Jumps {
        let is_plain = |take: &&RecordedJump| take.second_press().is_none();
        let mut takes: Vec<&RecordedJump> = self.takes.iter().filter(is_plain).collect();
        if takes.is_empty() {
            takes.extend(&self.takes);
        }
        let trials = match self.noise() {
            Some(noise) => noise::averaged(&takes, noise),
            None => takes
                .chunk_by(|a, b| a.hold == b.hold)
                .map(|same| same[0].trial())
                .collect(),
        };
        Jumps::new(trials).expect("a trace has a take")
    }
}

/// The largest part of a unit that every position is a multiple of: of a byte's fractions, or of the decimal places that
/// a 32-bit float has. It is 0 if they have more digits than that.
fn grain(positions: &[f64]) -> f64 {
    let decimals = (1..=f32::DIGITS).map(|places| 10f64.powi(places as i32));
    let fits = |parts: &f64| {
        let is_multiple = |at: &f64| tidy(at - (at * parts).round() / parts) == 0.0;
        positions.iter().all(is_multiple)
    };
    let fewest = powers_of_two(u8::BITS)
        .chain(decimals)
        .filter(fits)
        .reduce(f64::min);
    fewest.map_or(0.0, f64::recip)
}

fn stray(positions: &[f64]) -> f64 {
    FLOAT_SHARE
        * positions
            .iter()
            .fold(0.0, |largest, at| at.abs().max(largest))
}
