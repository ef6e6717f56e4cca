//! Which frames a game skips, however far it has been played from the safe state.

use crate::machine::{Buttons, Console, RAM_SIZE};
use crate::model::Clock;

/// Rounds of the clock that are watched for its counter.
const ROUNDS: usize = 8;

#[derive(Clone, Copy)]
enum Sign {
    /// A skipped frame doesn't read the pad, so it needs no foreseeing.
    Unpolled,
    /// The game's own counter has this value before each. It stays right across lag and changes of room.
    Counter(u16, u8),
    /// Counting frames from this age is all there is.
    Age(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Metronome {
    clock: Clock,
    sign: Sign,
}

impl Metronome {
    /// `clock` counts from `start`. `busy` keeps the player moving, which upsets counters of animation.
    pub(super) fn new(start: &Console, clock: Clock, busy: Buttons) -> Metronome {
        let (mut console, period) = (start.clone(), clock.skip_every as usize);
        let (mut memories, mut polls_anyway) = (Vec::new(), false);
        for frame in 0..period * ROUNDS {
            memories.push(*console.ram());
            polls_anyway |= console.step(busy.when(frame > period)).polled && !clock.ticks_on(frame);
        }
        let counter = |address: usize| {
            let value = memories.get(clock.first_skip as usize)?[address];
            let foretells = |(frame, ram): (usize, &[u8; RAM_SIZE])| (ram[address] == value) != clock.ticks_on(frame);
            memories.iter().enumerate().all(foretells).then_some(Sign::Counter(address as u16, value))
        };
        let sign = if polls_anyway {
            (0..RAM_SIZE).find_map(counter).unwrap_or(Sign::Age(start.age()))
        } else {
            Sign::Unpolled
        };
        Metronome { clock, sign }
    }

    /// Whether the next frame reads the pad and yet runs no tick.
    pub(super) fn skips_next(self, console: &Console) -> bool {
        match self.sign {
            Sign::Unpolled => false,
            Sign::Counter(address, value) => console.peek(address) == value,
            Sign::Age(start) => !self.clock.ticks_on(console.age() - start),
        }
    }

    /// The clock as it counts from `console`.
    pub(super) fn clock_at(self, console: &Console) -> Clock {
        let mut ahead = console.clone();
        let skipped = |_: &u32| self.skips_next(&ahead) || !ahead.step(Buttons::NONE).polled;
        Clock { first_skip: (0..self.clock.skip_every).find(skipped).unwrap_or(0), ..self.clock }
    }
}
