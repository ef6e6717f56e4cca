//! Whether the pad steers something, which tells play from a demo, a menu or a pause.

use super::motion::{WIDEST_DRIFT, is_arched};
use crate::machine::{Buttons, Frame, Rect};
use crate::model::arcs::{BLOCK, JumpArc, LOWEST_JUMP, MIN_RISE, TILE, stops_abruptly};
use crate::model::flight::Flight;
use crate::observe::player::{FEWEST_STEPS, LONGEST_HOLD, TAP, WALK_FRAMES};
use crate::observe::sprites;
use crate::observe::sprites::ruler::Ruler;
use crate::observe::sprites::tracks::{Followed, Sighting, Track, Tracker};
use crate::observe::stage::Stage;

/// Long enough for two bounces.
const IDLE_FRAMES: usize = 220;

pub(super) struct Steered {
    /// On screen, at the stage.
    pub rect: Rect,
    tracker: Tracker,
}

/// The figures that Left or Right move, the largest first.
pub(super) fn steered(stage: &mut Stage) -> Vec<Steered> {
    let mut found = Vec::new();
    for (direction, sign) in [(Buttons::RIGHT, 1), (Buttons::LEFT, -1)] {
        let (mut walk, mut tap) = (
            stage.take(direction, WALK_FRAMES),
            stage.take(direction, TAP),
        );
        let (control, walk) = stage.control.beside(&mut walk, WALK_FRAMES);
        if !sprites::differ(control, walk) {
            continue;
        }
        let tap = tap.film(WALK_FRAMES);
        let followed = Followed::new([control, walk, tap], &stage.lead_in, None);
        let [idle, walk, tap] = followed.tracks();
        for track in (0..idle.len()).filter(|&at| is_steered(&idle[at], &walk[at], &tap[at], sign))
        {
            let tracker = followed.tracker_of(track);
            found.push(Steered {
                rect: idle[track].rest.blob.rect,
                tracker,
            });
        }
        if !found.is_empty() {
            break;
        }
    }
    found.sort_by_key(|figure| std::cmp::Reverse(figure.tracker.tracks[0].rest.blob.sprites.len()));
    found
}

fn is_steered(idle: &Track, walk: &Track, tap: &Track, sign: i32) -> bool {
    let gains = |track: &Track| -> Vec<i32> {
        let pairs = track.sightings.iter().zip(&idle.sightings);
        pairs
            .filter_map(|(moved, idle)| Some(sign * (moved.as_ref()?.x() - idle.as_ref()?.x())))
            .collect()
    };
    let (mut reached, mut positions, mut longest_stride) = (0, 0, 0);
    for gain in gains(walk).into_iter().filter(|&gain| gain > 0) {
        if gain > reached {
            (longest_stride, positions, reached) =
                (longest_stride.max(gain - reached), positions + 1, gain);
        }
    }
    // A piece that falls by itself is no cursor, even if it moves a whole block at a time.
    let falls = idle.rest.base() - idle.last_seen().base() >= TILE;
    let walks = positions > FEWEST_STEPS && longest_stride < TILE;
    let shifts = falls && positions >= 2 && longest_stride <= BLOCK;
    // A cursor that glides to the next choice goes as far for a tap as for a long press.
    (walks || shifts) && reached > gains(tap).into_iter().max().unwrap_or(0) + MIN_RISE
}

impl Steered {
    /// Whether the button takes it straight up to a height where it stays, even after the release.
    pub(super) fn levitates(&self, stage: &mut Stage, button: Buttons) -> bool {
        let idle = self
            .tracker
            .watched(stage.control.film(IDLE_FRAMES))
            .tracks
            .remove(0);
        let held = self
            .tracker
            .watched(stage.take(button, LONGEST_HOLD).film(IDLE_FRAMES))
            .tracks
            .remove(0);
        let rise = |track: &Track| track.last_seen().base() - track.rest.base();
        let mut released = held.sightings[LONGEST_HOLD..].iter().flatten().peekable();
        // A marker that the press sends elsewhere gets there at once, and a jump onto a ledge overshoots it.
        let mut levels: Vec<i32> = held
            .sightings
            .iter()
            .flatten()
            .map(Sighting::base)
            .collect();
        levels.dedup();
        rise(&idle).abs() < MIN_RISE
            && levels
                .iter()
                .all(|level| level - held.last_seen().base() < MIN_RISE)
            && levels.len() > FEWEST_STEPS
            && levels
                .windows(2)
                .all(|pair| (pair[1] - pair[0]).abs() < TILE)
            && rise(&held) >= LOWEST_JUMP
            && (held.last_seen().x() - held.rest.x()).abs() <= WIDEST_DRIFT
            && released.peek().is_some()
            && released.all(|now| (now.base() - held.last_seen().base()).abs() < MIN_RISE)
    }

    /// Whether a press takes this very figure up by a jump's height, and it then comes down by itself. A shot, a pose
    /// and a walk up the screen don't.
    pub(super) fn hops(&self, stage: &mut Stage, button: Buttons) -> bool {
        let track = |film: &[Frame]| self.tracker.watched(film).tracks.remove(0);
        let idle = track(stage.control.film(LONGEST_HOLD));
        let walks_down = |stage: &Stage| {
            let pressed = track(stage.take(Buttons::DOWN, WALK_FRAMES).film(WALK_FRAMES));
            let then = idle.sightings[..WALK_FRAMES]
                .iter()
                .flatten()
                .last()
                .unwrap_or(&idle.rest);
            then.base() - pressed.last_seen().base() >= LOWEST_JUMP
        };
        if button.has(Buttons::UP) && walks_down(stage) {
            return false;
        }
        [TAP, WALK_FRAMES].into_iter().all(|hold| {
            let pressed = track(stage.take(button, hold).film(LONGEST_HOLD));
            let pairs = pressed.sightings.iter().zip(&idle.sightings);
            let mut gains: Vec<i32> = pairs
                .filter_map(|(a, b)| Some(a.as_ref()?.base() - b.as_ref()?.base()))
                .collect();
            gains.dedup();
            let peak = gains.iter().copied().max().unwrap_or(0);
            let fall = &gains[gains.iter().position(|&gain| gain == peak).unwrap_or(0)..];
            let is_halfway = |gain: &i32| (MIN_RISE..=peak - MIN_RISE).contains(gain);
            let least = if hold == TAP {
                2 * MIN_RISE
            } else {
                LOWEST_JUMP
            };
            peak >= least
                && fall.iter().any(is_halfway)
                && fall.iter().any(|&gain| gain <= peak - least)
        })
    }

    /// The times that it leaves the ground with no button down.
    pub(super) fn bounces(&self, stage: &mut Stage) -> Vec<JumpArc> {
        let idle = self
            .tracker
            .watched(stage.control.film(IDLE_FRAMES))
            .tracks
            .remove(0);
        let mut heights: Vec<i32> = Ruler::new(&idle, stage.console.hardware.display_delay)
            .measure(&idle)
            .into_iter()
            .flatten()
            .collect();
        let floor = heights.iter().copied().min().unwrap_or(0);
        let mut bounces = Vec::new();
        while let Some(near) = heights
            .iter()
            .position(|&height| height - floor < LOWEST_JUMP / 2)
        {
            let low = near
                + heights[near..]
                    .windows(2)
                    .take_while(|pair| pair[1] < pair[0])
                    .count();
            let from_low: Vec<Option<i32>> = heights[low..]
                .iter()
                .map(|height| Some(height - heights[low]))
                .collect();
            let Flight::Landed(arc) = Flight::read(&from_low, 0) else {
                break;
            };
            heights.drain(..low + arc.landing().max(1));
            bounces.extend(Some(arc).filter(|arc| {
                arc.peak() - arc.level() >= LOWEST_JUMP
                    && !stops_abruptly(arc.rise())
                    && is_arched(arc)
            }));
        }
        bounces
    }
}
