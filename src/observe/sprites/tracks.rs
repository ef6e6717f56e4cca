//! A *track* is one figure followed from frame to frame, in the world and not on the screen.

mod matching;

use std::sync::Arc;

use crate::machine::{Frame, Scrolls, Sprite};
use crate::observe::sprites::{Blob, Segmenter};
use crate::support::lanes;
use crate::support::statistics::median;
use matching::Matcher;

/// The camera's move is the median over this many bands above and below the figure's own, because
/// a game may rewrite the scroll on the very line that a band samples.
const BAND_REACH: usize = 3;

#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub blob: Blob,
    /// How far the camera has moved right and down since the track began.
    pub camera: (i32, i32),
}

impl Sighting {
    /// The middle of the figure, in the world.
    pub(crate) fn x(&self) -> i32 {
        (self.blob.rect.left + self.blob.rect.right) / 2 + self.camera.0
    }

    /// The figure's lowest edge in the world, upward.
    pub(crate) fn base(&self) -> i32 {
        -(self.blob.rect.bottom + self.camera.1)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Track {
    /// Where the figure was last seen before the experiment.
    pub rest: Sighting,
    /// One for each frame of the experiment; `None` where the figure wasn't drawn.
    pub sightings: Vec<Option<Sighting>>,
    id: usize,
    camera: (i32, i32),
}

impl Track {
    /// Without its first `frames`.
    pub(super) fn since(&self, frames: usize) -> Track {
        Track {
            rest: self.rest.clone(),
            sightings: self.sightings[frames..].to_vec(),
            ..*self
        }
    }

    pub(crate) fn last_seen(&self) -> &Sighting {
        self.sightings
            .iter()
            .rev()
            .flatten()
            .next()
            .unwrap_or(&self.rest)
    }
}

/// Follows the figures that were on screen before an experiment began. A clone goes on alone.
#[derive(Clone)]
pub(crate) struct Tracker {
    segmenter: Arc<Segmenter>,
    matcher: Matcher,
    /// The last frame's sprites, bystanders aside, and their height.
    drawn: (Arc<[Sprite]>, i32),
    /// Seeing those again would change nothing in the matcher.
    is_settled: bool,
    scroll: Scrolls,
    pub tracks: Vec<Track>,
}

impl Tracker {
    /// `lead_in` is the last few frames before the experiment: enough to see a figure that flickers.
    pub(crate) fn new(segmenter: Segmenter, lead_in: &[Frame]) -> Tracker {
        let mut matcher = Matcher::default();
        for frame in lead_in {
            matcher.update(segmenter.blobs(frame));
        }
        let track = |(id, blob): (usize, &Blob)| {
            let camera = (0, 0);
            Track {
                rest: Sighting {
                    blob: blob.clone(),
                    camera,
                },
                sightings: Vec::new(),
                id,
                camera,
            }
        };
        let tracks = matcher.live().map(track).collect();
        let scroll = lead_in
            .last()
            .map_or(Scrolls::default(), |frame| frame.scroll);
        Tracker {
            segmenter: Arc::new(segmenter),
            matcher,
            drawn: Default::default(),
            is_settled: false,
            scroll,
            tracks,
        }
    }

    fn match_blobs(&mut self, frame: &Frame) {
        let (sprites, height) = (self.segmenter.bystanders.others(frame), frame.sprite_height);
        let is_the_same = *self.drawn.0 == *sprites && self.drawn.1 == height;
        if !is_the_same {
            self.drawn = (sprites[..].into(), height);
        } else if self.is_settled {
            return;
        }
        let before = is_the_same.then(|| self.matcher.clone());
        self.matcher.update(self.segmenter.merged(sprites, height));
        self.is_settled = before.is_some_and(|before| before == self.matcher);
    }

    pub(crate) fn watch(&mut self, frame: &Frame) {
        self.match_blobs(frame);
        for track in &mut self.tracks {
            // The band where the figure stood is in the playfield, even if it jumps over a status bar.
            let rect = track.rest.blob.rect;
            let (right, down) = camera_move(
                &self.scroll,
                &frame.scroll,
                Frame::band_at((rect.top + rect.bottom) / 2),
            );
            track.camera = (track.camera.0 + right, track.camera.1 + down);
            track.id = self.matcher.heir(track.id, &track.last_seen().blob);
            let blob = self.matcher.seen(track.id);
            track.sightings.push(blob.map(|blob| Sighting {
                blob: blob.clone(),
                camera: track.camera,
            }));
        }
        for (last, now) in self.scroll.iter_mut().zip(frame.scroll) {
            *last = now.or(*last);
        }
    }

    pub(crate) fn watched(&self, frames: &[Frame]) -> Tracker {
        let mut tracker = self.clone();
        frames.iter().for_each(|frame| tracker.watch(frame));
        tracker
    }
}

/// The figures of one experiment, in its control and in two trials.
pub(crate) struct Followed {
    /// Before any of the films.
    start: Tracker,
    /// After each, with its length.
    ends: Vec<(Tracker, usize)>,
}

impl Followed {
    /// `earlier` is of the same films when they were shorter. It goes on from there if it had the same figures.
    pub(crate) fn new(
        films: [&[Frame]; 3],
        lead_in: &[Frame],
        earlier: Option<Followed>,
    ) -> Followed {
        let segmenter = Segmenter::learn(films[0], &films[1..]);
        let Followed { start, ends } = earlier
            .filter(|earlier| *earlier.start.segmenter == segmenter)
            .unwrap_or_else(|| {
                let start = Tracker::new(segmenter, lead_in);
                Followed {
                    ends: vec![(start.clone(), 0); films.len()],
                    start,
                }
            });
        let ends = lanes::map(
            ends.into_iter().zip(films),
            |((mut tracker, seen), film)| {
                for frame in &film[seen..] {
                    tracker.watch(frame);
                }
                (tracker, film.len())
            },
        );
        Followed { start, ends }
    }

    pub(crate) fn tracks(&self) -> [&[Track]; 3] {
        std::array::from_fn(|film| &self.ends[film].0.tracks[..])
    }

    /// Follows one figure alone, from the start.
    pub(crate) fn tracker_of(&self, track: usize) -> Tracker {
        Tracker {
            tracks: vec![self.start.tracks[track].clone()],
            ..self.start.clone()
        }
    }
}

fn camera_move(before: &Scrolls, now: &Scrolls, band: usize) -> (i32, i32) {
    if before == now {
        return (0, 0);
    }
    let bands = band.saturating_sub(BAND_REACH)..(band + BAND_REACH + 1).min(now.len());
    let (right, down): (Vec<i32>, Vec<i32>) = bands
        .filter_map(|at| Some(now[at]?.since(before[at]?)))
        .unzip();
    (median(right).unwrap_or(0), median(down).unwrap_or(0))
}
