//! Coyote time's counter and its length. Its movie walks off a ledge, and presses the button on the last tick that jumps.

use super::Session;
use super::moves::rewound;
use super::play::Play;
use crate::machine::{Address, Buttons};
use crate::measure::coyote::LOOK_BACK;
use crate::model::Constant;
use crate::observe::code::constants::{Update, patched};
use crate::observe::probe::Probe;
use crate::observe::ram::Variable;

/// The end of the movie, if there is one. It has a frame for each tick, so a game with a slower clock proves nothing.
pub(super) fn play(session: &Session) -> Option<Play> {
    let shown = &session.movie("coyote")?;
    // The player is still on the ledge then.
    let age = shown.log[0]
        .age
        .saturating_sub(LOOK_BACK)
        .max(session.home.console.age());
    let history = shown.console.history();
    let buttons = history
        .get(age..)?
        .iter()
        .map(|input| input.pads[0])
        .collect();
    Some(Play::upward(rewound(session, shown, age)?, buttons))
}

/// The tick on which the button last goes down.
fn press(play: &Play) -> Option<usize> {
    let button = play.from.subject.button;
    let goes_down = |pair: &[Buttons]| !pair[0].has(button) && pair[1].has(button);
    Some(play.buttons.windows(2).rposition(goes_down)? + 1)
}

/// What the byte gains on each of the two ticks before the press, if that is 1 or -1.
pub(super) fn step(play: &Play, address: Address) -> Option<i32> {
    let mut probe = play.until(play.from.mark(), press(play)?.checked_sub(2)?);
    let mut gain = || {
        let (was, next) = (probe.console.peek(address), probe.ticks() + 1);
        probe = play.until(probe.clone(), next);
        i32::from(probe.console.peek(address).wrapping_sub(was) as i8)
    };
    let gains = [gain(), gain()];
    (gains == [1; 2] || gains == [-1; 2]).then_some(gains[0])
}

/// The byte of ROM that, one less, stops that press from jumping, and, one more, lets a later press jump.
pub(super) fn length(play: &Play, address: Address) -> Option<Constant> {
    let press = press(play)?;
    let mut late = play.clone();
    late.buttons
        .insert(press, play.buttons[press.checked_sub(1)?]);
    let jumps = |play: &Play, probe: Probe| {
        let speeds = play.speeds(probe, usize::MAX);
        speeds[press..].iter().any(|speed| speed.1 > 0.0)
    };
    if !jumps(play, play.from.mark()) || jumps(&late, play.from.mark()) {
        return None;
    }
    let is_the_length = |count: &Constant| {
        let with = |by: f64| patched(count, count.value + by, &play.from);
        with(-1.0).is_some_and(|probe| !jumps(play, probe))
            && with(1.0).is_some_and(|probe| jumps(&late, probe))
    };
    // It is loaded on the ground, or else compared at the press.
    [0, press].into_iter().find_map(|tick| {
        let before = play.until(play.from.mark(), tick);
        let update = Update::of(
            &before,
            play.buttons[tick],
            &Variable::byte(address, 1),
            "coyote_counter",
        )?;
        update
            .counts("coyote_ticks")
            .into_iter()
            .find(is_the_length)
    })
}
