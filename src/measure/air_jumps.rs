//! Jumps in mid-air: how many, when, and how fast.

use super::exact::reading::takeoff;
use super::exact::take::{self, Script, Take};
use super::{Findings, Gap, Move, Session};
use crate::model::arcs::MIN_RISE;
use crate::model::{AirJumps, Model};
use crate::observe::probe::Probe;
use crate::support::phrases::count;

/// This many in a row are taken for no limit.
const ENDLESS: u32 = 8;
/// A press is seen within this many ticks, with lag and wind-up.
const REACTION_TICKS: usize = 8;
/// Long enough to outlast a skipped frame.
const PRESS: usize = 3;

pub(super) const MOVE: Move = Move { topic: "air jumps", measure };

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let jumps = session.air_jumps()?;
    if let Some(found) = session.exact.air_jumps.as_ref().filter(|_| jumps != Some(0)) {
        let mut probe = take::begin(&session.home, 0);
        let script = &found.shown_by.script;
        (0..script.presses.last().map_or(0, |press| press.end)).for_each(|tick| _ = probe.press(script.is_down(tick)));
        session.film("air-jump", &probe);
    }
    findings.cell("air_jumps", jumps.map_or("inf".into(), serde_json::Value::from));
    Ok(match jumps {
        Some(0) => "There is no air jump.".into(),
        Some(jumps) => format!("The player has {}.", count(jumps, "air jump")),
        None => "Air jumps have no limit.".into(),
    })
}

#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// `None` for no limit.
    pub count: Option<u32>,
    /// A jump with as many air jumps as were made.
    pub shown_by: Take,
}

/// The ticks on which a press in the air gave a new take-off: a gain of speed that no thrust or
/// rounding makes, well above the floor, where a buffered press would fire.
pub(super) fn relaunches(take: &Take) -> Vec<usize> {
    let ticks = &take.ticks;
    let rise = |at: usize| Some(f64::from(ticks[at].height? - ticks[at.checked_sub(1)?].height?));
    let lifts = |at: &usize| match (ticks[*at].speed, ticks[*at].moved.zip(ticks[at - 1].moved)) {
        (Some((before, after)), _) => after >= 1.0 && after - before >= 0.75,
        (None, Some((now, before))) => now >= 1.0 && now - before >= 2.0,
        (None, None) => rise(*at).zip(rise(at - 1)).is_some_and(|(now, before)| now >= 2.0 && now - before >= 3.0),
    };
    // A player who had stopped falling before the press was on a platform.
    let aloft = |&press: &usize| {
        let rested = press >= 3
            && ticks[press - 3..press].iter().all(|tick| {
                tick.height == ticks[press - 1].height && tick.speed.is_none_or(|speed| speed.0 == speed.1)
            });
        let fell = ticks[..press].iter().any(|tick| tick.height > ticks[press - 1].height);
        !(rested && fell)
    };
    let high = |at: &usize| ticks[at - 1].height.is_some_and(|height| height >= MIN_RISE);
    let relaunch = |press: usize| (press..ticks.len().min(press + REACTION_TICKS)).take_while(high).find(lifts);
    take.second_presses().filter(aloft).filter_map(relaunch).collect()
}

/// `hold` gives the highest jump. Each press comes as the player falls back through one height.
pub(crate) fn find(home: &Probe, hold: usize) -> Option<Found> {
    let mut take = take::record(home, Script::hold(hold));
    let level = take.arc.as_ref()?.peak() * 3 / 4;
    for count in 0..ENDLESS {
        let arc = take.arc.as_ref()?;
        let since = take.script.presses.last()?.end + PRESS;
        let falls_through = |&tick: &usize| {
            arc.heights[tick].zip(arc.heights[tick - 1]).is_some_and(|(now, before)| now < before && now <= level)
        };
        let Some(tick) = (since..arc.landing()).find(falls_through) else {
            return Some(Found { count: Some(count), shown_by: take });
        };
        // A little early, so that a short air jump doesn't leave each press lower than the last.
        let press = tick.saturating_sub(PRESS).max(since);
        let next = take::record(
            home,
            Script::presses(take.script.presses.iter().cloned().chain(Some(press..press + hold.max(PRESS)))),
        );
        if relaunches(&next).len() <= count as usize {
            return Some(Found { count: Some(count), shown_by: take });
        }
        take = next;
    }
    Some(Found { count: None, shown_by: take })
}

/// The air jump in the model's terms. It needs the speed variable, or else a position.
pub(super) fn model(home: &Probe, found: &Found, model: &Model) -> Option<AirJumps> {
    let (rule, lag) = (model.jump.as_ref()?, model.input_lag as usize);
    let take = &found.shown_by;
    let (ground, air) = (takeoff(take)?, *relaunches(take).first()?);
    let speed_at = |at: usize| take.ticks[at].speed.map(|speed| speed.1).or(take.ticks[at].moved);
    let takeoff_speed = rule.takeoff_speed + speed_at(air)? - speed_at(ground)?;

    // The earliest second press that works, after a short and after a long first press.
    let earliest = |first: usize| {
        let works = |press: usize| {
            let take = take::record(home, Script::presses([0..first, press..press + PRESS]));
            let pressed = press + lag;
            let speed = take.ticks.get(pressed)?.speed.map(|speed| speed.0);
            let gains =
                |at: usize| take.ticks.get(at).and_then(|tick| tick.speed).is_some_and(|speed| speed.1 > speed.0);
            (!relaunches(&take).is_empty() || (pressed..pressed + 2).any(gains)).then_some((
                pressed.saturating_sub(ground),
                speed,
                press == first + 1,
            ))
        };
        (first + 1..=air).find_map(works)
    };
    let (short, long) = (earliest(ground + 1), earliest(ground + 5));
    let (mut from_tick, mut speed_at_most) = (0, None);
    if let (Some((tick, speed, false)), Some((later_tick, later_speed, _))) = (short, long) {
        let speeds = speed.zip(later_speed).map(|(a, b)| a.max(b));
        match speeds.filter(|&speed| later_tick != tick || speed <= 0.0) {
            Some(speed) => speed_at_most = Some(speed.max(0.0)).filter(|&speed| speed < takeoff_speed - 1.0),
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
        from_tick,
        speed_at_most,
    };
    // A tap shows whether a release cuts the air jump as it does the first.
    let press = take.script.presses[1].start;
    let tapped =
        take::record(home, Script::presses([take.script.presses[0].clone(), press..press + PRESS])).recording();
    let right = |air: AirJumps| Model { air_jumps: Some(air), ..model.clone() }.tally(&tapped).0;
    air.ignores_release = right(AirJumps { ignores_release: true, ..air }) > right(air);
    Some(air)
}
