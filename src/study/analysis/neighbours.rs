//! Which jumps are most like each one.

use serde::Serialize;

use super::Game;
use super::points::Points;
use crate::support::parallel;

const NEIGHBOURS: usize = 3;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Neighbour {
    pub name: String,
    #[serde(skip)]
    pub row: usize,
    /// Between standardised features, so in standard deviations.
    pub distance: f64,
}

pub(super) fn fill(games: &mut [Game], standardised: &Points) {
    let found = parallel::map(&Vec::from_iter(0..games.len()), |&index| {
        let nearest = |admit: &dyn Fn(usize) -> bool| {
            let named = |(other, distance): (usize, f64)| {
                let Game { name, row, .. } = &games[other];
                Neighbour { name: name.clone(), row: *row, distance }
            };
            standardised.nearest(index, NEIGHBOURS, admit).into_iter().map(named).collect()
        };
        (nearest(&|_| true), nearest(&|other| games[other].table != games[index].table))
    });
    for (game, found) in games.iter_mut().zip(found) {
        (game.neighbours, game.neighbours_in_other_tables) = found;
    }
}
