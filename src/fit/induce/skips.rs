//! Whether letting go moves a jump on to a later tick of the jump that is held.

use std::collections::BTreeMap;

use super::conditions::TICK_COST;
use super::{PART_COST, Transition};

use crate::model::{Button, Skip};

/// The skip under which the released jumps best follow the held one, and its cost. `None` unless it accounts for most of
/// their differences.
pub(super) fn suggest(samples: &[Transition]) -> Option<(Skip, f64)> {
    let mut held = BTreeMap::new();
    for sample in samples.iter().filter(|sample| sample.moment.unbroken) {
        held.entry(sample.moment.tick).or_insert(sample.result);
    }
    let differs = |sample: &&Transition| {
        let expected = held.get(&sample.moment.tick);
        !sample.moment.unbroken && expected.is_some_and(|&speed| speed != sample.result)
    };
    let released = samples.iter().filter(|sample| !sample.moment.unbroken);
    let first_release = released.map(|sample| sample.moment.tick).min()?;
    let first_difference = samples
        .iter()
        .filter(differs)
        .map(|sample| sample.moment.tick)
        .min()?;
    let has_least_hold = first_difference > first_release;

    // A skip ends the rise, so it goes no further than the first tick of the fall.
    let apex = held
        .iter()
        .find(|(_, speed)| **speed < 0.0)
        .map(|(&tick, _)| tick);
    let last = apex.or(held.keys().next_back().copied())?;
    let mut best = None;
    let mut fewest = samples.iter().filter(differs).count().div_ceil(2);
    for to_tick in first_difference + 1..=last {
        for button in [Button::Released, Button::Broken] {
            let skip = Skip {
                button,
                from_tick: if has_least_hold { first_difference } else { 0 },
                to_tick,
            };
            let differences = retimed(samples, skip).iter().filter(differs).count();
            if differences < fewest {
                fewest = differences;
                best = Some(skip);
            }
        }
    }
    let numbers = if has_least_hold { 2.0 } else { 1.0 };
    Some((best?, PART_COST + numbers * TICK_COST))
}

/// The samples with the ticks that an update with this skip gives its phases.
pub(super) fn retimed(samples: &[Transition], skip: Skip) -> Vec<Transition> {
    let mut samples = samples.to_vec();
    for trial in samples.chunk_by_mut(|a, b| a.trial == b.trial) {
        let mut skipped = 0;
        for sample in trial {
            sample.moment = skip.apply(sample.moment, &mut skipped);
        }
    }
    samples
}
