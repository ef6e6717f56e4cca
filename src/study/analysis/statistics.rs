//! The distributions behind 95% intervals.

use std::f64::consts::FRAC_PI_2;

pub(super) const SIGNIFICANCE: f64 = 0.05;
/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's interval for a share, which stays sound with the few games that a year has.
pub(super) fn wilson_interval(hits: usize, trials: usize) -> [f64; 2] {
    let (n, share) = (trials as f64, hits as f64 / trials as f64);
    let half_width = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    [-half_width, half_width].map(|side| ((share + Z * Z / (2.0 * n) + side) / (1.0 + Z * Z / n)).clamp(0.0, 1.0))
}

/// The chance that Student's t is farther from 0 than `t`.
///
/// With t = √freedom · tan θ the density is proportional to cos^(freedom − 1) θ, whose integral has a recurrence.
pub(super) fn two_sided_p(t: f64, freedom: usize) -> f64 {
    let integral = |theta: f64| {
        let (sin, cos) = theta.sin_cos();
        let (first_power, first) = if freedom % 2 == 1 { (2, theta) } else { (3, sin) };
        (first_power..freedom)
            .step_by(2)
            .fold(first, |lower, power| (cos.powi(power as i32 - 1) * sin + (power - 1) as f64 * lower) / power as f64)
    };
    (1.0 - integral((t.abs() / (freedom as f64).sqrt()).atan()) / integral(FRAC_PI_2)).clamp(0.0, 1.0)
}

/// The t whose two-sided p is [`SIGNIFICANCE`], by bisection. It is at most 12.7, with one degree of freedom.
pub(super) fn critical_t(freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, 13.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        *(if two_sided_p(middle, freedom) > SIGNIFICANCE { &mut low } else { &mut high }) = middle;
    }
    low
}
