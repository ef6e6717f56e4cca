//! Chains analysis, figures and report, and writes them to the output folder.

pub(crate) mod analysis;
pub(crate) mod figures;
pub(crate) mod report;

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::results::evidence::Evidence;
use crate::results::table::Row;
use crate::support::files::{self, FileError};
use crate::support::parallel;
use analysis::{Analysis, FeatureSet, Settings};
use figures::{DrawError, Figure, Material, Selection};
use report::Report;

/// Drawing a PNG takes about 60 MB, so only a few are drawn at once, however many threads there are.
const FIGURES_AT_ONCE: usize = 2;
const MAX_EARLIER_ANALYSIS: u64 = 256 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub features: FeatureSet,
    pub seed: u64,
    /// The number of clusters, in place of the elbow.
    pub k: Option<usize>,
    /// A sentence on where the data is from, for the report and the foot of every figure.
    pub credit: Option<String>,
    /// The name and number of rows of each table that the rows came from, in order. Empty for one table.
    pub tables: Vec<(String, usize)>,
    /// The games of Figures 1 and 2.
    pub examples: Vec<String>,
    /// Sets of games whose arcs are overlaid, besides each series and developer.
    pub selections: Vec<Selection>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StudyError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Draw(#[from] DrawError),
}

/// `analysis.json`.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    tables: &'a [&'a str],
    figures: &'a [&'a str],
}

/// Writes `analysis.json`, `figures/` and `report.html` for rows with distinct names, and returns the findings.
pub(crate) fn write(
    rows: &[Row],
    game_folders: &[Option<PathBuf>],
    out: &Path,
    options: &Options,
) -> Result<Vec<String>, StudyError> {
    let tables: Vec<&str> = options.tables.iter().map(|(name, _)| name.as_str()).collect();
    let sizes = options.tables.iter().enumerate();
    let table_numbers: Vec<usize> = sizes.flat_map(|(number, &(_, size))| std::iter::repeat_n(number, size)).collect();
    let table_of = |row: usize| table_numbers.get(row).copied().unwrap_or(0);
    let evidence =
        |row: usize| game_folders.get(row).and_then(Option::as_deref).map(Evidence::load).unwrap_or_default();

    let analysis = analysis::analyse(
        rows,
        table_of,
        Settings { features: options.features.clone(), seed: options.seed, k: options.k },
    );
    let credit = options.credit.as_deref();
    let figures = figures::all(&Material {
        rows,
        analysis: &analysis,
        arcs: &|row| evidence(row).arcs,
        examples: &options.examples,
        selections: &options.selections,
        credit,
    });
    let names: Vec<&str> = figures.iter().map(|figure| figure.name.as_str()).collect();

    remove_stale_figures(out, &names);
    let document = Document { analysis: &analysis, tables: &tables, figures: &names };
    files::write_with(&out.join("analysis.json"), |file| {
        serde_json::to_writer_pretty(&mut *file, &document)?;
        writeln!(file)
    })?;
    for batch in figures.chunks(FIGURES_AT_ONCE) {
        parallel::map(batch, |figure| write_figure(figure, out)).into_iter().collect::<Result<(), _>>()?;
    }
    let table_name = |row: usize| tables.get(table_of(row)).copied().filter(|_| tables.len() > 1);
    let report =
        Report { rows, analysis: &analysis, figures: &figures, credit, evidence: &evidence, table_of: &table_name };
    files::write_with(&out.join("report.html"), |file| report.write(file))?;
    Ok(analysis.summary())
}

fn figure_path(out: &Path, name: &str, extension: &str) -> PathBuf {
    out.join("figures").join(format!("{name}.{extension}"))
}

fn write_figure(figure: &Figure, out: &Path) -> Result<(), StudyError> {
    files::write(&figure_path(out, &figure.name, "svg"), figure.svg()?)?;
    Ok(files::write(&figure_path(out, &figure.name, "png"), figure.png()?)?)
}

/// Removes the figures that the folder's last `analysis.json` lists and this study lacks. Other files are the user's.
fn remove_stale_figures(out: &Path, current: &[&str]) {
    #[derive(Deserialize)]
    struct Earlier {
        figures: Vec<String>,
    }
    let bytes = files::read(&out.join("analysis.json"), MAX_EARLIER_ANALYSIS).unwrap_or_default();
    let earlier = serde_json::from_slice::<Earlier>(&bytes).map(|earlier| earlier.figures).unwrap_or_default();
    let is_ours = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    for name in earlier.iter().filter(|name| is_ours(name) && !current.contains(&name.as_str())) {
        for extension in ["svg", "png"] {
            // It may be gone already, and a folder that can't be changed fails the next write.
            let _ = fs::remove_file(figure_path(out, name, extension));
        }
    }
}
