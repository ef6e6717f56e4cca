//! Air control: the same steering in the air and on the ground, side by side.

use super::confirm::DIFFERED;
use super::ground::{Going, paces};
use super::paces::STEADY_TICKS;
use super::paces::{self, Estimate, Stride};
use super::{CANNOT_WALK, Findings, Gap, Move, Session};
use crate::explore::leap::{Leap, Until};
use crate::explore::site::Site;
use crate::explore::terrain::Terrain;
use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::model::AirControl;
use crate::observe::log::Heading;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// Flights over which a slow build-up of speed is followed, each starting at the pace that the last reached.
const MOST_FLIGHTS: usize = 12;

pub(super) const MOVE: Move = Move {
    name: "Air control",
    topic: "air control",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let steering = steering(session, session.terrain())?;
    let control = match steering {
        Steering::None => AirControl::None,
        Steering::AsOnTheGround => AirControl::Full,
        _ => AirControl::Partial,
    };
    findings.cell("air_control", control.word());
    findings.mechanics.air_control = Some(control);
    Ok(match steering {
        Steering::None => "The pad doesn't steer in the air.".into(),
        Steering::AsOnTheGround => "The pad steers in the air as it does on the ground.".into(),
        Steering::Own(stride) => {
            findings.mechanics.air = Some(stride.gait("air", &mut findings.intervals));
            format!("Steering in the air {}.", stride.in_words())
        }
        Steering::OwnBraking => "In the air the pad speeds the player up as it does on the ground, but they slow down differently.".into(),
        Steering::Other => "The pad steers in the air, but not as it does on the ground.".into(),
    })
}

enum Steering {
    None,
    AsOnTheGround,
    Own(Stride),
    /// These two have no known top speed.
    OwnBraking,
    Other,
}

/// A jump to steer: the probe just off the ground, and what is left of the press and of the flight.
struct Aloft {
    probe: Probe,
    held: usize,
    ticks: usize,
}

impl Aloft {
    /// `also` is held until the player is off the ground.
    fn new(from: &Probe, also: Buttons) -> Option<Aloft> {
        let leap = Leap::new(from, also, Until::Landing)?;
        let end = leap.back_down().or(leap.landing)?;
        let (mut probe, start) = (from.clone(), leap.lift + 1);
        probe.hold(from.subject.button.and(also), start);
        let ticks = end
            .checked_sub(start + 2)
            .filter(|&ticks| ticks >= STEADY_TICKS)?;
        Some(Aloft {
            probe: probe.mark(),
            held: leap.released.saturating_sub(start),
            ticks,
        })
    }

    /// Holds `buttons` for `steered` ticks and then lets go, for `ticks` in all.
    fn fly(&self, buttons: Buttons, steered: usize, ticks: usize) -> Probe {
        let mut probe = self.probe.clone();
        for tick in 0..ticks {
            probe.tick(
                buttons
                    .when(tick < steered)
                    .and(probe.subject.button.when(tick < self.held)),
            );
        }
        probe
    }

    /// The paces with the direction held, up to any wall or landing.
    fn steer(&self, heading: Heading) -> Vec<f64> {
        let log = self.fly(heading.button(), self.ticks, self.ticks).log;
        let ends = [log.wall(heading), log.landing(0), Some(self.ticks - 2)];
        let end = ends.into_iter().flatten().min().unwrap_or(0);
        paces(&log[..=end.saturating_sub(2)], heading)
    }
}

/// Whether two probes moved alike since their marks.
fn alike(a: &Probe, b: &Probe) -> bool {
    let subject = &a.subject;
    // Whole pixels depend on the fraction that a move starts from, and sprites on the pose too.
    let slack = subject.x.resolution().slack().floor();
    a.log
        .iter()
        .zip(b.log.iter())
        .skip(1)
        .all(|(one, other)| match subject.has_fine_pace() {
            true => one.pace == other.pace,
            false => ((one.x - a.log[0].x) - (other.x - b.log[0].x)).abs() <= slack,
        })
}

/// What one runway showed.
struct Comparison {
    aloft: Aloft,
    heading: Heading,
    paces: Vec<f64>,
    /// The paces are the ground's while the direction is held.
    speeds_up_alike: bool,
    /// They are after it is let go too.
    as_on_the_ground: bool,
}

impl Comparison {
    fn reach(&self) -> f64 {
        self.paces.iter().sum()
    }
}

fn trial(walk: &Walk) -> Option<Comparison> {
    let (aloft, heading) = (Aloft::new(&walk.from, Buttons::NONE)?, walk.heading);
    let paces = aloft.steer(heading);
    let ticks = Some(paces.len().min(walk.free)).filter(|&ticks| ticks >= STEADY_TICKS)?;
    let is_alike = |steered: usize| {
        let mut grounded = walk.after(steered);
        grounded.hold(Buttons::NONE, ticks - steered);
        alike(&aloft.fly(heading.button(), steered, ticks), &grounded)
    };
    let speeds_up_alike = is_alike(ticks);
    let as_on_the_ground = speeds_up_alike && is_alike(ticks / 2);
    Some(Comparison {
        aloft,
        heading,
        paces,
        speeds_up_alike,
        as_on_the_ground,
    })
}

fn steering(session: &Session, terrain: &Terrain) -> Result<Steering, Gap> {
    session.has_frames()?;
    let walk = match session.walk() {
        Err(CANNOT_WALK) => return Err(CANNOT_WALK),
        walk => walk.ok(),
    };
    let (tries, mut trials) = (session.effort.tries, Vec::<(Comparison, &Walk)>::new());
    let alike = |trials: &[(Comparison, &Walk)]| {
        trials
            .iter()
            .filter(|(trial, _)| trial.as_on_the_ground)
            .count()
    };
    for runway in terrain.runways() {
        trials.extend(trial(runway).zip(Some(runway)));
        if trials.len() == tries || alike(&trials) > 1 || session.has_frames().is_err() {
            break;
        }
    }
    // Any move of a position in RAM is steering, but a pose moves the sprites too.
    let x = &session.home.subject.x;
    let least = x
        .position
        .as_ref()
        .map_or(x.resolution().slack() + 1.0, |position| position.grain());
    // A wall or an enemy can make steering unlike the ground's, or shorter, but nothing makes it alike by chance.
    trials.sort_by(|(a, _), (b, _)| {
        b.as_on_the_ground
            .cmp(&a.as_on_the_ground)
            .then(b.reach().total_cmp(&a.reach()))
    });
    let (furthest, _) = trials
        .first()
        .ok_or("no steered jump lasted long enough to compare with a walk")?;
    let repeats = |(first, runway): &&(Comparison, &Walk)| {
        runway
            .later()
            .and_then(|later| trial(&later))
            .is_some_and(|again| {
                again.as_on_the_ground == first.as_on_the_ground
                    && (again.reach() < least) == (first.reach() < least)
            })
    };
    let best = if alike(&trials) > 1 {
        furthest
    } else {
        &trials.iter().find(repeats).ok_or(DIFFERED)?.0
    };
    if best.as_on_the_ground != furthest.as_on_the_ground
        || (best.reach() < least) != (furthest.reach() < least)
    {
        return Err(DIFFERED);
    }
    session.film(
        "air-control",
        &best
            .aloft
            .fly(best.heading.button(), best.aloft.ticks, best.aloft.ticks),
    );
    let turns = |going: &Going| {
        let turns = |walk: &Walk| turns_a_running_jump(walk, going.steady);
        turns(&going.walk) && going.walk.later().is_some_and(|later| turns(&later))
    };
    if best.reach() < least {
        return Ok(if walk.is_some_and(turns) {
            Steering::Other
        } else {
            Steering::None
        });
    }
    if best.as_on_the_ground {
        return Ok(Steering::AsOnTheGround);
    }
    Ok(match stride(best, walk) {
        Some(stride) => Steering::Own(stride),
        None if best.speeds_up_alike => Steering::OwnBraking,
        None => Steering::Other,
    })
}

/// Some games let the pad slow a running jump, though it can't move a standing one.
fn turns_a_running_jump(walk: &Walk, run_up: usize) -> bool {
    let heading = walk.heading;
    Aloft::new(&walk.after(run_up), heading.button()).is_some_and(|aloft| {
        let [on, back] = [heading, heading.reversed()]
            .map(|way| aloft.fly(way.button(), aloft.ticks, aloft.ticks));
        heading.sign() * (on.now().x - back.now().x) > STEADY_TICKS as f64
    })
}

/// `None` if nothing bounds the top speed.
fn stride(trial: &Comparison, walk: Option<&Going>) -> Option<Stride> {
    let (fine, heading) = (trial.aloft.probe.subject.has_fine_pace(), trial.heading);
    let mut paces = trial.paces.clone();
    for _ in 0..MOST_FLIGHTS {
        let mut again = Aloft {
            probe: trial.aloft.probe.clone(),
            ..trial.aloft
        };
        let reached = paces.last().copied().unwrap_or(0.0);
        if paces::top_speed(&paces, fine).is_some()
            || again
                .probe
                .set_speed(Axis::X, heading.sign() * reached)
                .is_none()
        {
            break;
        }
        paces.extend(again.steer(heading));
    }
    let top_speed = paces::top_speed(&paces, fine)
        .map(|(top, _)| top)
        .or_else(|| {
            let last = &paces[paces.len().saturating_sub(STEADY_TICKS / 2)..];
            let reached = last.iter().sum::<f64>() / last.len() as f64;
            let on_the_ground = walk?.stride.top_speed.value;
            (0.0 < reached && reached < on_the_ground).then_some(Estimate {
                value: reached,
                range: Some((reached, on_the_ground)),
            })
        })?;
    let steered = trial.paces.len() / 2;
    let coasting = super::ground::paces(
        &trial
            .aloft
            .fly(heading.button(), steered, trial.paces.len())
            .log,
        heading,
    );
    let from = if fine {
        coasting[steered - 1]
    } else {
        top_speed.value
    };
    let losses: Vec<f64> = coasting[steered..]
        .iter()
        .map(|pace| from - pace.max(0.0))
        .collect();
    let braking = paces::rate(&losses, from, fine);
    // A stop within one tick from less than the top speed says only that the braking is at least that.
    let braking = match braking.value >= from && from < top_speed.value {
        true => Estimate {
            value: top_speed.value,
            range: Some((from, top_speed.value)),
        },
        false => braking,
    };
    Some(Stride::new(
        top_speed,
        paces::rate(&paces, top_speed.value, fine),
        braking,
    ))
}
