//! Measures how video game characters jump.

mod arcs;
mod automaton;
mod batch;
mod cli;
mod demo;
mod describe;
mod emulator;
mod encode;
mod files;
mod library;
mod output;
mod panics;
mod parallel;
mod pipeline;
mod record;
mod rom;
mod safe_state;
mod sheet;
mod sprites;
mod start;
mod table;
mod tracks;
mod trials;
mod warnings;
mod words;

pub use cli::main;
