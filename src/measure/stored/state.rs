//! The byte that lets the player jump: a state or a flag of being on the ground, or else the counter of coyote time.

use super::play::ram;
use super::{Session, coyote};
use crate::machine::trace::{Detail, Origin};
use crate::machine::{Address, Buttons};
use crate::model::{self, Constant};
use crate::observe::log::REST_TICKS;
use crate::observe::player::TAP;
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

impl Permit {
    fn is_a_flag(&self) -> bool {
        matches!(self.flying[..], [flying] if flying == 0 || self.standing == 0)
    }

    /// Whether a tick of standing stores in it only its two values, and at most once each. A scratch byte takes more.
    fn has_no_other_use(&self, idle: &Probe) -> bool {
        let (console, frames) = idle.next_tick(Buttons::NONE);
        let Some(trace) = console.trace(vec![Buttons::NONE; frames], Detail::Values) else {
            return false;
        };
        let mut unstored = [&self.flying[..], &[self.standing]].concat();
        let mut stores = trace.values.iter().filter(
            |value| matches!(value.origin, Origin::Stored(address, _) if address == self.address),
        );
        stores.all(|value| {
            let at = unstored.iter().position(|&own| own == value.number as u8);
            at.map(|at| unstored.remove(at)).is_some()
        })
    }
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
    let air_jumps = session.air_jumps().ok()??;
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

    // The upper half of a jump and each jump in the air, up to the second tick of a fall with the button up.
    let (mut falling, mut flying) = (home.mark(), Vec::new());
    let is_falling = |probe: &Probe| {
        let last = probe
            .log
            .windows(2)
            .rev()
            .take_while(|pair| pair[1].buttons == Buttons::NONE);
        last.filter(|pair| pair[1].y < pair[0].y).count() >= 2
    };
    let mut before_air_jumps = 0;
    for jump in 0..=air_jumps {
        falling = falling.mark();
        let hold = if jump == 0 { subject.hold } else { TAP };
        while !is_falling(&falling) || flying.is_empty() {
            if falling.ticks() > 2 * session.standing.probe.ticks() {
                return None;
            }
            let buttons = subject.button.when(falling.ticks() < hold);
            let bytes = after_a_tick(&mut falling, buttons);
            if falling.now().y - home.now().y >= half_way {
                flying.push(bytes);
            }
        }
        if jump == 0 {
            before_air_jumps = flying.len();
        }
    }
    let from = falling.now().y;
    let rises = |mut probe: Probe, buttons: Buttons| {
        probe.hold(buttons, session.standing.apex);
        probe.log.iter().any(|tick| tick.y - from > half_way)
    };
    if rises(falling.mark(), subject.button) {
        return None;
    }

    let known = [subject.x.addresses(), subject.y.addresses()].concat();
    let mut candidates = Vec::new();
    for (at, &(address, value)) in standing[0].iter().enumerate() {
        if flying.iter().any(|bytes| bytes[at].1 == value)
            || standing.iter().any(|bytes| bytes[at].1 != value)
            || known.contains(&address)
        {
            continue;
        }
        let mut values: Vec<u8> = flying[..before_air_jumps]
            .iter()
            .map(|bytes| bytes[at].1)
            .collect();
        values.dedup();
        // A count of air jumps would let the button jump too, but it takes new values as they are used.
        let is_a_count = flying.iter().any(|bytes| !values.contains(&bytes[at].1));
        if values.len() <= MOST_AIR_VALUES && !is_a_count {
            candidates.push(Permit {
                address,
                standing: value,
                flying: values,
            });
        }
    }
    let by_a_write = |permit: &Permit| {
        let grounded = || written(&falling, permit.address, permit.standing);
        rises(grounded(), subject.button) && !rises(grounded(), Buttons::NONE)
    };
    let (permits, others): (Vec<Permit>, Vec<Permit>) =
        candidates.into_iter().partition(by_a_write);
    if !permits.is_empty() {
        return Some(permits);
    }

    // A flag of being on the ground may be worked out afresh before each test of the button.
    let by_freezing = |permit: &Permit| {
        let rises_frozen = |buttons: Buttons| {
            let (mut probe, byte) = (falling.mark(), (permit.address, permit.standing));
            probe.hold_frozen(&[byte], buttons, session.standing.lift + 1);
            rises(probe, buttons)
        };
        permit.is_a_flag()
            && rises_frozen(subject.button)
            && !rises_frozen(Buttons::NONE)
            && permit.has_no_other_use(&idle)
    };
    Some(others.into_iter().filter(by_freezing).collect())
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
