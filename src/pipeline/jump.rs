//! A game that has a standing jump: its experiments, the check on the other core, and what they put in its row.

use super::cross_check::{self, Check};
use super::standing::Standing;
use super::{Inputs, Measurement, Options, mechanics, model, pictures, record_state, results};
use crate::explore::SafeState;
use crate::machine::{Buttons, Picture};
use crate::measure::exact::{self, Exact, Holds};
use crate::measure::{self, Findings, Surroundings};
use crate::model::arcs::{Jumps, MIN_RISE};
use crate::model::{Claim, Topic};
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::results::describe;
use crate::results::doubts::{self, Doubt};
use crate::support::lanes;
use crate::support::phrases::joined;

struct Measured {
    exact: Exact,
    /// `None` if only the standing jump is wanted.
    moves: Option<Findings>,
}

fn measure(name: &str, safe: &SafeState, options: &Options) -> Measured {
    (options.stage)(name, "fitting the exact model");
    let explore = |home: &Probe| (!options.standing_only).then(|| Surroundings::explore(home));
    let holds = Holds::find(&safe.probe());
    let (exact, surroundings) = exact::measure_beside(name, holds, explore);
    let moves = surroundings.map(|surroundings| {
        (options.stage)(name, "measuring the other moves");
        measure::moves(&exact, surroundings)
    });
    Measured { exact, moves }
}

/// The check, and pictures of the player at rest and at the apex, by the core that saw them last.
fn witness(
    inputs: &Inputs,
    options: &Options,
    safe: &SafeState,
) -> (Check, Picture, Option<Picture>) {
    let check = cross_check::check(inputs, options, safe);
    let shown = match &check {
        Check::Agrees(stage) => stage,
        _ => &safe.stage,
    };
    let (at_rest, apex) = lanes::join(
        || pictures::standing(shown, &safe.player),
        || pictures::apex(shown, &safe.player),
    );
    (check, at_rest, apex)
}

pub(super) fn record(
    Standing { safe, mut doubts }: Standing,
    inputs: &Inputs,
    options: &Options,
    out: &mut Measurement,
) {
    // The cores nearly always agree, so the experiments don't wait for the check.
    let name = &out.record.row.name;
    let (Measured { exact, moves }, (check, at_rest, apex)) = lanes::join(
        || measure(name, &safe, options),
        || witness(inputs, options, &safe),
    );
    let is_checked = matches!(check, Check::Agrees(_));
    match check {
        Check::Agrees(_) => {}
        Check::NotMade(why) => add_detail(out, why),
        Check::Differs(from) => match cross_check::second_opinion(inputs, options, *from, &safe) {
            Some(second) => {
                let why = "measured on the reference core, because the fast core's arcs differed";
                add_detail(out, Some(why.into()));
                return record(second, inputs, options, out);
            }
            None => doubts.push(doubts::CORES_DISAGREE.raise()),
        },
    }
    record_state(&exact.holds.home.console, is_checked, &at_rest, inputs, out);
    if let Some(picture) = apex {
        out.attach("apex.png", picture.to_png());
    }
    if safe.stage.origin.was_moved() {
        let moved = "no walk led to open air, so the player was moved there in RAM; its start ends before that";
        add_detail(out, Some(moved.into()));
    }
    let others: Vec<String> = safe.others.iter().map(Buttons::to_string).collect();
    out.claims
        .push(describe::button(&safe.player.button.to_string(), &others));
    record_heights(&exact, &safe, doubts, options, out);
    match moves {
        Some(moves) => mechanics::record(&exact, moves, inputs, out),
        None => model::record(exact.modelled, out),
    }
}

fn add_detail(out: &mut Measurement, sentence: Option<String>) {
    out.row().detail = joined([out.row().detail.take(), sentence]);
}

fn record_heights(
    exact: &Exact,
    safe: &SafeState,
    mut doubts: Vec<Doubt>,
    options: &Options,
    out: &mut Measurement,
) {
    let (holds, held) = (&exact.holds, &safe.player.held);
    doubts.extend(
        holds
            .unfinished()
            .map(|hold| doubts::TRIAL_UNFINISHED.with(hold)),
    );
    // Places seem to disagree where the height depends on the jump before, since a walk to them may take a jump.
    let (low, high) = holds.phases.in_all;
    if high - low >= MIN_RISE && holds.phases.period.is_some() && high >= held.peak() {
        doubts.retain(|doubt| *doubt.kind != doubts::PLACES_DISAGREE);
    }
    out.doubts.extend(doubts);
    out.doubts.extend(
        holds
            .disputed_peak
            .map(|peak| doubts::RAM_DISAGREES.with(peak)),
    );
    let jumps = if options.exhaustive {
        holds.exhaustive_jumps()
    } else {
        holds.jumps()
    };
    let jumps = jumps.unwrap_or_else(|| Jumps::of_one(LONGEST_HOLD, held.clone()));
    results::record_jumps(&jumps, holds.lag_frames(), out);
    results::record_phases(holds.phases, out);
    // An exact model shows that odd heights are the game's own rule, and that every hold lands.
    if exact.modelled.is_exact() {
        out.doubts
            .retain(|doubt| ![doubts::ERRATIC, doubts::TRIAL_UNFINISHED].contains(doubt.kind));
    }
    out.claims.extend(holds.second_rise.map(|peak| {
        let sentence = format!("A button that stays down past the apex lifts the player again, to {peak} px. The heights here leave that out.");
        Claim::new(Topic::Heights, sentence)
    }));
}
