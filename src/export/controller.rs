//! The class as a whole: its public fields, a frame, a tick, and the floor and ceiling.

use super::program::{Block, Member, Parameter, Program, Statement, Type, Value, act, all, choose, mentions, when};
use super::takeoff::Takeoffs;
use super::{flight, steering};
use crate::model::{CeilingRule, Model, Source, Step};

pub(super) const BUTTON: Parameter = Parameter::new("button_down", Type::Flag);
const CONTROLS: [Parameter; 4] = [
    BUTTON,
    Parameter::new("direction", Type::Integer),
    Parameter::new("run", Type::Flag),
    Parameter::new("crouch", Type::Flag),
];

/// Every controller has these, so that one can replace another.
const PUBLIC_FIELDS: [(&str, Value, &str); 9] = [
    ("height", Value::Integer(0), "Whole pixels above the ground."),
    ("y", Value::Real(0.0), "The same, with its fraction."),
    ("speed", Value::Real(0.0), "Upward."),
    ("x", Value::Real(0.0), "Pixels to the right."),
    ("x_speed", Value::Real(0.0), "To the right."),
    ("airborne", Value::Flag(false), "Jumping or falling."),
    ("phase", Value::Word("ground"), "ground, wind-up, rise, hang or fall."),
    ("floor_height", Value::Real(0.0), "Yours to set: what is underfoot."),
    ("ceiling_height", Value::Real(f64::INFINITY), "Yours to set: the highest that the feet can rise."),
];
const LONGEST_NAME: usize = 80;

pub(super) fn build(model: &Model) -> Program {
    let public = |(name, value, purpose): (&str, Value, _)| Member { name: name.into(), value, purpose: Some(purpose) };
    let mut program = Program {
        heading: heading(model),
        constants: vec![public(("FRAMES_PER_SECOND", Value::Real(model.frames_per_second), "Step this often."))],
        fields: PUBLIC_FIELDS.map(public).into(),
        methods: Vec::new(),
    };
    let tick = tick(&mut program, model);
    let mut frame = skip(&mut program, model);
    frame.extend(if model.input_lag > 0 { lag(&mut program, model.input_lag, tick) } else { tick });
    let parameters = CONTROLS.map(|control| Parameter { optional: control.name != BUTTON.name, ..control });
    program.method("step", "Advances one frame. The direction is -1 for left, 1 for right, or 0.", &parameters, frame);
    // They were added after the methods that they call, and are read best before them.
    program.methods.sort_by_key(|method| (method.name != "step", method.name != "tick"));
    program
}

/// The controls that a block looks at.
pub(super) fn controls_in(block: &[Statement]) -> Vec<Parameter> {
    CONTROLS.into_iter().filter(|control| mentions(block, control.name)).collect()
}

fn heading(model: &Model) -> Vec<String> {
    // Nothing that could end a comment, or a page's script, or reverse the text.
    let is_active = |c: char| c.is_control() || matches!(c, '<' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let name = model.name.chars().take(LONGEST_NAME).collect::<String>().replace(is_active, " ");
    let source = match model.constants_from {
        Source::Ram => "the game's RAM",
        Source::Pixels => "pixels",
    };
    let mut lines = vec![
        format!("The jump of \"{name}\", measured by hangtime from {source}."),
        "Speeds are in pixels a tick, and up is positive. A tick is one run of the game's logic.".into(),
    ];
    lines.extend(model.model_match.map(|share| {
        format!("On new input it predicted {}% of airborne frames to the pixel.", (share * 1e4).round() / 100.0)
    }));
    if model.mechanics.walk.is_none() {
        lines.push("Walking wasn't measured, so the horizontal speed is yours to set.".into());
    }
    if model.mechanics.ceiling.is_none() {
        lines.push("A bump of the head wasn't measured. Here it stops the rise.".into());
    }
    lines
}

fn skip(program: &mut Program, model: &Model) -> Block {
    if model.clock.skip_every == 0 {
        return Vec::new();
    }
    program.field("frame", Value::Integer(-1));
    let cycle = program.integer("SKIP_EVERY", model.clock.skip_every);
    let skipped = program.integer("SKIPPED_FRAME", model.clock.first_skip);
    vec![
        Statement::Comment("The game runs no tick on some frames."),
        act(format!("frame = (frame + 1) % {cycle}")),
        when(format!("frame == {skipped}"), [act("return")]),
    ]
}

/// Runs the tick on earlier controls.
fn lag(program: &mut Program, ticks: u32, tick: Block) -> Block {
    let controls = controls_in(&tick);
    program.method("tick", "One run of the game's logic.", &controls, tick);
    let slot = if ticks > 1 { "[oldest]" } else { "" };
    let late: Vec<String> = controls.iter().map(|control| format!("late_{}{slot}", control.name)).collect();
    let mut block =
        vec![Statement::Comment("The game sees the controls late."), act(format!("tick({})", late.join(", ")))];
    for (control, late) in controls.iter().zip(&late) {
        let idle = control.of.zero();
        let queue = if ticks > 1 { Value::List(vec![idle; ticks as usize]) } else { idle };
        program.field(&format!("late_{}", control.name), queue);
        block.push(act(format!("{late} = {}", control.name)));
    }
    if ticks > 1 {
        program.field("oldest", Value::Integer(0));
        block.push(act(format!("oldest = (oldest + 1) % {}", program.integer("INPUT_LAG", ticks))));
    }
    block
}

fn tick(program: &mut Program, model: &Model) -> Block {
    let takeoffs = Takeoffs::new(program, model);
    let (parts, counters) = flight::parts(program, &takeoffs.jumps);
    let steer = steering::steer(program, &model.mechanics);
    let decide = takeoffs.decide(program);
    let collide = collide(program, model);
    let [take_off, fall_off] = takeoffs.beginnings(program, &counters);

    let mut block = vec![when(all(["!airborne", takeoffs.not_winding(), "y > floor_height"]), [act(fall_off)])];
    block.extend(flight::advance(program));
    block.extend(decide);
    block.extend(steer);
    block.push(Statement::Let(Type::Real, "moved", "0.0".into()));
    // A character that winds up in the air hangs there.
    let in_flight = |part: &mut Block| choose(vec![(all(["airborne", takeoffs.not_winding()]), std::mem::take(part))]);
    let mut pending = Vec::new();
    for (step, part) in parts.into_iter().chain([(Step::NextTick, Vec::new())]) {
        if let Some(condition) = takeoffs.starting_at(step) {
            block.extend(in_flight(&mut pending));
            block.push(when(condition, [act(&take_off)]));
        }
        pending.extend(part);
    }
    block.extend(in_flight(&mut pending));
    block.extend([act("y += moved"), act(collide), act(format!("height = {}", height(program, model)))]);
    block.extend(takeoffs.remember(program));
    block.push(act(name_phase(program)));
    block
}

fn height(program: &mut Program, model: &Model) -> String {
    match model.start_fraction {
        0.0 => "whole(y)".into(),
        fraction => format!("whole(y + {})", program.real("START_FRACTION", fraction)),
    }
}

fn collide(program: &mut Program, model: &Model) -> String {
    let reach = match model.landing_height {
        0 => String::new(),
        pixels => format!(" + {}", program.integer("LANDING_HEIGHT", pixels)),
    };
    let lands = format!("moved < 0 && {} <= floor_height{reach}", height(program, model));
    let landing =
        [("airborne", "false"), ("y", "floor_height"), ("speed", "0.0"), ("air_jumps", "0"), ("coyote_left", "0")];
    let stop = act("y = ceiling_height");
    let bump = match model.mechanics.ceiling.unwrap_or(CeilingRule::Zero) {
        CeilingRule::Zero => vec![stop, act("speed = 0.0")],
        CeilingRule::Halve => vec![stop, act("speed *= 0.5")],
        CeilingRule::Keep => vec![stop],
        CeilingRule::Ignore => Vec::new(),
    };
    let purpose = if bump.is_empty() { "Lands. No ceiling stops this jump." } else { "Lands, or bumps the head." };
    let body = choose(vec![
        ("!airborne && y < floor_height".into(), vec![act("y = floor_height")]),
        (lands, program.assign(&landing)),
        ("moved > 0 && y > ceiling_height".into(), bump),
    ]);
    program.method("collide", purpose, &[Parameter::new("moved", Type::Real)], body)
}

fn name_phase(program: &mut Program) -> String {
    let winding = program.has("wind_up_left").then_some(("wind_up_left >= 0", "wind-up"));
    let others = [("!airborne", "ground"), ("speed > 0", "rise"), ("speed < 0", "fall"), ("", "hang")];
    let branch = |(condition, name): (&str, &str)| (condition.into(), vec![act(format!("phase = \"{name}\""))]);
    let body = choose(winding.into_iter().chain(others).map(branch).collect());
    program.method("name_phase", "For animation. The motion doesn't depend on it.", &[], body)
}
