//! A ladder: somewhere that Up and Down move the player, who hangs when neither is held.

use super::reading::{LEAST_RISE, listing};
use crate::explore::terrain::{Errand, Outing};
use crate::machine::Buttons;
use crate::measure::paces::steady;
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::arcs::BLOCK;
use crate::observe::log::HEADINGS;
use crate::observe::player::REACTION_FRAMES;
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;

pub(super) const MOVE: Move = Move {
    name: "Climbing",
    topic: "the level's moves",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let climbs = session
        .level()?
        .outings
        .iter()
        .filter(|outing| outing.errand == Errand::Climb);
    // In a game that is seen from above or aslant, Up or Down moves the player everywhere.
    let stays = |probe: &Probe| {
        [Buttons::UP, Buttons::DOWN].iter().all(|&button| {
            button == probe.subject.button
                || climb(probe, button, REACTION_FRAMES).1.abs() < LEAST_RISE / 2.0
        })
    };
    let mut found: Vec<Climb> = climbs.filter_map(prove).collect();
    found.sort_by_key(|climb| (climb.is_aslant, climb.up.is_none()));
    let Some(Climb {
        up,
        down,
        is_aslant,
        shown,
    }) = found.first().filter(|_| session.stances().any(stays))
    else {
        return Ok(String::new());
    };
    let (name, movie, subject) = if *is_aslant {
        ("other", "stairs", "Up and Down climb aslant, as on stairs")
    } else {
        ("ladder", "ladder", "A ladder is climbed")
    };
    session.film(movie, shown);
    findings.found(
        session,
        name,
        movie,
        &[("climb_speed", *up), ("descent_speed", *down)],
    );
    Ok(format!(
        "{subject}{}.",
        listing(&[("up at", *up), ("down at", *down)])
    ))
}

struct Climb {
    up: Option<f64>,
    down: Option<f64>,
    is_aslant: bool,
    shown: Probe,
}

/// The fork, and the height that it gains.
fn climb(from: &Probe, button: Buttons, ticks: usize) -> (Probe, f64) {
    let mut probe = from.mark();
    while probe.ticks() < ticks && !probe.lost {
        probe.tick(button);
    }
    let gain = probe.now().y - from.now().y;
    (probe, gain)
}

/// Whether the player can walk far to the side of where they hang, and `button` moves them there too. That is a street
/// seen aslant, where a ladder would have ended.
fn is_a_street(hanging: &Probe, button: Buttons) -> bool {
    HEADINGS.iter().any(|heading| {
        let mut aside = hanging.mark();
        let is_far = |aside: &Probe| (aside.now().x - hanging.now().x).abs() >= (2 * BLOCK).into();
        while !is_far(&aside) && aside.ticks() < PATIENCE && !aside.lost {
            aside.tick(heading.button());
        }
        let is_level = |probe: &Probe| (probe.now().y - hanging.now().y).abs() < LEAST_RISE / 2.0;
        is_far(&aside)
            && is_level(&climb(&aside, Buttons::NONE, REACTION_FRAMES).0)
            && !is_level(&climb(&aside, button, REACTION_FRAMES).0)
    })
}

fn prove(outing: &Outing) -> Option<Climb> {
    let (log, is_up) = (&outing.log, outing.log.get(1)?.buttons == Buttons::UP);
    let gone = |tick: usize| (log[tick].y - log[0].y).abs();
    let whole = Some(gone(log.len() - 1)).filter(|&whole| whole >= 2.0 * LEAST_RISE)?;
    let middle = (0..log.len()).find(|&tick| gone(tick) >= whole / 2.0)?;
    let hanging = climb(&outing.after(middle), Buttons::NONE, REACTION_FRAMES).0;
    // A lift, a fall or a pose goes on or goes back without the pad.
    let drift = hanging
        .log
        .iter()
        .map(|tick| (tick.y - hanging.log[0].y).abs())
        .fold(0.0, f64::max);
    let sign = if is_up { 1.0 } else { -1.0 };
    let back = climb(
        &hanging,
        if is_up { Buttons::DOWN } else { Buttons::UP },
        PATIENCE,
    )
    .0;
    let returns = back
        .log
        .iter()
        .any(|tick| sign * (hanging.now().y - tick.y) >= LEAST_RISE / 2.0);
    let goes_on = sign * climb(&hanging, log[1].buttons, REACTION_FRAMES).1 >= 2.0;
    let is_fine = hanging.subject.y.is_fine();
    let [there, again] = [log.rises(sign), back.log.rises(-sign)]
        .map(|moves| steady(&moves, is_fine).map(|steady| steady.1));
    let (up, down) = if is_up {
        (there, again)
    } else {
        (again, there)
    };
    let is_aslant =
        (log[middle].x - log[middle / 2].x).abs() > (gone(middle) - gone(middle / 2)) / 2.0;
    let is_climbed = drift < LEAST_RISE / 2.0 && returns && goes_on;
    (is_climbed && !is_a_street(&hanging, log[1].buttons)).then_some(Climb {
        up,
        down,
        is_aslant,
        shown: back,
    })
}
