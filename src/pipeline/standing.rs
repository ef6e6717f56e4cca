//! The standing jump, on one core or checked on both.

use super::{Cores, Failure, Inputs, Options};
use crate::explore::{self, Finding, SafeState, Unusual, Verdict};
use crate::machine::nes::Core;
use crate::machine::nes::EmulatorError;
use crate::machine::{Buttons, Console};
use crate::model::arcs::{Flight, Jumps};
use crate::observe::player;
use crate::observe::stage::Stage;
use crate::observe::trials;
use crate::results::warnings::Warning;

/// The reference core is so much slower that its searches get this fraction of the budget.
const REFERENCE_SHARE: u64 = 12;

pub(super) struct Standing {
    pub safe: SafeState,
    pub jumps: Jumps,
    pub warnings: Vec<Warning>,
    /// The safe state on the reference core, where that gave the same arcs.
    pub checked: Option<Console>,
}

pub(super) enum Answer {
    Jump(Box<Standing>),
    Unusual(Box<Unusual>),
    NoJump(Box<Stage>),
    /// With the state to show, if the game ran.
    Failed(Failure, Option<Box<Console>>),
}

/// The answer, and a sentence if it didn't come from the core that was asked for.
pub(super) fn answer(inputs: &Inputs, options: &Options) -> (Answer, Option<String>) {
    let on = |core: Core| attempt(inputs, options, core, None);
    let fast = match options.cores {
        Cores::Fast => return (on(Core::Fast), None),
        Cores::Reference => return (on(Core::Reference), None),
        Cores::Auto => on(Core::Fast),
    };
    let instead = |why: &str| Some(format!("measured on the reference core, because {why}"));
    match fast {
        Answer::Jump(standing) => check(inputs, options, standing),
        Answer::Failed(Failure::Emulator(EmulatorError::Mapper(_)), _) => match on(Core::Reference) {
            failed @ Answer::Failed(..) => (failed, None),
            answer => (answer, instead("the fast core lacks this board")),
        },
        // A search that merely ran out of frames would only run out again, with fewer.
        Answer::Failed(Failure::Crashed(_) | Failure::Unsafe { .. } | Failure::NoPicture, _) => {
            match on(Core::Reference) {
                Answer::Failed(_, None) => (fast, None),
                failed @ Answer::Failed(..) => (failed, None),
                answer => (answer, instead("the game didn't reach play on the fast core")),
            }
        }
        other => (other, None),
    }
}

/// Replays the start, and the shortest and longest jump, on the reference core.
fn check(inputs: &Inputs, options: &Options, mut standing: Box<Standing>) -> (Answer, Option<String>) {
    let Ok(mut console) = crate::machine::nes::power_on(&inputs.rom, inputs.setup, Core::Reference) else {
        return (Answer::Jump(standing), None);
    };
    for input in standing.safe.stage.origin.history() {
        console.play(input);
    }
    let stage = Stage::new(console.clone());
    let ends = [&standing.jumps.trials()[0], standing.jumps.longest()];
    let replay = |stage: &Stage, hold: usize| -> Flight { trials::trial(stage, &standing.safe.player, hold) };
    if ends.iter().all(|trial| replay(&stage, trial.hold) == replay(&standing.safe.stage, trial.hold)) {
        standing.checked = Some(stage.console);
        return (Answer::Jump(standing), None);
    }
    let again = match attempt(inputs, options, Core::Reference, inputs.start.is_none().then_some(console)) {
        Answer::Failed(..) if inputs.start.is_none() => attempt(inputs, options, Core::Reference, None),
        answer => answer,
    };
    // The cores' timing differs by cycles, which can seed a game's enemies or its skipped frames
    // differently. That is no doubt about the jump if the heights come out the same.
    let peaks = |jumps: &Jumps| jumps.highest().arc.peak();
    match again {
        Answer::Jump(mut second) => {
            if (peaks(&second.jumps) - peaks(&standing.jumps)).abs() > 1 {
                second.warnings.push(Warning::CoresDisagree);
            }
            (Answer::Jump(second), Some("measured on the reference core, because the fast core's arcs differed".into()))
        }
        _ => {
            standing.warnings.push(Warning::CoresDisagree);
            (Answer::Jump(standing), None)
        }
    }
}

/// `found` is a state that a search on the other core arrived at, to stand in for a search on this one.
fn attempt(inputs: &Inputs, options: &Options, core: Core, found: Option<Console>) -> Answer {
    let searches = inputs.start.is_none() && found.is_none();
    let console = match found.map_or_else(|| inputs.play_start(core), Ok) {
        Ok(console) => console,
        Err(error) => return Answer::Failed(error.into(), None),
    };
    let budget = if core == Core::Reference { options.budget / REFERENCE_SHARE } else { options.budget };
    let (finding, mut last) = if searches {
        explore::search(&console, inputs.button, budget, options.seed)
    } else {
        (explore::after_start(&console, inputs.button), console.clone())
    };
    match finding {
        Finding::Jump(safe) => Answer::Jump(Box::new(measure(*safe, inputs, options, searches, console.age()))),
        Finding::Unusual(unusual) => Answer::Unusual(unusual),
        Finding::Control(stage) => Answer::NoJump(stage),
        Finding::Nothing(miss) => {
            let shown = last.clone();
            last.hold(Buttons::NONE, player::LONGEST_HOLD);
            let failure = match () {
                () if last.crashed() => Failure::Crashed(last.age()),
                () if !searches => {
                    Failure::Unsafe { miss, other_rom: inputs.warnings().contains(&Warning::RomMismatch) }
                }
                () if last.frame().scroll.iter().all(Option::is_none) && !last.frame().shows_sprites => {
                    Failure::NoPicture
                }
                () => Failure::NeverInPlay(budget),
            };
            Answer::Failed(failure, Some(Box::new(shown)))
        }
    }
}

fn measure(safe: SafeState, inputs: &Inputs, options: &Options, searched: bool, start_frames: usize) -> Standing {
    let mut warnings = Vec::new();
    let (late, first_peak) = (safe.stage.origin.age().saturating_sub(start_frames), safe.player.held.peak());
    let (safe, verdict) = explore::settle(safe, inputs.button, searched);
    if inputs.start.is_some() {
        warnings.extend((late > 0).then_some(Warning::StartNotSafe(late)));
        warnings.extend((safe.player.held.peak() > first_peak + 1).then_some(Warning::StartUnderCeiling(first_peak)));
    }
    warnings.extend(match verdict {
        Verdict::Agreed => None,
        Verdict::Alone => Some(Warning::CannotWalk),
        Verdict::Abrupt => Some(Warning::AbruptApex),
        Verdict::Disputed => Some(Warning::PlacesDisagree),
    });
    let trials::Outcome { jumps, unfinished } = trials::run(&safe.stage, &safe.player, options.exhaustive);
    warnings.extend(unfinished.first().map(|&hold| Warning::TrialUnfinished(hold)));
    Standing { safe, jumps, warnings, checked: None }
}
