//! Cartridge boards. Each turns the CPU's writes into a [`Map`] of its chips.

mod action53;
mod axrom;
mod bnrom;
mod camerica;
mod cnrom;
mod color_dreams;
mod fme7;
mod gxrom;
mod map;
mod mmc1;
mod mmc2;
mod mmc3;
mod mmc4;
mod nrom;
mod unrom512;
mod uxrom;

pub(super) use map::{CHR_PAGE, Map, Wiring};

use super::NEVER;
use crate::machine::nes::{EmulatorError, Rom};

/// When a board interrupts, if nothing more is written to it.
pub(super) enum Irq {
    Raised,
    AtCycle(u64),
    AfterLines(u32),
}

pub(super) trait Board: CloneBoard {
    /// A write to any address from $4018 up.
    fn write(&mut self, address: u16, value: u8, cycle: u64, map: &mut Map);

    /// The PPU's address line 12 rose this often. Called only if the map says `counts_lines`.
    fn count_lines(&mut self, _lines: u32) {}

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
        1 => Box::new(mmc1::Mmc1::new(&mut map)),
        2 => Box::new(uxrom::Uxrom),
        3 => Box::new(cnrom::Cnrom),
        4 => Box::new(mmc3::Mmc3::new(header, &mut map)),
        7 => Box::new(axrom::Axrom::new(&mut map)),
        9 => Box::new(mmc2::Mmc2::new(&mut map)),
        10 => Box::new(mmc4::Mmc4::new(&mut map)),
        11 => Box::new(color_dreams::ColorDreams::new(&mut map)),
        28 => Box::new(action53::Action53::new(&mut map)),
        30 => Box::new(unrom512::Unrom512::new(header, &mut map)),
        34 => Box::new(bnrom::Bnrom::new(rom, &mut map)),
        66 => Box::new(gxrom::Gxrom::new(&mut map)),
        69 => Box::new(fme7::Fme7::new(&mut map)),
        71 => Box::new(camerica::Camerica),
        other => return Err(EmulatorError::Mapper(other)),
    };
    Ok((board, map))
}
