//! Where the player is on each tick.

mod metronome;
pub(crate) mod player;
pub(crate) mod probe;
pub(crate) mod ram;
pub(crate) mod sprites;
pub(crate) mod stage;
pub(crate) mod trials;

pub(crate) use metronome::Metronome;
