//! A shape's rule with a slot in place of each constant, and the model that filling the slots gives.

use super::observations::Observations;
use super::shape::{Boost, Cut, Factor, Moves, Order, Shape, When};
use super::slot::{ALMOST_ONE, Slot, Values};
use super::table;
use crate::model::{Button, Change, Model, Phase, Rounding, Rule, Source, Step, Update};

/// A float's product isn't rounded. This is about the finest grain that a model may have.
pub(super) const FLOAT_GRAIN: f64 = 1.0 / (1 << 19) as f64;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Effect {
    #[default]
    Keep,
    Stop,
    Set(Slot),
    Scale(Factor),
    /// The age of the fade counts from this tick, before which the phase doesn't apply.
    Thrust {
        fades: bool,
        from: u32,
    },
    Steps,
}

/// A [`Phase`] of slots. Ticks count from the first move.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Clause {
    pub button: Option<Button>,
    pub above: Option<Slot>,
    pub at_most: Option<Slot>,
    pub from: Option<Slot>,
    pub before: Option<Slot>,
    pub limit: Option<Slot>,
    pub once: bool,
    pub effect: Effect,
    pub gravity: Option<Slot>,
}

pub(super) struct Template {
    pub shape: Shape,
    /// Before and after the move.
    pub updates: [Vec<Clause>; 2],
    /// The update that ends with the terminal velocity.
    pub capped: Option<usize>,
    pub steps: Vec<f64>,
    /// A halved speed is rounded down to a multiple of this.
    pub grain: f64,
    /// The slots that hold speeds and fractions: the unknowns of the linear algebra, in its order.
    pub unknowns: Vec<Slot>,
    /// The slots that count ticks.
    pub timers: Vec<Slot>,
}

/// Where a slot appears in `model.json`, and what is added to it there.
pub(super) struct Position {
    pub slot: Slot,
    pub path: String,
    pub offset: f64,
}

/// The clauses for gravity, and the slots that apply to a rise with the button held and released.
fn gravities(shape: &Shape, held: Button) -> (Vec<Clause>, [Slot; 2]) {
    let cases = shape.gravity.cases();
    let clause = |gravity: Slot| Clause {
        gravity: Some(gravity),
        ..Clause::default()
    };
    let mut clauses = Vec::new();
    for &(when, gravity) in cases {
        clauses.push(Clause {
            button: (when != When::Rising).then_some(held),
            above: (when != When::Held).then_some(Slot::Apex),
            ..clause(gravity)
        });
    }
    clauses.push(clause(Slot::Gravity));
    if shape.switch_speed {
        clauses[0].above = Some(Slot::Switch);
    }
    clauses[0].before = shape.switch_tick.then_some(Slot::SwitchTick);
    let released = cases.iter().find(|case| case.0 == When::Rising);
    let slots = [cases.first(), released].map(|case| case.map_or(Slot::Gravity, |case| case.1));
    (clauses, slots)
}

fn cut(shape: &Shape) -> Option<Clause> {
    let (above, effect, once) = match shape.cut {
        Cut::Nothing => return None,
        Cut::Clamp => (Slot::Cut, Effect::Set(Slot::Cut), false),
        Cut::Set => (Slot::Apex, Effect::Set(Slot::Cut), true),
        Cut::SetAbove => (Slot::CutAbove, Effect::Set(Slot::Cut), false),
        Cut::Scale(factor) => (Slot::Apex, Effect::Scale(factor), true),
        Cut::ScaleAbove(factor) => (Slot::CutAbove, Effect::Scale(factor), true),
        Cut::ScaleEveryTick(factor) => (Slot::Apex, Effect::Scale(factor), false),
    };
    let button = Some(if shape.release_is_final {
        Button::Broken
    } else {
        Button::Released
    });
    let from = shape.min_hold.then_some(Slot::MinHold);
    Some(Clause {
        button,
        above: Some(above),
        from,
        effect,
        once,
        ..Clause::default()
    })
}

fn boost(shape: &Shape) -> Option<Clause> {
    let (effect, before) = match shape.boost {
        Boost::Nothing => return None,
        Boost::Sustain => (Effect::Set(Slot::Takeoff), Some(Slot::BoostTicks)),
        Boost::Thrust { fades, at_once } => (
            Effect::Thrust {
                fades,
                from: u32::from(!at_once),
            },
            Some(Slot::BoostTicks),
        ),
        Boost::Steps(_) => (Effect::Steps, None),
    };
    Some(Clause {
        button: Some(Button::Unbroken),
        before,
        effect,
        ..Clause::default()
    })
}

fn updates(shape: &Shape) -> [Vec<Clause>; 2] {
    let held = if shape.release_is_final {
        Button::Unbroken
    } else {
        Button::Held
    };
    let (gravities, [held_gravity, released_gravity]) = gravities(shape, held);
    // A clause of the held rise applies during the minimum hold whatever the button does.
    let with_min_hold = |clause: Clause| {
        let of_rise = clause.button.is_some() && clause.gravity != Some(Slot::ThirdGravity);
        let early = Clause {
            button: None,
            before: Some(Slot::MinHold),
            ..clause
        };
        (shape.min_hold && of_rise)
            .then_some(early)
            .into_iter()
            .chain([clause])
    };
    let gravities: Vec<Clause> = gravities.into_iter().flat_map(with_min_hold).collect();
    // Only one clause of an update applies, so one that shares its update with gravity brings its own.
    let shares = |gravity: Slot| (shape.order != Order::Split).then_some(gravity);
    let falling = |at_most, effect| Clause {
        button: Some(held),
        at_most: Some(at_most),
        effect,
        ..Clause::default()
    };
    let hover = |effect| {
        shape.hover.then_some(Clause {
            limit: Some(Slot::HoverTicks),
            ..falling(Slot::Apex, effect)
        })
    };

    let mut controls = Vec::from_iter(cut(shape).map(|cut| Clause {
        gravity: shares(released_gravity),
        ..cut
    }));
    let boost = boost(shape).map(|boost| Clause {
        gravity: shares(held_gravity).filter(|_| boost.effect != Effect::Steps),
        ..boost
    });
    controls.extend(boost.into_iter().flat_map(with_min_hold));
    controls.extend(hover(Effect::Stop));
    controls.extend(
        shape
            .glide
            .then_some(falling(Slot::Glide, Effect::Set(Slot::Glide))),
    );
    let top = Clause {
        above: Some(Slot::Top),
        effect: Effect::Set(Slot::Top),
        ..Clause::default()
    };
    let top = Vec::from_iter(shape.top_speed.then_some(top));
    match shape.order {
        Order::Split => {
            let top = top.into_iter().map(|top| Clause {
                gravity: Some(held_gravity),
                ..top
            });
            [
                controls,
                top.chain(hover(Effect::Keep)).chain(gravities).collect(),
            ]
        }
        Order::AllBefore => [[controls, gravities].concat(), top],
        Order::AllAfter => [top, [controls, gravities].concat()],
    }
}

impl Template {
    pub(super) fn new(shape: Shape, evidence: &Observations) -> Template {
        let updates = updates(&shape);
        let mut slots =
            Vec::from_iter((!matches!(shape.boost, Boost::Steps(_))).then_some(Slot::Takeoff));
        for clause in updates.iter().flatten() {
            let Clause {
                above,
                at_most,
                from,
                before,
                limit,
                gravity,
                ..
            } = *clause;
            slots.extend(
                [above, at_most, from, before, limit, gravity]
                    .into_iter()
                    .flatten(),
            );
            match clause.effect {
                Effect::Set(slot) => slots.push(slot),
                Effect::Scale(Factor::Any) => slots.push(Slot::Factor),
                Effect::Thrust { fades, .. } => slots.extend(
                    [Slot::Thrust]
                        .into_iter()
                        .chain(fades.then_some(Slot::Fade)),
                ),
                _ => {}
            }
        }
        slots.extend(shape.terminal.then_some(Slot::Terminal));
        slots.extend(
            (shape.lifted || evidence.tolerance.is_none() && shape.moves != Moves::TowardZero)
                .then_some(Slot::Fraction),
        );
        slots.sort();
        slots.dedup();
        let (timers, unknowns) = slots.into_iter().partition(|slot| slot.counts_ticks());
        let steps = match shape.boost {
            Boost::Steps(count) => table::held_steps(evidence)
                .into_iter()
                .take(count)
                .collect(),
            _ => Vec::new(),
        };
        let capped = shape
            .terminal
            .then_some(usize::from(shape.order != Order::AllBefore));
        let grain = if evidence.tolerance.is_some() && !evidence.counts_sub_pixels() {
            1.0 / 65536.0
        } else {
            1.0 / 256.0
        };
        Template {
            shape,
            updates,
            capped,
            steps,
            grain,
            unknowns,
            timers,
        }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.unknowns.iter().chain(&self.timers).copied()
    }

    /// The model with these constants, and where each of them went.
    pub(super) fn fill(&self, values: &Values, evidence: &Observations) -> (Model, Vec<Position>) {
        let shape = &self.shape;
        // The last tick of a delay is taken to be the take-off's own, which sets the speed and doesn't move.
        let rests = u32::from(shape.delay > shape.lag);
        let mut places = Vec::new();
        let mut put = |slot: Slot, path: String, offset: u32| {
            places.push(Position {
                slot,
                path,
                offset: offset.into(),
            });
            values[slot] + f64::from(offset)
        };
        let [before_move, after_move] = [0, 1].map(|side| {
            let update = ["jump.before_move", "jump.after_move"][side];
            let phase = |(at, clause)| {
                self.phase(clause, rests, |slot, field, offset| {
                    put(slot, format!("{update}.phases.{at}.{field}"), offset)
                })
            };
            let phases = self.updates[side].iter().enumerate().map(phase).collect();
            let terminal = (self.capped == Some(side))
                .then(|| put(Slot::Terminal, format!("{update}.terminal_velocity"), 0));
            Update {
                skip: None,
                phases,
                terminal_velocity: terminal,
            }
        });
        let mut bias = |field: &str| put(Slot::Fraction, format!("jump.rounding.{field}"), 0);
        let biases = match shape.moves {
            Moves::SubPixel => None,
            Moves::Down | Moves::Up => Some((bias("rising_bias"), bias("falling_bias"))),
            Moves::TowardZero => Some((0.0, ALMOST_ONE)),
        };
        let jump = Rule {
            wind_up: (shape.delay - shape.lag) as u32 - rests,
            takeoff_speed: self
                .steps
                .first()
                .copied()
                .unwrap_or_else(|| put(Slot::Takeoff, "jump.takeoff_speed".into(), 0)),
            starts_at: if rests == 1 {
                Step::NextTick
            } else {
                Step::BeforeMove
            },
            before_move,
            after_move,
            rounding: biases.map(|(rising, falling)| Rounding::plain(1.0, rising, falling)),
        };
        let mut model = Model::new("", 0.0, Source::Pixels, jump);
        (model.clock, model.input_lag) = (evidence.clock, shape.lag as u32);
        if shape.moves == Moves::SubPixel && self.unknowns.contains(&Slot::Fraction) {
            model.start_fraction = put(Slot::Fraction, "start_fraction".into(), 0);
        }
        (model, places)
    }

    fn phase(
        &self,
        clause: &Clause,
        rests: u32,
        mut put: impl FnMut(Slot, &str, u32) -> f64,
    ) -> Phase {
        let mut from_tick = clause.from.map(|slot| put(slot, "from_tick", rests) as u32);
        let change = match clause.effect {
            Effect::Keep => None,
            Effect::Stop => Some(Change::Set(0.0)),
            Effect::Set(slot) => Some(Change::Set(put(slot, "change.set", 0))),
            Effect::Scale(Factor::Half) => Some(Change::Scale {
                factor: Factor::HALF,
                grain: self.grain,
                rounds_up: false,
            }),
            Effect::Scale(Factor::Any) => {
                let factor = put(Slot::Factor, "change.scale.factor", 0);
                Some(Change::Scale {
                    factor,
                    grain: FLOAT_GRAIN,
                    rounds_up: false,
                })
            }
            Effect::Thrust { fades, from } => {
                from_tick = Some(from + rests);
                let fade = if fades {
                    put(Slot::Fade, "change.thrust.fade", 0)
                } else {
                    0.0
                };
                Some(Change::Thrust {
                    first: put(Slot::Thrust, "change.thrust.first", 0),
                    fade,
                })
            }
            Effect::Steps => {
                from_tick = Some(rests);
                Some(Change::Steps {
                    steps: self.steps.clone(),
                    mirrored: false,
                })
            }
        };
        Phase {
            button: clause.button,
            speed_above: clause.above.map(|slot| put(slot, "speed_above", 0)),
            speed_at_most: clause.at_most.map(|slot| put(slot, "speed_at_most", 0)),
            from_tick: from_tick.filter(|&tick| tick > 0),
            before_tick: clause
                .before
                .map(|slot| put(slot, "before_tick", rests) as u32),
            limit: clause
                .limit
                .map(|slot| put(slot, "limit", 0) as u32)
                .or(clause.once.then_some(1)),
            change,
            gravity: clause.gravity.map_or(0.0, |slot| put(slot, "gravity", 0)),
        }
    }
}
