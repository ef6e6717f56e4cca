//! Heights from a track, across changes of pose.
//!
//! A figure that tucks its legs has a higher lowest edge without having moved. Each pose therefore
//! has an *offset* between its lowest edge and the point that the game moves. A new pose gets the
//! offset, among those that its shape suggests, under which the motion is smoothest.

use rustc_hash::FxHashMap;

use crate::model::arcs::{Heights, MIN_RISE};
use crate::observe::sprites::tracks::{Sighting, Track};

/// In pixels of roughness, what each way of lining up two poses costs more than the next likelier one.
const LANDMARK_COST: f64 = 0.25;
/// What it costs to go by no landmark at all.
const NO_LANDMARK_COST: f64 = 3.0;

/// Whole-pixel positions make even a smooth motion's steps differ by this much.
const ROUNDING: f64 = 1.0;

#[derive(Debug, Clone)]
pub(crate) struct Ruler {
    offsets: FxHashMap<u64, i32>,
    /// The console's display delay. Heights are given for the frame of the logic, not of the picture.
    delay: usize,
}

impl Ruler {
    /// The poses that a figure shows while left alone all stand on the ground.
    pub(crate) fn new(idle: &Track, delay: usize) -> Ruler {
        let mut offsets = FxHashMap::from_iter([(idle.rest.blob.pose, 0)]);
        let standing = |sighting: &&Sighting| (sighting.base() - idle.rest.base()).abs() < MIN_RISE;
        for sighting in idle.sightings.iter().flatten().take_while(standing) {
            offsets
                .entry(sighting.blob.pose)
                .or_insert(idle.rest.base() - sighting.base());
        }
        Ruler { offsets, delay }
    }

    /// Heights above where the figure rested, learning the offsets of new poses on the way.
    pub(crate) fn measure(&mut self, track: &Track) -> Heights {
        let seen: Vec<(usize, &Sighting)> = std::iter::once((0, &track.rest))
            .chain(
                (1..)
                    .zip(&track.sightings)
                    .filter_map(|(time, sighting)| Some((time, sighting.as_ref()?))),
            )
            .collect();
        self.offsets.entry(track.rest.blob.pose).or_insert(0);
        for at in 1..seen.len() {
            if !self.offsets.contains_key(&seen[at].1.blob.pose) {
                self.offsets
                    .insert(seen[at].1.blob.pose, self.smoothest_offset(&seen, at));
            }
        }
        let ground = self.position(&track.rest);
        let height = |sighting: &Option<Sighting>| Some(self.position(sighting.as_ref()?) - ground);
        track
            .sightings
            .iter()
            .skip(self.delay)
            .map(height)
            .collect()
    }

    fn position(&self, sighting: &Sighting) -> i32 {
        sighting.base() + self.offsets[&sighting.blob.pose]
    }

    fn smoothest_offset(&self, seen: &[(usize, &Sighting)], at: usize) -> i32 {
        let ((time_before, before), (time, now)) = (seen[at - 1], seen[at]);
        let speed_before = at.checked_sub(2).map_or(0.0, |earlier| {
            let (time_earlier, earlier) = seen[earlier];
            f64::from(self.position(before) - self.position(earlier))
                / (time_before - time_earlier) as f64
        });
        let speed_after = |offset: i32| {
            let &(time_next, next) = seen.get(at + 1)?;
            let next_offset = self
                .offsets
                .get(&next.blob.pose)
                .copied()
                .unwrap_or_else(|| {
                    offset
                        + shared_drop(now, next)
                            .filter(|_| next.blob.pose != now.blob.pose)
                            .unwrap_or(0)
                });
            Some(
                f64::from(next.base() + next_offset - now.base() - offset)
                    / (time_next - time) as f64,
            )
        };
        let frames = (time - time_before) as f64;
        let roughness = |offset: i32| {
            let speed = f64::from(now.base() + offset - self.position(before)) / frames;
            let speed_after = speed_after(offset).unwrap_or(speed_before);
            // A take-off or a release changes the speed at once, so anything between the two will do,
            // though one of the two is likelier.
            let nearest = (speed - speed_before)
                .abs()
                .min((speed - speed_after).abs());
            let between = (speed - speed_before) * (speed - speed_after) <= 0.0;
            nearest / 5.0
                + if between {
                    0.0
                } else {
                    (nearest - ROUNDING).max(0.0)
                }
        };

        let kept = self.offsets[&before.blob.pose];
        let size = |sighting: &Sighting| sighting.blob.rect.bottom - sighting.blob.rect.top;
        let growth = size(now) - size(before);
        let coasting = self.position(before) + (speed_before * frames).round() as i32 - now.base();
        // The likeliest first: the sprites that they share, the feet, the head and the middle.
        let landmarks = [
            shared_drop(before, now),
            Some(0),
            Some(growth),
            Some(growth / 2),
        ];
        let costed = (0..)
            .zip(landmarks)
            .filter_map(|(rank, drop)| Some((kept + drop?, LANDMARK_COST * f64::from(rank))))
            .chain((speed_before != 0.0).then_some((coasting, NO_LANDMARK_COST)))
            .map(|(offset, cost)| (offset, cost + roughness(offset)));
        costed
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(kept, |(offset, _)| offset)
    }
}

/// How much further below the sprites that two poses share the second one's lowest edge is.
fn shared_drop(first: &Sighting, second: &Sighting) -> Option<i32> {
    let (first, second) = (&first.blob, &second.blob);
    let mut drops: Vec<i32> = Vec::new();
    for a in first.sprites.iter() {
        let twins = second
            .sprites
            .iter()
            .filter(|b| (a.tile, a.attributes) == (b.tile, b.attributes));
        drops.extend(twins.map(|b| (second.rect.bottom - b.y) - (first.rect.bottom - a.y)));
    }
    drops.sort_unstable();
    drops
        .chunk_by(i32::eq)
        .max_by_key(|same| (same.len(), -same[0].abs()))
        .map(|same| same[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Frame;
    use crate::observe::sprites::Segmenter;
    use crate::observe::sprites::tracks::Tracker;

    #[test]
    fn legs_that_are_tucked_in_the_air_add_no_height() {
        let rises = [0, 5, 9, 12, 14, 15, 14, 12, 9, 5, 0];
        let drawn = |rise: u8| {
            Frame::showing(
                &[(1, 50, 100 - rise), (2, 50, 108 - rise)][..if rise > 0 { 1 } else { 2 }],
            )
        };
        let (idle, jump) = ([0; 11].map(drawn), rises.map(drawn));
        let tracker = Tracker::new(Segmenter::learn(&idle, &[&jump]), &idle[..1]);
        let heights = Ruler::new(&tracker.watched(&idle).tracks[0], 0)
            .measure(&tracker.watched(&jump).tracks[0]);
        assert_eq!(heights, rises.map(|rise| Some(rise.into())));
    }
}
