//! Coyote time: walk off a ledge, and press on each later tick.
//!
//! The ledge is left on the first tick after which a player who is stopped dead falls. That is where the
//! collision box ends, however wide it is and whenever the sprite starts to drop.

use super::{Findings, Gap, Move, Session, commonest};
use crate::explore::leap::{Leap, Onset, Until};
use crate::explore::terrain::{End, Terrain, Walk};
use crate::machine::Buttons;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::phrases::count;

/// Ticks before a fall shows among which the ledge is looked for, and that a stopped player gets to fall.
const LOOK_BACK: usize = 30;
/// A slope or a step lowers a stopped player by less.
const SHORTEST_FALL: f64 = 6.0;
/// A stopped player may creep by less than this in a tick, on a remainder that the speed variable lacks.
const CREEP: f64 = 0.25;
const LONGEST_WINDOW: usize = 40;
/// Ledges whose answers are compared.
const LEDGES: usize = 3;
const TOO_SHALLOW: Gap = "at each ledge found, a press still jumped when the fall ended";

pub(super) const MOVE: Move = Move { topic: "coyote time", measure };

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let ticks = window(session, session.terrain(), session.air_jumps())?;
    findings.cell("coyote_frames", session.in_frames(ticks));
    findings.mechanics.coyote_ticks = Some(ticks);
    Ok(match ticks {
        0 => "There is no coyote time.".into(),
        ticks => format!("A press still jumps for {} after walking off a ledge.", count(ticks, "tick")),
    })
}

fn window(session: &Session, terrain: &Terrain, air_jumps: Result<Option<u32>, Gap>) -> Result<u32, Gap> {
    let (air_jumps, mut gap, mut found) = (air_jumps?, "no ledge was found", Vec::new());
    let ledges = terrain.walks.iter().filter(|walk| walk.end == End::Drop);
    for walk in ledges.take(2 * session.effort.tries) {
        match session.has_frames().and_then(|()| at_ledge(session, walk, air_jumps)) {
            Ok(answer) => found.push(answer),
            Err(why) => gap = why,
        }
        if found.len() == LEDGES {
            break;
        }
    }
    let ((ticks, probe), votes) = commonest(&found, |a, b| a.0 == b.0).ok_or(gap)?;
    if 2 * votes <= found.len() {
        return Err("ledges gave different answers");
    }
    session.film("coyote", probe);
    Ok(*ticks)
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
        match &from.subject.x.position {
            // A game that sees the pad late takes another step, which is undone.
            Some(x) if slid != 0.0 && (slid.abs() < CREEP || probe.ticks() <= 2 && probe.subject.x.speed.is_some()) => {
                probe.add(x, -slid)
            }
            _ if slid.abs() > settled as f64 && probe.ticks() > settled => return None,
            _ => {}
        }
        probe.set_speed(Axis::X, 0.0);
    }
    Some(from.now().y - probe.now().y >= SHORTEST_FALL && !probe.lost)
}

/// The ticks of coyote time, and the last press that works, or else the first that doesn't.
fn at_ledge(session: &Session, walk: &Walk, air_jumps: Option<u32>) -> Result<(u32, Probe), Gap> {
    let (end, direction) = (walk.probe.ticks(), walk.heading.button());
    // `states[n]` is the probe before the press of tick `first + n + 1`.
    let first = end.saturating_sub(LOOK_BACK);
    let mut probe = walk.after(first);
    let mut states = vec![probe.mark()];
    for _ in 0..end - first + LONGEST_WINDOW {
        probe.tick(direction);
        states.push(probe.mark());
    }
    let sags = |state: &Probe| walk.from.now().y - state.now().y > 1.0;
    let sagged = states.iter().position(sags).unwrap_or(end - first);
    let landed = |&at: &usize| states[at].now().y - states[at + 2].now().y < 1.0 || states[at + 2].lost;
    let landing = (end - first..states.len() - 2).find(landed).unwrap_or(states.len() - 2);
    let judge = Judge::new(session, direction, air_jumps);

    // The last state that is still held up. Without a way to stop, the last in which nothing has begun to fall.
    let stands = (0..sagged)
        .rev()
        .map(|at| Some((at, falls_if_stopped(&states[at])?)))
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
    let ground = Leap::new(&states[in_time], direction, Until::Onset).ok_or("no jump could be made at a ledge")?;
    let judge = judge.against(&states[in_time], ground.onset())?;

    let mut shown = None;
    for (at, state) in states.iter().enumerate().take(landing).skip(in_time) {
        let (works, probe) = judge.press(state, landing - at);
        if !works {
            // The press from `supported` is that of the tick that leaves the ledge.
            let ticks = (at + session.input_lag()).saturating_sub(supported + 1) as u32;
            return match shown.filter(|_| ticks > 0) {
                Some(_) if !is_exact => Err(NO_EDGE),
                _ if ticks > 0 && at + session.standing.lift >= landing => Err(TOO_SHALLOW),
                shown => Ok((ticks, shown.unwrap_or(probe))),
            };
        }
        shown = Some(probe);
    }
    Err(TOO_SHALLOW)
}

const NO_EDGE: Gap = "the player can't be stopped dead, so the tick that leaves a ledge is unknown";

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
        Judge { direction, air_jumps, air_onset }
    }

    /// Checks that it knows a ground jump from `grounded`, which begins as `onset`.
    fn against(self, grounded: &Probe, onset: Option<Onset>) -> Result<Judge, Gap> {
        let judge = Judge { air_onset: self.air_onset.filter(|&air| Some(air) != onset), ..self };
        let tells = (judge.air_jumps.is_some() || judge.air_onset.is_some()) && judge.press(grounded, usize::MAX).0;
        if tells { Ok(judge) } else { Err("a late ground jump can't be told from an air jump") }
    }

    /// Whether a press gives a ground jump within `ticks`, after which it could be a buffered one.
    fn press(&self, from: &Probe, ticks: usize) -> (bool, Probe) {
        let Some(mut leap) = Leap::new(from, self.direction, Until::Apex).filter(|leap| leap.lift <= ticks) else {
            let mut probe = from.clone();
            probe.hold(self.direction.and(from.subject.button), LOOK_BACK / 2);
            return (false, probe);
        };
        if self.air_onset.is_some() && leap.onset().is_some() {
            return (leap.onset() != self.air_onset, leap.probe);
        }
        // A ground jump leaves every air jump still to be made.
        let Some(count) = self.air_jumps else { return (false, leap.probe) };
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
    (next.lift <= leap.lift + 3).then_some(next)
}
