//! Proving a speed: a write to it pushes the player, and each of its bytes has a part in that.

use crate::observe::probe::LONGEST_STEP;
use crate::observe::ram::candidates::SPEED_SLACK;
use crate::support::lanes;
use rustc_hash::FxHashMap;

use super::{Locator, MOST_PROOFS, POSE_SHIFT, PROOF_TICKS, Spot};
use crate::machine::Address;
use crate::observe::ram::{Axis, Coordinate, Variable};

/// A speed that one signed byte of 64ths holds.
const PUSH: f64 = 1.5;
/// Speeds with the same whole pixels, either way round.
const FRACTIONS_APART: (f64, f64) = (1.0625, 1.9375);
/// The mean gap between a speed and the move, where nothing is rounded.
const CLOSE_SLACK: f64 = 0.125;
/// The same, where moves are rounded or the speed changes twice in a tick.
const ROUNDING_SLACK: f64 = 0.65;

impl Locator {
    pub(super) fn speed(&self, coordinate: &Coordinate) -> Option<Variable> {
        let moves = self.moves(coordinate);
        let gain = |spot: &Spot, speed: &Variable, push: f64| match &coordinate.position {
            Some(_) => coordinate.moved(
                coordinate.raw(&spot.untouched.console),
                &spot.after_adding(speed, push).console,
            ),
            None => self.shift(spot, speed, push),
        };
        // A speed that is written moves the player that way, and never the other.
        let pushes = |speed: &Variable| {
            self.spots.iter().take(2).any(|spot| {
                let gains =
                    |push: f64| lanes::map(self.ways, |way| way * gain(spot, speed, way * push));
                let (gained, furthest) = (gains(PUSH), 2.0 * PUSH * PROOF_TICKS as f64);
                // A wall may push the player back out by less than a pixel.
                let moves = gained.iter().all(|&gain| -1.0 < gain && gain <= furthest)
                    && gained.iter().any(|&gain| gain >= 1.0);
                // A copy of the direction doesn't turn the player round.
                let turns = speed.direction.is_none()
                    || gain(spot, speed, -2.0 * speed.signed(&spot.probe.console)) != 0.0;
                // Any quiet byte would pass for the lower of two, unless it has to matter.
                moves
                    && turns
                    && (speed.bytes.len() == 1
                        || gains(FRACTIONS_APART.0) != gains(FRACTIONS_APART.1))
            })
        };
        let mut kept = FxHashMap::default();
        let is_no_copy = |speed: &Variable| {
            let top = Variable::byte(speed.bytes[0], 1);
            if coordinate
                .position
                .iter()
                .flat_map(|own| own.bytes.iter().chain(&own.twins))
                .any(|own| speed.bytes.contains(own))
            {
                return false;
            }
            *kept.entry(top.bytes[0]).or_insert_with(|| {
                self.spots.iter().take(2).any(|spot| {
                    lanes::ahead([2.0, -2.0, 24.0, -24.0], |by| gain(spot, &top, by))
                        .any(|gain| gain != 0.0)
                })
            })
        };
        let mut speed = self
            .columns
            .speeds(
                &moves,
                coordinate.is_fine(),
                self.proposals.as_ref(),
                self.hardware.words,
            )
            .into_iter()
            .map(|speed| {
                if self.hardware.has_exact_sprites {
                    speed
                } else {
                    self.columns.whole_speed(speed, self.hardware.words)
                }
            })
            .take_while(|_| self.has_frames())
            .filter(is_no_copy)
            .take(MOST_PROOFS)
            .find(|speed| {
                pushes(speed)
                    && self.goes_both_ways(speed, &moves)
                    && speed.bytes[1..]
                        .iter()
                        .all(|&byte| self.moves_the_player(coordinate, byte))
            })?;
        if speed.bytes.len() == 1 {
            let others = if speed.units == 1 {
                self.columns.with_fractions(&speed, true)
            } else {
                self.columns.with_carries(&speed, true)
            };
            let added = usize::from(speed.units == 1);
            speed = others
                .into_iter()
                .take(MOST_PROOFS)
                .find(|other| {
                    self.keeps(other, other.bytes[added])
                        && self.moves_the_player(coordinate, other.bytes[added])
                })
                .unwrap_or(speed);
        }
        let speed = self
            .with_top_byte(coordinate, &speed, &moves)
            .unwrap_or(speed);
        // A number that is only near the moves is part of a speed, or none.
        let values = self.columns.values(&speed);
        let gap = self.columns.gap(&values, &moves);
        // A timer is within a pixel of a rise and a fall that have one pace throughout.
        let mut sizes = moves
            .iter()
            .filter(|&&moved| moved != 0.0)
            .map(|moved| moved.abs());
        let is_even = sizes
            .next()
            .is_some_and(|first| sizes.all(|size| size == first));
        let is_whole = self.axis == Axis::X && speed.units == 1 || self.axis == Axis::Y && is_even;
        let lacks_a_byte = coordinate
            .position
            .as_ref()
            .is_some_and(|position| speed.units < position.units);
        let slack = if is_whole && !coordinate.is_fine() || lacks_a_byte {
            CLOSE_SLACK
        } else {
            ROUNDING_SLACK
        };
        (gap <= slack && self.columns.missed(&values, &moves) <= SPEED_SLACK).then_some(speed)
    }

    /// A size in one byte of fine units, with the byte above it. That may be 0 between all ticks but the take-off's, or
    /// between all of them, so the code proposes it. A 1 written to it has to lengthen the next move by what it is worth.
    fn with_top_byte(
        &self,
        coordinate: &Coordinate,
        size: &Variable,
        moves: &[f64],
    ) -> Option<Variable> {
        let worth = 256.0 * size.grain();
        if size.direction.is_none() || size.bytes.len() > 1 || worth > LONGEST_STEP {
            return None;
        }
        let gap = |speed: &Variable| self.columns.gap(&self.columns.values(speed), moves);
        let lengthens = |wider: &Variable, spot: &Spot| {
            let (mut plain, mut written) = (spot.probe.mark(), spot.probe.mark());
            written.add(&Variable::byte(wider.bytes[0], 1), 1.0);
            for probe in [&mut plain, &mut written] {
                probe.tick(spot.buttons);
                probe.finish_tick();
            }
            let further = coordinate.moved(coordinate.raw(&plain.console), &written.console);
            let faster = wider.signed(&written.console) - wider.signed(&plain.console);
            // Where the speed is a copy, or the byte is the position's own, one of the two stays as it was.
            (further.abs() - worth).abs() < 1.0 && (faster - further).abs() < 1.0
        };
        let proposals = self.proposals.as_ref()?;
        let mut tops = Vec::from_iter(proposals.speeds.union(&proposals.deciding).copied());
        tops.retain(|top| !size.bytes.contains(top) && !coordinate.addresses().contains(top));
        tops.sort();
        let wider = tops.into_iter().map(|top| Variable {
            bytes: vec![top, size.bytes[0]],
            ..size.clone()
        });
        wider
            .filter(|wider| gap(wider) <= gap(size))
            .find(|wider| self.spots.iter().any(|spot| lengthens(wider, spot)))
    }

    /// Whether a write to this one byte changes where the player goes. A quiet byte beside a variable doesn't.
    fn moves_the_player(&self, coordinate: &Coordinate, address: Address) -> bool {
        let path = |spot: &Spot, flipped: u8| {
            let mut probe = spot.probe.mark();
            probe.finish_tick();
            probe
                .console
                .poke(address, probe.console.peek(address) ^ flipped);
            let place = |_| {
                (
                    probe.tick(spot.buttons).along(self.axis),
                    coordinate.raw(&probe.console),
                )
            };
            (0..4 * PROOF_TICKS).map(place).collect::<Vec<_>>()
        };
        self.spots.iter().any(|spot| {
            let untouched = path(spot, 0);
            [0x80, 0x01]
                .into_iter()
                .any(|flipped| path(spot, flipped) != untouched)
        })
    }

    /// A game may keep a speed for each direction, and one of those is no speed of the player's.
    fn goes_both_ways(&self, speed: &Variable, moves: &[f64]) -> bool {
        let speeds = self.columns.values(speed);
        self.axis == Axis::Y
            || [1.0, -1.0].into_iter().all(|way: f64| {
                let total = |values: &[f64]| {
                    values
                        .iter()
                        .map(|value| (way * value).max(0.0))
                        .sum::<f64>()
                };
                total(moves) < 2.0 * POSE_SHIFT || total(&speeds) >= total(moves) / 2.0
            })
    }
}
