//! Jumping in several places. A ceiling silently shortens a jump, so one place proves nothing.

use std::cmp::Reverse;

use super::{Move, SafeState};
use crate::arcs::JumpArc;
use crate::emulator::{Buttons, Console, Frame};
use crate::trials::{self, Player, Stage};

/// The sub-pixel that a jump starts on can move its peak by this much.
pub(super) const SAME_PEAK: i32 = 1;
/// Places nearer than a tile of scenery may be under the same block.
const APART: i32 = 16;

/// A player slides or falls for a while after a walk.
pub(super) const SETTLE_FRAMES: usize = 30;
const SETTLE_TRIES: usize = 3;

/// Walks tried: at least the first number, and up to the second while there is doubt.
const BRIEF: (usize, usize) = (2, 28);
const THOROUGH: (usize, usize) = (12, 40);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Separate places agree, and none gave a higher jump.
    Agreed,
    /// No other place could be reached.
    Alone,
    /// Places agree, but on a rise that stops as if it hit something.
    Abrupt,
    /// Places disagree.
    Disputed,
}

struct Place {
    console: Console,
    /// In the world, as far as the scroll tells.
    at: (u8, u8),
    peak: i32,
    air_frames: usize,
    level: i32,
    abrupt: bool,
    walks_tried: usize,
}

impl Place {
    fn new(stage: &Stage, player: &Player) -> Place {
        let rect = player.rect();
        let scroll = stage.console.frame().scroll[Frame::band_at(rect.bottom - 1)].unwrap_or_default();
        let arc = &player.held;
        Place {
            console: stage.origin.clone(),
            at: (scroll.x.wrapping_add(((rect.left + rect.right) / 2) as u8), scroll.y.wrapping_add(rect.bottom as u8)),
            peak: arc.peak(),
            air_frames: arc.air_frames(),
            level: arc.level(),
            abrupt: stops_abruptly(arc),
            walks_tried: 0,
        }
    }

    fn distance(&self, other: &Place) -> i32 {
        let gap = |a: u8, b: u8| i32::from(a.wrapping_sub(b) as i8).abs();
        gap(self.at.0, other.at.0).max(gap(self.at.1, other.at.1))
    }

    fn agrees(&self, other: &Place) -> bool {
        (self.peak - other.peak).abs() <= SAME_PEAK
    }
}

/// A free rise slows to a stop, so its last full steps are short beside its longest.
fn stops_abruptly(arc: &JumpArc) -> bool {
    let rise: Vec<i32> =
        arc.airborne().take_while(|&(frame, _)| frame <= arc.plateau().0).map(|(_, height)| height).collect();
    let steps: Vec<i32> = rise.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0).collect();
    let longest = steps.iter().copied().max().unwrap_or(0);
    match steps.as_slice() {
        [.., a, b, _] => a + b >= 4 && (a + b) * 5 >= longest * 4,
        _ => true,
    }
}

/// The ways to leave a place, in the order tried: walks, then jumps over what blocks a walk.
fn walk(number: usize, jump: Buttons) -> Option<Vec<Move>> {
    let direction = [Buttons::RIGHT, Buttons::LEFT][number % 2];
    let step = |frames: usize| Move::new(direction, frames, 0);
    let leap = |frames: usize| Move::new(direction.and(jump), frames, 0);
    let walks = [
        vec![step(24)],
        vec![step(64)],
        vec![leap(36), step(16)],
        vec![step(12)],
        vec![step(130)],
        vec![step(40), leap(40), step(30)],
    ];
    walks.into_iter().nth(number / 2)
}

/// The place at the end of a walk, once the player is at rest there.
fn visit(mut console: Console, moves: &[Move], like: &Player) -> Option<Place> {
    moves.iter().for_each(|step| step.play(&mut console));
    for _ in 0..SETTLE_TRIES {
        console.hold(Buttons::NONE, SETTLE_FRAMES);
        let mut stage = Stage::new(console.clone());
        match trials::find_player(&mut stage, like.button) {
            // A player who is still sliding might get a running jump.
            Ok(player) if player.standing && (like.sliding || !player.sliding) => {
                let straight =
                    player.drift <= like.drift + APART / 2 && player.held.takeoff <= like.held.takeoff + trials::TAP;
                return straight.then(|| Place::new(&stage, &player));
            }
            _ => {}
        }
    }
    None
}

/// A better state to measure from, if there is one, and the verdict on the best.
pub(super) fn survey(safe: &SafeState, thorough: bool) -> (Option<Console>, Verdict) {
    let (fewest, most) = if thorough { THOROUGH } else { BRIEF };
    let mut places = vec![Place::new(&safe.stage, &safe.player)];
    for tried in 0..if safe.walks || safe.player.sliding { most } else { 0 } {
        let (best, verdict) = judge(&places);
        if tried >= fewest && verdict == Verdict::Agreed && places[best].level == 0 {
            break;
        }
        // Look around the highest jump, since clear air is likeliest beside clear air, but spread out too.
        let highest = places.iter().map(|place| place.peak).max().unwrap_or(0);
        let open = places.iter_mut().filter(|place| walk(place.walks_tried, safe.player.button).is_some());
        let urge = |place: &&mut Place| place.walks_tried / 2 + usize::from(highest - place.peak > SAME_PEAK);
        let Some(from) = open.min_by_key(urge) else { break };
        let moves = walk(from.walks_tried, safe.player.button).unwrap_or_default();
        from.walks_tried += 1;
        if let Some(place) = visit(from.console.clone(), &moves, &safe.player)
            && !places.iter().any(|known| known.distance(&place) < APART / 4 && known.agrees(&place))
        {
            places.push(place);
        }
    }
    let (best, verdict) = judge(&places);
    ((best != 0).then(|| places.swap_remove(best).console), verdict)
}

/// The best place so far, by its index, and how sure that is.
fn judge(places: &[Place]) -> (usize, Verdict) {
    let confirmed = |place: &&Place| places.iter().any(|other| other.agrees(place) && other.distance(place) >= APART);
    let highest = places.iter().max_by_key(|place| place.peak).unwrap_or(&places[0]);
    let (standard, verdict) = match places.iter().filter(confirmed).max_by_key(|place| place.peak) {
        None if places.iter().all(|place| place.distance(&places[0]) < APART) => (highest, Verdict::Alone),
        None => (highest, Verdict::Disputed),
        Some(agreed) if highest.peak - agreed.peak <= 2 * SAME_PEAK => {
            (agreed, if agreed.abrupt { Verdict::Abrupt } else { Verdict::Agreed })
        }
        // One higher jump is the only clear air if the others hit something, and otherwise a spring or an enemy.
        Some(agreed) => (if agreed.abrupt { highest } else { agreed }, Verdict::Disputed),
    };
    // An enemy can disturb a fall, so the best arc is the one that most others repeat.
    let same = |a: &Place, b: &Place| a.agrees(b) && a.level == b.level && a.air_frames.abs_diff(b.air_frames) <= 2;
    let merit = |&(at, place): &(usize, &Place)| {
        let repeated = places.iter().filter(|other| same(place, other)).count();
        (place.level == 0, repeated.min(2), at == 0, repeated, Reverse(place.console.age()))
    };
    let best = places.iter().enumerate().filter(|(_, place)| place.agrees(standard)).max_by_key(merit);
    (best.map_or(0, |(at, _)| at), verdict)
}
