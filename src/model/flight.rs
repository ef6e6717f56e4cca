//! Where a flight begins and ends, in a series of heights. Sprites, RAM and traces are all read here.

use super::arcs::{JumpArc, MIN_RISE};

/// Whole pixels stand still for up to this many ticks in any motion that isn't a crawl.
pub(crate) const STALL_TICKS: usize = 3;
/// With the button up, a height that holds this long is a floor. Gravity as weak as 1/32 px a
/// frame keeps an apex within two pixel rows for 23 frames.
const REST_FRAMES: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    /// The heights begin on the ground, which is at 0 throughout.
    Level,
    /// The same, by a position in RAM, where a single pixel is a rise and no pose.
    Exact,
    /// They may begin in a fall, and end below where they began.
    Any,
}

/// What a series of heights has shown so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Flight {
    Grounded,
    /// Took off on this frame and hasn't come to rest.
    Airborne(usize),
    Landed(JumpArc),
}

/// A frame on which the player was seen, and their height.
pub(crate) type Seen = (usize, i32);

impl Flight {
    /// Reads the first jump from level ground. More heights never change a landing once it is found.
    pub(crate) fn read(heights: &[Option<i32>], hold: usize) -> Flight {
        Flight::over(Ground::Level, heights, hold)
    }

    /// The button is up from frame `hold` on.
    pub(crate) fn over(ground: Ground, heights: &[Option<i32>], hold: usize) -> Flight {
        let seen = heights.iter().enumerate();
        let seen: Vec<Seen> = seen
            .filter_map(|(frame, height)| Some((frame, (*height)?)))
            .collect();
        let Some(first) = first_aloft(ground, &seen) else {
            return Flight::Grounded;
        };
        let takeoff = seen[first].0;
        let Some((frame, level)) = landing(ground, &seen[first..], hold) else {
            return Flight::Airborne(takeoff);
        };
        // A pose may be drawn a little off the ground, and a step up by no more than that never flew.
        let is_the_ground = ground != Ground::Any && level < MIN_RISE;
        if is_the_ground && frame == takeoff {
            return Flight::Grounded;
        }
        let mut heights = heights[..frame].to_vec();
        heights[..takeoff].fill(Some(0));
        heights.push(Some(if is_the_ground { 0 } else { level }));
        Flight::Landed(JumpArc { heights, takeoff })
    }

    pub(crate) fn takeoff(&self) -> Option<usize> {
        match self {
            Flight::Grounded => None,
            Flight::Airborne(takeoff) | Flight::Landed(JumpArc { takeoff, .. }) => Some(*takeoff),
        }
    }

    pub(crate) fn arc(&self) -> Option<&JumpArc> {
        match self {
            Flight::Landed(arc) => Some(arc),
            _ => None,
        }
    }
}

/// The place in `seen` at which the first real rise leaves the ground.
fn first_aloft(ground: Ground, seen: &[Seen]) -> Option<usize> {
    let least = if ground == Ground::Exact { 1 } else { MIN_RISE };
    let mut base = 0;
    let risen = seen.iter().position(|&(_, height)| {
        if ground == Ground::Any {
            base = base.min(height);
        }
        height - base >= least
    })?;
    let last_down = seen[..risen]
        .iter()
        .rposition(|&(_, height)| height <= base);
    Some(last_down.map_or(0, |at| at + 1))
}

/// Where a flight ends: back on the ground, at the foot of a fall that turns into a new rise, or at rest on something.
/// `seen` begins in the air, and the button is up from frame `hold` on.
pub(crate) fn landing(ground: Ground, seen: &[Seen], hold: usize) -> Option<Seen> {
    let is_level = ground != Ground::Any;
    let (mut peak, mut low) = (0, 0);
    for (at, &(frame, height)) in seen.iter().enumerate() {
        let lowest = seen[low].1;
        if is_level && height <= 0 {
            return Some((frame, 0));
        }
        if seen[peak].1 - lowest >= MIN_RISE && height - lowest >= MIN_RISE {
            // A held button jumped again, perhaps with no frame drawn on the ground between.
            let last_step = seen[low - 1].1 - lowest;
            let reaches_ground = is_level && lowest <= last_step + 1 && seen[low + 1].1 > lowest;
            return Some(if reaches_ground {
                (seen[low + 1].0, 0)
            } else {
                seen[low]
            });
        }
        if height > seen[peak].1 {
            (peak, low) = (at, at);
        } else if height < lowest {
            low = at;
        }
        let has_fallen = seen[peak].1 - height >= MIN_RISE;
        let has_stopped = !is_level && has_fallen && frame - seen[low].0 > STALL_TICKS;
        if has_stopped || has_rested(&seen[..=at], hold) {
            return Some(seen[low]);
        }
    }
    None
}

/// Whether the last height has held for longer than any apex does, with the button up.
fn has_rested(seen: &[Seen], hold: usize) -> bool {
    let (frame, height) = seen[seen.len() - 1];
    let is_near = |&&(when, other): &&Seen| when >= hold && (other - height).abs() <= 1;
    let since = seen.iter().rev().take_while(is_near).last();
    let rested = since.map_or(0, |&(since, _)| frame - since);
    // A game that never moves on two frames in a row lingers longer at its apex.
    let is_slow = || {
        let moves = seen.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        let frames: Vec<usize> = moves.map(|pair| pair[1].0).collect();
        frames.windows(2).map(|pair| pair[1] - pair[0]).min() > Some(1)
    };
    rested >= 2 * REST_FRAMES || rested >= REST_FRAMES && !is_slow()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(heights: &[i32], hold: usize) -> Flight {
        Flight::read(
            &heights
                .iter()
                .map(|&height| Some(height))
                .collect::<Vec<_>>(),
            hold,
        )
    }

    fn summary(flight: &Flight) -> (usize, i32, usize, i32) {
        let arc = flight.arc().unwrap();
        (arc.takeoff, arc.peak(), arc.landing(), arc.level())
    }

    #[test]
    fn wind_up_stair_steps_and_sinking_are_one_jump() {
        assert_eq!(
            summary(&read(&[0, -2, 0, 1, 1, 5, 5, 7, 7, 4, 4, -3, -1, 0], 1)),
            (3, 7, 11, 0)
        );
    }

    #[test]
    fn a_second_jump_ends_the_first_even_without_a_frame_on_the_ground() {
        assert_eq!(
            summary(&read(&[6, 10, 11, 10, 6, 2, 6, 10], 99)),
            (0, 11, 6, 0)
        );
    }

    #[test]
    fn a_level_height_is_a_platform_only_once_the_button_is_up() {
        let heights = [[8, 14, 18, 16].as_slice(), &[12; 40]].concat();
        assert_eq!(summary(&read(&heights, 2)), (0, 18, 4, 12));
        assert_eq!(read(&heights, 40), Flight::Airborne(0));
    }

    #[test]
    fn over_any_terrain_a_jump_may_begin_in_a_fall_and_land_below_its_start() {
        let heights = [
            -1, -3, -6, -2, 1, 2, 1, -2, -7, -13, -16, -16, -16, -16, -16,
        ]
        .map(Some);
        assert_eq!(
            summary(&Flight::over(Ground::Any, &heights, 5)),
            (3, 2, 10, -16)
        );
        assert_eq!(
            Flight::over(Ground::Any, &heights[..14], 5),
            Flight::Airborne(3)
        );
    }

    #[test]
    fn a_step_up_by_a_pixel_or_two_is_no_jump_of_no_height() {
        assert_eq!(
            Flight::over(Ground::Exact, &[Some(2); 60], 1),
            Flight::Grounded
        );
    }

    #[test]
    fn a_bob_is_no_jump() {
        assert_eq!(read(&[0, 1, 2, 1, 0], 1), Flight::Grounded);
    }
}
