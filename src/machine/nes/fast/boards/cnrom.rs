//! Mapper 3: <https://www.nesdev.org/wiki/CNROM>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Cnrom;

impl Board for Cnrom {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= 0x8000 {
            map.set_chr(0, 8, value.into());
        }
    }
}
