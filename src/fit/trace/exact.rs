//! The exact model of a trace, and its score on jumps that a fit wasn't shown.

use super::Trace;
use super::ground::DEVIATIONS;
use super::takes::{FLOAT_ERROR, RecordedJump};
use crate::fit::notation::Units;
use crate::fit::pixels::{self, Fractions};
use crate::model::{Change, Kind, Model, Phase, Recording, Rule, tidy};

/// One in this many different jumps is held out. The shortest and the longest never are.
const HELD_OUT: usize = 4;
/// More than a model's own rounding takes from a height over a jump, and less than any trace's tolerance.
const HAIR: f64 = 1.0 / 4096.0;

/// How much of each jump a model has to explain.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    OnePress,
    /// Where a speed comes to 0 on paper, a float's last digit decides whether it is rising, and no rule tells that.
    ToTheTie,
}

impl Extent {
    /// The frame before which it stops.
    fn stop(self, take: &RecordedJump, tolerance: Option<f64>) -> Option<usize> {
        let is_tie =
            |frame: &usize| match (take.heights[frame - 1], take.heights[*frame], tolerance) {
                (Some(before), Some(now), Some(tolerance)) => {
                    now > tolerance && (now - before).abs() <= tolerance
                }
                _ => false,
            };
        match self {
            Extent::Whole => None,
            Extent::OnePress => take.second_press(),
            // Jumps that are held to their apex all go one way, and show the longest fall.
            Extent::ToTheTie => (1..take.heights.len())
                .find(is_tie)
                .filter(|&tie| take.hold < tie)
                .map(|tie| tie + 1),
        }
    }

    fn note(self) -> Option<&'static str> {
        match self {
            Extent::Whole => None,
            Extent::OnePress => Some("the exact model leaves out what a second press does"),
            Extent::ToTheTie => Some(
                "where a short jump's speed comes to exactly 0, the engine's rounding picks the next gravity, so the \
                 exact model follows those jumps only to there",
            ),
        }
    }
}

/// The part of a take that a model must explain.
#[derive(Clone, PartialEq)]
struct Excerpt {
    recording: Recording,
    fractions: Vec<Option<f64>>,
}

impl Excerpt {
    /// It stops before a button that is in doubt, and before `stop`.
    fn new(take: &RecordedJump, stop: Option<usize>, tolerance: Option<f64>) -> Option<Excerpt> {
        let stop = take.first_doubt.into_iter().chain(stop).min();
        let fractions = take.heights[..stop.unwrap_or(usize::MAX).min(take.heights.len())].to_vec();
        let heights = fractions
            .iter()
            .map(|height| height.map(|height| tidy(height).floor() as i32))
            .collect();
        // A model lands once it is under a pixel high. The height and the ground were both rounded, so a height that
        // reads just under a pixel may have been over it.
        let may_be_aloft = |height: f64| height > 0.0 && height + tolerance.unwrap_or(0.0) >= 1.0;
        let lands =
            stop.is_none() && take.arc.level() == 0 && !take.last_height.is_some_and(may_be_aloft);
        let recording = Recording {
            buttons: take.buttons[..=fractions.len()].to_vec(),
            heights,
            lands,
        };
        fractions
            .iter()
            .flatten()
            .any(|&height| height > 0.0)
            .then_some(Excerpt {
                recording,
                fractions,
            })
    }

    /// Without the heights that are too near a pixel's edge to say which pixel they are in.
    fn for_scoring(&self, tolerance: Option<f64>) -> Recording {
        let is_clear = |height: f64| {
            tolerance.is_none_or(|tolerance| {
                height == 0.0 || (height - height.round()).abs() > tolerance
            })
        };
        let heights = self.recording.heights.iter().zip(&self.fractions);
        let heights = heights
            .map(|(whole, exact)| whole.filter(|_| exact.is_some_and(is_clear)))
            .collect();
        Recording {
            heights,
            ..self.recording.clone()
        }
    }
}

fn fit<'a>(
    excerpts: impl Iterator<Item = &'a Excerpt>,
    tolerance: Option<f64>,
    units: Units,
) -> Option<Model> {
    let (recordings, heights): (Vec<_>, Vec<_>) = excerpts
        .map(|excerpt| (excerpt.recording.clone(), excerpt.fractions.clone()))
        .unzip();
    pixels::fit_engine(
        &recordings,
        tolerance.map(|tolerance| Fractions {
            heights: &heights,
            tolerance,
        }),
        units,
    )
}

/// With decimal constants, a height that is whole on paper can come out a hair under, and so a pixel low.
fn on_whole_pixels(model: Model, excerpts: &[Excerpt]) -> Model {
    let recordings: Vec<Recording> = excerpts
        .iter()
        .map(|excerpt| excerpt.recording.clone())
        .collect();
    let raised = Model {
        start_fraction: model.start_fraction + HAIR,
        ..model.clone()
    };
    if raised.start_fraction < 1.0 && raised.score(&recordings) > model.score(&recordings) {
        raised
    } else {
        model
    }
}

/// The score of a model that is fitted to some jumps, on the others.
fn cross_validate(excerpts: &[Excerpt], tolerance: Option<f64>, units: Units) -> Option<f64> {
    let groups: Vec<&[Excerpt]> = excerpts
        .chunk_by(|a, b| a.recording.buttons == b.recording.buttons)
        .collect();
    let is_held_out = |at: usize| at % HELD_OUT == 1 && at + 1 < groups.len();
    let part = |held_out: bool| {
        (0..groups.len())
            .filter(move |&at| is_held_out(at) == held_out)
            .flat_map(|at| groups[at])
    };
    let unseen: Vec<Recording> = part(true)
        .map(|excerpt| excerpt.for_scoring(tolerance))
        .collect();
    unseen.first()?;
    fit(part(false), tolerance, units)?.score(&unseen)
}

impl Trace {
    /// How far a height may be from the truth, the strictest first. `None` is whole pixels, rounded down.
    fn tolerances(&self) -> Vec<Option<f64>> {
        let is_whole = self
            .takes
            .iter()
            .flat_map(|take| &take.heights)
            .flatten()
            .all(|height| height.fract() == 0.0);
        // The height and the ground may each be off by the noise.
        let rounded = self
            .grain
            .max(2.0 * DEVIATIONS * self.jitter)
            .max(FLOAT_ERROR);
        let strayed = rounded + self.stray;
        let mut tolerances = if is_whole && self.grain > 1.0 {
            // A position that was rounded to several pixels doesn't say which of them it is in.
            vec![None, Some(rounded)]
        } else if is_whole {
            vec![None]
        } else if self.noise().is_some() {
            Vec::new()
        } else if self.grain.log2().fract() == 0.0 {
            // Binary fractions are most likely the game's own numbers, where decimals have been rounded.
            vec![Some(FLOAT_ERROR), Some(rounded), Some(strayed), None]
        } else {
            vec![Some(rounded), Some(strayed), None]
        };
        tolerances.dedup();
        tolerances
    }

    /// The model that explains every jump, and a note if it leaves something of them out.
    pub(crate) fn model(&self, name: &str) -> Option<(Model, Option<&'static str>)> {
        for tolerance in self.tolerances() {
            for extent in [Extent::Whole, Extent::OnePress, Extent::ToTheTie] {
                if let Some(mut model) = self.model_of(extent, tolerance) {
                    model.name = name.into();
                    return Some((model, extent.note()));
                }
            }
        }
        None
    }

    fn model_of(&self, extent: Extent, tolerance: Option<f64>) -> Option<Model> {
        let stop = |take: &RecordedJump| extent.stop(take, tolerance);
        if extent != Extent::Whole && self.takes.iter().all(|take| stop(take).is_none()) {
            return None;
        }
        let excerpt = |take| Excerpt::new(take, stop(take), tolerance);
        let mut excerpts: Vec<Excerpt> = self.takes.iter().filter_map(excerpt).collect();
        let count = excerpts.len();
        excerpts.sort_by_cached_key(|excerpt| {
            let buttons = &excerpt.recording.buttons;
            (
                buttons.iter().take_while(|&&held| held).count(),
                buttons.clone(),
            )
        });
        excerpts.dedup();
        let model = fit(excerpts.iter(), tolerance, self.units)?;

        // Any one path is a table of its own steps. It takes a repeat or a mirror image to show a rule.
        let is_mirrored =
            |phase: &Phase| matches!(phase.change, Some(Change::Steps { mirrored: true, .. }));
        let has_mirror = model.jump.iter().flat_map(Rule::phases).any(is_mirrored);
        if model.kind() == Kind::Table && count == 1 && !has_mirror {
            return None;
        }
        Some(Model {
            frames_per_second: self.units.frames_per_second,
            model_match: cross_validate(&excerpts, tolerance, self.units),
            ..on_whole_pixels(model, &excerpts)
        })
    }
}
