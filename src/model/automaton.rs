//! The paper's hybrid automaton (§3.1): ground, up-control, up-fixed and down.

use serde::{Deserialize, Serialize};

/// One airborne state. `t` frames after entering it at height `y0` with speed `v0`, the height is
/// `y0 + (reset + multiplier * v0) * t - gravity * t² / 2`. Up is positive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mode {
    pub reset: f64,
    pub multiplier: f64,
    pub gravity: f64,
}

impl Mode {
    pub(crate) fn speed(&self, entry_speed: f64, t: f64) -> f64 {
        self.reset + self.multiplier * entry_speed - self.gravity * t
    }

    pub(crate) fn rise(&self, entry_speed: f64, t: f64) -> f64 {
        self.speed(entry_speed, t / 2.0) * t
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Automaton {
    pub min_hold: u32,
    pub max_hold: u32,
    /// Absent from a fixed jump.
    pub up_control: Option<Mode>,
    pub up_fixed: Mode,
    pub down: Mode,
}
