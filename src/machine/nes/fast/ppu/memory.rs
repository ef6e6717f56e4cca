//! The PPU's address space: <https://www.nesdev.org/wiki/PPU_memory_map>.

use std::sync::Arc;

use super::PALETTE_START;
use crate::machine::nes::Rom;
use crate::machine::nes::fast::boards::{CHR_PAGE, EXTRA_SCREEN, Map, Screen, Wiring, wrap};

#[derive(Clone)]
pub(crate) struct Memory {
    pub wiring: Wiring,
    pub unanswered_reads: u8,
    /// Shared between clones until one writes to it.
    chr: Arc<Vec<u8>>,
    chr_is_ram: bool,
    nametables: [u8; 0x1000],
    palette: [u8; 32],
    /// Each pattern table's latch was last tripped by tile $FE, not $FD: <https://www.nesdev.org/wiki/MMC2>.
    latches: [bool; 2],
}

/// The first colour of each sprite palette is the background's.
fn palette_index(address: u16) -> usize {
    usize::from(address & if address & 3 == 0 { 0x0F } else { 0x1F })
}

fn nametable_index(screen: u8, address: u16) -> usize {
    usize::from(screen & 3) << 10 | usize::from(address & 0x3FF)
}

impl Memory {
    pub(super) fn new(rom: &Rom, map: &Map) -> Memory {
        let bytes = rom.chr.iter().copied().cycle().chain(std::iter::repeat(0));
        Memory {
            wiring: map.video,
            unanswered_reads: map.unanswered_reads,
            chr: Arc::new(bytes.take(map.chr_pages * CHR_PAGE).collect()),
            chr_is_ram: rom.chr.is_empty(),
            nametables: [0; 0x1000],
            palette: [0; 32],
            latches: [false; 2],
        }
    }

    fn chr_index(&self, address: u16) -> usize {
        let (page, table) = (
            usize::from(address) / CHR_PAGE % 8,
            usize::from(address >> 12 & 1),
        );
        let bank = match self.wiring.latched {
            Some(latched) if self.latches[table] => latched.banks[table] + page % 4,
            _ => self.wiring.chr[page],
        };
        self.index_in(bank, address)
    }

    fn index_in(&self, page: usize, address: u16) -> usize {
        wrap(page, self.chr.len() / CHR_PAGE) * CHR_PAGE + usize::from(address) % CHR_PAGE
    }

    fn screen(&self, address: u16) -> Screen {
        self.wiring.screens[usize::from(address >> 10 & 3)]
    }

    fn chr_byte(&self, page: usize, address: u16) -> u8 {
        self.chr[self.index_in(page, address)]
    }

    pub(crate) fn extra(&self, address: u16) -> u8 {
        self.nametables[nametable_index(EXTRA_SCREEN, address)]
    }

    pub(crate) fn extra_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.nametables[nametable_index(EXTRA_SCREEN, address)]
    }

    /// A byte of the pattern of the tile at `v`.
    pub(super) fn background(&self, address: u16, v: u16, tall_sprites: bool) -> u8 {
        let page = usize::from(address) / CHR_PAGE % 8;
        match self
            .wiring
            .watcher
            .as_ref()
            .map(|watcher| (watcher.first_tile_bank, watcher.background[page]))
        {
            Some((Some(first), _)) => self.chr_byte(
                (first + usize::from(self.extra(v) & 63)) * 4 + page % 4,
                address,
            ),
            Some((None, page)) if tall_sprites => self.chr_byte(page, address),
            _ => self.pattern(address),
        }
    }

    /// The palette of the tile at `v`.
    pub(super) fn palette_of(&self, v: u16) -> u8 {
        if self
            .wiring
            .watcher
            .is_some_and(|watcher| watcher.first_tile_bank.is_some())
        {
            return self.extra(v) >> 6;
        }
        self.name(0x3C0 | v & 0x0C00 | v >> 4 & 0x38 | v >> 2 & 7) >> (v >> 4 & 4 | v & 2) & 3
    }

    pub(super) fn pattern(&self, address: u16) -> u8 {
        self.chr[self.chr_index(address)]
    }

    pub(crate) fn name(&self, address: u16) -> u8 {
        match self.screen(address) {
            Screen::Ram(screen) => self.nametables[nametable_index(screen, address)],
            Screen::Chr(page) => self.chr_byte(page.into(), address),
            Screen::Filled { tile, .. } if address & 0x3FF < 0x3C0 => tile,
            Screen::Filled { attributes, .. } => attributes,
        }
    }

    pub(super) fn colour(&self, address: u16) -> u8 {
        self.palette[palette_index(address)]
    }

    /// The CPU's read, through $2007.
    pub(super) fn fetch(&mut self, address: u16) -> u8 {
        if address >= 0x2000 {
            return self.name(address);
        } else if self.unanswered_reads > 0 {
            self.unanswered_reads -= 1;
            return 0xFF;
        }
        let value = match self
            .wiring
            .watcher
            .filter(|watcher| watcher.is_background_shown)
        {
            Some(watcher) => {
                self.chr_byte(watcher.background[usize::from(address) / CHR_PAGE], address)
            }
            None => self.pattern(address),
        };
        self.trip_latch(address);
        value
    }

    pub(super) fn trip_latch(&mut self, address: u16) {
        let Some(latched) = self.wiring.latched else {
            return;
        };
        let any_row = latched.any_row || address >= 0x1000;
        if let tile @ (0xFD8 | 0xFE8) = address & if any_row { 0xFF8 } else { 0xFFF } {
            self.latches[usize::from(address >> 12 & 1)] = tile == 0xFE8;
        }
    }

    pub(super) fn write(&mut self, address: u16, value: u8) {
        match address {
            PALETTE_START.. => self.palette[palette_index(address)] = value & 0x3F,
            0x2000.. => {
                if let Screen::Ram(screen) = self.screen(address) {
                    self.nametables[nametable_index(screen, address)] = value;
                }
            }
            _ => {
                let at = self.chr_index(address);
                if self.chr_is_ram && self.chr[at] != value {
                    Arc::make_mut(&mut self.chr)[at] = value;
                }
            }
        }
    }
}
