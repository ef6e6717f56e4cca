//! Walking and running: top speed, acceleration and braking.

use super::confirm::{DIFFERED, MOST_ANSWERS, UNREPEATED};
use super::paces::{self, Estimate, STEADY_TICKS, Stride};
use super::pad::TAP;
use super::{CANNOT_WALK, Findings, Gap, Move, Session, commonest};
use crate::explore::site::Site;
use crate::explore::terrain::Terrain;
use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::observe::log::{HEADINGS, Heading, Tick};
use crate::observe::probe::PATIENCE;
use crate::observe::probe::{Probe, Subject};
use crate::observe::ram::{self, Axis};

const NO_RUN_UP: Gap = "no level ground was found that is long enough to reach a steady speed";
pub(super) const DASH_OR_RUN: Gap =
    "a tap of a button gives a higher speed at once, which may be a dash or a run";
/// Top speeds that differ by less, in pixels a tick, are one speed seen through whole pixels.
const SAME_SPEED: f64 = 0.1;
/// A top speed is followed until this many ticks from rest, by when a walk has broken into a run or a meter has filled.
const LASTING_TICKS: usize = 150;
/// Where it can't be followed so far, this many ticks outlast a dash, and half a second's walk before a run.
const BRIEFEST_PROOF: usize = 48;
/// The speed at the end of a walk is the mean of this many ticks, which whole pixels blur by under `SAME_SPEED`.
const ENDING_TICKS: usize = 16;

pub(super) const WALK: Move = Move {
    name: "Walking",
    topic: "walking",
    measure: |session, findings| {
        let stride = session.walk()?.stride;
        findings.mechanics.walk = Some(stride.gait("walk", &mut findings.intervals));
        Ok(format!("Walking {}.", stride.in_words()))
    },
};

pub(super) const RUN: Move = Move {
    name: "Running",
    topic: "running",
    measure: measure_run,
};

fn measure_run(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let going = session.run()?.unwrap_or(session.walk()?);
    let fastest = going.stride;
    findings.estimate("run_speed", fastest.top_speed);
    findings.cell(
        "run_acceleration",
        fastest
            .acceleration
            .pinned()
            .filter(|_| fastest.inching.is_none()),
    );
    let Some(Going {
        stride,
        walk: Walk { also: button, .. },
        ..
    }) = session.run()?
    else {
        return Ok("There is no run button.".into());
    };
    findings.mechanics.run = Some(stride.gait("run", &mut findings.intervals));
    findings.mechanics.run_button = Some(button.to_string());
    Ok(format!(
        "With {button} held, running {}.",
        stride.in_words()
    ))
}

/// A stride, and the walk that showed it.
pub(super) struct Going {
    pub stride: Stride,
    pub walk: Walk,
    /// After this many ticks it is at its top speed.
    pub steady: usize,
}

/// The pace after each tick but the log's first, positive toward `heading`.
pub(super) fn paces(log: &[Tick], heading: Heading) -> Vec<f64> {
    log.iter()
        .skip(1)
        .map(|sample| sample.pace * heading.sign() + 0.0)
        .collect()
}

/// As `paces`, but by the position, since a move may bypass the speed. True if they have their fractions.
pub(super) fn steps(subject: &Subject, log: &[Tick], heading: Heading) -> (Vec<f64>, bool) {
    (
        log.windows(2)
            .map(|pair| heading.sign() * (pair[1].x - pair[0].x) + 0.0)
            .collect(),
        subject.x.is_fine(),
    )
}

/// A fork that knows x and its speed, as far as a walk bears them out.
pub(super) fn find_variables(home: &Probe) -> Probe {
    let mut home = ram::find_position(home, Axis::X);
    let Some(position) = home.subject.x.position.clone() else {
        return home;
    };
    // Scenery that scrolls by while the player stands isn't the player's motion.
    let mut idle = home.mark();
    idle.hold(Buttons::NONE, ENDING_TICKS);
    if position.raw(&idle.console) == position.raw(&home.console)
        && (idle.now().x - home.now().x).abs() > 1.0
    {
        home = home.knowing(|subject| subject.x.camera = None);
    }
    let with_speed = ram::find_speed(&home, Axis::X);
    // A speed that is limited or braked after the move isn't the one that the player goes at.
    let adds_up = |heading: Heading| {
        let walk = Walk::new(&with_speed.by_ram(), heading, Buttons::NONE);
        let paces = paces(walk.log(), heading);
        let last = paces.last().copied().unwrap_or(0.0);
        let steady = paces
            .iter()
            .rev()
            .take_while(|&&pace| pace == last)
            .count()
            .saturating_sub(2);
        let covered = walk.gain(walk.free) - walk.gain(walk.free - steady);
        // A camera or a slope makes the steps uneven, and then they prove nothing.
        let (steps, is_fine) = steps(
            &walk.from.subject,
            &walk.log()[walk.free - steady..],
            heading,
        );
        let is_even = steps
            .iter()
            .all(|step| (step - steps[0]).abs() <= f64::from(!is_fine));
        (steady >= STEADY_TICKS && is_even && !walk.probe.was_carried)
            .then(|| (covered - last * steady as f64).abs() <= 2.0)
    };
    let verdicts = HEADINGS.map(adds_up);
    if verdicts.contains(&Some(false)) && !verdicts.contains(&Some(true)) {
        home
    } else {
        with_speed
    }
}

/// The button that runs, in a game that has one: the likeliest that doesn't jump.
pub(super) fn spare_button(session: &Session) -> Option<Buttons> {
    let jump = session.home.subject.button;
    session
        .home
        .console
        .hardware
        .system
        .facts()
        .run_buttons
        .into_iter()
        .find(|&button| jump.and(button) != jump)
}

pub(super) fn walk(session: &Session, terrain: &Terrain) -> Result<Going, Gap> {
    let runways = terrain.runways();
    // A player who is carried along goes one way whatever is pressed, though a wall or a crash may soon end that.
    if !terrain.is_walkable()
        || session.home.at_rest().is_none()
            && runways.iter().all(|w| w.heading == runways[0].heading)
        || !runways.is_empty() && runways.iter().all(|walk| walk.goes_anyway())
    {
        return Err(CANNOT_WALK);
    }
    Ok(with_braking(
        session,
        agreed(session, runways.into_iter().cloned())?,
        "walk",
    ))
}

pub(super) fn run(
    session: &Session,
    terrain: &Terrain,
    walk: &Going,
) -> Result<Option<Going>, Gap> {
    session.has_frames()?;
    let Some(button) = spare_button(session) else {
        return Ok(None);
    };
    let mut runways = terrain.runways();
    runways.sort_by_key(|walk| std::cmp::Reverse(walk.gain(walk.free) as i32));
    let walking = walk.stride.top_speed.value + SAME_SPEED;
    if runways
        .iter()
        .take(MOST_ANSWERS)
        .any(|runway| dashes(runway, button, walking))
    {
        return Err(DASH_OR_RUN);
    }
    // Beside the walk over the same ground, since a conveyor speeds up both.
    let if_ahead = |runway: &&Walk| {
        let run = Walk::new(&runway.from, runway.heading, button);
        let both = run.free.min(runway.free);
        (run.gain(both) > runway.gain(both) + 1.0).then_some(run)
    };
    let mut runs = runways.iter().take(session.effort.tries).map(if_ahead);
    let mut faster: Vec<Walk> = runs.by_ref().take(MOST_ANSWERS).flatten().collect();
    if !faster.is_empty() {
        faster.extend(runs.flatten());
    }
    // A dash gets ahead and then falls back to a walk. That also explains any run that had less time.
    let dashes = faster
        .iter()
        .filter(|run| lasting_speed(run).is_some_and(|speed| walk.has_speed(speed)));
    let longest_dash = dashes.map(|run| run.free).max().unwrap_or(0);
    faster.retain(|run| {
        let ending = run.gain(run.free) - run.gain(run.free.saturating_sub(STEADY_TICKS));
        run.free > longest_dash && ending > walking * STEADY_TICKS as f64 + 1.0
    });
    if faster.is_empty() {
        return Ok(None);
    }
    match agreed(session, faster.into_iter()) {
        Ok(going) if going.stride.top_speed.value > walking => {
            Ok(Some(with_braking(session, going, "run")))
        }
        Ok(_) | Err(NO_RUN_UP) => {
            Err("a button speeds the player up, but no run-up was long enough to show how far")
        }
        Err(gap) => Err(gap),
    }
}

/// Whether a tap of `button` gives more than `walking` at once, and for good. A dash may, and so may a run that a tap switches on.
fn dashes(runway: &Walk, button: Buttons, walking: f64) -> bool {
    let mut tapped = runway.from.mark();
    tapped.hold(runway.buttons().and(button), TAP);
    tapped.hold(runway.buttons(), 2 * STEADY_TICKS);
    let pace = |from: usize, ticks: usize| {
        tapped.log.gain(runway.heading, from, from + ticks) / ticks as f64
    };
    pace(1, TAP) > walking && pace(TAP + STEADY_TICKS, STEADY_TICKS) > walking
}

/// The speed that a walk ends on if it is kept up. `None` if it can't be kept up for long enough to tell.
fn lasting_speed(walk: &Walk) -> Option<f64> {
    let paces = paces(&walk.prolonged(LASTING_TICKS), walk.heading);
    // An enemy or a slope may have disturbed the last few ticks.
    let ending = paces.iter().rev().skip(STEADY_TICKS / 2).take(ENDING_TICKS);
    (paces.len() >= BRIEFEST_PROOF).then(|| ending.sum::<f64>() / ENDING_TICKS as f64)
}

impl Going {
    fn read(walk: Walk) -> Option<Going> {
        let (paces, fine) = (
            paces(walk.log(), walk.heading),
            walk.from.subject.has_fine_pace(),
        );
        // An enemy or a slope may have disturbed the last few ticks.
        let ends = [0, STEADY_TICKS].map(|cut| &paces[..paces.len().saturating_sub(cut)]);
        let (paces, (top_speed, ramp)) = ends
            .into_iter()
            .find_map(|paces| Some((paces, paces::top_speed(paces, fine)?)))?;
        let lag = paces
            .iter()
            .take_while(|&&pace| pace == 0.0)
            .count()
            .min(ramp);
        let inching = paces::creep(&paces[lag..ramp], top_speed.value / 2.0).filter(|_| fine);
        let acceleration = inching.map_or(paces::rate(paces, top_speed.value, fine), |_| {
            Estimate::exact(top_speed.value)
        });
        Some(Going {
            stride: Stride {
                inching,
                ..Stride::new(top_speed, acceleration, acceleration)
            },
            walk,
            steady: ramp + 1,
        })
    }

    fn has_speed(&self, speed: f64) -> bool {
        (self.stride.top_speed.value - speed).abs() < SAME_SPEED
    }

    /// Its top speed is no dash, and no step on the way to a higher one.
    fn lasts(&self) -> bool {
        // The first reading already rests on most of a long walk.
        self.walk.free >= LASTING_TICKS
            || lasting_speed(&self.walk).is_some_and(|speed| self.has_speed(speed))
    }
}

/// The lasting top speed and the acceleration that most walks show, since ice and conveyors change them here and there.
fn agreed(session: &Session, walks: impl Iterator<Item = Walk>) -> Result<Going, Gap> {
    let mut others: Vec<Going> = walks
        .filter_map(Going::read)
        .take(session.effort.tries)
        .collect();
    let mut gap = NO_RUN_UP;
    let mut goings = loop {
        let speed = commonest(&others, |a, b| a.has_speed(b.stride.top_speed.value))
            .ok_or(gap)?
            .0
            .stride
            .top_speed;
        let goings: Vec<Going> = others
            .extract_if(.., |going| going.has_speed(speed.value))
            .collect();
        if goings.iter().any(Going::lasts) {
            break goings;
        }
        gap = "no speed that the player reached was seen to last";
    };
    if others.len() >= goings.len()
        && others.iter().filter(|going| going.lasts()).count() >= goings.len()
    {
        return Err(DIFFERED);
    }
    let strides: Vec<Stride> = goings.iter().map(|going| going.stride).collect();
    let votes = |going: &Going| {
        strides
            .iter()
            .filter(|&&other| other == going.stride)
            .count()
    };
    let merit = |Going { stride, walk, .. }: &Going, votes: usize| {
        (
            stride.top_speed.range.is_none(),
            stride.acceleration.range.is_none(),
            votes,
            walk.free,
        )
    };
    goings.sort_by_key(|going| std::cmp::Reverse(merit(going, votes(going))));
    let repeats = |going: &Going| {
        going
            .walk
            .later()
            .and_then(Going::read)
            .is_some_and(|Going { stride, .. }| {
                going.has_speed(stride.top_speed.value)
                    && stride.inching == going.stride.inching
                    && stride.acceleration.pinned() == going.stride.acceleration.pinned()
            })
    };
    // A rate that is only a range makes no cell, so it needs no witness.
    let is_witnessed = |going: &Going| {
        votes(going) > 1 || strides.len() > 1 && going.stride.acceleration.range.is_some()
    };
    let mut going = goings
        .into_iter()
        .find(|going| is_witnessed(going) || repeats(going))
        .ok_or(UNREPEATED)?;
    if let Some((low, high)) = going.stride.top_speed.range {
        let log = going
            .walk
            .prolonged(going.steady + 3 * paces::LONGEST_PATTERN);
        let steps = steps(&going.walk.from.subject, &log, going.walk.heading).0;
        let speed = paces::repeating_mean(&steps).filter(|speed| (low..=high).contains(speed));
        going.stride.top_speed = speed.map_or(going.stride.top_speed, Estimate::exact);
    }
    Ok(going)
}

fn with_braking(session: &Session, mut going: Going, movie: &str) -> Going {
    let (top, fine) = (
        going.stride.top_speed.value,
        session.home.subject.has_fine_pace(),
    );
    let (probe, paces) = skid(&going, &going.walk);
    let halting = |paces: &[f64]| {
        let lag = paces.iter().take_while(|&&pace| pace == top).count();
        let stop = paces
            .iter()
            .position(|&pace| pace == 0.0)
            .filter(|_| fine)?;
        paces::creep(paces.get(lag..stop)?, top).filter(|creep| creep.speed == paces[lag])
    };
    let again = || halting(&skid(&going, &going.walk.later()?).1);
    going.stride.halting = halting(&paces).filter(|&creep| again() == Some(creep));
    let losses: Vec<f64> = paces.iter().map(|pace| top - pace.max(0.0)).collect();
    going.stride.braking = match losses.len() {
        _ if going.stride.halting.is_some() => Estimate::exact(top),
        0..=2 if losses.last() != Some(&top) => Estimate {
            range: Some((0.0, top)),
            ..going.stride.acceleration
        },
        _ => paces::rate(&losses, top, fine),
    };
    let dead_stop = |paces: &[f64]| {
        let braking = going.stride.braking.pinned()?;
        let last = paces.iter().take_while(|&&pace| pace > 0.0).last()?;
        // A game may round the last step up, or test for rest before it brakes.
        (paces.last() == Some(&0.0) && *last > 2.0 * braking).then_some(*last)
    };
    let again = || dead_stop(&skid(&going, &going.walk.later()?).1);
    going.stride.stops_from = dead_stop(&paces).filter(|&pace| again() == Some(pace));
    session.film(movie, &probe);
    going
}

/// Lets go as soon as the top speed is reached, which leaves the most room to skid. The paces are those after that.
fn skid(going: &Going, walk: &Walk) -> (Probe, Vec<f64>) {
    let probe = walk.after((going.steady + STEADY_TICKS / 2).min(walk.free));
    let (mut skid, end) = (probe.mark(), walk.log()[walk.free].x);
    let stopped = |log: &[Tick]| {
        log.iter()
            .rev()
            .take_while(|sample| sample.pace == 0.0)
            .count()
            > STEADY_TICKS
    };
    let has_room =
        |skid: &Probe| walk.heading.sign() * (end - skid.now().x) > going.stride.top_speed.value;
    while skid.ticks() < PATIENCE && !stopped(&skid.log) && has_room(&skid) {
        skid.tick(Buttons::NONE);
    }
    let paces = paces(&skid.log, walk.heading);
    (skid, paces)
}
