//! Ground that carries the player along, which fits no move's name.

use super::MOST_PLACES;
use super::reading::listing;
use crate::explore::site::Site;
use crate::machine::Buttons;
use crate::measure::paces::MEAN_TICKS;
use crate::measure::paces::steady;
use crate::measure::{Findings, Gap, Move, Session};
use crate::observe::log::{REST_TICKS, STALL_TICKS};
use crate::observe::probe::Probe;
use crate::support::lanes;

pub(super) const MOVE: Move = Move {
    name: "Being carried",
    topic: "the level's moves",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let footings = &session.level()?.footings;
    // Some players never stop, wherever they are.
    let stops = session
        .walk()
        .is_ok_and(|walk| walk.stride.braking.value > 0.0);
    let places = footings
        .iter()
        .filter(|_| stops)
        .step_by(footings.len().div_ceil(MOST_PLACES).max(1));
    let confirmed = |probe: &Probe| {
        carried(probe).filter(|first| {
            probe
                .later()
                .and_then(|later| carried(&later))
                .is_some_and(|again| again.0 == first.0)
        })
    };
    let Some((speed, shown)) = lanes::ahead(places, |footing| confirmed(&footing.probe))
        .flatten()
        .next()
    else {
        return Ok(String::new());
    };
    session.film("carried", &shown);
    findings.found(
        session,
        "other",
        "carried",
        &[("carried_speed", Some(speed))],
    );
    Ok(format!(
        "Something underfoot carries the player along, as a belt or a platform does{}.",
        listing(&[("at", Some(speed))])
    ))
}

fn carried(from: &Probe) -> Option<(f64, Probe)> {
    let mut probe = from.mark();
    // A skid has ended by then, or is still slowing.
    probe.hold(Buttons::NONE, REST_TICKS);
    if probe.now().x == probe.log[REST_TICKS - STALL_TICKS - 1].x {
        return None;
    }
    probe.hold(Buttons::NONE, MEAN_TICKS);
    let log = &probe.log[REST_TICKS..];
    let moves: Vec<f64> = log
        .windows(2)
        .map(|pair| (pair[1].x - pair[0].x).abs())
        .collect();
    let (ticks, speed) = steady(&moves, probe.subject.x.is_fine())?;
    let is_level = probe.log.is_level(..);
    (ticks.len() == MEAN_TICKS && is_level && !probe.lost).then_some((speed, probe))
}
