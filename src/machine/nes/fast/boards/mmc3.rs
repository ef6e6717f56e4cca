//! Mapper 4: <https://www.nesdev.org/wiki/MMC3>.

use super::{Board, Irq, Map, NEVER};
use crate::machine::nes::header::Header;

#[derive(Clone, Default)]
pub(super) struct Mmc3 {
    select: u8,
    banks: [u8; 8],
    /// Submapper 4, the MMC3A: a counter that reloads with 0 by itself doesn't interrupt.
    early_revision: bool,
    period: u8,
    counter: u8,
    reload: bool,
    irq_enabled: bool,
    irq_raised: bool,
}

impl Mmc3 {
    pub(super) fn new(header: &Header, map: &mut Map) -> Mmc3 {
        let board = Mmc3 { banks: [0, 2, 4, 5, 6, 7, 0, 1], early_revision: header.submapper == 4, ..Mmc3::default() };
        map.counts_lines = true;
        board.apply(map);
        board
    }

    fn apply(&self, map: &mut Map) {
        let banks = self.banks.map(usize::from);
        let chr_swap = usize::from(self.select & 0x80) << 5;
        map.set_chr(chr_swap, 2, banks[0] >> 1);
        map.set_chr(0x0800 ^ chr_swap, 2, banks[1] >> 1);
        for (address, &bank) in (0x1000..).step_by(0x400).zip(&banks[2..6]) {
            map.set_chr(address ^ chr_swap, 1, bank);
        }
        let (prg_swap, last) = (usize::from(self.select & 0x40) << 8, map.last_prg(8));
        map.set_prg(0x8000 ^ prg_swap, 8, banks[6]);
        map.set_prg(0xA000, 8, banks[7]);
        map.set_prg(0xC000 ^ prg_swap, 8, last.saturating_sub(1));
        map.set_prg(0xE000, 8, last);
    }
}

impl Board for Mmc3 {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        match address & 0xE001 {
            0x8000 => {
                let swaps_changed = (self.select ^ value) & 0xC0 != 0;
                self.select = value;
                if swaps_changed {
                    self.apply(map);
                }
            }
            0x8001 => {
                self.banks[usize::from(self.select & 7)] = value;
                self.apply(map);
            }
            0xA000 => map.set_mirroring(value & 1 != 0),
            0xC000 => self.period = value,
            0xC001 => (self.counter, self.reload) = (0, true),
            0xE000 => (self.irq_enabled, self.irq_raised) = (false, false),
            0xE001 => self.irq_enabled = true,
            // $A001 protects RAM. The MMC6 shares this mapper number and uses it differently, so it is ignored.
            _ => {}
        }
    }

    fn count_lines(&mut self, lines: u32) {
        for _ in 0..lines {
            let silent = self.early_revision && self.counter == 0 && !self.reload;
            (self.counter, self.reload) = (self.counter.checked_sub(1).unwrap_or(self.period), false);
            self.irq_raised |= self.counter == 0 && self.irq_enabled && !silent;
        }
    }

    fn irq(&self) -> Irq {
        match (self.counter, self.period) {
            _ if self.irq_raised => Irq::Raised,
            _ if !self.irq_enabled => Irq::AtCycle(NEVER),
            (0, 0) if self.early_revision && !self.reload => Irq::AtCycle(NEVER),
            (0, period) => Irq::AfterLines(u32::from(period) + 1),
            (counter, _) => Irq::AfterLines(counter.into()),
        }
    }
}
