//! A designer's changes to a model. `docs/export.md` describes them.
//!
//! The rule or program stays as it was measured, and is played higher or lower and faster or slower. So one method
//! serves every kind of model, and keeps its release, its hang and its other jumps in proportion.
//!
//! The lab's `tuner.js` repeats `Model::tuned` and its search, operation for operation, on the exported class. A browser
//! test holds the two to the same result.

mod figures;
mod search;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Model, Source};
pub(crate) use figures::Figures;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tuning {
    /// Multiplies each move up or down.
    pub height_scale: f64,
    /// Each of the original's ticks on the way up lasts this many.
    pub rise_stretch: f64,
    pub fall_stretch: f64,
    /// Multiplies each move sideways.
    pub run_scale: f64,
}

/// What `Figures` should become. The rest stay, but the fall keeps its proportion to the rise.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Wanted {
    pub height: Option<u32>,
    pub apex: Option<u32>,
    pub fall: Option<u32>,
    pub run_speed: Option<f64>,
    pub coyote: Option<u32>,
    pub buffer: Option<u32>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum TuningError {
    #[error("no standing jump of this model leaves the ground by a pixel")]
    NoJump,
    #[error(
        "this model has no highest jump, since it rises for as long as the button is down, or never lands"
    )]
    Endless,
    #[error("this model's walking wasn't measured, so it has no run speed to change")]
    NoWalk,
    #[error("a run speed of {0} is too far from this model's own")]
    RunSpeed(f64),
    #[error(
        "this jump can't be made {height} px high with its apex on frame {apex}; try figures nearer to its own"
    )]
    Rise { height: u32, apex: u32 },
    #[error(
        "this jump can't be made to rise for {apex} frames and fall for {fall}; try figures nearer to its own"
    )]
    Fall { apex: u32, fall: u32 },
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            height_scale: 1.0,
            rise_stretch: 1.0,
            fall_stretch: 1.0,
            run_scale: 1.0,
        }
    }
}

impl Tuning {
    /// The least bounds how many of the original's ticks one tick can have to run.
    const RANGE: RangeInclusive<f64> = 0.001..=1000.0;

    pub(super) fn is_sound(self) -> bool {
        let is_in_range = |(_, number): &(&str, f64)| Tuning::RANGE.contains(number);
        self.fields().iter().all(is_in_range)
    }

    /// Each number, with the name of its field in the model's class.
    pub(super) fn fields(self) -> [(&'static str, f64); 4] {
        [
            ("height_scale", self.height_scale),
            ("rise_stretch", self.rise_stretch),
            ("fall_stretch", self.fall_stretch),
            ("run_scale", self.run_scale),
        ]
    }
}

impl Model {
    /// The same motion, with a `tuning` to change.
    pub(crate) fn tunable(&self) -> Model {
        Model {
            tuning: Some(self.tuning.unwrap_or_default()),
            ..self.clone().changed(Source::Tuned)
        }
    }

    pub(crate) fn tuned(&self, wanted: Wanted) -> Result<Model, TuningError> {
        let mut model = self.tunable();
        let mut tuning = model.tuning.unwrap_or_default();
        if wanted.height.or(wanted.apex).or(wanted.fall).is_some() {
            tuning = search::tuning(&model, wanted)?;
        }
        if let Some(speed) = wanted.run_speed {
            tuning.run_scale = speed / self.original_run_speed().ok_or(TuningError::NoWalk)?;
            if !tuning.is_sound() {
                return Err(TuningError::RunSpeed(speed));
            }
        }
        let ticks = |frames: u32| (f64::from(frames) * self.clock.ticks_per_frame()).round() as u32;
        model.mechanics.coyote_ticks = wanted.coyote.map(ticks).or(model.mechanics.coyote_ticks);
        model.mechanics.buffer_ticks = wanted.buffer.map(ticks).or(model.mechanics.buffer_ticks);
        Ok(Model {
            tuning: Some(tuning),
            ..model
        })
    }
}
