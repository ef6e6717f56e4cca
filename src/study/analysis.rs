//! The paper's comparative study (§5), from the table alone. [`Analysis`] is the content of `analysis.json`.

mod clustering;
mod features;
mod kmeans;
mod neighbours;
mod pca;
mod points;
mod random;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod trend;
mod tsne;

use std::collections::BTreeMap;

use serde::Serialize;

pub(crate) use clustering::Clustering;
pub(crate) use features::FeatureSet;
pub(crate) use neighbours::Neighbour;
pub(crate) use trend::{Trend, YearCount};

use crate::results::table::Row;
use crate::support::parallel;
use points::Points;

const FORMAT: u32 = 1;
/// The paper keeps four components (§5.2).
pub(crate) const KEPT_COMPONENTS: usize = 4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub features: FeatureSet,
    pub seed: u64,
    /// The number of clusters, in place of the elbow.
    pub k: Option<usize>,
}

/// A method that was skipped leaves its fields empty and its reason in `skipped`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Analysis {
    pub format: u32,
    pub seed: u64,
    /// Those that were used, in order.
    pub features: Vec<&'static str>,
    pub explained_variance_ratio: Vec<f64>,
    /// Each feature's percentage of each component.
    pub contributions: BTreeMap<&'static str, Vec<f64>>,
    /// The within-cluster sum of squares of the unscaled features, for each k.
    pub wcss: BTreeMap<usize, f64>,
    pub elbow: Option<usize>,
    /// From a name to its cluster in `unscaled`.
    pub clusters: BTreeMap<String, usize>,
    /// K-means as in the paper.
    pub unscaled: Option<Clustering>,
    pub standardised: Option<Clustering>,
    pub dominant_feature: Option<clustering::Dominance>,
    pub tsne: Option<tsne::Quality>,
    pub control_by_year: Vec<YearCount>,
    pub trend: Option<Trend>,
    /// Features with one value in every game, which PCA and t-SNE leave out.
    pub constant_features: Vec<&'static str>,
    /// Features that were asked for and that too many jumps lack.
    pub empty_features: Vec<&'static str>,
    /// From a method to why it didn't run.
    pub skipped: BTreeMap<&'static str, String>,
    /// From a name to why it isn't among `games`.
    pub left_out: BTreeMap<String, String>,
    /// In order of name, so that the order of a table's rows changes nothing.
    pub games: Vec<Game>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Game {
    pub name: String,
    /// Its place among the rows that were analysed.
    #[serde(skip)]
    pub row: usize,
    /// Which table it came from, counted from 0.
    pub table: usize,
    pub year: Option<i32>,
    pub developer: Option<String>,
    pub series: Option<String>,
    pub features: features::Features,
    #[serde(skip)]
    pub has_control: bool,
    /// Its place on the first components.
    pub pca: Vec<f64>,
    pub tsne: Option<[f64; 2]>,
    pub cluster: Option<usize>,
    pub standardised_cluster: Option<usize>,
    pub neighbours: Vec<Neighbour>,
    pub neighbours_in_other_tables: Vec<Neighbour>,
}

/// Analyses rows with distinct names. `table_of` says which table a row came from.
pub(crate) fn analyse(rows: &[Row], table_of: impl Fn(usize) -> usize, settings: Settings) -> Analysis {
    let (names, empty_features) = settings.features.usable(rows);
    let mut analysis = Analysis {
        format: FORMAT,
        seed: settings.seed,
        features: names.clone(),
        empty_features,
        ..Analysis::default()
    };
    for (index, row) in rows.iter().enumerate() {
        match features::of(row, &names) {
            Ok(features) => analysis.games.push(Game {
                name: row.name.clone(),
                row: index,
                table: table_of(index),
                year: row.year,
                developer: row.developer.clone(),
                series: row.series.clone(),
                features,
                has_control: features::has_control(row),
                ..Game::default()
            }),
            Err(reason) => drop(analysis.left_out.insert(row.name.clone(), reason)),
        }
    }
    analysis.games.sort_by(|a, b| a.name.cmp(&b.name));

    let values = analysis.games.iter().flat_map(|game| &game.features.0).map(|&(_, value)| value);
    let unscaled = Points::new(names.len(), values.collect());
    let (standardised, varying) = unscaled.standardised();
    if analysis.games.len() > 1 {
        let constant = (0..names.len()).filter(|feature| !varying.contains(feature));
        analysis.constant_features = constant.map(|feature| names[feature]).collect();
    }
    let (embedding, clusters) = parallel::join(
        || tsne::embed(&standardised, settings.seed),
        || clustering::compare(&unscaled, &standardised, &names, &settings),
    );
    analysis.record("PCA", pca::fit(&standardised), |analysis, pca| analysis.set_pca(&pca, &varying));
    analysis.record("t-SNE", embedding, Analysis::set_embedding);
    analysis.record("K-means", clusters, Analysis::set_clusters);

    let dated = analysis.games.iter().filter_map(|game| Some((game.year?, game.has_control)));
    let dated: Vec<(i32, bool)> = dated.collect();
    analysis.control_by_year = trend::by_year(&dated);
    analysis.record("Trend by year", trend::fit(&dated), |analysis, trend| analysis.trend = Some(trend));
    neighbours::fill(&mut analysis.games, &standardised);
    analysis
}

impl Analysis {
    fn record<T>(&mut self, method: &'static str, result: Result<T, String>, keep: impl FnOnce(&mut Self, T)) {
        match result {
            Ok(result) => keep(self, result),
            Err(reason) => drop(self.skipped.insert(method, reason)),
        }
    }

    fn set_pca(&mut self, pca: &pca::Pca, varying: &[usize]) {
        self.explained_variance_ratio = pca.variance_ratio.clone();
        for (feature, name) in self.features.iter().copied().enumerate() {
            let column = varying.iter().position(|&other| other == feature);
            let percent = |component: &Vec<f64>| column.map_or(0.0, |column| 100.0 * component[column].powi(2));
            self.contributions.insert(name, pca.components.iter().map(percent).collect());
        }
        for (game, scores) in self.games.iter_mut().zip(&pca.scores) {
            game.pca = scores.iter().copied().take(KEPT_COMPONENTS).collect();
        }
    }

    fn set_embedding(&mut self, embedding: tsne::Embedding) {
        self.tsne = Some(embedding.quality);
        for (game, place) in self.games.iter_mut().zip(embedding.places) {
            game.tsne = place;
        }
    }

    fn set_clusters(&mut self, mut found: clustering::Comparison) {
        for (index, game) in self.games.iter_mut().enumerate() {
            for clustering in [&mut found.unscaled, &mut found.standardised] {
                clustering.clusters[clustering.labels[index]].with_control += usize::from(game.has_control);
            }
            game.cluster = Some(found.unscaled.labels[index] + 1);
            game.standardised_cluster = Some(found.standardised.labels[index] + 1);
            self.clusters.insert(game.name.clone(), found.unscaled.labels[index] + 1);
        }
        (self.wcss, self.elbow, self.dominant_feature) = (found.wcss, Some(found.elbow), found.dominance);
        (self.unscaled, self.standardised) = (Some(found.unscaled), Some(found.standardised));
    }

    /// The game nearest the centre of each of the paper's clusters, largest cluster first.
    pub(crate) fn typical_games(&self) -> Vec<&Game> {
        let mut clusters: Vec<_> = self.unscaled.iter().flat_map(|clustering| &clustering.clusters).collect();
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.size));
        clusters.into_iter().map(|cluster| &self.games[cluster.typical]).collect()
    }
}
