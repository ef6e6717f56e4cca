//! `methods.md`: a paragraph for a paper, with the study's counts, exclusions, version and citations.

use super::analysis::{Analysis, Basis};
use super::shape::Source;
use super::words::{self, Term, with_and};
use super::{Study, rate};
use crate::results::table::{PAPER_CREDIT, Review, Row, Status};
use crate::support::phrases::count;

const PAPER: &str = "Summerville, A., Osborn, J., Holmgård, C. and Zhang, D. W. (2017). Mechanics Automatically \
                     Recognized via Interactive Observation: Jumping.";
const HOLM: &str = "Holm, S. (1979). A simple sequentially rejective multiple test procedure. *Scandinavian Journal of \
                    Statistics* 6(2), 65–70.";

pub(super) fn text(study: &Study) -> String {
    let analysis = &study.analysis;
    let sentences = [
        sample(study),
        measurement(study),
        curation(study),
        methods(analysis),
        questions(analysis),
    ];
    let mut text = format!(
        "# Methods\n\n{}\n\n## References\n\n",
        sentences.concat().join(" ")
    );
    text += &format!("- hangtime {} [software].\n- {PAPER}\n", analysis.version);
    if !analysis.by.is_empty() {
        text += &format!("- {HOLM}\n");
    }
    for (title, reasons) in [
        ("Rows left out", &analysis.left_out),
        ("Left out of what uses arcs", &analysis.without_arcs),
    ] {
        if !reasons.is_empty() {
            text += &format!("\n## {title}\n\n");
        }
        for (name, reason) in reasons {
            text += &format!("- {}: {}.\n", escaped(name), escaped(reason));
        }
    }
    text + &format!(
        "\n## Options\n\n    {}\n",
        analysis.options.replace(char::is_control, " ")
    )
}

/// The rows that the tables gave, before any average was added.
fn given_rows(study: &Study) -> &[Row] {
    let rows = &study.collection.rows;
    &rows[..rows.len() - study.analysis.averages.len()]
}

fn sample(study: &Study) -> Vec<String> {
    let (analysis, rows) = (&study.analysis, given_rows(study));
    let mut sentences = Vec::new();
    let mut tables = Vec::new();
    for (at, table) in study.collection.tables.iter().enumerate() {
        let size = study.collection.table_of[..rows.len()]
            .iter()
            .filter(|&&own| own == at)
            .count();
        tables.push(format!(
            "{size} from {}",
            escaped(table.credit.as_ref().unwrap_or(&table.title()))
        ));
    }
    let origin = if tables.len() > 1 || study.collection.credit().is_some() {
        format!(": {}", tables.join("; "))
    } else {
        String::new()
    };
    sentences.push(format!(
        "The sample was {}{origin}.",
        count(rows.len() as u64, "game character")
    ));
    if !study.options.filters.is_empty() {
        let filters: Vec<String> = study
            .options
            .filters
            .iter()
            .map(|filter| format!("“{}”", escaped(filter)))
            .collect();
        let all = rows.len() + analysis.filtered_out;
        sentences.push(format!(
            "These are the rows, of {all}, that match {}.",
            filters.join(" and ")
        ));
    }
    let mut losses = [
        (0, "that we excluded on review"),
        (0, "with no jump"),
        (0, "that could not be measured"),
        (
            0,
            "that repeated another row, or whose values were missing or in doubt",
        ),
    ];
    for row in rows.iter().filter(|row| analysis.is_lost(&row.name)) {
        let cause = match (row.review, row.status) {
            (Some(Review::Excluded), _) => 0,
            (_, Some(Status::NoJump)) => 1,
            (_, Some(Status::Failed)) => 2,
            _ => 3,
        };
        losses[cause].0 += 1;
    }
    let losses: Vec<String> = losses
        .iter()
        .filter(|loss| loss.0 > 0)
        .map(|(rows, cause)| format!("{rows} {cause}"))
        .collect();
    if losses.is_empty() {
        sentences.push("None was left out.".into());
    } else {
        sentences.push(format!("We left out {}.", losses.join("; ")));
    }
    if let Some(column) = study
        .options
        .one_per
        .as_ref()
        .filter(|_| !analysis.averages.is_empty())
    {
        sentences.push(format!(
            "Characters that share a {} were averaged, which turned {} into {}.",
            escaped(&words::column(column)),
            analysis.averages.values().map(Vec::len).sum::<usize>(),
            analysis.averages.len()
        ));
    }
    sentences.push(format!(
        "The analysis is of {}.",
        count(analysis.games.len() as u64, "jump")
    ));
    sentences.extend(study.options.credit.as_deref().map(escaped));
    sentences
}

fn measurement(study: &Study) -> Vec<String> {
    let analysis = &study.analysis;
    let with = |source| {
        analysis
            .games
            .iter()
            .filter(|game| game.arcs_from == Some(source))
            .count() as u64
    };
    let mut sentences = Vec::new();
    if with(Source::Measured) > 0 {
        let versions = Vec::from_iter(
            analysis
                .measured_with
                .iter()
                .map(|version| escaped(version)),
        )
        .join(" and ");
        sentences.push(format!(
            "For {}, {} recorded the character's height on every frame of a standing jump, for presses from a tap to a \
             full hold, after the method of {PAPER_CREDIT}.",
            count(with(Source::Measured), "jump"),
            format!("hangtime {versions}").trim_end(),
        ));
    }
    if with(Source::Automaton) > 0 {
        sentences.push(format!(
            "For {} without measured arcs, the arcs were played from the fitted automaton.",
            count(with(Source::Automaton), "jump")
        ));
    }
    if !analysis.without_arcs.is_empty() {
        sentences.push(format!(
            "Comparisons of arcs leave out {} with arcs that were missing, impossible or in doubt.",
            count(analysis.without_arcs.len() as u64, "jump")
        ));
    }
    sentences
}

fn curation(study: &Study) -> Vec<String> {
    let analysis = &study.analysis;
    let used = || {
        given_rows(study)
            .iter()
            .filter(|row| !analysis.is_lost(&row.name))
    };
    let counts = [
        (
            used()
                .filter(|row| row.review == Some(Review::Checked))
                .count(),
            "We checked",
            " by eye",
        ),
        (
            used().filter(|row| row.corrected.is_some()).count(),
            "We corrected values in",
            "",
        ),
        (
            used()
                .filter(|row| rate::of(row) != Ok(rate::COMMON))
                .count(),
            "We converted",
            " to 60 frames a second",
        ),
        (
            analysis
                .games
                .iter()
                .filter(|game| analysis.is_misplaced(game))
                .count(),
            "The automaton fits",
            " poorly; such jumps enter only the maps and clusters, where they are marked",
        ),
    ];
    let mut sentences = Vec::new();
    for (rows, before, after) in counts.into_iter().filter(|(rows, ..)| *rows > 0) {
        sentences.push(format!("{before} {}{after}.", count(rows as u64, "jump")));
    }
    let asks_of_series = study
        .options
        .by
        .iter()
        .chain(&study.options.one_per)
        .any(|column| column.eq_ignore_ascii_case("series"));
    if asks_of_series && analysis.has_model_labelled_series {
        sentences.push(
            "The series of the 2017 paper's games are model-labelled, and not its authors'.".into(),
        );
    }
    sentences
}

fn nouns<'a>(features: impl Iterator<Item = &'a str>, analysis: &Analysis) -> String {
    let nouns = features.map(|name| Term::of(name, analysis.is_papers).noun);
    with_and(&Vec::from_iter(nouns))
}

fn methods(analysis: &Analysis) -> Vec<String> {
    let mut sentences = vec![format!(
        "The analysis used hangtime {}, with seed {}.",
        analysis.version, analysis.seed
    )];
    let features = if analysis.is_papers && analysis.features.len() == 11 {
        format!("the 11 features of {PAPER_CREDIT}")
    } else {
        format!(
            "these features: {}",
            nouns(analysis.features.iter().copied(), analysis)
        )
    };
    let mut steps = Vec::new();
    if !analysis.explained_variance_ratio.is_empty() {
        steps.push("PCA (standardised)".to_owned());
    }
    if let Some(quality) = analysis.tsne {
        steps.push(format!(
            "t-SNE (standardised, perplexity {})",
            quality.perplexity
        ));
    }
    if let Some(clustering) = &analysis.unscaled {
        steps.push(format!(
            "K-means (k = {}, unscaled and standardised)",
            clustering.k
        ));
    }
    if !steps.is_empty() {
        sentences.push(format!("We ran {} on {features}.", with_and(&steps)));
    }
    sentences
}

fn questions(analysis: &Analysis) -> Vec<String> {
    let Some(first) = analysis.by.first() else {
        return Vec::new();
    };
    let columns = analysis
        .by
        .iter()
        .map(|question| escaped(&words::column(&question.column)));
    let features = match analysis.compared_by {
        Basis::Arcs => nouns(super::shape::TRAIT_NAMES.into_iter(), analysis),
        Basis::Features => "the same features".into(),
    };
    let mut sentences = vec![format!(
        "Differences by {} were tested on {features}, with {} permutations of the labels and the correction of Holm \
         (1979) across features. The tests treat jumps as independent.",
        Vec::from_iter(columns).join(" and by "),
        first.answer.shuffles
    )];
    if analysis
        .by
        .iter()
        .any(|question| question.answer.groups.len() == 2)
    {
        sentences.push("A difference between two groups is that of their medians, with a 95% percentile bootstrap interval.".into());
    }
    sentences
}

/// The user's text, which Markdown must not read as markup.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.replace(char::is_control, " ").chars() {
        if r"\`*[]<>&".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
