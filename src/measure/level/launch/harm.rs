//! Telling a bounce from being hurt. Games mark harm in different ways, and any one of them rules a flight out.

use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::measure::Session;
use crate::model::AirControl;
use crate::model::arcs::{BLOCK, MIN_RISE, TILE};
use crate::observe::log::HEADINGS;
use crate::observe::log::STALL_TICKS;
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// No stun is shorter.
const STUN_TICKS: usize = 8;
const BLINKING_FRAMES: usize = 32;
/// Sprites come and go this often in that time only by blinking.
const BLINKS: usize = 5;

/// The player loses control, is knocked back, or begins to blink.
pub(super) fn interrupts(before: &Probe, buttons: Buttons, control: Option<AirControl>) -> bool {
    let mut thrown = before.mark();
    thrown.tick(buttons);
    let [right, left] = HEADINGS.map(|heading| {
        let mut probe = thrown.mark();
        probe.hold(heading.button(), STUN_TICKS);
        (probe.now().x, probe.now().pace)
    });
    let is_stunned = right == left && control != Some(AirControl::None);
    is_stunned
        || is_knocked_back(before, buttons)
        || blinks(&thrown) >= BLINKS.max(2 * blinks(&out_of_reach(before)) + 2)
}

/// The same moment with the player lifted clear, for the flicker that the screen has anyway.
fn out_of_reach(before: &Probe) -> Probe {
    let mut probe = before.mark();
    probe.shift(Axis::Y, f64::from(2 * BLOCK + TILE));
    probe.set_speed(Axis::Y, MIN_RISE.into());
    probe
}

/// How often the number of sprites on screen changes by more than one.
fn blinks(from: &Probe) -> usize {
    let mut console = from.console.clone();
    let counts: Vec<usize> = (0..BLINKING_FRAMES)
        .map(|_| console.step(Buttons::NONE).sprites().count())
        .collect();
    counts
        .windows(2)
        .filter(|pair| pair[0].abs_diff(pair[1]) > 1)
        .count()
}

/// The horizontal speed changes by more than steering and whole pixels can explain.
fn is_knocked_back(before: &Probe, buttons: Buttons) -> bool {
    const JOLT: f64 = 0.7;
    let mut probe = before.clone();
    probe.hold(buttons, STALL_TICKS + 1);
    let (log, at) = (&probe.log, before.ticks());
    let was = (log[at].x - log[at.saturating_sub(STALL_TICKS)].x) / at.clamp(1, STALL_TICKS) as f64;
    ((log[at + STALL_TICKS + 1].x - log[at + 1].x) / STALL_TICKS as f64 - was).abs() >= JOLT
}

/// The player lives to jump again, one way or another.
pub(super) fn survives(session: &Session, before: &Probe, buttons: Buttons) -> bool {
    [Buttons::NONE, Buttons::LEFT, Buttons::RIGHT]
        .into_iter()
        .any(|steering| {
            let mut probe = before.mark();
            probe.tick(buttons);
            probe.hold(steering, session.standing.apex);
            (0..PATIENCE / STUN_TICKS).any(|_| {
                probe.hold(Buttons::NONE, STUN_TICKS);
                let is_down = probe.now().y == probe.log[probe.ticks() - 2].y;
                !probe.lost && is_down && Leap::new(&probe, Buttons::NONE, Until::Onset).is_some()
            })
        })
}

/// Some byte falls by the same amount at each bounce, and at no other time, as health does on spikes.
pub(super) fn is_counted(before: &Probe, bounces: &[Probe]) -> bool {
    let ram = |probe: &Probe, frames_later: usize| -> Vec<u8> {
        let mut console = probe.console.clone();
        console.hold(Buttons::NONE, frames_later);
        console.own_ram().collect()
    };
    let first = ram(before, 0);
    let [after, later] = [0, STALL_TICKS]
        .map(|frames| Vec::from_iter(bounces.iter().map(|probe| ram(probe, frames))));
    (0..first.len())
        .filter(|&at| {
            after
                .iter()
                .all(|ram| ram.get(at).is_some_and(|&byte| byte < first[at]))
        })
        .any(|at| {
            let values: Vec<u8> = [&first]
                .into_iter()
                .chain(&after)
                .map(|ram| ram[at])
                .collect();
            let loss = values[0].saturating_sub(values[1]);
            let holds = later
                .iter()
                .zip(&values[1..])
                .all(|(ram, value)| ram.get(at) == Some(value));
            loss > 0
                && holds
                && values
                    .windows(2)
                    .all(|pair| pair[0].checked_sub(loss) == Some(pair[1]))
        })
}
