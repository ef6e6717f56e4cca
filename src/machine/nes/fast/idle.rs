//! Skips the turns of a waiting loop that provably change nothing.
//!
//! There are two kinds. Decoding marks the jump that closes each short loop with no store in it. When the CPU gets there, it runs one
//! turn. If that leaves the registers as they were, every turn will, until an event or a change in what it reads.
//! Any other loop that touches only memory and the pads is found by a [`Lookout`].

use super::bus::{Bus, Reads};
use super::cpu::{Cpu, opcode};
use super::program::{PAGE, Pages};

/// In bytes. Waiting loops are a test or two.
const LONGEST_LOOP: usize = 24;

/// The length of an instruction that writes no memory and steps no index.
fn length_if_passive(code: u8) -> Option<usize> {
    match code {
        // NOP, CLC, SEC, CLV, the transfers and the shifts of A.
        0xEA | 0x18 | 0x38 | 0xB8 | 0xAA | 0xA8 | 0x8A | 0x98 | 0x0A | 0x4A => Some(1),
        // Loads, comparisons, BIT, AND and ORA.
        0xA9 | 0xA2 | 0xA0 | 0xC9 | 0xE0 | 0xC0 | 0x29 | 0x09 => Some(2),
        0xA5 | 0xA6 | 0xA4 | 0xC5 | 0xE4 | 0xC4 | 0x25 | 0x05 | 0x24 => Some(2),
        0xAD | 0xAE | 0xAC | 0xCD | 0xEC | 0xCC | 0x2D | 0x0D | 0x2C => Some(3),
        // SBC from memory, for the frames that have passed since an earlier one.
        0xE5 => Some(2),
        0xED => Some(3),
        _ => opcode::is_branch(code).then_some(2),
    }
}

/// How far before itself a branch or jump leads, within a page.
fn reach(code: u8, operand: u16, at: usize) -> Option<usize> {
    let back = match code {
        opcode::JMP => at.checked_sub(usize::from(operand) % PAGE)?,
        _ if opcode::is_branch(code) => usize::try_from(-2 - i32::from(operand as i8)).ok()?,
        _ => return None,
    };
    (back <= LONGEST_LOOP.min(at)).then_some(back)
}

pub(super) fn may_close_loop(page: &[u8], at: usize) -> bool {
    let Some(back) = reach(
        page[at],
        u16::from_le_bytes([page[at + 1], page[at + 2]]),
        at,
    ) else {
        return false;
    };
    let mut next = at - back;
    while next < at {
        let Some(length) = length_if_passive(page[next]) else {
            return false;
        };
        next += length;
    }
    next == at
}

/// The next instruction is a branch or a jump to a little before itself.
pub(super) fn is_at_loop(cpu: &Cpu, pages: &Pages) -> bool {
    let (page, place) = (pages.page(cpu.pc), usize::from(cpu.pc) % PAGE);
    reach(pages.byte(cpu.pc), page.operand(place), place).is_some()
}

/// Runs a turn of the loop that the CPU [is at](is_at_loop). If that changed nothing, returns its length in cycles.
pub(super) fn run_turn(cpu: &mut Cpu, bus: &mut Bus, pages: &Pages) -> Option<u64> {
    let before = *cpu;
    bus.reads = Reads::Memory;
    cpu.step(bus, pages);
    for _ in 0..LONGEST_LOOP {
        if cpu.pc == before.pc
            || cpu.cycle >= bus.deadline
            || length_if_passive(pages.byte(cpu.pc)).is_none()
        {
            break;
        }
        cpu.step(bus, pages);
    }
    cpu.repeats(&before).then(|| cpu.cycle - before.cycle)
}

/// Skips all the turns like the last one that end before the deadline.
pub(super) fn skip_turns(cpu: &mut Cpu, bus: &mut Bus, turn: u64) {
    cpu.cycle += bus.reads_hold_until(cpu.cycle).saturating_sub(cpu.cycle) / turn * turn;
}

/// Runs a turn of the loop that the CPU is at, then skips all it can, even while a sample plays.
pub(super) fn run_loop(cpu: &mut Cpu, bus: &mut Bus, pages: &Pages) {
    if let Some(turn) = run_turn(cpu, bus, pages) {
        if bus.reads == Reads::Memory {
            cpu.cycle = bus.wait_through_fetches(cpu.cycle, turn, cpu.masks_irq());
        }
        skip_turns(cpu, bus, turn);
    }
}

/// Now and then, sees whether the CPU comes back to the very same state, as in a menu that reads the pad over and over.
///
/// When it looks changes only the speed. A look costs more than just running, so each failure doubles the wait.
#[derive(Clone, Default)]
pub(super) struct Lookout {
    /// In cycles, both.
    next_look: u64,
    wait: u64,
}

impl Lookout {
    /// In cycles. Reading both pads three times over takes about a thousand.
    const LONGEST_TURN: u64 = 1500;
    /// Several frames, but no whole number of them.
    const LONGEST_WAIT: u64 = 250_000;
    /// For a loop to settle in.
    const SHORTEST_WAIT: u64 = 500;

    /// How much of `room`, the cycles before the next event, the CPU should run before a look.
    pub(super) fn cycles_to_run(&self, cpu: &Cpu, room: u64) -> u64 {
        let wait = self
            .next_look
            .saturating_sub(cpu.cycle)
            .max(Self::SHORTEST_WAIT);
        if wait + 2 * Self::LONGEST_TURN < room {
            wait
        } else {
            room
        }
    }

    #[inline(always)]
    pub(super) fn look_if_due(&mut self, cpu: &mut Cpu, bus: &mut Bus, pages: &Pages) {
        if cpu.cycle >= self.next_look && cpu.cycle + 2 * Self::LONGEST_TURN < bus.deadline {
            self.look(cpu, bus, pages);
        }
    }

    #[inline(never)]
    fn look(&mut self, cpu: &mut Cpu, bus: &mut Bus, pages: &Pages) {
        let (before, ram, pads) = (*cpu, bus.ram, bus.pads.clone());
        let cart_ram = bus.cart_ram().to_vec();
        let end = cpu.cycle + Self::LONGEST_TURN;
        bus.reads = Reads::Memory;
        while cpu.come_back(bus, pages, end) && bus.reads == Reads::Memory {
            if cpu.repeats(&before)
                && bus.pads == pads
                && bus.ram == ram
                && bus.cart_ram() == cart_ram
            {
                let turn = cpu.cycle - before.cycle;
                cpu.cycle += (bus.deadline - cpu.cycle) / turn * turn;
                self.wait = 0;
                return;
            }
        }
        self.wait = (2 * self.wait).clamp(Self::LONGEST_TURN, Self::LONGEST_WAIT);
        self.next_look = cpu.cycle + self.wait;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::nes::fast::Fast;
    use crate::machine::nes::{Rom, Setup};
    use crate::machine::{Frame, Input};

    /// Runs `code` over and over. It is also the handler of each interrupt.
    fn looping(code: &[u8]) -> Fast {
        let mut program = [code, &[opcode::JMP, 0x00, 0x80]].concat();
        program.resize(0x3FFA, 0);
        program.extend([0x00, 0x80].repeat(3));
        let rom = Rom::parse(&[&b"NES\x1a\x01"[..], &[0; 11], &program].concat()).unwrap();
        Fast::new(&rom, Setup::default()).unwrap()
    }

    /// The cycles that one look gains in a loop of `code`.
    fn cycles_of_a_look(code: &[u8]) -> u64 {
        let Fast {
            mut cpu,
            mut bus,
            program,
            mut lookout,
            ..
        } = looping(code);
        let pages = program.pages(bus.prg_banks());
        bus.deadline = 20_250;
        assert!(cpu.run(&mut bus, &pages, 200));
        let before = cpu.cycle;
        lookout.look_if_due(&mut cpu, &mut bus, &pages);
        cpu.cycle - before
    }

    #[test]
    fn a_loop_that_stores_what_it_reads_from_the_pad_is_skipped_and_one_that_counts_is_not() {
        let read_pad_into_ram = [0xAD, 0x16, 0x40, 0x85, 0x10];
        let count_in_ram = [0xE6, 0x10, 0xD0, 0x02, 0xE6, 0x11];
        assert!(cycles_of_a_look(&read_pad_into_ram) > 19_900);
        assert!(cycles_of_a_look(&count_in_ram) < 2000);
    }

    #[test]
    fn a_loop_that_writes_to_a_device_is_not_skipped() {
        let fill_video_memory = [0x8D, 0x07, 0x20];
        assert!(cycles_of_a_look(&fill_video_memory) < 2000);
    }

    #[test]
    fn skipping_a_loop_while_a_sample_plays_changes_nothing() {
        let set = |register: u8, value: u8| [0xA9, value, 0x8D, register, 0x40];
        let allow_interrupts_and_wait = [0x58, 0xA5, 0x10, 0x18, 0xC5, 0x10, 0xF0, 0xF9];
        // Samples that repeat, end, and end with an interrupt.
        for control in [0x4F, 0x4A, 0x0F, 0x8F] {
            let start = [
                set(0x17, 0x40),
                set(0x10, control),
                set(0x13, 2),
                set(0x15, 0x10),
            ];
            let mut skipping =
                looping(&[start.as_flattened(), &allow_interrupts_and_wait].concat());
            let mut stepping = skipping.clone();
            for _ in 0..10 {
                skipping.frame_by(Input::default(), &mut Frame::default(), Fast::run_to_event);
                stepping.frame_by(Input::default(), &mut Frame::default(), Fast::step);
                assert!(skipping.cpu == stepping.cpu, "{control:#X}");
                assert_eq!(skipping.bus.ram, stepping.bus.ram, "{control:#X}");
            }
        }
    }
}
