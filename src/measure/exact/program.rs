//! The jump as a program, in the game's own arithmetic.
//!
//! Many ticks are recorded, and only a few traced. Each traced tick shows one way to compute a result and the branches
//! that led there. A *tree* of those branches picks the right way for every recorded tick. The move's tree comes
//! first; each variable that it reads gets a tree of its own, until none is left. A branch that only tests the level
//! never changes a result in open air, so it is never picked.

mod emit;
mod ticks;
mod tree;

use super::states::{Id, States};
use crate::model::{Model, Wait};
use std::collections::{BTreeMap, BTreeSet};

use crate::measure::Gap;
use crate::model::Program;
use crate::observe::code::terms::Input;
use ticks::{Target, Ticks};
use tree::{Grower, Tree};

/// The jumps that have been read need 8 bytes at most. A slice with more has strayed into the rest of the game.
const MOST_VARIABLES: usize = 16;

/// The program has to explain each of the graph's ticks, and the `misses` of an earlier one.
pub(super) fn learn(states: &States, misses: &[Id]) -> Result<Model, Gap> {
    let mut ticks = Ticks::new(states, misses)?;
    let mut grower = Grower::default();
    // The position is a last resort, since most branches on it are about the level or the picture.
    for mut banned in [BTreeSet::from([Input::Position]), BTreeSet::new()] {
        // A variable may turn out to follow no rule, as a random number does, and is then done without.
        while banned.len() < MOST_VARIABLES {
            match trees(&mut ticks, &mut grower, &banned) {
                Ok(trees) => return model(states, emit::program(&ticks, &trees)),
                Err(Target::Next(input @ Input::Byte(_))) if !banned.contains(&input) => {
                    banned.insert(input);
                }
                Err(_) => break,
            }
        }
    }
    Err("no short rule fits, and the jump's code depends on more than the player and the button")
}

/// `inputs` say what each of the program's variables is in the game.
fn model(states: &States, (program, inputs): (Program, Vec<Input>)) -> Result<Model, Gap> {
    program
        .check()
        .map_err(|_| "the jump's code is too large to restate")?;
    let tree = &states.tree;
    let wait = |wait: usize| {
        let byte = |address| tree.memory.byte(tree.roots[&wait], address);
        let variables = inputs
            .iter()
            .map(|&input| ticks::read(&tree.home.subject, input, byte));
        Wait {
            variables: variables.collect(),
            ..Wait::default()
        }
    };
    Ok(Model {
        waits: (0..states.period()).map(wait).collect(),
        ..Model::of_program("", 1.0, program)
    })
}

/// A tree for the move and for each variable that it needs, or else the first result that has none.
fn trees(
    ticks: &mut Ticks,
    grower: &mut Grower,
    banned: &BTreeSet<Input>,
) -> Result<BTreeMap<Target, Tree>, Target> {
    let (mut trees, mut known) = (
        BTreeMap::new(),
        BTreeSet::from([Input::Button, Input::OnFloor, Input::Speed, Input::NewSpeed]),
    );
    let mut pending = std::collections::VecDeque::from([(Target::Move, Target::Move)]);
    while let Some((target, cause)) = pending.pop_front() {
        if trees.contains_key(&target) {
            continue;
        } else if trees.len() > MOST_VARIABLES {
            return Err(cause);
        }
        let tree = grower
            .grow(ticks, target, &mut known, banned)
            .ok_or(target)?;
        let read = tree
            .terms()
            .into_iter()
            .flat_map(|term| ticks.terms.inputs(term))
            .map(|input| {
                if input == Input::NewSpeed {
                    Input::Speed
                } else {
                    input
                }
            });
        // What a byte needs is its fault, and what the move or the speed needs is its own.
        let blame = |input| {
            if matches!(cause, Target::Next(Input::Byte(_))) {
                cause
            } else {
                Target::Next(input)
            }
        };
        pending.extend(
            read.filter(|input| matches!(input, Input::Speed | Input::Byte(_)))
                .map(|input| (Target::Next(input), blame(input))),
        );
        trees.insert(target, tree);
    }
    Ok(trees)
}
