use super::*;
use crate::demo::cartridge::{Jump, Spec};

fn recording(heights: &[i32], hold: usize) -> Recording {
    let airborne = heights.iter().rposition(|&height| height > 0).map_or(0, |last| last + 1);
    let heights = heights[..airborne].iter().map(|&height| Some(height)).collect();
    Recording { buttons: (0..=airborne).map(|frame| frame < hold).collect(), heights, lands: true }
}

/// Every hold up to the last that matters, and one that outlasts the jump.
fn recordings(jump: &Jump) -> Vec<Recording> {
    let full = jump.heights(200);
    let holds = (1..200).take_while(|&hold| hold == 1 || jump.heights(hold - 1) != full);
    holds.chain([200]).map(|hold| recording(&jump.heights(hold), hold)).collect()
}

#[test]
fn plain_rules_come_back_with_their_constants_in_the_intervals() {
    for seed in 0..20 {
        let jump = Spec::random_plain(seed).jump;
        let model = fit("", 60.0, &recordings(&jump)).unwrap_or_else(|| panic!("seed {seed}: {jump:?}"));
        assert_eq!(faults(&jump, &model), [""; 0], "seed {seed}");
    }
}

/// The true constants that a model's intervals leave out.
fn faults(jump: &Jump, model: &Model) -> Vec<String> {
    use crate::model::{Change, Kind};
    if !jump.steps.is_empty() {
        return Vec::new();
    }
    if model.jump.kind() == Kind::Table {
        return vec!["a table".into()];
    }
    let gravity_first = model.jump.after_move.phases.iter().all(|phase| phase.gravity == 0.0);
    let (side, update) =
        if gravity_first { ("before_move", &model.jump.before_move) } else { ("after_move", &model.jump.after_move) };
    let mut truths =
        vec![(format!("jump.{side}.phases.{}.gravity", update.phases.len() - 1), jump.gravity.falling_released)];
    if !model.jump.phases().any(|phase| matches!(phase.change, Some(Change::Thrust { .. }))) {
        let shift = i16::from(gravity_first) - i16::from(jump.gravity_first);
        truths.push(("jump.takeoff_speed".into(), jump.speed + shift * jump.gravity.rising_held));
    }
    truths.extend(update.terminal_velocity.map(|_| (format!("jump.{side}.terminal_velocity"), jump.terminal)));
    let allows = |path: &str, truth: f64| {
        model.intervals.iter().any(|range| range.constant == path && (range.low..=range.high).contains(&truth))
    };
    truths.into_iter().filter(|(path, truth)| !allows(path, f64::from(*truth) / 256.0)).map(|(path, _)| path).collect()
}
