//! The moves that need something of the level. Each looks through the terrain's logs for its sign, and then proves it by an
//! experiment that its look-alikes fail.

mod ice;
mod ladder;
mod launch;
mod other;
mod reading;
mod slope;
mod wall;
mod water;

use super::Move;

pub(super) const MOVES: &[Move] = &[
    ladder::MOVE,
    wall::JUMP,
    wall::SLIDE,
    water::MOVE,
    launch::MOVE,
    slope::MOVE,
    ice::MOVE,
    other::MOVE,
];

/// Signs of one move that are put to the test, which bounds what a level full of look-alikes costs.
const MOST_SIGNS: usize = 8;

/// Footings whose ground is tried.
const MOST_PLACES: usize = 40;

/// Ticks in which anyone who isn't standing would fall or rise, even from a spring that holds them first.
const HOLDING_TICKS: usize = 16;
