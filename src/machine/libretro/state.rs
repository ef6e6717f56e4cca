//! States of the one machine in a child. A fork costs nothing until two states go separate ways.

use std::cell::RefCell;
use std::rc::Rc;

use super::changes::Ram;
use super::link::{Ask, Link, Moment, Wanted};
use super::wire::{Pixels, Ran, Step};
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
    pub link: Rc<RefCell<Link>>,
    system: System,
    moment: Rc<Moment>,
    /// A clone of [`Moment::waiting`].
    waiting: Option<Rc<()>>,
    /// With what was written since the moment.
    ram: Ram,
    /// What was done since the moment.
    step: Step,
    /// All its moves right and down.
    camera: [i32; 2],
    emulates_every_frame: bool,
}

impl State {
    /// After the frame that gave `first`.
    pub(super) fn new(ask: Ask, system: System, first: Ran) -> State {
        let (link, moment, mut ram) = Link::new(ask, first);
        ram.resize(system.facts().memory.len(), Rc::default());
        State {
            link: Rc::new(link.into()),
            system,
            moment,
            waiting: None,
            ram,
            step: Step::default(),
            camera: [0; 2],
            emulates_every_frame: false,
        }
    }

    fn run(&mut self, input: Input, video: bool) -> Option<Pixels> {
        self.step.pads = input.pads.map(|pad| retropad(self.system, pad));
        self.waiting = None;
        let step = std::mem::take(&mut self.step);
        let wanted = Wanted {
            video,
            emulation: self.emulates_every_frame,
        };
        let mut link = self.link.borrow_mut();
        let (moment, pixels) = link.follow(&self.moment, step, &self.ram, wanted)?;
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
                Rc::make_mut(ram)[offset] = value;
                self.step.writes.push((region, offset, value));
            }
        }
    }

    fn crashed(&self) -> bool {
        self.link.borrow().fault.is_some()
    }

    fn picture(&self) -> Picture {
        self.clone().film(Input::default(), &mut Frame::default())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::{Rng, SeedableRng};

    use super::super::changes::Changes;
    use super::super::wire::Run;
    use super::*;

    /// A game whose one byte of RAM depends on everything that was ever done to it.
    fn played(byte: u8, pad: u16) -> u8 {
        byte.wrapping_mul(5).wrapping_add(pad as u8 | 1)
    }

    /// With the states that its core holds.
    fn power_on() -> (State, Rc<RefCell<HashMap<u64, u8>>>) {
        let saved = Rc::new(RefCell::new(HashMap::from([(0, 0)])));
        let (mut byte, states) = (0, saved.clone());
        let showing = |byte: u8| Ran {
            changes: vec![Changes::between(&[], &[byte])],
            // The link then has to forget everything several times.
            saved_bytes: 1 << 16,
            ..Ran::default()
        };
        let core = move |run: &Run| {
            let mut states = states.borrow_mut();
            states.retain(|slot, _| !run.forget.contains(slot));
            states.extend(run.save.map(|slot| (slot, byte)));
            byte = run.restore.map_or(byte, |slot| states[&slot]);
            byte = run.step.writes.last().map_or(byte, |write| write.2);
            byte = played(byte, run.step.pads[0]);
            Ok(showing(byte))
        };
        let state = State::new(Box::new(core), System::Nes, showing(0));
        (state, saved)
    }

    #[test]
    fn forks_that_play_write_and_film_at_random_each_see_their_own_game() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let (state, saved) = power_on();
        let mut forks = vec![(state, 0); 8];
        for _ in 0..2000 {
            let (mut state, mut byte) = forks[random.gen_range(0..8)].clone();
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
            forks[random.gen_range(0..8)] = (state, byte);
        }
        assert!(saved.borrow().len() < 500);
    }

    #[test]
    fn the_core_runs_a_frame_once_unless_it_is_to_emulate_every_one() {
        let (mut start, _) = power_on();
        let frames_of_a_wait = |start: &State| {
            let (mut state, before) = (start.clone(), start.link.borrow().frames);
            for _ in 0..100 {
                state.run(Input::default(), false);
            }
            start.link.borrow().frames - before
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
