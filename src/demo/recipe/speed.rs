//! Code that sets, tests and changes the speed, in whichever form the game keeps it.

use super::writer::{Field, Operand, Writer, word};
use super::{Constants, Speed};

/// Scratch for a move, the low byte first.
pub(super) const DELTA: [Operand; 2] = [Operand::Named("delta"), Operand::Named("delta + 1")];

impl Writer<'_> {
    /// The low byte first.
    pub(super) fn speed(&self) -> &'static [Operand] {
        &[
            Operand::Field(Field::SpeedLow),
            Operand::Field(Field::SpeedHigh),
        ][..self.recipe.unit.bytes()]
    }

    fn top_byte(&self) -> Operand {
        self.speed()[self.speed().len() - 1].clone()
    }

    /// Half of the range.
    fn middle(&self) -> i32 {
        1 << (8 * self.speed().len() - 1)
    }

    fn stored(&self, speed: i32) -> i32 {
        let signed = if self.recipe.speed_up { speed } else { -speed };
        match self.recipe.speed {
            Speed::Signed => signed,
            Speed::Biased => signed + self.middle(),
            Speed::SizeAndDirection => speed.abs(),
        }
    }

    fn store(&mut self, bytes: [Operand; 2]) {
        self.speed()
            .iter()
            .zip(bytes)
            .for_each(|(to, from)| self.copy(to.clone(), from));
    }

    fn set_direction(&mut self, speed: i32) {
        if self.recipe.speed == Speed::SizeAndDirection {
            self.copy(Field::Direction, i32::from(speed <= 0));
        }
    }

    pub(super) fn set_speed(&mut self, speed: i32) {
        let number = self.speed_number(self.stored(speed));
        self.store(number);
        self.set_direction(speed);
    }

    pub(super) fn set_takeoff_speed(&mut self) {
        let (stored, rest) = (self.stored(self.recipe.takeoff), self.stored(0));
        if self.recipe.constants == Constants::Negated {
            let negated = self.constant("takeoff", rest - stored);
            self.sum(self.speed(), &word(rest), true, &negated);
        } else {
            let takeoff = self.constant("takeoff", stored);
            self.store(takeoff);
        }
        self.set_direction(self.recipe.takeoff);
        if self.recipe.decoys {
            self.inert_copy(stored);
        }
    }

    /// Sets the carry if the stored number is at least this one.
    fn compare(&mut self, stored: i32) {
        let is_signed = self.recipe.speed == Speed::Signed;
        let bound = self.speed_number(stored + if is_signed { self.middle() } else { 0 });
        for (at, (byte, bound)) in self.speed().iter().zip(bound).enumerate() {
            self.op("lda", byte.clone());
            if is_signed && at + 1 == self.speed().len() {
                self.op("eor", 0x80);
            }
            self.op(if at == 0 { "cmp" } else { "sbc" }, bound);
        }
    }

    /// Branches to `label` if the speed, upward, is at most `speed`.
    pub(super) fn unless_above(&mut self, speed: i32, label: &str) {
        match (self.recipe.speed, self.recipe.speed_up, speed) {
            (Speed::SizeAndDirection, _, 0..) => {
                self.op("lda", Field::Direction);
                self.put(format!("bne {label}"));
                self.compare(speed + 1);
                self.put(format!("bcc {label}"));
            }
            (Speed::SizeAndDirection, ..) => self.skippable(|code, rising| {
                code.op("lda", Field::Direction);
                code.put(format!("beq {rising}"));
                code.compare(-speed);
                code.put(format!("bcs {label}"));
            }),
            (Speed::Signed, false, 0) | (Speed::Signed, true, -1) => {
                self.op("lda", self.top_byte());
                self.put(format!(
                    "{} {label}",
                    if speed == 0 { "bpl" } else { "bmi" }
                ));
            }
            (_, true, _) => {
                self.compare(self.stored(speed + 1));
                self.put(format!("bcc {label}"));
            }
            (_, false, _) => {
                self.compare(self.stored(speed));
                self.put(format!("bcs {label}"));
            }
        }
    }

    /// Only for a rise.
    pub(super) fn thrust(&mut self, amount: i32) {
        let amount = self.marked("thrust", amount);
        self.sum(
            self.speed(),
            self.speed(),
            !self.recipe.stores_up_as_positive(),
            &amount,
        );
    }

    pub(super) fn pull(&mut self, name: &'static str, gravity: i32) {
        let (speed, negated) = (self.speed(), self.recipe.constants == Constants::Negated);
        let constant = self.constant(name, if negated { -gravity } else { gravity });
        if self.recipe.speed != Speed::SizeAndDirection {
            return self.sum(speed, speed, self.recipe.speed_up != negated, &constant);
        }
        DELTA
            .into_iter()
            .zip(constant)
            .take(speed.len())
            .for_each(|(to, from)| self.copy(to, from));
        self.skippable(|code, done| {
            code.skippable(|code, falling| {
                code.op("lda", Field::Direction);
                code.put(format!("bne {falling}"));
                code.sum(speed, speed, !negated, &DELTA);
                code.put(format!("bcs {done}"));
                code.set_speed(0);
                code.put(format!("jmp {done}"));
            });
            code.sum(speed, speed, negated, &DELTA);
        });
    }

    /// Only for a rise.
    pub(super) fn halve(&mut self) {
        let is_negative = self.recipe.speed == Speed::Signed && !self.recipe.speed_up;
        self.put(if is_negative { "sec" } else { "clc" });
        for byte in self.speed().iter().rev() {
            self.op("lda", byte.clone());
            self.put("ror");
            self.op("sta", byte.clone());
        }
        if self.recipe.speed == Speed::Biased {
            self.sum(
                &[self.top_byte()],
                &[self.top_byte()],
                false,
                &[0x40.into()],
            );
        }
    }

    pub(super) fn clear_high_byte(&mut self) {
        self.copy(Field::SpeedHigh, self.stored(0) >> 8);
    }

    /// Puts the speed in `DELTA`, signed as y is.
    pub(super) fn load_move(&mut self) {
        let (recipe, width) = (self.recipe, self.speed().len());
        if recipe.speed == Speed::Biased {
            self.sum(&DELTA[..width], self.speed(), true, &word(self.middle()));
        } else {
            DELTA
                .into_iter()
                .zip(self.speed())
                .for_each(|(to, from)| self.copy(to, from.clone()));
        }
        if width == 1 {
            self.extend_sign();
        }
        if recipe.speed == Speed::SizeAndDirection {
            self.skippable(|code, keep| {
                code.op("lda", Field::Direction);
                code.put(format!(
                    "{} {keep}",
                    if recipe.y_up { "beq" } else { "bne" }
                ));
                code.sum(&DELTA, &word(0), true, &DELTA);
            });
        } else if recipe.speed_up != recipe.y_up {
            self.sum(&DELTA, &word(0), true, &DELTA);
        }
    }

    /// From the low byte of `DELTA`, which is in A, to the high.
    pub(super) fn extend_sign(&mut self) {
        self.skippable(|code, positive| {
            code.put(format!("and #0x80 | beq {positive} | lda #0xff"))
        });
        self.put("sta delta + 1");
    }
}
