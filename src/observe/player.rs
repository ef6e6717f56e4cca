//! Finding the player: the track that jumps with the press and stands still without it.

use std::cmp::Reverse;

use super::sprites::Sight;
use super::stage::Stage;
use crate::machine::{Buttons, Console, Rect};
use crate::model::arcs::{JumpArc, MIN_RISE};
use crate::model::flight::Flight;
use crate::observe::sprites;
use crate::observe::sprites::ruler::Ruler;
use crate::observe::sprites::tracks::{Followed, Sighting, Track};

/// The paper's longest hold, which is also how long it waits afterwards.
pub(crate) const LONGEST_HOLD: usize = 120;

/// A short press that even a game with wind-up or skipped frames notices.
pub(crate) const TAP: usize = 4;

/// How long a walk is watched, to see what it moves.
pub(crate) const WALK_FRAMES: usize = 40;

/// Nearly every character has answered the pad by this frame: it has left the ground, or turned round and begun to walk.
pub(crate) const REACTION_FRAMES: usize = 24;
/// Nothing that waits longer is taken for a jump.
pub(crate) const LONGEST_WIND_UP: usize = 48;

/// A character's position changes at least this often on its way. A menu's cursor, a flag or a speed gets there in fewer.
pub(crate) const FEWEST_STEPS: usize = 4;

/// The films grow through these lengths until the jump has landed.
const FILM_LENGTHS: [usize; 7] = [
    REACTION_FRAMES,
    LONGEST_WIND_UP,
    64,
    96,
    150,
    200,
    2 * LONGEST_HOLD + 60,
];

/// The control has to stand still until this long after the take-off. It may die later.
const STILL_FRAMES: usize = 8;

/// Why a press showed no jump, from the least promising to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Miss {
    #[error("no number in RAM rises with the press and moves the picture when it is written")]
    Unlocated,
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
    pub sight: Sight,
    /// The jump with the button held throughout.
    pub held: JumpArc,
    pub tapped: Flight,
    /// How far sideways of the control the held jump strays, for a third of its time or more.
    pub drift: i32,
    /// Without the press it keeps its height. If not, heights are from where the press found it.
    pub standing: bool,
    /// Without the press it moves sideways.
    pub sliding: bool,
}

impl Player {
    /// On screen, before the press.
    pub(crate) fn rect(&self) -> Rect {
        self.sight.track().rest.blob.rect
    }
}

struct Candidate {
    track: usize,
    ruler: Ruler,
    held: Flight,
    tapped: Flight,
    standing: bool,
    /// When the camera follows the jump, a score drawn over the playfield seems to jump too. But it
    /// neither moves on screen nor changes pose. Of the rest, a companion or a gauge leaves the
    /// ground later or is smaller.
    rank: (bool, bool, bool, Reverse<usize>, usize),
}

impl Candidate {
    fn new(
        track: usize,
        idle: &Track,
        held: &Track,
        tapped: &Track,
        stage: &Stage,
    ) -> Result<Candidate, Miss> {
        let mut ruler = Ruler::new(idle, stage.console.hardware.display_delay);
        let (held_heights, tapped_heights) = (ruler.measure(held), ruler.measure(tapped));
        let idle_heights = ruler.clone().measure(idle);
        let flights = (
            Flight::read(&held_heights, LONGEST_HOLD),
            Flight::read(&tapped_heights, TAP),
        );
        let takeoff = [&flights.0, &flights.1]
            .into_iter()
            .filter_map(Flight::takeoff)
            .min();

        let watched = takeoff.map_or(idle_heights.len(), |takeoff| takeoff + STILL_FRAMES);
        let left_alone: Vec<i32> = idle_heights
            .iter()
            .take(watched)
            .flatten()
            .copied()
            .collect();
        let standing =
            !left_alone.is_empty() && left_alone.iter().all(|height| height.abs() < MIN_RISE);
        if !standing {
            let mut pairs = held_heights.iter().zip(&idle_heights).take(watched);
            if !pairs.any(|(held, idle)| {
                held.zip(*idle)
                    .is_some_and(|(held, idle)| held - idle >= MIN_RISE)
            }) {
                return Err(Miss::NothingRises);
            }
            takeoff.ok_or(Miss::NotStill)?;
        }
        let takeoff = takeoff
            .filter(|&takeoff| takeoff < stage.patience)
            .ok_or(Miss::NothingRises)?;

        let rest = &held.rest.blob;
        let blobs = || {
            held.sightings
                .iter()
                .flatten()
                .map(|sighting| &sighting.blob)
        };
        let moves = blobs().any(|blob| rest.rect.bottom - blob.rect.bottom >= MIN_RISE);
        let acts = blobs().any(|blob| blob.pose != rest.pose);
        let rank = (
            standing,
            moves,
            moves || acts,
            Reverse(takeoff / STILL_FRAMES),
            rest.sprites.len(),
        );
        Ok(Candidate {
            track,
            ruler,
            held: flights.0,
            tapped: flights.1,
            standing,
            rank,
        })
    }

    /// In a few games a release leaves the player hanging, and only a held jump comes back down.
    fn jumped(&self, button: Buttons) -> bool {
        let Some(held) = self.held.arc() else {
            return false;
        };
        let returns_while_held =
            held.level() == 0 && held.landing() < LONGEST_HOLD && !button.has(Buttons::UP);
        returns_while_held || falls(&self.tapped).or(falls(&self.held)) == Some(true)
    }

    /// A ladder or a walk up the screen also rises and comes to rest, but a tap of it never falls.
    fn climbs(&self) -> bool {
        falls(&self.tapped) == Some(false) && falls(&self.held) != Some(true)
    }
}

/// `None` until it has come to rest.
fn falls(flight: &Flight) -> Option<bool> {
    flight.arc().map(|arc| arc.peak() - arc.level() >= MIN_RISE)
}

/// The same jump from another state.
pub(crate) fn find_again(console: Console, like: &Player) -> Option<(Stage, Player)> {
    let mut stage = Stage::new(console);
    if like.tapped.takeoff().unwrap_or(like.held.takeoff) + TAP >= REACTION_FRAMES {
        stage.patience = LONGEST_WIND_UP;
    }
    let player = find(&mut stage, like.button).ok()?;
    Some((stage, player))
}

pub(crate) fn find(stage: &mut Stage, button: Buttons) -> Result<Player, Miss> {
    let (mut held, mut tapped) = (stage.take(button, LONGEST_HOLD), stage.take(button, TAP));
    let (patience, mut followed) = (stage.patience, None);
    for length in FILM_LENGTHS
        .into_iter()
        .filter(|&length| length >= patience)
    {
        let (control, held) = stage.control.beside(&mut held, length);
        // A jump that charges may show nothing until the button comes up.
        let mut is_charged =
            || patience == LONGEST_WIND_UP && sprites::differ(control, tapped.film(length));
        if !(sprites::differ(control, held) || is_charged()) {
            return Err(Miss::NoReaction);
        }
        let tapped = tapped.film(length.min(FILM_LENGTHS[4]));
        let earlier = followed.take();
        let followed = followed.insert(Followed::new(
            [control, held, tapped],
            &stage.lead_in,
            earlier,
        ));
        let [idle, held, tapped] = followed.tracks();
        let (mut candidates, mut miss) = (Vec::new(), Miss::NothingRises);
        for track in 0..idle.len() {
            match Candidate::new(track, &idle[track], &held[track], &tapped[track], stage) {
                Ok(candidate) => candidates.push(candidate),
                Err(why) => miss = miss.max(why),
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.rank));
        let best = candidates.first().ok_or(miss)?;
        if length >= FILM_LENGTHS[3] && candidates.iter().all(Candidate::climbs) {
            break;
        }
        let last = Some(&length) == FILM_LENGTHS.last();
        if (best.jumped(button) || last)
            && let Some(found) = candidates.into_iter().find(|it| it.jumped(button))
            && let Flight::Landed(arc) = found.held
        {
            let pairs = held[found.track]
                .sightings
                .iter()
                .zip(&idle[found.track].sightings)
                .take(arc.landing());
            // The control may itself be carried along or knocked aside, or run into what the jump clears.
            let rest = idle[found.track].rest.x();
            let early = idle[found.track].sightings[STILL_FRAMES - 1]
                .as_ref()
                .map_or(0, |then| then.x() - rest);
            let stray = |frame: i32, a: &Sighting, b: &Sighting| {
                let straight_on = rest + early * frame / STILL_FRAMES as i32;
                [b.x(), rest, straight_on]
                    .into_iter()
                    .map(|x| (a.x() - x).abs())
                    .min()
            };
            let mut strays: Vec<i32> = (1..)
                .zip(pairs)
                .filter_map(|(frame, (a, b))| stray(frame, a.as_ref()?, b.as_ref()?))
                .collect();
            strays.sort_unstable();
            let drift = strays.get(strays.len() * 2 / 3).copied().unwrap_or(0);
            let tracker = followed.tracker_of(found.track);
            let idle = &idle[found.track];
            let mut at_first = idle.sightings.iter().take(STILL_FRAMES).flatten();
            let sliding = at_first
                .any(|now| now.blob.pose == idle.rest.blob.pose && now.x() != idle.rest.x());
            let Candidate {
                ruler,
                tapped,
                standing,
                ..
            } = found;
            return Ok(Player {
                button,
                sight: Sight { tracker, ruler },
                held: arc,
                tapped,
                drift,
                standing,
                sliding,
            });
        }
    }
    Err(Miss::NeverLands)
}
