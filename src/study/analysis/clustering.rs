//! K-means as the paper ran it (§5.4), on standardised features and on the arcs' shape, with measures of how far to trust each.

use std::collections::BTreeMap;

use serde::Serialize;

use super::features::{Features, is_read_from_arcs};
use super::kmeans::{self, Partition};
use super::points::{Points, squared_distance};
use super::statistics::SIGNIFICANCE;
use super::{Settings, naming, null, random};
use crate::study::shape::TRAIT_NAMES;
use crate::support::parallel;

/// The paper tries k up to here.
const MAX_K: usize = 15;
/// An elbow needs a k on each side of 2.
const MIN_DISTINCT: usize = 3;
/// Restarts times games, for each k. Small tables get more restarts, and need them: one game matters more.
const RESTART_BUDGET: usize = 20_000;
const RESTARTS: (usize, usize) = (4, 300);
/// Shapes lie near a few axes, where fewer restarts find the best partition.
const SHAPE_RESTART_DIVISOR: usize = 4;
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
    pub stability: Option<f64>,
    /// The chance of clusters this well parted where there are none. `None` where no sound test is known.
    pub p: Option<f64>,
    /// In order of the first feature's mean; the first is number 1.
    pub clusters: Vec<Cluster>,
    #[serde(skip)]
    pub(super) labels: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Cluster {
    /// What sets it apart.
    pub name: String,
    pub size: usize,
    /// From 0 to 1: its mean Jaccard overlap with the most similar cluster of a bootstrap resample. A cluster of one has
    /// none, since a resample can't tell anything of it.
    pub stability: Option<f64>,
    /// Of the unscaled features, or for shapes of the arcs' traits.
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

impl Clustering {
    pub(crate) fn is_significant(&self) -> bool {
        self.p.is_some_and(|p| p < SIGNIFICANCE)
    }

    /// Each cluster's number and name.
    pub(crate) fn titles(&self) -> impl Iterator<Item = String> {
        self.clusters
            .iter()
            .zip(1..)
            .map(|(cluster, number)| format!("{number}: {}", cluster.name))
    }
}

/// `poorly_fitted` marks the games that can't be called typical of a cluster.
pub(super) fn compare(
    unscaled: &Points,
    standardised: &Points,
    names: &[&'static str],
    poorly_fitted: &[bool],
    settings: &Settings,
) -> Result<Comparison, String> {
    let distinct = standardised.require_distinct(settings.k.unwrap_or(MIN_DISTINCT).max(2))?;
    let search = Clusterer {
        poorly_fitted,
        ..Clusterer::new(unscaled, names, settings.seed)
    };
    let sums = search.sums(unscaled, distinct);
    let elbow = elbow(&sums);
    let k = settings.k.unwrap_or(elbow);
    let variances: Vec<f64> = (0..names.len())
        .map(|feature| unscaled.mean_and_variance(feature).1)
        .collect();
    let shares: Vec<f64> = variances
        .iter()
        .map(|variance| variance / variances.iter().sum::<f64>())
        .collect();
    let dominant = shares.iter().position(|&share| share > DOMINANT_SHARE);
    let papers = search.clustering(unscaled, k, dominant)?;
    Ok(Comparison {
        wcss: (1..).zip(sums).collect(),
        elbow,
        dominance: dominant.map(|feature| search.dominance(feature, shares[feature], &papers)),
        unscaled: papers,
        standardised: search.clustering(standardised, k, None)?,
    })
}

/// Clusters of the shapes' samples, at their own elbow, which are ordered and named by the arcs' traits.
pub(super) fn of_shapes(
    samples: &Points,
    traits: &Points,
    settings: &Settings,
) -> Result<Clustering, String> {
    let distinct = samples.require_distinct(settings.k.unwrap_or(MIN_DISTINCT).max(2))?;
    let mut search = Clusterer::new(traits, &TRAIT_NAMES, settings.seed);
    search.restarts = search.restarts.div_ceil(SHAPE_RESTART_DIVISOR);
    let k = settings
        .k
        .unwrap_or_else(|| elbow(&search.sums(samples, distinct)));
    search.clustering(samples, k, None)
}

/// The k whose sum of squares lies farthest below the line from the sum at k = 1 to the sum at [`MAX_K`].
///
/// With fewer jumps than that, the sums end early at 0 and the line stays as long, so the rule is the same at any
/// size. The last k is never chosen, as it may give each jump a cluster of its own.
pub(super) fn elbow(sums: &[f64]) -> usize {
    let slope = (sums[0] - sums[sums.len() - 1]) / (MAX_K - 1) as f64;
    let height = |k: usize| sums[k - 1] + slope * k as f64;
    (2..sums.len())
        .min_by(|&a, &b| height(a).total_cmp(&height(b)))
        .unwrap_or(2)
}

struct Clusterer<'a> {
    /// The games by the features that describe their clusters.
    described: &'a Points,
    names: &'a [&'static str],
    seed: u64,
    restarts: usize,
    poorly_fitted: &'a [bool],
}

impl<'a> Clusterer<'a> {
    fn new(described: &'a Points, names: &'a [&'static str], seed: u64) -> Self {
        Clusterer {
            described,
            names,
            seed,
            restarts: (RESTART_BUDGET / described.len()).clamp(RESTARTS.0, RESTARTS.1),
            poorly_fitted: &[],
        }
    }

    /// One of the many partitions that are only compared.
    fn trial(&self, points: &Points, k: usize) -> Partition {
        kmeans::quick(points, k, self.restarts, &mut random::stream(self.seed, k))
    }

    /// The least sum of squares for each k from 1.
    fn sums(&self, points: &Points, distinct: usize) -> Vec<f64> {
        let ks: Vec<usize> = (1..=distinct.min(MAX_K)).collect();
        parallel::map(&ks, |&k| self.trial(points, k).wcss(points))
    }

    /// Each cluster's name begins with the feature `lead`, if there is one.
    fn clustering(
        &self,
        points: &Points,
        k: usize,
        lead: Option<usize>,
    ) -> Result<Clustering, String> {
        let best = kmeans::best(points, k, self.restarts, &mut random::stream(self.seed, k))?;
        let found = Partition::new(self.described, best.labels, k);
        let mut order: Vec<usize> = (0..k).filter(|&cluster| found.sizes[cluster] > 0).collect();
        order.sort_by(|&a, &b| {
            found.centres[a]
                .partial_cmp(&found.centres[b])
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let labels = found
            .labels
            .iter()
            .filter_map(|label| order.iter().position(|old| old == label))
            .collect();
        let partition = Partition::new(points, labels, order.len());

        let stabilities = self.stabilities(points, &partition);
        let names = naming::names(
            self.described,
            self.names,
            &partition.labels,
            order.len(),
            lead,
        );
        let clusters = order.iter().enumerate().map(|(label, &old)| {
            let off_centre =
                |&game: &usize| squared_distance(points.get(game), &partition.centres[label]);
            let is_poor = |&game: &usize| self.poorly_fitted.get(game) == Some(&true);
            let members = (0..points.len()).filter(|&game| partition.labels[game] == label);
            Cluster {
                name: names[label].clone(),
                size: partition.sizes[label],
                stability: stabilities[label],
                mean: Features(
                    self.names
                        .iter()
                        .copied()
                        .zip(found.centres[old].iter().copied())
                        .collect(),
                ),
                with_control: 0,
                typical: members
                    .min_by(|a, b| {
                        is_poor(a)
                            .cmp(&is_poor(b))
                            .then(off_centre(a).total_cmp(&off_centre(b)))
                    })
                    .unwrap_or_default(),
            }
        });
        Ok(Clustering {
            k: order.len(),
            wcss: partition.wcss(points),
            silhouette: silhouette(points, &partition),
            stability: mean(stabilities.iter().flatten()),
            p: self
                .can_be_tested()
                .then(|| null::p(points, &partition, self.seed)),
            clusters: clusters.collect(),
            labels: partition.labels,
        })
    }

    /// Several numbers that are read off one arc lie on a curved surface. The test's made-up tables are flat, so it would
    /// find clusters in such numbers far more often than 5 times in 100.
    fn can_be_tested(&self) -> bool {
        self.names
            .iter()
            .filter(|name| is_read_from_arcs(name))
            .count()
            < 2
    }

    /// Clusters each resample anew, and matches every cluster to its likeliest heir among the games drawn.
    fn stabilities(&self, points: &Points, partition: &Partition) -> Vec<Option<f64>> {
        let k = partition.sizes.len();
        let overlaps = parallel::map(&Vec::from_iter(0..RESAMPLES), |&resample| {
            let mut stream = random::stream(!self.seed, resample);
            let drawn: Vec<usize> = points
                .iter()
                .map(|_| random::below(&mut stream, points.len()))
                .collect();
            let restarts = self.restarts.div_ceil(RESAMPLE_RESTART_DIVISOR);
            let again = kmeans::quick(&points.select(&drawn), k, restarts, &mut stream);
            let once_each: BTreeMap<usize, usize> = drawn.into_iter().zip(again.labels).collect();
            best_overlaps(
                once_each
                    .into_iter()
                    .map(|(game, new)| (partition.labels[game], new)),
                k,
            )
        });
        let stability = |cluster: usize| {
            mean(
                overlaps
                    .iter()
                    .filter_map(|resample| resample[cluster].as_ref()),
            )
            .filter(|_| partition.sizes[cluster] > 1)
        };
        (0..k).map(stability).collect()
    }

    fn dominance(&self, feature: usize, variance_share: f64, clustering: &Clustering) -> Dominance {
        let alone = self.trial(&self.described.column(feature), clustering.k);
        let overlaps = best_overlaps(
            clustering.labels.iter().copied().zip(alone.labels),
            clustering.k,
        );
        let gives_same_clusters_alone = overlaps.iter().all(|&overlap| overlap == Some(1.0));
        Dominance {
            feature: self.names[feature],
            variance_share,
            gives_same_clusters_alone,
        }
    }
}

fn mean<'a>(values: impl Iterator<Item = &'a f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// From each game's old and new label, each old cluster's best Jaccard index; `None` if it has no game here.
pub(super) fn best_overlaps(
    labels: impl Iterator<Item = (usize, usize)>,
    k: usize,
) -> Vec<Option<f64>> {
    let (mut shared, mut new_sizes) = (vec![vec![0.0; k]; k], vec![0.0; k]);
    for (old, new) in labels {
        shared[old][new] += 1.0;
        new_sizes[new] += 1.0;
    }
    let best = |shared: &Vec<f64>| {
        let size: f64 = shared.iter().sum();
        let indices = shared
            .iter()
            .zip(&new_sizes)
            .map(|(both, new_size)| both / (size + new_size - both));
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
        let next = others
            .map(|label| sums[label] / sizes[label] as f64)
            .fold(f64::INFINITY, f64::min);
        Some((next - within) / next.max(within))
            .filter(|score| score.is_finite())
            .unwrap_or(0.0)
    });
    scores.iter().sum::<f64>() / points.len() as f64
}
