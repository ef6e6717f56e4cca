//! The *bench* tries a set of values in the game by playing one jump, which takes a few milliseconds.

use super::PatchError;
use super::aim::Shape;
use super::base::Base;
use super::edits::{Change, Edits};
use super::search::NAMELESS;
use crate::measure::exact::Holds;
use crate::model::arcs::JumpArc;
use crate::model::{Constant, Model};
use crate::observe::probe::LONGEST_STEP;

/// Fewer numbers than this that set a speed are a rise and a fall, and no table.
const FEWEST_STEPS: usize = 3;
/// A byte is tried this much higher and lower: as a whole speed, a timer that counts by twos, and a fraction.
const NUDGES: [i8; 3] = [1, 2, 16];

pub(super) struct Bench {
    /// The game's. If it jumps by a table, each step is one of its constants.
    pub model: Model,
    /// The game's jump as its row has it.
    pub own: Shape,
    /// The same jump as the bench sees it, with no lag.
    seen: JumpArc,
    holds: Holds,
}

impl Bench {
    pub(super) fn new(base: &Base) -> Result<Bench, PatchError> {
        let own = Shape::of(&base.before.record.row).ok_or(PatchError::NoHeight)?;
        let holds = base.holds().ok_or(PatchError::NoHeight)?;
        let seen = holds
            .patched_jump(usize::MAX, &[])
            .ok_or(PatchError::NoHeight)?;
        let mut model = base.model.clone();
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
            seen,
            holds,
        })
    }

    /// Adds a constant for each nameless byte that steadily raises the jump, such as the line at which a rise ends. Its
    /// value is the jump's height.
    pub(super) fn add_nameless_bytes(&mut self, rom: &[u8]) {
        let known: Vec<u32> = self
            .model
            .constants
            .iter()
            .flat_map(Constant::every_offset)
            .collect();
        let widest = NUDGES[NUDGES.len() - 1];
        let mut bytes = self.holds.operands(NAMELESS).unwrap_or_default();
        bytes.retain(|byte| {
            let matters = |by: i8| self.gain(rom, &byte.offsets, by) != Some(0.0);
            !known.contains(&byte.offsets[0]) && (matters(widest) || matters(-widest))
        });
        for byte in &bytes {
            // A limit that is tested in two places has to move in both.
            let is_a_twin =
                |other: &&Constant| other.stored == byte.stored && self.lowers(rom, other);
            let twins = || {
                let twins: Vec<u32> = bytes
                    .iter()
                    .filter(is_a_twin)
                    .map(|twin| twin.offsets[0])
                    .collect();
                (twins.len() > 1 && twins[0] == byte.offsets[0]).then_some(twins)
            };
            let with_slope = |offsets: Vec<u32>| Some((self.slope(rom, &offsets)?, offsets));
            let found = with_slope(byte.offsets.clone())
                .or_else(|| self.lowers(rom, byte).then(twins)?.and_then(with_slope));
            if let Some((pixels_per_unit, offsets)) = found {
                self.model.constants.push(Constant {
                    name: format!("{NAMELESS}{:X}", offsets[0]),
                    value: self.own.height,
                    pixels_per_unit,
                    copies: offsets[1..].iter().map(|&offset| vec![offset]).collect(),
                    copy_units: vec![pixels_per_unit; offsets.len() - 1],
                    ..byte.clone()
                });
            }
        }
    }

    /// The pixels that the held jump gains when `by` is added to each of these bytes.
    fn gain(&self, rom: &[u8], offsets: &[u32], by: i8) -> Option<f64> {
        let edit = |&offset: &u32| (offset, rom[offset as usize].wrapping_add_signed(by));
        let height = self
            .holds
            .patched_height(&Vec::from_iter(offsets.iter().map(edit)))?;
        Some(f64::from(height - self.seen.peak()))
    }

    /// Whether the byte lowers the jump one way, and leaves it the other way.
    fn lowers(&self, rom: &[u8], byte: &Constant) -> bool {
        let gains = [2, -2].map(|by| self.gain(rom, &byte.offsets, by));
        gains.contains(&Some(0.0)) && gains.iter().flatten().any(|&gain| gain < 0.0)
    }

    /// The pixels for each 1 that is added to these bytes, if they raise the jump steadily.
    fn slope(&self, rom: &[u8], offsets: &[u32]) -> Option<f64> {
        let gain = |by: i8| self.gain(rom, offsets, by);
        NUDGES.into_iter().flat_map(|by| [by, -by]).find_map(|by| {
            let first = gain(by).filter(|&gain| 0.0 < gain && gain < self.seen.peak().into())?;
            let is_steady = gain(2 * by)? > first && gain(-by)? < 0.0;
            is_steady.then(|| first / f64::from(by))
        })
    }

    /// The jump that the changed game's row would have. `None` if it has none.
    pub(super) fn try_out(
        &self,
        changes: &[Change],
        edits: &Edits,
        wanted: Shape,
    ) -> Option<Shape> {
        let age = changes
            .iter()
            .filter_map(|change| change.constant.copied_at)
            .min();
        let edits = Vec::from_iter(edits.clone());
        let arc = self.holds.patched_jump(age.unwrap_or(usize::MAX), &edits)?;
        if !is_a_jump(&arc, &self.seen, wanted.height / self.own.height) {
            return None;
        }
        let got = Shape::of_arc(&arc);
        let (own, seen) = (self.own, Shape::of_arc(&self.seen));
        let lag = own.air.zip(seen.air).map(|(own, seen)| own / seen);
        Some(Shape {
            height: got.height + own.height - seen.height,
            apex: (got.apex * own.apex / seen.apex).round(),
            air: got.air.zip(lag).map(|(air, lag)| (air * lag).round()),
        })
    }
}

/// Whether `arc` can be the game's `own` jump, made `scale` times as high. A value that overflows may instead send the
/// player through the floor, or up in huge steps. A step is too long only if it is longer than the scaled jump's longest,
/// and than `LONGEST_STEP`.
fn is_a_jump(arc: &JumpArc, own: &JumpArc, scale: f64) -> bool {
    let needed = f64::from(own.longest_step()) * scale.max(1.0);
    let longest = (needed.ceil() as i32).max(LONGEST_STEP as i32);
    arc.level() >= own.level().min(0) && arc.longest_step() <= longest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arc(heights: &[i32]) -> JumpArc {
        JumpArc {
            heights: heights.iter().copied().map(Some).collect(),
            takeoff: 1,
        }
    }

    #[test]
    fn a_higher_jump_may_end_on_a_platform_but_not_below_the_floor() {
        let own = arc(&[0, 6, 10, 6, 0]);
        assert!(is_a_jump(&arc(&[0, 7, 12, 7, 0]), &own, 1.2));
        assert!(is_a_jump(&arc(&[0, 7, 12]), &own, 1.2));
        assert!(!is_a_jump(&arc(&[0, 7, 12, 7, -9]), &own, 1.2));
    }

    #[test]
    fn a_step_may_grow_as_much_as_the_height_and_no_more() {
        let own = arc(&[0, 20, 30, 20, 0]);
        assert!(is_a_jump(&arc(&[0, 24, 36, 24, 0]), &own, 1.2));
        assert!(!is_a_jump(&arc(&[0, 30, 36, 30, 0]), &own, 1.2));
    }
}
