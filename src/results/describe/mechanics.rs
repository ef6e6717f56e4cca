//! The mechanics in plain sentences, with the reason for each that wasn't measured.

use super::count;
use super::rule::hex;
use crate::measure::{Estimate, Findings, Flown, Gap, Stride, Takeoff};
use crate::model::{AirControl, CeilingRule, Class, When};

pub(crate) fn mechanics(findings: Result<&Findings, Gap>) -> Vec<String> {
    let findings = match findings {
        Ok(findings) => findings,
        Err(gap) => return vec![format!("Nothing beyond the standing jump was measured: {gap}.")],
    };
    let walk = findings.walk.map(|walk| format!("Walking {}.", stride(&walk)));
    let run = findings.run.map(|run| match run {
        Some((button, run)) => format!("With {button} held, running {}.", stride(&run)),
        None => "No button runs faster.".into(),
    });
    let fastest = findings.fastest_jump.as_ref().map_err(|&gap| gap);
    let walking = findings.walking_jump.as_ref().filter(|&jump| Ok(jump) != fastest);
    let walking = walking.map(|jump| format!("A walking jump {}. ", flown(jump))).unwrap_or_default();
    let takeoffs: String = findings.takeoffs.iter().map(takeoff).collect();
    let topics = [
        ("walking", walk),
        ("running", run),
        ("the running jump", fastest.map(|jump| format!("{walking}A jump at the top speed {}.", flown(jump)))),
        ("what picks the take-off", findings.class.map(|picked| format!("{}{takeoffs}", class(picked)))),
        ("air control", findings.air.map(air_control)),
        ("air jumps", findings.air_jumps.map(air_jumps)),
        ("a held button", findings.repeats.map(|repeats| held_button(repeats, findings))),
        ("the jump buffer", buffer(findings)),
        ("coyote time", findings.coyote.map(coyote)),
        ("the ceiling rule", findings.ceiling.map(|rule| ceiling(rule).into())),
    ];
    let (mut sentences, mut gaps) = (Vec::new(), Vec::<(Gap, Vec<&str>)>::new());
    for (topic, finding) in topics {
        match finding.map_err(|gap| (gap, gaps.iter().position(|(known, _)| *known == gap))) {
            Ok(sentence) => sentences.push(sentence),
            Err((_, Some(at))) => gaps[at].1.push(topic),
            Err((gap, None)) => gaps.push((gap, vec![topic])),
        }
    }
    sentences.extend(gaps.iter().map(|(gap, topics)| format!("Not measured ({}): {gap}.", topics.join(", "))));
    sentences
}

fn exactly(value: f64) -> String {
    hex(value).filter(|_| value != 0.0).map_or_else(|| value.to_string(), |hex| format!("{value} ({hex})"))
}

fn between((low, high): (f64, f64)) -> String {
    format!("{} to {}", (low * 1e3).floor() / 1e3, (high * 1e3).ceil() / 1e3)
}

fn estimate(estimate: Estimate) -> String {
    match estimate.range {
        None => exactly(estimate.value),
        Some(range) => format!("about {} (could be {})", (estimate.value * 1e4).round() / 1e4, between(range)),
    }
}

fn stride(stride: &Stride) -> String {
    let rate = |rate: Estimate, at_once: &str, verb: &str| match stride.is_instant(rate) && rate.range.is_none() {
        true => format!("{at_once} at once"),
        false => format!("{verb} {} a tick", estimate(rate)),
    };
    format!(
        "reaches {} px a tick; it {} and, with the pad released, {}",
        estimate(stride.top_speed),
        rate(stride.acceleration, "starts", "gains"),
        rate(stride.braking, "stops", "loses")
    )
}

fn flown(jump: &Flown) -> String {
    let distance = jump.distance.filter(|_| jump.pace > 0.0).map(|distance| format!(" and {distance:.0} px long"));
    format!("is {} px high{}", jump.height, distance.unwrap_or_default())
}

fn class(class: Class) -> &'static str {
    match class {
        Class::Table => "Every jump follows the table.",
        Class::OneSpeed => "Every jump takes off at one speed.",
        Class::FromTheRun => "The run picks the take-off.",
        Class::ByState => "The player's state picks the take-off.",
    }
}

fn takeoff(takeoff: &Takeoff) -> String {
    let when = match (takeoff.when, takeoff.threshold_range) {
        (When::Moving(pace), None) => format!("From a speed of {}", exactly(pace)),
        (When::Moving(_), Some(range)) => format!("From a speed somewhere in {}", between(range)),
        (When::Running, _) => "With the run button down".into(),
        (When::Charged(ticks), _) => format!("After {} of crouching", count(ticks, "tick")),
    };
    let rule =
        takeoff.rule.as_ref().map_or("it takes off otherwise, by a rule that wasn't found".into(), |(rule, _)| {
            let constants = [
                ("the take-off speed", rule.launch_speed()),
                ("rising gravity", rule.rise_gravity()),
                ("falling gravity", rule.fall_gravity()),
            ];
            let named =
                constants.into_iter().filter_map(|(name, value)| Some(format!("{name} is {}", exactly(value?))));
            named.reduce(|a, b| format!("{a}, {b}")).unwrap_or("it follows another table".into())
        });
    let jump = takeoff.flown.as_ref().map(|jump| match jump.pace > 0.0 {
        true => format!("; at a speed of {:.2} the jump {}", jump.pace, flown(jump)),
        false => format!("; the jump {}", flown(jump)),
    });
    format!(" {when}, {rule}{}.", jump.unwrap_or_default())
}

fn air_control((control, steering): (AirControl, Option<Stride>)) -> String {
    match (control, steering) {
        (AirControl::None, _) => "The pad doesn't steer in the air.".into(),
        (AirControl::Full, _) => "The pad steers in the air as it does on the ground.".into(),
        (AirControl::Partial, Some(steering)) => format!("Steering in the air {}.", stride(&steering)),
        (AirControl::Partial, None) => "The pad steers in the air, but otherwise than on the ground.".into(),
    }
}

fn air_jumps(jumps: Option<u32>) -> String {
    match jumps {
        Some(0) => "There is no air jump.".into(),
        Some(jumps) => format!("The player has {}.", count(jumps, "air jump")),
        None => "Air jumps have no limit.".into(),
    }
}

fn held_button(repeats: bool, findings: &Findings) -> String {
    match (repeats, findings.buffer.is_ok_and(|buffer| buffer.latches)) {
        (true, _) => "A held button jumps again on landing.",
        (false, true) => "A held button doesn't jump again, unless it was pressed anew in the air.",
        (false, false) => "A held button doesn't jump again.",
    }
    .into()
}

fn buffer(findings: &Findings) -> Result<String, Gap> {
    let buffer = findings.buffer?;
    let condition = if buffer.needs_holding { ", if the button stays down" } else { "" };
    Ok(match buffer.ticks {
        0 => "There is no jump buffer.".into(),
        ticks => format!("A press in the last {} of a fall jumps on landing{condition}.", count(ticks, "tick")),
    })
}

fn coyote(ticks: u32) -> String {
    match ticks {
        0 => "There is no coyote time.".into(),
        ticks => format!("A press still jumps for {} after walking off a ledge.", count(ticks, "tick")),
    }
}

fn ceiling(rule: CeilingRule) -> &'static str {
    match rule {
        CeilingRule::Zero => "A ceiling ends the rise.",
        CeilingRule::Halve => "A ceiling halves the speed.",
        CeilingRule::Keep => {
            "A ceiling stops the player but not the speed, so they cling to it until the rise is over."
        }
        CeilingRule::Ignore => "The player rises through a block whose side is solid.",
    }
}
