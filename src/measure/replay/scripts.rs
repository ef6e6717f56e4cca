//! The controls of each tick of an episode, from rest.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::measure::pad::TAP;
use crate::measure::{Gap, Session};
use crate::model::{Controls, Mechanics, Trigger};
use crate::observe::probe::PATIENCE;

/// A share of fewer ticks than this says too little.
pub(super) const FEWEST_TICKS: usize = 60;
const MIXED_TICKS: usize = 150;
/// The shortest and the longest that the pad stays as it is in mixed play.
const STRETCH: std::ops::RangeInclusive<usize> = 8..=32;
/// Long enough for a rate to show.
const BRIEF: usize = 16;

pub(super) type Script = Vec<Controls>;

pub(super) struct Scripts<'a> {
    mechanics: &'a Mechanics,
    has_run: bool,
    /// Ticks to the top speed of the walk, and of the fastest gait.
    walk_up: usize,
    run_up: usize,
    /// Of the highest standing jump: the press, and the ticks until it is off the ground and until it is back.
    hold: usize,
    lift: usize,
    flight: usize,
}

/// Stretches of a direction, with the run button or without.
fn steer(stretches: &[(i8, bool, usize)]) -> Script {
    let stretch = |&(direction, run, ticks)| {
        vec![
            Controls {
                direction,
                run,
                ..Controls::default()
            };
            ticks
        ]
    };
    stretches.iter().flat_map(stretch).collect()
}

fn with_jump(mut script: Script, at: usize, hold: usize) -> Script {
    script
        .iter_mut()
        .skip(at)
        .take(hold)
        .for_each(|controls| controls.jump = true);
    script
}

impl<'a> Scripts<'a> {
    pub(super) fn new(session: &Session, mechanics: &'a Mechanics) -> Result<Scripts<'a>, Gap> {
        let (walk, run, standing) = (
            session.walk()?,
            session.run().ok().flatten(),
            &session.standing,
        );
        let [walk_up, run_up] =
            [walk, run.unwrap_or(walk)].map(|going| going.steady.min(PATIENCE) + BRIEF / 2);
        let flight = standing
            .landing
            .ok_or("the standing jump's landing wasn't seen")?;
        Ok(Scripts {
            mechanics,
            has_run: run.is_some(),
            walk_up,
            run_up,
            hold: standing.released,
            lift: standing.lift,
            flight,
        })
    }

    /// For the fit. Between them they turn, let go and change gait, on the ground and in the air, both ways.
    pub(super) fn lessons(&self) -> Vec<Script> {
        let Scripts {
            has_run: run,
            walk_up,
            run_up,
            hold,
            lift,
            flight,
            ..
        } = *self;
        let (turn, part) = (walk_up.min(2 * BRIEF) + BRIEF, flight / 3);
        let mut scripts = vec![
            with_jump(
                steer(&[(-1, run, run_up + 1), (1, run, flight + BRIEF)]),
                run_up,
                hold,
            ),
            steer(&[
                (1, false, walk_up),
                (-1, false, turn),
                (1, false, BRIEF / 2),
                (0, false, BRIEF),
            ]),
            with_jump(
                steer(&[(1, run, run_up + lift + 2 * part), (-1, run, part + BRIEF)]),
                run_up - 2,
                hold,
            ),
            with_jump(
                steer(&[
                    (0, false, lift + 2),
                    (-1, run, 2 * part),
                    (0, false, part),
                    (1, false, BRIEF),
                ]),
                0,
                hold,
            ),
            self.mixed(0),
            with_jump(
                steer(&[
                    (-1, run, run_up + lift + 2),
                    (-1, false, part),
                    (0, false, flight - part + BRIEF),
                ]),
                run_up,
                hold,
            ),
        ];
        scripts.extend(run.then(|| {
            steer(&[
                (-1, true, run_up),
                (-1, false, BRIEF),
                (-1, true, BRIEF),
                (1, true, turn),
            ])
        }));
        scripts.extend(self.dashes());
        scripts
    }

    /// Each dash on the ground, and a walk on from it.
    fn dashes(&self) -> impl Iterator<Item = Script> {
        let playable = self
            .mechanics
            .dashes
            .iter()
            .filter(|dash| !dash.in_the_air && dash.buttons.is_none());
        playable.map(|dash| {
            let gap = if matches!(dash.trigger, Trigger::DoubleTap(_)) {
                TAP
            } else {
                0
            };
            let mut script = steer(&[
                (1, false, TAP),
                (0, false, gap),
                (1, false, dash.ticks.unwrap_or(0) as usize + BRIEF),
            ]);
            script
                .iter_mut()
                .skip(TAP)
                .take(dash.ticks.unwrap_or(0) as usize)
                .for_each(|controls| {
                    controls.jump = dash.trigger.takes_the_jump();
                    controls.run = matches!(dash.trigger, Trigger::Run | Trigger::CrouchRun);
                    controls.crouch = matches!(
                        dash.trigger,
                        Trigger::Crouch | Trigger::CrouchJump | Trigger::CrouchRun
                    );
                });
            script
        })
    }

    /// The highest jump at the top speed, and the same with the opposite direction from the tick after the press.
    pub(super) fn jumps(&self) -> [Script; 2] {
        let (run, run_up) = (self.has_run, self.run_up + BRIEF / 2);
        [1, -1].map(|then| {
            with_jump(
                steer(&[(1, run, run_up + 1), (then, run, self.longest_flight())]),
                run_up,
                self.hold,
            )
        })
    }

    /// A running jump may last longer than the standing one.
    fn longest_flight(&self) -> usize {
        self.flight * 3 / 2
    }

    pub(super) fn tests(&self) -> [Script; 2] {
        [1, 2].map(|seed| self.mixed(seed))
    }

    /// Each jump is pressed well after the last has landed.
    fn mixed(&self, seed: u64) -> Script {
        let (mut random, mut script) = (Xoshiro256PlusPlus::seed_from_u64(seed), Script::new());
        while script.len() < MIXED_TICKS {
            let last = script.last().map_or(0, |controls| controls.direction);
            let direction = (last + 1 + random.gen_range(1..=2)) % 3 - 1;
            script.extend(steer(&[(
                direction,
                random.gen_bool(0.5) && self.has_run,
                random.gen_range(STRETCH),
            )]));
        }
        script.truncate(MIXED_TICKS);
        let mut at = random.gen_range(STRETCH);
        while at < MIXED_TICKS {
            script = with_jump(
                script,
                at,
                random.gen_range(self.hold.div_ceil(3)..=self.hold),
            );
            at += self.longest_flight() + random.gen_range(STRETCH);
        }
        script
    }
}
