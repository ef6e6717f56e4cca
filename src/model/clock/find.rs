//! Finding a game's clock. Its code or a counter in RAM says which frames ran a tick. Without those, the jump's own
//! motion says which frames must have.

use super::Clock;

/// No game skips a frame more rarely, or ticks more slowly.
const LONGEST_PERIOD: u32 = 12;
/// A pattern has to come round this often.
const FEWEST_ROUNDS: usize = 4;

impl Clock {
    /// The regular part of a known pattern of ticks. What is left over is lag.
    pub(crate) fn of_ticks(ticked: &[bool]) -> Clock {
        match (period(ticked, false), period(ticked, true)) {
            (Some((skip_every, first_skip)), _) => Clock::skipping(skip_every, first_skip),
            (_, Some((tick_every, first_tick))) => Clock::slow(tick_every, first_tick),
            _ => Clock::default(),
        }
    }

    /// Each series says, frame by frame from one press, whether anything about the jump changed. A slow stretch of an
    /// arc stalls too, so a clock has to allow every change and to explain many stalls.
    pub(crate) fn of_changes(series: &[Vec<bool>]) -> Clock {
        let phases = |every: u32, clock: fn(u32, u32) -> Clock| {
            (0..every).map(move |first| clock(every, first))
        };
        // Ticking on every other frame is skipping every other.
        let slow = (2..LONGEST_PERIOD / 2)
            .rev()
            .flat_map(|rests| phases(rests + 1, Clock::slow));
        let skipping = (2..=LONGEST_PERIOD).flat_map(|every| phases(every, Clock::skipping));
        slow.chain(skipping)
            .find(|clock| clock.explains(series))
            .unwrap_or_default()
    }

    fn slow(tick_every: u32, first_tick: u32) -> Clock {
        Clock {
            tick_every,
            first_tick,
            ..Clock::default()
        }
    }

    fn explains(self, series: &[Vec<bool>]) -> bool {
        let (mut skipped, mut between_changes, mut changes) = (0, 0, 0);
        for changed in series {
            for frame in 0..changed.len() {
                if self.ticks_on(frame) {
                    changes += usize::from(changed[frame]);
                } else if changed[frame] {
                    return false;
                } else {
                    skipped += 1;
                    between_changes += usize::from(
                        frame > 0 && changed[frame - 1] && changed.get(frame + 1) == Some(&true),
                    );
                }
            }
        }
        match self.tick_every {
            0 => between_changes >= FEWEST_ROUNDS.max(skipped / 3),
            _ => changes >= 2 * FEWEST_ROUNDS,
        }
    }
}

/// The distance at which most of the frames that are `wanted` follow each other, and the first of them.
fn period(ticked: &[bool], wanted: bool) -> Option<(u32, u32)> {
    let frames: Vec<u32> = (0..)
        .zip(ticked)
        .filter(|&(_, &ticked)| ticked == wanted)
        .map(|(frame, _)| frame)
        .collect();
    (2..=LONGEST_PERIOD).find_map(|gap| {
        let regular: Vec<&[u32]> = frames
            .windows(2)
            .filter(|pair| pair[1] - pair[0] == gap)
            .collect();
        let is_usual =
            regular.len() >= FEWEST_ROUNDS && regular.len() * 4 >= (frames.len() - 1) * 3;
        // A burst of lag is regular too, but soon over.
        let lasts = regular.len() * gap as usize * 2 >= ticked.len();
        (is_usual && lasts).then(|| (gap, regular[0][0] % gap))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(ticks_on: impl Fn(usize) -> bool) -> Clock {
        Clock::of_ticks(&(0..72).map(ticks_on).collect::<Vec<bool>>())
    }

    #[test]
    fn a_regular_skip_is_the_clock_and_an_irregular_one_is_lag() {
        assert_eq!(
            clock(|frame| frame % 6 != 2 && frame != 40),
            Clock::skipping(6, 2)
        );
        assert_eq!(
            clock(|frame| ![8, 10, 12, 14, 16, 18].contains(&frame)),
            Clock::default()
        );
        assert_eq!(
            Clock::of_changes(&[Vec::from_iter(
                (0..40).map(|frame| frame % 3 == 1 && frame != 19)
            )]),
            clock(|frame| frame % 3 == 1)
        );
        assert_eq!(clock(|frame| frame % 3 == 1).ticks_per_frame(), 1.0 / 3.0);
        assert_eq!(
            clock(|frame| ![3, 5, 12, 20, 23, 41, 50, 66].contains(&frame)),
            Clock::default()
        );
    }
}
