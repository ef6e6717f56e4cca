//! Changing the game under a probe: its variables, its place, and its ROM.

use super::Probe;
use crate::machine::{Address, Buttons};
use crate::observe::ram::{Axis, Variable};

impl Probe {
    /// From now on, the player is put back between `low` and `high` before each tick, by writes to the position. The log
    /// goes on as if nothing had been written, so it shows a fall with no floor or a run with no wall. Only whole pixels
    /// are written, which leaves the game's fraction alone.
    ///
    /// `None` if RAM holds no position to write.
    pub(crate) fn tether(&mut self, axis: Axis, low: f64, high: f64) -> Option<()> {
        self.subject.coordinate(axis).position.as_ref()?;
        self.tethers[axis as usize] = Some((low, high));
        Some(())
    }

    /// Tethers the player where they are on this axis, and takes their speed along it.
    pub(crate) fn pin(&mut self, axis: Axis) -> Option<()> {
        let place = self.now().place(axis);
        self.set_speed(axis, 0.0);
        self.tether(axis, place, place)
    }

    /// Ends the tether, after its last pull.
    pub(crate) fn release(&mut self, axis: Axis) {
        self.pull();
        self.tethers[axis as usize] = None;
    }

    /// Tethers x if two more steps like the last would leave this stretch of ground. `None` if that can't be done.
    pub(crate) fn keep_within(&mut self, (left, right): (f64, f64)) -> Option<()> {
        let step = self.now().x - self.log[self.ticks().saturating_sub(1)].x;
        let place = self.now().place(Axis::X);
        let reach = 2.0 * step;
        let stays_at = match step {
            _ if step > 0.0 && place + reach > right => (right - reach).max(left),
            _ if step < 0.0 && place + reach < left => (left - reach).min(right),
            _ => return Some(()),
        };
        self.put(Axis::X, stays_at, stays_at)
    }

    /// As `tether`, but only once and now. The player goes on freely from there.
    pub(crate) fn put(&mut self, axis: Axis, low: f64, high: f64) -> Option<()> {
        self.tether(axis, low, high)?;
        self.release(axis);
        Some(())
    }

    pub(crate) fn is_tethered(&self, axis: Axis) -> bool {
        self.tethers[axis as usize].is_some()
    }

    /// Makes the tethers' writes for the next tick now.
    pub(crate) fn pull(&mut self) {
        for axis in [Axis::X, Axis::Y] {
            if let Some((low, high)) = self.tethers[axis as usize] {
                let now = self.now();
                let free = now.along(axis).floor();
                let wanted = free.min(high.floor()).max(low.floor()) - free;
                self.shift(axis, wanted - now.written[axis as usize]);
            }
        }
    }

    /// Moves the player by a write, which the log records as `written`. `None` if RAM holds no position.
    pub(crate) fn shift(&mut self, axis: Axis, pixels: f64) -> Option<()> {
        let subject = self.subject.clone();
        let position = subject.coordinate(axis).position.as_ref()?;
        if pixels != 0.0 {
            self.add(position, pixels);
            self.log.last_mut()?.written[axis as usize] += pixels;
        }
        Some(())
    }

    /// Writes to RAM. The log shows only its effect on later ticks.
    pub(crate) fn add(&mut self, variable: &Variable, pixels: f64) {
        // A write in the middle of a tick could be lost.
        self.finish_tick();
        variable.add(&mut self.console, pixels);
        self.meddled = true;
    }

    /// Plays some ticks with these bytes of RAM held at these values. That is the only write that shows in a variable
    /// which the game works out afresh on each tick. `None` if the machine can't.
    pub(crate) fn hold_frozen(
        &mut self,
        bytes: &[(Address, u8)],
        buttons: Buttons,
        ticks: usize,
    ) -> Option<()> {
        self.finish_tick();
        self.console.code()?.freeze(bytes.to_vec());
        self.meddled = true;
        self.hold(buttons, ticks);
        self.finish_tick();
        self.console.code()?.freeze(Vec::new());
        Some(())
    }

    /// `None` if there is no variable to write.
    pub(crate) fn set_speed(&mut self, axis: Axis, to: f64) -> Option<()> {
        let subject = self.subject.clone();
        let speed = if axis == Axis::Y {
            &subject.y
        } else {
            &subject.x
        }
        .speed
        .as_ref()?;
        self.finish_tick();
        self.add(speed, to - speed.signed(&self.console));
        if axis == Axis::X {
            self.log.last_mut()?.pace = to;
        }
        Some(())
    }

    /// Changes bytes of the ROM, as if they had been so since the game's `age`. `None` if the machine can't.
    pub(crate) fn patch(&mut self, age: usize, edits: &[(u32, u8)]) -> Option<()> {
        let mut later = Vec::new();
        if age < self.console.age() {
            later = self.console.history();
            self.console = self.console.restarted();
            for input in later.drain(..age) {
                self.console.play(input);
            }
        }
        let code = self.console.code()?;
        self.subject
            .landmark
            .into_iter()
            .filter(|_| !later.is_empty())
            .for_each(|offset| code.tick_at(offset));
        edits
            .iter()
            .for_each(|&(offset, value)| code.patch(offset, value));
        for input in later {
            self.console.play(input);
        }
        self.meddled = true;
        Some(())
    }
}
