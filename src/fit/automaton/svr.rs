//! Linear support vector regression, with `linfa-svm`.

use linfa::prelude::{Dataset, Fit};
use linfa_svm::Svm;
use ndarray::{Array1, Array2, ArrayView1};

const FEATURES: usize = 3;

/// Half a pixel: what rounding alone can do to a height.
const EPSILON: f64 = 0.5;
/// Large enough that the data, not the penalty, decide the weights.
const C: f64 = 10.0;
/// The solver holds a kernel of n² entries, and four unknowns don't need more rows.
const MAX_SAMPLES: usize = 200;
/// A feature of which less than this share is left after removing the earlier ones adds nothing.
const COLLINEAR: f64 = 1e-3;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Sample {
    pub features: [f64; FEATURES],
    pub target: f64,
}

/// The weight of each feature; 0 for one that repeats the earlier ones. The intercept, which takes
/// up the bias of rounding, is dropped.
///
/// The solver needs minutes on raw features and then stops early without saying so. It therefore
/// gets whitened features, and what least squares leaves of the target.
pub(super) fn fit(mut samples: Vec<Sample>) -> [f64; FEATURES] {
    samples.sort_by(|a, b| a.partial_cmp(b).expect("heights and times are finite"));
    samples.dedup();
    let n = samples.len() as f64;
    let centred = |values: Array1<f64>| &values - values.mean().unwrap_or(0.0);
    let length = |values: ArrayView1<f64>| (values.dot(&values) / n).sqrt();

    // Gram-Schmidt. Each axis keeps the mix of raw features that it is.
    let mut axes: Vec<(Array1<f64>, Array1<f64>)> = Vec::new();
    for feature in 0..FEATURES {
        let mut values = centred(samples.iter().map(|sample| sample.features[feature]).collect());
        let mut mix = Array1::from_shape_fn(FEATURES, |at| f64::from(u8::from(at == feature)));
        let whole = length(values.view());
        for (axis, axis_mix) in &axes {
            let share = values.dot(axis) / n;
            values.scaled_add(-share, axis);
            mix.scaled_add(-share, axis_mix);
        }
        let left = length(values.view());
        if left > COLLINEAR * whole {
            axes.push((values / left, mix / left));
        }
    }

    let mut residual = centred(samples.iter().map(|sample| sample.target).collect());
    let mut weights = Array1::zeros(FEATURES);
    for (axis, mix) in &axes {
        let share = residual.dot(axis) / n;
        residual.scaled_add(-share, axis);
        weights.scaled_add(share, mix);
    }

    let rows = samples.len().min(MAX_SAMPLES);
    let picked = |row: usize| row * samples.len() / rows;
    let records = Array2::from_shape_fn((rows, axes.len()), |(row, axis)| axes[axis].0[picked(row)]);
    let dataset = Dataset::new(records, Array1::from_shape_fn(rows, |row| residual[picked(row)]));
    if !axes.is_empty()
        && let Ok(model) = Svm::<f64, f64>::params().c_svr(C, Some(EPSILON)).linear_kernel().eps(1e-3).fit(&dataset)
    {
        for (index, (_, mix)) in axes.iter().enumerate() {
            let unit = Array1::from_shape_fn(axes.len(), |at| f64::from(u8::from(at == index)));
            weights.scaled_add(model.weighted_sum(&unit), mix);
        }
    }
    std::array::from_fn(|feature| weights[feature])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outliers_that_would_bend_least_squares_leave_the_weights_alone() {
        let sample = |t: f64| {
            let stray = if t > 37.0 { 25.0 } else { 0.0 };
            Sample { features: [t, -t * t / 2.0, 2.0 * t], target: (5.0 * t - 0.125 * t * t).round() + stray }
        };
        let [speed, gravity, repeated] = fit((0..40).map(f64::from).map(sample).collect());
        // What a tube of half a pixel allows over 40 frames: 4/n and 8/n².
        assert!((speed - 5.0).abs() < 0.1 && (gravity - 0.25).abs() < 0.005, "{speed} {gravity}");
        assert_eq!(repeated, 0.0);
    }
}
