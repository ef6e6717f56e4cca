//! From arcs to the table's cells, the lines of `arcs.csv` and doubts.

use super::Measurement;
use crate::fit::automaton;
use crate::measure::exact::Phases;
use crate::model::arcs::{Jumps, MIN_RISE, Motion};
use crate::model::automaton::Automaton;
use crate::model::automaton::Playback;
use crate::model::{Claim, Topic};
use crate::results::describe;
use crate::results::doubts::{self, Doubt};
use crate::results::record::{self, ArcPoint};
use crate::results::table::Column;
use crate::results::table::{Row, Status};

/// A flickering player is never unseen for longer.
const FLICKER_FRAMES: usize = 4;
/// An automaton that misses by more than these pixels, or by this share of the jump's height, draws another jump.
const POOR_FIT: (f64, f64) = (5.0, 0.1);
/// Rounding and skipped frames alone can cost this much, however low the jump.
const FAIR_FIT: f64 = 1.5;

pub(super) fn record_jumps(jumps: &Jumps, lag_frames: [usize; 2], out: &mut Measurement) {
    out.row().status = Some(Status::Ok);
    out.row().motion = Some(Motion::Jump);
    out.claims.extend(describe::observed(jumps, lag_frames));
    out.doubts.extend(doubts(jumps));

    let (playback, note) = automaton::fit(jumps);
    out.row().detail = super::joined([out.row().detail.take(), note.map(String::from)]);
    let rmse = automaton::rmse(&playback, jumps);
    out.claims
        .push(automaton_cells(&playback.automaton).with("fit_rmse", rmse));
    let tolerated =
        (POOR_FIT.1 * f64::from(jumps.highest().arc.peak())).clamp(FAIR_FIT, POOR_FIT.0);
    if rmse > tolerated {
        out.doubts.push(doubts::POOR_FIT.with(format!("{rmse:.1}")));
    }
    out.arcs = arc_points(jumps, &playback);
    out.attach("arcs.csv", record::arcs_to_csv(&out.arcs));
}

fn automaton_cells(automaton: &Automaton) -> Claim {
    let mut row = Row::default();
    row.set_automaton(automaton);
    Column::all()
        .filter(|column| column.is_numeric())
        .fold(Claim::new(Topic::Automaton, ""), |claim, column| {
            claim.with(column.name, column.of(&row))
        })
}

pub(super) fn doubts(jumps: &Jumps) -> impl Iterator<Item = Doubt> {
    let highest = &jumps.highest().arc;
    let (first, last) = highest.plateau();
    let around_apex =
        &highest.heights[first..(last + 2 + FLICKER_FRAMES).min(highest.heights.len())];
    let unseen = around_apex
        .windows(FLICKER_FRAMES + 1)
        .any(|frames| frames.iter().all(Option::is_none));
    let erratic = jumps
        .trials()
        .windows(2)
        .any(|pair| pair[0].arc.peak() - pair[1].arc.peak() > MIN_RISE);
    [
        unseen.then_some(doubts::APEX_UNSEEN.raise()),
        erratic.then_some(doubts::ERRATIC.raise()),
    ]
    .into_iter()
    .flatten()
}

fn arc_points(jumps: &Jumps, playback: &Playback) -> Vec<ArcPoint> {
    let mut points = Vec::new();
    for trial in jumps.trials() {
        let (switches, takeoff) = (playback.switches(trial.hold), trial.arc.takeoff);
        for (frame, (height, fitted)) in trial
            .arc
            .heights
            .iter()
            .zip(automaton::fitted(playback, trial))
            .enumerate()
        {
            let is_airborne = (takeoff..trial.arc.landing()).contains(&frame);
            points.push(ArcPoint {
                hold: trial.hold as u32,
                frame: frame as u32,
                height: height.map(f64::from),
                mode: if is_airborne {
                    switches.mode(frame - takeoff)
                } else {
                    "ground"
                }
                .into(),
                fitted: Some((fitted * 100.0).round() / 100.0),
            });
        }
    }
    points
}

/// Gives the range of a height that depends on when the press comes.
pub(super) fn record_phases(phases: Phases, out: &mut Measurement) {
    let (low, high) = phases.in_all;
    if phases.period.is_none() && high - low >= MIN_RISE {
        out.doubts
            .push(doubts::HEIGHT_VARIES.with(format!("{low} to {high}")));
    } else if low < high {
        let cause = if phases.depends_on_the_jump_before() {
            out.claims.push(Claim::new(
                Topic::Check,
                "Only the first jump from the start is modelled and checked. A later one can differ.",
            ));
            "the jump before it"
        } else {
            "the frame of the press"
        };
        out.claims.push(Claim::new(
            Topic::Heights,
            format!("With the button held, the jump is {low} to {high} px high, by {cause}."),
        ));
    }
}
