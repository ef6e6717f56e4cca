//! A running jump that takes off otherwise than the standing one. `tiers` finds it.

use crate::measure::{Findings, Gap, Move, Session};
use crate::model::When;

pub(super) const MOVE: Move = Move {
    name: "Running jump",
    topic: "a running take-off",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    // A run that couldn't be measured may still be there.
    let may_run = !matches!(session.run(), Ok(None));
    let fastest = findings
        .takeoffs
        .iter()
        .rfind(|takeoff| match takeoff.when {
            When::Moving(_) => true,
            When::Running => may_run,
            When::Charged(_) => false,
        });
    let Some(jump) = fastest.cloned() else {
        return Ok(String::new());
    };
    findings.found(session, "running jump", &jump.movie, &jump.quantities());
    Ok(format!("The running jump {}.", jump.in_brief()))
}
