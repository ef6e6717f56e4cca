//! When the sample channel fetches and interrupts: <https://www.nesdev.org/wiki/APU_DMC>.

use super::NEVER;
use crate::machine::Region;

/// Cycles for each bit.
const NTSC_RATES: [u16; 16] = [
    428, 380, 340, 320, 286, 254, 226, 214, 190, 160, 142, 128, 106, 84, 72, 54,
];
const PAL_RATES: [u16; 16] = [
    398, 354, 316, 298, 276, 236, 210, 198, 176, 148, 132, 118, 98, 78, 66, 50,
];
const IRQ: u8 = 0x80;
const LOOP: u8 = 0x40;

#[derive(Clone)]
pub(super) struct Dmc {
    rates: &'static [u16; 16],
    control: u8,
    length: u16,
    bytes_left: u16,
    /// When the shift register next takes the buffer's byte. It does so every 8 bits, even in silence.
    reload_at: u64,
    buffer_full: bool,
    pub fetch_at: u64,
    pub irq_at: u64,
}

impl Dmc {
    pub(super) fn new(region: Region, cycle: u64) -> Dmc {
        let rates = if region == Region::Pal {
            &PAL_RATES
        } else {
            &NTSC_RATES
        };
        let reload_at = cycle + u64::from(rates[0]) * 8 + 2;
        Dmc {
            rates,
            control: 0,
            length: 1,
            bytes_left: 0,
            reload_at,
            buffer_full: false,
            fetch_at: NEVER,
            irq_at: NEVER,
        }
    }

    fn rate(&self) -> u64 {
        self.rates[usize::from(self.control & 15)].into()
    }

    fn run_to(&mut self, cycle: u64) {
        if let Some(late) = cycle.checked_sub(self.reload_at) {
            let byte = self.rate() * 8;
            self.reload_at += (late / byte + 1) * byte;
            self.buffer_full = false;
        }
    }

    fn plan_fetch(&mut self, soonest: u64) {
        self.fetch_at = match (self.bytes_left, self.buffer_full) {
            (0, _) => NEVER,
            (_, true) => self.reload_at,
            (_, false) => self.fetch_at.min(soonest),
        };
    }

    pub(super) fn write(&mut self, address: u16, value: u8, cycle: u64) {
        self.run_to(cycle);
        match address {
            0x4010 => {
                // The bit now playing ends at the old rate.
                let (bits_after, old_rate) =
                    ((self.reload_at - cycle - 1) / self.rate(), self.rate());
                self.control = value;
                self.reload_at = self.reload_at - bits_after * old_rate + bits_after * self.rate();
                if value & IRQ == 0 {
                    self.irq_at = NEVER;
                }
            }
            0x4013 => self.length = u16::from(value) * 16 + 1,
            0x4015 => {
                self.irq_at = NEVER;
                if value & 0x10 == 0 {
                    self.bytes_left = 0;
                } else if self.bytes_left == 0 {
                    self.bytes_left = self.length;
                }
            }
            _ => {}
        }
        // A sample's first fetch comes in the second APU cycle after the write.
        self.plan_fetch(cycle + 3 + cycle % 2);
    }

    pub(super) fn fetch(&mut self, cycle: u64) {
        self.run_to(cycle);
        (self.bytes_left, self.buffer_full) = (self.bytes_left - 1, true);
        if self.bytes_left == 0 && self.control & LOOP != 0 {
            self.bytes_left = self.length;
        } else if self.bytes_left == 0 && self.control & IRQ != 0 {
            self.irq_at = cycle;
        }
        self.plan_fetch(cycle);
    }

    pub(super) fn may_interrupt(&self) -> bool {
        self.control & IRQ != 0
    }

    pub(super) fn status(&self) -> u8 {
        u8::from(self.irq_at != NEVER) << 7 | u8::from(self.bytes_left > 0) << 4
    }
}
