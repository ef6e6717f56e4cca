//! Arcs from a tracker. Taken one by one, its errors would pass for control of the jump's height.

use super::takes::RecordedJump;
use crate::model::arcs::Trial;
use crate::support::statistics::median_by;

/// Two takes of one arc differ by twice the noise's variance on average. Up to this many times it, they are one.
const SAME_ARC: f64 = 4.0;

fn mean_square_difference(a: &RecordedJump, b: &RecordedJump) -> f64 {
    let height = |take: &RecordedJump, frame: usize| {
        take.heights
            .get(frame)
            .copied()
            .unwrap_or(Some(take.arc.level().into()))
    };
    let frames = 0..a.heights.len().max(b.heights.len());
    let squares: Vec<f64> = frames
        .filter_map(|frame| Some((height(a, frame)? - height(b, frame)?).powi(2)))
        .collect();
    squares.iter().sum::<f64>() / squares.len().max(1) as f64
}

/// One trial for each hold, where takes that differ by no more than the noise share their mean arc.
pub(super) fn averaged(takes: &[&RecordedJump], noise: f64) -> Vec<Trial> {
    let mut groups: Vec<Vec<&RecordedJump>> = Vec::new();
    for &take in takes {
        let belongs = |group: &&mut Vec<&RecordedJump>| {
            let differences = group
                .iter()
                .map(|other| mean_square_difference(take, other));
            group[group.len() - 1].hold == take.hold
                || differences.sum::<f64>() <= SAME_ARC * noise * noise * group.len() as f64
        };
        match groups.last_mut().filter(belongs) {
            Some(group) => group.push(take),
            None => groups.push(vec![take]),
        }
    }
    let mut trials = Vec::new();
    for group in groups {
        let middle = |of: fn(&RecordedJump) -> usize| {
            *median_by(&group, |take| of(take) as f64).unwrap_or(&group[0])
        };
        let mut arc = middle(|take| take.arc.landing()).arc.clone();
        arc.takeoff = middle(|take| take.arc.takeoff)
            .arc
            .takeoff
            .min(arc.landing() - 1);
        for frame in 0..arc.landing() {
            let seen: Vec<f64> = group
                .iter()
                .filter_map(|take| *take.heights.get(frame)?)
                .collect();
            let mean = (!seen.is_empty())
                .then(|| (seen.iter().sum::<f64>() / seen.len() as f64).round() as i32);
            arc.heights[frame] = if frame < arc.takeoff { Some(0) } else { mean };
        }
        trials.extend(group.iter().map(|take| Trial {
            hold: take.hold,
            arc: arc.clone(),
        }));
    }
    trials.dedup();
    trials
}
