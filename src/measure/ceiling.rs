//! Ceilings: a jump that is cut short, beside the one that isn't.
//!
//! An enemy or thick air isn't a ceiling: the rise has to stop at once, and at the same height in a later jump.

mod roofs;

use super::confirm::confirm;
use super::{Findings, Gap, Move, Session};
use crate::explore::leap::{Leap, Until};
use crate::explore::site::Site;
use crate::explore::terrain::Terrain;
use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::model::CeilingRule;
use crate::model::arcs::TILE;
use crate::observe::log::STALL_TICKS;
use crate::observe::log::{Heading, Tick};
use crate::observe::probe::Probe;

/// A speed under this share of what it was has been zeroed, and has since had a tick of thrust at most.
const ZEROED: f64 = 0.2;
/// How far under a block the player has to stand, in pixels from where its side stopped them.
const UNDER: std::ops::RangeInclusive<f64> = 4.0..=14.0;

const NO_CEILING: Gap = "no ceiling was found";
const UNREAD: Gap = "a bump neither zeroes, halves nor keeps the speed, as far as could be seen";

pub(super) const MOVE: Move = Move {
    name: "Ceilings",
    topic: "the ceiling rule",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let rule = rule(session, session.terrain())?;
    findings.cell("ceiling_rule", rule.word());
    findings.mechanics.ceiling = Some(rule);
    Ok(String::from(match rule {
        CeilingRule::Zero => "A ceiling ends the rise.",
        CeilingRule::Halve => "A ceiling halves the speed.",
        CeilingRule::Keep => {
            "A ceiling stops the player but not the speed, so they cling to it until the rise is over."
        }
        CeilingRule::Ignore => "The player rises through a block whose side is solid.",
    }))
}

fn rule(session: &Session, terrain: &Terrain) -> Result<CeilingRule, Gap> {
    session.has_frames()?;
    if !session.home.subject.has_y() {
        return Err("the player's height isn't in RAM, and sprites can't show what a bump does");
    }
    let mut roofs = roofs::in_reach(session);
    if roofs.len() < 2 {
        let (more, was_stopped) = roofs::out_of_reach(session);
        roofs.extend(more);
        if roofs.is_empty() && was_stopped {
            return Err("nothing that stopped a jump was shown to be a block");
        }
    }
    let (rule, probe) = if !roofs.is_empty() {
        confirm(session, &roofs, NO_CEILING, |roof| {
            let leap = roof.leap().ok_or(UNREAD)?;
            // The edge of a room or a screen often holds the player and leaves the speed, and may have been met after all.
            let rule = bump(session, &leap)
                .filter(|&rule| rule == CeilingRule::Zero || !leap.probe.meddled);
            Ok((rule.ok_or(UNREAD)?, leap.probe))
        })?
    } else {
        let mut walks = terrain.runways();
        walks.sort_by_key(|walk| std::cmp::Reverse(walk.gain(walk.free) as i32));
        // A change of pose can stall the sprites' middle as a block would.
        walks.truncate(if session.home.subject.x.position.is_some() {
            session.effort.tries / 2
        } else {
            0
        });
        let through = walks
            .into_iter()
            .find_map(|walk| rises_through_a_block(session, walk))
            .ok_or(NO_CEILING)?;
        (CeilingRule::Ignore, through.probe)
    };
    session.film("ceiling", &probe);
    Ok(rule)
}

fn bump(session: &Session, bumped: &Leap) -> Option<CeilingRule> {
    let free = &session.standing;
    let climbs: Option<Vec<(f64, f64)>> = (free
        .log()
        .iter()
        .zip(bumped.log().iter())
        .take(free.apex + 1)
        .skip(free.lift))
    .map(|(free, bumped)| free.climb.zip(bumped.climb))
    .collect();
    let Some(climbs) = climbs else {
        return by_timing(free, bumped);
    };
    let Some(at) = climbs.iter().position(|(free, bumped)| free != bumped) else {
        return (bumped.probe.ticks() >= free.apex).then_some(CeilingRule::Keep);
    };
    // Speeds that part while the player still rises freely do so by a timer's phase.
    if bumped.height(free.lift + at) + 1 < bumped.peak() {
        return None;
    }
    let ((before, _), (unhindered, after)) = (climbs[at.checked_sub(1)?], climbs[at]);
    // The tick's gravity comes before the halving or after it.
    let (gravity, rounding) = ((before - unhindered).abs(), 1.0 / 16.0);
    let halved = before / 2.0 - gravity - rounding..=before / 2.0 + gravity + rounding;
    if *halved.start() <= 0.0 {
        None
    } else if halved.contains(&after) {
        Some(CeilingRule::Halve)
    } else {
        (after <= before * ZEROED).then_some(CeilingRule::Zero)
    }
}

/// With no speed variable, by when the fall starts: at the bump, or when it would have anyway.
fn by_timing(free: &Leap, bumped: &Leap) -> Option<CeilingRule> {
    let falls = |leap: &Leap| {
        let top = leap.log()[leap.apex].y;
        (leap.apex..leap.log().len())
            .find(|&tick| top - leap.log()[tick].y > leap.probe.log.slack())
    };
    let (usual, now) = (falls(free)?, falls(bumped)?);
    if free.apex < bumped.apex + 2 + STALL_TICKS {
        None
    } else if now.abs_diff(usual) <= 1 {
        Some(CeilingRule::Keep)
    } else {
        (now - bumped.apex <= usual - free.apex + 1).then_some(CeilingRule::Zero)
    }
}

/// A ceiling that is ignored shows only as a block whose side stops a jump, though a walk passes under it.
/// That also tells it from a one-way platform, which has no sides.
fn rises_through_a_block(session: &Session, walk: &Walk) -> Option<Leap> {
    let (mut probe, mut next, sign) = (walk.from.clone(), 0.0, walk.heading.sign());
    let (start, length) = (walk.from.now(), walk.gain(walk.free));
    for tick in 1..walk.free {
        probe.tick(walk.heading.button());
        if walk.gain(tick) < next {
            continue;
        }
        session.has_frames().ok()?;
        next = walk.gain(tick) + f64::from(TILE);
        let Some(side) = meets_a_side(&probe, walk.heading) else {
            continue;
        };
        let (distance, height) = (sign * (side.x - start.x), side.y - start.y);
        if distance + UNDER.end() < length && height >= session.home.log.slack() * 2.0 {
            let rises = |leap: &Leap| {
                leap.peak() >= session.standing.peak() - 1 && f64::from(leap.peak()) >= height
            };
            let again = |later: Walk| {
                meets_a_side(&later.after(tick), walk.heading)
                    .filter(|again| (again.x - side.x).abs() <= 1.0)?;
                stand_beyond(&later, distance).filter(rises)
            };
            let through = stand_beyond(walk, distance)
                .filter(|leap| rises(leap) && walk.later().and_then(again).is_some());
            if through.is_some() {
                return through;
            }
        }
    }
    None
}

/// Where a jump toward `heading` is stopped in mid-air.
fn meets_a_side(from: &Probe, heading: Heading) -> Option<Tick> {
    let leap = Leap::new(from, heading.button(), Until::Landing).filter(|leap| !leap.probe.lost)?;
    let side = leap
        .log()
        .wall(heading)
        .filter(|side| leap.landing >= Some(side + STALL_TICKS))?;
    let [at, next] = [side, side + 1].map(|tick| leap.log()[tick]);
    Some(Tick {
        y: at.y.max(next.y),
        ..next
    })
}

/// A standing jump from a little past `distance` along the walk.
fn stand_beyond(walk: &Walk, distance: f64) -> Option<Leap> {
    let (mut low, mut high) = (0, walk.free);
    while low < high {
        let ticks = low.midpoint(high);
        let probe = walk.after(ticks).at_rest()?;
        let past = walk.heading.sign() * (probe.now().x - walk.from.now().x) - distance;
        if UNDER.contains(&past) {
            return Leap::new(&probe, Buttons::NONE, Until::Apex);
        }
        (low, high) = if past < *UNDER.start() {
            (ticks + 1, high)
        } else {
            (low, ticks)
        };
    }
    None
}
