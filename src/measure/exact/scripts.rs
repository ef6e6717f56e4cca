//! The input that a model is fitted to, and the other input that it is tested on.

use super::reading::takeoff;
use super::take::{Meddling, Script, Take};
use crate::model::arcs::Jumps;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;

/// Every third hold is kept from the fit, except beside those at which the jump's height starts or
/// stops changing, which pin a rule's timers.
pub(super) fn is_held_out(hold: usize, jumps: &Jumps) -> bool {
    let (shortest, longest) = jumps.holds();
    hold % 3 == 1 && hold.abs_diff(shortest) > 1 && hold.abs_diff(longest) > 1
}

/// The held jump's frames of take-off, apex and landing.
fn landmarks(held: &Take) -> (usize, usize, usize) {
    held.arc.as_ref().map_or((0, 8, 16), |arc| (arc.takeoff, arc.plateau().0, arc.landing()))
}

/// A release and a second press, early and late, rising and falling. Each `variant` is a different set.
pub(super) fn second_presses(held: &Take, variant: usize) -> Vec<Script> {
    let (takeoff, apex, landing) = landmarks(held);
    let at = |eighths: usize| takeoff + 2 + variant + (apex - takeoff) * eighths / 8;
    let late = (apex + landing) / 2 - variant.min(apex);
    let pairs = [
        (at(0), at(0) + 2, landing),
        (at(1), at(2) + 2, at(4) + 3),
        (at(3), at(4) + 2, landing),
        (at(2), at(7) + 2, landing),
        (at(7), late.max(at(7) + 2), landing),
    ];
    pairs.into_iter().map(|(release, again, end)| Script::presses([0..release, again..end.max(again + 2)])).collect()
}

/// Second presses, and holds that begin on other frames.
pub(super) fn tests(held: &Take, variant: usize) -> Vec<Script> {
    let (takeoff, apex, _) = landmarks(held);
    let holds = [takeoff + 2 + variant, (takeoff + apex) / 2 + variant, LONGEST_HOLD - variant];
    let later = holds
        .into_iter()
        .zip([1, 3, 5])
        .map(|(hold, delay)| Script { delay: delay + variant - 1, ..Script::hold(hold) });
    second_presses(held, variant).into_iter().chain(later).collect()
}

/// A long fall, and early and late ticks with each other's speeds, which tells a timer from a speed threshold.
pub(super) fn meddlings(home: &Probe, held: &Take) -> Vec<Script> {
    let (Some(takeoff), apex_frame) = (takeoff(held), landmarks(held).1) else { return Vec::new() };
    let apex = held.ticks.iter().take_while(|tick| tick.frame <= apex_frame).count();
    let mut scripts = Vec::new();
    if home.subject.y.position.is_some() {
        scripts.push(Script { meddling: Meddling::Treadmill { tick: apex }, ..Script::hold(apex_frame) });
    }
    let speed_at = |tick: usize| held.ticks.get(tick).and_then(|tick| Some((tick.frame, tick.speed?.0)));
    let after = |quarters: usize| takeoff + 2 + apex.saturating_sub(takeoff + 4) * quarters / 4;
    for (tick, like) in [(0, 2), (0, 3), (2, 0), (4, 0)].map(|(tick, like)| (after(tick), after(like))) {
        if let Some(((frame, _), (_, to))) = speed_at(tick).zip(speed_at(like)) {
            let meddling = Meddling::Speed { tick, to, ticks: 1 };
            scripts.extend([frame, LONGEST_HOLD].map(|hold| Script { meddling, ..Script::hold(hold) }));
        }
    }
    scripts
}
