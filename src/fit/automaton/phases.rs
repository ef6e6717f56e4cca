//! A game that skips one frame in every few gives other arcs when the press comes a frame later. Fitted to the arcs of
//! every such *phase* at once, its parameters don't depend on when the start happens to end.

use crate::model::Clock;
use crate::model::arcs::{JumpArc, Jumps, Trial};

/// The jumps as they would be in each phase, or just as they are if no frames are skipped.
pub(super) fn all(jumps: &Jumps) -> Vec<Jumps> {
    let changes = |trial: &Trial| {
        let before = std::iter::once(&Some(0)).chain(&trial.arc.heights);
        let changed = |(before, now): (&Option<i32>, &Option<i32>)| {
            before.zip(*now).is_some_and(|(a, b)| a != b)
        };
        // A landing may be drawn on a frame with no tick, and a take-off never is.
        let mut changes: Vec<bool> = before.zip(&trial.arc.heights).map(changed).collect();
        changes[trial.arc.takeoff] = true;
        changes.truncate(trial.arc.landing());
        changes
    };
    let clock = Clock::of_changes(&jumps.trials().iter().map(changes).collect::<Vec<_>>());
    if clock.skip_every == 0 {
        return vec![jumps.clone()];
    }
    let by_tick = |trial: &Trial| {
        let JumpArc { heights, takeoff } = &trial.arc;
        let is_kept = |&frame: &usize| clock.ticks_on(frame) || frame == trial.arc.landing();
        let heights = (0..heights.len())
            .filter(is_kept)
            .map(|frame| heights[frame])
            .collect();
        Trial {
            hold: ticks(clock, trial.hold),
            arc: JumpArc {
                heights,
                takeoff: ticks(clock, *takeoff),
            },
        }
    };
    let trials: Vec<Trial> = jumps.trials().iter().map(by_tick).collect();
    let in_phase = |first| {
        let clock = Clock::skipping(clock.skip_every, first);
        let trial = |hold| {
            let same = trials
                .iter()
                .find(|trial| trial.hold == ticks(clock, hold))?;
            Some(Trial {
                hold,
                arc: same.arc.in_frames(clock),
            })
        };
        Jumps::new((1..=jumps.longest().hold + 1).filter_map(trial).collect())
    };
    (0..clock.skip_every).filter_map(in_phase).collect()
}

fn ticks(clock: Clock, frames: usize) -> usize {
    (0..frames).filter(|&frame| clock.ticks_on(frame)).count()
}
