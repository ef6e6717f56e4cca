//! The CPU's address space, and when its devices next need attention: <https://www.nesdev.org/wiki/CPU_memory_map>.

use std::sync::Arc;

use super::apu::Apu;
use super::boards::{Board, Irq, Map};
use super::clock::Clock;
use super::pads::{FIRST_PAD, Pads};
use super::ppu::Ppu;
use super::program::{PAGE, Pages, Rewrite};
use super::{LONGEST_INSTRUCTION, NEVER};
use crate::machine::nes::{RAM_SIZE, Rom, Setup};

/// What the CPU has read since an idle loop's turn began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Memory,
    /// Also the PPU's status, which was always this.
    Status(u8),
    /// Another device, or it wrote to one.
    Other,
}

#[derive(Clone)]
pub(super) struct Bus {
    pub ram: [u8; RAM_SIZE],
    /// The CPU's inner loop stops here. A write that may move an event or a bank sets it to 0.
    pub deadline: u64,
    pub reads: Reads,
    pub ppu: Ppu,
    pub pads: Pads,
    /// The CPU ran the program's landmark in this frame.
    pub passed_landmark: bool,
    apu: Apu,
    clock: Clock,
    board: Box<dyn Board>,
    map: Map,
    /// The bank that is mapped. The others wait in `stored_ram`.
    cart_ram: [u8; PAGE],
    stored_ram: Vec<Arc<[u8; PAGE]>>,
    /// Cartridge RAM below this is written with no word to the board.
    plain_ram_end: u16,
    /// There is nothing but ROM from $8000 up.
    is_all_rom: bool,
    /// The page that a write to $4014 asked for.
    sprite_page: Option<u8>,
    /// When the board's interrupt line went low, or will if nothing is written.
    board_irq_at: u64,
    /// Cycles that a sample fetch took from this instruction, and that the CPU hasn't counted yet.
    stalled: u64,
}

impl Bus {
    pub(super) fn new(rom: &Rom, setup: Setup, board: Box<dyn Board>, map: Map) -> Bus {
        let mut bus = Bus {
            ram: setup.ram.0,
            deadline: 0,
            reads: Reads::Other,
            ppu: Ppu::new(rom, setup.region, &map),
            pads: Pads::default(),
            passed_landmark: false,
            apu: Apu::new(setup.region),
            clock: Clock(setup.region),
            cart_ram: [0; PAGE],
            stored_ram: (0..map.ram_banks)
                .map(|_| Arc::new([0; PAGE]))
                .filter(|_| map.ram_banks > 1)
                .collect(),
            plain_ram_end: 0,
            is_all_rom: false,
            sprite_page: None,
            board_irq_at: NEVER,
            stalled: 0,
            board,
            map,
        };
        bus.follow_map();
        bus
    }

    fn follow_map(&mut self) {
        let map = &mut self.map;
        if let Some(watcher) = &mut map.video.watcher {
            watcher.is_background_shown &= self.ppu.has_tall_sprites();
        }
        self.ppu.memory.wiring = map.video;
        self.plain_ram_end = if map.ram_enabled && !map.ram_locked {
            map.registers_from
        } else {
            0
        };
        self.is_all_rom = map.prg[1..].iter().all(Option::is_some);
    }

    /// Takes over the RAM that a battery keeps.
    pub(super) fn load_save_of(&mut self, earlier: &Bus) {
        for bank in (0..self.map.ram_banks).filter(|_| earlier.map.has_battery) {
            *self.ram_bank_mut(bank) = *earlier.ram_bank(bank);
        }
    }

    pub(super) fn take_rewrite(&mut self) -> Option<Rewrite> {
        self.map.rewrite.take()
    }

    pub(super) fn reset(&mut self, cycle: u64) {
        self.ppu.reset(self.clock.dot_after(cycle));
        self.apu.reset(cycle);
        self.sprite_page = None;
        self.ppu.memory.unanswered_reads = self.map.unanswered_reads;
    }

    pub(super) fn prg_banks(&self) -> &[Option<usize>; 5] {
        &self.map.prg
    }

    /// The page of ROM that an address now leads to.
    pub(super) fn prg_page(&self, address: u16) -> Option<usize> {
        let slot = usize::from(address.checked_sub(0x6000)?) / PAGE;
        self.map.prg[slot].filter(|_| slot > 0 || !self.map.ram_enabled)
    }

    pub(super) fn ram_at(&self, address: u16) -> Option<u8> {
        match address {
            ..0x2000 => Some(self.ram[usize::from(address) % RAM_SIZE]),
            0x5C00..0x6000 if self.map.extra_ram.reads => Some(self.ppu.memory.extra(address)),
            _ => Some(self.ram_bank(self.ram_bank_at(address)?)[usize::from(address) % PAGE]),
        }
    }

    fn ram_bank_at(&self, address: u16) -> Option<usize> {
        match address {
            0x6000..0x8000 if self.map.ram_enabled => Some(self.map.ram_bank),
            0x8000..0xE000 => self.map.high_ram[usize::from(address - 0x8000) / PAGE],
            _ => None,
        }
    }

    fn ram_bank(&self, bank: usize) -> &[u8; PAGE] {
        if bank == self.map.ram_bank {
            &self.cart_ram
        } else {
            &self.stored_ram[bank]
        }
    }

    fn ram_bank_mut(&mut self, bank: usize) -> &mut [u8; PAGE] {
        if bank == self.map.ram_bank {
            &mut self.cart_ram
        } else {
            Arc::make_mut(&mut self.stored_ram[bank])
        }
    }

    pub(super) fn cart_ram(&self) -> &[u8] {
        if self.map.ram_banks > 0 {
            &self.cart_ram
        } else {
            &[]
        }
    }

    pub(super) fn cart_ram_mut(&mut self) -> &mut [u8] {
        if self.map.ram_banks > 0 {
            &mut self.cart_ram
        } else {
            &mut []
        }
    }

    /// A byte of RAM or ROM, where those usually are.
    #[inline(always)]
    pub(super) fn memory(&self, pages: &Pages, address: u16) -> Option<u8> {
        match address {
            ..0x2000 => Some(self.ram[usize::from(address) % RAM_SIZE]),
            0x8000.. if self.is_all_rom => Some(pages.byte(address)),
            0x8000.. => None,
            0x6000.. if self.map.ram_enabled => Some(self.cart_ram[usize::from(address) % PAGE]),
            0x6000.. if self.map.prg[0].is_some() => Some(pages.byte(address)),
            _ => None,
        }
    }

    /// A byte of RAM or ROM, on a board that mixes them otherwise.
    fn mixed_memory(&self, pages: &Pages, address: u16) -> Option<u8> {
        self.prg_page(address)
            .map(|_| pages.byte(address))
            .or_else(|| self.ram_at(address))
    }

    /// A byte of the console's RAM, or of a mirror of it.
    #[inline(always)]
    pub(super) fn ram_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.ram[usize::from(address) % RAM_SIZE]
    }

    /// A byte of RAM that no board watches.
    #[inline(always)]
    pub(super) fn memory_mut(&mut self, address: u16) -> Option<&mut u8> {
        match address {
            ..0x2000 => Some(self.ram_mut(address)),
            0x6000.. if address < self.plain_ram_end => {
                Some(&mut self.cart_ram[usize::from(address) % PAGE])
            }
            _ => None,
        }
    }

    /// `None` if no pad is there. Pads don't depend on the time, so the quick CPU can use them.
    #[inline(always)]
    pub(super) fn read_pad(&mut self, address: u16) -> Option<u8> {
        let open = (address >> 8) as u8;
        (address & !1 == FIRST_PAD).then(|| open | self.pads.read(usize::from(address & 1)))
    }

    /// Reads without side effects. Where no memory answers, the bus still holds the address's high byte.
    #[inline]
    pub(super) fn peek(&self, pages: &Pages, address: u16) -> u8 {
        self.memory(pages, address)
            .or_else(|| self.mixed_memory(pages, address))
            .unwrap_or((address >> 8) as u8)
    }

    #[inline(always)]
    pub(super) fn read(&mut self, pages: &Pages, address: u16, cycle: u64) -> u8 {
        self.memory(pages, address)
            .unwrap_or_else(|| self.read_slowly(pages, address, cycle))
    }

    #[inline(never)]
    fn read_slowly(&mut self, pages: &Pages, address: u16, cycle: u64) -> u8 {
        let in_memory = if address < 0x5C00 {
            None
        } else {
            self.mixed_memory(pages, address)
        };
        in_memory.unwrap_or_else(|| self.read_device(address, cycle))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, pages: &Pages, address: u16, value: u8, cycle: u64) {
        match self.memory_mut(address) {
            Some(byte) => *byte = value,
            None => self.write_device(pages, address, value, cycle),
        }
    }

    #[inline(never)]
    pub(super) fn read_device(&mut self, address: u16, cycle: u64) -> u8 {
        let cycle = self.after_stalls(cycle, true);
        let earlier = std::mem::replace(&mut self.reads, Reads::Other);
        let open = (address >> 8) as u8;
        match address {
            ..0x4000 => {
                self.run_ppu(self.clock.dot_at_access(cycle));
                let value = self.ppu.read(address, cycle);
                match address & 7 {
                    2 if earlier == Reads::Memory || earlier == Reads::Status(value) => {
                        self.reads = Reads::Status(value);
                    }
                    7 => self.after_ppu_address(cycle),
                    _ => {}
                }
                value
            }
            0x4015 => {
                self.deadline = 0;
                self.apu.read_status(cycle)
            }
            0x4018.. => self.read_board(address, cycle).unwrap_or(open),
            _ => self.read_pad(address).unwrap_or(open),
        }
    }

    #[inline(never)]
    fn write_device(&mut self, pages: &Pages, address: u16, value: u8, cycle: u64) {
        let cycle = self.after_stalls(cycle, false);
        self.reads = Reads::Other;
        match address {
            ..0x4000 => {
                self.run_ppu(self.clock.dot_at_access(cycle));
                self.ppu.write(address, value, cycle);
                match address & 7 {
                    0 | 1 => {
                        if self.map.video.watcher.is_some() {
                            self.follow_map();
                        }
                        self.predict_board_irq(cycle);
                        self.deadline = 0;
                    }
                    6 | 7 => self.after_ppu_address(cycle),
                    _ => {}
                }
            }
            0x4014 => (self.sprite_page, self.deadline) = (Some(value), 0),
            FIRST_PAD => self.pads.write(value),
            0x4000..0x4010 => self.apu.write_channel(address, value, cycle),
            0x4010..0x4018 => {
                self.apu.write_control(address, value, cycle);
                self.deadline = 0;
            }
            0x5C00..0x6000 if self.map.extra_ram.writes => {
                self.run_ppu(self.clock.dot_at_access(cycle));
                *self.ppu.memory.extra_mut(address) = value;
            }
            _ => {
                if let Some(bank) = self.ram_bank_at(address).filter(|_| !self.map.ram_locked) {
                    self.ram_bank_mut(bank)[usize::from(address) % PAGE] = value;
                }
                // On a board with bus conflicts, the ROM drives the data lines too.
                let conflict = self.map.bus_conflicts && address >= 0x8000;
                self.write_board(
                    address,
                    if conflict {
                        value & pages.byte(address)
                    } else {
                        value
                    },
                    cycle,
                );
            }
        }
    }

    fn read_board(&mut self, address: u16, cycle: u64) -> Option<u8> {
        self.run_ppu(self.clock.dot_at_access(cycle));
        let value = self.board.read(address, cycle, self.ppu.is_drawing())?;
        self.predict_board_irq(cycle);
        self.deadline = 0;
        Some(value)
    }

    fn write_board(&mut self, address: u16, value: u8, cycle: u64) {
        self.run_ppu(self.clock.dot_at_access(cycle));
        let (prg, ram_bank, irq_at) = (self.map.prg, self.map.ram_bank, self.board_irq_at);
        self.board.write(address, value, cycle, &mut self.map);
        self.follow_map();
        if self.map.ram_bank != ram_bank {
            self.stored_ram[ram_bank] = Arc::new(self.cart_ram);
            self.cart_ram = *self.stored_ram[self.map.ram_bank];
        }
        self.predict_board_irq(cycle);
        if self.map.prg != prg || self.board_irq_at != irq_at || self.map.rewrite.is_some() {
            self.deadline = 0;
        }
    }

    /// A board that counts scanlines also sees the addresses that the CPU gives the PPU.
    fn after_ppu_address(&mut self, cycle: u64) {
        if self.map.counts_lines && self.map.video.watcher.is_none() && self.ppu.a12_rose() {
            self.board.count_lines(1);
            self.predict_board_irq(cycle);
            self.deadline = 0;
        }
    }

    /// The true cycle of an access to a device, which is later if a sample fetch halts this instruction first.
    #[inline]
    fn after_stalls(&mut self, cycle: u64, reading: bool) -> u64 {
        let halt = self.apu.fetch_at();
        if halt < cycle + u64::from(reading) {
            self.stalled += self.halt_for_sample(halt);
        }
        cycle + self.stalled
    }

    /// Returns the length of the stall, which ends with the fetch, in an odd cycle.
    fn halt_for_sample(&mut self, halt: u64) -> u64 {
        let stall = 4 - halt % 2;
        self.apu.fetch(halt + stall - 1);
        stall
    }

    #[inline]
    fn run_ppu(&mut self, dot: u64) {
        let pictures = self.ppu.frames();
        let lines = self.ppu.run_to(dot);
        if lines > 0 && self.map.counts_lines {
            self.board.count_lines(lines);
        }
        if self.ppu.frames() != pictures {
            self.board.end_picture();
        }
    }

    fn predict_board_irq(&mut self, cycle: u64) {
        self.board_irq_at = match self.board.irq() {
            Irq::Raised => self.board_irq_at.min(cycle),
            Irq::AtCycle(at) => at,
            Irq::AfterLines(lines) => self
                .ppu
                .dot_of_counted_line(lines)
                .map_or(NEVER, |dot| self.clock.cycle_of(dot) + self.map.irq_delay),
        };
    }

    /// Brings the PPU up to the end of `cycle`, if it has an event by then.
    pub(super) fn catch_up(&mut self, cycle: u64) {
        let dot = self.clock.dot_after(cycle);
        if dot >= self.ppu.next_event() {
            self.run_ppu(dot);
        }
        if std::mem::take(&mut self.ppu.passed_event) {
            self.predict_board_irq(cycle);
        }
    }

    /// The cycle in which the IRQ line goes low.
    pub(super) fn irq_at(&self) -> u64 {
        self.apu.irq_at().min(self.board_irq_at)
    }

    /// How far the CPU can run unwatched. It stops short of an IRQ or a sample fetch, whose timing depends on the
    /// instruction that they meet.
    pub(super) fn next_event(&self, irq_masked: bool) -> u64 {
        let fetch = self.apu.fetch_at().saturating_sub(LONGEST_INSTRUCTION);
        self.next_event_but_a_fetch(irq_masked).min(fetch)
    }

    fn next_event_but_a_fetch(&self, irq_masked: bool) -> u64 {
        if self.sprite_page.is_some() {
            return 0;
        }
        let irq = if irq_masked { NEVER } else { self.irq_at() };
        self.clock
            .cycle_of(self.ppu.next_event())
            .min(self.ppu.nmi_at + 1)
            .min(irq.saturating_sub(LONGEST_INSTRUCTION))
    }

    /// Counts turns of a loop that only reads memory, from `cycle` to the last sample fetch before any other event, and
    /// returns the cycle then. A CPU that never writes is halted at once, whichever instruction it is in.
    pub(super) fn wait_through_fetches(
        &mut self,
        mut cycle: u64,
        turn: u64,
        irq_masked: bool,
    ) -> u64 {
        /// A turn may meet two fetches, when a sample starts.
        const LONGEST_STALLS: u64 = 8;
        let limit = self.next_event_but_a_fetch(irq_masked);
        while self.apu.fetch_at() + turn + LONGEST_STALLS < limit && !self.apu.fetch_may_interrupt()
        {
            let turns = self.apu.fetch_at().saturating_sub(cycle).div_ceil(turn);
            cycle = self.fetch_sample(cycle + turns * turn, 0);
            self.deadline = self.next_event(irq_masked);
        }
        cycle
    }

    /// The cycle up to which the reads noted in `reads` would give the same again.
    pub(super) fn reads_hold_until(&mut self, cycle: u64) -> u64 {
        match self.reads {
            Reads::Memory => self.deadline,
            Reads::Status(value) if cycle < self.deadline => {
                self.run_ppu(self.clock.dot_after(cycle));
                let change = self.clock.cycle_of(self.ppu.next_status_change());
                // A read just before vertical blank has an effect of its own.
                if self.ppu.status() == value {
                    change.min(self.deadline).saturating_sub(2)
                } else {
                    0
                }
            }
            _ => 0,
        }
    }

    /// Does the sprite DMA that is waiting, if any, and returns the cycle in which the CPU is free again:
    /// <https://www.nesdev.org/wiki/DMA>.
    #[inline]
    pub(super) fn copy_sprites(&mut self, pages: &Pages, cycle: u64) -> u64 {
        let Some(page) = self.sprite_page.take() else {
            return cycle;
        };
        let start = u16::from(page) << 8;
        let bytes = match self.ram[usize::from(start) % RAM_SIZE..].first_chunk() {
            Some(&bytes) if start < 0x2000 => bytes,
            _ => std::array::from_fn(|at| {
                self.read(pages, start | at as u16, cycle + 2 + 2 * at as u64)
            }),
        };
        self.run_ppu(self.clock.dot_after(cycle));
        let mut end = cycle + 514 - cycle % 2;
        self.ppu.fill_oam(&bytes, end - 510);
        // A sample fetch costs less here, because the CPU is already halted.
        while self.apu.fetch_at() < end {
            self.apu.fetch(self.apu.fetch_at() + 2);
            end += 2;
        }
        end
    }

    /// Adds the stall of a sample fetch that fell due by `cycle`, the end of an instruction. Bit `n` of `writes` says
    /// that the CPU wrote `n` cycles before that, and so couldn't be halted.
    pub(super) fn fetch_sample(&mut self, mut cycle: u64, mut writes: u8) -> u64 {
        cycle += std::mem::take(&mut self.stalled);
        let free = |at: u64, end: u64, writes: u8| writes >> (end - at).min(7) & 1 == 0;
        while let Some(halt) = (self.apu.fetch_at()..=cycle).find(|&at| free(at, cycle, writes)) {
            (cycle, writes) = (cycle + self.halt_for_sample(halt), 0);
        }
        self.apu.put_off_fetch(cycle + 1);
        cycle
    }
}
