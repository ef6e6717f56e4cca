//! Television standards.

use crate::support::words::words;

words! {
    /// The television standard, which sets the console's frame rate.
    pub(crate) enum Region {
        /// North America and Japan.
        Ntsc = "ntsc",
        /// Europe and Australia.
        Pal = "pal",
    }
}

impl Region {
    pub(crate) fn frames_per_second(self) -> f64 {
        match self {
            Region::Ntsc => 60.0988,
            Region::Pal => 50.007,
        }
    }
}
