//! The moves that the pad makes anywhere.

use super::Move;

pub(super) const MOVES: &[Move] = &[];
