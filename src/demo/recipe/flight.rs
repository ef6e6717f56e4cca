//! The subroutine `act`: one tick of an actor's jump, given 0 or 1 in `held`.

use super::writer::{Field, Writer};
use super::{Flight, Flutter, Release, first_fall};

impl Writer<'_> {
    pub(super) fn act(&mut self) {
        self.subroutine("act", |code, _| {
            code.put("jsr decide");
            code.copy(Field::WasHeld, "held");
        });
        self.subroutine("decide", Self::decide);
        match &self.recipe.flight {
            Flight::Steps(steps) => self.fly_by_steps(steps),
            _ => self.fly_by_speed(),
        }
        self.subroutine("move", |code, _| code.move_actor());
        self.subroutine("land", |code, done| {
            code.if_above_floor(true, done);
            code.stand();
            code.copy(Field::State, 0);
        });
    }

    fn decide(&mut self, done: &str) {
        let recipe = self.recipe;
        self.op("lda", Field::State);
        self.put("cmp #2 | jeq fly");
        let launch = self.new_label();
        if recipe.short_hop.is_some() {
            self.skippable(|code, standing| {
                code.put(format!("cmp #1 | bne {standing}"));
                code.count(Field::Timer, -1);
                code.put(format!("cmp #0 | beq {launch} | rts"));
            });
        }
        self.put(format!("lda held | beq {done}"));
        if !recipe.repeats {
            self.op("lda", Field::WasHeld);
            self.put(format!("bne {done}"));
        }
        if let Some(hop) = recipe.short_hop {
            self.copy(Field::State, 1);
            self.copy(Field::Timer, i32::from(hop.wind_up));
            self.put("rts");
        }
        self.put(format!("{launch}: | jsr launch"));
        if recipe.takeoff_moves {
            self.put("jmp fly");
        }
    }

    fn fly_by_steps(&mut self, steps: &[i32]) {
        let (recipe, fall) = (self.recipe, first_fall(steps) as i32);
        self.subroutine("launch", |code, _| {
            code.copy(Field::State, 2);
            code.copy(Field::Timer, 0);
        });
        self.subroutine("fly", |code, done| {
            if recipe.release != Release::Nothing {
                code.skippable(|code, keep| {
                    code.put(format!("lda held | bne {keep}"));
                    code.op("lda", Field::Timer);
                    code.put(format!("cmp #{fall} | bcs {keep}"));
                    code.copy(Field::Timer, fall);
                });
            }
            code.op("lda", Field::Timer);
            code.put("pha | tay | lda takeoff_0, y | sta delta");
            if recipe.unit.bytes() == 2 {
                code.put("lda takeoff_1, y | sta delta + 1")
            } else {
                code.extend_sign()
            }
            code.put("jsr move | pla | pha");
            code.skippable(|code, last| {
                code.put(format!("cmp #{} | bcs {last}", steps.len() - 1));
                code.count(Field::Timer, 1);
            });
            code.put(format!("pla | cmp #{fall} | bcc {done} | jsr land"));
        });
        for byte in 0..recipe.unit.bytes() {
            self.data(
                &format!("takeoff_{byte}"),
                steps
                    .iter()
                    .map(|step| (step * recipe.upward()) >> (8 * byte)),
            );
        }
    }

    fn fly_by_speed(&mut self) {
        let recipe = self.recipe;
        self.subroutine("launch", Self::launch);
        self.subroutine("fly", |code, _| {
            code.put("jsr release");
            code.put(if recipe.flutter.is_some() {
                "jsr flutter"
            } else {
                ""
            });
            code.put(if recipe.gravity_first {
                "jsr gravity | jsr move"
            } else {
                "jsr move"
            });
            code.skippable(|code, flying| {
                code.skippable(|code, falling| {
                    code.unless_above(-1, falling);
                    code.put(format!("jmp {flying}"));
                });
                code.put("jsr land");
                code.op("lda", Field::State);
                code.put(format!("bne {flying}"));
                code.set_speed(0);
                code.put("rts");
            });
            code.put(if recipe.gravity_first {
                ""
            } else {
                "jsr gravity"
            });
        });
        self.subroutine("release", Self::release);
        if let Some(flutter) = recipe.flutter {
            self.subroutine("flutter", |code, done| code.flutter(flutter, done));
        }
        self.gravity();
    }

    fn launch(&mut self, done: &str) {
        let recipe = self.recipe;
        self.copy(Field::State, 2);
        if let Flight::Countdown(ticks) | Flight::Thrust { ticks, .. } = recipe.flight {
            let [ticks, _] = self.marked("jump_ticks", ticks.into());
            self.copy(Field::Timer, ticks);
        }
        if recipe.gravity_every > 1 {
            self.copy(Field::GravityTimer, i32::from(recipe.gravity_every));
        }
        if recipe.flutter.is_some() {
            self.copy(Field::Flutter, 0);
        }
        self.set_takeoff_speed();
        if let Some(hop) = recipe.short_hop {
            self.put(format!("lda held | bne {done}"));
            self.set_speed(hop.speed);
        }
    }

    fn release(&mut self, done: &str) {
        let release = self.recipe.release;
        if matches!(release, Release::Nothing | Release::Gravity) {
            return;
        }
        self.put(format!("lda held | bne {done}"));
        if let Release::Clamp(speed) = release {
            return self.as_part_of("release_speed", |code| {
                code.unless_above(speed, done);
                code.set_speed(speed);
            });
        }
        self.unless_above(0, done);
        match release {
            Release::Set(speed) => self.set_speed(speed),
            Release::Halve => {
                self.op("lda", Field::WasHeld);
                self.put(format!("beq {done}"));
                self.halve();
            }
            _ => self.clear_high_byte(),
        }
    }

    fn flutter(&mut self, flutter: Flutter, done: &str) {
        self.put(format!("lda held | beq {done}"));
        self.skippable(|code, under_way| {
            code.op("lda", Field::WasHeld);
            code.op("ora", Field::Flutter);
            code.put(format!("cmp #0 | bne {under_way}"));
            code.skippable(|code, falling| {
                code.unless_above(0, falling);
                code.put("rts");
            });
            code.copy(Field::Flutter, i32::from(flutter.ticks) + 1);
        });
        self.op("lda", Field::Flutter);
        self.put(format!("cmp #2 | bcc {done}"));
        self.count(Field::Flutter, -1);
        self.set_speed(flutter.speed);
    }

    fn gravity(&mut self) {
        let recipe = self.recipe;
        self.put("gravity:");
        if recipe.flight != Flight::Parabola {
            self.skippable(Self::boost);
        }
        if recipe.gravity_every > 1 {
            self.count(Field::GravityTimer, -1);
            self.skippable(|code, due| code.put(format!("cmp #0 | beq {due} | rts")));
            self.copy(Field::GravityTimer, i32::from(recipe.gravity_every));
        }
        if !recipe.has_one_gravity() {
            self.skippable(|code, heavy| {
                if recipe.release == Release::Gravity {
                    code.put(format!("lda held | beq {heavy}"));
                }
                code.unless_above(0, heavy);
                code.pull("rise_gravity", recipe.rise_gravity);
                code.put("jmp cap");
            });
        }
        self.pull("fall_gravity", recipe.fall_gravity);
        self.subroutine("cap", |code, _| {
            if recipe.decoys {
                code.skippable(|code, next| code.unless_above(-recipe.terminal, next));
            }
            code.as_part_of("terminal_velocity", |code| {
                code.skippable(|code, too_fast| {
                    code.unless_above(-recipe.terminal, too_fast);
                    code.put("rts");
                });
                code.set_speed(-recipe.terminal);
            });
        });
    }

    /// A countdown or a thrust, after which gravity follows at `then`.
    fn boost(&mut self, then: &str) {
        self.op("lda", Field::Timer);
        self.put(format!("beq {then}"));
        self.skippable(|code, over| {
            code.put(format!("lda held | beq {over}"));
            if let Flight::Thrust { amount, .. } = code.recipe.flight {
                code.unless_above(0, over);
                code.thrust(amount);
                code.count(Field::Timer, -1);
                code.put(format!("jmp {then}"));
            } else {
                code.count(Field::Timer, -1);
                code.put("rts");
            }
        });
        self.copy(Field::Timer, 0);
    }
}
