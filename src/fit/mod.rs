//! Recordings in, models out. Nothing here needs a console.

pub(crate) mod automaton;
pub(crate) mod induce;
pub(crate) mod notation;
pub(crate) mod pixels;
pub(crate) mod trace;
