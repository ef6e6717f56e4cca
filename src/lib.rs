//! Measures how video game characters jump.

mod automaton;
mod cli;
mod demo;
mod emulator;
mod files;
mod record;
mod rom;
mod sheet;
mod start;
mod table;
mod words;

pub use cli::main;
