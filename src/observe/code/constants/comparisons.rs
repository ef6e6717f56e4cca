//! The bytes of ROM that a tick compares a variable with.

use super::super::slice;
use super::number::Byte;
use crate::machine::trace::{Id, Origin, Trace};
use crate::observe::ram::Variable;
use crate::support::operator::Operator;

/// Each has the weight of the variable's byte that it meets.
pub(super) fn compared(trace: &Trace, variable: &Variable) -> Vec<Byte> {
    // For each value, the index of the most significant byte of the variable that it comes from.
    let mut comes_from: Vec<Option<usize>> = Vec::with_capacity(trace.values.len());
    let (mut met, mut stores) = (Vec::new(), Vec::new());
    for (id, value) in (0..).zip(&trace.values) {
        let own = |address| variable.bytes.iter().position(|&own| own == address);
        let byte = match value.origin {
            Origin::Ram(address) => own(address),
            Origin::Stored(address, _) if own(address).is_some() => {
                stores.push(id);
                own(address)
            }
            Origin::Stored(_, from) => comes_from[from as usize],
            Origin::Computed(operator, left, right) => {
                let sides = [left, right].map(|side| comes_from[side as usize]);
                match (operator, sides) {
                    (Operator::Subtract, [Some(byte), None]) => met.push((right, byte)),
                    (Operator::Subtract, [None, Some(byte)]) => met.push((left, byte)),
                    _ => {}
                }
                sides.into_iter().flatten().min()
            }
            _ => None,
        };
        comes_from.push(byte);
    }

    // A number that is taken from the variable itself is no bound.
    let terms = slice(trace, stores, false);
    let mut bytes: Vec<Byte> = Vec::new();
    for (id, at) in met {
        let id = original(trace, id);
        let one = variable.raw_in((0..variable.bytes.len()).map(|other| u8::from(other == at)));
        if terms.binary_search(&id).is_err()
            && let Some(byte) = Byte::new(trace, id, one as f64 * variable.grain())
            && bytes.iter().all(|known| known.offset != byte.offset)
        {
            bytes.push(byte);
        }
    }
    bytes
}

/// The value that this one is a copy of.
fn original(trace: &Trace, mut id: Id) -> Id {
    while let Origin::Stored(_, from) = trace[id].origin {
        id = from;
    }
    id
}
