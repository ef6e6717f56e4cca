//! Coyote time: walk off a ledge, and press on each later tick.
//!
//! The ledge is left on the first tick after which a player who is stopped dead falls. That is where the
//! collision box ends, however wide it is and whenever the sprite starts to drop.

use super::{Bench, Gap, commonest};
use crate::explore::leap::{Leap, Onset, Until};
use crate::explore::terrain::{End, Terrain, Walk};
use crate::machine::Buttons;
use crate::observe::probe::Pawn;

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

pub(super) fn measure(bench: &Bench, terrain: &Terrain, air_jumps: Result<Option<u32>, Gap>) -> Result<u32, Gap> {
    let (air_jumps, mut gap, mut found) = (air_jumps?, "no ledge was found", Vec::new());
    let ledges = terrain.walks.iter().filter(|walk| walk.end == End::Drop);
    for walk in ledges.take(2 * bench.effort.tries) {
        match bench.has_frames().and_then(|()| at_ledge(bench, walk, air_jumps)) {
            Ok(answer) => found.push(answer),
            Err(why) => gap = why,
        }
        if found.len() == LEDGES {
            break;
        }
    }
    let ((ticks, pawn), votes) = commonest(&found, |a, b| a.0 == b.0).ok_or(gap)?;
    if 2 * votes <= found.len() {
        return Err("ledges gave different answers");
    }
    bench.film("coyote", pawn);
    Ok(*ticks)
}

/// Whether the player falls if stopped dead. `None` if they can't be stopped.
fn falls_if_stopped(from: &Pawn) -> Option<bool> {
    let mut pawn = from.mark();
    pawn.set_pace(0.0);
    // Sprites show the last step a tick late.
    let settled = usize::from(pawn.senses.x.is_none());
    while pawn.ticks() < LOOK_BACK && from.now().y - pawn.now().y < SHORTEST_FALL {
        let before = pawn.now().x;
        let slid = pawn.tick(Buttons::NONE).x - before;
        match &pawn.senses.x {
            // A game that sees the pad late takes another step, which is undone.
            Some(x) if slid != 0.0 && (slid.abs() < CREEP || pawn.ticks() <= 2 && pawn.senses.x_speed.is_some()) => {
                pawn.add(x, -slid)
            }
            _ if slid.abs() > settled as f64 && pawn.ticks() > settled => return None,
            _ => {}
        }
        pawn.set_pace(0.0);
    }
    Some(from.now().y - pawn.now().y >= SHORTEST_FALL && !pawn.lost)
}

/// The ticks of coyote time, and the last press that works, or else the first that doesn't.
fn at_ledge<'a>(bench: &Bench, walk: &Walk<'a>, air_jumps: Option<u32>) -> Result<(u32, Pawn<'a>), Gap> {
    let (end, direction) = (walk.pawn.ticks(), walk.heading.button());
    // `states[n]` is the pawn before the press of tick `first + n + 1`.
    let first = end.saturating_sub(LOOK_BACK);
    let mut pawn = walk.after(first);
    let mut states = vec![pawn.mark()];
    for _ in 0..end - first + LONGEST_WINDOW {
        pawn.tick(direction);
        states.push(pawn.mark());
    }
    let sags = |state: &Pawn| walk.from.now().y - state.now().y > 1.0;
    let sagged = states.iter().position(sags).unwrap_or(end - first);
    let landed = |&at: &usize| states[at].now().y - states[at + 2].now().y < 1.0 || states[at + 2].lost;
    let landing = (end - first..states.len() - 2).find(landed).unwrap_or(states.len() - 2);
    let judge = Judge::new(bench, direction, air_jumps);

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
    let in_time = supported.saturating_sub(bench.standing.lift + 1);
    let ground = Leap::new(&states[in_time], direction, Until::Onset).ok_or("no jump could be made at a ledge")?;
    let judge = judge.against(&states[in_time], ground.onset())?;

    let mut shown = None;
    for (at, state) in states.iter().enumerate().take(landing).skip(in_time) {
        let (works, pawn) = judge.press(state, landing - at);
        if !works {
            // The press from `supported` is that of the tick that leaves the ledge.
            let ticks = (at + bench.input_lag()).saturating_sub(supported + 1) as u32;
            return match shown.filter(|_| ticks > 0) {
                Some(_) if !is_exact => Err(NO_EDGE),
                _ if ticks > 0 && at + bench.standing.lift >= landing => Err(TOO_SHALLOW),
                shown => Ok((ticks, shown.unwrap_or(pawn))),
            };
        }
        shown = Some(pawn);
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
    fn new(bench: &Bench, direction: Buttons, air_jumps: Option<u32>) -> Judge {
        let air_onset = (air_jumps != Some(0))
            .then(|| again(&Leap::new(&bench.home, Buttons::NONE, Until::Apex)?)?.onset())
            .flatten()
            .filter(|&onset| Some(onset) != bench.standing.onset());
        Judge { direction, air_jumps, air_onset }
    }

    /// Checks that it knows a ground jump from `grounded`, which begins as `onset`.
    fn against(self, grounded: &Pawn, onset: Option<Onset>) -> Result<Judge, Gap> {
        let judge = Judge { air_onset: self.air_onset.filter(|&air| Some(air) != onset), ..self };
        let tells = (judge.air_jumps.is_some() || judge.air_onset.is_some()) && judge.press(grounded, usize::MAX).0;
        if tells { Ok(judge) } else { Err("a late ground jump can't be told from an air jump") }
    }

    /// Whether a press gives a ground jump within `ticks`, after which it could be a buffered one.
    fn press<'a>(&self, from: &Pawn<'a>, ticks: usize) -> (bool, Pawn<'a>) {
        let Some(mut leap) = Leap::new(from, self.direction, Until::Apex).filter(|leap| leap.lift <= ticks) else {
            let mut pawn = from.clone();
            pawn.hold(self.direction.and(from.senses.button), LOOK_BACK / 2);
            return (false, pawn);
        };
        if self.air_onset.is_some() && leap.onset().is_some() {
            return (leap.onset() != self.air_onset, leap.pawn);
        }
        // A ground jump leaves every air jump still to be made.
        let Some(count) = self.air_jumps else { return (false, leap.pawn) };
        for _ in 0..count {
            match again(&leap) {
                Some(next) => leap = next,
                None => return (false, leap.pawn),
            }
        }
        (true, leap.pawn)
    }
}

/// An air jump as a leap starts to fall.
fn again<'a>(leap: &Leap<'a>) -> Option<Leap<'a>> {
    let mut pawn = leap.pawn.clone();
    pawn.tick(Buttons::NONE);
    let next = Leap::new(&pawn, Buttons::NONE, Until::Apex)?;
    // One that rises only after a long fall waited for the ground.
    (next.lift <= leap.lift + 3).then_some(next)
}
