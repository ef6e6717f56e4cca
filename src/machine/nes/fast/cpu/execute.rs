//! All 256 opcodes: <https://www.nesdev.org/wiki/CPU_unofficial_opcodes>.

use super::operations::{Done, Mode, Running};
use super::sequences::Form;
use super::{BREAK, Cpu, DECIMAL, IRQ_MASK};

/// Makes `execute` and `execute_known` from one table. The compiler checks that no opcode is missing or repeated.
macro_rules! opcodes {
    (|$self:ident, $operand:ident| $registers:pat, $($table:tt)+) => {
        /// Runs an instruction. Even the CPU that isn't quick declines an opcode that halts it.
        #[inline(always)]
        pub(super) fn execute(&mut $self, code: u8, $operand: u16) -> Done {
            let $registers = *$self.cpu;
            opcodes!(match code, $self, $operand, $($table)+);
            Some(())
        }

        /// The same for a constant. Only its own arm reaches the optimiser, which is slow on copies of the whole table.
        #[inline(always)]
        pub(super) fn execute_known<const FORM: Form>(&mut $self, $operand: u16) -> Done {
            let $registers = *$self.cpu;
            opcodes!(match const { FORM as u8 }, $self, $operand, $($table)+);
            Some(())
        }
    };
    (
        match $code:expr, $self:ident, $operand:ident,
        load { $($load:ident: $($load_code:literal $load_mode:ident),+;)+ }
        modify { $($modify:ident: $($modify_code:literal $modify_mode:ident),+;)+ }
        store { $($value:ident: $($store_code:literal $store_mode:ident),+;)+ }
        $($other:pat $(if $guard:expr)? => $action:expr,)+
    ) => {
        match $code {
            $($($load_code => $self.load(Mode::$load_mode, $operand, Cpu::$load)?,)+)+
            $($($modify_code => $self.modify(Mode::$modify_mode, $operand, Cpu::$modify)?,)+)+
            $($($store_code => $self.store(Mode::$store_mode, $operand, $value)?,)+)+
            $($other $(if $guard)? => $action,)+
        }
    };
}

impl<const QUICK: bool> Running<'_, '_, QUICK> {
    opcodes! {
        |self, operand| Cpu { a, x, y, s, carry, overflow, .. },
        load {
            ora: 0x01 IndX, 0x05 Zp, 0x09 Imm, 0x0D Abs, 0x11 IndY, 0x15 ZpX, 0x19 AbsY, 0x1D AbsX;
            eor: 0x41 IndX, 0x45 Zp, 0x49 Imm, 0x4D Abs, 0x51 IndY, 0x55 ZpX, 0x59 AbsY, 0x5D AbsX;
            adc: 0x61 IndX, 0x65 Zp, 0x69 Imm, 0x6D Abs, 0x71 IndY, 0x75 ZpX, 0x79 AbsY, 0x7D AbsX;
            lda: 0xA1 IndX, 0xA5 Zp, 0xA9 Imm, 0xAD Abs, 0xB1 IndY, 0xB5 ZpX, 0xB9 AbsY, 0xBD AbsX;
            cmp: 0xC1 IndX, 0xC5 Zp, 0xC9 Imm, 0xCD Abs, 0xD1 IndY, 0xD5 ZpX, 0xD9 AbsY, 0xDD AbsX;
            sbc: 0xE1 IndX, 0xE5 Zp, 0xE9 Imm, 0xED Abs, 0xF1 IndY, 0xF5 ZpX, 0xF9 AbsY, 0xFD AbsX, 0xEB Imm;
            and: 0x21 IndX, 0x25 Zp, 0x29 Imm, 0x2D Abs, 0x31 IndY, 0x35 ZpX, 0x39 AbsY, 0x3D AbsX;
            ldx: 0xA2 Imm, 0xA6 Zp, 0xAE Abs, 0xB6 ZpY, 0xBE AbsY;
            ldy: 0xA0 Imm, 0xA4 Zp, 0xAC Abs, 0xB4 ZpX, 0xBC AbsX;
            cpx: 0xE0 Imm, 0xE4 Zp, 0xEC Abs;
            cpy: 0xC0 Imm, 0xC4 Zp, 0xCC Abs;
            bit: 0x24 Zp, 0x2C Abs;
            lax: 0xA3 IndX, 0xA7 Zp, 0xAB Imm, 0xAF Abs, 0xB3 IndY, 0xB7 ZpY, 0xBF AbsY;
            las: 0xBB AbsY;
            anc: 0x0B Imm, 0x2B Imm;
            alr: 0x4B Imm;
            arr: 0x6B Imm;
            axs: 0xCB Imm;
            xaa: 0x8B Imm;
            nop: 0x80 Imm, 0x82 Imm, 0x89 Imm, 0xC2 Imm, 0xE2 Imm, 0x04 Zp, 0x44 Zp, 0x64 Zp, 0x0C Abs, 0x14 ZpX,
                 0x34 ZpX, 0x54 ZpX, 0x74 ZpX, 0xD4 ZpX, 0xF4 ZpX, 0x1C AbsX, 0x3C AbsX, 0x5C AbsX, 0x7C AbsX,
                 0xDC AbsX, 0xFC AbsX;
        }
        modify {
            asl: 0x06 Zp, 0x0E Abs, 0x16 ZpX, 0x1E AbsX;
            rol: 0x26 Zp, 0x2E Abs, 0x36 ZpX, 0x3E AbsX;
            lsr: 0x46 Zp, 0x4E Abs, 0x56 ZpX, 0x5E AbsX;
            ror: 0x66 Zp, 0x6E Abs, 0x76 ZpX, 0x7E AbsX;
            dec: 0xC6 Zp, 0xCE Abs, 0xD6 ZpX, 0xDE AbsX;
            inc: 0xE6 Zp, 0xEE Abs, 0xF6 ZpX, 0xFE AbsX;
            slo: 0x03 IndX, 0x07 Zp, 0x0F Abs, 0x13 IndY, 0x17 ZpX, 0x1B AbsY, 0x1F AbsX;
            rla: 0x23 IndX, 0x27 Zp, 0x2F Abs, 0x33 IndY, 0x37 ZpX, 0x3B AbsY, 0x3F AbsX;
            sre: 0x43 IndX, 0x47 Zp, 0x4F Abs, 0x53 IndY, 0x57 ZpX, 0x5B AbsY, 0x5F AbsX;
            rra: 0x63 IndX, 0x67 Zp, 0x6F Abs, 0x73 IndY, 0x77 ZpX, 0x7B AbsY, 0x7F AbsX;
            dcp: 0xC3 IndX, 0xC7 Zp, 0xCF Abs, 0xD3 IndY, 0xD7 ZpX, 0xDB AbsY, 0xDF AbsX;
            isc: 0xE3 IndX, 0xE7 Zp, 0xEF Abs, 0xF3 IndY, 0xF7 ZpX, 0xFB AbsY, 0xFF AbsX;
        }
        store {
            a: 0x81 IndX, 0x85 Zp, 0x8D Abs, 0x91 IndY, 0x95 ZpX, 0x99 AbsY, 0x9D AbsX;
            x: 0x86 Zp, 0x8E Abs, 0x96 ZpY;
            y: 0x84 Zp, 0x8C Abs, 0x94 ZpX;
        }
        0x83 => self.store(Mode::IndX, operand, a & x)?,
        0x87 => self.store(Mode::Zp, operand, a & x)?,
        0x8F => self.store(Mode::Abs, operand, a & x)?,
        0x97 => self.store(Mode::ZpY, operand, a & x)?,
        0x00 | 0x93 | 0x9B | 0x9C | 0x9E | 0x9F if QUICK => return None,
        0x93 => self.store_masked(Mode::IndY, operand, a & x),
        0x9F => self.store_masked(Mode::AbsY, operand, a & x),
        0x9E => self.store_masked(Mode::AbsY, operand, x),
        0x9C => self.store_masked(Mode::AbsX, operand, y),
        0x9B => { self.cpu.s = a & x; self.store_masked(Mode::AbsY, operand, a & x) },

        0x10 => self.branch(operand, !self.cpu.negative()),
        0x30 => self.branch(operand, self.cpu.negative()),
        0x50 => self.branch(operand, !overflow),
        0x70 => self.branch(operand, overflow),
        0x90 => self.branch(operand, !carry),
        0xB0 => self.branch(operand, carry),
        0xD0 => self.branch(operand, !self.cpu.zero()),
        0xF0 => self.branch(operand, self.cpu.zero()),

        0x0A => self.implied(|cpu| cpu.a = cpu.asl(a)),
        0x2A => self.implied(|cpu| cpu.a = cpu.rol(a)),
        0x4A => self.implied(|cpu| cpu.a = cpu.lsr(a)),
        0x6A => self.implied(|cpu| cpu.a = cpu.ror(a)),
        0xE8 => self.implied(|cpu| cpu.x = cpu.inc(x)),
        0xC8 => self.implied(|cpu| cpu.y = cpu.inc(y)),
        0xCA => self.implied(|cpu| cpu.x = cpu.dec(x)),
        0x88 => self.implied(|cpu| cpu.y = cpu.dec(y)),
        0xAA => self.implied(|cpu| cpu.ldx(a)),
        0xA8 => self.implied(|cpu| cpu.ldy(a)),
        0x8A => self.implied(|cpu| cpu.lda(x)),
        0x98 => self.implied(|cpu| cpu.lda(y)),
        0xBA => self.implied(|cpu| cpu.ldx(s)),
        0x9A => self.implied(|cpu| cpu.s = x),
        0x18 => self.implied(|cpu| cpu.carry = false),
        0x38 => self.implied(|cpu| cpu.carry = true),
        0xB8 => self.implied(|cpu| cpu.overflow = false),
        0x58 => self.implied(|cpu| cpu.modes &= !IRQ_MASK),
        0x78 => self.implied(|cpu| cpu.modes |= IRQ_MASK),
        0xD8 => self.implied(|cpu| cpu.modes &= !DECIMAL),
        0xF8 => self.implied(|cpu| cpu.modes |= DECIMAL),
        0xEA | 0x1A | 0x3A | 0x5A | 0x7A | 0xDA | 0xFA => self.advance(1, 2),

        0x48 => { self.advance(1, 3); self.push(a) },
        0x08 => { self.advance(1, 3); self.push(self.cpu.flags() | BREAK) },
        0x68 => { self.advance(1, 4); let value = self.pull(); self.cpu.lda(value) },
        0x28 => { self.advance(1, 4); let flags = self.pull(); self.cpu.set_flags(flags) },
        0x4C => { self.advance(0, 3); self.jump(operand) },
        0x20 => { self.advance(2, 6); self.push_pc(); self.jump(operand) },
        0x60 => { self.advance(0, 6); let last = self.pull_address(); self.jump(last.wrapping_add(1)) },
        0x40 => {
            self.advance(0, 6);
            let (flags, address) = (self.pull(), self.pull_address());
            self.cpu.set_flags(flags);
            self.jump(address);
        },
        0x00 => { self.advance(2, 0); self.enter_handler(BREAK) },
        0x6C => {
            // The pointer's second byte comes from the same page.
            let second = operand & 0xFF00 | operand.wrapping_add(1) & 0xFF;
            let address = u16::from_le_bytes([self.read(operand)?, self.read(second)?]);
            self.advance(0, 5);
            self.jump(address);
        },
        0x02 | 0x12 | 0x22 | 0x32 | 0x42 | 0x52 | 0x62 | 0x72 | 0x92 | 0xB2 | 0xD2 | 0xF2 => return None,
    }
}
