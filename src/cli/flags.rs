//! Flags that several commands share.

use std::path::PathBuf;

use crate::input::library::Game;
use crate::input::{rom, start};
use crate::machine::{Buttons, Region};
use crate::pipeline::{Cores, DEFAULT_BUDGET, Options};
use crate::study::analysis::FeatureSet;

#[derive(clap::Args)]
pub(super) struct OneGame {
    /// A ROM (.nes, .gb, .gbc, .gba, .sfc or .md), or a .zip or .7z that holds one (ARCHIVE#NAME.nes picks among several)
    rom: PathBuf,
    /// The button presses from power-on until the player stands on open ground: a movie (.fm2, .fm3, .bk2 or .mmo, zipped or not), or a script such as
    /// "wait 200, start, wait 90", in a file or typed here
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
}

impl OneGame {
    pub(super) fn game(self) -> Game {
        Game {
            start: self.start.map(start::Source::File),
            ..Game::new(rom::Source::File(self.rom))
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Machine {
    /// ntsc or pal [default: from the library, the movie, the ROM or its name]
    #[arg(long)]
    region: Option<Region>,
    /// The NES's emulator: fast, reference, or auto, which works on the first and checks on the second
    #[arg(long, default_value = "auto")]
    core: Cores,
    /// A libretro core's file or name, for every ROM that it accepts; repeat it for more [default: an installed one, for
    /// consoles other than the NES]
    #[arg(long, value_name = "CORE", value_parser = crate::machine::libretro::named)]
    libretro: Vec<PathBuf>,
}

impl Machine {
    pub(super) fn options(self) -> Options {
        let Machine {
            region,
            core: cores,
            libretro,
        } = self;
        Options {
            region,
            cores,
            libretro,
            progress: super::progress::replay,
            stage: super::progress::stage,
            ..Options::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Searching {
    /// The jump button, such as A, Up or A+B [default: found by trying]
    #[arg(long)]
    button: Option<Buttons>,
    #[command(flatten)]
    machine: Machine,
    /// How many frames to spend on finding a way into a game that has no start
    #[arg(long, value_name = "FRAMES", default_value_t = DEFAULT_BUDGET)]
    budget: u64,
    /// Seeds every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Searching {
    pub(super) fn options(self) -> Options {
        let Searching {
            button,
            budget,
            seed,
            machine,
        } = self;
        Options {
            button,
            budget,
            seed,
            ..machine.options()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Measuring {
    #[command(flatten)]
    searching: Searching,
    /// Play every press of 1 to 120 frames in full, as the 2017 paper does. It is slower, with the same result
    #[arg(long)]
    exhaustive: bool,
    /// Measure the standing jump alone: no run-ups, air control, coyote time, buffer or ceilings
    #[arg(long)]
    standing_only: bool,
}

impl Measuring {
    pub(super) fn options(self) -> Options {
        let Measuring {
            searching,
            exhaustive,
            standing_only,
        } = self;
        Options {
            exhaustive,
            standing_only,
            ..searching.options()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Comparing {
    /// What to compare jumps by: paper, arc, shape, observed, exact, mechanics, screen, all or single columns, joined by
    /// commas [default: paper for the maps and clusters, and the arcs for --by and nearest jumps]
    #[arg(long, value_name = "LIST")]
    pub features: Option<FeatureSet>,
}
