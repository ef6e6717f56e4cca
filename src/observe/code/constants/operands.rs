//! The bytes of ROM that may have a part in a jump, where no variable or constant is known to look from.

use std::collections::BTreeMap;

use super::Update;
use super::number::{Byte, Number};
use crate::machine::Buttons;
use crate::machine::trace::{Id, Origin, Trace};
use crate::model::Constant;
use crate::observe::probe::Probe;
use crate::observe::ram::Variable;

/// Each as a constant that is yet to be proved: those that the next tick of `jumping` reads and that of `idle` doesn't,
/// and those that it computes with RAM which the jump has changed. `None` if the machine can't be traced.
pub(crate) fn operands(
    name: &str,
    jumping: &Probe,
    buttons: Buttons,
    idle: &Probe,
) -> Option<Vec<Constant>> {
    let unknown = Variable {
        bytes: Vec::new(),
        ..Variable::byte(0, 1)
    };
    let own = Update::of(jumping, buttons, &unknown, "")?;
    let usual = Update::of(idle, Buttons::NONE, &unknown, "")?;
    let (mut bytes, always) = (read(&own.trace), read(&usual.trace));
    bytes.retain(|offset, _| !always.contains_key(offset));

    let trace = &own.trace;
    let mut is_of_the_jump: Vec<bool> = Vec::with_capacity(trace.values.len());
    for value in &trace.values {
        let depends = match value.origin {
            Origin::Ram(address) => own.before.peek(address) != usual.before.peek(address),
            Origin::Stored(_, from) => is_of_the_jump[from as usize],
            Origin::Computed(_, left, right) => {
                let depends = is_of_the_jump[left as usize] || is_of_the_jump[right as usize];
                let met = [left, right]
                    .into_iter()
                    .filter(|_| depends)
                    .filter_map(|id| Byte::new(trace, id, 1.0));
                bytes.extend(met.map(|byte| (byte.offset, byte)));
                depends
            }
            _ => false,
        };
        is_of_the_jump.push(depends);
    }
    let numbers = bytes.into_values().map(Number::count);
    Some(
        numbers
            .map(|number| own.constant(name, number.size, &number, None))
            .collect(),
    )
}

/// Every byte of ROM that was read as data, by its offset.
fn read(trace: &Trace) -> BTreeMap<u32, Byte> {
    let all = (0..trace.values.len() as Id).filter_map(|id| Byte::new(trace, id, 1.0));
    all.map(|byte| (byte.offset, byte)).collect()
}
