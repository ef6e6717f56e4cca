//! The player's x and its speed in RAM, told from their copies by writing to each.

use crate::machine::Buttons;
use crate::model;
use crate::observe::probe::{HEADINGS, Pawn, Senses};
use crate::observe::ram::{Variable, Walks};

/// Ticks of walking that are filmed. The shorter is for a player who soon meets an enemy or leaves the room.
const WALK_TICKS: [usize; 2] = [36, 16];
const SKID_TICKS: usize = 10;
/// A player who gets no further than this isn't walking.
const SHORTEST_WALK: f64 = 6.0;
/// Copies of a position are many: one for each sprite, at least.
const MOST_PROOFS: usize = 30;
/// Ticks that a write gets to show, and to last.
const PROOF_TICKS: usize = 6;
/// A shift that no pose makes, and that fits between most walls.
const SHIFT: f64 = 5.0;
/// A speed that one signed byte of 64ths holds.
const PUSH: f64 = 1.5;
/// Speeds with the same whole pixels, either way round.
const FRACTIONS_APART: (f64, f64) = (1.0625, 1.9375);

/// The position and the speed. `senses` has neither yet, so its pawns follow sprites.
pub(super) fn find(senses: &Senses) -> (Option<Variable>, Option<Variable>) {
    let home = Pawn::new(senses);
    let found = WALK_TICKS.into_iter().find_map(|ticks| {
        let (walks, seen) = film(&home, ticks);
        let far_enough = |seen: &&Vec<f64>| seen.iter().any(|x| x.abs() >= SHORTEST_WALK);
        let candidates =
            seen.iter().filter(far_enough).flat_map(|seen| walks.positions(seen).into_iter().take(MOST_PROOFS));
        let loose =
            || seen.iter().filter(far_enough).flat_map(|seen| walks.bytes_like(seen).into_iter().take(2 * MOST_PROOFS));
        let whole = candidates
            .chain(std::iter::once_with(loose).flatten())
            .find_map(|candidate| with_carry(&home, &walks, candidate))?;
        let finer =
            walks.with_fractions(&whole).into_iter().take(MOST_PROOFS).find(|finer| is_one_number(&home, finer));
        let position = finer.unwrap_or(whole);
        let speed = walks.speeds(&position).into_iter().take(MOST_PROOFS).find(|speed| pushes(&home, &position, speed));
        Some((position, speed))
    });
    found.map_or((None, None), |(position, speed)| (Some(position), speed))
}

/// Walks and steered jumps each way, with the sprites' x in the world and on the screen.
fn film(home: &Pawn, ticks: usize) -> (Walks, [Vec<f64>; 2]) {
    let (mut walks, mut world, mut screen) = (Vec::new(), Vec::new(), Vec::new());
    for (heading, jump) in [Buttons::NONE, home.senses.button].into_iter().flat_map(|jump| HEADINGS.map(|h| (h, jump)))
    {
        let (mut pawn, mut rows) = (home.clone(), Vec::new());
        for tick in 0..ticks + SKID_TICKS {
            rows.push(Walks::row(&pawn.console));
            // What a tick shows is the state before it.
            world.push(pawn.tick(heading.button().and(jump).when(tick < ticks)).x);
            screen.extend(pawn.screen_x().zip(home.screen_x()).map(|(now, start)| now - start));
            if pawn.lost {
                break;
            }
        }
        walks.push(rows);
    }
    (Walks::new(&walks), [world, screen])
}

/// The candidate if it moves the player, with the byte that takes its carry if it is only a few pixels wide.
fn with_carry(home: &Pawn, walks: &Walks, candidate: Variable) -> Option<Variable> {
    let shifts = |variable: &Variable, pixels: f64| {
        let (mut moved, mut untouched) = (home.clone(), home.clone());
        moved.add(variable, pixels);
        moved.hold(Buttons::NONE, PROOF_TICKS);
        untouched.hold(Buttons::NONE, PROOF_TICKS);
        let kept = variable.between(variable.raw(&untouched.console), variable.raw(&moved.console));
        (moved.now().x - untouched.now().x - pixels).abs() <= 1.0 && (kept - pixels).abs() < 1.0
    };
    [SHIFT, -SHIFT].into_iter().find(|&pixels| shifts(&candidate, pixels))?;
    if candidate.bytes.len() > 1 || candidate.units == 1 {
        return Some(candidate);
    }
    let round = 256.0 * candidate.grain();
    let mut wider = walks.with_carries(&candidate).into_iter().take(MOST_PROOFS);
    Some(wider.find(|wider| shifts(wider, round) || shifts(wider, -round)).unwrap_or(candidate))
}

/// Half a pixel added to a walking player stays half a pixel only if the fraction carries into the whole.
fn is_one_number(home: &Pawn, position: &Variable) -> bool {
    const HALF: f64 = 0.5;
    HEADINGS.into_iter().any(|heading| {
        let mut untouched = home.clone();
        untouched.hold(heading.button(), PROOF_TICKS);
        let (mut moved, start) = (untouched.clone(), position.raw(&untouched.console));
        moved.add(position, HALF);
        let stays = (0..2 * PROOF_TICKS).all(|_| {
            moved.tick(heading.button());
            untouched.tick(heading.button());
            position.between(position.raw(&untouched.console), position.raw(&moved.console)) == HALF
        });
        stays && position.between(start, position.raw(&untouched.console)).abs() >= 2.0
    })
}

/// A speed written to a player at rest, on the ground or in the air, moves them that way and never the other.
fn pushes(home: &Pawn, position: &Variable, speed: &Variable) -> bool {
    let mut aloft = home.clone();
    aloft.hold(home.senses.button, home.senses.player.held.takeoff + 2);
    [home, &aloft].into_iter().any(|start| {
        let gains = |push: f64| {
            HEADINGS.map(|heading| {
                let mut pawn = start.clone();
                pawn.add(speed, heading.sign() * push);
                pawn.hold(Buttons::NONE, PROOF_TICKS / 2);
                heading.sign() * position.between(position.raw(&start.console), position.raw(&pawn.console))
            })
        };
        let (gained, furthest) = (gains(PUSH), PUSH * PROOF_TICKS as f64);
        let moves = gained.iter().all(|gain| (0.0..=furthest).contains(gain)) && gained.iter().any(|&gain| gain >= 1.0);
        // Any quiet byte would pass for the lower of two, unless it has to matter.
        moves && (speed.bytes.len() == 1 || gains(FRACTIONS_APART.0) != gains(FRACTIONS_APART.1))
    })
}

pub(super) fn describe(senses: &Senses) -> Vec<model::Variable> {
    let describe = |(name, variable): (&str, &Option<Variable>)| {
        let variable = variable.as_ref()?;
        let positive = if variable.sign > 0 { "right" } else { "left" }.into();
        Some(model::Variable { positive, ..variable.describe(name) })
    };
    [("x", &senses.x), ("x_speed", &senses.x_speed)].into_iter().filter_map(describe).collect()
}
