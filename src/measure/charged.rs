//! A jump that charges while the button is down, and takes off when it comes up.

use super::exact::Holds;
use crate::machine::Buttons;
use crate::model::arcs::JumpArc;
use crate::observe::clock;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis};

/// The searches for variables hold a button and expect a flight. From a full charge, holding none gives them one.
pub(crate) fn holds(seen: &Probe) -> Holds {
    let (mut charged, JumpArc { heights, takeoff }) = (seen.mark(), &seen.subject.held);
    for _ in 0..LONGEST_HOLD {
        charged.step(seen.subject.button);
    }
    let held = JumpArc {
        heights: heights[LONGEST_HOLD..].to_vec(),
        takeoff: takeoff - LONGEST_HOLD,
    };
    let charged = charged.knowing(|subject| (subject.button, subject.held) = (Buttons::NONE, held));
    let known = ram::find_speed(
        &clock::find(&ram::find_position(&charged, Axis::Y)),
        Axis::Y,
    )
    .subject;
    Holds::record(&clock::at_landmark(
        &seen.knowing(|subject| subject.y = known.y.clone()),
        known.landmark,
    ))
}
