//! How a frame changed RAM. Most of it stays as it was, so only this is sent and kept.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Each region's bytes. States share a region until one of them changes it.
pub(super) type Ram = Vec<Arc<Vec<u8>>>;

/// RAM is compared in blocks, and a block that differs is compared in pieces. Both are in bytes.
const BLOCK: usize = 1024;
const PIECE: usize = 32;
/// More than any console's region.
const LONGEST_REGION: usize = 1 << 20;

/// Of one region.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Changes {
    length: usize,
    /// Where each piece of `bytes` goes.
    offsets: Vec<u32>,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Changes {
    pub(super) fn between(before: &[u8], now: &[u8]) -> Changes {
        let mut changes = Changes {
            length: now.len(),
            ..Changes::default()
        };
        let is_same = |at: usize, bytes: &[u8]| before.get(at..at + bytes.len()) == Some(bytes);
        for (start, block) in (0..).step_by(BLOCK).zip(now.chunks(BLOCK)) {
            if is_same(start, block) {
                continue;
            }
            for (at, piece) in (start..).step_by(PIECE).zip(block.chunks(PIECE)) {
                if !is_same(at, piece) {
                    changes.offsets.push(at as u32);
                    changes.bytes.extend_from_slice(piece);
                }
            }
        }
        changes
    }

    /// `None` if they don't fit together, as when a core has damaged its process.
    pub(super) fn apply(&self, region: &mut Arc<Vec<u8>>) -> Option<()> {
        if self.length > LONGEST_REGION {
            return None;
        }
        if self.length != region.len() {
            Arc::make_mut(region).resize(self.length, 0);
        }
        for (&at, piece) in self.offsets.iter().zip(self.bytes.chunks(PIECE)) {
            let rest = Arc::make_mut(region).get_mut(at as usize..)?;
            rest.get_mut(..piece.len())?.copy_from_slice(piece);
        }
        Some(())
    }

    /// Turns each 16-bit word round.
    pub(super) fn swap_bytes(&mut self) {
        for word in self.bytes.chunks_exact_mut(2) {
            word.swap(0, 1);
        }
    }

    /// The memory that it takes, in bytes.
    pub(super) fn size(&self) -> usize {
        size_of::<Changes>() + size_of::<u32>() * self.offsets.capacity() + self.bytes.capacity()
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn changes_turn_any_region_into_any_other() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut region = Arc::new(Vec::new());
        for _ in 0..500 {
            let mut now = region.to_vec();
            if now.is_empty() || random.gen_bool(0.1) {
                now.resize(random.gen_range(1..3 * BLOCK), 7);
            }
            let at = random.gen_range(0..now.len());
            now[at] = random.r#gen();
            let changes = Changes::between(&region, &now);
            assert!(now.len() != region.len() || changes.bytes.len() <= PIECE);
            changes.apply(&mut region).unwrap();
            assert_eq!(*region, now);
        }
    }
}
