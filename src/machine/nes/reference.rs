//! The reference core: `tetanes-core`, which steps the PPU dot by dot.

mod doze;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::ops::Range;

use super::tracer::{self, Processor, Registers};
use crate::machine::trace::{Code, Detail, Trace};
use crate::machine::{Address, Buttons, Frame, Input, Machine, Picture, Region, Scroll};
use tetanes_core::common::{NesRegion, ResetKind};
use tetanes_core::control_deck::{Config, ControlDeck, Error, HeadlessMode};
use tetanes_core::input::{JoypadBtnState, Player};
use tetanes_core::memory::{RamState, Src};
use tetanes_core::ppu::mask::Bits;
use tetanes_core::video::VideoFilter;

use self::doze::Doze;
use super::{CART_RAM_START, EmulatorError, Mirroring, Rom, Setup, WIDTH, header};
use crate::machine::frame::{BANDS, OAM_BAND, band_line};

const POST_RENDER_LINE: u16 = 240;
const CART_RAM_SIZE: usize = 0x2000;
/// The core gives these mappers no RAM, whatever the header says.
const BOARDS_WITHOUT_RAM: [u16; 13] = [2, 3, 7, 11, 33, 34, 48, 66, 71, 79, 113, 144, 146];

#[derive(Clone)]
pub(crate) struct Reference {
    deck: Box<ControlDeck>,
    pads: [Pad; 2],
    /// `tetanes-core` reports no halt: it runs the halting opcode over and over.
    halted: bool,
    /// Where the program is in the ROM file.
    span: Range<u32>,
    /// The offset of the instruction that marks a tick, and whether this frame has run it.
    landmark: Option<(u32, bool)>,
    frozen: Vec<(Address, u8)>,
}

#[derive(Clone, Default)]
struct Pad {
    buttons: Buttons,
    shifted: u8,
    polled: bool,
}

/// A clean image. `tetanes-core` refuses trainers, signed headers and sizes that aren't whole banks.
pub(super) fn image(rom: &Rom) -> Vec<u8> {
    let header = &rom.header;
    let (prg_banks, chr_banks) = (
        rom.prg.len().div_ceil(0x4000),
        rom.chr.len().div_ceil(0x2000),
    );
    let mirroring = match header.mirroring {
        Mirroring::Horizontal => 0,
        Mirroring::Vertical => 1,
        Mirroring::Alternative { vertical } => 8 | u8::from(vertical),
    };
    let [mapper, mapper_high] = header.mapper.to_le_bytes();
    let mut bytes = b"NES\x1a".to_vec();
    bytes.extend([
        prg_banks as u8,
        chr_banks as u8,
        mapper << 4 | u8::from(header.battery) << 1 | mirroring,
    ]);
    // Only NES 2.0 has room for the submapper that the database gave.
    const RAM_8_KIB: u8 = 7;
    let implied = [RAM_8_KIB, if rom.chr.is_empty() { RAM_8_KIB } else { 0 }];
    match header
        .ram_shifts
        .or((header.submapper != 0).then_some(implied))
    {
        None => bytes.push(mapper & 0xF0),
        Some([prg_ram, chr_ram]) => {
            let size_high = (chr_banks >> 8 << 4 | prg_banks >> 8) as u8;
            bytes.extend([
                mapper & 0xF0 | 8,
                header.submapper << 4 | mapper_high,
                size_high,
                prg_ram,
                chr_ram,
            ]);
        }
    }
    bytes.resize(header::SIZE, 0);
    bytes.extend(rom.prg.iter().cycle().take(prg_banks * 0x4000));
    bytes.extend(rom.chr.iter().cycle().take(chr_banks * 0x2000));
    bytes
}

/// <https://www.nesdev.org/wiki/CPU_unofficial_opcodes>
fn halts(opcode: u8) -> bool {
    opcode & 0x1F == 0x12 || opcode & 0x9F == 0x02
}

impl Reference {
    pub(crate) fn new(rom: &Rom, setup: Setup) -> Result<Reference, EmulatorError> {
        let config = Config::default()
            .with_region(if setup.region == Region::Pal {
                NesRegion::Pal
            } else {
                NesRegion::Ntsc
            })
            .with_ram_state(RamState::AllZeros)
            .with_headless_mode(HeadlessMode::NO_AUDIO | HeadlessMode::NO_VIDEO)
            .with_filter(VideoFilter::Pixellate)
            .with_sram_dir(None)
            .with_concurrent_dpad(true);
        let mut deck = Box::new(ControlDeck::with_config(config));
        // The core would put its database's mapper in place of ours. With one byte changed, it finds no entry.
        let mut disguised = image(rom);
        disguised[header::SIZE] ^= 1;
        deck.load_rom("", &mut disguised.as_slice())
            .map_err(|error| match error {
                Error::UnimplementedMapper(number) => EmulatorError::Mapper(number),
                other => EmulatorError::Refused(other.to_string()),
            })?;
        let memory = &mut deck.bus_mut().memory;
        memory.region_mut(Src::PrgRom)[0] ^= 1;
        if rom.header.implies_ram() && BOARDS_WITHOUT_RAM.contains(&rom.header.mapper) {
            memory.map_prg(CART_RAM_START, CART_RAM_SIZE, 0, Src::PrgRam);
        }
        *deck.wram_mut() = setup.ram.0;
        Ok(Reference {
            deck,
            pads: Default::default(),
            halted: false,
            span: rom.prg_span(),
            landmark: None,
            frozen: Vec::new(),
        })
    }

    /// Runs a frame, and calls `see` before each instruction. If it `dozes`, some laps and pixels are left out.
    fn trace_frame(
        &mut self,
        input: Input,
        frame: &mut Frame,
        dozes: bool,
        mut see: impl FnMut(&Reference),
    ) {
        // The core winds its clocks back only at an NMI, and they overflow after three minutes without one.
        let bus = self.deck.bus_mut();
        bus.cpu.master_clock -= std::mem::take(&mut bus.ppu.master_clock);
        doze::hold_waveforms(&mut bus.apu);
        self.pads[0].buttons = input.pads[0];
        self.pads[1].buttons = input.pads[1];
        self.pads[0].polled = false;
        self.landmark = self.landmark.map(|(offset, _)| (offset, false));
        self.serve_pads(true);

        (frame.shows_sprites, frame.scroll) = (false, [None; BANDS]);
        while self.line() >= POST_RENDER_LINE && !self.halted {
            self.step(&mut see);
        }
        for band in 0..BANDS {
            self.run_to(band_line(band) as u16, dozes, &mut see);
            let ppu = &self.deck.bus().ppu;
            frame.shows_sprites |= ppu.mask_bits.contains(Bits::SHOW_SPR);
            let scroll = &ppu.scroll;
            frame.scroll[band] = (ppu.mask_bits.contains(Bits::SHOW_BG)).then(|| {
                Scroll::from_registers(scroll.v, scroll.t, scroll.fine_x as u8, ppu.scanline.into())
            });
            if band == OAM_BAND {
                frame.oam.copy_from_slice(ppu.oamdata.as_slice());
                frame.sprite_height = ppu.ctrl_spr_height.into();
            }
        }
        self.run_to(POST_RENDER_LINE, dozes, &mut see);
        frame.ticked = self
            .landmark
            .map_or(self.pads[0].polled, |(_, passed)| passed);
        if self.halted {
            (frame.shows_sprites, frame.scroll) = (false, [None; BANDS]);
        }
        self.deck.clear_audio_samples();
    }

    fn line(&self) -> u16 {
        self.deck.bus().ppu.scanline
    }

    fn run_to(&mut self, line: u16, dozes: bool, see: &mut impl FnMut(&Reference)) {
        while self.line() < line && !self.halted {
            let Some(mut doze) = dozes
                .then(|| Doze::begin(self.deck.bus_mut(), line))
                .flatten()
            else {
                self.step(see);
                continue;
            };
            while !self.halted && doze.lasts(self.deck.bus_mut()) {
                self.step(see);
            }
            doze.end(self.deck.bus_mut());
        }
    }

    fn step(&mut self, see: &mut impl FnMut(&Reference)) {
        for &(address, value) in &self.frozen {
            self.deck.bus_mut().poke(address as u16, value);
        }
        let pc = self.deck.bus().cpu.pc;
        self.landmark = self
            .landmark
            .map(|(offset, passed)| (offset, passed || self.offset(pc) == Some(offset)));
        see(self);
        self.deck.clock();
        self.halted = self.deck.bus().cpu.pc == pc && halts(self.deck.bus().peek(pc));
        self.serve_pads(false);
    }

    /// Shifts the controllers here, at most once an instruction. On NTSC hardware and in `tetanes-core`,
    /// a sample fetch during a read drops a bit, and a game that doesn't read twice then sees its jump
    /// button let go. That is a fault of the input, which must be exact in an experiment.
    fn serve_pads(&mut self, new_input: bool) {
        // The core's own register is parked here with all bits alike: a strobe lowers it, a read raises it.
        const PARKED: u8 = 1;
        // One wire strobes both ports. The second remembers it, so that the first still shows a read meanwhile.
        let strobe = self.deck.joypad_mut(Player::Two).strobe;
        for (pad, player) in self.pads.iter_mut().zip([Player::One, Player::Two]) {
            let port = self.deck.joypad_mut(player);
            if port.index == PARKED && !strobe && !new_input {
                continue;
            } else if port.index < PARKED || strobe {
                pad.shifted = 0;
            } else if port.index > PARKED {
                pad.shifted = (pad.shifted + 1).min(8);
            }
            pad.polled |= port.index > PARKED;
            port.strobe &= player == Player::Two;
            let down = pad.shifted == 8 || pad.buttons.0 >> pad.shifted & 1 != 0;
            (port.index, port.buttons) = (
                PARKED,
                JoypadBtnState::from_bits_truncate(if down { 0xFF } else { 0 }),
            );
        }
    }
}

impl Machine for Reference {
    fn fork(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn run_frame(&mut self, input: Input, frame: &mut Frame) {
        self.trace_frame(input, frame, true, |_| {});
    }

    fn reset(&mut self) {
        self.deck.reset(ResetKind::Soft);
        self.halted = false;
    }

    fn load_save_of(&mut self, earlier: &dyn Machine) {
        if let Some(earlier) = (earlier as &dyn Any).downcast_ref::<Reference>()
            && earlier.deck.cart_battery_backed() == Some(true)
        {
            let save = earlier.deck.clone().sram().to_vec();
            self.deck.set_sram(&save);
        }
    }

    fn code(&mut self) -> Option<&mut dyn Code> {
        Some(self)
    }

    fn crashed(&self) -> bool {
        self.halted
    }

    fn memory(&self, region: usize) -> &[u8] {
        if region == 0 {
            return self.deck.wram();
        }
        let memory = &self.deck.bus().memory;
        // Offsets count from the start of the ROM, and the RAM comes after it.
        let start = memory
            .prg_offset(CART_RAM_START)
            .and_then(|at| at.checked_sub(memory.len() - memory.ram().len()));
        start
            .and_then(|start| memory.ram().get(start..start + CART_RAM_SIZE))
            .unwrap_or_default()
    }

    fn poke(&mut self, address: Address, value: u8) {
        self.deck.bus_mut().poke(address as u16, value);
    }

    fn picture(&self) -> Picture {
        let mut copy = self.clone();
        copy.deck.set_headless_mode(HeadlessMode::NO_AUDIO);
        copy.trace_frame(Input::default(), &mut Frame::default(), false, |_| {});
        // Marks the picture as new. It has no cause to fail.
        let _ = copy.deck.clock_instr();
        Picture {
            width: WIDTH,
            pixels: copy
                .deck
                .frame_buffer()
                .chunks_exact(4)
                .map(|rgba| [rgba[0], rgba[1], rgba[2]])
                .collect(),
        }
    }
}

impl Code for Reference {
    fn trace(&mut self, inputs: &[Input], detail: Detail) -> Trace {
        tracer::trace(self, inputs, detail)
    }

    fn rom(&self, offset: u32) -> Option<u8> {
        self.deck
            .bus()
            .memory
            .region_ref(Src::PrgRom)
            .get(offset.checked_sub(self.span.start)? as usize)
            .copied()
    }

    fn patch(&mut self, offset: u32, value: u8) {
        let program = self.deck.bus_mut().memory.region_mut(Src::PrgRom);
        // The core may hold a small ROM several times over.
        if self.span.contains(&offset) {
            let copies = program
                .iter_mut()
                .skip((offset - self.span.start) as usize)
                .step_by(self.span.len());
            copies.for_each(|byte| *byte = value);
        }
    }

    fn freeze(&mut self, bytes: Vec<(Address, u8)>) {
        self.frozen = bytes;
    }

    fn tick_at(&mut self, offset: u32) {
        self.landmark = Some((offset, false));
    }
}

impl Processor for Reference {
    fn registers(&self) -> Registers {
        let cpu = &self.deck.bus().cpu;
        Registers {
            pc: cpu.pc,
            data: [cpu.acc, cpu.x, cpu.y],
            stack: cpu.sp,
            flags: cpu.status.bits(),
        }
    }

    fn peek(&self, address: u16) -> u8 {
        self.deck.bus().peek(address)
    }

    fn offset(&self, address: u16) -> Option<u32> {
        let memory = &self.deck.bus().memory;
        // The core keeps one empty page before the ROM.
        let at = memory
            .prg_offset(address)
            .and_then(|at| at.checked_sub(tetanes_core::memory::PAGE_SIZE))
            .filter(|&at| address >= CART_RAM_START && at < memory.region_ref(Src::PrgRom).len())?;
        Some(self.span.start + at as u32 % self.span.len() as u32)
    }

    fn run_watched(&mut self, input: Input, see: impl FnMut(&Reference)) {
        self.trace_frame(input, &mut Frame::default(), false, see);
    }
}
