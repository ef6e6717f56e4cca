//! What `patch` needs in order to try many values quickly: the held jump alone, in a changed game.

use super::reading::takeoff;
use super::take::{self, Meddling, Script};
use super::{Holds, constants};

use crate::measure::stored::play::{Effect, Play};
use crate::model::Constant;
use crate::model::arcs::{JumpArc, MIN_RISE};
use crate::observe::code::constants as code;
use crate::observe::probe::Probe;

impl Holds {
    /// The highest jump by frames, with these bytes of ROM changed since the game's `age`. As in a row, it is that of the
    /// shortest press that goes so high. `None` if it doesn't land, or if the change makes a tap go higher than a hold.
    pub(crate) fn patched_jump(&self, age: usize, edits: &[(u32, u8)]) -> Option<JumpArc> {
        let home = self.patched(age, edits)?;
        let (held, tap) = (&self.takes[0], self.takes.get(1)?);
        let mut best = self.in_open_air(&home, &held.script)?;
        let allowed = best.peak() + (tap.peak() - held.peak()).max(0) + MIN_RISE;
        if self
            .in_open_air(&home, &tap.script)
            .is_some_and(|tap| tap.peak() > allowed)
        {
            return None;
        }
        let (mut too_short, mut enough) = (0, best.plateau().0 + 2);
        while too_short + 1 < enough {
            let hold = too_short.midpoint(enough);
            match self
                .in_open_air(&home, &Script::hold(hold))
                .filter(|arc| arc.peak() >= best.peak())
            {
                Some(arc) => (best, enough) = (arc, hold),
                None => too_short = hold,
            }
        }
        Some(best.in_frames(home.subject.clock))
    }

    /// Only the held jump's height, with these bytes changed. `None` unless it lands where it began.
    pub(crate) fn patched_height(&self, edits: &[(u32, u8)]) -> Option<i32> {
        let arc = self.in_open_air(&self.patched(usize::MAX, edits)?, &self.takes[0].script)?;
        (arc.level() == 0).then(|| arc.peak())
    }

    /// A higher jump may meet a ceiling. A tether avoids that, but it upsets a game whose rise ends at a height.
    fn in_open_air(&self, home: &Probe, script: &Script) -> Option<JumpArc> {
        let tether = Meddling::Under(take::open_air(&home.subject));
        let arc = |home: &Probe, script: &Script, meddling| {
            take::record(
                home,
                Script {
                    meddling,
                    ..script.clone()
                },
            )
            .arc
        };
        let bears_a_tether = *self.bears_a_tether.get_or_init(|| {
            let held = &self.takes[0];
            arc(&self.home, &held.script, tether)
                .is_some_and(|arc| (arc.peak() - held.peak()).abs() < MIN_RISE)
        });
        let tethered = bears_a_tether.then(|| arc(home, script, tether)).flatten();
        tethered
            .into_iter()
            .chain(arc(home, script, Meddling::Nothing))
            .max_by_key(JumpArc::peak)
    }

    fn patched(&self, age: usize, edits: &[(u32, u8)]) -> Option<Probe> {
        let mut home = self.home.mark();
        home.patch(age, edits)?;
        Some(home.knowing(|_| {}))
    }

    /// The bytes of ROM that the game reads as the held jump begins, rises and turns, and that may have a part in it.
    pub(crate) fn operands(&self, name: &str) -> Option<Vec<Constant>> {
        let held = &self.takes[0];
        let arc = held.arc.as_ref()?;
        let first = takeoff(held).unwrap_or(arc.takeoff);
        let (apex, fall) = arc.plateau();
        let mut operands: Vec<Constant> = Vec::new();
        let mut ticks = vec![
            0,
            first,
            first + 1,
            first.midpoint(apex),
            apex.saturating_sub(1),
            apex,
            apex + 1,
            fall + 1,
        ];
        ticks.dedup();
        for tick in ticks {
            let mut idle = take::begin(&self.home, tick);
            idle.finish_tick();
            let line = held.ticks.get(tick)?;
            let jumping = held.replay(&self.home, tick);
            operands.extend(code::operands(
                name,
                &jumping,
                constants::buttons(&self.home, line),
                &idle,
            )?);
        }
        operands.sort_by_key(|operand| operand.offsets[0]);
        operands.dedup_by_key(|operand| operand.offsets[0]);
        Some(operands)
    }

    /// The entries of a table of steps, named `step_1` and so on in the order of the held jump. A jump that has no table
    /// gives one or two.
    pub(crate) fn steps(&self) -> Vec<Constant> {
        let held = &self.takes[0];
        let mut steps: Vec<Constant> = Vec::new();
        for tick in takeoff(held).unwrap_or(0)..held.ticks.len() {
            let line = &held.ticks[tick];
            let speed = line
                .speed
                .map(|speed| speed.1)
                .or(line.moved)
                .unwrap_or(0.0);
            let play = Play {
                sign: speed.signum(),
                ..constants::from_tick(&self.home, held, tick)
            };
            let name = format!("step_{}", steps.len() + 1);
            let step = play.constant(&name, speed.abs(), Effect::Sets, 0);
            steps.extend(
                step.filter(|step| steps.iter().all(|other| other.offsets != step.offsets)),
            );
        }
        steps
    }
}
