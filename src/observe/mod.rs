//! Where the player is on each tick.

pub(crate) mod player;
pub(crate) mod ram;
pub(crate) mod sprites;
pub(crate) mod stage;
