//! A core's saved states, which stay in the child process.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use libretro_sys::MEMORY_SAVE_RAM;

use super::core::Core;
use super::mgba;
use super::wire::{About, Slot};
use crate::machine::System;

/// States are kept in pieces of this many bytes. Most are the same as in the state before, and are shared with it.
const PIECE: usize = 2048;

#[derive(Clone, Default)]
struct State {
    pieces: Vec<Rc<[u8]>>,
    /// What we have to load ourselves.
    cartridge_ram: Option<Range<usize>>,
}

pub(super) struct Saved {
    states: HashMap<Slot, Rc<State>>,
    /// What the core saves into and loads from.
    buffer: Vec<u8>,
    /// The state that the buffer holds.
    last: Rc<State>,
    is_mgba_game_boy: bool,
}

impl Saved {
    pub(super) fn new(about: &About, system: System) -> Saved {
        Saved {
            states: HashMap::new(),
            buffer: Vec::new(),
            last: Rc::default(),
            is_mgba_game_boy: about.name == "mGBA"
                && matches!(system, System::GameBoy | System::GameBoyColor),
        }
    }

    pub(super) fn forget(&mut self, slot: Slot) {
        self.states.remove(&slot);
    }

    /// Returns the bytes of memory that it took.
    pub(super) fn save(&mut self, core: &mut Core, slot: Slot) -> Result<usize, String> {
        core.save(&mut self.buffer)?;
        let mut state = State::default();
        if self.is_mgba_game_boy {
            state.cartridge_ram = mgba::hide_cartridge_ram(&mut self.buffer);
            mgba::put_off_sound(&mut self.buffer);
        }
        let mut taken = 0;
        state
            .pieces
            .reserve_exact(self.buffer.len().div_ceil(PIECE));
        for (at, bytes) in self.buffer.chunks(PIECE).enumerate() {
            match self.last.pieces.get(at) {
                Some(piece) if **piece == *bytes => state.pieces.push(piece.clone()),
                _ => {
                    state.pieces.push(bytes.into());
                    taken += bytes.len();
                }
            }
        }
        self.last = Rc::new(state);
        self.states.insert(slot, self.last.clone());
        Ok(taken + size_of_val(&*self.last.pieces))
    }

    pub(super) fn restore(&mut self, core: &mut Core, slot: Slot) -> Result<(), String> {
        let state = self.states.get(&slot).ok_or("a state was lost")?;
        let length = state.pieces.iter().map(|piece| piece.len()).sum();
        self.buffer.resize(length, 0);
        for (at, (bytes, piece)) in self.buffer.chunks_mut(PIECE).zip(&state.pieces).enumerate() {
            let held = self.last.pieces.get(at);
            if !held.is_some_and(|held| Rc::ptr_eq(held, piece)) {
                bytes.copy_from_slice(piece);
            }
        }
        self.last = state.clone();

        core.restore(&self.buffer)?;
        if let Some(range) = state.cartridge_ram.clone() {
            let lent = core.memory(None, Some(MEMORY_SAVE_RAM))?;
            let length = lent.len().min(range.len());
            lent[..length].copy_from_slice(&self.buffer[range][..length]);
        }
        Ok(())
    }
}
