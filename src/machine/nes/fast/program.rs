//! Program ROM, decoded once so that one load fetches a whole instruction.

use super::cpu::{join_pairs, opcode};
use super::idle;

pub(super) const PAGE: usize = 0x2000;
/// The most that any of our boards can address.
const MOST_PAGES: usize = 1024;

/// A byte of ROM, and the instruction that would start there.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(crate) struct Slot {
    /// The byte, the number of a pair of instructions, or [`opcode::LEAVE`] where the CPU's inner loop must hand over.
    pub action: u8,
    pub byte: u8,
    pub operand: u16,
}

pub(super) type Page = [Slot; PAGE];
/// The CPU's address space, in eighths.
pub(super) struct Pages<'a>([&'a Page; 8]);

static NOT_ROM: Page = [Slot { action: opcode::LEAVE, byte: 0, operand: 0 }; PAGE];

impl<'a> Pages<'a> {
    #[inline(always)]
    pub(super) fn page(&self, address: u16) -> &'a Page {
        self.0[usize::from(address) / PAGE]
    }

    #[inline(always)]
    pub(super) fn at(&self, address: u16) -> &'a Slot {
        &self.page(address)[usize::from(address) % PAGE]
    }

    pub(super) fn vector(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.at(address).byte, self.at(address + 1).byte])
    }
}

pub(super) struct Program(Vec<Page>);

/// A chip smaller than a page repeats within it.
pub(super) fn page_count(prg: &[u8]) -> usize {
    prg.len().div_ceil(PAGE).clamp(1, MOST_PAGES)
}

impl Program {
    pub(super) fn decode(prg: &[u8]) -> Program {
        let mut source = prg.iter().copied().cycle();
        let mut pages = vec![NOT_ROM; page_count(prg)];
        for page in &mut pages {
            let bytes: Vec<u8> = source.by_ref().take(PAGE).collect();
            for (at, (slot, &byte)) in page.iter_mut().zip(&bytes).enumerate() {
                slot.byte = byte;
                // What follows the page's end depends on the banks.
                if let Some(&[low, high, _]) = bytes.get(at + 1..at + 4) {
                    slot.operand = u16::from_le_bytes([low, high]);
                    if !opcode::affects_interrupts(byte) && !idle::may_close_loop(&bytes, at) {
                        slot.action = byte;
                    }
                }
            }
            join_pairs(page);
        }
        Program(pages)
    }

    /// `banks` are the pages at $6000, $8000, $A000, $C000 and $E000.
    pub(super) fn pages(&self, banks: &[Option<usize>; 5]) -> Pages<'_> {
        let page = |slot: usize| banks[slot].and_then(|bank| self.0.get(bank)).unwrap_or(&NOT_ROM);
        Pages([&NOT_ROM, &NOT_ROM, &NOT_ROM, page(0), page(1), page(2), page(3), page(4)])
    }
}
