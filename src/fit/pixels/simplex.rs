//! Linear programs with a dozen unknowns and thousands of constraints, by the dual simplex method.
//!
//! A fit solves hundreds of them. With so few unknowns, a dense inverse of the active constraints is all
//! the state there is, and a step costs one pass over the rest.

/// The most that a program can have.
pub(super) const UNKNOWNS: usize = 12;
/// A constraint that is broken by less than this holds.
pub(super) const ROUND_OFF: f64 = 1e-9;
/// The pull on the unknowns that aren't sought, which is too slight to move the one that is.
const TIE_BREAK: f64 = 1e-10;
/// Programs here take a few dozen steps, so one that takes this many is cycling.
const MOST_STEPS: usize = 500;

pub(super) type Vector = [f64; UNKNOWNS];

/// `slopes · x ≤ limit`
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Constraint {
    pub slopes: Vector,
    pub limit: f64,
}

pub(super) fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn add(sum: &mut Vector, times: f64, vector: &Vector) {
    for at in 0..UNKNOWNS {
        sum[at] += times * vector[at];
    }
}

fn unit(column: usize, sign: f64) -> Vector {
    std::array::from_fn(|at| if at == column { sign } else { 0.0 })
}

/// The point within `bounds` and `constraints` at which `sign` times one unknown is greatest.
pub(super) fn extreme(
    constraints: &[Constraint],
    bounds: &[(f64, f64)],
    column: usize,
    sign: f64,
) -> Option<Vector> {
    let count = bounds.len();
    // A slight pull on the other unknowns breaks the ties that would let the method cycle.
    let goal: Vector = std::array::from_fn(|at| {
        if at == column {
            sign
        } else {
            TIE_BREAK * (at as f64 + 2.0).sqrt()
        }
    });
    let mut point: Vector = std::array::from_fn(|at| {
        bounds
            .get(at)
            .map_or(0.0, |&(low, high)| if goal[at] > 0.0 { high } else { low })
    });
    // Going along `edges[k]` raises the kth active constraint by 1 and leaves the others as they are.
    let mut edges: Vec<Vector> = (0..count).map(|at| unit(at, goal[at].signum())).collect();
    let mut suspects: Vec<Constraint> = (bounds.iter().enumerate())
        .flat_map(|(at, &(low, high))| {
            [(1.0, high), (-1.0, -low)].map(|(sign, limit)| Constraint {
                slopes: unit(at, sign),
                limit,
            })
        })
        .collect();
    for _ in 0..MOST_STEPS {
        let (broken, excess) = match worst(&suspects, &point) {
            Some(found) => found,
            None => {
                let Some(found) = worst(constraints, &point) else {
                    return Some(point);
                };
                suspects.push(found.0);
                found
            }
        };
        let rates: Vector =
            std::array::from_fn(|at| edges.get(at).map_or(0.0, |edge| dot(&broken.slopes, edge)));
        let price = |at: usize| dot(&goal, &edges[at]) / rates[at];
        let leaving = (0..count)
            .filter(|&at| rates[at] > ROUND_OFF)
            .min_by(|&a, &b| price(a).total_cmp(&price(b)))?;
        let pivot = edges[leaving].map(|part| part / rates[leaving]);
        for (edge, rate) in edges.iter_mut().zip(rates) {
            add(edge, -rate, &pivot);
        }
        edges[leaving] = pivot;
        add(&mut point, -excess, &pivot);
    }
    None
}

fn worst(constraints: &[Constraint], point: &Vector) -> Option<(Constraint, f64)> {
    let (mut worst, mut most) = (None, ROUND_OFF);
    for constraint in constraints {
        let excess = dot(&constraint.slopes, point) - constraint.limit;
        if excess > most {
            (worst, most) = (Some(constraint), excess);
        }
    }
    worst.map(|constraint| (*constraint, most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_triangle_s_corners_and_knows_an_empty_region() {
        let side = |x, y, limit| Constraint {
            slopes: std::array::from_fn(|at| *[x, y].get(at).unwrap_or(&0.0)),
            limit,
        };
        // The corners are (1, 1), (5, 2) and (2, 4).
        let triangle = [
            side(1.0, -4.0, -3.0),
            side(2.0, 3.0, 16.0),
            side(-3.0, 1.0, -2.0),
        ];
        for (column, sign, corner) in [
            (0, 1.0, [5.0, 2.0]),
            (1, 1.0, [2.0, 4.0]),
            (0, -1.0, [1.0, 1.0]),
        ] {
            let point = extreme(&triangle, &[(-9.0, 9.0); 2], column, sign).unwrap();
            assert!(
                (point[0] - corner[0]).abs() + (point[1] - corner[1]).abs() < 1e-9,
                "{point:?}"
            );
        }
        assert_eq!(extreme(&triangle, &[(4.0, 9.0), (3.0, 9.0)], 0, 1.0), None);
    }
}
