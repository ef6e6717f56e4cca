//! `hangtime export`

use std::path::PathBuf;
use std::process::ExitCode;

use super::Failure;
use super::simulate::read_model;
use super::terminal::print;
use crate::export::{self, Language};

/// Print a model as a controller for your own game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime export hangtime-out/games/NAME --to js > jump.js
  hangtime export hangtime-out/games/NAME/model.json --to csharp > Jump.cs
  hangtime export hangtime-out/games/NAME/model.json --to gdscript > jump.gd

Each is one class, Jump, with no dependencies. Its first lines show how to use it.")]
pub(super) struct Args {
    /// A model.json from run, measure or fit, or the game's folder that holds it
    model: PathBuf,
    /// js, csharp or gdscript
    #[arg(long, value_name = "LANGUAGE")]
    to: Language,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    print(&export::source(&read_model(&args.model)?, args.to))?;
    Ok(ExitCode::SUCCESS)
}
