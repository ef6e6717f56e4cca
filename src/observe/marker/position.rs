//! The variable that a press moves gradually, that keeps what is written to it, and that then moves the picture.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::spot::{FRAMES, Parting, Press, Spot};
use crate::machine::{Buttons, Console, Rect};
use crate::observe::player::FEWEST_STEPS;
use crate::observe::ram::MOST_PROOFS;
use crate::observe::ram::{Axis, Columns, Variable};
use crate::support::lanes;

/// A body that curls up, or a fall that the press ends, goes the other way first.
const MOST_STEPS_BACK: usize = 2;
/// It rises, falls, and may do so again. A sound's samples, of which there are thousands, turn all the time.
const MOST_TURNS: usize = 4;

/// Candidates share the spots that are this many frames apart.
const SPOTS_APART: usize = 3;
/// The share of its way from which a press has shown nearly all that it does.
pub(super) const NEAR_THE_END: f64 = 0.85;
/// The points of its way at which a candidate is written. A camera seldom follows the first part.
const SHARES: [f64; 3] = [0.5, 0.2, NEAR_THE_END];
/// Units to a pixel, beside the powers of two.
const DECIMAL: [u32; 3] = [10, 100, 1000];

/// The run with no press.
pub(super) struct Unpressed<'a> {
    console: &'a Console,
    columns: Columns,
}

impl Unpressed<'_> {
    pub(super) fn new(console: &Console) -> Unpressed<'_> {
        Unpressed {
            console,
            columns: Columns::record(console, FRAMES, |_| Buttons::NONE),
        }
    }
}

/// The running total.
pub(super) fn path(moves: &[f64]) -> Vec<f64> {
    let total = |sum: &mut f64, moved: &f64| {
        *sum += moved;
        Some(*sum)
    };
    moves.iter().scan(0.0, total).collect()
}

pub(super) struct Proven {
    pub position: Variable,
    pub press: Press,
    /// The figure that a write moved on screen, unless it moved only the scenery.
    pub seen: Option<Rect>,
    /// The press moves it at one speed all the way.
    pub is_even: bool,
}

/// A number that the press takes some way.
struct Candidate {
    /// In its own units.
    variable: Variable,
    reach: f64,
    /// The frames by which it has gone each of the [`SHARES`].
    frames: [usize; 3],
    /// It moves without the press too, or counts by ones.
    doubts: (bool, bool),
    /// How often it changes its way.
    turns: usize,
    is_even: bool,
}

impl Candidate {
    fn new(
        variable: Variable,
        pressed: &Columns,
        control: &Columns,
        way: f64,
    ) -> Option<Candidate> {
        let steps: Vec<f64> = pressed
            .moves(&variable)
            .iter()
            .map(|moved| moved * way)
            .collect();
        let ways: Vec<bool> = steps
            .iter()
            .filter(|&&step| step != 0.0)
            .map(|&step| step > 0.0)
            .collect();
        let turns = ways.windows(2).filter(|pair| pair[0] != pair[1]).count();
        if turns > MOST_TURNS {
            return None;
        }
        let path = path(&steps);
        // The first top, since a second jump may go higher.
        let reach = path.iter().copied().fold(0.0, f64::max);
        let top = path.iter().position(|&at| at >= reach * NEAR_THE_END)?;
        let steps = &steps[..=top];
        let [onward, back] =
            [1.0, -1.0].map(|way| steps.iter().filter(|&&step| step * way > 0.0).count());
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);

        if onward < FEWEST_STEPS
            || back > MOST_STEPS_BACK.min(onward / FEWEST_STEPS)
            || longest > reach / 2.0
        {
            return None;
        }
        let is_even = steps
            .iter()
            .all(|&step| step == 0.0 || step.abs() == longest);
        let unpressed = control.moves(&variable);
        if unpressed[..=top].iter().sum::<f64>() * way > reach / 2.0 {
            return None;
        }
        let drifts = self::path(&unpressed).iter().any(|at| at.abs() > longest);
        let frames = SHARES.map(|share| {
            path.iter()
                .position(|&at| at >= reach * share)
                .unwrap_or(top)
        });
        Some(Candidate {
            variable,
            reach,
            frames,
            doubts: (drifts, longest <= 1.0),
            turns,
            is_even,
        })
    }

    /// The largest power of two that takes it no more than half way back from this share of its way.
    fn step_back(&self, share: f64) -> f64 {
        (self.reach * share.min(SHARES[0]) / 2.0)
            .max(2.0)
            .log2()
            .floor()
            .exp2()
    }

    /// Its units to a pixel, by writes that take it back from a few points of its way.
    fn scale(&self, spots: &mut Spots, way: f64) -> Option<(u32, Parting)> {
        let (mut votes, mut proofs) = (
            BTreeMap::<u32, usize>::new(),
            BTreeMap::<u32, Parting>::new(),
        );
        for (frame, share) in self.frames.into_iter().zip(SHARES) {
            let (spot, least) = (spots.at(frame), self.step_back(share));
            let first = spot.partings(&self.variable, -way * least);

            // A second amount, half way to the next power of two, has to move the picture in proportion.
            let more = least * 1.5;
            let second = spot.partings(&self.variable, -way * more);
            let trials = [(least, first), (more, second)];
            let scales = (0..=u16::BITS)
                .map(|bits| 1 << bits)
                .chain(DECIMAL)
                .filter(|&units| units == 1 || self.variable.page == 256);
            for units in scales.filter(|&units| least >= 2.0 * f64::from(units)) {
                let [first, second] = trials.each_ref().map(|(amount, partings)| {
                    let fits = |parting: &Parting| {
                        (f64::from(parting.pixels) - amount / f64::from(units)).abs() < 1.0
                    };
                    partings
                        .iter()
                        .copied()
                        .filter(fits)
                        .max_by_key(|parting| parting.weight())
                });
                *votes.entry(units).or_default() += first
                    .iter()
                    .chain(&second)
                    .map(|fit| fit.weight())
                    .sum::<usize>();
                if let Some((first, second)) = first.zip(second) {
                    // With no scenery in motion, there is only one way to read a picture.
                    if first.scrolled == 0 && second.scrolled == 0 && units.is_power_of_two() {
                        return Some((units, first));
                    }
                    let proof = proofs.entry(units).or_insert(first);
                    *proof = std::cmp::max_by_key(first, *proof, |parting| parting.weight());
                }
            }
        }
        // Scenery in the distance moves less than the ground, and so makes a pixel seem to take more units.
        let most = proofs.keys().map(|units| votes[units]).max()?;
        let likely = proofs
            .into_iter()
            .filter(|(units, _)| 2 * votes[units] > most);
        likely.min_by_key(|&(units, _)| (!units.is_power_of_two(), units))
    }
}

/// The spots along one press, each made when it is first wanted.
struct Spots<'a> {
    console: &'a Console,
    press: Press,
    made: BTreeMap<usize, Arc<Spot>>,
}

impl Spots<'_> {
    fn at(&mut self, frame: usize) -> Arc<Spot> {
        let frame = frame.next_multiple_of(SPOTS_APART);
        if !self.made.contains_key(&frame) {
            let nearest = self.made.range(..frame).next_back();
            let (from, mut console) = nearest.map_or((0, self.console.clone()), |(&at, spot)| {
                (at, spot.console.clone())
            });
            for frame in from..frame {
                console.step(self.press.on(frame));
            }
            self.made
                .insert(frame, Spot::new(console, self.press, frame).into());
        }
        self.made[&frame].clone()
    }
}

/// The likeliest first.
pub(super) fn find(control: &Unpressed, press: Press) -> Vec<Proven> {
    let (pressed, words, way) = (
        Columns::record(control.console, FRAMES, |frame| press.on(frame)),
        control.console.hardware.words,
        press.way().into(),
    );
    let either_way = |window: Variable| {
        [-1, 1].map(|sign| Variable {
            sign,
            ..window.clone()
        })
    };
    let readings = pressed
        .windows(FEWEST_STEPS, &control.console.hardware)
        .into_iter()
        .flat_map(either_way);
    let mut candidates: Vec<Candidate> = readings
        .filter_map(|variable| Candidate::new(variable, &pressed, &control.columns, way))
        .collect();
    candidates.sort_by_key(
        |Candidate {
             doubts,
             turns,
             variable,
             ..
         }| {
            (
                doubts.0,
                *turns > 2,
                doubts.1 && press.axis == Axis::Y,
                variable.bytes.len(),
            )
        },
    );
    candidates.truncate(MOST_PROOFS);

    let mut spots = Spots {
        console: control.console,
        press,
        made: BTreeMap::new(),
    };
    // Most are copies or counters, whose first write changes nothing in the picture.
    let trials = candidates
        .into_iter()
        .map(|candidate| (spots.at(candidate.frames[0]), candidate));
    let shown = lanes::map(trials, |(spot, candidate)| {
        let amount = -way * candidate.step_back(SHARES[0]);
        let is_shown = spot.changes(&candidate.variable, amount).next().is_some();
        is_shown.then_some(candidate)
    });
    let mut proven: Vec<_> = shown
        .into_iter()
        .flatten()
        .filter_map(|candidate| Some((candidate.scale(&mut spots, way)?, candidate)))
        .collect();
    // A camera or a companion goes no further than the player.
    let merit = |((units, parting), candidate): &((u32, Parting), Candidate)| {
        (
            parting.is_seen(),
            !candidate.doubts.0,
            (candidate.reach / f64::from(*units) / 2.0).round() as i64,
            std::cmp::Reverse(*units),
        )
    };
    proven.sort_by_key(|one| std::cmp::Reverse(merit(one)));
    let whole = |((units, parting), candidate): ((u32, Parting), Candidate)| Proven {
        is_even: candidate.is_even,
        position: pressed.whole_position(
            Variable {
                units,
                ..candidate.variable
            },
            words,
        ),
        press,
        seen: parting.rect.filter(|_| parting.is_seen()),
    };
    let mut found: Vec<Proven> = proven.into_iter().map(whole).collect();
    found.dedup_by(|a, b| a.position == b.position);
    found
}
