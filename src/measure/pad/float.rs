//! A float: a held button keeps the player at one height.

use super::TAP;
use super::descent::{Descent, Top, Use, add_to_the_model};
use super::twice;
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::SlowFall;
use crate::model::arcs::MIN_RISE;
use crate::observe::log::REST_TICKS;
use crate::observe::probe::Probe;
use crate::support::phrases::count;

pub(super) const MOVE: Move = Move {
    name: "Float",
    topic: "a float",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let jump = session.home.subject.button;
    let same = |a: &Float, b: &Float| a.pad == b.pad && a.ticks.abs_diff(b.ticks) <= 1;
    let Some(Float {
        pad,
        ticks,
        descent,
    }) = twice(
        session,
        session.stances(),
        |from| float(from, session.input_lag()),
        same,
    )
    else {
        return Ok(String::new());
    };
    session.film("float", &descent.probe);
    let frames = descent
        .lands
        .then(|| session.in_frames(ticks as u32).into());
    findings.found(session, "float", "float", &[("frames", frames)]);
    let slow = SlowFall {
        by_run: false,
        tapped: false,
        fall_speed: 0.0,
        ticks: descent.lands.then_some(ticks as u32),
    };
    add_to_the_model(session, findings, &descent, slow);
    let length = if descent.lands {
        count(ticks as u32, "tick")
    } else {
        "as long as was tried".into()
    };
    Ok(format!(
        "{}, the player floats at one height for {length}.",
        pad.in_words(jump)
    ))
}

struct Float {
    pad: Use,
    ticks: usize,
    descent: Descent,
}

fn float(from: &Probe, lag: usize) -> Option<Float> {
    let top = Top::new(from)?;
    [
        Use::Keep(Use::THROUGHOUT),
        Use::Press(from.subject.button, TAP, Use::THROUGHOUT),
    ]
    .into_iter()
    .find_map(|pad| {
        let descent = top.descend(pad)?;
        let ticks = longer_by(&descent, &top.free)?;
        // A pause that goes on with the button up is an attack or a wind-up.
        let release = TAP + ticks / 2;
        let released = top.descend(pad.until(release))?;
        // A fall from rest may not move on its first tick, which is then no part of the float.
        let rests = released.drops.get(release + lag) == Some(&0.0) && from.subject.y.is_fine();
        let ticks = ticks - usize::from(rests && !top.free.drops.contains(&0.0));
        (released.drops.len() + ticks / 4 < descent.drops.len()).then_some(Float {
            pad,
            ticks,
            descent,
        })
    })
}

/// How many more ticks it stays level than the free fall does.
fn longer_by(descent: &Descent, free: &Descent) -> Option<usize> {
    let still = |descent: &Descent| descent.longest_run(|_, drop| drop == 0.0).len();
    let near_the_top = |descent: &Descent| {
        let log = &descent.probe.log;
        log.iter()
            .take_while(|tick| log[0].y - tick.y <= f64::from(MIN_RISE))
            .count()
    };
    let [still, bobbing] = [still, near_the_top]
        .map(|ticks: fn(&Descent) -> usize| ticks(descent).saturating_sub(ticks(free)));
    // A slow glide also takes long over its first pixels, but then goes on as slowly.
    let glides = descent.drops.len().saturating_sub(free.drops.len()) > 2 * bobbing;
    Some(if still >= REST_TICKS || glides {
        still
    } else {
        bobbing
    })
    .filter(|&ticks| ticks >= REST_TICKS)
}
