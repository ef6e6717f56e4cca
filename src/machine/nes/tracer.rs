//! Follows a 6502 one instruction at a time, and notes where each value comes from.
//!
//! It works out each official instruction's results itself. Wherever the processor then holds something else, after
//! a device, an interrupt or an unofficial opcode, it takes that as given.

mod opcodes;

use rustc_hash::FxHashMap;

use super::{CART_RAM_START, RAM_SIZE};
use crate::machine::trace::{Branch, Detail, Id, Instruction, Origin, Trace, Value};
use crate::machine::{Buttons, Input, Sprite};
use crate::support::operator::Operator::{
    self, Add, And, AtLeast, Equal, Or, ShiftLeft, ShiftRight, Subtract, Xor,
};
use opcodes::{Mode, Name};

#[derive(Clone, Copy)]
pub(super) struct Registers {
    pub pc: u16,
    /// A, X and Y.
    pub data: [u8; 3],
    pub stack: u8,
    pub flags: u8,
}

/// A core between two instructions.
pub(super) trait Processor {
    fn registers(&self) -> Registers;
    /// Reads with no side effect.
    fn peek(&self, address: u16) -> u8;
    /// Where in the ROM file an address now leads.
    fn offset(&self, address: u16) -> Option<u32>;
    /// Runs a frame, and calls `see` before each instruction.
    fn run_watched(&mut self, input: Input, see: impl FnMut(&Self));
}

const A: usize = 0;
const X: usize = 1;
const Y: usize = 2;
const UNREAD: Id = Id::MAX;
const STACK: u16 = 0x100;

/// The values that the flags come from. Z and N are only worked out for a branch.
#[derive(Clone, Copy, Default)]
struct Flags {
    carry: Id,
    zero_if: Id,
    negative_if: Id,
    /// V is set if the first two have one sign and the third has the other.
    overflow_if: [Id; 3],
}

struct Tracer {
    trace: Trace,
    data: [Id; 3],
    flags: Flags,
    /// By address, up to the end of cartridge RAM.
    memory: Vec<Id>,
    /// The flags that were pushed, by the stack pointer.
    pushed: FxHashMap<u8, Flags>,
    /// Where the last instruction left the stack pointer. An interrupt lowers it by 3.
    stack: u8,
    pad: Buttons,
    pad_reads: u8,
}

pub(super) fn trace(core: &mut impl Processor, inputs: &[Input], detail: Detail) -> Trace {
    // A byte that is simply given is its own id.
    let values = (0..256)
        .map(|number| Value {
            number,
            origin: Origin::Given,
            varies: false,
            instruction: 0,
        })
        .collect();
    let mut tracer = Tracer {
        trace: Trace {
            values,
            instructions: Vec::new(),
            frames: Vec::new(),
            branches: Vec::new(),
            written: FxHashMap::default(),
            sprites: Vec::new(),
            spell: opcodes::spell,
            bank: |offset| offset.saturating_sub(super::header::SIZE as u32) / 0x4000,
        },
        data: [0; 3],
        flags: Flags::default(),
        memory: vec![UNREAD; if detail == Detail::Values { 0x8000 } else { 0 }],
        pushed: FxHashMap::default(),
        stack: core.registers().stack,
        pad: Buttons::NONE,
        pad_reads: 0,
    };
    for &input in inputs {
        tracer.pad = input.pads[0];
        tracer
            .trace
            .frames
            .push(tracer.trace.instructions.len() as u32);
        core.run_watched(input, |core| {
            let registers = core.registers();
            let bytes = if detail == Detail::Values {
                [0, 1, 2].map(|at| core.peek(registers.pc.wrapping_add(at)))
            } else {
                [0; 3]
            };
            let instruction = Instruction {
                offset: core.offset(registers.pc),
                address: registers.pc.into(),
                bytes,
                depth: !registers.stack,
            };
            tracer.trace.instructions.push(instruction);
            if detail == Detail::Values {
                tracer.catch_up(registers);
                tracer.execute(core, registers.pc, bytes);
            }
        });
    }
    let Tracer {
        mut trace, memory, ..
    } = tracer;
    let is_written =
        |&(_, id): &(u32, Id)| id != UNREAD && !matches!(trace[id].origin, Origin::Ram(_));
    trace.written = (0..).zip(memory).filter(is_written).collect();
    trace
}

impl Tracer {
    fn number(&self, id: Id) -> i32 {
        self.trace[id].number
    }

    fn value(&mut self, number: i32, origin: Origin, varies: bool) -> Id {
        let instruction = self.trace.instructions.len() as u32 - 1;
        self.trace.values.push(Value {
            number,
            origin,
            varies,
            instruction,
        });
        self.trace.values.len() as Id - 1
    }

    fn given(&mut self, number: i32) -> Id {
        if (0..256).contains(&number) {
            number as Id
        } else {
            self.value(number, Origin::Given, false)
        }
    }

    fn compute(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let (a, b) = (self.trace[left], self.trace[right]);
        let number = operator.apply(a.number, b.number);
        match (a.origin, b.origin) {
            (Origin::Given, Origin::Given) => self.given(number),
            _ if right == 0 && matches!(operator, Add | Subtract | Or) => left,
            _ => self.value(
                number,
                Origin::Computed(operator, left, right),
                a.varies || b.varies,
            ),
        }
    }

    fn catch_up(&mut self, real: Registers) {
        if real.stack == self.stack.wrapping_sub(3) {
            self.pushed.insert(real.stack.wrapping_add(1), self.flags);
        }
        self.stack = real.stack;
        for register in [A, X, Y] {
            if self.number(self.data[register]) != i32::from(real.data[register]) {
                self.data[register] = real.data[register].into();
            }
        }
        let is_set = |bit: u8| real.flags & bit != 0;
        if (self.number(self.flags.carry) != 0) != is_set(0x01) {
            self.flags.carry = is_set(0x01).into();
        }
        if (self.number(self.flags.zero_if) == 0) != is_set(0x02) {
            self.flags.zero_if = (!is_set(0x02)).into();
        }
        if (self.number(self.flags.negative_if) >= 0x80) != is_set(0x80) {
            self.flags.negative_if = (real.flags & 0x80).into();
        }
        let [a, b, sum] = self.flags.overflow_if.map(|id| self.number(id));
        if ((a ^ sum) & (b ^ sum) & 0x80 != 0) != is_set(0x40) {
            self.flags.overflow_if = [0, 0, Id::from(real.flags & 0x40) << 1];
        }
    }

    /// The address's own, where RAM has mirrors.
    fn cell(core: &impl Processor, address: u16) -> Option<usize> {
        match address {
            ..0x2000 => Some(usize::from(address) % RAM_SIZE),
            CART_RAM_START..0x8000 if core.offset(address).is_none() => Some(address.into()),
            _ => None,
        }
    }

    fn read(&mut self, core: &impl Processor, address: u16, chosen_by: Option<Id>) -> Id {
        if let Some(cell) = Tracer::cell(core, address) {
            let number = core.peek(address).into();
            if self.memory[cell] == UNREAD {
                self.memory[cell] = self.value(number, Origin::Ram(cell as u32), true);
            }
            return if self.number(self.memory[cell]) == number {
                self.memory[cell]
            } else {
                number as Id
            };
        } else if let Some(offset) = core.offset(address) {
            let chosen_by = chosen_by.filter(|&id| self.trace[id].varies);
            let origin = Origin::Rom {
                offset,
                address: address.into(),
                chosen_by,
            };
            return self.value(core.peek(address).into(), origin, chosen_by.is_some());
        } else if address == 0x4016 && self.pad_reads < 8 {
            let button = Buttons(1 << self.pad_reads);
            self.pad_reads += 1;
            let bit = self.value(self.pad.has(button).into(), Origin::Button(button), true);
            return self.compute(Or, bit, 0x40);
        }
        0
    }

    fn write(&mut self, core: &impl Processor, address: u16, id: Id) {
        let Value { number, varies, .. } = self.trace[id];
        if let Some(cell) = Tracer::cell(core, address) {
            self.memory[cell] = self.value(number, Origin::Stored(cell as u32, id), varies);
        } else if address == 0x4016 {
            self.pad_reads = 0;
        } else if address == 0x4014 {
            let entry = |sprite: u16| {
                let ids = [0, 1, 2, 3]
                    .map(|at| self.read(core, (number as u16) << 8 | sprite << 2 | at, None));
                (
                    Sprite::from_oam(&ids.map(|id| self.number(id) as u8)),
                    [ids[3], ids[0]],
                )
            };
            self.trace.sprites = (0..64).map(entry).collect();
        }
    }

    fn word(&mut self, low: Id, high: Id) -> Id {
        let high = self.compute(ShiftLeft, high, 8);
        self.compute(Add, low, high)
    }

    fn pointer(&mut self, core: &impl Processor, at: u16) -> Id {
        let [low, high] = [at, at & 0xFF00 | at.wrapping_add(1) & 0xFF]
            .map(|address| self.read(core, address, None));
        self.word(low, high)
    }

    /// The operand's address, and the value that it is, where that may matter.
    fn locate(
        &mut self,
        core: &impl Processor,
        pc: u16,
        mode: Mode,
        operand: u16,
    ) -> (u16, Option<Id>) {
        let (byte, [_, x, y]) = (operand as u8, self.data.map(|id| self.number(id) as u8));
        let (base, index) = match mode {
            Mode::None | Mode::Absolute => return (operand, None),
            Mode::Immediate => return (pc.wrapping_add(1), None),
            Mode::Zero => return (byte.into(), None),
            Mode::ZeroX => return (byte.wrapping_add(x).into(), None),
            Mode::ZeroY => return (byte.wrapping_add(y).into(), None),
            Mode::AbsoluteX => (self.given(operand.into()), self.data[X]),
            Mode::AbsoluteY => (self.given(operand.into()), self.data[Y]),
            Mode::PointerX => (self.pointer(core, byte.wrapping_add(x).into()), 0),
            Mode::PointerY => (self.pointer(core, byte.into()), self.data[Y]),
        };
        let address = self.compute(Add, base, index);
        (self.number(address) as u16, Some(address))
    }

    fn result(&mut self, id: Id) -> Id {
        (self.flags.zero_if, self.flags.negative_if) = (id, id);
        id
    }

    fn byte(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let whole = self.compute(operator, left, right);
        let byte = self.compute(And, whole, 0xFF);
        self.result(byte)
    }

    fn push(&mut self, core: &impl Processor, id: Id) {
        self.write(core, STACK + u16::from(self.stack), id);
        self.stack = self.stack.wrapping_sub(1);
    }

    fn pull(&mut self, core: &impl Processor) -> Id {
        self.stack = self.stack.wrapping_add(1);
        self.read(core, STACK + u16::from(self.stack), None)
    }

    fn branch(&mut self, condition: Id, target: u32) {
        if self.trace[condition].varies {
            self.trace.branches.push(Branch {
                instruction: self.trace.instructions.len() as u32 - 1,
                condition,
                target,
            });
        }
    }

    /// A jump through a table is a branch on its address.
    fn jump(&mut self, to: Id) {
        let target = self.given(self.number(to));
        let condition = self.compute(Equal, to, target);
        self.branch(condition, self.number(to) as u32);
    }

    fn flag(&mut self, opcode: u8) -> Id {
        let Flags {
            carry,
            zero_if,
            negative_if,
            overflow_if: [a, b, sum],
        } = self.flags;
        match opcode >> 6 {
            0 => self.compute(AtLeast, negative_if, 0x80),
            1 => {
                let [first, second] = [a, b].map(|term| self.compute(Xor, term, sum));
                let both = self.compute(And, first, second);
                self.compute(AtLeast, both, 0x80)
            }
            2 => carry,
            _ => self.compute(Equal, zero_if, 0),
        }
    }

    fn execute(&mut self, core: &impl Processor, pc: u16, [opcode, low, high]: [u8; 3]) {
        let (name, mode) = opcodes::DECODED[usize::from(opcode)];
        let (address, chosen_by) = self.locate(core, pc, mode, u16::from_le_bytes([low, high]));
        let (a, carry) = (self.data[A], self.flags.carry);
        let operand = match (name, mode) {
            (Name::Store(_) | Name::Other, _) | (_, Mode::None) => a,
            _ => self.read(core, address, chosen_by),
        };
        match name {
            Name::Load(register) => self.data[register] = self.result(operand),
            Name::Store(register) => self.write(core, address, self.data[register]),
            Name::Logic(operator) => self.data[A] = self.byte(operator, a, operand),
            Name::Add => {
                let sum = self.compute(Add, a, operand);
                let sum = self.compute(Add, sum, carry);
                self.data[A] = self.byte(Or, sum, 0);
                (self.flags.carry, self.flags.overflow_if) =
                    (self.compute(ShiftRight, sum, 8), [a, operand, self.data[A]]);
            }
            Name::Subtract => {
                let (difference, borrow) = (
                    self.compute(Subtract, a, operand),
                    self.compute(Xor, carry, 1),
                );
                let difference = self.compute(Subtract, difference, borrow);
                self.data[A] = self.byte(Or, difference, 0);
                self.flags.carry = self.compute(AtLeast, difference, 0);
                self.flags.overflow_if = [a, self.compute(Xor, operand, 0xFF), self.data[A]];
            }
            Name::Compare(register) => {
                self.byte(Subtract, self.data[register], operand);
                self.flags.carry = self.compute(AtLeast, self.data[register], operand);
            }
            Name::Bit => {
                let shifted = self.byte(ShiftLeft, operand, 1);
                (self.flags.zero_if, self.flags.negative_if) =
                    (self.compute(And, a, operand), operand);
                self.flags.overflow_if = [0, 0, shifted];
            }
            Name::Shift { .. } | Name::Count(_) => {
                let changed = self.modify(name, operand);
                if mode == Mode::None {
                    self.data[A] = changed
                } else {
                    self.write(core, address, changed)
                }
            }
            Name::Other => self.control(core, pc, opcode, address),
        }
    }

    fn modify(&mut self, name: Name, old: Id) -> Id {
        let (left, rotates) = match name {
            Name::Shift { left, rotates } => (left, rotates),
            Name::Count(operator) => return self.byte(operator, old, 1),
            _ => return old,
        };
        let entering = if rotates {
            self.compute(ShiftLeft, self.flags.carry, if left { 0 } else { 7 })
        } else {
            0
        };
        self.flags.carry = if left {
            self.compute(ShiftRight, old, 7)
        } else {
            self.compute(And, old, 1)
        };
        let shifted = self.compute(if left { ShiftLeft } else { ShiftRight }, old, 1);
        self.byte(Or, shifted, entering)
    }

    /// The instructions that have no operand in memory.
    fn control(&mut self, core: &impl Processor, pc: u16, opcode: u8, operand: u16) {
        let [a, x, y] = self.data;
        match opcode {
            _ if opcode & 0x1F == 0x10 => {
                let condition = self.flag(opcode);
                let is_taken = self.number(condition) == i32::from(opcode >> 5 & 1);
                self.branch(
                    condition,
                    pc.wrapping_add(2)
                        .wrapping_add_signed(if is_taken { (operand as i8).into() } else { 0 })
                        .into(),
                );
            }
            0xAA | 0xA8 => self.data[if opcode == 0xAA { X } else { Y }] = self.result(a),
            0x8A | 0x98 => self.data[A] = self.result(if opcode == 0x8A { x } else { y }),
            0xE8 | 0xCA => {
                self.data[X] = self.byte(if opcode == 0xE8 { Add } else { Subtract }, x, 1)
            }
            0xC8 | 0x88 => {
                self.data[Y] = self.byte(if opcode == 0xC8 { Add } else { Subtract }, y, 1)
            }
            0x18 | 0x38 => self.flags.carry = (opcode == 0x38).into(),
            0xB8 => self.flags.overflow_if = [0; 3],
            0xBA => self.data[X] = self.result(self.stack.into()),
            0x9A => self.stack = self.number(x) as u8,
            0x48 => self.push(core, a),
            0x68 => self.data[A] = self.pull(core),
            0x08 => {
                self.pushed.insert(self.stack, self.flags);
                self.push(core, 0);
            }
            0x28 | 0x40 => {
                self.flags = self
                    .pushed
                    .remove(&self.stack.wrapping_add(1))
                    .unwrap_or_default();
                self.stack = self.stack.wrapping_add(if opcode == 0x28 { 1 } else { 3 });
            }
            0x20 => pc
                .wrapping_add(2)
                .to_be_bytes()
                .into_iter()
                .for_each(|byte| self.push(core, byte.into())),
            0x60 => {
                let (low, high) = (self.pull(core), self.pull(core));
                if self.trace[low].varies {
                    let to = self.word(low, high);
                    self.jump(to);
                }
            }
            0x6C => {
                let to = self.pointer(core, operand);
                self.jump(to);
            }
            _ => {}
        }
        if opcode == 0x68 {
            self.result(self.data[A]);
        }
    }
}
