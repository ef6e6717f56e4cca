//! The moves that need something of the level.

use super::Move;

pub(super) const MOVES: &[Move] = &[];
