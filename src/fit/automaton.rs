//! Splitting arcs into the automaton's modes and fitting each (paper, §3.2.3 and §3.2.4).

pub(crate) mod svr;

use crate::model::arcs::{Jumps, Trial};
use crate::model::automaton::{Automaton, Mode};
use svr::Sample;

/// Entry speeds that spread less than this, in pixels a frame, are one speed seen through rounding.
/// Reset and multiplier then can't be told apart, and the multiplier is 0, as in the authors' table.
const ENTRY_SPREAD: f64 = 0.25;

/// A speed and a gravity need two frames.
const SHORTEST_MODE: usize = 2;

pub(crate) const MODE_NAMES: [&str; 3] = ["up_control", "up_fixed", "down"];

/// The frames on which a trial enters up-control, up-fixed, down and ground.
pub(crate) fn split(trial: &Trial, (min_hold, max_hold): (usize, usize)) -> [usize; 4] {
    let arc = &trial.arc;
    // A stair-step arc stays at its peak for some frames, and the apex is in their middle.
    let (first, last) = arc.plateau();
    let falls = (first + last) / 2 + 1;
    let held = if min_hold == max_hold { 0 } else { trial.hold.clamp(min_hold.min(max_hold), max_hold.max(min_hold)) };
    let fixed = (arc.takeoff + held).min(falls);
    [arc.takeoff, fixed, falls.max(fixed + SHORTEST_MODE), arc.landing()].map(|frame| frame.min(arc.landing()))
}

pub(crate) fn fit(jumps: &Jumps) -> Automaton {
    let holds = jumps.holds();
    let mut entry_speeds = vec![0.0; jumps.trials().len()];
    let [up_control, up_fixed, down] = [0, 1, 2].map(|index| {
        let spans: Vec<(&Trial, usize, usize)> = (jumps.trials().iter().map(|trial| (trial, split(trial, holds))))
            .map(|(trial, starts)| (trial, starts[index], starts[index + 1]))
            .collect();
        let mut mode = fit_mode(&spans, &entry_speeds);
        // Where a release brakes and the max hold doesn't, the two pooled can curve upward. The
        // automaton has one up-fixed mode, so it then describes the released jumps.
        let released = spans.iter().take_while(|(trial, ..)| trial.hold < holds.1).count();
        if index == 1 && mode.gravity < 0.0 && released > 0 {
            mode = fit_mode(&spans[..released], &entry_speeds[..released]);
        }
        for (speed, &(_, from, to)) in entry_speeds.iter_mut().zip(&spans).filter(|(_, span)| span.2 > span.1) {
            *speed = mode.speed(*speed, (to - from) as f64);
        }
        mode
    });
    let up_control = jumps.has_control().then_some(up_control);
    Automaton { min_hold: holds.0 as u32, max_hold: holds.1 as u32, up_control, up_fixed, down }
}

fn fit_mode(spans: &[(&Trial, usize, usize)], entry_speeds: &[f64]) -> Mode {
    let (slowest, fastest) = entry_speeds.iter().fold((f64::MAX, f64::MIN), |(lo, hi), &v| (lo.min(v), hi.max(v)));
    let varies = f64::from(u8::from(fastest - slowest >= 2.0 * ENTRY_SPREAD));
    let mut samples = Vec::new();
    for (&(trial, from, to), entry_speed) in spans.iter().zip(entry_speeds) {
        let heights = &trial.arc.heights;
        let Some(entry_height) = from.checked_sub(1).map_or(Some(0), |before| heights[before]) else { continue };
        // The frame of entry is a sample too, which lets a mode of two frames be fitted.
        let rises = (from..to).map(|frame| heights[frame].map(|height| height - entry_height));
        for (t, rise) in (0..).map(f64::from).zip(std::iter::once(Some(0)).chain(rises)) {
            let features = [t, -t * t / 2.0, varies * entry_speed * t];
            samples.extend(rise.map(|rise| Sample { features, target: rise.into() }));
        }
    }
    let [reset, gravity, multiplier] = svr::fit(samples).map(|weight| (weight * 1e4).round() / 1e4);
    Mode { reset, multiplier, gravity }
}

/// The automaton's heights for a trial, frame by frame, from its own state alone.
pub(crate) fn fitted(automaton: &Automaton, trial: &Trial) -> Vec<f64> {
    let held = trial.hold.max(automaton.min_hold as usize).min(automaton.max_hold as usize);
    let modes = [(automaton.up_control, 1, held), (Some(automaton.up_fixed), SHORTEST_MODE, usize::MAX)];
    let frames = trial.arc.heights.len();
    let (mut heights, mut speed) = (vec![0.0; trial.arc.takeoff], 0.0);
    for (mode, shortest, longest) in modes.into_iter().chain([(Some(automaton.down), usize::MAX, usize::MAX)]) {
        let Some(mode) = mode else { continue };
        // A mode with no gravity and no time limit would never reach its apex.
        let ends = mode.gravity > 0.0 || longest < usize::MAX;
        let rising = |t: &usize| *t <= shortest || ends && mode.speed(speed, *t as f64 - 0.5) > 0.0;
        let length = (1..=longest).take_while(rising).take(frames - heights.len()).count();
        let entry = heights.last().copied().unwrap_or(0.0);
        heights.extend((1..=length).map(|t| (entry + mode.rise(speed, t as f64)).max(0.0)));
        speed = mode.speed(speed, length as f64);
    }
    heights
}

/// Over every airborne frame of every trial, in pixels.
pub(crate) fn rmse(automaton: &Automaton, jumps: &Jumps) -> f64 {
    let errors = jumps.trials().iter().flat_map(|trial| {
        let fitted = fitted(automaton, trial);
        trial.arc.airborne().map(move |(frame, height)| (fitted[frame] - f64::from(height)).powi(2))
    });
    let (sum, count) = errors.fold((0.0, 0.0), |(sum, count), error| (sum + error, count + 1.0));
    ((sum / f64::max(count, 1.0)).sqrt() * 1e3).round() / 1e3
}
