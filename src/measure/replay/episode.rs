//! An *episode* is a script as the game played it on open, level ground.

use std::cell::OnceCell;

use crate::explore::terrain::{Place, Site};
use crate::machine::Buttons;
use crate::measure::Session;
use crate::measure::belt::Belt;
use crate::measure::ground::spare_button;
use crate::model::{Body, Controls, Model, MotionMatch};
use crate::observe::probe::Probe;

/// The player is kept within this many pixels of a place, which the next places on either side show to be open.
const REACH: f64 = 14.0;
/// Two places may both meet the same kind of obstacle, and a third seldom does.
const STAGES: usize = 3;
/// A wall or an enemy takes up to this many ticks to part two episodes.
const PARTING_TICKS: usize = 4;

/// Pixels from where the player stood.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone)]
pub(super) struct Episode {
    /// Each tick's controls, and where it left the player.
    pub ticks: Vec<(Controls, Point)>,
}

impl Episode {
    /// The model's distance from the game after each tick.
    fn gaps(&self, model: &Model) -> impl Iterator<Item = Point> {
        let mut body = Body::new(model);
        self.ticks.iter().map(move |&(controls, game)| {
            body.tick(controls);
            Point { x: (body.mover.x - game.x).abs(), y: (f64::from(body.height()) - game.y).abs() }
        })
    }

    pub(super) fn matches(&self, model: &Model) -> Vec<bool> {
        self.gaps(model).map(|gap| gap.x.max(gap.y) <= MotionMatch::PIXELS).collect()
    }

    /// The widest gap in x. An episode that ends in the air can show only that it is too wide.
    pub(super) fn gap_to_the_landing(&self, model: &Model) -> Option<f64> {
        let peak = (0..self.ticks.len()).max_by(|&a, &b| self.ticks[a].1.y.total_cmp(&self.ticks[b].1.y))?;
        let has_jumped = self.ticks[peak].1.y > MotionMatch::PIXELS;
        let landing = (peak..self.ticks.len()).find(|&tick| has_jumped && self.ticks[tick].1.y <= 1.0);
        let gaps = self.gaps(model).take(landing.map_or(usize::MAX, |tick| tick + 1));
        Some(gaps.map(|gap| gap.x).fold(0.0, f64::max)).filter(|&gap| landing.is_some() || gap > MotionMatch::PIXELS)
    }

    /// As far as `other` bears it out.
    fn beside(&self, other: &Episode, slack: f64) -> Episode {
        let is_near = |((_, a), (_, b)): &(&(_, Point), &(_, Point))| (a.x - b.x).abs().max((a.y - b.y).abs()) <= slack;
        let agreed = self.ticks.iter().zip(&other.ticks).take_while(is_near).count();
        let parted = agreed < self.ticks.len().min(other.ticks.len());
        Episode { ticks: self.ticks[..agreed.saturating_sub(if parted { PARTING_TICKS } else { 0 })].to_vec() }
    }
}

/// A *stage* is a place with level ground and clear air on either side.
pub(super) struct Stages<'a> {
    session: &'a Session<'a>,
    /// Each with the least and the greatest x of its room.
    places: Vec<(&'a Probe, (f64, f64))>,
    /// The first from a later frame, where there are too few.
    later: OnceCell<Option<Probe>>,
}

impl<'a> Stages<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> Option<Stages<'a>> {
        let (terrain, is_writable) = (session.terrain(), session.home.subject.x.position.is_some());
        let stage = |place: &'a Place| {
            let here = place.probe.now();
            let is_level = |y: f64| (y - here.y).abs() < session.home.subject.y_slack();
            let ends = terrain.walks.iter().map(|walk| (walk.log()[0], walk.log()[walk.free]));
            let spans = ends.filter(|(from, _)| is_level(from.y)).map(|(a, b)| (a.x.min(b.x), a.x.max(b.x)));
            let (low, high) = spans
                .filter(|(low, high)| (low - 1.0..=high + 1.0).contains(&here.x))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            let is_low_nearby = terrain.places.iter().any(|other| {
                other.is_low && is_level(other.probe.now().y) && (other.probe.now().x - here.x).abs() < 2.5 * REACH
            });
            let room = (here.x - low).min(high - here.x).min(if is_writable { 2.0 * REACH } else { f64::MAX });
            // Clear of a wall or a ledge by as much as the ground allows.
            let reach = if is_writable { REACH.min(room * 0.75) } else { room };
            let is_usual = (place.jump.peak() - session.standing.peak()).abs() <= 1;
            (is_usual && reach >= REACH / 3.0).then_some((
                !is_low_nearby,
                room,
                &place.probe,
                (here.x - reach, here.x + reach),
            ))
        };
        let mut found: Vec<_> = terrain.places.iter().filter_map(stage).collect();
        found.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let places: Vec<_> = found.into_iter().take(STAGES).map(|(.., probe, room)| (probe, room)).collect();
        (!places.is_empty()).then(|| Stages { session, places, later: OnceCell::new() })
    }

    /// How far x may be from the truth: whole pixels hide a fraction, and sprites shift with the pose.
    pub(super) fn blur(&self) -> f64 {
        let x = &self.session.home.subject.x;
        match &x.position {
            Some(_) if x.is_fine() => 0.0,
            Some(_) => 1.0,
            None => 2.0,
        }
    }

    /// The script as far as two stages agree on it. One stage will do if `model` keeps within `tolerance` of it, since
    /// nothing in the way does that by chance.
    pub(super) fn witness(&self, script: &[Controls], model: &Model, tolerance: f64) -> Option<Episode> {
        let slack = self.session.home.subject.y_slack().max(self.blur() + 0.5);
        let later = || Some((self.later.get_or_init(|| self.places[0].0.later()).as_ref()?, self.places[0].1));
        let stages = self.places.iter().copied().chain(std::iter::once_with(later).flatten()).take(STAGES);
        let (mut seen, mut best) = (Vec::<Episode>::new(), None::<Episode>);
        for (from, room) in stages.take_while(|_| self.session.has_frames().is_ok()) {
            let episode = self.play(from, room, script);
            let is_whole = episode.ticks.len() == script.len();
            if is_whole && episode.gaps(model).all(|gap| gap.x <= tolerance && gap.y <= MotionMatch::PIXELS) {
                return Some(episode);
            }
            let agreed = seen.iter().map(|other| other.beside(&episode, slack));
            best = best.into_iter().chain(agreed).max_by_key(|agreed| agreed.ticks.len());
            if best.as_ref().is_some_and(|best| best.ticks.len() == script.len()) {
                break;
            }
            seen.push(episode);
        }
        best
    }

    fn play(&self, from: &Probe, room: (f64, f64), script: &[Controls]) -> Episode {
        let (mut belt, start, subject) = (Belt::new(from, room), from.now(), &from.subject);
        let run = spare_button(self.session).unwrap_or_default();
        let play = |&controls: &Controls| {
            let Controls { jump, direction, crouch, .. } = controls;
            let way = Buttons::RIGHT.when(direction > 0).and(Buttons::LEFT.when(direction < 0));
            let now = belt
                .tick(way.and(subject.button.when(jump)).and(run.when(controls.run)).and(Buttons::DOWN.when(crouch)))?;
            let point = Point { x: now.x - start.x, y: now.y.floor() - start.y.floor() };
            (point.y >= -4.0 * subject.y_slack()).then_some((controls, point))
        };
        Episode { ticks: script.iter().map_while(play).collect() }
    }
}
