//! What has been played, and the way back to any frame of it.

use std::collections::BTreeMap;

use crate::machine::{Buttons, Console, Input, Picture};

/// Frames between the saved states that are near the present. A step back replays up to this many.
const SPACING: usize = 8;
/// This bounds the memory: a libretro core's state can be 1 MB.
const MOST_STATES: usize = 64;

pub(super) struct Timeline {
    pub console: Console,
    /// From power-on. After a rewind it goes on past the present, until something else is played.
    inputs: Vec<Input>,
    /// By frame. Frame 0 is always there.
    states: BTreeMap<usize, Console>,
    pub picture: Picture,
}

impl Timeline {
    /// At power-on, with `inputs` ahead.
    pub(super) fn new(console: Console, inputs: Vec<Input>) -> Timeline {
        Timeline {
            picture: console.picture(),
            states: BTreeMap::from([(0, console.clone())]),
            console,
            inputs,
        }
    }

    pub(super) fn past(&self) -> &[Input] {
        &self.inputs[..self.console.age()]
    }

    pub(super) fn end(&self) -> usize {
        self.inputs.len()
    }

    /// Plays on from the present, in place of whatever followed it.
    pub(super) fn play(&mut self, buttons: Buttons, frames: usize) {
        let now = self.console.age();
        self.states.retain(|&frame, _| frame <= now);
        self.inputs.truncate(now);
        self.inputs.resize(now + frames, buttons.into());
        self.seek(self.end());
    }

    pub(super) fn seek(&mut self, frame: usize) {
        let frame = frame.min(self.end());
        if frame == self.console.age() {
            return;
        }
        // A frame has to be run for its picture.
        let before = frame.saturating_sub(1);
        let (&saved, state) = self
            .states
            .range(..=before)
            .next_back()
            .expect("frame 0 is kept");
        if !(saved..=before).contains(&self.console.age()) {
            self.console = state.clone();
        }
        while self.console.age() < before {
            self.console.play(self.inputs[self.console.age()]);
            self.save();
        }
        self.picture = if frame == 0 {
            self.console.picture()
        } else {
            self.console.film(self.inputs[before])
        };
        self.save();
    }

    /// Keeps the present if it is due. The gaps between states grow with their distance from it, so a rewind replays
    /// a small share of the way that it goes.
    fn save(&mut self) {
        let now = self.console.age();
        if !now.is_multiple_of(SPACING) {
            return;
        }
        self.states.insert(now, self.console.clone());
        if self.states.len() > MOST_STATES {
            let frames: Vec<usize> = self.states.keys().copied().collect();
            let loss =
                |three: &[usize]| (three[2] - three[0]) as f64 / three[1].abs_diff(now) as f64;
            let least = frames.windows(3).min_by(|a, b| loss(a).total_cmp(&loss(b)));
            self.states.remove(&least.expect("there are over three")[1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::machine::fake;

    /// Its RAM is a hash of all that was pressed.
    fn power_on() -> Console {
        fake::power_on(|ram, buttons| {
            *ram = (u128::from_le_bytes(*ram)
                .wrapping_mul(1_000_003)
                .wrapping_add(1 + u128::from(buttons.0)))
            .to_le_bytes();
            true
        })
    }

    #[test]
    fn any_mix_of_play_and_rewinding_ends_where_its_input_alone_would() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut expected = vec![
            Input {
                reset: true,
                ..Input::default()
            };
            2
        ];
        let mut timeline = Timeline::new(power_on(), expected.clone());
        for _ in 0..400 {
            let now = timeline.console.age();
            if random.gen_bool(0.6) {
                let (buttons, frames) =
                    (Buttons(random.gen_range(0..256)), random.gen_range(1..60));
                timeline.play(buttons, frames);
                expected.splice(now.., vec![buttons.into(); frames]);
            } else {
                let frame = (now + 40).saturating_sub(random.gen_range(0..110));
                timeline.seek(frame);
                assert_eq!(timeline.console.age(), frame.min(expected.len()));
            }
            let mut alone = power_on();
            for &input in &expected[..timeline.console.age()] {
                alone.play(input);
            }
            assert_eq!(
                (timeline.console.ram(), timeline.past()),
                (alone.ram(), &alone.history()[..])
            );
        }
        assert!(timeline.end() > SPACING * MOST_STATES, "no state had to go");
    }

    #[test]
    fn an_hour_keeps_few_states_and_a_rewind_replays_less_than_it_undoes() {
        const HOUR: usize = 216_000;
        let mut timeline = Timeline::new(power_on(), Vec::new());
        timeline.play(Buttons::A, HOUR);
        for back in [1, 10, 600, 30_000, HOUR] {
            let (from, before) = (timeline.console.age(), crate::support::lanes::frames_run());
            timeline.seek(HOUR - back);
            let replayed = (crate::support::lanes::frames_run() - before) as usize;
            assert!(
                replayed <= SPACING.max((from + back - HOUR) / 2),
                "{replayed} frames to go back {back}"
            );
            assert!(timeline.states.len() <= MOST_STATES);
        }
    }
}
