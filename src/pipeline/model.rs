//! From a model and its constants to claims.

use super::Measurement;
use crate::measure::exact::{Coverage, Modelled};
use crate::model::{Claim, Kind, Model, Source, Summary, Topic};
use crate::results::{describe, doubts};
use crate::support::phrases::between;

/// A trace has no speed variable, so its own positions have to pin a constant: to this share of its value.
const WIDEST_RANGE: f64 = 0.02;
const UNPROVED: &str =
    "only the model has this value: the game's own speed doesn't show it, and no patch proved it";

pub(super) fn record(modelled: Modelled, out: &mut Measurement) {
    let Modelled {
        model,
        stated,
        proved,
        coverage,
        is_clock_in_doubt,
    } = modelled;
    let constants = constants(model.as_ref().ok(), stated, proved);
    let is_vague = constants.iter().any(|claim| claim.shortfall.is_some());
    out.claims.extend(constants);
    let model = match model {
        Ok(model) => model,
        Err(why) => {
            let sentence = format!("There is no exact model, only the fitted automaton: {why}.");
            out.claims
                .push(Claim::new(Topic::Gap, sentence).with("model_kind", Kind::None));
            out.doubts.push(doubts::NO_EXACT_MODEL.with(why));
            return;
        }
    };
    if is_vague && model.constants_from == Source::Pixels {
        out.doubts.push(doubts::CONSTANTS_VAGUE.raise());
    }
    let ticks_per_frame = (model.clock.ticks_per_frame() * 1e6).round() / 1e6;
    out.claims.push(
        Claim::cell(Topic::Rule, "model_kind", model.kind())
            .with("constants_from", model.constants_from),
    );
    out.claims.push(Claim {
        shortfall: is_clock_in_doubt.then(|| {
            "the game lags so often that a regular skip of frames can't be ruled out".into()
        }),
        ..Claim::cell(Topic::Rule, "ticks_per_frame", ticks_per_frame)
    });
    out.claims.extend(describe::model(&model, &stated));
    if let Some(share) = model.model_match {
        record_check(share, coverage, out);
    }
    out.model = Some(model);
}

fn record_check(share: f64, coverage: Coverage, out: &mut Measurement) {
    let score = format!(
        "it predicts {}% of airborne frames to the pixel",
        (share * 1e4).round() / 100.0
    );
    let (checked, is_partial) = match coverage {
        Coverage::Trials => ("on trials that it wasn't fitted to".into(), false),
        Coverage::RandomPresses => (
            "only on some random presses, since RAM showed no position".into(),
            true,
        ),
        Coverage::States {
            count,
            is_complete: true,
            ..
        } => (
            format!(
                "on every input from every starting frame, which is {count} states, and down to the landing"
            ),
            false,
        ),
        Coverage::States { count, .. } => (
            format!("only in part, on {count} of the jump's states"),
            true,
        ),
    };
    let mut claim = Claim::new(
        Topic::Check,
        format!("The model was checked {checked}: {score}."),
    )
    .with("model_match", share);
    if share < 1.0 {
        let place = match coverage {
            Coverage::States {
                is_exact_in_the_air: true,
                ..
            } => ", and misses only near the floor",
            _ => "",
        };
        out.doubts.push(doubts::MODEL_INEXACT.with(score + place));
    } else if is_partial {
        claim.shortfall = Some(format!(
            "1 would mean every input, and the model was checked {checked}"
        ));
    }
    out.claims.push(claim);
}

/// A claim for each cell, since each needs its own evidence.
fn constants(model: Option<&Model>, stated: Summary, proved: Summary) -> Vec<Claim> {
    // Each with the end of its path among the model's intervals.
    let numbers = [
        (
            "takeoff_speed",
            "jump.takeoff_speed",
            stated.takeoff_speed,
            proved.takeoff_speed,
        ),
        (
            "rise_gravity",
            ".gravity",
            stated.rise_gravity,
            proved.rise_gravity,
        ),
        (
            "fall_gravity",
            ".gravity",
            stated.fall_gravity,
            proved.fall_gravity,
        ),
        (
            "terminal_velocity",
            ".terminal_velocity",
            stated.terminal_velocity,
            proved.terminal_velocity,
        ),
    ];
    let mut claims = Vec::new();
    for (column, path, stated, proved) in numbers {
        let Some(value) = proved.or(stated) else {
            continue;
        };
        let ranges = model
            .iter()
            .flat_map(|model| &model.intervals)
            .filter(|range| {
                range.constant.ends_with(path) && (range.low..=range.high).contains(&value)
            });
        let narrowest = ranges
            .map(|range| (range.low, range.high))
            .min_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        let shortfall = narrowest
            .and_then(too_wide)
            .or_else(|| proved.is_none().then(|| UNPROVED.into()));
        claims.push(Claim {
            shortfall,
            ..Claim::cell(Topic::Rule, column, value)
        });
    }
    claims.push(Claim::cell(Topic::Rule, "release_rule", proved.release));
    claims
}

/// Why a number that is known only to lie in this range gets no cell, if it doesn't.
pub(super) fn too_wide((low, high): (f64, f64)) -> Option<String> {
    (high - low > WIDEST_RANGE * high.abs())
        .then(|| format!("the positions allow anything from {}", between((low, high))))
}
