//! The fast core's standing jump, done again on the reference core.

use super::standing::{self, Answer, Standing};
use super::{Inputs, Options};
use crate::machine::nes::Core;
use crate::model::flight::Flight;
use crate::observe::player::{LONGEST_HOLD, TAP};
use crate::observe::probe::Probe;
use crate::observe::stage::Stage;
use crate::results::doubts::{self};

/// The longest way into play that is replayed: nearly three minutes of the game, and a few seconds of ours.
const LONGEST_REPLAY: usize = 10_000;

/// Replays the way into play, and the shortest and longest jump. The sentence says if the check wasn't made or failed.
pub(super) fn check(
    inputs: &Inputs,
    options: &Options,
    mut standing: Box<Standing>,
) -> (Answer, Option<String>) {
    let way = standing.safe.stage.origin.history();
    if way.len() > LONGEST_REPLAY {
        let note = format!(
            "not cross-checked, because play begins after {} frames and the check replays at most {LONGEST_REPLAY}; \
             --core reference measures it on the other core",
            way.len()
        );
        return (Answer::Jump(standing), Some(note));
    }
    let Ok(mut console) = inputs.play_to_the_stage(Core::Reference) else {
        return (Answer::Jump(standing), None);
    };
    let started = console.clone();
    inputs.replay(&mut console, &way);
    let stage = Stage::new(console);
    let player = &standing.safe.player;
    let frames = player.held.landing() + TAP;
    let is_same = |hold: usize| {
        let [fast, reference] = [&standing.safe.stage, &stage]
            .map(|stage| Probe::new(stage, player).film(hold, frames));
        Flight::read(&fast, hold) == Flight::read(&reference, hold)
    };
    if is_same(1) && is_same(LONGEST_HOLD) {
        standing.checked = Some(stage);
        return (Answer::Jump(standing), None);
    }
    let from = if inputs.start.is_some() {
        started
    } else {
        stage.origin
    };
    let again = match standing::attempt(inputs, options, Core::Reference, Some(from)) {
        Answer::Failed(..) if inputs.start.is_none() => {
            standing::attempt(inputs, options, Core::Reference, None)
        }
        answer => answer,
    };
    // The cores' timing differs by cycles, which can seed a game's enemies or its skipped frames
    // differently. That is no doubt about the jump if the heights come out the same.
    let peak = |standing: &Standing| standing.safe.player.held.peak();
    match again {
        Answer::Jump(mut second) => {
            if (peak(&second) - peak(&standing)).abs() > 1 {
                second.doubts.push(doubts::CORES_DISAGREE.raise());
            }
            (
                Answer::Jump(second),
                Some(
                    "measured on the reference core, because the fast core's arcs differed".into(),
                ),
            )
        }
        _ => {
            standing.doubts.push(doubts::CORES_DISAGREE.raise());
            (Answer::Jump(standing), None)
        }
    }
}
