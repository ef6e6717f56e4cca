//! The rule of a jump that starts from a run-up or a crouch.

use super::Session;
use super::exact::POINTS;
use super::exact::{
    self,
    take::{self, Script, Take},
};
use super::pad::TAP;
use super::running::RunUp;
use crate::model::{self, Clock, Interval, Model, Rule};
use crate::observe::player::LONGEST_HOLD;

/// A moving jump may clip a step or an enemy on a few frames, which no rule predicts.
const TRUSTED_MATCH: f64 = 0.98;
/// Every hold that is a multiple of this is kept from the fit, to test it.
const HELD_OUT: usize = 4;

/// The standing rule at another speed if that predicts the jumps, and otherwise a rule learnt afresh.
pub(super) fn fit(session: &Session, run_up: &RunUp) -> Option<(Rule, Vec<Interval>)> {
    let (standing, subject) = (
        session.exact.modelled.model.as_ref().ok()?,
        &run_up.probe.subject,
    );
    session.has_frames().ok().filter(|()| subject.has_y())?;
    let home = &mut run_up.probe.vertical();
    home.also = run_up.also;

    let (takeoff, apex) = (run_up.leap.lift, run_up.leap.apex);
    let mut takes = vec![take::record(home, Script::hold(LONGEST_HOLD))];
    let landing = takes[0].arc.as_ref()?.landing();
    let matches = |rule: &Rule, takes: &[Take]| {
        let bare = Model {
            jump: Some(rule.clone()),
            program: None,
            clock: Clock::default(),
            air_jumps: None,
            waits: Vec::new(),
            ..standing.clone()
        };
        let tally = |take: &Take| {
            Model {
                start_fraction: take.fraction.unwrap_or(bare.start_fraction),
                ..bare.clone()
            }
            .tally(&take.recording())
        };
        model::share(takes.iter().map(tally)).unwrap_or(0.0)
    };
    if let Some((onset, usual)) = run_up.leap.onset().zip(session.standing.onset())
        && let Some(rule) = &standing.jump
    {
        let faster = Rule {
            takeoff_speed: rule.takeoff_speed + onset[0] - usual[0],
            ..rule.clone()
        };
        // From a tap to a hold through the apex. A lower jump may meet what the highest cleared, whereas a wrong rule
        // misses nearly every jump.
        let holds =
            (0..=POINTS).map(|step| take::record(home, Script::hold(1 + apex * step / POINTS)));
        let is_exact =
            |take: &Take| take.arc.is_some() && matches(&faster, std::slice::from_ref(take)) == 1.0;
        if onset[0] - onset[1] == usual[0] - usual[1]
            && is_exact(&takes[0])
            && 2 * holds.filter(is_exact).count() > POINTS + 1
        {
            return Some((faster, Vec::new()));
        }
    }
    takes.extend(take::record_holds(home, &takes[0], apex + 2));
    if session.air_jumps() == Ok(Some(0)) {
        let again = |release: usize| {
            Script::presses([0..release, release + TAP..landing.max(release + 2 * TAP)])
        };
        takes.extend(
            [takeoff + 1, takeoff.midpoint(apex), apex]
                .map(|release| take::record(home, again(release))),
        );
    }
    takes.retain(|take| take.arc.is_some());
    let is_test = |take: &Take| matches!(&take.script.presses[..], [press] if press.end % HELD_OUT == 0 && press.end != LONGEST_HOLD);
    let (tests, evidence): (Vec<Take>, Vec<Take>) = takes.into_iter().partition(is_test);
    let learnt = exact::learn(home, &evidence)?;
    (matches(&learnt.rule, &tests) >= TRUSTED_MATCH).then_some((learnt.rule, learnt.intervals))
}
