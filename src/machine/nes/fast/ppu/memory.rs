//! The PPU's address space: <https://www.nesdev.org/wiki/PPU_memory_map>.

use std::rc::Rc;

use super::PALETTE_START;
use crate::machine::nes::Rom;
use crate::machine::nes::fast::boards::{CHR_PAGE, Map, Wiring};

#[derive(Clone)]
pub(crate) struct Memory {
    pub wiring: Wiring,
    /// Shared between clones until one writes to it.
    chr: Rc<Vec<u8>>,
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

impl Memory {
    pub(super) fn new(rom: &Rom, map: &Map) -> Memory {
        let bytes = rom.chr.iter().copied().cycle().chain(std::iter::repeat(0));
        Memory {
            wiring: map.video,
            chr: Rc::new(bytes.take(map.chr_pages * CHR_PAGE).collect()),
            chr_is_ram: rom.chr.is_empty(),
            nametables: [0; 0x1000],
            palette: [0; 32],
            latches: [false; 2],
        }
    }

    fn chr_index(&self, address: u16) -> usize {
        let (page, table) = (usize::from(address) / CHR_PAGE % 8, usize::from(address >> 12 & 1));
        let bank = match self.wiring.latched {
            Some(latched) if self.latches[table] => latched.banks[table] + page % 4,
            _ => self.wiring.chr[page],
        };
        (bank * CHR_PAGE + usize::from(address) % CHR_PAGE) % self.chr.len()
    }

    fn nametable_index(&self, address: u16) -> usize {
        usize::from(self.wiring.screens[usize::from(address >> 10 & 3)] & 3) << 10 | usize::from(address & 0x3FF)
    }

    pub(super) fn pattern(&self, address: u16) -> u8 {
        self.chr[self.chr_index(address)]
    }

    pub(crate) fn name(&self, address: u16) -> u8 {
        self.nametables[self.nametable_index(address)]
    }

    pub(super) fn colour(&self, address: u16) -> u8 {
        self.palette[palette_index(address)]
    }

    /// A read that the cartridge sees.
    pub(super) fn fetch(&mut self, address: u16) -> u8 {
        if address >= 0x2000 {
            return self.name(address);
        }
        let value = self.pattern(address);
        self.trip_latch(address);
        value
    }

    pub(super) fn trip_latch(&mut self, address: u16) {
        let Some(latched) = self.wiring.latched else { return };
        let any_row = latched.any_row || address >= 0x1000;
        if let tile @ (0xFD8 | 0xFE8) = address & if any_row { 0xFF8 } else { 0xFFF } {
            self.latches[usize::from(address >> 12 & 1)] = tile == 0xFE8;
        }
    }

    pub(super) fn write(&mut self, address: u16, value: u8) {
        match address {
            PALETTE_START.. => self.palette[palette_index(address)] = value & 0x3F,
            0x2000.. => self.nametables[self.nametable_index(address)] = value,
            _ => {
                let at = self.chr_index(address);
                if self.chr_is_ram && self.chr[at] != value {
                    Rc::make_mut(&mut self.chr)[at] = value;
                }
            }
        }
    }
}
