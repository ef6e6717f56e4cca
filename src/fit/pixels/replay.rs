//! Plays a template on one jump, keeping track of how each speed and height depends on the unknowns.

use super::observations::{Observations, Series};
use super::shape::{Factor, Moves};
use super::simplex::{UNKNOWNS, Vector, add};
use super::slot::{ALMOST_ONE, Slot, Values};
use super::template::{Clause, Effect, FLOAT_GRAIN, Template};
use crate::model::Moment;

/// A quantity's value, and its change for a unit change of each unknown.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Linear {
    pub value: f64,
    pub slopes: Vector,
}

/// What a replay reports.
pub(super) trait Witness {
    /// `quantity` should be at least `low` and less than `high`. Rounding that the replay leaves out may
    /// take up to `slack` from it.
    fn seen(&mut self, quantity: &Linear, low: f64, high: f64, slack: f64);

    /// The jump landed, so `quantity` should be less than `high`, raised by any landing height.
    fn landed(&mut self, _quantity: &Linear, _high: f64) {}

    /// The replay went by whether `excess()` is `above` 0.
    fn compared(&mut self, _above: bool, _excess: impl FnOnce() -> Linear) {}
}

pub(super) struct Replay<'a> {
    template: &'a Template,
    values: &'a Values,
    evidence: &'a Observations<'a>,
    /// Each slot's place among the unknowns.
    columns: [usize; Slot::MinHold as usize],
}

impl<'a> Replay<'a> {
    pub(super) fn new(
        template: &'a Template,
        values: &'a Values,
        evidence: &'a Observations,
    ) -> Replay<'a> {
        let mut columns = [UNKNOWNS; Slot::MinHold as usize];
        for (column, &slot) in template.unknowns.iter().enumerate() {
            columns[slot as usize] = column;
        }
        Replay {
            template,
            values,
            evidence,
            columns,
        }
    }

    fn add(&self, quantity: &mut Linear, slot: Slot, times: f64) {
        if let Some(slope) = quantity.slopes.get_mut(self.columns[slot as usize]) {
            *slope += times;
            quantity.value += times * self.values[slot];
        }
    }

    fn plus(&self, mut quantity: Linear, slot: Slot, times: f64) -> Linear {
        self.add(&mut quantity, slot, times);
        quantity
    }

    /// Whether `speed` is above `sign` times a slot.
    fn exceeds(&self, speed: &Linear, slot: Slot, sign: f64, witness: &mut impl Witness) -> bool {
        let above = speed.value > sign * self.values[slot];
        witness.compared(above, || self.plus(*speed, slot, -sign));
        above
    }

    fn admits(
        &self,
        clause: &Clause,
        moment: Moment,
        uses: u32,
        speed: &Linear,
        witness: &mut impl Witness,
    ) -> bool {
        let tick = f64::from(moment.tick);
        clause.button.is_none_or(|button| moment.has(button))
            && !(clause.once && uses > 0)
            && clause.from.is_none_or(|slot| tick >= self.values[slot])
            && clause.before.is_none_or(|slot| tick < self.values[slot])
            && clause
                .limit
                .is_none_or(|slot| f64::from(uses) < self.values[slot])
            && match clause.effect {
                Effect::Thrust { from, .. } => moment.tick >= from,
                Effect::Steps => (moment.tick as usize) < self.template.steps.len(),
                _ => true,
            }
            && clause
                .above
                .is_none_or(|slot| self.exceeds(speed, slot, 1.0, witness))
            && clause
                .at_most
                .is_none_or(|slot| !self.exceeds(speed, slot, 1.0, witness))
    }

    /// Returns the most that rounding may have taken from the speed.
    fn update(
        &self,
        side: usize,
        moment: Moment,
        uses: &mut [u32],
        speed: &mut Linear,
        witness: &mut impl Witness,
    ) -> f64 {
        let mut clauses = self.template.updates[side].iter().zip(uses);
        let applied =
            clauses.find(|(clause, uses)| self.admits(clause, moment, **uses, speed, witness));
        let mut lost = 0.0;
        if let Some((clause, uses)) = applied {
            *uses += 1;
            match clause.effect {
                Effect::Keep => {}
                Effect::Stop => *speed = Linear::default(),
                Effect::Set(slot) => *speed = self.plus(Linear::default(), slot, 1.0),
                Effect::Scale(Factor::Half) => {
                    *speed = Linear {
                        value: speed.value / 2.0,
                        slopes: speed.slopes.map(|slope| slope / 2.0),
                    };
                    // Half of a whole number of grains loses at most half a grain. A float can lose a whole one.
                    lost = self.template.grain;
                    if self.evidence.tolerance.is_none() {
                        lost /= 2.0;
                    }
                }
                // A product isn't linear, so these are its slopes at the values in hand.
                Effect::Scale(Factor::Any) => {
                    let slopes = speed.slopes.map(|slope| slope * self.values[Slot::Factor]);
                    *speed = self.plus(Linear { value: 0.0, slopes }, Slot::Factor, speed.value);
                    lost = FLOAT_GRAIN;
                }
                Effect::Thrust { from, .. } => {
                    self.add(speed, Slot::Thrust, 1.0);
                    self.add(speed, Slot::Fade, -f64::from(moment.tick - from));
                }
                Effect::Steps => {
                    *speed = Linear {
                        value: self.template.steps[moment.tick as usize],
                        ..Linear::default()
                    }
                }
            }
            if let Some(gravity) = clause.gravity {
                self.add(speed, gravity, -1.0);
            }
        }
        if self.template.capped == Some(side) && !self.exceeds(speed, Slot::Terminal, -1.0, witness)
        {
            *speed = self.plus(Linear::default(), Slot::Terminal, -1.0);
        }
        lost
    }

    pub(super) fn run(&self, series: &Series, witness: &mut impl Witness) {
        let shape = &self.template.shape;
        let first_step = Linear {
            value: self.template.steps.first().copied().unwrap_or(0.0),
            ..Linear::default()
        };
        let mut speed = self.plus(first_step, Slot::Takeoff, 1.0);
        let mut y = self.plus(Linear::default(), Slot::Fraction, 1.0);
        let mut uses = self
            .template
            .updates
            .each_ref()
            .map(|clauses| vec![0; clauses.len()]);
        let (mut speed_slack, mut slack) = (0.0, 0.0);
        let mut moment = Moment::takeoff(0.0, series.held(shape.delay - shape.lag));
        for tick in shape.delay..series.heights.len() + usize::from(series.lands) {
            speed_slack += self.update(0, moment, &mut uses[0], &mut speed, witness);
            let height = series.heights.get(tick);
            if shape.moves == Moves::SubPixel {
                y.value += speed.value;
                add(&mut y.slopes, 1.0, &speed.slopes);
                slack += speed_slack;
                match height {
                    Some(Some(height)) => {
                        let (low, high) = self.evidence.band(*height);
                        witness.seen(&y, low, high, slack);
                    }
                    Some(None) => {}
                    None => witness.landed(&y, 1.0 + slack),
                }
            } else if let Some(before) = series.before(tick) {
                let mut biased = self.plus(speed, Slot::Fraction, 1.0);
                if shape.moves == Moves::TowardZero && speed.value <= 0.0 {
                    biased.value += ALMOST_ONE;
                }
                match height {
                    Some(Some(height)) => {
                        witness.seen(&biased, height - before, height - before + 1.0, speed_slack)
                    }
                    Some(None) => {}
                    None => witness.landed(&biased, 1.0 - before + speed_slack),
                }
            }
            speed_slack += self.update(1, moment, &mut uses[1], &mut speed, witness);
            moment = moment.next(series.held(tick + 1 - shape.lag));
        }
    }
}
