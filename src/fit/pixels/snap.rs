//! Picks the simplest constants in a region, and states the range of each.

use super::region::{Cell, Region};
use super::shape::Moves;
use super::simplex::{self, ROUND_OFF};
use super::slot::{ALMOST_ONE, Slot, Values};
use crate::model::{Interval, Model};

/// Games on consoles count in these parts of a pixel.
const SUB_PIXELS: [f64; 9] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0];
/// Finer ones, for 16.16 fixed point and for floats.
const FINER: [f64; 8] = [512.0, 1024.0, 2048.0, 4096.0, 16384.0, 65536.0, 1048576.0, 16777216.0];
/// People type decimals into engines, per tick or per second of 60 ticks.
const DECIMALS: [f64; 9] = [10.0, 20.0, 60.0, 100.0, 1e3, 3600.0, 1e4, 1e5, 1e6];
/// Values tried for one constant before going back to the one before.
const CHOICES: usize = 6;
/// Values tried in all, on one set of denominators.
const MOST_TRIES: usize = 600;
/// An interval's ends are rounded outward to this many parts.
const INTERVAL_PARTS: f64 = 1e5;

struct Picker<'a> {
    region: &'a Region<'a>,
    /// The unknowns with their columns, in the order in which they are fixed.
    order: &'a [(usize, Slot)],
    denominators: Vec<f64>,
    tries: usize,
}

/// The model with the simplest constants that the real simulation confirms, and their intervals.
pub(super) fn simplest(region: &Region) -> Option<Model> {
    let decimals = if region.evidence.tolerance.is_some() { &DECIMALS[..] } else { &[] };
    let mut any = [&SUB_PIXELS[..], &FINER, decimals].concat();
    any.sort_by(f64::total_cmp);
    let cells: Vec<&Cell> = region.cells.iter().collect();
    let mut order: Vec<(usize, Slot)> = region.template.unknowns.iter().copied().enumerate().collect();
    if region.template.shape.moves != Moves::SubPixel {
        // Every speed can shift with the bias, and games round either down or up.
        order.sort_by_key(|&(_, slot)| slot != Slot::Fraction);
    }
    let pick =
        |denominators| Picker { region, order: &order, denominators, tries: 0 }.pick(&cells, &mut region.bounds(), 0);
    let (mut model, values) = pick(SUB_PIXELS.to_vec()).or_else(|| pick(any))?;

    for place in region.template.fill(&values, region.evidence).1 {
        let (low, high) = region.ranges.get(&place.slot).copied().unwrap_or((values[place.slot], values[place.slot]));
        if place.slot != Slot::Apex && high - low > ROUND_OFF {
            let low = ((low + place.offset + ROUND_OFF) * INTERVAL_PARTS).floor() / INTERVAL_PARTS;
            let high = ((high + place.offset - ROUND_OFF) * INTERVAL_PARTS).ceil() / INTERVAL_PARTS;
            model.intervals.push(Interval { constant: place.path, low: low + 0.0, high: high + 0.0 });
        }
    }
    if model.landing_height > 0 && f64::from(model.landing_height) < region.landing_height {
        let (low, high) = (model.landing_height.into(), region.landing_height);
        model.intervals.push(Interval { constant: "landing_height".into(), low, high });
    }
    Some(model)
}

impl Picker<'_> {
    /// Fixes the rest of the unknowns. The first `fixed` in the order have `bounds` of one value.
    fn pick(&mut self, cells: &[&Cell], bounds: &mut [(f64, f64)], fixed: usize) -> Option<(Model, Values)> {
        let Some(&(column, slot)) = self.order.get(fixed) else {
            return cells.iter().find_map(|cell| self.confirm(cell, bounds));
        };
        let end = |cell: &Cell, sign| {
            Some(simplex::extreme(&cell.constraints, bounds, column, sign)?[column] + sign * ROUND_OFF)
        };
        let ranges: Vec<(&Cell, f64, f64)> =
            cells.iter().filter_map(|&cell| Some((cell, end(cell, -1.0)?, end(cell, 1.0)?))).collect();
        let open = bounds[column];
        for value in self.choices(slot, &ranges) {
            if self.tries == MOST_TRIES {
                break;
            }
            self.tries += 1;
            bounds[column] = (value, value);
            let left: Vec<&Cell> =
                ranges.iter().filter(|range| (range.1..=range.2).contains(&value)).map(|range| range.0).collect();
            if let Some(found) = self.pick(&left, bounds, fixed + 1) {
                return Some(found);
            }
        }
        bounds[column] = open;
        None
    }

    /// The simplest values in any of the ranges, and among equally simple ones the nearest to the middle.
    fn choices(&self, slot: Slot, ranges: &[(&Cell, f64, f64)]) -> Vec<f64> {
        let allowed = |value: &f64| ranges.iter().any(|range| (range.1..=range.2).contains(value));
        let (low, high) =
            ranges.iter().fold((f64::MAX, f64::MIN), |(low, high), range| (low.min(range.1), high.max(range.2)));
        // A range that only the bounds close has no middle, and its smallest value claims the least.
        let limit = self.region.evidence.speed_limit();
        let middle = if high >= limit || low <= -limit { 0.0f64.max(low).min(high) } else { (low + high) / 2.0 };
        // Within a cell, one threshold is as good as another.
        let most = if slot.is_threshold() { ranges.len().min(2) } else { CHOICES };
        let usual = if slot == Slot::Fraction { &[0.0, ALMOST_ONE][..] } else { &[] };
        let mut choices: Vec<f64> = usual.iter().copied().filter(allowed).collect();
        for &denominator in &self.denominators {
            let around = |centre: f64| {
                (-2..=2).map(move |step| ((centre * denominator).round() + f64::from(step)) / denominator + 0.0)
            };
            let centres = ranges.iter().map(|range| (range.1 + range.2) / 2.0).chain([middle]);
            let mut values: Vec<f64> = centres.flat_map(around).filter(allowed).collect();
            values.sort_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()));
            for value in values {
                if choices.len() < most && !choices.contains(&value) {
                    choices.push(value);
                }
            }
        }
        choices
    }

    fn confirm(&self, cell: &Cell, fixed: &[(f64, f64)]) -> Option<(Model, Values)> {
        let Region { template, evidence, landing_height, .. } = *self.region;
        let values =
            template.unknowns.iter().zip(fixed).fold(cell.middle, |values, (&slot, fixed)| values.with(slot, fixed.0));
        let mut model = template.fill(&values, evidence).0;
        // No game snaps to a floor from further than a tile.
        const FURTHEST_LANDING: i32 = 16;
        (0..=(landing_height as i32).min(FURTHEST_LANDING)).find(|&height| {
            model.landing_height = height;
            evidence.is_explained_by(&model)
        })?;
        Some((model, values))
    }
}
