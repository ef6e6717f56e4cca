//! The table's constants. A model may give every height from other numbers than the game's, so a cell needs the game's own
//! speed to show it.

use super::constants;
use super::reading::takeoff;
use super::rule::Takes;
use super::take;
use super::take::Take;
use crate::measure::paces::{LONGEST_PATTERN, STEADY_TICKS};
use crate::model::{Body, Constant, Controls, Model, Program, Release, Summary, steady_loss, tidy};
use crate::observe::log::STALL_TICKS;
use crate::observe::probe::Probe;

/// After each tick from the take-off's on: the speed variable, or else the move.
fn speeds(take: &Take) -> Vec<f64> {
    let airborne = take.ticks.iter().skip(takeoff(take).unwrap_or(usize::MAX));
    airborne.filter_map(|tick| tick.climb()).collect()
}

/// The speed that a long fall settles at. Where it overshoots and is set back, the value set.
pub(super) fn terminal_velocity(fall: &Take) -> Option<f64> {
    let speeds = speeds(fall);
    let (earlier, last) = speeds
        .get(speeds.len().checked_sub(2 * STEADY_TICKS)?..)?
        .split_at(STEADY_TICKS);
    let slowest = |speeds: &[f64]| speeds.iter().copied().fold(f64::MIN, f64::max);
    // Whole-pixel moves that vary only bracket the speed.
    let is_known = fall.ticks[0].speed.is_some() || last.iter().all(|&speed| speed == last[0]);
    (is_known && slowest(earlier) == slowest(last) && slowest(last) < 0.0).then(|| -slowest(last))
}

/// With no speed in RAM, the program's mean move late in a fall, if the game's fall was followed that far.
fn mean_fall((fall, program): (&Take, &Program)) -> Option<f64> {
    let mut body = Body::new(&Model::of_program("", 1.0, program.clone()));
    body.set_floor(f64::NEG_INFINITY);
    let [_, first, second] = [(); 3].map(|()| {
        let from = body.y();
        (0..LONGEST_PATTERN).for_each(|_| body.tick(Controls::default()));
        from - body.y()
    });
    let speed = second / LONGEST_PATTERN as f64;
    (first == second && speed > 0.0 && settles_at(fall, speed)).then_some(speed)
}

/// A rule's own constants, as far as the game bears them out. A rule can give every height from other numbers.
fn checked(home: &Probe, takes: &Takes, mut summary: Summary) -> Summary {
    let held = &takes.holds[0];
    let is_written =
        |&speed: &f64| takeoff(held).is_some_and(|tick| constants::writes(home, held, tick, speed));
    // A game that negates a number by flipping its bits gives the speed one unit less than the ROM holds.
    let grain = home
        .subject
        .y
        .speed
        .as_ref()
        .map_or(0.0, |speed| speed.grain());
    if let Some(speed) = summary.takeoff_speed.filter(|speed| !is_written(speed)) {
        let written = written_takeoff(home, held).filter(|written| (written - speed).abs() > grain);
        summary.takeoff_speed = written.or(Some(speed));
    }
    if let Some(fall) = takes.long_fall().filter(|_| home.subject.y.speed.is_none()) {
        summary
            .terminal_velocity
            .take_if(|&mut speed| !settles_at(fall, speed));
    } else if let Some(settled) = takes.long_fall().and_then(terminal_velocity) {
        summary.terminal_velocity = summary.terminal_velocity.map(|speed| speed.min(settled));
    }
    summary
}

/// The number that the code writes, if one tick's gravity at most leads from it to the speed that was seen. If not, it
/// is only part of the speed.
fn written_takeoff(home: &Probe, held: &Take) -> Option<f64> {
    let speeds = speeds(held);
    let most_lost = speeds
        .windows(2)
        .take(2)
        .map(|pair| pair[0] - pair[1])
        .fold(0.0, f64::max);
    let is_whole = |written: &f64| {
        let rounding = if home.subject.y.speed.is_some() {
            0.0
        } else {
            1.0
        };
        speeds
            .first()
            .is_some_and(|seen| (-rounding..=most_lost + rounding).contains(&(written - seen)))
    };
    constants::written_takeoff(home, held).filter(is_whole)
}

fn settles_at(fall: &Take, speed: f64) -> bool {
    speeds(fall)
        .rchunks_exact(2 * STEADY_TICKS)
        .next()
        .is_some_and(|last| (last.iter().sum::<f64>() + speed * last.len() as f64).abs() < 1.0)
}

/// The model's constants, or the game's where it has none, and then those of them that the game shows.
pub(super) fn read(home: &Probe, takes: &Takes, model: Option<&Model>) -> (Summary, Summary) {
    let own = model.and_then(Model::summary);
    if !home.subject.has_y() {
        let release = own
            .and_then(|own| own.release)
            .filter(|_| model.is_some_and(|model| !model.is_approximate()));
        return (
            own.unwrap_or_default(),
            Summary {
                release,
                ..Summary::default()
            },
        );
    }
    let mut stated = match own {
        Some(own) if model.is_some_and(|model| !model.is_approximate()) => {
            checked(home, takes, own)
        }
        _ => shown(home, takes, model),
    };
    stated.takeoff_speed = stated
        .takeoff_speed
        .and_then(|speed| as_the_code_sets_it(home, &takes.holds[0], speed));
    // A speed that overflows the bytes that were found reads far lower than the move that follows it.
    let first_moves = takes.holds[0]
        .ticks
        .iter()
        .skip(takeoff(&takes.holds[0]).unwrap_or(0))
        .filter_map(|line| line.moved)
        .filter(|&moved| moved != 0.0)
        .take(2);
    let longest = first_moves.fold(0.0, f64::max);
    stated
        .takeoff_speed
        .take_if(|speed| longest - *speed > take::SMOOTH + 1.0);
    let last_move = takes.long_fall().and_then(|fall| fall.ticks.last()?.moved);
    stated
        .terminal_velocity
        .take_if(|speed| last_move.is_some_and(|moved| -moved - *speed > take::SMOOTH));
    let held = speeds(&takes.holds[0]);
    let falls = takes.holds.iter().chain(takes.long_fall()).map(speeds);
    let loses = |speeds: &[f64], gravity: f64| {
        speeds
            .windows(2)
            .filter(|pair| tidy(pair[0] - pair[1] - gravity) == 0.0)
            .count()
            >= 2
    };
    let is_falling = |speeds: Vec<f64>| {
        speeds
            .into_iter()
            .skip_while(|&speed| speed > 0.0)
            .collect::<Vec<f64>>()
    };
    let proved = Summary {
        takeoff_speed: stated.takeoff_speed.filter(|&speed| {
            shows_takeoff(&takes.holds[0], speed)
                && !may_hide_a_thrust(home, &takes.holds[0], speed)
                && !may_have_overflowed(home, &takes.holds[0], speed)
        }),
        rise_gravity: stated.rise_gravity.filter(|&gravity| loses(&held, gravity)),
        fall_gravity: stated
            .fall_gravity
            .filter(|&gravity| falls.map(is_falling).any(|speeds| loses(&speeds, gravity))),
        terminal_velocity: stated
            .terminal_velocity
            .filter(|&speed| shows_terminal(takes, speed)),
        release: stated.release,
    };
    (stated, proved)
}

/// The take-off, by the values that the code puts in the speed on that tick. `None` if they rule out the model's `speed`
/// and leave no other.
fn as_the_code_sets_it(home: &Probe, held: &Take, speed: f64) -> Option<f64> {
    let (Some(tick), Some(variable)) = (takeoff(held), &home.subject.y.speed) else {
        return Some(speed);
    };
    let buttons = constants::buttons(home, &held.ticks[tick]);
    let stored = held.replay(home, tick).speeds_set_by(buttons);
    let whole = stored
        .iter()
        .filter(|set| set.is_whole)
        .map(|set| set.speed);
    // Gravity or a thrust may act on the take-off's own tick, so the first number has the last word, if the ROM holds it too.
    let first = whole
        .clone()
        .find(|&set| set > speed / 2.0 && is_a_tick_away(held, set - speed));
    if let Some(set) = first.filter(|&set| set != speed && constants::writes(home, held, tick, set))
    {
        return Some(set);
    }
    // The take-off may be added to the speed of standing, and a negation may leave it one unit off.
    let standing = held.ticks[tick].speed?.0;
    let is_it = |set: f64| {
        [set, set - standing]
            .iter()
            .any(|own| (own - speed).abs() <= variable.grain())
    };
    // Where gravity acts on this tick too, the speed may be stored only after it.
    if stored.is_empty()
        || stored.iter().any(|set| is_it(set.speed))
        || constants::may_have_gravity(home, held, tick)
    {
        return Some(speed);
    }
    first.filter(|&set| whole.filter(|&other| other > 0.0).all(|other| other == set))
}

/// Whether one tick of the rise could change the speed by this much. A thrust and gravity may hide each other.
fn is_a_tick_away(held: &Take, change: f64) -> bool {
    let speeds = speeds(held);
    let mut rise = speeds.windows(2).take_while(|pair| pair[1] > 0.0);
    rise.any(|pair| (pair[0] - pair[1]).abs() >= change.abs())
        || change.abs() < 1.0 && !has_one_gravity(held)
}

/// The rise loses as much on each tick.
fn has_one_gravity(held: &Take) -> bool {
    let rise: Vec<f64> = speeds(held)
        .into_iter()
        .take_while(|&speed| speed > 0.0)
        .collect();
    rise.windows(3)
        .all(|three| three[0] - three[1] == three[1] - three[2])
}

/// The speed is seen after the take-off's tick, or is that tick's move, or is one tick of steady gravity more than was seen.
fn shows_takeoff(held: &Take, speed: f64) -> bool {
    let (Some(tick), [seen, next, ..]) = (takeoff(held), &speeds(held)[..]) else {
        return false;
    };
    let moves = || {
        held.ticks[tick..]
            .iter()
            .filter_map(|line| line.moved)
            .take(2)
    };

    // A speed that grows may have had its first thrust already, which only the game's code can tell.
    let is_seen = *seen == speed && next <= seen;
    is_seen || speed > *seen && (moves().any(|moved| moved == speed) || speed - seen == seen - next)
}

/// Where the rise changes its pace, a thrust may have acted on the take-off's own tick. The code, where it can be
/// traced, then has to hold the number.
fn may_hide_a_thrust(home: &Probe, held: &Take, speed: f64) -> bool {
    let speeds = speeds(held);
    let is_level = matches!(speeds[..], [first, second, ..] if first == second && speeds.iter().all(|&speed| speed <= first));
    let is_plain = has_one_gravity(held) || is_level;
    let is_written =
        || takeoff(held).is_some_and(|tick| constants::writes(home, held, tick, speed));
    !is_plain && home.subject.landmark.is_some() && home.subject.y.speed.is_some() && !is_written()
}

/// A speed of one byte may have had another above it, which was used only until the first tick of gravity.
fn may_have_overflowed(home: &Probe, held: &Take, speed: f64) -> bool {
    let (Some(variable), [first, second, ..]) = (&home.subject.y.speed, &speeds(held)[..]) else {
        return false;
    };
    let units = if variable.direction.is_some() {
        256.0
    } else {
        128.0
    };
    variable.bytes.len() == 1 && speed + (first - second) >= units * variable.grain()
}

fn shows_terminal(takes: &Takes, speed: f64) -> bool {
    let keeps = |take: &Take| {
        speeds(take)
            .windows(STEADY_TICKS)
            .any(|speeds| speeds.iter().all(|&own| own == -speed))
    };
    match takes.long_fall() {
        Some(fall) => {
            terminal_velocity(fall).is_some_and(|settled| (0.0..1.0).contains(&(settled - speed)))
                || settles_at(fall, speed)
        }
        None => takes.holds.iter().any(keeps),
    }
}

/// A patch that changed the motion as predicted proves a constant too.
pub(super) fn add_patched(proved: &mut Summary, stated: &Summary, patched: &[Constant]) {
    let cells = [
        (
            "takeoff_speed",
            &mut proved.takeoff_speed,
            stated.takeoff_speed,
        ),
        (
            "rise_gravity",
            &mut proved.rise_gravity,
            stated.rise_gravity,
        ),
        (
            "fall_gravity",
            &mut proved.fall_gravity,
            stated.fall_gravity,
        ),
        (
            "terminal_velocity",
            &mut proved.terminal_velocity,
            stated.terminal_velocity,
        ),
    ];
    for (name, cell, value) in cells {
        if patched
            .iter()
            .any(|constant| constant.name == name && Some(constant.value) == value)
        {
            *cell = value;
        }
    }
}

/// Read off the game's speed, with no rule.
fn shown(home: &Probe, takes: &Takes, model: Option<&Model>) -> Summary {
    let (held, has_speed) = (speeds(&takes.holds[0]), home.subject.y.speed.is_some());
    let rise = &held[..held.iter().take_while(|&&speed| speed > 0.0).count()];
    let is_constant = rise.len() > STALL_TICKS && rise.iter().all(|&speed| speed == rise[0]);
    let rise_gravity = if is_constant {
        Some(0.0)
    } else {
        steady_loss(rise).filter(|&loss| loss > 0.0 && has_speed)
    };
    let fall = takes.long_fall();
    let falling: Vec<f64> = fall
        .map(speeds)
        .into_iter()
        .flatten()
        .skip_while(|&speed| speed >= 0.0)
        .collect();
    Summary {
        takeoff_speed: rise
            .first()
            .filter(|_| has_speed || is_constant)
            .map(|&seen| written_takeoff(home, &takes.holds[0]).unwrap_or(seen)),
        rise_gravity,
        // Some games pause for a tick at the apex.
        fall_gravity: (0..STALL_TICKS)
            .find_map(|from| steady_loss(falling.get(from..)?))
            .filter(|&loss| loss > 0.0 && has_speed),
        terminal_velocity: if has_speed {
            fall.and_then(terminal_velocity)
        } else {
            fall.zip(model.and_then(|model| model.program.as_ref()))
                .and_then(mean_fall)
                .or_else(|| fall.and_then(terminal_velocity))
        },
        release: release(&takes.holds, rise, rise_gravity),
    }
}

/// By the first tick on which each shorter hold parts from the held rise.
fn release(holds: &[Take], rise: &[f64], gravity: Option<f64>) -> Option<Release> {
    let parting = |take: &Take| {
        let speeds = speeds(take);
        let at = speeds
            .iter()
            .zip(rise)
            .position(|(released, held)| released != held)?;
        Some((at.checked_sub(1).map(|before| rise[before]), speeds[at]))
    };
    let partings: Vec<(Option<f64>, f64)> = holds.iter().filter_map(parting).collect();
    let all_alike = |value: fn(&(Option<f64>, f64)) -> Option<f64>| {
        partings
            .iter()
            .all(|parting| value(parting).is_some() && value(parting) == value(&partings[0]))
    };
    Some(match gravity {
        _ if partings.is_empty() => Release::Nothing,
        _ if holds[0].ticks[0].speed.is_none() && gravity.is_none() => Release::Steps,
        None | Some(0.0) => Release::EndsBoost,
        _ if all_alike(|parting| Some(parting.1))
            && partings.len() + 2 < rise.len()
            && partings[0].1 > 0.0 =>
        {
            Release::Clamp
        }
        _ if all_alike(|parting| Some(parting.1)) => Release::Set,
        _ if all_alike(|parting| Some(parting.0? - parting.1)) => Release::Gravity,
        _ => return None,
    })
}
