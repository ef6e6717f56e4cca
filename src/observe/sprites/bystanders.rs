//! A *bystander* is a kind of sprite that does the same with the press as without it.

use rustc_hash::FxHashSet;

use super::{Kind, kind};
use crate::machine::{Frame, Sprite};

#[derive(PartialEq)]
pub(super) struct Bystanders(FxHashSet<Kind>);

impl Bystanders {
    pub(super) fn find(control: &[Frame], trials: &[&[Frame]]) -> Bystanders {
        let mut kinds: FxHashSet<Kind> = control
            .iter()
            .flat_map(Frame::sprites)
            .map(|sprite| kind(&sprite))
            .collect();
        for (idle, pressed) in trials.iter().flat_map(|trial| control.iter().zip(*trial)) {
            if idle.looks_like(pressed) {
                continue;
            }
            for (from, to) in [(idle, pressed), (pressed, idle)] {
                let there = sorted(to.sprites());
                for sprite in from.sprites() {
                    if kinds.contains(&kind(&sprite))
                        && seen_from(sprite, from, to)
                            .is_some_and(|expected| there.binary_search(&expected).is_err())
                    {
                        kinds.remove(&kind(&sprite));
                    }
                }
            }
        }
        Bystanders(kinds)
    }

    /// The frame's other sprites, in an order that shuffling OAM doesn't change.
    pub(super) fn others(&self, frame: &Frame) -> Vec<Sprite> {
        sorted(
            frame
                .sprites()
                .filter(|sprite| !self.0.contains(&kind(sprite))),
        )
    }
}

fn sorted(sprites: impl Iterator<Item = Sprite>) -> Vec<Sprite> {
    let mut list = Vec::with_capacity(sprites.size_hint().1.unwrap_or(0));
    list.extend(sprites);
    list.sort_unstable();
    list.dedup();
    list
}

/// Where the camera of `to` would show a sprite of `from`, unless that is off screen.
fn seen_from(sprite: Sprite, from: &Frame, to: &Frame) -> Option<Sprite> {
    let band = Frame::band_at(sprite.y);
    let (right, down) = to.scroll[band]
        .zip(from.scroll[band])
        .map_or((0, 0), |(to, from)| to.since(from));
    let moved = Sprite {
        x: sprite.x - right,
        y: sprite.y - down,
        ..sprite
    };
    (moved == sprite || moved.is_on_screen()).then_some(moved)
}
