//! Columns, warnings and sentences, and the output folder, written and read.

pub(crate) mod describe;
pub(crate) mod evidence;
mod measurement;
pub(crate) mod output;
pub(crate) mod page;
pub(crate) mod record;
pub(crate) mod table;
pub(crate) mod warnings;

pub(crate) use measurement::Measurement;
