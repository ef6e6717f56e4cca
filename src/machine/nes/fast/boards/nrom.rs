//! Mapper 0, which switches nothing: <https://www.nesdev.org/wiki/NROM>.

use super::{Board, Map};

#[derive(Clone)]
pub(super) struct Nrom;

impl Board for Nrom {
    fn write(&mut self, _: u16, _: u8, _: u64, _: &mut Map) {}
}
