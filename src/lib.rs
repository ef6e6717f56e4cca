//! Measures how video game characters jump.

mod automaton;
mod cli;
mod files;
mod record;
mod sheet;
mod table;
mod words;

pub use cli::main;
