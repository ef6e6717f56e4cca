//! Where the player is on each tick.

pub(crate) mod clock;
pub(crate) mod code;
pub(crate) mod log;
pub(crate) mod marker;
pub(crate) mod player;
pub(crate) mod probe;
pub(crate) mod ram;
pub(crate) mod sprites;
pub(crate) mod stage;
