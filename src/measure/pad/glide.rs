//! A glide: a held button keeps the fall slow.

use super::TAP;
use super::descent::{Descent, Top, Use, add_to_the_model};
use super::{same_speed, twice};
use crate::machine::Buttons;
use crate::measure::ground::spare_button;
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::SlowFall;
use crate::observe::probe::Probe;
use crate::support::phrases::exactly;

pub(super) const MOVE: Move = Move {
    name: "Glide",
    topic: "a glide",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let same = |a: &Glide, b: &Glide| a.pad == b.pad && same_speed(a.speed, b.speed);
    let Some(Glide {
        pad,
        speed,
        descent,
    }) = twice(
        session,
        session.stances(),
        |from| glide(session, from),
        same,
    )
    else {
        return Ok(String::new());
    };
    session.film("glide", &descent.probe);
    findings.found(session, "glide", "glide", &[("fall_speed", Some(speed))]);
    let by_run = matches!(pad, Use::Press(button, ..) if button != session.home.subject.button);
    add_to_the_model(
        session,
        findings,
        &descent,
        SlowFall {
            by_run,
            tapped: false,
            fall_speed: speed,
            ticks: None,
        },
    );
    Ok(format!(
        "{}, the player glides down at {} px a tick.",
        pad.in_words(session.home.subject.button),
        exactly(speed)
    ))
}

struct Glide {
    pad: Use,
    speed: f64,
    descent: Descent,
}

fn glide(session: &Session, from: &Probe) -> Option<Glide> {
    let top = Top::new(from)?;
    let buttons = [from.subject.button, Buttons::UP]
        .into_iter()
        .chain(spare_button(session));
    let presses = buttons.map(|buttons| Use::Press(buttons, TAP, Use::THROUGHOUT));
    [Use::Keep(Use::THROUGHOUT)]
        .into_iter()
        .chain(presses)
        .find_map(|pad| {
            let descent = top.descend(pad)?;
            let (span, speed) = top.slow_fall(&descent)?;
            // If a tap slows the fall for as long, it is a flutter or an attack, unless the jump button's lasts all the way.
            let released = top.descend(pad.until(2 * TAP))?;
            let needs_holding = released.drops.len() + TAP < descent.drops.len();
            let lasts = span.end == descent.drops.len() && span.len() > top.free.drops.len();
            (needs_holding
                || lasts && matches!(pad, Use::Press(button, ..) if button == from.subject.button))
            .then_some(Glide {
                pad,
                speed,
                descent,
            })
        })
}
