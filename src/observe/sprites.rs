//! From hardware sprites to *blobs*: the groups of sprites that make up one figure (paper, §3.2.1).

mod bystanders;
mod npmi;
pub(crate) mod ruler;
pub(crate) mod tracks;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::machine::{Frame, Rect, Sprite};
use bystanders::Bystanders;
use npmi::Affinity;

/// Sightings that the ruler needs, to place a new pose.
const SIGHTINGS_KEPT: usize = 6;

/// One figure, followed across its changes of pose.
#[derive(Clone)]
pub(crate) struct Sight {
    pub tracker: tracks::Tracker,
    pub ruler: ruler::Ruler,
}

impl Sight {
    pub(crate) fn track(&self) -> &tracks::Track {
        &self.tracker.tracks[0]
    }

    /// Of the last `frames` frames, as far as the picture has shown them.
    pub(crate) fn heights(&self, frames: usize) -> crate::model::arcs::Heights {
        let earlier = self.track().sightings.len().saturating_sub(frames);
        self.ruler
            .clone()
            .measure(self.track())
            .into_iter()
            .skip(earlier)
            .collect()
    }

    /// Where it is now, right of and above where it rested. To `forget` older frames keeps a long walk cheap.
    pub(crate) fn glance(&mut self, with_height: bool, forget: bool) -> Option<(f64, f64)> {
        let track = &mut self.tracker.tracks[0];
        let x = track.sightings.last()?.as_ref()?.x() - track.rest.x();
        let older = track.sightings.len().saturating_sub(SIGHTINGS_KEPT);
        let height = match (with_height, forget) {
            (false, _) => Some(0),
            (true, true) => self.ruler.measure(&track.since(older)).pop().flatten(),
            (true, false) => self.ruler.clone().measure(track).pop().flatten(),
        };
        track.sightings.drain(..if forget { older } else { 0 });
        let height = height?;
        Some((x.into(), height.into()))
    }
}

/// Sprites of one kind look the same.
type Kind = u16;

fn kind(sprite: &Sprite) -> Kind {
    u16::from_le_bytes([sprite.tile, sprite.attributes])
}

/// Parts of one figure overlap or abut. Two more pixels allow for a head or a foot that bobs.
fn touching(a: &Sprite, b: &Sprite, height: i32) -> bool {
    const GAP: i32 = 2;
    (a.x - b.x).abs() <= Sprite::WIDTH + GAP && (a.y - b.y).abs() <= height + GAP
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Blob {
    /// On screen.
    pub rect: Rect,
    /// Equal for blobs with the same tiles in the same places, wherever they are.
    pub pose: u64,
    /// A bit for each of the four palettes in use.
    pub palettes: u8,
    pub sprites: Arc<[Sprite]>,
}

impl Blob {
    pub(crate) fn new(sprites: Arc<[Sprite]>, height: i32) -> Blob {
        let mut rect = Rect {
            left: i32::MAX,
            top: i32::MAX,
            right: i32::MIN,
            bottom: i32::MIN,
        };
        let mut palettes = 0;
        for sprite in sprites.iter() {
            rect = Rect {
                left: rect.left.min(sprite.x),
                top: rect.top.min(sprite.y),
                right: rect.right.max(sprite.x + Sprite::WIDTH),
                bottom: rect.bottom.max(sprite.y + height),
            };
            palettes |= 1 << sprite.palette();
        }
        let mut pose = rustc_hash::FxHasher::default();
        for sprite in sprites.iter() {
            (
                sprite.tile,
                sprite.flips(),
                sprite.x - rect.left,
                sprite.y - rect.top,
            )
                .hash(&mut pose);
        }
        Blob {
            rect,
            pose: pose.finish(),
            palettes,
            sprites,
        }
    }

    /// Where `part` is now, if this blob holds its sprites, moved by at most `reach`, and more besides.
    pub(crate) fn find(&self, part: &Blob, reach: i32) -> Option<Blob> {
        let first = part
            .sprites
            .first()
            .filter(|_| self.sprites.len() > part.sprites.len())?;
        let twins = self.sprites.iter().filter(|twin| kind(twin) == kind(first));
        let moves = twins
            .map(|twin| (twin.x - first.x, twin.y - first.y))
            .filter(|(x, y)| x.abs().max(y.abs()) <= reach);
        let moved = |(x, y)| {
            part.sprites
                .iter()
                .map(|sprite| Sprite {
                    x: sprite.x + x,
                    y: sprite.y + y,
                    ..*sprite
                })
                .collect()
        };
        let found = moves.map(moved).find(|moved: &Arc<[Sprite]>| {
            moved.iter().all(|sprite| self.sprites.contains(sprite))
        })?;
        Some(Blob::new(found, self.sprite_height()))
    }

    /// Like [`Blob::find`], and takes those sprites out.
    pub(crate) fn split_off(&mut self, part: &Blob, reach: i32) -> Option<Blob> {
        let found = self.find(part, reach)?;
        let rest = self
            .sprites
            .iter()
            .filter(|sprite| !found.sprites.contains(sprite));
        *self = Blob::new(rest.copied().collect(), self.sprite_height());
        Some(found)
    }

    fn sprite_height(&self) -> i32 {
        self.sprites
            .iter()
            .map(|sprite| self.rect.bottom - sprite.y)
            .min()
            .unwrap_or(0)
    }
}

/// Turns frames into blobs, by what it learnt from one experiment.
#[derive(PartialEq)]
pub(crate) struct Segmenter {
    bystanders: Bystanders,
    affinity: Affinity,
}

impl Segmenter {
    /// `control` and each of `trials` start from the same state.
    pub(crate) fn learn(control: &[Frame], trials: &[&[Frame]]) -> Segmenter {
        let bystanders = Bystanders::find(control, trials);
        let frames = trials.iter().copied().flatten().chain(control);
        let affinity =
            Affinity::learn(frames.map(|frame| (bystanders.others(frame), frame.sprite_height)));
        Segmenter {
            bystanders,
            affinity,
        }
    }

    pub(crate) fn blobs(&self, frame: &Frame) -> Vec<Blob> {
        self.merged(self.bystanders.others(frame), frame.sprite_height)
    }

    fn merged(&self, mut loose: Vec<Sprite>, height: i32) -> Vec<Blob> {
        let (mut blobs, mut group) = (Vec::new(), Vec::with_capacity(loose.len()));
        while let Some(seed) = loose.pop() {
            group.clear();
            group.push(seed);
            let mut next = 0;
            while let Some(&member) = group.get(next) {
                let joins = |other: &mut Sprite| {
                    touching(&member, other, height) && self.affinity.merges(&member, other)
                };
                group.extend(loose.extract_if(.., joins));
                next += 1;
            }
            group.sort_unstable();
            blobs.push(Blob::new(group[..].into(), height));
        }
        blobs
    }
}

/// Whether the input changed anything that sprites or the camera show.
pub(crate) fn differ(control: &[Frame], trial: &[Frame]) -> bool {
    control.iter().zip(trial).any(|(a, b)| !a.looks_like(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_merge_while_a_passer_by_stays_apart_and_scenery_drops_out() {
        let film = |rise: u8, pace: u8| -> Vec<Frame> {
            let figure = |t: u8| [(1, 100, 150 - t * rise), (2, 100, 158 - t * rise)];
            (0..40)
                .map(|t| {
                    Frame::showing(
                        &[
                            figure(t).as_slice(),
                            &[(3, 60 + t * pace, 132), (4, 108, 150)],
                        ]
                        .concat(),
                    )
                })
                .collect()
        };
        let (control, trial) = (film(0, 1), film(1, 2));
        let blobs = Segmenter::learn(&control, &[&trial]).blobs(&trial[20]);
        let tiles: Vec<Vec<u8>> = blobs
            .iter()
            .map(|blob| blob.sprites.iter().map(|s| s.tile).collect())
            .collect();
        assert_eq!(tiles, [vec![3], vec![1, 2]]);
    }
}
