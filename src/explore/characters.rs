//! The choices of a character-select screen. Before each press that confirms something on the way into play, the cursor
//! is moved wherever it goes, and the rest of the way is played from there.

use super::{Finding, Move, SafeState, Verdict, after_start, inspect, settle};
use crate::machine::{Buttons, Console, Input};
use crate::model::arcs::{JumpArc, SAME_PEAK};
use crate::observe::player::REACTION_FRAMES;
use crate::observe::player::{Player, TAP};

const CONFIRMS: [Buttons; 3] = [Buttons::START, Buttons::A, Buttons::B];
/// In reading order, which numbers the characters.
const CURSOR: [Buttons; 5] = [
    Buttons::RIGHT,
    Buttons::DOWN,
    Buttons::SELECT,
    Buttons::LEFT,
    Buttons::UP,
];
/// Time for a cursor to slide, or a carousel to turn.
const STEP_FRAMES: usize = TAP + REACTION_FRAMES;
const MOST_STEPS: usize = 7;
/// Cursor positions that are tried on one screen, and screens on which any are.
const MOST_CHOICES: usize = 16;
const MOST_SCREENS: usize = 8;
/// Pictures that stand for a position, a few frames apart since cursors blink.
const GLANCES: usize = 4;

/// A safe state for each choice whose sprites jump otherwise than `first` and those before it.
pub(crate) fn others(first: &SafeState) -> Vec<SafeState> {
    let history = first.stage.origin.history();
    let way = &history[..history
        .iter()
        .position(|input| input.write.is_some())
        .unwrap_or(history.len())];
    let (mut console, mut found, mut screens) =
        (first.stage.origin.restarted(), Vec::<SafeState>::new(), 0);
    let button = Some(first.player.button);
    for (frame, &input) in way.iter().enumerate() {
        let was = frame
            .checked_sub(1)
            .map_or(Buttons::NONE, |before| way[before].pads[0]);
        let confirms = CONFIRMS
            .iter()
            .any(|&button| input.pads[0].has(button) && !was.has(button));
        let choices = if confirms {
            choices(&console)
        } else {
            Vec::new()
        };
        if !choices.is_empty() {
            // In play the pad moves the picture too, and a walk may end under a ceiling or in water.
            screens += 1;
            if screens > MOST_SCREENS
                || matches!(inspect(console.clone(), button), Finding::Jump(safe) if safe.walks)
            {
                break;
            }
        }
        for choice in choices {
            let is_new = |player: &Player| {
                std::iter::once(first)
                    .chain(&found)
                    .all(|known| seem_to_differ(&known.player, player))
            };
            found.extend(arrive(choice, &way[frame..], button, is_new));
        }
        console.play(input);
    }
    found
}

fn arrive(
    mut console: Console,
    rest: &[Input],
    button: Option<Buttons>,
    is_new: impl Fn(&Player) -> bool,
) -> Option<SafeState> {
    for &input in rest.iter() {
        console.play(input);
    }
    let Finding::Jump(safe) = after_start(&console, button) else {
        return None;
    };
    let (safe, verdict) = settle(is_new(&safe.player).then_some(*safe)?, button, false);
    // Another stage's ceiling makes another arc, but no other character.
    (is_new(&safe.player) && !matches!(verdict, Verdict::Abrupt | Verdict::Disputed))
        .then_some(safe)
}

/// By more than the fraction of a pixel that a jump leaves from could explain.
pub(crate) fn differ(a: &JumpArc, b: &JumpArc) -> bool {
    let both_level = a.level() == 0 && b.level() == 0;
    (a.peak() - b.peak()).abs() > SAME_PEAK
        || both_level && a.air_frames().abs_diff(b.air_frames()) > 2
}

fn seem_to_differ(a: &Player, b: &Player) -> bool {
    differ(&a.held, &b.held)
        || a.tapped
            .arc()
            .zip(b.tapped.arc())
            .is_some_and(|(a, b)| differ(a, b))
}

/// The screen with its cursor in each other position. All are looked at on the same frames, so that only the
/// cursor tells them apart.
fn choices(screen: &Console) -> Vec<Console> {
    let look = |console: &Console| {
        let mut console = console.clone();
        console.hold(
            Buttons::NONE,
            screen.age() + MOST_STEPS * STEP_FRAMES - console.age(),
        );
        Vec::from_iter((0..GLANCES).map(|_| {
            console.hold(Buttons::NONE, TAP + 1);
            console.picture()
        }))
    };
    let (mut seen, mut reached, mut next) = (vec![look(screen)], vec![screen.clone()], 0);
    while let Some(from) = reached.get(next).cloned() {
        for button in CURSOR {
            let mut console = from.clone();
            while reached.len() < MOST_CHOICES
                && console.age() < screen.age() + MOST_STEPS * STEP_FRAMES
            {
                Move::new(button, TAP, STEP_FRAMES - TAP).play(&mut console);
                let pictures = look(&console);
                if seen.contains(&pictures) {
                    break;
                }
                seen.push(pictures);
                reached.push(console.clone());
            }
        }
        next += 1;
    }
    reached.split_off(1)
}
