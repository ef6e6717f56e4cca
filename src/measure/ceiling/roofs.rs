//! Finding ceilings: those that a jump reaches, and those that the player can be carried up to.

use crate::explore::leap::{Leap, Until};
use crate::explore::site::Site;
use crate::machine::Buttons;
use crate::measure::session::Session;
use crate::model::arcs::{MIN_RISE, TILE};
use crate::observe::probe::Probe;

/// A place under a ceiling.
pub(super) struct Roof {
    probe: Probe,
    /// The pixels by which the player is moved up at the take-off.
    raise: i32,
}

impl Site for Roof {
    fn later(&self) -> Option<Roof> {
        Some(Roof {
            probe: self.probe.later()?,
            raise: self.raise,
        })
    }
}

impl Roof {
    pub(super) fn leap(&self) -> Option<Leap> {
        Leap::raised(&self.probe, Buttons::NONE, Until::Apex, self.raise.into())
            .filter(|leap| !leap.probe.lost)
    }

    /// The jump begins as the free one does, and is stopped at the same height a little later too.
    fn is_real(&self, free: &Leap) -> bool {
        let Some(low) = self.leap() else { return false };
        let again = || self.later()?.leap();
        low.lift == free.lift
            && low.apex > free.lift
            && is_stopped(free, &low)
            && again().is_some_and(|again| (again.peak() - low.peak()).abs() <= 1)
    }
}

/// Whether the player stops where the jump parts from the free one. A jump that is only slowed rises on.
fn is_stopped(free: &Leap, low: &Leap) -> bool {
    let parts = |&tick: &usize| {
        free.height(tick) >= low.peak() || free.log()[tick].climb != low.log()[tick].climb
    };
    let parted = (free.lift..=free.apex.min(low.apex))
        .find(parts)
        .unwrap_or(low.apex);
    low.peak() - low.height(low.apex.min(parted + 1)) < MIN_RISE
}

pub(super) fn in_reach(session: &Session) -> Vec<Roof> {
    let low = session.terrain().places.iter().filter(|place| place.is_low);
    let roofs = low.map(|place| Roof {
        probe: place.probe.mark(),
        raise: 0,
    });
    let tries = session.effort.tries;
    roofs
        .take_while(|_| session.has_frames().is_ok())
        .filter(|roof| roof.is_real(&session.standing))
        .take(tries)
        .collect()
}

/// A game may treat the top of its screen otherwise than a block, so a ceiling counts only if the air beside it is open.
/// Also says whether anything at all stopped a jump.
pub(super) fn out_of_reach(session: &Session) -> (Vec<Roof>, bool) {
    let places = &session.terrain().places;
    let apart = places.len().div_ceil(2 * session.effort.tries).max(1);
    let open = places
        .iter()
        .filter(|place| !place.is_low && !place.probe.strayed)
        .step_by(apart);
    let mut highest = f64::MIN;
    let mut roofs = Vec::new();
    for place in open.take_while(|_| session.has_frames().is_ok()) {
        let (headroom, roof) = look_up(session, &place.probe);
        let height = place.probe.now().y + f64::from(headroom);
        highest = highest.max(height);
        roofs.extend(roof.map(|roof| (height, roof)));
    }
    roofs.retain(|(_, roof)| roof.is_real(&session.standing));
    let was_stopped = !roofs.is_empty();
    let blocks = roofs
        .into_iter()
        .filter(|(height, _)| height + f64::from(TILE) <= highest);
    (blocks.map(|(_, roof)| roof).collect(), was_stopped)
}

/// Raises one jump after another, each into air that the last went through. It gives the height that the player can reach,
/// and the ceiling there if there is one.
fn look_up(session: &Session, from: &Probe) -> (i32, Option<Roof>) {
    let peak = session.standing.peak();
    let step = (peak / 2).max(1);
    let on_screen = from.subject.body.top - from.now().y as i32;
    let raised = |raise: i32| Roof {
        probe: from.mark(),
        raise,
    };
    let mut headroom = peak;
    for raise in (step..on_screen - peak).step_by(step as usize) {
        let Some(leap) = raised(raise).leap() else {
            break;
        };
        if leap.peak() > peak - MIN_RISE {
            headroom = raise + peak;
            continue;
        }
        // A rule that turns at a set height turns where it always does.
        let reach = raise + leap.peak();
        return (
            reach,
            (reach >= peak + MIN_RISE).then(|| raised(reach - step)),
        );
    }
    (headroom, None)
}
