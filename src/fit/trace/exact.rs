//! The exact model of a trace, and its score on jumps that a fit wasn't shown.

use super::Trace;
use super::takes::{Attempt, FLOAT_ERROR};
use crate::fit::pixels::{self, Fractions};
use crate::model::{Change, Kind, Model, Recording, Rule};

/// One in this many different jumps is held out. The shortest and the longest never are.
const HELD_OUT: usize = 4;

/// The part of a take that a model must explain.
#[derive(Clone, PartialEq)]
struct Excerpt {
    recording: Recording,
    fractions: Vec<Option<f64>>,
}

impl Excerpt {
    /// It stops before a button that is in doubt, and if `one_press`, before a second press.
    fn new(take: &Attempt, one_press: bool) -> Option<Excerpt> {
        let stop = take.first_doubt.into_iter().chain(take.second_press().filter(|_| one_press)).min();
        let fractions = take.heights[..stop.unwrap_or(usize::MAX).min(take.heights.len())].to_vec();
        let heights = fractions.iter().map(|height| height.map(|height| (height + 1e-9).floor() as i32)).collect();
        let lands = stop.is_none() && take.arc.level() == 0;
        let recording = Recording { buttons: take.buttons[..=fractions.len()].to_vec(), heights, lands };
        fractions.iter().flatten().any(|&height| height > 0.0).then_some(Excerpt { recording, fractions })
    }

    /// Without the heights that are too near a pixel's edge to say which pixel they are in.
    fn for_scoring(&self, tolerance: Option<f64>) -> Recording {
        let is_clear = |height: f64| {
            tolerance.is_none_or(|tolerance| height == 0.0 || (height - height.round()).abs() > tolerance)
        };
        let heights = self.recording.heights.iter().zip(&self.fractions);
        let heights = heights.map(|(whole, exact)| whole.filter(|_| exact.is_some_and(is_clear))).collect();
        Recording { heights, ..self.recording.clone() }
    }
}

fn fit<'a>(excerpts: impl Iterator<Item = &'a Excerpt>, tolerance: Option<f64>) -> Option<Model> {
    let (recordings, heights): (Vec<_>, Vec<_>) =
        excerpts.map(|excerpt| (excerpt.recording.clone(), excerpt.fractions.clone())).unzip();
    match tolerance {
        None => pixels::fit("", 0.0, &recordings),
        Some(tolerance) => pixels::fit_fractions("", 0.0, &recordings, Fractions { heights: &heights, tolerance }),
    }
}

/// The score of a model that is fitted to some jumps, on the others.
fn cross_validate(excerpts: &[Excerpt], tolerance: Option<f64>) -> Option<f64> {
    let groups: Vec<&[Excerpt]> = excerpts.chunk_by(|a, b| a.recording.buttons == b.recording.buttons).collect();
    let is_held_out = |at: usize| at % HELD_OUT == 1 && at + 1 < groups.len();
    let part =
        |held_out: bool| (0..groups.len()).filter(move |&at| is_held_out(at) == held_out).flat_map(|at| groups[at]);
    let unseen: Vec<Recording> = part(true).map(|excerpt| excerpt.for_scoring(tolerance)).collect();
    unseen.first()?;
    fit(part(false), tolerance)?.score(&unseen)
}

impl Trace {
    /// How far a height may be from the truth, the strictest first. `None` is whole pixels, rounded down.
    fn tolerances(&self) -> Vec<Option<f64>> {
        let is_whole = self.takes.iter().flat_map(|take| &take.heights).flatten().all(|height| height.fract() == 0.0);
        let rounded = self.grain.max(4.0 * self.jitter).max(FLOAT_ERROR);
        match () {
            () if is_whole => vec![None],
            () if self.noise().is_some() => Vec::new(),
            // Binary fractions are most likely the game's own numbers, and decimals have been rounded.
            () if self.grain.log2().fract() == 0.0 => vec![Some(FLOAT_ERROR), Some(rounded), None],
            () => vec![Some(rounded), None],
        }
    }

    /// The model that explains every jump, and a note if it leaves something of them out.
    pub(crate) fn model(&self, name: &str, frames_per_second: f64) -> Option<(Model, Option<&'static str>)> {
        let has_second_press = self.takes.iter().any(|take| take.second_press().is_some());
        let attempt = |one_press: bool, tolerance: Option<f64>| {
            let mut excerpts: Vec<Excerpt> =
                self.takes.iter().filter_map(|take| Excerpt::new(take, one_press)).collect();
            let count = excerpts.len();
            excerpts.sort_by_key(|excerpt| {
                (excerpt.recording.buttons.iter().take_while(|&&held| held).count(), excerpt.recording.buttons.clone())
            });
            excerpts.dedup();
            // Any one path is a table of its own steps. It takes a repeat or a mirror image to show a rule.
            let is_mirrored = |model: &Model| {
                model
                    .jump
                    .iter()
                    .flat_map(Rule::phases)
                    .any(|phase| matches!(phase.change, Some(Change::Steps { mirrored: true, .. })))
            };
            let is_shown = |model: &Model| model.kind() != Kind::Table || count > 1 || is_mirrored(model);
            let model = fit(excerpts.iter(), tolerance).filter(is_shown)?;
            let model = Model {
                name: name.into(),
                frames_per_second,
                model_match: cross_validate(&excerpts, tolerance),
                ..model
            };
            Some((model, one_press.then_some("the exact model leaves out what a second press does")))
        };
        let attempts = [false, true].into_iter().filter(|&one_press| !one_press || has_second_press);
        self.tolerances()
            .into_iter()
            .find_map(|tolerance| attempts.clone().find_map(|one_press| attempt(one_press, tolerance)))
    }
}
