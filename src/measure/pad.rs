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

use super::paces::{rounded, same_speed};
use super::{Move, Session};
use crate::explore::site::Site;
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
/// Sites at which a move is looked for, since an enemy or a wall may spoil one.
const SITES: usize = 2;

/// What `experiment` finds at one of the first `sites`, if it finds the `same` at another site too. Where there is no
/// other, a later frame stands in.
fn twice<'a, S: Site + 'a, Found>(
    session: &Session,
    sites: impl IntoIterator<Item = &'a S>,
    experiment: impl Fn(&S) -> Option<Found>,
    same: impl Fn(&Found, &Found) -> bool,
) -> Option<Found> {
    let sites: Vec<&S> = sites.into_iter().take(2 * SITES).collect();
    sites.iter().enumerate().take(SITES).find_map(|(at, site)| {
        session.has_frames().ok()?;
        let found = experiment(site)?;
        let agrees = |site: &S| experiment(site).is_some_and(|again| same(&found, &again));
        let mut others = sites.iter().enumerate().filter(|(other, _)| *other != at);
        let is_confirmed = match sites.len() {
            1 => site.later().is_some_and(|later| agrees(&later)),
            _ => others.any(|(_, other)| agrees(other)),
        };
        is_confirmed.then_some(found)
    })
}

/// The longest first. There are none for a player who is carried along.
fn runways<'a>(session: &'a Session) -> Vec<&'a Walk> {
    let mut runways = session.terrain().runways();
    runways.retain(|_| session.walk().err() != Some(super::CANNOT_WALK));
    runways.sort_by(|a, b| b.gain(b.free).total_cmp(&a.gain(a.free)));
    runways
}
