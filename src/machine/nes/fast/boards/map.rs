//! Which part of each chip the CPU and the PPU see.

use crate::machine::nes::fast::program::{self, PAGE, Rewrite};
use crate::machine::nes::{Mirroring, Rom};

pub(crate) const CHR_PAGE: usize = 0x400;
/// The most that any of our boards can address.
const MOST_CHR_PAGES: usize = 1024;
const MOST_RAM_BANKS: usize = 8;
/// These get RAM even if an NES 2.0 header gives none: their games may need it, or their chip holds a little.
const BOARDS_WITH_RAM: [u16; 13] = [0, 1, 4, 9, 10, 22, 23, 25, 34, 69, 80, 82, 207];

// The nametable in each quarter of $2000-$2FFF: <https://www.nesdev.org/wiki/Mirroring>.
const VERTICAL: [u8; 4] = [0, 1, 0, 1];
const HORIZONTAL: [u8; 4] = [0, 0, 1, 1];
const FOUR_SCREENS: [u8; 4] = [0, 1, 2, 3];

/// What a quarter of the nametables shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Screen {
    /// The console has two, and a cartridge may add two.
    Ram(u8),
    /// A page of the patterns' chip.
    Chr(u16),
    Filled {
        tile: u8,
        attributes: u8,
    },
}

/// The MMC5's own RAM, which the CPU sees at $5C00.
pub(crate) const EXTRA_SCREEN: u8 = 2;

/// The PPU's side.
#[derive(Clone, Copy)]
pub(crate) struct Wiring {
    pub chr: [usize; 8],
    pub screens: [Screen; 4],
    pub latched: Option<Latched>,
    pub watcher: Option<Watcher>,
}

/// What the MMC5 does by telling the PPU's fetches apart.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watcher {
    /// The background's pages, while sprites are tall.
    pub background: [usize; 8],
    /// The CPU sees those through $2007: they were the last written, and sprites have been tall since.
    pub is_background_shown: bool,
    /// If each tile has a palette and a bank of 4 KiB in the extra screen, the bank that these count from.
    pub first_tile_bank: Option<usize>,
    /// The board counts this line alone, as it begins.
    pub alarm_line: u8,
}

/// The other banks of a board that switches when the PPU fetches tile $FD or $FE.
#[derive(Clone, Copy)]
pub(crate) struct Latched {
    /// The first page of each pattern table after tile $FE.
    pub banks: [usize; 2],
    /// Any row of the tile trips the low table's latch, not only the first.
    pub any_row: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub reads: bool,
    pub writes: bool,
}

#[derive(Clone)]
pub(crate) struct Map {
    /// The ROM pages at $6000, $8000, $A000, $C000 and $E000.
    pub prg: [Option<usize>; 5],
    pub video: Wiring,
    pub ram_bank: usize,
    pub ram_enabled: bool,
    pub ram_locked: bool,
    /// The banks of RAM at $8000, $A000 and $C000, in place of ROM.
    pub high_ram: [Option<usize>; 3],
    pub extra_ram: Access,
    /// The board has registers from here up to $8000, where RAM is too.
    pub registers_from: u16,
    pub has_battery: bool,
    /// What the last write did to a flash chip, until the program is changed to match.
    pub rewrite: Option<Rewrite>,
    pub bus_conflicts: bool,
    pub counts_lines: bool,
    /// Cycles from the counted line to its interrupt.
    pub irq_delay: u64,
    /// After a reset, the patterns' chip doesn't answer this many of the CPU's reads.
    pub unanswered_reads: u8,
    pub prg_pages: usize,
    pub chr_pages: usize,
    pub ram_banks: usize,
}

/// A bank number past the end of a chip wraps. Most chips need no division for that.
pub(crate) fn wrap(page: usize, pages: usize) -> usize {
    if page < pages { page } else { page % pages }
}

impl Map {
    /// The first 16 KiB of program, then the last, and the first 8 KiB of patterns.
    pub(super) fn new(rom: &Rom) -> Map {
        let header = &rom.header;
        let size = |shifts: u8| {
            [shifts & 15, shifts >> 4].map(|shift| if shift == 0 { 0 } else { 64 << shift })
        };
        let sizes = header
            .ram_shifts
            .map(|shifts| shifts.map(|byte| size(byte).iter().sum::<usize>()));
        // The older header gives no sizes, so each board gets what its games may need.
        let usual_ram = if header.mapper == 5 {
            MOST_RAM_BANKS * PAGE
        } else {
            PAGE
        };
        let usual_chr = if matches!(header.mapper, 28 | 30) {
            0x8000
        } else {
            0x2000
        };
        let [ram, chr_ram] = sizes.unwrap_or([usual_ram, usual_chr]);
        // A flash board's battery bit means that it saves to its ROM.
        let has_battery = header.battery && header.mapper != 30;
        let needs_ram =
            has_battery || !rom.trainer.is_empty() || BOARDS_WITH_RAM.contains(&header.mapper);
        let ram_banks = ram.div_ceil(PAGE).clamp(needs_ram.into(), MOST_RAM_BANKS);
        let chr = if rom.chr.is_empty() {
            chr_ram.max(0x2000)
        } else {
            rom.chr.len()
        };
        let screens = match header.mirroring {
            Mirroring::Horizontal => HORIZONTAL,
            Mirroring::Vertical => VERTICAL,
            Mirroring::Alternative { .. } => FOUR_SCREENS,
        };
        let mut map = Map {
            prg: [None; 5],
            video: Wiring {
                chr: [0; 8],
                screens: screens.map(Screen::Ram),
                latched: None,
                watcher: None,
            },
            ram_bank: 0,
            ram_enabled: ram_banks > 0,
            ram_locked: false,
            high_ram: [None; 3],
            extra_ram: Access::default(),
            registers_from: 0x8000,
            has_battery,
            rewrite: None,
            bus_conflicts: matches!(header.mapper, 2 | 3 | 7) && header.submapper == 2,
            counts_lines: false,
            irq_delay: 0,
            unanswered_reads: 0,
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
            self.prg[(address - 0x6000) / PAGE + page] =
                Some(wrap(bank * (kib / 8) + page, self.prg_pages));
        }
    }

    /// Shows two banks of 8 KiB and the last two. `swapped` trades those at $8000 and $C000.
    pub(super) fn set_prg_pair(&mut self, banks: [u8; 2], swapped: bool) {
        let (swap, last) = (usize::from(swapped) << 14, self.last_prg(8));
        self.set_prg(0x8000 ^ swap, 8, banks[0].into());
        self.set_prg(0xA000, 8, banks[1].into());
        self.set_prg(0xC000 ^ swap, 8, last.saturating_sub(1));
        self.set_prg(0xE000, 8, last);
    }

    /// Shows two pattern banks of 2 KiB, numbered in pages, and four of 1 KiB. `swapped` trades the tables.
    pub(super) fn set_chr_six(&mut self, banks: &[u8], swapped: bool) {
        let swap = usize::from(swapped) << 12;
        self.set_chr(swap, 2, usize::from(banks[0] >> 1));
        self.set_chr(0x0800 ^ swap, 2, usize::from(banks[1] >> 1));
        for (address, &bank) in (0x1000..).step_by(CHR_PAGE).zip(&banks[2..6]) {
            self.set_chr(address ^ swap, 1, bank.into());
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
        self.set_screens([screen; 4]);
    }

    /// By the low bit of each.
    pub(super) fn set_screens(&mut self, screens: [u8; 4]) {
        self.video.screens = screens.map(|screen| Screen::Ram(screen & 1));
    }

    /// By two bits, as many chips have them: vertical, horizontal, the first screen or the second.
    pub(super) fn set_layout(&mut self, bits: u8) {
        if bits & 2 == 0 {
            self.set_mirroring(bits & 1 != 0)
        } else {
            self.set_one_screen(bits)
        }
    }

    /// For a board whose register is where RAM would be.
    pub(super) fn remove_ram(&mut self) {
        (self.ram_banks, self.ram_enabled) = (0, false);
    }

    pub(super) fn set_mirroring(&mut self, horizontal: bool) {
        if self.video.screens != FOUR_SCREENS.map(Screen::Ram) {
            self.set_screens(if horizontal { HORIZONTAL } else { VERTICAL });
        }
    }
}
