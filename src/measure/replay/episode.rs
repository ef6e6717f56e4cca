//! An *episode* is a script as the game played it on open, level ground.

use crate::explore::site::Site;
use crate::observe::log::Log;
use crate::support::lanes;

use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::measure::Session;
use crate::measure::belt::Belt;
use crate::measure::ground::{spare_button, steps};
use crate::measure::paces::running_sums;
use crate::model::arcs::{BLOCK, SAME_PEAK};
use crate::model::{Body, Controls, Model, MotionMatch};
use crate::observe::log::{Heading, Tick};
use crate::observe::probe::{Probe, Subject};

/// The player is kept within this many pixels of a place, which the next places on either side show to be open.
const REACH: f64 = 14.0;
/// No speed is this far, in pixels a tick, from those of the ticks on both sides of it.
const STROKE: f64 = 5.0;
/// A move that is this near to whole pixels more than its neighbours has had them added.
const WHOLE: f64 = 0.15;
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
            Point {
                x: (body.x() - game.x).abs(),
                y: (f64::from(body.height()) - game.y).abs(),
            }
        })
    }

    pub(super) fn matches(&self, model: &Model) -> Vec<bool> {
        self.gaps(model)
            .map(|gap| gap.x.max(gap.y) <= MotionMatch::PIXELS)
            .collect()
    }

    /// The widest gap in x. An episode that ends in the air can show only that it is too wide.
    pub(super) fn gap_to_the_landing(&self, model: &Model) -> Option<f64> {
        let peak = (0..self.ticks.len())
            .max_by(|&a, &b| self.ticks[a].1.y.total_cmp(&self.ticks[b].1.y))?;
        let has_jumped = self.ticks[peak].1.y > MotionMatch::PIXELS;
        let landing =
            (peak..self.ticks.len()).find(|&tick| has_jumped && self.ticks[tick].1.y <= 1.0);
        let gaps = self
            .gaps(model)
            .take(landing.map_or(usize::MAX, |tick| tick + 1));
        Some(gaps.map(|gap| gap.x).fold(0.0, f64::max))
            .filter(|&gap| landing.is_some() || gap > MotionMatch::PIXELS)
    }

    /// As far as `other` bears it out.
    fn beside(&self, other: &Episode, slack: f64) -> Episode {
        let is_near = |((_, a), (_, b)): &(&(_, Point), &(_, Point))| {
            (a.x - b.x).abs().max((a.y - b.y).abs()) <= slack
        };
        let agreed = self
            .ticks
            .iter()
            .zip(&other.ticks)
            .take_while(is_near)
            .count();
        let parted = agreed < self.ticks.len().min(other.ticks.len());
        Episode {
            ticks: self.ticks[..agreed.saturating_sub(if parted { PARTING_TICKS } else { 0 })]
                .to_vec(),
        }
    }
}

/// A place with level ground and clear air on either side.
struct Arena {
    probe: Probe,
    /// The least and the greatest x that the player may have.
    room: (f64, f64),
}

pub(super) struct Arenas<'a> {
    session: &'a Session<'a>,
    /// Those that served last come first.
    arenas: Vec<Arena>,
}

impl Arena {
    /// With its merit: no ceiling is near, and the ground goes on this far.
    fn at(session: &Session, probe: &Probe) -> Option<((bool, f64), Arena)> {
        let (terrain, here, is_writable) = (
            session.terrain(),
            probe.now(),
            probe.subject.x.position.is_some(),
        );
        let is_level = |y: f64| (y - here.y).abs() < probe.log.slack();
        let ends = terrain
            .walks
            .iter()
            .map(|walk| (walk.log()[0], walk.log()[walk.free]));
        let spans = ends
            .filter(|(from, _)| is_level(from.y))
            .map(|(a, b)| (a.x.min(b.x), a.x.max(b.x)));
        let (low, high) = spans
            .filter(|(low, high)| (low - 1.0..=high + 1.0).contains(&here.x))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let is_low_nearby = terrain.places.iter().any(|other| {
            other.is_low
                && is_level(other.probe.now().y)
                && (other.probe.now().x - here.x).abs() < REACH + f64::from(BLOCK)
        });
        let room =
            (here.x - low)
                .min(high - here.x)
                .min(if is_writable { 2.0 * REACH } else { f64::MAX });
        // Clear of a wall or a ledge by as much again.
        let reach = if is_writable { room / 2.0 } else { room };
        let arena = Arena {
            probe: probe.mark(),
            room: (here.x - reach, here.x + reach),
        };
        (reach >= REACH / 4.0).then_some(((!is_low_nearby, room), arena))
    }

    /// The standing jump is the usual one, and lands where it began.
    fn is_open(&self, session: &Session) -> bool {
        Leap::new(&self.probe, Buttons::NONE, Until::Landing).is_some_and(|leap| {
            (leap.peak() - session.standing.peak()).abs() <= SAME_PEAK && leap.back_down().is_some()
        })
    }
}

impl<'a> Arenas<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> Arenas<'a> {
        let terrain = session.terrain();
        let places = terrain.places.iter().filter(|place| !place.is_low);
        let mut found: Vec<_> = places
            .filter_map(|place| Arena::at(session, &place.probe))
            .collect();
        found.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let middles = terrain.runways().into_iter().filter_map(|walk| {
            let middle =
                (0..=walk.free).find(|&tick| walk.gain(tick) >= walk.gain(walk.free) * 0.4)?;
            Arena::at(session, &walk.after(middle).at_rest()?)
        });
        let candidates = found.into_iter().chain(middles).map(|(_, arena)| arena);
        let mut arenas = Vec::<Arena>::new();
        for arena in candidates.take_while(|_| session.has_frames().is_ok()) {
            // Neighbours would meet the same obstacle.
            let is_apart = |other: &Arena| {
                let (a, b) = (arena.probe.now(), other.probe.now());
                (a.x - b.x).abs().max((a.y - b.y).abs()) > REACH
            };
            if arenas.iter().all(is_apart) && arena.is_open(session) {
                arenas.push(arena);
            }
            if arenas.len() == session.effort.tries {
                break;
            }
        }
        // A later frame tells an enemy from the rule, but not a wall, so it is the last resort.
        if let [only] = &arenas[..] {
            let later = only.probe.later().map(|probe| Arena {
                probe,
                room: only.room,
            });
            arenas.extend(later);
        }
        Arenas { session, arenas }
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

    /// The script as far as two arenas agree on it.
    pub(super) fn witness(&mut self, script: &[Controls]) -> Option<Episode> {
        let slack = self.session.home.log.slack().max(self.blur());
        self.session.has_frames().ok()?;
        let mut seen = Vec::<Episode>::new();
        let mut best: Option<(Episode, [usize; 2])> = None;
        let is_whole = |(best, _): &(Episode, _)| best.ticks.len() == script.len();
        for (at, episode) in
            lanes::ahead(&self.arenas, |arena| self.play(arena, script)).enumerate()
        {
            let agreed = seen
                .iter()
                .enumerate()
                .map(|(other, seen)| (seen.beside(&episode, slack), [other, at]));
            best = best
                .into_iter()
                .chain(agreed)
                .max_by_key(|(episode, _)| episode.ticks.len());
            if best.as_ref().is_some_and(is_whole) || self.session.has_frames().is_err() {
                break;
            }
            seen.push(episode);
        }
        if let Some(&(_, [first, second])) = best.as_ref().filter(|best| is_whole(best)) {
            self.arenas[..=first].rotate_right(1);
            self.arenas[1..=second].rotate_right(1);
        }
        best.map(|(episode, _)| episode)
    }

    fn play(&self, arena: &Arena, script: &[Controls]) -> Episode {
        let (mut belt, subject) = (Belt::new(&arena.probe, arena.room), &arena.probe.subject);
        let (run, floor) = (
            spare_button(self.session).unwrap_or_default(),
            arena.probe.now().y.floor(),
        );
        let buttons = |controls: &Controls| {
            let way = Buttons::RIGHT
                .when(controls.direction > 0)
                .and(Buttons::LEFT.when(controls.direction < 0));
            way.and(subject.button.when(controls.jump))
                .and(run.when(controls.run))
                .and(Buttons::DOWN.when(controls.crouch))
        };
        let is_up = |tick: Tick| tick.y - floor >= -2.0 * subject.y.resolution().slack();
        let played = script
            .iter()
            .take_while(|controls| belt.tick(buttons(controls)).is_some_and(is_up))
            .count();
        // A tick may move the player in a later frame than its first.
        belt.probe.finish_tick();
        let log = &belt.probe.log[..=played];
        let end = if played < script.len() {
            played.saturating_sub(PARTING_TICKS)
        } else {
            played
        };
        let points = running_sums(&true_steps(subject, log))
            .into_iter()
            .zip(log)
            .skip(1);
        let points = points.map(|(x, tick)| Point {
            x,
            y: tick.y.floor() - floor,
        });
        Episode {
            ticks: script
                .iter()
                .copied()
                .zip(points)
                .take(perch(&belt.probe.log).unwrap_or(end).min(end))
                .collect(),
        }
    }
}

/// The ticks before a fall ends on a platform above the start.
fn perch(log: &Log) -> Option<usize> {
    let is_up = |&tick: &usize| log[tick].y > log[0].y && log.has_left_the_level(tick);
    let mut from = 0;
    while let Some(aloft) = (from..log.len()).find(is_up) {
        let landing = log.landing(aloft)?;
        if is_up(&landing) && log.is_level(landing..log.len().min(landing + PARTING_TICKS)) {
            return Some(landing.saturating_sub(2));
        }
        from = landing + 1;
    }
    None
}

/// Each tick's move, less what only seems to be one.
fn true_steps(subject: &Subject, log: &[Tick]) -> Vec<f64> {
    let mut steps = steps(subject, log, Heading::Right).0;
    // Where x is a place on the screen, a scroll takes whole pixels back from it.
    if subject.x.speed.is_some() && subject.x.is_fine() && subject.x.camera.is_none() {
        for (step, tick) in steps.iter_mut().zip(&log[1..]) {
            let is_scrolled = step.fract() != 0.0 && (tick.pace - *step).fract() == 0.0;
            *step = if is_scrolled && tick.pace != 0.0 {
                tick.pace
            } else {
                *step
            };
        }
    }
    // A turn or a pose shifts a sprite at a stroke, and a scroll may be counted on top of the move that it follows.
    for at in 0..steps.len().saturating_sub(1) {
        let around = [
            at.checked_sub(1).map_or(0.0, |before| steps[before]),
            steps[at + 1],
        ];
        let [mean, before, after] =
            [around[0].midpoint(around[1]), around[0], around[1]].map(|other| steps[at] - other);
        let whole = [mean, before, after]
            .into_iter()
            .find(|excess| (excess - excess.round()).abs() < WHOLE);
        let whole = whole.filter(|_| subject.x.is_fine() && !around.contains(&0.0));
        let (excess, least) = whole.map_or((mean, STROKE), |excess| (excess, 0.5));
        if [before, after]
            .iter()
            .all(|other| excess.signum() * other > least)
        {
            steps[at] -= excess.round();
        }
    }
    steps
}
