//! Mapper 11: <https://www.nesdev.org/wiki/Color_Dreams>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct ColorDreams;

impl ColorDreams {
    pub(super) fn new(map: &mut Map) -> ColorDreams {
        map.set_prg(0x8000, 32, 0);
        ColorDreams
    }
}

impl Board for ColorDreams {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= 0x8000 {
            map.set_prg(0x8000, 32, usize::from(value & 3));
            map.set_chr(0, 8, usize::from(value >> 4));
        }
    }
}
