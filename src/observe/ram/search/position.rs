//! Proving a position, with its fraction, its carry and its camera: a write to it moves the sprites for good.

use super::{Locator, MOST_PROOFS, POSE_SHIFT, PROOF_TICKS, Spot};
use crate::machine::{Address, Buttons, Console};
use crate::model::arcs::POSE_SLACK;
use crate::observe::probe::Probe;
use crate::observe::ram::NIBBLE;
use crate::observe::ram::{Axis, Coordinate, Variable};
use crate::support::lanes;
use std::cell::LazyCell;

impl Locator {
    pub(super) fn coordinate(&self, home: &Probe) -> Option<Coordinate> {
        let (height, likeliest) = (
            home.console.hardware.screen.1,
            self.columns.following(&self.seen),
        );
        let proposed = self.proposals.iter().map(|slice| {
            likeliest
                .iter()
                .copied()
                .filter(|address| slice.positions.contains(address))
                .collect()
        });
        // Every byte is a candidate where the slice has none, as when an unofficial opcode breaks it.
        let mut lists = proposed
            .chain([likeliest.clone()])
            .map(|addresses: Vec<Address>| addresses[..addresses.len().min(MOST_PROOFS)].to_vec());
        let landed = LazyCell::new(|| {
            let mut console = self.spots[0].untouched.console.clone();
            console.hold(Buttons::NONE, home.subject.held.landing());
            console
        });
        let mut tried = Vec::new();
        let whole = lists.find_map(|addresses| {
            let readings = self
                .columns
                .positions(&addresses, &self.seen, &self.scrolled, height)
                .into_iter()
                .take(MOST_PROOFS);
            readings
                .take_while(|_| self.has_frames())
                .filter(|reading| {
                    let is_new = !tried.contains(reading);
                    tried.push(reading.clone());
                    is_new && !self.is_only_the_camera(reading)
                })
                .map(|reading| self.with_twins(reading))
                .find(|reading| {
                    self.shifts(reading, POSE_SHIFT) || self.meets_the_floor(reading, home, &landed)
                })
        })?;
        let coordinate = Coordinate {
            camera: self.camera(&whole, height),
            ..Coordinate::default()
        };
        let position = self.with_fraction(&coordinate, &whole).unwrap_or(whole);
        Some(Coordinate {
            position: Some(self.with_carry(&position).unwrap_or(position)),
            ..coordinate
        })
    }

    pub(super) fn with_fraction(
        &self,
        coordinate: &Coordinate,
        whole: &Variable,
    ) -> Option<Variable> {
        let is_read = |finer: &Variable| {
            self.proposals.as_ref().is_none_or(|slice| {
                slice.speeds.contains(&finer.bytes[1]) || slice.deciding.contains(&finer.bytes[1])
            })
        };
        let (read, others): (Vec<Variable>, Vec<Variable>) = self
            .columns
            .with_fractions(whole, false)
            .into_iter()
            .partition(is_read);
        let finer = read
            .into_iter()
            .take(MOST_PROOFS / 2)
            .chain(others.into_iter().take(MOST_PROOFS / 8));
        lanes::find(finer, |finer| self.is_one_number(coordinate, finer))
    }

    /// The position with half of one of these bytes as its fraction.
    pub(super) fn with_nibble(
        &self,
        coordinate: &Coordinate,
        whole: &Variable,
        bytes: &[Address],
    ) -> Option<Variable> {
        let finer = |&low: &Address| Variable {
            bytes: [&whole.bytes[..], &[low]].concat(),
            units: u32::from(NIBBLE) + 1,
            ends_in_a_nibble: true,
            ..whole.clone()
        };
        bytes
            .iter()
            .map(finer)
            .find(|finer| self.is_one_number(coordinate, finer))
    }

    fn with_twins(&self, position: Variable) -> Variable {
        let in_sprites = self
            .proposals
            .iter()
            .map(|slice| &slice.in_sprites)
            .find(|own| own.contains(&position.bytes[0]));
        Variable {
            twins: in_sprites
                .into_iter()
                .flatten()
                .copied()
                .filter(|&twin| twin != position.bytes[0])
                .collect(),
            ..position
        }
    }

    /// The position with the byte that takes its carry. One that the runs never changed has to move the player.
    fn with_carry(&self, position: &Variable) -> Option<Variable> {
        let mut wider = self
            .columns
            .with_carries(position, false)
            .into_iter()
            .take(MOST_PROOFS);
        wider
            .find(|wider| self.keeps(wider, wider.bytes[0]))
            .or_else(|| {
                let round = Some(256.0 * position.grain())
                    .filter(|&round| position.bytes.len() == 1 && round <= 32.0)?;
                let steady = self
                    .proposals
                    .iter()
                    .flat_map(|slice| &slice.positions)
                    .filter(|address| !self.columns.addresses.contains(address));
                let wider = |&high: &Address| Variable {
                    bytes: vec![high, position.bytes[0]],
                    ..position.clone()
                };
                steady
                    .take(MOST_PROOFS)
                    .map(wider)
                    .find(|wider| self.shifts(wider, round) || self.shifts(wider, -round))
            })
    }

    /// Whether adding these pixels moves the sprites by as many, for good.
    fn shifts(&self, position: &Variable, pixels: f64) -> bool {
        let holds = |spot: &Spot, pixels: f64| {
            let probe = spot.after_adding(position, pixels);
            let shift = probe.now().along(self.axis) - spot.untouched.now().along(self.axis);
            (shift - pixels).abs() <= 1.0
                && (spot.gain(position, &probe) != 0.0 || self.scrolled.iter().any(|&by| by != 0.0))
        };
        // A low jump leaves no room to be lowered in.
        [1.0, -1.0].into_iter().any(|back| {
            self.spots
                .iter()
                .take(2)
                .any(|spot| self.ways.iter().any(|way| holds(spot, back * way * pixels)))
        })
    }

    /// Whether a write lasts through the flight and no longer, for a game that moves its sprites by each tick's step.
    /// `landed` is the game after that flight with no write.
    fn meets_the_floor(
        &self,
        position: &Variable,
        home: &Probe,
        landed: &LazyCell<Console, impl FnOnce() -> Console>,
    ) -> bool {
        let above = |other: &Console, console: &Console| {
            position.between(position.raw(other), position.raw(console))
        };
        let spot = &self.spots[0];
        if self.axis != Axis::Y || above(&home.console, landed).abs() >= 2.0 {
            return false;
        }
        let mut lowered = spot.after_adding(position, -POSE_SHIFT).console;
        if above(&spot.untouched.console, &lowered) != -POSE_SHIFT {
            return false;
        }
        lowered.hold(Buttons::NONE, home.subject.held.landing());
        above(landed, &lowered).abs() < 1.0
    }

    /// A fraction that is nearly full carries into the whole pixels sooner than one that is empty, and the two
    /// positions stay as far apart.
    fn is_one_number(&self, coordinate: &Coordinate, position: &Variable) -> bool {
        const NEARLY_FULL: u8 = 0xC0;
        let last = position.bytes.len() - 1;
        let (low, mask) = (position.bytes[last], position.mask(last));
        let coordinate = Coordinate {
            position: Some(position.clone()),
            ..coordinate.clone()
        };
        let apart = f64::from(NEARLY_FULL) / 256.0 * f64::from(position.sign);
        let forks = |spot: &Spot| {
            [0, NEARLY_FULL >> mask.leading_zeros()].map(|fraction| {
                let mut probe = spot.probe.mark();
                probe.finish_tick();
                probe.sight = None;
                probe
                    .console
                    .poke(low, probe.console.peek(low) & !mask | fraction);
                probe
            })
        };
        let next_gap = |spot: &Spot, probes: &mut [Probe; 2]| {
            for probe in probes.iter_mut() {
                probe.tick(spot.buttons);
            }
            coordinate.moved(coordinate.raw(&probes[0].console), &probes[1].console)
        };
        let carries = |spot: &Spot| {
            let (mut probes, mut carried) = (forks(spot), false);
            let stays = (0..2 * PROOF_TICKS).all(|_| {
                let gap = next_gap(spot, &mut probes);
                carried |= probes[1].console.peek(low) & mask < probes[0].console.peek(low) & mask;
                gap == apart
            });
            stays && carried
        };
        // A fraction of the move's size hastens a rise and a fall alike, so on one of them it carries the wrong way.
        let carries_back = |spot: &Spot| {
            let mut probes = forks(spot);
            (0..PROOF_TICKS)
                .any(|_| next_gap(spot, &mut probes) == apart - 2.0 * f64::from(position.sign))
        };
        self.spots.iter().any(carries)
            && !(self.axis == Axis::Y && self.spots[1..].iter().any(carries_back))
    }

    /// Whether these moves are the camera's, with few besides.
    fn is_the_scroll(&self, moves: &[f64]) -> bool {
        const SLACK: f64 = 0.1;
        let travel = |moves: &[f64]| moves.iter().map(|moved| moved.abs()).sum::<f64>();
        self.columns.mismatch(moves, &self.scrolled) < SLACK
            && travel(moves) <= 2.0 * travel(&self.scrolled)
    }

    /// A write to the scroll moves a player whose position is on the screen, but it is only the upper part of their jump.
    fn is_only_the_camera(&self, reading: &Variable) -> bool {
        let moves = self.columns.moves(reading);
        let on_screen: Vec<f64> = self
            .seen
            .iter()
            .zip(&self.scrolled)
            .map(|(seen, by)| seen - by)
            .collect();
        self.axis == Axis::Y
            && peak(&self.seen) - peak(&moves) > POSE_SLACK.into()
            && peak(&self.scrolled) > 0.0
            && self.columns.mismatch(&moves, &self.scrolled)
                < self.columns.mismatch(&moves, &on_screen)
    }

    /// The scroll in RAM, if the position alone stands still while the camera follows the player.
    fn camera(&self, position: &Variable, screen_height: i32) -> Option<Variable> {
        let moves = self.columns.moves(position);
        let with = |camera: &[f64]| {
            self.columns.mismatch(
                &moves
                    .iter()
                    .zip(camera)
                    .map(|(a, b)| a + b)
                    .collect::<Vec<f64>>(),
                &self.seen,
            )
        };
        let alone = self.columns.mismatch(&moves, &self.seen);
        if !self.scrolled.iter().any(|&by| by != 0.0) {
            return None;
        }
        let readings = [
            (1, 256),
            (-1, 256),
            (1, screen_height.into()),
            (-1, screen_height.into()),
        ];
        let bytes = self.columns.addresses.iter().flat_map(|&address| {
            readings.map(|(sign, page)| Variable {
                page,
                ..Variable::byte(address, sign)
            })
        });
        let fits = bytes
            .map(|byte| (self.columns.moves(&byte), byte))
            .filter(|(moves, _)| self.is_the_scroll(moves));
        // A camera that follows only the last pixel of a jump leaves the moves as close, but mends the peak.
        let mends = |camera: &[f64]| {
            self.axis == Axis::Y
                && peak(&moves) < peak(&self.seen)
                && peak(&moves) + peak(camera) == peak(&self.seen)
        };
        fits.filter(|(camera, _)| with(camera) < alone || with(camera) == alone && mends(camera))
            .map(|(moves, byte)| (with(&moves), byte))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, byte)| byte)
    }
}

/// The greatest height that these moves reach.
fn peak(moves: &[f64]) -> f64 {
    let (mut height, mut peak) = (0.0, 0.0_f64);
    for moved in moves {
        height += moved;
        peak = peak.max(height);
    }
    peak
}
