//! What a model knows beyond the standing jump. `None` is not measured.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::support::words::words;

/// A rate that is more than any turn needs, in pixels a tick².
pub(crate) const AT_ONCE: f64 = 32.0;

words! {
    pub(crate) enum AirControl {
        /// The speed at take-off lasts until landing.
        None = "none",
        /// The pad steers, but otherwise than on the ground.
        Partial = "partial",
        Full = "full",
    }
}

words! {
    /// What a bump of the head does to the speed.
    pub(crate) enum CeilingRule {
        Zero = "zero",
        /// On every blocked tick.
        Halve = "halve",
        Keep = "keep",
        /// The character rises through it.
        Ignore = "ignore",
    }
}

words! {
    /// What picks the take-off.
    pub(crate) enum Class {
        Table = "table",
        OneSpeed = "one_speed",
        FromTheRun = "speed_from_the_run",
        /// A run button or a charged crouch.
        ByState = "speed_by_state",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Mechanics {
    pub walk: Option<Gait>,
    /// With the run button down, where there is one.
    pub run: Option<Gait>,
    pub air_control: Option<AirControl>,
    /// Steers in the air where the control is partial.
    pub air: Option<Gait>,
    /// A walk from rest begins with this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inching: Option<Creep>,
    /// A walk that is past its inching ends with this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halting: Option<Creep>,
    /// Other take-offs than the standing one. The last that applies wins.
    pub tiers: Vec<Tier>,
    /// A press on this many ticks after the one that leaves a ledge still gives a ground jump.
    pub coyote_ticks: Option<u32>,
    /// A press on this many ticks, the last being the landing's, gives a ground jump on the tick after.
    pub buffer_ticks: Option<u32>,
    /// A button that is still down jumps again after the landing.
    pub repeats: Option<bool>,
    pub ceiling: Option<CeilingRule>,
    /// For readers; a simulation needs neither.
    pub class: Option<Class>,
    pub run_button: Option<String>,
}

/// Each tick moves the horizontal speed toward the one that the pad asks for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gait {
    pub top_speed: f64,
    /// With a direction down.
    pub acceleration: f64,
    /// With none.
    pub braking: f64,
}

/// Some ticks on the ground at one low speed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Creep {
    pub speed: f64,
    pub ticks: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tier {
    pub when: When,
    pub jump: Rule,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum When {
    /// At this horizontal speed or more.
    Moving(f64),
    /// With the run button down.
    Running,
    /// After this many ticks of crouching.
    Charged(u32),
}

impl Gait {
    pub(super) fn steer(self, speed: f64, direction: f64) -> f64 {
        let rate = if direction == 0.0 { self.braking } else { self.acceleration };
        speed + (direction * self.top_speed - speed).max(-rate).min(rate)
    }
}
