//! Jumps in mid-air: how many, when, and how fast.

use super::confirm::{DIFFERED, confirm};
use super::exact::reading::takeoff;
use super::exact::take::{self, Script, Take};
use super::pad::TAP;
use super::{Findings, Gap, Move, Session};
use crate::machine::Buttons;
use crate::model::arcs::{LOWEST_JUMP, MIN_RISE};
use crate::model::{AirJumps, Model, Step};
use crate::observe::log::Tick;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::phrases::count;

/// This many in a row are taken for no limit.
const ENDLESS: u32 = 8;
/// A press is seen within this many ticks, with lag and wind-up.
const REACTION_TICKS: usize = 8;
const NO_FALL: Gap = "no jump had a free fall in which to press again";

pub(super) const MOVE: Move = Move {
    name: "Air jumps",
    topic: "air jumps",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let jumps = session.air_jumps()?;
    if let Some(found) = session
        .exact
        .air_jumps
        .as_ref()
        .filter(|_| jumps != Some(0))
    {
        let mut probe = take::begin(&session.home, 0);
        let script = &found.shown_by.script;
        for tick in 0..script.presses.last().map_or(0, |press| press.end) {
            probe.press(script.is_down(tick));
        }
        session.film("air-jump", &probe);
    }
    findings.cell(
        "air_jumps",
        jumps.map_or("inf".into(), serde_json::Value::from),
    );
    Ok(match jumps {
        Some(0) => "There is no air jump.".into(),
        Some(jumps) => format!("The player has {}.", count(jumps, "air jump")),
        None => "Air jumps have no limit.".into(),
    })
}

/// The count that the model was fitted with, if other places give it too.
pub(super) fn confirmed(session: &Session) -> Result<Option<u32>, Gap> {
    if !session.home.subject.has_y() {
        return Err("the player's position wasn't found in RAM");
    }
    let found = session.exact.air_jumps.as_ref().ok_or(NO_FALL)?;
    let count_from = |from: &Probe| Ok((chain(from, found.hold).ok_or(NO_FALL)?.0, ()));
    let (count, ()) = confirm(session, session.stances(), NO_FALL, count_from)?;
    if count == found.count {
        Ok(count)
    } else {
        Err(DIFFERED)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// `None` for no limit.
    pub count: Option<u32>,
    /// A jump with as many air jumps as were made.
    pub shown_by: Take,
    /// The length of each of its presses.
    hold: usize,
}

/// The tick on which a second press gave a new take-off.
fn relaunch(take: &Take) -> Option<usize> {
    let press = take.second_presses().next()?;
    take.takeoff_from(press)
        .filter(|&tick| tick < press + REACTION_TICKS)
}

/// The air jumps of the longest presses, or of the shortest if those give more: a button that stays down may spend some.
pub(crate) fn find(home: &Probe) -> Option<Found> {
    let with = |hold: usize| Some((chain(home, hold)?, hold));
    // A release on the very tick that a timer runs out can leave it running, which is a fault and no air jump.
    let long = with(home.subject.hold.max(TAP)).filter(|&((count, _), hold)| {
        count == Some(0) || chain(home, hold + TAP).is_none_or(|longer| longer.0 == count)
    });
    let long = long.or_else(|| with(home.subject.hold + TAP));
    let jumps = |&hold: &usize| take::record(home, Script::hold(hold)).peak() > 0;
    let short = (1..=TAP).find(jumps).and_then(with);
    let ((count, script), hold) = short
        .into_iter()
        .chain(long)
        .max_by_key(|((count, _), _)| count.unwrap_or(ENDLESS))?;
    // The first has to work with no tether too.
    let shown_by = take::record(home, script);
    let is_shown = count == Some(0) || shown_by.ticks.is_empty() || relaunch(&shown_by).is_some();
    is_shown.then_some(Found {
        count,
        shown_by,
        hold,
    })
}

/// Presses again in each fall, in open air, for as long as that makes the player rise. It gives their number, or `None`
/// for no limit, and the presses. `None` in all if a jump never falls, or something other than the press ends its fall.
fn chain(from: &Probe, hold: usize) -> Option<(Option<u32>, Script)> {
    let height = take::open_air(&from.subject);
    let first = chain_at(from, hold, height)?;
    if first.0 == Some(0) {
        return Some(first);
    }
    // A platform that the player falls through may still count as ground, but not at two heights.
    let lower = chain_at(from, hold, (height / 2.0).ceil())
        .filter(|lower| lower.0.unwrap_or(ENDLESS) < first.0.unwrap_or(ENDLESS));
    Some(lower.unwrap_or(first))
}

fn chain_at(from: &Probe, hold: usize, height: f64) -> Option<(Option<u32>, Script)> {
    from.subject.y.position.as_ref()?;
    let mut probe = take::begin(from, 0);
    let height = probe.now().y.floor() + height;
    let mut script = Script::hold(hold);
    for count in 0..ENDLESS {
        take::play_until(&mut probe, script.presses.last()?.end + TAP, &script);
        // Into the fall, by more than rounding could make it seem.
        let mut top = probe.now().y;
        while top - probe.now().y < from.log.slack() {
            if probe.ticks() > script.presses.last()?.end + LONGEST_HOLD
                || count == 0 && probe.now().y < probe.log[0].y + 1.0 && top >= probe.log[0].y + 1.0
            {
                return None;
            }
            top = top.max(probe.press(false).y);
        }
        probe.tether(Axis::Y, height, height);
        let press = probe.ticks();
        let mut unpressed = probe.mark();
        unpressed.hold(Buttons::NONE, REACTION_TICKS);
        if gain(&unpressed.log) > 0.0 || unpressed.now().y == unpressed.log[REACTION_TICKS / 2].y {
            return None;
        }
        script.presses.push(press..press + hold);
        take::play_until(&mut probe, press + hold.max(REACTION_TICKS), &script);
        // A tap that only draws on what is left of the first jump's thrust is no jump, unless it lifts as one does.
        let least = if hold < from.subject.hold {
            LOWEST_JUMP
        } else {
            MIN_RISE
        };
        let lifts = |probe: &Probe| gain(&probe.log[press..]) >= least.into();
        while !lifts(&probe) && probe.now().y > probe.log[probe.ticks() - 1].y {
            probe.press(false);
        }
        if !lifts(&probe) {
            script.presses.pop();
            return Some((Some(count), script));
        }
    }
    Some((None, script))
}

/// The most that the player rises from any tick to a later one.
fn gain(log: &[Tick]) -> f64 {
    let mut lowest = f64::MAX;
    let mut gain = 0.0_f64;
    for tick in log {
        lowest = lowest.min(tick.y);
        gain = gain.max(tick.y - lowest);
    }
    gain
}

/// The air jump in the model's terms. It needs the speed variable, or else a position.
pub(super) fn model(home: &Probe, found: &Found, model: &Model) -> Option<AirJumps> {
    let (rule, lag) = (model.jump.as_ref()?, model.input_lag as usize);
    let take = &found.shown_by;
    let (ground, air) = (takeoff(take)?, relaunch(take)?);
    let speed_at = |at: usize| take.ticks[at].climb();
    let takeoff_speed = rule.takeoff_speed + speed_at(air)? - speed_at(ground)?;

    // The earliest second press that works, after a short and after a long first press.
    let earliest = |first: usize| {
        let works = |press: usize| {
            let take = take::record(home, Script::presses([0..first, press..press + TAP]));
            let pressed = press + lag;
            let speed = take.ticks.get(pressed)?.speed.map(|speed| speed.0);
            let gains = |at: usize| {
                take.ticks
                    .get(at)
                    .and_then(|tick| tick.speed)
                    .is_some_and(|speed| speed.1 > speed.0)
            };
            (relaunch(&take).is_some() || (pressed..pressed + 2).any(gains)).then_some((
                pressed.saturating_sub(ground),
                speed,
                press == first + 1,
            ))
        };
        (first + 1..=air).find_map(works)
    };
    let (short, long) = (earliest(ground + 1), earliest(ground + 2 + TAP));
    let (mut from_tick, mut speed_at_most) = (0, None);
    if let (Some((tick, speed, false)), Some((later_tick, later_speed, _))) = (short, long) {
        let speeds = speed.zip(later_speed).map(|(a, b)| a.max(b));
        match speeds.filter(|&speed| later_tick != tick || speed <= 0.0) {
            Some(speed) => {
                speed_at_most = Some(speed.max(0.0)).filter(|&speed| speed < takeoff_speed - 1.0)
            }
            None => from_tick = tick as u32,
        }
    }
    let wind_up = air.saturating_sub(take.second_presses().next()? + lag) as u32;
    let mut air = AirJumps {
        count: found.count,
        takeoff_speed,
        starts_at: rule.starts_at,
        wind_up,
        ignores_release: false,
        pauses: rule.starts_at > Step::Move && take.ticks[air].moved == Some(0.0),
        from_tick,
        speed_at_most,
    };
    // A tap shows whether a release cuts the air jump as it does the first.
    let press = take.script.presses[1].start;
    let tapped = take::record(
        home,
        Script::presses([take.script.presses[0].clone(), press..press + TAP]),
    )
    .recording();
    let right = |air: AirJumps| {
        Model {
            air_jumps: Some(air),
            ..model.clone()
        }
        .tally(&tapped)
        .0
    };
    air.ignores_release = right(AirJumps {
        ignores_release: true,
        ..air
    }) > right(air);
    Some(air)
}
