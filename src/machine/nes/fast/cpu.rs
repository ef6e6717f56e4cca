//! The 6502's registers, and the two ways to run it: <https://www.nesdev.org/wiki/CPU>.

mod actions;
mod execute;
mod operations;
mod sequences;

pub(super) use sequences::{Action, LEAVE, LONGEST_SEQUENCE, UNDECODED, longest_action};

use super::bus::Bus;
use super::program::{PAGE, Pages, Program};
use crate::machine::nes::tracer::Registers;
use operations::Running;

pub(super) mod opcode {
    pub(crate) const BRK: u8 = 0x00;
    pub(crate) const PLP: u8 = 0x28;
    pub(crate) const RTI: u8 = 0x40;
    pub(crate) const JMP: u8 = 0x4C;
    pub(crate) const CLI: u8 = 0x58;
    pub(crate) const SEI: u8 = 0x78;
    pub(crate) const DEY: u8 = 0x88;
    pub(crate) const DEX: u8 = 0xCA;
    pub(crate) const BNE: u8 = 0xD0;
    /// One of those that halt the CPU.
    pub(crate) const HALT: u8 = 0x02;

    pub(crate) const fn is_branch(code: u8) -> bool {
        code & 0x1F == 0x10
    }

    /// Bit `n` is set if the instruction writes `n` cycles before its last.
    pub(crate) fn write_cycles(code: u8) -> u8 {
        const JSR: u8 = 0x20;
        const PHP: u8 = 0x08;
        const PHA: u8 = 0x48;
        // The opcode table's rows are operations and its columns addressing modes.
        let has_address = code & 4 != 0 || code & 1 != 0 && code & 0x1D != 0x09;
        match code {
            BRK => 0b11100,
            JSR => 0b110,
            PHP | PHA => 1,
            0x80..0xA0 => has_address.into(),
            ..0x80 | 0xC0.. if has_address && code & 2 != 0 => 0b11,
            _ => 0,
        }
    }

    pub(crate) fn affects_interrupts(code: u8) -> bool {
        matches!(code, BRK | PLP | RTI | CLI | SEI)
    }
}

const IRQ_MASK: u8 = 0x04;
const DECIMAL: u8 = 0x08;
const BREAK: u8 = 0x10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cpu {
    /// Cycles done.
    pub cycle: u64,
    pub pc: u16,
    pub jammed: bool,
    a: u8,
    x: u8,
    y: u8,
    s: u8,
    /// The last result. Z is set if its low byte is 0, and N if bit 7 or 8 is set.
    nz: u16,
    carry: bool,
    overflow: bool,
    /// The I and D flags.
    modes: u8,
}

impl Default for Cpu {
    fn default() -> Cpu {
        Cpu {
            cycle: 0,
            pc: 0,
            jammed: false,
            a: 0,
            x: 0,
            y: 0,
            s: 0,
            nz: 1,
            carry: false,
            overflow: false,
            modes: 0,
        }
    }
}

impl Cpu {
    pub(super) fn reset(&mut self, bus: &Bus, program: &Program) {
        self.pc = program.pages(bus.prg_banks()).vector(0xFFFC);
        (self.s, self.jammed) = (self.s.wrapping_sub(3), false);
        self.modes |= IRQ_MASK;
        self.cycle += 7;
    }

    pub(super) fn registers(&self) -> Registers {
        Registers {
            pc: self.pc,
            data: [self.a, self.x, self.y],
            stack: self.s,
            flags: self.flags(),
        }
    }

    /// Only time has passed since `earlier`.
    pub(super) fn repeats(&self, earlier: &Cpu) -> bool {
        *self
            == Cpu {
                cycle: self.cycle,
                ..*earlier
            }
    }

    pub(super) fn masks_irq(&self) -> bool {
        self.modes & IRQ_MASK != 0
    }

    /// Runs any one instruction, from ROM or RAM, and returns its opcode.
    #[inline(never)]
    pub(super) fn step(&mut self, bus: &mut Bus, pages: &Pages) -> u8 {
        let (page, place) = (pages.page(self.pc), usize::from(self.pc) % PAGE);
        let (code, operand) = page.instruction(place).unwrap_or_else(|| {
            bus.passed_landmark |= page.is_landmark(place);
            let [code, low, high] =
                [0, 1, 2].map(|ahead| bus.peek(pages, self.pc.wrapping_add(ahead)));
            (code, u16::from_le_bytes([low, high]))
        });
        let mut running = Running::<false>::new(self, bus, pages, page, self.pc, self.cycle);
        let jammed = running.execute(code, operand).is_none();
        (self.pc, self.cycle, self.jammed) = (running.pc, running.cycle, jammed);
        code
    }

    pub(super) fn interrupt(&mut self, bus: &mut Bus, pages: &Pages) {
        let page = pages.page(self.pc);
        let mut running = Running::<false>::new(self, bus, pages, page, self.pc, self.cycle);
        running.enter_handler(0);
        (self.pc, self.cycle) = (running.pc, running.cycle);
    }

    #[inline(always)]
    fn zero(&self) -> bool {
        self.nz as u8 == 0
    }

    #[inline(always)]
    fn negative(&self) -> bool {
        self.nz & 0x180 != 0
    }

    /// <https://www.nesdev.org/wiki/Status_flags>
    #[inline(always)]
    fn flags(&self) -> u8 {
        let high = u8::from(self.negative()) << 7 | u8::from(self.overflow) << 6 | 0x20;
        high | self.modes | u8::from(self.zero()) << 1 | u8::from(self.carry)
    }

    #[inline(always)]
    fn set_flags(&mut self, flags: u8) {
        self.nz = u16::from(flags & 0x80) << 1 | u16::from(!flags & 2);
        (self.carry, self.overflow) = (flags & 1 != 0, flags & 0x40 != 0);
        self.modes = flags & (IRQ_MASK | DECIMAL);
    }
}
