//! The search of the level. From each place that the player reaches, nearest first, it walks and jumps both ways and tries
//! Up and Down. It keeps the logs, and judges nothing.

use crate::observe::log::Log;
use crate::support::lanes;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Errand, Footing, Outing, Place, Terrain};
use crate::explore::leap::{Leap, Until};
use crate::explore::walk::{End, Walk};
use crate::machine::Buttons;
use crate::model::arcs::{BLOCK, MIN_RISE};
use crate::observe::log::{HEADINGS, Heading, REST_TICKS, STALL_TICKS, Tick};
use crate::observe::probe::{PATIENCE, Probe};

/// Pixels between the places where Up and Down are tried. A ladder is caught from at least this width.
const LADDER_WIDTH: i32 = 7;
/// They are tried at this many, which span some three screens.
const MOST_SPOTS: usize = 100;
/// Where Up or Down moves the player everywhere, each is followed this many times and then left alone.
const MOST_CLIMBS: usize = 6;

/// A square of the level, by its column and row.
type Cell = [i32; 2];

fn cell(tick: Tick, width: i32) -> Cell {
    [tick.x / f64::from(width), tick.y / f64::from(BLOCK)].map(|cells| cells.round() as i32)
}

/// Something to try from a spot that has been reached.
enum Task {
    /// The highest jump, steered all the way.
    Jump(Heading),
    /// Up first and then across, which reaches a ledge overhead and lands short of a long jump.
    Hop(Heading),
    Climb,
}

struct Scout<'a> {
    standing: &'a Leap,
    terrain: Terrain,
    /// Where walks and jumps have led, and nothing has been tried yet.
    arrivals: VecDeque<Probe>,
    tasks: VecDeque<(Probe, Task)>,
    /// The walks of a player who never came to rest, as on ice or a belt.
    flying_starts: Vec<Walk>,
    reached: FxHashSet<Cell>,
    rested: FxHashSet<Cell>,
    tried_climbing: FxHashSet<Cell>,
}

/// Plays for about this many `frames`, or until there is nowhere new to stand.
pub(crate) fn explore(home: &Probe, standing: &Leap, frames: u64) -> Terrain {
    let mut scout = Scout {
        standing,
        terrain: Terrain::default(),
        arrivals: VecDeque::from([home.mark()]),
        tasks: VecDeque::new(),
        flying_starts: Vec::new(),
        reached: FxHashSet::default(),
        rested: FxHashSet::default(),
        tried_climbing: FxHashSet::default(),
    };
    // Walks reach furthest for their frames, so they get half of them for as long as they lead anywhere new.
    let [mut on_visits, mut on_tasks] = [0, 0];
    let mut hops = 0;
    while on_visits + on_tasks < frames {
        let began = lanes::frames_run();
        let is_turn = on_visits <= on_tasks || scout.tasks.is_empty();
        if is_turn && let Some(arrival) = scout.arrivals.pop_front() {
            scout.visit(arrival);
            on_visits += lanes::frames_run() - began;
        } else if !scout.tasks.is_empty() {
            scout.do_tasks(
                frames - on_visits - on_tasks,
                on_visits.saturating_sub(on_tasks),
            );
            on_tasks += lanes::frames_run() - began;
        } else if let Some(place) = scout.terrain.places.get(hops) {
            scout
                .tasks
                .extend(HEADINGS.map(|heading| (place.probe.mark(), Task::Hop(heading))));
            hops += 1;
        } else {
            break;
        }
    }
    scout.terrain
}

impl Scout<'_> {
    /// Does tasks for `share` frames, and on for the `rest` of the search while there is nowhere to visit.
    fn do_tasks(&mut self, rest: u64, share: u64) {
        let (began, standing, mut tasks) = (
            lanes::frames_run(),
            self.standing,
            std::mem::take(&mut self.tasks),
        );
        let ways: Vec<Buttons> = [Buttons::UP, Buttons::DOWN]
            .into_iter()
            .filter(|&way| self.may_climb(way))
            .collect();
        let mut done = 0;
        for (from, errand, ends) in lanes::ahead(&tasks, |(from, task)| match *task {
            Task::Jump(heading) => (from, Errand::Jump, vec![jump(from, heading, standing)]),
            Task::Hop(heading) => (from, Errand::Jump, vec![hop(from, heading, standing)]),
            Task::Climb => (
                from,
                Errand::Climb,
                ways.iter()
                    .filter_map(|&way| climb(from, way, standing))
                    .collect(),
            ),
        }) {
            for end in ends {
                self.keep(errand, from, end);
            }
            done += 1;
            let spent = lanes::frames_run() - began;
            if spent >= rest
                || spent >= share && !self.arrivals.is_empty()
                || !ways.iter().all(|&way| self.may_climb(way))
            {
                break;
            }
        }
        tasks.drain(..done);
        self.tasks = tasks;
    }

    fn may_climb(&self, way: Buttons) -> bool {
        let is_like_it =
            |outing: &&Outing| outing.errand == Errand::Climb && outing.log[1].buttons == way;
        self.terrain.outings.iter().filter(is_like_it).count() < MOST_CLIMBS
    }

    fn plan_a_climb(&mut self, from: &Probe) {
        if from.subject.has_y()
            && self.tried_climbing.len() < MOST_SPOTS
            && self.tried_climbing.insert(cell(from.now(), LADDER_WIDTH))
        {
            self.tasks.push_back((from.mark(), Task::Climb));
        }
    }

    fn visit(&mut self, arrival: Probe) {
        if self.reached.contains(&cell(arrival.now(), BLOCK)) {
            return;
        }
        // The dead don't jump, and leave the spot to be reached alive.
        let is_home = self.terrain.outings.is_empty();
        let rest = || {
            if is_home {
                Some(arrival.mark())
            } else {
                arrival.at_rest()
            }
        };
        let (jump, place) = lanes::join(
            || Leap::new(&arrival, Buttons::NONE, Until::Onset),
            || self.place(rest()?),
        );
        if let Some(jump) = &jump {
            self.reached.insert(cell(arrival.now(), BLOCK));
            let is_usual = jump.onset() == self.standing.onset();
            self.terrain.footings.push(Footing {
                probe: arrival.mark(),
                is_usual,
            });
            self.plan_a_climb(&arrival);
        }

        let from = match (&place, jump) {
            (Some(place), _) => place.probe.mark(),
            (None, Some(_)) => arrival,
            (None, None) => return,
        };
        let is_new = |&heading: &Heading| {
            let flying = self.flying_starts.iter().filter(|_| place.is_none());
            !self
                .terrain
                .walks
                .iter()
                .chain(flying)
                .any(|walk| walk.covers(from.now(), heading))
        };
        for (walk, stops) in lanes::map(HEADINGS.into_iter().filter(is_new), |heading| {
            walk(&from, heading)
        }) {
            self.go_on_from(&walk, stops);
            match place {
                Some(_) => self.terrain.walks.push(walk),
                None => self.flying_starts.push(walk),
            }
        }
        for heading in HEADINGS {
            self.tasks.push_back((from.mark(), Task::Jump(heading)));
        }
        if let Some(place) =
            place.filter(|place| self.rested.insert(cell(place.probe.now(), BLOCK)))
        {
            self.terrain.places.push(place);
        }
    }

    /// `None` for a dead, swimming or powered-up player, who doesn't take off as the measured one does.
    fn place(&self, mut probe: Probe) -> Option<Place> {
        // A standing player may sink and be pushed back over a few ticks, and jump as measured on only one.
        for _ in 0..STALL_TICKS {
            if let Some(jump) = Leap::new(&probe, Buttons::NONE, Until::Apex)
                && (jump.onset().is_none() || jump.onset() == self.standing.onset())
            {
                let is_low = jump.peak() <= self.standing.peak() - MIN_RISE;
                return Some(Place {
                    probe: probe.mark(),
                    jump,
                    is_low,
                });
            }
            probe.tick(Buttons::NONE);
        }
        None
    }

    /// Keeps the log up to where the player was lost. The search goes on from its end, in another room if need be.
    fn keep(&mut self, errand: Errand, from: &Probe, mut probe: Probe) {
        self.arrivals.push_back(probe.mark());
        if probe.lost {
            probe.log.pop();
        }
        self.terrain.outings.push(Outing {
            errand,
            from: from.mark(),
            log: probe.log,
        });
    }

    fn go_on_from(&mut self, walk: &Walk, stops: Vec<(usize, Probe)>) {
        let (from, heading) = (&walk.from, walk.heading);
        // The far end comes first, since the walk back from there is the longest.
        let mut onward = walk.probe.clone();
        if matches!(walk.end, End::Drop | End::Upset) && !onward.lost {
            onward.hold_until(heading.button(), |log| log.ends_level(REST_TICKS));
        }
        self.keep(Errand::Walk, from, onward);

        // Whatever was met is jumped onto, into and off: an enemy, a wall or a gap.
        let flight = self.standing.probe.ticks();
        let leads = [
            flight.saturating_sub(STALL_TICKS),
            flight / 2,
            2 * STALL_TICKS,
        ];
        for lead in leads
            .into_iter()
            .filter(|&lead| walk.end != End::Open && lead < walk.free)
        {
            let earlier = stops.iter().rfind(|(tick, _)| tick + lead <= walk.free);
            let (tick, mut run_up) =
                earlier.map_or((0, from.mark()), |(tick, stop)| (*tick, stop.mark()));
            run_up.hold(heading.button(), walk.free - lead - tick);
            self.tasks.push_front((run_up.mark(), Task::Jump(heading)));
        }
        for (_, stop) in &stops {
            self.plan_a_climb(stop);
        }
        // One in three is less than a block and a body apart, so no ceiling is passed by.
        let apart = (BLOCK / LADDER_WIDTH + 1) as usize;
        self.arrivals
            .extend(stops.into_iter().rev().step_by(apart).map(|(_, stop)| stop));
    }
}

/// With the tick and the probe at each [`LADDER_WIDTH`] of its way.
fn walk(from: &Probe, heading: Heading) -> (Walk, Vec<(usize, Probe)>) {
    let mut stops: Vec<(usize, Probe)> = Vec::new();
    let walk = Walk::watched(from, heading, Buttons::NONE, |probe| {
        let last = stops.last().map_or(from, |(_, stop)| stop);
        if cell(probe.now(), LADDER_WIDTH)[0] != cell(last.now(), LADDER_WIDTH)[0] {
            stops.push((probe.ticks(), probe.mark()));
        }
    });
    stops.retain(|&(tick, _)| tick <= walk.free);
    (walk, stops)
}

fn jump(from: &Probe, heading: Heading, standing: &Leap) -> Probe {
    let mut probe = from.mark();
    while !probe.lost && probe.ticks() < standing.released.min(standing.apex) {
        probe.tick(from.subject.button.and(heading.button()));
    }
    // It lets go soon after it is down, or it would run off a narrow ledge.
    let flight = standing.probe.ticks();
    let is_down = |log: &Log| {
        log.ends_level(STALL_TICKS)
            && log[log.end()].y >= log[log.end() - STALL_TICKS].y
            && (log.end() > flight || log.apex(0).is_some())
    };
    if !probe.lost && probe.hold_until(heading.button(), is_down).is_some() {
        probe.hold_until(Buttons::NONE, |log| log.ends_level(2 * STALL_TICKS));
    }
    probe
}

fn hop(from: &Probe, heading: Heading, standing: &Leap) -> Probe {
    let mut probe = from.mark();
    probe.hold(from.subject.button, standing.apex / 2);
    probe.hold(from.subject.button.and(heading.button()), standing.apex);
    probe.hold_until(Buttons::NONE, |log| log.ends_level(2 * STALL_TICKS));
    probe
}

/// `None` unless `way`, which is Up or Down, moves the player that way.
fn climb(from: &Probe, way: Buttons, standing: &Leap) -> Option<Probe> {
    // A climb may begin with a pause to take hold.
    let mut probe = from.mark();
    probe.hold(way, REST_TICKS);
    let rise = probe.now().y - from.now().y;
    let jumped = standing
        .log()
        .get(REST_TICKS)
        .map(|tick| tick.y - standing.log()[0].y);
    let is_the_jump =
        way == probe.subject.button && jumped.is_some_and(|jumped| (jumped - rise).abs() <= 2.0);
    let gain = if way == Buttons::UP { rise } else { -rise };
    if probe.lost || is_the_jump || gain < probe.log.slack() {
        return None;
    }
    while !probe.lost && probe.ticks() < 2 * PATIENCE && !probe.log.ends_level(REST_TICKS) {
        probe.tick(way);
    }
    Some(probe)
}
