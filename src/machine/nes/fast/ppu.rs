//! The PPU's state and registers: <https://www.nesdev.org/wiki/PPU_registers>.

mod memory;
mod paint;
mod scroll;
mod sprites;
mod timeline;

use super::NEVER;
use super::boards::Map;
use super::clock::Clock;
use crate::machine::nes::Rom;
use crate::machine::{Frame, Region};
use memory::Memory;

// $2000
const STEP_32: u8 = 0x04;
const SPRITES_HIGH: u8 = 0x08;
const BACKGROUND_HIGH: u8 = 0x10;
const TALL_SPRITES: u8 = 0x20;
const NMI_ENABLED: u8 = 0x80;
// $2001
const GREY: u8 = 0x01;
const BACKGROUND_AT_LEFT: u8 = 0x02;
const SPRITES_AT_LEFT: u8 = 0x04;
const SHOW_BACKGROUND: u8 = 0x08;
const SHOW_SPRITES: u8 = 0x10;
// $2002
const OVERFLOW: u8 = 0x20;
const HIT: u8 = 0x40;
const VBLANK: u8 = 0x80;

const PALETTE_START: u16 = 0x3F00;
/// A sprite's attribute byte has no bits 2 to 4.
const OAM_BITS: [u8; 4] = [0xFF, 0xFF, 0xE3, 0xFF];

#[derive(Clone)]
pub(super) struct Ppu {
    pub memory: Memory,
    /// The cycle of an NMI that the CPU hasn't taken yet.
    pub nmi_at: u64,
    /// Set on passing an event, after which the times of scanlines must be predicted again.
    pub passed_event: bool,
    clock: Clock,
    control: u8,
    mask: u8,
    flags: u8,
    /// The last value on the PPU's data bus, which write-only registers read as.
    latch: u8,
    read_buffer: u8,
    oam: [u8; 256],
    oam_address: u8,
    /// Where in the picture sprites first overflow, at the earliest, if known for this OAM.
    overflow_at: Option<i32>,
    /// The scroll registers, as named in <https://www.nesdev.org/wiki/PPU_scrolling>.
    v: u16,
    t: u16,
    fine_x: u8,
    second_write: bool,
    a12: bool,
    /// The last dot done, counted from the picture's first. It is negative in vertical blank.
    position: i32,
    /// The same dot, counted from power-on.
    dot: u64,
    frames: u64,
    /// The status was read one dot before vertical blank, which then sets no flag.
    vblank_missed: bool,
    seen: Frame,
    /// Palette indices, only while a picture is being made.
    canvas: Option<Vec<u8>>,
}

impl Ppu {
    pub(super) fn new(rom: &Rom, region: Region, map: &Map) -> Ppu {
        Ppu {
            memory: Memory::new(rom, map),
            nmi_at: NEVER,
            passed_event: false,
            clock: Clock(region),
            control: 0,
            mask: 0,
            flags: 0,
            latch: 0,
            read_buffer: 0,
            oam: [0; 256],
            oam_address: 0,
            overflow_at: None,
            v: 0,
            t: 0,
            fine_x: 0,
            second_write: false,
            a12: false,
            position: 0,
            dot: 0,
            frames: 0,
            vblank_missed: false,
            seen: Frame::default(),
            canvas: None,
        }
    }

    /// The reset button restarts the picture: <https://www.nesdev.org/wiki/PPU_power_up_state>.
    pub(super) fn reset(&mut self, dot: u64) {
        (self.control, self.mask, self.flags, self.read_buffer) = (0, 0, 0, 0);
        (self.t, self.fine_x, self.second_write) = (0, 0, false);
        (self.position, self.dot, self.frames) = (0, dot + 1, 0);
        (self.nmi_at, self.passed_event, self.seen.shows_sprites) = (NEVER, true, false);
    }

    /// Pictures finished.
    pub(super) fn frames(&self) -> u64 {
        self.frames
    }

    pub(super) fn seen(&self) -> &Frame {
        &self.seen
    }

    pub(super) fn status(&self) -> u8 {
        self.flags | self.latch & 0x1F
    }

    pub(super) fn has_tall_sprites(&self) -> bool {
        self.control & TALL_SPRITES != 0
    }

    fn rendering(&self) -> bool {
        self.mask & (SHOW_BACKGROUND | SHOW_SPRITES) != 0
    }

    fn fetching(&self) -> bool {
        self.rendering() && self.position >= timeline::PRE_RENDER
    }

    /// The CPU misses an NMI that is withdrawn in the cycle that raised it.
    fn withdraw_nmi(&mut self, cycle: u64) {
        if self.nmi_at >= cycle {
            self.nmi_at = NEVER;
        }
    }

    pub(super) fn read(&mut self, register: u16, cycle: u64) -> u8 {
        match register & 7 {
            2 => {
                self.latch = self.status();
                (self.flags, self.second_write) = (self.flags & !VBLANK, false);
                self.vblank_missed = self.position + 1 == self.vblank_start();
                self.withdraw_nmi(cycle);
            }
            4 => self.latch = self.oam[usize::from(self.oam_address)],
            7 => {
                let address = self.v & 0x3FFF;
                let buffered = std::mem::replace(&mut self.read_buffer, self.memory.fetch(address));
                self.latch = if address < PALETTE_START {
                    buffered
                } else {
                    self.latch & 0xC0 | self.colour(address)
                };
                self.step_address();
            }
            _ => {}
        }
        self.latch
    }

    pub(super) fn write(&mut self, register: u16, value: u8, cycle: u64) {
        self.latch = value;
        let wide = u16::from(value);
        match register & 7 {
            0 => {
                if value & NMI_ENABLED == 0 {
                    self.withdraw_nmi(cycle);
                } else if self.control & NMI_ENABLED == 0 && self.flags & VBLANK != 0 {
                    // Unless the flag falls before this cycle ends.
                    if self.position != timeline::PRE_RENDER {
                        self.nmi_at = self.nmi_at.min(cycle);
                    }
                }
                if (self.control ^ value) & TALL_SPRITES != 0 {
                    self.overflow_at = None;
                }
                (self.control, self.t) = (value, self.t & !0x0C00 | (wide & 3) << 10);
            }
            1 => self.mask = value,
            3 => self.oam_address = value,
            4 if self.fetching() => self.oam_address = self.oam_address.wrapping_add(4),
            4 => {
                let at = usize::from(self.oam_address);
                self.oam[at] = value & OAM_BITS[at % 4];
                (self.oam_address, self.overflow_at) = (self.oam_address.wrapping_add(1), None);
            }
            5 if self.second_write => self.t = self.t & 0x0C1F | (wide & 7) << 12 | wide >> 3 << 5,
            5 => (self.t, self.fine_x) = (self.t & !0x1F | wide >> 3, value & 7),
            6 if self.second_write => {
                self.t = self.t & 0xFF00 | wide;
                self.v = self.t;
            }
            6 => self.t = self.t & 0xFF | (wide & 0x3F) << 8,
            7 => {
                self.memory.write(self.v & 0x3FFF, value);
                self.step_address();
            }
            _ => {}
        }
        self.second_write ^= matches!(register & 7, 5 | 6);
    }

    fn step_address(&mut self) {
        self.v = match (self.fetching(), self.control & STEP_32 != 0) {
            (true, _) => scroll::down(scroll::right(self.v, 1), 1),
            (false, true) => (self.v + 32) & 0x7FFF,
            (false, false) => (self.v + 1) & 0x7FFF,
        };
    }

    fn colour(&self, address: u16) -> u8 {
        self.memory.colour(address) & if self.mask & GREY != 0 { 0x30 } else { 0x3F }
    }

    /// Whether the CPU has just raised line 12 of the PPU's address bus.
    pub(super) fn a12_rose(&mut self) -> bool {
        let was_high = std::mem::replace(&mut self.a12, self.v & 0x1000 != 0);
        self.a12 && !was_high && !self.fetching()
    }

    /// Sprite DMA, all at once. It writes in `first_cycle` and every second cycle after, until rendering starts.
    pub(super) fn fill_oam(&mut self, bytes: &[u8; 256], first_cycle: u64) {
        self.latch = bytes[255];
        if self.fetching() {
            return;
        }
        let closes = self
            .rendering()
            .then(|| self.clock.cycle_of(self.dot_at(timeline::PRE_RENDER)));
        let count = closes.map_or(256, |closes| {
            closes.saturating_sub(first_cycle).div_ceil(2).min(256) as usize
        });
        let earlier = self.oam;
        self.oam.rotate_left(self.oam_address.into());
        self.oam[..count].copy_from_slice(&bytes[..count]);
        self.oam.rotate_right(self.oam_address.into());
        self.oam_address = self.oam_address.wrapping_add(count as u8);
        for entry in self.oam.as_chunks_mut().0 {
            *entry = (u32::from_ne_bytes(*entry) & u32::from_ne_bytes(OAM_BITS)).to_ne_bytes();
        }
        if self.oam != earlier {
            self.overflow_at = None;
        }
    }
}
