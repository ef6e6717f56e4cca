//! The smallest rule that explains recorded heights, with no help from RAM.
//!
//! A *shape* says which features a rule has, and its *template* is that rule with a *slot* for each
//! constant. The search grows shapes by least squares. Once it is fixed which phase applies on which
//! tick, every height is linear in the constants, so linear programs say whether a shape explains every
//! pixel and how far each constant can move.

mod descent;
mod observations;
mod region;
mod replay;
mod search;
mod shape;
mod simplex;
mod slot;
mod snap;
mod table;
mod template;
#[cfg(test)]
mod tests;

use super::notation::Units;
use crate::model::{Clock, Model, Recording, Rule};
use observations::Observations;
use shape::{Boost, CONSTANT, Moves, Shape};
pub(crate) use table::ends_unseen;

/// A rule may have fewer than this many, and one more for each so many heights in whole pixels. With more, a few short
/// arcs would be explained by luck.
const FEWEST_CONSTANTS: u32 = 4;
const HEIGHTS_PER_CONSTANT: f64 = 20.0;
/// A constant can say about as much as this many steps of a table.
const STEPS_PER_CONSTANT: u32 = 3;

/// The smallest rule that gives every height of every recording, with the range that they allow each constant.
pub(crate) fn fit(name: &str, frames_per_second: f64, recordings: &[Recording]) -> Option<Model> {
    let model = fit_on_any_clock(recordings, None, None)?;
    Some(Model {
        name: name.into(),
        frames_per_second,
        ..model
    })
}

/// Heights with their fractions, such as an engine logs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fractions<'a> {
    /// For each recording, frame by frame.
    pub heights: &'a [Vec<Option<f64>>],
    /// How far one may be from the truth.
    pub tolerance: f64,
}

/// As [`fit`], for a game that may compute in floating point. The recordings' heights are any `fractions` rounded down.
pub(crate) fn fit_engine(
    recordings: &[Recording],
    fractions: Option<Fractions>,
    units: Units,
) -> Option<Model> {
    fit_on_any_clock(recordings, fractions, Some(units))
}

fn fit_on_any_clock(
    recordings: &[Recording],
    fractions: Option<Fractions>,
    units: Option<Units>,
) -> Option<Model> {
    let mut clocks = vec![observations::clock(recordings, fractions), Clock::default()];
    clocks.dedup();
    clocks
        .into_iter()
        .find_map(|clock| smallest(&Observations::new(recordings, fractions, units, clock)?))
}

fn smallest(evidence: &Observations) -> Option<Model> {
    let plain = Shape::plain(evidence.first_rise);
    let mut best = table::whole(evidence).map(|(model, steps)| {
        // However short it is, it loses to a parabola with one more constant.
        let cost = (steps as u32 / STEPS_PER_CONSTANT * CONSTANT).max(plain.cost() + CONSTANT);
        (model, cost + CONSTANT / 2)
    });
    // Luck explains a finer height less often: each halving of its band counts as one more height.
    let (low, high) = evidence.band(0.0);
    let heights = evidence.distinct_heights() as f64 * (1.0 - (high - low).log2()).max(1.0);
    let affordable = (FEWEST_CONSTANTS + (heights / HEIGHTS_PER_CONSTANT) as u32) * CONSTANT;
    let improve = |root: Shape, best: Option<&(Model, u32)>| {
        let limit = best.map_or(affordable, |best| best.1.min(affordable));
        search::smallest(evidence, root, limit)
    };
    let root = Shape {
        moves: Moves::Down,
        ..plain
    };
    let rounded = evidence
        .may_be_rounded()
        .then(|| improve(root, best.as_ref()))
        .flatten();
    let unrounded = improve(plain, rounded.as_ref().or(best.as_ref()));
    best = match (rounded, unrounded) {
        // Moves that never dither are a coincidence unless they are rounded, so that reading wins a tie.
        (Some((model, cost)), Some((rival, less)))
            if cost - less <= root.cost() - plain.cost() && rounds(&model, evidence) =>
        {
            Some((allowing_for(model, &rival), cost))
        }
        (rounded, unrounded) => unrounded.or(rounded).or(best),
    };
    let left_on_release = |steps: usize| {
        let root = Shape {
            boost: Boost::Steps(steps),
            ..plain
        };
        // The table has used up the heights, and stands in for the take-off speed.
        search::smallest(evidence, root, (FEWEST_CONSTANTS + 1) * CONSTANT)
    };
    best.or_else(|| {
        table::held_lengths(evidence)
            .into_iter()
            .find_map(left_on_release)
    })
    .map(|best| best.0)
}

/// Whether its rounding changes any height.
fn rounds(model: &Model, evidence: &Observations) -> bool {
    let jump = model.jump.clone().map(|rule| Rule {
        rounding: None,
        ..rule
    });
    !evidence.is_explained_by(&Model {
        jump,
        ..model.clone()
    })
}

/// Widens a model's intervals to take in those of a rival that explains the same heights.
fn allowing_for(mut model: Model, rival: &Model) -> Model {
    for range in &mut model.intervals {
        if let Some(other) = rival
            .intervals
            .iter()
            .find(|other| other.constant == range.constant)
        {
            (range.low, range.high) = (range.low.min(other.low), range.high.max(other.high));
        }
    }
    model
}
