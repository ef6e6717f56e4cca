//! What the fit chooses between: a steering, and those that are one change from it.

use super::fit::Lesson;
use crate::measure::paces::GRAINS;
use crate::measure::paces::{STEADY_TICKS, simplest};
use crate::model::{AT_ONCE, AirControl, Creep, Gait, Handling, Mechanics, Toward, Turn, WindUp};
use crate::observe::log::REST_TICKS;
use Use::{Air, AirRun, Run, Walk};

/// The commonest speeds and changes of speed in the episodes are tried as constants, this many of each.
const COMMONEST: usize = 6;

/// A number that the episodes leave open is tried at these multiples of its present value.
const FACTORS: [f64; 6] = [0.7, 0.88, 0.97, 1.03, 1.14, 1.4];
/// A number that is tuned is kept to this many parts of a pixel.
const PARTS: f64 = 512.0;

pub(super) const NAMES: [&str; 4] = ["walk", "run", "air", "air_run"];

/// A place in `NAMES` and in a steering's gaits.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Walk,
    Run,
    Air,
    AirRun,
}

/// The gaits that a change may apply to, the widest first.
const GROUPS: &[&[Use]] = &[
    &[Walk, Run, Air, AirRun],
    &[Walk, Run],
    &[Air, AirRun],
    &[Walk, Air],
    &[Run, AirRun],
    &[Walk],
    &[Run],
    &[Air],
    &[AirRun],
];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Steering {
    /// As `NAMES`.
    pub gaits: [Gait; 4],
    pub handling: Handling,
}

/// The numbers of a gait that the other moves measure.
pub(super) const NUMBERS: [&str; 3] = ["top_speed", "acceleration", "braking"];

pub(super) fn numbers(gait: &mut Gait) -> [&mut f64; 3] {
    [
        &mut gait.top_speed,
        &mut gait.acceleration,
        &mut gait.braking,
    ]
}

/// Numbers that the episodes show, to try as constants.
pub(super) struct Values {
    speeds: Vec<f64>,
    rates: Vec<f64>,
    /// The first moves from rest.
    kicks: Vec<f64>,
    /// Speeds that were kept for a while and then passed.
    plateaus: Vec<Creep>,
    /// Numbers near the present ones are tried too, for what whole pixels or an uneven ramp leave open.
    pub tunes: bool,
}

impl Values {
    pub(super) fn of(lessons: &[Lesson]) -> Values {
        let differences = |values: &[f64], apart: usize| -> Vec<f64> {
            values
                .windows(apart + 1)
                .map(|ends| (ends[apart] - ends[0]) / apart as f64)
                .collect()
        };
        let xs = lessons.iter().map(|lesson| {
            Vec::from_iter([0.0].into_iter().chain(lesson.iter().map(|tick| tick.2)))
        });
        let steps: Vec<Vec<f64>> = xs.clone().map(|xs| differences(&xs, 1)).collect();
        // Over two ticks as well, for a game that changes its speed on every other one.
        let speeds =
            [1, 2].map(|apart| commonest(xs.clone().flat_map(|xs| differences(&xs, apart))));
        let rates =
            [1, 2].map(|apart| commonest(steps.iter().flat_map(|steps| differences(steps, apart))));
        let kicks = commonest(steps.iter().filter_map(|steps| steps.first().copied()));
        let plateaus = steps.iter().filter_map(|steps| {
            let mut end = 0;
            let run = steps
                .chunk_by(|a, b| a == b)
                .inspect(|run| end += run.len())
                .find(|run| run.len() > STEADY_TICKS)?;
            (run[0] != 0.0 && steps.get(end)?.abs() > run[0].abs()).then_some(Creep {
                speed: run[0].abs(),
                ticks: end as u32,
            })
        });
        Values {
            speeds: distinct(speeds.concat()),
            rates: distinct(rates.concat()),
            kicks,
            plateaus: plateaus.collect(),
            tunes: false,
        }
    }
}

/// The commonest sizes but 0.
fn commonest(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sizes: Vec<f64> = values.map(f64::abs).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let mut runs: Vec<&[f64]> = sizes.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.into_iter().take(COMMONEST).map(|run| run[0]).collect()
}

fn distinct(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

#[derive(Clone, Copy)]
enum Change {
    /// One of `numbers`.
    Measured(usize, f64),
    Turning(f64, Option<Turn>),
    Slowing(f64),
    Kick(Option<[f64; 2]>),
    /// It becomes this gait.
    Like(Gait),
    /// The pad neither speeds up nor brakes.
    Inert,
}

impl Change {
    fn apply(self, gait: &mut Gait) {
        let acceleration = gait.acceleration;
        let own = |rate: f64| Some(rate).filter(|&rate| rate != acceleration);
        match self {
            Change::Measured(number, value) => *numbers(gait)[number] = value,
            Change::Turning(rate, turn) => (gait.turning, gait.turn) = (own(rate), turn),
            Change::Slowing(rate) => gait.slowing = own(rate),
            Change::Kick(kick) => gait.kick = kick,
            Change::Like(other) => *gait = other,
            Change::Inert => (gait.acceleration, gait.braking) = (0.0, 0.0),
        }
    }
}

impl Steering {
    /// How many new numbers and habits it has. A number that several gaits share counts once.
    pub(super) fn changes_from(self, first: Steering) -> usize {
        let parts = |gait: Gait| {
            let turn = gait.turn.map(|turn| f64::from(turn as u8));
            let kick = gait.kick.map(|[left, right]| left + right);
            [
                Some(gait.top_speed),
                Some(gait.acceleration),
                Some(gait.braking),
                gait.turning,
                turn,
                gait.slowing,
                kick,
            ]
        };
        let (now, was) = (self.gaits.map(parts), first.gaits.map(parts));
        let is_new = |gait: usize, part: usize| now[gait][part] != was[gait][part];
        let is_first = |gait: usize, part: usize| {
            is_new(gait, part)
                && (0..gait)
                    .all(|other| !is_new(other, part) || now[other][part] != now[gait][part])
        };
        let numbers: usize = (0..now.len())
            .map(|gait| {
                (0..now[0].len())
                    .filter(|&part| is_first(gait, part))
                    .count()
            })
            .sum();
        let (a, b) = (self.handling, first.handling);
        let habits = [
            a.moves_first != b.moves_first,
            a.steers_promptly != b.steers_promptly,
            a.build_up != b.build_up,
            a.grain != b.grain,
            a.overshoot != b.overshoot,
            a.leftward != b.leftward,
            a.inches_on_turns != b.inches_on_turns,
            a.wind_up != b.wind_up,
            a.landing_ticks != b.landing_ticks,
        ];
        numbers + habits.into_iter().filter(|&differs| differs).count()
    }

    /// The likelier first.
    pub(super) fn neighbours(
        self,
        measured: &Mechanics,
        values: &Values,
    ) -> impl Iterator<Item = Steering> {
        let (has_run, steers_aloft) = (
            measured.run.is_some(),
            measured.air_control != Some(AirControl::None),
        );
        // Gaits that the model won't tell apart change together.
        let together = move |group: &&&[Use]| {
            let pair = |a: Use, b: Use| group.contains(&a) == group.contains(&b);
            (has_run || pair(Walk, Run) && pair(Air, AirRun))
                && (steers_aloft || pair(Walk, Air) && pair(Run, AirRun))
        };
        let gaits = GROUPS.iter().filter(together).flat_map(move |group| {
            self.changes(self.gaits[group[0] as usize], values)
                .into_iter()
                .map(move |change| {
                    let mut next = self;
                    for &gait in *group {
                        change.apply(&mut next.gaits[gait as usize]);
                    }
                    next
                })
        });
        let handlings = self.handlings(measured, values).into_iter();
        // A walk that builds up was measured as one long ramp, so its acceleration has to change with it.
        let build_ups = values.plateaus.iter().flat_map(move |&creep| {
            values.rates.iter().flat_map(move |&rate| {
                let mut next = self;
                next.gaits[..2]
                    .iter_mut()
                    .for_each(|gait| gait.acceleration = rate);
                [0, 1].map(|late| Steering {
                    handling: Handling {
                        build_up: Some(Creep {
                            ticks: creep.ticks - late,
                            ..creep
                        }),
                        ..self.handling
                    },
                    ..next
                })
            })
        });
        gaits
            .chain(build_ups)
            .chain(handlings.map(move |handling| Steering { handling, ..self }))
            .filter(move |next| *next != self)
    }

    /// What might be changed in `gait`.
    fn changes(self, gait: Gait, values: &Values) -> Vec<Change> {
        let near = |value: f64| {
            let factors = FACTORS.into_iter().filter(|_| values.tunes);
            factors.map(move |factor| (value * factor * PARTS).round() / PARTS)
        };
        let known = self
            .gaits
            .iter()
            .flat_map(|gait| [gait.acceleration, gait.braking]);
        let known = [
            vec![AT_ONCE, 0.0],
            distinct(known.chain(values.rates.iter().copied()).collect()),
        ]
        .concat();
        let rates = |now: f64| {
            known
                .iter()
                .copied()
                .chain(near(now).filter(move |_| 0.0 < now && now < AT_ONCE))
        };
        let tops = distinct(
            self.gaits
                .iter()
                .map(|gait| gait.top_speed)
                .chain(values.speeds.iter().copied())
                .collect(),
        );
        let turning = gait.turning.unwrap_or(gait.acceleration);
        let [left, right] = gait
            .kick
            .unwrap_or([gait.acceleration.min(gait.top_speed); 2]);
        let kicks = values
            .kicks
            .iter()
            .copied()
            .chain(gait.kick.into_iter().flatten().flat_map(near));
        let kicks = kicks.flat_map(|kick| [[kick; 2], [left, kick], [kick, right]]);

        let mut changes =
            Vec::from([None, Some(Turn::Stop)].map(|turn| Change::Turning(turning, turn)));
        changes.extend(
            [Turn::Restart, Turn::Mirror]
                .map(|turn| Change::Turning(gait.acceleration, Some(turn))),
        );
        changes.extend(rates(turning).map(|rate| Change::Turning(rate, gait.turn)));
        changes.extend(rates(gait.slowing.unwrap_or(gait.acceleration)).map(Change::Slowing));
        changes.extend(
            tops.into_iter()
                .chain(near(gait.top_speed))
                .map(|speed| Change::Measured(0, speed)),
        );
        changes.extend(rates(gait.acceleration).map(|rate| Change::Measured(1, rate)));
        changes.extend(rates(gait.braking).map(|rate| Change::Measured(2, rate)));
        changes.extend(kicks.map(Some).chain([None]).map(Change::Kick));
        changes.extend(
            self.gaits
                .iter()
                .flat_map(|&other| {
                    [
                        other,
                        Gait {
                            slowing: Some(0.0),
                            ..other
                        },
                    ]
                })
                .map(Change::Like),
        );
        changes.push(Change::Inert);
        changes
    }

    fn handlings(self, measured: &Mechanics, values: &Values) -> Vec<Handling> {
        let Steering {
            gaits: [walk, ..],
            handling: now,
        } = self;
        let mut all = vec![
            Handling {
                steers_promptly: !now.steers_promptly,
                ..now
            },
            Handling {
                moves_first: !now.moves_first,
                ..now
            },
        ];
        all.extend(measured.inching.map(|_| Handling {
            inches_on_turns: !now.inches_on_turns,
            ..now
        }));
        all.extend(
            [None, Some(WindUp::Coast), Some(WindUp::Hold)]
                .map(|wind_up| Handling { wind_up, ..now }),
        );
        all.extend((0..=REST_TICKS as u32).map(|landing_ticks| Handling {
            landing_ticks,
            ..now
        }));
        let grains = GRAINS
            .into_iter()
            .flat_map(|grain| [Toward::Left, Toward::Zero].map(|way| Some((grain, way))));
        all.extend(grains.chain([None]).map(|grain| Handling { grain, ..now }));
        // A game's own limit is a round number within one gain below the speed that it reaches.
        let limit = simplest(
            walk.top_speed - walk.acceleration,
            walk.top_speed + 1.0 / PARTS,
        );
        let overshoots = [0.0, walk.top_speed - limit, walk.acceleration / 2.0].map(Some);
        let overshoots = overshoots
            .into_iter()
            .filter(|_| walk.acceleration < walk.top_speed)
            .chain([None]);
        let ways = |overshoot: Option<f64>| {
            [false, overshoot.is_some()].map(|wavers| Handling {
                overshoot,
                wavers,
                ..now
            })
        };
        all.extend(overshoots.flat_map(ways));
        let extras = values
            .speeds
            .iter()
            .map(|speed| speed - walk.top_speed)
            .filter(|extra| extra.abs() < walk.top_speed / 2.0);
        all.extend(
            extras
                .chain([0.0])
                .map(|leftward| Handling { leftward, ..now }),
        );
        all
    }
}
