//! Screenshots by which a reader can see who was measured.

use crate::machine::{Buttons, Picture, Rect, Sprite};
use crate::observe::player::{LONGEST_HOLD, Player};
use crate::observe::stage::Stage;

/// A figure that blinks is drawn again within this many frames.
const LONGEST_BLINK: usize = 16;

/// The player at rest, boxed.
pub(super) fn standing(stage: &Stage, player: &Player) -> Picture {
    first_drawn(stage, player, Buttons::NONE, 0).unwrap_or_else(|| around(stage, Some(player.rect())))
}

/// The player at the peak of the held jump, boxed. `None` if it isn't drawn there, as above the screen.
pub(super) fn apex(stage: &Stage, player: &Player) -> Option<Picture> {
    first_drawn(stage, player, player.button, player.held.plateau().0 + stage.console.hardware.display_delay)
}

/// The first frame from `earliest` on that shows the player, with `buttons` held from the stage.
fn first_drawn(stage: &Stage, player: &Player, buttons: Buttons, earliest: usize) -> Option<Picture> {
    let (mut console, mut tracker) = (stage.console.clone(), player.sight.tracker.clone());
    for frame in 0..earliest + LONGEST_BLINK {
        if frame >= earliest {
            // A picture is of the next frame, with no button down.
            let next = tracker.watched(std::slice::from_ref(console.clone().step(Buttons::NONE)));
            if let Some(Some(sighting)) = next.tracks[0].sightings.last() {
                let mut picture = console.picture();
                picture.outline(sighting.blob.rect);
                return Some(picture);
            }
        }
        tracker.watch(console.step(buttons.when(frame < LONGEST_HOLD)));
    }
    None
}

/// The stage, with a box around a figure that wasn't tracked, on a frame that has a sprite there.
pub(super) fn around(stage: &Stage, figure: Option<Rect>) -> Picture {
    let Some(rect) = figure else { return stage.console.picture() };
    let is_inside =
        |sprite: Sprite| (rect.left..rect.right).contains(&sprite.x) && (rect.top..rect.bottom).contains(&sprite.y);
    let mut console = stage.console.clone();
    let drawn = (0..LONGEST_BLINK).find_map(|_| {
        let before = console.clone();
        console.step(Buttons::NONE).sprites().any(is_inside).then_some(before)
    });
    let mut picture = drawn.as_ref().unwrap_or(&stage.console).picture();
    picture.outline(rect);
    picture
}
