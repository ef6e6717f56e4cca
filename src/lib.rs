//! Measures how video game characters jump.
//!
//! ```no_run
//! let jump = hangtime::measure("game.nes", &hangtime::Options::new())?;
//! println!("{:?} px high", jump.number("max_height"));
//! if let Some(model) = jump.model() {
//!     println!("a tap: {:?}", model.simulate(3));
//! }
//! # Ok::<(), hangtime::Error>(())
//! ```

#![deny(unsafe_code)]

mod api;
mod cli;
mod demo;
mod explore;
mod export;
mod fit;
mod input;
mod machine;
mod measure;
mod model;
mod observe;
mod pipeline;
mod play;
mod results;
mod study;
mod support;
#[cfg(test)]
mod tests;

pub use api::{Error, Measurement, Model, Options, measure};
#[doc(hidden)]
pub use cli::main;
