//! How two jumps differ, in words.

use super::rate;
use super::shape::{Shape, Source, Trials};
use crate::results::doubts::in_brief;
use crate::results::table::{AirJumps, Column, Row};
use crate::study::label;

/// Distances between shapes, in pixels, and what a smaller one is called. Rounding gives up to the first, and the middle
/// pair of the paper's 52 jumps is twice the last apart.
const VERDICTS: [(f64, &str); 3] = [(1.0, "the same"), (5.0, "very alike"), (10.0, "alike")];
/// Numbers within this share of each other are alike.
const ALIKE: f64 = 0.05;

pub(crate) struct Jump {
    pub row: Row,
    pub shape: Shape,
}

impl Jump {
    pub(crate) fn new(row: Row, trials: &Trials) -> Result<Jump, String> {
        super::analysis::is_jump(&Row {
            review: None,
            ..row.clone()
        })?;
        let shape = Shape::of(&row, trials)?;
        Ok(Jump { row, shape })
    }

    /// A column in seconds, or in pixels and seconds: `power` is that of time in its unit.
    fn timed(&self, column: &str, power: i32) -> Option<f64> {
        Some(rate::common(Column::named(column)?, &self.row)? / rate::COMMON.powi(power))
    }
}

/// A number that both jumps may have.
struct Quantity {
    topic: &'static str,
    /// What the jump with more of it does.
    more: &'static str,
    unit: &'static str,
    /// A difference of up to this much is rounding.
    grain: f64,
    of: fn(&Jump) -> Option<f64>,
}

/// A frame and a half.
const MOMENT: f64 = 1.5 / rate::COMMON;

#[rustfmt::skip]
const QUANTITIES: [Quantity; 12] = [
    Quantity { topic: "height", more: "jumps higher", unit: "px", grain: 1.0, of: |jump| jump.shape.value("full_height") },
    Quantity { topic: "the height of a tap", more: "goes higher on a tap", unit: "px", grain: 1.0, of: |jump| jump.shape.value("tap_height") },
    Quantity { topic: "time in the air", more: "stays in the air longer", unit: "s", grain: MOMENT, of: |jump| Some(jump.shape.air_time()) },
    Quantity { topic: "the time to the top", more: "takes longer to reach the top", unit: "s", grain: MOMENT, of: |jump| jump.shape.value("rise_seconds") },
    Quantity { topic: "the time to come down", more: "takes longer to come down", unit: "s", grain: MOMENT, of: |jump| jump.shape.value("fall_seconds") },
    Quantity { topic: "how long the hold matters", more: "responds to a held button for longer", unit: "s", grain: MOMENT,
        of: |jump| jump.timed(super::shape::paper_max_hold_column(&jump.row), 1).filter(|_| has_control(jump)) },
    Quantity { topic: "the delay before take-off", more: "is slower to leave the ground", unit: "s", grain: MOMENT, of: |jump| jump.timed("takeoff_delay", 1) },
    Quantity { topic: "terminal velocity", more: "can fall faster", unit: "px/s", grain: 1.0, of: |jump| jump.timed("terminal_velocity", -1) },
    Quantity { topic: "running speed", more: "runs faster", unit: "px/s", grain: 1.0, of: |jump| jump.timed("run_speed", -1) },
    Quantity { topic: "the running jump", more: "jumps higher at a run", unit: "px", grain: 1.0, of: |jump| jump.timed("running_max_height", 0) },
    Quantity { topic: "coyote time", more: "can still jump for longer after a ledge", unit: "s", grain: 0.0, of: |jump| jump.timed("coyote_frames", 1) },
    Quantity { topic: "the jump buffer", more: "remembers an early press for longer", unit: "s", grain: 0.0, of: |jump| jump.timed("buffer_frames", 1) },
];

fn has_control(jump: &Jump) -> bool {
    super::analysis::has_control(&jump.row)
}

/// What each does, by topic, where that is a kind and not a number.
fn kinds(jump: &Jump) -> [(&'static str, Option<String>); 5] {
    let air_jumps = jump.row.air_jumps.map(|count| match count {
        AirJumps::Limited(0) => "has no air jump".into(),
        AirJumps::Limited(count) => {
            format!("has {}", crate::support::phrases::count(count, "air jump"))
        }
        AirJumps::Unlimited(_) => "has unlimited air jumps".into(),
    });
    let control = if has_control(jump) {
        "lets the hold set the height"
    } else {
        "has one fixed jump"
    };
    let word = |column: &str, phrases: &[(&str, &str)]| {
        let word = label::text(Column::named(column)?.of(&jump.row));
        phrases
            .iter()
            .find(|phrase| phrase.0 == word)
            .map(|phrase| phrase.1.to_owned())
    };
    let release = [
        ("set", "sets the speed on release"),
        ("clamp", "caps the speed on release"),
        ("scale", "scales the speed on release"),
        ("gravity", "changes gravity on release"),
        ("ends_boost", "ends a boost on release"),
        ("steps", "leaves a table of steps on release"),
    ];
    let steering = [
        ("none", "can't steer in the air"),
        ("partial", "steers less in the air"),
        ("full", "steers in the air as on the ground"),
    ];
    let ceiling = [
        ("zero", "stops at a ceiling"),
        ("halve", "slows at a ceiling"),
        ("keep", "clings to a ceiling"),
        ("ignore", "passes through ceilings"),
    ];
    [
        ("control of the height", Some(control.into())),
        ("what letting go does", word("release_rule", &release)),
        ("air control", word("air_control", &steering)),
        ("air jumps", air_jumps),
        ("ceilings", word("ceiling_rule", &ceiling)),
    ]
}

/// A verdict, a sentence for each difference, what is alike, and any doubts.
pub(crate) fn sentences(pair: &[Jump; 2]) -> Vec<String> {
    let [a, b] = pair.each_ref().map(|jump| &jump.row.name);
    let distance = pair[0].shape.distance(&pair[1].shape);
    let verdict = VERDICTS
        .iter()
        .find(|verdict| distance < verdict.0)
        .map_or("different", |verdict| verdict.1);
    let mut lines = vec![format!(
        "The standing jumps of {a} and {b} are {verdict}: their arcs are {distance:.1} px apart."
    )];
    let is_same_when_held = pair[0].shape.held_distance(&pair[1].shape) < VERDICTS[0].0;
    lines.extend(
        (is_same_when_held && distance >= VERDICTS[0].0)
            .then(|| "With the button held, they are the same.".into()),
    );
    let mut alike = Vec::new();
    for Quantity {
        topic,
        more,
        unit,
        grain,
        of,
    } in &QUANTITIES
    {
        let Some((first, second)) = of(&pair[0]).zip(of(&pair[1])) else {
            continue;
        };
        let (name, high, low) = if first > second {
            (a, first, second)
        } else {
            (b, second, first)
        };
        let decimals = if *unit == "s" { 2 } else { 0 };
        if high - low <= grain.max(ALIKE * high) {
            alike.push(*topic);
        } else {
            lines.push(format!(
                "{name} {more}: {high:.decimals$} {unit} against {low:.decimals$}."
            ));
        }
    }
    for ((topic, first), (_, second)) in kinds(&pair[0]).into_iter().zip(kinds(&pair[1])) {
        match first.zip(second) {
            Some((first, second)) if first == second => alike.push(topic),
            Some((first, second)) => lines.push(format!("{a} {first}, and {b} {second}.")),
            None => {}
        }
    }
    if !alike.is_empty() {
        lines.push(format!(
            "They are alike in {}.",
            super::words::with_and(&alike)
        ));
    }
    for Jump { row, shape } in pair {
        let played = "has no measured arcs, so they are drawn from the paper's model of it";
        lines
            .extend((shape.source == Source::Automaton).then(|| format!("{} {played}.", row.name)));
        for code in super::doubts::codes(row) {
            lines.push(format!("{} has a warning: {}.", row.name, in_brief(code)));
        }
    }
    lines
}
