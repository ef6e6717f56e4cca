//! Jumping in several places. A ceiling silently shortens a jump, so one place proves nothing.

use std::cmp::Reverse;

use super::motion::WIDEST_DRIFT;
use super::site::LATER;
use super::{Move, SafeState, gravity};
use crate::machine::{Buttons, Console, Frame, Input};
use crate::model::arcs::{
    BLOCK, JumpArc, MIN_RISE, POSE_SLACK, SAME_PEAK, TILE, rising_steps, stops_abruptly,
};
use crate::observe::log::{HEADINGS, Heading};
use crate::observe::player::{self, Player};
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis, Coordinate};
use crate::observe::stage::Stage;
use crate::support::lanes;

/// A player slides or falls for a while after a walk.
pub(super) const SETTLE_FRAMES: usize = 30;
const SETTLE_TRIES: usize = 3;

/// Walks tried: at least the first number, and up to the second while there is doubt.
const BRIEF: (usize, usize) = (2, 28);
const THOROUGH: (usize, usize) = (8, 40);
/// Walks tried where the player doesn't seem to walk at all.
const HEMMED_IN: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Separate places agree, and none gave a higher jump.
    Agreed,
    /// No second place could be reached, but nothing is in the jump's way.
    Unobstructed,
    /// No second place could be reached, and something may be.
    Alone,
    /// Places agree, but on a rise that something stops.
    Abrupt,
    /// Places disagree.
    Disputed,
}

struct Surveyed {
    console: Console,
    /// In the world, as far as the scroll tells.
    at: (u8, u8),
    peak: i32,
    air_frames: usize,
    level: i32,
    takeoff: usize,
    /// The heights of the first few frames in the air, which no ceiling has touched yet.
    onset: Vec<i32>,
    /// Something stops the rise, by a treadmill or else by the look of it.
    abrupt: bool,
    /// A treadmill has shown that nothing does, or where there is none, the rise has come to rest by itself.
    is_free: bool,
    /// Something other than the jump lifted the player.
    helped: bool,
    /// The player flickers, as while invulnerable.
    flickers: bool,
    walks_tried: usize,
}

impl Surveyed {
    fn new(stage: &Stage, player: &Player, y: &Coordinate) -> Surveyed {
        let rise =
            gravity::rise(&Probe::new(stage, player).knowing(|subject| subject.y = y.clone()));
        let rect = player.rect();
        let scroll =
            stage.console.frame().scroll[Frame::band_at(rect.bottom - 1)].unwrap_or_default();
        let arc = &player.held;
        Surveyed {
            console: stage.origin.clone(),
            at: (
                scroll.x.wrapping_add(((rect.left + rect.right) / 2) as u8),
                scroll.y.wrapping_add(rect.bottom as u8),
            ),
            peak: rise.as_ref().map_or(arc.peak(), |rise| rise.peak),
            air_frames: arc.air_frames(),
            level: arc.level(),
            takeoff: arc.takeoff,
            onset: arc
                .airborne()
                .map(|(_, height)| height)
                .take(player::TAP)
                .collect(),
            abrupt: rise
                .as_ref()
                .map_or_else(|| stops_abruptly(arc.rise()), |rise| !rise.is_free),
            is_free: rise
                .as_ref()
                .map_or_else(|| comes_to_rest(arc), |rise| rise.is_free),
            // Poses make the sprites' heights wobble.
            helped: match rise.filter(|rise| rise.is_free && rise.peak >= arc.peak() - POSE_SLACK) {
                Some(rise) => is_kicked(&rise.arc) || rise.peak - arc.level() < MIN_RISE,
                None => is_kicked(arc) || arc.peak() - arc.level() < MIN_RISE,
            },
            flickers: arc.heights.contains(&None),
            walks_tried: 0,
        }
    }

    fn distance(&self, other: &Surveyed) -> i32 {
        let gap = |a: u8, b: u8| i32::from(a.wrapping_sub(b) as i8).abs();
        gap(self.at.0, other.at.0).max(gap(self.at.1, other.at.1))
    }

    fn agrees(&self, other: &Surveyed) -> bool {
        (self.peak - other.peak).abs() <= SAME_PEAK
    }

    /// A ceiling or a spring is still there a little later, but an opponent's blow isn't.
    fn repeats(&self, safe: &SafeState) -> bool {
        let later = Move::new(Buttons::NONE, 0, LATER);
        visit(self.console.clone(), &[later], safe).is_some_and(|again| again.agrees(self))
    }

    fn begins_as(&self, other: &Surveyed) -> bool {
        self.onset
            .iter()
            .zip(&other.onset)
            .all(|(a, b)| (a - b).abs() < MIN_RISE)
    }

    /// Where obstacles come to the player, one spot can give a jump that lands on one and a jump that doesn't.
    fn is_same_as(&self, other: &Surveyed) -> bool {
        self.distance(other) < TILE / 2 && self.agrees(other) && self.level == other.level
    }
}

/// The rise slows briskly to a pixel a frame and then lingers, so a ceiling could have taken almost nothing off it.
fn comes_to_rest(arc: &JumpArc) -> bool {
    let (steps, (top, leaves_top)) = (rising_steps(arc.rise()), arc.plateau());
    let slows = steps.windows(2).all(|pair| pair[1] <= pair[0] + 1);
    let is_brisk = steps
        .first()
        .is_some_and(|&first| first as usize * player::TAP >= top - arc.takeoff);
    slows && is_brisk && steps.ends_with(&[1, 1]) && leaves_top >= top + 2 && arc.level() == 0
}

/// An enemy or a spring speeds up a rise that had already slowed, or restarts one that had ended.
fn is_kicked(arc: &JumpArc) -> bool {
    let steps = rising_steps(arc.rise());
    let (mut fastest, mut slowest_since) = (0, 0);
    let speeds_up = steps.iter().any(|&step| {
        let kicked = fastest - slowest_since >= 2 && step - slowest_since >= MIN_RISE;
        (fastest, slowest_since) = if step > fastest {
            (step, step)
        } else {
            (fastest, slowest_since.min(step))
        };
        kicked
    });
    let mut highest = 0;
    speeds_up
        || arc
            .airborne()
            .take_while(|&(frame, _)| frame < arc.plateau().0)
            .any(|(_, height)| {
                highest = highest.max(height);
                highest - height >= MIN_RISE
            })
}

/// The ways to leave a place, in the order tried: walks, then jumps over what blocks a walk. Each part lasts for some
/// frames, with the jump button down or up.
const WALKS: [&[(usize, bool)]; 7] = [
    &[(24, false)],
    &[(64, false)],
    &[(36, true), (16, false)],
    &[(14, true), (8, false)],
    &[(12, false)],
    &[(130, false)],
    &[(40, false), (40, true), (30, false)],
];

/// The place at the end of a walk, once the player is at rest there.
fn visit(mut console: Console, moves: &[Move], safe: &SafeState) -> Option<Surveyed> {
    let like = &safe.player;
    moves.iter().for_each(|step| step.play(&mut console));
    for _ in 0..SETTLE_TRIES {
        console.hold(Buttons::NONE, SETTLE_FRAMES);
        match player::find_again(console.clone(), like) {
            // A player who is still sliding might get a running jump.
            Some((stage, player)) if player.standing && (like.sliding || !player.sliding) => {
                let straight = player.drift <= WIDEST_DRIFT
                    && player.held.takeoff <= like.held.takeoff + player::TAP;
                return straight.then(|| Surveyed::new(&stage, &player, &safe.y));
            }
            _ => {}
        }
    }
    None
}

/// A place to measure from instead.
pub(super) struct Better {
    pub console: Console,
    /// Its jump is as high as the first place's, and only plainer.
    pub agrees: bool,
}

/// A better state to measure from, if there is one, and the verdict on the best.
pub(super) fn survey(safe: &SafeState, thorough: bool) -> (Option<Better>, Verdict) {
    let (fewest, most) = if thorough { THOROUGH } else { BRIEF };
    let mut places = vec![Surveyed::new(&safe.stage, &safe.player, &safe.y)];
    let is_done = |places: &[Surveyed], tried: usize| {
        let (best, verdict) = judge(places);
        // A player who is hemmed in may still get out by a jump.
        let is_hemmed_in = !safe.walks && places.len() == 1 && tried >= HEMMED_IN;
        is_hemmed_in
            || tried >= most
            || tried >= fewest && verdict == Verdict::Agreed && places[best].level == 0
    };
    let mut tried = 0;
    while !is_done(&places, tried) {
        // Look around the highest jump, since clear air is likeliest beside clear air, but spread out too.
        let highest = places.iter().map(|place| place.peak).max().unwrap_or(0);
        let open = places
            .iter_mut()
            .filter(|place| place.walks_tried < WALKS.len());
        let urge = |place: &&mut Surveyed| {
            place.walks_tried + usize::from(highest - place.peak > SAME_PEAK)
        };
        let Some(from) = open.min_by_key(urge) else {
            break;
        };
        let (console, walk) = (from.console.clone(), WALKS[from.walks_tried]);
        from.walks_tried += 1;
        let go = |heading: Heading| {
            let part = |&(frames, jumps): &(usize, bool)| {
                Move::new(
                    heading.button().and(safe.player.button.when(jumps)),
                    frames,
                    0,
                )
            };
            visit(
                console.clone(),
                &Vec::from_iter(walk.iter().map(part)),
                safe,
            )
        };
        for place in lanes::ahead(HEADINGS, go) {
            if let Some(place) = place
                && !place.helped
                && !places.iter().any(|known| known.is_same_as(&place))
                && (place.agrees(&places[judge(&places).0]) || place.repeats(safe))
            {
                places.push(place);
            }
            tried += 1;
            if is_done(&places, tried) {
                break;
            }
        }
    }
    let (best, verdict) = judge(&places);
    let better = (best != 0).then(|| Better {
        agrees: places[best].agrees(&places[0]) && !places[0].helped,
        console: places.swap_remove(best).console,
    });
    (better, verdict)
}

/// A place with open air above it, found by writing the player's x, for where no walk leads to one. The write is
/// part of the console's history.
pub(super) fn open_air(safe: &SafeState) -> Option<Console> {
    let here = Surveyed::new(&safe.stage, &safe.player, &safe.y);
    if safe.y.position.is_none() || here.is_free {
        return None;
    }
    let x = ram::find_position(&safe.probe(), Axis::X)
        .subject
        .x
        .position
        .clone()?;
    let (origin, width) = (&safe.stage.origin, safe.stage.origin.hardware.screen.0);
    let left = safe.player.rect().left;
    let shifts = (1..width / BLOCK).flat_map(|tiles| [tiles * BLOCK, -tiles * BLOCK]);
    shifts
        .filter(|shift| (0..width - BLOCK).contains(&(left + shift)))
        .find_map(|shift| {
            let (mut moved, mut console) = (origin.clone(), origin.clone());
            x.add(&mut moved, shift.into());
            for &address in x
                .bytes
                .iter()
                .filter(|&&address| moved.peek(address) != origin.peek(address))
            {
                console.play(Input {
                    write: Some((address, moved.peek(address))),
                    ..Input::default()
                });
            }
            let there = visit(console, &[], safe)?;
            (there.is_free && !there.helped && there.level == 0 && there.begins_as(&here))
                .then_some(there.console)
        })
}

/// The best place so far, by its index, and how sure that is.
fn judge(places: &[Surveyed]) -> (usize, Verdict) {
    // Places that are nearer than a block may be under the same one.
    let confirmed = |place: &&Surveyed| {
        places
            .iter()
            .any(|other| other.agrees(place) && other.distance(place) >= BLOCK)
    };
    let proven = places.iter().any(|place| place.is_free && !place.helped);
    let fair = || {
        places
            .iter()
            .filter(|place| !place.helped && (place.is_free || !proven))
    };
    let highest = fair().max_by_key(|place| place.peak).unwrap_or(&places[0]);
    let (standard, verdict) = match fair().filter(confirmed).max_by_key(|place| place.peak) {
        None if proven && fair().all(|place| place.agrees(highest)) => {
            (highest, Verdict::Unobstructed)
        }
        None if places
            .iter()
            .all(|place| place.distance(&places[0]) < BLOCK) =>
        {
            (highest, Verdict::Alone)
        }
        None => (highest, Verdict::Disputed),
        Some(agreed) if highest.peak - agreed.peak <= 2 * SAME_PEAK => {
            let free = fair().any(|place| place.agrees(agreed) && !place.abrupt);
            (
                agreed,
                if free {
                    Verdict::Agreed
                } else {
                    Verdict::Abrupt
                },
            )
        }
        // One higher jump is the only clear air if it begins as the others do, and otherwise a spring.
        // Far above rises that ended freely, it has bounced off an enemy.
        Some(agreed) => {
            let free = fair().all(|place| !place.agrees(agreed) || !place.abrupt || place.flickers);
            let bounced = free && highest.peak - agreed.peak > BLOCK;
            (
                if highest.begins_as(agreed) && !bounced {
                    highest
                } else {
                    agreed
                },
                Verdict::Disputed,
            )
        }
    };
    // An enemy can disturb a fall, so the best arc is the one that most others repeat.
    let same = |a: &Surveyed, b: &Surveyed| {
        a.agrees(b) && a.level == b.level && a.air_frames.abs_diff(b.air_frames) <= 2
    };
    let merit = |&(at, place): &(usize, &Surveyed)| {
        let repeated = places.iter().filter(|other| same(place, other)).count();
        let plain = (
            !place.helped,
            !place.abrupt,
            place.level == 0,
            Reverse(place.takeoff / player::TAP),
        );
        (
            plain,
            repeated.min(2),
            at == 0,
            !place.flickers,
            repeated,
            Reverse(place.console.age()),
        )
    };
    let best = places
        .iter()
        .enumerate()
        .filter(|(_, place)| place.agrees(standard))
        .max_by_key(merit);
    (best.map_or(0, |(at, _)| at), verdict)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::cartridge::Spec;
    use crate::machine::nes::Core;
    use crate::machine::nes::Rom;
    use crate::machine::nes::Setup;

    #[test]
    fn one_much_higher_jump_is_believed_only_over_rises_that_hit_something() {
        let rom = Rom::parse(&Spec::default().assemble()).unwrap();
        let place = |x: u8, peak: i32, abrupt: bool| Surveyed {
            console: crate::machine::nes::power_on(&rom, Setup::default(), Core::Fast).unwrap(),
            at: (x, 200),
            peak,
            air_frames: 48,
            level: 0,
            takeoff: 1,
            onset: vec![2, 3, 5, 7],
            abrupt,
            is_free: false,
            helped: false,
            flickers: false,
            walks_tried: 0,
        };
        let with = |abrupt: bool| {
            judge(&[
                place(0, 55, abrupt),
                place(40, 55, abrupt),
                place(80, 105, false),
            ])
        };
        assert_eq!(
            (with(false), with(true)),
            ((0, Verdict::Disputed), (2, Verdict::Disputed))
        );
    }
}
