//! The NES: its cartridges, and two cores that run them.

pub(crate) mod fast;
pub(crate) mod header;
mod image;
pub(crate) mod reference;
#[cfg(test)]
mod tests;

pub(crate) use header::Mirroring;
pub(crate) use image::{ImageError, Rom, SIZE_LIMIT};
