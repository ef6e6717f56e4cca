//! Games from folders and archives.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Game, Library, same_name};
use crate::input::rom::{self, RomError, Source};
use crate::input::start::{self, Start};
use crate::support::files;

pub(super) fn search(root: &Path, output: &Path, library: &mut Library) {
    // Real paths, so that a link back to a parent is entered once.
    let mut visited: HashSet<PathBuf> = HashSet::from_iter(output.join("games").canonicalize());
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        if folder.canonicalize().is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        let listing = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listing.unwrap_or_else(|cause| {
            library.failures.push(format!("cannot read {}: {cause}", folder.display()));
            Vec::new()
        });
        paths.retain(|path| !files::is_hidden(path));
        paths.sort();
        let (folders, paths): (Vec<PathBuf>, Vec<PathBuf>) = paths.into_iter().partition(|path| path.is_dir());
        pending.extend(folders.into_iter().rev());

        let starts: Vec<&PathBuf> =
            paths.iter().filter(|path| files::has_extension(path, &start::EXTENSIONS)).collect();
        for path in paths.iter().filter(|path| rom::has_rom_extension(path) || rom::is_archive(path)) {
            if rom::is_archive(path) && matches!(rom::members(path), Err(RomError::NoRomInArchive)) {
                library.notes.push(format!("{} was skipped: {}", path.display(), RomError::NoRomInArchive));
                continue;
            }
            let games = games_in(path);
            let alone = (games.len() == 1).then(|| Source::File(path.clone()).stem());
            for mut game in games {
                let stems = [Some(&game.name), alone.as_ref()];
                game.start = stems.into_iter().flatten().find_map(|stem| start_for(stem, &starts, &mut library.notes));
                library.games.push(game);
            }
        }
    }
}

/// One game for a ROM, and one for each ROM in an archive. A broken file fails when it is measured.
pub(super) fn games_in(path: &Path) -> Vec<Game> {
    match rom::is_archive(path).then(|| rom::members(path)) {
        Some(Ok(names)) => {
            names.into_iter().map(|name| Game::new(Source::Member { archive: path.into(), name })).collect()
        }
        _ => vec![Game::new(Source::File(path.into()))],
    }
}

fn start_for(stem: &str, starts: &[&PathBuf], notes: &mut Vec<String>) -> Option<start::Source> {
    let named = |path: &&&PathBuf| path.file_stem().is_some_and(|other| same_name(other, stem.as_ref()));
    let with = |extension: &&str| starts.iter().filter(named).find(|path| files::has_extension(path, &[extension]));
    let path = start::EXTENSIONS.iter().find_map(with)?;
    let source = start::Source::File(path.into());
    // A text file beside a ROM is as likely to be its manual.
    if files::has_extension(path, &["txt"])
        && let Err(error) = source.read().and_then(|bytes| Start::parse(&bytes))
    {
        notes.push(format!("{} isn't used as a start: {error}", path.display()));
        return None;
    }
    Some(source)
}
