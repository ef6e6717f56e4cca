//! Recordings as the fit sees them: tick by tick, each height a band that the position lies in.

use super::Fractions;
use super::slot::STRICTLY;
use crate::fit::notation::Units;
use crate::model::{Clock, LONGEST_JUMP, Model, Recording};

/// Least squares looks at no more jumps than this. The linear programs look at all.
const MOST_SERIES: usize = 40;
/// Enough jumps to tell a promising shape from a hopeless one.
const SAMPLE: usize = 6;
/// A speed, a gravity and a starting fraction can be bent through fewer heights than this.
const FEWEST_HEIGHTS: usize = 6;

/// One jump, by tick from the press.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Series {
    pub buttons: Vec<bool>,
    pub heights: Vec<Option<f64>>,
    pub lands: bool,
}

impl Series {
    pub(super) fn held(&self, tick: usize) -> bool {
        self.buttons.get(tick) == Some(&true)
    }

    pub(super) fn hold(&self) -> usize {
        self.buttons.iter().take_while(|&&held| held).count()
    }

    /// The height before this tick's move.
    pub(super) fn before(&self, tick: usize) -> Option<f64> {
        tick.checked_sub(1)
            .map_or(Some(0.0), |before| self.heights[before])
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = Option<f64>> {
        (0..self.heights.len()).map(|tick| Some(self.heights[tick]? - self.before(tick)?))
    }
}

pub(super) struct Observations<'a> {
    recordings: &'a [Recording],
    /// The different jumps, by rising hold.
    pub all: Vec<Series>,
    /// As many of them as least squares needs.
    pub series: Vec<Series>,
    /// A few of them, with the shortest hold and the longest.
    pub sample: Vec<Series>,
    /// `None` for whole pixels.
    pub tolerance: Option<f64>,
    /// `None` for a console, which has no floats.
    pub units: Option<Units>,
    pub clock: Clock,
    /// The first tick on which any jump is seen off the ground.
    pub first_rise: usize,
    /// The longest jump's ticks.
    pub ticks: usize,
    pub fastest_rise: f64,
    pub fastest_fall: f64,
    /// The lowest that a fall is seen before it lands.
    pub lowest_fall: f64,
    /// Whether any two jumps differ.
    pub has_control: bool,
    pub has_second_press: bool,
}

fn heights(recordings: &[Recording], fractions: Option<Fractions>) -> Vec<Vec<Option<f64>>> {
    let whole = |recording: &Recording| {
        recording
            .heights
            .iter()
            .map(|height| height.map(f64::from))
            .collect()
    };
    fractions.map_or_else(
        || recordings.iter().map(whole).collect(),
        |fractions| fractions.heights.to_vec(),
    )
}

pub(super) fn clock(recordings: &[Recording], fractions: Option<Fractions>) -> Clock {
    let changes = |heights: &Vec<Option<f64>>| {
        let before = std::iter::once(&Some(0.0)).chain(heights);
        before
            .zip(heights)
            .map(|(before, after)| before.is_some() && after.is_some() && before != after)
            .collect()
    };
    Clock::of_changes(
        &heights(recordings, fractions)
            .iter()
            .map(changes)
            .collect::<Vec<_>>(),
    )
}

fn on_ticks<T: Copy>(frames: &[T], clock: Clock) -> Vec<T> {
    (0..frames.len())
        .filter(|&frame| clock.ticks_on(frame))
        .map(|frame| frames[frame])
        .collect()
}

/// At most `count` items, with the first and the last among them.
fn spread(series: &[Series], count: usize) -> Vec<Series> {
    let count = count.min(series.len());
    (0..count)
        .map(|at| series[at * (series.len() - 1) / (count - 1).max(1)].clone())
        .collect()
}

impl<'a> Observations<'a> {
    /// `None` if there is too little to fit, or too much to be a jump.
    pub(super) fn new(
        recordings: &'a [Recording],
        fractions: Option<Fractions>,
        units: Option<Units>,
        clock: Clock,
    ) -> Option<Observations<'a>> {
        let rise = |series: &Series| {
            series
                .heights
                .iter()
                .position(|height| height.is_some_and(|height| height > 0.0))
        };
        let mut all: Vec<Series> = (recordings.iter().zip(heights(recordings, fractions)))
            .map(|(recording, heights)| Series {
                buttons: on_ticks(
                    &recording.buttons[..recording.buttons.len().min(heights.len() + 1)],
                    clock,
                ),
                heights: on_ticks(&heights, clock),
                lands: recording.lands,
            })
            .filter(|series| rise(series).is_some())
            .collect();
        all.sort_by_cached_key(|series| (series.hold(), series.buttons.clone()));
        all.dedup();
        let series = spread(&all, MOST_SERIES);
        let ticks = all
            .iter()
            .map(|series| series.heights.len())
            .max()
            .filter(|&ticks| ticks <= LONGEST_JUMP)?;
        let airborne = |series: &Series| {
            series
                .heights
                .iter()
                .flatten()
                .filter(|&&height| height > 0.0)
                .count()
        };
        series
            .iter()
            .map(airborne)
            .max()
            .filter(|&seen| seen >= FEWEST_HEIGHTS)?;

        // Holds past the last that matters give one arc, and would crowd the others out of the sample.
        let mut different = series.clone();
        different.reverse();
        different.dedup_by(|a, b| a.heights == b.heights);
        different.reverse();
        let mut sample = spread(&different, SAMPLE);
        if sample[0] != series[0] {
            sample.insert(0, series[0].clone());
        }
        // The shortest hold that gives the last arc is what shows where a release stops mattering.
        let enough = all
            .iter()
            .find(|series| series.heights == sample[sample.len() - 1].heights);
        sample.extend(enough.filter(|enough| !sample.contains(enough)).cloned());
        let longest = series.iter().max_by_key(|series| airborne(series))?;
        let differs = |series: &Series| {
            let slack = fractions.map_or(0.0, |fractions| 2.0 * fractions.tolerance);
            (series.heights.iter().zip(&longest.heights))
                .any(|(a, b)| a.zip(*b).is_some_and(|(a, b)| (a - b).abs() > slack))
        };
        let moves = || series.iter().flat_map(Series::moves).flatten();
        let last_seen = all
            .iter()
            .filter_map(|series| series.heights.iter().flatten().next_back());
        Some(Observations {
            recordings,
            tolerance: fractions.map(|fractions| fractions.tolerance),
            units,
            clock,
            first_rise: series.iter().filter_map(rise).min()?,
            ticks,
            fastest_rise: moves().fold(1.0, f64::max),
            fastest_fall: -moves().fold(-1.0, f64::min),
            lowest_fall: last_seen
                .fold(f64::MAX, |lowest, height| lowest.min(height.floor()))
                .max(1.0),
            has_control: all.iter().any(differs),
            has_second_press: all
                .iter()
                .any(|series| series.buttons[series.hold()..].contains(&true)),
            all,
            sample,
            series,
        })
    }

    /// Where a position lies if it is seen at this height.
    pub(super) fn band(&self, height: f64) -> (f64, f64) {
        self.tolerance.map_or((height, height + 1.0), |tolerance| {
            (height - tolerance, height + tolerance)
        })
    }

    /// No speed or change of speed that leaves a trace can be larger.
    pub(super) fn speed_limit(&self) -> f64 {
        const ROOM: f64 = 4.0;
        (ROOM * self.fastest_rise.max(self.fastest_fall)).ceil()
    }

    /// The most ticks in a row that a jump stays at one height.
    pub(super) fn longest_stall(&self) -> usize {
        let runs = self
            .sample
            .iter()
            .flat_map(|series| series.heights[self.first_rise..].chunk_by(PartialEq::eq));
        runs.map(<[_]>::len).max().unwrap_or(0)
    }

    /// The heights that say something new: jumps that begin alike share their first ones.
    pub(super) fn distinct_heights(&self) -> usize {
        let new = |(at, series): (usize, &Series)| {
            let shared = |other: &Series| {
                other
                    .heights
                    .iter()
                    .zip(&series.heights)
                    .take_while(|(a, b)| a == b)
                    .count()
            };
            series.heights[self.series[..at].iter().map(shared).max().unwrap_or(0)..]
                .iter()
                .flatten()
                .count()
        };
        self.series.iter().enumerate().map(new).sum()
    }

    /// Whether every height is a whole number of 256ths, as in a game with a sub-pixel byte.
    pub(super) fn counts_sub_pixels(&self) -> bool {
        self.sample
            .iter()
            .flat_map(|series| &series.heights)
            .flatten()
            .all(|height| (height * 256.0).fract() == 0.0)
    }

    /// A position that keeps its fraction makes moves such as 3, 2, 3. A rounded speed never does.
    pub(super) fn may_be_rounded(&self) -> bool {
        let dithers = |series: &Series| {
            let moves: Vec<Option<f64>> = series.moves().collect();
            moves
                .windows(3)
                .any(|moves| matches!(*moves, [Some(a), Some(b), Some(c)] if a == c && b == a - 1.0 && a != 0.0))
        };
        self.tolerance.is_none() && !self.series.iter().any(dithers)
    }

    /// The last word on a model: the real simulation, on every recording.
    pub(super) fn is_explained_by(&self, model: &Model) -> bool {
        let Some(tolerance) = self.tolerance else {
            return model.score(self.recordings) == Some(1.0);
        };
        let Some(rule) = &model.jump else {
            return false;
        };
        let (wind_up, lag) = (rule.wind_up as usize, model.input_lag as usize);
        self.all.iter().all(|series| {
            let moves = rule.moves((wind_up..).map(|tick| series.held(tick)));
            let mut y = 0.0;
            series
                .heights
                .iter()
                .zip(std::iter::repeat_n(0.0, wind_up + lag).chain(moves))
                .all(|(seen, moved)| {
                    y += moved;
                    let lifted = if y == 0.0 {
                        y
                    } else {
                        y + model.start_fraction
                    };
                    seen.is_none_or(|seen| (seen - lifted).abs() <= tolerance + STRICTLY)
                })
        })
    }
}
