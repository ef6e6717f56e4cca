//! Flights that no press began: off a spring, off an enemy, or from being hurt, which is no move.

mod harm;

use super::HOLDING_TICKS;
use super::MOST_SIGNS;
use super::reading::{LEAST_RISE, Launched};
use crate::explore::terrain::{Errand, Outing};
use crate::machine::Buttons;
use crate::measure::paces::same_speed;
use crate::measure::{Findings, Gap, Move, Session};
use crate::model::arcs::BLOCK;
use crate::observe::log::{REST_TICKS, STALL_TICKS};
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// Ticks for which the player is kept above the spot. An enemy has walked on after one of them.
const WAITS: [usize; 2] = [50, 110];
/// A spring throws the player this many more times.
const REPEATS: usize = 2;

pub(super) const MOVE: Move = Move {
    name: "Bounces",
    topic: "the level's moves",
    measure,
};

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// It is there later, and works again and again.
    Spring,
    /// It is landed on, and isn't there later.
    Enemy,
    /// It is there later, and works once.
    Other,
}

/// The tick of an outing on which the player is thrown upward.
struct Sign<'a> {
    outing: &'a Outing,
    tick: usize,
    /// They were falling onto it.
    from_above: bool,
}

impl Sign<'_> {
    fn first_speed(&self) -> f64 {
        let log = &self.outing.log;
        log[self.tick]
            .climb
            .unwrap_or(log[self.tick + 1].y - log[self.tick].y)
    }
}

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let outings = session
        .level()?
        .outings
        .iter()
        .filter(|outing| outing.errand != Errand::Climb);
    let signs: Vec<Sign> = outings.flat_map(|outing| signs(session, outing)).collect();
    let (mut found, mut tried) = (Vec::<(Cause, Launched, Probe)>::new(), Vec::new());
    for sign in &signs {
        // A few of a speed are enough to find one with clear air above it.
        let kind = (sign.first_speed(), sign.from_above);
        if tried.iter().filter(|&&other| other == kind).count() > REPEATS
            || tried.len() >= 2 * MOST_SIGNS
        {
            continue;
        }
        tried.push(kind);
        // What walking into a thing does too is no bounce.
        let is_from_the_side_too = signs
            .iter()
            .any(|other| !other.from_above && other.first_speed() == kind.0);
        found.extend(
            prove(session, findings, sign)
                .filter(|found| found.0 == Cause::Spring || !is_from_the_side_too),
        );
    }
    found.sort_by_key(|(_, launched, _)| std::cmp::Reverse(launched.rise.map(|rise| rise as i32)));
    let mut sentences = Vec::new();
    for (cause, name, movie, subject) in [
        (
            Cause::Spring,
            "spring",
            "spring",
            "A spring throws the player",
        ),
        (
            Cause::Enemy,
            "enemy bounce",
            "enemy-bounce",
            "Landing on an enemy bounces the player",
        ),
        (
            Cause::Other,
            "other",
            "launch",
            "Landing on something that stays put throws the player, once,",
        ),
    ] {
        // An enemy that happened to stand still bounces the player as the others do.
        let is_known = |speed: f64| {
            cause != Cause::Enemy
                && found
                    .iter()
                    .any(|other| other.0 == Cause::Enemy && other.1.speed == speed)
        };
        let Some((_, launched, before)) = found
            .iter()
            .find(|found| found.0 == cause && !is_known(found.1.speed))
        else {
            continue;
        };
        let button = before.subject.button;
        let held = Launched::new(before, before.now().buttons.and(button), button, LEAST_RISE)
            .and_then(|held| held.rise);
        let held = held.filter(|held| {
            launched.rise.is_some_and(|rise| *held > rise + 2.0)
                && session.air_jumps() == Ok(Some(0))
        });
        let mut shown = before.clone();
        shown.tick(before.now().buttons);
        session.film(movie, &shown);
        findings.found(
            session,
            name,
            movie,
            &[
                ("launch_speed", Some(launched.speed)),
                ("rise", launched.rise),
                ("held_rise", held),
            ],
        );
        let held = held
            .map(|rise| format!(", or {rise} px with {button} held"))
            .unwrap_or_default();
        sentences.push(format!("{subject} {}{held}.", launched.in_words()));
    }
    Ok(sentences.join(" "))
}

fn signs<'a>(session: &'a Session, outing: &'a Outing) -> impl Iterator<Item = Sign<'a>> {
    let (log, button) = (&outing.log, session.home.subject.button);
    (STALL_TICKS..log.len().saturating_sub(1)).filter_map(move |tick| {
        let was_pressed = log[tick
            .saturating_sub(session.standing.lift + REST_TICKS)
            .max(1)..=tick]
            .iter()
            .any(|tick| tick.buttons.has(button));
        let rises = log[tick..]
            .iter()
            .take(REST_TICKS)
            .any(|later| later.y - log[tick - 1].y >= LEAST_RISE);
        let from_above = log[tick - 1].y < log[tick - STALL_TICKS].y - 1.0
            || (STALL_TICKS + 1..=tick.min(REST_TICKS))
                .any(|ago| log[tick - ago].y > log[tick].y + LEAST_RISE);
        (log.takes_off(tick) && rises && !was_pressed).then_some(Sign {
            outing,
            tick,
            from_above,
        })
    })
}

/// With the probe as it was just before.
fn prove(session: &Session, findings: &Findings, sign: &Sign) -> Option<(Cause, Launched, Probe)> {
    let (before, buttons) = (
        sign.outing.after(sign.tick - 1),
        sign.outing.log[sign.tick].buttons,
    );
    let launched = Launched::new(&before, buttons, Buttons::NONE, LEAST_RISE)?;
    if harm::interrupts(&before, buttons, findings.mechanics.air_control) {
        return None;
    }
    let mut bounces = vec![launched.probe.clone()];
    while bounces.len() <= REPEATS
        && let Some(next) = thrown_again(&bounces[bounces.len() - 1], launched.speed)
    {
        bounces.push(next);
    }
    let is_lasting = bounces.len() > REPEATS;
    let is_bounce = || sign.from_above && harm::survives(session, &before, buttons);
    if is_lasting && harm::is_counted(&before, &bounces) || !is_lasting && !is_bounce() {
        return None;
    }
    // An enemy may stay under a player who keeps bouncing on it, so it is left alone before the first bounce.
    let (mut above, log) = (sign.outing.after(sign.tick - 2), &sign.outing.log);
    above.shift(Axis::X, log[sign.tick].x - log[sign.tick - 2].x)?;
    let waits = |ticks| {
        hover(&above, ticks).is_some_and(|later| thrown_again(&later, launched.speed).is_some())
    };
    let cause = match (WAITS.into_iter().all(waits), is_lasting) {
        (true, true) => Cause::Spring,
        (true, false) => Cause::Other,
        (false, _) => (!is_lasting || is_bounce()).then_some(Cause::Enemy)?,
    };
    Some((cause, launched, before))
}

/// The player falls straight down. The probe is past the next apex, if they are thrown up as fast as before.
fn thrown_again(from: &Probe, speed: f64) -> Option<Probe> {
    let mut probe = from.mark();
    probe.pin(Axis::X);
    // Whatever reaches a player who has landed comes from the side.
    while !probe.lost && !probe.log.ends_level(HOLDING_TICKS) && probe.ticks() < PATIENCE {
        if let Some(before) = probe.take_off(Buttons::NONE, 1) {
            let again = Launched::new(&before, Buttons::NONE, Buttons::NONE, LEAST_RISE)?;
            return same_speed(again.speed, speed).then_some(again.probe);
        }
    }
    None
}

/// Keeps the player in the air above where they are, out of anything's reach.
fn hover(from: &Probe, ticks: usize) -> Option<Probe> {
    let mut probe = from.mark();
    probe.shift(Axis::Y, f64::from(BLOCK - 2))?;
    probe.pin(Axis::X);
    probe.pin(Axis::Y);
    for _ in 0..ticks {
        probe.set_speed(Axis::Y, 0.0);
        probe.tick(Buttons::NONE);
    }
    probe.release(Axis::Y);
    (!probe.lost).then(|| probe.mark())
}
