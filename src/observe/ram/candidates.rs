//! The bytes of RAM that move as the player does. Writing to them is what proves one, elsewhere.

use rustc_hash::FxHashMap;

use super::Variable;
use crate::machine::{CART_RAM_START, Console, RAM_SIZE};

/// Poses make sprites stray this far from a position.
const POSE_SLACK: f64 = 3.0;
/// A speed and a whole-pixel move differ by rounding and by a tick of gravity.
const SPEED_SLACK: f64 = 1.3;
/// Take-offs, releases and poses excuse the rest.
const MATCHING_SHARE: f64 = 0.85;
/// A fraction byte has to remove this share of a series' irregularities.
const SMOOTHER: f64 = 0.4;

pub(super) fn snapshot(console: &Console) -> Vec<u8> {
    [console.ram().as_slice(), console.cart_ram()].concat()
}

/// Memory over some jumps, one column for each byte that changes.
pub(super) struct Columns {
    columns: FxHashMap<u16, Vec<u8>>,
    pub addresses: Vec<u16>,
    /// The rows of each jump. Its first is the state before the press.
    pub jumps: Vec<std::ops::Range<usize>>,
}

impl Columns {
    pub(super) fn new(jumps: &[Vec<Vec<u8>>]) -> Columns {
        let rows: Vec<&Vec<u8>> = jumps.iter().flatten().collect();
        let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
        let mut changes = vec![0; width];
        for row in &rows {
            changes.iter_mut().zip(row.iter().zip(rows[0])).for_each(|(changed, (a, b))| *changed |= a ^ b);
        }
        let address = |at: usize| if at < RAM_SIZE { at as u16 } else { CART_RAM_START + (at - RAM_SIZE) as u16 };
        let changing = || (0..width).filter(|&at| changes[at] != 0);
        let mut start = 0;
        let range = |jump: &Vec<Vec<u8>>| {
            start += jump.len();
            start - jump.len()..start
        };
        Columns {
            columns: changing().map(|at| (address(at), rows.iter().map(|row| row[at]).collect())).collect(),
            addresses: changing().map(address).collect(),
            jumps: jumps.iter().map(range).collect(),
        }
    }

    fn raws(&self, variable: &Variable) -> Vec<i64> {
        let mut raws = vec![0; self.jumps.last().map_or(0, |jump| jump.end)];
        for (address, radix) in variable.bytes.iter().zip(variable.radices()) {
            raws.iter_mut().zip(&self.columns[address]).for_each(|(raw, &byte)| *raw = *raw * radix + i64::from(byte));
        }
        raws
    }

    /// The change of the variable on each row; 0 on a jump's first.
    pub(super) fn moves(&self, variable: &Variable) -> Vec<f64> {
        let raws = self.raws(variable);
        let moves = |jump: &std::ops::Range<usize>| {
            jump.clone()
                .map(|row| variable.between(raws[row.saturating_sub(1).max(jump.start)], raws[row]))
                .collect::<Vec<f64>>()
        };
        self.jumps.iter().flat_map(moves).collect()
    }

    pub(super) fn heights(&self, variable: &Variable) -> Vec<f64> {
        let mut heights = self.moves(variable);
        for row in self.jumps.iter().flat_map(|jump| jump.start + 1..jump.end) {
            heights[row] += heights[row - 1];
        }
        heights
    }

    pub(super) fn values(&self, variable: &Variable) -> Vec<f64> {
        self.raws(variable).into_iter().map(|raw| variable.between(variable.zero(), raw)).collect()
    }

    /// Every byte alone in each unit, and every pair whose high byte passes `is_high`.
    fn encodings(&self, is_high: impl Fn(&Variable) -> bool) -> Vec<Variable> {
        let mut found = Vec::new();
        for (&address, sign) in self.addresses.iter().flat_map(|address| [(address, -1), (address, 1)]) {
            let alone = |units: u32| Variable { units, ..Variable::byte(address, sign) };
            found.extend([1, 2, 4, 8, 16, 32].map(alone));
            if is_high(&alone(1)) {
                for &low in self.addresses.iter().filter(|&&low| low != address) {
                    found.extend([32, 64, 128].map(|units| Variable { bytes: vec![address, low], ..alone(units) }));
                }
            }
        }
        found
    }

    /// Positions that follow the sprites' `heights`, the closest first, each with how far below it runs in the air.
    pub(super) fn positions(&self, heights: &[Option<f64>], on_screen: &[Option<f64>]) -> Vec<(Variable, f64)> {
        let fit_to = |heights: &[Option<f64>], values: &[f64], scale: f64, slack: f64| -> Option<(f64, f64)> {
            // The picture may be a frame earlier or later than usual.
            let shifted = |shift: isize| {
                let seen =
                    |row: usize| heights.get(row.checked_add_signed(shift)?).copied()?.filter(|&height| height > 0.0);
                let mut gaps: Vec<f64> =
                    (0..values.len()).filter_map(|row| Some(seen(row)? - values[row] * scale)).collect();
                let middle = gaps.len() / 2;
                let offset =
                    *gaps.get(middle).is_some().then(|| gaps.select_nth_unstable_by(middle, f64::total_cmp).1)?;
                let near = gaps.iter().filter(|&gap| (gap - offset).abs() <= slack).count() as f64;
                let error = gaps.iter().map(|gap| (gap - offset).abs()).sum::<f64>() / gaps.len() as f64;
                (near >= MATCHING_SHARE * gaps.len() as f64 && offset.abs() <= 16.0).then_some((error, offset))
            };
            [0, -1, 1].into_iter().filter_map(shifted).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let fit = |values: &[f64], scale: f64, slack: f64| fit_to(heights, values, scale, slack);
        let peak = heights.iter().flatten().copied().fold(0.0, f64::max);
        let plausible = |values: &[f64], scale: f64, slack: f64| {
            (values.iter().copied().fold(0.0, f64::max) * scale - peak).abs() <= 16.0 + slack
        };
        let is_high = |byte: &Variable| {
            let values = self.heights(byte);
            [2.0, 4.0, 8.0]
                .into_iter()
                .any(|scale| plausible(&values, scale, scale) && fit(&values, scale, scale + POSE_SLACK).is_some())
        };
        let mut found: Vec<(f64, Variable, f64)> = Vec::new();
        for variable in self.encodings(is_high) {
            let wrapped = (variable.units == 1).then(|| Variable { wraps_at_240: true, ..variable.clone() });
            let fitted = [Some(variable), wrapped].into_iter().flatten().filter_map(|variable| {
                let values = self.heights(&variable);
                let (error, offset) = plausible(&values, 1.0, 0.0).then(|| fit(&values, 1.0, POSE_SLACK))??;
                // A position on the screen passes for one in the world while the camera moves only a little.
                let is_on_screen =
                    fit_to(on_screen, &values, 1.0, POSE_SLACK).is_some_and(|(screen_error, _)| screen_error < error);
                (!is_on_screen).then_some((error, variable, offset))
            });
            found.extend(fitted.min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(spread(&a.1).cmp(&spread(&b.1))));
        found.into_iter().map(|(_, variable, offset)| (variable, offset)).collect()
    }

    /// Speeds that are close to this row's move or the next's, the closest first.
    pub(super) fn speeds(&self, moves: &[Option<f64>]) -> Vec<Variable> {
        let rows: Vec<(usize, f64, f64)> = (self.jumps.iter().flat_map(|jump| jump.start + 1..jump.end - 1))
            .filter_map(|row| Some((row, moves[row]?, moves[row + 1]?)))
            .collect();
        let error = |values: &[f64], scale: f64, slack: f64| {
            let gaps = rows
                .iter()
                .map(|&(row, this, next)| (values[row] * scale - this).abs().min((values[row] * scale - next).abs()));
            let (near, sum) =
                gaps.fold((0.0, 0.0), |(near, sum), gap| (near + f64::from(u8::from(gap <= slack)), sum + gap));
            // A flag that is 1 while rising isn't a speed.
            let turns =
                values.iter().any(|&value| value > 0.0) && values.iter().any(|&value| value < 0.0) || scale > 1.0;
            (near >= MATCHING_SHARE * rows.len() as f64 && turns).then_some(sum)
        };
        let is_high = |byte: &Variable| {
            let values = self.values(byte);
            let follows = rows
                .iter()
                .filter(|(_, this, _)| this.abs() >= 2.0)
                .all(|&(row, this, _)| values[row] * this >= 0.0 || (values[row] * this).abs() < 8.0);
            follows
                && values.iter().all(|value| value.abs() <= 8.0)
                && [2.0, 4.0, 8.0].into_iter().any(|scale| error(&values, scale, scale + SPEED_SLACK).is_some())
        };
        let fitted = |variable: Variable| Some((error(&self.values(&variable), 1.0, SPEED_SLACK)?, variable));
        let with_bias = |variable: Variable| [Variable { biased: true, ..variable.clone() }, variable];
        let mut found: Vec<(f64, Variable)> =
            self.encodings(is_high).into_iter().flat_map(with_bias).filter_map(fitted).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(spread(&a.1).cmp(&spread(&b.1))));
        found.into_iter().map(|(_, variable)| variable).collect()
    }

    /// A whole-pixel variable with each byte that could be its fraction, the smoothest first.
    pub(super) fn with_fractions(&self, whole: &Variable, is_speed: bool) -> Vec<Variable> {
        let kinks = |variable: &Variable| {
            let speeds = if is_speed { self.values(variable) } else { self.moves(variable) };
            speeds.windows(3).filter(|three| three[2] - three[1] != three[1] - three[0]).count()
        };
        let enough = kinks(whole) as f64 * (1.0 - SMOOTHER);
        let finer = |&low: &u16| Variable { bytes: vec![whole.bytes[0], low], units: 256, ..whole.clone() };
        let mut found: Vec<(usize, Variable)> =
            self.addresses.iter().map(finer).map(|variable| (kinks(&variable), variable)).collect();
        found.retain(|(kinks, _)| whole.units == 1 && (*kinks as f64) < enough);
        found.sort_by_key(|(kinks, variable)| (*kinks, spread(variable)));
        found.into_iter().map(|(_, variable)| variable).collect()
    }

    /// The variable with each byte that takes its carry, the nearest first.
    pub(super) fn with_carries(&self, variable: &Variable, is_speed: bool) -> Vec<Variable> {
        let series = |variable: &Variable| if is_speed { self.values(variable) } else { self.moves(variable) };
        let wider = |&high: &u16| Variable { bytes: [&[high], variable.bytes.as_slice()].concat(), ..variable.clone() };
        let wanted = series(variable);
        let mut found: Vec<Variable> =
            self.addresses.iter().map(wider).filter(|wider| series(wider) == wanted).collect();
        found.sort_by_key(spread);
        found
    }
}

/// Bytes of one number are usually close together.
pub(super) fn spread(variable: &Variable) -> u32 {
    variable.bytes.windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1]))).sum()
}
