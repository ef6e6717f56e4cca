//! What can still be said of a game without a standing jump.

use super::{Measurement, model, results};
use crate::explore::{Control, Unusual};
use crate::machine::Buttons;
use crate::measure::{charged, exact};
use crate::model::Model;
use crate::model::arcs::{Motion, stops_abruptly};
use crate::model::{Claim, Topic};
use crate::observe::player::{self, LONGEST_HOLD, Player};
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis};
use crate::observe::stage::Stage;
use crate::results::describe;
use crate::results::doubts::{self, Doubt};
use crate::support::phrases::count;

/// Frames to go back for another try, since an enemy may arrive during a long charge.
const REWINDS: [usize; 2] = [90, 240];

/// What was tried, for the row's `detail`.
pub(super) fn no_jump(
    control: &Control,
    given: Option<Buttons>,
    doubts: &mut Vec<Doubt>,
) -> String {
    doubts.extend(
        control
            .may_be_a_menu()
            .then_some(doubts::NOTHING_WALKS.raise()),
    );
    doubts.extend(
        control
            .ruled_out
            .clone()
            .map(|detail| doubts::LIFT_RULED_OUT.with(detail)),
    );
    // Where writes have found a character that walks and can be paused, they would have found one that rises.
    let is_blind =
        !control.stage.console.hardware.has_exact_sprites && !control.is_plainly_in_play();
    doubts.extend(is_blind.then_some(doubts::POSITION_UNFOUND.raise()));
    let tried = given.map_or_else(|| control.buttons_tried(), |button| vec![button]);
    let tried: Vec<String> = tried.iter().map(Buttons::to_string).collect();
    let play = if control.walks {
        "steers a character"
    } else {
        "changes the picture"
    };
    let reach = control.furthest.map(|frames| {
        let seconds = frames as f64 / control.stage.console.hardware.frames_per_second;
        format!(" in up to {seconds:.0} seconds of random play")
    });
    format!(
        "the pad {play}, and nothing jumps on a tap or a hold of {}{}; if it can later in the game, give a start from there",
        tried.join(", "),
        reach.unwrap_or_default()
    )
}

/// Claims the observed cells that mean the same for this motion as for a jump.
pub(super) fn record(unusual: &Unusual, out: &mut Measurement) {
    out.claims.push(Claim::cell(
        Topic::Button,
        "jump_button",
        unusual.button.map(|button| button.to_string()),
    ));
    out.claims.push(Claim::cell(
        Topic::Heights,
        "max_height",
        unusual.bounce_height,
    ));
    // Heights are above the ground, so a press in mid-air gives none.
    let Some(player) = unusual.player.as_ref().filter(|player| player.standing) else {
        return;
    };
    if unusual.motion == Motion::Jetpack {
        // It rises until something stops it, so its height is the room's.
        out.claims.push(Claim::cell(
            Topic::Heights,
            "takeoff_delay",
            player.held.takeoff,
        ));
        return;
    }
    let Some(jumps) = holds(&unusual.stage, player).jumps() else {
        return;
    };
    if !stops_abruptly(jumps.highest().arc.rise()) && results::doubts(&jumps).next().is_none() {
        // The sentences would call it a jump.
        out.claims
            .extend(describe::observed(&jumps, [0; 2]).map(|claim| Claim {
                sentence: String::new(),
                ..claim
            }));
    }
}

/// A charged jump or a sideways leap leaves the ground and lands as a jump does, so its rule is found in the same way.
pub(super) fn record_rule(stage: &Stage, player: &Player, out: &mut Measurement) {
    let fit = |stage: &Stage, player: &Player| {
        let exact = exact::measure(&out.record.row.name, holds(stage, player));
        Some(exact.modelled).filter(|modelled| modelled.model.is_ok())
    };
    let earlier = |frames: usize| {
        let (mut console, way) = (stage.console.restarted(), stage.console.history());
        for &input in way[..way.len().checked_sub(frames)?].iter() {
            console.play(input);
        }
        player::find_again(console, player).and_then(|(stage, player)| fit(&stage, &player))
    };
    let Some(modelled) = fit(stage, player).or_else(|| REWINDS.into_iter().find_map(earlier))
    else {
        return out.claims.push(Claim::new(
            Topic::Gap,
            "No rule was found that gives this flight.",
        ));
    };
    if let Ok(model) = &modelled.model
        && player.held.takeoff >= LONGEST_HOLD
    {
        out.claims
            .push(Claim::new(Topic::Rule, charge_in_words(model)));
    }
    model::record(modelled, out);
}

fn holds(stage: &Stage, player: &Player) -> exact::Holds {
    let seen = Probe::new(stage, player);
    match player.held.takeoff >= LONGEST_HOLD {
        true => charged::holds(&seen),
        false => exact::Holds::find(&ram::find_position(&seen, Axis::Y)),
    }
}

fn charge_in_words(model: &Model) -> String {
    let peaks: Vec<i32> = (1..=LONGEST_HOLD)
        .map(|hold| model.simulate(hold).into_iter().max().unwrap_or(0))
        .collect();
    let highest = peaks.iter().copied().max().unwrap_or(0);
    let full = count(
        peaks.iter().take_while(|&&peak| peak < highest).count() as u64 + 1,
        "frame",
    );
    format!(
        "A tap jumps {} px, and a hold of {full} jumps {highest} px. What follows is for a full charge.",
        peaks[0]
    )
}
