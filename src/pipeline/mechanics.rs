//! From the mechanics' findings to the table's cells and the game's files.

use super::{Inputs, Measurement};
use crate::machine::{Buttons, Input};
use crate::measure::Findings;
use crate::measure::exact::{self, Exact, Holds};
use crate::model::{Claim, Topic};
use crate::observe::player::{self, Player, TAP};
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis};
use crate::observe::stage::Stage;
use crate::results::record::{self, PathPoint};
use crate::results::table::AirJumps;

/// A movie goes on for this many frames after its finding, so that a viewer sees the outcome.
const MOVIE_TAIL: usize = 45;
/// Of a long search, only these last frames are cited.
const LONGEST_CITED: usize = 180;

/// Records the moves, with the model that they complete.
pub(super) fn record(exact: &Exact, findings: Findings, inputs: &Inputs, out: &mut Measurement) {
    let mut modelled = exact.modelled.clone();
    if let Ok(model) = &mut modelled.model {
        model.mechanics = findings.mechanics;
        model.intervals.extend(findings.intervals);
        model.constants.extend(findings.constants);
        // A fraction may step by one for a while, and so pass for a counter.
        let is_known = |addresses: &Vec<String>| {
            findings
                .variables
                .iter()
                .any(|it| it.addresses == *addresses)
        };
        model
            .variables
            .retain(|variable| !(variable.is_a_counter() && is_known(&variable.addresses)));
        model.variables.extend(findings.variables);
    }
    super::model::record(modelled, out);
    out.claims.extend(findings.claims);
    let mut names: Vec<&str> = findings
        .quantities
        .iter()
        .map(|quantity| quantity.of)
        .collect();
    names.dedup();
    out.claims.push(Claim::cell(
        Topic::Move,
        "moves",
        (!names.is_empty()).then(|| names.join(";")),
    ));
    out.quantities = Some(findings.quantities);
    for (name, probe) in &findings.movies {
        let mut history = probe.console.history();
        // The experiment begins at the log's start, or with the presses that were under way there.
        let idle = Input::from(Buttons::NONE);
        let lead_up = history[..probe.log[0].age].iter().rev();
        let first = probe.log[0].age - lead_up.take_while(|&&input| input != idle).count();
        let last = history.len().saturating_sub(1).max(first);
        let frames = [first.max(last.saturating_sub(LONGEST_CITED)), last];
        history.resize(history.len() + MOVIE_TAIL, idle);
        let (extension, movie) = inputs.movie(&history);
        let file = format!("{name}.{extension}");
        out.attach(&file, movie);
        out.record.movie_frames.insert(file, frames);
    }
    for (name, path) in findings.paths {
        let point = |(frame, x, height): (u32, f64, i32)| PathPoint {
            jump: name.into(),
            frame,
            x,
            height: height.into(),
        };
        out.paths.extend(path.into_iter().map(point));
    }
    if !out.paths.is_empty() {
        out.attach("xy-arcs.csv", record::paths_to_csv(&out.paths));
    }
}

/// A flap is a jump that needs no ground, so its rule is found as a jump's is.
pub(super) fn record_flap(stage: &Stage, player: &Player, out: &mut Measurement) {
    let name = &out.record.row.name;
    let fit = |stage: &Stage, player: &Player| {
        let holds = Holds::find(&ram::find_position(&Probe::new(stage, player), Axis::Y));
        Some(exact::measure(name, holds).modelled).filter(|modelled| modelled.model.is_ok())
    };
    let from_the_top = || {
        let mut stage = at_the_top(stage, player);
        let player = player::find(&mut stage, player.button).ok()?;
        fit(&stage, &player)
    };
    let modelled = (!player.standing)
        .then(from_the_top)
        .flatten()
        .or_else(|| fit(stage, player));
    out.claims
        .push(Claim::cell(Topic::Move, "air_jumps", AirJumps::from(None)));
    let Some(mut modelled) = modelled else { return };
    if let Ok(model) = &mut modelled.model
        && let Some(rule) = &model.jump
    {
        let as_the_first = crate::model::AirJumps {
            count: None,
            takeoff_speed: rule.takeoff_speed,
            starts_at: rule.starts_at,
            wind_up: rule.wind_up,
            ignores_release: false,
            pauses: false,
            from_tick: 0,
            speed_at_most: None,
        };
        model.air_jumps.get_or_insert(as_the_first).count = None;
    }
    super::model::record(modelled, out);
}

/// Heights count from where the player was last drawn, which is where they are only at the top of a flap.
fn at_the_top(stage: &Stage, player: &Player) -> Stage {
    let (first, last) = player.tapped.arc().unwrap_or(&player.held).plateau();
    let mut console = stage.console.clone();
    for frame in 0..(first.midpoint(last) + 2).saturating_sub(stage.lead_in.len()) {
        console.step(player.button.when(frame < TAP));
    }
    Stage::new(console)
}
