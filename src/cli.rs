//! The command line: one file for each command.

mod analyze;
mod fetch;
mod flags;
mod measure;
mod preview;
mod run;
mod simulate;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What stops a command. It is printed after `error:`, and the exit status is 1.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Measures how video game characters jump.
#[derive(Parser)]
#[command(name = "hangtime", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Measure(measure::Args),
    Preview(preview::Args),
    Analyze(analyze::Args),
    Fetch(fetch::Args),
    Simulate(simulate::Args),
}

/// Runs the `hangtime` program on the process's arguments.
pub fn main() -> ExitCode {
    let outcome: Result<ExitCode, Failure> = match Cli::parse().command {
        Command::Run(args) => run::run(args),
        Command::Measure(args) => measure::run(args),
        Command::Preview(args) => preview::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Fetch(args) => fetch::run(args),
        Command::Simulate(args) => simulate::run(args),
    };
    outcome.unwrap_or_else(|failure| {
        eprintln!("error: {failure}");
        ExitCode::FAILURE
    })
}
