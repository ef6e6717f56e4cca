//! The input that a rule is first fitted to, and the other input on which a model's landings are checked.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::reading::takeoff;
use super::take::{Meddling, Script, Take};
use crate::model::LONGEST_JUMP;
use crate::observe::player::LONGEST_HOLD;

/// The points of a rise that stand for all of it, where an experiment changes the button or the speed.
pub(crate) const POINTS: usize = 5;
pub(super) const RANDOM_SCRIPTS: usize = 12;

/// The held jump's ticks of take-off, apex and landing.
fn landmarks(held: &Take) -> (usize, usize, usize) {
    held.arc.as_ref().map_or((0, 0, 0), |arc| {
        (arc.takeoff, arc.plateau().0, arc.landing())
    })
}

/// From just after the take-off to the apex.
fn points(held: &Take) -> impl Iterator<Item = usize> {
    let (takeoff, apex, _) = landmarks(held);
    (0..POINTS).map(move |point| takeoff + 1 + (apex - takeoff) * point / (POINTS - 1))
}

/// A release at each point, with a second press at once and another that comes in the fall.
pub(super) fn second_presses(held: &Take) -> Vec<Script> {
    let (_, apex, landing) = landmarks(held);
    let both = |release: usize| {
        [release + 1, apex.midpoint(landing).max(release + 2)]
            .map(|again| Script::presses([0..release, again..landing.max(again + 1)]))
    };
    points(held).flat_map(both).collect()
}

/// A fall with no floor, from the highest jump's apex.
pub(super) fn long_fall(held: &Take, height: f64) -> Script {
    Script {
        meddling: Meddling::InOpenAir {
            height,
            ticks: LONGEST_JUMP,
        },
        ..Script::hold(landmarks(held).1 + 1)
    }
}

/// Early and late ticks with each other's speeds, which tells a timer from a speed threshold.
pub(super) fn swapped_speeds(held: &Take) -> Vec<Script> {
    let first = takeoff(held).unwrap_or(0) + 2;
    let points: Vec<usize> = points(held)
        .map(|tick| (tick - 2.min(tick)).max(first))
        .collect();
    let mut scripts = Vec::new();
    for (&tick, &like) in points.iter().zip(points.iter().rev()) {
        if let Some((to, _)) = held
            .ticks
            .get(tick.max(like))
            .and_then(|_| held.ticks[like].speed)
        {
            let meddling = Meddling::Speed { tick, to };
            scripts.extend([tick, LONGEST_HOLD].map(|hold| Script {
                meddling,
                ..Script::hold(hold)
            }));
        }
    }
    scripts
}

/// Presses of any length at any time in a jump, after any of these `waits`.
pub(super) fn random(held: &Take, waits: usize) -> Vec<Script> {
    let (takeoff, apex, landing) = landmarks(held);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let script = |number: usize| {
        let mut presses = Vec::from_iter(Some(0..random.gen_range(1..=apex + 1)));
        for _ in 0..number % POINTS {
            // A press before the take-off would be a jump's first.
            let start = presses[presses.len() - 1].end.max(takeoff + 1)
                + random.gen_range(1..=landing / POINTS + 1);
            presses.push(start..start + random.gen_range(1..=landing / POINTS + 1));
        }
        Script {
            wait: number % waits,
            presses,
            meddling: Meddling::Under(f64::from(held.peak()) + 1.0),
        }
    };
    (0..RANDOM_SCRIPTS).map(script).collect()
}
