//! The steering that best gives some episodes. It changes one thing at a time, and no constant that was pinned.

use super::episode::Episode;
use crate::measure::paces::simplest;
use crate::model::{AT_ONCE, AirControl, Body, Controls, Gait, Handling, Interval, Level, Mechanics, Model, Mover};
use crate::model::{Stance, Toward, Turn, WindUp};

/// Moves are compared over this many ticks, so that one fault isn't counted again on every later tick.
const WINDOW: usize = 4;
/// What a pixel between the positions counts for, beside one between such moves.
const DRIFT: f64 = 0.1;
/// A change has to take this share off the loss, and this many pixels, or it may only be fitting an accident.
const GAIN: (f64, f64) = (0.04, 1.0);
const MOST_CHANGES: usize = 14;
/// The commonest speeds and changes of speed in the episodes are tried as constants, this many of each.
const COMMONEST: usize = 6;
/// Where the model and the game are this many pixels apart about leaving the ground, an episode teaches no more.
const ALOFT: f64 = 6.0;
const LONGEST_LANDING: u32 = 12;

const NAMES: [&str; 4] = ["walk", "run", "air", "air_run"];
/// The gaits that a change may apply to, the widest first.
const GROUPS: [&[usize]; 9] = [&[0, 1, 2, 3], &[0, 1], &[2, 3], &[0, 2], &[1, 3], &[0], &[1], &[2], &[3]];

/// Each tick's controls as the game saw them, the stance that it began in, and the x that it left.
type Lesson = Vec<(Controls, Stance, f64)>;

#[derive(Clone, Copy, PartialEq)]
struct Steering {
    /// As `NAMES`.
    gaits: [Gait; 4],
    handling: Handling,
}

#[derive(Clone, Copy)]
enum Change {
    /// A number that was measured, by its name in the model.
    Measured(&'static str, f64),
    Turning(f64, Option<Turn>),
    Slowing(f64),
    /// The pad neither speeds up nor brakes.
    Inert,
}

/// The numbers of a gait that the other moves measure.
fn numbers(gait: &mut Gait) -> [(&'static str, &mut f64); 3] {
    [("top_speed", &mut gait.top_speed), ("acceleration", &mut gait.acceleration), ("braking", &mut gait.braking)]
}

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
    let (mut scratch, values) = (measured.clone(), search.values());
    let mut least = search.loss(best, &mut scratch, f64::MAX);
    for _ in 0..MOST_CHANGES {
        let (mut next, mut enough) = (None, (least * (1.0 - GAIN.0)).min(least - GAIN.1));
        for steering in search.neighbours(best, &values).take_while(|_| least > GAIN.1) {
            let loss = search.loss(steering, &mut scratch, enough);
            if loss < enough {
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
        (heights[0].min(heights[1]) > 0.0 || heights[0].max(heights[1]) < ALOFT).then_some((seen, stance, game.x))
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
            for (tick, &(controls, stance, x)) in lesson.iter().enumerate() {
                let controls = mover.read_pad(controls, stance == Stance::Air);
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

    /// The commonest speeds, and the commonest changes of speed.
    fn values(&self) -> [Vec<f64>; 2] {
        let differences = |values: &[f64]| values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<f64>>();
        let speeds = self.lessons.iter().map(|lesson| differences(&Vec::from_iter(lesson.iter().map(|tick| tick.2))));
        let speeds: Vec<Vec<f64>> = speeds.collect();
        [speeds.concat(), speeds.iter().flat_map(|speeds| differences(speeds)).collect()].map(|values| {
            let mut sizes: Vec<f64> = values.into_iter().map(f64::abs).filter(|&size| size > 0.0).collect();
            sizes.sort_by(f64::total_cmp);
            let mut runs: Vec<&[f64]> = sizes.chunk_by(|a, b| a == b).collect();
            runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
            runs.into_iter().take(COMMONEST).map(|run| run[0]).collect()
        })
    }

    fn is_pinned(&self, gait: usize, number: &str) -> bool {
        let was_measured = [self.measured.walk, self.measured.run, self.measured.air, None][gait].is_some();
        was_measured && !self.intervals.iter().any(|range| range.constant == path(NAMES[gait], number))
    }

    fn neighbours(&self, from: Steering, [speeds, rates]: &[Vec<f64>; 2]) -> impl Iterator<Item = Steering> {
        let has_run = self.measured.run.is_some();
        let in_the_air = self.measured.air_control != Some(AirControl::None);
        let groups = GROUPS.into_iter().filter(move |group| {
            (has_run || group.len() > 1 && group[1] == group[0] + 1)
                && (in_the_air || group.contains(&3) == group.contains(&1) && group.contains(&2) == group.contains(&0))
        });
        let gaits = groups.flat_map(move |group| {
            let changes = changes(from, from.gaits[group[0]], speeds, rates).into_iter();
            let is_free = move |number: &str| !group.iter().any(|&gait| self.is_pinned(gait, number));
            let free = ["top_speed", "acceleration", "braking"].map(|number| is_free(number).then_some(number));
            changes.filter_map(move |change| {
                let mut next = from;
                for gait in group.iter().map(|&gait| (gait, from.gaits[gait])) {
                    next.gaits[gait.0] = change.applied(gait.1, &free)?;
                }
                Some(next)
            })
        });
        let handlings =
            handlings(from, self.measured, speeds).into_iter().map(move |handling| Steering { handling, ..from });
        gaits.chain(handlings).filter(move |next| *next != from)
    }
}

impl Change {
    /// `None` if it would change a number that isn't `free`.
    fn applied(self, mut gait: Gait, free: &[Option<&str>; 3]) -> Option<Gait> {
        let own = |rate: f64| Some(rate).filter(|&rate| rate != gait.acceleration);
        match self {
            Change::Measured(name, value) => {
                *numbers(&mut gait).into_iter().find(|number| number.0 == name && free.contains(&Some(name)))?.1 =
                    value;
            }
            Change::Turning(rate, turn) => (gait.turning, gait.turn) = (own(rate), turn),
            Change::Slowing(rate) => gait.slowing = own(rate),
            Change::Inert if free.contains(&None) => return None,
            Change::Inert => (gait.acceleration, gait.braking) = (0.0, 0.0),
        }
        Some(gait)
    }
}

/// What might be changed in `gait`.
fn changes(steering: Steering, gait: Gait, speeds: &[f64], rates: &[f64]) -> Vec<Change> {
    // For a number that whole pixels or an uneven ramp leave open.
    let near = |value: f64| [0.7, 0.88, 0.97, 1.03, 1.14, 1.4].map(|factor| (value * factor * 512.0).round() / 512.0);
    let distinct = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    };
    let known = steering.gaits.iter().flat_map(|gait| [gait.acceleration, gait.braking]);
    let known = distinct(known.chain(rates.iter().copied()).chain([0.0, AT_ONCE]).collect());
    let rates =
        |now: f64| known.iter().copied().chain(near(now).into_iter().filter(move |_| 0.0 < now && now < AT_ONCE));
    let tops = distinct(steering.gaits.iter().map(|gait| gait.top_speed).chain(speeds.iter().copied()).collect());
    let turning = gait.turning.unwrap_or(gait.acceleration);

    let mut changes = vec![Change::Inert];
    changes.extend(tops.into_iter().chain(near(gait.top_speed)).map(|speed| Change::Measured("top_speed", speed)));
    changes.extend(rates(gait.acceleration).map(|rate| Change::Measured("acceleration", rate)));
    changes.extend(rates(gait.braking).map(|rate| Change::Measured("braking", rate)));
    changes.extend(rates(turning).map(|rate| Change::Turning(rate, gait.turn)));
    changes.extend([None, Some(Turn::Stop)].map(|turn| Change::Turning(turning, turn)));
    changes.extend([Turn::Restart, Turn::Mirror].map(|turn| Change::Turning(gait.acceleration, Some(turn))));
    changes.extend(rates(gait.slowing.unwrap_or(gait.acceleration)).map(Change::Slowing));
    changes
}

fn handlings(
    Steering { gaits: [walk, ..], handling: now }: Steering,
    measured: &Mechanics,
    speeds: &[f64],
) -> Vec<Handling> {
    let mut all = vec![Handling { moves_first: !now.moves_first, ..now }];
    all.extend(measured.inching.map(|_| Handling { inches_on_turns: !now.inches_on_turns, ..now }));
    all.extend([None, Some(WindUp::Coast), Some(WindUp::Hold)].map(|wind_up| Handling { wind_up, ..now }));
    all.extend((0..=LONGEST_LANDING).map(|landing_ticks| Handling { landing_ticks, ..now }));
    let grains = [1.0, 0.5, 0.25, 0.0625]
        .into_iter()
        .flat_map(|grain| [Toward::Left, Toward::Zero].map(|way| Some((grain, way))));
    all.extend(grains.chain([None]).map(|grain| Handling { grain, ..now }));
    // A game's own limit is a round number within one gain below the speed that it reaches.
    let limit = simplest(walk.top_speed - walk.acceleration, walk.top_speed + 1.0 / 512.0);
    let overshoots = [0.0, walk.top_speed - limit, walk.acceleration / 2.0].map(Some);
    let overshoots = overshoots.into_iter().filter(|_| walk.acceleration < walk.top_speed).chain([None]);
    all.extend(overshoots.map(|overshoot| Handling { overshoot, ..now }));
    let extras = speeds.iter().map(|speed| speed - walk.top_speed).filter(|extra| extra.abs() < walk.top_speed / 2.0);
    all.extend(extras.chain([0.0]).map(|leftward| Handling { leftward, ..now }));
    all
}
