//! What mGBA needs beyond the libretro interface, to show us a Game Boy's RAM and to spend no time on its sound.
//!
//! Both change its saved states, whose layout is in
//! <https://github.com/mgba-emu/mgba/blob/0.10.1/include/mgba/internal/gb/serialize.h>.

use std::ops::Range;

fn number(state: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*state.get(at..)?.first_chunk()?))
}

fn set_number(state: &mut [u8], at: usize, number: u32) {
    state[at..at + 4].copy_from_slice(&number.to_le_bytes());
}

/// Hides the cartridge's RAM in a state from mGBA, if it isn't hidden already, and returns where it lies.
///
/// mGBA would load it into a private copy, and the memory that it lent us would no longer be the game's. The machine's
/// part of a state is followed by a list of attachments, each with a tag, a length and an offset.
pub(super) fn hide_cartridge_ram(state: &mut [u8]) -> Option<Range<usize>> {
    const LIST: usize = 0x11800;
    const END_OF_LIST: u32 = 0;
    const CARTRIDGE_RAM: u32 = 2;
    /// mGBA passes over a tag that it doesn't know.
    const UNKNOWN: u32 = 0x7FFF;
    let mut entry = LIST;
    loop {
        match number(state, entry)? {
            END_OF_LIST => return None,
            CARTRIDGE_RAM | UNKNOWN => break,
            _ => entry += 16,
        }
    }
    let length = number(state, entry + 4)? as usize;
    let offset = number(state, entry + 8)? as usize;
    state.get(offset..)?.get(..length)?;
    set_number(state, entry, UNKNOWN);
    Some(offset..offset + length)
}

/// Puts off the mixing of sound, which is a quarter of mGBA's work, until two minutes after the state is loaded.
///
/// The sound chip goes on, since mGBA brings it up to date whenever the game touches it.
pub(super) fn put_off_sound(state: &mut [u8]) {
    /// The layout that is known to have these two.
    const VERSION: u32 = 0x0040_0003;
    const CYCLES_TO_NEXT_MIX: usize = 0xB0;
    const TIME_OF_LAST_MIX: usize = 0x1D8;
    const CYCLES: u32 = 1 << 30;
    let numbers = [0, CYCLES_TO_NEXT_MIX, TIME_OF_LAST_MIX].map(|at| number(state, at));
    if let [Some(VERSION), Some(next), Some(last)] = numbers {
        let delay = CYCLES.wrapping_sub(next);
        set_number(state, CYCLES_TO_NEXT_MIX, CYCLES);
        set_number(state, TIME_OF_LAST_MIX, last.wrapping_add(delay));
    }
}
