//! Judging what a search finds. Most of the work is in telling a way off the ground from a coincidence.

use super::inspect::inspect;
use super::{Finding, Move, STEPS_ASIDE, SafeState, Verdict, gravity, survey};
use crate::machine::Buttons;
use crate::model::arcs::{MIN_RISE, Motion, stops_abruptly};
use crate::model::flight::Flight;
use crate::observe::log::REST_TICKS;
use crate::observe::player::{self, LONGEST_HOLD, Player, REACTION_FRAMES, TAP};
use crate::observe::probe::Probe;
use crate::observe::stage::Stage;

/// What a finding is worth, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    Nothing,
    /// A press lifts something that doesn't walk, and that is no jump.
    Answer,
    /// A jump that can't be done twice, as in a game that ends at once, or a lift that only one spot gives.
    OneOff,
    Control,
    OtherMotion,
    NamedMotion,
    /// From the ground, where there is more to measure.
    NamedMotionFromRest,
    /// It ends on something, so its fall is unknown.
    CutShortJump,
    UnconfirmedJump,
    ConfirmedJump,
}

/// As [`of`], but a motion that would beat the `best` so far has to work a few steps away too.
pub(super) fn beside(best: Worth, finding: &Finding, button: Option<Buttons>) -> Worth {
    let worth = of(finding);
    let needs_proof = worth > best.max(Worth::Control) && worth != Worth::ConfirmedJump;
    if needs_proof && is_local(finding, button) {
        Worth::OneOff
    } else {
        worth
    }
}

/// Among thousands of states, some press will coincide with a knock or a respawn that looks like a
/// jump. A real one can be done again, and in another place.
pub(super) fn of(finding: &Finding) -> Worth {
    match finding {
        Finding::Nothing(_) => Worth::Nothing,
        Finding::Control(control) if !control.walks => Worth::Answer,
        Finding::Control(_) => Worth::Control,
        Finding::Unusual(_) if finding.is_on_the_ground() => Worth::NamedMotionFromRest,
        Finding::Unusual(unusual) if unusual.motion != Motion::Other => Worth::NamedMotion,
        Finding::Unusual(unusual)
            if unusual.player.as_ref().is_none_or(|player| {
                waits_for_release(&unusual.stage, player) || repeats(&unusual.stage, player)
            }) =>
        {
            Worth::OtherMotion
        }
        Finding::Unusual(_) => Worth::Nothing,
        Finding::Jump(safe) => {
            let smooth = !stops_abruptly(safe.player.held.rise());
            if !repeats(&safe.stage, &safe.player) {
                let undisputed = || survey::survey(safe, false).1 != Verdict::Disputed;
                return if smooth && !safe.walks && undisputed() {
                    Worth::OneOff
                } else {
                    Worth::Nothing
                };
            }
            match survey::survey(safe, false) {
                (_, Verdict::Agreed) => Worth::ConfirmedJump,
                (None, Verdict::Alone | Verdict::Disputed) if !smooth => Worth::Nothing,
                (None, _) if safe.player.held.level() != 0 => Worth::CutShortJump,
                _ => Worth::UnconfirmedJump,
            }
        }
    }
}

/// A character that walks rises freely, by its position in RAM, and comes back to where it stood. What Up
/// lifts may only be walking.
pub(super) fn looks_like_a_jump(safe: &SafeState) -> bool {
    safe.walks
        && !safe.player.button.has(Buttons::UP)
        && safe.player.held.level() == 0
        && gravity::rise(&safe.probe()).is_some_and(|rise| rise.is_free)
}

/// Whether a character that walks loses the motion a few steps away. Against a wall, a grapple
/// passes for a jump or a jetpack, while a game's own way off the ground works nearly everywhere.
fn is_local(finding: &Finding, button: Option<Buttons>) -> bool {
    let stage = match finding {
        Finding::Jump(safe)
            if safe.walks
                && matches!(
                    survey::survey(safe, false).1,
                    Verdict::Alone | Verdict::Unobstructed
                ) =>
        {
            &safe.stage
        }
        Finding::Unusual(unusual) if unusual.walks => &unusual.stage,
        _ => return false,
    };
    let (mut same, mut different) = (0, 0);
    for step in STEPS_ASIDE {
        let mut console = stage.origin.clone();
        step.play(&mut console);
        match inspect(console, button) {
            Finding::Nothing(_) => {}
            there if there.motion() == finding.motion() => same += 1,
            _ => different += 1,
        }
    }
    // A walk into the wall ends where it began, so half the walks may agree. A jump has already been
    // done twice, and so stands where every walk is fatal.
    different >= same && (different > 0 || finding.motion() != Some(Motion::Jump))
}

/// Whether the take-off follows the release, for a hold between a tap and the longest. No accident does.
fn waits_for_release(stage: &Stage, player: &Player) -> bool {
    let hold = REACTION_FRAMES + TAP;
    let takeoff = || Flight::read(&Probe::new(stage, player).film(hold, 2 * hold), hold).takeoff();
    player.held.takeoff >= LONGEST_HOLD
        && takeoff().is_some_and(|frame| (hold..hold + 2 * TAP).contains(&frame))
}

/// Whether the press does the same again after the landing, or after a tap's if the held jump lands elsewhere.
fn repeats(stage: &Stage, player: &Player) -> bool {
    let mut console = stage.console.clone();
    let (hold, arc) = match player.tapped.arc() {
        Some(tapped) if player.held.level() != 0 || player.held.takeoff >= LONGEST_HOLD => {
            (TAP, tapped)
        }
        // A release would leave this player hanging.
        Some(tapped) if tapped.level() == tapped.peak() => {
            (player.held.landing() + 1, &player.held)
        }
        _ => (player.held.plateau().0.max(TAP), &player.held),
    };
    Move::new(player.button, hold, arc.landing().saturating_sub(hold)).play(&mut console);
    let same = |(_, again): (Stage, Player)| {
        let peaks = [&again, player].map(|player| player.held.peak());
        // A timer that carries over from one jump can make the next much higher or lower.
        let is_another_arch = [&again, player]
            .iter()
            .all(|player| player.held.level() == 0 && !stops_abruptly(player.held.rise()))
            && again.held.takeoff == player.held.takeoff
            && peaks[0].abs_diff(peaks[1]) as i32 <= peaks[0].min(peaks[1]);
        again.standing && ((peaks[0] - peaks[1]).abs() <= MIN_RISE || is_another_arch)
    };
    // Some players take a while to recover from a landing.
    [REST_TICKS, player::LONGEST_WIND_UP]
        .into_iter()
        .any(|wait| {
            console.hold(Buttons::NONE, wait);
            player::find_again(console.clone(), player).is_some_and(same)
        })
}
