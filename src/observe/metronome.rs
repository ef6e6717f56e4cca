//! Which frames a game skips, however far it has been played from the safe state.

use crate::machine::{Address, Buttons, Console};
use crate::model::Clock;

/// Rounds of the clock that are watched for its counter.
const ROUNDS: usize = 8;

#[derive(Clone, Copy)]
enum Sign {
    /// A skipped frame doesn't read the pad, so it needs no foreseeing.
    Unpolled,
    /// The game's own counter has this value before each. It stays right across lag and changes of room.
    Counter(Address, u8),
    /// Counting frames from this age is all there is.
    Age(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Metronome {
    pub clock: Clock,
    sign: Sign,
}

impl Metronome {
    /// `clock` counts from `start`. `busy` keeps the player moving, which upsets counters of animation.
    pub(crate) fn new(start: &Console, clock: Clock, busy: Buttons) -> Metronome {
        let (mut console, period) = (start.clone(), clock.skip_every as usize);
        let (mut memories, mut polls_anyway) = (Vec::new(), false);
        for frame in 0..period * ROUNDS {
            memories.push(console.ram().to_vec());
            polls_anyway |= console.step(busy.when(frame > period)).ticked && !clock.ticks_on(frame);
        }
        let counter = |address: usize| {
            let value = memories.get(clock.first_skip as usize)?[address];
            let foretells = |(frame, ram): (usize, &Vec<u8>)| (ram[address] == value) != clock.ticks_on(frame);
            memories
                .iter()
                .enumerate()
                .all(foretells)
                .then_some(Sign::Counter(start.hardware.memory[0] + address as Address, value))
        };
        let sign = if polls_anyway {
            (0..start.ram().len()).find_map(counter).unwrap_or(Sign::Age(start.age()))
        } else {
            Sign::Unpolled
        };
        Metronome { clock, sign }
    }

    /// Whether the next frame reads the pad and yet runs no tick.
    pub(crate) fn skips_next(self, console: &Console) -> bool {
        match self.sign {
            Sign::Unpolled => false,
            Sign::Counter(address, value) => console.peek(address) == value,
            Sign::Age(start) => !self.clock.ticks_on(console.age() - start),
        }
    }
}
