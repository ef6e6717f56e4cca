//! A *safe state*: the player stands still under clear air, and a jump from there finishes (paper, §3.2).
//!
//! `search` gets into the game, `inspect` says what a state offers, `worth` judges that, and `survey` finds the best spot nearby.

mod archive;
pub(crate) mod characters;
mod gravity;
mod inspect;
pub(crate) mod leap;
mod motion;
mod moves;
mod response;
mod search;
pub(crate) mod site;
mod steering;
mod survey;
pub(crate) mod terrain;
pub(crate) mod walk;
mod worth;

pub(crate) use inspect::{Control, Finding, SafeState, Unusual};
pub(crate) use moves::Move;
pub(crate) use search::search;
pub(crate) use survey::Verdict;

use crate::machine::{Buttons, Console};
use crate::model::arcs::Motion;
use crate::observe::player::Miss;
use crate::observe::stage::LEAD_IN;
use inspect::inspect;
use survey::SETTLE_FRAMES;

/// A start that ends a little early, in mid-air, during a fade or while the player makes an entrance,
/// gets these further waits.
const WAITS: [usize; 5] = [LEAD_IN, 30 - LEAD_IN, 60, 120, 240];

/// A character wedged under a ceiling can't jump until it has walked this long.
const STEPS_ASIDE: [Move; 4] = [
    Move::new(Buttons::RIGHT, 24, SETTLE_FRAMES),
    Move::new(Buttons::LEFT, 24, SETTLE_FRAMES),
    Move::new(Buttons::RIGHT, 80, SETTLE_FRAMES),
    Move::new(Buttons::LEFT, 80, SETTLE_FRAMES),
];

/// What the end of a user's start offers, there or very soon after.
pub(crate) fn after_start(end: &Console, button: Option<Buttons>) -> Finding {
    let mut best = inspect(end.clone(), button);
    let mut console = end.clone();
    for wait in WAITS {
        if !best.is_on_the_ground() {
            console.hold(Buttons::NONE, wait);
            // A miss is reported as it was at the start's end, which is the state that the user can see.
            best = Some(inspect(console.clone(), button))
                .filter(|next| next.promise() > best.promise())
                .unwrap_or(best);
        }
    }
    for step in STEPS_ASIDE {
        let stage = match &best {
            Finding::Control(control) => Some(&control.stage),
            Finding::Unusual(unusual) if unusual.walks && unusual.motion == Motion::Other => {
                Some(&unusual.stage)
            }
            _ => None,
        };
        if let Some(stage) = stage {
            let mut console = stage.origin.clone();
            step.play(&mut console);
            best = Some(inspect(console, button))
                .filter(|next| matches!(next, Finding::Jump(_)))
                .unwrap_or(best);
        }
    }
    match best {
        Finding::Nothing(miss) if miss != Miss::NotStill && response::outcomes(end).is_some() => {
            Control::unsteered(end.clone()).into()
        }
        best => best,
    }
}

/// Moves to clear air if the state isn't in it, and says how sure that is.
///
/// The verdict comes from a survey that began at the state returned, so that giving that state
/// back as a start repeats it.
pub(crate) fn settle(
    safe: SafeState,
    button: Option<Buttons>,
    thorough: bool,
) -> (SafeState, Verdict) {
    let safe = if button.is_none() {
        with_fewer_buttons(safe)
    } else {
        safe
    };
    let (safe, verdict) = walk_to_the_best(safe, button, thorough);
    let doubted = !matches!(verdict, Verdict::Agreed | Verdict::Unobstructed);
    match doubted
        .then(|| survey::open_air(&safe))
        .flatten()
        .map(|console| inspect(console, Some(safe.player.button)))
    {
        Some(Finding::Jump(there)) => walk_to_the_best(
            SafeState {
                others: safe.others,
                ..*there
            },
            button,
            false,
        ),
        _ => (safe, verdict),
    }
}

/// One of two buttons may only skip a countdown, and then the other jumps alone after the first jump.
fn with_fewer_buttons(safe: SafeState) -> SafeState {
    let (player, mut console) = (&safe.player, safe.stage.console.clone());
    if console.hardware.jump_buttons.contains(&player.button) {
        return safe;
    }
    Move::new(
        player.button,
        player.held.plateau().0,
        player.held.landing() + SETTLE_FRAMES,
    )
    .play(&mut console);
    match inspect(console, None) {
        Finding::Jump(later)
            if later.player.button != player.button && player.button.has(later.player.button) =>
        {
            *later
        }
        _ => safe,
    }
}

fn walk_to_the_best(
    mut safe: SafeState,
    button: Option<Buttons>,
    thorough: bool,
) -> (SafeState, Verdict) {
    const MOST_MOVES: usize = 4;
    for round in 0.. {
        let (better, verdict) = survey::survey(&safe, thorough && round == 0);
        let agrees = better.as_ref().is_some_and(|better| better.agrees);
        match better
            .filter(|_| round < MOST_MOVES)
            .map(|better| inspect(better.console, button))
        {
            Some(Finding::Jump(there)) if there.player.button == safe.player.button => {
                safe = *there
            }
            Some(_) => return (safe, if agrees { verdict } else { Verdict::Disputed }),
            None if thorough && round == 0 => {}
            None => return (safe, verdict),
        }
    }
    unreachable!("the last round returns")
}

impl From<Miss> for Finding {
    fn from(miss: Miss) -> Finding {
        Finding::Nothing(miss)
    }
}
