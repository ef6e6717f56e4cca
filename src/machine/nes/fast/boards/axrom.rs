//! Mapper 7: <https://www.nesdev.org/wiki/AxROM>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Axrom;

impl Axrom {
    pub(super) fn new(map: &mut Map) -> Axrom {
        map.set_prg(0x8000, 32, 0);
        map.set_one_screen(0);
        Axrom
    }
}

impl Board for Axrom {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= 0x8000 {
            map.set_prg(0x8000, 32, usize::from(value & 15));
            map.set_one_screen(value >> 4);
        }
    }
}
