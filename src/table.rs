//! The parameters table: one row for each character.

mod row;
mod write;

pub(crate) use row::{Motion, Row, Status};
pub(crate) use write::to_csv;
