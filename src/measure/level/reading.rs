//! What several of the level's moves read off a log, or do to a probe.

use crate::machine::Buttons;
use crate::measure::Session;
use crate::measure::paces::steady;
use crate::model::arcs::LOWEST_JUMP;
use crate::observe::log::{Log, STALL_TICKS};
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::phrases::exactly;

/// Less is a pose, a step or a snap to the floor.
pub(super) const LEAST_RISE: f64 = LOWEST_JUMP as f64;

/// The speed that a fall settles at. The speed variable shows a fraction that whole pixels hide.
pub(super) fn steady_fall(probe: &Probe) -> Option<f64> {
    // A standing player may sink steadily too, and be pushed back.
    let goes_far =
        |(ticks, speed): &(std::ops::Range<usize>, f64)| speed * ticks.len() as f64 >= LEAST_RISE;
    let moved = steady(&probe.log.rises(-1.0), probe.subject.y.is_fine()).filter(goes_far);
    let stored: Option<Vec<f64>> = probe.log.iter().map(|tick| Some(-tick.climb?)).collect();
    moved
        .or_else(|| steady(&stored?, true).filter(goes_far))
        .map(|(_, speed)| speed)
}

/// The standing jump's fastest fall.
pub(super) fn free_fall(session: &Session) -> f64 {
    session
        .standing
        .log()
        .rises(-1.0)
        .into_iter()
        .fold(0.0, f64::max)
}

/// A flight that something has begun.
pub(super) struct Launched {
    pub speed: f64,
    /// `None` if something stopped it.
    pub rise: Option<f64>,
    /// Just past the apex.
    pub probe: Probe,
}

impl Launched {
    /// Follows the player, in place, from the tick that `launch` is down on. `None` unless they rise and begin to fall.
    pub(super) fn new(
        before: &Probe,
        launch: Buttons,
        then: Buttons,
        least: f64,
    ) -> Option<Launched> {
        let mut probe = before.mark();
        probe.tick(launch);
        let mut unpinned = probe.clone();
        probe.pin(Axis::X);
        probe.hold_until(then, |log| log.apex(1).is_some())?;
        let apex = probe.log.apex(1)?;
        let floor = probe.log[0].y.min(probe.log[1].y);
        let rise = probe.log[apex].y.floor() - floor.floor();
        let steps = &probe.log.rises(1.0)[..apex];
        let first = steps.iter().take(2).copied().fold(0.0, f64::max);
        // Gravity may have acted on the speed already. A longer first move is a snap to the top of something.
        let is_the_speed =
            |climb: f64| probe.subject.y.is_fine() && (climb..climb + 1.0).contains(&first);
        let seen = probe.log[1]
            .climb
            .filter(|&climb| !is_the_speed(climb))
            .unwrap_or(first);
        // Gravity takes the speed little by little, and a ceiling at once.
        let free_rise = |log: &Log| {
            let apex = log.apex(1)?;
            let ending: f64 = log.rises(1.0)[..apex].iter().rev().take(STALL_TICKS).sum();
            (ending < 1.0 + seen).then(|| log[apex].y.floor() - floor.floor())
        };
        // A player who is kept in place may go on touching what launched them, and be launched again and again.
        unpinned.hold_until(then, |log| log.apex(1).is_some());
        let lower = free_rise(&unpinned.log)
            .filter(|&own| !unpinned.lost && (least..rise - 1.0).contains(&own));
        // Where the tick didn't go on to move the player, it left the speed as it was set.
        let climb = probe.log[1].climb.filter(|_| steps[0] > 0.0);
        let stored = climb.and_then(|climb| {
            before
                .speeds_set_by(launch)
                .into_iter()
                .filter(|set| set.is_whole)
                .map(|set| set.speed.abs())
                .find(|stored| (climb..=climb + 1.0).contains(stored))
        });
        // Code that negates a speed in place first stores one that is a unit off.
        let unit = before
            .subject
            .y
            .speed
            .as_ref()
            .map_or(0.0, |speed| speed.grain());
        let speed = stored
            .filter(|stored| stored - seen != unit || Some(seen) == climb)
            .unwrap_or(seen);
        (rise >= least).then_some(Launched {
            speed,
            rise: lower.or(free_rise(&probe.log)),
            probe,
        })
    }

    pub(super) fn in_words(&self) -> String {
        let rise = self.rise.map(|rise| format!(", {rise} px up"));
        format!(
            "at {} px a tick{}",
            exactly(self.speed),
            rise.unwrap_or_default()
        )
    }
}

/// The parts that were measured, as `; a is 1, b is 2`.
pub(super) fn listing(parts: &[(&str, Option<f64>)]) -> String {
    let known = parts
        .iter()
        .filter_map(|&(name, value)| Some(format!("{name} {}", exactly(value?))));
    known
        .reduce(|a, b| format!("{a}, {b}"))
        .map(|list| format!(": {list}"))
        .unwrap_or_default()
}
