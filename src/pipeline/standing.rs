//! The standing jump, on whichever core reaches it.

use super::{Cores, Failure, Inputs, Options, fallback, recheck};
use crate::explore::{self, Finding, SafeState, Unusual, Verdict};
use crate::machine::nes::{Core, EmulatorError};
use crate::machine::{Buttons, Console};
use crate::observe::player;
use crate::observe::stage::LEAD_IN;

use crate::results::doubts::{self, Doubt};
use crate::support::phrases::joined;

/// The reference core is so much slower that its searches get this fraction of the budget.
const REFERENCE_SHARE: u64 = 12;
/// The same for a libretro core.
const LIBRETRO_SHARE: u64 = 3;
/// After a search that ran its course on the fast core, the reference core's is cut to this fraction again.
const LAST_RESORT_SHARE: u64 = 10;

pub(super) struct Standing {
    pub safe: SafeState,

    pub doubts: Vec<Doubt>,
}

pub(super) enum Answer {
    Jump(Box<Standing>),
    Unusual(Box<Unusual>),
    NoJump(Box<explore::Control>),
    /// With the state to show, if the game ran.
    Failed(Failure, Option<Box<Console>>),
}

/// The answer, and what is to be said of the console that gave it. `inputs` is left with that console's setup.
pub(super) fn answer(inputs: &mut Inputs, options: &Options) -> (Answer, Option<String>) {
    if inputs.libretro.is_some() {
        return (attempt(inputs, options, Core::Fast, None), inputs.note());
    }
    let (answer, note) = match on_this_board(inputs, options) {
        failed @ (Answer::Failed(..), _) => {
            fallback::own_header(inputs, |inputs| on_this_board(inputs, options)).unwrap_or(failed)
        }
        answer => answer,
    };
    (answer, joined([inputs.note(), note]))
}

fn on_this_board(inputs: &mut Inputs, options: &Options) -> (Answer, Option<String>) {
    let core = if options.cores == Cores::Reference {
        Core::Reference
    } else {
        Core::Fast
    };
    let (mut answer, mut setup_note) = (attempt(inputs, options, core, None), None);
    if let Answer::Failed(Failure::NeverInPlay(_) | Failure::NoPicture | Failure::Crashed(_), _) =
        answer
        && inputs.start.is_none()
        && let Some((other, note)) = fallback::other_setup(inputs, options, core)
    {
        (answer, setup_note) = (other, Some(note));
    }
    let (answer, core_note) = if options.cores == Cores::Auto {
        with_reference(inputs, options, answer)
    } else {
        (answer, None)
    };
    (answer, joined([setup_note, core_note]))
}

/// Has the reference core try where the fast core failed.
fn with_reference(inputs: &Inputs, options: &Options, fast: Answer) -> (Answer, Option<String>) {
    let again = |options: &Options| attempt(inputs, options, Core::Reference, None);
    let instead = |why: &str| Some(format!("measured on the reference core, because {why}"));
    let no_play = "the game didn't reach play on the fast core";
    match fast {
        Answer::Failed(Failure::Emulator(EmulatorError::Mapper(_)), _) => match again(options) {
            failed @ Answer::Failed(..) => (failed, None),
            answer => (answer, instead("the fast core lacks this board")),
        },
        Answer::Failed(Failure::Crashed(_) | Failure::Unsafe { .. } | Failure::NoPicture, _) => {
            match again(options) {
                Answer::Failed(_, None) => (fast, None),
                failed @ Answer::Failed(..) => (failed, None),
                answer => (answer, instead(no_play)),
            }
        }
        Answer::Failed(Failure::NeverInPlay(_), _) => {
            match again(&Options {
                budget: options.budget / LAST_RESORT_SHARE,
                ..options.clone()
            }) {
                Answer::Failed(..) => (fast, None),
                answer => (answer, instead(no_play)),
            }
        }
        other => (other, None),
    }
}

/// `found` is the start's end if that has been played, or a state that a search on the other core arrived at.
pub(super) fn attempt(
    inputs: &Inputs,
    options: &Options,
    core: Core,
    found: Option<Console>,
) -> Answer {
    let searches = inputs.start.is_none() && found.is_none();
    let console = match found.map_or_else(|| inputs.play_to_the_stage(core), Ok) {
        Ok(console) => console,
        Err(error) => return Answer::Failed(error.into(), None),
    };
    let budget = match core {
        _ if inputs.libretro.is_some() => options.budget / LIBRETRO_SHARE,
        Core::Reference => options.budget / REFERENCE_SHARE,
        Core::Fast => options.budget,
    };
    let (finding, mut last) = if searches {
        explore::search(&console, inputs.button, budget, options.seed)
    } else {
        (
            explore::after_start(&console, inputs.button),
            console.clone(),
        )
    };
    match finding {
        Finding::Jump(safe) => {
            Answer::Jump(Box::new(settle(*safe, inputs, searches, console.age())))
        }
        Finding::Unusual(unusual) => Answer::Unusual(unusual),
        Finding::Control(control) => Answer::NoJump(control),
        Finding::Nothing(miss) => {
            let shown = last.clone();
            last.hold(Buttons::NONE, player::LONGEST_HOLD);
            let failure = if last.crashed() {
                Failure::Crashed(last.age())
            } else if !searches {
                Failure::Unsafe {
                    miss,
                    other_rom: inputs.doubts().contains(&doubts::ROM_MISMATCH.raise()),
                }
            } else if !last.is_lit() {
                Failure::NoPicture
            } else {
                Failure::NeverInPlay(budget)
            };
            Answer::Failed(failure, Some(Box::new(shown)))
        }
    }
}

fn settle(safe: SafeState, inputs: &Inputs, searched: bool, start_frames: usize) -> Standing {
    let mut doubts = Vec::new();
    let (late, first_peak) = (
        safe.stage.origin.age().saturating_sub(start_frames),
        safe.player.held.peak(),
    );
    let (safe, verdict) = explore::settle(safe, inputs.button, searched);
    if inputs.start.is_some() {
        // The lead-in that was taken from the start is no wait of ours.
        doubts.extend((late > LEAD_IN).then_some(doubts::START_NOT_SAFE.with(late)));
        doubts.extend(
            (safe.player.held.peak() > first_peak + 1)
                .then_some(doubts::START_UNDER_CEILING.with(first_peak)),
        );
    }
    doubts.extend(match verdict {
        Verdict::Agreed | Verdict::Unobstructed => None,
        Verdict::Alone => Some(doubts::CANNOT_WALK.raise()),
        Verdict::Abrupt => Some(doubts::ABRUPT_APEX.raise()),
        Verdict::Disputed => Some(doubts::PLACES_DISAGREE.raise()),
    });
    doubts.extend(inputs.libretro.iter().flat_map(|_| recheck::doubts(&safe)));
    Standing { safe, doubts }
}
