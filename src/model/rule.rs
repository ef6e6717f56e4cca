//! The rule of one jump.
//!
//! Each tick in the air updates the speed, moves by it, and updates it again. An update is a list of
//! *phases*, of which the first whose conditions hold applies. Games differ in what they put on each
//! side of the move, which is why there are two lists.

use serde::{Deserialize, Serialize};

use super::{Kind, Rounding};
use crate::support::words::words;

words! {
    /// The parts of a tick, in order.
    pub(crate) enum Step {
        BeforeMove = "before_move",
        Move = "move",
        AfterMove = "after_move",
        NextTick = "next_tick",
    }
}

words! {
    /// A condition on the jump button.
    pub(crate) enum Button {
        Held = "held",
        Released = "released",
        /// Down on every tick since the take-off.
        Unbroken = "unbroken",
        /// Up on some tick since the take-off.
        Broken = "broken",
        /// Up, and down on the tick before.
        JustReleased = "just_released",
        /// Unbroken up to the tick before, for a game that reads the button after this update.
        WasUnbroken = "was_unbroken",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rule {
    /// Ticks between the press and the take-off.
    #[serde(default)]
    pub wind_up: u32,
    pub takeoff_speed: f64,
    /// The first part of the take-off's tick that acts on the new speed.
    pub starts_at: Step,
    #[serde(default)]
    pub before_move: Update,
    #[serde(default)]
    pub after_move: Update,
    /// Absent where the whole speed is moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounding: Option<Rounding>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Update {
    /// It acts before the phases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<Skip>,
    pub phases: Vec<Phase>,
    /// The fall is then capped at this speed, a magnitude.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal_velocity: Option<f64>,
}

/// How a game cuts a jump short when it reads its steps from a table: letting go moves on to a later entry.
///
/// Where the conditions hold before `to_tick`, the update takes this tick for `to_tick`, and counts on from there.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skip {
    pub button: Button,
    #[serde(default)]
    pub from_tick: u32,
    pub to_tick: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Phase {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<Button>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_above: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_at_most: Option<f64>,
    /// The take-off's tick is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_tick: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_tick: Option<u32>,
    /// It applies on at most this many ticks of a jump.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// Taken from the speed after the change.
    pub gravity: f64,
}

/// Lists and fades count ticks from the phase's `from_tick`. Past a list's end the phase doesn't apply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Change {
    Set(f64),
    /// Multiplies, and rounds to a multiple of `grain`: down, or else up.
    Scale {
        factor: f64,
        grain: f64,
        rounds_up: bool,
    },
    /// Adds `first`, and `fade` less on each later tick.
    Thrust {
        first: f64,
        fade: f64,
    },
    /// Adds one entry a tick.
    Thrusts(Vec<f64>),
    /// Sets one entry a tick and then, if `mirrored`, their negatives in reverse.
    Steps {
        steps: Vec<f64>,
        mirrored: bool,
    },
}

/// All that a phase's conditions look at, on one tick of a jump.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    pub speed: f64,
    pub tick: u32,
    pub held: bool,
    pub was_held: bool,
    pub unbroken: bool,
    pub was_unbroken: bool,
}

impl Moment {
    pub(crate) fn takeoff(speed: f64, held: bool) -> Moment {
        Moment {
            speed,
            tick: 0,
            held,
            was_held: true,
            unbroken: held,
            was_unbroken: true,
        }
    }

    pub(crate) fn next(self, held: bool) -> Moment {
        Moment {
            tick: self.tick.saturating_add(1),
            held,
            was_held: self.held,
            unbroken: self.unbroken && held,
            was_unbroken: self.unbroken,
            ..self
        }
    }

    pub(crate) fn has(self, button: Button) -> bool {
        match button {
            Button::Held => self.held,
            Button::Released => !self.held,
            Button::Unbroken => self.unbroken,
            Button::Broken => !self.unbroken,
            Button::JustReleased => self.was_held && !self.held,
            Button::WasUnbroken => self.was_unbroken,
        }
    }
}

impl Phase {
    /// Whether every condition but the limit holds.
    pub(crate) fn admits(&self, moment: Moment) -> bool {
        // Learning a rule asks this millions of times, and branches that can't be predicted would cost most of that.
        self.button.is_none_or(|button| moment.has(button))
            & (moment.speed > self.speed_above.unwrap_or(f64::NEG_INFINITY))
            & (moment.speed <= self.speed_at_most.unwrap_or(f64::INFINITY))
            & (moment.tick >= self.from_tick.unwrap_or(0))
            & (moment.tick < self.before_tick.unwrap_or(u32::MAX))
    }

    /// The speed that it leaves, whatever its conditions. `None` outside its list.
    pub(crate) fn result(&self, moment: Moment) -> Option<f64> {
        let (speed, age) = (
            moment.speed,
            moment.tick.checked_sub(self.from_tick.unwrap_or(0)),
        );
        let changed = match &self.change {
            None => speed,
            Some(Change::Set(speed)) => *speed,
            Some(Change::Scale {
                factor,
                grain,
                rounds_up: true,
            }) => (speed * factor / grain).ceil() * grain,
            Some(Change::Scale { factor, grain, .. }) => (speed * factor / grain).floor() * grain,
            Some(Change::Thrust { first, fade }) => speed + (first - fade * f64::from(age?)),
            Some(Change::Thrusts(thrusts)) => speed + thrusts.get(age? as usize)?,
            Some(Change::Steps { steps, mirrored }) => match steps.get(age? as usize) {
                Some(step) => *step,
                None => {
                    -steps[(2 * steps.len())
                        .checked_sub(age? as usize + 1)
                        .filter(|_| *mirrored)?]
                }
            },
        };
        Some(changed - self.gravity)
    }
}

impl Skip {
    /// The moment as the phases see it. `skipped` counts the ticks that this jump has skipped.
    pub(crate) fn apply(self, moment: Moment, skipped: &mut u32) -> Moment {
        if moment.has(self.button)
            && (self.from_tick..self.to_tick).contains(&(moment.tick + *skipped))
        {
            *skipped = self.to_tick - moment.tick;
        }
        Moment {
            tick: moment.tick + *skipped,
            ..moment
        }
    }
}

impl Update {
    /// The new speed, and the phase that gave it. `uses` begins a jump empty. It counts the ticks of each phase, and
    /// last those that were skipped.
    pub(crate) fn apply(&self, mut moment: Moment, uses: &mut Vec<u32>) -> (f64, Option<usize>) {
        uses.resize(self.phases.len() + 1, 0);
        if let Some(skip) = self.skip {
            moment = skip.apply(moment, &mut uses[self.phases.len()]);
        }
        let open = |(at, phase): &(usize, &Phase)| {
            phase.admits(moment) && phase.limit.is_none_or(|limit| uses[*at] < limit)
        };
        let applied = self
            .phases
            .iter()
            .enumerate()
            .filter(open)
            .find_map(|(at, phase)| Some((phase.result(moment)?, at)));
        if let Some((_, at)) = applied {
            uses[at] = uses[at].saturating_add(1);
        }
        (
            self.capped(applied.map_or(moment.speed, |(speed, _)| speed)),
            applied.map(|(_, at)| at),
        )
    }

    pub(crate) fn capped(&self, speed: f64) -> f64 {
        self.terminal_velocity
            .map_or(speed, |terminal| speed.max(-terminal))
    }
}

impl Rule {
    pub(crate) fn phases(&self) -> impl Iterator<Item = &Phase> {
        self.before_move
            .phases
            .iter()
            .chain(&self.after_move.phases)
    }

    pub(crate) fn kind(&self) -> Kind {
        let stepped = self
            .phases()
            .any(|phase| matches!(phase.change, Some(Change::Steps { .. })));
        if stepped { Kind::Table } else { Kind::Physics }
    }

    /// The speed after the last of these ticks, if it was set to `speed` just before that one.
    pub(crate) fn speed_after(&self, held: &[bool], speed: f64) -> f64 {
        let mut flight = Trajectory::new(
            self,
            self.takeoff_speed,
            held.first().is_some_and(|&held| held),
        );
        for (tick, &down) in held.iter().enumerate() {
            flight = if tick > 0 { flight.next(down) } else { flight };
            flight.moment.speed = if tick + 1 == held.len() {
                speed
            } else {
                flight.moment.speed
            };
            for step in STEPS
                .into_iter()
                .filter(|&step| tick > 0 || step >= self.starts_at)
            {
                flight.run(step);
            }
        }
        flight.moment.speed
    }

    /// The move of each tick of a jump in open air, from the take-off's on, given the button on each.
    pub(crate) fn moves(&self, mut held: impl Iterator<Item = bool>) -> impl Iterator<Item = f64> {
        let mut flight: Option<Trajectory> = None;
        std::iter::from_fn(move || {
            let held = held.next()?;
            let from = if flight.is_some() {
                Step::BeforeMove
            } else {
                self.starts_at
            };
            let next = flight
                .take()
                .map_or(Trajectory::new(self, self.takeoff_speed, held), |flight| {
                    flight.next(held)
                });
            let flight = flight.insert(next);
            Some(
                STEPS
                    .into_iter()
                    .filter(|&step| step >= from)
                    .map(|step| flight.run(step))
                    .sum(),
            )
        })
    }
}

pub(crate) const STEPS: [Step; 3] = [Step::BeforeMove, Step::Move, Step::AfterMove];

/// A fall from a ledge is played as a jump from rest that began this many ticks ago, so that its timers have run out.
pub(super) const LONG_AGO: u32 = 10_000;

/// One rule's speed through one jump in open air, for the learners. A whole model is played by [`Body`](super::Body).
#[derive(Debug, Clone)]
pub(crate) struct Trajectory<'a> {
    rule: &'a Rule,
    pub moment: Moment,
    uses: [Vec<u32>; 2],
    /// What rounding has left out of the moves so far.
    unmoved: f64,
}

impl<'a> Trajectory<'a> {
    pub(crate) fn new(rule: &'a Rule, speed: f64, held: bool) -> Trajectory<'a> {
        Trajectory {
            rule,
            moment: Moment::takeoff(speed, held),
            uses: Default::default(),
            unmoved: 0.0,
        }
    }

    pub(crate) fn next(self, held: bool) -> Trajectory<'a> {
        Trajectory {
            moment: self.moment.next(held),
            ..self
        }
    }

    /// Runs one part of the tick, and returns how far it moves.
    pub(crate) fn run(&mut self, step: Step) -> f64 {
        let (update, uses) = match step {
            Step::BeforeMove => (&self.rule.before_move, &mut self.uses[0]),
            Step::AfterMove => (&self.rule.after_move, &mut self.uses[1]),
            Step::Move => {
                let (Moment { speed, tick, .. }, rounding) =
                    (self.moment, self.rule.rounding.as_ref());
                return rounding.map_or(speed, |rounding| {
                    rounding.apply(speed, tick, &mut self.unmoved)
                });
            }
            Step::NextTick => return 0.0,
        };
        self.moment.speed = update.apply(self.moment, uses).0;
        0.0
    }
}
