//! Where the game keeps the constants and variables of everything but the standing jump. A patch or a write proves each.

mod camera;
mod coyote;
mod fraction;
mod moves;
mod pace;
pub(super) mod play;
mod state;
mod stride;

use super::{Findings, Session};
use crate::model::Constant;
use crate::observe::log::Heading;
use crate::observe::ram::Axis;
use crate::support::lanes;
use play::Play;

/// Adds them to the findings, once every move has been measured.
pub(super) fn locate(session: &Session, findings: &mut Findings) {
    if session.home.console.clone().code().is_none() {
        findings.variables = camera::variables_of_x(session);
        return;
    }
    let pace = pace::of_x(session);
    let ((of_x, (states, coyote_time)), (of_the_stride, (of_moves, counters))) = lanes::join(
        || lanes::join(|| camera::variables_of_x(session), || state::find(session)),
        || {
            lanes::join(
                || stride::constants(session, &findings.mechanics),
                || moves::find(session, &findings.quantities),
            )
        },
    );
    findings.variables = of_x;
    let system = session.home.console.hardware.system;
    findings
        .variables
        .extend(pace.map(|speed| speed.describe("x_speed".into(), Axis::X, system)));
    let of_the_jump = session
        .exact
        .modelled
        .model
        .iter()
        .flat_map(|model| &model.constants);
    let mut taken: Vec<u32> = of_the_jump.flat_map(Constant::every_offset).collect();
    findings.constants = of_the_stride;
    taken.extend(findings.constants.iter().flat_map(Constant::every_offset));
    // A movie also shows ordinary walks and jumps, whose constants aren't the move's own.
    for constant in of_moves {
        if constant
            .every_offset()
            .all(|offset| !taken.contains(&offset))
        {
            taken.extend(constant.every_offset());
            findings.constants.push(constant);
        }
    }

    findings.variables.extend(fraction::of_y(session));
    findings.constants.extend(coyote_time);
    findings.variables.extend(states);
    findings.variables.extend(counters);
}

/// A sideways constant, with the other heading's bytes as its copies. The first play has one heading, and the rest have
/// the other.
fn both_ways(
    plays: &[(Heading, Play)],
    mut find: impl FnMut(&Play) -> Option<Constant>,
) -> Option<Constant> {
    let ((heading, first), others) = plays.split_first()?;
    let own = find(first);
    let other = others.iter().find_map(|(_, play)| find(play));
    match (own, other) {
        // A number that isn't negated is the easier to read, and a comparison with it is less often off by one.
        (Some(own), Some(other)) if own.pixels_per_unit < 0.0 => other.joined(own),
        (Some(own), Some(other)) => own.joined(other),
        (Some(own), None) => Some(one_way(own, *heading)),
        (None, other) => Some(one_way(other?, heading.reversed())),
    }
}

/// A constant that was found for one heading says so in its name, since a patch of it may make the player limp.
fn one_way(mut constant: Constant, heading: Heading) -> Constant {
    constant.name += match heading {
        Heading::Left => "_going_left",
        Heading::Right => "_going_right",
    };
    constant
}
