//! Experiments that move the player in RAM: whether it has gravity, and whether anything is in its jump's way.

use crate::machine::Buttons;
use crate::model::arcs::BLOCK;
use crate::model::arcs::{Heights, JumpArc};
use crate::observe::log::STALL_TICKS;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// Gravity as weak as 1/256 px a tick brings the highest lift down in three quarters of this.
const LONGEST_FALL: usize = 120;
/// A rise that something stopped would have gone on for at least this many ticks.
const PAST_THE_APEX: usize = 8;

/// No higher than a block, nor than half the jump, so that it ends in air that the jump went through.
fn lift(home: &Probe) -> f64 {
    (home.subject.held.peak() / 2).min(BLOCK).into()
}

/// Whether the player comes down by itself when it is lifted into the air. `None` if RAM holds no position.
pub(super) fn has_gravity(home: &Probe, standing: bool) -> Option<bool> {
    home.subject.y.position.as_ref()?;
    let lift = lift(home);
    let comes_down = |from: &Probe, to_the_other: bool| {
        let (mut other, mut lifted) = (from.mark(), from.mark());
        lifted.shift(Axis::Y, lift);
        other.finish_tick();
        let mut down_for = 0;
        (0..LONGEST_FALL).any(|_| {
            let level = if to_the_other {
                other.tick(Buttons::NONE)
            } else {
                from.now()
            };
            let above = lifted.tick(Buttons::NONE).place(Axis::Y) - level.y;
            let is_down = if to_the_other {
                above.abs() <= 2.0
            } else {
                above <= 0.0
            };
            down_for = if is_down && !lifted.lost {
                down_for + 1
            } else {
                0
            };
            down_for > STALL_TICKS
        })
    };
    // A game with no ledges needn't look for the floor until the player has jumped.
    let at_the_apex = || {
        let mut probe = home.vertical();
        for _ in 0..home.subject.held.plateau().1 {
            probe.step(home.subject.button);
        }
        probe
    };
    // One that hovers until its first flap has no floor, and falls past where it was, ever faster.
    let plunges = || {
        let mut probe = at_the_apex().mark();
        let passes = (0..LONGEST_FALL).any(|_| probe.tick(Buttons::NONE).y < home.now().y - lift);
        let drop = |tick: usize| probe.log[tick - 1].y - probe.log[tick].y;
        passes && !probe.lost && drop(probe.ticks()) > drop(1) + 1.0
    };
    Some(comes_down(&home.vertical(), standing) || comes_down(&at_the_apex(), true) || plunges())
}

/// The held jump by the position in RAM.
pub(super) struct Rise {
    pub peak: i32,
    /// Up to the first fall from a height that the treadmill never reaches.
    pub arc: JumpArc,
    /// It goes just as far on a treadmill that keeps the player near the ground, so nothing above stopped or helped it.
    pub is_free: bool,
}

/// `None` if RAM holds no position.
pub(super) fn rise(home: &Probe) -> Option<Rise> {
    let subject = &home.subject;
    let after = |mut probe: Probe, frames: usize| {
        while probe.frames() < subject.held.plateau().1 + frames {
            probe.tick(subject.button);
        }
        probe
    };
    let peak = |probe: &Probe| {
        probe
            .log
            .iter()
            .map(|tick| tick.y.floor() as i32)
            .max()
            .unwrap_or(0)
    };
    let mut treadmill = home.vertical();
    treadmill.tether(Axis::Y, f64::MIN, lift(home))?;
    let free = after(home.vertical(), PAST_THE_APEX);
    let plain = peak(&free);
    let first_fall = free
        .log
        .windows(2)
        .position(|pair| pair[1].y < pair[0].y && pair[1].y >= lift(home));
    let heights: Heights = free.log[1..=first_fall.unwrap_or(free.ticks())]
        .iter()
        .map(|tick| Some(tick.y.floor() as i32))
        .collect();
    let takeoff = heights
        .iter()
        .position(|&height| height > Some(0))
        .unwrap_or(0);
    let treadmill = after(treadmill, PAST_THE_APEX);
    // A rule that turns at a set height never does so on the treadmill, and nor does a thruster under a ceiling.
    let turns_at_a_height = || {
        let later = after(treadmill.clone(), LONGEST_FALL);
        later.now().y.floor() as i32 == peak(&later)
            && peak(&later) > 2 * plain
            && is_open_above(home)
    };
    Some(Rise {
        peak: plain,
        arc: JumpArc {
            heights: [heights, vec![Some(0)]].concat(),
            takeoff,
        },
        is_free: (peak(&treadmill) - plain).abs() <= 1 || turns_at_a_height(),
    })
}

/// Whether a player whose feet are put above where the head turned falls straight back to the ground.
fn is_open_above(home: &Probe) -> bool {
    let (subject, mut probe) = (&home.subject, home.vertical());
    let lift = subject.body.bottom - subject.body.top + BLOCK;
    if subject.body.top < subject.held.peak() + lift {
        return false;
    }
    while probe.frames() <= subject.held.plateau().1 + 1 {
        probe.tick(subject.button);
    }
    probe.shift(Axis::Y, lift.into());
    let floor = home.now().y - f64::from(lift);
    probe
        .mark()
        .hold_until(Buttons::NONE, |log| log.is_on(floor, log.end()))
        .is_some()
}

/// The player after a press, tethered in open air. `None` if RAM holds no position.
fn aloft(home: &Probe) -> Option<Probe> {
    let (mut probe, height) = (home.vertical(), lift(home));
    if !(0..LONGEST_FALL).any(|_| probe.press(true).y >= height) {
        return None;
    }
    probe.tether(Axis::Y, height, height)?;
    Some(probe)
}

/// Whether holding the button makes the player rise, or letting go of it makes them fall.
fn turns(probe: &mut Probe, held: bool) -> bool {
    let sign = if held { 1.0 } else { -1.0 };
    let slack = probe.subject.y.resolution().slack();
    let mut furthest = sign * probe.now().y;
    (0..LONGEST_FALL).any(|_| {
        let now = sign * probe.press(held).y;
        furthest = furthest.min(now);
        now - furthest > slack
    })
}

/// Whether, in open air, one of so many presses leaves the player falling, though they can still jump from the ground.
/// A flapper who has crashed can't.
pub(super) fn runs_out_of_lifts(home: &Probe, presses: usize) -> bool {
    let Some(mut probe) = aloft(home) else {
        return false;
    };
    let lifts = |_| {
        let has_lifted = turns(&mut probe, false) && turns(&mut probe, true);
        // A flutter may go on at the next press, until its time is used up.
        probe.hold(home.subject.button, home.subject.hold);
        has_lifted
    };
    if (0..presses).all(lifts) {
        return false;
    }
    probe.release(Axis::Y);
    probe
        .at_rest()
        .is_some_and(|mut rest| !rest.strayed && turns(&mut rest, true))
}

/// Whether, in open air, each press turns a fall into a rise that goes on for as long as the button is down.
pub(super) fn is_a_thruster(home: &Probe, presses: usize) -> bool {
    let Some(mut probe) = aloft(home) else {
        return false;
    };
    if !(0..presses).all(|_| turns(&mut probe, false) && turns(&mut probe, true)) {
        return false;
    }
    probe.hold(home.subject.button, LONGEST_FALL);
    let ending = &probe.log[probe.ticks() - LONGEST_FALL..];
    ending.is_sorted_by(|a, b| a.y <= b.y) && ending[LONGEST_FALL - PAST_THE_APEX].y < probe.now().y
}
