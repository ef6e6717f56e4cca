//! Which kinds of sprite belong together, by normalised pointwise mutual information (paper, §3.2.1).

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, kind, touching};
use crate::machine::Sprite;

/// The paper's.
const THRESHOLD: f64 = 0.1;

/// NPMI favours rare kinds, so a pose of a few frames would adopt whatever it brushed against.
/// Parts of one figure touch in at least this share of the frames that show both.
const STEADY_SHARE: f64 = 0.5;

/// Holds the pairs that touched and don't belong together. A pair that was never seen to touch,
/// as in a pose that only a later trial shows, gets the benefit of the doubt.
#[derive(PartialEq)]
pub(super) struct Affinity {
    apart: FxHashSet<[Kind; 2]>,
}

fn pair(a: &Sprite, b: &Sprite) -> [Kind; 2] {
    [kind(a).min(kind(b)), kind(a).max(kind(b))]
}

impl Affinity {
    /// Takes each frame's sprites and their height.
    pub(super) fn learn(frames: impl Iterator<Item = (Vec<Sprite>, i32)>) -> Affinity {
        let frames: Vec<(Vec<Sprite>, i32)> = frames.collect();
        let mut shown: FxHashMap<Kind, FixedBitSet> = FxHashMap::default();
        let mut touched: FxHashMap<[Kind; 2], (usize, Option<usize>)> = FxHashMap::default();
        let mut end = 0;
        for alike in frames.chunk_by(|a, b| a == b) {
            let (frame, (sprites, height)) = (end, &alike[0]);
            end += alike.len();
            for (at, a) in sprites.iter().enumerate() {
                let none = || FixedBitSet::with_capacity(frames.len());
                shown
                    .entry(kind(a))
                    .or_insert_with(none)
                    .insert_range(frame..end);
                for b in sprites[..at].iter().filter(|b| touching(a, b, *height)) {
                    let (count, last) = touched.entry(pair(a, b)).or_default();
                    if last.replace(frame) != Some(frame) {
                        *count += alike.len();
                    }
                }
            }
        }
        // Probabilities are per sprite drawn. Per frame, a head that is always on screen would be
        // independent of everything, its own legs included.
        let drawn = |frames: &FixedBitSet| frames.count_ones(..) as f64;
        let total: f64 = shown.values().map(drawn).sum();
        let belong = |[a, b]: [Kind; 2], count: usize| {
            let (a, b) = (&shown[&a], &shown[&b]);
            let both = a.intersection_count(b);
            count as f64 >= STEADY_SHARE * both as f64
                && npmi(count as f64 / total, drawn(a) / total, drawn(b) / total) > THRESHOLD
        };
        Affinity {
            apart: touched
                .iter()
                .filter(|(pair, seen)| !belong(**pair, seen.0))
                .map(|(pair, _)| *pair)
                .collect(),
        }
    }

    pub(super) fn merges(&self, a: &Sprite, b: &Sprite) -> bool {
        !self.apart.contains(&pair(a, b))
    }
}

fn npmi(joint: f64, a: f64, b: f64) -> f64 {
    if joint >= 1.0 {
        1.0
    } else {
        (joint / (a * b)).ln() / -joint.ln()
    }
}
