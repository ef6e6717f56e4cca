//! Coyote time: walk off a ledge, and press on each later tick.
//!
//! The ledge is left on the first tick after which a player who is stopped dead falls. That is where the
//! collision box ends, however wide it is and whenever the sprite starts to drop.

use super::confirm::confirm;
use super::{Findings, Gap, Move, Session};
use crate::explore::leap::{Leap, Onset, Until};
use crate::explore::terrain::Terrain;
use crate::explore::walk::{End, Walk};
use crate::machine::Buttons;
use crate::model::arcs::MIN_RISE;
use crate::observe::log::STALL_TICKS;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::phrases::count;

/// Ticks before a fall shows among which the ledge is looked for, and that a stopped player gets to fall.
pub(super) const LOOK_BACK: usize = 30;
/// A slope or a step lowers a stopped player by less.
const SHORTEST_FALL: f64 = 6.0;
/// A stopped player may creep by less than this in a tick, on a remainder that the speed variable lacks.
const CREEP: f64 = 0.25;
/// Ticks of a real fall that are followed.
const LONGEST_FALL: usize = 40;
const NO_LIMIT: Gap = "after a ledge a press still jumped 120 ticks into the fall, so there is no limit as far as was tried";
const TOO_SHALLOW: Gap = "at each ledge found, a press still jumped when the fall ended";

pub(super) const MOVE: Move = Move {
    name: "Coyote time",
    topic: "coyote time",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let ticks = window(session, session.terrain(), session.air_jumps())?;
    findings.cell("coyote_frames", session.in_frames(ticks));
    findings.mechanics.coyote_ticks = Some(ticks);
    Ok(match ticks {
        0 => "There is no coyote time.".into(),
        ticks => format!(
            "A press still jumps for {} after walking off a ledge.",
            count(ticks, "tick")
        ),
    })
}

fn window(
    session: &Session,
    terrain: &Terrain,
    air_jumps: Result<Option<u32>, Gap>,
) -> Result<u32, Gap> {
    let air_jumps = air_jumps?;
    let ledges = terrain
        .walks
        .iter()
        .filter(|walk| walk.end == End::Drop)
        .take(2 * session.effort.tries);
    let (ticks, probe) = confirm(session, ledges, "no ledge was found", |walk| {
        at_ledge(session, walk, air_jumps)
    })?;
    let ticks = ticks.ok_or(NO_LIMIT)?;
    session.film("coyote", &probe);
    Ok(ticks)
}

/// Whether the player falls if stopped dead. `None` if they can't be stopped.
fn falls_if_stopped(from: &Probe) -> Option<bool> {
    let mut probe = from.mark();
    probe.set_speed(Axis::X, 0.0);
    // Sprites show the last step a tick late.
    let settled = usize::from(probe.subject.x.position.is_none());
    while probe.ticks() < LOOK_BACK && from.now().y - probe.now().y < SHORTEST_FALL {
        let before = probe.now().x;
        let slid = probe.tick(Buttons::NONE).x - before;
        match from.subject.x.position {
            // A game that sees the pad late takes another step, which is undone.
            Some(_)
                if slid != 0.0
                    && (slid.abs() < CREEP
                        || probe.ticks() <= 2 && probe.subject.x.speed.is_some()) =>
            {
                probe.shift(Axis::X, -slid)?
            }
            _ if slid.abs() > settled as f64 && probe.ticks() > settled => return None,
            _ => {}
        }
        probe.set_speed(Axis::X, 0.0);
    }
    Some(from.now().y - probe.now().y >= SHORTEST_FALL && !probe.lost)
}

/// The ticks of coyote time (`None` for no limit), and the last press that works, or else the first that doesn't.
fn at_ledge(
    session: &Session,
    walk: &Walk,
    air_jumps: Option<u32>,
) -> Result<(Option<u32>, Probe), Gap> {
    let (end, direction) = (walk.probe.ticks(), walk.heading.button());
    // `states[n]` is the probe before the press of tick `first + n + 1`.
    let first = end.saturating_sub(LOOK_BACK);
    let mut probe = walk.after(first);
    let mut states = vec![probe.mark()];
    for _ in 0..end - first + LONGEST_FALL {
        probe.tick(direction);
        states.push(probe.mark());
    }
    let sags = |state: &Probe| walk.from.now().y - state.now().y > 1.0;
    let sagged = states.iter().position(sags).unwrap_or(end - first);
    let landing = probe
        .log
        .landing(first + sagged.saturating_sub(1))
        .map_or(states.len() - 2, |tick| tick - first);
    let judge = Judge::new(session, direction, air_jumps);

    // Where x isn't followed, a player who coasts on looks stopped.
    let is_followed = states
        .iter()
        .any(|state| state.now().x != states[0].now().x);
    // The last state that is still held up. Without a way to stop, the last in which nothing has begun to fall.
    let stands = (0..sagged)
        .rev()
        .map(|at| Some((at, is_followed.then(|| falls_if_stopped(&states[at]))??)))
        .find(|state| !matches!(state, Some((_, true))));
    let (supported, is_exact) = match stands.ok_or("no ledge was found with ground to walk on")? {
        Some((at, _)) if falls_if_stopped(&states[at + 1]) == Some(false) => {
            return Err("only slopes and steps were found");
        }
        Some((at, _)) => (at, true),
        None => {
            let unmoved = |&at: &usize| states[at].now().climb.is_some_and(|climb| climb >= 0.0);
            ((0..sagged).rev().find(unmoved).ok_or(NO_EDGE)?, false)
        }
    };
    let in_time = supported.saturating_sub(session.standing.lift + 1);
    let ground = Leap::new(&states[in_time], direction, Until::Onset)
        .ok_or("no jump could be made at a ledge")?;
    let judge = judge.against(&states[in_time], ground.onset())?;

    // The press from `supported` is that of the tick that leaves the ledge.
    let window = |first_failing: usize| {
        (first_failing + session.input_lag()).saturating_sub(supported + 1) as u32
    };
    let press = |at: usize| judge.press(&states[at], landing.saturating_sub(at));
    let mut shown = None;
    for at in in_time..(supported + 2).min(landing) {
        match press(at) {
            (true, probe) => shown = Some(probe),
            (false, probe) if window(at) == 0 => return Ok((Some(0), probe)),
            (false, _) if !is_exact => return Err(NO_EDGE),
            (false, _) if at + session.standing.lift >= landing => return Err(TOO_SHALLOW),
            (false, probe) => return Ok((Some(window(at)), shown.unwrap_or(probe))),
        }
    }
    let last_clear = landing
        .saturating_sub(ground.lift + STALL_TICKS)
        .max(supported + 1);
    // The real fall comes first: only it makes a movie, and a tethered player may drift into the ground and jump from there.
    for at in supported + 2..=last_clear {
        match press(at) {
            (true, probe) => shown = Some(probe),
            (false, _) if !is_exact => return Err(NO_EDGE),
            (false, probe) => return Ok((Some(window(at)), shown.unwrap_or(probe))),
        }
    }
    let mut falling = states[..=sagged.max(supported + 1)].to_vec();
    keep_falling(&mut falling, walk, supported + 1 + LONGEST_HOLD);
    let ticks_left = |at: usize| ticks_to_land(&falling[at], direction);
    let works = |at: usize| judge.press(&falling[at], ticks_left(at)).0;
    let (mut working, mut failing) = (last_clear, falling.len() - 1);
    if supported + 1 >= landing || failing <= working || works(failing) {
        let was_followed = failing > supported + LONGEST_HOLD;
        return if was_followed {
            Ok((None, ground.probe))
        } else {
            Err(TOO_SHALLOW)
        };
    }
    while working + 1 < failing {
        let at = working.midpoint(failing);
        if works(at) {
            working = at;
        } else {
            failing = at;
        }
    }
    if !is_exact {
        Err(NO_EDGE)
    } else if ticks_left(failing) > ground.lift {
        Ok((Some(window(failing)), falling.swap_remove(failing)))
    } else {
        Err(TOO_SHALLOW)
    }
}

/// Adds states up to the `last`, with the player tethered just under the ledge. It ends early if they land all the same.
fn keep_falling(states: &mut Vec<Probe>, walk: &Walk, last: usize) {
    // Too low to be put back on the ledge.
    let level = walk.from.now().y - f64::from(MIN_RISE);
    let Some(mut probe) = states.last().filter(|probe| probe.subject.has_y()).cloned() else {
        return;
    };
    while states.len() <= last {
        probe.tick(walk.heading.button());
        if let Some(end) = probe.log.landing(0).or(probe.lost.then_some(probe.ticks())) {
            return states.truncate(
                states
                    .len()
                    .saturating_sub(probe.ticks() - end + STALL_TICKS),
            );
        }

        probe.put(Axis::Y, level, f64::MAX);
        states.push(probe.mark());
    }
}

/// Counts no further than a press takes to jump.
fn ticks_to_land(from: &Probe, direction: Buttons) -> usize {
    let mut probe = from.mark();
    probe.hold_until(direction, |log| {
        log.end() > LOOK_BACK || log.landing(0).is_some()
    });
    probe.log.landing(0).unwrap_or(LOOK_BACK)
}

const NO_EDGE: Gap =
    "the player's speed can't be set to 0, so the exact edge of the ledge is unknown";

/// Tells a ground jump from an air jump.
struct Judge {
    direction: Buttons,
    air_jumps: Option<u32>,
    /// How an air jump begins, where it differs from every ground jump.
    air_onset: Option<Onset>,
}

impl Judge {
    fn new(session: &Session, direction: Buttons, air_jumps: Option<u32>) -> Judge {
        let air_onset = (air_jumps != Some(0))
            .then(|| again(&Leap::new(&session.home, Buttons::NONE, Until::Apex)?)?.onset())
            .flatten()
            .filter(|&onset| Some(onset) != session.standing.onset());
        Judge {
            direction,
            air_jumps,
            air_onset,
        }
    }

    /// Checks that it knows a ground jump from `grounded`, which begins as `onset`.
    fn against(self, grounded: &Probe, onset: Option<Onset>) -> Result<Judge, Gap> {
        let judge = Judge {
            air_onset: self.air_onset.filter(|&air| Some(air) != onset),
            ..self
        };
        let tells = (judge.air_jumps.is_some() || judge.air_onset.is_some())
            && judge.press(grounded, usize::MAX).0;
        if tells {
            Ok(judge)
        } else {
            Err("a late ground jump can't be told from an air jump")
        }
    }

    /// Whether a press gives a ground jump within `ticks`, after which it could be a buffered one.
    fn press(&self, from: &Probe, ticks: usize) -> (bool, Probe) {
        let Some(mut leap) =
            Leap::new(from, self.direction, Until::Apex).filter(|leap| leap.lift <= ticks)
        else {
            let mut probe = from.clone();
            probe.hold(self.direction.and(from.subject.button), LOOK_BACK / 2);
            return (false, probe);
        };
        if self.air_onset.is_some() && leap.onset().is_some() {
            return (leap.onset() != self.air_onset, leap.probe);
        }
        // A ground jump leaves every air jump still to be made.
        let Some(count) = self.air_jumps else {
            return (false, leap.probe);
        };
        for _ in 0..count {
            match again(&leap) {
                Some(next) => leap = next,
                None => return (false, leap.probe),
            }
        }
        (true, leap.probe)
    }
}

/// An air jump as a leap starts to fall.
fn again(leap: &Leap) -> Option<Leap> {
    let mut probe = leap.probe.clone();
    probe.tick(Buttons::NONE);
    let next = Leap::new(&probe, Buttons::NONE, Until::Apex)?;
    // One that rises only after a long fall waited for the ground.
    (next.lift <= leap.lift + STALL_TICKS).then_some(next)
}
