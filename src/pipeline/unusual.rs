//! What can still be measured of a character that gets off the ground without a standing jump.

use super::results;
use crate::explore::Unusual;
use crate::model::arcs::{Motion, stops_abruptly};
use crate::observe::trials;
use crate::results::table::Row;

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
