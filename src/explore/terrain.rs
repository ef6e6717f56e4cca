//! The *terrain* is what one bounded search has found of the level around the safe state. Each move asks it for what it
//! needs: a run-up, a ledge, a ceiling, or the logs of play in which a spring or a slope may show.

mod search;

pub(crate) use search::explore;

use super::leap::Leap;
use super::walk::{End, LONG_WALK, Walk};
use crate::model::arcs::TILE;
use crate::observe::log::{Log, Tick};
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// Somewhere that the player arrived, and could jump.
pub(crate) struct Footing {
    pub probe: Probe,
    /// The jump there takes off as the standing one does.
    pub is_usual: bool,
}

/// Somewhere that the player stands still, and takes off as in the standing jump.
pub(crate) struct Place {
    pub probe: Probe,
    /// Up to its apex.
    pub jump: Leap,
    /// The jump there is lower than the standing jump.
    pub is_low: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Errand {
    Walk,
    Jump,
    /// Up or Down moved the player, and was held.
    Climb,
}

/// A stretch of play, which can be played again up to any tick.
pub(crate) struct Outing {
    pub errand: Errand,
    from: Probe,
    pub log: Log,
}

impl Outing {
    pub(crate) fn after(&self, ticks: usize) -> Probe {
        let mut probe = self.from.mark();
        for tick in self.log.iter().skip(1).take(ticks) {
            probe.tick(tick.buttons);
        }
        probe
    }
}

/// Nearer things come first.
#[derive(Default)]
pub(crate) struct Terrain {
    pub footings: Vec<Footing>,
    pub places: Vec<Place>,
    /// Each begins at a place.
    pub walks: Vec<Walk>,
    pub outings: Vec<Outing>,
}

impl Terrain {
    /// The walks that got anywhere, those with room to spare first.
    pub(crate) fn runways(&self) -> Vec<&Walk> {
        let mut walks: Vec<&Walk> = self
            .walks
            .iter()
            .filter(|walk| walk.gain(walk.free) >= TILE.into())
            .collect();
        walks.sort_by_key(|walk| std::cmp::Reverse(walk.free.min(LONG_WALK)));
        walks
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.walks
            .iter()
            .any(|walk| walk.gain(walk.probe.ticks()) >= TILE.into())
    }

    pub(crate) fn is_by_a_wall(&self, here: Tick) -> bool {
        let mut ends = self
            .walks
            .iter()
            .filter(|walk| walk.end == End::Wall)
            .map(|walk| walk.probe.now());
        ends.any(|end| (end.x - here.x).abs().max((end.y - here.y).abs()) < TILE.into())
    }

    /// The width or the height that the footings span, whichever is more screens. Those after a new life or a door don't count.
    pub(crate) fn screens(&self, (width, height): (i32, i32)) -> u32 {
        let span = |axis: Axis, screen: i32| {
            let footings = self
                .footings
                .iter()
                .filter(|footing| !footing.probe.strayed);
            let places = footings.map(|footing| footing.probe.now().along(axis));
            let pixels = places.clone().fold(0.0, f64::max) - places.fold(0.0, f64::min);
            (pixels / f64::from(screen)).round() as u32
        };
        span(Axis::X, width).max(span(Axis::Y, height)).max(1)
    }
}
