//! Source under construction, and how an instruction reaches an actor's variable or a constant.
//!
//! X holds the actor's slot. Reaching an operand may load Y, which changes N and Z but leaves A and the carry.

use super::{Constants, Position, Recipe, Storage};

pub(super) const OAM: usize = 0x200;
/// The enemy's first sprite comes after the hero's six.
pub(super) const ENEMY_SPRITE: usize = 24;
pub(super) const CONSTANTS_IN_RAM: usize = 0x600;
pub(super) const SLOTS: usize = 8;
/// From the hero's record to the enemy's.
pub(super) const RECORD: usize = 16;
/// A table of constants has a row for each of three characters, and this is the hero's.
pub(super) const HERO_ROW: usize = 1;

/// One byte of an actor. The records are in this order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Field {
    /// 0 on the ground, 1 in a wind-up and 2 in the air.
    State,
    /// The low byte of a wide position.
    Fraction,
    /// The high byte of a wide position.
    Y,
    SpeedLow,
    SpeedHigh,
    /// 1 for a fall.
    Direction,
    Timer,
    GravityTimer,
    /// 0 before it has begun, and then one more than the ticks that are left.
    Flutter,
    WasHeld,
}

#[derive(Debug, Clone)]
pub(super) enum Operand {
    Field(Field),
    /// Only its low byte counts.
    Byte(i32),
    /// An address, by its name in `console.asm`.
    Named(&'static str),
    /// One byte, the low being 0, of a number that `Writer::constant` declared.
    Constant(usize, usize),
    /// One byte of an immediate number that `Writer::marked` declared: its mark, its place and its value.
    Marked(usize, usize, u8),
}

impl From<Field> for Operand {
    fn from(field: Field) -> Operand {
        Operand::Field(field)
    }
}

impl From<i32> for Operand {
    fn from(byte: i32) -> Operand {
        Operand::Byte(byte)
    }
}

impl From<&'static str> for Operand {
    fn from(name: &'static str) -> Operand {
        Operand::Named(name)
    }
}

pub(super) struct Writer<'a> {
    pub recipe: &'a Recipe,
    text: String,
    labels: usize,
    constants: Vec<(&'static str, i32)>,
    /// For each marked number, the constant that it is a part of.
    pub marks: Vec<&'static str>,
    /// The constant that the speeds which are set or compared with now are a part of.
    part_of: Option<&'static str>,
}

impl Recipe {
    pub(super) fn hero_slot(&self) -> usize {
        usize::from(self.address_shift) % SLOTS
    }

    /// Of the hero's variable.
    pub(super) fn address(&self, field: Field) -> usize {
        let shift = usize::from(self.address_shift);
        match self.storage {
            _ if field == Field::Y && self.position == Position::SpriteMemory => OAM,
            Storage::ZeroPage => 0x40 + shift + field as usize,
            Storage::Absolute | Storage::Pointer => 0x300 + shift + field as usize,
            Storage::Slots => 0x400 + shift + SLOTS * field as usize,
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(recipe: &'a Recipe) -> Writer<'a> {
        Writer {
            recipe,
            text: String::new(),
            labels: 0,
            constants: Vec::new(),
            marks: Vec::new(),
            part_of: None,
        }
    }

    /// Adds lines, which ` | ` separates.
    pub(super) fn put(&mut self, lines: impl AsRef<str>) {
        self.text += &lines.as_ref().replace(" | ", "\n");
        self.text.push('\n');
    }

    pub(super) fn new_label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    /// Writes `body`, and a label after it that `body` is given to branch to.
    pub(super) fn skippable(&mut self, body: impl FnOnce(&mut Self, &str)) {
        let end = self.new_label();
        body(self, &end);
        self.put(format!("{end}:"));
    }

    /// As `skippable`, where the end is a subroutine's return.
    pub(super) fn subroutine(&mut self, name: &str, body: impl FnOnce(&mut Self, &str)) {
        self.put(format!("{name}:"));
        self.skippable(body);
        self.put("rts");
    }

    pub(super) fn data(&mut self, label: &str, bytes: impl IntoIterator<Item = i32>) {
        let digits: String = bytes
            .into_iter()
            .map(|byte| format!("{:02x}", byte as u8))
            .collect();
        self.put(format!("{label}: | #d 0x{digits}"));
    }

    pub(super) fn op(&mut self, mnemonic: &str, operand: impl Into<Operand>) {
        let recipe = self.recipe;
        let line = match operand.into() {
            Operand::Byte(byte) => format!("{mnemonic} #{}", byte as u8),
            Operand::Marked(mark, byte, value) => {
                format!("mark{mark}_{byte} = $ + 1 | {mnemonic} #{value}")
            }
            Operand::Named(name) => format!("{mnemonic} {name}"),
            Operand::Field(Field::Y)
                if recipe.position == Position::SpriteMemory && recipe.enemy =>
            {
                format!("ldy sprite | {mnemonic} {OAM}, y")
            }
            Operand::Field(field) => match recipe.storage {
                _ if recipe.address(field) == OAM => format!("{mnemonic} {OAM}"),
                Storage::ZeroPage | Storage::Absolute => {
                    format!("{mnemonic} {}", recipe.address(field))
                }
                Storage::Slots => format!(
                    "{mnemonic} {}, x",
                    recipe.address(field) - recipe.hero_slot()
                ),
                Storage::Pointer => format!("ldy #{} | {mnemonic} [actor], y", field as usize),
            },
            Operand::Constant(number, byte) => {
                let (name, value) = self.constants[number];
                match recipe.constants {
                    Constants::Immediate => {
                        format!(
                            "{name}_{byte} = $ + 1 | {mnemonic} #{}",
                            (value >> (8 * byte)) as u8
                        )
                    }
                    Constants::CopiedToRam => {
                        format!("{mnemonic} {}", CONSTANTS_IN_RAM + 2 * number + byte)
                    }
                    Constants::Split => format!("ldy row | {mnemonic} {name}_rows_{byte}, y"),
                    Constants::Table | Constants::Negated => {
                        format!("ldy row | {mnemonic} {name}_rows + {byte}, y")
                    }
                }
            }
        };
        self.put(line);
    }

    pub(super) fn copy(&mut self, to: impl Into<Operand>, from: impl Into<Operand>) {
        self.op("lda", from);
        self.op("sta", to);
    }

    /// `to = left + right` or `left - right`, for as many bytes as `to` has. Each list has its low byte first.
    pub(super) fn sum(
        &mut self,
        to: &[Operand],
        left: &[Operand],
        subtracts: bool,
        right: &[Operand],
    ) {
        self.put(if subtracts { "sec" } else { "clc" });
        for ((to, left), right) in to.iter().zip(left).zip(right) {
            self.op("lda", left.clone());
            self.op(if subtracts { "sbc" } else { "adc" }, right.clone());
            self.op("sta", to.clone());
        }
    }

    /// Leaves the result in A.
    pub(super) fn count(&mut self, field: Field, by: i32) {
        self.sum(&[field.into()], &[field.into()], by < 0, &[by.abs().into()]);
    }

    /// Declares a number that is then to be read once. Its bytes get the labels `name_0` and `name_1`.
    pub(super) fn constant(&mut self, name: &'static str, value: i32) -> [Operand; 2] {
        self.constants.push((name, value));
        [0, 1].map(|byte| Operand::Constant(self.constants.len() - 1, byte))
    }

    /// An immediate number that is to be read once, and that the layout lists as a part of the constant `name`.
    pub(super) fn marked(&mut self, name: &'static str, value: i32) -> [Operand; 2] {
        self.marks.push(name);
        [0, 1].map(|byte| Operand::Marked(self.marks.len() - 1, byte, (value >> (8 * byte)) as u8))
    }

    /// Writes `body`, whose speeds are parts of the constant `name`.
    pub(super) fn as_part_of(&mut self, name: &'static str, body: impl FnOnce(&mut Self)) {
        self.part_of = Some(name);
        body(self);
        self.part_of = None;
    }

    /// A speed as immediates.
    pub(super) fn speed_number(&mut self, stored: i32) -> [Operand; 2] {
        match self.part_of {
            Some(name) => self.marked(name, stored),
            None => word(stored),
        }
    }

    /// The source, with the constants' tables after it.
    pub(super) fn finish(mut self) -> String {
        let (constants, width) = (
            std::mem::take(&mut self.constants),
            self.recipe.unit.bytes(),
        );
        let rows = |value: i32| [value + 2, value, value - 1];
        self.put("constants:");
        for byte in 0..2 {
            for &(name, value) in &constants {
                match self.recipe.constants {
                    Constants::Split if byte < width => {
                        self.data(
                            &format!("{name}_rows_{byte}"),
                            rows(value).map(|value| value >> (8 * byte)),
                        );
                        self.put(format!("{name}_{byte} = {name}_rows_{byte} + {HERO_ROW}"));
                    }
                    Constants::Table | Constants::Negated if byte == 0 => {
                        let bytes = rows(value)
                            .into_iter()
                            .flat_map(|value| [value, value >> 8].into_iter().take(width));
                        self.data(&format!("{name}_rows"), bytes);
                        self.put(format!(
                            "{name}_0 = {name}_rows + {} | {name}_1 = {name}_0 + 1",
                            HERO_ROW * width
                        ));
                    }
                    Constants::CopiedToRam if byte == 0 => {
                        self.data(&format!("{name}_0"), [value, value >> 8]);
                        self.put(format!("{name}_1 = {name}_0 + 1"));
                    }
                    _ => {}
                }
            }
        }
        self.text
    }
}

/// Its two bytes as immediates, the low first.
pub(super) fn word(value: i32) -> [Operand; 2] {
    [value.into(), (value >> 8).into()]
}
