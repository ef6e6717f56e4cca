//! `hangtime run`

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::flags::{Comparing, Measuring};
use super::terminal::{plain, print, remark};
use super::{Failure, progress, saving};
use crate::input::library::{Game, Library};
use crate::input::{rom, start};
use crate::pipeline::batch::{self, Finished};
use crate::pipeline::{self, Options};
use crate::results::output::{Measured, Others, Output, TABLE};
use crate::results::table::{Row, Status};
use crate::support::guard::Guard;
use crate::support::{names, parallel};
use crate::{demo, study};

/// Measure a library of games, and compare them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hangtime run                        the built-in demo cartridges
  hangtime run ~/roms --out study     every ROM and archive under a folder
  hangtime run library.csv            a list, with names, starts, years and studios

A rerun into the same folder reuses the games that are already done.")]
pub(super) struct Args {
    /// ROMs, archives, folders, or libraries as .csv, .xlsx or .ods [default: the built-in demo cartridges]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR", default_value = "hangtime-out")]
    out: PathBuf,
    /// List the games that would be measured and every bad cell, and measure and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Keep the rows of the folder's other games in the table
    #[arg(long)]
    add: bool,
    /// Give a row to each choice of a character-select screen that jumps differently
    #[arg(long)]
    all_characters: bool,
    /// Games to measure at once [default: one for each processor]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    comparing: Comparing,
}

pub(super) fn run(args: Args) -> Result<ExitCode, Failure> {
    parallel::use_threads(args.jobs.map(|jobs| jobs.get().into()))?;
    let working = progress::working("looking for ROMs");
    let mut library = if args.paths.is_empty() {
        demos()
    } else {
        Library::gather(&args.paths)
    };
    library.notes.iter().for_each(|note| remark("note", note));
    library
        .failures
        .iter()
        .for_each(|failure| remark("error", failure));
    if library.games.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    let options = args.measuring.options();
    if args.dry_run {
        drop(working);
        return dry_run(&library, &options);
    }
    for game in &library.games {
        for fault in game.bad_cells() {
            remark(
                "warning",
                &format!("{} can't be measured: {fault}", game.name),
            );
        }
    }
    let given = args.paths.iter().map(PathBuf::as_path);
    let guard = Guard::new(given.chain(library.games.iter().flat_map(Game::files)));
    // These are written last, and a library may have either name.
    for name in [TABLE, "study.csv"] {
        guard.check(&args.out.join(name))?;
    }
    let mut output = Output::open(saving::lock(&args.out, &guard)?);
    // An input that can't be read may be where the other rows came from.
    let is_away = |path: &PathBuf| {
        !rom::Source::File(path.clone())
            .file()
            .is_some_and(Path::exists)
    };
    let is_incomplete = !library.failures.is_empty() || args.paths.iter().any(is_away);
    let others = if args.add {
        Others::All
    } else if is_incomplete && output.listed().is_ok() {
        Others::Listed
    } else {
        Others::None
    };
    if args.all_characters {
        library.games = all_characters(&library.games, &options);
    }
    if args.add {
        number_newcomers(&mut library.games, &output)?;
    }

    let bar = progress::Games::new(library.games.len());
    let illustrate =
        |game: &mut _| study::figures::illustrate(game).map_err(|error| error.to_string());
    let finished = batch::run(&library.games, &mut output, &options, illustrate, |game| {
        bar.finish_one(game.reused)
    });
    drop(bar);
    drop(working);

    for game in &finished {
        game.warnings
            .iter()
            .for_each(|warning| remark("warning", &format!("{}: {warning}", game.row.name)));
        game.unsaved.iter().for_each(|cause| remark("error", cause));
        if game.keeps_earlier {
            remark(
                "error",
                &format!(
                    "{}: {}",
                    game.row.name,
                    game.row.detail.as_deref().unwrap_or_default()
                ),
            );
        }
        game.note.iter().for_each(|note| remark("note", note));
    }
    let listed: Vec<Measured> = finished.iter().map(|game| game.listed.clone()).collect();
    let rows = output.write_table(&listed, others)?;
    print(&summary(&finished))?;
    let credit = args
        .paths
        .is_empty()
        .then(|| "Re-creations of published rules, not the original games.".to_owned());
    let study = study::Options {
        features: args.comparing.features,
        seed: options.seed,
        credit,
        ..Default::default()
    };
    let findings = saving::write_study(&output, &rows, &study)?;
    print(
        &findings
            .iter()
            .map(|line| plain(line))
            .collect::<Vec<_>>()
            .join("\n"),
    )?;
    saving::close(output)?;
    let (table, report) = (args.out.join(TABLE), args.out.join("report.html"));
    print(&format!(
        "\nTable:  {}\nReport: {}",
        table.display(),
        report.display()
    ))?;
    let answered =
        |game: &Finished| game.row.status != Some(Status::Failed) && game.unsaved.is_none();
    Ok(
        if library.failures.is_empty() && finished.iter().all(answered) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        },
    )
}

/// Opens each game's ROM and start, and says what a real run would do with them.
fn dry_run(library: &Library, options: &Options) -> Result<ExitCode, Failure> {
    let opened = parallel::map(&library.games, |game| {
        match pipeline::Inputs::read(game, options) {
            Ok(inputs) => Ok(inputs.system.facts().name),
            Err(_) if game.bad_cells().len() > 1 => Err(game.bad_cells().join("; and ")),
            Err(failure) => Err(failure.to_string()),
        }
    });
    for (game, opened) in library.games.iter().zip(&opened) {
        let start = if game.start.is_some() {
            "from its start"
        } else {
            "after a search for a start"
        };
        print(&plain(&match opened {
            Ok(console) => format!("{}: would be measured {start} ({console})", game.name),
            Err(fault) => format!("{}: can't be measured: {fault}", game.name),
        }))?;
    }
    let sound = opened.iter().filter(|opened| opened.is_ok()).count();
    print(&format!(
        "\n{sound} of {} games would be measured. Nothing was written.",
        opened.len()
    ))?;
    Ok(if sound == opened.len() && library.failures.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// A ROM that the library lists more than once has its characters there already.
fn all_characters(games: &[Game], options: &Options) -> Vec<Game> {
    let mut rows = HashMap::<_, usize>::new();
    let file = |game: &Game| {
        game.rom
            .file()
            .map(|file| (file.to_owned(), game.rom.stem()))
    };
    games
        .iter()
        .filter_map(file)
        .for_each(|file| *rows.entry(file).or_default() += 1);
    let expand = |game: &Game| match file(game) {
        Some(file) if rows[&file] > 1 => vec![game.clone()],
        _ => {
            progress::stage(&game.name, "looking for other characters");
            pipeline::each_character(game, options)
        }
    };
    let mut games = parallel::map(games, expand).concat();
    names::number_repeats(games.iter_mut().map(|game| &mut game.name).collect())
        .iter()
        .for_each(|note| remark("note", note));
    games
}

/// Numbers each game whose name another game of the folder has, so that the table can hold both.
fn number_newcomers(games: &mut [Game], output: &Output) -> Result<(), Failure> {
    let listed = output.listed()?;
    let mut used: HashSet<String> = games.iter().map(|game| game.name.clone()).collect();
    for game in games {
        let Some(file) = game.rom.file() else {
            continue;
        };
        let origin = output.origin(file, game.rom.stem());
        if output.is_free(&game.name, &origin, None, &listed) {
            continue;
        }
        let hash = game.rom.read().ok().map(|image| image.sha256);
        let is_free = |name: &str| {
            (name == game.name || !used.contains(name))
                && output.is_free(name, &origin, hash.as_deref(), &listed)
        };
        let name = names::numbered(&game.name, is_free);
        if name != game.name {
            remark(
                "note",
                &format!(
                    "another game is named \"{}\", so this one is \"{name}\"",
                    game.name
                ),
            );
            used.insert(name.clone());
            game.name = name;
        }
    }
    Ok(())
}

/// The built-in cartridges.
fn demos() -> Library {
    let game = |demo: demo::Demo| Game {
        name: demo.name,
        start: Some(start::Source::Bytes(demo.start.into_bytes())),
        series: Some(demo.series),
        caveat: Some(
            "a re-creation of published rules, not a measurement of the original game".into(),
        ),
        ..Game::new(rom::Source::Bytes(demo.spec.assemble().into()))
    };
    Library {
        games: demo::games().into_iter().map(game).collect(),
        ..Library::default()
    }
}

fn summary(finished: &[Finished]) -> String {
    const WIDEST_NAME: usize = 48;
    let width = finished
        .iter()
        .map(|game| game.row.name.chars().count())
        .max()
        .unwrap_or(0)
        .clamp("Game".len(), WIDEST_NAME);
    let mut text = format!(
        "{:<width$}  Status   Button, height from a tap to a long press, and warnings\n",
        "Game"
    );
    for Finished { row, .. } in finished {
        let result = in_brief(row);
        let status = row.status.map_or("", Status::word);
        text += plain(&format!("{:<width$}  {status:<7}  {result}", row.name)).trim_end();
        text += "\n";
    }
    let count = |status: Status| {
        finished
            .iter()
            .filter(|game| game.row.status == Some(status))
            .count()
    };
    let (ok, no_jump, failed) = (
        count(Status::Ok),
        count(Status::NoJump),
        count(Status::Failed),
    );
    text += &format!("\n{ok} with a jump, {no_jump} without, {failed} failed");
    match finished.iter().filter(|game| game.reused).count() {
        0 => text,
        reused => format!("{text} ({reused} reused from an earlier run)"),
    }
}

/// A jump's button, heights and warnings, or why there is no jump.
fn in_brief(row: &Row) -> String {
    match (row.status, &row.jump_button) {
        (Some(Status::Ok), Some(button)) => {
            let heights = match row.min_height.zip(row.max_height) {
                Some((low, high)) if row.has_control == Some(true) => {
                    format!("{low} to {high} px")
                }
                Some((_, high)) => format!("{high} px, fixed"),
                None => "in doubt".into(),
            };
            format!(
                "{button:<3} {heights:<14} {}",
                row.warnings.as_deref().unwrap_or_default()
            )
        }
        _ => row.detail.clone().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_with_no_heights_shows_its_warning_and_not_its_note() {
        let row = Row {
            status: Some(Status::Ok),
            jump_button: Some("Up".into()),
            warnings: Some("erratic".into()),
            detail: Some("a note".into()),
            ..Row::default()
        };
        assert_eq!(in_brief(&row), "Up  in doubt       erratic");
    }
}
