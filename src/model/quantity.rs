//! One number of a move.

/// A line of `moves.csv`. Speeds are positive pixels a tick.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Quantity {
    /// The move.
    pub of: &'static str,
    /// Empty, with no value, for a move that was seen and couldn't be measured.
    pub name: &'static str,
    pub value: Option<f64>,
    /// The file that shows it.
    pub movie: Option<String>,
}
