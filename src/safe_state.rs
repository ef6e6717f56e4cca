//! A *safe state*: the player stands still, and a jump from there finishes (paper, §3.2).

use crate::emulator::{Buttons, Console};
use crate::trials::{self, Miss, Player, Stage};

/// What is tried when no button is given, the likeliest first.
pub(crate) const JUMP_BUTTONS: [Buttons; 3] = [Buttons::A, Buttons::B, Buttons::UP];

/// A start that ends a little early, in mid-air or during a fade, gets these further waits.
const WAITS: [usize; 4] = [0, 30, 60, 120];

pub(crate) struct SafeState {
    pub stage: Stage,
    pub player: Player,
    /// Idle frames that had to be added to the start.
    pub waited: usize,
}

/// On failure, says how the most promising button missed where the start ends.
pub(crate) fn after_start(mut console: Console, buttons: &[Buttons]) -> Result<SafeState, Miss> {
    let (end, mut miss) = (console.age(), Miss::NoReaction);
    for wait in WAITS {
        console.hold(Buttons::NONE, wait);
        let mut stage = Stage::new(console.clone());
        for &button in buttons {
            match trials::find_player(&mut stage, button) {
                Ok(player) => return Ok(SafeState { stage, player, waited: console.age() - end }),
                Err(why) if wait == 0 => miss = miss.max(why),
                Err(_) => {}
            }
        }
    }
    Err(miss)
}
