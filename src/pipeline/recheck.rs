//! What a libretro core's jump is checked against, since there is no second core to agree with it.

use crate::explore::SafeState;
use crate::machine::{Buttons, Console};
use crate::observe::marker::{self, Marker};
use crate::results::doubts::{self, Doubt};

pub(super) fn doubts(safe: &SafeState) -> Vec<Doubt> {
    let (console, apex) = (&safe.stage.console, safe.player.held.plateau().1);
    let is_scroll_shown = || marker::is_scroll_shown(console, safe.player.button, apex);
    let is_confirmed = console
        .figure::<Marker>()
        .map_or_else(is_scroll_shown, Marker::is_confirmed);
    [
        (!is_confirmed).then_some(doubts::PICTURE_DISAGREES.raise()),
        (!replays(safe)).then_some(doubts::CORE_INEXACT.raise()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Whether a jump leaves the same RAM after a load as it does when the core has just run on.
fn replays(safe: &SafeState) -> bool {
    let jump = |mut console: Console| {
        console.hold(safe.player.button, safe.player.held.landing());
        console
    };
    let mut running = safe.stage.origin.clone();
    running.emulate_every_frame();
    running.hold(Buttons::NONE, safe.stage.lead_in.len());
    let saved = running.clone();
    let (ran_on, loaded) = (jump(running), jump(saved));
    ran_on.memory().eq(loaded.memory())
}
