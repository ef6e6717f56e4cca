//! Chains analysis, figures and report, and writes them to the output folder.

pub(crate) mod analysis;
pub(crate) mod figures;
pub(crate) mod report;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::results::evidence::Evidence;
use crate::results::output::Folder;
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
/// With `keeps_old`, the study that they replace is set aside.
pub(crate) fn write(
    rows: &[Row],
    game_folders: &[Option<PathBuf>],
    out: &Folder,
    options: &Options,
    keeps_old: bool,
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

    let mut change = out.change();
    for name in stale_figures(out, &names) {
        ["svg", "png"].iter().for_each(|extension| change.remove(&format!("figures/{name}.{extension}")));
    }
    let document = Document { analysis: &analysis, tables: &tables, figures: &names };
    change.write_with("analysis.json", |file| {
        serde_json::to_writer_pretty(&mut *file, &document)?;
        writeln!(file)
    })?;
    for batch in figures.chunks(FIGURES_AT_ONCE) {
        let draw = |figure: &Figure| Ok::<_, DrawError>((figure.svg()?, figure.png()?));
        for (figure, drawn) in batch.iter().zip(parallel::map(batch, draw)) {
            let (svg, png) = drawn?;
            change.write(&format!("figures/{}.svg", figure.name), svg)?;
            change.write(&format!("figures/{}.png", figure.name), png)?;
        }
    }
    let table_name = |row: usize| tables.get(table_of(row)).copied().filter(|_| tables.len() > 1);
    let report =
        Report { rows, analysis: &analysis, figures: &figures, credit, evidence: &evidence, table_of: &table_name };
    change.write_with("report.html", |file| report.write(file))?;
    if keeps_old {
        change.keep_old();
    }
    change.commit()?;
    Ok(analysis.summary())
}

/// The figures that the folder's last `analysis.json` lists and this study lacks.
fn stale_figures(out: &Folder, current: &[&str]) -> Vec<String> {
    #[derive(Deserialize)]
    struct Earlier {
        figures: Vec<String>,
    }
    let bytes = files::read(&out.path("analysis.json"), MAX_EARLIER_ANALYSIS).unwrap_or_default();
    let mut earlier = serde_json::from_slice::<Earlier>(&bytes).map(|earlier| earlier.figures).unwrap_or_default();
    let is_ours = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    earlier.retain(|name| is_ours(name) && !current.contains(&name.as_str()));
    earlier
}
