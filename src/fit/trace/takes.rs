//! Cutting a trial into jumps.

use super::MOST_JUMPS;
use super::ground::{self, DEVIATIONS, Ground, REST_SAMPLES, STILL_SAMPLES};
use crate::model::arcs::{JumpArc, MIN_RISE, Trial};
use crate::model::flight::Flight;
use crate::model::{Point, Program, tidy};

/// A jump that hasn't landed after this many frames is left out.
pub(super) const MOST_FRAMES: usize = 1200;
/// A press that hasn't lifted the character after this many frames was ignored.
const LONGEST_DELAY: usize = Program::IGNORED_AFTER as usize;
/// The samples that show how fast a jump's run-up is.
const PACE_SAMPLES: usize = 5;
/// What the arithmetic of a 32-bit float strays by over a jump, in pixels.
pub(super) const FLOAT_ERROR: f64 = 1e-3;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct RecordedJump {
    /// Frames of the first press, which may outlast the jump.
    pub hold: usize,
    /// From the press through the landing. Where the trace doesn't say, it is as on the frame before.
    pub buttons: Vec<bool>,
    /// The first frame on which a gap in the trace may hide a change of the button.
    pub first_doubt: Option<usize>,
    /// Pixels above the ground, from the press to the first frame that shows the landing, without it.
    pub heights: Vec<Option<f64>>,
    /// On the frame that shows the landing, which in a trace with fractions may be just short of the ground.
    pub last_height: Option<f64>,
    pub arc: JumpArc,
    pub ground: Ground,
    /// Pixels that x moved on each of the last few frames before the press, whichever way. 0 if there is no x.
    pub pace: f64,
    /// Pixels from where the press found the character, from the press through the landing.
    pub distances: Vec<Option<f64>>,
}

impl RecordedJump {
    pub(super) fn second_press(&self) -> Option<usize> {
        (self.hold..self.heights.len()).find(|&frame| self.buttons[frame])
    }

    pub(super) fn trial(&self) -> Trial {
        Trial {
            hold: self.hold,
            arc: self.arc.clone(),
        }
    }

    /// By hold, then the best recorded first, and never by its place in the file.
    pub(super) fn order(&self) -> impl Ord + use<> {
        let unseen = self
            .heights
            .iter()
            .filter(|height| height.is_none())
            .count();
        let bits: Vec<Option<u64>> = self
            .heights
            .iter()
            .map(|height| height.map(f64::to_bits))
            .collect();
        (
            self.hold,
            self.first_doubt.is_some(),
            unseen,
            self.buttons.clone(),
            bits,
            self.pace.to_bits(),
        )
    }
}

#[derive(Default)]
pub(super) struct Cut {
    pub takes: Vec<RecordedJump>,
    pub presses: usize,
    /// Jumps that never come down.
    pub unfinished: usize,
    /// One of those was recorded for longer than a jump may last.
    pub passes_the_limit: bool,
}

fn positions(samples: &[Point]) -> Vec<f64> {
    samples.iter().filter_map(|sample| sample.y).collect()
}

impl Cut {
    /// Adds every jump of a trial whose positions are multiples of `grain`. It stops once there are too many.
    pub(super) fn add(&mut self, trial: &[Point], grain: f64) {
        let mut held = false;
        let mut is_press = |at: &usize| {
            let now = trial[*at].button.unwrap_or(held);
            !std::mem::replace(&mut held, now) && now
        };
        let presses: Vec<usize> = (0..trial.len()).filter(|at| is_press(at)).collect();
        self.presses += presses.len();
        // The first sample that is no part of an earlier jump's flight.
        let mut free = 0;
        for (number, &press) in presses.iter().enumerate() {
            if press < free || self.takes.len() + self.unfinished > MOST_JUMPS {
                continue;
            }
            let within = |frames: usize| {
                press
                    + trial[press..]
                        .partition_point(|sample| sample.frame - trial[press].frame < frames as i64)
            };
            let next = presses.get(number + 1).copied().unwrap_or(trial.len());
            let before = positions(&trial[free.max(press.saturating_sub(REST_SAMPLES))..press]);
            let after = positions(&trial[press..within(MOST_FRAMES).min(next)]);
            let Some(mut ground) = ground::find(&before, &after) else {
                continue;
            };
            if grain >= 1.0 {
                ground.level = (ground.level / grain).round() * grain;
            }
            // A rise that starts after the next press is that one's.
            let rises = |y: f64| {
                y - ground.level >= f64::from(MIN_RISE) + DEVIATIONS * ground.jitter.unwrap_or(0.0)
            };
            if !trial[press..within(LONGEST_DELAY).min(next)]
                .iter()
                .any(|sample| sample.y.is_some_and(rises))
            {
                continue;
            }
            let is_seen = press == 0
                || trial[press - 1].button.is_some()
                    && trial[press - 1].frame + 1 == trial[press].frame;
            match take(&trial[press..within(MOST_FRAMES)], ground) {
                Some(take) => {
                    free = within(take.heights.len());
                    let (pace, distances) = sideways(trial, press, within(take.heights.len() + 1));
                    let first_doubt = if is_seen { take.first_doubt } else { Some(0) };
                    self.takes.push(RecordedJump {
                        first_doubt,
                        pace,
                        distances,
                        ..take
                    });
                }
                None => {
                    free = within(MOST_FRAMES);
                    self.unfinished += 1;
                    self.passes_the_limit |= free < trial.len();
                }
            }
        }
    }
}

/// The pace and the distances of the jump whose samples are `press..end`.
fn sideways(trial: &[Point], press: usize, end: usize) -> (f64, Vec<Option<f64>>) {
    let seen = |sample: &Point| Some((sample.frame, sample.x?));
    // A trial that begins with its press shows the pace only after it.
    let first = press.saturating_sub(PACE_SAMPLES);
    let around: Vec<(i64, f64)> = trial[first..press.max(PACE_SAMPLES).min(end)]
        .iter()
        .filter_map(seen)
        .collect();
    let [from, .., to] = around[..] else {
        return (0.0, Vec::new());
    };
    let speed = (to.1 - from.1) / (to.0 - from.0) as f64;
    let origin = to.1 + speed * (trial[press].frame - 1 - to.0) as f64;
    let mut distances = vec![None; (trial[end - 1].frame - trial[press].frame) as usize + 1];
    for (frame, x) in trial[press..end].iter().filter_map(seen) {
        distances[(frame - trial[press].frame) as usize] = Some((x - origin).abs());
    }
    (speed.abs(), distances)
}

/// The jump that starts with the first sample's press, if it lands.
fn take(samples: &[Point], ground: Ground) -> Option<RecordedJump> {
    let frames = (samples.last()?.frame - samples[0].frame) as usize + 1;
    let (mut known, mut heights) = (vec![None; frames], vec![None; frames]);
    let jitter = ground.jitter.unwrap_or(0.0);
    let level = |y: f64| {
        if (y - ground.level).abs() <= (DEVIATIONS * jitter).max(FLOAT_ERROR) {
            0.0
        } else {
            y - ground.level
        }
    };
    for sample in samples {
        let frame = (sample.frame - samples[0].frame) as usize;
        (known[frame], heights[frame]) = (sample.button, sample.y.map(level));
    }
    let mut buttons: Vec<bool> = Vec::new();
    for now in &known {
        buttons.push(now.unwrap_or(buttons.last() != Some(&false)));
    }
    let hold = buttons.iter().take_while(|&&held| held).count();
    let whole = |height: f64| if jitter > super::NOISY { height.round() } else { tidy(height).floor() } as i32;
    let mut pixels: Vec<Option<i32>> = heights.iter().map(|height| height.map(whole)).collect();
    let mut arc = Flight::read(&pixels, hold).arc().cloned().or_else(|| {
        // A recording stops soon after a landing on a platform, or just short of one on the ground.
        let seen: Vec<f64> = heights.iter().flatten().copied().collect();
        let (rest, samples) = ground::rest(&seen)?;
        let has_fallen = seen
            .iter()
            .any(|height| height - rest.level >= f64::from(MIN_RISE));
        let end = match seen[..] {
            [.., before, last] if 2.0 * last - before < 1.0 => 0,
            _ if samples >= STILL_SAMPLES && has_fallen => whole(rest.level),
            _ => return None,
        };
        pixels.extend([Some(end); LONGEST_DELAY]);
        Flight::read(&pixels, hold.min(frames)).arc().cloned()
    })?;
    let last_height = heights.get(arc.landing()).copied().flatten();
    heights.resize(arc.landing(), None);
    buttons.resize(arc.landing() + 1, false);
    let changes = |frame: &usize| {
        buttons[*frame] != buttons[frame - 1] && known.get(frame - 1).is_none_or(Option::is_none)
    };
    let last_known = |frame: usize| {
        known[..frame.min(frames)]
            .iter()
            .rposition(Option::is_some)
            .unwrap_or(0)
    };
    let first_doubt = (1..buttons.len())
        .find(changes)
        .map(|frame| last_known(frame) + 1);
    extend_over_gaps(&mut arc, &heights);
    Some(RecordedJump {
        hold,
        buttons,
        first_doubt,
        heights,
        last_height,
        arc,
        ground,
        pace: 0.0,
        distances: Vec::new(),
    })
}

/// Where the take-off or the landing fell in a gap, puts it where the nearest two heights lead.
fn extend_over_gaps(arc: &mut JumpArc, heights: &[Option<f64>]) {
    let at = |frame: usize| heights.get(frame).copied().flatten();
    // The line through two heights passes above an arc, by less than this share of their difference.
    const CURVE: f64 = 0.3;
    let is_airborne = |near: usize, far: usize, frames: usize| {
        let step = at(far).zip(at(near)).map(|(far, near)| (far - near, near));
        step.is_some_and(|(step, near)| near - step * frames as f64 > CURVE * step.abs())
    };
    let first = arc.takeoff;
    while arc.takeoff > 0
        && at(arc.takeoff - 1).is_none()
        && is_airborne(first, first + 1, first + 1 - arc.takeoff)
    {
        arc.takeoff -= 1;
        arc.heights[arc.takeoff] = None;
    }
    let Some(last) = heights
        .iter()
        .rposition(Option::is_some)
        .filter(|&last| last > first && arc.level() == 0)
    else {
        return;
    };
    if at(last - 1).is_some()
        && let Some(landing) =
            (last + 1..arc.landing()).find(|frame| !is_airborne(last, last - 1, frame - last))
    {
        arc.heights.truncate(landing);
        arc.heights.push(Some(0));
    }
}
