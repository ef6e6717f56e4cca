//! Grows a shape one feature at a time, always from the most promising so far, until one explains every height.

use std::collections::HashMap;

use super::descent::{self, Descent, Estimate, is_less};
use super::observations::{Observations, Series};
use super::region::Region;
use super::shape::{CONSTANT, Factor, Moves, Shape};
use super::simplex::UNKNOWNS;
use super::slot::{ALMOST_ONE, Slot, Values};
use super::snap;
use super::template::Template;
use crate::model::Model;

/// Errors spread evenly over a band have a mean square of 1/12. Least squares leaves more than this only
/// where no constants keep every height in its band.
const PLAUSIBLE: f64 = 0.135;
/// Less error than rounding leaves is luck.
const NOISE: f64 = 0.07;
/// A constant is worth having if it takes this much off the logarithm of the error.
const WORTH: f64 = 0.12;
/// Error that the sample of jumps doesn't show is a detail, however large. Only this share of its logarithm counts.
const DETAIL: f64 = 0.2;
/// The shapes that a search may try, which bounds its time.
const SHAPES: usize = 900;

#[derive(Clone, Copy)]
struct Node {
    shape: Shape,
    estimate: Estimate,
    /// It fits the sample, so only all of the evidence can say more.
    fits_sample: bool,
}

impl Node {
    fn promise(&self) -> f64 {
        let error = self.estimate.error.max(NOISE);
        let error = if self.fits_sample {
            error.min(PLAUSIBLE * (error / PLAUSIBLE).powf(DETAIL))
        } else {
            error
        };
        -error.ln() - WORTH * f64::from(self.shape.cost()) / f64::from(CONSTANT)
    }
}

struct Guesser<'a> {
    evidence: &'a Observations<'a>,
    /// Each shape's least error. A shape is fitted again from a new neighbour, since a better start can give a better fit.
    visited: HashMap<Shape, f64>,
    open: Vec<Node>,
    shapes_left: usize,
}

/// The cheapest model that costs less than `limit`, and its cost.
pub(super) fn smallest(evidence: &Observations, root: Shape, limit: u32) -> Option<(Model, u32)> {
    let mut search = Guesser {
        evidence,
        visited: HashMap::new(),
        open: Vec::new(),
        shapes_left: SHAPES,
    };
    let guess = Estimate {
        values: descent::first_guess(evidence),
        error: f64::INFINITY,
    };
    let origin = Node {
        shape: Shape::plain(root.delay),
        estimate: guess,
        fits_sample: false,
    };
    let mut found = search.visit(&origin, root).filter(|_| root.cost() < limit);
    loop {
        if let Some(node) = found {
            let mut chain = vec![node];
            // Growing may have passed a smaller shape by, or kept a feature that a later one made needless.
            while let Some(smaller) = search.shrink(&chain[chain.len() - 1]) {
                chain.push(smaller);
            }
            if let Some(answer) = chain
                .iter()
                .rev()
                .find_map(|node| Some((finish(node, evidence)?, node.shape.cost())))
            {
                return Some(answer);
            }
        }
        let best = (0..search.open.len()).max_by(|&a, &b| {
            search.open[a]
                .promise()
                .total_cmp(&search.open[b].promise())
        });
        let parent = search
            .open
            .swap_remove(best.filter(|_| search.shapes_left > 0)?);
        found = search.grow(parent, limit);
        // Its other neighbours are still to be seen, should the simulation not confirm this one.
        search.open.extend(found.is_some().then_some(parent));
    }
}

fn finish(node: &Node, evidence: &Observations) -> Option<Model> {
    let template = Template::new(node.shape, evidence);
    let mut region = Region::find(&template, evidence, node.estimate.values)?;
    region.explore(node.estimate.values);
    snap::simplest(&region)
}

impl<'a> Guesser<'a> {
    fn series(&self, node: &Node) -> &'a [Series] {
        if node.fits_sample {
            &self.evidence.series
        } else {
            &self.evidence.sample
        }
    }

    /// Visits the neighbours, and returns the cheapest that explains everything.
    fn grow(&mut self, mut parent: Node, limit: u32) -> Option<Node> {
        // Its thresholds were chosen when it had fewer features, and may belong elsewhere now.
        let template = Template::new(parent.shape, self.evidence);
        let descent = Descent {
            template: &template,
            evidence: self.evidence,
            series: self.series(&parent),
        };
        let before = parent.estimate.error;
        parent.estimate = template
            .slots()
            .fold(parent.estimate, |best, slot| descent.scan(best, slot));
        let again = (parent.estimate.error < before).then_some(parent.shape);
        let shapes = again
            .into_iter()
            .chain(parent.shape.neighbours(self.evidence));
        shapes
            .filter(|shape| shape.cost() < limit)
            .find_map(|shape| self.visit(&parent, shape))
    }

    fn shrink(&mut self, node: &Node) -> Option<Node> {
        let parent = Node {
            fits_sample: false,
            ..*node
        };
        let mut cheaper = node.shape.neighbours(self.evidence);
        cheaper.retain(|shape| shape.cost() < node.shape.cost());
        cheaper.into_iter().find_map(|shape| {
            self.visited.remove(&shape);
            self.visit(&parent, shape)
        })
    }

    /// Fits a shape from its parent's constants, and returns it if it explains everything.
    fn visit(&mut self, parent: &Node, shape: Shape) -> Option<Node> {
        let evidence = self.evidence;
        let least = self.visited.get(&shape).copied();
        let template = Template::new(shape, evidence);
        let is_stale = shape != parent.shape
            && least.is_some_and(|least| is_less(least, parent.estimate.error));
        if is_stale || template.unknowns.len() >= UNKNOWNS {
            return None;
        }
        self.shapes_left = self
            .shapes_left
            .saturating_sub(if parent.fits_sample { 2 } else { 1 });
        let inherited: Vec<Slot> = Template::new(parent.shape, evidence).slots().collect();
        let new: Vec<Slot> = template
            .slots()
            .filter(|slot| !inherited.contains(slot))
            .collect();
        let descent = Descent {
            template: &template,
            evidence,
            series: self.series(parent),
        };
        let start = descent.polish(starting_values(parent, shape, &new, evidence));
        let mut estimate = descent.climb(
            new.iter()
                .fold(start, |best, &slot| descent.scan(best, slot)),
        );
        let fits_sample = parent.fits_sample || estimate.error < PLAUSIBLE;
        if fits_sample
            && !parent.fits_sample
            && evidence
                .series
                .iter()
                .any(|series| !evidence.sample.contains(series))
        {
            let descent = Descent {
                series: &evidence.series,
                ..descent
            };
            estimate = descent.polish(estimate.values);
            if estimate.error >= PLAUSIBLE {
                // The sample may have had no jump that shows where a threshold is.
                let thresholds = template.slots().filter(|slot| slot.is_threshold());
                estimate = thresholds.fold(estimate, |best, slot| descent.scan(best, slot));
            }
            estimate = descent.climb(estimate);
        }
        let node = Node {
            shape,
            estimate,
            fits_sample,
        };
        self.visited
            .insert(shape, estimate.error.min(least.unwrap_or(f64::INFINITY)));
        if least.is_none_or(|least| shape != parent.shape && is_less(estimate.error, least)) {
            self.open.retain(|other| other.shape != shape);
            self.open.push(node);
        }
        if estimate.error >= PLAUSIBLE {
            return None;
        }
        // Least squares can't tell a timer from the next, where only a pixel or two does.
        let descent = Descent {
            series: &evidence.series,
            ..descent
        };
        let nudged = template
            .timers
            .iter()
            .flat_map(|&slot| [-1.0, 1.0].map(|by| (slot, estimate.values[slot] + by)));
        let nudged = nudged.map(|(slot, ticks)| descent.polish(estimate.values.with(slot, ticks)));
        let explains = |estimate: &Estimate| {
            estimate.error < PLAUSIBLE
                && Region::find(&template, evidence, estimate.values).is_some()
        };
        std::iter::once(estimate)
            .chain(nudged)
            .find(explains)
            .map(|estimate| Node { estimate, ..node })
    }
}

/// The parent's constants, with each new one where it changes little.
fn starting_values(parent: &Node, shape: Shape, new: &[Slot], evidence: &Observations) -> Values {
    let mut values = parent.estimate.values;
    for &slot in new {
        values[slot] = match slot {
            Slot::FirstGravity | Slot::SecondGravity | Slot::ThirdGravity => values[Slot::Gravity],
            Slot::Factor => Factor::HALF,
            Slot::Cut => evidence.fastest_rise * Factor::HALF,
            Slot::CutAbove => values[Slot::Cut].max(0.0),
            Slot::Terminal => evidence.fastest_fall,
            Slot::Glide => -evidence.fastest_fall,
            Slot::Top => evidence.fastest_rise,
            Slot::Apex => values[slot],

            Slot::HoverTicks => evidence.longest_stall() as f64,
            Slot::SwitchTick => (evidence.ticks / 2) as f64,
            Slot::BoostTicks => 1.0,
            _ => 0.0,
        };
    }
    if shape.moves != Moves::SubPixel {
        values[Slot::Fraction] = if shape.moves == Moves::Up {
            ALMOST_ONE
        } else {
            0.0
        };
    }
    values
}
