//! The variable that a press moves gradually, that keeps what is written to it, and that then moves the picture.

use std::collections::BTreeMap;

use super::spot::{Parting, Press, Spot};
use crate::machine::{Buttons, Console};
use crate::observe::ram::{Axis, Columns, Variable};

/// Long enough for a wind-up and several ticks of a game at 20 Hz.
const FRAMES: usize = 32;
/// A position passes through several values. A flag or a speed gets there at once.
const FEWEST_STEPS: usize = 4;
/// A body that curls up, or a fall that the press ends, goes the other way first.
const MOST_STEPS_BACK: usize = 2;
/// It rises, falls, and may do so again. A sound's samples, of which there are thousands, turn all the time.
const MOST_TURNS: usize = 4;
/// Copies of a position are many, and so are the counters that a sound starts.
const MOST_PROOFS: usize = 48;
/// Candidates share the spots that are this many frames apart.
const SPOTS_APART: usize = 3;
/// Units to a pixel, beside the powers of two.
const DECIMAL: [u32; 3] = [10, 100, 1000];

/// The run with no press.
pub(super) struct Control<'a> {
    console: &'a Console,
    columns: Columns,
}

impl Control<'_> {
    pub(super) fn new(console: &Console) -> Control<'_> {
        Control { console, columns: Columns::record(console, FRAMES, |_| Buttons::NONE) }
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
    /// A write moved a figure on screen, and not only the scenery.
    pub is_seen: bool,
}

/// A number that the press takes some way.
struct Candidate {
    /// In its own units.
    variable: Variable,
    reach: f64,
    /// The frame by which it is half way.
    frame: usize,
    /// It moves without the press too, or counts by ones.
    doubts: (bool, bool),
    /// How often it changes its way.
    turns: usize,
}

impl Candidate {
    fn new(variable: Variable, pressed: &Columns, control: &Columns, way: f64) -> Option<Candidate> {
        let steps: Vec<f64> = pressed.moves(&variable).iter().map(|moved| moved * way).collect();
        let ways: Vec<bool> = steps.iter().filter(|&&step| step != 0.0).map(|&step| step > 0.0).collect();
        let turns = ways.windows(2).filter(|pair| pair[0] != pair[1]).count();
        if turns > MOST_TURNS {
            return None;
        }
        let path = path(&steps);
        // The first top, since a second jump may go higher.
        let reach = path.iter().copied().fold(0.0, f64::max);
        let top = path.iter().position(|&at| at >= reach * 0.9)?;
        let steps = &steps[..=top];
        let [onward, back] = [1.0, -1.0].map(|way| steps.iter().filter(|&&step| step * way > 0.0).count());
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);
        if onward < FEWEST_STEPS || back > MOST_STEPS_BACK.min(onward / FEWEST_STEPS) || longest > reach / 2.0 {
            return None;
        }
        let unpressed = control.moves(&variable);
        if unpressed[..=top].iter().sum::<f64>() * way > reach / 2.0 {
            return None;
        }
        let drifts = self::path(&unpressed).iter().any(|at| at.abs() > reach / 8.0);
        let frame = path.iter().position(|&at| at >= reach / 2.0)?;
        Some(Candidate { variable, reach, frame, doubts: (drifts, longest <= 1.0), turns })
    }

    /// Its units to a pixel, by two writes that take it some of the way back.
    fn scale(&self, spot: &Spot, way: f64) -> Option<(u32, Parting)> {
        let least = (self.reach / 6.0).max(2.0).log2().round().exp2();
        let first = Some(spot.partings(&self.variable, -way * least)).filter(|partings| !partings.is_empty())?;
        let second = spot.partings(&self.variable, -way * least * 1.5);
        let shown = |units: u32| {
            let fitting = |partings: &[Parting], amount: f64| {
                let fits = |parting: &Parting| (f64::from(parting.pixels) - amount / f64::from(units)).abs() < 1.0;
                partings.iter().copied().filter(fits).max_by_key(|parting| parting.is_seen())
            };
            (least >= 2.0 * f64::from(units)).then_some(())?;
            Some((units, fitting(&second, least * 1.5).and(fitting(&first, least))?))
        };
        // Scenery in the distance moves less than the ground, and so makes a pixel seem to take more units.
        let best = |scales: Vec<u32>| scales.into_iter().filter_map(shown).min_by_key(|&(units, _)| units);
        best((0..=16).map(|bits| 1 << bits).collect()).or_else(|| best(DECIMAL.into()))
    }
}

pub(super) fn find(control: &Control, press: Press) -> Option<Proven> {
    let (pressed, words, way) = (
        Columns::record(control.console, FRAMES, |frame| press.on(frame)),
        control.console.hardware.words,
        press.way().into(),
    );
    let either_way = |window: Variable| [-1, 1].map(|sign| Variable { sign, ..window.clone() });
    let readings = pressed.windows(FEWEST_STEPS, words).into_iter().flat_map(either_way);
    let mut candidates: Vec<Candidate> =
        readings.filter_map(|variable| Candidate::new(variable, &pressed, &control.columns, way)).collect();
    candidates.sort_by_key(|Candidate { doubts, turns, variable, .. }| {
        (doubts.0, *turns > 2, doubts.1 && press.axis == Axis::Y, variable.bytes.len())
    });
    candidates.truncate(MOST_PROOFS);

    let mut at_frame = BTreeMap::<usize, Vec<Candidate>>::new();
    for candidate in candidates {
        at_frame.entry(candidate.frame.next_multiple_of(SPOTS_APART)).or_default().push(candidate);
    }
    let (mut console, mut proven) = (control.console.clone(), Vec::new());
    for (frame, candidates) in at_frame {
        (console.age() - control.console.age()..frame).for_each(|frame| _ = console.step(press.on(frame)));
        let spot = Spot::new(console.clone(), press, frame);
        proven.extend(candidates.into_iter().filter_map(|candidate| Some((candidate.scale(&spot, way)?, candidate))));
    }
    // A camera or a companion goes no further than the player.
    let merit = |((units, parting), candidate): &((u32, Parting), Candidate)| {
        (
            parting.is_seen(),
            !candidate.doubts.0,
            (candidate.reach / f64::from(*units) / 2.0).round() as i64,
            std::cmp::Reverse(*units),
        )
    };
    let ((units, parting), candidate) = proven.into_iter().rev().max_by_key(merit)?;
    let position = pressed.whole_position(Variable { units, ..candidate.variable }, words);
    Some(Proven { position, press, is_seen: parting.is_seen() })
}
