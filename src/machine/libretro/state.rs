//! States of a game in a libretro core. A fork costs nothing until two states go separate ways.

use std::sync::Arc;

use super::changes::Ram;
use super::link::{Link, Moment, Start, Started, Wanted};
use super::wire::{Pixels, Step};
use crate::machine::{Address, Buttons, Frame, Input, Machine, Picture, System};

/// The RetroPad's buttons in the order of their numbers.
const RETROPAD: [Buttons; 12] = [
    Buttons::B,
    Buttons::Y,
    Buttons::SELECT,
    Buttons::START,
    Buttons::UP,
    Buttons::DOWN,
    Buttons::LEFT,
    Buttons::RIGHT,
    Buttons::A,
    Buttons::X,
    Buttons::L,
    Buttons::R,
];

fn retropad(system: System, down: Buttons) -> u16 {
    let own = |button: Buttons| match (system, button) {
        (System::MegaDrive, Buttons::Y) => Buttons::A,
        (System::MegaDrive, Buttons::A) => Buttons::C,
        _ => button,
    };
    (0..)
        .zip(RETROPAD)
        .map(|(number, button)| u16::from(down.has(own(button))) << number)
        .sum()
}

#[derive(Clone)]
pub(super) struct State {
    pub link: Arc<Link>,
    system: System,
    moment: Arc<Moment>,
    /// A clone of [`Moment::waiting`].
    waiting: Option<Arc<()>>,
    /// With what was written since the moment.
    ram: Ram,
    /// What was done since the moment.
    step: Step,
    /// All its moves right and down.
    camera: [i32; 2],
    emulates_every_frame: bool,
}

impl State {
    /// After the `first` core's first frame.
    pub(super) fn new(first: Started, start: Start, system: System) -> Result<State, String> {
        let (link, moment, mut ram) = Link::new(first, start)?;
        ram.resize(system.facts().memory.len(), Arc::default());
        Ok(State {
            link: Arc::new(link),
            system,
            moment,
            waiting: None,
            ram,
            step: Step::default(),
            camera: [0; 2],
            emulates_every_frame: false,
        })
    }

    fn run(&mut self, input: Input, video: bool) -> Option<Pixels> {
        self.step.pads = input.pads.map(|pad| retropad(self.system, pad));
        self.waiting = None;
        let step = std::mem::take(&mut self.step);
        let wanted = Wanted {
            video,
            emulation: self.emulates_every_frame,
        };
        let (moment, pixels) = self.link.follow(&self.moment, step, &self.ram, wanted)?;
        for (changes, region) in moment.changes.iter().zip(&mut self.ram) {
            changes.apply(region);
        }
        if let Some((now, before)) = moment.table.as_ref().zip(self.moment.table.as_ref()) {
            let [right, down] = now.scrolled_since(before);
            self.camera = [
                self.camera[0].wrapping_add(right),
                self.camera[1].wrapping_add(down),
            ];
        }
        self.waiting = Some(moment.waiting.clone());
        self.moment = moment;
        pixels
    }
}

impl Machine for State {
    fn fork(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    /// A core asks for the pad whether or not the game does, so every frame counts as a tick.
    fn run_frame(&mut self, input: Input, frame: &mut Frame) {
        self.run(input, false);
        frame.ticked = true;
    }

    fn film(&mut self, input: Input, frame: &mut Frame) -> Picture {
        frame.ticked = true;
        self.run(input, true)
            .unwrap_or_default()
            .picture(self.system.facts().screen)
    }

    fn show_sprites(&self, frame: &mut Frame) -> bool {
        self.moment
            .table
            .as_ref()
            .map(|table| frame.show_sprites(&table.sprites, table.sprite_height, self.camera))
            .is_some()
    }

    fn reset(&mut self) {
        self.step.reset = true;
    }

    fn emulate_every_frame(&mut self) {
        self.emulates_every_frame = true;
    }

    fn memory(&self, region: usize) -> &[u8] {
        &self.ram[region]
    }

    fn poke(&mut self, address: Address, value: u8) {
        for (region, (start, ram)) in self
            .system
            .facts()
            .memory
            .iter()
            .zip(&mut self.ram)
            .enumerate()
        {
            if let Some(offset) = address
                .checked_sub(*start)
                .map(|at| at as usize)
                .filter(|&at| at < ram.len())
            {
                Arc::make_mut(ram)[offset] = value;
                self.step.writes.push((region, offset, value));
            }
        }
    }

    fn crashed(&self) -> bool {
        self.link.fault.get().is_some()
    }

    fn picture(&self) -> Picture {
        self.clone().film(Input::default(), &mut Frame::default())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rand::{Rng, SeedableRng};

    use super::super::changes::Changes;
    use super::super::link::Remote;
    use super::super::saved::Difference;
    use super::super::wire::{Ran, Run};
    use super::*;
    use crate::support::lanes;

    /// A game whose one byte of RAM depends on everything that was ever done to it.
    fn played(byte: u8, pad: u16) -> u8 {
        byte.wrapping_mul(5).wrapping_add(pad as u8 | 1)
    }

    struct Mock {
        byte: u8,
        held: Vec<u8>,
        frames: Arc<AtomicUsize>,
    }

    impl Remote for Mock {
        fn run(&mut self, run: Run) -> Result<Ran, String> {
            if let Some(difference) = run.load {
                difference.apply(&mut self.held);
                self.byte = self.held[0];
            }
            let byte = run.step.writes.last().map_or(self.byte, |write| write.2);
            self.byte = played(byte, run.step.pads[0]);
            self.frames.fetch_add(1, Ordering::Relaxed);
            Ok(showing(self.byte))
        }

        /// A state is so large that the link has to forget everything several times.
        fn save(&mut self) -> Result<Difference, String> {
            let before = std::mem::replace(&mut self.held, vec![self.byte; 1 << 16]);
            Ok(Difference::between(&before, &self.held))
        }
    }

    fn showing(byte: u8) -> Ran {
        Ran {
            changes: vec![Changes::between(&[], &[byte])],
            ..Ran::default()
        }
    }

    /// With the count of the frames that its cores have run.
    fn power_on() -> (State, Arc<AtomicUsize>) {
        let frames = Arc::<AtomicUsize>::default();
        let counted = frames.clone();
        let start = move |byte: u8| -> Started {
            (
                Box::new(Mock {
                    byte,
                    held: Vec::new(),
                    frames: counted.clone(),
                }),
                showing(byte),
            )
        };
        // A further core may power on otherwise, as one with a real-time clock does.
        let state = State::new(start(0), Box::new(move || Ok(start(9))), System::Nes);
        (state.unwrap(), frames)
    }

    #[test]
    fn forks_that_play_write_and_film_at_random_on_several_threads_each_see_their_own_game() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let play = |((mut state, mut byte), seed): ((State, u8), u64)| {
            let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
            for _ in 0..random.gen_range(0..40) {
                if random.gen_bool(0.02) {
                    byte = random.r#gen();
                    state.poke(0, byte);
                }
                let buttons = Buttons::LEFT.when(random.gen_bool(0.05));
                state.run(buttons.into(), random.gen_bool(0.02));
                byte = played(byte, retropad(System::Nes, buttons));
                assert_eq!(state.memory(0), [byte]);
            }
            (state, byte)
        };
        let mut forks = vec![(power_on().0, 0); 8];
        lanes::spread_over(3, || {
            for _ in 0..500 {
                let starts =
                    [(); 8].map(|()| (forks[random.gen_range(0..8)].clone(), random.r#gen()));
                forks = lanes::map(starts, play);
            }
        });
    }

    #[test]
    fn the_core_runs_a_frame_once_unless_it_is_to_emulate_every_one() {
        let (mut start, frames) = power_on();
        let frames_of_a_wait = |start: &State| {
            let mut state = start.clone();
            for _ in 0..100 {
                state.run(Input::default(), false);
            }
            frames.swap(0, Ordering::Relaxed)
        };
        assert_eq!([&start; 2].map(frames_of_a_wait), [100, 0]);
        start.emulate_every_frame();
        assert_eq!([&start; 2].map(frames_of_a_wait), [100, 100]);
    }

    #[test]
    fn the_mega_drives_a_b_and_c_are_the_retropads_y_b_and_a() {
        let numbers =
            [Buttons::A, Buttons::B, Buttons::C].map(|button| retropad(System::MegaDrive, button));
        assert_eq!(
            (numbers, retropad(System::Snes, Buttons::A)),
            ([1 << 1, 1 << 0, 1 << 8], 1 << 8)
        );
    }
}
