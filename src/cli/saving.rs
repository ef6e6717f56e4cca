//! How commands save: a lone file, an output folder's lock, one game's row, and the study that follows the table.

use std::path::Path;

use super::recipe::{own_study, remember};
use super::terminal::remark;
use super::{Failure, progress};
use crate::results::Measurement;
use crate::results::output::{Folder, Origin, Others, Output};
use crate::results::table::Row;
use crate::study;
use crate::support::guard::Guard;
use crate::support::names;
use crate::support::phrases::listed;

/// The file of a game that is measured alone.
pub(super) struct Single<'a> {
    pub file: &'a Path,
    pub stem: String,
    /// `None` for a trace, or a ROM that can't be read.
    pub sha256: Option<String>,
    /// As the user gave it.
    pub name: Option<String>,
    pub guard: Guard,
}

/// Writes a file that is no part of an output folder.
pub(super) fn write(guard: &Guard, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if let Some(note) = guard.write(path, bytes)? {
        remark("note", &note);
    }
    Ok(())
}

pub(super) fn lock(out: &Path, guard: &Guard) -> Result<Folder, Failure> {
    Ok(Folder::open(out, guard.clone(), || {
        remark(
            "note",
            &format!(
                "waiting for another hangtime that is using {}",
                out.display()
            ),
        )
    })?)
}

pub(super) fn close(output: Output) -> Result<(), Failure> {
    output.close()?.iter().for_each(|note| remark("note", note));
    Ok(())
}

/// Measures a game under the name that its row has or gets, and saves it, keeping the table's other rows.
pub(super) fn add(
    out: &Path,
    game: &Single,
    measure: impl Fn(&str) -> Result<Measurement, Failure>,
) -> Result<Measurement, Failure> {
    // The folder is free while the game is measured, so several can be at once.
    let output = Output::open(lock(out, &game.guard)?);
    let origin = output.origin(game.file, game.stem.clone());
    let likely = name(&output, game, &origin)?.0;
    close(output)?;
    let mut measurement = measure(&likely)?;

    let mut output = Output::open(lock(out, &game.guard)?);
    let (name, note) = name(&output, game, &origin)?;
    output.notes.extend(note);
    if name != likely {
        measurement = measure(&name)?;
    }
    if let Some(earlier) = output.stored(&name) {
        measurement.row().take_labels(earlier);
    }
    let place = output.place(&name);
    let saved = place.save(&output.folder, &measurement, Some(origin))?;
    if saved.kept.is_none() {
        output
            .notes
            .push(format!("wrote {}", place.path(&output.folder).display()));
        let rows = output.write_table(&[measurement.record.clone().into()], Others::Listed)?;
        if let Some(options) = own_study(&output.folder) {
            write_study(&output, &rows, &options)?;
        }
    }
    output.notes.extend(saved.note);
    close(output).map(|()| measurement)
}

/// The name, and a note if it may surprise.
fn name(
    output: &Output,
    game: &Single,
    origin: &Origin,
) -> Result<(String, Option<String>), Failure> {
    let (rows, sha256) = (output.listed()?, game.sha256.as_deref());
    let mut earlier = output.names_from(origin, sha256);
    if earlier
        .iter()
        .any(|name| rows.iter().any(|row| row.name == *name))
    {
        earlier.retain(|name| rows.iter().any(|row| row.name == *name));
    }
    Ok(match (&game.name, earlier.as_slice()) {
        (Some(name), _) => (name.clone(), None),
        (None, [only]) => (only.clone(), None),
        (None, several) => {
            let name = names::numbered(&game.stem, |name| {
                output.is_free(name, origin, sha256, &rows)
            });
            let note = if several.contains(&name) {
                None
            } else if !several.is_empty() {
                Some(format!(
                    "this ROM has several rows ({}), so it got a new one; --name updates one",
                    listed(several)
                ))
            } else {
                (name != game.stem).then(|| {
                    format!(
                        "another game is named \"{}\", so this one is \"{name}\"; --name chooses",
                        game.stem
                    )
                })
            };
            (name, note)
        }
    })
}

/// Studies the folder's own table, and returns the findings.
pub(super) fn write_study(
    output: &Output,
    rows: &[Row],
    options: &study::Options,
) -> Result<Vec<String>, Failure> {
    let _working = progress::working("comparing the jumps, and writing the report");
    // A study of other tables can't be made again from this folder alone, so it is kept.
    let displaces = own_study(&output.folder).is_none();
    let findings = study::write(
        rows,
        &output.folders_of(rows),
        &output.folder,
        options,
        displaces,
    )?;
    if let Some(aside) = output
        .folder
        .aside()
        .filter(|aside| displaces && aside.join("report.html").exists())
    {
        remark(
            "note",
            &format!("the folder's earlier report is in {}", aside.display()),
        );
    }
    remember(&output.folder, options, &[]).map(|()| findings)
}
