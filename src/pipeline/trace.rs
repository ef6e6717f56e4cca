//! A trace through the stages that need no console.

use std::path::{Path, PathBuf};

use super::results::record_jumps;
use super::{Measurement, model};
use crate::fit::notation::Units;
use crate::fit::trace::run::{Number, Run};
use crate::fit::trace::{Axis, Trace};
use crate::measure::exact::{Coverage, Modelled};
use crate::model::{Claim, Topic};
use crate::model::{Clock, Gait, Interval, Model};
use crate::results::doubts::{self};
use crate::results::record::{self, PathPoint};
use crate::support::phrases::between;
use crate::support::sheet::SheetError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TraceError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("{}: {why}", path.display())]
    Unusable { path: PathBuf, why: String },
}

/// Fits both models to a trace, which is named after its file.
pub(crate) fn fit_trace(path: &Path, axis: Axis) -> Result<Measurement, TraceError> {
    let (trials, bad_x) = crate::input::trace::read(path)?;
    let all = Trace::cut(&trials, axis).map_err(|why| TraceError::Unusable {
        path: path.into(),
        why,
    })?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let of_all = all.model(&name);
    // A run-up may change the jump, and the row is of the standing one.
    let standing = all.standing().filter(|_| of_all.is_none());
    let (mut exact, note) = standing
        .as_ref()
        .map_or(of_all, |standing| standing.model(&name))
        .unzip();
    let trace = standing.as_ref().unwrap_or(&all);
    let Axis {
        is_downward,
        units: Units {
            pixels_per_unit,
            frames_per_second,
        },
    } = axis;
    let mut out = Measurement::default();
    out.row().name = name.to_string();
    out.row().frames_per_second = Some(frames_per_second);
    out.made_with(
        serde_json::json!({"y_down": is_downward, "pixels_per_unit": pixels_per_unit, "fps": frames_per_second}),
    );
    out.record.inputs = crate::support::encode::sha256(format!("{all:?} {bad_x:?}").as_bytes());
    let run_ups = [
        standing
            .is_some()
            .then_some("jumps with a run-up are left out of the standing jump"),
        (!all.has_standing_jump())
            .then_some("every jump has a run-up, so this is not the standing jump"),
    ];
    let notes = trace
        .notes
        .iter()
        .chain(&bad_x)
        .map(String::as_str)
        .chain(note.flatten());
    let notes: Vec<&str> = notes.chain(run_ups.into_iter().flatten()).collect();
    out.row().detail = (!notes.is_empty()).then(|| notes.join("; "));
    let noise = trace.noise().filter(|_| exact.is_none());
    out.doubts
        .extend(noise.map(|pixels| doubts::NOISY_TRACE.with(format!("{pixels:.1}"))));
    let jumps = trace.jumps();
    record_jumps(&jumps, [0; 2], &mut out);
    let sideways = if all.has_x() {
        record_run(&all, jumps.holds().1, exact.as_mut(), &mut out)
    } else {
        Vec::new()
    };
    let stated = exact.as_ref().and_then(Model::summary).unwrap_or_default();
    let ends_unseen = exact.as_ref().is_some_and(crate::fit::pixels::ends_unseen);
    let proved = crate::model::Summary {
        terminal_velocity: stated.terminal_velocity.filter(|_| !ends_unseen),
        ..stated
    };
    let model = exact.ok_or("no short rule gives every height");
    model::record(
        Modelled {
            model,
            stated,
            proved,
            coverage: Coverage::Trials,
            is_clock_in_doubt: false,
        },
        &mut out,
    );
    out.claims.extend(sideways);
    // The noise is the reason, and has its own warning.
    if noise.is_some() {
        out.doubts
            .retain(|doubt| *doubt.kind != doubts::NO_EXACT_MODEL);
    }
    let mut out = out.finish(Ok::<(), String>(()));
    out.row().name = name.into();
    Ok(out)
}

/// Gives the model and the figures what `x` shows, and returns its claims.
fn record_run(
    trace: &Trace,
    max_hold: usize,
    model: Option<&mut Model>,
    out: &mut Measurement,
) -> Vec<Claim> {
    let gap = |why: &str| {
        vec![Claim::new(
            Topic::Gap,
            format!("Not measured (running): {why}."),
        )]
    };
    if model
        .as_ref()
        .is_some_and(|model| model.clock != Clock::default())
    {
        return gap("the game skips frames");
    }
    let Some(run) = trace.run() else {
        return gap("x keeps no steady speed on level ground for long enough");
    };
    let Run {
        top_speed,
        acceleration,
        braking,
    } = run;
    let running = trace.running_path(&run, max_hold);
    let mut claims = vec![Claim::cell(
        Topic::MoveHeight,
        "running_max_height",
        running.as_ref().map(|(peak, _)| *peak),
    )];
    for (column, number) in [
        ("run_speed", Some(top_speed)),
        ("run_acceleration", acceleration),
    ] {
        let Some(Number { value, range, .. }) = number else {
            continue;
        };
        let shortfall = model::too_wide(range);
        claims.push(Claim {
            shortfall,
            ..Claim::cell(Topic::Move, column, value)
        });
    }
    if running.is_some() {
        for (jump, found) in [("standing", trace.standing_path()), ("running", running)] {
            let point = |(frame, x, height)| PathPoint {
                jump: jump.into(),
                frame,
                x,
                height,
            };
            out.paths
                .extend(found.into_iter().flat_map(|(_, path)| path).map(point));
        }
        out.attach("xy-arcs.csv", record::paths_to_csv(&out.paths));
    }
    if let (Some(model), Some(acceleration), Some(braking)) = (model, acceleration, braking) {
        model.mechanics.walk = Some(Gait::new(
            top_speed.value,
            acceleration.value,
            braking.value,
        ));
        let numbers = [
            ("top_speed", top_speed),
            ("acceleration", acceleration),
            ("braking", braking),
        ];
        model.intervals.extend(numbers.map(
            |(
                name,
                Number {
                    range: (low, high), ..
                },
            )| Interval {
                constant: format!("mechanics.walk.{name}"),
                low,
                high,
            },
        ));
    }
    let said = |number: Number| format!("{} (could be {})", number.value, between(number.range));
    let rate = |rate: Option<Number>, does: &str, what: &str| match rate {
        Some(rate) => format!("It {does} {} a tick.", said(rate)),
        None => format!("The trace shows no {what} at one clear rate."),
    };
    let (gains, loses) = (
        rate(acceleration, "gains", "start from rest"),
        rate(braking, "stops by losing", "stop"),
    );
    let sentence = format!(
        "The fastest run that lasts is {} px a tick. {gains} {loses}",
        said(top_speed)
    );
    claims.push(Claim {
        name: "Running".into(),
        ..Claim::new(Topic::Move, sentence)
    });
    claims
}
