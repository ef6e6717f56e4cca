//! Telling a jump from the other things that rise on a press and come down.

use crate::machine::Buttons;
use crate::model::arcs::stops_abruptly;
use crate::model::arcs::{JumpArc, MIN_RISE, Motion};
use crate::observe::player::LONGEST_HOLD;
use crate::observe::player::Player;
use crate::observe::player::TAP;
use crate::observe::probe::Probe;
use crate::observe::stage::Stage;

/// This many lifts in a row, with no ground between, are taken for no limit.
const ENDLESS_LIFTS: usize = 5;

/// A standing jump goes straight up. Its poses can shift its middle by this much.
pub(super) const WIDEST_DRIFT: i32 = 8;
/// A swap of places or a teleport moves further in a frame than any jump: this is a screen in a quarter of a second.
const LONGEST_STEP: i32 = 16;
/// Less is a recoil or a nod.
pub(super) const LOWEST_JUMP: i32 = 8;
const SHORTEST_JUMP: usize = 8;
/// Even a jump that gathers speed has passed `LOWEST_JUMP` in half this many frames.
const SLOWEST_START: usize = 16;

/// How far a flight has to sink before it counts as falling.
const SAG: i32 = 6;

/// What the press does, and for anything but a jump, how it differs. `None` if the state can't tell.
pub(super) fn classify(stage: &Stage, player: &Player, walks: bool) -> Option<(Motion, &'static str)> {
    let held = &player.held;
    let mut airborne = held.airborne().map(|(_, height)| height).collect::<Vec<i32>>();
    airborne.insert(0, 0);
    let teleports =
        held.heights.windows(2).any(|pair| pair[0].zip(pair[1]).is_some_and(|(a, b)| (a - b).abs() > LONGEST_STEP));
    if teleports || held.peak() < LOWEST_JUMP || held.air_frames() < SHORTEST_JUMP {
        return None;
    }
    if player.tapped.takeoff().is_some_and(|tapped| tapped >= TAP && held.takeoff >= tapped + 2 * TAP) {
        return player.standing.then_some((Motion::Other, "charges while held, and jumps when let go"));
    }
    // An attack's pose can put a figure most of the way up in one frame, which no take-off does.
    if airborne.get(1).is_some_and(|first| first * 4 >= held.peak() * 3) {
        return None;
    }
    let stays_up = held.airborne().any(|(frame, height)| frame >= LONGEST_HOLD - 1 && held.peak() - height <= SAG);
    let lifts = lifts_in_the_air(stage, player);
    let grounded = player.standing && !falls_through(stage, player);
    // Thrust gathers speed for as long as it lasts, while a flap is at its fastest at once.
    let thrusts = stays_up || airborne.get(TAP).is_some_and(|early| early * 12 < held.peak());
    // Where the screen scrolls by itself, something may end the flight before the count is full.
    let flaps =
        if walks { lifts >= ENDLESS_LIFTS && !grounded } else { lifts >= 2 || climbs_by_tapping(stage, player) };
    match () {
        () if thrusts && lifts >= ENDLESS_LIFTS || stays_up && lifts > 0 => {
            Some((Motion::Jetpack, "lifts the character for as long as it is held, in the air too"))
        }
        () if flaps && player.drift <= WIDEST_DRIFT => {
            Some((Motion::Flap, "flaps, and every press in the air flaps again"))
        }
        () if !grounded => None,
        () if player.button.and(Buttons::UP) == player.button && could_be_a_walk(held) => None,
        () if stays_up => Some((Motion::Other, "lifts the character and keeps it up while held")),
        () if drifts(held) => None,
        () if player.drift > WIDEST_DRIFT => Some((Motion::Other, "sends the character sideways as well as up")),
        () => Some((Motion::Jump, "")),
    }
}

/// Up also walks, climbs and moves cursors. Those stay where they got to, or something stops them dead.
fn could_be_a_walk(arc: &JumpArc) -> bool {
    stops_abruptly(arc.rise()) || arc.peak() - arc.level() < MIN_RISE
}

/// Scenery that floats by can seem to stand still at first, and then to rise with the press.
fn drifts(arc: &JumpArc) -> bool {
    !arc.airborne().any(|(frame, height)| frame < arc.takeoff + SLOWEST_START && height >= LOWEST_JUMP)
}

/// Whether quick taps go higher than a double jump could. This takes a fraction of the time that
/// counting lifts does, so it can finish before an obstacle arrives.
fn climbs_by_tapping(stage: &Stage, player: &Player) -> bool {
    let (mut probe, beyond) = (Probe::new(stage, player), 2 * player.held.peak() + LOWEST_JUMP);
    (0..2 * player.held.air_frames()).any(|frame| {
        probe.step(player.button.when(frame % (2 * TAP) < TAP));
        probe.seen_height() > beyond
    })
}

/// There was no floor under where the player hung.
fn falls_through(stage: &Stage, player: &Player) -> bool {
    const FRAMES: usize = 16;
    const DEPTH: i32 = 12;
    let (mut probe, hold) = (Probe::new(stage, player), player.held.plateau().0.max(TAP));
    while probe.frames() < player.held.landing() + FRAMES {
        probe.step(player.button.when(probe.frames() < hold));
        if probe.frames() > hold && probe.frames().is_multiple_of(TAP) && probe.seen_height() <= -DEPTH {
            return true;
        }
    }
    false
}

/// How many times in a row a press in mid-fall lifts the player again, up to `ENDLESS_LIFTS`.
fn lifts_in_the_air(stage: &Stage, player: &Player) -> usize {
    const PATIENCE: usize = 90;
    let mut probe = Probe::new(stage, player);
    // Up, but not so far that a jetpack leaves the screen.
    let high_enough = player.held.airborne().find(|&(_, height)| height >= player.held.peak().min(48));
    (0..high_enough.map_or(TAP, |(frame, _)| frame + 1)).for_each(|_| _ = probe.step(player.button));
    let (mut top, mut level) = (probe.seen_height(), None);
    for lifts in 0..ENDLESS_LIFTS {
        // Every press comes at the same level, so that the flight neither climbs nor sinks.
        let sagged = (0..PATIENCE).any(|frame| {
            let before = probe.seen_height();
            probe.step(Buttons::NONE);
            top = top.max(probe.seen_height());
            frame >= 2 && probe.seen_height() < before && probe.seen_height() <= level.unwrap_or(top - SAG.min(top / 3))
        });
        let level = *level.get_or_insert(probe.seen_height());
        let mut lowest = probe.seen_height();
        let lifted = sagged
            && (0..PATIENCE).any(|_| {
                probe.step(player.button);
                lowest = lowest.min(probe.seen_height());
                lowest < MIN_RISE || probe.seen_height() >= level.max(lowest) + MIN_RISE
            });
        // A press that waited for the ground, or for a platform, is a buffered jump.
        if !lifted || lowest < MIN_RISE || lowest == player.held.level() {
            return lifts;
        }
    }
    ENDLESS_LIFTS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_that_eases_to_a_stop_is_a_walk_unless_it_comes_down() {
        let arc = |heights: &[i32]| JumpArc { heights: heights.iter().copied().map(Some).collect(), takeoff: 0 };
        assert!(could_be_a_walk(&arc(&[5, 9, 12, 14, 15, 16, 16])));
        assert!(!could_be_a_walk(&arc(&[5, 9, 12, 14, 15, 16, 16, 15, 12, 7, 0])));
    }
}
