//! Finding the bytes of ROM that hold a constant. The trace of a tick proposes them, and a patch proves them.
//!
//! A tick proposes two kinds of number. A *term* goes into the variable's new value, as gravity or a take-off does. A
//! *bound* is only compared with the variable, as in "if the speed is under 2, add to it".

mod comparisons;
mod listing;
mod number;
mod operands;
mod proof;
mod weights;

pub(crate) use operands::operands;
pub(crate) use proof::{Trial, patched};

use crate::machine::trace::{Detail, Id, Origin, Trace};
use crate::machine::{Address, Buttons, Console};
use crate::model::Constant;
use crate::observe::probe::Probe;
use crate::observe::ram::{Axis, Variable};
use number::{Byte, Number, Use};
use weights::InRam;

/// A constant may reach the tick by way of this many copies in RAM.
const MOST_COPIES: usize = 2;
/// Readings of a slice that are worth a patch.
const MOST_PROOFS: usize = 4;
/// A limit is compared with the speed and then stored in it within this many instructions, even by compiled code.
const CLAMP_INSTRUCTIONS: u32 = 48;
/// A speed that meets a bound is past it by at most this many units of its top byte.
const FURTHEST_PAST: i8 = 8;

/// What a constant does to its variable.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Term,
    /// A speed that the variable is kept to, by a term, a bound or both. Below it, the speed grows by `gain` a tick.
    Limit {
        gain: f64,
    },
}

/// What one tick does to a variable.
pub(crate) struct Update {
    /// The probe, and its console as the tick begins.
    probe: Probe,
    before: Console,
    buttons: Buttons,
    trace: Trace,
    variable: Variable,
    /// The variable's, for a listing.
    name: &'static str,
}

impl Update {
    /// What the next tick of `probe` does, with these buttons down, to the speed or else to the position.
    pub(crate) fn new(probe: &Probe, buttons: Buttons, axis: Axis) -> Option<Update> {
        let coordinate = probe.subject.coordinate(axis);
        let [position, speed] = match axis {
            Axis::X => ["x", "x_speed"],
            Axis::Y => ["y", "y_speed"],
        };
        match &coordinate.speed {
            Some(variable) => Update::of(probe, buttons, variable, speed),
            None => Update::of(probe, buttons, coordinate.position.as_ref()?, position),
        }
    }

    /// The same for any variable. `None` if the machine can't be traced.
    pub(crate) fn of(
        probe: &Probe,
        buttons: Buttons,
        variable: &Variable,
        name: &'static str,
    ) -> Option<Update> {
        probe.console.clone().code()?;
        let (before, frames) = probe.next_tick(buttons);
        Some(Update {
            probe: probe.mark(),
            trace: before.trace(vec![buttons; frames], Detail::Values)?,
            before,
            buttons,
            variable: variable.clone(),
            name,
        })
    }

    /// The constant that is `value` pixels, if the trial proves one.
    pub(crate) fn find(
        &self,
        name: &str,
        value: f64,
        role: Role,
        trial: &Trial,
    ) -> Option<Constant> {
        let bounds = match role {
            Role::Term => Vec::new(),
            Role::Limit { gain } => self.bounds(value, gain),
        };
        let proved = |number: &Number, size: f64, bound: Option<&Number>| {
            // A coarser variable shows the number only rounded.
            let is_finer = number.unit.abs() < self.variable.grain();
            let size = if is_finer { number.size } else { size };
            let constant = self.constant(name, size, number, bound);

            let grain = number.unit.abs().max(self.variable.grain());
            let steps = match role {
                Role::Term => vec![grain],
                // A bound alone moves a speed only by whole gains, and one may have only the top byte.
                Role::Limit { gain } => vec![grain.max(gain), number.bytes[0].weight.abs(), grain],
            };
            trial.proves(&constant, value, &steps).then_some(constant)
        };
        let with_its_bound = |term: &Number| {
            let distance = |bound: &&Number| bound.lowest().read_at.abs_diff(term.lowest().read_at);
            let nearest = bounds
                .iter()
                .filter(|bound| !bound.overlaps(term))
                .min_by_key(distance);
            nearest
                .filter(|bound| distance(bound) <= CLAMP_INSTRUCTIONS)
                .and_then(|bound| proved(term, value, Some(bound)))
                .or_else(|| proved(term, value, None))
        };
        let among_terms = |thorough: bool| {
            let mut terms = self.numbers(value, thorough);
            terms.retain(|term| self.can_be(term, role));
            terms.iter().take(MOST_PROOFS).find_map(with_its_bound)
        };
        let among_bounds = || {
            let mut likeliest = bounds.iter().take(MOST_PROOFS);
            likeliest.find_map(|bound| proved(bound, bound.limit(value)?, None))
        };
        // Following copies in RAM replays the whole start, so it comes last.
        among_terms(false)
            .or_else(among_bounds)
            .or_else(|| among_terms(true))
    }

    /// Rules out two kinds of number that can pass a proof by chance.
    fn can_be(&self, term: &Number, role: Role) -> bool {
        let unit = term.unit.abs();
        let subject = &self.probe.subject;
        if [&subject.x.speed, &subject.y.speed]
            .iter()
            .all(|speed| speed.as_ref() != Some(&self.variable))
        {
            // A number that a tick adds to the position several times is the step of a loop over pixels.
            return unit <= 1.0;
        }
        // A limit replaces the speed. A number that is added to it is an acceleration, which may look like its negative.
        let is_old_speed = |&(id, weight): &(Id, f64)| {
            let is_own = |address| self.variable.bytes.contains(&address);
            matches!(self.trace[id].origin, Origin::Ram(address) if is_own(address))
                && weight.abs() == unit
        };
        matches!(role, Role::Term)
            || !weights::weights(&self.trace, &self.before, &self.variable)
                .iter()
                .any(is_old_speed)
    }

    /// The terms that are `size` pixels, the likeliest first. Only a `thorough` look follows copies in RAM.
    pub(crate) fn numbers(&self, size: f64, thorough: bool) -> Vec<Number> {
        self.terms_near(&self.terms(thorough), size, 0.0)
    }

    /// The size of the number that the variable is set from, if that is `within` so many pixels of `size`.
    pub(crate) fn set_from(&self, size: f64, within: f64) -> Option<f64> {
        let nearest = |thorough| {
            Some(
                self.terms_near(&self.terms(thorough), size, within)
                    .first()?
                    .size,
            )
        };
        nearest(false).or_else(|| nearest(true))
    }

    /// The same, leaving out what the `next` tick adds too, such as gravity. A number that is narrower than the variable
    /// counts only if no other byte could be a part of it.
    pub(crate) fn launched_from(&self, size: f64, within: f64, next: &Update) -> Option<f64> {
        [false, true].into_iter().find_map(|thorough| {
            let again = next.terms(thorough);
            let mut own = self.terms(thorough);
            own.retain(|byte| again.iter().all(|other| other.offset != byte.offset));
            let number = self.terms_near(&own, size, within).into_iter().next()?;
            let is_part = |byte: &Byte| byte.value == 0 || number.offsets().contains(&byte.offset);
            (number.bytes.len() == self.variable.bytes.len() || own.iter().all(is_part))
                .then_some(number.size)
        })
    }

    /// Of the bytes of ROM that the variable's new value is a sum of.
    pub(crate) fn term_offsets(&self) -> Vec<u32> {
        self.terms(false).iter().map(|byte| byte.offset).collect()
    }

    pub(crate) fn has_term_at(&self, offsets: &[u32]) -> bool {
        self.term_offsets().iter().any(|own| offsets.contains(own))
    }

    /// Each single byte that the variable is loaded from or compared with, as a constant that is yet to be proved.
    pub(crate) fn counts(&self, name: &str) -> Vec<Constant> {
        let compared = comparisons::compared(&self.trace, &self.variable);
        let numbers = self
            .terms(false)
            .into_iter()
            .chain(compared)
            .map(Number::count);
        numbers
            .map(|number| self.constant(name, number.size, &number, None))
            .collect()
    }

    fn terms_near(&self, bytes: &[Byte], size: f64, within: f64) -> Vec<Number> {
        number::numbers(bytes, size, Use::Term { within }, self.variable.biased)
    }

    /// The bytes of ROM that the variable's new value is a sum of.
    fn terms(&self, thorough: bool) -> Vec<Byte> {
        let (mut bytes, mut copies) = (Vec::new(), Vec::new());
        for (id, weight) in weights::weights(&self.trace, &self.before, &self.variable) {
            bytes.extend(Byte::new(&self.trace, id, weight));
            if let Origin::Ram(address) = self.trace[id].origin
                && thorough
                && !self.variable.bytes.contains(&address)
            {
                let read_at = self.trace[id].instruction;
                copies.push(InRam {
                    address,
                    weight,
                    read_at,
                });
            }
        }
        bytes.extend(weights::copied_from(&self.before, &copies, MOST_COPIES));
        bytes
    }

    /// The bounds of about `size` pixels, each of whose bytes decides what this tick does to the variable.
    fn bounds(&self, size: f64, gain: f64) -> Vec<Number> {
        let result = |edits: &[(u32, u8)]| -> Option<Vec<u8>> {
            let mut probe = proof::edited(&self.probe, None, edits)?;
            probe.tick(self.buttons);
            probe.finish_tick();
            let byte = |&address: &Address| probe.console.peek(address);
            Some(self.variable.bytes.iter().map(byte).collect())
        };
        let usual = result(&[]);
        let decides = |bound: &Number| {
            let (top, low) = (&bound.bytes[0], bound.lowest());
            // A low byte decides only where the top one is the speed's own.
            let low_decides = |by: i8| {
                let top = (top.offset, top.value.wrapping_add_signed(by));
                result(&[top, (low.offset, u8::MIN)]) != result(&[top, (low.offset, u8::MAX)])
            };
            proof::nudges(&self.probe, top.offset).any(|edit| result(&[edit]) != usual)
                && (bound.bytes.len() == 1
                    || (0..=FURTHEST_PAST)
                        .flat_map(|by| [by, -by])
                        .any(low_decides))
        };
        let compared = comparisons::compared(&self.trace, &self.variable);
        let mut bounds: Vec<Number> = Vec::new();
        for bound in number::numbers(&compared, size, Use::Bound { gain }, true) {
            if bounds.iter().all(|other| !other.overlaps(&bound)) && decides(&bound) {
                bounds.push(bound);
            }
        }
        bounds
    }

    fn constant(&self, name: &str, value: f64, number: &Number, copy: Option<&Number>) -> Constant {
        let bytes = || number.bytes.iter();
        let digits: String = bytes().map(|byte| format!("{:02X}", byte.value)).collect();
        Constant {
            name: name.into(),
            value,
            stored: format!("${digits}"),
            offsets: number.offsets(),
            addresses: bytes()
                .map(|byte| format!("${:04X}", byte.address))
                .collect(),
            bank: (self.trace.bank)(number.bytes[0].offset),
            instruction: number.lowest().instruction.clone(),
            pixels_per_unit: number.unit,
            copies: copy.iter().map(|copy| copy.offsets()).collect(),
            copy_units: copy.iter().map(|copy| copy.unit).collect(),
            copied_at: bytes().filter_map(|byte| byte.copied_at).min(),
            listing: self.listing(name, &Vec::from_iter([number].into_iter().chain(copy))),
        }
    }
}
