//! Kinds of game that are easy to get wrong, each as the few lines of code that make it one.

mod jumps;
mod moves;
mod no_jump;

use super::{file, options};
use crate::demo::recipe::image;
use crate::input::library::Game;
use crate::input::rom;
use crate::model::arcs::Motion;
use crate::pipeline::{self, Measurement, Options};
use crate::results::table::Status;

pub(super) const PLAIN_WALK: &str = "jmp plain_walk";
pub(super) const PLAIN_JUMP: &str = "jmp plain_jump";

pub(super) fn game(fly: &str, walk: &str) -> Game {
    let source = format!(
        "{}\nfly:\n{fly}\nwalk:\n{walk}\n",
        include_str!("oddities.asm")
    );
    Game::new(rom::Source::Bytes(image::of_source(&source).into()))
}

/// From the bare ROM.
pub(super) fn measure(fly: &str, walk: &str, standing_only: bool) -> Measurement {
    let game = game(fly, walk);
    let options = Options {
        standing_only,
        budget: 12_000,
        ..options()
    };
    pipeline::measure(&game, &options, |_| None)
}
