//! The parameters table: one row for each character.

mod read;
mod row;
mod write;

pub(crate) use read::{MAX_ROWS, read};
pub(crate) use row::{AirJumps, Row, Status};
pub(crate) use write::to_csv;
