//! The bytes of RAM that move as the player does. Writing to them is what proves one, elsewhere.

use super::snapshots::LastSeen;
use crate::model::arcs::TILE;
use crate::observe::code::Proposals;
use crate::observe::probe::LONGEST_STEP;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Direction, Variable};
use crate::machine::{Address, Buttons, Console, Words};

/// The units to a pixel that games use, in one byte and in two. A pair of 256ths is found as a byte and its fraction.
const POSITION_UNITS: [&[u32]; 2] = [&[1, 2, 4, 8, 16], &[8, 16, 32, 64, 128]];
const SPEED_UNITS: [&[u32]; 2] = [&[1, 2, 4, 8, 16, 32, 64], &[16, 32, 64, 128, 256]];
/// A knock, a release, a change of pose or another room counts as a gap of only this much.
const WIDEST_GAP: f64 = 2.5;
/// The mean gap between a speed and the moves. Whole pixels and a tick of gravity explain this much.
pub(super) const SPEED_SLACK: f64 = 1.05;
/// Whole-pixel moves leave room for many readings, so each further byte has to close the gap by this much.
const PART_COST: f64 = 0.25;
/// A position's moves leave less than this share of the sprites' unexplained. Poses make some.
const FOLLOWS: f64 = 0.7;
/// A fraction byte has to remove this share of a series' jitter. It is small, since a speed just under a whole
/// number jitters only once in a walk.
const SMOOTHER: f64 = 0.1;

/// Memory on each tick of some runs, as a column for each byte that changes.
#[derive(Default)]
pub(crate) struct Columns {
    pub(super) columns: FxHashMap<Address, Vec<u8>>,
    /// In rising order.
    pub addresses: Vec<Address>,
    /// The rows of each run. Its first is the state before it.
    runs: Vec<Range<usize>>,
    last: LastSeen,
}

impl Columns {
    /// One run, with these buttons on each frame.
    pub(crate) fn record(
        console: &Console,
        frames: usize,
        buttons: impl Fn(usize) -> Buttons,
    ) -> Columns {
        let (mut console, mut columns) = (console.clone(), Columns::default());
        columns.begin(&console);
        for frame in 0..frames {
            console.step(buttons(frame));
            columns.push(&console);
        }
        columns
    }

    /// Begins a run.
    pub(super) fn begin(&mut self, console: &Console) {
        self.runs.push(self.rows().end..self.rows().end);
        self.push(console);
    }

    /// Adds a row to the last run.
    pub(super) fn push(&mut self, console: &Console) {
        let rows = self.rows().end;
        if rows == 0 {
            self.last = LastSeen::of(console);
        }
        self.last.update(console, |address, was, now| {
            let column = self.columns.entry(address).or_insert_with(|| {
                self.addresses.push(address);
                vec![was; rows]
            });
            column.push(now);
        });
        for column in self.columns.values_mut() {
            column.resize(rows + 1, column[rows - 1]);
        }
        self.addresses.sort();
        if let Some(run) = self.runs.last_mut() {
            run.end += 1;
        }
    }

    fn rows(&self) -> Range<usize> {
        0..self.runs.last().map_or(0, |run| run.end)
    }

    /// The change of the variable on each row; 0 on a run's first.
    pub(crate) fn moves(&self, variable: &Variable) -> Vec<f64> {
        let mut raws = vec![0; self.rows().end];
        for (at, (address, radix)) in variable.bytes.iter().zip(variable.radices()).enumerate() {
            let column = self.columns.get(address);
            for (row, raw) in raws.iter_mut().enumerate() {
                *raw = *raw * radix
                    + column.map_or(0, |column| i64::from(column[row] & variable.mask(at)));
            }
        }
        let mut moves = vec![0.0; raws.len()];
        for row in self.runs.iter().flat_map(|run| run.start + 1..run.end) {
            if raws[row] != raws[row - 1] {
                moves[row] = variable.between(raws[row - 1], raws[row]);
            }
        }
        moves
    }

    /// The speed on each row.
    pub(super) fn values(&self, speed: &Variable) -> Vec<f64> {
        let direction = speed.direction.map(|way| way.address);
        let addresses = speed.bytes.iter().copied().chain(direction);
        let columns: Vec<(Address, Option<&Vec<u8>>)> = addresses
            .map(|address| (address, self.columns.get(&address)))
            .collect();
        let byte = |row: usize, address: Address| match columns.iter().find(|own| own.0 == address)
        {
            Some((_, Some(column))) => column[row],
            _ => self.last.byte(address),
        };
        self.rows()
            .map(|row| speed.speed_in(|address| byte(row, address)))
            .collect()
    }

    /// The mean gap between a series and the `moves` on the same row or the next, over the rows that move.
    pub(super) fn gap(&self, series: &[f64], moves: &[f64]) -> f64 {
        let rows = || {
            self.runs
                .iter()
                .flat_map(|run| run.start + 1..run.end - 1)
                .filter(|&row| moves[row] != 0.0 || moves[row + 1] != 0.0)
        };
        let gap = |row: usize| {
            (series[row] - moves[row])
                .abs()
                .min((series[row] - moves[row + 1]).abs())
                .min(WIDEST_GAP)
        };
        rows().map(gap).sum::<f64>() / rows().count().max(1) as f64
    }

    /// The mean gap between each move and the series, on the same row or the one before. In a game that moves on only some
    /// frames, a series that never moves has no `gap`, but it misses every move.
    pub(super) fn missed(&self, series: &[f64], moves: &[f64]) -> f64 {
        let rows = self.runs.iter().flat_map(|run| run.start + 1..run.end);
        let moving: Vec<usize> = rows.filter(|&row| moves[row] != 0.0).collect();
        let missed = |&row: &usize| {
            let gaps = [row - 1, row].map(|own| (series[own] - moves[row]).abs());
            gaps.into_iter().fold(WIDEST_GAP, f64::min)
        };
        moving.iter().map(missed).sum::<f64>() / moving.len().max(1) as f64
    }

    /// Both `gap` and `missed`, for a position. It is looked for before the game's clock is known.
    pub(super) fn mismatch(&self, series: &[f64], moves: &[f64]) -> f64 {
        self.gap(series, moves).midpoint(self.missed(series, moves))
    }

    /// Bytes whose changes follow the `seen` moves at some scale, the closest first.
    pub(super) fn following(&self, seen: &[f64]) -> Vec<Address> {
        let centred = |series: &[f64]| {
            let mut sum = 0.0;
            let sums: Vec<f64> = series
                .iter()
                .zip(self.rows())
                .map(|(step, row)| {
                    sum = if self.runs.iter().any(|run| run.start == row) {
                        0.0
                    } else {
                        sum + step
                    };
                    sum
                })
                .collect();
            let mean = sums.iter().sum::<f64>() / sums.len() as f64;
            sums.into_iter().map(|sum| sum - mean).collect::<Vec<f64>>()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let seen = centred(seen);
        let unlikeness = |&address: &Address| {
            let path = centred(&self.moves(&Variable::byte(address, 1)));
            (
                -dot(&path, &seen).abs() / dot(&path, &path).sqrt().max(1.0),
                Variable::byte(address, 1),
            )
        };
        best_first(self.addresses.iter().map(unlikeness).collect())
            .into_iter()
            .map(|byte| byte.bytes[0])
            .collect()
    }

    /// Readings of these bytes, alone or in pairs, that move as the sprites do in the world or on the screen. The
    /// closest come first.
    pub(super) fn positions(
        &self,
        addresses: &[Address],
        seen: &[f64],
        scrolled: &[f64],
        screen_height: i32,
    ) -> Vec<Variable> {
        let on_screen: Vec<f64> = seen
            .iter()
            .zip(scrolled)
            .map(|(seen, scrolled)| seen - scrolled)
            .collect();
        // The share of the sprites' moves that a reading leaves unexplained, by one measure of distance.
        let share_by = |distance: fn(&Self, &[f64], &[f64]) -> f64| {
            let still = vec![0.0; seen.len()];
            let [in_all, all_on_screen] =
                [seen, &on_screen].map(|seen| distance(self, &still, seen).max(0.5));
            let on_screen = &on_screen;
            move |moves: &[f64]| {
                let in_the_world = distance(self, moves, seen) / in_all;
                if on_screen == seen {
                    return in_the_world;
                }
                in_the_world.min(distance(self, moves, on_screen) / all_on_screen + PART_COST / 2.0)
            }
        };
        let (gap, mismatch) = (share_by(Self::gap), share_by(Self::mismatch));
        let mut found = Vec::new();
        for byte in addresses
            .iter()
            .flat_map(|&address| [-1, 1].map(|sign| Variable::byte(address, sign)))
        {
            found.extend(POSITION_UNITS[0].iter().map(|&units| Variable {
                units,
                ..byte.clone()
            }));
            found.push(Variable {
                page: screen_height.into(),
                ..byte.clone()
            });
            // The coarse byte of a pair changes by a step or two at a time, and the way that the sprites go.
            let moves = self.moves(&byte);
            let agreement: f64 = moves
                .iter()
                .zip(seen.windows(2))
                .map(|(moved, seen)| moved * (seen[0] + seen[1]))
                .sum();
            if agreement > 0.0 && moves.iter().all(|moved| moved.abs() <= TILE.into()) {
                let byte = &byte;
                let pair = |low: Address| {
                    POSITION_UNITS[1].iter().map(move |&units| Variable {
                        bytes: vec![byte.bytes[0], low],
                        units,
                        ..byte.clone()
                    })
                };
                let fine = addresses
                    .iter()
                    .chain(&self.addresses)
                    .copied()
                    .filter(|&low| low.abs_diff(byte.bytes[0]) == 1 || addresses.contains(&low));
                found.extend(
                    fine.filter(|&low| low != byte.bytes[0])
                        .collect::<std::collections::BTreeSet<Address>>()
                        .into_iter()
                        .flat_map(pair),
                );
            }
        }
        best_first(
            found
                .into_iter()
                .map(|reading| (self.moves(&reading), reading))
                .filter(|(moves, _)| gap(moves) < FOLLOWS)
                .map(|(moves, reading)| (mismatch(&moves), reading))
                .collect(),
        )
    }

    /// The bits that have one value on every row that moves forward, and the other on every row that moves back.
    fn directions(&self, moves: &[f64], may_decide: impl Fn(&&Address) -> bool) -> Vec<Direction> {
        let direction = |&address: &Address| {
            let bits = |sign: f64| {
                let rows = (1..moves.len() - 1)
                    .filter(|&row| moves[row] * sign > 0.0 && moves[row + 1] * sign > 0.0);
                rows.map(|row| self.columns[&address][row])
                    .fold((0xFF, 0), |(all, any), byte| (all & byte, any | byte))
            };
            let ((forward, ever_forward), (back, ever_back)) = (bits(1.0), bits(-1.0));
            let mask = forward & !ever_back | back & !ever_forward;
            (mask != 0 && mask != 0xFF || forward ^ back == 0xFF).then_some(Direction {
                address,
                mask,
                forward: forward & mask,
            })
        };
        self.addresses
            .iter()
            .filter(may_decide)
            .filter_map(direction)
            .collect()
    }

    /// Speeds that are close to the `moves`, the closest first. Only `fine` moves can tell a byte of 256ths.
    pub(super) fn speeds(
        &self,
        moves: &[f64],
        fine: bool,
        proposals: Option<&Proposals>,
        words: Words,
    ) -> Vec<Variable> {
        const MOST_DIRECTIONS: usize = 4;
        let directions = self.directions(moves, |address| {
            proposals.is_none_or(|slice| {
                slice.deciding.contains(address) || slice.speeds.contains(address)
            })
        });
        let proposed = || {
            self.addresses.iter().filter(|address| {
                proposals.is_none_or(|slice| {
                    slice.speeds.contains(address) || slice.deciding.contains(address)
                })
            })
        };
        // Where a new level has changed all of RAM, there are too many pairs of bytes that are apart.
        const MOST_LOOSE_BYTES: usize = 600;
        let is_loose = words == Words::Loose
            && (proposals.is_some() || self.addresses.len() <= MOST_LOOSE_BYTES);
        let mut found = Vec::new();
        for &address in proposed() {
            let signed =
                [(-1, false), (1, false), (-1, true), (1, true)].map(|(sign, biased)| Variable {
                    biased,
                    ..Variable::byte(address, sign)
                });
            // With wider words, the byte that holds only a speed's sign would pass for a biased one.
            let signed = signed
                .into_iter()
                .filter(|byte| !byte.biased || words == Words::Loose);
            let ways = directions
                .iter()
                .filter(|way| way.address != address)
                .take(MOST_DIRECTIONS);
            for byte in signed.chain(ways.map(|&way| Variable {
                direction: Some(way),
                ..Variable::byte(address, 1)
            })) {
                let values = self.values(&byte);
                // A flag that is 1 while rising isn't a speed, and nor is a byte of sign.
                let varies = byte.direction.is_none() && !byte.biased
                    || values
                        .iter()
                        .map(|value| value.abs() as u8)
                        .collect::<rustc_hash::FxHashSet<u8>>()
                        .len()
                        > 2;
                if varies
                    && values.iter().any(|&value| value > 0.0)
                    && values.iter().any(|&value| value < 0.0)
                {
                    found.extend(SPEED_UNITS[0].iter().map(|&units| Variable {
                        units,
                        ..byte.clone()
                    }));
                }
                let moving = || self.rows().filter(|&row| moves[row].abs() >= 1.0);
                let contrary = moving().filter(|&row| {
                    values[row] * moves[row] < 0.0
                        || values[row] == 0.0 && moves[row].abs() > TILE.into()
                });
                if contrary.count() * 10 <= moving().count()
                    && moving().all(|row| {
                        values[row].abs() <= LONGEST_STEP
                            || moves[row] * moves[row + usize::from(row + 1 < moves.len())] <= 0.0
                    })
                {
                    let changes = |low: &Address| self.columns.contains_key(low);
                    let lows: Vec<Address> = match is_loose {
                        true => proposed().copied().filter(|&low| low != address).collect(),
                        false => words.below(address).filter(changes).collect(),
                    };
                    for low in lows {
                        let pair = |&units: &u32| Variable {
                            bytes: vec![address, low],
                            units,
                            ..byte.clone()
                        };
                        let near = |units: &&u32| fine || **units < 256;
                        let scaled = |&&units: &&u32| {
                            let scale = 256.0 / f64::from(units);
                            moving()
                                .filter(|&row| {
                                    (values[row] * scale - moves[row]).abs() > scale + SPEED_SLACK
                                })
                                .count()
                                * 4
                                <= moving().count()
                        };
                        found.extend(SPEED_UNITS[1].iter().filter(near).filter(scaled).map(pair));
                    }
                }
            }
        }
        let fitted = found
            .into_iter()
            .map(|speed| (self.gap(&self.values(&speed), moves), speed));
        let parts = |speed: &Variable| {
            (usize::from(!fine) * speed.bytes.len() + usize::from(speed.direction.is_some())) as f64
        };
        best_first(
            fitted
                .filter(|(gap, _)| *gap < SPEED_SLACK)
                .map(|(gap, speed)| (gap + PART_COST * parts(&speed), speed))
                .collect(),
        )
    }

    /// Whole pixels with each byte that could be their fraction, the smoothest first.
    pub(super) fn with_fractions(&self, whole: &Variable, is_speed: bool) -> Vec<Variable> {
        let jitter = |variable: &Variable| {
            let speeds = if is_speed {
                self.values(variable)
            } else {
                self.moves(variable)
            };
            speeds
                .windows(3)
                .map(|three| {
                    (three[2] - 2.0 * three[1] + three[0])
                        .abs()
                        .min(WIDEST_GAP)
                        .sqrt()
                })
                .sum::<f64>()
        };
        // A position's fraction has a proof of its own.
        let enough = if whole.units > 1 {
            0.0
        } else if is_speed {
            jitter(whole) * (1.0 - SMOOTHER)
        } else {
            f64::MAX
        };
        let finer = |&low: &Address| Variable {
            bytes: [&whole.bytes[..], &[low]].concat(),
            units: 256,
            ..whole.clone()
        };
        let found = self
            .addresses
            .iter()
            .filter(|low| !whole.bytes.contains(low))
            .map(finer)
            .map(|finer| (jitter(&finer), finer));
        best_first(found.filter(|(jitter, _)| *jitter < enough).collect())
    }

    /// The variable with each byte that takes its carry, the nearest first.
    pub(super) fn with_carries(&self, variable: &Variable, is_speed: bool) -> Vec<Variable> {
        let series = |variable: &Variable| {
            if is_speed {
                self.values(variable)
            } else {
                self.moves(variable)
            }
        };
        let wider = |&high: &Address| Variable {
            bytes: [&[high], variable.bytes.as_slice()].concat(),
            ..variable.clone()
        };
        let wanted = series(variable);
        best_first(
            self.addresses
                .iter()
                .map(wider)
                .filter(|wider| series(wider) == wanted)
                .map(|wider| (0.0, wider))
                .collect(),
        )
    }
}

/// Among equals, the fewest bytes and then the closest together.
fn best_first(mut found: Vec<(f64, Variable)>) -> Vec<Variable> {
    let spread = |variable: &Variable| {
        variable
            .bytes
            .windows(2)
            .map(|pair| pair[0].abs_diff(pair[1]))
            .sum::<Address>()
    };
    found.sort_by(|a, b| {
        a.0.total_cmp(&b.0)
            .then((a.1.bytes.len(), spread(&a.1)).cmp(&(b.1.bytes.len(), spread(&b.1))))
    });
    found.into_iter().map(|(_, variable)| variable).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn among_thousands_of_bytes_that_change_a_speed_is_paired_only_with_its_neighbours() {
        let speeds: [i16; 8] = [0, 704, 512, 320, 128, -64, -256, -448];
        let column = |address: Address| match address {
            0 | 1 => speeds
                .map(|speed| speed.to_be_bytes()[address as usize])
                .into(),
            _ => vec![0, 1, 1, 1, 0, 0, 0, 0],
        };
        let addresses: Vec<Address> = (0..2000).collect();
        let columns = addresses
            .iter()
            .map(|&address| (address, column(address)))
            .collect();
        let columns = Columns {
            columns,
            addresses,
            runs: std::iter::once(0..8).collect(),
            last: LastSeen::default(),
        };
        let found = columns.speeds(
            &speeds.map(|speed| f64::from(speed) / 256.0),
            true,
            None,
            Words::Loose,
        );
        assert_eq!((&found[0].bytes[..], found[0].units), (&[0, 1][..], 256));
        assert!(found.iter().all(|speed| {
            speed
                .bytes
                .windows(2)
                .all(|pair| pair[0].abs_diff(pair[1]) == 1)
        }));
    }
}
