//! The subroutine `play`: the title, the clock, and each actor's turn and sprites.

use super::stride::WALLS;
use super::writer::{CONSTANTS_IN_RAM, ENEMY_SPRITE, Field, HERO_ROW, RECORD, SLOTS, Writer};
use super::{Constants, Pace, Position, Storage};

/// The bytes of a pose: six sprites of four.
const POSE: usize = 24;
const HIDDEN: [i32; 4] = [0x80, 0, 0, 0];

/// Offsets into `poses`.
const AIRBORNE: usize = POSE;
const ENEMY: usize = 5 * POSE;
const NOBODY: usize = ENEMY + POSE / 2;

impl Writer<'_> {
    pub(super) fn play(&mut self) {
        let recipe = self.recipe;
        self.put(format!("NMI_READS_PAD = {} | play:", u8::from(recipe.lags)));
        self.set_up();
        self.put("main:");
        self.wait_for_tick();
        if let Some(stride) = recipe.stride {
            self.stride(stride);
        } else if recipe.walks {
            for (button, edge, step) in [(1, WALLS[1], "inc"), (2, WALLS[0], "dec")] {
                self.skippable(|code, stay| {
                    code.put(format!(
                        "lda pad | and #{button} | beq {stay} | lda left | cmp #{edge} | beq {stay}"
                    ));
                    code.put(format!("{step} left"));
                });
            }
        }
        self.hero_s_turn();
        if recipe.enemy {
            self.enemy_s_turn();
        }
        self.put("inc ticks | jmp main");
        self.choosers();
        self.poses();
    }

    fn set_up(&mut self) {
        let recipe = self.recipe;
        match recipe.constants {
            Constants::Immediate => {}
            Constants::Split => self.put(format!("set row, {HERO_ROW}")),
            Constants::Table | Constants::Negated => {
                self.put(format!("set row, {}", HERO_ROW * recipe.unit.bytes()))
            }
            Constants::CopiedToRam => {
                self.put(format!("ldx #5 | unpack: | lda constants, x | sta {CONSTANTS_IN_RAM}, x | dex | bpl unpack"));
            }
        }
        if recipe.title {
            self.put("title: | jsr next_frame");
            self.read_pad();
            self.put("and #0x10 | beq title");
        }
        self.put("set left, 96 | set noise, 1");
        for actor in ["enemy", "hero"]
            .into_iter()
            .skip(usize::from(!recipe.enemy))
        {
            self.put(format!("jsr choose_{actor}"));
            self.stand();
        }
    }

    fn read_pad(&mut self) {
        self.put(if self.recipe.lags {
            "copy pad, port"
        } else {
            "jsr read_pad | copy pad, port"
        });
    }

    fn wait_for_tick(&mut self) {
        match self.recipe.pace {
            Pace::Every(frames) => (0..frames).for_each(|_| self.put("jsr next_frame")),
            Pace::SkipsOneInSix => self.skippable(|code, due| {
                code.put(format!("jsr next_frame | inc beat | lda beat | cmp #6 | bne {due} | set beat, 0 | jmp main"));
            }),
        }
        self.read_pad();
        if self.recipe.lags {
            // A shift register of period 255 picks the ticks that waste 33,000 cycles, of a frame's 29,781.
            self.skippable(|code, even| {
                code.put(format!("lda noise | asl | bcc {even} | eor #0x1d"))
            });
            self.skippable(|code, quick| {
                code.put(format!(
                    "sta noise | and #7 | bne {quick} | ldy #26 | ldx #0"
                ));
                code.put("waste: | dex | bne waste | dey | bne waste");
            });
        }
    }

    fn hero_s_turn(&mut self) {
        let recipe = self.recipe;
        self.put("lda pad | asl | lda #0 | rol | sta held");
        self.put(if recipe.storage == Storage::Slots {
            format!("ldx #{}", recipe.hero_slot())
        } else {
            String::new()
        });
        self.put("jsr act");
        if recipe.decoys {
            self.inert_neighbours();
        }
        if recipe.position == Position::Screen {
            self.follow_with_camera();
        }
        self.load_line();
        self.put("sta pen_y | copy pen_x, left");
        self.op("lda", Field::State);
        self.skippable(|code, standing| {
            code.put(format!("ldx #0 | cmp #2 | bne {standing}"));
            if recipe.somersault {
                // A quarter turn every four ticks: 0, 4, 8 or 12, times 6.
                code.put(format!("lda ticks | and #12 | sta delta | asl | adc delta | asl | adc #{AIRBORNE} | tax"));
            } else {
                code.put(format!("ldx #{AIRBORNE}"));
            }
        });
        self.put("ldy #0 | lda #6 | jsr draw");
    }

    fn enemy_s_turn(&mut self) {
        self.put(
            "lda ticks | and #63 | cmp #52 | lda #0 | rol | sta held | jsr choose_enemy | jsr act",
        );
        self.load_line();
        self.skippable(|code, seen| {
            code.put(format!("ldx #{NOBODY} | clc | adc scrolled | bcs {seen} | cmp #224 | bcs {seen} | ldx #{ENEMY}"));
        });
        self.put(format!(
            "sta pen_y | set pen_x, 216 | ldy #{ENEMY_SPRITE} | lda #3 | jsr draw | jsr choose_hero"
        ));
    }

    /// The subroutines that say whose turn it is. With an enemy, calls of the two must alternate.
    fn choosers(&mut self) {
        let recipe = self.recipe;
        let record = recipe.address(Field::State);
        for (name, number) in [("choose_hero", 0), ("choose_enemy", 1)] {
            self.subroutine(name, |code, _| {
                code.put(format!("set sprite, {}", number * ENEMY_SPRITE));
                match recipe.storage {
                    Storage::Slots => code.put(format!("ldx #{}", (recipe.hero_slot() + 3 * number) % SLOTS)),
                    Storage::Pointer => code.put(format!("wset actor, {}", record + number * RECORD)),
                    Storage::ZeroPage | Storage::Absolute if recipe.enemy => {
                        let (swap, other) = (code.new_label(), record + RECORD);
                        code.put(format!("ldx #{} | {swap}: | lda {record}, x | pha", Field::WasHeld as usize));
                        code.put(format!("lda {other}, x | sta {record}, x | pla | sta {other}, x | dex | bpl {swap}"));
                    }
                    Storage::ZeroPage | Storage::Absolute => {}
                }
            });
        }
    }

    /// Each sprite is its y, tile, attributes and x: standing, four poses in the air, the enemy, and no enemy.
    fn poses(&mut self) {
        let (shift, somersault) = (i32::from(self.recipe.pose_shift), self.recipe.somersault);
        let upright = |tile: i32, raised: i32| {
            [0, 1, 2, 3, 4, 5].map(|at| [at / 2 * 8 - raised, tile + at, 0, at % 2 * 8])
        };
        let ball = |turn: usize| {
            let (top, flips) = ([4, 1, 5, 7][turn] - shift, [0, 0x40, 0xC0, 0x80][turn]);
            [0, 1, 2, 3, 4, 5].map(|at| {
                if at < 4 {
                    [top + at / 2 * 8, 16 + at, flips, at % 2 * 8]
                } else {
                    HIDDEN
                }
            })
        };
        let airborne = (0..4).flat_map(|turn| {
            if somersault {
                ball(turn)
            } else {
                upright(10, shift)
            }
        });
        let enemy = (0..3).map(|at| [at * 8, 20 + at, 1, 0]);
        self.data(
            "poses",
            upright(4, 0)
                .into_iter()
                .chain(airborne)
                .chain(enemy)
                .chain([HIDDEN; 3])
                .flatten(),
        );
    }
}
