//! The steering that best gives some episodes. It changes one thing at a time.

use super::episode::Episode;
use super::steering::{NAMES, Steering, Values, numbers};
use crate::model::{AT_ONCE, AirControl, Body, Controls, Interval, Level, Mechanics, Model, Mover, Stance};

/// Moves are compared over this many ticks, so that one fault isn't counted again on every later tick.
const WINDOW: usize = 4;
/// What a pixel between the positions counts for, beside one between such moves.
const DRIFT: f64 = 0.1;
/// A change has to take this share off the loss, and this many pixels, or it may only be fitting an accident.
const GAIN: (f64, f64) = (0.06, 3.0);
/// A number that was pinned is the speed variable's. It gives way only where the position plainly moves otherwise.
const GAIN_OVER_A_PIN: f64 = 0.25;
/// A number that was pinned moves by at most this share. Episodes that ask for more are of something else.
const PLAY_IN_A_PIN: f64 = 0.25;
const MOST_CHANGES: usize = 14;
/// Where the model and the game are this many pixels apart about leaving the ground, an episode teaches no more.
const ALOFT: f64 = 6.0;

/// Each tick's controls, late and as they were, the stance that it began in, and the x that it left.
pub(super) type Lesson = Vec<([Controls; 2], Stance, f64)>;

struct Search<'a> {
    measured: &'a Mechanics,
    intervals: &'a [Interval],
    lessons: Vec<Lesson>,
    /// How far a recorded x may be from the truth.
    blur: f64,
}

/// `intervals` are widened to hold what it chooses.
pub(super) fn improve(model: &Model, intervals: &mut [Interval], episodes: &[Episode], blur: f64) -> Mechanics {
    let measured = &model.mechanics;
    let Some(walk) = measured.walk else { return measured.clone() };
    let lessons = episodes.iter().map(|episode| lesson(model, episode)).collect();
    let search = Search { measured, intervals, lessons, blur };
    let run = measured.run.unwrap_or(walk);
    let gaits = [walk, run, measured.air.unwrap_or(walk), measured.air.unwrap_or(run)];
    let mut best = Steering { gaits, handling: measured.handling };
    let (mut scratch, values) = (measured.clone(), Values::of(&search.lessons));
    let mut least = search.loss(best, &mut scratch, f64::MAX);
    for _ in 0..MOST_CHANGES {
        let (mut next, mut enough) = (None, (least * (1.0 - GAIN.0)).min(least - GAIN.1));
        for steering in best.neighbours(measured, &values).take_while(|_| least > GAIN.1) {
            let Some(unpinned) = search.unpinned(steering) else { continue };
            let bar = if Some(unpinned) > search.unpinned(best) {
                enough.min(least * (1.0 - GAIN_OVER_A_PIN))
            } else {
                enough
            };
            let loss = search.loss(steering, &mut scratch, bar);
            if loss < bar {
                // A later change is narrower, so it has to be clearly better.
                (next, enough) = (Some((steering, loss)), loss * (1.0 - GAIN.0 / 4.0));
            }
        }
        let Some(next) = next else { break };
        (best, least) = next;
    }
    search.write(best, &mut scratch);
    for (name, mut gait) in NAMES.into_iter().zip(best.gaits) {
        for (number, &mut value) in numbers(&mut gait) {
            for range in intervals.iter_mut().filter(|range| range.constant == path(name, number) && value < AT_ONCE) {
                (range.low, range.high) = (range.low.min(value), range.high.max(value));
            }
        }
    }
    scratch
}

fn path(gait: &str, number: &str) -> String {
    format!("mechanics.{gait}.{number}")
}

fn lesson(model: &Model, episode: &Episode) -> Lesson {
    let late = std::iter::repeat_n(Controls::default(), model.input_lag as usize);
    let (mut body, seen) = (Body::new(model), late.chain(episode.ticks.iter().map(|tick| tick.0)));
    let ticks = episode.ticks.iter().zip(seen).map_while(|(&(controls, game), seen)| {
        let stance = body.stance();
        body.tick(controls);
        let heights = [game.y, body.height().into()];
        (heights[0].min(heights[1]) > 0.0 || heights[0].max(heights[1]) < ALOFT).then_some((
            [seen, controls],
            stance,
            game.x,
        ))
    });
    ticks.collect()
}

impl Search<'_> {
    /// Leaves out each gait that another stands for.
    fn write(&self, Steering { gaits: [walk, run, air, air_run], handling }: Steering, mechanics: &mut Mechanics) {
        let has_run = self.measured.run.is_some();
        let is_own = match self.measured.air_control {
            Some(AirControl::None) => false,
            Some(AirControl::Partial) => true,
            Some(AirControl::Full) | None => air != walk || has_run && air_run != run,
        };
        (mechanics.walk, mechanics.run, mechanics.handling) = (Some(walk), has_run.then_some(run), handling);
        (mechanics.air, mechanics.air_run) =
            (is_own.then_some(air), (is_own && has_run && air_run != air).then_some(air_run));
    }

    /// It stops counting at `enough`.
    fn loss(&self, steering: Steering, mechanics: &mut Mechanics, enough: f64) -> f64 {
        self.write(steering, mechanics);
        let (mut loss, level) = (0.0, Level::default());
        for lesson in &self.lessons {
            let (mut mover, mut gaps) = (Mover::new(mechanics), [0.0; WINDOW]);
            for (tick, &([late, now], stance, x)) in lesson.iter().enumerate() {
                let controls = mover.read_pad(late.beside(now, &steering.handling), stance == Stance::Air);
                mover.tick(controls, stance, &level);
                let gap = mover.x - x;
                let growth = gap - std::mem::replace(&mut gaps[tick % WINDOW], gap);
                loss += (growth.abs() - self.blur).max(0.0) + DRIFT * (gap.abs() - self.blur).max(0.0);
            }
            if loss >= enough {
                break;
            }
        }
        loss
    }

    /// How many pinned numbers it changes. `None` if it changes one too much.
    fn unpinned(&self, mut steering: Steering) -> Option<usize> {
        let (measured, mut count) = ([self.measured.walk, self.measured.run, self.measured.air], 0);
        for (at, mut gait) in measured.into_iter().enumerate().filter_map(|(at, gait)| Some((at, gait?))) {
            for ((name, was), (_, is)) in numbers(&mut gait).into_iter().zip(numbers(&mut steering.gaits[at])) {
                if was != is && !self.intervals.iter().any(|range| range.constant == path(NAMES[at], name)) {
                    count += ((*is - *was).abs() <= PLAY_IN_A_PIN * *was).then_some(1)?;
                }
            }
        }
        Some(count)
    }
}
