//! One row of `parameters.csv`. The fields are the columns, in order; `docs/formats.md` defines them.

use serde::{Deserialize, Serialize};

use crate::model::arcs::Motion;
use crate::model::automaton::{Automaton, Mode};
use crate::support::words::words;

words! {
    pub(crate) enum Status {
        Ok = "ok",
        NoJump = "no_jump",
        Failed = "failed",
    }
}

words! {
    pub(crate) enum Endless {
        Inf = "inf",
    }
}

/// A number, or `inf`, which JSON has only as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum AirJumps {
    Limited(u32),
    Unlimited(Endless),
}

impl From<Option<u32>> for AirJumps {
    fn from(limit: Option<u32>) -> AirJumps {
        limit.map_or(AirJumps::Unlimited(Endless::Inf), AirJumps::Limited)
    }
}

/// `None` is an empty cell: not measured, or not applicable.
///
/// Word-valued columns other than `status` and `motion` are text here, because a later release may
/// add words and its tables should still open.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Row {
    pub name: String,
    pub rom_sha256: Option<String>,
    pub year: Option<i32>,
    pub developer: Option<String>,
    pub publisher: Option<String>,
    pub series: Option<String>,
    pub region: Option<String>,
    pub core: Option<String>,

    pub status: Option<Status>,
    pub motion: Option<Motion>,
    pub detail: Option<String>,
    pub warnings: Option<String>,

    pub jump_button: Option<String>,
    pub other_jump_buttons: Option<String>,
    pub has_control: Option<bool>,
    pub min_hold: Option<u32>,
    pub max_hold: Option<u32>,
    pub min_height: Option<i32>,
    pub max_height: Option<i32>,
    pub frames_to_apex: Option<u32>,
    pub air_frames: Option<u32>,
    pub takeoff_delay: Option<u32>,

    pub up_control_reset: Option<f64>,
    pub up_control_multiplier: Option<f64>,
    pub up_control_gravity: Option<f64>,
    pub up_fixed_reset: Option<f64>,
    pub up_fixed_multiplier: Option<f64>,
    pub up_fixed_gravity: Option<f64>,
    pub down_reset: Option<f64>,
    pub down_multiplier: Option<f64>,
    pub down_gravity: Option<f64>,
    pub fit_rmse: Option<f64>,

    pub model_kind: Option<String>,
    pub constants_from: Option<String>,
    pub takeoff_speed: Option<f64>,
    pub rise_gravity: Option<f64>,
    pub fall_gravity: Option<f64>,
    pub terminal_velocity: Option<f64>,
    pub release_rule: Option<String>,
    pub ticks_per_frame: Option<f64>,
    pub model_match: Option<f64>,

    pub run_speed: Option<f64>,
    pub run_acceleration: Option<f64>,
    pub running_max_height: Option<i32>,
    pub air_control: Option<String>,
    pub air_jumps: Option<AirJumps>,
    pub coyote_frames: Option<u32>,
    pub buffer_frames: Option<u32>,
    pub ceiling_rule: Option<String>,
}

impl Row {
    /// The paper's automaton, if the row has all of its cells.
    pub(crate) fn automaton(&self) -> Option<Automaton> {
        let mode = |reset: Option<f64>, multiplier: Option<f64>, gravity: Option<f64>| {
            Some(Mode { reset: reset?, multiplier: multiplier?, gravity: gravity? })
        };
        Some(Automaton {
            min_hold: self.min_hold?,
            max_hold: self.max_hold?,
            // Up-control is entered from rest, so its multiplier has no effect and may be absent.
            up_control: mode(self.up_control_reset, self.up_control_multiplier.or(Some(0.0)), self.up_control_gravity),
            up_fixed: mode(self.up_fixed_reset, self.up_fixed_multiplier, self.up_fixed_gravity)?,
            down: mode(self.down_reset, self.down_multiplier, self.down_gravity)?,
        })
    }

    pub(crate) fn set_automaton(&mut self, automaton: &Automaton) {
        let cells = |mode: Option<Mode>| (mode.map(|m| m.reset), mode.map(|m| m.multiplier), mode.map(|m| m.gravity));
        (self.up_control_reset, self.up_control_multiplier, self.up_control_gravity) = cells(automaton.up_control);
        (self.up_fixed_reset, self.up_fixed_multiplier, self.up_fixed_gravity) = cells(Some(automaton.up_fixed));
        (self.down_reset, self.down_multiplier, self.down_gravity) = cells(Some(automaton.down));
    }

    /// Sets a cell by its column's name.
    pub(crate) fn set(&mut self, column: &str, value: serde_json::Value) -> Result<(), String> {
        let mut cells = self.cells();
        *cells.get_mut(column).ok_or(format!("there is no column `{column}`"))? = value;
        *self = serde_json::from_value(cells.into()).map_err(|error| format!("`{column}`: {error}"))?;
        Ok(())
    }

    /// Every cell by its column's name, in column order.
    pub(crate) fn cells(&self) -> serde_json::Map<String, serde_json::Value> {
        match serde_json::to_value(self) {
            Ok(serde_json::Value::Object(cells)) => cells,
            _ => unreachable!("a struct of plain values serialises to an object"),
        }
    }
}
