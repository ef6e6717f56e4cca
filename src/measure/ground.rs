//! Walking and running: top speed, acceleration and braking.

use super::paces::{self, Estimate, STEADY_TICKS, Stride};
use super::stride_constants::constants;
use super::{CANNOT_WALK, Findings, Gap, Move, Session, commonest};
use crate::explore::terrain::{LONGEST_WALK, Terrain, Walk};
use crate::machine::Buttons;
use crate::observe::probe::{Heading, Tick};

const NO_RUN_UP: Gap = "no level ground was found that is long enough to reach a steady speed";
/// Top speeds that differ by less, in pixels a tick, are one speed seen through whole pixels.
const SAME_SPEED: f64 = 0.1;
const LONGEST_SKID: usize = 120;

pub(super) const WALK: Move = Move {
    topic: "walking",
    measure: |session, findings| {
        let stride = session.walk()?.stride;
        findings.mechanics.walk = Some(stride.gait("walk", &mut findings.intervals));
        Ok(format!("Walking {}.", stride.in_words()))
    },
};

pub(super) const RUN: Move = Move { topic: "running", measure: measure_run };

fn measure_run(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let going = session.run()?.unwrap_or(session.walk()?);
    let fastest = going.stride;
    findings.constants.extend(constants(going, "run"));
    findings.cell("run_speed", fastest.top_speed.value);
    findings.cell("run_acceleration", fastest.acceleration.pinned());
    let Some(Going { stride, button, .. }) = session.run()? else { return Ok("No button runs faster.".into()) };
    findings.constants.extend(constants(session.walk()?, "walk").filter(|constant| constant.name == "walk_speed"));
    findings.mechanics.run = Some(stride.gait("run", &mut findings.intervals));
    findings.mechanics.run_button = Some(button.to_string());
    Ok(format!("With {button} held, running {}.", stride.in_words()))
}

/// A stride, and the walk that showed it.
pub(super) struct Going {
    pub stride: Stride,
    /// Held with the direction.
    pub button: Buttons,
    pub walk: Walk,
    /// After this many ticks it is at its top speed.
    pub steady: usize,
}

/// The pace after each tick but the log's first, positive toward `heading`.
pub(super) fn paces(log: &[Tick], heading: Heading) -> Vec<f64> {
    log.iter().skip(1).map(|sample| sample.pace * heading.sign() + 0.0).collect()
}

/// The button that runs, in a game that has one: whichever of B and A doesn't jump.
pub(super) fn spare_button(session: &Session) -> Option<Buttons> {
    let jump = session.home.subject.button;
    [Buttons::B, Buttons::A].into_iter().find(|&button| jump.and(button) != jump)
}

pub(super) fn walk(session: &Session, terrain: &Terrain) -> Result<Going, Gap> {
    let runways = terrain.runways();
    // A player who is carried along goes one way whatever is pressed.
    if !terrain.is_walkable()
        || session.home.at_rest().is_none() && runways.iter().all(|w| w.heading == runways[0].heading)
    {
        return Err(CANNOT_WALK);
    }
    let going = agreed(session, runways.into_iter().cloned(), Buttons::NONE).ok_or(NO_RUN_UP)?;
    Ok(with_braking(session, going, "walk"))
}

pub(super) fn run(session: &Session, terrain: &Terrain, walk: &Going) -> Result<Option<Going>, Gap> {
    session.has_frames()?;
    let Some(button) = spare_button(session) else { return Ok(None) };
    let mut runways = terrain.runways();
    runways.sort_by_key(|walk| std::cmp::Reverse(walk.gain(walk.free) as i32));
    let walking = walk.stride.top_speed.value + SAME_SPEED;
    // Beside the walk over the same ground, since a conveyor speeds up both.
    let if_faster = |walk: &&Walk| {
        let run = Walk::new(&walk.from, walk.heading, button, LONGEST_WALK);
        let (from, both) = (run.free.saturating_sub(STEADY_TICKS), run.free.min(walk.free));
        let ends_faster = run.gain(run.free) - run.gain(from) > walking * STEADY_TICKS as f64 + 1.0;
        (ends_faster && run.gain(both) > walk.gain(both) + 1.0).then_some(run)
    };
    let faster: Vec<Walk> = runways.iter().take(session.effort.tries).filter_map(if_faster).collect();
    let is_faster = |going: &Going| going.stride.top_speed.value > walking;
    match agreed(session, faster.iter().cloned(), button).filter(is_faster) {
        Some(going) => Ok(Some(with_braking(session, going, "run"))),
        None if faster.is_empty() => Ok(None),
        None => Err("a button speeds the player up, but no run-up was long enough to show how far"),
    }
}

/// The top speed and acceleration that most walks show, since ice and conveyors change them here and there.
fn agreed(session: &Session, walks: impl Iterator<Item = Walk>, button: Buttons) -> Option<Going> {
    let fine = session.home.subject.has_fine_pace();
    let read = |walk: Walk| {
        let paces = paces(walk.log(), walk.heading);
        // An enemy or a slope may have disturbed the last few ticks.
        let ends = [0, STEADY_TICKS].map(|cut| &paces[..paces.len().saturating_sub(cut)]);
        let (paces, (top_speed, ramp)) =
            ends.into_iter().find_map(|paces| Some((paces, paces::top_speed(paces, fine)?)))?;
        let acceleration = paces::rate(paces, top_speed.value, fine);
        Some(Going {
            stride: Stride { top_speed, acceleration, braking: acceleration },
            button,
            walk,
            steady: ramp + 1,
        })
    };
    let mut goings: Vec<Going> = walks.filter_map(read).take(session.effort.tries).collect();
    let speeds: Vec<f64> = goings.iter().map(|going| going.stride.top_speed.value).collect();
    let (&speed, _) = commonest(&speeds, |a, b| (a - b).abs() < SAME_SPEED)?;
    goings.retain(|going| (going.stride.top_speed.value - speed).abs() < SAME_SPEED);
    let strides: Vec<Stride> = goings.iter().map(|going| going.stride).collect();
    let merit = |going: &Going| {
        let (stride, votes) = (going.stride, strides.iter().filter(|&&other| other == going.stride).count());
        (stride.top_speed.range.is_none(), stride.acceleration.range.is_none(), votes, going.walk.free)
    };
    goings.into_iter().rev().max_by_key(merit)
}

/// Lets go as soon as the top speed is reached, which leaves the most room to skid.
fn with_braking(session: &Session, mut going: Going, movie: &str) -> Going {
    let (walk, top) = (&going.walk, going.stride.top_speed.value);
    let mut probe = walk.from.clone();
    probe.hold(walk.heading.button().and(going.button), (going.steady + STEADY_TICKS / 2).min(walk.free));
    let (mut skid, end) = (probe.mark(), walk.log()[walk.free].x);
    let stopped = |log: &[Tick]| log.iter().rev().take_while(|sample| sample.pace == 0.0).count() > STEADY_TICKS;
    while skid.ticks() < LONGEST_SKID && !stopped(&skid.log) && walk.heading.sign() * (end - skid.now().x) > top {
        skid.tick(Buttons::NONE);
    }
    let losses: Vec<f64> = paces(&skid.log, walk.heading).iter().map(|pace| top - pace.max(0.0)).collect();
    going.stride.braking = match losses.len() {
        0..=2 if losses.last() != Some(&top) => Estimate { range: Some((0.0, top)), ..going.stride.acceleration },
        _ => paces::rate(&losses, top, session.home.subject.has_fine_pace()),
    };
    session.film(movie, &skid);
    going
}
