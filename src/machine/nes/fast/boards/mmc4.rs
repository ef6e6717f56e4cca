//! Mapper 10, an MMC2 with larger program banks: <https://www.nesdev.org/wiki/MMC4>.

use super::{Board, Map, mmc2};

#[derive(Clone)]
pub(super) struct Mmc4;

impl Mmc4 {
    pub(super) fn new(map: &mut Map) -> Mmc4 {
        mmc2::add_latches(map, true);
        Mmc4
    }
}

impl Board for Mmc4 {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        match address >> 12 {
            0xA => map.set_prg(0x8000, 16, usize::from(value & 15)),
            _ => mmc2::write_video(address, value, map),
        }
    }
}
