//! The one loop that learns a model, and the one ranking that chooses between them.
//!
//! Each learner is shown the ticks that its last model missed, for a few rounds. The first whose model gives every state
//! wins, so the order is that of how easy a model is to read.

use super::check::{self, Landings, Tally};
use super::rule::{self, Takes};
use super::states::{Id, Room, States};
use super::take::{self, Meddling, Script};
use super::{Gap, program};
use crate::measure::air_jumps;
use crate::model::arcs::TILE;
use crate::model::{Body, Controls, Kind, Model, Settling, Wait};

const ROUNDS: usize = 3;
/// Ticks that a learner is shown in each further round.
const MISSES_SHOWN: usize = 6;
/// A rule with more phases lists what happened, where a program says why.
const MOST_PHASES: usize = 5;
/// Some games end a fall by snapping to the floor, from up to half a block above it.
const HIGHEST_LANDING: i32 = TILE;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Learner {
    Rule,
    Program,
    States,
}

/// What a game may do in the last pixels of a fall, where the tether never takes it.
enum Ending {
    Snaps(i32),
    Settles(Settling),
    JumpsFrom(u32),
}

impl Ending {
    fn given_to(self, mut model: Model) -> Model {
        match self {
            Ending::Snaps(height) => model.landing_height = height,
            Ending::Settles(settling) => model.settling = Some(settling),
            Ending::JumpsFrom(height) => model.jump_reach = height,
        }
        model
    }
}

pub(super) struct Candidate {
    pub model: Model,
    pub in_open_air: Tally,
    pub landings: Tally,
}

/// Higher is better, by the first field that differs.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    share: f64,
    is_short: bool,
}

impl Candidate {
    /// Of the ticks of both checks.
    pub(super) fn share(&self) -> f64 {
        self.in_open_air.and(self.landings).share()
    }

    fn merit(&self) -> Merit {
        let is_short = match &self.model.jump {
            Some(rule) => rule.phases().count() <= MOST_PHASES,
            None => self.model.kind() == Kind::Program,
        };
        Merit {
            share: self.share(),
            is_short,
        }
    }
}

pub(super) struct Evidence<'a> {
    pub states: &'a mut States,
    pub takes: &'a mut Takes,
    pub air_jumps: Option<&'a air_jumps::Found>,
    pub landings: &'a Landings,
}

impl Evidence<'_> {
    pub(super) fn best_model(&mut self) -> Result<Candidate, Gap> {
        let mut best: Option<Candidate> = None;
        let mut gap = "no short rule fits";
        for learner in [Learner::Rule, Learner::Program, Learner::States] {
            let mut misses = Vec::new();
            let mut last = None;
            for _ in 0..ROUNDS {
                let model = match self.learn(learner, &misses) {
                    Ok(model) => model,
                    Err(why) => {
                        gap = why;
                        break;
                    }
                };
                if last
                    .replace(model.clone())
                    .is_some_and(|last| last == model)
                {
                    break;
                }
                let (candidate, missed) = self.checked(model);
                if best
                    .as_ref()
                    .is_none_or(|best| candidate.merit() > best.merit())
                {
                    best = Some(candidate);
                }
                if missed.is_empty() || learner == Learner::States {
                    break;
                }
                misses.extend(missed.iter().step_by(missed.len().div_ceil(MISSES_SHOWN)));
            }
            // Under a tether a later learner knows no more of the landing, and the last is harder to read than any rule.
            let is_enough = |best: &Candidate| {
                let knows_the_landing = best.landings.is_perfect()
                    || matches!(self.states.tree.room, Room::OpenAir { .. });
                best.in_open_air.is_perfect()
                    && knows_the_landing
                    && (best.merit().is_short || learner != Learner::Rule)
            };
            if best.as_ref().is_some_and(is_enough) {
                break;
            }
        }
        best.ok_or(gap)
    }

    fn learn(&mut self, learner: Learner, misses: &[Id]) -> Result<Model, Gap> {
        match learner {
            Learner::Rule => self.rule(misses),
            Learner::Program => program::learn(self.states, misses),
            Learner::States => {
                self.states.witness();
                let model = self.states.as_a_model();
                let fits = model
                    .program
                    .as_ref()
                    .is_some_and(|program| program.check().is_ok());
                if fits && self.states.is_complete() {
                    Ok(model)
                } else {
                    Err("no rule fits, and the jump has too many states to list")
                }
            }
        }
    }

    fn rule(&mut self, misses: &[Id]) -> Result<Model, Gap> {
        let tree = &self.states.tree;
        for &missed in misses {
            // A tick further, since a move may show a speed that the tick before went wrong in.
            let ticks = tree.nodes[missed].depth + 1;
            let meddling = match tree.room {
                Room::OpenAir { height, .. } => Meddling::InOpenAir { height, ticks },
                Room::Free { .. } => Meddling::Nothing,
            };
            let script = Script {
                wait: tree.nodes[missed].wait,
                meddling,
                ..Script::of(&tree.buttons(missed))
            };
            if self
                .takes
                .second_presses
                .iter()
                .all(|take| take.script != script)
            {
                self.takes
                    .second_presses
                    .push(take::record(&tree.home, script));
            }
        }
        let model =
            rule::from_ram(&tree.home, self.takes, self.air_jumps).ok_or("no short rule fits")?;
        if model.kind() == Kind::Table && self.states.rises_by_a_hidden_speed() {
            return Err("no short rule fits");
        }
        let wait = |wait: usize| Wait {
            start_fraction: model.start_fraction,
            variables: Vec::new(),
            first_dither: wait as u32,
        };
        Ok(Model {
            waits: (0..self.states.period()).map(wait).collect(),
            ..model
        })
    }

    /// Gives the model its starting fractions and its landing, and scores it. Also gives the nodes that it misses.
    fn checked(&mut self, mut model: Model) -> (Candidate, Vec<Id>) {
        if model.kind() != Kind::States {
            self.fit_fractions(&mut model);
        }
        if model.waits.iter().all(|wait| {
            model.after_idle_ticks(0)
                == Model {
                    waits: vec![wait.clone()],
                    ..model.clone()
                }
                .after_idle_ticks(0)
        }) {
            model = model.after_idle_ticks(0);
        }
        let (mut in_open_air, mut missed) = check::in_open_air(&model, &self.states.tree);
        while missed
            .first()
            .is_some_and(|&node| self.states.withdraws(node))
        {
            (in_open_air, missed) = check::in_open_air(&model, &self.states.tree);
        }
        let mut best = Candidate {
            landings: self.landings.tally(&model),
            model,
            in_open_air,
        };
        for endings in self.endings() {
            let start = best.model.clone();
            for ending in endings {
                if best.landings.is_perfect() || !missed.is_empty() {
                    break;
                }
                let model = ending.given_to(start.clone());
                let landings = self.landings.tally(&model);
                if landings.share() > best.landings.share() {
                    best = Candidate {
                        model,
                        landings,
                        in_open_air,
                    };
                }
            }
        }
        (best, missed)
    }

    /// The ways that a fall may end, in groups from each of which a model has one at most.
    fn endings(&self) -> [Vec<Ending>; 2] {
        let speeds = self.takes.holds[0]
            .ticks
            .iter()
            .filter_map(|line| line.speed);
        let gravity = speeds
            .rev()
            .map(|(from, to)| from - to)
            .find(|&loss| loss > 0.0);
        let settlings = gravity.into_iter().flat_map(|gravity| {
            [0.0, gravity, 2.0 * gravity].map(|speed| Ending::Settles(Settling { speed, gravity }))
        });
        [
            (1..=HIGHEST_LANDING)
                .map(Ending::Snaps)
                .chain(settlings)
                .collect(),
            (1..=HIGHEST_LANDING as u32)
                .map(Ending::JumpsFrom)
                .collect(),
        ]
    }

    /// For each phase, a fraction of a pixel from which the model's held jump gives the game's heights.
    fn fit_fractions(&self, model: &mut Model) {
        let tree = &self.states.tree;
        for wait in 0..model.waits.len() {
            let phase = Model {
                start_fraction: 0.0,
                ..model.after_idle_ticks(wait)
            };
            let mut body = Body::new(&phase);
            let (mut low, mut high) = (0.0_f64, 1.0_f64);
            let mut last = tree.roots[&wait];
            while let Some(next) =
                tree.nodes[last].children[1].filter(|&next| tree.is_evidence(next))
            {
                body.tick(Controls::jump(true));
                last = next;
                if !body.is_airborne() && tree.nodes[last].ascent.is_aloft {
                    break;
                }
                if body.is_airborne() && tree.nodes[last].ascent.is_aloft {
                    let least =
                        f64::from(tree.nodes[last].height) / f64::from(tree.units()) - body.y();
                    low = low.max(least);
                    high = high.min(least + 1.0 / f64::from(tree.units()));
                }
            }
            let fraction = &mut model.waits[wait].start_fraction;
            if low < high && !(low..high).contains(fraction) {
                *fraction = low;
            }
        }
        if let Some(first) = model.waits.first() {
            model.start_fraction = first.start_fraction;
        }
    }
}
