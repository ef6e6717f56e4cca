//! Three signs that something besides the constant depends on the bytes that change. Each gives sentences.

use std::collections::{BTreeMap, BTreeSet};

use super::edits::{Change, Edits};
use crate::machine::trace::{Detail, Origin};
use crate::machine::{Buttons, Console};
use crate::model::Constant;

/// Long enough for an enemy to hop.
const IDLE_FRAMES: usize = 600;
/// For each of the inputs that are traced.
const TRACED_FRAMES: usize = 60;
/// A trace takes about a megabyte a frame.
const FRAMES_AT_ONCE: usize = 10;
/// The game compares the speed with these, as well as setting it to them.
const LIMITS: [&str; 4] = [
    "terminal_velocity",
    "release_speed",
    "run_speed",
    "walk_speed",
];

/// Constants that weren't set, and change all the same.
pub(super) fn other_constants(changes: &[Change], all: &[Constant], edits: &Edits) -> Vec<String> {
    let unset = all.iter().filter(|other| {
        changes
            .iter()
            .all(|change| change.constant.name != other.name)
    });
    let sentence = |other: &Constant| {
        let is_shared = |offset: u32| {
            edits.contains_key(&offset) && other.every_offset().any(|own| own == offset)
        };
        let change = changes
            .iter()
            .find(|change| change.constant.every_offset().any(is_shared))?;
        Some(format!(
            "{} shares its bytes with {}, so it changes too",
            other.name, change.constant.name
        ))
    };
    unset.filter_map(sentence).collect()
}

/// Bytes that more than their own instruction reads, while the player stands, jumps and walks.
pub(super) fn other_instructions(
    safe: &Console,
    jump: Buttons,
    changes: &[Change],
    edits: &Edits,
) -> Vec<String> {
    let (mut console, mut readers) = (safe.clone(), BTreeMap::<u32, BTreeSet<String>>::new());
    for buttons in [
        Buttons::NONE,
        jump,
        Buttons::NONE,
        Buttons::RIGHT,
        Buttons::LEFT,
    ] {
        for _ in 0..TRACED_FRAMES / FRAMES_AT_ONCE {
            let Some(trace) = console.trace([buttons; FRAMES_AT_ONCE], Detail::Values) else {
                return Vec::new();
            };
            for value in &trace.values {
                if let Origin::Rom { offset, .. } = value.origin
                    && edits.contains_key(&offset)
                    && let Some(instruction) = trace.instructions.get(value.instruction as usize)
                {
                    readers
                        .entry(offset)
                        .or_default()
                        .insert((trace.spell)(instruction));
                }
            }
            console.hold(buttons, FRAMES_AT_ONCE);
        }
    }
    let sentence = |Change { constant, .. }: &Change| {
        let own =
            1 + usize::from(LIMITS.contains(&constant.name.as_str()) && constant.copies.is_empty());
        let most = constant
            .every_offset()
            .filter_map(|offset| readers.get(&offset))
            .max_by_key(|readers| readers.len())?;
        let listed = most
            .iter()
            .map(|reader| format!("`{reader}`"))
            .collect::<Vec<_>>()
            .join(", ");
        (most.len() > own).then(|| {
            format!(
                "other code reads the bytes of {}: they are read by {listed}",
                constant.name
            )
        })
    };
    changes.iter().filter_map(sentence).collect()
}

/// Whether the change shows with no button down.
pub(super) fn other_motion(safe: &Console, edits: &Edits) -> Option<String> {
    let (mut original, mut changed) = (safe.clone(), safe.clone());
    let code = changed.code()?;
    edits
        .iter()
        .for_each(|(&offset, &value)| code.patch(offset, value));
    let next = |console: &mut Console| console.step(Buttons::NONE).sprites().collect::<Vec<_>>();
    let frame = (1..=IDLE_FRAMES).find(|_| next(&mut original) != next(&mut changed))?;
    Some(format!(
        "with no button down, the changed game differs from the original on frame {frame}, so something else uses these \
         bytes, such as an enemy"
    ))
}
