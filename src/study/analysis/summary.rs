//! The findings in sentences, for the terminal and the report's statistics.

use super::clustering::Dominance;
use super::features::PAPER;
use super::{Analysis, Basis, Clustering, Game, KEPT_COMPONENTS, has_control, p_text};
use crate::results::table::{Review, Row};
use crate::study::{doubts, rate};

/// More names than this would bury the findings. The report and `analysis.json` have them all.
const MAX_LISTED: usize = 10;
pub(super) const POOLED_ALONE: &str =
    "No table shows this alone, so it may be no more than a difference between the tables.";

const THE_PAPER: &str = "The PCA and K-means below repeat \"the paper\": Summerville, Osborn, Holmgård and Zhang (2017).";

/// What is said, and of which rows.
type Caveat<'a> = (&'a str, &'a dyn Fn(&Row) -> bool);

impl Analysis {
    /// What a reader should know of the rows that were analysed.
    pub(super) fn caveats_about(&self, all_rows: &[Row]) -> Vec<String> {
        let rows: Vec<&Row> = all_rows
            .iter()
            .filter(|row| !self.is_lost(&row.name))
            .collect();
        let mixes_holds = self.is_papers && rows.iter().any(|row| row.paper_max_hold.is_some());
        let caveats: [Caveat; 6] = [
            ("In doubt, and not yet checked", &|row| {
                !doubts::open(row).is_empty()
            }),
            ("Checked by the user", &|row| {
                row.review == Some(Review::Checked)
            }),
            ("With the user's corrections", &|row| {
                row.corrected.is_some()
            }),
            ("Converted to 60 frames a second", &|row| {
                rate::of(row) != Ok(rate::COMMON)
            }),
            (
                "The paper's model fits these poorly, so its numbers for them enter only the maps and clusters",
                &|row| self.rests_on_fit && doubts::has_poor_fit(row),
            ),
            (
                "Without paper_max_hold, so compared by max_hold, which can be shorter",
                &|row| mixes_holds && has_control(row) && row.paper_max_hold.is_none(),
            ),
        ];
        let line = |(caveat, applies): Caveat| {
            let mut names: Vec<String> = rows
                .iter()
                .filter(|row| applies(row))
                .map(|row| row.name.clone())
                .collect();
            names.sort();
            (!names.is_empty()).then(|| format!("{caveat}: {}.", list(names.into_iter())))
        };
        let screens = || {
            rows.iter()
                .filter_map(|row| super::features::screen_height(row))
        };
        let mixed = screens().min().zip(screens().max()).filter(|(least, most)| least != most).map(|(least, most)| {
        format!("Screens are {least} to {most} px high; --features screen compares heights as a share of each.")
    });
        let mut lines: Vec<String> = caveats.into_iter().filter_map(line).chain(mixed).collect();
        if !self.without_arcs.is_empty() {
            let each = self
                .without_arcs
                .iter()
                .map(|(name, why)| format!("{name} ({why})"));
            lines.push(format!(
                "Left out of everything that uses arcs: {}.",
                list(each)
            ));
        }
        if self.has_model_labelled_series && self.options.contains(" series") {
            lines.push(
                "The series of the paper's games are model-labelled, and not its authors'.".into(),
            );
        }
        lines
    }

    /// The sets of games with the very same arcs, if there are any.
    pub(crate) fn identical_jumps(&self) -> Option<String> {
        let sets = self
            .identical
            .iter()
            .take(MAX_LISTED)
            .map(|names| list(names.iter().cloned()));
        let mut text = Vec::from_iter(sets).join("; ");
        if self.identical.len() > MAX_LISTED {
            text += &format!("; and {} more sets", self.identical.len() - MAX_LISTED);
        }
        (!text.is_empty()).then_some(text)
    }

    pub(crate) fn summary(&self) -> Vec<String> {
        let rows = self.games.len() + self.left_out.len() - self.averages.len();
        let mut lines = vec![format!("Jumps analysed: {} of {rows}.", self.games.len())];
        if self.filtered_out > 0 {
            lines.push(format!(
                "--where kept {rows} of {} rows.",
                rows + self.filtered_out
            ));
        }
        if !self.averages.is_empty() {
            lines.push(format!(
                "Averaged: {}.",
                list(self.averages.keys().cloned())
            ));
        }
        if self.features != PAPER {
            lines.push(format!("Features: {}.", self.features.join(", ")));
        }
        if !self.empty_features.is_empty() {
            lines.push(format!(
                "Empty for too many jumps, so unused: {}.",
                self.empty_features.join(", ")
            ));
        }
        let mut lost: Vec<(&String, &String)> = self
            .left_out
            .iter()
            .filter(|(name, _)| self.is_lost(name))
            .collect();
        // A row with no jump is no news, and mustn't crowd out one that was lost to a doubt.
        lost.sort_by_key(|(_, why)| why.starts_with("its status"));
        if !lost.is_empty() {
            lines.push(format!(
                "Left out: {}.",
                list(lost.iter().map(|(name, why)| format!("{name} ({why})")))
            ));
        }
        lines.extend(self.caveats.iter().cloned());
        if let Some(sets) = self.identical_jumps() {
            lines.push(format!("Identical jumps, as one engine's often are: {sets}. --one-per can average related games."));
        }
        if !self.explained_variance_ratio.is_empty() {
            let kept = self.explained_variance_ratio.len().min(KEPT_COMPONENTS);
            let percent = 100.0 * self.explained_variance_ratio[..kept].iter().sum::<f64>();
            let components = if kept == 1 {
                "1 component explains".into()
            } else {
                format!("{kept} components explain")
            };
            if self.is_papers {
                lines.push(THE_PAPER.into());
            }
            lines.push(format!("PCA: {components} {percent:.2}% of the variance."));
            if !self.constant_features.is_empty() {
                lines.push(format!(
                    "The same in every jump, so unused: {}.",
                    self.constant_features.join(", ")
                ));
            }
        }
        if let (Some(unscaled), Some(standardised), Some(elbow)) =
            (&self.unscaled, &self.standardised, self.elbow)
        {
            let choice = if unscaled.k == elbow {
                "the elbow".into()
            } else {
                format!("the elbow is at {elbow}")
            };
            lines.push(format!(
                "K-means, unscaled as in the paper: k = {} ({choice}), {unscaled}.",
                unscaled.k
            ));
            lines.push(unscaled.verdict());
            if let Some(dominant) = &self.dominant_feature {
                lines.push(dominant.sentence(dominant.feature));
                if self.is_papers && dominant.feature == "max_hold" {
                    lines.push(
                        "That is how long a held button matters, which parameters.csv calls paper_max_hold.".into(),
                    );
                }
            }
            lines.push(format!("K-means, standardised: {standardised}."));
            lines.push(standardised.verdict());
        }
        if let Some(shape) = &self.shape {
            lines.extend([
                format!(
                    "K-means, by the shape of the arcs: k = {}, {shape}.",
                    shape.k
                ),
                shape.verdict(),
            ]);
        }
        lines.extend(
            self.trend
                .iter()
                .map(|trend| format!("Share of jumps with control: {trend}.")),
        );
        lines.extend(
            self.trend_within_tables
                .iter()
                .map(|within| format!("Within {}: {}.", within.table, within.trend)),
        );
        lines.extend(self.trend_caveat().map(String::from));
        for question in &self.by {
            lines.push(format!("By {}: {}.", question.column, question.answer));
            lines.extend(
                question
                    .details(self, &str::to_owned)
                    .iter()
                    .map(|line| format!("  {line}")),
            );
            for answer in &question.within_tables {
                lines.push(format!(
                    "  Within {}: {answer}.",
                    answer.table.as_deref().unwrap_or_default()
                ));
            }
        }
        lines.extend(
            self.skipped
                .iter()
                .map(|(method, why)| format!("{method} skipped: {why}.")),
        );
        lines.extend(
            self.newcomers()
                .take(MAX_LISTED)
                .filter_map(|game| self.placing(game)),
        );
        lines
    }

    /// Where a game from a smaller table falls among the others.
    fn placing(&self, game: &Game) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(cluster) = game.cluster {
            let mark = if self.is_misplaced(game) {
                " (by a poor fit)"
            } else {
                ""
            };
            parts.push(format!("in cluster {cluster}{mark}"));
        }
        let nearest = game
            .neighbours_in_other_tables
            .iter()
            .map(|other| match self.compared_by {
                Basis::Arcs => format!("{} ({:.1} px)", other.name, other.distance),
                Basis::Features => format!("{} ({:.2} SD)", other.name, other.distance),
            });
        if nearest.len() > 0 {
            parts.push(format!("nearest to {}", list(nearest)));
        }
        (!parts.is_empty()).then(|| format!("{} is {}.", game.name, parts.join(" and ")))
    }

    pub(crate) fn trend_caveat(&self) -> Option<&'static str> {
        let within = &self.trend_within_tables;
        let is_in_none =
            !within.is_empty() && !within.iter().any(|within| within.trend.is_significant());
        (self.trend.as_ref()?.is_significant() && is_in_none).then_some(POOLED_ALONE)
    }

    /// The games outside the largest table: those that a user is placing among the others.
    pub(crate) fn newcomers(&self) -> impl Iterator<Item = &Game> {
        let tables = self
            .games
            .iter()
            .map(|game| game.table + 1)
            .max()
            .unwrap_or(0);
        let size = |&table: &usize| self.games.iter().filter(|game| game.table == table).count();
        let largest = (0..tables).rev().max_by_key(size);
        self.games
            .iter()
            .filter(move |game| Some(game.table) != largest)
    }
}

impl std::fmt::Display for Clustering {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sizes = list(self.clusters.iter().map(|cluster| cluster.size.to_string()));
        write!(f, "clusters of {sizes}; silhouette {:.2}", self.silhouette)?;
        self.stability.map_or(Ok(()), |stability| {
            write!(f, ", bootstrap stability {stability:.2}")
        })
    }
}

impl Clustering {
    /// Whether the clusters are real.
    pub(crate) fn evidence(&self) -> String {
        let Some(p) = self.p else {
            return "These clusters only describe the jumps: there is no sound test of whether they are real.".into();
        };
        if self.is_significant() {
            format!(
                "There is evidence of clusters: random data rarely splits this cleanly ({}).",
                p_text(p)
            )
        } else {
            format!(
                "Random data splits this cleanly {:.0}% of the time, so there is no evidence of clusters.",
                100.0 * p
            )
        }
    }

    fn verdict(&self) -> String {
        format!(
            "{} {}.",
            self.evidence(),
            self.titles().collect::<Vec<_>>().join("; ")
        )
    }
}

impl Dominance {
    /// `feature` is how the reader knows it.
    pub(crate) fn sentence(&self, feature: &str) -> String {
        let effect = if self.gives_same_clusters_alone {
            "alone gives the same"
        } else {
            "largely decides the"
        };
        let percent = 100.0 * self.variance_share;
        format!(
            "One feature dominates: {feature} has {percent:.1}% of the unscaled variance, and {effect} clusters."
        )
    }
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let listed = items.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 {
        format!("{listed} and {more} more")
    } else {
        listed
    }
}
