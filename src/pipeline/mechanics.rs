//! From the mechanics' findings to the table's cells and the game's files.

use super::model::TRUSTED_MATCH;
use super::{Failure, Inputs, Measurement};
use crate::input::start;
use crate::measure::exact::{self, Exact};
use crate::measure::trials::{self, Player, Stage};
use crate::measure::{self, Findings};
use crate::model::arcs::Jumps;
use crate::model::{Kind, Model};
use crate::results::describe;
use crate::results::record::{self, PathPoint};
use crate::results::table::AirJumps;
use crate::study::figures;

/// Measures the mechanics, and records them with the model that they complete.
pub(super) fn record(
    exact: &Exact,
    player: &Player,
    jumps: &Jumps,
    inputs: &Inputs,
    out: &mut Measurement,
) -> Result<(), Failure> {
    let (findings, mut model) = (measure::measure(exact, player, jumps), exact.model.clone());
    if let Some((findings, model)) = findings.as_ref().ok().zip(model.as_mut()) {
        findings.add_to(model);
    }
    super::model::record_model(model.as_ref(), out);
    out.record.description.extend(describe::mechanics(findings.as_ref().map_err(|&gap| gap)));
    let Ok(findings) = findings else { return Ok(()) };
    fill_row(&findings, exact.rig.clock.ticks_per_frame(), out);
    for (name, console) in &findings.movies {
        out.attach(&format!("{name}.fm2"), start::to_fm2(&console.history(), inputs.setup, &inputs.rom));
    }
    let points = paths(&findings);
    out.attach("xy-arcs.csv", record::paths_to_csv(&points));
    let figure = figures::game_paths(&out.record.row.name, &points).map_err(|error| Failure::Bug(error.to_string()))?;
    out.attach("xy-arcs.svg", figure);
    Ok(())
}

fn fill_row(findings: &Findings, ticks_per_frame: f64, out: &mut Measurement) {
    let in_frames = |ticks: u32| (f64::from(ticks) / ticks_per_frame).round() as u32;
    let (row, stride) = (out.row(), findings.fastest_stride());
    row.run_speed = stride.map(|stride| stride.top_speed.value);
    row.run_acceleration = stride.and_then(|stride| stride.acceleration.pinned());
    row.running_max_height = findings.fastest_jump.as_ref().ok().map(|jump| jump.height);
    row.air_control = findings.air.ok().map(|(control, _)| control.to_string());
    row.air_jumps = findings.air_jumps.ok().map(AirJumps::from);
    row.coyote_frames = findings.coyote.ok().map(in_frames);
    row.buffer_frames = findings.buffer.ok().map(|buffer| in_frames(buffer.ticks));
    row.ceiling_rule = findings.ceiling.ok().map(|rule| rule.to_string());
}

fn paths(findings: &Findings) -> Vec<PathPoint> {
    let jumps = [
        ("standing", Some(&findings.standing_jump)),
        ("walking", findings.walking_jump.as_ref()),
        ("running", findings.fastest_jump.as_ref().ok().filter(|_| matches!(findings.run, Ok(Some(_))))),
    ];
    let mut points = Vec::new();
    for (name, jump) in jumps {
        let point =
            |&(frame, x, height): &(u32, f64, i32)| PathPoint { jump: name.into(), frame, x, height: height.into() };
        points.extend(jump.into_iter().flat_map(|jump| &jump.path).map(point));
    }
    points
}

/// A flap is a jump that needs no ground, so its rule is found as a jump's is.
pub(super) fn record_flap(stage: &Stage, player: &Player, out: &mut Measurement) {
    let name = &out.record.row.name;
    let fit = |stage: &Stage, player: &Player| {
        exact::measure(name, stage, player, &trials::run(stage, player, false).jumps).model
    };
    // A table can be fitted to any one flight, so one that fails its test says nothing about the game.
    let means_something = |model: &Model| model.jump.kind() != Kind::Table || model.model_match >= Some(TRUSTED_MATCH);
    let fit = |stage: &Stage, player: &Player| fit(stage, player).filter(means_something);
    let from_the_top = || {
        let mut stage = at_the_top(stage, player);
        let player = trials::find_player(&mut stage, player.button).ok()?;
        fit(&stage, &player)
    };
    let mut model = (!player.standing).then(from_the_top).flatten().or_else(|| fit(stage, player));
    if let Some(model) = &mut model {
        let rule = &model.jump;
        let as_the_first = crate::model::AirJumps {
            count: None,
            takeoff_speed: rule.takeoff_speed,
            starts_at: rule.starts_at,
            wind_up: rule.wind_up,
            ignores_release: false,
            from_tick: 0,
            speed_at_most: None,
        };
        model.air_jumps.get_or_insert(as_the_first).count = None;
    }
    out.row().air_jumps = Some(AirJumps::from(None));
    super::model::record_model(model.as_ref(), out);
}

/// Heights count from where the player was last drawn, which is where they are only at the top of a flap.
fn at_the_top(stage: &Stage, player: &Player) -> Stage {
    let (first, last) = player.tapped.arc().unwrap_or(&player.held).plateau();
    let mut console = stage.console.clone();
    for frame in 0..(first.midpoint(last) + 2).saturating_sub(stage.lead_in.len()) {
        console.step(player.button.when(frame < trials::TAP));
    }
    Stage::new(console)
}
