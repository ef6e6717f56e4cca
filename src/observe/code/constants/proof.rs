//! Proving a constant's bytes, each by a patch of its own.

use crate::model::Constant;
use crate::observe::probe::Probe;

/// How to tell what a patch did. Both functions play on from a patched fork of `from`.
pub(crate) struct Trial<'a> {
    pub from: &'a Probe,
    /// Gives the constant's value again.
    pub measure: &'a dyn Fn(Probe) -> Option<f64>,
    /// Whether the motion that the constant has no part in is as it was.
    pub is_unharmed: &'a dyn Fn(Probe) -> bool,
}

impl Trial<'_> {
    /// Whether a patch by one of `steps` changes the measured `value` by just as much and nothing else, and each of the
    /// constant's own bytes has a part in that.
    pub(super) fn proves(&self, constant: &Constant, value: f64, steps: &[f64]) -> bool {
        let gives = |by: f64| {
            patched(constant, constant.value + by, self.from).is_some_and(|probe| {
                (self.measure)(probe.clone()) == Some(value + by) && (self.is_unharmed)(probe)
            })
        };
        let matters = |&offset: &u32| {
            nudges(self.from, offset)
                .filter_map(|edit| edited(self.from, constant.copied_at, &[edit]))
                .any(|probe| (self.measure)(probe) != Some(value))
        };
        let changes = steps.iter().flat_map(|&step| [-step, step]);
        changes.filter(|by| value + by > 0.0).any(gives)
            && (constant.offsets.len() == 1 || constant.offsets.iter().all(matters))
            && !self.has_only_a_sign_on_top(constant)
    }

    /// Code that widens a negative byte loads a $FF above it, and does so only while that byte is negative.
    fn has_only_a_sign_on_top(&self, constant: &Constant) -> bool {
        let [top, low] = constant.offsets[..] else {
            return false;
        };
        let (Some(u8::MAX), Some(byte)) = (rom(self.from, top), rom(self.from, low)) else {
            return false;
        };
        let positive = (low, byte & i8::MAX.cast_unsigned());
        let measured =
            |edits: &[(u32, u8)]| (self.measure)(edited(self.from, constant.copied_at, edits)?);
        let usual = measured(&[positive]);
        positive.1 != byte
            && usual.is_some()
            && nudges(self.from, top).all(|edit| measured(&[positive, edit]) == usual)
    }
}

/// A fork in which the constant has the `wanted` value. `None` if its bytes can't hold that.
pub(crate) fn patched(constant: &Constant, wanted: f64, from: &Probe) -> Option<Probe> {
    let edits = constant.edits(wanted, |offset| rom(from, offset))?;
    edited(from, constant.copied_at, &edits)
}

/// Edits that each make one byte different. A fraction needs a large change to show in a coarser variable, and a bound
/// that the speed is well past needs to go to an end of its range, signed or not.
pub(super) fn nudges(probe: &Probe, offset: u32) -> impl Iterator<Item = (u32, u8)> + use<> {
    let others = |byte: u8| {
        [
            byte.wrapping_add(1),
            byte.wrapping_sub(1),
            u8::MIN,
            u8::MAX,
            i8::MAX.cast_unsigned(),
            i8::MIN.cast_unsigned(),
        ]
    };
    rom(probe, offset)
        .into_iter()
        .flat_map(others)
        .map(move |value| (offset, value))
}

pub(super) fn edited(from: &Probe, age: Option<usize>, edits: &[(u32, u8)]) -> Option<Probe> {
    let mut probe = from.mark();
    probe.patch(age.unwrap_or(usize::MAX), edits)?;
    Some(probe)
}

fn rom(probe: &Probe, offset: u32) -> Option<u8> {
    probe.console.clone().code()?.rom(offset)
}
