//! What a model knows beyond the standing jump. `None` is not measured.

use serde::{Deserialize, Serialize};

use super::{Creep, Dash, Gait, Handling, Rule};
use crate::support::words::words;

words! {
    pub(crate) enum AirControl {
        /// The speed at take-off lasts until landing.
        None = "none",
        /// The pad steers, but not as it does on the ground.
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
    /// Steers in the air, where that isn't done as on the ground.
    pub air: Option<Gait>,
    /// The same with the run button down, where that matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub air_run: Option<Gait>,
    #[serde(skip_serializing_if = "Handling::is_plain")]
    pub handling: Handling,
    /// The first that is asked for begins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dashes: Vec<Dash>,
    /// Only where the jump's own rule doesn't play it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow_fall: Option<SlowFall>,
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
    /// For readers; a simulation needs none of these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion_match: Option<MotionMatch>,
    pub class: Option<Class>,
    pub run_button: Option<String>,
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

/// A glide, a flutter or a float: a button limits the speed of a fall.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SlowFall {
    /// The run button does it, and not the jump button.
    #[serde(default)]
    pub by_run: bool,
    /// Each press in the air does it for `ticks`. Otherwise the button is held, for at most `ticks` of a flight.
    #[serde(default)]
    pub tapped: bool,
    pub fall_speed: f64,
    pub ticks: Option<u32>,
}

/// How near the model kept to the game, on input that the fit never saw. `None` is not tested.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct MotionMatch {
    /// The share of ticks on which x and the height were both within `MotionMatch::PIXELS`, in play that mixes walking,
    /// running, turning and jumping.
    pub mixed_play: Option<f64>,
    /// The furthest that x strayed, from rest to the landing.
    pub running_jump: Option<f64>,
    /// The same, with the opposite direction down from the take-off.
    pub reversed_jump: Option<f64>,
}

impl MotionMatch {
    pub(crate) const PIXELS: f64 = 2.0;

    pub(crate) fn misses(&self) -> bool {
        self.mixed_play.is_some_and(|share| share < 1.0)
            || [self.running_jump, self.reversed_jump]
                .into_iter()
                .flatten()
                .any(|gap| gap > MotionMatch::PIXELS)
    }
}

impl Mechanics {
    /// `None` where the pad doesn't steer.
    pub(crate) fn gait(&self, airborne: bool, run: bool) -> Option<Gait> {
        let ground = self.run.filter(|_| run).or(self.walk);
        let air = self.air_run.filter(|_| run).or(self.air);
        match self.air_control {
            _ if !airborne => ground,
            Some(AirControl::None) => None,
            Some(AirControl::Partial) => air,
            Some(AirControl::Full) | None => air.or(ground),
        }
    }
}
