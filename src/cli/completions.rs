//! `hangtime completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::terminal::print;
use super::{Cli, Failure};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(hangtime completions bash)
  hangtime completions fish > ~/.config/fish/completions/hangtime.fish")]
pub(super) struct Args {
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "hangtime", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
