//! The *bench* tries a set of values in the game by playing one jump, which takes a few milliseconds.

use super::PatchError;
use super::aim::Shape;
use super::base::Base;
use super::edits::{Change, Edits};
use super::search::NAMELESS;
use crate::measure::exact::Holds;
use crate::model::{Constant, Model};

/// Fewer numbers than this that set a speed are a rise and a fall, and no table.
const FEWEST_STEPS: usize = 3;
/// A byte is tried this much higher and lower. A timer that counts by twos shows no smaller change.
const NUDGES: [i8; 2] = [2, -2];

pub(super) struct Bench {
    /// The game's. If it jumps by a table, each step is one of its constants.
    pub model: Model,
    /// The game's jump as its row has it.
    pub own: Shape,
    /// The same jump as the bench sees it, with no lag.
    seen: Shape,
    holds: Holds,
}

impl Bench {
    pub(super) fn new(base: &Base) -> Result<Bench, PatchError> {
        let own = Shape::of(&base.before.record.row).ok_or(PatchError::NoHeight)?;
        let holds = base.holds().ok_or(PatchError::NoHeight)?;
        let seen = holds
            .patched_jump(usize::MAX, &[])
            .ok_or(PatchError::NoHeight)?;
        let mut model = base.model()?.clone();
        let has_gravity = model
            .constants
            .iter()
            .any(|it| it.name.ends_with("gravity"));
        let steps = if has_gravity {
            Vec::new()
        } else {
            holds.steps()
        };
        if steps.len() >= FEWEST_STEPS {
            model
                .constants
                .retain(|known| steps.iter().all(|step| step.offsets != known.offsets));
            model.constants.extend(steps);
        }
        Ok(Bench {
            model,
            own,
            seen: Shape::of_arc(&seen),
            holds,
        })
    }

    /// Adds a constant for each nameless byte that steadily raises the jump, such as the line at which a rise ends. Its
    /// value is the jump's height.
    pub(super) fn add_nameless_bytes(&mut self, rom: &[u8]) {
        for byte in self.holds.operands(NAMELESS).unwrap_or_default() {
            let offset = byte.offsets[0];
            if self
                .model
                .constants
                .iter()
                .any(|known| known.every_offset().any(|own| own == offset))
            {
                continue;
            }
            let gain = |by: i8| {
                let edit = (offset, rom[offset as usize].checked_add_signed(by)?);
                Some(f64::from(self.holds.patched_height(edit)?) - self.seen.height)
            };
            let slope = |by: i8| {
                let first = gain(by).filter(|&gain| 0.0 < gain && gain < self.seen.height)?;
                let is_steady = gain(2 * by)? > first && gain(-by)? < 0.0;
                is_steady.then(|| first / f64::from(by))
            };
            if let Some(pixels_per_unit) = NUDGES.into_iter().find_map(slope) {
                let name = format!("{NAMELESS}{offset:X}");
                self.model.constants.push(Constant {
                    name,
                    value: self.own.height,
                    pixels_per_unit,
                    ..byte
                });
            }
        }
    }

    /// The jump that the changed game's row would have. `None` if it has none.
    pub(super) fn try_out(&self, changes: &[Change], edits: &Edits) -> Option<Shape> {
        let age = changes
            .iter()
            .filter_map(|change| change.constant.copied_at)
            .min();
        let edits = Vec::from_iter(edits.clone());
        let got = Shape::of_arc(&self.holds.patched_jump(age.unwrap_or(usize::MAX), &edits)?);
        let (own, seen) = (self.own, self.seen);
        let lag = own.air.zip(seen.air).map(|(own, seen)| own / seen);
        Some(Shape {
            height: got.height + own.height - seen.height,
            apex: (got.apex * own.apex / seen.apex).round(),
            air: got.air.zip(lag).map(|(air, lag)| (air * lag).round()),
        })
    }
}
