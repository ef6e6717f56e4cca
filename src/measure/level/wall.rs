//! What a wall does to a player who falls along it: a jump off it, or a slower fall.

use crate::explore::terrain::Errand;
use crate::measure::confirm::MOST_ANSWERS;
use crate::measure::paces::{SLOWER, same_speed};
use crate::model::arcs::BLOCK;
use crate::observe::log::STALL_TICKS;
use rustc_hash::FxHashSet;

use super::MOST_SIGNS;
use super::reading::{LEAST_RISE, Launched, free_fall, listing, steady_fall};
use crate::machine::Buttons;
use crate::measure::paces::steady;
use crate::measure::{CANNOT_WALK, Findings, Gap, Move, Session};
use crate::observe::log::{HEADINGS, Heading};
use crate::observe::probe::Probe;
use crate::support::phrases::exactly;

/// The wall has held x for this many ticks, and the fall goes on for as many more, so no press is one for the floor.
const CONTACT_TICKS: usize = 4;
const SLIDING_TICKS: usize = 40;

pub(super) const JUMP: Move = Move {
    name: "Wall jump",
    topic: "the level's moves",
    measure: jump,
};
pub(super) const SLIDE: Move = Move {
    name: "Wall slide",
    topic: "the level's moves",
    measure: slide,
};

/// The player beginning to fall along a wall, once for each wall.
fn contacts<'a>(session: &'a Session) -> Result<impl Iterator<Item = (Probe, Heading)> + 'a, Gap> {
    // A player who is carried along seems to be held by a wall, or pushed off one.
    if session.walk().is_err_and(|gap| gap == CANNOT_WALK) {
        return Err(CANNOT_WALK);
    }
    let mut walls = FxHashSet::default();
    let jumps = session
        .level()?
        .outings
        .iter()
        .filter(|outing| outing.errand == Errand::Jump);
    let contacts = jumps.filter_map(move |outing| {
        let log = &outing.log;
        let heading = HEADINGS
            .into_iter()
            .find(|heading| log.iter().any(|tick| tick.buttons.has(heading.button())))?;
        let touches = |&tick: &usize| {
            let (before, after) = (log[tick - CONTACT_TICKS], log[tick + CONTACT_TICKS]);
            let falls = log[tick].y < before.y
                && after.y < log[tick].y
                && log[log.len() - 1].y < after.y - 2.0;
            falls
                && (after.x - before.x).abs() < log.slack()
                && log[tick - 1].buttons == heading.button()
        };
        let tick = (CONTACT_TICKS..log.len().saturating_sub(CONTACT_TICKS)).find(touches)?;
        // A second flight at the same wall is the witness.
        let wall = [log[tick].x, log[tick].y / 2.0]
            .map(|pixels| (pixels / f64::from(BLOCK)).round() as i32);
        [0, 1]
            .iter()
            .any(|&flight| walls.insert((wall, flight)))
            .then(|| (outing.after(tick).mark(), heading))
    });
    Ok(contacts.take(2 * MOST_SIGNS))
}

struct Kick {
    launched: Launched,
    /// Away from the wall.
    pace: f64,
    shown: Probe,
}

/// What a press does there, with `beside` held.
fn kick(session: &Session, contact: &Probe, heading: Heading, beside: Buttons) -> Option<Kick> {
    let (mut probe, pressed) = (contact.mark(), contact.subject.button.and(beside));
    let before = probe.take_off(pressed, session.input_lag() + CONTACT_TICKS - 1)?;
    let launched = Launched::new(&before, pressed, contact.subject.button, LEAST_RISE)?;
    let (mut unpressed, at) = (contact.mark(), probe.ticks());
    while unpressed.now().y > contact.now().y - LEAST_RISE && unpressed.ticks() < SLIDING_TICKS
        || unpressed.ticks() <= at
    {
        unpressed.tick(beside);
    }
    probe.hold(pressed, CONTACT_TICKS);
    let away = probe.log[at..]
        .iter()
        .map(|tick| -heading.sign() * tick.pace)
        .take(2)
        .fold(0.0, f64::max);
    let has_left = heading.sign() * (contact.now().x - probe.now().x) >= 2.0;
    let falls_on = unpressed.log.rises(1.0).iter().all(|&rise| rise <= 0.0)
        && unpressed.ticks() < SLIDING_TICKS;
    falls_on.then_some(Kick {
        launched,
        pace: if has_left { away } else { 0.0 },
        shown: probe,
    })
}

fn jump(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    // An air jump works beside a wall too, but doesn't push the player off it. Nor does a stroke in water.
    let needs_a_push = session.air_jumps() != Ok(Some(0));
    let prove = |(contact, heading): (Probe, Heading)| {
        let away = heading.reversed().button();
        let is_of_the_wall = |kick: &Kick, beside: Buttons| {
            let is_pushed = kick.pace > 0.0 && beside != away;
            let mut off = contact.mark();
            off.hold(away, 2 * CONTACT_TICKS);
            let is_off = heading.sign() * (contact.now().x - off.now().x) >= 2.0;
            // A game may forgive a jump from just under a ledge's corner, but not from further down.
            let works_lower = || {
                let mut lower = contact.mark();
                while lower.now().y > contact.now().y - LEAST_RISE && lower.ticks() < SLIDING_TICKS
                {
                    lower.tick(heading.button());
                }
                self::kick(session, &lower, heading, beside).is_some()
            };
            let only_there =
                || is_off && self::kick(session, &off, heading, Buttons::NONE).is_none();
            is_pushed || !needs_a_push && only_there() && works_lower()
        };
        [heading.button(), Buttons::NONE, away]
            .into_iter()
            .find_map(|beside| {
                kick(session, &contact, heading, beside).filter(|kick| is_of_the_wall(kick, beside))
            })
    };
    let mut kicks: Vec<Kick> = contacts(session)?
        .filter_map(prove)
        .take(MOST_ANSWERS)
        .collect();
    kicks.sort_by_key(|kick| std::cmp::Reverse(kick.launched.rise.map(|rise| rise as i32)));
    let is_witnessed = |kick: &&Kick| {
        kicks
            .iter()
            .filter(|other| same_speed(other.launched.speed, kick.launched.speed))
            .count()
            > 1
    };
    let Some(Kick {
        launched,
        pace,
        shown,
    }) = kicks.iter().find(is_witnessed)
    else {
        return Ok(String::new());
    };
    session.film("wall-jump", shown);
    // A push is too short for whole pixels to give its speed.
    let pace = Some(*pace).filter(|&pace| pace > 0.0 && shown.subject.has_fine_pace());
    findings.found(
        session,
        "wall jump",
        "wall-jump",
        &[
            ("launch_speed", Some(launched.speed)),
            ("rise", launched.rise),
            ("x_speed", pace),
        ],
    );
    let push = pace.map(|pace| format!(", and away from it at {}", exactly(pace)));
    Ok(format!(
        "A press against a wall jumps {}{}.",
        launched.in_words(),
        push.unwrap_or_default()
    ))
}

fn slide(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let prove = |(contact, heading): (Probe, Heading)| {
        let fall = |way: Heading| {
            let mut probe = contact.mark();
            probe.hold(way.button(), SLIDING_TICKS);
            probe
        };
        let along = fall(heading);
        let speed = steady(&along.log.rises(-1.0), along.subject.y.is_fine())?.1;
        if steady_fall(&along)? != speed {
            return None;
        }
        // Water, or a lift, is as slow away from the wall. A slope moves x.
        let away = fall(heading.reversed());
        let is_left_behind = |tick: usize| {
            let is_upright = (along.log[tick].x - contact.now().x).abs() < 2.0;
            is_upright
                && along.log[tick + STALL_TICKS].y < along.log[tick].y
                && along.log[tick].y - away.log[tick].y >= LEAST_RISE
        };
        let is_slower = speed < SLOWER * free_fall(session)
            && (0..SLIDING_TICKS - STALL_TICKS).any(is_left_behind);
        (is_slower && !along.lost).then_some((speed, along))
    };
    let slides: Vec<(f64, Probe)> = contacts(session)?
        .filter_map(prove)
        .take(MOST_ANSWERS)
        .collect();
    let is_witnessed =
        |slide: &&(f64, Probe)| slides.iter().filter(|other| other.0 == slide.0).count() > 1;
    let Some((speed, shown)) = slides.iter().find(is_witnessed) else {
        return Ok(String::new());
    };
    session.film("wall-slide", shown);
    findings.found(
        session,
        "wall slide",
        "wall-slide",
        &[("fall_speed", Some(*speed))],
    );
    Ok(format!(
        "Pushing against a wall slows the fall{}.",
        listing(&[("it slides at", Some(*speed))])
    ))
}
