//! Maximum-weight bipartite matching of each frame's blobs to the tracks so far (paper, §3.2.2).

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use crate::observe::sprites::Blob;

/// The paper's three constants: a move is normal with this deviation in pixels, ...
const SIGMA: f64 = 8.0;
/// ... a new track is as likely as a move this far, ...
const NEW_TRACK_DISTANCE: f64 = 40.0;
/// ... and a track outlives this many frames unseen.
const COAST_FRAMES: u32 = 4;

/// A change of all colours counts as a further move of this length, so that dust at a figure's
/// feet doesn't take its track, while a figure that flashes keeps it.
const RECOLOUR_DISTANCE: f64 = 16.0;

#[derive(Clone, PartialEq)]
struct Live {
    id: usize,
    blob: Blob,
    unseen: u32,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Matcher {
    live: Vec<Live>,
    /// Ids from here on began on the last frame.
    first_new: usize,
    next_id: usize,
}

/// Measured at two opposite corners, so that a change of size counts too.
fn squared_distance(a: &Blob, b: &Blob) -> f64 {
    let (p, q) = (a.rect, b.rect);
    let corners = [
        p.left - q.left,
        p.top - q.top,
        p.right - q.right,
        p.bottom - q.bottom,
    ];
    let recoloured = if a.palettes & b.palettes == 0 {
        RECOLOUR_DISTANCE.powi(2)
    } else {
        0.0
    };
    f64::from(corners.iter().map(|d| d * d).sum::<i32>()) / 2.0 + recoloured
}

/// The log-likelihood, on a scale where it is the whole number that the solver needs.
fn weight(squared_distance: f64) -> i64 {
    (-2.0 * squared_distance) as i64
}

impl Matcher {
    pub(super) fn update(&mut self, mut blobs: Vec<Blob>) {
        // A figure that runs into a crowd keeps its own blob for as long as it keeps its pose.
        for track in &self.live {
            if !blobs
                .iter()
                .any(|blob| squared_distance(blob, &track.blob) <= (2.0 * SIGMA).powi(2))
            {
                let part = blobs
                    .iter_mut()
                    .find_map(|blob| blob.split_off(&track.blob, SIGMA as i32));
                blobs.extend(part);
            }
        }
        let known = self.live.len();
        let columns = self.assign(&blobs);
        self.live.iter_mut().for_each(|track| track.unseen += 1);
        self.first_new = self.next_id;
        for (blob, column) in blobs.into_iter().zip(columns) {
            if column < known {
                self.live[column] = Live {
                    id: self.live[column].id,
                    blob,
                    unseen: 0,
                };
            } else {
                self.live.push(Live {
                    id: self.next_id,
                    blob,
                    unseen: 0,
                });
                self.next_id += 1;
            }
        }
        // Two figures that touch are one blob, which only one of them wins. The other is still in there.
        for at in 0..known {
            let mut drawn = self
                .live
                .iter()
                .filter(|other| other.unseen == 0 && self.live[at].unseen > 0);
            if let Some(blob) =
                drawn.find_map(|other| other.blob.find(&self.live[at].blob, SIGMA as i32))
            {
                self.live[at] = Live {
                    id: self.live[at].id,
                    blob,
                    unseen: 0,
                };
            }
        }
        self.live.retain(|track| track.unseen <= COAST_FRAMES);
    }

    /// For each blob, the place of its track among the live ones, or a later place for a new track.
    fn assign(&self, blobs: &[Blob]) -> Vec<usize> {
        let known = self.live.len();
        let new_track = weight(NEW_TRACK_DISTANCE.powi(2));
        let weight_of = |(row, column): (usize, usize)| match self.live.get(column) {
            Some(track) => weight(squared_distance(&blobs[row], &track.blob)),
            None => new_track,
        };
        // On most frames no two blobs want the same track, and then there is nothing to solve.
        let favourite = |row: usize| {
            (0..known)
                .chain([known + row])
                .rev()
                .max_by_key(|&column| weight_of((row, column)))
        };
        let favourites: Vec<usize> = (0..blobs.len()).filter_map(favourite).collect();
        if (1..favourites.len()).all(|row| !favourites[..row].contains(&favourites[row])) {
            return favourites;
        }
        kuhn_munkres(&Matrix::from_fn(
            blobs.len(),
            known + blobs.len(),
            weight_of,
        ))
        .1
    }

    pub(super) fn live(&self) -> impl Iterator<Item = (usize, &Blob)> {
        self.live.iter().map(|track| (track.id, &track.blob))
    }

    /// The track's blob, if the last frame drew it.
    pub(super) fn seen(&self, id: usize) -> Option<&Blob> {
        self.live
            .iter()
            .find(|track| track.id == id && track.unseen == 0)
            .map(|track| &track.blob)
    }

    /// The track that carries on `id`: itself while it lives, and afterwards a new one that begins
    /// where it vanished, as when a jump comes back from above the screen.
    pub(super) fn heir(&self, id: usize, last: &Blob) -> usize {
        if self.live.iter().any(|track| track.id == id) {
            return id;
        }
        let near = |track: &&Live| {
            track.id >= self.first_new
                && squared_distance(&track.blob, last) < NEW_TRACK_DISTANCE.powi(2)
        };
        self.live.iter().find(near).map_or(id, |track| track.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Sprite;

    fn at(x: i32) -> Blob {
        Blob::new(
            [Sprite {
                tile: 0,
                attributes: 0,
                x,
                y: 50,
            }]
            .into(),
            8,
        )
    }

    fn positions(frames: &[&[i32]]) -> Vec<(usize, i32)> {
        let mut matcher = Matcher::default();
        frames
            .iter()
            .for_each(|xs| matcher.update(xs.iter().copied().map(at).collect()));
        matcher
            .live()
            .map(|(id, blob)| (id, blob.rect.left))
            .collect()
    }

    #[test]
    fn the_best_whole_matching_beats_the_nearest_pair() {
        assert_eq!(positions(&[&[0, 10], &[19, 9]]), [(0, 9), (1, 19)]);
    }

    #[test]
    fn a_move_past_40_pixels_starts_a_track() {
        assert_eq!(positions(&[&[0], &[39]]), [(0, 39)]);
        assert_eq!(positions(&[&[0], &[41]]), [(0, 0), (1, 41)]);
    }

    #[test]
    fn two_figures_that_touch_are_both_still_seen() {
        let sprite = |tile, x| Sprite {
            tile,
            attributes: 0,
            x,
            y: 50,
        };
        let mut matcher = Matcher::default();
        matcher.update(vec![
            Blob::new([sprite(1, 0)].into(), 8),
            Blob::new([sprite(2, 12)].into(), 8),
        ]);
        matcher.update(vec![Blob::new([sprite(1, 1), sprite(2, 9)].into(), 8)]);
        assert_eq!(
            [0, 1].map(|id| matcher.seen(id).map(|blob| blob.rect.top)),
            [Some(50); 2]
        );
    }

    #[test]
    fn a_track_coasts_for_four_frames() {
        assert_eq!(positions(&[&[0], &[], &[], &[], &[], &[5]]), [(0, 5)]);
        assert_eq!(positions(&[&[0], &[], &[], &[], &[], &[], &[5]]), [(1, 5)]);
    }
}
