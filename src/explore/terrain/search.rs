//! The search of the level. From each place that the player reaches, nearest first, it walks and jumps both ways and tries
//! Up and Down. It keeps the logs, and judges nothing.

use crate::observe::log::Log;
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
        let began = home.console.frames_run();
        let is_turn = on_visits <= on_tasks || scout.tasks.is_empty();
        if is_turn && let Some(arrival) = scout.arrivals.pop_front() {
            scout.visit(arrival);
            on_visits += home.console.frames_run() - began;
        } else if let Some((from, task)) = scout.tasks.pop_front() {
            match task {
                Task::Jump(heading) => scout.jump(&from, heading),
                Task::Hop(heading) => scout.hop(&from, heading),
                Task::Climb => scout.climb(&from),
            }
            on_tasks += home.console.frames_run() - began;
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
    fn visit(&mut self, arrival: Probe) {
        if self.reached.contains(&cell(arrival.now(), BLOCK)) {
            return;
        }
        // The dead don't jump, and leave the spot to be reached alive.
        let jump = Leap::new(&arrival, Buttons::NONE, Until::Onset);
        if let Some(jump) = &jump {
            self.reached.insert(cell(arrival.now(), BLOCK));
            let is_usual = jump.onset() == self.standing.onset();
            self.terrain.footings.push(Footing {
                probe: arrival.mark(),
                is_usual,
            });
            self.tasks.push_back((arrival.mark(), Task::Climb));
        }
        let is_home = self.terrain.outings.is_empty();
        let rest = if is_home {
            Some(arrival.mark())
        } else {
            arrival.at_rest()
        };
        let place = rest.and_then(|rest| self.place(rest));
        let from = match (&place, jump) {
            (Some(place), _) => place.probe.mark(),
            (None, Some(_)) => arrival,
            (None, None) => return,
        };
        for heading in HEADINGS {
            let mut walks = self
                .terrain
                .walks
                .iter()
                .chain(self.flying_starts.iter().filter(|_| place.is_none()));
            if !walks.any(|walk| walk.covers(from.now(), heading)) {
                let walk = self.walk(&from, heading);
                match place {
                    Some(_) => self.terrain.walks.push(walk),
                    None => self.flying_starts.push(walk),
                }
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

    fn walk(&mut self, from: &Probe, heading: Heading) -> Walk {
        let mut stops: Vec<(usize, Probe)> = Vec::new();
        let walk = Walk::watched(from, heading, Buttons::NONE, |probe| {
            let last = stops.last().map_or(from, |(_, stop)| stop);
            if cell(probe.now(), LADDER_WIDTH)[0] != cell(last.now(), LADDER_WIDTH)[0] {
                stops.push((probe.ticks(), probe.mark()));
            }
        });
        stops.retain(|&(tick, _)| tick <= walk.free);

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
            self.tasks.push_back((stop.mark(), Task::Climb));
        }
        // One in three is less than a block and a body apart, so no ceiling is passed by.
        let apart = (BLOCK / LADDER_WIDTH + 1) as usize;
        self.arrivals
            .extend(stops.into_iter().rev().step_by(apart).map(|(_, stop)| stop));
        walk
    }

    fn jump(&mut self, from: &Probe, heading: Heading) {
        let mut probe = from.mark();
        while !probe.lost && probe.ticks() < self.standing.released.min(self.standing.apex) {
            probe.tick(from.subject.button.and(heading.button()));
        }
        // It lets go soon after it is down, or it would run off a narrow ledge.
        let flight = self.standing.probe.ticks();
        let is_down = |log: &Log| {
            log.ends_level(STALL_TICKS)
                && log[log.end()].y >= log[log.end() - STALL_TICKS].y
                && (log.end() > flight || log.apex(0).is_some())
        };
        if !probe.lost && probe.hold_until(heading.button(), is_down).is_some() {
            probe.hold_until(Buttons::NONE, |log| log.ends_level(2 * STALL_TICKS));
        }
        self.keep(Errand::Jump, from, probe);
    }

    fn hop(&mut self, from: &Probe, heading: Heading) {
        let (mut probe, apex) = (from.mark(), self.standing.apex);
        probe.hold(from.subject.button, apex / 2);
        probe.hold(from.subject.button.and(heading.button()), apex);
        probe.hold_until(Buttons::NONE, |log| log.ends_level(2 * STALL_TICKS));
        self.keep(Errand::Jump, from, probe);
    }

    fn climb(&mut self, from: &Probe) {
        if !from.subject.has_y()
            || self.tried_climbing.len() == MOST_SPOTS
            || !self.tried_climbing.insert(cell(from.now(), LADDER_WIDTH))
        {
            return;
        }
        for (button, sign) in [(Buttons::UP, 1.0), (Buttons::DOWN, -1.0)] {
            let is_like_it = |outing: &&Outing| {
                outing.errand == Errand::Climb && outing.log[1].buttons == button
            };
            if self.terrain.outings.iter().filter(is_like_it).count() >= MOST_CLIMBS {
                continue;
            }
            // A climb may begin with a pause to take hold.
            let mut probe = from.mark();
            probe.hold(button, REST_TICKS);
            let rise = probe.now().y - from.now().y;
            let jumped = self
                .standing
                .log()
                .get(REST_TICKS)
                .map(|tick| tick.y - self.standing.log()[0].y);
            let is_the_jump = button == probe.subject.button
                && jumped.is_some_and(|jumped| (jumped - rise).abs() <= 2.0);
            if probe.lost || is_the_jump || sign * rise < probe.log.slack() {
                continue;
            }
            while !probe.lost && probe.ticks() < 2 * PATIENCE && !probe.log.ends_level(REST_TICKS) {
                probe.tick(button);
            }
            self.keep(Errand::Climb, from, probe);
        }
    }
}
