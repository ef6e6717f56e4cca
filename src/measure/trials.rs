//! The paper's experiment (§3.2): hold the button for k frames, wait, reset.

pub(crate) use crate::observe::player::{Miss, Player, TAP, find as find_player};
pub(crate) use crate::observe::sprites::ruler::{DISPLAY_DELAY, Ruler};
pub(crate) use crate::observe::stage::Stage;

use crate::machine::{Buttons, Console};
use crate::model::arcs::{Flight, Heights, JumpArc, Jumps, Trial};
use crate::observe::sprites::tracks::Tracker;

/// The paper's longest hold, which is also how long it waits afterwards.
pub(crate) const LONGEST_HOLD: usize = 120;
/// A slow fall from a high jump outlasts the paper's wait.
const LONGEST_WAIT: usize = 180;
/// A press that hasn't left the ground this long after its release was ignored.
const IGNORED_AFTER: usize = 30;

/// Once this many holds in a row, all past the apex, give the held jump, longer ones are skipped.
/// One wouldn't do, since a game that skips frames treats some neighbouring holds alike.
const SAME_HOLDS: usize = 3;

/// The ruler judges a pose by the frame after it, so a landing is final this much later.
const LOOKAHEAD: usize = 2;

/// A console, with the player watched since the stage.
#[derive(Clone)]
pub(crate) struct Run {
    pub console: Console,
    tracker: Tracker,
    ruler: Ruler,
}

impl Run {
    pub(crate) fn new(stage: &Stage, player: &Player) -> Run {
        Run { console: stage.console.clone(), tracker: player.tracker.clone(), ruler: player.ruler.clone() }
    }

    pub(crate) fn len(&self) -> usize {
        self.tracker.tracks[0].sightings.len()
    }

    pub(crate) fn step(&mut self, buttons: Buttons) {
        self.tracker.watch(self.console.step(buttons));
    }

    /// The heights so far. The last frame's isn't on screen yet.
    pub(crate) fn heights(&self) -> Heights {
        self.ruler.clone().measure(&self.tracker.tracks[0])
    }

    /// The height at which the player was last seen.
    pub(crate) fn height(&self) -> i32 {
        self.heights().into_iter().rev().flatten().next().unwrap_or(0)
    }

    /// Plays out a trial, to its landing or, if `in_full`, for as long as the paper does. `expected`
    /// is a frame before which it isn't worth looking for the landing.
    fn finish(mut self, button: Buttons, hold: usize, ruler: &mut Ruler, expected: usize, in_full: bool) -> Flight {
        let mut next_look = if in_full { hold + LONGEST_HOLD } else { expected };
        loop {
            while self.len() < next_look + DISPLAY_DELAY + LOOKAHEAD {
                self.step(button.when(self.len() < hold));
            }
            let track = &mut self.tracker.tracks[0];
            let flight = Flight::read(&ruler.clone().measure(track), hold);
            match &flight {
                Flight::Landed(arc) if arc.landing() < next_look => {
                    // Only this jump's poses are learnt, however long the film went on.
                    track.sightings.truncate(arc.landing() + 1 + DISPLAY_DELAY + LOOKAHEAD);
                    ruler.measure(track);
                    return flight;
                }
                Flight::Grounded if next_look >= hold + IGNORED_AFTER => return flight,
                _ if next_look >= hold + LONGEST_WAIT => return flight,
                _ => next_look += 3,
            }
        }
    }
}

/// One trial on its own.
pub(crate) fn trial(stage: &Stage, player: &Player, hold: usize) -> Flight {
    Run::new(stage, player).finish(player.button, hold, &mut player.ruler.clone(), hold.min(TAP), false)
}

pub(crate) struct Outcome {
    pub jumps: Jumps,
    /// Holds whose jump never came down.
    pub unfinished: Vec<usize>,
}

/// Runs the trials. Each is a fork of one run that keeps the button down, unless `exhaustive`.
pub(crate) fn run(stage: &Stage, player: &Player, exhaustive: bool) -> Outcome {
    let (mut ruler, mut trunk) = (player.ruler.clone(), Run::new(stage, player));
    let (mut trials, mut unfinished) = (Vec::<Trial>::new(), Vec::new());
    let same_as_held = |arc: &JumpArc| *arc == player.held;
    for hold in 1..=LONGEST_HOLD {
        let fork = if exhaustive {
            Run::new(stage, player)
        } else {
            trunk.step(player.button);
            trunk.clone()
        };
        let expected = trials.last().map_or(hold, |trial| trial.arc.landing());
        match fork.finish(player.button, hold, &mut ruler, expected, exhaustive) {
            Flight::Landed(arc) => trials.push(Trial { hold, arc }),
            Flight::Airborne(_) => unfinished.push(hold),
            Flight::Grounded => {}
        }
        let settled = |trial: &&Trial| trial.hold > player.held.plateau().0 && same_as_held(&trial.arc);
        let done =
            hold > player.held.landing() + SAME_HOLDS || trials.iter().rev().take_while(settled).count() >= SAME_HOLDS;
        if done && !exhaustive {
            break;
        }
    }
    if trials.is_empty() {
        trials.push(Trial { hold: LONGEST_HOLD, arc: player.held.clone() });
    }
    Outcome { jumps: Jumps::new(trials).expect("there is a trial"), unfinished }
}
