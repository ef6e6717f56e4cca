//! Mapper 2: <https://www.nesdev.org/wiki/UxROM>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Uxrom;

impl Board for Uxrom {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= 0x8000 {
            map.set_prg(0x8000, 16, value.into());
        }
    }
}
