//! A jump as it was played, which models are fitted to and scored on.

use super::{Body, Controls, Model};

/// One line of a trace that was recorded elsewhere.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub frame: i64,
    pub button: Option<bool>,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

/// Frame 0 is the first with the button down.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Recording {
    /// The jump button on each frame, for at least as many as `heights`.
    pub buttons: Vec<bool>,
    /// Whole pixels above the ground, through the last frame in the air. `None` is unseen.
    pub heights: Vec<Option<i32>>,
    /// The frame after the last is a landing on the ground that the jump left.
    pub lands: bool,
}

impl Model {
    /// The height on each frame, for these buttons. It stays 0 after the first landing.
    pub(crate) fn predict(&self, buttons: &[bool]) -> Vec<i32> {
        let (mut body, mut flew) = (Body::new(self), false);
        let height = |&jump: &bool| {
            if !flew || body.is_airborne() {
                body.step(Controls::jump(jump));
            }
            flew |= body.is_airborne();
            body.height()
        };
        buttons.iter().map(height).collect()
    }

    /// The share of frames predicted to the pixel, among those that the game or the model has in the air.
    pub(crate) fn score(&self, recordings: &[Recording]) -> Option<f64> {
        share(recordings.iter().map(|recording| self.tally(recording)))
    }

    /// The frames predicted to the pixel, and the frames in the air.
    pub(crate) fn tally(&self, recording: &Recording) -> (usize, usize) {
        let heights = recording
            .heights
            .iter()
            .copied()
            .chain(recording.lands.then_some(Some(0)));
        let predicted = self.predict(&[recording.buttons.as_slice(), &[false]].concat());
        let airborne: Vec<(i32, i32)> = heights
            .zip(predicted)
            .filter_map(|(seen, predicted)| Some((seen?, predicted)))
            .filter(|&pair| pair != (0, 0))
            .collect();
        (
            airborne
                .iter()
                .filter(|(seen, predicted)| seen == predicted)
                .count(),
            airborne.len(),
        )
    }
}

/// Rounded down, so that only a perfect score reads 1.
pub(crate) fn share(tallies: impl Iterator<Item = (usize, usize)>) -> Option<f64> {
    let (right, airborne) = tallies.fold((0, 0), |sum, tally| (sum.0 + tally.0, sum.1 + tally.1));
    (airborne > 0).then(|| (right as f64 / airborne as f64 * 1e4).floor() / 1e4)
}
