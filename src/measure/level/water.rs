//! Water: somewhere that the player sinks slowly, and every press lifts them again.

use super::MOST_SIGNS;
use super::reading::{Launched, free_fall, listing, steady_fall};
use crate::explore::terrain::{Errand, Outing};
use crate::machine::Buttons;
use crate::measure::ground::paces;
use crate::measure::paces::CONSTANT_SHARE;
use crate::measure::paces::MEAN_TICKS;
use crate::measure::paces::steady;
use crate::measure::{Findings, Gap, Move, Session, commonest};
use crate::observe::log::HEADINGS;
use crate::observe::log::STALL_TICKS;
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;

const WADING_TICKS: usize = 70;
/// Strokes in a row, beyond the air jumps that the player has anywhere.
const STROKES: u32 = 3;

pub(super) const MOVE: Move = Move {
    name: "Water",
    topic: "the level's moves",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let level = session.level()?;
    // With endless air jumps, every fall would pass.
    let Some(air_jumps) = session.air_jumps().unwrap_or(Some(0)) else {
        return Ok(String::new());
    };
    let sinking = level
        .outings
        .iter()
        .filter_map(|outing| sinks(session, outing))
        .take(MOST_SIGNS);
    let unusual = level
        .footings
        .iter()
        .filter(|footing| !footing.is_usual && footing.probe.now().pace.abs() < 1.0);
    let mut signs = sinking.chain(unusual.map(|footing| footing.probe.mark()).take(MOST_SIGNS));
    let Some((sunk, swum, stroke)) =
        signs.find_map(|probe| swim(session, &probe, air_jumps + STROKES))
    else {
        return Ok(String::new());
    };
    // A flutter that goes on at each press gives such strokes too, but it does so everywhere.
    if swim(session, &session.home, air_jumps + STROKES).is_some() {
        return Ok(String::new());
    }
    let mut rising = stroke.probe.clone();
    rising.hold(Buttons::NONE, MEAN_TICKS);
    let speeds: Option<Vec<f64>> = rising.log[1..].iter().map(|tick| tick.climb).collect();
    let speeds = speeds
        .or_else(|| rising.subject.y.is_fine().then(|| rising.log.rises(1.0)))
        .unwrap_or_default();
    let losses: Vec<f64> = speeds
        .windows(2)
        .map(|pair| pair[0] - pair[1])
        .filter(|&loss| loss != 0.0)
        .collect();
    let gravity = commonest(&losses, |a, b| a == b)
        .filter(|&(_, ticks)| ticks as f64 >= CONSTANT_SHARE * losses.len() as f64)
        .map(|(&loss, _)| loss);
    rising.hold(Buttons::NONE, MEAN_TICKS);
    let terminal = steady_fall(&sunk).or_else(|| steady_fall(&rising));
    let wading = HEADINGS.into_iter().filter_map(|heading| {
        let mut probe = sunk.mark();
        probe.hold(heading.button(), WADING_TICKS);
        let under = probe
            .log
            .iter()
            .take_while(|tick| tick.y <= sunk.now().y + 1.0)
            .count();
        steady(
            &paces(&probe.log[..under], heading),
            probe.subject.has_fine_pace(),
        )
    });
    let walk = wading
        .max_by_key(|(ticks, _)| ticks.len())
        .map(|(_, speed)| speed);
    session.film("water", &swum);
    let (names, values) = (
        ["stroke_speed", "gravity", "terminal_velocity", "walk_speed"],
        [Some(stroke.speed), gravity, terminal, walk],
    );
    findings.found(
        session,
        "water",
        "water",
        &Vec::from_iter(names.into_iter().zip(values)),
    );
    let words = [
        "a stroke rises at",
        "gravity is",
        "the player sinks at",
        "and moves sideways at",
    ];
    Ok(format!(
        "In water, every press is a swimming stroke{}.",
        listing(&Vec::from_iter(words.into_iter().zip(values)))
    ))
}

/// The player early in a long, slow fall.
fn sinks(session: &Session, outing: &Outing) -> Option<Probe> {
    let (drops, slow) = (outing.log.rises(-1.0), free_fall(session) / 2.0);
    let is_slow = |ticks: &[f64]| {
        ticks
            .chunks(2 * STALL_TICKS)
            .map(|part| part.iter().sum::<f64>() / part.len() as f64)
            .all(|speed| 0.0 < speed && speed < slow)
    };
    let from = drops
        .windows(MEAN_TICKS)
        .position(is_slow)
        .filter(|_| outing.errand != Errand::Climb)?;
    Some(outing.after(from + 2 * STALL_TICKS).mark())
}

/// The player at the bottom or well down, the same after the strokes, and the last of those.
fn swim(session: &Session, from: &Probe, strokes: u32) -> Option<(Probe, Probe, Launched)> {
    // A stroke at the surface may be a leap out.
    let mut sunk = from.mark();
    sunk.hold_until(Buttons::NONE, |log| {
        log.end() >= PATIENCE / 2
            || log.end() > STALL_TICKS && log[log.end()].y >= log[log.end() - STALL_TICKS - 1].y
    });
    let (mut probe, button, mut last) = (sunk.mark(), from.subject.button, None);
    let mut level = None;
    for _ in 0..strokes {
        let before = probe.take_off(button, session.standing.lift + 2)?;
        let stroke = Launched::new(&before, button, Buttons::NONE, 2.0)?;
        // Each later press comes a third of the way up, well clear of the bottom.
        let top = stroke
            .probe
            .log
            .iter()
            .map(|tick| tick.y)
            .fold(f64::MIN, f64::max);
        let level = *level.get_or_insert(sunk.now().y + (top - sunk.now().y) / 3.0);
        let began = probe.ticks();
        while probe.ticks() < began + stroke.probe.ticks() / 2 || probe.now().y > level {
            probe.tick(Buttons::NONE);
            if probe.lost || probe.ticks() >= began + PATIENCE {
                return None;
            }
        }
        // On a platform, the player would stop.
        let mut unpressed = probe.mark();
        unpressed.hold(Buttons::NONE, STALL_TICKS + 1);
        if unpressed.now().y >= unpressed.log[2].y {
            return None;
        }
        last = Some(stroke);
    }
    // A lift that goes down is jumped from as any ground is.
    let is_the_jump = |stroke: &Launched| {
        let as_fast = session
            .standing
            .onset()
            .is_some_and(|onset| stroke.probe.log[1].climb == Some(onset[0]));
        as_fast && stroke.probe.ticks() <= 2 * session.standing.apex
    };
    last.filter(|stroke| !is_the_jump(stroke))
        .map(|stroke| (sunk, probe, stroke))
}
