//! A *start* is input from power-on that leads to a safe state.

mod bk2;
mod fm2;
mod script;

use std::path::PathBuf;

pub(crate) use fm2::write as to_fm2;

use crate::machine::nes::RamFill;
use crate::machine::{Input, Region};
use crate::support::files::{self, FileError};

pub(crate) const FRAME_LIMIT: usize = 1_000_000;
/// Room for the frame limit with four controllers a line.
const SIZE_LIMIT: u64 = 64 << 20;

/// In order of preference, where a folder has several starts for one ROM.
pub(crate) const EXTENSIONS: [&str; 3] = ["fm2", "bk2", "txt"];

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Start {
    pub inputs: Vec<Input>,
    pub region: Option<Region>,
    pub ram: RamFill,
    /// The movie asks for random RAM, which only its own emulator can repeat.
    pub random_ram: bool,
    /// Of the ROM that the movie was made for.
    pub checksum: Option<Vec<u8>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the start is empty; record a movie from power-on, or write a script such as `wait 200, start, wait 90`")]
    Empty,
    #[error("the start is longer than the limit of one million frames")]
    TooLong,
    #[error(
        "the movie begins from a save state or saved game, which only its own emulator reads; record it from power-on"
    )]
    FromSaveState,
    #[error("the start is not an .fm2, a .bk2 or a text script; if it is a save state, record a movie from power-on")]
    UnknownFormat,
    #[error("the movie {0}; record it again on an NES from power-on, with standard controllers")]
    Unsupported(String),
    #[error("the .bk2 is damaged: {0}")]
    Damaged(String),
    #[error("line {line} of the start: {problem}")]
    Line { line: usize, problem: String },
}

#[derive(Debug, Clone)]
pub(crate) enum Source {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Source {
    pub(crate) fn read(&self) -> Result<Vec<u8>, StartError> {
        match self {
            Source::File(path) => Ok(files::read(path, SIZE_LIMIT)?),
            Source::Bytes(bytes) => Ok(bytes.clone()),
        }
    }
}

impl Start {
    /// Tells the formats apart by their contents.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Start, StartError> {
        let start = if bytes.starts_with(b"PK") {
            bk2::parse(bytes)?
        } else {
            // Follows a byte-order mark, which Notepad writes.
            let (text, ..) = encoding_rs::UTF_8.decode(bytes);
            if fm2::recognises(&text) {
                fm2::parse(&text)?
            } else if text.contains('\0') {
                return Err(StartError::UnknownFormat);
            } else {
                script::parse(&text)?
            }
        };
        if start.inputs.is_empty() { Err(StartError::Empty) } else { Ok(start) }
    }

    fn push(&mut self, input: Input, frames: usize) -> Result<(), StartError> {
        if frames > FRAME_LIMIT - self.inputs.len() {
            return Err(StartError::TooLong);
        }
        self.inputs.extend(std::iter::repeat_n(input, frames));
        Ok(())
    }

    /// A power cycle leaves nothing but battery RAM, so only what follows the last one matters.
    fn power_cycle(&mut self) {
        self.inputs.clear();
    }
}

/// Numbered from 1, trimmed, with any system's line ends.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// A header line's key and value.
fn key_and_value(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(key, value)| (key, value.trim()))
}

fn is_set(value: &str) -> bool {
    value == "1" || value.eq_ignore_ascii_case("true")
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let bytes = (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok());
    bytes.collect::<Option<Vec<u8>>>().filter(|bytes| !bytes.is_empty())
}

#[cfg(test)]
mod tests;
