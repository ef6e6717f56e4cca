//! What users bring: libraries, ROMs, starts and traces, and fetching them.

pub(crate) mod fetch;
pub(crate) mod library;
pub(crate) mod rom;
pub(crate) mod start;
pub(crate) mod trace;
