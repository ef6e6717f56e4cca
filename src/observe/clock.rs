//! Which frames run a tick: from the game's code where it can be traced, and otherwise from a counter of its own or
//! the jump's stalls.

use super::code::landmark;
use super::probe::Probe;
use super::ram::{Columns, Variable};
use crate::machine::Counter;
use crate::machine::{Address, Buttons};
use crate::model::Clock;

/// Enough for several rounds of any clock, and for lag to show that it is irregular.
const FRAMES: usize = 72;

/// A fork that counts the game's own ticks.
pub(crate) fn find(home: &Probe) -> Probe {
    let subject = &home.subject;
    let find = || {
        landmark::find(
            &home.console,
            subject.button,
            subject.held.landing(),
            &subject.y,
        )
    };
    at_landmark(home, subject.has_y().then(find).flatten())
}

/// The same, given the instruction that marks a tick if there is one.
pub(crate) fn at_landmark(home: &Probe, landmark: Option<u32>) -> Probe {
    let (subject, mut home) = (home.subject.clone(), home.mark());
    let frames = subject.held.landing();
    if let Some((offset, code)) = landmark.zip(home.console.code()) {
        code.tick_at(offset);
        // So that the shortest press is seen, whichever frame the start ends on.
        home.finish_tick();
    }
    let counter = if home.console.hardware.marks_ticks {
        None
    } else {
        counter(&home)
    };
    if let Some(counter) = counter {
        home.console.count_ticks_by(counter);
        home.finish_tick();
    }
    let mut console = home.console.clone();
    let ticked: Vec<bool> = (0..FRAMES)
        .map(|frame| console.step(subject.button.when(frame < frames)).ticked)
        .collect();
    // Lag can hide a clock while the player jumps, and is rarer while they stand.
    let idle = || {
        let mut console = home.console.clone();
        (0..FRAMES)
            .map(|_| console.step(Buttons::NONE).ticked)
            .collect::<Vec<bool>>()
    };
    let by_code = match Clock::of_ticks(&ticked) {
        clock if clock == Clock::default() && ticked.contains(&false) => Clock::of_ticks(&idle()),
        clock => clock,
    };
    if landmark.is_some() || counter.is_some() || by_code != Clock::default() {
        let lags = ticked
            .iter()
            .enumerate()
            .any(|(frame, &ticked)| ticked != by_code.ticks_on(frame))
            || counter.is_some_and(|counter| counter.is_late)
            || subject.has_y() && moves_late(&home, &ticked);
        return home.knowing(|subject| {
            (subject.clock, subject.landmark, subject.lags) = (by_code, landmark, lags)
        });
    }
    let (changes, age) = (changes(&home, subject.button), home.console.age());
    let clock = Clock::of_changes(&[changes]);
    home.knowing(|subject| (subject.clock, subject.counted_from) = (clock, Some(age)))
}

/// Whether the player moves on frames that begin no tick, as in a game that spreads each over two.
fn moves_late(home: &Probe, ticked: &[bool]) -> bool {
    let changed = changes(home, home.subject.button);
    changed
        .iter()
        .zip(ticked)
        .any(|(&changed, &ticked)| changed && !ticked)
}

/// The byte that counts the jump's moves by ones, stands still on the most other frames, and counts while the player
/// stands too. `None` if no frame is missed.
fn counter(home: &Probe) -> Option<Counter> {
    let (button, console) = (home.subject.button, &home.console);
    let moved = changes(home, button);
    let [jump, idle] =
        [button, Buttons::NONE].map(|held| Columns::record(console, moved.len(), |_| held));
    let rated = |&address: &Address| {
        let [jumping, standing] =
            [&jump, &idle].map(|run| run.moves(&Variable::byte(address, 1)).split_off(1));
        let count = |steps: &[f64], by: f64| steps.iter().filter(|&&step| step == by).count();
        let stalls = count(&jumping, 0.0);
        let ticks = moved.len() - stalls;
        // A count of seconds goes back to 0 now and then.
        let counts =
            |by: f64| count(&jumping, by) + 1 >= ticks && count(&standing, by) * 5 >= ticks * 4;
        let counted: Vec<bool> = jumping.iter().map(|&step| step != 0.0).collect();
        let is_late =
            is_late(&counted, &moved).filter(|_| stalls > 0 && (counts(1.0) || counts(-1.0)))?;
        Some((stalls, !is_late, address))
    };
    let (_, is_early, address) = jump.addresses.iter().filter_map(rated).max()?;
    Some(Counter {
        address,
        is_late: !is_early,
    })
}

/// Whether a counter changes at the end of each tick, where a tick that lags has moved the player a frame before.
/// `None` if it leaves a move uncounted either way.
fn is_late(counted: &[bool], moved: &[bool]) -> Option<bool> {
    let frames: Vec<(&bool, &bool)> = counted.iter().zip(moved).collect();
    if frames.iter().all(|&(&counted, &moved)| counted || !moved) {
        return Some(false);
    }
    let mut ticks = frames.split_inclusive(|&(&counted, _)| counted);
    ticks
        .all(|tick| tick.iter().filter(|&&(_, &moved)| moved).count() <= 1)
        .then_some(true)
}

/// Whether each frame of the held jump changed anything about it.
fn changes(home: &Probe, button: Buttons) -> Vec<bool> {
    let (mut probe, held) = (home.vertical(), &home.subject.held);
    let changed = |frame: usize| {
        let before = probe.now();
        probe.step(button);
        let seen = frame > 0
            && held.heights[frame]
                .zip(held.heights[frame - 1])
                .is_some_and(|(a, b)| a != b);
        if home.subject.has_y() {
            (probe.now().y, probe.now().climb) != (before.y, before.climb)
        } else {
            seen
        }
    };
    (0..held.landing()).map(changed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_may_change_before_the_move_or_after_it_but_not_skip_one() {
        let frames = |marks: &str| Vec::from_iter(marks.chars().map(|mark| mark == 'x'));
        let moved = frames("xxx.xx.x");
        let lateness =
            ["xxx.xx.x", "xx.xx.xx", "x.x.xx.x"].map(|counted| is_late(&frames(counted), &moved));
        assert_eq!(lateness, [Some(false), Some(true), None]);
    }
}
