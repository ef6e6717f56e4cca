//! Mapper 30: <https://www.nesdev.org/wiki/UNROM_512>. Commands to its flash chip are ignored.

use super::{Board, Map};
use crate::machine::nes::Mirroring;
use crate::machine::nes::header::Header;

#[derive(Clone)]
pub(super) struct Unrom512 {
    /// On a board that can save, the addresses below $C000 belong to the flash chip.
    register_start: u16,
    one_screen: bool,
}

impl Unrom512 {
    pub(super) fn new(header: &Header, map: &mut Map) -> Unrom512 {
        let one_screen = header.mirroring == Mirroring::Alternative { vertical: false };
        if one_screen {
            map.set_one_screen(0);
        }
        Unrom512 { register_start: if header.battery { 0xC000 } else { 0x8000 }, one_screen }
    }
}

impl Board for Unrom512 {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        if address >= self.register_start {
            map.set_prg(0x8000, 16, usize::from(value & 31));
            map.set_chr(0, 8, usize::from(value >> 5 & 3));
            if self.one_screen {
                map.set_one_screen(value >> 7);
            }
        }
    }
}
