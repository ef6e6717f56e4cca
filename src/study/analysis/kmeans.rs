//! One K-means partition, as near the best possible as restarts get.

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::KMeans;

use super::points::{Points, squared_distance};
use super::random::{self, Rng, Stream};

/// Lloyd's steps only have to get near; [`Partition::polished`] finishes.
const LLOYD_ITERATIONS: u64 = 5;
/// A move must gain more than rounding error, or two could undo each other for ever.
const LEAST_GAIN: f64 = 1e-9;
const MAX_SWEEPS: usize = 300;

#[derive(Debug, Clone)]
pub(super) struct Partition {
    pub labels: Vec<usize>,
    pub centres: Vec<Vec<f64>>,
    pub sizes: Vec<usize>,
}

/// The partition of non-empty `points` with the least sum of squares over `restarts` starts.
pub(super) fn best(
    points: &Points,
    k: usize,
    restarts: usize,
    stream: &mut Stream,
) -> Result<Partition, String> {
    let dataset = DatasetBase::from(points.to_array());
    let mut best: Option<(f64, Partition)> = None;
    for _ in 0..restarts {
        let start = KMeans::params_with_rng(k, random::stream(stream.r#gen(), 0));
        let model = start
            .n_runs(1)
            .max_n_iterations(LLOYD_ITERATIONS)
            .fit(&dataset)
            .map_err(|e| e.to_string())?;
        let partition = Partition::polished(points, model.predict(dataset.records()).to_vec(), k);
        let wcss = partition.wcss(points);
        if best.as_ref().is_none_or(|(least, _)| wcss < *least) {
            best = Some((wcss, partition));
        }
    }
    best.map(|(_, partition)| partition)
        .ok_or_else(|| "no start was tried".into())
}

/// As [`best`], for the thousands of partitions that an elbow, a bootstrap or a test compares, on which linfa's set-up would take most of the time. Each
/// start is k-means++'s, and Hartigan's method does the rest.
pub(super) fn quick(points: &Points, k: usize, restarts: usize, stream: &mut Stream) -> Partition {
    let start = |_| {
        let (mut labels, mut distances) = (
            vec![0; points.len()],
            vec![f64::MAX / points.len() as f64 / 2.0; points.len()],
        );
        for cluster in 0..k {
            let mut left = stream.r#gen::<f64>() * distances.iter().sum::<f64>();
            let is_drawn = |distance: &f64| {
                left -= distance;
                left < 0.0
            };
            let centre = points.get(distances.iter().position(is_drawn).unwrap_or(0));
            for (index, distance) in points
                .iter()
                .map(|point| squared_distance(point, centre))
                .enumerate()
            {
                if distance < distances[index] {
                    (labels[index], distances[index]) = (cluster, distance);
                }
            }
        }
        let partition = Partition::polished(points, labels, k);
        (partition.wcss(points), partition)
    };
    (0..restarts.max(1))
        .map(start)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there is a start")
        .1
}

impl Partition {
    pub(super) fn new(points: &Points, labels: Vec<usize>, k: usize) -> Self {
        let (mut centres, mut sizes) = (vec![vec![0.0; points.width()]; k], vec![0; k]);
        for (point, &label) in points.iter().zip(&labels) {
            sizes[label] += 1;
            shift(&mut centres[label], point, 1.0 / sizes[label] as f64);
        }
        Self {
            labels,
            centres,
            sizes,
        }
    }

    pub(super) fn wcss(&self, points: &Points) -> f64 {
        points
            .iter()
            .zip(&self.labels)
            .map(|(point, &label)| squared_distance(point, &self.centres[label]))
            .sum()
    }

    /// Hartigan's method: moves single points while that lowers the sum of squares, counting the shift of both
    /// centres. It leaves many of the local minima in which Lloyd's steps stop, and fills empty clusters.
    pub(super) fn polished(points: &Points, labels: Vec<usize>, k: usize) -> Self {
        let mut partition = Self::new(points, labels, k);
        for _ in 0..MAX_SWEEPS {
            let mut moved = false;
            for (index, point) in points.iter().enumerate() {
                moved |= partition.move_if_better(index, point);
            }
            if !moved {
                break;
            }
        }
        partition
    }

    fn move_if_better(&mut self, index: usize, point: &[f64]) -> bool {
        let from = self.labels[index];
        if self.sizes[from] == 1 {
            return false;
        }
        let cost = |cluster: usize| {
            let size = self.sizes[cluster] as f64;
            squared_distance(point, &self.centres[cluster]) * size
                / (size + if cluster == from { -1.0 } else { 1.0 })
        };
        let (mut to, mut least) = (from, cost(from) - LEAST_GAIN);
        for cluster in (0..self.sizes.len()).filter(|&cluster| cluster != from) {
            let cost = cost(cluster);
            if cost < least {
                (to, least) = (cluster, cost);
            }
        }
        if to == from {
            return false;
        }
        self.labels[index] = to;
        self.sizes[from] -= 1;
        self.sizes[to] += 1;
        shift(
            &mut self.centres[from],
            point,
            -1.0 / self.sizes[from] as f64,
        );
        shift(&mut self.centres[to], point, 1.0 / self.sizes[to] as f64);
        true
    }
}

fn shift(centre: &mut [f64], toward: &[f64], share: f64) {
    for (value, target) in centre.iter_mut().zip(toward) {
        *value += (target - *value) * share;
    }
}
