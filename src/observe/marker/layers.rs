//! How one picture turns into another along an axis: as *layers*, each of which shifts as a whole.
//!
//! Scenery is made of repeated tiles, so only a patch that occurs once in its lane, in both pictures, says anything.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::machine::{Picture, Rect};
use crate::model::arcs::TILE;
use crate::observe::ram::Axis;

/// A patch's size across and along its lane, which fits inside the smallest sprite.
const ACROSS: usize = 4;
const ALONG: usize = 3;
/// Lanes overlap by half.
const LANES_APART: usize = 2;
/// Fewer may match by chance.
const FEWEST_PATCHES: usize = 4;
/// No character is larger, and scenery is.
const LARGEST_FIGURE: i32 = 72;

pub(super) struct Layer {
    /// Upward or rightward.
    pub shift: i32,
    /// Their middles in the first picture.
    patches: Vec<(i32, i32)>,
}

/// Lanes that are the same in both pictures are left out.
pub(super) fn layers(before: &Picture, after: &Picture, axis: Axis) -> Vec<Layer> {
    let (width, height) = before.size();
    if after.size() != (width, height) || before == after || width.min(height) < ACROSS {
        return Vec::new();
    }
    let (lanes, length, sideways, onward) = if axis == Axis::Y {
        (width, height, 1, width)
    } else {
        (height, width, width, 1)
    };
    let (mut found, mut places) = (
        BTreeMap::<i32, Vec<(i32, i32)>>::new(),
        FxHashMap::default(),
    );
    for lane in (0..=lanes - ACROSS).step_by(LANES_APART) {
        let cells = [before.pixels(), after.pixels()].map(|pixels| {
            let cell = |at: usize| {
                let first = lane * sideways + at * onward;
                let across: [[u8; 3]; ACROSS] =
                    std::array::from_fn(|step| pixels[first + step * sideways]);
                FxBuildHasher.hash_one(across.as_flattened())
            };
            (0..length).map(cell).collect::<Vec<u64>>()
        });
        if cells[0] == cells[1] {
            continue;
        }
        // For each patch and picture, how often it occurs and where.
        for (picture, cells) in cells.iter().enumerate() {
            for (at, patch) in cells.windows(ALONG).enumerate() {
                let seen: &mut [(u32, i32); 2] =
                    places.entry(FxBuildHasher.hash_one(patch)).or_default();
                seen[picture] = (seen[picture].0 + 1, (at + ALONG / 2) as i32);
            }
        }
        let middle = (lane + ACROSS / 2) as i32;
        for (_, seen) in places.drain() {
            if let [(1, from), (1, to)] = seen {
                let (shift, patch) = if axis == Axis::Y {
                    (from - to, (middle, from))
                } else {
                    (to - from, (from, middle))
                };
                found.entry(shift).or_default().push(patch);
            }
        }
    }
    let layers = found
        .into_iter()
        .map(|(shift, patches)| Layer { shift, patches });
    layers
        .filter(|layer| layer.support() >= FEWEST_PATCHES)
        .collect()
}

fn bounds(patches: &[(i32, i32)]) -> Rect {
    let nothing = Rect {
        left: i32::MAX,
        top: i32::MAX,
        right: i32::MIN,
        bottom: i32::MIN,
    };
    patches.iter().fold(nothing, |rect, &(x, y)| Rect {
        left: rect.left.min(x),
        top: rect.top.min(y),
        right: rect.right.max(x + 1),
        bottom: rect.bottom.max(y + 1),
    })
}

fn is_small(rect: Rect) -> bool {
    (rect.right - rect.left).max(rect.bottom - rect.top) <= LARGEST_FIGURE
}

impl Layer {
    pub(super) fn support(&self) -> usize {
        self.patches.len()
    }

    pub(super) fn is_scenery(&self) -> bool {
        self.figure().is_none() && self.support() >= 2 * FEWEST_PATCHES
    }

    /// Its box, if most of it is one character.
    pub(super) fn figure(&self) -> Option<Rect> {
        let (rect, support) = self.things().into_iter().max_by_key(|thing| thing.1)?;
        (2 * support > self.support()).then_some(rect)
    }

    /// Of the things that it is made of, the one whose middle is nearest to `aim`'s.
    pub(super) fn figure_nearest(&self, aim: Rect) -> Option<Rect> {
        let (width, height) = (aim.left + aim.right, aim.top + aim.bottom);
        let distance = |rect: &Rect| {
            (rect.left + rect.right - width).pow(2) + (rect.top + rect.bottom - height).pow(2)
        };
        let things = self
            .things()
            .into_iter()
            .filter(|thing| thing.1 >= 2 * FEWEST_PATCHES);
        things.map(|thing| thing.0).min_by_key(distance)
    }

    /// Its separate parts that are small enough to be characters, each with its count of patches.
    fn things(&self) -> Vec<(Rect, usize)> {
        let mut cells = BTreeMap::<(i32, i32), Vec<(i32, i32)>>::new();
        self.patches
            .iter()
            .for_each(|&(x, y)| cells.entry((x / TILE, y / TILE)).or_default().push((x, y)));
        let mut things = Vec::new();
        while let Some((first, mut patches)) = cells.pop_first() {
            let mut pending = vec![first];
            while let Some((x, y)) = pending.pop() {
                for near in
                    (y - 1..=y + 1).flat_map(|row| (x - 1..=x + 1).map(move |column| (column, row)))
                {
                    pending.extend(
                        cells
                            .remove(&near)
                            .map(|more| patches.extend(more))
                            .map(|()| near),
                    );
                }
            }
            things
                .extend(Some((bounds(&patches), patches.len())).filter(|thing| is_small(thing.0)));
        }
        things
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A character before hills that scroll at half the speed of the ground.
    fn scene(rise: i32, camera: i32) -> Picture {
        let noise =
            |x: i32, y: i32, seed: i32| ((x * 7919 + y * y * 31 + x * y * 17 + seed) % 251) as u8;
        Picture::drawn((160, 144), |x, y| match (x - 70, y - 90 + rise - camera) {
            (across @ 0..12, down @ 0..16) => noise(across, down, 1),
            _ if y - camera >= 110 => noise(x, y - camera, 2),
            _ if (20..40).contains(&(y - camera / 2)) => noise(x, y - camera / 2, 3),
            _ => 0,
        })
    }

    fn shifts(before: &Picture, after: &Picture) -> Vec<(i32, bool)> {
        let found = layers(before, after, Axis::Y);
        found
            .iter()
            .filter(|layer| layer.support() > 20)
            .map(|layer| (layer.shift, layer.is_scenery()))
            .collect()
    }

    #[test]
    fn a_character_parts_from_each_layer_of_scenery() {
        assert_eq!(
            shifts(&scene(0, 0), &scene(11, 8)),
            [(-8, true), (-4, true), (3, false)]
        );
        let found = layers(&scene(0, 0), &scene(5, 0), Axis::Y);
        let rect = found
            .iter()
            .find(|layer| layer.shift == 5)
            .and_then(Layer::figure)
            .unwrap();
        assert!(
            [
                rect.left - 70,
                rect.top - 90,
                rect.right - 82,
                rect.bottom - 106
            ]
            .iter()
            .all(|off| off.abs() <= 2),
            "{rect:?}"
        );
    }
}
