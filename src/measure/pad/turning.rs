//! Turning round: what the opposite direction takes from the speed, where that isn't the rate of speeding up.

use super::{runways, twice};
use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::measure::belt::Belt;
use crate::measure::ground::paces;
use crate::measure::paces::{Estimate, rate};
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::{AT_ONCE, AirControl, Gait};
use crate::observe::probe::Probe;
use crate::support::phrases::exactly;

/// The longest run-up, and the longest turn, in ticks. A rate shows well before the top speed.
const LONGEST: usize = 24;

pub(super) const ON_THE_GROUND: Move = Move {
    name: "Turning",
    topic: "turning",
    measure: |session, out| measure(session, out, false),
};
pub(super) const IN_THE_AIR: Move = Move {
    name: "Turning in the air",
    topic: "turning in the air",
    measure: |session, out| measure(session, out, true),
};

fn measure(session: &Session, findings: &mut Findings, in_the_air: bool) -> Result<String, Gap> {
    let Some(usual) =
        speeding_up(session, findings, in_the_air).filter(|_| session.home.subject.has_fine_pace())
    else {
        return Ok(String::new());
    };
    let found = twice(
        session,
        runways(session),
        |walk| turn(session, walk, in_the_air),
        |a, b| a.0 == b.0,
    );
    let Some((turning, probe)) = found.filter(|(turning, _)| !usual.contains(turning)) else {
        return Ok(String::new());
    };
    let (name, movie, place) = match in_the_air {
        true => ("turning in the air", "air-turn", "In the air"),
        false => ("turning", "turn", "On the ground"),
    };
    session.film(movie, &probe);
    let mechanics = &mut findings.mechanics;
    let gaits = if in_the_air {
        vec![&mut mechanics.air]
    } else {
        vec![&mut mechanics.walk, &mut mechanics.run]
    };
    gaits
        .into_iter()
        .flatten()
        .for_each(|gait| gait.turning = Some(turning));
    let is_instant = turning == AT_ONCE;
    findings.found(
        session,
        name,
        movie,
        &[("acceleration", (!is_instant).then_some(turning))],
    );
    Ok(match is_instant {
        true => format!("{place}, the opposite direction takes all the speed at once."),
        false => format!(
            "{place}, the opposite direction takes {} a tick from the speed.",
            exactly(turning)
        ),
    })
}

/// The rates that count as the one of speeding up.
fn speeding_up(
    session: &Session,
    findings: &Findings,
    in_the_air: bool,
) -> Option<std::ops::RangeInclusive<f64>> {
    let mechanics = &findings.mechanics;
    let (gait, name): (Gait, _) = match (in_the_air, mechanics.air_control, mechanics.air) {
        (false, ..)
        | (true, Some(AirControl::Full), _)
        | (true, Some(AirControl::Partial), None) => (mechanics.walk?, "walk"),
        (true, Some(AirControl::Partial), Some(air)) => (air, "air"),
        (true, Some(AirControl::None) | None, _) => return None,
    };
    let path = format!("mechanics.{name}.acceleration");
    let range = findings
        .intervals
        .iter()
        .find(|range| range.constant == path);
    let (low, high) = range.map_or((gait.acceleration, gait.acceleration), |range| {
        (range.low, range.high)
    });
    // Left and right may round differently, by the last digit of a speed.
    let grain = session
        .home
        .subject
        .x
        .speed
        .as_ref()
        .map_or(0.0, |speed| speed.grain())
        .min(1.0 / 256.0);
    Some(
        low - grain..=if high >= gait.top_speed {
            AT_ONCE
        } else {
            high + grain
        },
    )
}

/// The rate, if it is a constant, and a probe that shows the turn.
fn turn(session: &Session, walk: &Walk, in_the_air: bool) -> Option<(f64, Probe)> {
    let (heading, standing) = (walk.heading, &session.standing);
    let jump = walk.from.subject.button.when(in_the_air);
    let steady = session.walk().ok()?.steady + session.input_lag();
    // At most half the runway, which leaves the rest to skid in.
    let mut belt = Belt::along(walk, &walk.after(steady.min(LONGEST).min(walk.free / 2)));
    for _ in 0..if in_the_air { standing.lift + 1 } else { 0 } {
        belt.tick(heading.button().and(jump))?;
    }
    let mut shown = belt.probe.clone();
    let (turned, floor) = (belt.probe.ticks(), walk.from.now().y);
    let from = heading.sign() * belt.probe.now().pace;
    let longest = if in_the_air {
        LONGEST.min(
            standing
                .apex
                .midpoint(standing.probe.ticks())
                .saturating_sub(standing.lift),
        )
    } else {
        LONGEST
    };
    let buttons: Buttons = heading.reversed().button().and(jump);
    for _ in 0..longest {
        let now = belt.tick(buttons)?;
        if (now.y - floor > belt.probe.log.slack()) != in_the_air {
            return None;
        }
        if heading.sign() * now.pace <= 0.0 {
            break;
        }
    }
    let losses: Vec<f64> = paces(&belt.probe.log[turned..], heading)
        .iter()
        .map(|pace| from - pace.max(0.0))
        .collect();
    let turning = Some(rate(&losses, from, true))
        .filter(|_| from > 0.0)
        .and_then(Estimate::pinned)?;
    // A stop within one tick from less than the top speed says only that the rate is at least that.
    let is_instant = turning >= from;
    if !(turning > 0.0
        && (!is_instant || from >= session.walk().ok()?.stride.top_speed.value / 2.0))
    {
        return None;
    }
    shown.hold(buttons, longest);
    Some((if is_instant { AT_ONCE } else { turning }, shown))
}
