//! An exact model in plain sentences, in decimal and in the game's hex.

use crate::model::{Button, Change, Model, Phase, Rule, Source, Step, Summary, Update};
use crate::model::{Claim, Topic};
use crate::support::phrases::count;

/// Writes numbers as the model's game would, and knows which of them are uncertain.
struct Voice<'a> {
    model: &'a Model,
}

pub(crate) fn model(model: &Model, summary: &Summary) -> Vec<Claim> {
    let about = |topic: Topic| move |sentence: String| Claim::new(topic, sentence);
    let rule = behaviour(model, summary)
        .into_iter()
        .map(about(Topic::Rule));
    rule.chain(places(model).into_iter().map(about(Topic::Stored)))
        .collect()
}

fn behaviour(model: &Model, summary: &Summary) -> Vec<String> {
    let voice = Voice { model };
    let mut sentences = model
        .jump
        .as_ref()
        .map_or_else(|| voice.program(summary), |rule| voice.rule(rule, summary));
    if let Some(air) = &model.air_jumps {
        let times = match air.count {
            None => "any number of times".into(),
            Some(1) => "once".into(),
            Some(times) => format!("up to {times} times"),
        };
        let mut when = air.speed_at_most.map_or(String::new(), |speed| {
            format!(", when the speed is {} or less", voice.number(speed, ""))
        });
        if air.from_tick > 0 {
            when += &format!(", from tick {} on", air.from_tick);
        }
        sentences.push(format!(
            "A new press in the air jumps again, {times}, at {}{when}.",
            voice.speed(
                air.takeoff_speed,
                "air_jump_speed",
                "air_jumps.takeoff_speed"
            )
        ));
    }
    if model.clock.skip_every > 0 {
        sentences.push(format!(
            "The game skips one frame in {}, so a tick is longer than a frame.",
            model.clock.skip_every
        ));
    }
    if model.clock.tick_every > 1 {
        sentences.push(format!(
            "The game runs a tick on one frame in {}.",
            model.clock.tick_every
        ));
    }
    if model.input_lag > 0 {
        sentences.push(format!(
            "The game sees the button {} late.",
            count(model.input_lag, "tick")
        ));
    }
    if model.constants_from == Source::Pixels {
        sentences.push(
            "These constants come from pixels, not RAM: each is the simplest value in the range that the pixels allow."
                .into(),
        );
    }
    sentences
}

/// Where the game keeps its variables and constants.
fn places(model: &Model) -> Vec<String> {
    let mut sentences = Vec::new();
    for variable in &model.variables {
        if variable.name.ends_with("_direction") {
            sentences.push(format!(
                "That speed is stored without its sign, and RAM holds its direction at {}.",
                variable.addresses.join(" ")
            ));
            continue;
        }
        let name = variable.name.replace('_', " ");
        if variable.is_a_counter() || !variable.values.is_empty() {
            let (place, meaning) = (variable.addresses.join(" "), variable.in_brief());
            sentences.push(format!("RAM holds a {name} at {place}: {meaning}."));
            continue;
        }
        let unit = if variable.units_per_pixel == 1 {
            "whole pixels".into()
        } else {
            format!("1/{} px", variable.units_per_pixel)
        };
        let bias = if variable.zero == 0 {
            String::new()
        } else {
            format!(" and ${:X} for 0", variable.zero)
        };
        let order = if variable.addresses.len() > 1 {
            ", high byte first"
        } else {
            ""
        };
        sentences.push(format!(
            "RAM holds {name} at {}{order}, in {unit}, with {} positive{bias}.",
            variable.addresses.join(" "),
            variable.positive
        ));
    }
    for constant in &model.constants {
        sentences.push(format!(
            "The ROM holds {} as {} at file offset {} (CPU {}, bank {}), read by {}.",
            constant.name,
            constant.stored,
            constant.offsets_in_words(),
            constant.addresses.join(" "),
            constant.bank,
            constant.instruction
        ));
    }
    sentences
}

impl Voice<'_> {
    fn ticks_per_second(&self) -> f64 {
        self.model.frames_per_second * self.model.clock.ticks_per_frame()
    }

    /// As the ROM has it, if a constant with one of these names has this value.
    fn stored(&self, value: f64, names: &[&str]) -> Option<String> {
        let mut named = names.iter().filter_map(|name| self.model.constant(name));
        Some(
            named
                .find(|constant| constant.value == value)?
                .stored
                .clone(),
        )
    }

    fn program(&self, summary: &Summary) -> Vec<String> {
        let variables = self
            .model
            .program
            .as_ref()
            .map_or(0, |program| program.variables.len() as u64);
        let gravities = [
            ("As a held jump begins", summary.rise_gravity),
            ("In a fall with the button up", summary.fall_gravity),
        ];
        let gravity = |(way, gravity): (&str, Option<f64>)| match gravity? {
            0.0 => Some("It rises at that speed throughout.".into()),
            gravity => Some(format!(
                "{way}, gravity takes {} a tick.",
                self.gravity(gravity, "")
            )),
        };
        let opening = match &self.model.program {
            Some(program) if self.model.kind() == crate::model::Kind::States => format!(
                "No short rule gives this jump, so the model is a table of its {} states.",
                program.tables[0].values.len() / 2
            ),
            _ => format!(
                "No short rule gives this jump, so the model is a program of {}, restated from the game's code.",
                count(variables, "variable")
            ),
        };
        let takeoff = summary.takeoff_speed.map(|speed| {
            format!(
                "It takes off at {}.",
                self.speed(speed, "takeoff_speed", "")
            )
        });
        let terminal = summary.terminal_velocity.map(|speed| {
            format!(
                "A long fall settles at {}.",
                self.speed(speed, "terminal_velocity", "")
            )
        });
        [opening]
            .into_iter()
            .chain(takeoff)
            .chain(gravities.into_iter().filter_map(gravity))
            .chain(terminal)
            .collect()
    }

    fn range(&self, path: &str) -> Option<String> {
        let range = self
            .model
            .intervals
            .iter()
            .find(|interval| interval.constant == path)?;
        Some(format!(
            "could be {} to {}",
            (range.low * 1e4).floor() / 1e4,
            (range.high * 1e4).ceil() / 1e4
        ))
    }

    /// The number, then in brackets the hex of its constant among `names`, `more`, and the range that it could be in.
    fn annotated(
        &self,
        value: f64,
        names: &[&str],
        unit: &str,
        path: &str,
        more: Option<String>,
    ) -> String {
        let notes: Vec<String> = [self.stored(value, names), more, self.range(path)]
            .into_iter()
            .flatten()
            .collect();
        if notes.is_empty() {
            format!("{value}{unit}")
        } else {
            format!("{value}{unit} ({})", notes.join("; "))
        }
    }

    fn number(&self, value: f64, path: &str) -> String {
        self.annotated(value, &[], "", path, None)
    }

    fn speed(&self, value: f64, name: &str, path: &str) -> String {
        self.annotated(
            value,
            &[name],
            " px a tick",
            path,
            Some(format!("{:.0} px/s", value * self.ticks_per_second())),
        )
    }

    fn gravity(&self, value: f64, path: &str) -> String {
        self.annotated(
            value,
            &["rise_gravity", "fall_gravity"],
            "",
            path,
            Some(format!(
                "{:.0} px/s²",
                value * self.ticks_per_second().powi(2)
            )),
        )
    }

    fn rule(&self, rule: &Rule, summary: &Summary) -> Vec<String> {
        let after = if rule.wind_up > 0 {
            format!(" after {} of wind-up", count(rule.wind_up, "tick"))
        } else {
            String::new()
        };
        let mut sentences = vec![match (
            rule.launch_speed()
                .map(|speed| summary.takeoff_speed.unwrap_or(speed)),
            rule.moves_at_once(),
        ) {
            (None, _) => format!("It takes off{after} on a table of steps."),
            (Some(speed), true) => {
                format!(
                    "It takes off{after} at {}, and moves on that tick.",
                    self.speed(speed, "takeoff_speed", "jump.takeoff_speed")
                )
            }
            (Some(speed), false) => format!(
                "It takes off{after} at {}, and first moves on the next tick.",
                self.speed(speed, "takeoff_speed", "jump.takeoff_speed")
            ),
        }];
        for (update, step, side) in [
            (&rule.before_move, Step::BeforeMove, "before"),
            (&rule.after_move, Step::AfterMove, "after"),
        ] {
            sentences.extend(self.update(update, &format!("jump.{step}"), side));
        }
        let cap = [
            (&rule.before_move, Step::BeforeMove),
            (&rule.after_move, Step::AfterMove),
        ]
        .into_iter()
        .find(|(update, _)| update.terminal_velocity.is_some());
        let path = cap.map_or(String::new(), |(_, step)| {
            format!("jump.{step}.terminal_velocity")
        });
        sentences.extend(summary.terminal_velocity.map(|speed| {
            format!(
                "A long fall settles at {}.",
                self.speed(speed, "terminal_velocity", &path)
            )
        }));
        sentences.extend(rule.rounding.as_ref().map(|rounding| {
            let size = if rounding.grain == 1.0 {
                "whole pixels".into()
            } else {
                format!("{} px", rounding.grain)
            };
            let dither = match rounding.dither.len() {
                0 => String::new(),
                period => format!(", up or down by a count that comes round every {period} ticks"),
            };
            let rest = if rounding.remainder.is_some() {
                ", and the rest is carried to the next"
            } else {
                ""
            };
            format!("Each move is rounded to {size}{dither}{rest}.")
        }));
        sentences
    }

    fn update(&self, update: &Update, path: &str, side: &str) -> Option<String> {
        let clause = |(at, phase): (usize, &Phase)| {
            let path = format!("{path}.phases.{at}");
            match (self.conditions(phase, &path), at) {
                (None, 0) => self.effect(phase, &path),
                (None, _) => format!("otherwise {}", self.effect(phase, &path)),
                (Some(conditions), _) => format!("{conditions}, {}", self.effect(phase, &path)),
            }
        };
        let mut clauses: Vec<String> = update.phases.iter().enumerate().map(clause).collect();
        if let Some(skip) = update.skip {
            let when = Phase {
                button: Some(skip.button),
                from_tick: Some(skip.from_tick).filter(|&tick| tick > 0),
                before_tick: Some(skip.to_tick),
                ..Phase::default()
            };
            let when = self.conditions(&when, path).unwrap_or_default();
            clauses.insert(
                0,
                format!(
                    "{when}, the jump first skips ahead to tick {}",
                    skip.to_tick
                ),
            );
        }
        (!clauses.is_empty())
            .then(|| format!("On each tick, {side} the move: {}.", clauses.join("; ")))
    }

    fn conditions(&self, phase: &Phase, path: &str) -> Option<String> {
        let button = phase.button.map(|button| match button {
            Button::Held => "with the button held",
            Button::Released => "with the button released",
            Button::Unbroken => "until the button is first let go",
            Button::Broken => "once the button has been let go",
            Button::JustReleased => "as the button is let go",
            Button::WasUnbroken => "through the tick on which the button is first let go",
        });
        let bound = |speed: f64, field: &str, [at_zero, strict, next]: [&str; 3]| {
            // A game that asks "2 or more" has a threshold one step under 2.
            let step_up = speed + 1.0 / 256.0;
            if speed == 0.0 {
                at_zero.to_owned()
            } else if (step_up * 4.0).fract() == 0.0 {
                next.replace('#', &self.number(step_up, ""))
            } else {
                strict.replace('#', &self.number(speed, &format!("{path}.{field}")))
            }
        };
        let parts = [
            button.map(str::to_owned),
            phase.speed_above.map(|speed| {
                bound(
                    speed,
                    "speed_above",
                    [
                        "while rising",
                        "at a speed above #",
                        "at a speed of # or more",
                    ],
                )
            }),
            phase.speed_at_most.map(|speed| {
                bound(
                    speed,
                    "speed_at_most",
                    [
                        "once the rise is over",
                        "at a speed of # or less",
                        "at a speed below #",
                    ],
                )
            }),
            phase.from_tick.map(|tick| format!("from tick {tick}")),
            phase.before_tick.map(|tick| format!("before tick {tick}")),
            phase.limit.map(|limit| {
                if limit == 1 {
                    "once a jump".into()
                } else {
                    format!("for up to {limit} ticks")
                }
            }),
        ];
        parts
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a} and {b}"))
    }

    fn effect(&self, phase: &Phase, path: &str) -> String {
        let list = |values: &[f64]| {
            values
                .iter()
                .map(|value| (value + 0.0).to_string())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let change = phase.change.as_ref().map(|change| match change {
            Change::Set(speed) => format!(
                "the speed becomes {}",
                self.annotated(
                    *speed,
                    &["release_speed"],
                    "",
                    &format!("{path}.change.set"),
                    None
                )
            ),
            Change::Scale { factor, .. } => {
                let range = self.range(&format!("{path}.change.scale.factor"));
                format!(
                    "the speed is multiplied by {factor}{}",
                    range.map_or(String::new(), |range| format!(" ({range})"))
                )
            }
            Change::Thrust { first, fade } => {
                let (first, fade) = (
                    self.number(*first, &format!("{path}.change.thrust.first")),
                    self.number(*fade, &format!("{path}.change.thrust.fade")),
                );
                format!("the speed gains {first}, and {fade} less on each later tick")
            }
            Change::Thrusts(thrusts) => format!("the speed gains, in turn, {}", list(thrusts)),
            Change::Steps { steps, mirrored } => {
                format!(
                    "it rises by {} in turn: {}{}",
                    count(steps.len() as u64, "step"),
                    list(steps),
                    if *mirrored {
                        ", and falls by the same in reverse"
                    } else {
                        ""
                    }
                )
            }
        });
        let path = format!("{path}.gravity");
        let gravity = match phase.gravity {
            0.0 => None,
            gravity if gravity > 0.0 => {
                Some(format!("gravity takes {}", self.gravity(gravity, &path)))
            }
            thrust => Some(format!("the speed gains {}", self.gravity(-thrust, ""))),
        };
        [change, gravity]
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a} and {b}"))
            .unwrap_or("the speed stays".into())
    }
}
