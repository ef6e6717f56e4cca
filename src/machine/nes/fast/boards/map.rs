//! Which part of each chip the CPU and the PPU see.

use crate::machine::nes::fast::program::{self, PAGE};
use crate::machine::nes::{Mirroring, Rom};

pub(crate) const CHR_PAGE: usize = 0x400;
/// The most that any of our boards can address.
const MOST_CHR_PAGES: usize = 256;
const MOST_RAM_BANKS: usize = 4;

// The nametable in each quarter of $2000-$2FFF: <https://www.nesdev.org/wiki/Mirroring>.
pub(super) const VERTICAL: [u8; 4] = [0, 1, 0, 1];
pub(super) const HORIZONTAL: [u8; 4] = [0, 0, 1, 1];
pub(super) const FOUR_SCREENS: [u8; 4] = [0, 1, 2, 3];

/// The PPU's side.
#[derive(Clone, Copy)]
pub(crate) struct Wiring {
    pub chr: [usize; 8],
    pub screens: [u8; 4],
    pub latched: Option<Latched>,
}

/// The other banks of a board that switches when the PPU fetches tile $FD or $FE.
#[derive(Clone, Copy)]
pub(crate) struct Latched {
    /// The first page of each pattern table after tile $FE.
    pub banks: [usize; 2],
    /// Any row of the tile trips the low table's latch, not only the first.
    pub any_row: bool,
}

#[derive(Clone)]
pub(crate) struct Map {
    /// The ROM pages at $6000, $8000, $A000, $C000 and $E000.
    pub prg: [Option<usize>; 5],
    pub video: Wiring,
    pub ram_bank: usize,
    pub ram_enabled: bool,
    pub bus_conflicts: bool,
    pub counts_lines: bool,
    pub prg_pages: usize,
    pub chr_pages: usize,
    pub ram_banks: usize,
}

/// A bank number past the end of a chip wraps. Most chips need no division for that.
fn wrap(page: usize, pages: usize) -> usize {
    if page < pages { page } else { page % pages }
}

impl Map {
    /// The first 16 KiB of program, then the last, and the first 8 KiB of patterns.
    pub(super) fn new(rom: &Rom) -> Map {
        let header = &rom.header;
        let size = |shifts: u8| [shifts & 15, shifts >> 4].map(|shift| if shift == 0 { 0 } else { 64 << shift });
        let sizes = header.ram_shifts.map(|shifts| shifts.map(|byte| size(byte).iter().sum::<usize>()));
        // The older header gives no sizes, so each board gets what its games may need.
        let usual_ram =
            header.battery || !rom.trainer.is_empty() || matches!(header.mapper, 0 | 1 | 4 | 9 | 10 | 34 | 69);
        let usual_chr = if matches!(header.mapper, 28 | 30) { 0x8000 } else { 0x2000 };
        let [ram, chr_ram] = sizes.unwrap_or([0, usual_chr]);
        // A flash board's battery bit means that it saves to its ROM.
        let ram_banks = ram.div_ceil(PAGE).clamp((usual_ram && header.mapper != 30).into(), MOST_RAM_BANKS);
        let chr = if rom.chr.is_empty() { chr_ram.max(0x2000) } else { rom.chr.len() };
        let screens = match header.mirroring {
            Mirroring::Horizontal => HORIZONTAL,
            Mirroring::Vertical => VERTICAL,
            Mirroring::Alternative { .. } => FOUR_SCREENS,
        };
        let mut map = Map {
            prg: [None; 5],
            video: Wiring { chr: [0; 8], screens, latched: None },
            ram_bank: 0,
            ram_enabled: ram_banks > 0,
            bus_conflicts: matches!(header.mapper, 2 | 3 | 7) && header.submapper == 2,
            counts_lines: false,
            prg_pages: program::page_count(&rom.prg),
            chr_pages: chr.div_ceil(CHR_PAGE).min(MOST_CHR_PAGES),
            ram_banks,
        };
        map.set_prg(0x8000, 16, 0);
        map.set_prg(0xC000, 16, map.last_prg(16));
        map.set_chr(0, 8, 0);
        map
    }

    /// The number of the last program bank of `kib` KiB.
    pub(super) fn last_prg(&self, kib: usize) -> usize {
        (self.prg_pages - 1) / (kib / 8)
    }

    /// Shows a program bank of `kib` KiB at `address`.
    #[inline]
    pub(super) fn set_prg(&mut self, address: usize, kib: usize, bank: usize) {
        for page in 0..kib / 8 {
            self.prg[(address - 0x6000) / PAGE + page] = Some(wrap(bank * (kib / 8) + page, self.prg_pages));
        }
    }

    /// Shows a pattern bank of `kib` KiB at `address`.
    #[inline]
    pub(super) fn set_chr(&mut self, address: usize, kib: usize, bank: usize) {
        for page in 0..kib {
            self.video.chr[address / CHR_PAGE + page] = wrap(bank * kib + page, self.chr_pages);
        }
    }

    pub(super) fn set_ram(&mut self, bank: usize, enabled: bool) {
        self.ram_bank = wrap(bank, self.ram_banks.max(1));
        self.ram_enabled = enabled && self.ram_banks > 0;
    }

    pub(super) fn set_one_screen(&mut self, screen: u8) {
        self.video.screens = [screen & 1; 4];
    }

    pub(super) fn set_mirroring(&mut self, horizontal: bool) {
        if self.video.screens != FOUR_SCREENS {
            self.video.screens = if horizontal { HORIZONTAL } else { VERTICAL };
        }
    }
}
