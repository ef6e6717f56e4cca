//! How much each byte of ROM or RAM adds to the value that a tick gives a variable.

use super::super::slice;
use super::number::Byte;
use crate::machine::trace::{Detail, Id, Origin, Trace};
use crate::machine::{Address, Console};
use crate::observe::ram::Variable;

/// A variable that is coarser than a byte shows only a larger change of that byte.
const CHANGES: [i32; 4] = [1, 4, 16, 64];

/// The numbers that `roots` would be if one value in their slice were `by` more.
fn perturbed(
    trace: &Trace,
    ids: &[Id],
    roots: &[Option<Id>],
    changed: Option<(Origin, i32)>,
) -> Vec<Option<i32>> {
    let mut numbers: Vec<i32> = Vec::with_capacity(ids.len());
    let number = |numbers: &[i32], id: Id| numbers[ids.partition_point(|&other| other < id)];
    let same = |a: Origin, b: Origin| {
        matches!((a, b), (Origin::Rom { offset: a, .. }, Origin::Rom { offset: b, .. }) if a == b)
            || a == b
    };
    for &id in ids {
        numbers.push(match trace[id].origin {
            Origin::Stored(_, from) => number(&numbers, from),
            Origin::Computed(operator, left, right) => {
                operator.apply(number(&numbers, left), number(&numbers, right))
            }
            origin => {
                trace[id].number
                    + changed
                        .filter(|changed| same(changed.0, origin))
                        .map_or(0, |changed| changed.1)
            }
        });
    }
    roots
        .iter()
        .map(|root| root.map(|root| number(&numbers, root)))
        .collect()
}

/// Each byte of ROM or of earlier RAM that the variable's new value is a sum of, with its weight.
pub(super) fn weights(trace: &Trace, before: &Console, variable: &Variable) -> Vec<(Id, f64)> {
    let roots: Vec<Option<Id>> = variable
        .bytes
        .iter()
        .map(|address| trace.written.get(address).copied())
        .collect();
    let ids = slice(trace, roots.iter().flatten().copied(), false);
    let raw =
        |changed: Option<(Origin, i32)>| {
            let bytes = perturbed(trace, &ids, &roots, changed)
                .into_iter()
                .zip(&variable.bytes);
            variable.raw_in(bytes.map(|(number, &address)| {
                number.map_or(before.peek(address), |number| number as u8)
            }))
        };
    let plain = raw(None);
    let weight = |&id: &Id| {
        let is_start = matches!(trace[id].origin, Origin::Rom { .. } | Origin::Ram(_));
        // One way round may carry into a byte that this tick didn't touch.
        let slope = |step: i32| {
            let ways = [step, -step]
                .into_iter()
                .filter(|by| is_start && u8::try_from(trace[id].number + by).is_ok());
            let changes: Vec<f64> = ways
                .map(|by| {
                    variable.between(plain, raw(Some((trace[id].origin, by)))) / f64::from(by)
                })
                .collect();
            let is_linear = changes.iter().all(|&change| change != 0.0);
            changes
                .into_iter()
                .filter(|_| is_linear)
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))
        };
        Some((id, CHANGES.into_iter().find_map(slope)?))
    };
    ids.iter().filter_map(weight).collect()
}

/// A byte of RAM that may be a copy of a constant.
#[derive(Clone, Copy)]
pub(super) struct InRam {
    pub address: Address,
    pub weight: f64,
    /// The instruction of the traced tick that reads it.
    pub read_at: u32,
}

/// The bytes of ROM that last changed these bytes of RAM, by way of at most `depth` copies.
pub(super) fn copied_from(console: &Console, copies: &[InRam], depth: usize) -> Vec<Byte> {
    let (mut replay, mut changes) = (console.restarted(), vec![None; copies.len()]);
    for input in console.history().into_iter().filter(|_| !copies.is_empty()) {
        let before = replay.clone();
        replay.play(input);
        for (change, _) in changes
            .iter_mut()
            .zip(copies)
            .filter(|(_, copy)| before.peek(copy.address) != replay.peek(copy.address))
        {
            *change = Some((before.clone(), input.pads[0]));
        }
    }
    let mut found = Vec::new();
    for (&copy, (before, buttons)) in copies
        .iter()
        .zip(changes)
        .filter_map(|(copy, change)| Some((copy, change?)))
    {
        let Some(trace) = before.trace([buttons], Detail::Values) else {
            continue;
        };
        let mut further = Vec::new();
        for (id, by) in weights(&trace, &before, &Variable::byte(copy.address, 1)) {
            let weight = copy.weight * by;
            found.extend(Byte::new(&trace, id, weight).map(|byte| Byte {
                copied_at: Some(before.age()),
                read_at: copy.read_at,
                ..byte
            }));
            if let Origin::Ram(address) = trace[id].origin
                && depth > 1
                && address != copy.address
            {
                further.push(InRam {
                    address,
                    weight,
                    ..copy
                });
            }
        }
        found.extend(copied_from(&before, &further, depth - 1));
    }
    found
}
