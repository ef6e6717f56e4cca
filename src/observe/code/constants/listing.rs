//! The few instructions that use a constant, with our names beside them.

use super::Update;
use super::number::Number;
use crate::machine::trace::Origin;

/// The instructions before a constant's first that may load the variable.
const LEAD_IN: usize = 3;
/// A longer listing loses its middle, which is usually a compiler's subroutine.
const MOST_LINES: usize = 16;

/// An instruction that reads or writes one of the variable's bytes.
struct Access {
    at: usize,
    /// The byte's index, from the most significant.
    byte: usize,
    is_a_store: bool,
}

impl Update {
    /// The instructions that ran from the first read of these numbers to the store of the result.
    pub(super) fn listing(&self, name: &str, numbers: &[&Number]) -> Vec<String> {
        let mut reads: Vec<(usize, String)> = Vec::new();
        for number in numbers {
            for (index, byte) in number.bytes.iter().enumerate() {
                let copied = byte.copied_at.map_or("", |_| ", as copied to RAM");
                let note = part_of(name, index, number.bytes.len()) + copied;
                reads.push((byte.read_at as usize, note));
            }
        }
        reads.sort();
        let (first, last) = (reads[0].0, reads[reads.len() - 1].0);
        let accesses = self.accesses();
        let next_store = |byte: usize| {
            let stores = accesses
                .iter()
                .filter(|it| it.is_a_store && it.byte == byte);
            stores
                .map(|store| store.at)
                .find(|at| (last..=last + MOST_LINES).contains(at))
        };
        let end = (0..self.variable.bytes.len()).filter_map(next_store).max();
        let is_a_store = |at: usize| accesses.iter().any(|it| it.is_a_store && it.at == at);
        let start = (first.saturating_sub(LEAD_IN)..first)
            .find(|&at| !is_a_store(at) && self.byte_used_at(at, &accesses).is_some());

        let line = |at: usize| {
            let read = reads
                .iter()
                .find(|read| read.0 == at)
                .map(|read| read.1.clone());
            let used = self.byte_used_at(at, &accesses);
            match read.or(used.map(|byte| part_of(self.name, byte, self.variable.bytes.len()))) {
                Some(note) => format!("{:<19} ; {note}", self.spelt(at)),
                None => self.spelt(at),
            }
        };
        // With no store, the next instruction is the branch or the store elsewhere that shows what the number is for.
        let next = (last + 1).min(self.trace.instructions.len() - 1);
        let (start, end) = (start.unwrap_or(first), end.unwrap_or(next));
        if end - start < MOST_LINES {
            return (start..=end).map(line).collect();
        }
        let head = (start..start + MOST_LINES / 2).map(line);
        let tail = (end + 1 - MOST_LINES / 2..=end).map(line);
        head.chain(["...".into()]).chain(tail).collect()
    }

    fn spelt(&self, at: usize) -> String {
        (self.trace.spell)(&self.trace.instructions[at])
    }

    fn accesses(&self) -> Vec<Access> {
        let mut accesses = Vec::new();
        for value in &self.trace.values {
            if let Origin::Ram(address) | Origin::Stored(address, _) = value.origin
                && let Some(byte) = self.variable.bytes.iter().position(|&own| own == address)
            {
                accesses.push(Access {
                    at: value.instruction as usize,
                    byte,
                    is_a_store: matches!(value.origin, Origin::Stored(..)),
                });
            }
        }
        accesses
    }

    /// A trace notes only the first read of a byte, so a later one is known by its operand, unless that is a pointer.
    fn byte_used_at(&self, at: usize, accesses: &[Access]) -> Option<usize> {
        let operand = |at: usize| {
            let text = self.spelt(at);
            let (_, operand) = text.rsplit_once(" $")?;
            Some(operand.to_owned())
        };
        let own = operand(at);
        let is_same =
            |access: &&Access| access.at == at || own.is_some() && operand(access.at) == own;
        accesses.iter().find(is_same).map(|access| access.byte)
    }
}

fn part_of(name: &str, index: usize, bytes: usize) -> String {
    match index {
        _ if bytes == 1 => name.into(),
        0 => format!("{name}, high byte"),
        _ if index + 1 == bytes => format!("{name}, low byte"),
        _ => format!("{name}, middle byte"),
    }
}
