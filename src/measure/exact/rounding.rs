//! The rounding under which known speeds give known moves.

use super::thresholds::simplest;
use crate::measure::paces::GRAINS;
use crate::model::Rounding;

const FINEST: f64 = 1.0 / 256.0;
/// A game dithers by the low bits of a count.
const PERIODS: [usize; 4] = [2, 4, 8, 16];

/// The moves of one take.
pub(super) struct Moves {
    /// Ticks by which its press was later than the first take's.
    pub waited: usize,
    /// The tick of the jump, its speed and its move.
    pub ticks: Vec<(u32, f64, f64)>,
}

/// Those that give every move, the plainest first.
pub(super) fn fitting(takes: &[Moves]) -> impl Iterator<Item = Rounding> {
    let plain = GRAINS.into_iter().filter_map(|grain| by_sign(takes, grain));
    let dithered = PERIODS
        .into_iter()
        .filter_map(|period| dithered(takes, period));
    plain
        .chain(std::iter::once_with(|| carried(takes)).flatten())
        .chain(dithered)
}

/// For each group of ticks, the biases that give its moves: at least, and less than.
fn biases(
    takes: &[Moves],
    grain: f64,
    groups: usize,
    group: impl Fn(usize, f64) -> usize,
) -> Vec<(f64, f64)> {
    let mut ranges = vec![(0.0_f64, grain); groups];
    for take in takes {
        for &(tick, speed, moved) in &take.ticks {
            let range = &mut ranges[group(take.waited + tick as usize, speed)];
            *range = (
                range.0.max(moved - speed),
                range.1.min(moved + grain - speed),
            );
        }
    }
    ranges
}

fn by_sign(takes: &[Moves], grain: f64) -> Option<Rounding> {
    let ranges = biases(takes, grain, 2, |_, speed| usize::from(speed <= 0.0));
    let plain = [0.0, grain - FINEST, grain / 2.0, grain / 2.0 - FINEST];
    let within = |(low, high): (f64, f64)| move |bias: &f64| (low..high).contains(bias);
    let shared = plain
        .into_iter()
        .find(|bias| ranges.iter().all(|&range| within(range)(bias)));
    let bias = |range: (f64, f64)| {
        shared
            .into_iter()
            .chain(plain)
            .chain([range.0])
            .find(within(range))
    };
    Some(Rounding::plain(grain, bias(ranges[0])?, bias(ranges[1])?))
}

fn dithered(takes: &[Moves], period: usize) -> Option<Rounding> {
    let ranges = biases(takes, 1.0, period, |count, _| count % period).into_iter();
    let dither = ranges.map(|(low, high)| (low < high).then(|| simplest(low, high.next_down())));
    Some(Rounding {
        dither: dither.collect::<Option<_>>()?,
        ..Rounding::plain(1.0, 0.0, 0.0)
    })
}

/// A game that takes a negative speed's size by flipping its bits gets one unit too little.
fn carried(takes: &[Moves]) -> Option<Rounding> {
    let mut roundings = (0..256).flat_map(|first| {
        let remainder = Some(f64::from(first) * FINEST);
        [0.0, 1.0 / 16.0, FINEST].map(|unit| Rounding {
            remainder,
            ..Rounding::plain(1.0, 0.0, unit)
        })
    });
    roundings.find(|rounding| {
        takes.iter().all(|take| {
            let mut unmoved = 0.0;
            take.ticks
                .iter()
                .all(|&(tick, speed, moved)| rounding.apply(speed, tick, &mut unmoved) == moved)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Jumps at several speeds, in 16ths, each begun a tick later than the last.
    fn takes(mut game: impl FnMut(usize, u32, i32) -> i32) -> Vec<Moves> {
        let take = |waited: usize| {
            let tick = |tick: u32| {
                let speed = 70 + waited as i32 - 3 * tick as i32;
                (
                    tick,
                    f64::from(speed) / 16.0,
                    f64::from(game(waited, tick, speed)),
                )
            };
            Moves {
                waited,
                ticks: (0..48).map(tick).collect(),
            }
        };
        (0..16).map(take).collect()
    }

    #[test]
    fn a_remainder_that_both_ways_share_is_found_with_what_it_begins_at() {
        let mut left = 0;
        let found = fitting(&takes(|_, tick, speed| {
            let sum = speed.max(!speed) + if tick == 0 { 5 } else { left };
            left = sum % 16;
            sum / 16 * speed.signum()
        }))
        .next();
        assert_eq!(
            found,
            Some(Rounding {
                remainder: Some(0.3125),
                ..Rounding::plain(1.0, 0.0, 0.0625)
            })
        );
    }

    #[test]
    fn a_dither_follows_the_games_count_and_moves_that_follow_none_have_no_rounding() {
        let by_count =
            takes(|waited, tick, speed| (speed + [0, 8, 4, 12][(waited + tick as usize) % 4]) >> 4);
        assert_eq!(
            fitting(&by_count).next().unwrap().dither,
            [0.0, 0.5, 0.25, 0.75]
        );
        let by_threes =
            takes(|waited, tick, speed| (speed + [0, 5, 10][(waited + tick as usize) % 3]) >> 4);
        assert_eq!(fitting(&by_threes).next(), None);
    }
}
