//! Mapper 71: <https://www.nesdev.org/wiki/INES_Mapper_071>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Camerica;

impl Board for Camerica {
    fn write(&mut self, address: u16, value: u8, _: u64, map: &mut Map) {
        match address {
            // Only the board with this register is ever written here.
            0x9000..0xA000 => map.set_one_screen(value >> 4),
            0xC000.. => map.set_prg(0x8000, 16, usize::from(value & 15)),
            _ => {}
        }
    }
}
