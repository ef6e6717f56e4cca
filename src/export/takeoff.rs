//! When a jump begins, and which one.

use super::controller::{BUTTON, controls_in};
use super::program::{Block, Program, Statement, Type, Value, act, all, any, choose, mentions, when};
use crate::model::{Model, Rule, Step, When};

/// As in `Trajectory::fall`: a fall is a jump whose timers ran out this many ticks ago.
const LONG_AGO: u32 = 10_000;

/// One way to leave the ground, or to jump again in the air.
pub(super) struct Jump<'a> {
    /// What its constants begin with: nothing for the standing jump, else a word and `_`.
    pub prefix: String,
    /// The constant that stands for it, where there are several.
    pub kind: String,
    pub rule: &'a Rule,
    starts_at: Step,
    speed: String,
    wind_up: u32,
}

pub(super) struct Takeoffs<'a> {
    model: &'a Model,
    /// The standing jump, each tier, and last the air jump if there is one.
    pub jumps: Vec<Jump<'a>>,
    winds_up: bool,
}

impl<'a> Takeoffs<'a> {
    pub(super) fn new(program: &mut Program, model: &'a Model) -> Self {
        let from_ground = |name, rule: &'a Rule| (name, rule, rule.takeoff_speed, rule.starts_at, rule.wind_up);
        let tiers = model.mechanics.tiers.iter().map(|tier| match tier.when {
            When::Moving(_) => from_ground("MOVING", &tier.jump),
            When::Running => from_ground("RUNNING", &tier.jump),
            When::Charged(_) => from_ground("CHARGED", &tier.jump),
        });
        let air = model.air_jumps.map(|air| ("AIR", &model.jump, air.takeoff_speed, air.starts_at, air.wind_up));
        let ways: Vec<_> = [from_ground("STANDING", &model.jump)].into_iter().chain(tiers).chain(air).collect();

        let mut jumps = Vec::new();
        for (at, &(name, rule, speed, starts_at, wind_up)) in ways.iter().enumerate() {
            let namesakes = ways[..at].iter().filter(|other| other.0 == name).count();
            let name = if namesakes > 0 { format!("{name}{}", namesakes + 1) } else { name.into() };
            let prefix = if at == 0 { String::new() } else { format!("{name}_") };
            let kind = if ways.len() > 1 { program.integer(&format!("{name}_JUMP"), at as i64) } else { String::new() };
            jumps.push(Jump { prefix, kind, rule, starts_at, speed: String::new(), wind_up });
            jumps[at].speed = program.real(&format!("{}TAKEOFF_SPEED", jumps[at].prefix), speed);
        }
        let winds_up = jumps.iter().any(|jump| jump.wind_up > 0);
        if jumps.len() > 1 {
            program.field("next_jump", Value::Integer(0));
        }
        if winds_up {
            program.field("wind_up_left", Value::Integer(-1));
        }
        Takeoffs { model, jumps, winds_up }
    }

    pub(super) fn not_winding(&self) -> &'static str {
        if self.winds_up { "wind_up_left < 0" } else { "" }
    }

    /// The condition under which a jump begins at this part of the tick, if any can.
    pub(super) fn starting_at(&self, step: Step) -> Option<String> {
        let here = self.jumps.iter().filter(|jump| jump.starts_at == step);
        let kinds: Vec<String> = here.map(|jump| format!("next_jump == {}", jump.kind)).collect();
        let which = if kinds.len() == self.jumps.len() { String::new() } else { any(&kinds) };
        (!kinds.is_empty()).then(|| all(["takes_off", &which]))
    }

    /// Declares `takes_off`.
    pub(super) fn decide(&self, program: &mut Program) -> Block {
        let mechanics = &self.model.mechanics;
        let mut asks = vec![if mechanics.repeats == Some(true) { "button_down" } else { "pressed" }.to_owned()];
        let (mut late, mut timers) = (String::new(), Vec::new());
        let buffer = mechanics.buffer_ticks.filter(|&ticks| ticks > 0);
        if buffer.is_some() {
            asks.push("buffer_left > 0".into());
            timers.push("buffer_left");
        }
        if mechanics.coyote_ticks.is_some_and(|ticks| ticks > 0) {
            late = " || (pressed && coyote_left > 0)".into();
            timers.push("coyote_left");
        }
        let on_ground = all([&any(&asks), "!airborne"]);
        if self.jumps.len() == 1 && timers.is_empty() && !self.winds_up {
            return with_pressed(program, vec![Statement::Let(Type::Flag, "takes_off", on_ground)]);
        }

        let from_ground = if late.is_empty() { on_ground } else { format!("({on_ground}){late}") };
        let mut block = vec![Statement::Let(Type::Flag, "from_ground", from_ground)];
        for timer in timers {
            program.field(timer, Value::Integer(0));
            block.push(when(format!("{timer} > 0"), [act(format!("{timer} -= 1"))]));
        }
        let mut ground_jump = program.assign(&[("buffer_left", "0"), ("coyote_left", "0")]);
        ground_jump.extend(self.choose_tier(program));
        ground_jump.extend((!self.winds_up).then(|| act("return true")));
        let mut branches = vec![("from_ground".to_owned(), ground_jump)];
        branches.extend(self.air_jump(program));
        branches.extend(buffer.map(|ticks| {
            ("pressed".into(), vec![act(format!("buffer_left = {}", program.integer("BUFFER_TICKS", ticks)))])
        }));
        block.extend(choose(vec![(self.not_winding().into(), choose(branches))]));
        if self.winds_up {
            let count_down = [act("wind_up_left -= 1"), act("return wind_up_left < 0")];
            block.push(when("wind_up_left >= 0", count_down));
        }
        block.push(act("return false"));
        let block = with_pressed(program, block);

        let call = program.method("read_button", "Whether a jump begins on this tick.", &controls_in(&block), block);
        if let Some(method) = program.methods.last_mut() {
            method.returns = Some(Type::Flag);
        }
        vec![Statement::Let(Type::Flag, "takes_off", call)]
    }

    fn ask_for(&self, program: &mut Program, jump: &Jump) -> Block {
        let ticks = match jump.wind_up {
            0 => "0".into(),
            ticks => program.integer(&format!("{}WIND_UP_TICKS", jump.prefix), ticks),
        };
        program.assign(&[("next_jump", &jump.kind), ("wind_up_left", &ticks)])
    }

    fn choose_tier(&self, program: &mut Program) -> Block {
        let mut branches = vec![(String::new(), self.ask_for(program, &self.jumps[0]))];
        for (tier, jump) in self.model.mechanics.tiers.iter().zip(&self.jumps[1..]) {
            let condition = match tier.when {
                When::Moving(speed) => {
                    let least = program.real(&format!("{}FROM_X_SPEED", jump.prefix), speed);
                    format!("x_speed >= {least} || x_speed <= -{least}")
                }
                When::Running => "run".into(),
                When::Charged(ticks) => {
                    program.field("crouch_ticks", Value::Integer(0));
                    format!("crouch_ticks >= {}", program.integer(&format!("{}CROUCH_TICKS", jump.prefix), ticks))
                }
            };
            branches.push((condition, self.ask_for(program, jump)));
        }
        branches.reverse();
        choose(branches)
    }

    fn air_jump(&self, program: &mut Program) -> Option<(String, Block)> {
        let (air, jump) = (self.model.air_jumps?, self.jumps.last()?);
        let (mut conditions, mut body) = (vec!["pressed".to_owned()], self.ask_for(program, jump));
        if let Some(count) = air.count {
            program.field("air_jumps", Value::Integer(0));
            conditions.push(format!("air_jumps < {}", program.integer("MAX_AIR_JUMPS", count)));
            body.push(act("air_jumps += 1"));
        }
        if air.from_tick > 0 {
            program.field("air_ticks", Value::Integer(0));
            conditions.push(format!("air_ticks >= {}", program.integer("AIR_JUMP_FROM_TICK", air.from_tick)));
        }
        if let Some(speed) = air.speed_at_most {
            conditions.push(format!("speed <= {}", program.real("AIR_JUMP_UP_TO_SPEED", speed)));
        }
        if air.ignores_release && program.has("held") {
            program.field("ignores_release", Value::Flag(false));
        }
        body.extend((!self.winds_up).then(|| act("return true")));
        Some((all(conditions), body))
    }

    /// Calls that begin a jump and a fall. They set whichever fields the program has by now.
    pub(super) fn beginnings(&self, program: &mut Program, counters: &[String]) -> [String; 2] {
        let resets = || counters.iter().map(|counter| act(format!("{counter} = 0")));
        let speeds = self.jumps.iter().rev().map(|jump| {
            let condition = if jump.prefix.is_empty() { String::new() } else { format!("next_jump == {}", jump.kind) };
            (condition, vec![act(format!("speed = {}", jump.speed))])
        });
        let mut jump = choose(speeds.collect());
        jump.extend(program.assign(&[
            ("airborne", "true"),
            ("this_jump", "next_jump"),
            ("air_ticks", "0"),
            ("ignores_release", "next_jump == AIR_JUMP"),
            ("held", super::flight::held(program)),
            ("was_held", "true"),
            ("never_released", "held"),
            ("was_never_released", "true"),
        ]));
        jump.extend(resets());

        let long_ago = if program.has("air_ticks") { program.integer("LONG_AGO", LONG_AGO) } else { String::new() };
        let mut fall = program.assign(&[
            ("airborne", "true"),
            ("this_jump", &self.jumps[0].kind),
            ("air_ticks", &long_ago),
            ("ignores_release", "false"),
            ("held", "false"),
            ("never_released", "false"),
        ]);
        fall.extend(resets());
        if let Some(ticks) = self.model.mechanics.coyote_ticks.filter(|&ticks| ticks > 0) {
            fall.push(act(format!("coyote_left = {}", program.integer("COYOTE_TICKS", ticks))));
        }
        let button = if program.has("held") { &[BUTTON][..] } else { &[] };
        let fall_off = program.method("fall_off", "Begins a fall from a ledge.", &[], fall);
        [program.method("take_off", "Begins a jump.", button, jump), fall_off]
    }

    /// What the next tick needs to know of this one's controls.
    pub(super) fn remember(&self, program: &Program) -> Block {
        let mut block = program.assign(&[("was_down", "button_down")]);
        if program.has("crouch_ticks") {
            block.extend(choose(vec![
                ("crouch && !airborne".into(), vec![act("crouch_ticks += 1")]),
                (String::new(), vec![act("crouch_ticks = 0")]),
            ]));
        }
        block
    }
}

/// Declares `pressed` ahead of a block that needs it.
fn with_pressed(program: &mut Program, mut block: Block) -> Block {
    if mentions(&block, "pressed") {
        program.field("was_down", Value::Flag(false));
        block.insert(0, Statement::Let(Type::Flag, "pressed", "button_down && !was_down".into()));
    }
    block
}
