//! A game that a person plays in a browser, to make a start.
//!
//! The page keeps the clock, and asks for each frame over a WebSocket. `server` passes those requests to the one thread that has the
//! console.

mod guard;
mod outcome;
mod server;
mod session;
mod timeline;

pub(crate) use server::Server;
pub(crate) use session::{Measurer, Session};
