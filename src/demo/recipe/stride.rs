//! Code that walks with an acceleration and a friction, and the decoys around a recipe's variables and constants.

use super::writer::{Field, Operand, Writer, word};
use super::{Limit, Stride, Unit};

/// The low byte first. Their addresses are in `console.asm`.
const PACE: [Operand; 2] = [Operand::Named("pace"), Operand::Named("pace + 1")];
const X: [Operand; 2] = [Operand::Named("left_fraction"), Operand::Named("left")];
const SHADOW: [Operand; 2] = [Operand::Named("shadow"), Operand::Named("shadow + 1")];
/// The least and the greatest x.
pub(super) const WALLS: [i32; 2] = [16, 176];

impl Writer<'_> {
    pub(super) fn stride(&mut self, stride: Stride) {
        self.put("jsr steer | jmp steered");
        self.subroutine("steer", |code, _| {
            code.put("lda pad | and #1 | jne rightward | lda pad | and #2 | jne leftward");
            code.put("lda pace + 1 | and #0x80 | jne brake_left | jmp brake_right");
        });
        self.heading("rightward", "brake_right", 1, stride);
        if stride.is_mirrored {
            for (name, own) in [("leftward", "rightward"), ("brake_left", "brake_right")] {
                self.put(format!("{name}: | jsr negate | jsr {own} | jmp negate"));
            }
            self.subroutine("negate", |code, _| code.sum(&PACE, &word(0), true, &PACE));
        } else {
            self.heading("leftward", "brake_left", -1, stride);
        }
        self.put("steered:");
        self.sum(&X, &X, false, &PACE);
        for (wall, beyond, clear) in [(WALLS[0], WALLS[0], "bcs"), (WALLS[1], WALLS[1] + 1, "bcc")]
        {
            self.skippable(|code, free| {
                code.put(format!(
                    "lda left | cmp #{beyond} | {clear} {free} | set left, {wall} | wset pace, 0"
                ));
            });
        }
    }

    /// The subroutines that speed up and slow down in the direction of `sign`, each with numbers of its own.
    fn heading(&mut self, faster: &str, slower: &str, sign: i32, stride: Stride) {
        self.subroutine(faster, |code, done| {
            let acceleration = code.marked("run_acceleration", stride.acceleration);
            // A signed comparison, which sets the carry if the pace is at least the bound.
            let compare = |code: &mut Self, bound: i32| {
                let [low, high] = code.marked("run_speed", bound + 0x8000);
                code.put("lda pace");
                code.op("cmp", low);
                code.put("lda pace + 1 | eor #0x80");
                code.op("sbc", high);
            };
            let [within, beyond] = if sign > 0 {
                ["bcc", "bcs"]
            } else {
                ["bcs", "bcc"]
            };
            if stride.limit == Limit::Bound {
                compare(code, sign * stride.speed + i32::from(sign < 0));
                code.put(format!("{beyond} {done}"));
            }
            code.sum(&PACE, &PACE, sign < 0, &acceleration);
            if stride.limit == Limit::Clamp {
                compare(code, sign * stride.speed + i32::from(sign > 0));
                code.put(format!("{within} {done}"));
                let speed = code.marked("run_speed", sign * stride.speed);
                for (to, from) in PACE.into_iter().zip(speed) {
                    code.copy(to, from);
                }
            }
        });
        self.subroutine(slower, |code, done| {
            let friction = code.marked("friction", stride.friction);
            code.sum(&PACE, &PACE, sign > 0, &friction);
            code.put(format!(
                "{} {done} | wset pace, 0",
                if sign > 0 { "bpl" } else { "bmi" }
            ));
        });
    }

    /// Fills the bytes that the hero doesn't use with what a fraction, a speed's high byte or a position would hold.
    pub(super) fn inert_neighbours(&mut self) {
        if self.recipe.unit == Unit::Pixels {
            self.op("lda", Field::Y);
            self.put("asl | asl | asl | asl | asl");
            self.op("sta", Field::Fraction);
        }
        if self.recipe.unit.bytes() == 1 {
            self.op("lda", Field::SpeedLow);
            self.put("asl | lda #0xff | adc #0 | eor #0xff");
            self.op("sta", Field::SpeedHigh);
        }
        self.copy("shadow + 2", Field::Y);
        self.copy("shadow + 3", Field::SpeedLow);
        self.copy("shadow + 4", Field::State);
        self.copy("shadow + 5", "left");
    }

    /// Stores a constant's number again, where nothing reads it.
    pub(super) fn inert_copy(&mut self, stored: i32) {
        for (to, from) in SHADOW.into_iter().zip(word(stored)) {
            self.copy(to, from);
        }
    }
}
