//! The steering that best gives some episodes. It changes one thing at a time.

use super::episode::Episode;
use super::steering::{NAMES, NUMBERS, Steering, Values, numbers};
use crate::model::arcs::LOWEST_JUMP;
use crate::model::{
    AT_ONCE, AirControl, Body, Controls, Gait, Interval, Mechanics, Model, Mover, Stance,
};

/// Moves are compared over this many ticks, so that one fault isn't counted again on every later tick.
const WINDOW: usize = 4;
/// What a pixel between the positions counts for, beside one between such moves.
const DRIFT: f64 = 0.1;
/// Each number that is added has to take this share off the loss, and this many pixels, or it may only fit an accident.
const PRICE: (f64, f64) = (0.04, 3.0);
/// A number that was pinned is the speed variable's. It gives way only where the position plainly moves otherwise, so
/// it costs this many prices more.
const PRICE_OF_A_PIN: usize = 3;
/// A fit that leaves more of the loss than this has found no rule, and is dropped.
const MOST_LEFT: f64 = 0.75;
/// A number that was pinned moves by at most this share. Episodes that ask for more are of something else.
const PLAY_IN_A_PIN: f64 = 0.25;
/// Of two changes that do nearly as well, the earlier is the likelier. A later one must win by this share of a price.
const HEAD_START: f64 = 0.1;

/// Each tick's controls, late and as they were, the stance that it began in, and the x that it left.
pub(super) type Lesson = Vec<([Controls; 2], Stance, f64)>;

struct Fitter<'a> {
    measured: &'a Mechanics,
    intervals: &'a [Interval],
    mover: &'a dyn Fn(&Mechanics) -> Mover,
    lessons: Vec<Lesson>,
    /// How far a recorded x may be from the truth.
    blur: f64,
    /// As it was measured.
    first: Steering,
}

/// `intervals` are widened to hold what it chooses.
pub(super) fn improve(
    model: &Model,
    intervals: &mut [Interval],
    episodes: &[Episode],
    blur: f64,
) -> Mechanics {
    let measured = &model.mechanics;
    let Some(walk) = measured.walk else {
        return measured.clone();
    };
    let lessons = episodes
        .iter()
        .map(|episode| lesson(model, episode))
        .collect();
    let run = measured.run.unwrap_or(walk);
    let gaits = [
        walk,
        run,
        measured.air.unwrap_or(walk),
        measured.air.unwrap_or(run),
    ];
    let first = Steering {
        gaits,
        handling: measured.handling,
    };
    let search = Fitter {
        measured,
        intervals,
        mover: &Mover::maker(model),
        lessons,
        blur,
        first,
    };
    let (mut scratch, mut values) = (measured.clone(), Values::of(&search.lessons));
    let at_first = search.loss(first, &mut scratch, f64::MAX);
    // Numbers that the episodes show come first, or a tuned one would stand in for a missing part of the rule.
    let plain = search.descend((first, at_first), &values);
    values.tunes = true;
    let (best, least) = search.descend(plain, &values);
    let best = if least <= MOST_LEFT * at_first {
        best
    } else {
        first
    };
    search.write(best, &mut scratch);
    for (name, mut gait) in NAMES.into_iter().zip(best.gaits) {
        for (number, &mut value) in NUMBERS.into_iter().zip(numbers(&mut gait)) {
            for range in intervals
                .iter_mut()
                .filter(|range| range.constant == path(name, number) && value < AT_ONCE)
            {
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
    let (mut body, seen) = (
        Body::new(model),
        late.chain(episode.ticks.iter().map(|tick| tick.0)),
    );
    let ticks = episode
        .ticks
        .iter()
        .zip(seen)
        .map_while(|(&(controls, game), seen)| {
            let stance = body.stance();
            body.tick(controls);
            let heights = [game.y, body.height().into()];
            // Once one has jumped and the other stands, the episode teaches no more.
            (heights[0].min(heights[1]) > 0.0 || heights[0].max(heights[1]) < LOWEST_JUMP.into())
                .then_some(([seen, controls], stance, game.x))
        });
    ticks.collect()
}

impl Fitter<'_> {
    /// Leaves out each gait that another stands for.
    fn write(
        &self,
        Steering {
            gaits: [walk, run, air, air_run],
            handling,
        }: Steering,
        mechanics: &mut Mechanics,
    ) {
        let has_run = self.measured.run.is_some();
        let is_own = match self.measured.air_control {
            Some(AirControl::None) => false,
            Some(AirControl::Partial) => true,
            Some(AirControl::Full) | None => air != walk || has_run && air_run != run,
        };
        (mechanics.walk, mechanics.run, mechanics.handling) =
            (Some(walk), has_run.then_some(run), handling);
        (mechanics.air, mechanics.air_run) = (
            is_own.then_some(air),
            (is_own && has_run && air_run != air).then_some(air_run),
        );
    }

    /// It stops counting at `enough`.
    fn loss(&self, steering: Steering, mechanics: &mut Mechanics, enough: f64) -> f64 {
        self.write(steering, mechanics);
        let at_rest = (self.mover)(mechanics);
        let mut loss = 0.0;
        for lesson in &self.lessons {
            let (mut mover, mut gaps) = (at_rest.clone(), [0.0; WINDOW]);
            for (tick, &([mut controls, now], stance, x)) in lesson.iter().enumerate() {
                if steering.handling.steers_promptly {
                    controls.direction = now.direction;
                    controls.run = now.run;
                }
                let gap = mover.tick(controls, stance) - x;
                let growth = gap - std::mem::replace(&mut gaps[tick % WINDOW], gap);
                loss +=
                    (growth.abs() - self.blur).max(0.0) + DRIFT * (gap.abs() - self.blur).max(0.0);
                if loss >= enough {
                    return loss;
                }
            }
        }
        loss
    }

    /// Takes the best change for as long as one pays its price. Each steering is beside its loss.
    fn descend(&self, (mut best, mut least): (Steering, f64), values: &Values) -> (Steering, f64) {
        let mut scratch = self.measured.clone();
        loop {
            let price = (least * PRICE.0).max(PRICE.1);
            let cost =
                |steering: Steering| Some(price * self.prices(steering, values.tunes)? as f64);
            let mut next = None;
            let mut to_beat = least + cost(best).unwrap_or(0.0) - HEAD_START * price;
            for steering in best.neighbours(self.measured, values) {
                let Some(cost) = cost(steering).filter(|&cost| cost < to_beat) else {
                    continue;
                };
                let loss = self.loss(steering, &mut scratch, to_beat - cost);
                if loss < to_beat - cost {
                    next = Some((steering, loss));
                    to_beat = loss + cost - HEAD_START * price;
                }
            }
            let Some(better) = next else {
                return (best, least);
            };
            (best, least) = better;
        }
    }

    /// What its changes cost. `None` if it changes a pinned number too much, or at all where none `may_unpin`.
    fn prices(&self, steering: Steering, may_unpin: bool) -> Option<usize> {
        let (measured, mut is_unpinned) = (
            [self.measured.walk, self.measured.run, self.measured.air],
            [false; 4],
        );
        for (at, gait) in measured
            .into_iter()
            .enumerate()
            .filter_map(|(at, gait)| Some((at, gait?)))
        {
            let pins = |gait: Gait| {
                [
                    gait.top_speed,
                    gait.acceleration,
                    gait.braking,
                    gait.turning.unwrap_or(gait.acceleration),
                ]
            };
            for (number, (was, is)) in pins(gait)
                .into_iter()
                .zip(pins(steering.gaits[at]))
                .enumerate()
            {
                let is_pinned = || match NUMBERS.get(number) {
                    Some(name) => !self
                        .intervals
                        .iter()
                        .any(|range| range.constant == path(NAMES[at], name)),
                    None => gait.turning.is_some_and(|rate| rate < AT_ONCE),
                };
                if was != is && is_pinned() {
                    if !may_unpin || (is - was).abs() > PLAY_IN_A_PIN * was {
                        return None;
                    }
                    is_unpinned[number] = true;
                }
            }
        }
        Some(
            steering.changes_from(self.first)
                + PRICE_OF_A_PIN * is_unpinned.into_iter().filter(|&is| is).count(),
        )
    }
}
