//! The official instructions that have an operand, by the bits of their opcodes:
//! <https://www.nesdev.org/wiki/CPU_unofficial_opcodes>.

use std::sync::LazyLock;

use tetanes_core::cpu::Cpu;
use tetanes_core::cpu::instr::AddrMode;

use super::{A, X, Y};
use crate::machine::trace::Instruction;
use crate::support::operator::Operator;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    /// These three have a register.
    Load(usize),
    Store(usize),
    Compare(usize),
    Logic(Operator),
    Add,
    Subtract,
    Bit,
    Shift {
        left: bool,
        rotates: bool,
    },
    Count(Operator),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    None,
    Immediate,
    Zero,
    ZeroX,
    ZeroY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    PointerX,
    PointerY,
}

/// An opcode is `aaabbbcc`: `cc` is its group, `aaa` its operation, and `bbb` its mode.
fn decode(opcode: u8) -> (Name, Mode) {
    use {Mode::*, Name::*};
    let (operation, column) = (usize::from(opcode >> 5), usize::from(opcode >> 2 & 7));
    let by_y = matches!(operation, 4 | 5);
    match (opcode & 3, operation, column) {
        (1, ..) if opcode != 0x89 => {
            let logic = [Operator::Or, Operator::And, Operator::Xor].map(Logic);
            let names = [
                logic[0],
                logic[1],
                logic[2],
                Add,
                Store(A),
                Load(A),
                Compare(A),
                Subtract,
            ];
            (
                names[operation],
                [
                    PointerX, Zero, Immediate, Absolute, PointerY, ZeroX, AbsoluteY, AbsoluteX,
                ][column],
            )
        }
        (2, _, 1 | 3 | 5 | 7) | (2, 0..=3, 2) | (2, 5, 0) if opcode != 0x9E => {
            let shift = Shift {
                left: operation < 2,
                rotates: operation & 1 == 1,
            };
            let names = [
                shift,
                shift,
                shift,
                shift,
                Store(X),
                Load(X),
                Count(Operator::Subtract),
                Count(Operator::Add),
            ];
            let [zero, absolute] = if by_y {
                [ZeroY, AbsoluteY]
            } else {
                [ZeroX, AbsoluteX]
            };
            (
                names[operation],
                [Immediate, Zero, None, Absolute, None, zero, None, absolute][column],
            )
        }
        (0, 1 | 4.., 1 | 3) | (0, 5.., 0) | (0, 4 | 5, 5) | (0, 5, 7) => {
            let names = [
                Other,
                Bit,
                Other,
                Other,
                Store(Y),
                Load(Y),
                Compare(Y),
                Compare(X),
            ];
            (
                names[operation],
                [
                    Immediate, Zero, None, Absolute, None, ZeroX, None, AbsoluteX,
                ][column],
            )
        }
        _ => (Other, None),
    }
}

/// By opcode.
pub(super) static DECODED: LazyLock<[(Name, Mode); 256]> =
    LazyLock::new(|| std::array::from_fn(|opcode| decode(opcode as u8)));

/// With its address, such as `$C123: LDA #$B0`.
pub(super) fn spell(instruction: &Instruction) -> String {
    let [opcode, low, high] = instruction.bytes;
    let known = Cpu::INSTR_REF[usize::from(opcode)];
    let (byte, word) = (format!("${low:02X}"), format!("${high:02X}{low:02X}"));
    let next = (instruction.address as u16).wrapping_add(2);
    let operand = match known.addr_mode {
        AddrMode::ACC | AddrMode::IMP => String::new(),
        AddrMode::IMM => format!(" #{byte}"),
        AddrMode::REL => format!(" ${:04X}", next.wrapping_add_signed((low as i8).into())),
        AddrMode::ZP0 => format!(" {byte}"),
        AddrMode::ZPX => format!(" {byte},X"),
        AddrMode::ZPY => format!(" {byte},Y"),
        AddrMode::ABS | AddrMode::OTH => format!(" {word}"),
        AddrMode::ABX | AddrMode::ABXW => format!(" {word},X"),
        AddrMode::ABY | AddrMode::ABYW => format!(" {word},Y"),
        AddrMode::IND => format!(" ({word})"),
        AddrMode::IDX => format!(" ({byte},X)"),
        AddrMode::IDY | AddrMode::IDYW => format!(" ({byte}),Y"),
    };
    format!("${:04X}: {:?}{operand}", instruction.address, known.instr)
}
