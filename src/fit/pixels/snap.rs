//! Picks the simplest constants in a region, and states the range of each.

use super::region::{Cell, Region};
use super::shape::Moves;
use super::simplex::{self, ROUND_OFF};
use super::slot::{ALMOST_ONE, Slot, Values};
use crate::fit::notation::{self, Notation};
use crate::model::arcs::BLOCK;
use crate::model::{Interval, Model};

/// Values tried for one constant before going back to the one before.
const CHOICES: usize = 2;
/// An interval's ends are rounded outward to this many parts.
const INTERVAL_PARTS: f64 = 1e5;

struct Pick {
    model: Model,
    values: Values,
    /// What its constants take to write.
    bits: f64,
}

struct Picker<'a> {
    region: &'a Region<'a>,
    /// The unknowns with their columns, in the order in which they are fixed.
    order: &'a [(usize, Slot)],
    notation: Notation,
}

/// The model with the simplest constants that the real simulation confirms, and their intervals.
pub(super) fn simplest(region: &Region) -> Option<Model> {
    let cells: Vec<&Cell> = region.cells.iter().collect();
    let mut order: Vec<(usize, Slot)> = region
        .template
        .unknowns
        .iter()
        .copied()
        .enumerate()
        .collect();
    if region.template.shape.moves != Moves::SubPixel {
        // Every speed can shift with the bias, and games round either down or up.
        order.sort_by_key(|&(_, slot)| slot != Slot::Fraction);
    }
    let pick = |notation| {
        Picker {
            region,
            order: &order,
            notation,
        }
        .pick(&cells, &mut region.bounds(), 0)
    };
    let usual = Notation::all(region.evidence.units)
        .into_iter()
        .filter_map(pick);
    let Pick {
        mut model, values, ..
    } = usual
        .min_by(|a, b| a.bits.total_cmp(&b.bits))
        .or_else(|| pick(Notation::Binary))?;

    for place in region.template.fill(&values, region.evidence).1 {
        let (low, high) = region
            .ranges
            .get(&place.slot)
            .copied()
            .unwrap_or((values[place.slot], values[place.slot]));
        if place.slot != Slot::Apex && high - low > ROUND_OFF {
            let low = ((low + place.offset + ROUND_OFF) * INTERVAL_PARTS).floor() / INTERVAL_PARTS;
            let high = ((high + place.offset - ROUND_OFF) * INTERVAL_PARTS).ceil() / INTERVAL_PARTS;
            model.intervals.push(Interval {
                constant: place.path,
                low: low + 0.0,
                high: high + 0.0,
            });
        }
    }
    if model.landing_height > 0 && f64::from(model.landing_height) < region.landing_height {
        let (low, high) = (model.landing_height.into(), region.landing_height);
        model.intervals.push(Interval {
            constant: "landing_height".into(),
            low,
            high,
        });
    }
    Some(model)
}

impl Picker<'_> {
    /// Fixes the rest of the unknowns. The first `fixed` in the order have `bounds` of one value.
    fn pick(&self, cells: &[&Cell], bounds: &mut [(f64, f64)], fixed: usize) -> Option<Pick> {
        let Some(&(column, slot)) = self.order.get(fixed) else {
            return cells.iter().find_map(|cell| self.confirm(cell, bounds));
        };
        let end = |cell: &Cell, sign| {
            Some(
                simplex::extreme(&cell.constraints, bounds, column, sign)?[column]
                    + sign * ROUND_OFF,
            )
        };
        let ranges: Vec<(&Cell, f64, f64)> = cells
            .iter()
            .filter_map(|&cell| Some((cell, end(cell, -1.0)?, end(cell, 1.0)?)))
            .collect();
        let open = bounds[column];
        for (value, bits) in self.choices(slot, &ranges) {
            bounds[column] = (value, value);
            let left: Vec<&Cell> = ranges
                .iter()
                .filter(|range| (range.1..=range.2).contains(&value))
                .map(|range| range.0)
                .collect();
            if let Some(found) = self.pick(&left, bounds, fixed + 1) {
                return Some(Pick {
                    bits: found.bits + bits,
                    ..found
                });
            }
        }
        bounds[column] = open;
        None
    }

    /// The simplest values in any of the ranges, and among equally simple ones the nearest to the middle. Each is
    /// beside its bits.
    fn choices(&self, slot: Slot, ranges: &[(&Cell, f64, f64)]) -> Vec<(f64, f64)> {
        let allowed = |value: &f64| {
            ranges
                .iter()
                .any(|range| (range.1..=range.2).contains(value))
        };
        let (low, high) = ranges
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), range| {
                (low.min(range.1), high.max(range.2))
            });
        // A range that only the bounds close has no middle, and its smallest value claims the least.
        let limit = self.region.evidence.speed_limit();
        let middle = if high >= limit || low <= -limit {
            0.0f64.max(low).min(high)
        } else {
            (low + high) / 2.0
        };
        // Within a cell, one threshold is as good as another.
        let most = if slot.is_threshold() {
            ranges.len().min(CHOICES)
        } else {
            CHOICES
        };
        let usual = if slot == Slot::Fraction {
            &[0.0, ALMOST_ONE][..]
        } else {
            &[]
        };
        let mut choices: Vec<(f64, f64)> = usual
            .iter()
            .copied()
            .filter(allowed)
            .map(|value| (value, 0.0))
            .collect();
        // Nobody types these two.
        let is_incidental =
            matches!(slot, Slot::Apex | Slot::Fraction) && self.notation != Notation::SubPixels;
        for denominator in if is_incidental {
            Notation::Binary
        } else {
            self.notation
        }
        .denominators(slot.dimension())
        {
            let around = |centre: f64| {
                (-2..=2).map(move |step| {
                    notation::written(
                        (centre * denominator).round() + f64::from(step),
                        denominator,
                    )
                })
            };
            let centres = ranges
                .iter()
                .map(|range| (range.1 + range.2) / 2.0)
                .chain([middle]);
            let mut values: Vec<(f64, f64)> = centres
                .flat_map(around)
                .filter(|(value, _)| allowed(value))
                .collect();
            values.sort_by(|a, b| (a.0 - middle).abs().total_cmp(&(b.0 - middle).abs()));
            for value in values {
                if choices.len() < most && choices.iter().all(|choice| choice.0 != value.0) {
                    choices.push(value);
                }
            }
        }
        choices
    }

    fn confirm(&self, cell: &Cell, fixed: &[(f64, f64)]) -> Option<Pick> {
        let Region {
            template,
            evidence,
            landing_height,
            ..
        } = *self.region;
        let values = template
            .unknowns
            .iter()
            .zip(fixed)
            .fold(cell.middle, |values, (&slot, fixed)| {
                values.with(slot, fixed.0)
            });
        let mut model = template.fill(&values, evidence).0;
        // No game snaps to a floor from further than a block.
        (0..=(landing_height as i32).min(BLOCK)).find(|&height| {
            model.landing_height = height;
            evidence.is_explained_by(&model)
        })?;
        Some(Pick {
            model,
            values,
            bits: self.notation.bits(),
        })
    }
}
