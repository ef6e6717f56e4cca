//! From the one or two bytes of a number that show its motion to all of it, where its bytes are adjacent.

use super::{Columns, Variable};
use crate::machine::{Address, Hardware, Words};
use crate::model::FINEST_UNIT;
use crate::model::tidy;
use crate::observe::probe::LONGEST_STEP;

const MOST_BYTES: usize = 4;

impl Columns {
    /// Each byte that changes at least this often, alone and under each neighbour that changes too. All grow upward.
    pub(crate) fn windows(&self, changes: usize, hardware: &Hardware) -> Vec<Variable> {
        let is_lively = |low: &&Address| {
            self.columns[low]
                .windows(2)
                .filter(|pair| pair[0] != pair[1])
                .count()
                >= changes
        };
        // A height may wrap at the foot of a screen, a little short of the byte's own end.
        let height = hardware.screen.1;
        let wraps = |column: &[u8]| {
            let is_a_wrap = |pair: &[u8]| {
                (height - LONGEST_STEP as i32..height).contains(&pair[0].abs_diff(pair[1]).into())
            };
            column.iter().all(|&value| i32::from(value) < height)
                && column.windows(2).any(is_a_wrap)
        };
        let mut found = Vec::new();
        for byte in self
            .addresses
            .iter()
            .filter(is_lively)
            .map(|&low| Variable::byte(low, 1))
        {
            found.extend(wraps(&self.columns[&byte.bytes[0]]).then(|| Variable {
                page: height.into(),
                ..byte.clone()
            }));
            let pairs: Vec<Variable> = self.raised(&byte, hardware.words).collect();
            // A pair that moves just as its low byte does is the better reading of it.
            let moves = self.moves(&byte);
            found.extend((!pairs.iter().any(|pair| self.moves(pair) == moves)).then_some(byte));
            found.extend(pairs);
        }
        found
    }

    /// With each byte above it that changes.
    fn raised<'a>(
        &'a self,
        variable: &'a Variable,
        words: Words,
    ) -> impl Iterator<Item = Variable> + 'a {
        above(variable, words)
            .filter(|high| self.columns.contains_key(high))
            .map(|high| under(high, variable))
    }

    /// With each byte below it that changes.
    fn lowered<'a>(
        &'a self,
        variable: &'a Variable,
        words: Words,
    ) -> impl Iterator<Item = Variable> + 'a {
        let next = words.below(variable.bytes[variable.bytes.len() - 1]);
        let is_free =
            |low: &Address| !variable.bytes.contains(low) && variable.bytes.len() < MOST_BYTES;
        next.filter(is_free)
            .filter(|low| self.columns.contains_key(low))
            .map(|low| Variable {
                bytes: [&variable.bytes[..], &[low]].concat(),
                units: variable.units * 256,
                ..variable.clone()
            })
    }

    /// With the bytes of fraction under which its speed most often changes just as it did a tick before.
    fn finest(
        &self,
        variable: Variable,
        words: Words,
        speeds: impl Fn(&Variable) -> Vec<f64>,
    ) -> Variable {
        let finer = |variable: &Variable| -> Vec<Variable> {
            if variable.units <= FINEST_UNIT / 256 {
                self.lowered(variable, words).collect()
            } else {
                Vec::new()
            }
        };
        let once = finer(&variable);
        let twice: Vec<Variable> = once.iter().flat_map(finer).collect();
        let readings = [vec![variable], once, twice].concat();
        // A game that skips frames stands still on them by every reading.
        let series: Vec<Vec<f64>> = readings.iter().map(speeds).collect();
        let ticks: Vec<usize> = (0..series[0].len())
            .filter(|&row| series.iter().any(|own| own[row] != 0.0))
            .collect();
        let evenness = |&at: &usize| {
            let speed = |tick: usize| series[at][tick];
            let is_even = |three: &&[usize]| {
                tidy(speed(three[2]) - 2.0 * speed(three[1]) + speed(three[0])) == 0.0
            };
            ticks.windows(3).filter(is_even).count()
        };
        readings[(0..readings.len()).rev().max_by_key(evenness).unwrap_or(0)].clone()
    }

    pub(crate) fn whole_position(&self, mut position: Variable, words: Words) -> Variable {
        // Any lively byte passes for a fraction until it is tested.
        while position.units.is_multiple_of(256) && position.bytes.len() > 1 {
            position.bytes.pop();
            position.units /= 256;
        }
        let moves = self.moves(&position);
        while position.bytes.len() < MOST_BYTES {
            // It has to be able to cross a screen.
            let is_too_narrow =
                256_u64.pow(position.bytes.len() as u32) < 256 * u64::from(position.units);
            let carried = self
                .raised(&position, words)
                .find(|wider| self.moves(wider) == moves);
            let quiet = above(&position, words).find(|high| !self.columns.contains_key(high));
            position = match (carried, quiet) {
                (Some(wider), _) => wider,
                (None, Some(high)) if is_too_narrow && words != Words::Loose => {
                    under(high, &position)
                }
                (None, carry) => {
                    position.carry = carry;
                    break;
                }
            };
        }
        self.finest(position, words, |reading| self.moves(reading))
    }

    /// With its fraction, and with the bytes above it that only repeat its sign.
    pub(super) fn whole_speed(&self, speed: Variable, words: Words) -> Variable {
        let mut speed = self.finest(speed, words, |reading| self.values(reading));
        let values = self.values(&speed);
        while words != Words::Loose && speed.bytes.len() < MOST_BYTES {
            let Some(wider) = self
                .raised(&speed, words)
                .find(|wider| self.values(wider) == values)
            else {
                break;
            };
            speed = wider;
        }
        speed
    }
}

fn above(variable: &Variable, words: Words) -> impl Iterator<Item = Address> {
    words
        .above(variable.bytes[0])
        .filter(|high| !variable.bytes.contains(high))
}

fn under(high: Address, variable: &Variable) -> Variable {
    Variable {
        bytes: [&[high], &variable.bytes[..]].concat(),
        ..variable.clone()
    }
}
