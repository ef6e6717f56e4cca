//! Ice: level ground on which the player skids much further than elsewhere, or for seconds on end.

use super::MOST_PLACES;
use super::reading::listing;
use crate::machine::Buttons;
use crate::measure::ground::paces;
use crate::measure::paces::rate;
use crate::measure::{Findings, Gap, Move, Session};
use crate::observe::log::{HEADINGS, Heading};
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::support::lanes;

/// Ticks of pushing, and then of coasting.
const TRIAL_TICKS: usize = 10;
/// With no firmer ground to compare, a walk has to take this many frames to skid to a halt: two seconds.
const ENDLESS_SKID: u32 = 120;

pub(super) const MOVE: Move = Move {
    name: "Ice",
    topic: "the level's moves",
    measure,
};

/// How one place's ground holds.
struct Grip {
    acceleration: Option<f64>,
    /// The mean loss on each tick of coasting, or the whole speed for a stop at once.
    braking: f64,
    exact_braking: Option<f64>,
    shown: Probe,
}

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let footings = &session.level()?.footings;
    let (Ok(walk), true) = (session.walk(), session.home.subject.has_fine_pace()) else {
        return Ok(String::new());
    };
    let usual: Vec<&Probe> = footings
        .iter()
        .filter(|footing| footing.is_usual)
        .map(|footing| &footing.probe)
        .chain(session.terrain().places.iter().map(|place| &place.probe))
        .collect();
    let places = usual
        .iter()
        .step_by(usual.len().div_ceil(MOST_PLACES).max(1));
    let grips = lanes::map(places, |probe| {
        let probe = halted(probe)?;
        HEADINGS
            .into_iter()
            .find_map(|heading| grip(&probe, heading))
    });
    let mut grips: Vec<Grip> = grips.into_iter().flatten().collect();
    // A trial that began on firm ground and coasted onto ice comes after one that was all on ice.
    let gain = |grip: &Grip| grip.acceleration.unwrap_or(f64::MAX);
    grips.sort_by(|a, b| {
        a.braking
            .total_cmp(&b.braking)
            .then(gain(a).total_cmp(&gain(b)))
    });
    // Two places vouch for each kind of ground.
    let [slick, witness, .., firm, _] = &grips[..] else {
        return Ok(String::new());
    };
    let skid = session.in_frames((walk.stride.top_speed.value / slick.braking) as u32);
    let where_ = if slick.braking <= 0.0 || witness.braking != slick.braking {
        return Ok(String::new());
    } else if firm.braking >= 2.0 * slick.braking {
        "On ice"
    } else if skid >= ENDLESS_SKID {
        "All the ground that was tried is as slippery as ice"
    } else {
        return Ok(String::new());
    };
    session.film("ice", &slick.shown);
    findings.found(
        session,
        "ice",
        "ice",
        &[
            ("acceleration", slick.acceleration),
            ("braking", slick.exact_braking),
        ],
    );
    Ok(format!(
        "{where_}{}.",
        listing(&[
            ("each tick gains", slick.acceleration),
            ("and coasting loses", slick.exact_braking)
        ])
    ))
}

/// Steers against a skid, which on ice is far quicker than waiting for its end.
fn halted(from: &Probe) -> Option<Probe> {
    let (mut probe, pace) = (from.mark(), from.now().pace);
    let against = if pace > 0.0 {
        Buttons::LEFT
    } else {
        Buttons::RIGHT
    };
    while probe.now().pace * pace > 0.0 && probe.ticks() < PATIENCE {
        probe.tick(against);
    }
    if pace == 0.0 {
        Some(probe)
    } else {
        probe.at_rest()
    }
}

fn grip(from: &Probe, heading: Heading) -> Option<Grip> {
    let mut pushed = from.mark();
    pushed.hold(heading.button(), TRIAL_TICKS);
    let (mut coasted, gains) = (pushed.mark(), paces(&pushed.log, heading));
    coasted.hold(Buttons::NONE, TRIAL_TICKS);
    // A wall or an enemy would pass for firm ground.
    pushed.hold(heading.button(), TRIAL_TICKS);
    let onward = paces(&pushed.log[TRIAL_TICKS - 1..], heading);
    let is_level = pushed.log.is_level(..) && coasted.log.is_level(..);
    let (reached, top) = (onward[0], onward[onward.len() - 1]);
    if !(is_level && !pushed.lost && reached > 0.0 && onward.is_sorted()) {
        return None;
    }
    let losses: Vec<f64> = paces(&coasted.log, heading)
        .iter()
        .map(|pace| reached - pace.max(0.0))
        .collect();
    let ticks = losses
        .iter()
        .position(|&loss| loss == reached)
        .map_or(TRIAL_TICKS, |tick| tick + 1);
    let exact_braking = rate(&losses, reached, true).pinned();
    Some(Grip {
        acceleration: rate(&gains, top, true).pinned(),
        braking: exact_braking.unwrap_or(losses[ticks - 1] / ticks as f64),
        exact_braking,
        shown: coasted,
    })
}
