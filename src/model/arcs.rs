//! A jump as heights over time. Nothing here knows where the heights came from.

use crate::support::words::words;

words! {
    /// How a character gets off the ground.
    pub(crate) enum Motion {
        Jump = "jump",
        Flap = "flap",
        Jetpack = "jetpack",
        Bounce = "bounce",
        Other = "other",
    }
}

/// The side of a tile of scenery in pixels, and of the block of four that levels are built from.
pub(crate) const TILE: i32 = 8;
pub(crate) const BLOCK: i32 = 2 * TILE;
/// Less is a bobbing idle pose, not a jump.
pub(crate) const MIN_RISE: i32 = 3;
/// Less is a recoil or a nod.
pub(crate) const LOWEST_JUMP: i32 = TILE;

/// Poses explain a difference of up to this many pixels between the sprites' peak and RAM's.
pub(crate) const POSE_SLACK: i32 = 10;

/// The fraction of a pixel that a jump starts from can move its peak by this much.
pub(crate) const SAME_PEAK: i32 = 1;

/// Pixels above the ground, by frame. Frame 0 is the first with the button down, and `None` is a
/// frame on which the player wasn't seen.
pub(crate) type Heights = Vec<Option<i32>>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct JumpArc {
    /// The last is the landing, which is above 0 on a platform.
    pub heights: Heights,
    /// The first frame in the air.
    pub takeoff: usize,
}

/// The upward steps among these heights, leaving out frames with none, which may be skipped ones.
pub(crate) fn rising_steps(rise: &[Option<i32>]) -> Vec<i32> {
    rise.windows(2)
        .filter_map(|pair| Some(pair[1]? - pair[0]?))
        .filter(|&step| step > 0)
        .collect()
}

/// A free rise slows to a stop, so its last full steps are short beside its longest. The heights end at the peak.
pub(crate) fn stops_abruptly(rise: &[Option<i32>]) -> bool {
    let steps = rising_steps(rise);
    let longest = steps.iter().copied().max().unwrap_or(0);
    match steps.as_slice() {
        [.., a, b, _] => a + b > MIN_RISE && a + b > longest,
        _ => true,
    }
}

impl JumpArc {
    /// An arc that was counted in ticks, as the frames of that clock show it.
    pub(crate) fn in_frames(&self, clock: super::Clock) -> JumpArc {
        let (mut heights, mut ticks, mut takeoff) = (Vec::new(), 0, 0);
        while ticks < self.heights.len() {
            takeoff = if ticks <= self.takeoff {
                heights.len()
            } else {
                takeoff
            };
            ticks += usize::from(clock.ticks_on(heights.len()));
            heights.push(
                ticks
                    .checked_sub(1)
                    .map_or(Some(0), |tick| self.heights[tick]),
            );
        }
        JumpArc { heights, takeoff }
    }

    /// The most that one frame of the rise gains.
    pub(crate) fn longest_step(&self) -> i32 {
        let first = self.airborne().next().map_or(0, |(_, height)| height);
        rising_steps(self.rise()).into_iter().fold(first, i32::max)
    }

    /// The heights up to the peak.
    pub(crate) fn rise(&self) -> &[Option<i32>] {
        &self.heights[..=self.plateau().0]
    }

    pub(crate) fn landing(&self) -> usize {
        self.heights.len() - 1
    }

    /// The height of what the jump landed on.
    pub(crate) fn level(&self) -> i32 {
        self.heights[self.landing()].unwrap_or(0)
    }

    pub(crate) fn peak(&self) -> i32 {
        self.heights.iter().flatten().copied().max().unwrap_or(0)
    }

    /// The first and last frames at the peak.
    pub(crate) fn plateau(&self) -> (usize, usize) {
        let peak = Some(self.peak());
        let at_peak = |height: &Option<i32>| *height == peak;
        (
            self.heights.iter().position(at_peak).unwrap_or(0),
            self.heights.iter().rposition(at_peak).unwrap_or(0),
        )
    }

    /// The frames in the air on which the player was seen, with their heights.
    pub(crate) fn airborne(&self) -> impl Iterator<Item = (usize, i32)> {
        (self.takeoff..self.landing()).filter_map(|frame| Some((frame, self.heights[frame]?)))
    }

    pub(crate) fn air_frames(&self) -> usize {
        self.landing() - self.takeoff
    }

    /// Whether two arcs differ by no more than this many pixels and frames, from their take-offs and where both are seen.
    fn is_within(&self, slack: i32, other: &JumpArc) -> bool {
        let pairs = self.heights[self.takeoff..]
            .iter()
            .zip(&other.heights[other.takeoff..]);
        self.air_frames().abs_diff(other.air_frames()) <= slack as usize
            && pairs
                .filter_map(|(a, b)| a.zip(*b))
                .all(|(a, b)| (a - b).abs() <= slack)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Trial {
    /// Frames with the button down.
    pub hold: usize,
    pub arc: JumpArc,
}

/// The trials that jumped, by rising hold. Longer holds give the same arc as the last.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Jumps(Vec<Trial>);

impl Jumps {
    /// `None` if there is no trial.
    pub(crate) fn new(mut trials: Vec<Trial>) -> Option<Jumps> {
        trials.sort_by_key(|trial| trial.hold);
        while let [.., before, last] = trials.as_slice()
            && before.arc == last.arc
        {
            trials.pop();
        }
        (!trials.is_empty()).then_some(Jumps(trials))
    }

    pub(crate) fn of_one(hold: usize, arc: JumpArc) -> Jumps {
        Jumps(vec![Trial { hold, arc }])
    }

    pub(crate) fn trials(&self) -> &[Trial] {
        &self.0
    }

    /// The longest press that still gives the lowest jump.
    pub(crate) fn lowest(&self) -> &Trial {
        self.0
            .iter()
            .rev()
            .min_by_key(|trial| trial.arc.peak())
            .expect("there is a trial")
    }

    /// The shortest press that gives the highest jump.
    pub(crate) fn highest(&self) -> &Trial {
        self.0
            .iter()
            .rev()
            .max_by_key(|trial| trial.arc.peak())
            .expect("there is a trial")
    }

    pub(crate) fn longest(&self) -> &Trial {
        self.0.last().expect("there is a trial")
    }

    pub(crate) fn has_control(&self) -> bool {
        self.highest().arc.peak() - self.lowest().arc.peak() > SAME_PEAK
    }

    /// Min hold and max hold. A fixed jump has 1 for both, as in the paper's table.
    pub(crate) fn holds(&self) -> (usize, usize) {
        if self.has_control() {
            (self.lowest().hold, self.highest().hold)
        } else {
            (1, 1)
        }
    }

    /// The shortest press that gives the same whole arc as never letting go, which is the paper's max hold.
    pub(crate) fn paper_max_hold(&self) -> usize {
        // A jump that the hold doesn't make higher must differ by more than rounding to count as another.
        let slack = if self.has_control() { 0 } else { SAME_PEAK };
        let Some(other) = self
            .0
            .iter()
            .rposition(|trial| !trial.arc.is_within(slack, &self.longest().arc))
        else {
            return 1;
        };
        self.0[other + 1].hold
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_that_ends_at_speed_stops_abruptly() {
        assert!(stops_abruptly(&[0, 5, 10, 14, 18, 20].map(Some)));
        assert!(!stops_abruptly(&[0, 5, 9, 12, 12, 14, 15, 16].map(Some)));
    }
}
