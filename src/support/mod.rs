//! What any folder may use: files, CSV, names and threads.

pub(crate) mod encode;
pub(crate) mod files;
pub(crate) mod guard;
pub(crate) mod lanes;
pub(crate) mod names;
pub(crate) mod operator;
pub(crate) mod panics;
pub(crate) mod parallel;
pub(crate) mod phrases;
pub(crate) mod sheet;
pub(crate) mod statistics;
pub(crate) mod words;
