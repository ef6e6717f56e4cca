//! Telling the player's variables from their copies, by writing to each and watching the player.

mod position;
mod speed;

use super::candidates::Columns;
use super::{Axis, Coordinate, Variable};
use crate::machine::{Address, Buttons, Hardware, Words};
use crate::model::arcs::MIN_RISE;
use crate::observe::code::Proposals;
use crate::observe::log::{HEADINGS, REST_TICKS, STALL_TICKS};
use crate::observe::marker::Marker;
use crate::observe::probe::Probe;
use crate::support::lanes;

/// Copies of a position are many, with one for each sprite at least, and so are the counters that a sound starts.
pub(crate) const MOST_PROOFS: usize = 48;
/// The frames after which a search tries no further candidate. A large RAM has thousands.
const MOST_FRAMES: u64 = 8_000;
/// Ticks that a write gets to show, and to last.
pub(crate) const PROOF_TICKS: usize = 4;
/// Ticks of walking that are filmed. The shorter is for a player who soon meets an enemy or leaves the room.
const WALK_TICKS: [usize; 2] = [36, 16];
/// No pose moves a figure by more, so a write of this many pixels shows. It also fits between most walls.
pub(crate) const POSE_SHIFT: f64 = 6.0;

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
        Spot {
            probe,
            buttons,
            untouched,
        }
    }

    /// For a game that moves only once in so many of the probe's ticks, as a slow one does until its clock is known.
    fn slowed(mut self, ticks_a_move: usize) -> Spot {
        self.untouched
            .hold(self.buttons, PROOF_TICKS * (ticks_a_move - 1));
        self
    }

    fn after_adding(&self, variable: &Variable, pixels: f64) -> Probe {
        let mut probe = self.probe.mark();
        probe.add(variable, pixels);
        probe.hold(self.buttons, self.untouched.ticks());
        probe
    }

    /// How much further the variable has got in `probe` than with no write.
    fn gain(&self, variable: &Variable, probe: &Probe) -> f64 {
        variable.between(
            variable.raw(&self.untouched.console),
            variable.raw(&probe.console),
        )
    }
}

struct Locator {
    axis: Axis,
    hardware: Hardware,
    columns: Columns,
    /// The sprites' move in the world on each row, and the camera's.
    seen: Vec<f64>,
    scrolled: Vec<f64>,
    spots: Vec<Spot>,
    /// `None` where the code shows nothing, and every byte that changes is a candidate.
    proposals: Option<Proposals>,
    /// The ways that a player can be pushed from there without meeting anything.
    ways: &'static [f64],
    /// On the console's count of frames.
    deadline: u64,
}

/// A fork that also knows the player's position along `axis`, if RAM holds one. `home` follows the sprites there.
pub(crate) fn find_position(home: &Probe, axis: Axis) -> Probe {
    let found = match home
        .console
        .figure::<Marker>()
        .map(|marker| marker.along(axis).clone())
    {
        None => searches(home, axis).find_map(|search| search.coordinate(home)),
        Some(marked) => {
            let may_be_finer =
                |whole: &&Variable| whole.units == 1 && home.console.hardware.words.may_be_split();
            let whole = marked.position.as_ref().filter(may_be_finer);
            let finer =
                whole.and_then(|whole| searches(home, axis).next()?.with_fraction(&marked, whole));
            Some(Coordinate {
                position: finer.or(marked.position),
                ..marked
            })
        }
    };
    // A write to the height can end a run, which moves the player against the scenery too.
    let is_the_height = |found: &Coordinate| {
        axis == Axis::X
            && found
                .addresses()
                .iter()
                .any(|byte| home.subject.y.addresses().contains(byte))
    };
    let found = found.filter(|found| !is_the_height(found));
    home.knowing(|subject| *subject.along(axis) = found.unwrap_or_default())
}

/// A fork that also knows the player's speed along `axis`, if RAM holds one.
pub(crate) fn find_speed(home: &Probe, axis: Axis) -> Probe {
    let mut known = home.knowing(|_| ());
    let coordinate = if axis == Axis::Y {
        &home.subject.y
    } else {
        &home.subject.x
    };
    if let Some((speed, search)) =
        searches(home, axis).find_map(|search| Some((search.speed(coordinate)?, search)))
    {
        let curl = coordinate
            .position
            .as_ref()
            .filter(|_| axis == Axis::Y)
            .map(|_| {
                curl(
                    &search.moves(coordinate),
                    &search.columns.values(&speed),
                    home.subject.held.peak(),
                    || {
                        sinks_below_its_feet(
                            &home.knowing(|subject| subject.y.speed = Some(speed.clone())),
                        )
                    },
                )
            });
        known = home.knowing(|subject| {
            (subject.along(axis).speed, subject.curl) = (Some(speed), curl.unwrap_or(subject.curl))
        });
    }
    known
}

/// A fork that knows more of the player's height, given the bytes that an experiment has shown to decide the jump: its
/// fraction and its speed may be among them, wherever they lie. `None` if it learns nothing.
pub(crate) fn complete(home: &Probe, deciding: &[Address]) -> Option<Probe> {
    let known = &home.subject.y;
    let position = known.position.as_ref()?;
    let is_speed = |address: &Address| {
        known
            .speed
            .iter()
            .any(|speed| speed.bytes.contains(address))
    };
    let has_all_of_the_speed = known
        .speed
        .as_ref()
        .is_some_and(|speed| speed.bytes.iter().all(|byte| deciding.contains(byte)));
    let is_wide = known
        .speed
        .as_ref()
        .is_some_and(|speed| speed.bytes.len() > 1);
    if has_all_of_the_speed && is_wide && position.units > 1 || deciding.iter().all(is_speed) {
        return None;
    }

    let mut search = searches(home, Axis::Y).next()?;
    search.hardware.words = Words::Loose;
    search.proposals = Some(Proposals {
        speeds: deciding.iter().copied().collect(),
        ..Proposals::default()
    });
    let mut found = known.clone();
    if position.units == 1 {
        // A program that is read from the game's code takes whole bytes, and can follow such a fraction by itself.
        let in_a_nibble = || {
            search
                .with_nibble(known, position, deciding)
                .filter(|_| home.subject.landmark.is_none())
        };
        found.position = search
            .with_fraction(known, position)
            .or_else(in_a_nibble)
            .or(found.position);
    }
    if !has_all_of_the_speed || found.position != known.position || !is_wide {
        let moves = search.moves(&found);
        let gap = |speed: &Variable| search.columns.gap(&search.columns.values(speed), &moves);
        let narrow = found
            .speed
            .iter()
            .filter(|speed| speed.bytes.len() == 1 && speed.units > 1);
        let wider = narrow.flat_map(|speed| {
            deciding.iter().map(|&top| Variable {
                bytes: vec![top, speed.bytes[0]],
                ..speed.clone()
            })
        });
        // Whole pixels of a speed pass for all of it until the position has its fraction.
        let whole = found
            .speed
            .iter()
            .filter(|speed| speed.bytes.len() == 1 && speed.units == 1 && found.is_fine());
        let finer = whole.flat_map(|speed| {
            deciding
                .iter()
                .filter(|low| !found.addresses().contains(low))
                .map(|&low| Variable {
                    bytes: vec![speed.bytes[0], low],
                    units: 256,
                    ..speed.clone()
                })
        });
        let speeds = found
            .speed
            .clone()
            .into_iter()
            .chain(search.speed(&found))
            .chain(wider)
            .chain(finer);
        found.speed = speeds.min_by(|a, b| gap(a).total_cmp(&gap(b)));
    }
    let is_new = found.position != known.position || found.speed != known.speed;
    is_new.then(|| home.knowing(|subject| subject.y = found))
}

/// The ways to move the player along an axis, the best first.
fn searches(home: &Probe, axis: Axis) -> impl Iterator<Item = Locator> {
    let (button, held) = (home.subject.button, &home.subject.held);
    WALK_TICKS
        .into_iter()
        .take(if axis == Axis::X { WALK_TICKS.len() } else { 1 })
        .map(move |ticks| {
            if axis == Axis::X {
                let runs = [Buttons::NONE, button].map(|jump| {
                    HEADINGS.map(|way| (way.button().and(jump), ticks, ticks + REST_TICKS))
                });
                let mut spots = vec![
                    Spot::new(home, Buttons::NONE, 0, Buttons::NONE),
                    Spot::new(home, button, held.takeoff + 2, Buttons::NONE),
                ];
                // A top speed of whole pixels never carries, so one spot starts from rest.
                spots.push(Spot::new(home, Buttons::NONE, 0, Buttons::RIGHT));
                spots.extend(
                    HEADINGS
                        .map(|way| Spot::new(home, way.button(), 2 * PROOF_TICKS, way.button())),
                );
                return Locator::new(home, axis, runs.as_flattened(), spots);
            }
            let mut jump = home.vertical();
            for _ in 0..held.landing() {
                jump.step(button);
            }
            let ticks_to = |frame: usize| {
                jump.log[1..]
                    .iter()
                    .take_while(|tick| tick.age <= jump.log[0].age + frame)
                    .count()
            };
            let [takeoff, apex, landing] =
                [held.takeoff, held.plateau().0, held.landing()].map(ticks_to);
            let runs = [
                (button, landing, landing),
                (button, takeoff.midpoint(apex).max(1), apex + 2),
            ];
            let moving =
                (0..apex).filter(|&frame| held.heights.get(frame) != held.heights.get(frame + 1));
            let ticks_a_move = match Vec::from_iter(moving)
                .windows(2)
                .map(|pair| pair[1] - pair[0])
                .min()
            {
                Some(frames) if landing == held.landing() => frames,
                _ => 1,
            };
            let proof = PROOF_TICKS * ticks_a_move;
            // Near the apex a player can be lowered without meeting anything. The last is for the slice of a fall.
            let ticks = [
                apex.saturating_sub(proof),
                takeoff.midpoint(apex),
                apex.midpoint(landing).saturating_sub(proof),
            ];
            Locator::new(
                home,
                axis,
                &runs,
                ticks
                    .map(|tick| {
                        Spot::new(home, button, tick.max(takeoff + 2), button).slowed(ticks_a_move)
                    })
                    .into(),
            )
        })
}

/// The whole pixels by which the take-off's tick lowers the stored position, beside any move by the speed.
fn curl(moves: &[f64], speeds: &[f64], seen_peak: i32, sinks: impl Fn() -> bool) -> i32 {
    let Some(at) = speeds
        .iter()
        .position(|&speed| speed > 0.0 && speed != speeds[0])
        .filter(|&at| at + 1 < moves.len())
    else {
        return 0;
    };
    let drops = [0.0, speeds[at], 2.0 * speeds[at] - speeds[at + 1]].map(|moved| moved - moves[at]);
    let curl = drops
        .into_iter()
        .find(|drop| *drop >= MIN_RISE.into() && drop.fract() == 0.0)
        .unwrap_or(0.0);
    // A curl that cancels the first move looks like a tick with none, and its sprites like a pose that is drawn higher.
    let peak = moves[at + 1..]
        .iter()
        .take_while(|&&moved| moved >= 0.0)
        .sum::<f64>()
        + moves[at];
    let is_shown = (f64::from(seen_peak) - peak - curl).abs() < 1.0;
    if drops.iter().all(|drop| drop.abs() >= 1.0) || curl > 0.0 && is_shown && sinks() {
        curl as i32
    } else {
        0
    }
}

/// Whether a falling player is still in the air with the stored position a pixel below where it stands. A curled one is.
fn sinks_below_its_feet(home: &Probe) -> bool {
    let mut probe = home.vertical();
    while probe.frames() <= home.subject.held.plateau().1 {
        probe.press(true);
    }
    let below = home.now().y - 1.0;
    probe.tether(Axis::Y, below, below);
    for _ in 0..STALL_TICKS {
        // Only a falling player is looked for on the floor.
        probe.set_speed(Axis::Y, -1.0);
        probe.press(false);
    }
    probe.finish_tick();
    // The floor would push the player out, and the tether pull them back.
    probe.log[probe.ticks() - STALL_TICKS..].is_sorted_by(|a, b| a.y >= b.y)
}

impl Locator {
    fn new(home: &Probe, axis: Axis, runs: &[Run], spots: Vec<Spot>) -> Locator {
        let (mut columns, mut seen, mut scrolled) = (Columns::default(), Vec::new(), Vec::new());
        let camera = |probe: &Probe| {
            probe
                .sight
                .as_ref()
                .map_or((0, 0), |sight| sight.track().last_seen().camera)
        };
        for &(buttons, held, ticks) in runs {
            let mut probe = home.mark();
            columns.begin(&probe.console);
            seen.push(0.0);
            scrolled.push(0.0);
            let mut unseen = 0;
            while probe.ticks() < ticks && !(probe.lost && axis == Axis::X) {
                let (before, from) = (probe.now(), camera(&probe));
                seen.push(
                    probe.tick(buttons.when(probe.ticks() < held)).along(axis) - before.along(axis),
                );
                scrolled.push(f64::from(if axis == Axis::X {
                    camera(&probe).0 - from.0
                } else {
                    from.1 - camera(&probe).1
                }));
                columns.push(&probe.console);
                // A figure that blinks has moved all the while.
                if probe
                    .sight
                    .as_ref()
                    .is_some_and(|sight| matches!(sight.track().sightings.last(), Some(None)))
                {
                    unseen += 1;
                } else {
                    let (from, rows) = (
                        seen.len() - 1 - unseen,
                        (1 + std::mem::take(&mut unseen)) as f64,
                    );
                    let mean = seen[seen.len() - 1] / rows;
                    seen[from..].fill(mean);
                }
            }
        }
        let ways: &[f64] = if axis == Axis::X {
            &[1.0, -1.0]
        } else {
            &[-1.0]
        };
        let mut proposals = Proposals::default();
        for spot in &spots[spots.len() - 2..] {
            proposals.add(
                &spot.probe.console,
                spot.buttons,
                usize::from(axis == Axis::Y),
                |frames| {
                    let mut probe = spot.probe.mark();
                    for _ in 0..frames {
                        probe.step(spot.buttons);
                    }
                    probe.sight.map_or(Vec::new(), |sight| {
                        sight.track().last_seen().blob.sprites.to_vec()
                    })
                },
            );
        }
        let proposals = Some(proposals).filter(|proposals| !proposals.positions.is_empty());
        Locator {
            axis,
            hardware: home.console.hardware,
            columns,
            seen,
            scrolled,
            spots,
            proposals,
            ways,
            deadline: lanes::frames_run() + MOST_FRAMES,
        }
    }

    fn has_frames(&self) -> bool {
        lanes::frames_run() < self.deadline
    }

    /// On each row, by the variables or else by the sprites.
    fn moves(&self, coordinate: &Coordinate) -> Vec<f64> {
        let parts = [&coordinate.position, &coordinate.camera]
            .into_iter()
            .flatten()
            .map(|part| self.columns.moves(part));
        parts
            .reduce(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
            .unwrap_or(self.seen.clone())
    }

    /// How far a write moves the sprites.
    fn shift(&self, spot: &Spot, variable: &Variable, pixels: f64) -> f64 {
        spot.after_adding(variable, pixels).now().along(self.axis)
            - spot.untouched.now().along(self.axis)
    }

    /// A copy is overwritten on the next tick, so that changing it leaves no trace.
    fn keeps(&self, variable: &Variable, address: Address) -> bool {
        // Odd, so that sums of it don't come round to 0; small, so that a carry byte survives it.
        let nudge =
            if address == variable.bytes[0] && (variable.units == 1 || variable.bytes.len() > 1) {
                1.0
            } else {
                49.0
            };
        self.spots.iter().any(|spot| {
            spot.gain(
                variable,
                &spot.after_adding(&Variable::byte(address, 1), nudge),
            ) != 0.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::curl;

    #[test]
    fn a_drop_at_the_take_off_is_a_curl_and_a_first_tick_that_stands_still_is_none() {
        assert_eq!(curl(&[0.0, -5.0, 6.5], &[0.0, 6.5, 6.25], 6, || false), 5);
        assert_eq!(curl(&[0.0, 1.5, 6.25], &[0.0, 6.25, 6.0], 13, || false), 5);
        assert_eq!(curl(&[0.0, 0.0, 4.0], &[0.0, 4.0, 3.75], 4, || true), 0);
        assert_eq!(curl(&[0.0, 0.0, 3.75], &[0.0, 4.0, 3.75], 8, || true), 4);
        assert_eq!(curl(&[0.0, 0.0, 3.75], &[0.0, 4.0, 3.75], 8, || false), 0);
    }
}
