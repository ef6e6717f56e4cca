//! The speed of x, where the game sets it afresh on each tick. A write between two ticks is lost there, so the search of
//! RAM passes it over. The trace of a tick proposes its bytes, and freezing them proves it.

use super::Session;
use super::state::only;
use crate::machine::trace::{Detail, Origin};
use crate::machine::{Address, Buttons};
use crate::measure::paces::STEADY_TICKS;
use crate::observe::code::slice;
use crate::observe::probe::Probe;
use crate::observe::ram::Variable;

pub(super) fn of_x(session: &Session) -> Option<Variable> {
    let x = &session.home.subject.x;
    let position = x.position.as_ref().filter(|_| x.speed.is_none())?;
    let going = session.walk().ok()?;
    let (walk, top) = (&going.walk, going.stride.top_speed.value);
    // It begins in the middle of the runway, with room to go back.
    let mut walking = walk.after(going.steady.max(walk.free / 2).min(walk.free));
    walking.finish_tick();
    let walking = walking.mark();

    // Of the units that it may have, each twice the last, one comes nearest to the top speed.
    let has_the_pace = |speed: &Variable| {
        let pace = speed.signed(&walking.console) * walk.heading.sign();
        speed.signed(&walk.from.console) == 0.0 && pace > 0.0 && (pace / top).log2().round() == 0.0
    };
    let addresses = inputs_of(position, &walking, walk.buttons())?;
    let proved = |bytes: Vec<Address>| {
        let readings = (0..=u8::BITS).map(|bits| Variable {
            bytes: bytes.clone(),
            units: 1 << bits,
            ..Variable::byte(bytes[0], position.sign)
        });
        only(readings.filter(has_the_pace)).filter(|speed| steers(speed, &walking, walk.buttons()))
    };
    let pairs = addresses.iter().flat_map(|&high| {
        let lows = addresses.iter().filter(move |&&low| low != high);
        lows.map(move |&low| vec![high, low])
    });
    let mut found: Vec<Variable> = pairs.filter_map(proved).collect();
    if found.is_empty() {
        found.extend(addresses.iter().filter_map(|&byte| proved(vec![byte])));
    }
    only(found.into_iter())
}

/// The other bytes of RAM that the next tick's position is computed from.
fn inputs_of(position: &Variable, probe: &Probe, buttons: Buttons) -> Option<Vec<Address>> {
    let (console, frames) = probe.next_tick(buttons);
    let trace = console.trace(vec![buttons; frames], Detail::Values)?;
    let stores = position
        .bytes
        .iter()
        .filter_map(|byte| trace.written.get(byte).copied());
    let mut addresses = Vec::new();
    for id in slice(&trace, stores, false) {
        if let Origin::Ram(address) | Origin::Stored(address, _) = trace[id].origin
            && !position.bytes.contains(&address)
        {
            addresses.push(address);
        }
    }
    addresses.sort_unstable();
    addresses.dedup();
    Some(addresses)
}

/// Whether the player goes at each speed that is frozen in it, either way, and each of its bytes has a part in that.
fn steers(speed: &Variable, from: &Probe, buttons: Buttons) -> bool {
    let bytes_of = |pace: f64| -> Vec<(Address, u8)> {
        let mut console = from.console.clone();
        speed.add(&mut console, pace - speed.signed(&from.console));
        speed
            .bytes
            .iter()
            .map(|&byte| (byte, console.peek(byte)))
            .collect()
    };
    let gain = |bytes: &[(Address, u8)]| {
        let mut probe = from.mark();
        probe.hold_frozen(bytes, buttons, STEADY_TICKS)?;
        (!probe.lost).then(|| probe.now().x - from.now().x)
    };
    let goes_at = |pace: f64| {
        let expected = pace * STEADY_TICKS as f64;
        gain(&bytes_of(pace)).is_some_and(|gain| (gain - expected).abs() <= 1.0)
    };
    let leftward = bytes_of(-1.0);
    let usual = gain(&leftward);
    let matters = |at: usize| {
        let mut flipped = leftward.clone();
        flipped[at].1 = !flipped[at].1;
        gain(&flipped) != usual
    };
    let slow = speed.grain().max(1.0 / 2.0);
    [1.0, -1.0, slow, -slow].into_iter().all(goes_at) && (0..speed.bytes.len()).all(matters)
}
