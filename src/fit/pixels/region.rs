//! The constants with which a template explains every height.
//!
//! A *cell* is the set of those under which every comparison of speeds comes out one way. It is convex.
//! The region is the cells that can be reached from a first one, across its walls or by changing a timer.

use std::collections::BTreeMap;

use super::descent::Descent;
use super::observations::Observations;
use super::replay::{Linear, Replay, Witness};
use super::simplex::{self, Constraint, ROUND_OFF, UNKNOWNS, Vector, dot};
use super::slot::{STRICTLY, Slot, Values};
use super::template::Template;
use crate::model::ENDLESS;

/// A pixel of room in a height is worth this much room in a speed, when looking for a cell's middle.
const SPEED_PER_PIXEL: f64 = 1.0 / 32.0;
/// Cells that are looked at, empty ones included.
const MOST_CELLS: usize = 100;
/// How far past a wall to look, in pixels a tick.
const ACROSS: f64 = 1e-4;
/// The same, past many walls.
const STRIDES: [f64; 3] = [0.01, 0.06, 0.25];
/// The last unknown of a program is the room that every constraint has to spare.
const ROOM: usize = UNKNOWNS - 1;

#[derive(Clone)]
pub(super) struct Cell {
    pub constraints: Vec<Constraint>,
    /// Those that come from comparisons and not from heights.
    walls: Vec<Constraint>,
    /// A point of it, with its timers.
    pub middle: Values,
    /// Negative if it is empty.
    room: f64,
}

fn is_same(a: &Constraint, b: &Constraint) -> bool {
    a.slopes == b.slopes && (a.limit - b.limit).abs() < ROUND_OFF
}

struct Collector {
    point: Vector,
    landing_height: f64,
    /// The tightest limit for each set of slopes. Jumps that begin alike repeat them.
    limits: rustc_hash::FxHashMap<[u64; UNKNOWNS], f64>,
}

impl Collector {
    /// `sign * quantity ≤ limit`
    fn require(&mut self, quantity: &Linear, sign: f64, limit: f64, room: f64) {
        let limit = limit - sign * (quantity.value - dot(&quantity.slopes, &self.point));
        let mut slopes = quantity.slopes.map(|slope| sign * slope + 0.0);
        if slopes == [0.0; UNKNOWNS] && limit >= -ROUND_OFF {
            return;
        }
        slopes[ROOM] = room;
        self.limits
            .entry(slopes.map(f64::to_bits))
            .and_modify(|old| *old = old.min(limit))
            .or_insert(limit);
    }
}

impl Witness for Collector {
    fn seen(&mut self, quantity: &Linear, low: f64, high: f64, slack: f64) {
        self.require(quantity, -1.0, -low, 1.0);
        self.require(quantity, 1.0, high + slack - STRICTLY, 1.0);
    }

    fn landed(&mut self, quantity: &Linear, high: f64) {
        self.require(quantity, 1.0, high + self.landing_height - STRICTLY, 1.0);
    }

    fn compared(&mut self, above: bool, excess: impl FnOnce() -> Linear) {
        let (sign, limit) = if above { (-1.0, -STRICTLY) } else { (1.0, 0.0) };
        self.require(&excess(), sign, limit, SPEED_PER_PIXEL);
    }
}

pub(super) struct Region<'a> {
    pub template: &'a Template,
    pub evidence: &'a Observations<'a>,
    /// The most that the model's may be.
    pub landing_height: f64,
    pub cells: Vec<Cell>,
    /// The least and the most of each slot, over the cells.
    pub ranges: BTreeMap<Slot, (f64, f64)>,
}

impl<'a> Region<'a> {
    /// The cell at or near `values`, if there is one.
    pub(super) fn find(
        template: &'a Template,
        evidence: &'a Observations,
        values: Values,
    ) -> Option<Region<'a>> {
        let landing_height = evidence.lowest_fall - 1.0;
        let mut region = Region {
            template,
            evidence,
            landing_height,
            cells: Vec::new(),
            ranges: BTreeMap::new(),
        };
        let mut cell = region.near(values)?;
        if landing_height > 0.0 {
            region.landing_height = 0.0;
            match region.near(values) {
                Some(on_the_floor) => cell = on_the_floor,
                None => region.landing_height = landing_height,
            }
        }
        region.cells.push(cell);
        Some(region)
    }

    /// The range of each unknown before any height is looked at.
    pub(super) fn bounds(&self) -> Vec<(f64, f64)> {
        self.template
            .unknowns
            .iter()
            .map(|slot| slot.bounds(self.evidence))
            .collect()
    }

    fn point(&self, values: &Values) -> Vector {
        std::array::from_fn(|at| {
            self.template
                .unknowns
                .get(at)
                .map_or(0.0, |&slot| values[slot])
        })
    }

    fn values(&self, timers: Values, point: &Vector) -> Values {
        self.template
            .unknowns
            .iter()
            .zip(point)
            .fold(timers, |values, (&slot, &value)| values.with(slot, value))
    }

    /// The cell whose comparisons come out as they do at `values`, which need not be in it.
    fn cell(&self, values: Values) -> Option<Cell> {
        let mut collector = Collector {
            point: self.point(&values),
            landing_height: self.landing_height,
            limits: Default::default(),
        };
        let replay = Replay::new(self.template, &values, self.evidence);
        self.evidence
            .all
            .iter()
            .for_each(|series| replay.run(series, &mut collector));
        let constraints: Vec<Constraint> = (collector.limits.into_iter())
            .map(|(slopes, limit)| Constraint {
                slopes: slopes.map(f64::from_bits),
                limit,
            })
            .collect();
        let mut bounds = self.bounds();
        bounds.resize(ROOM, (0.0, 0.0));
        bounds.push((-1e3, 1.0));
        let middle = simplex::extreme(&constraints, &bounds, ROOM, 1.0)?;
        let walls = constraints
            .iter()
            .filter(|wall| wall.slopes[ROOM] == SPEED_PER_PIXEL)
            .copied()
            .collect();
        Some(Cell {
            constraints,
            walls,
            middle: self.values(values, &middle),
            room: middle[ROOM],
        })
    }

    fn near(&self, values: Values) -> Option<Cell> {
        let mut cell = self.cell(values)?;
        while cell.room < -ROUND_OFF {
            cell = self
                .cell(cell.middle)
                .filter(|next| next.room > cell.room + ROUND_OFF)?;
        }
        Some(cell)
    }

    /// Finds the other cells, and the ranges. `estimate` is the least-squares fit that led to the first.
    pub(super) fn explore(&mut self, estimate: Values) {
        self.vary_timers(estimate);
        let (bounds, mut looked, mut next) = (self.bounds(), 0, 0);
        while let Some(cell) = self.cells.get(next).cloned() {
            next += 1;
            let mut crossed = Vec::new();
            for &slot in &self.template.timers {
                self.widen(slot, cell.middle[slot]);
            }
            for (column, sign) in
                (0..bounds.len()).flat_map(|column| [(column, -1.0), (column, 1.0)])
            {
                let Some(corner) = simplex::extreme(&cell.constraints, &bounds, column, sign)
                else {
                    continue;
                };
                if !self.widen(self.template.unknowns[column], corner[column]) {
                    continue;
                }
                for beyond in self.ways_past(&cell, &corner, column, sign, &mut crossed) {
                    looked += 1;
                    if looked <= MOST_CELLS
                        && let Some(behind) = self.cell(self.values(cell.middle, &beyond))
                    {
                        self.admit(behind);
                    }
                }
            }
        }
    }

    /// If walls are what stop an unknown at this corner, points behind them, where it may go further.
    fn ways_past(
        &self,
        cell: &Cell,
        corner: &Vector,
        column: usize,
        sign: f64,
        crossed: &mut Vec<Constraint>,
    ) -> Vec<Vector> {
        let inside = self.point(&cell.middle);
        let mut points = Vec::new();
        let mut blocked = false;
        for wall in cell
            .walls
            .iter()
            .filter(|wall| dot(&wall.slopes, corner) > wall.limit - STRICTLY / 2.0)
        {
            blocked |= wall.slopes[column] * sign > 0.0;
            if !crossed.contains(wall) {
                crossed.push(*wall);
                let step = ACROSS / dot(&wall.slopes, &wall.slopes);
                // A little toward the middle, to be clear of the corner's other walls.
                let pull = ACROSS / 2.0 / (wall.limit - dot(&wall.slopes, &inside)).max(STRIDES[0]);
                points.push(std::array::from_fn(|at| {
                    corner[at] + step * wall.slopes[at] + pull * (inside[at] - corner[at])
                }));
            }
        }
        // Each hold has its own wall, and one long stride passes many that lie close together.
        if blocked
            && matches!(
                self.template.unknowns[column],
                Slot::Terminal | Slot::Cut | Slot::Glide | Slot::Top
            )
        {
            for stride in STRIDES {
                let mut point = inside;
                point[column] = corner[column] + sign * stride;
                points.insert(0, point);
            }
        }
        points
    }

    /// Returns whether `value` is at the edge of the range so far.
    fn widen(&mut self, slot: Slot, value: f64) -> bool {
        let (low, high) = self.ranges.entry(slot).or_insert((value, value));
        (*low, *high) = (low.min(value), high.max(value));
        value <= *low + ROUND_OFF || value >= *high - ROUND_OFF
    }

    /// Keeps a cell that is new and not empty.
    fn admit(&mut self, cell: Cell) -> bool {
        let same = |other: &Cell| {
            self.template
                .timers
                .iter()
                .all(|&slot| other.middle[slot] == cell.middle[slot])
                && other.walls.len() == cell.walls.len()
                && cell
                    .walls
                    .iter()
                    .all(|wall| other.walls.iter().any(|other| is_same(other, wall)))
        };
        let admitted = cell.room >= -ROUND_OFF && !self.cells.iter().any(same);
        self.cells.extend(admitted.then_some(cell));
        admitted
    }

    fn vary_timers(&mut self, estimate: Values) {
        let descent = Descent {
            template: self.template,
            evidence: self.evidence,
            series: &self.evidence.series,
        };
        for &slot in &self.template.timers {
            let with = |region: &Self, ticks: f64| {
                let values = estimate.with(slot, ticks);
                region
                    .near(descent.polish(values).values)
                    .or_else(|| region.near(values))
            };
            let endless = with(self, ENDLESS as f64).is_some();
            if endless {
                self.widen(slot, ENDLESS as f64);
            }
            for direction in [-1.0, 1.0]
                .into_iter()
                .filter(|&direction| direction < 0.0 || !endless)
            {
                for ticks in
                    (1..=self.evidence.ticks).map(|step| estimate[slot] + direction * step as f64)
                {
                    if ticks < 0.0 || !with(self, ticks).is_some_and(|cell| self.admit(cell)) {
                        break;
                    }
                }
            }
        }
    }
}
