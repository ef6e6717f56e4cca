//! Addressing modes and the operations that instructions share.
//!
//! The access that matters is in an instruction's last cycle, so the cycles are counted all at once.
//! Everything is inlined: one call would push the registers out to memory.

use super::{Bus, Cpu, IRQ_MASK, Pages};
use crate::machine::nes::fast::NEVER;
use crate::machine::nes::fast::pads::FIRST_PAD;
use crate::machine::nes::fast::program::{PAGE, Page};

/// The CPU at work. If `QUICK`, it declines whatever would need a call, and its clock counts up to 0.
pub(super) struct Running<'a, 'bus, const QUICK: bool> {
    /// Its `pc` and `cycle` are out of date, since those below can stay in the host's registers.
    pub cpu: &'bus mut Cpu,
    pub pc: u16,
    pub cycle: u64,
    pub bus: &'bus mut Bus,
    pub pages: &'a Pages<'a>,
    /// The page that the program counter is in.
    pub page: &'a Page,
    /// Where it is in that page. Kept apart, so that the optimiser sees that it stays in bounds.
    pub place: usize,
    /// The instruction is known not to be [far](super::sequences::FAR).
    pub is_near: bool,
    pub has_jumped: bool,
}

/// `None` if an instruction was declined, which changes nothing.
pub(super) type Done = Option<()>;

/// <https://www.nesdev.org/wiki/CPU_addressing_modes>
#[derive(Clone, Copy)]
pub(super) enum Mode {
    Imm,
    Zp,
    ZpX,
    ZpY,
    Abs,
    AbsX,
    AbsY,
    IndX,
    IndY,
}

const STACK: usize = 0x100;

/// Where an instruction's operand is, and what it takes to get there.
struct Access {
    address: u16,
    bytes: u16,
    cycles: u64,
}

impl<'a, 'bus, const QUICK: bool> Running<'a, 'bus, QUICK> {
    #[inline(always)]
    pub(super) fn new(
        cpu: &'bus mut Cpu,
        bus: &'bus mut Bus,
        pages: &'a Pages,
        page: &'a Page,
        pc: u16,
        cycle: u64,
    ) -> Self {
        Running {
            cpu,
            pc,
            cycle,
            bus,
            pages,
            page,
            place: usize::from(pc) % PAGE,
            is_near: false,
            has_jumped: false,
        }
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, address: u16) {
        self.page = self.pages.page(address);
        self.jump_within_page(address);
    }

    #[inline(always)]
    fn jump_within_page(&mut self, address: u16) {
        self.pc = address;
        self.place = usize::from(address) % PAGE;
        self.has_jumped = true;
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, bytes: u16, cycles: u64) {
        self.pc = self.pc.wrapping_add(bytes);
        self.place += usize::from(bytes);
        self.cycle = self.cycle.wrapping_add(cycles);
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u16) -> Option<u8> {
        if QUICK {
            self.bus.memory(self.pages, address)
        } else {
            Some(self.bus.read(self.pages, address, self.cycle))
        }
    }

    /// The mode and the form alone say that the operand is in the console's RAM.
    #[inline(always)]
    fn is_in_ram(&self, mode: Mode) -> bool {
        match mode {
            Mode::Zp | Mode::ZpX | Mode::ZpY => true,
            Mode::Abs | Mode::AbsX | Mode::AbsY => self.is_near,
            Mode::Imm | Mode::IndX | Mode::IndY => false,
        }
    }

    #[inline(always)]
    fn pointer(&self, at: u8) -> u16 {
        u16::from_le_bytes([
            self.bus.ram[usize::from(at)],
            self.bus.ram[usize::from(at.wrapping_add(1))],
        ])
    }

    #[inline(always)]
    fn locate(&mut self, mode: Mode, operand: u16, writes: bool) -> Access {
        let (byte, Cpu { x, y, .. }) = (operand as u8, *self.cpu);
        let plain = |address, bytes, cycles| Access {
            address,
            bytes,
            cycles,
        };
        let (base, index, bytes, cycles) = match mode {
            Mode::Imm => return plain(byte.into(), 2, 2),
            Mode::Zp => return plain(byte.into(), 2, 3),
            Mode::ZpX => return plain(byte.wrapping_add(x).into(), 2, 4),
            Mode::ZpY => return plain(byte.wrapping_add(y).into(), 2, 4),
            Mode::Abs => return plain(operand, 3, 4),
            Mode::IndX => return plain(self.pointer(byte.wrapping_add(x)), 2, 6),
            Mode::AbsX => (operand, x, 3, 4),
            Mode::AbsY => (operand, y, 3, 4),
            Mode::IndY => (self.pointer(byte), y, 2, 5),
        };
        let address = base.wrapping_add(index.into());
        let extra = writes || (address ^ base) > 0xFF;
        // In the extra cycle the CPU reads with the carry not yet added, which a register can notice.
        // The quick CPU needn't check: from such a base, the full address isn't memory either, so it declines.
        if !QUICK && extra && (0x2000..0x4100).contains(&base) {
            self.bus
                .read_device(base & 0xFF00 | address & 0xFF, self.cycle + cycles);
        }
        plain(address, bytes, cycles + u64::from(extra))
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        mode: Mode,
        operand: u16,
        operation: impl FnOnce(&mut Cpu, u8),
    ) -> Done {
        let Access {
            address,
            bytes,
            cycles,
        } = self.locate(mode, operand, false);
        let value = match mode {
            Mode::Imm => address as u8,
            _ if self.is_in_ram(mode) => *self.bus.ram_mut(address),
            // An indexed read that crosses a page would touch a second device on its way.
            Mode::Abs | Mode::AbsX | Mode::AbsY if QUICK && cycles == 4 => {
                match self.bus.memory(self.pages, address) {
                    Some(value) => value,
                    None => self.bus.read_pad(address)?,
                }
            }
            _ if QUICK => self.bus.memory(self.pages, address)?,
            _ => self.bus.read(self.pages, address, self.cycle + cycles),
        };
        self.advance(bytes, cycles);
        operation(self.cpu, value);
        Some(())
    }

    #[inline(always)]
    pub(super) fn store(&mut self, mode: Mode, operand: u16, value: u8) -> Done {
        let Access {
            address,
            bytes,
            cycles,
        } = self.locate(mode, operand, true);
        if self.is_in_ram(mode) {
            *self.bus.ram_mut(address) = value;
        } else if QUICK {
            match self.bus.memory_mut(address) {
                Some(byte) => *byte = value,
                None if matches!(mode, Mode::Abs) && address == FIRST_PAD => {
                    self.bus.pads.write(value)
                }
                None => return None,
            }
        } else {
            self.bus
                .write(self.pages, address, value, self.cycle + cycles);
        }
        self.advance(bytes, cycles);
        Some(())
    }

    #[inline(always)]
    pub(super) fn modify(
        &mut self,
        mode: Mode,
        operand: u16,
        operation: impl FnOnce(&mut Cpu, u8) -> u8,
    ) -> Done {
        let Access {
            address,
            bytes,
            cycles,
        } = self.locate(mode, operand, true);
        if QUICK {
            let byte = if self.is_in_ram(mode) {
                self.bus.ram_mut(address)
            } else {
                self.bus.memory_mut(address)?
            };
            *byte = operation(self.cpu, *byte);
        } else {
            let cycle = self.cycle + cycles;
            let old = self.bus.read(self.pages, address, cycle);
            // The CPU writes the old value back while it computes the new one.
            self.bus.write(self.pages, address, old, cycle + 1);
            self.bus
                .write(self.pages, address, operation(self.cpu, old), cycle + 2);
        }
        self.advance(bytes, cycles + 2);
        Some(())
    }

    /// SHA, SHX, SHY and TAS, whose value and address get mixed.
    #[inline(always)]
    pub(super) fn store_masked(&mut self, mode: Mode, operand: u16, value: u8) {
        let index = if matches!(mode, Mode::AbsX) {
            self.cpu.x
        } else {
            self.cpu.y
        };
        let Access {
            address,
            bytes,
            cycles,
        } = self.locate(mode, operand, true);
        self.advance(bytes, cycles);
        let [low, high] = address.to_le_bytes();
        let crossed = low < index;
        let value = value & high.wrapping_add(u8::from(!crossed));
        let address = u16::from_le_bytes([low, if crossed { value } else { high }]);
        self.bus.write(self.pages, address, value, self.cycle);
    }

    #[inline(always)]
    pub(super) fn implied(&mut self, operation: impl FnOnce(&mut Cpu)) {
        self.advance(1, 2);
        operation(self.cpu);
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, operand: u16, taken: bool) {
        self.advance(2, 2);
        if taken {
            let from = self.pc;
            let to = from.wrapping_add_signed((operand as i8).into());
            if self.is_near || (from ^ to) <= 0xFF {
                self.advance(0, 1);
                self.jump_within_page(to);
            } else {
                self.advance(0, 2);
                self.jump(to);
            }
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u8) {
        self.bus.ram[STACK + usize::from(self.cpu.s)] = value;
        self.cpu.s = self.cpu.s.wrapping_sub(1);
    }

    #[inline(always)]
    pub(super) fn pull(&mut self) -> u8 {
        self.cpu.s = self.cpu.s.wrapping_add(1);
        self.bus.ram[STACK + usize::from(self.cpu.s)]
    }

    #[inline(always)]
    pub(super) fn push_pc(&mut self) {
        self.push((self.pc >> 8) as u8);
        self.push(self.pc as u8);
    }

    #[inline(always)]
    pub(super) fn pull_address(&mut self) -> u16 {
        u16::from_le_bytes([self.pull(), self.pull()])
    }

    /// An NMI that comes in the first four cycles takes over a BRK or an IRQ.
    #[inline(always)]
    pub(super) fn enter_handler(&mut self, break_flag: u8) {
        self.push_pc();
        self.push(self.cpu.flags() | break_flag);
        self.cpu.modes |= IRQ_MASK;
        self.bus.catch_up(self.cycle + 4);
        let nmi = self.bus.ppu.nmi_at <= self.cycle + 4;
        if nmi {
            self.bus.ppu.nmi_at = NEVER;
        }
        let vector = if nmi { 0xFFFA } else { 0xFFFE };
        self.pc = self.pages.vector(vector);
        self.advance(0, 7);
    }
}

/// Declares methods that are all inlined.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

// Named as in <https://www.nesdev.org/wiki/Instruction_reference>
// and <https://www.nesdev.org/wiki/Programming_with_unofficial_opcodes>.
impl Cpu {
    inlined! {
        pub(super) fn result(&mut self, value: u8) -> u8 { self.nz = value.into(); value }
        pub(super) fn nop(&mut self, _: u8) {}
        pub(super) fn lda(&mut self, value: u8) { self.a = self.result(value) }
        pub(super) fn ldx(&mut self, value: u8) { self.x = self.result(value) }
        pub(super) fn ldy(&mut self, value: u8) { self.y = self.result(value) }
        pub(super) fn ora(&mut self, value: u8) { self.lda(self.a | value) }
        pub(super) fn and(&mut self, value: u8) { self.lda(self.a & value) }
        pub(super) fn eor(&mut self, value: u8) { self.lda(self.a ^ value) }
        pub(super) fn adc(&mut self, value: u8) {
            let sum = u16::from(self.a) + u16::from(value) + u16::from(self.carry);
            self.overflow = (self.a ^ sum as u8) & (value ^ sum as u8) & 0x80 != 0;
            self.carry = sum > 0xFF;
            self.lda(sum as u8);
        }
        pub(super) fn sbc(&mut self, value: u8) { self.adc(!value) }
        fn compare(&mut self, register: u8, value: u8) -> u8 {
            self.carry = register >= value;
            self.result(register.wrapping_sub(value))
        }
        pub(super) fn cmp(&mut self, value: u8) { self.compare(self.a, value); }
        pub(super) fn cpx(&mut self, value: u8) { self.compare(self.x, value); }
        pub(super) fn cpy(&mut self, value: u8) { self.compare(self.y, value); }
        pub(super) fn bit(&mut self, value: u8) {
            self.nz = u16::from(value & 0x80) << 1 | u16::from(value & self.a);
            self.overflow = value & 0x40 != 0;
        }
        fn shifted(&mut self, value: u8, out: u8) -> u8 { self.carry = out != 0; self.result(value) }
        pub(super) fn asl(&mut self, value: u8) -> u8 { self.shifted(value << 1, value >> 7) }
        pub(super) fn lsr(&mut self, value: u8) -> u8 { self.shifted(value >> 1, value & 1) }
        pub(super) fn rol(&mut self, value: u8) -> u8 { self.shifted(value << 1 | u8::from(self.carry), value >> 7) }
        pub(super) fn ror(&mut self, value: u8) -> u8 { self.shifted(value >> 1 | u8::from(self.carry) << 7, value & 1) }
        pub(super) fn inc(&mut self, value: u8) -> u8 { self.result(value.wrapping_add(1)) }
        pub(super) fn dec(&mut self, value: u8) -> u8 { self.result(value.wrapping_sub(1)) }

        pub(super) fn slo(&mut self, value: u8) -> u8 { let new = self.asl(value); self.ora(new); new }
        pub(super) fn rla(&mut self, value: u8) -> u8 { let new = self.rol(value); self.and(new); new }
        pub(super) fn sre(&mut self, value: u8) -> u8 { let new = self.lsr(value); self.eor(new); new }
        pub(super) fn rra(&mut self, value: u8) -> u8 { let new = self.ror(value); self.adc(new); new }
        pub(super) fn dcp(&mut self, value: u8) -> u8 { let new = self.dec(value); self.cmp(new); new }
        pub(super) fn isc(&mut self, value: u8) -> u8 { let new = self.inc(value); self.sbc(new); new }
        pub(super) fn lax(&mut self, value: u8) { self.lda(value); self.x = value }
        pub(super) fn las(&mut self, value: u8) { self.s &= value; self.lax(self.s) }
        pub(super) fn anc(&mut self, value: u8) { self.and(value); self.carry = self.negative() }
        pub(super) fn alr(&mut self, value: u8) { self.a = self.lsr(self.a & value) }
        pub(super) fn arr(&mut self, value: u8) {
            self.a = self.ror(self.a & value);
            (self.carry, self.overflow) = (self.a & 0x40 != 0, (self.a ^ self.a << 1) & 0x40 != 0);
        }
        pub(super) fn axs(&mut self, value: u8) { self.x = self.compare(self.a & self.x, value) }
        pub(super) fn xaa(&mut self, value: u8) { self.lda((self.a | 0xEE) & self.x & value) }
    }
}
