//! The bytes of RAM that move as a walking player does. Writing to them is what proves one, elsewhere.

use super::Variable;
use super::candidates::{Columns, snapshot};
use crate::machine::Console;

/// A fraction byte has to remove this share of the jitter in a position's moves. It is small, since a
/// speed just under a whole number jitters only once in a walk.
const SMOOTHER: f64 = 0.1;
/// The mean gap between a speed and the move, where the move has its fraction and where it hasn't.
const FINE_SLACK: f64 = 0.12;
const COARSE_SLACK: f64 = 0.55;
/// A knock, a change of pose or another room counts as a gap of only this much.
const WIDEST_GAP: f64 = 1.0;
/// The top byte of a two-byte speed stays this near 0.
const HIGHEST_TOP_BYTE: f64 = 12.0;

/// Memory on each tick of some walks.
pub(crate) struct Walks(Columns);

impl Walks {
    pub(crate) fn row(console: &Console) -> Vec<u8> {
        snapshot(console)
    }

    /// Each walk's first row is the state before it.
    pub(crate) fn new(walks: &[Vec<Vec<u8>>]) -> Walks {
        Walks(Columns::new(walks))
    }

    /// Positions that follow the sprites, which are `seen` this far right on each row.
    pub(crate) fn positions(&self, seen: &[f64]) -> Vec<Variable> {
        // The fit looks at one side of the start, so it gets the side with more to see.
        let sign = if seen.iter().sum::<f64>() >= 0.0 { 1 } else { -1 };
        let seen: Vec<Option<f64>> = seen.iter().map(|x| Some(x * f64::from(sign))).collect();
        let rightward =
            |(found, _): (Variable, f64)| Variable { sign: found.sign * sign, wraps_at_240: false, ..found };
        self.0.positions(&seen, &[]).into_iter().map(rightward).collect()
    }

    /// Single bytes whose moves are nearest the sprites', for a figure whose middle shifts too much with its pose.
    pub(crate) fn bytes_like(&self, seen: &[f64]) -> Vec<Variable> {
        let rows = || self.0.jumps.iter().flat_map(|walk| walk.start + 1..walk.end);
        let gap = |moves: &[f64]| {
            rows().map(|row| (moves[row] - (seen[row] - seen[row - 1])).abs().min(WIDEST_GAP)).sum::<f64>()
        };
        let bytes = self.0.addresses.iter().map(|&address| Variable::byte(address, 1));
        let encodings = bytes.flat_map(|byte| [1, 8, 16].map(|units| Variable { units, ..byte.clone() }));
        best_first(encodings.map(|variable| (gap(&self.0.moves(&variable)), variable)).collect())
    }

    /// A whole-pixel position with each byte that could be its fraction, the smoothest first.
    pub(crate) fn with_fractions(&self, whole: &Variable) -> Vec<Variable> {
        let jitter = |variable: &Variable| -> f64 {
            self.0.moves(variable).windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum()
        };
        let enough = if whole.units == 1 { jitter(whole) * (1.0 - SMOOTHER) } else { 0.0 };
        let finer = |&low: &u16| Variable { bytes: vec![whole.bytes[0], low], units: 256, ..whole.clone() };
        let found = self.0.addresses.iter().map(finer).map(|variable| (jitter(&variable), variable));
        best_first(found.filter(|(jitter, _)| *jitter < enough).collect())
    }

    pub(crate) fn with_carries(&self, variable: &Variable) -> Vec<Variable> {
        self.0.with_carries(variable, false)
    }

    /// Speeds that match the moves of `position`, on the same row or the next, the closest first.
    pub(crate) fn speeds(&self, position: &Variable) -> Vec<Variable> {
        let (columns, moves) = (&self.0, self.0.moves(position));
        // A speed may go on while a wall or the camera holds the position still.
        let rows: Vec<usize> = (1..moves.len()).filter(|&row| moves[row].abs() >= 0.5).collect();
        let error = |variable: &Variable| {
            let values = columns.values(variable);
            let gap = |early: usize| {
                rows.iter().map(|&row| (values[row - early] - moves[row]).abs().min(WIDEST_GAP)).sum::<f64>()
            };
            gap(0).min(gap(1)) / rows.len() as f64
        };
        let mut encodings = Vec::new();
        for byte in columns.addresses.iter().map(|&address| Variable::byte(address, 1)) {
            encodings.extend([1, 2, 4, 8, 16, 32, 64].map(|units| Variable { units, ..byte.clone() }));
            let values = columns.values(&byte);
            let agrees = rows.iter().filter(|&&row| (values[row] < 0.0) == (moves[row] < 0.0)).count();
            if agrees * 10 >= rows.len() * 9 && values.iter().all(|value| value.abs() <= HIGHEST_TOP_BYTE) {
                for &low in &columns.addresses {
                    let pair = |units| Variable { bytes: vec![byte.bytes[0], low], units, ..byte.clone() };
                    encodings.extend([16, 32, 64, 128, 256].map(pair));
                }
            }
        }
        // A byte of whole pixels that is only near the moves has a fraction somewhere, and would pass for exact.
        let slack = if position.units > 1 { FINE_SLACK } else { COARSE_SLACK };
        let found = encodings.into_iter().map(|variable| (error(&variable), variable));
        best_first(found.filter(|(error, speed)| *error < slack && (speed.units > 1 || *error == 0.0)).collect())
    }
}

/// Among equals, the fewest bytes and then the closest together.
fn best_first(mut found: Vec<(f64, Variable)>) -> Vec<Variable> {
    let shape = |variable: &Variable| (variable.bytes.len(), super::candidates::spread(variable));
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(shape(&a.1).cmp(&shape(&b.1))));
    found.into_iter().map(|(_, variable)| variable).collect()
}
