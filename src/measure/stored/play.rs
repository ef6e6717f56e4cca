//! A *play* is a stretch of input that can be played again on a patched game. It shows a constant as a speed, as a change
//! of speed, or as the length of a timer.

use crate::machine::{Address, Buttons};
use crate::model::Constant;
use crate::observe::code::constants::{Role, Trial, Update, patched};
use crate::observe::log::Tick;
use crate::observe::probe::Probe;
use crate::observe::ram::{Axis, Variable};

/// A byte is a counter if it steps by one on this many ticks in a row.
const COUNTED_TICKS: usize = 3;
/// A timer may be tested before or after it counts, and its move may begin a tick after it is loaded.
const TIMER_SLACK: f64 = 2.0;
/// The rest of a launch's tick, such as gravity or a thrust, changes its speed by less than this share.
pub(super) const REST_OF_THE_TICK: f64 = 0.5;

#[derive(Clone)]
pub(crate) struct Play {
    pub from: Probe,
    /// For each tick.
    pub buttons: Vec<Buttons>,
    pub axis: Axis,
    /// 1 or -1: the way along the axis in which speeds are counted.
    pub sign: f64,
    /// The stretch of ground that the player is kept on, as on a belt.
    pub room: Option<(f64, f64)>,
}

/// What a constant does on its tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Sets,
    /// Sets a speed that would otherwise be greater.
    Caps,
    Adds,
    Takes,
}

impl Play {
    /// Of the jump, with speeds counted upward.
    pub(crate) fn upward(from: Probe, buttons: Vec<Buttons>) -> Play {
        Play {
            from,
            buttons,
            axis: Axis::Y,
            sign: 1.0,
            room: None,
        }
    }

    /// Plays on from a fork of `from`, until `ticks` have been played.
    pub(crate) fn until(&self, mut probe: Probe, ticks: usize) -> Probe {
        for &buttons in self.buttons.iter().take(ticks).skip(probe.ticks()) {
            if let Some(room) = self.room {
                probe.keep_within(room);
            }
            probe.tick(buttons);
        }
        probe
    }

    /// The speed before and after each tick.
    pub(crate) fn speeds(&self, probe: Probe, ticks: usize) -> Vec<(f64, f64)> {
        speeds(&self.until(probe, ticks).log, self.axis, self.sign)
    }

    /// The same for the whole play, in the game as it is.
    pub(crate) fn usual_speeds(&self) -> Vec<(f64, f64)> {
        self.speeds(self.from.mark(), usize::MAX)
    }

    pub(crate) fn update(&self, tick: usize) -> Option<Update> {
        let buttons = *self.buttons.get(tick)?;
        Update::new(&self.until(self.from.mark(), tick), buttons, self.axis)
    }

    /// The constant of `value` pixels that has this effect on this tick.
    pub(crate) fn constant(
        &self,
        name: &str,
        value: f64,
        effect: Effect,
        tick: usize,
    ) -> Option<Constant> {
        self.harmless_constant(name, value, effect, tick, &|_| true)
    }

    fn harmless_constant(
        &self,
        name: &str,
        value: f64,
        effect: Effect,
        tick: usize,
        is_unharmed: &dyn Fn(Probe) -> bool,
    ) -> Option<Constant> {
        let update = self.update(tick).filter(|_| value > 0.0)?;
        let shown = |probe: Probe| {
            let (before, after) = self.speeds(probe, tick + 1)[tick];
            match effect {
                Effect::Sets | Effect::Caps => after,
                Effect::Adds => after - before,
                Effect::Takes => before - after,
            }
        };
        let usual = shown(self.from.mark());
        let trial = Trial {
            from: &self.from,
            measure: &|probe| Some(value + (shown(probe) - usual)),
            is_unharmed,
        };
        let role = match effect {
            Effect::Caps => Role::Limit { gain: 0.0 },
            _ => Role::Term,
        };
        update.find(name, value, role, &trial)
    }

    /// The speed that this tick launches the player at. That is `value`, unless the game sets another speed and changes
    /// it within the tick.
    pub(crate) fn launch(
        &self,
        name: &str,
        value: f64,
        tick: usize,
        is_unharmed: &dyn Fn(Probe) -> bool,
    ) -> Option<Constant> {
        let find =
            |value: f64| self.harmless_constant(name, value, Effect::Sets, tick, is_unharmed);
        find(value).or_else(|| {
            let (update, next) = (self.update(tick)?, self.update(tick + 1)?);
            let set = update.launched_from(value, value * REST_OF_THE_TICK, &next);
            find(set.filter(|&set| set != value)?)
        })
    }

    /// The length of the timer that ends the move which begins on tick `start`, and the counter that it runs in.
    pub(crate) fn timer(&self, name: &str, start: usize) -> Option<(Constant, Variable)> {
        self.from.console.clone().code()?;
        let usual = self.usual_speeds();
        let parting = |probe: Probe| {
            let speeds = self.speeds(probe, usize::MAX);
            speeds.iter().zip(&usual).position(|(a, b)| a.1 != b.1)
        };
        // A timer that is a tick shorter ends the move a tick sooner, and changes nothing before that.
        let is_the_length = |constant: &Constant| {
            let parting = |by: f64| parting(patched(constant, constant.value + by, &self.from)?);
            let is_plausible =
                |&end: &usize| (end as f64 - start as f64 - constant.value).abs() <= TIMER_SLACK;
            parting(1.0).filter(is_plausible).is_some_and(|end| {
                (1..=2).all(|by| parting(-(by as f64)).map(|tick| tick + by) == Some(end))
            })
        };
        let under_way = self.until(self.from.mark(), start + 1);
        for counter in self.counters(&under_way) {
            let mut written = under_way.clone();
            written.add(&counter, 1.0);
            if self.is_cyclic(&counter, &under_way) || parting(written).is_none() {
                continue;
            }
            // It is loaded while the player stands or as the move begins, or else compared as it runs.
            let mut ticks = vec![0, start.saturating_sub(1), start, start + 1];
            ticks.dedup();
            for tick in ticks {
                let before = self.until(self.from.mark(), tick);
                let update =
                    Update::of(&before, *self.buttons.get(tick)?, &counter, "the counter")?;
                let mut counts = update.counts(name);
                counts
                    .retain(|count| (COUNTED_TICKS..usual.len()).contains(&(count.value as usize)));
                if let Some(constant) = counts.into_iter().find(is_the_length) {
                    return Some((constant, counter));
                }
            }
        }
        None
    }

    /// Whether the counter begins again within the play, as the timer between two steps of gravity does.
    fn is_cyclic(&self, counter: &Variable, under_way: &Probe) -> bool {
        let (mut probe, mut values) = (under_way.clone(), Vec::new());
        for tick in under_way.ticks()..=self.buttons.len() {
            probe = self.until(probe, tick);
            values.push(counter.raw(&probe.console));
        }
        values.windows(2).skip(1).any(|pair| *pair == values[..2])
    }

    /// The bytes that count the next ticks of this play, and don't count while the player is idle.
    fn counters(&self, under_way: &Probe) -> Vec<Variable> {
        let counting = |mut probe: Probe, tick: &dyn Fn(Probe) -> Probe| {
            let mut seen = vec![ram(&probe)];
            for _ in 0..COUNTED_TICKS {
                probe = tick(probe);
                seen.push(ram(&probe));
            }
            let mut counters = Vec::new();
            for (at, &(address, _)) in seen[0].iter().enumerate() {
                let step =
                    |pair: &[Vec<(Address, u8)>]| pair[1][at].1.wrapping_sub(pair[0][at].1) as i8;
                let is_step = |by: &i8| seen.windows(2).all(|pair| step(pair) == *by);
                let by = [1, -1].into_iter().find(is_step);
                counters.extend(by.map(|by| Variable::byte(address, by.into())));
            }
            counters
        };
        let idle = counting(self.from.mark(), &|mut probe| {
            probe.tick(Buttons::NONE);
            probe
        });
        let mut counters = counting(under_way.clone(), &|probe| {
            let next = probe.ticks() + 1;
            self.until(probe, next)
        });
        let subject = &self.from.subject;
        let known = [subject.x.addresses(), subject.y.addresses()].concat();
        counters.retain(|counter| !idle.contains(counter) && !known.contains(&counter.bytes[0]));
        counters
    }
}

/// The speed before and after each tick of a log, counted toward `sign`. With no variable, a speed is the tick's move.
pub(crate) fn speeds(log: &[Tick], axis: Axis, sign: f64) -> Vec<(f64, f64)> {
    let mut moved = 0.0;
    let mut speeds = Vec::new();
    for pair in log.windows(2) {
        let rose = (moved, pair[1].y - pair[0].y);
        let (before, after) = match axis {
            Axis::X => (pair[0].pace, pair[1].pace),
            Axis::Y => pair[1].climb_before.zip(pair[1].climb).unwrap_or(rose),
        };
        speeds.push((sign * before, sign * after));
        moved = rose.1;
    }
    speeds
}

/// Each byte of RAM, with its address.
pub(super) fn ram(probe: &Probe) -> Vec<(Address, u8)> {
    let regions = probe.console.memory();
    regions
        .flat_map(|(start, bytes)| (start..).zip(bytes.iter().copied()))
        .collect()
}
