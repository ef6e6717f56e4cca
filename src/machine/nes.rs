//! The NES: its cartridges, and two cores that run them.

pub(crate) mod fast;
pub(crate) mod header;
pub(crate) mod reference;
#[cfg(test)]
mod tests;
