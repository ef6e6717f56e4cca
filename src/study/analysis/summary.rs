//! The findings in sentences, for the terminal and the top of the report.

use super::clustering::Dominance;
use super::features::PAPER;
use super::{Analysis, Clustering, Game, KEPT_COMPONENTS};

/// More names than this would bury the findings. The report and `analysis.json` have them all.
const MAX_LISTED: usize = 10;

impl Analysis {
    pub(crate) fn summary(&self) -> Vec<String> {
        let rows = self.games.len() + self.left_out.len();
        let mut lines = vec![format!("Jumps analysed: {} of {rows}.", self.games.len())];
        if self.features != PAPER {
            lines.push(format!("Features: {}.", self.features.join(", ")));
        }
        if !self.empty_features.is_empty() {
            lines.push(format!("Empty for too many jumps, so unused: {}.", self.empty_features.join(", ")));
        }
        if !self.left_out.is_empty() {
            lines.push(format!(
                "Left out: {}.",
                list(self.left_out.iter().map(|(name, why)| format!("{name} ({why})")))
            ));
        }
        if !self.explained_variance_ratio.is_empty() {
            let kept = self.explained_variance_ratio.len().min(KEPT_COMPONENTS);
            let percent = 100.0 * self.explained_variance_ratio[..kept].iter().sum::<f64>();
            let components =
                if kept == 1 { "1 component explains".into() } else { format!("{kept} components explain") };
            lines.push(format!("PCA: {components} {percent:.2}% of the variance."));
            if !self.constant_features.is_empty() {
                lines.push(format!("The same in every jump, so unused: {}.", self.constant_features.join(", ")));
            }
        }
        if let (Some(unscaled), Some(standardised), Some(elbow)) = (&self.unscaled, &self.standardised, self.elbow) {
            let choice = if unscaled.k == elbow { "the elbow".into() } else { format!("the elbow is at {elbow}") };
            lines.push(format!("K-means, unscaled as in the paper: k = {} ({choice}), {unscaled}.", unscaled.k));
            lines.extend(self.dominant_feature.iter().map(Dominance::to_string));
            lines.push(format!("K-means, standardised: {standardised}."));
        }
        lines.extend(self.trend.iter().map(|trend| format!("Share of jumps with control: {trend}.")));
        lines.extend(self.skipped.iter().map(|(method, why)| format!("{method} skipped: {why}.")));
        lines.extend(self.newcomers().take(MAX_LISTED).map(|game| {
            let cluster = game.cluster.map(|cluster| format!("in cluster {cluster} and ")).unwrap_or_default();
            let nearest = game.neighbours_in_other_tables.iter().map(|n| format!("{} ({:.2})", n.name, n.distance));
            format!("{} is {cluster}nearest to {}.", game.name, list(nearest))
        }));
        lines
    }

    /// The games outside the largest table: those that a user is placing among the others.
    pub(crate) fn newcomers(&self) -> impl Iterator<Item = &Game> {
        let tables = self.games.iter().map(|game| game.table + 1).max().unwrap_or(0);
        let size = |&table: &usize| self.games.iter().filter(|game| game.table == table).count();
        let largest = (0..tables).rev().max_by_key(size);
        self.games.iter().filter(move |game| Some(game.table) != largest)
    }
}

impl std::fmt::Display for Clustering {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sizes = list(self.clusters.iter().map(|cluster| cluster.size.to_string()));
        write!(f, "clusters of {sizes}; silhouette {:.2}, bootstrap stability {:.2}", self.silhouette, self.stability)
    }
}

impl std::fmt::Display for Dominance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let effect = if self.gives_same_clusters_alone { "alone gives the same" } else { "largely decides the" };
        let (feature, percent) = (self.feature, 100.0 * self.variance_share);
        write!(f, "One feature dominates: {feature} has {percent:.1}% of the unscaled variance, and {effect} clusters.")
    }
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let listed = items.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{listed} and {more} more") } else { listed }
}
