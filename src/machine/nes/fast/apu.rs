//! What the CPU can see of the APU: length counters, the frame interrupt and the sample channel.
//! <https://www.nesdev.org/wiki/APU_Frame_Counter>, <https://www.nesdev.org/wiki/APU_Length_Counter>.

mod dmc;

use super::NEVER;
use crate::machine::Region;
use dmc::Dmc;

const LENGTHS: [u8; 32] = [
    10, 254, 20, 2, 40, 4, 80, 6, 160, 8, 60, 10, 14, 12, 26, 14, 12, 16, 24, 18, 48, 20, 96, 22,
    192, 24, 72, 26, 16, 28, 32, 30,
];
const FIVE_STEPS: u8 = 0x80;
const NO_IRQ: u8 = 0x40;

#[derive(Clone, Copy, Default)]
struct Length {
    count: u8,
    halted: bool,
    enabled: bool,
    /// When `count` last went down. A reload in that cycle is lost.
    counted_at: u64,
}

#[derive(Clone)]
pub(super) struct Apu {
    region: Region,
    lengths: [Length; 4],
    /// The last write to $4017.
    mode: u8,
    /// When the sequence began, and whether it has clocked the length counters yet.
    began: u64,
    past_half: bool,
    /// The frame interrupt's flag is set from this cycle on.
    frame_irq_at: u64,
    dmc: Dmc,
}

impl Apu {
    pub(super) fn new(region: Region) -> Apu {
        let (lengths, dmc) = (Default::default(), Dmc::new(region, 0));
        let mut apu = Apu {
            region,
            lengths,
            mode: 0,
            began: 0,
            past_half: false,
            frame_irq_at: NEVER,
            dmc,
        };
        apu.restart(2);
        apu
    }

    pub(super) fn reset(&mut self, cycle: u64) {
        self.write_control(0x4015, 0, cycle);
        (self.frame_irq_at, self.mode) = (NEVER, self.mode & FIVE_STEPS);
        self.restart(cycle + 2);
        self.dmc = Dmc::new(self.region, cycle);
    }

    /// The cycle of the first length clock, and the sequence's period. The second clock is in its last cycle but one.
    fn sequence(&self) -> (u64, u64) {
        match (self.region, self.mode & FIVE_STEPS != 0) {
            (Region::Ntsc, false) => (14913, 29830),
            (Region::Ntsc, true) => (14913, 37282),
            (Region::Pal, false) => (16627, 33254),
            (Region::Pal, true) => (16627, 41566),
        }
    }

    fn restart(&mut self, cycle: u64) {
        (self.began, self.past_half) = (cycle, false);
        self.frame_irq_at = self.frame_irq_at.min(self.next_frame_irq(cycle));
    }

    /// The flag is set in each of the last three cycles of a sequence.
    fn next_frame_irq(&self, cycle: u64) -> u64 {
        if self.mode & (FIVE_STEPS | NO_IRQ) != 0 {
            return NEVER;
        }
        let period = self.sequence().1;
        let end = self.began
            + ((cycle + 1).saturating_sub(self.began))
                .div_ceil(period)
                .max(1)
                * period;
        (end - 2).max(cycle + 1)
    }

    fn run_to(&mut self, cycle: u64) {
        let (half, period) = self.sequence();
        loop {
            let due = self.began + if self.past_half { period - 1 } else { half };
            if due > cycle {
                return;
            }
            self.clock_lengths(due);
            self.began += if self.past_half { period } else { 0 };
            self.past_half = !self.past_half;
        }
    }

    fn clock_lengths(&mut self, cycle: u64) {
        for length in self
            .lengths
            .iter_mut()
            .filter(|length| !length.halted && length.count > 0)
        {
            (length.count, length.counted_at) = (length.count - 1, cycle);
        }
    }

    pub(super) fn read_status(&mut self, cycle: u64) -> u8 {
        let frame_irq = self.frame_irq_at <= cycle;
        if frame_irq {
            // Before the sequence moves on, since its last cycle may be still to come.
            self.run_to(cycle - 2);
            self.frame_irq_at = self.next_frame_irq(cycle);
        }
        self.run_to(cycle);
        let playing = self
            .lengths
            .iter()
            .rev()
            .fold(0, |bits, length| bits << 1 | u8::from(length.count > 0));
        playing | u8::from(frame_irq) << 6 | self.dmc.status()
    }

    /// $4000 to $400F.
    pub(super) fn write_channel(&mut self, address: u16, value: u8, cycle: u64) {
        const TRIANGLE: usize = 2;
        if matches!(address & 3, 1 | 2) {
            return;
        }
        // A write takes effect at the end of its cycle, after a clock that a read would see only in the next.
        let cycle = cycle + 1;
        self.run_to(cycle);
        let channel = usize::from(address >> 2 & 3);
        let length = &mut self.lengths[channel];
        if address & 3 == 0 {
            length.halted = value & if channel == TRIANGLE { 0x80 } else { 0x20 } != 0;
        } else if length.enabled && length.counted_at != cycle {
            length.count = LENGTHS[usize::from(value >> 3)];
        }
    }

    /// $4010 to $4017.
    pub(super) fn write_control(&mut self, address: u16, value: u8, cycle: u64) {
        self.run_to(cycle);
        self.dmc.write(address, value, cycle);
        if address == 0x4015 {
            for (channel, length) in self.lengths.iter_mut().enumerate() {
                length.enabled = value >> channel & 1 != 0;
                length.count *= u8::from(length.enabled);
            }
        } else if address == 0x4017 {
            // The old sequence runs on until the APU's next whole cycle but one.
            let start = cycle + 3 + cycle % 2;
            self.run_to(start);
            self.mode = value;
            if value & NO_IRQ != 0 || self.frame_irq_at > start {
                self.frame_irq_at = NEVER;
            }
            if value & FIVE_STEPS != 0
                && self
                    .lengths
                    .iter()
                    .all(|length| length.counted_at + 1 < start)
            {
                self.clock_lengths(start);
            }
            self.restart(start);
        }
    }

    pub(super) fn irq_at(&self) -> u64 {
        self.frame_irq_at.min(self.dmc.irq_at)
    }

    /// The first cycle in which the sample channel may halt the CPU for its next byte.
    pub(super) fn fetch_at(&self) -> u64 {
        self.dmc.fetch_at
    }

    pub(super) fn fetch_may_interrupt(&self) -> bool {
        self.dmc.may_interrupt()
    }

    pub(super) fn put_off_fetch(&mut self, soonest: u64) {
        self.dmc.fetch_at = self.dmc.fetch_at.max(soonest);
    }

    /// The sample's byte is read in `cycle`.
    pub(super) fn fetch(&mut self, cycle: u64) {
        self.dmc.fetch(cycle);
    }
}
