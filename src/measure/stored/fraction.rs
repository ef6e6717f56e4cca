//! The fraction of y, where a game keeps it in a byte of its own that counts fewer than 256 to a pixel.

use super::Session;
use super::play::ram;
use super::state::{only, written};
use crate::model;
use crate::observe::probe::Probe;
use crate::observe::ram::{Axis, Variable};

/// The byte that makes each move of the rise equal to the speed, and whose write changes the pixels that a jump passes.
pub(super) fn of_y(session: &Session) -> Option<model::Variable> {
    let subject = &session.home.subject;
    let (position, units) = (
        subject.y.position.as_ref()?,
        subject.y.speed.as_ref()?.units,
    );
    let whole = u8::try_from(units).ok().filter(|_| position.units == 1)?;
    let mut rising = session.home.mark();
    rising.hold(subject.button, session.standing.lift);
    rising.finish_tick();

    let (mut probe, mut before) = (rising.mark(), ram(&rising));
    let mut candidates: Vec<usize> = (0..before.len()).collect();
    for _ in session.standing.lift..session.standing.apex {
        let from = probe.now().y;
        probe.press(true);
        probe.finish_tick();
        let (now, after) = (probe.now(), ram(&probe));
        candidates.retain(|&at| {
            let gain = f64::from(after[at].1) - f64::from(before[at].1);
            let moved = now.y - from + f64::from(position.sign) * gain / f64::from(units);
            after[at].1 < whole && [now.climb_before, now.climb].contains(&Some(moved))
        });
        before = after;
    }
    // A rise by whole pixels would suit any byte that stands still.
    if probe
        .log
        .iter()
        .all(|tick| tick.climb.is_some_and(|speed| speed.fract() == 0.0))
        || probe.ticks() == 0
    {
        return None;
    }

    let heights = |mut probe: Probe| -> Vec<f64> {
        probe.hold(
            subject.button,
            session.standing.apex - session.standing.lift,
        );
        probe.log.iter().map(|tick| tick.y).collect()
    };
    let usual = heights(rising.mark());
    let addresses = candidates.into_iter().map(|at| before[at].0);
    let address = only(addresses.filter(|&address| {
        let other = (rising.console.peek(address) % whole + whole / 2) % whole;
        heights(written(&rising, address, other)) != usual
    }))?;
    let fraction = Variable {
        units,
        ..Variable::byte(address, position.sign)
    };
    Some(fraction.describe("y_fraction".into(), Axis::Y, rising.console.hardware.system))
}
