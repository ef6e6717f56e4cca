//! What can still be said of a game without a standing jump.

use super::results;
use crate::explore::{Control, Unusual};
use crate::machine::Buttons;
use crate::model::arcs::{Motion, stops_abruptly};
use crate::observe::trials;
use crate::results::table::Row;
use crate::results::warnings::Warning;

/// What was tried, for the row's `detail`.
pub(super) fn no_jump(control: &Control, given: Option<Buttons>, warnings: &mut Vec<Warning>) -> String {
    warnings.extend((!control.walks).then_some(Warning::NothingWalks));
    warnings.extend(control.ruled_out.clone().map(Warning::LiftRuledOut));
    let tried = given.map_or_else(|| control.buttons_tried(), |button| vec![button]);
    let tried: Vec<String> = tried.iter().map(Buttons::to_string).collect();
    let play = if control.walks { "steers a character" } else { "changes the picture" };
    format!(
        "the pad {play}, and nothing jumps on a tap or a hold of {}; if it can later in the game, give a start from there",
        tried.join(", ")
    )
}

/// Fills the observed cells that mean the same for this motion as for a jump.
pub(super) fn fill(row: &mut Row, unusual: &Unusual) {
    row.jump_button = unusual.button.map(|button| button.to_string());
    row.max_height = unusual.bounce_height;
    // Heights are above the ground, so a press in mid-air gives none.
    let Some(player) = unusual.player.as_ref().filter(|player| player.standing) else { return };
    if unusual.motion == Motion::Jetpack {
        // It rises until something stops it, so its height is the room's.
        row.takeoff_delay = Some(player.held.takeoff as u32);
        return;
    }
    let jumps = trials::run(&unusual.stage, player, false).jumps;
    if !stops_abruptly(jumps.highest().arc.rise()) && results::doubts(&jumps).next().is_none() {
        results::fill_observed(row, &jumps);
    }
}
