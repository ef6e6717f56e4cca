//! Finding the player: the track that jumps with the press and stands still without it.

use std::cmp::Reverse;

use super::ruler::Ruler;
use super::{LONGEST_HOLD, Stage};
use crate::arcs::{Flight, JumpArc, MIN_RISE};
use crate::emulator::{Buttons, Rect};
use crate::sprites::{self, Lens};
use crate::tracks::{Track, Watcher};

/// A short press that even a game with wind-up or skipped frames notices.
pub(crate) const TAP: usize = 4;

/// The films grow through these lengths until the jump has landed. Nothing that waits longer than
/// the first to leave the ground is taken for a jump.
const FILM_LENGTHS: [usize; 7] = [24, 48, 64, 96, 150, 200, 2 * LONGEST_HOLD + 60];

/// The control has to stand still until this long after the take-off. It may die later.
const STILL_FRAMES: usize = 8;

/// Why a press showed no jump, from the least promising to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Miss {
    #[error("the press changes nothing on screen, as on a title or pause screen")]
    NoReaction,
    #[error("the press changes the screen, but nothing that was standing there rises")]
    NothingRises,
    #[error("what the press lifts isn't standing still without it")]
    NotStill,
    #[error("what the press lifts doesn't come back down")]
    NeverLands,
}

pub(crate) struct Player {
    pub button: Buttons,
    /// Follows the player alone, from the stage on.
    pub watcher: Watcher,
    pub ruler: Ruler,
    /// The jump with the button held throughout.
    pub held: JumpArc,
    pub tapped: Flight,
    /// How far sideways of the control the held jump strays.
    pub drift: i32,
}

impl Player {
    /// On screen, before the press.
    pub(crate) fn rect(&self) -> Rect {
        self.watcher.tracks[0].rest.blob.rect
    }
}

struct Candidate {
    track: usize,
    ruler: Ruler,
    held: Flight,
    tapped: Flight,
    /// When the camera follows the jump, a score drawn over the playfield seems to jump too. But it
    /// neither moves on screen nor changes pose. Of the rest, a companion or a gauge leaves the
    /// ground later or is smaller.
    rank: (bool, bool, Reverse<usize>, usize),
}

impl Candidate {
    fn new(track: usize, idle: &Track, held: &Track, tapped: &Track) -> Result<Candidate, Miss> {
        let mut ruler = Ruler::new(idle);
        let (held_heights, tapped_heights) = (ruler.measure(held), ruler.measure(tapped));
        let idle_heights = ruler.clone().measure(idle);
        let flights = (Flight::read(&held_heights, LONGEST_HOLD), Flight::read(&tapped_heights, TAP));
        let takeoff = [&flights.0, &flights.1].into_iter().filter_map(Flight::takeoff).min();

        let watched = takeoff.map_or(idle_heights.len(), |takeoff| takeoff + STILL_FRAMES);
        let standing: Vec<i32> = idle_heights.iter().take(watched).flatten().copied().collect();
        if standing.is_empty() || standing.iter().any(|height| height.abs() >= MIN_RISE) {
            let lifted =
                held_heights.iter().zip(&idle_heights).any(|(a, b)| a.zip(*b).is_some_and(|(a, b)| a - b >= MIN_RISE));
            return Err(if lifted { Miss::NotStill } else { Miss::NothingRises });
        }
        let takeoff = takeoff.filter(|&takeoff| takeoff < FILM_LENGTHS[0]).ok_or(Miss::NothingRises)?;

        let rest = &held.rest.blob;
        let blobs = || held.sightings.iter().flatten().map(|sighting| &sighting.blob);
        let moves = blobs().any(|blob| rest.rect.bottom - blob.rect.bottom >= MIN_RISE);
        let acts = blobs().any(|blob| blob.pose != rest.pose);
        let rank = (moves, moves || acts, Reverse(takeoff / STILL_FRAMES), rest.sprites.len());
        Ok(Candidate { track, ruler, held: flights.0, tapped: flights.1, rank })
    }

    /// A ladder or a walk up the screen also rises and comes to rest, but never falls.
    fn jumped(&self) -> bool {
        let falls = |flight: &Flight| flight.arc().is_some_and(|arc| arc.peak() - arc.level() >= MIN_RISE);
        self.held.arc().is_some() && (falls(&self.held) || falls(&self.tapped))
    }
}

pub(crate) fn find(stage: &mut Stage, button: Buttons) -> Result<Player, Miss> {
    let (mut held, mut tapped) = (stage.take(button, LONGEST_HOLD), stage.take(button, TAP));
    for length in FILM_LENGTHS {
        let (control, held) = (stage.control.film(length), held.film(length));
        let tapped = tapped.film(length.min(FILM_LENGTHS[4]));
        if !sprites::differ(control, held) && !sprites::differ(control, tapped) {
            return Err(Miss::NoReaction);
        }
        let mut watcher = Watcher::new(Lens::learn(control, &[held, tapped]), &stage.lead_in);
        let [idle, held, tapped] = [control, held, tapped].map(|film| watcher.watched(film).tracks);
        let (mut candidates, mut miss) = (Vec::new(), Miss::NothingRises);
        for track in 0..idle.len() {
            match Candidate::new(track, &idle[track], &held[track], &tapped[track]) {
                Ok(candidate) => candidates.push(candidate),
                Err(why) => miss = miss.max(why),
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.rank));
        let best = candidates.first().ok_or(miss)?;
        let last = Some(&length) == FILM_LENGTHS.last();
        if (best.jumped() || last)
            && let Some(found) = candidates.into_iter().find(Candidate::jumped)
            && let Flight::Landed(arc) = found.held
        {
            let pairs = held[found.track].sightings.iter().zip(&idle[found.track].sightings).take(arc.landing());
            let drift = pairs.filter_map(|(a, b)| Some((a.as_ref()?.x() - b.as_ref()?.x()).abs())).max().unwrap_or(0);
            watcher.focus(found.track);
            return Ok(Player { button, watcher, ruler: found.ruler, held: arc, tapped: found.tapped, drift });
        }
    }
    Err(Miss::NeverLands)
}
