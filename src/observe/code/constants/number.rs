//! Reading bytes of ROM as a number of a given size.

use crate::machine::Address;
use crate::machine::trace::{Id, Origin, Trace};

const BYTE: f64 = 256.0;
/// A carry that is never cleared, or a negation that only flips the bits, leaves a number off by one. A number that is
/// smaller than this would match its neighbours by chance.
const LEAST_INEXACT: f64 = 8.0;
/// The two bytes of one comparison are read within this many instructions.
const COMPARISON_INSTRUCTIONS: u32 = 6;

/// A byte of ROM that a tick reads.
#[derive(Debug, Clone)]
pub(super) struct Byte {
    pub offset: u32,
    pub address: Address,
    pub value: u8,
    /// The pixels that 1 more in this byte stands for.
    pub weight: f64,
    pub instruction: String,
    /// The index in the tick's trace of the instruction that reads it, or reads its copy in RAM.
    pub read_at: u32,
    /// The age before which a patch has to be made, if the byte was copied to RAM earlier than the tick.
    pub copied_at: Option<usize>,
}

impl Byte {
    /// `None` if the value isn't a byte of ROM.
    pub(super) fn new(trace: &Trace, id: Id, weight: f64) -> Option<Byte> {
        let value = trace[id];
        let Origin::Rom {
            offset, address, ..
        } = value.origin
        else {
            return None;
        };
        Some(Byte {
            offset,
            address,
            value: value.number as u8,
            weight,
            instruction: (trace.spell)(&trace.instructions[value.instruction as usize]),
            read_at: value.instruction,
            copied_at: None,
        })
    }
}

/// One number in ROM.
#[derive(Debug, Clone)]
pub(crate) struct Number {
    /// The most significant first.
    pub(super) bytes: Vec<Byte>,
    /// Pixels to each unit of it. It is negative for a number that is stored negated.
    pub(super) unit: f64,
    /// In pixels.
    pub size: f64,
}

/// What a number is used for, which decides how closely it must match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// It is added to the variable or stored in it, and may be this many pixels from the size that is sought.
    Term { within: f64 },
    /// The variable is compared with it. "Above 4" is coded as "at least 5", and a signed comparison flips the top bit.
    /// A speed may pass it by less than its `gain` a tick.
    Bound { gain: f64 },
}

impl Number {
    /// A byte as a plain count.
    pub(super) fn count(byte: Byte) -> Number {
        Number {
            size: byte.value.into(),
            unit: 1.0,
            bytes: vec![byte],
        }
    }

    pub(super) fn offsets(&self) -> Vec<u32> {
        self.bytes.iter().map(|byte| byte.offset).collect()
    }

    pub(super) fn lowest(&self) -> &Byte {
        &self.bytes[self.bytes.len() - 1]
    }

    pub(super) fn overlaps(&self, other: &Number) -> bool {
        let offsets = other.offsets();
        self.bytes.iter().any(|byte| offsets.contains(&byte.offset))
    }

    /// Whether it is `size` pixels, or as near as a carry leaves it.
    pub(super) fn is(&self, size: f64) -> bool {
        let unit = self.unit.abs();
        self.size == size || (self.size - size).abs() <= unit && size / unit >= LEAST_INEXACT
    }

    /// The limit that this bound stands for, if it lets a speed reach `top`. "At most 4" is coded as "under 5", and
    /// "over -4" as "at least -3". `None` if it is past `top` by more than that explains.
    pub(super) fn limit(&self, top: f64) -> Option<f64> {
        if self.is(top) && (self.size > top || self.unit < 0.0) {
            Some(top)
        } else {
            Some(self.size).filter(|&size| size <= top)
        }
    }

    /// The reading of these bytes that is nearest to `size`: as they stand or negated, and if `is_biased` also from the
    /// middle of their range.
    fn nearest(bytes: Vec<Byte>, size: f64, is_biased: bool) -> Number {
        let range = BYTE.powi(bytes.len() as i32);
        let unit = bytes[bytes.len() - 1].weight.abs();
        let stored = bytes
            .iter()
            .fold(0.0, |number, byte| number * BYTE + f64::from(byte.value));
        let mut readings = vec![(stored, unit), (range - stored, -unit)];
        if is_biased {
            readings.extend([(stored - range / 2.0, unit), (range / 2.0 - stored, -unit)]);
        }
        let miss = |units: f64| (units * unit - size).abs();
        readings.sort_by(|a, b| miss(a.0).total_cmp(&miss(b.0)));
        let (units, signed_unit) = readings[0];
        Number {
            bytes,
            unit: signed_unit,
            size: units * unit,
        }
    }
}

/// The numbers of `size` pixels that one or two of these bytes make, the likeliest first.
pub(super) fn numbers(bytes: &[Byte], size: f64, usage: Use, is_biased: bool) -> Vec<Number> {
    let mut groups: Vec<Vec<Byte>> = bytes.iter().map(|byte| vec![byte.clone()]).collect();
    let is_a_bound = matches!(usage, Use::Bound { .. });
    // In a sum, a top byte of 0 only takes the carry.
    for high in bytes.iter().filter(|high| high.value != 0 || is_a_bound) {
        for low in bytes.iter().filter(|low| high.weight == BYTE * low.weight) {
            if !is_a_bound || high.read_at.abs_diff(low.read_at) <= COMPARISON_INSTRUCTIONS {
                groups.push(vec![high.clone(), low.clone()]);
            }
        }
    }
    let fits = |number: &Number| {
        let miss = (number.size - size).abs();
        match usage {
            Use::Term { within } => number.is(size) || miss <= within,
            Use::Bound { gain } => {
                number.size > 0.0
                    && (miss <= number.unit.abs() || number.size < size && miss < gain)
            }
        }
    };
    let mut found: Vec<Number> = groups
        .into_iter()
        .map(|bytes| Number::nearest(bytes, size, is_biased || is_a_bound))
        .filter(fits)
        .collect();
    found.sort_by_key(|number| {
        let is_inexact = usage == Use::Term { within: 0.0 } && number.size != size;
        let apart = number.bytes[0].offset.abs_diff(number.lowest().offset);
        (is_inexact, std::cmp::Reverse(number.bytes.len()), apart)
    });
    found
}
