//! Games as points in a space of features.

use std::collections::HashMap;

use ndarray::Array2;

/// A smaller spread is a fit's rounding error (the paper's table has multipliers of 10⁻¹³), and standardising
/// would blow it up into a feature. Values this close count as equal.
const NEGLIGIBLE: f64 = 1e-9;

#[derive(Debug, Clone)]
pub(super) struct Points {
    width: usize,
    count: usize,
    values: Vec<f64>,
}

/// Most of a large study's time is spent here, and four running sums let the processor work on them together.
#[inline]
pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        for lane in 0..4 {
            sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
    }
    let mut rest = 0.0;
    for (a, b) in a_rest.iter().zip(b_rest) {
        rest += (a - b) * (a - b);
    }
    sums[0] + sums[1] + sums[2] + sums[3] + rest
}

impl Points {
    /// `values` holds the points one after another.
    pub(super) fn new(width: usize, values: Vec<f64>) -> Self {
        Self {
            width,
            count: values.len() / width,
            values,
        }
    }

    pub(super) fn of_columns(columns: Vec<Vec<f64>>) -> Self {
        let points = 0..columns.first().map_or(0, Vec::len);
        Self::new(
            columns.len(),
            points
                .flat_map(|point| columns.iter().map(move |column| column[point]))
                .collect(),
        )
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn get(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.count).map(|index| self.get(index))
    }

    pub(super) fn select(&self, indices: &[usize]) -> Self {
        let values = indices
            .iter()
            .flat_map(|&index| self.get(index))
            .copied()
            .collect();
        Self {
            width: self.width,
            count: indices.len(),
            values,
        }
    }

    pub(super) fn column(&self, feature: usize) -> Self {
        Self::new(1, self.iter().map(|point| point[feature]).collect())
    }

    pub(super) fn to_array(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.count, self.width), |(point, feature)| {
            self.get(point)[feature]
        })
    }

    /// Over n, as scikit-learn's `StandardScaler` has it.
    pub(super) fn mean_and_variance(&self, feature: usize) -> (f64, f64) {
        let n = self.count as f64;
        let mean = self.iter().map(|point| point[feature]).sum::<f64>() / n;
        (
            mean,
            self.iter()
                .map(|point| (point[feature] - mean).powi(2))
                .sum::<f64>()
                / n,
        )
    }

    /// The features that vary, each with mean 0 and variance 1, and which those are.
    pub(super) fn standardised(&self) -> (Self, Vec<usize>) {
        let moments: Vec<_> = (0..self.width)
            .map(|feature| self.mean_and_variance(feature))
            .collect();
        let varying: Vec<usize> = (0..self.width)
            .filter(|&feature| moments[feature].1.sqrt() > NEGLIGIBLE)
            .collect();
        let score = |point: &[f64], feature: usize| {
            (point[feature] - moments[feature].0) / moments[feature].1.sqrt()
        };
        let values = self
            .iter()
            .flat_map(|point| varying.iter().map(move |&feature| score(point, feature)))
            .collect();
        (
            Self {
                width: varying.len(),
                count: self.count,
                values,
            },
            varying,
        )
    }

    /// The first of each set of equal points, and for every point its place in that list.
    pub(super) fn distinct(&self) -> (Vec<usize>, Vec<usize>) {
        let mut seen: HashMap<Vec<i64>, usize> = HashMap::new();
        let mut firsts = Vec::new();
        let places = self.iter().enumerate().map(|(index, point)| {
            *seen
                .entry(
                    point
                        .iter()
                        .map(|value| (value / NEGLIGIBLE).round() as i64)
                        .collect(),
                )
                .or_insert_with(|| {
                    firsts.push(index);
                    firsts.len() - 1
                })
        });
        let places = places.collect();
        (firsts, places)
    }

    /// How many different points there are, or the reason that a method which needs `least` can't run.
    pub(super) fn require_distinct(&self, least: usize) -> Result<usize, String> {
        match self.distinct().0.len() {
            found if found >= least => Ok(found),
            found => Err(format!("it needs {least} different jumps and has {found}")),
        }
    }

    /// Up to `count` of the other points that `admit` lets in, nearest first, with their distances.
    pub(super) fn nearest(
        &self,
        to: usize,
        count: usize,
        admit: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let mut best: Vec<(usize, f64)> = Vec::with_capacity(count + 1);
        for other in (0..self.count).filter(|&other| other != to && admit(other)) {
            let distance = squared_distance(self.get(to), self.get(other));
            if best.len() < count || best.last().is_some_and(|last| distance < last.1) {
                best.insert(
                    best.partition_point(|found| found.1 <= distance),
                    (other, distance),
                );
                best.truncate(count);
            }
        }
        best.into_iter()
            .map(|(other, squared)| (other, squared.sqrt()))
            .collect()
    }
}
