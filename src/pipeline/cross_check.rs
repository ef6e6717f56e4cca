//! The fast core's standing jump, done again on the reference core.

use super::standing::{self, Answer, Standing};
use super::{Cores, Inputs, Options};
use crate::explore::SafeState;
use crate::machine::nes::Core;
use crate::machine::{Console, FrameCost};
use crate::model::flight::Flight;
use crate::observe::player::{LONGEST_HOLD, TAP};
use crate::observe::probe::Probe;
use crate::observe::stage::Stage;
use crate::results::doubts::{self};
use crate::support::lanes;

/// The longest way into play that is replayed: nearly three minutes of the game, and a few seconds of ours.
const LONGEST_REPLAY: usize = 10_000;

pub(super) enum Check {
    /// With the reason, if the user may wonder.
    NotMade(Option<String>),
    /// The safe state on the reference core.
    Agrees(Box<Stage>),
    /// Where the reference core can look for the jump by itself.
    Differs(Box<Console>),
}

/// Replays the way into play, and the shortest and longest jump.
pub(super) fn check(inputs: &Inputs, options: &Options, safe: &SafeState) -> Check {
    if options.cores != Cores::Auto || safe.stage.console.hardware.frame_cost != FrameCost::Low {
        return Check::NotMade(None);
    }
    let way = safe.stage.origin.history();
    if way.len() > LONGEST_REPLAY {
        return Check::NotMade(Some(format!(
            "not cross-checked, because play begins after {} frames and the check replays at most {LONGEST_REPLAY}; \
             --core reference measures it on the other core",
            way.len()
        )));
    }
    let Ok(mut console) = inputs.play_to_the_stage(Core::Reference) else {
        return Check::NotMade(None);
    };
    let started = console.clone();
    inputs.replay(&mut console, &way);
    let stage = Stage::new(console);
    let frames = safe.player.held.landing() + TAP;
    let is_same = |hold: usize| {
        let [fast, reference] =
            [&safe.stage, &stage].map(|stage| Probe::new(stage, &safe.player).film(hold, frames));
        Flight::read(&fast, hold) == Flight::read(&reference, hold)
    };
    if lanes::ahead([1, LONGEST_HOLD], is_same).all(|is_same| is_same) {
        Check::Agrees(Box::new(stage))
    } else if inputs.start.is_some() {
        Check::Differs(Box::new(started))
    } else {
        Check::Differs(Box::new(stage.origin))
    }
}

/// The reference core's own jump, which takes the place of the `fast` core's.
pub(super) fn second_opinion(
    inputs: &Inputs,
    options: &Options,
    from: Console,
    fast: &SafeState,
) -> Option<Standing> {
    let again = match standing::attempt(inputs, options, Core::Reference, Some(from)) {
        Answer::Failed(..) if inputs.start.is_none() => {
            standing::attempt(inputs, options, Core::Reference, None)
        }
        answer => answer,
    };
    // The cores' timing differs by cycles, which can seed a game's enemies or its skipped frames
    // differently. That is no doubt about the jump if the heights come out the same.
    let Answer::Jump(mut second) = again else {
        return None;
    };
    if (second.safe.player.held.peak() - fast.player.held.peak()).abs() > 1 {
        second.doubts.push(doubts::CORES_DISAGREE.raise());
    }
    Some(*second)
}
