//! Screenshots by which a reader can see who was measured.

use std::cmp::Reverse;

use crate::machine::{Buttons, Console, Picture, Rect, Sprite};
use crate::observe::marker::Marker;
use crate::observe::player;
use crate::observe::player::{LONGEST_HOLD, Player};
use crate::observe::stage::Stage;

/// A figure that blinks has its sprites back within this many frames.
const LONGEST_BLINK: usize = 16;
/// Sprites can also blink by turning blank or going behind the scenery, so this many frames are compared.
const LOOKS: usize = 5;

/// The player at rest, boxed.
pub(super) fn standing(stage: &Stage, player: &Player) -> Picture {
    if let Some(marker) = stage.console.figure::<Marker>() {
        let photograph = clearest(marker.photograph(&stage.console, Buttons::NONE).into_iter());
        let by_sprites =
            || as_sprites(stage, player).map(|(stage, player)| standing(&stage, &player));
        return photograph
            .or_else(by_sprites)
            .unwrap_or_else(|| stage.console.picture());
    }
    clearest(sightings(stage, player, Buttons::NONE, 0).take(LOOKS))
        .unwrap_or_else(|| around(stage, Some(player.rect())))
}

/// The player at the peak of the held jump, boxed. `None` if it isn't drawn there, as above the screen.
pub(super) fn apex(stage: &Stage, player: &Player) -> Option<Picture> {
    let (first, last) = player.held.plateau();
    if let Some(marker) = stage.console.figure::<Marker>() {
        let mut console = stage.console.clone();
        console.hold(
            player.button,
            (first.midpoint(last) + 2).saturating_sub(Marker::EXPOSURE),
        );
        let by_sprites =
            || as_sprites(stage, player).and_then(|(stage, player)| apex(&stage, &player));
        return clearest(marker.photograph(&console, player.button).into_iter())
            .or_else(by_sprites);
    }
    let looks = (last + 1 - first).clamp(2, LOOKS);
    clearest(
        sightings(
            stage,
            player,
            player.button,
            first + stage.console.hardware.display_delay,
        )
        .take(looks),
    )
}

/// A camera that follows every write hides a marked player from it, but a core may show their sprites.
fn as_sprites(stage: &Stage, player: &Player) -> Option<(Stage, Player)> {
    player::find_again(stage.origin.with_sprites()?, player)
}

/// The stage, with a box around a figure that wasn't tracked.
pub(super) fn around(stage: &Stage, figure: Option<Rect>) -> Picture {
    if let Some(marker) = stage
        .console
        .figure::<Marker>()
        .filter(|_| figure.is_some())
    {
        return marked(marker, &stage.console);
    }
    let mut console = stage.console.clone();
    let drawn = (0..LONGEST_BLINK).filter_map(|_| {
        let (before, rect) = (console.clone(), figure?);
        let is_inside = |sprite: Sprite| {
            (rect.left..rect.right).contains(&sprite.x)
                && (rect.top..rect.bottom).contains(&sprite.y)
        };
        console
            .step(Buttons::NONE)
            .sprites()
            .any(is_inside)
            .then(|| (before.picture(), rect))
    });
    clearest(drawn.take(LOOKS)).unwrap_or_else(|| stage.console.picture())
}

/// The marker itself isn't on the screen, so the player is found there by a write.
fn marked(marker: &Marker, console: &Console) -> Picture {
    clearest(marker.photograph(console, Buttons::NONE).into_iter())
        .unwrap_or_else(|| console.picture())
}

/// The pictures from frame `earliest` on that have the player's sprites, with `buttons` held from the stage.
fn sightings(
    stage: &Stage,
    player: &Player,
    buttons: Buttons,
    earliest: usize,
) -> impl Iterator<Item = (Picture, Rect)> {
    let (mut console, mut tracker) = (stage.console.clone(), player.sight.tracker.clone());
    (0..earliest + LONGEST_BLINK).filter_map(move |frame| {
        let seen = (frame >= earliest).then(|| {
            // A picture is of the next frame, with no button down.
            let next = tracker.watched(std::slice::from_ref(console.clone().step(Buttons::NONE)));
            Some((
                console.picture(),
                next.tracks[0].sightings.last()?.as_ref()?.blob.rect,
            ))
        });
        tracker.watch(console.step(buttons.when(frame < LONGEST_HOLD)));
        seen.flatten()
    })
}

/// The first picture with the most colours in its box, since a figure that shows adds its own to the scenery's.
fn clearest(pictures: impl Iterator<Item = (Picture, Rect)>) -> Option<Picture> {
    let (mut picture, rect) =
        pictures.min_by_key(|(picture, rect)| Reverse(picture.colours_in(*rect)))?;
    picture.outline(rect);
    Some(picture)
}
