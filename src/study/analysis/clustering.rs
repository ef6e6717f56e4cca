//! K-means as the paper ran it (§5.4) and on standardised features, with measures of how far to trust each.

use std::collections::BTreeMap;

use serde::Serialize;

use super::features::Features;
use super::kmeans::{self, Partition};
use super::points::{Points, squared_distance};
use super::{Settings, random};
use crate::support::parallel;

/// The paper tries k up to here.
const MAX_K: usize = 15;
/// An elbow needs a k on each side of 2.
const MIN_DISTINCT: usize = 3;
/// Restarts times games, for each k. Small tables get more restarts, and need them: one game matters more.
const RESTART_BUDGET: usize = 20_000;
const RESTARTS: (usize, usize) = (4, 300);
const RESAMPLES: usize = 100;
/// Each resample gets this fraction of the restarts.
const RESAMPLE_RESTART_DIVISOR: usize = 10;
/// With more of the variance than this, a feature outweighs all the others together.
const DOMINANT_SHARE: f64 = 0.5;

#[derive(Debug, Serialize)]
pub(crate) struct Clustering {
    pub k: usize,
    pub wcss: f64,
    /// From −1 to 1: how much nearer games are to their own cluster than to the next.
    pub silhouette: f64,
    /// The mean of the clusters' stabilities.
    pub stability: f64,
    /// In order of the first feature's mean; the first is number 1.
    pub clusters: Vec<Cluster>,
    #[serde(skip)]
    pub(super) labels: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Cluster {
    pub size: usize,
    /// From 0 to 1: its mean Jaccard overlap with the most similar cluster of a bootstrap resample.
    pub stability: f64,
    /// Unscaled, in both clusterings.
    pub mean: Features,
    /// How many of its jumps the hold controls.
    #[serde(skip)]
    pub with_control: usize,
    /// The game nearest its centre.
    #[serde(skip)]
    pub typical: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Dominance {
    pub feature: &'static str,
    pub variance_share: f64,
    pub gives_same_clusters_alone: bool,
}

pub(super) struct Comparison {
    pub wcss: BTreeMap<usize, f64>,
    pub elbow: usize,
    pub unscaled: Clustering,
    pub standardised: Clustering,
    pub dominance: Option<Dominance>,
}

pub(super) fn compare(
    unscaled: &Points,
    standardised: &Points,
    names: &[&'static str],
    settings: &Settings,
) -> Result<Comparison, String> {
    let distinct = standardised.require_distinct(settings.k.unwrap_or(MIN_DISTINCT).max(2))?;
    let search = Search {
        names,
        seed: settings.seed,
        restarts: (RESTART_BUDGET / unscaled.len()).clamp(RESTARTS.0, RESTARTS.1),
    };
    let ks: Vec<usize> = (1..=distinct.min(MAX_K)).collect();
    let sums = parallel::map(&ks, |&k| search.partition(unscaled, k).map(|partition| partition.wcss(unscaled)));
    let sums: Vec<f64> = sums.into_iter().collect::<Result<_, _>>()?;
    let elbow = elbow(&sums);
    let k = settings.k.unwrap_or(elbow);
    let papers = search.clustering(unscaled, unscaled, k)?;
    Ok(Comparison {
        wcss: ks.into_iter().zip(sums).collect(),
        elbow,
        dominance: search.dominance(unscaled, &papers)?,
        unscaled: papers,
        standardised: search.clustering(standardised, unscaled, k)?,
    })
}

/// The k whose sum of squares lies farthest below the line from the sum at k = 1 to the sum at [`MAX_K`].
///
/// With fewer jumps than that, the sums end early at 0 and the line stays as long, so the rule is the same at any
/// size. The last k is never chosen, as it may give each jump a cluster of its own.
pub(super) fn elbow(sums: &[f64]) -> usize {
    let slope = (sums[0] - sums[sums.len() - 1]) / (MAX_K - 1) as f64;
    let height = |k: usize| sums[k - 1] + slope * k as f64;
    (2..sums.len()).min_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(2)
}

struct Search<'a> {
    names: &'a [&'static str],
    seed: u64,
    restarts: usize,
}

impl Search<'_> {
    fn partition(&self, points: &Points, k: usize) -> Result<Partition, String> {
        kmeans::best(points, k, self.restarts, &mut random::stream(self.seed, k))
    }

    fn clustering(&self, points: &Points, unscaled: &Points, k: usize) -> Result<Clustering, String> {
        let found = Partition::new(unscaled, self.partition(points, k)?.labels, k);
        let mut order: Vec<usize> = (0..k).filter(|&cluster| found.sizes[cluster] > 0).collect();
        order.sort_by(|&a, &b| found.centres[a].partial_cmp(&found.centres[b]).unwrap_or(std::cmp::Ordering::Equal));
        let labels = found.labels.iter().filter_map(|label| order.iter().position(|old| old == label)).collect();
        let partition = Partition::new(points, labels, order.len());

        let stabilities = self.stabilities(points, &partition)?;
        let clusters = order.iter().enumerate().map(|(label, &old)| {
            let off_centre = |&game: &usize| squared_distance(points.get(game), &partition.centres[label]);
            let members = (0..points.len()).filter(|&game| partition.labels[game] == label);
            Cluster {
                size: partition.sizes[label],
                stability: stabilities[label],
                mean: Features(self.names.iter().copied().zip(found.centres[old].iter().copied()).collect()),
                with_control: 0,
                typical: members.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or_default(),
            }
        });
        Ok(Clustering {
            k: order.len(),
            wcss: partition.wcss(points),
            silhouette: silhouette(points, &partition),
            stability: stabilities.iter().sum::<f64>() / order.len() as f64,
            clusters: clusters.collect(),
            labels: partition.labels,
        })
    }

    /// Clusters each resample anew, and matches every cluster to its likeliest heir among the games drawn.
    fn stabilities(&self, points: &Points, partition: &Partition) -> Result<Vec<f64>, String> {
        let k = partition.sizes.len();
        let overlaps = parallel::map(&Vec::from_iter(0..RESAMPLES), |&resample| {
            let mut stream = random::stream(!self.seed, resample);
            let drawn: Vec<usize> = points.iter().map(|_| random::below(&mut stream, points.len())).collect();
            let restarts = self.restarts.div_ceil(RESAMPLE_RESTART_DIVISOR);
            let again = kmeans::best(&points.select(&drawn), k, restarts, &mut stream)?;
            let once_each: BTreeMap<usize, usize> = drawn.into_iter().zip(again.labels).collect();
            Ok(best_overlaps(once_each.into_iter().map(|(game, new)| (partition.labels[game], new)), k))
        });
        let overlaps: Vec<Vec<Option<f64>>> = overlaps.into_iter().collect::<Result<_, String>>()?;
        let mean = |cluster: usize| {
            let seen: Vec<f64> = overlaps.iter().filter_map(|resample| resample[cluster]).collect();
            seen.iter().sum::<f64>() / seen.len().max(1) as f64
        };
        Ok((0..k).map(mean).collect())
    }

    fn dominance(&self, points: &Points, clustering: &Clustering) -> Result<Option<Dominance>, String> {
        let variances: Vec<f64> = (0..points.width()).map(|feature| points.mean_and_variance(feature).1).collect();
        let total: f64 = variances.iter().sum();
        let Some(feature) = variances.iter().position(|variance| variance / total > DOMINANT_SHARE) else {
            return Ok(None);
        };
        let alone = self.partition(&points.column(feature), clustering.k)?;
        let overlaps = best_overlaps(clustering.labels.iter().copied().zip(alone.labels), clustering.k);
        Ok(Some(Dominance {
            feature: self.names[feature],
            variance_share: variances[feature] / total,
            gives_same_clusters_alone: overlaps.iter().all(|&overlap| overlap == Some(1.0)),
        }))
    }
}

/// From each game's old and new label, each old cluster's best Jaccard index; `None` if it has no game here.
pub(super) fn best_overlaps(labels: impl Iterator<Item = (usize, usize)>, k: usize) -> Vec<Option<f64>> {
    let (mut shared, mut new_sizes) = (vec![vec![0.0; k]; k], vec![0.0; k]);
    for (old, new) in labels {
        shared[old][new] += 1.0;
        new_sizes[new] += 1.0;
    }
    let best = |shared: &Vec<f64>| {
        let size: f64 = shared.iter().sum();
        let indices = shared.iter().zip(&new_sizes).map(|(both, new_size)| both / (size + new_size - both));
        (size > 0.0).then(|| indices.fold(0.0, f64::max))
    };
    shared.iter().map(best).collect()
}

/// A game alone in its cluster scores 0, as in scikit-learn.
pub(super) fn silhouette(points: &Points, partition: &Partition) -> f64 {
    let scores = parallel::map(&Vec::from_iter(0..points.len()), |&game| {
        let (own, sizes) = (partition.labels[game], &partition.sizes);
        let mut sums = vec![0.0; sizes.len()];
        for (other, &label) in points.iter().zip(&partition.labels) {
            sums[label] += squared_distance(points.get(game), other).sqrt();
        }
        let within = sums[own] / (sizes[own] - 1) as f64;
        let others = (0..sizes.len()).filter(|&label| label != own);
        let next = others.map(|label| sums[label] / sizes[label] as f64).fold(f64::INFINITY, f64::min);
        Some((next - within) / next.max(within)).filter(|score| score.is_finite()).unwrap_or(0.0)
    });
    scores.iter().sum::<f64>() / points.len() as f64
}
