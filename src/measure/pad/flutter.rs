//! A flutter: each tap of the jump button slows the fall for a moment. The other button's would be an attack.

use super::TAP;
use super::descent::{Descent, Top, Use, add_to_the_model};
use super::{same_speed, twice};
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::SlowFall;
use crate::observe::probe::Probe;
use crate::support::phrases::{count, exactly};

pub(super) const MOVE: Move = Move {
    name: "Flutter",
    topic: "a flutter",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    // Taps give a glide or a float in pieces.
    if findings
        .quantities
        .iter()
        .any(|quantity| ["glide", "float"].contains(&quantity.of))
    {
        return Ok(String::new());
    }
    let same = |a: &Flutter, b: &Flutter| same_speed(a.speed, b.speed);
    let Some(Flutter {
        speed,
        ticks,
        descent,
    }) = twice(session, session.stances(), flutter, same)
    else {
        return Ok(String::new());
    };
    session.film("flutter", &descent.probe);
    let frames = ticks.map(|ticks| session.in_frames(ticks).into());
    findings.found(
        session,
        "flutter",
        "flutter",
        &[("fall_speed", Some(speed)), ("frames", frames)],
    );
    // Where a tap has no length of its own, it lasts to the next.
    let slow = SlowFall {
        by_run: false,
        tapped: true,
        fall_speed: speed,
        ticks: ticks.or(Some(2 * TAP as u32)),
    };
    add_to_the_model(session, findings, &descent, slow);
    let length = ticks
        .map(|ticks| format!(" A tap lasts for {}.", count(ticks, "tick")))
        .unwrap_or_default();
    let pad = Use::Tap.in_words(session.home.subject.button);
    Ok(format!(
        "{pad}, the player flutters down at {} px a tick.{length}",
        exactly(speed)
    ))
}

struct Flutter {
    speed: f64,
    /// For which one tap keeps the speed, where it does.
    ticks: Option<u32>,
    descent: Descent,
}

fn flutter(from: &Probe) -> Option<Flutter> {
    let top = Top::new(from)?;
    let descent = top.descend(Use::Tap)?;
    let (_, speed) = top.slow_fall(&descent)?;
    // Once the fall is faster than that, so that the tap shows at once.
    let late = top
        .free
        .drops
        .iter()
        .position(|&drop| drop > speed)
        .map(|tick| (tick + 1).max(TAP));
    let ticks = late
        .and_then(|late| top.descend(Use::Press(from.subject.button, late, TAP)))
        .and_then(|once| {
            let span = once.longest_run(|_, drop| drop == speed);
            (from.subject.y.is_fine() && span.len() > TAP && span.end < once.drops.len())
                .then_some(span.len() as u32)
        });
    Some(Flutter {
        speed,
        ticks,
        descent,
    })
}
