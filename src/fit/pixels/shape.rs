//! Which features a rule has, what they cost, and which shapes are one change away.

use super::observations::Observations;
use super::slot::Slot;

/// The cost of one constant. A choice that needs no number costs less.
pub(super) const CONSTANT: u32 = 4;
/// No game is slower than this to see its pad.
const LONGEST_LAG: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Order {
    /// The button acts before the move, and gravity after it.
    Split,
    AllBefore,
    AllAfter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gravity {
    Constant,
    ByDirection,
    ByButton,
    /// Its own while rising with the button held.
    WeakRise,
    /// Two for the rise and one for the fall.
    RiseByButton,
    FallByButton,
    ByBoth,
}

impl Gravity {
    /// The gravities beside the usual one, in the order in which they apply.
    pub(super) fn cases(self) -> &'static [(When, Slot)] {
        use Slot::{FirstGravity as First, SecondGravity as Second, ThirdGravity as Third};
        use When::{Held, HeldRising, Rising};
        match self {
            Gravity::Constant => &[],
            Gravity::ByDirection => &[(Rising, First)],
            Gravity::ByButton => &[(Held, First)],
            Gravity::WeakRise => &[(HeldRising, First)],
            Gravity::RiseByButton => &[(HeldRising, First), (Rising, Second)],
            Gravity::FallByButton => &[(Rising, First), (Held, Third)],
            Gravity::ByBoth => &[(HeldRising, First), (Rising, Second), (Held, Third)],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    Held,
    Rising,
    HeldRising,
}

/// What a release does to the speed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cut {
    Nothing,
    Clamp,
    /// Sets any rising speed, once.
    Set,
    SetAbove,
    /// Multiplies any rising speed, once.
    Scale(Factor),
    ScaleAbove(Factor),
    ScaleEveryTick(Factor),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Factor {
    /// A shift, which is all that a console does.
    Half,
    Any,
}

impl Factor {
    pub(super) const HALF: f64 = 0.5;

    fn cost(self) -> u32 {
        // A few holds don't tell any factor from a set speed, which is the plainer.
        if self == Factor::Half {
            CONSTANT - 1
        } else {
            CONSTANT + 2
        }
    }
}

/// What holding does to the speed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Boost {
    Nothing,
    Sustain,
    /// `at_once` if the first move already has it.
    Thrust {
        fades: bool,
        at_once: bool,
    },
    /// This many of the longest hold's moves.
    Steps(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Moves {
    SubPixel,
    Down,
    Up,
    TowardZero,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// Ticks from the press to the first move.
    pub delay: usize,
    /// How many of them the game takes to see the button.
    pub lag: usize,
    pub order: Order,
    pub gravity: Gravity,
    pub switch_speed: bool,
    pub switch_tick: bool,
    pub cut: Cut,
    pub boost: Boost,
    pub top_speed: bool,
    pub min_hold: bool,
    pub hover: bool,
    pub glide: bool,
    pub terminal: bool,
    /// A second press doesn't count as holding.
    pub release_is_final: bool,
    pub moves: Moves,
    /// The whole flight is a little higher than its moves, because an engine rests a body inside its collision margin.
    pub lifted: bool,
}

impl Shape {
    /// A parabola.
    pub(super) fn plain(delay: usize) -> Shape {
        Shape {
            delay,
            lag: 0,
            order: Order::Split,
            gravity: Gravity::Constant,
            switch_speed: false,
            switch_tick: false,
            cut: Cut::Nothing,
            boost: Boost::Nothing,
            top_speed: false,
            min_hold: false,
            hover: false,
            glide: false,
            terminal: false,
            release_is_final: false,
            moves: Moves::SubPixel,
            lifted: false,
        }
    }

    /// Its length as a description. Of two shapes that fit, the cheaper is the answer.
    pub(super) fn cost(&self) -> u32 {
        let gravity = CONSTANT * (self.gravity.cases().len() as u32 + 1);
        let cut = match self.cut {
            Cut::Nothing => 0,
            Cut::Scale(factor) | Cut::ScaleEveryTick(factor) => factor.cost(),
            Cut::Clamp => CONSTANT,
            Cut::Set => CONSTANT + 1,
            Cut::ScaleAbove(factor) => factor.cost() + CONSTANT,
            Cut::SetAbove => 2 * CONSTANT,
        };
        let boost = match self.boost {
            Boost::Nothing | Boost::Steps(_) => 0,
            Boost::Sustain => CONSTANT,
            // A steady thrust weaker than gravity is a weaker gravity, which is the plainer way to say it.
            Boost::Thrust { fades, at_once } => {
                (2 + u32::from(fades)) * CONSTANT + (CONSTANT - 1) + u32::from(at_once)
            }
        };
        let moves = match self.moves {
            Moves::SubPixel => 0,
            Moves::Down | Moves::Up => CONSTANT / 2,
            Moves::TowardZero => CONSTANT - 1,
        };
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count() as u32;
        let constants = count(&[
            true,
            self.switch_speed,
            self.switch_tick,
            self.top_speed,
            self.min_hold,
        ]) + count(&[self.hover, self.glide, self.terminal, self.lifted]);
        // An order and a lag can stand in for each other, and then the usual order is the one to keep.
        let choices = 2 * count(&[self.order != Order::Split])
            + count(&[self.lag > 0, self.release_is_final]);
        constants * CONSTANT + gravity + cut + boost + moves + choices
    }

    fn reads_button(&self) -> bool {
        !matches!(self.gravity, Gravity::Constant | Gravity::ByDirection)
            || self.cut != Cut::Nothing
            || self.boost != Boost::Nothing
            || self.hover
            || self.glide
    }

    /// Without the options that have nothing to act on.
    fn tidied(mut self) -> Shape {
        if self.gravity == Gravity::Constant {
            (self.switch_speed, self.switch_tick) = (false, false);
        }
        if !self.reads_button() {
            (self.lag, self.order, self.min_hold, self.release_is_final) =
                (0, Order::Split, false, false);
        }
        self.top_speed &= matches!(self.boost, Boost::Thrust { .. });
        self.lag = self.lag.min(self.delay);
        self
    }

    /// The shapes one change away that the evidence could call for, the cheapest first.
    pub(super) fn neighbours(self, evidence: &Observations) -> Vec<Shape> {
        use Gravity::*;
        let mut shapes = vec![
            Shape {
                terminal: !self.terminal,
                ..self
            },
            Shape {
                lifted: !self.lifted && evidence.tolerance.is_some(),
                ..self
            },
            Shape {
                switch_speed: !self.switch_speed,
                ..self
            },
            Shape {
                switch_tick: !self.switch_tick,
                ..self
            },
            Shape {
                switch_speed: self.switch_tick,
                switch_tick: self.switch_speed,
                ..self
            },
            Shape {
                top_speed: !self.top_speed,
                ..self
            },
            Shape {
                min_hold: !self.min_hold,
                ..self
            },
            Shape {
                hover: !self.hover,
                ..self
            },
            Shape {
                glide: !self.glide,
                ..self
            },
            Shape {
                release_is_final: !self.release_is_final && evidence.has_second_press,
                ..self
            },
            Shape {
                delay: self.delay.saturating_sub(1),
                ..self
            },
            Shape {
                delay: evidence.first_rise,
                ..self
            },
        ];
        shapes.extend((0..=LONGEST_LAG).map(|lag| Shape { lag, ..self }));
        for order in [Order::Split, Order::AllBefore, Order::AllAfter] {
            shapes.push(Shape { order, ..self });
            if order != self.order {
                shapes.extend([self.lag.saturating_sub(1), self.lag + 1].map(|lag| Shape {
                    order,
                    lag,
                    ..self
                }));
            }
        }
        let gravities = [
            Constant,
            ByDirection,
            ByButton,
            WeakRise,
            RiseByButton,
            FallByButton,
            ByBoth,
        ];
        shapes.extend(gravities.map(|gravity| Shape { gravity, ..self }));
        if self.gravity == Constant {
            // Pairs of features that help little one at a time.
            let weak = Shape {
                gravity: WeakRise,
                ..self
            };
            shapes.extend([
                Shape {
                    switch_speed: true,
                    ..weak
                },
                Shape {
                    switch_tick: true,
                    ..weak
                },
            ]);
            if matches!(self.boost, Boost::Thrust { .. }) {
                for order in [Order::Split, Order::AllBefore] {
                    let weak = Shape {
                        boost: Boost::Nothing,
                        order,
                        ..weak
                    };
                    shapes.extend([
                        weak,
                        Shape {
                            gravity: ByButton,
                            ..weak
                        },
                    ]);
                    shapes.extend([
                        Shape {
                            switch_speed: true,
                            ..weak
                        },
                        Shape {
                            switch_tick: true,
                            ..weak
                        },
                    ]);
                }
            }
            shapes.push(Shape {
                gravity: ByButton,
                hover: true,
                ..self
            });
        }
        if self.switch_tick && self.boost == Boost::Nothing {
            // No gravity for a while is a sustained speed.
            shapes.push(Shape {
                gravity: Constant,
                boost: Boost::Sustain,
                order: Order::Split,
                ..self
            });
        }
        if self.cut == Cut::Nothing {
            shapes.push(Shape {
                cut: Cut::Clamp,
                min_hold: true,
                ..self
            });
        }
        let mut cuts = vec![Cut::Nothing, Cut::Clamp, Cut::Set, Cut::SetAbove];
        for factor in [Factor::Half]
            .into_iter()
            .chain(evidence.units.map(|_| Factor::Any))
        {
            cuts.extend([
                Cut::Scale(factor),
                Cut::ScaleAbove(factor),
                Cut::ScaleEveryTick(factor),
            ]);
        }
        shapes.extend(cuts.into_iter().map(|cut| Shape { cut, ..self }));
        if !matches!(self.boost, Boost::Steps(_)) {
            let thrust = |fades, at_once| Boost::Thrust { fades, at_once };
            let mut boosts = vec![
                Boost::Nothing,
                Boost::Sustain,
                thrust(false, false),
                thrust(true, false),
            ];
            // Only a press that is over before the take-off shows whether the first move has the thrust.
            boosts.extend((self.delay > 0).then_some(thrust(true, true)));
            if let Boost::Thrust { fades, at_once } = self.boost {
                boosts.extend([thrust(fades, !at_once), thrust(!fades, at_once)]);
            }
            shapes.extend(boosts.into_iter().map(|boost| Shape { boost, ..self }));
        }
        if self.moves != Moves::SubPixel {
            shapes.extend(
                [Moves::Down, Moves::Up, Moves::TowardZero].map(|moves| Shape { moves, ..self }),
            );
        }
        let mut shapes: Vec<Shape> = shapes.into_iter().map(Shape::tidied).collect();
        shapes.retain(|shape| *shape != self && (evidence.has_control || !shape.reads_button()));
        shapes.sort_by_key(Shape::cost);
        shapes
    }
}
