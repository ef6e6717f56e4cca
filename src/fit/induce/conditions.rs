//! The conditions under which an effect could apply without contradicting a sample.

use super::{Case, PART_COST};
use crate::model::{Button, Change, Moment, Phase};

/// With what each costs. The plainer wording wins a tie.
const BUTTONS: [(Option<Button>, f64); 7] = [
    (None, 0.0),
    (Some(Button::Released), 1.0),
    (Some(Button::Held), 1.01),
    (Some(Button::Unbroken), 1.05),
    (Some(Button::Broken), 1.06),
    (Some(Button::JustReleased), 1.3),
    (Some(Button::WasUnbroken), 1.25),
];
/// A bound at 0, or at the speed that the phase sets, brings no new number.
const PLAIN_SPEED_COST: f64 = 0.5;
/// A bound on the tick, or on the number of ticks that a phase acts on. A bound on the speed wins a tie.
pub(super) const TICK_COST: f64 = 1.1;

/// A phase has four bounds. Each is kept here as a least value: of the speed, its negative, the tick
/// and its negative.
const SIDES: usize = 4;
type Corner = [f64; SIDES];

fn corner(moment: Moment) -> Corner {
    [
        moment.speed,
        -moment.speed,
        f64::from(moment.tick),
        -f64::from(moment.tick),
    ]
}

fn sides(set: usize) -> impl Iterator<Item = usize> {
    (0..SIDES).filter(move |side| set >> side & 1 != 0)
}

pub(super) fn buttons_met(moment: Moment) -> u8 {
    let mut bits = 0;
    for (bit, (button, _)) in BUTTONS.iter().enumerate() {
        bits |= u8::from(button.is_none_or(|button| moment.has(button))) << bit;
    }
    bits
}

/// The cases in an effect's reach that meet the same conditions on the button.
#[derive(Default)]
struct Group {
    buttons: u8,
    /// Those that the effect gets right, and whose speed changes.
    changed: Vec<Corner>,
    /// Those that it gets right, and whose speed stays the same.
    steady: Vec<Corner>,
    wrong: Vec<Corner>,
}

/// Phases with the effect `base`, which is bit `bit` of the cases, and the cost of their conditions.
pub(super) fn suggest(cases: &[Case], bit: usize, base: &Phase, grain: f64) -> Vec<(Phase, f64)> {
    // A sample whose speed stays the same needs no phase, so it may be right by coincidence. But a
    // phase that holds a speed steady consists of such samples.
    let may_hold_steady = bit == 0 || base.change.is_some();
    let is_right = |case: &Case| case.explained_by >> bit & 1 != 0;
    if !cases.iter().any(is_right) {
        return Vec::new();
    }
    let mut groups: Vec<Group> = Vec::new();
    for case in cases.iter().filter(|case| case.in_reach_of >> bit & 1 != 0) {
        let known = groups
            .iter()
            .position(|group| group.buttons == case.buttons);
        let at = known.unwrap_or_else(|| {
            groups.push(Group {
                buttons: case.buttons,
                ..Group::default()
            });
            groups.len() - 1
        });
        let corners = match (is_right(case), case.explained_by & 1 != 0) {
            (true, false) => &mut groups[at].changed,
            (true, true) => &mut groups[at].steady,
            (false, _) => &mut groups[at].wrong,
        };
        corners.push(corner(case.sample.moment));
    }
    let limit = |phase: Phase| limited(phase, cases, is_right);
    let mut found = boxes(&groups, base, grain, limit);
    if may_hold_steady && groups.iter().any(|group| !group.steady.is_empty()) {
        for group in &mut groups {
            group.changed.append(&mut group.steady);
        }
        found.extend(boxes(&groups, base, grain, limit));
    }
    found
}

/// The conditions that let in the groups' `changed` cases, or many of them, and no wrong one.
fn boxes(
    groups: &[Group],
    base: &Phase,
    grain: f64,
    limited: impl Fn(Phase) -> Option<Phase>,
) -> Vec<(Phase, f64)> {
    let mut found: Vec<(Phase, f64)> = Vec::new();
    let mut sizes_seen = Vec::new();
    for (bit, (button, button_cost)) in BUTTONS.into_iter().enumerate() {
        let admitted = || groups.iter().filter(|group| group.buttons >> bit & 1 != 0);
        // The box around the samples that the effect gets right.
        let (mut least, mut sizes) = ([f64::INFINITY; SIDES], (0, 0));
        for group in admitted() {
            sizes.0 += group.wrong.len();
            sizes.1 += group.changed.len() + group.steady.len();
            for corner in &group.changed {
                for side in 0..SIDES {
                    least[side] = least[side].min(corner[side]);
                }
            }
        }
        if least[0].is_infinite() || sizes_seen.contains(&sizes) {
            continue;
        }
        sizes_seen.push(sizes);

        // The wrong ones, grouped by the sides of the box that shut them out, with how far each group reaches.
        let mut wrong: [Option<Corner>; 1 << SIDES] = [None; 1 << SIDES];
        for group in admitted() {
            for &corner in &group.wrong {
                let mut shut_out_by = 0;
                for side in 0..SIDES {
                    shut_out_by |= usize::from(corner[side] < least[side]) << side;
                }
                let reach = wrong[shut_out_by].get_or_insert(corner);
                for side in 0..SIDES {
                    reach[side] = reach[side].max(corner[side]);
                }
            }
        }
        let let_in = |set: usize| {
            wrong
                .iter()
                .enumerate()
                .filter(move |(by, _)| by & set == 0)
                .filter_map(|(_, reach)| *reach)
        };
        let is_pure = |set: usize| let_in(set).next().is_none();
        // How far the wrong samples that only `side` shuts out reach toward it.
        let nearest = |set: usize, side: usize| {
            let_in(set & !(1 << side))
                .map(|reach| reach[side])
                .fold(f64::MIN, f64::max)
        };
        let phase = |set: usize, least: Corner| {
            let (mut phase, mut cost) = (
                Phase {
                    button,
                    ..base.clone()
                },
                button_cost,
            );
            for side in sides(set) {
                cost += bound(
                    &mut phase,
                    side,
                    nearest(set, side).min(least[side] - grain),
                    least[side],
                    grain,
                )?;
            }
            Some((phase, cost))
        };

        let sets = || (0..1usize << SIDES).filter(|set| sides(*set).count() < SIDES);
        let minimal = sets()
            .filter(|&set| is_pure(set) && sides(set).all(|side| !is_pure(set & !(1 << side))));
        let whole = found.len();
        found.extend(minimal.filter_map(|set| phase(set, least)));
        if found[whole..]
            .iter()
            .any(|(_, cost)| *cost <= button_cost + TICK_COST)
        {
            continue;
        }
        // No simple box holds them all: take those beyond every wrong one on some side.
        for side in 0..SIDES {
            let edge = nearest(0, side);
            let first = admitted()
                .flat_map(|group| &group.changed)
                .map(|corner| corner[side])
                .filter(|&value| value > edge)
                .reduce(f64::min);
            found.extend(first.and_then(|first| phase(1 << side, [first; SIDES])));
        }
        if base.gravity == 0.0 && base.change.is_none()
            || matches!(base.change, Some(Change::Set(_) | Change::Scale { .. }))
        {
            let boxed = [0b0000, 0b0001, 0b0010, 0b0101]
                .into_iter()
                .filter_map(|set| phase(set, least));
            found.extend(
                boxed.filter_map(|(phase, cost)| Some((limited(phase)?, cost + TICK_COST))),
            );
        }
    }
    found
}

/// Sets a bound that shuts out `outside` and lets in `inside`, and returns its cost.
fn bound(phase: &mut Phase, side: usize, outside: f64, inside: f64, grain: f64) -> Option<f64> {
    let set = if let Some(Change::Set(speed)) = phase.change {
        Some(speed)
    } else {
        None
    };
    let threshold = |low: f64, high: f64| {
        let plain = [set, Some(0.0), Some(-grain)]
            .into_iter()
            .flatten()
            .find(|value| (low..=high).contains(value));
        plain.map_or((if side == 0 { high } else { low }, PART_COST), |value| {
            (value, PLAIN_SPEED_COST)
        })
    };
    match side {
        0 => {
            let (speed, cost) = threshold(outside, inside - grain);
            phase.speed_above = Some(speed);
            return Some(cost);
        }
        1 => {
            let (speed, cost) = threshold(-inside, -outside - grain);
            phase.speed_at_most = Some(speed);
            return Some(cost);
        }
        // A list or a fade counts from `from_tick`, so moving that would shift it.
        2 if matches!(
            phase.change,
            Some(Change::Thrust { .. } | Change::Thrusts(_) | Change::Steps { .. })
        ) =>
        {
            return None;
        }
        2 => phase.from_tick = Some(inside as u32),
        _ => phase.before_tick = Some(-inside as u32 + 1),
    }
    Some(TICK_COST)
}

/// The phase with the highest limit that stops it before it goes wrong in any trial.
fn limited(phase: Phase, cases: &[Case], is_right: impl Fn(&Case) -> bool) -> Option<Phase> {
    let first_wrong = |trial: &[Case]| {
        trial
            .iter()
            .filter(|case| phase.admits(case.sample.moment))
            .position(|case| !is_right(case))
    };
    let limit = cases
        .chunk_by(|a, b| a.sample.trial == b.sample.trial)
        .filter_map(first_wrong)
        .min()?;
    (limit > 0).then_some(Phase {
        limit: Some(limit as u32),
        ..phase
    })
}
