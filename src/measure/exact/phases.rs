//! The *phases* of standing: the few different jumps that a press gives, by the tick on which it comes.
//!
//! A standing player may sink by a fraction and be pushed back, gravity may follow a counter, and a timer may carry over
//! from the jump before. Experiments begin at the phase with the highest jump, so a result doesn't depend on the frame
//! on which a start happens to end.

use super::LATER;
use super::POINTS;
use crate::model::LONGEST_JUMP;
use crate::observe::player::LONGEST_WIND_UP;
use crate::support::lanes;

use super::take::{self, Ascent, Script};
use crate::machine::Buttons;
use crate::measure::paces::LONGEST_PATTERN;
use crate::model::arcs::MIN_RISE;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;

/// A pattern has to go on for this many ticks more than its period.
const REPEATED: usize = 7;
/// Idle ticks in which a pattern has to show: time for a level to finish loading, and for a long cycle.
const LONGEST_WAIT: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Phases {
    /// The jump's moves repeat after this many idle ticks, and so does its fraction if that ever does. `None` if they don't.
    pub period: Option<usize>,
    /// The lowest and the highest peak of the held jump, over the phases.
    pub by_wait: (i32, i32),
    /// The same, over the jumps that may come before it too.
    pub in_all: (i32, i32),
}

impl Phases {
    pub(crate) fn depends_on_the_jump_before(self) -> bool {
        self.by_wait != self.in_all
    }

    fn new(period: Option<usize>, peaks: impl IntoIterator<Item = f64>) -> Phases {
        let widen =
            |(low, high): (i32, i32), peak: f64| (low.min(peak as i32), high.max(peak as i32));
        let by_wait = peaks.into_iter().fold((i32::MAX, i32::MIN), widen);
        Phases {
            period,
            by_wait,
            in_all: by_wait,
        }
    }
}

/// The held jump, up to the start of its fall.
struct Rise {
    moves: Vec<f64>,
    peak: f64,
}

fn rise(from: &Probe) -> Rise {
    let mut probe = take::begin(from, 0);
    let mut ascent = Ascent::new(probe.now());
    let mut rise = Rise {
        moves: Vec::new(),
        peak: 0.0,
    };
    while probe.ticks()
        < if ascent.is_aloft {
            LONGEST_JUMP
        } else {
            LONGEST_HOLD + LONGEST_WIND_UP
        }
    {
        let before = probe.now();
        let now = probe.press(probe.ticks() < LONGEST_HOLD);
        let line = ascent.read(&probe.subject, before, now);
        // A decimal unit leaves rounding errors, which are far finer than any game's fraction.
        rise.moves.push(
            ascent
                .launched_from
                .map_or(0.0, |_| ((now.y - before.y) * 1e6).round()),
        );
        rise.peak = rise.peak.max(ascent.height(now.y));
        if ascent.is_aloft && line.height < Some(rise.peak as i32) {
            break;
        }
    }
    rise
}

/// Where the pattern that `items` end in begins, and its period.
fn cycle<T>(items: &[T], same: impl Fn(&T, &T) -> bool) -> Option<(usize, usize)> {
    (1..items.len()).find_map(|period| {
        let pairs = items.iter().zip(&items[period..]).rev();
        let repeated = pairs.take_while(|(a, b)| same(a, b)).count();
        (repeated >= REPEATED).then(|| (items.len() - period - repeated, period))
    })
}

/// A fork that counts from the end of `later`, which has gone on from a home.
fn moved_to(mut later: Probe, home: &Probe) -> Probe {
    later.finish_tick();
    let frames = later.console.age() - home.console.age();
    later.knowing(|subject| {
        subject.clock = subject.clock.after(frames);
        subject.counted_from = subject.counted_from.map(|age| age + frames);
    })
}

/// The probe at the phase with the highest jump, and what the phases are.
pub(super) fn settle(home: &Probe) -> (Probe, Phases) {
    let peak = home.subject.held.peak();
    if !home.subject.has_y() || !home.subject.can_wait {
        return (home.mark(), Phases::new(Some(1), [peak.into()]));
    }
    let (mut home, mut phases) = by_waiting(home);
    let (low, high) = phases.by_wait;
    let mut highest = None;
    for (probe, peak) in after_other_jumps(&home, phases) {
        if peak > phases.in_all.1.max(high + 1) {
            highest = Some(probe);
        }
        phases.in_all = (
            phases.in_all.0.min(peak).min(low),
            phases.in_all.1.max(peak),
        );
    }
    if let Some(probe) = highest {
        let in_all = phases.in_all;
        (home, phases) = by_waiting(&moved_to(probe, &home));
        phases.in_all = in_all;
    }
    (home, phases)
}

fn by_waiting(home: &Probe) -> (Probe, Phases) {
    let mut idle = take::begin(home, 0);
    let mut rises = Vec::new();
    let mut pattern = None;
    let waits = (0..LONGEST_WAIT).map(|_| {
        let fork = idle.mark();
        idle.press(false);
        fork
    });
    for next in lanes::ahead(waits, |from| rise(&from)) {
        rises.push(next);
        pattern = cycle(&rises, |a, b| a.moves == b.moves && a.peak >= 1.0);
        if pattern.is_some() {
            break;
        }
    }
    let Some((first, jumps)) = pattern else {
        return without_a_cycle(home, &rises[..=REPEATED]);
    };

    // Jumps with the same moves may still leave from other fractions of a pixel, which have a cycle of their own.
    let mut idle = take::begin(home, first);
    let mut stances = Vec::new();
    let mut pattern = None;
    let stands =
        |idle: &Probe| !idle.lost && (idle.now().y - idle.log[0].y).abs() < MIN_RISE.into();
    while pattern.is_none()
        && stances.len() < LONGEST_PATTERN + REPEATED
        && (stances.is_empty() || stands(&idle))
    {
        stances.push((stances.len() % jumps, idle.now().y, idle.now().climb));
        idle.press(false);
        idle.finish_tick();
        pattern = cycle(&stances, |a, b| a == b);
    }
    let (settled, period) = pattern.unwrap_or((0, jumps.min(stances.len())));
    let peak_of = |at: usize| {
        let (phase, y, _) = stances[at];
        match rises.get(first + at) {
            Some(rise) => rise.peak,
            None => {
                rises[first + phase].peak - stances[phase].1.rem_euclid(1.0) + y.rem_euclid(1.0)
            }
        }
    };
    let merit = |at: usize| {
        // Without a cycle the earliest will do, and is furthest from whatever came.
        let stance = pattern.map(|_| (stances[at].1, stances[at].2, peak_of(at)));
        (peak_of(at).floor(), stance)
    };
    // Something may reach the player before the fraction has come round, and every stance until then is a phase.
    let waits = pattern.map_or(0..stances.len(), |_| settled..settled + period);
    let best = waits
        .clone()
        .reduce(|best, at| if merit(at) > merit(best) { at } else { best })
        .unwrap_or(0);
    let phases = Phases::new(Some(period), waits.map(peak_of));
    (after_idling(home, first + best), phases)
}

fn without_a_cycle(home: &Probe, rises: &[Rise]) -> (Probe, Phases) {
    if rises[REPEATED].peak < MIN_RISE.into() {
        let last_chance = home.knowing(|subject| subject.can_wait = false);
        return (last_chance, Phases::new(Some(1), [rises[0].peak]));
    }
    let highest = (0..rises.len())
        .rev()
        .max_by_key(|&wait| rises[wait].peak as i32);
    let peaks = rises
        .iter()
        .map(|rise| rise.peak)
        .filter(|&peak| peak >= 1.0);
    (
        after_idling(home, highest.unwrap_or(0)),
        Phases::new(None, peaks),
    )
}

fn after_idling(home: &Probe, ticks: usize) -> Probe {
    let mut later = home.mark();
    later.hold(later.also, ticks);
    moved_to(later, home)
}

/// The player at rest after a first jump, with the peak of the next, where that is one that no wait gives.
fn after_other_jumps(home: &Probe, phases: Phases) -> Vec<(Probe, i32)> {
    let Some(period) = phases.period.filter(|_| home.subject.can_wait) else {
        return Vec::new();
    };
    let again = |wait: usize, hold: usize| {
        let first = take::record(
            home,
            Script {
                wait,
                ..Script::hold(hold)
            },
        );
        first.arc.as_ref().filter(|arc| arc.level() == 0)?;
        // This fork goes on following the sprites, which the other moves need.
        let mut rest = after_idling(home, wait);
        take::play_until(&mut rest, first.ticks.len() + 1, &first.script);
        // A press that comes soon after a landing may find the player still recovering.

        rest.hold(Buttons::NONE, LONGEST_WIND_UP);
        let peak = rise(&rest).peak as i32;
        (peak > 0 && !rest.lost && (rest.now().y - rest.log[0].y).abs() < 1.0)
            .then_some((rest, peak))
    };
    // Something that gets in the way doesn't do so again a little later.
    let new = |hold: usize| {
        let (probe, peak) = again(0, hold)?;
        let is_new = !(phases.by_wait.0..=phases.by_wait.1).contains(&peak);
        (is_new && again(LATER.next_multiple_of(period), hold)?.1 == peak).then_some((probe, peak))
    };
    let holds = 1..=home.subject.hold.clamp(1, LONGEST_HOLD);
    let among = |step: usize| {
        Vec::from_iter(
            lanes::map(holds.clone().step_by(step), new)
                .into_iter()
                .flatten(),
        )
    };
    let some = among(holds.end().div_ceil(POINTS));
    if some
        .iter()
        .any(|(_, peak)| (peak - phases.by_wait.1).abs() > 1)
    {
        among(1)
    } else {
        some
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_after_what_leads_into_it() {
        let of = |items: &[u8]| cycle(items, u8::eq);
        assert_eq!(of(&[1; 8]), Some((0, 1)));
        assert_eq!(of(&[9, 8, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]), Some((2, 3)));
        assert_eq!(of(&[1, 2, 3, 1, 2, 3]), None);
    }
}
