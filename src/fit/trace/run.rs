//! What a trace's `x` shows. It has no pad, so a rest is taken for no direction down, and the top speed for one.

use super::Trace;
use super::ground::STILL_SAMPLES;
use super::takes::{FLOAT_ERROR, RecordedJump};
use crate::fit::notation::{self, Dimension};
use crate::model::Point;

/// A speed lasts if it is kept for this many frames, which is longer than most dashes. Coarse positions need longer.
const LASTING: usize = 15;
/// Positions that are known to a pixel need this many frames, in which the gentlest gain of any game (1/128 px a frame)
/// bends their line by that pixel.
const LASTING_IN_PIXELS: f64 = 31.6;
/// A longer stretch adds nothing, and would make the search slow.
const LONGEST: usize = 240;
/// This share of each end of a stretch is left out of its speed, since it may hold some speeding up or slowing down.
const UNSTEADY_END: f64 = 0.2;
/// Stretches at the top speed whose start and stop are looked at.
const MOST_RAMPS: usize = 16;
/// A rate whose range is wider than this share of it isn't known.
const WIDEST_RANGE: f64 = 0.2;
/// A jump is at the top speed if its run-up has this share of it.
const NEARLY: f64 = 0.85;

type Range = (f64, f64);

/// The simplest value that the positions allow, and their range.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Number {
    pub value: f64,
    pub range: Range,
}

/// In pixels and frames.
#[derive(Debug)]
pub(crate) struct Run {
    pub top_speed: Number,
    pub acceleration: Option<Number>,
    pub braking: Option<Number>,
}

/// A jump's frame, distance and height, from the press.
pub(crate) type Path = Vec<(u32, f64, f64)>;

/// Frames `from..=to` of some with no gap, which keep one speed.
struct Stretch<'a> {
    samples: &'a [Point],
    from: usize,
    to: usize,
    speed: Range,
}

fn x(sample: &Point) -> f64 {
    sample.x.unwrap_or_default()
}

/// How many of these positions lie on one line, and the range of its slope.
fn line(samples: &[Point], error: f64) -> (usize, Range) {
    let mut slope = (f64::MIN, f64::MAX);
    for (end, last) in samples.iter().enumerate().take(LONGEST) {
        let narrowed =
            samples[..end]
                .iter()
                .enumerate()
                .fold(slope, |(low, high), (at, sample)| {
                    let (moved, frames) = (x(last) - x(sample), (end - at) as f64);
                    (
                        low.max((moved - error) / frames),
                        high.min((moved + error) / frames),
                    )
                });
        if narrowed.0 > narrowed.1 {
            return (end, slope);
        }
        slope = narrowed;
    }
    (samples.len().min(LONGEST), slope)
}

fn stretches(samples: &[Point], error: f64) -> Vec<Stretch<'_>> {
    // A steady gain bends a line by the square of the time.
    let shortest = LASTING.max((LASTING_IN_PIXELS * error.sqrt()) as usize);
    let (mut found, mut from) = (Vec::new(), 0);
    while from + shortest < samples.len() {
        let (length, _) = line(&samples[from..], error);
        let steady = &samples[from..from + length];
        let grounded = steady
            .windows(2)
            .filter(|pair| pair[0].y.is_some() && pair[0].y == pair[1].y)
            .count();
        if length > shortest && grounded > STILL_SAMPLES {
            let end = (UNSTEADY_END * length as f64) as usize;
            let (low, high) = line(&steady[end..length - end], error).1;
            let speed = if high < 0.0 {
                (-high, -low)
            } else {
                (low, high)
            };
            found.extend((speed.0 > 0.0).then_some(Stretch {
                samples,
                from,
                to: from + length - 1,
                speed,
            }));
        }
        from += if length > shortest {
            length - 1
        } else {
            (UNSTEADY_END * length as f64).ceil() as usize
        };
    }
    found
}

/// The rates that give these positions, if the speed goes from `first` to `last` by one rate from some frame on.
fn rates(samples: &[Point], first: f64, last: f64, error: f64) -> Option<Range> {
    let (whole, sign) = ((last - first).abs(), (last - first).signum());
    // The least and the most by which that rate is ahead of the positions.
    let lead = |start: usize, rate: f64| {
        let mut moved = 0.0;
        samples
            .iter()
            .enumerate()
            .skip(1)
            .fold((0.0f64, 0.0f64), |(least, most), (at, sample)| {
                moved += first + sign * whole.min(rate * at.saturating_sub(start) as f64);
                let lead = sign * (moved - (x(sample) - x(&samples[0])).abs());
                (least.min(lead), most.max(lead))
            })
    };
    let edge = |is_past: &dyn Fn(f64) -> bool| {
        (0..f32::MANTISSA_DIGITS).fold((0.0, whole), |(low, high): Range, _| {
            let middle = low.midpoint(high);
            if is_past(middle) {
                (low, middle)
            } else {
                (middle, high)
            }
        })
    };
    let from = |start: usize| {
        let (low, high) = (
            edge(&|rate| lead(start, rate).0 >= -error).1,
            edge(&|rate| lead(start, rate).1 > error).1,
        );
        let (least, most) = lead(start, low);
        (least >= -error && most <= error).then_some((low, high))
    };
    (0..samples.len())
        .filter_map(from)
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Stretch<'_> {
    fn rests_at(&self, at: usize) -> bool {
        self.samples
            .get(at..at + STILL_SAMPLES)
            .is_some_and(|rest| rest.iter().all(|sample| sample.x == rest[0].x))
    }

    /// The frames from a rest to the speed, with some of both. Whole pixels hide a slow beginning.
    fn start(&self) -> Option<&[Point]> {
        let rest = (self.from.saturating_sub(LONGEST)..=self.from)
            .rev()
            .find(|&at| self.rests_at(at))?;
        let still = self.samples[..rest]
            .iter()
            .rev()
            .take_while(|sample| sample.x == self.samples[rest].x);
        level(&self.samples[rest - still.take(LASTING).count()..self.from + LASTING])
    }

    fn stop(&self) -> Option<&[Point]> {
        let rest = (self.to - STILL_SAMPLES..self.to + LONGEST).find(|&at| self.rests_at(at))?;
        let still = self.samples[rest..]
            .iter()
            .take_while(|sample| sample.x == self.samples[rest].x);
        level(&self.samples[self.to - LASTING..rest + still.take(LASTING).count()])
    }
}

/// These samples, if none is in the air, which has rates of its own.
fn level(samples: &[Point]) -> Option<&[Point]> {
    samples
        .iter()
        .all(|sample| sample.y == samples[0].y)
        .then_some(samples)
}

fn overlap(a: Range, b: Range) -> Option<Range> {
    Some((a.0.max(b.0), a.1.min(b.1))).filter(|(low, high)| low <= high)
}

impl Trace {
    pub(crate) fn has_x(&self) -> bool {
        self.sideways.is_some()
    }

    /// `None` if no speed lasts.
    pub(crate) fn run(&self) -> Option<Run> {
        let (trials, error) = self.sideways.as_ref().filter(|_| self.noise().is_none())?;
        let error = error + FLOAT_ERROR;
        let follows =
            |a: &Point, b: &Point| a.frame + 1 == b.frame && a.x.is_some() && b.x.is_some();
        let mut all: Vec<Stretch> = trials
            .iter()
            .flat_map(|trial| trial.chunk_by(follows))
            .flat_map(|part| stretches(part, error))
            .collect();
        all.sort_by(|a, b| b.speed.0.total_cmp(&a.speed.0));
        let fastest = all.first()?.speed;
        all.retain(|stretch| overlap(stretch.speed, fastest).is_some());
        let number = |range: Range, dimension| Number {
            value: notation::simplest(range, dimension, self.units),
            range,
        };
        let top_speed = number(
            all.iter()
                .try_fold(fastest, |range, at| overlap(range, at.speed))?,
            Dimension::Speed,
        );
        let top = top_speed.value;
        let rate = |ramps: Vec<&[Point]>, first: f64, last: f64| {
            let mut ranges: Vec<Range> = ramps
                .into_iter()
                .filter_map(|ramp| rates(ramp, first, last, error))
                .collect();
            // A wall stops a run at once, whatever the braking.
            if ranges.iter().any(|range| range.1 < top) {
                ranges.retain(|range| range.1 < top);
            }
            let range = ranges
                .iter()
                .try_fold(*ranges.first()?, |range, &other| overlap(range, other))?;
            let found = if range.1 < top {
                number(range, Dimension::Acceleration)
            } else {
                Number { value: top, range }
            };
            (range.1 - range.0 <= WIDEST_RANGE * found.value).then_some(found)
        };
        Some(Run {
            top_speed,
            acceleration: rate(
                all.iter()
                    .filter_map(Stretch::start)
                    .take(MOST_RAMPS)
                    .collect(),
                0.0,
                top,
            ),
            braking: rate(
                all.iter()
                    .filter_map(Stretch::stop)
                    .take(MOST_RAMPS)
                    .collect(),
                top,
                0.0,
            ),
        })
    }

    /// The highest jump with one press from a standstill.
    pub(crate) fn standing_path(&self) -> Option<(i32, Path)> {
        self.highest(|take| self.stands(take))
    }

    /// The same at the top speed, among those held for `max_hold` or more.
    pub(crate) fn running_path(&self, run: &Run, max_hold: usize) -> Option<(i32, Path)> {
        self.highest(|take| take.pace >= NEARLY * run.top_speed.value && take.hold >= max_hold)
    }

    fn highest(&self, counts: impl Fn(&RecordedJump) -> bool) -> Option<(i32, Path)> {
        let takes = self
            .takes
            .iter()
            .filter(|take| take.second_press().is_none() && counts(take));
        let take = takes.max_by_key(|take| take.arc.peak())?;
        let points = (0..).zip(take.distances.iter().zip(&take.arc.heights));
        let point = |(frame, (x, height)): (u32, (&Option<f64>, &Option<i32>))| {
            Some((
                frame,
                ((*x)? * 100.0).round() / 100.0,
                f64::from((*height)?),
            ))
        };
        Some((take.arc.peak(), points.filter_map(point).collect()))
    }
}
