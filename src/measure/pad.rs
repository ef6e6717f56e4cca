//! The moves that the pad makes anywhere. `docs/moves.md` describes them.

mod burst;
mod charged_jump;
mod creep;
mod dash;
mod descent;
mod float;
mod flutter;
mod glide;
mod running_jump;
mod slide;
mod turning;

use super::confirm::twice;
use super::paces::{rounded, same_speed};
use super::{Move, Session};

use crate::explore::walk::Walk;

pub(super) const MOVES: &[Move] = &[
    creep::INCHING,
    creep::HALT,
    turning::ON_THE_GROUND,
    turning::IN_THE_AIR,
    dash::MOVE,
    slide::MOVE,
    running_jump::MOVE,
    charged_jump::MOVE,
    float::MOVE,
    glide::MOVE,
    flutter::MOVE,
    // It tests the model that all of these complete.
    super::replay::MOVE,
];

/// Ticks for which a button is down in a tap, and up between two. It outlasts a skipped frame.
pub(super) const TAP: usize = 3;

/// The longest first. There are none for a player who is carried along.
fn runways<'a>(session: &'a Session) -> Vec<&'a Walk> {
    let mut runways = session.terrain().runways();
    runways.retain(|_| session.walk().err() != Some(super::CANNOT_WALK));
    runways.sort_by(|a, b| b.gain(b.free).total_cmp(&a.gain(a.free)));
    runways
}
