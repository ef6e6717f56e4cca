//! Telling the player's variables from their copies, by writing to each and watching the player.

use crate::observe::code::Proposals;
use rustc_hash::FxHashMap;

use super::candidates::Columns;
use super::{Axis, Coordinate, Variable};
use crate::machine::{Address, Buttons, Console};
use crate::model::arcs::MIN_RISE;
use crate::observe::probe::{HEADINGS, Probe};

/// Copies of a position are many: one for each sprite, at least.
const MOST_PROOFS: usize = 40;
/// Ticks that a write gets to show, and to last.
const PROOF_TICKS: usize = 4;
/// A speed that one signed byte of 64ths holds.
const PUSH: f64 = 1.5;
/// Speeds with the same whole pixels, either way round.
const FRACTIONS_APART: (f64, f64) = (1.0625, 1.9375);
/// Ticks of walking that are filmed. The shorter is for a player who soon meets an enemy or leaves the room.
const WALK_TICKS: [usize; 2] = [36, 16];
const SKID_TICKS: usize = 10;
/// The mean gap between a horizontal speed and the move, where the move has its fraction.
const FINE_SLACK: f64 = 0.15;

/// Buttons held for some ticks, and the ticks filmed in all.
type Run = (Buttons, usize, usize);

/// A state to write into, and the buttons that stay down.
struct Spot {
    probe: Probe,
    buttons: Buttons,
    untouched: Probe,
}

impl Spot {
    fn new(home: &Probe, before: Buttons, ticks: usize, buttons: Buttons) -> Spot {
        let mut probe = home.mark();
        probe.hold(before, ticks);
        let mut untouched = probe.mark();
        untouched.hold(buttons, PROOF_TICKS);
        Spot { probe, buttons, untouched }
    }

    fn after_adding(&self, variable: &Variable, pixels: f64) -> Probe {
        let mut probe = self.probe.mark();
        probe.add(variable, pixels);
        probe.hold(self.buttons, PROOF_TICKS);
        probe
    }

    /// How much further the variable has got in `probe` than with no write.
    fn gain(&self, variable: &Variable, probe: &Probe) -> f64 {
        variable.between(variable.raw(&self.untouched.console), variable.raw(&probe.console))
    }
}

struct Search {
    axis: Axis,
    columns: Columns,
    /// The sprites' move in the world on each row, and the camera's.
    seen: Vec<f64>,
    scrolled: Vec<f64>,
    spots: Vec<Spot>,
    /// `None` where the code shows nothing, and every byte that changes is a candidate.
    proposals: Option<Proposals>,
    /// The ways that a player can be pushed from there without meeting anything.
    ways: &'static [f64],
}

/// A fork that also knows the player's position along `axis`, if RAM holds one. `home` follows the sprites there.
pub(crate) fn find_position(home: &Probe, axis: Axis) -> Probe {
    let found = searches(home, axis).find_map(|search| search.coordinate(home));
    home.knowing(|subject| *subject.along(axis) = found.unwrap_or_default())
}

/// A fork that also knows the player's speed along `axis`, if RAM holds one.
pub(crate) fn find_speed(home: &Probe, axis: Axis) -> Probe {
    let mut known = home.knowing(|_| ());
    let coordinate = if axis == Axis::Y { &home.subject.y } else { &home.subject.x };
    if let Some((speed, search)) = searches(home, axis).find_map(|search| Some((search.speed(coordinate)?, search))) {
        let curl = coordinate.position.as_ref().filter(|_| axis == Axis::Y).map(|position| {
            curl(&search.columns.moves(position), &search.columns.values(&speed), home.subject.held.peak())
        });
        known = home.knowing(|subject| (subject.along(axis).speed, subject.curl) = (Some(speed), curl.unwrap_or(subject.curl)));
    }
    known
}

/// The ways to move the player along an axis, the best first.
fn searches(home: &Probe, axis: Axis) -> impl Iterator<Item = Search> {
    let (button, held) = (home.subject.button, &home.subject.held);
    WALK_TICKS.into_iter().take(if axis == Axis::X { WALK_TICKS.len() } else { 1 }).map(move |ticks| {
        if axis == Axis::X {
            let runs = [Buttons::NONE, button].map(|jump| HEADINGS.map(|way| (way.button().and(jump), ticks, ticks + SKID_TICKS)));
            let mut spots = vec![Spot::new(home, Buttons::NONE, 0, Buttons::NONE), Spot::new(home, button, held.takeoff + 2, Buttons::NONE)];
            spots.extend(HEADINGS.map(|way| Spot::new(home, way.button(), 2 * PROOF_TICKS, way.button())));
            return Search::new(home, axis, runs.as_flattened(), spots);
        }
        let mut jump = home.vertical();
        (0..held.landing()).for_each(|_| _ = jump.step(button));
        let ticks_to = |frame: usize| jump.log[1..].iter().take_while(|tick| tick.age <= jump.log[0].age + frame).count();
        let [takeoff, apex, landing] = [held.takeoff, held.plateau().0, held.landing()].map(ticks_to);
        let runs = [(button, landing, landing), (button, takeoff.midpoint(apex).max(1), apex + 2)];
        // Near the apex a player can be lowered without meeting anything. The last is for the slice of a fall.
        let ticks = [apex.saturating_sub(PROOF_TICKS), takeoff.midpoint(apex), apex.midpoint(landing).saturating_sub(PROOF_TICKS)];
        Search::new(home, axis, &runs, ticks.map(|tick| Spot::new(home, button, tick.max(takeoff + 2), button)).into())
    })
}

/// The whole pixels by which the take-off's tick lowers the stored position, beside any move by the speed.
fn curl(moves: &[f64], speeds: &[f64], seen_peak: i32) -> i32 {
    let Some(at) = speeds.iter().position(|&speed| speed > 0.0).filter(|&at| at + 1 < moves.len()) else { return 0 };
    let drops = [0.0, speeds[at], 2.0 * speeds[at] - speeds[at + 1]].map(|moved| moved - moves[at]);
    let curl = drops.into_iter().find(|drop| *drop >= MIN_RISE.into() && drop.fract() == 0.0).unwrap_or(0.0);
    // A curl that cancels the first move looks like a tick with none, but for the sprites.
    let peak = moves[at + 1..].iter().take_while(|&&moved| moved >= 0.0).sum::<f64>() + moves[at];
    let is_shown = (f64::from(seen_peak) - peak - curl).abs() <= 1.0;
    if is_shown || drops.iter().all(|drop| drop.abs() >= 1.0) { curl as i32 } else { 0 }
}

impl Search {
    fn new(home: &Probe, axis: Axis, runs: &[Run], spots: Vec<Spot>) -> Search {
        let (mut states, mut seen, mut scrolled) = (Vec::<Vec<Console>>::new(), Vec::new(), Vec::new());
        let camera = |probe: &Probe| probe.sight.as_ref().map_or((0, 0), |sight| sight.track().last_seen().camera);
        for &(buttons, held, ticks) in runs {
            let mut probe = home.mark();
            let mut run = vec![probe.console.clone()];
            seen.push(0.0);
            scrolled.push(0.0);
            while probe.ticks() < ticks && !(probe.lost && axis == Axis::X) {
                let (before, from) = (probe.now(), camera(&probe));
                seen.push(probe.tick(buttons.when(probe.ticks() < held)).along(axis) - before.along(axis));
                scrolled.push(f64::from(if axis == Axis::X {
                    camera(&probe).0 - from.0
                } else {
                    from.1 - camera(&probe).1
                }));
                run.push(probe.console.clone());
            }
            states.push(run);
        }
        let ways: &[f64] = if axis == Axis::X { &[1.0, -1.0] } else { &[-1.0] };
        let mut proposals = Proposals::default();
        for spot in &spots[spots.len() - 2..] {
            proposals.add(&spot.probe.console, spot.buttons, usize::from(axis == Axis::Y), |frames| {
                let mut probe = spot.probe.mark();
                (0..frames).for_each(|_| _ = probe.step(spot.buttons));
                probe.sight.map_or(Vec::new(), |sight| sight.track().last_seen().blob.sprites.to_vec())
            });
        }
        let proposals = Some(proposals).filter(|proposals| !proposals.positions.is_empty());
        Search { axis, columns: Columns::new(&states), seen, scrolled, spots, proposals, ways }
    }

    fn coordinate(&self, home: &Probe) -> Option<Coordinate> {
        let is_proposed = |address: &Address| self.proposals.as_ref().is_none_or(|slice| slice.positions.contains(address));
        let mut candidates = self.columns.positions(&self.seen).into_iter().filter(is_proposed).take(MOST_PROOFS);
        let position = candidates.find_map(|address| self.position(address, home.console.hardware.screen.1))?;
        let coordinate = Coordinate {
            camera: self.camera(&position, home.console.hardware.screen.1),
            position: Some(position),
            speed: None,
        };
Some(coordinate)
    }

    /// How far a write moves the sprites.
    fn shift(&self, spot: &Spot, variable: &Variable, pixels: f64) -> f64 {
        spot.after_adding(variable, pixels).now().along(self.axis) - spot.untouched.now().along(self.axis)
    }

    /// The position that this byte is the pixels of, or the coarse part of, if a write to it moves the player for good.
    fn position(&self, address: Address, screen_height: i32) -> Option<Variable> {
        const SHIFT: f64 = 6.0;
        let along: f64 = {
            let moves = self.columns.moves(&Variable::byte(address, 1));
            let agreement = |(moved, seen): (&f64, &[f64])| {
                moved.signum() * f64::from(u8::from(*moved != 0.0)) * (seen[0] + seen[1])
            };
            moves.iter().zip(self.seen.windows(2)).map(agreement).sum()
        };
        let in_sprites = self.proposals.iter().map(|slice| &slice.in_sprites).find(|own| own.contains(&address));
        let twins = in_sprites.into_iter().flatten().copied().filter(|&twin| twin != address).collect();
        let byte = Variable { twins, ..Variable::byte(address, if along < 0.0 { -1 } else { 1 }) };
        let moves_by = |variable: &Variable, pixels: f64, scale: u32| {
            let holds = |spot: &Spot, pixels: f64| {
                let (probe, expected) = (spot.after_adding(variable, pixels), pixels * f64::from(scale));
                let shift = probe.now().along(self.axis) - spot.untouched.now().along(self.axis);
                (shift - expected).abs() <= 1.0
                    && (spot.gain(variable, &probe) != 0.0 || self.scrolled.iter().any(|&by| by != 0.0))
            };
            self.spots.iter().take(2).any(|spot| self.ways.iter().any(|way| holds(spot, way * pixels)))
        };
        // The byte counts several pixels at a time, or one, or parts of one. Small writes go first, as a large one may lose the player.
        let (whole, scale) =
            [(1, 16, 1.0), (1, 8, 1.0), (1, 4, 2.0), (1, 2, 4.0), (1, 1, SHIFT), (2, 1, SHIFT), (4, 1, SHIFT)]
                .map(|(units, scale, pixels)| (Variable { units, ..byte.clone() }, scale, pixels))
                .into_iter()
                .find_map(|(whole, scale, pixels)| moves_by(&whole, pixels, scale).then_some((whole, scale)))?;
        let paged = Variable { page: screen_height.into(), ..whole.clone() };
        let gap = |variable: &Variable| self.columns.gap(&self.columns.moves(variable), &self.seen);
        let whole = if scale == 1 && gap(&paged) < gap(&whole) { paged } else { whole };
        let mut finer = self.columns.with_fractions(&whole, scale, false).into_iter().take(MOST_PROOFS);
        let position = finer
            .find(
                |finer| {
                    if scale > 1 { moves_by(finer, SHIFT, 1) } else { whole.units == 1 && self.is_one_number(finer) }
                },
            )
            .or((scale == 1).then_some(whole))?;
        let mut wider = self.columns.with_carries(&position, false).into_iter().take(MOST_PROOFS);
        Some(wider.find(|wider| self.keeps(wider, wider.bytes[0])).unwrap_or(position))
    }

    /// Half a pixel added to a moving player stays half a pixel only if the fraction carries into the whole.
    fn is_one_number(&self, position: &Variable) -> bool {
        self.spots.iter().any(|spot| {
            let moves = position.raw(&spot.probe.console) != position.raw(&spot.untouched.console);
            let gains =
                [0.25, 0.5, 0.75].map(|pixels| spot.gain(position, &spot.after_adding(position, pixels)) - pixels);
            // A camera that follows takes whole pixels out of a position on the screen.
            moves
                && gains
                    .iter()
                    .all(|&gain| gain == 0.0 || gain.fract() == 0.0 && self.scrolled.iter().any(|&by| by != 0.0))
        })
    }

    /// A copy is overwritten on the next tick, so that changing it leaves no trace.
    fn keeps(&self, variable: &Variable, address: Address) -> bool {
        // Odd, so that sums of it don't come round to 0; small, so that a carry byte survives it.
        let nudge =
            if address == variable.bytes[0] && (variable.units == 1 || variable.bytes.len() > 1) { 1.0 } else { 49.0 };
        self.spots.iter().any(|spot| spot.gain(variable, &spot.after_adding(&Variable::byte(address, 1), nudge)) != 0.0)
    }

    /// The scroll in RAM, if the position alone stands still while the camera follows the player.
    fn camera(&self, position: &Variable, screen_height: i32) -> Option<Variable> {
        let moves = self.columns.moves(position);
        let with = |camera: &[f64]| {
            self.columns.gap(&moves.iter().zip(camera).map(|(a, b)| a + b).collect::<Vec<f64>>(), &self.seen)
        };
        let alone = self.columns.gap(&moves, &self.seen);
        self.scrolled.iter().any(|&by| by != 0.0).then_some(())?;
        let readings = [(1, 256), (-1, 256), (1, screen_height.into()), (-1, screen_height.into())];
        let bytes = self
            .columns
            .addresses
            .iter()
            .flat_map(|&address| readings.map(|(sign, page)| Variable { page, ..Variable::byte(address, sign) }));
        let fits = bytes
            .map(|byte| (self.columns.moves(&byte), byte))
            .filter(|(moves, _)| self.columns.gap(moves, &self.scrolled) < 0.1);
        fits.map(|(moves, byte)| (with(&moves), byte))
            .filter(|(gap, _)| *gap < alone)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, byte)| byte)
    }

    fn speed(&self, coordinate: &Coordinate) -> Option<Variable> {
        let parts =
            [&coordinate.position, &coordinate.camera].into_iter().flatten().map(|part| self.columns.moves(part));
        let moves = parts.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect()).unwrap_or(self.seen.clone());
        let gain = |spot: &Spot, speed: &Variable, push: f64| match &coordinate.position {
            Some(_) => {
                coordinate.moved(coordinate.raw(&spot.untouched.console), &spot.after_adding(speed, push).console)
            }
            None => self.shift(spot, speed, push),
        };
        // A speed that is written moves the player that way, and never the other.
        let pushes = |speed: &Variable| {
            self.spots.iter().take(2).any(|spot| {
                let gains =
                    |push: f64| self.ways.iter().map(|way| way * gain(spot, speed, way * push)).collect::<Vec<f64>>();
                let (gained, furthest) = (gains(PUSH), 2.0 * PUSH * PROOF_TICKS as f64);
                let moves =
                    gained.iter().all(|gain| (0.0..=furthest).contains(gain)) && gained.iter().any(|&gain| gain >= 1.0);
                // Any quiet byte would pass for the lower of two, unless it has to matter.
                moves && (speed.bytes.len() == 1 || gains(FRACTIONS_APART.0) != gains(FRACTIONS_APART.1))
            })
        };
        let mut kept = FxHashMap::default();
        let is_no_copy = |speed: &Variable| {
            let top = Variable::byte(speed.bytes[0], 1);
            *kept.entry(top.bytes[0]).or_insert_with(|| {
                self.spots
                    .iter()
                    .take(2)
                    .any(|spot| [2.0, -2.0, 24.0, -24.0].into_iter().any(|by| gain(spot, &top, by) != 0.0))
            })
        };
        let mut speed = self
            .columns
            .speeds(&moves, coordinate.is_fine(), self.proposals.as_ref())
            .into_iter()
            .filter(is_no_copy)
            .take(MOST_PROOFS)
            .find(pushes)?;
        if speed.bytes.len() == 1 {
            let others = if speed.units == 1 {
                self.columns.with_fractions(&speed, 1, true)
            } else {
                self.columns.with_carries(&speed, true)
            };
            let added = usize::from(speed.units == 1);
            speed = others
                .into_iter()
                .take(MOST_PROOFS)
                .find(|other| self.keeps(other, other.bytes[added]))
                .unwrap_or(speed);
        }
        // Nothing else checks a pace, and one that is only near the moves has a fraction somewhere.
        let gap = self.columns.gap(&self.columns.values(&speed), &moves);
        (self.axis == Axis::Y || gap == 0.0 || speed.units > 1 && (gap < FINE_SLACK || !coordinate.is_fine()))
            .then_some(speed)
    }
}

#[cfg(test)]
mod tests {
    use super::curl;

    #[test]
    fn a_drop_at_the_take_off_is_a_curl_and_a_first_tick_that_stands_still_is_none() {
        assert_eq!(curl(&[0.0, -5.0, 6.5], &[0.0, 6.5, 6.25], 6), 5);
        assert_eq!(curl(&[0.0, 1.5, 6.25], &[0.0, 6.25, 6.0], 13), 5);
        assert_eq!(curl(&[0.0, 0.0, 4.0], &[0.0, 4.0, 3.75], 4), 0);
        assert_eq!(curl(&[0.0, 0.0, 3.75], &[0.0, 4.0, 3.75], 8), 4);
    }
}
