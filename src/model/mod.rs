//! The exact model: the game's own rule, tick by tick. `docs/model.md` describes its file.
//!
//! A *tick* is one run of the game's logic. Speeds are pixels a tick, positive upward. Nothing here
//! needs an NES.

pub(crate) mod arcs;
pub(crate) mod automaton;
mod body;
mod claim;
pub(crate) mod class;
mod clock;
mod constants;
mod file;
pub(crate) mod flight;
mod gait;
mod lower;
mod mechanics;
pub(crate) mod program;
mod provenance;
mod quantity;
mod recording;
mod rounding;
mod rule;
#[cfg(test)]
pub(crate) mod samples;
mod stored;
pub(crate) mod tuning;
mod waits;

use serde::{Deserialize, Serialize};

pub(crate) use body::{Body, Controls, Mover, Stance};
pub(crate) use claim::{Claim, Topic};
pub(crate) use clock::Clock;
pub(crate) use file::FORMAT;
pub(crate) use gait::{AT_ONCE, Creep, Dash, Gait, Handling, Toward, Trigger, Turn, WindUp};
pub(crate) use mechanics::{
    AirControl, CeilingRule, Class, Mechanics, MotionMatch, SlowFall, Tier, When,
};
pub(crate) use program::{Operator, Program};
pub(crate) use provenance::Part;
pub(crate) use quantity::Quantity;
pub(crate) use recording::{Point, Recording, share};
pub(crate) use rounding::Rounding;
pub(crate) use rule::{Button, Change, Moment, Phase, Rule, Skip, Step, Trajectory, Update};
pub(crate) use waits::Wait;

pub(crate) use constants::{Release, Summary, steady_loss};
pub(crate) use stored::{Constant, label_file, watch_file};
pub(crate) use tuning::Tuning;

use crate::support::words::words;

/// In frames: a minute. A flight that is this long is taken never to end.
pub(crate) const ENDLESS: usize = 3600;
/// In ticks: ten seconds. Any jump has landed by then, and any fall has settled.
pub(crate) const LONGEST_JUMP: usize = 600;
/// No game or program has more units to a pixel.
pub(crate) const FINEST_UNIT: u32 = 1 << 16;

words! {
    pub(crate) enum Kind {
        Physics = "physics",
        Table = "table",
        Program = "program",
/// A program whose tables list every state of the jump.
States = "states",
        None = "none",
    }
}

words! {
    pub(crate) enum Source {
        Ram = "ram",
        Pixels = "pixels",
        Code = "code",
        /// Changed by `hangtime tune` or the lab, and so no longer the game's.
        Tuned = "tuned",
        /// Changed by hand.
        Edited = "edited",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Model {
    pub format: u32,
    pub name: String,
    pub frames_per_second: f64,
    pub constants_from: Source,
    #[serde(default)]
    pub clock: Clock,
    /// Ticks between a change of the button and the game's seeing it.
    #[serde(default)]
    pub input_lag: u32,
    /// The height is `floor(y + start_fraction)`, where `y` is 0 on the ground.
    pub start_fraction: f64,
    /// A fall ends once the height is this near the floor.
    #[serde(default)]
    pub landing_height: i32,
    /// Absent where a fall snaps to the floor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settling: Option<Settling>,
    /// Falling at this height or less, the character can jump as if it were on the floor.
    #[serde(default, skip_serializing_if = "clock::is_zero")]
    pub jump_reach: u32,
    /// The standing jump. A model has either this or a `program`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jump: Option<Rule>,
    /// It plays its own air jumps, and has no tiers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub air_jumps: Option<AirJumps>,
    #[serde(default)]
    pub mechanics: Mechanics,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    /// The constants that the evidence doesn't pin to one value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub intervals: Vec<Interval>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Variable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Constant>,
    /// The share of airborne frames predicted to the pixel, on input that the fit never saw.
    #[serde(default)]
    pub model_match: Option<f64>,
    /// The parts that are known to differ from the game, where no score says so. Tuning keeps this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approximate: Vec<Part>,
    /// Empty if every press gives the same jump.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
}

/// A move that would end below the floor isn't made. The character stops, and falls the rest of the way afresh.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settling {
    /// Of the first move after a stop, downward.
    pub speed: f64,
    /// Added to that after each move.
    pub gravity: f64,
}

/// A new press in the air begins the standing jump's rule afresh, at its own speed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct AirJumps {
    /// `None` for no limit.
    pub count: Option<u32>,
    pub takeoff_speed: f64,
    pub starts_at: Step,
    /// Ticks for which the character hangs still first.
    #[serde(default)]
    pub wind_up: u32,
    /// The rule treats the button as held throughout.
    #[serde(default)]
    pub ignores_release: bool,
    /// The tick of its take-off makes no move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pauses: bool,
    /// Not before this tick of the jump under way.
    #[serde(default)]
    pub from_tick: u32,
    /// Only at this speed or less.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed_at_most: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interval {
    /// Its path in the file, such as `jump.after_move.phases.0.gravity`.
    pub constant: String,
    pub low: f64,
    pub high: f64,
}

/// Where and how the game stores a quantity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variable {
    /// `y` or `y_speed`.
    pub name: String,
    /// In hex, the most significant byte first.
    pub addresses: Vec<String>,
    /// The bank of RAM that the CPU must select to see those addresses, where it has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bank: Option<u32>,
    /// The stored number counts this many to a pixel.
    pub units_per_pixel: u32,
    /// `up` or `down`; `right` or `left` for x.
    pub positive: String,
    /// The stored number that means 0.
    #[serde(default)]
    pub zero: i64,
    /// For a state, its values in words. It has no unit and no sign.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub values: String,
}

impl Variable {
    /// It counts ticks, `up` or `down`, and holds no distance.
    pub(crate) fn is_a_counter(&self) -> bool {
        self.name.contains("_counter")
    }

    /// How it is stored, for a debugger's comment.
    pub(crate) fn in_brief(&self) -> String {
        if !self.values.is_empty() {
            self.values.clone()
        } else if self.is_a_counter() {
            format!("counts {} by 1 a tick", self.positive)
        } else {
            format!(
                "{} to a pixel, {} is positive",
                self.units_per_pixel, self.positive
            )
        }
    }
}

impl Model {
    /// A model of `jump` alone, at one tick a frame.
    pub(crate) fn new(
        name: &str,
        frames_per_second: f64,
        constants_from: Source,
        jump: Rule,
    ) -> Model {
        Model {
            jump: Some(jump),
            ..Model::blank(name, frames_per_second, constants_from)
        }
    }

    /// A model of `program` alone, at one tick a frame.
    pub(crate) fn of_program(name: &str, frames_per_second: f64, program: Program) -> Model {
        Model {
            program: Some(program),
            ..Model::blank(name, frames_per_second, Source::Code)
        }
    }

    /// With no jump.
    pub(crate) fn blank(name: &str, frames_per_second: f64, constants_from: Source) -> Model {
        Model {
            format: FORMAT,
            name: name.into(),
            frames_per_second,
            constants_from,
            clock: Clock::default(),
            input_lag: 0,
            start_fraction: 0.0,
            landing_height: 0,
            settling: None,
            jump_reach: 0,
            jump: None,
            program: None,
            air_jumps: None,
            mechanics: Mechanics::default(),
            tuning: None,
            intervals: Vec::new(),
            variables: Vec::new(),
            constants: Vec::new(),
            model_match: None,
            approximate: Vec::new(),
            waits: Vec::new(),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match &self.program {
            Some(program) if program.is_variable(Program::STATE) => Kind::States,
            Some(_) => Kind::Program,
            None => self.jump.as_ref().map_or(Kind::None, Rule::kind),
        }
    }

    /// Heights by frame for a standing jump with the button down for `hold` frames, to the landing.
    /// A press that the game misses gives one 0, and a jump that never lands is cut off.
    pub(crate) fn simulate(&self, hold: usize) -> Vec<i32> {
        self.simulate_after(0, hold)
    }

    /// The same, for a press that follows `wait` idle frames.
    pub(crate) fn simulate_after(&self, wait: usize, hold: usize) -> Vec<i32> {
        let mut body = Body::new(self);
        for _ in 0..wait {
            body.step(Controls::default());
        }
        body.jump(hold, Body::height)
    }
}

/// Rounds to nine decimal places, which no jump is long enough to show. That hides the error of adding decimals.
pub(crate) fn tidy(number: f64) -> f64 {
    const PARTS: f64 = 1e9;
    (number * PARTS).round() / PARTS
}
