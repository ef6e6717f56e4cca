//! A *trace* is what a game computed over some frames: each value, and where it came from.

use rustc_hash::FxHashMap;

use super::{Address, Buttons, Input};
use crate::support::operator::Operator;

/// The ability to watch a game's code run, and to change it.
pub(crate) trait Code {
    /// Runs a frame for each input.
    fn trace(&mut self, inputs: &[Input], detail: Detail) -> Trace;

    /// A byte of the program, by its offset in the ROM file.
    fn rom(&self, offset: u32) -> Option<u8>;

    fn patch(&mut self, offset: u32, value: u8);

    /// Holds these bytes of RAM at these values, whatever the game writes to them, until the next call.
    fn freeze(&mut self, bytes: Vec<(Address, u8)>);

    /// From now on, a frame has [ticked](super::Frame::ticked) if it ran the instruction at this offset.
    fn tick_at(&mut self, offset: u32);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Only which instructions ran, which is several times quicker.
    Instructions,
    Values,
}

/// An index into [`Trace::values`]. A value comes after those that it was computed from.
pub(crate) type Id = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Nothing that the trace follows.
    Given,
    /// What RAM held before the trace.
    Ram(Address),
    /// 1 if this button is down.
    Button(Buttons),
    /// A byte of the program, with the value that chose its address, if that can vary.
    Rom {
        offset: u32,
        address: Address,
        chosen_by: Option<Id>,
    },
    /// A value that was written to RAM.
    Stored(Address, Id),
    Computed(Operator, Id, Id),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Value {
    pub number: i32,
    pub origin: Origin,
    /// It depends on RAM or on a button.
    pub varies: bool,
    /// An index into [`Trace::instructions`].
    pub instruction: u32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Instruction {
    /// In the ROM file. Code that runs from RAM has none.
    pub offset: Option<u32>,
    pub address: Address,
    pub bytes: [u8; 3],
    /// The bytes on the stack, which are fewest in a game's main loop.
    pub depth: u8,
}

/// A branch whose way depended on RAM or on a button.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Branch {
    pub instruction: u32,
    /// 0 or 1.
    pub condition: Id,
    /// Where it led.
    pub target: Address,
}

#[derive(Debug, Clone)]
pub(crate) struct Trace {
    pub values: Vec<Value>,
    pub instructions: Vec<Instruction>,
    /// The index of each frame's first instruction.
    pub frames: Vec<u32>,
    pub branches: Vec<Branch>,
    /// What each byte that was written holds at the end.
    pub written: FxHashMap<Address, Id>,
    /// The sprites as they were last handed to the display, each with the values of its x and its y.
    pub sprites: Vec<(super::Sprite, [Id; 2])>,
    /// An instruction in its processor's assembly language.
    pub spell: fn(&Instruction) -> String,
    /// The bank that holds an offset, as the console's debuggers count them.
    pub bank: fn(u32) -> u32,
}

impl std::ops::Index<Id> for Trace {
    type Output = Value;

    fn index(&self, id: Id) -> &Value {
        &self.values[id as usize]
    }
}
