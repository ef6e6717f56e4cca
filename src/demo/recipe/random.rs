//! Recipes from seeds.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    Constants, Flight, Flutter, Limit, Pace, Position, Recipe, Release, ShortHop, Speed, Storage,
    Stride, Unit,
};

struct Dice(Xoshiro256PlusPlus);

impl Recipe {
    /// Every choice is made apart from the others, and all are drawn again until they make a playable game.
    pub(crate) fn random(seed: u64) -> Recipe {
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        loop {
            let recipe = dice.recipe();
            if recipe.conflict().is_none() && recipe.is_playable() {
                return recipe;
            }
        }
    }

    /// The same jump among decoys, with a walk that has constants of its own.
    pub(crate) fn with_decoys(seed: u64) -> Recipe {
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(!seed));
        let acceleration = dice.between(Unit::Fixed8_8, 0.06, 0.2);
        let stride = Stride {
            speed: acceleration * dice.0.gen_range(6..=12),
            acceleration,
            friction: dice.between(Unit::Fixed8_8, 0.05, 0.15),
            limit: dice.pick(&[Limit::Clamp, Limit::Bound]),
            is_mirrored: dice.chance(0.3),
        };
        Recipe {
            stride: Some(stride),
            decoys: true,
            ..Recipe::random(seed)
        }
    }

    /// A tap leaves the ground, the highest jump stays on the screen, and no speed overflows a byte of 4.4.
    fn is_playable(&self) -> bool {
        let (tap, full) = (self.heights(1), self.heights(usize::MAX));
        let peak = |heights: &[i32]| heights.iter().copied().max().unwrap_or(0);
        peak(&tap) >= 2
            && (24..=110).contains(&peak(&full))
            && (16..=100).contains(&full.len())
            && full.windows(2).all(|pair| pair[1] - pair[0] < 7)
    }
}

impl Dice {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).unwrap().clone()
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.0.gen_bool(chance)
    }

    /// In units, and at least one, for between so many pixels.
    fn between(&mut self, unit: Unit, low: f64, high: f64) -> i32 {
        ((self.0.gen_range(low..high) * f64::from(unit.per_pixel())).round() as i32).max(1)
    }

    /// Each speed lasts a tick or a few, from the take-off down to the fastest fall.
    fn steps(&mut self, unit: Unit, takeoff: i32, terminal: i32) -> Vec<i32> {
        let (mut steps, mut speed) = (Vec::new(), takeoff);
        while speed > -terminal {
            steps.extend(std::iter::repeat_n(speed, self.0.gen_range(1..=5)));
            speed -= self.between(unit, 0.4, 1.2);
        }
        steps.push(-terminal);
        steps
    }

    fn recipe(&mut self) -> Recipe {
        let unit = self.pick(&[
            Unit::Fixed8_8,
            Unit::Fixed8_8,
            Unit::Fixed4_4,
            Unit::SixtyFourths,
            Unit::Pixels,
        ]);
        let (takeoff, terminal) = (self.between(unit, 2.5, 6.0), self.between(unit, 2.5, 6.0));
        let gravity_every = if unit == Unit::Pixels {
            self.0.gen_range(2..=6)
        } else {
            self.pick(&[1, 1, 1, 1, 1, 1, 2])
        };
        let rise_gravity = self.between(unit, 0.1, 0.4);
        let flight = match self.0.gen_range(0..8) {
            0 => Flight::Countdown(self.0.gen_range(4..=14)),
            1 => Flight::Thrust {
                ticks: self.0.gen_range(3..=12),
                amount: self.between(unit, 0.05, 0.4),
            },
            2 => Flight::Steps(self.steps(unit, takeoff, terminal)),
            _ => Flight::Parabola,
        };
        let (set, clamp) = (
            Release::Set(1 - self.between(unit, -0.5, 0.5)),
            Release::Clamp(self.between(unit, 0.5, 2.0)),
        );
        let release = self.pick(&[
            Release::Nothing,
            set,
            clamp,
            Release::Halve,
            Release::Gravity,
            Release::HighByte,
        ]);
        let is_heavier = release == Release::Gravity || unit != Unit::Pixels && self.chance(0.25);
        let pose_shift = if self.chance(0.2) {
            self.0.gen_range(2..=5)
        } else {
            0
        };
        let positions = [
            Position::Split,
            Position::Split,
            Position::Wide,
            Position::SpriteMemory,
            Position::Screen,
        ];
        let position = self.pick(&positions);
        let (hop, flutter) = (self.between(unit, 1.5, 2.4), self.between(unit, 0.0, 0.8));
        Recipe {
            takeoff,
            rise_gravity,
            fall_gravity: rise_gravity
                + if is_heavier {
                    self.between(unit, 0.06, 0.3)
                } else {
                    0
                },
            terminal,
            flight,
            release,
            gravity_first: self.chance(0.5),
            gravity_every,
            takeoff_moves: pose_shift == 0 && self.chance(0.6),
            short_hop: self.chance(0.15).then(|| ShortHop {
                wind_up: self.0.gen_range(2..=5),
                speed: hop,
            }),
            flutter: self.chance(0.15).then(|| Flutter {
                ticks: self.0.gen_range(6..=20),
                speed: flutter,
            }),
            repeats: self.chance(0.2),
            storage: self.pick(&[
                Storage::ZeroPage,
                Storage::Absolute,
                Storage::Slots,
                Storage::Pointer,
            ]),
            address_shift: self.0.gen_range(0..64),
            unit,
            position,
            y_up: position != Position::SpriteMemory && self.chance(0.3),
            speed: self.pick(&[
                Speed::Signed,
                Speed::Signed,
                Speed::Biased,
                Speed::SizeAndDirection,
            ]),
            speed_up: self.chance(0.4),
            constants: self.pick(&[
                Constants::Immediate,
                Constants::Table,
                Constants::Negated,
                Constants::Split,
                Constants::CopiedToRam,
            ]),
            pixel_loop: self.chance(0.2),
            pose_shift,
            somersault: self.chance(0.15),
            pace: if self.chance(0.3) {
                self.pick(&[Pace::Every(2), Pace::Every(3), Pace::SkipsOneInSix])
            } else {
                Pace::Every(1)
            },
            lags: self.chance(0.15),
            title: self.chance(0.5),
            walks: self.chance(0.9),
            enemy: self.chance(0.5),
            stride: None,
            decoys: false,
        }
    }
}
