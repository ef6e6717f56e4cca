//! `hangtime play`

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::Failure;
use super::flags::{Measuring, OneGame};
use super::terminal::{print, remark};
use super::{measure, saving, shell};
use crate::input::library::Game;
use crate::input::{rom, start};
use crate::pipeline::{self, Inputs, Options};
use crate::play::{Findings, Measurer, Saved, Server, Session, Start};
use crate::support::guard::Guard;
use crate::support::{files, names, panics};

/// A start of this many frames can take seconds to replay.
const LONG_START: usize = 4000;
/// To measure, `play` runs itself again with the same arguments and this variable set.
const MEASURE_INPUT: &str = "HANGTIME_PLAY_MEASURES_INPUT";

/// Play a game in a browser, and measure the jump from wherever you stop
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime play game.nes
  hangtime play game.nes --start game-start.txt --out results

It prints an address to open, which works only on this machine. Ctrl-C ends it.")]
pub(super) struct Args {
    #[command(flatten)]
    game: OneGame,
    /// Where starts are saved. A file that exists is never replaced: the new one gets a number
    #[arg(long, value_name = "DIR", default_value = ".")]
    starts: PathBuf,
    /// Also save each result's files in DIR/games, and its row in DIR/parameters.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The port to listen on, as for an SSH tunnel [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    measuring: Measuring,
}

struct Desk {
    game: Game,
    options: Options,
    starts: PathBuf,
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    let desk = Desk {
        game: args.game.game(),
        options: args.measuring.options(),
        starts: args.starts,
        out: args.out,
    };
    if std::env::var_os(MEASURE_INPUT).is_some() {
        let findings = desk.measure(&io::read_to_string(io::stdin())?)?;
        print(&serde_json::to_string(&findings)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let inputs = Inputs::read(&desk.game, &desk.options)?;
    if let Some(out) = &desk.out {
        // A folder that can't be written is an error now, and not after the game has been played.
        saving::lock(out, &Guard::new(desk.game.files()))?;
    }
    inputs
        .doubts()
        .iter()
        .for_each(|warning| remark("warning", &warning.to_string()));
    inputs.note().iter().for_each(|note| remark("note", note));
    let server = Server::bind(args.port.unwrap_or(0))
        .map_err(|cause| format!("cannot listen on 127.0.0.1: {cause}; give another --port"))?;
    if let Some(start) = inputs
        .start
        .as_ref()
        .filter(|start| start.inputs.len() > LONG_START)
    {
        remark(
            "note",
            &format!("replaying the start's {} frames", start.inputs.len()),
        );
    }
    let (name, cores) = (desk.game.name.clone(), desk.options.cores);
    let session = panics::catch(|| Session::new(name, inputs, cores, &desk))
        .map_err(pipeline::Failure::Bug)??;
    print(&server.url()?)?;
    remark(
        "note",
        "open that address in a browser; Ctrl-C ends the game",
    );
    server.serve(session)?;
    Ok(ExitCode::SUCCESS)
}

impl Desk {
    /// With the flags that decide whether a start stays in sync, and what is found from it.
    fn command(&self, start: &Path) -> String {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let Options {
            button,
            region,
            cores,
            libretro,
            ..
        } = &self.options;
        let flags = [
            ("--start", Some(text(start))),
            ("--region", region.map(|region| region.to_string())),
            ("--button", button.map(|button| button.to_string())),
            (
                "--core",
                (*cores != Options::default().cores).then(|| cores.to_string()),
            ),
        ];
        let flags = flags
            .into_iter()
            .chain(libretro.iter().map(|core| ("--libretro", Some(text(core)))));
        let flags = flags
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten();
        let rom::Source::File(rom) = &self.game.rom else {
            unreachable!("the ROM is an argument")
        };
        let words: Vec<String> = [text(rom)].into_iter().chain(flags).collect();
        format!("hangtime measure {}", shell::join(&words))
    }

    /// A result that can't be saved is still shown.
    fn measure(&self, start: &str) -> Result<Findings, Failure> {
        let game = Game {
            start: Some(start::Source::Bytes(start.into())),
            ..self.game.clone()
        };
        let measure = |out| measure::one(&game, &self.options, out, None).map(Findings::of);
        match measure(self.out.as_deref()) {
            Err(fault) if self.out.is_some() => {
                let mut findings = measure(None)?;
                findings
                    .warnings
                    .push(format!("this result wasn't saved: {fault}"));
                Ok(findings)
            }
            outcome => outcome,
        }
    }
}

impl Measurer for Desk {
    fn save(&self, start: &Start) -> Result<Saved, String> {
        let stem = format!("{}-start", names::safe(&self.game.name));
        let file = files::write_new(&self.starts, &stem, &start.extension, start.text.as_bytes())
            .map_err(|error| error.to_string())?;
        let command = self.command(&file);
        remark(
            "note",
            &format!("saved the start; to measure it again: {command}"),
        );
        let file = std::path::absolute(&file).unwrap_or(file);
        Ok(Saved {
            file: file.display().to_string(),
            command,
        })
    }

    fn program(&self) -> io::Result<Command> {
        let mut program = Command::new(std::env::current_exe()?);
        program
            .args(std::env::args_os().skip(1))
            .env(MEASURE_INPUT, "1");
        Ok(program)
    }
}
