//! The byte that lets the player jump: a state or a flag of being on the ground, or else the counter of coyote time.

use super::play::ram;
use super::{Session, coyote};
use crate::machine::{Address, Buttons};
use crate::model::{self, Constant};
use crate::observe::log::REST_TICKS;
use crate::observe::probe::Probe;
use crate::observe::ram::{Axis, Variable};

/// A state has one value for the whole flight, or one for the rise and one for the fall.
const MOST_AIR_VALUES: usize = 2;
/// The lengths that coyote time may have. A byte that is 1 or greater than these is a flag, or a set of flags.
const COYOTE_TICKS: std::ops::Range<u8> = 2..32;

/// A byte whose standing value, written in a fall, lets the button jump.
struct Permit {
    address: Address,
    standing: u8,
    flying: Vec<u8>,
}

/// The variables, and the length of coyote time if one of them counts it.
pub(super) fn find(session: &Session) -> (Vec<model::Variable>, Option<Constant>) {
    let described = |address: Address, sign: i32, name: &str| {
        let system = session.home.console.hardware.system;
        Variable::byte(address, sign).describe(name.into(), Axis::Y, system)
    };
    let off_a_ledge = coyote::play(session);
    let (mut variables, mut length, mut states) = (Vec::new(), None, Vec::new());
    for permit in permits(session).unwrap_or_default() {
        match off_a_ledge
            .as_ref()
            .and_then(|play| coyote::step(play, permit.address))
        {
            Some(step) => {
                variables.push(described(permit.address, step, "coyote_counter"));
                length = off_a_ledge
                    .as_ref()
                    .and_then(|play| coyote::length(play, permit.address));
            }
            None => states.push(permit),
        }
    }
    // A number that the jump clears may be coyote time's counter too, even if no movie showed it counting.
    states.retain(|state| state.flying != [0] || !COYOTE_TICKS.contains(&state.standing));
    if let Some(state) = only(states.into_iter()) {
        let flying: Vec<String> = state
            .flying
            .iter()
            .map(|value| format!("${value:02X}"))
            .collect();
        variables.push(model::Variable {
            values: format!(
                "${:02X} while standing, and {} in a jump",
                state.standing,
                flying.join(" or ")
            ),
            ..described(state.address, 1, "jump_state")
        });
    }
    (variables, length)
}

fn permits(session: &Session) -> Option<Vec<Permit>> {
    let (home, subject) = (&session.home, &session.home.subject);
    // A count of air jumps would let the button jump too.
    if session.air_jumps() != Ok(Some(0)) {
        return None;
    }
    let half_way = f64::from(subject.peak) / 2.0;
    let after_a_tick = |probe: &mut Probe, buttons: Buttons| {
        probe.tick(buttons);
        probe.finish_tick();
        ram(probe)
    };
    let mut idle = home.mark();
    let standing: Vec<_> = (0..REST_TICKS)
        .map(|_| after_a_tick(&mut idle, Buttons::NONE))
        .collect();

    // The upper half of a jump, up to the second tick of its fall with the button up.
    let (mut falling, mut flying) = (home.mark(), Vec::new());
    let is_falling = |probe: &Probe| {
        let last = probe
            .log
            .windows(2)
            .rev()
            .take_while(|pair| pair[1].buttons == Buttons::NONE);
        last.filter(|pair| pair[1].y < pair[0].y).count() >= 2
    };
    while !is_falling(&falling) || flying.is_empty() {
        if falling.ticks() > session.standing.probe.ticks() {
            return None;
        }
        let buttons = subject.button.when(falling.ticks() < subject.hold);
        let bytes = after_a_tick(&mut falling, buttons);
        if falling.now().y - home.now().y >= half_way {
            flying.push(bytes);
        }
    }
    let rises = |mut probe: Probe, buttons: Buttons| {
        let from = probe.now().y;
        probe.hold(buttons, session.standing.apex);
        probe.log.iter().any(|tick| tick.y - from > half_way)
    };
    if rises(falling.mark(), subject.button) {
        return None;
    }

    let known = [subject.x.addresses(), subject.y.addresses()].concat();
    let mut permits = Vec::new();
    for (at, &(address, value)) in standing[0].iter().enumerate() {
        if flying.iter().any(|bytes| bytes[at].1 == value)
            || standing.iter().any(|bytes| bytes[at].1 != value)
        {
            continue;
        }
        let mut values: Vec<u8> = flying.iter().map(|bytes| bytes[at].1).collect();
        values.dedup();
        let grounded = || written(&falling, address, value);
        if values.len() <= MOST_AIR_VALUES
            && !known.contains(&address)
            && rises(grounded(), subject.button)
            && !rises(grounded(), Buttons::NONE)
        {
            permits.push(Permit {
                address,
                standing: value,
                flying: values,
            });
        }
    }
    Some(permits)
}

/// A fork with this byte of RAM changed between two ticks.
pub(super) fn written(from: &Probe, address: Address, value: u8) -> Probe {
    let mut probe = from.mark();
    probe.finish_tick();
    probe.console.poke(address, value);
    probe
}

/// `None` unless there is exactly one.
pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
