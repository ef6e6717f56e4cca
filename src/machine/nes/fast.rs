//! The fast core: all that a game's logic can observe, and neither pixels nor sound.
//!
//! The CPU runs alone up to the next *event*: an interrupt, a sample fetch or the end of the frame. The PPU and
//! the APU catch up only when the CPU touches them. Time is the count of CPU cycles since power-on.

mod apu;
mod boards;
mod bus;
mod clock;
mod cpu;
mod idle;
mod pads;
mod ppu;
mod program;

use super::tracer::{self, Processor, Registers};
use crate::machine::trace::{Code, Detail, Trace};
use crate::machine::{Address, Frame, Input, Machine, Picture};
use std::any::Any;
use std::sync::Arc;

use super::{CART_RAM_START, EmulatorError, Rom, Setup};
use bus::Bus;
use cpu::{Cpu, opcode};
use program::{PAGE, Program};

/// The time of an event that isn't coming. It leaves room for sums.
const NEVER: u64 = u64::MAX / 64;
const LONGEST_INSTRUCTION: u64 = 8;
/// The most cycles for one [`Cpu::run`]. Stopping at arbitrary places spoils the host's prediction of branches, so this
/// is as long as the stack allows if no action's call became a jump.
const LONGEST_RUN: u64 = if cfg!(unoptimised) { 500 } else { 8000 };

#[derive(Clone)]
pub(crate) struct Fast {
    cpu: Cpu,
    bus: Bus,
    program: Arc<Program>,
    lookout: idle::Lookout,
    frozen: Vec<(Address, u8)>,
}

impl Fast {
    pub(crate) fn new(rom: &Rom, setup: Setup) -> Result<Fast, EmulatorError> {
        let (board, map) = boards::for_rom(rom)?;
        let program = Arc::new(Program::decode(rom));
        let mut fast = Fast {
            cpu: Cpu::default(),
            bus: Bus::new(rom, setup, board, map),
            program,
            lookout: idle::Lookout::default(),
            frozen: Vec::new(),
        };
        fast.cpu.reset(&fast.bus, &fast.program);
        Ok(fast)
    }

    fn frame_by(&mut self, input: Input, frame: &mut Frame, mut advance: impl FnMut(&mut Fast)) {
        self.bus.pads.hold(input.pads);
        self.bus.passed_landmark = false;
        self.bus.deadline = 0;
        let number = self.bus.ppu.frames();
        while self.bus.ppu.frames() == number && !self.cpu.jammed {
            advance(self);
        }
        frame.clone_from(self.bus.ppu.seen());
        frame.ticked = if self.program.has_landmark() {
            self.bus.passed_landmark
        } else {
            self.bus.pads.polled
        };
        if self.cpu.jammed {
            (frame.shows_sprites, frame.scroll) = (false, Default::default());
        }
    }

    fn run_to_event(&mut self) {
        self.bus.deadline = self.bus.next_event(self.cpu.masks_irq());
        if self.cpu.cycle >= self.bus.deadline {
            return self.step();
        }
        // A bank switch clears the deadline, so these pages hold until then.
        let pages = self.program.pages(self.bus.prg_banks());
        while self.cpu.cycle < self.bus.deadline {
            // The last few instructions are run one at a time.
            let room = (self.bus.deadline - self.cpu.cycle).saturating_sub(Cpu::OVERRUN);
            if room > 0 && pages.page(self.cpu.pc).is_rom() {
                let cycles = self.lookout.cycles_to_run(&self.cpu, room).min(LONGEST_RUN);
                if self.cpu.run(&mut self.bus, &pages, cycles) {
                    self.lookout
                        .look_if_due(&mut self.cpu, &mut self.bus, &pages);
                    continue;
                } else if self.bus.deadline == 0 {
                    break;
                } else if idle::is_at_loop(&self.cpu, &pages) {
                    idle::run_loop(&mut self.cpu, &mut self.bus, &pages);
                    continue;
                }
            }
            let (start, was_masked) = (self.cpu.cycle, self.cpu.masks_irq());
            let code = self.cpu.step(&mut self.bus, &pages);
            if self.bus.deadline == 0 || opcode::affects_interrupts(code) || self.cpu.jammed {
                return self.finish_step(code, start, was_masked);
            }
        }
        self.serve_events(self.cpu.masks_irq(), 0);
    }

    /// A trace needs only a few turns of a waiting loop. `turn` is the CPU at the end of the last one.
    fn skip_idle_turns(&mut self, turn: &mut Cpu) {
        const LONGEST_TURN: u64 = 80;
        let pages = self.program.pages(self.bus.prg_banks());
        let (page, place) = (pages.page(self.cpu.pc), usize::from(self.cpu.pc) % PAGE);
        if page.leaves_at(place) && !page.is_landmark(place) {
            self.bus.deadline = self
                .bus
                .next_event(self.cpu.masks_irq())
                .saturating_sub(LONGEST_TURN);
            if self.cpu.repeats(turn)
                && self.cpu.cycle - turn.cycle < LONGEST_TURN
                && self.cpu.cycle < self.bus.deadline
                && idle::is_at_loop(&self.cpu, &pages)
                && let Some(cycles) = idle::run_turn(&mut self.cpu, &mut self.bus, &pages)
            {
                idle::skip_turns(&mut self.cpu, &mut self.bus, cycles);
            }
            *turn = self.cpu;
        }
    }

    fn step(&mut self) {
        let pages = self.program.pages(self.bus.prg_banks());
        self.cpu.cycle = self.bus.copy_sprites(&pages, self.cpu.cycle);
        let (start, was_masked) = (self.cpu.cycle, self.cpu.masks_irq());
        let code = self.cpu.step(&mut self.bus, &pages);
        if self.cpu.cycle >= self.bus.deadline
            || opcode::affects_interrupts(code)
            || self.cpu.jammed
        {
            self.finish_step(code, start, was_masked);
            self.bus.deadline = self.bus.next_event(self.cpu.masks_irq());
        }
    }

    /// Looks for interrupts after an instruction: <https://www.nesdev.org/wiki/CPU_interrupts>.
    fn finish_step(&mut self, code: u8, start: u64, was_masked: bool) {
        // These change the flag after the CPU has looked for an interrupt.
        let late_flag = matches!(code, opcode::CLI | opcode::SEI | opcode::PLP);
        // A taken branch within a page doesn't look again in its extra cycle.
        let early_look = opcode::is_branch(code) && self.cpu.cycle - start == 3;
        self.cpu.cycle = self
            .bus
            .fetch_sample(self.cpu.cycle, opcode::write_cycles(code));
        if code != opcode::BRK {
            self.serve_events(
                if late_flag {
                    was_masked
                } else {
                    self.cpu.masks_irq()
                },
                early_look.into(),
            );
        } else {
            self.bus.catch_up(self.cpu.cycle);
        }
    }

    fn serve_events(&mut self, irq_masked: bool, irq_delay: u64) {
        if let Some(rewrite) = self.bus.take_rewrite() {
            Arc::make_mut(&mut self.program).rewrite(rewrite);
        }
        self.bus.catch_up(self.cpu.cycle);
        let irq = !irq_masked && self.bus.irq_at() + irq_delay < self.cpu.cycle;
        if (irq || self.bus.ppu.nmi_at < self.cpu.cycle) && !self.cpu.jammed {
            let pages = self.program.pages(self.bus.prg_banks());
            self.cpu.cycle = self.bus.copy_sprites(&pages, self.cpu.cycle);
            self.cpu.interrupt(&mut self.bus, &pages);
            self.cpu.cycle = self
                .bus
                .fetch_sample(self.cpu.cycle, opcode::write_cycles(opcode::BRK));
            self.bus.catch_up(self.cpu.cycle);
        }
    }

    /// The tiles of the first nametable, where test ROMs print their results.
    #[cfg(test)]
    pub(crate) fn first_screen(&self) -> Vec<u8> {
        (0x2000..0x23C0)
            .map(|address| self.bus.ppu.memory.name(address))
            .collect()
    }
}

impl Machine for Fast {
    fn fork(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn run_frame(&mut self, input: Input, frame: &mut Frame) {
        if self.frozen.is_empty() {
            return self.frame_by(input, frame, Fast::run_to_event);
        }
        let (frozen, mut turn) = (self.frozen.clone(), self.cpu);
        self.frame_by(input, frame, |fast| {
            for &(address, value) in &frozen {
                fast.poke(address, value);
            }
            fast.skip_idle_turns(&mut turn);
            fast.step();
        });
    }

    fn reset(&mut self) {
        // The clocks restart in their power-on phase, which recurs every ten cycles in both regions.
        self.cpu.cycle = self.cpu.cycle.next_multiple_of(10);
        self.bus.reset(self.cpu.cycle);
        self.cpu.reset(&self.bus, &self.program);
    }

    fn load_save_of(&mut self, earlier: &dyn Machine) {
        if let Some(earlier) = (earlier as &dyn Any).downcast_ref::<Fast>() {
            // It may be a flash chip.
            self.program = earlier.program.clone();
            self.bus.load_save_of(&earlier.bus);
        }
    }

    fn code(&mut self) -> Option<&mut dyn Code> {
        Some(self)
    }

    fn memory(&self, region: usize) -> &[u8] {
        if region == 0 {
            &self.bus.ram
        } else {
            self.bus.cart_ram()
        }
    }

    fn poke(&mut self, address: Address, value: u8) {
        let byte = match address.checked_sub(CART_RAM_START.into()) {
            Some(offset) => self.bus.cart_ram_mut().get_mut(offset as usize),
            None => self.bus.ram.get_mut(address as usize),
        };
        if let Some(byte) = byte {
            *byte = value;
        }
    }

    fn crashed(&self) -> bool {
        self.cpu.jammed
    }

    fn picture(&self) -> Picture {
        let mut copy = self.clone();
        copy.bus.ppu.start_painting();
        copy.run_frame(Input::default(), &mut Frame::default());
        copy.bus.ppu.take_picture()
    }
}

impl Code for Fast {
    fn trace(&mut self, inputs: &[Input], detail: Detail) -> Trace {
        tracer::trace(self, inputs, detail)
    }

    fn rom(&self, offset: u32) -> Option<u8> {
        self.program.byte(offset)
    }

    fn patch(&mut self, offset: u32, value: u8) {
        Arc::make_mut(&mut self.program).patch(offset, value);
    }

    fn freeze(&mut self, bytes: Vec<(Address, u8)>) {
        self.frozen = bytes;
    }

    fn tick_at(&mut self, offset: u32) {
        Arc::make_mut(&mut self.program).set_landmark(offset);
    }
}

impl Processor for Fast {
    fn registers(&self) -> Registers {
        self.cpu.registers()
    }

    fn peek(&self, address: u16) -> u8 {
        self.offset(address)
            .and_then(|offset| self.program.byte(offset))
            .or(self.bus.ram_at(address))
            .unwrap_or(0)
    }

    fn offset(&self, address: u16) -> Option<u32> {
        Some(self.program.offset(self.bus.prg_page(address)?, address))
    }

    fn run_watched(&mut self, input: Input, mut see: impl FnMut(&Fast)) {
        let mut turn = self.cpu;
        self.frame_by(input, &mut Frame::default(), |fast| {
            fast.skip_idle_turns(&mut turn);
            see(fast);
            fast.step();
        });
    }
}
