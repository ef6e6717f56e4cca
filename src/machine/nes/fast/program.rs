//! Program ROM, and the quick CPU's action at each place that it has reached.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use super::cpu::{Action, LEAVE, LONGEST_SEQUENCE, UNDECODED, longest_action, opcode};
use super::idle;
use crate::machine::nes::Rom;

pub(super) const PAGE: usize = 0x2000;
/// The most that any of our boards can address.
const MOST_PAGES: usize = 1024;

/// The most bytes in an action. A page has this many to spare, so that an action needs no check of its bounds.
const SPARE: usize = 3 * LONGEST_SEQUENCE;

/// 8 KiB of ROM. A *place* counts from its start.
pub(crate) struct Page {
    bytes: [u8; PAGE + SPARE],
    /// Threads share these. Each is undecoded, the one action that fits its place, or for a moment a [stop](Page::stopping_at).
    actions: [AtomicU16; PAGE + SPARE],
    /// Each instruction that starts before this place lies within the page.
    whole_before: usize,
    landmark: Option<usize>,
}

impl Page {
    /// With no bytes, it stands for what isn't ROM.
    fn new(bytes: &[u8], landmark: Option<usize>) -> Arc<Page> {
        let mut page = Page {
            bytes: [0; _],
            actions: [const { AtomicU16::new(UNDECODED) }; _],
            whole_before: bytes.len().saturating_sub(3),
            landmark,
        };
        page.bytes[..bytes.len()].copy_from_slice(bytes);
        Arc::new(page)
    }

    /// Of the instruction at `place`.
    #[inline(always)]
    pub(super) fn operand(&self, place: usize) -> u16 {
        u16::from_le_bytes([self.bytes[place + 1], self.bytes[place + 2]])
    }

    /// The opcode and operand at `place`. `None` at the landmark, and where they depend on RAM or the next bank.
    #[inline(always)]
    pub(super) fn instruction(&self, place: usize) -> Option<(u8, u16)> {
        (place < self.whole_before && !self.is_landmark(place))
            .then(|| (self.bytes[place], self.operand(place)))
    }

    pub(super) fn is_rom(&self) -> bool {
        self.whole_before > 0
    }

    pub(super) fn is_landmark(&self, place: usize) -> bool {
        self.landmark == Some(place)
    }

    /// The quick CPU stops here, whatever the instruction's operand leads to.
    fn is_handed_over(&self, place: usize) -> bool {
        self.instruction(place).is_none_or(|(code, _)| {
            opcode::affects_interrupts(code) || idle::may_close_loop(&self.bytes, place)
        })
    }

    #[inline(always)]
    pub(super) fn action(&self, place: usize) -> Action {
        self.actions[place].load(Ordering::Relaxed)
    }

    /// The action that fits `place` is to stop.
    pub(super) fn leaves_at(&self, place: usize) -> bool {
        matches!(self.action(place), UNDECODED | LEAVE) && self.decode(place) == LEAVE
    }

    /// Stops the quick CPU here during `run`. Another thread that meets the stop only takes a slow step.
    pub(super) fn stopping_at<R>(&self, place: usize, run: impl FnOnce() -> R) {
        // What looks like this place's own stop may be another thread's.
        let own = match self.action(place) {
            LEAVE => UNDECODED,
            action => action,
        };
        self.actions[place].store(LEAVE, Ordering::Relaxed);
        run();
        self.actions[place].store(own, Ordering::Relaxed);
    }

    /// Finds the action at `place`, and keeps it.
    #[inline(never)]
    pub(super) fn decode(&self, place: usize) -> Action {
        let action = longest_action(&self.bytes, place, |place| self.is_handed_over(place));
        self.actions[place].store(action, Ordering::Relaxed);
        action
    }
}

/// The CPU's address space, in eighths.
pub(super) struct Pages<'a>([&'a Page; 8]);

impl<'a> Pages<'a> {
    #[inline(always)]
    pub(super) fn page(&self, address: u16) -> &'a Page {
        self.0[usize::from(address) / PAGE]
    }

    #[inline(always)]
    pub(super) fn byte(&self, address: u16) -> u8 {
        self.page(address).bytes[usize::from(address) % PAGE]
    }

    pub(super) fn vector(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address + 1)])
    }
}

/// What a flash chip does to the program. Places count from the program's start.
#[derive(Clone)]
pub(crate) enum Rewrite {
    ClearBits { at: usize, kept: u8 },
    Erase(Range<usize>),
}

#[derive(Clone)]
pub(super) struct Program {
    pages: Vec<Arc<Page>>,
    not_rom: Arc<Page>,
    /// Where it is in the ROM file.
    span: Range<u32>,
    /// The instruction that marks a tick, from the program's start.
    landmark: Option<usize>,
}

/// A chip smaller than a page repeats within it.
pub(super) fn page_count(prg: &[u8]) -> usize {
    prg.len().div_ceil(PAGE).clamp(1, MOST_PAGES)
}

impl Program {
    pub(super) fn decode(rom: &Rom) -> Program {
        let bytes: Vec<u8> = rom
            .prg
            .iter()
            .copied()
            .cycle()
            .take(page_count(&rom.prg) * PAGE)
            .collect();
        Program {
            pages: bytes
                .chunks(PAGE)
                .map(|page| Page::new(page, None))
                .collect(),
            not_rom: Page::new(&[], None),
            span: rom.prg_span(),
            landmark: None,
        }
    }

    /// In the ROM file.
    pub(super) fn offset(&self, page: usize, address: u16) -> u32 {
        let (at, size) = (
            (page * PAGE + usize::from(address) % PAGE) as u32,
            self.span.len() as u32,
        );
        self.span.start + if at < size { at } else { at % size }
    }

    fn place(&self, offset: u32) -> Option<usize> {
        Some(offset.checked_sub(self.span.start)? as usize)
            .filter(|&at| at < self.span.len().min(self.pages.len() * PAGE))
    }

    pub(super) fn byte(&self, offset: u32) -> Option<u8> {
        self.place(offset)
            .map(|at| self.pages[at / PAGE].bytes[at % PAGE])
    }

    pub(super) fn patch(&mut self, offset: u32, value: u8) {
        if let Some(at) = self.place(offset) {
            self.change(at..at + 1, |_| value);
        }
    }

    pub(super) fn rewrite(&mut self, rewrite: Rewrite) {
        match rewrite {
            Rewrite::ClearBits { at, kept } => self.change(at..at + 1, |byte| byte & kept),
            Rewrite::Erase(places) => self.change(places, |_| 0xFF),
        }
    }

    fn change(&mut self, places: Range<usize>, new: impl Fn(u8) -> u8) {
        for page in places.start / PAGE..places.end.div_ceil(PAGE) {
            let mut bytes = self.pages[page].bytes[..PAGE].to_vec();
            let within =
                places.start.saturating_sub(page * PAGE)..(places.end - page * PAGE).min(PAGE);
            bytes[within].iter_mut().for_each(|byte| *byte = new(*byte));
            let landmark = self
                .landmark
                .filter(|landmark| landmark / PAGE == page)
                .map(|landmark| landmark % PAGE);
            self.pages[page] = Page::new(&bytes, landmark);
        }
    }

    pub(super) fn set_landmark(&mut self, offset: u32) {
        let old = self.landmark.map(|at| self.span.start + at as u32);
        self.landmark = self.place(offset);
        for offset in old.into_iter().chain([offset]) {
            self.byte(offset)
                .into_iter()
                .for_each(|byte| self.patch(offset, byte));
        }
    }

    pub(super) fn has_landmark(&self) -> bool {
        self.landmark.is_some()
    }

    /// `banks` are the pages at $6000, $8000, $A000, $C000 and $E000.
    pub(super) fn pages(&self, banks: &[Option<usize>; 5]) -> Pages<'_> {
        let not_rom = &*self.not_rom;
        let page = |slot: usize| {
            banks[slot]
                .and_then(|bank| self.pages.get(bank))
                .map_or(not_rom, |page| page)
        };
        Pages([
            not_rom,
            not_rom,
            not_rom,
            page(0),
            page(1),
            page(2),
            page(3),
            page(4),
        ])
    }
}
