//! A core's saved states. They are kept here and not in a child, so that any of a game's children can load one.
//!
//! A child holds the last state that it saved or loaded, and only the pieces that differ from that one are sent.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// In bytes.
const PIECE: usize = 1024;

/// Most of its pieces are shared with the state before.
#[derive(Clone, Default)]
pub(super) struct Saved(Arc<[Arc<[u8]>]>);

/// What turns one state into another.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Difference {
    /// Of the new state, in pieces.
    length: usize,
    /// Each with its number.
    pieces: Vec<(usize, ByteBuf)>,
}

impl Difference {
    pub(super) fn between(before: &[u8], now: &[u8]) -> Difference {
        Difference::of_pieces(before.chunks(PIECE), now.chunks(PIECE))
    }

    fn of_pieces<'a>(
        mut before: impl Iterator<Item = &'a [u8]>,
        now: impl ExactSizeIterator<Item = &'a [u8]>,
    ) -> Difference {
        let (length, mut pieces) = (now.len(), Vec::new());
        for (number, piece) in now.enumerate() {
            let is_same = |old: &[u8]| std::ptr::eq(old, piece) || old == piece;
            if !before.next().is_some_and(is_same) {
                pieces.push((number, ByteBuf::from(piece)));
            }
        }
        Difference { length, pieces }
    }

    pub(super) fn apply(&self, state: &mut Vec<u8>) {
        state.truncate(self.length * PIECE);
        for (number, piece) in &self.pieces {
            let start = number * PIECE;
            state.splice(start..state.len().min(start + PIECE), piece.iter().copied());
        }
    }

    /// The memory that the new state takes, in bytes.
    pub(super) fn size(&self) -> usize {
        self.pieces.len() * PIECE + self.length.saturating_mul(size_of::<Arc<[u8]>>())
    }
}

impl Saved {
    fn pieces(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.iter().map(|piece| &**piece)
    }

    pub(super) fn difference_to(&self, other: &Saved) -> Difference {
        Difference::of_pieces(self.pieces(), other.pieces())
    }

    /// `None` if a piece is missing, as when a core has damaged its process.
    pub(super) fn after(&self, difference: &Difference) -> Option<Saved> {
        let mut changed = difference.pieces.iter().peekable();
        let piece = |number: usize| match changed.next_if(|new| new.0 == number) {
            Some((_, bytes)) => Some(bytes[..].into()),
            None => self.0.get(number).cloned(),
        };
        (0..difference.length)
            .map(piece)
            .collect::<Option<_>>()
            .map(Saved)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_state_of_any_length_comes_back_whole_after_any_other() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut buffer, mut held) = (Vec::new(), Saved::default());
        let mut states = Vec::new();
        for _ in 0..300 {
            let mut now = buffer.clone();
            now.resize(random.gen_range(1..4 * PIECE), 7);
            let at = random.gen_range(0..now.len());
            now[at] = random.r#gen();
            held = held.after(&Difference::between(&buffer, &now)).unwrap();
            states.push((held.clone(), now.clone()));

            let (earlier, bytes) = &states[random.gen_range(0..states.len())];
            buffer = now;
            held.difference_to(earlier).apply(&mut buffer);
            assert_eq!(&buffer, bytes);
            held = earlier.clone();
        }
    }
}
