//! From the values that a user wants to the bytes that hold them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::PatchError;
use super::setting::{Amount, Setting};
use crate::model::{Constant, Model};

/// The new value of each byte that changes, by its offset in the ROM file.
pub(super) type Edits = BTreeMap<u32, u8>;

/// A copy that has only the top byte follows every 256th number, so the nearest may be this far off.
const WIDEST_GAP: i64 = 256;

pub(crate) struct Change {
    /// As it was.
    pub constant: Constant,
    pub value: f64,
    /// The new value in the game's own hex.
    pub stored: String,
}

pub(super) fn plan(
    settings: &[Setting],
    model: &Model,
    rom: &[u8],
) -> Result<(Vec<Change>, Edits), PatchError> {
    let (mut changes, mut written) = (Vec::<Change>::new(), BTreeMap::<u32, (u8, &Setting)>::new());
    for setting in settings {
        let cell = model
            .constant(&setting.name)
            .and_then(|constant| Cell::new(constant, model, rom))
            .ok_or(PatchError::NoConstants)?;
        let (change, bytes) = cell.set(setting)?;
        for (offset, byte) in bytes {
            if let Some((_, other)) = written
                .insert(offset, (byte, setting))
                .filter(|earlier| earlier.0 != byte)
            {
                return Err(PatchError::Conflict(other.clone(), setting.clone()));
            }
        }
        if changes
            .iter()
            .all(|earlier| earlier.constant.name != setting.name)
        {
            changes.push(change);
        }
    }
    let edits = written
        .into_iter()
        .map(|(offset, (byte, _))| (offset, byte));
    Ok((
        changes,
        edits
            .filter(|(offset, byte)| rom.get(*offset as usize) != Some(byte))
            .collect(),
    ))
}

/// A constant's bytes, read as one unsigned number.
pub(super) struct Cell<'a> {
    pub constant: &'a Constant,
    rom: &'a [u8],
    pub number: i64,
    /// The numbers that the game takes to have the same sign.
    allowed: RangeInclusive<i64>,
}

impl<'a> Cell<'a> {
    pub(super) fn new(constant: &'a Constant, model: &Model, rom: &'a [u8]) -> Option<Cell<'a>> {
        let width = Some(constant.offsets.len()).filter(|width| (1..=4).contains(width))?;
        let byte = |offset: &u32| rom.get(*offset as usize).copied().map(i64::from);
        let number = constant
            .offsets
            .iter()
            .try_fold(0, |number, offset| Some(number << 8 | byte(offset)?))?;
        let half = 1i64 << (8 * width - 1);
        let reaches_sign = half as f64 * constant.pixels_per_unit >= sign_bit(constant, model);
        let allowed = match number >= half {
            true if constant.pixels_per_unit < 0.0 => half..=2 * half - 1,
            false if reaches_sign => 0..=half - 1,
            _ => 0..=2 * half - 1,
        };
        Some(Cell {
            constant,
            rom,
            number,
            allowed,
        })
    }

    pub(super) fn value(&self, number: i64) -> f64 {
        self.constant.value + (number - self.number) as f64 * self.constant.pixels_per_unit
    }

    /// `None` if the game can't take this number.
    fn bytes(&self, number: i64) -> Option<Vec<(u32, u8)>> {
        let value = self
            .allowed
            .contains(&number)
            .then(|| self.value(number))
            .filter(|&value| value >= 0.0)?;
        self.constant
            .edits(value, |offset| self.rom.get(offset as usize).copied())
    }

    /// The number that would stand for so many pixels, if the bytes could hold any.
    fn number_of(&self, pixels: f64) -> f64 {
        self.number as f64 + (pixels - self.constant.value) / self.constant.pixels_per_unit
    }

    /// The numbers around this one that the game can take, the nearest first.
    fn around(&self, number: f64) -> Vec<i64> {
        let zero = self.number_of(0.0);
        let positive = if self.constant.pixels_per_unit < 0.0 {
            number.min(zero)
        } else {
            number.max(zero)
        };
        let aim = positive.clamp(*self.allowed.start() as f64, *self.allowed.end() as f64);
        let mut near: Vec<i64> = (aim as i64 - WIDEST_GAP..=aim as i64 + WIDEST_GAP)
            .filter(|&number| self.bytes(number).is_some())
            .collect();
        let distance = |number: &i64| (*number as f64 - aim).abs();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near
    }

    /// The numbers that stand for about so many pixels, and for more than none, the nearest first.
    pub(super) fn near(&self, pixels: f64) -> Vec<i64> {
        let mut near = self.around(self.number_of(pixels));
        near.retain(|&number| self.value(number) > 0.0);
        near
    }

    fn set(&self, setting: &Setting) -> Result<(Change, Vec<(u32, u8)>), PatchError> {
        let wanted = match setting.amount {
            Amount::Pixels(pixels) => self.number_of(pixels),
            Amount::Stored(number) => number.into(),
        };
        let hex = |number: i64| {
            format!(
                "${number:0digits$X}",
                digits = 2 * self.constant.offsets.len()
            )
        };
        let number = wanted as i64;
        if let Some(bytes) = self.bytes(number).filter(|_| wanted.fract() == 0.0) {
            return Ok((
                Change {
                    constant: self.constant.clone(),
                    value: self.value(number),
                    stored: hex(number),
                },
                bytes,
            ));
        }
        let nearest = self.around(wanted).first().copied().unwrap_or(self.number);
        Err(PatchError::Unfit {
            setting: setting.clone(),
            nearest: self.value(nearest),
            stored: hex(nearest),
        })
    }
}

/// The pixels that the top bit of the constant's speed variable stands for. With no such variable, any bit that is
/// more than a fraction might be a sign.
fn sign_bit(constant: &Constant, model: &Model) -> f64 {
    let name = if Constant::OF_THE_JUMP.contains(&constant.name.as_str()) {
        "y_speed"
    } else {
        "x_speed"
    };
    let speed = model
        .variables
        .iter()
        .find(|variable| variable.name == name);
    speed.map_or(1.0, |speed| {
        256f64.powi(speed.addresses.len() as i32) / 2.0 / f64::from(speed.units_per_pixel)
    })
}
