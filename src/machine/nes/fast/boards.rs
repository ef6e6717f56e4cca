//! Cartridge boards. Each turns the CPU's writes into a [`Map`] of its chips.

mod action53;
mod axrom;
mod bnrom;
mod camerica;
mod cnrom;
mod color_dreams;
mod fme7;
mod gxrom;
mod irem_g101;
mod irem_h3001;
mod jaleco_ss88006;
mod latch;
mod line_counter;
mod map;
mod mmc1;
mod mmc2;
mod mmc3;
mod mmc4;
mod mmc5;
mod namco108;
mod namco163;
mod nrom;
mod taito_tc0190;
mod taito_x1;
mod unrom512;
mod uxrom;
mod vrc1;
mod vrc4;
mod vrc6;
mod vrc7;
mod vrc_timer;

pub(super) use map::{CHR_PAGE, EXTRA_SCREEN, Map, Screen, Wiring, wrap};

use super::NEVER;
use crate::machine::nes::{EmulatorError, Rom};

/// When a board interrupts, if nothing more is written to it.
pub(super) enum Irq {
    Raised,
    AtCycle(u64),
    AfterLines(u32),
}

pub(super) trait Board: CloneBoard + Send + Sync {
    /// A write to any address from $4018 up.
    fn write(&mut self, address: u16, value: u8, cycle: u64, map: &mut Map);

    /// A read from $4018 up that no memory answers. `is_drawing` says that the PPU is within a picture.
    fn read(&mut self, _address: u16, _cycle: u64, _is_drawing: bool) -> Option<u8> {
        None
    }

    /// The PPU's address line 12 rose this often, or the watcher's alarm line began. Called only if the map says
    /// `counts_lines`.
    fn count_lines(&mut self, _lines: u32) {}

    fn end_picture(&mut self) {}

    fn irq(&self) -> Irq {
        Irq::AtCycle(NEVER)
    }
}

pub(super) trait CloneBoard {
    fn clone_board(&self) -> Box<dyn Board>;
}

impl<B: Board + Clone + 'static> CloneBoard for B {
    fn clone_board(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Board> {
    fn clone(&self) -> Self {
        self.clone_board()
    }
}

/// The board that a ROM's header names, as it powers on.
pub(super) fn for_rom(rom: &Rom) -> Result<(Box<dyn Board>, Map), EmulatorError> {
    let header = &rom.header;
    let mut map = Map::new(rom);
    let board: Box<dyn Board> = match header.mapper {
        0 => Box::new(nrom::Nrom),
        1 | 155 => Box::new(mmc1::Mmc1::new(header.mapper == 1, &mut map)),
        2 => Box::new(uxrom::Uxrom),
        3 => Box::new(cnrom::Cnrom),
        4 | 118 => Box::new(mmc3::Mmc3::new(header, &mut map)),
        5 => Box::new(mmc5::Mmc5::new(&mut map)),
        7 => Box::new(axrom::Axrom::new(&mut map)),
        9 => Box::new(mmc2::Mmc2::new(&mut map)),
        10 => Box::new(mmc4::Mmc4::new(&mut map)),
        11 => Box::new(color_dreams::ColorDreams::new(&mut map)),
        18 => Box::new(jaleco_ss88006::Ss88006::default()),
        19 | 210 => Box::new(namco163::Namco163::new(header)),
        21 | 22 | 23 | 25 => Box::new(vrc4::Vrc4::new(header, &mut map)),
        24 | 26 => Box::new(vrc6::Vrc6::new(header.mapper == 26)),
        28 => Box::new(action53::Action53::new(&mut map)),
        30 => Box::new(unrom512::Unrom512::new(header, &mut map)),
        32 => Box::new(irem_g101::G101::new(header.submapper != 1, &mut map)),
        33 | 48 => Box::new(taito_tc0190::Tc0190::new(header.mapper == 48, &mut map)),
        34 => Box::new(bnrom::Bnrom::new(rom, &mut map)),
        65 => Box::new(irem_h3001::H3001::default()),
        66 => Box::new(gxrom::Gxrom::new(&mut map)),
        69 => Box::new(fme7::Fme7::new(&mut map)),
        71 => Box::new(camerica::Camerica),
        75 => Box::new(vrc1::Vrc1::default()),
        76 | 88 | 95 | 154 | 206 => Box::new(namco108::Namco108::new(header, &mut map)),
        80 | 82 | 207 => Box::new(taito_x1::TaitoX1::new(header.mapper, &mut map)),
        85 => Box::new(vrc7::Vrc7::default()),
        70 | 72 | 78 | 86 | 87 | 89 | 92 | 93 | 94 | 97 | 140 | 152 | 180 | 184 | 185 => {
            Box::new(latch::Latch::new(header, &mut map))
        }
        other => return Err(EmulatorError::Mapper(other)),
    };
    Ok((board, map))
}
