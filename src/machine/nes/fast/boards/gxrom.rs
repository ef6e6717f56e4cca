//! Mapper 66: <https://www.nesdev.org/wiki/GxROM>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Gxrom;

impl Gxrom {
    pub(super) fn new(map: &mut Map) -> Gxrom {
        map.set_prg(0x8000, 32, 0);
        Gxrom
    }
}

impl Board for Gxrom {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= 0x8000 {
            map.set_prg(0x8000, 32, usize::from(value >> 4 & 3));
            map.set_chr(0, 8, usize::from(value & 15));
        }
    }
}
