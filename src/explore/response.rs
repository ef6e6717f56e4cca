//! Play in which nothing walks: a cursor, a piece on a grid, or something that turns.

use super::Move;
use crate::machine::{Buttons, Console, Picture};
use crate::observe::player::LONGEST_HOLD;
use crate::observe::player::TAP;

/// Each is two presses, since a snake can't turn back on itself and a cursor may be in a corner.
const SCRIPTS: [[Buttons; 2]; 9] = [
    [Buttons::NONE, Buttons::NONE],
    [Buttons::LEFT, Buttons::NONE],
    [Buttons::RIGHT, Buttons::NONE],
    [Buttons::LEFT, Buttons::UP],
    [Buttons::RIGHT, Buttons::DOWN],
    [Buttons::UP, Buttons::LEFT],
    [Buttons::DOWN, Buttons::RIGHT],
    [Buttons::LEFT, Buttons::LEFT],
    [Buttons::RIGHT, Buttons::RIGHT],
];
const HOLD: usize = 16;

/// Another screen differs in more than one pixel in this many, even if both are text on black.
const NEW_SCREEN: usize = 32;
/// A menu in one row or column leaves the cursor where it is, before it, or after it.
const MENU_OUTCOMES: usize = 3;

/// How many different pictures the pad leads to, if that is more than a plain menu has. A scene that moves by
/// itself counts for one more.
pub(super) fn outcomes(console: &Console) -> Option<usize> {
    let (mut pictures, mut moves) = (Vec::<Picture>::new(), false);
    for script in SCRIPTS {
        let mut fork = console.clone();
        for buttons in script {
            fork.hold(buttons, HOLD);
            fork.hold(Buttons::NONE, TAP);
        }
        if pictures.is_empty() {
            let places = |console: &Console| {
                console
                    .frame()
                    .sprites()
                    .map(|sprite| (sprite.x, sprite.y))
                    .collect()
            };
            let [before, after]: [Vec<(i32, i32)>; 2] = [console, &fork].map(places);
            moves = console.frame().scroll != fork.frame().scroll
                || before.len() == after.len() && before != after;
        }
        pictures.extend(Some(fork.picture()).filter(|picture| !pictures.contains(picture)));
    }
    Some(pictures.len() + usize::from(moves)).filter(|&count| count > MENU_OUTCOMES)
}

/// Whether Start takes the pad's effect away, and a second press gives it back. In a menu, Start leaves for good.
pub(super) fn can_be_paused(console: &Console) -> bool {
    let mut fork = console.clone();
    let mut answers_after_start = || {
        Move::new(Buttons::START, TAP, 2 * HOLD).play(&mut fork);
        outcomes(&fork).is_some()
    };
    outcomes(console).is_some() && !answers_after_start() && answers_after_start()
}

/// Whether Start or A leads to another screen. A menu is left by one of them.
pub(super) fn can_be_left(console: &Console) -> bool {
    let after = |button: Buttons| {
        let mut fork = console.clone();
        Move::new(button, TAP, LONGEST_HOLD).play(&mut fork);
        fork.picture()
    };
    let untouched = after(Buttons::NONE);
    [Buttons::START, Buttons::A].into_iter().any(|button| {
        let pressed = after(button);
        let pairs = pressed.pixels().iter().zip(untouched.pixels());
        pairs.filter(|(a, b)| a != b).count() * NEW_SCREEN > untouched.pixels().len()
    })
}
