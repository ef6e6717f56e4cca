//! The constants of the further moves. Each is a number of `moves.csv`, looked for on the tick of its movie that shows it.

use super::play::{self, Effect, Play};
use super::{Session, both_ways, one_way};
use crate::machine::Buttons;
use crate::measure::paces::STEADY_TICKS;
use crate::measure::pad::TAP;
use crate::model::{Constant, Quantity, Variable};
use crate::observe::log::{HEADINGS, Heading, Tick};
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

const UP: (Axis, f64) = (Axis::Y, 1.0);

/// The constants, and the counters that their timers run in.
pub(super) fn find(session: &Session, quantities: &[Quantity]) -> (Vec<Constant>, Vec<Variable>) {
    let (mut constants, mut counters) = (Vec::new(), Vec::new());
    let shown = |stem: &str| session.movie(stem);
    let air_jumps = session
        .exact
        .modelled
        .model
        .iter()
        .find_map(|model| model.air_jumps);
    if let Some((air, ref shown)) = air_jumps.zip(shown("air-jump")) {
        constants.extend(launch(
            session,
            shown,
            "air_jump_speed",
            air.takeoff_speed,
            UP,
        ));
    }
    for quantity in quantities {
        let stem = quantity
            .movie
            .as_ref()
            .and_then(|file| file.rsplit_once('.'));
        let Some((value, ref shown)) = quantity.value.zip(stem.and_then(|stem| shown(stem.0)))
        else {
            continue;
        };
        let of = quantity.of.replace(' ', "_");
        let name = format!("{of}_{}", quantity.name);
        let steady = |sign: f64, effect: Effect| {
            let speeds = play::speeds(&shown.log, Axis::Y, sign);
            let tick = last_start(&speeds, |speed| speed.1 == value)?;
            Play {
                sign,
                ..replay(session, shown, tick)?
            }
            .constant(&name, value, effect, 0)
        };
        let found = match quantity.name {
            "launch_speed" | "takeoff_speed" | "stroke_speed" => {
                launch(session, shown, &name, value, UP)
            }
            "climb_speed" => steady(1.0, Effect::Sets),
            "descent_speed" => steady(-1.0, Effect::Sets),
            "fall_speed" => steady(-1.0, Effect::Caps),
            "x_speed" => launch(
                session,
                shown,
                &name,
                value,
                (Axis::X, last_heading(shown).sign()),
            ),
            "speed" => {
                let plays = mirrored(session, shown, value);
                let start = |play: &Play| {
                    play.usual_speeds()
                        .iter()
                        .position(|speed| speed.1 == value)
                };
                let mut counter = None;
                constants.extend(both_ways(&plays, |play| {
                    let (length, variable) = play.timer(&format!("{of}_ticks"), start(play)?)?;
                    counter.get_or_insert(variable);
                    Some(length)
                }));
                let system = shown.console.hardware.system;
                counters.extend(
                    counter.map(|it| it.describe(format!("{of}_counter"), Axis::Y, system)),
                );
                both_ways(&plays, |play| {
                    play.constant(&name, value, Effect::Sets, start(play)?)
                })
            }
            _ => None,
        };
        // A game may have other code for the wall on the other side.
        constants.extend(match quantity.of.starts_with("wall") {
            true => found.map(|constant| one_way(constant, last_heading(shown))),
            false => found,
        });
    }
    (constants, counters)
}

/// The first tick of the last run of ticks for which this holds. A movie ends with its move.
fn last_start(speeds: &[(f64, f64)], holds: impl Fn(&(f64, f64)) -> bool) -> Option<usize> {
    let last = speeds.iter().rposition(&holds)?;
    Some(
        last + 1
            - speeds[..=last]
                .iter()
                .rev()
                .take_while(|speed| holds(speed))
                .count(),
    )
}

/// The way in which the player last moved, or else pushed.
fn last_heading(shown: &Probe) -> Heading {
    let of_tick = |tick: &Tick| {
        let moved = HEADINGS
            .into_iter()
            .find(|heading| heading.sign() * tick.pace > 0.0);
        moved.or(HEADINGS
            .into_iter()
            .find(|heading| tick.buttons.has(heading.button())))
    };
    shown
        .log
        .iter()
        .rev()
        .find_map(of_tick)
        .unwrap_or(Heading::Right)
}

/// A probe at an earlier `age` of the movie.
pub(super) fn rewound(session: &Session, shown: &Probe, age: usize) -> Option<Probe> {
    let mut probe = session.home.mark();
    for &input in shown.console.history().get(probe.console.age()..age)? {
        probe.console.play(input);
    }
    Some(probe.knowing(|_| {}))
}

/// The movie's play, from this tick of its log on.
fn replay(session: &Session, shown: &Probe, tick: usize) -> Option<Play> {
    let from = rewound(session, shown, shown.log.get(tick + 1)?.age - 1)?;
    let mut buttons: Vec<Buttons> = shown.log[tick + 1..]
        .iter()
        .map(|tick| tick.buttons)
        .collect();
    buttons.resize(buttons.len() + STEADY_TICKS, shown.now().buttons);
    Some(Play::upward(from, buttons))
}

/// The speed that the movie's last launch along this axis sets.
fn launch(
    session: &Session,
    shown: &Probe,
    name: &str,
    value: f64,
    (axis, sign): (Axis, f64),
) -> Option<Constant> {
    let speeds = play::speeds(&shown.log, axis, sign);
    let tick = last_start(&speeds, |&(before, after)| {
        after > before.max(0.0) && (after - value).abs() <= value * play::REST_OF_THE_TICK
    })?;
    let play = Play {
        axis,
        sign,
        ..replay(session, shown, tick)?
    };
    let constant = play.launch(name, value, 0, &|_| true)?;
    // A number that the next tick uses too is a gravity or a friction, which only looks like the speed's negative.
    let is_used_again = play.update(1)?.has_term_at(&constant.offsets);
    (!is_used_again).then_some(constant)
}

/// A sideways move as its movie has it, and then with Left and Right swapped.
fn mirrored(session: &Session, shown: &Probe, speed: f64) -> Vec<(Heading, Play)> {
    let reaches = |heading: &Heading| {
        shown
            .log
            .iter()
            .any(|tick| tick.pace == heading.sign() * speed)
    };
    let (Some(heading), Some(play)) = (
        HEADINGS.into_iter().find(reaches),
        replay(session, shown, 0),
    ) else {
        return Vec::new();
    };
    let own = Play {
        axis: Axis::X,
        sign: heading.sign(),
        ..play
    };
    let back = heading.reversed();
    let mut plays = vec![(heading, own.clone())];
    // The way back has room from where the move ends.
    let Some(mut turned) = own.until(own.from.mark(), usize::MAX).at_rest() else {
        return plays;
    };
    turned.hold(back.button(), TAP);
    let swapped = |&buttons: &Buttons| {
        let swap = |button: Buttons| match HEADINGS.into_iter().find(|it| it.button() == button) {
            Some(heading) => heading.reversed().button(),
            None => button,
        };
        buttons.each().map(swap).fold(Buttons::NONE, Buttons::and)
    };
    if let Some(from) = turned.at_rest() {
        let buttons = own.buttons.iter().map(swapped).collect();
        plays.push((
            back,
            Play {
                from,
                buttons,
                sign: back.sign(),
                ..own
            },
        ));
    }
    plays
}
