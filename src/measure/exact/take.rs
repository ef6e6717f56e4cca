//! A *take* is one scripted jump, with the player's variables after each tick. It counts ticks, so lag leaves no mark.

use std::ops::Range;

use crate::measure::paces::MEAN_TICKS;
use crate::model::LONGEST_JUMP;
use crate::model::Recording;
use crate::model::arcs::{Heights, JumpArc, MIN_RISE};
use crate::model::flight::{Flight, Ground};
use crate::observe::log::Tick;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::player::LONGEST_WIND_UP;
use crate::observe::probe::{Probe, Subject};
use crate::observe::ram::Axis;
use crate::support::lanes;

/// Once this many holds in a row, all past the apex, give the held jump, longer ones are skipped. One wouldn't do, since
/// a game that skips frames treats some neighbouring holds alike.
const SAME_HOLDS: usize = 3;
/// Gravity and rounding change a move by no more than this from one tick to the next.
pub(super) const SMOOTH: f64 = 2.0;

/// The jump button over time.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Script {
    /// Idle ticks before the first press, from which the rest counts.
    pub wait: usize,
    /// The ticks on which the button is down.
    pub presses: Vec<Range<usize>>,
    pub meddling: Meddling,
}

/// Writes to RAM during a take.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Meddling {
    #[default]
    Nothing,
    /// Sets the speed before this tick, which is the last.
    Speed { tick: usize, to: f64 },
    /// Keeps the player from rising past this height, so that an air jump meets no ceiling.
    Under(f64),
    /// Keeps the player [in open air](keep_in_open_air), for so many ticks or until the fall has settled.
    InOpenAir { height: f64, ticks: usize },
}

impl Script {
    pub(crate) fn hold(ticks: usize) -> Script {
        Script::presses(std::iter::once(0..ticks))
    }

    pub(crate) fn presses(presses: impl IntoIterator<Item = Range<usize>>) -> Script {
        Script {
            presses: presses.into_iter().collect(),
            ..Script::default()
        }
    }

    /// From the button on each tick.
    pub(super) fn of(buttons: &[bool]) -> Script {
        let mut presses = Vec::new();
        let mut tick = 0;
        for run in buttons.chunk_by(bool::eq) {
            if run[0] {
                presses.push(tick..tick + run.len());
            }
            tick += run.len();
        }
        Script::presses(presses)
    }

    pub(crate) fn is_down(&self, tick: usize) -> bool {
        self.presses.iter().any(|press| press.contains(&tick))
    }

    /// The tick from which the button stays up.
    fn end(&self) -> usize {
        self.presses.last().map_or(0, |press| press.end)
    }
}

/// One tick of a take.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Line {
    pub held: bool,
    /// The speed variable before and after.
    pub speed: Option<(f64, f64)>,
    /// The change of the position variable.
    pub moved: Option<f64>,
    pub height: Option<i32>,
    pub takes_off: bool,
    /// Video frames from the press's to this tick's.
    pub frame: usize,
}

impl Line {
    /// The speed variable after the tick, or else the tick's move.
    pub(crate) fn climb(&self) -> Option<f64> {
        self.speed.map(|(_, after)| after).or(self.moved)
    }
}

/// Reads a jump's heights off the log, a tick at a time.
///
/// While a player stands, many games let the fraction of the position sink and push it back. So heights count from the
/// pixel that the player is on when the jump *launches*: on the first tick that the jump itself moves them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ascent {
    /// Just before the press.
    rest: Tick,
    /// The position as the launch's tick began.
    pub launched_from: Option<f64>,
    /// The player has been a whole pixel above that.
    pub is_aloft: bool,
}

impl Ascent {
    pub(super) fn new(rest: Tick) -> Ascent {
        Ascent {
            rest,
            launched_from: None,
            is_aloft: false,
        }
    }

    pub(super) fn read(&mut self, subject: &Subject, before: Tick, now: Tick) -> Line {
        if self.launched_from.is_none() && (subject.curl != 0 || self.launches(before, now)) {
            self.launched_from = Some(before.y);
        }
        let height = self
            .launched_from
            .map_or(0, |_| self.height(now.y).floor() as i32);
        self.is_aloft |= height > 0;
        Line {
            held: now.buttons.has(subject.button),
            speed: now.climb_before.zip(now.climb),
            moved: subject.has_y().then_some(now.y - before.y),
            height: Some(height),
            takes_off: false,
            frame: now.age.saturating_sub(self.rest.age + 1),
        }
    }

    fn launches(&self, before: Tick, now: Tick) -> bool {
        let was_moving = match now.climb_before {
            Some(speed) => speed > 0.0 && Some(speed) != self.rest.climb,
            None => now.y > self.rest.y,
        };
        // A floor that pushes back moves the player by less than the new speed would.
        let moves_at_once = now.climb.is_some_and(|speed| {
            speed > 0.0 && now.y - before.y >= (speed - SMOOTH / 2.0).max(speed / 2.0).min(1.0)
        });
        was_moving || moves_at_once || now.y - self.rest.y >= MIN_RISE.into()
    }

    /// With its fraction.
    pub(super) fn height(&self, y: f64) -> f64 {
        y - self.launched_from.unwrap_or(self.rest.y).floor()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Take {
    pub script: Script,
    /// From the press to the last tick in the air.
    pub ticks: Vec<Line>,
    /// `None` if the jump never left the ground, or never came back.
    pub arc: Option<JumpArc>,
    pub never_lands: bool,
    /// The fraction of a pixel that it took off from, where RAM shows one.
    pub fraction: Option<f64>,
}

impl Take {
    /// The ticks on which the button goes down again.
    pub(crate) fn second_presses(&self) -> impl Iterator<Item = usize> + use<> {
        let held: Vec<bool> = self.ticks.iter().map(|tick| tick.held).collect();
        (1..held.len()).filter(move |&at| held[at] && !held[at - 1])
    }

    /// The first tick from `from` on that gives the player an upward speed.
    pub(crate) fn takeoff_from(&self, from: usize) -> Option<usize> {
        (from..self.ticks.len()).find(|&tick| self.ticks[tick].takes_off)
    }

    pub(crate) fn peak(&self) -> i32 {
        self.ticks
            .iter()
            .filter_map(|tick| tick.height)
            .max()
            .unwrap_or(0)
    }

    /// Without the last ticks of the fall, which may already feel the floor.
    pub(super) fn clear_of_the_floor(&self) -> Take {
        let is_near = |line: &Line| {
            line.moved
                .zip(line.height)
                .is_some_and(|(moved, height)| moved < 0.0 && f64::from(height) + moved <= 0.0)
        };
        let mut take = self.clone();
        if let (Some(_), Some(near)) = (&self.arc, self.ticks.iter().position(is_near)) {
            take.ticks.truncate(near + 1);
        }
        take
    }

    /// As a model with no skipped frames would play it.
    pub(crate) fn recording(&self) -> Recording {
        Recording {
            buttons: self.ticks.iter().map(|tick| tick.held).collect(),
            heights: self.ticks.iter().map(|tick| tick.height).collect(),
            lands: self.arc.as_ref().is_some_and(|arc| arc.level() == 0),
        }
    }

    /// The probe as it was after this many of its ticks.
    pub(crate) fn replay(&self, home: &Probe, ticks: usize) -> Probe {
        let mut probe = begin(home, self.script.wait);
        play_until(&mut probe, ticks, &self.script);
        probe.pull();
        probe
    }

    fn read(probe: &Probe, script: &Script) -> Take {
        let (subject, log) = (&probe.subject, &probe.log);
        let mut ascent = Ascent::new(log[0]);
        let mut ticks: Vec<Line> = log
            .windows(2)
            .zip(1..)
            .map(|(pair, tick)| Line {
                takes_off: subject.has_y() && log.takes_off(tick),
                ..ascent.read(subject, pair[0], pair[1])
            })
            .collect();
        if !subject.has_y() {
            // The sprites show a tick's result on the last frame before the next tick's is drawn.
            let seen = probe.seen_heights();
            for (at, line) in ticks.iter_mut().enumerate() {
                line.height = log
                    .get(at + 2)
                    .and_then(|next| seen.get(next.age - 2 - log[0].age).copied()?);
            }
        }
        let fraction = subject
            .y
            .is_fine()
            .then(|| ascent.height(ascent.launched_from.unwrap_or(log[0].y)));
        Take {
            script: script.clone(),
            ticks,
            arc: None,
            never_lands: false,
            fraction,
        }
    }
}

/// A probe that is about to make a take's first press.
pub(crate) fn begin(home: &Probe, wait: usize) -> Probe {
    let mut probe = home.vertical();
    for _ in 0..wait {
        probe.press(false);
    }
    probe.finish_tick();
    probe.mark()
}

pub(crate) fn record(home: &Probe, script: Script) -> Take {
    finish(begin(home, script.wait), script)
}

/// The paper's experiment (§3.2): a take for each hold up to `longest`, each a fork of one that keeps the button down.
/// It stops once longer holds give the jump that is `held` throughout.
pub(crate) fn record_holds(home: &Probe, held: &Take, longest: usize) -> Vec<Take> {
    let mut trunk = begin(home, 0);
    let mut takes = Vec::<Take>::new();
    let forks = (1..=longest.min(LONGEST_HOLD)).map(|hold| {
        trunk.press(true);
        (trunk.clone(), Script::hold(hold))
    });
    for take in lanes::ahead(forks, |(fork, script)| finish(fork, script)) {
        takes.push(take);
        let hold = takes.len();
        let settled = takes
            .iter()
            .rev()
            .take_while(|take| take.arc == held.arc)
            .count();
        if settled >= SAME_HOLDS
            && held
                .arc
                .as_ref()
                .is_some_and(|arc| hold > arc.plateau().0 + SAME_HOLDS)
        {
            break;
        }
    }
    takes
}

/// One hold as the paper plays it: from the start, and with a wait of two seconds after the release.
pub(crate) fn record_in_full(home: &Probe, hold: usize) -> Take {
    let (mut probe, script) = (begin(home, 0), Script::hold(hold));
    play_until(&mut probe, hold + LONGEST_HOLD, &script);
    finish(probe, script)
}

/// Plays on until `tick` is about to begin.
pub(crate) fn play_until(probe: &mut Probe, tick: usize, script: &Script) {
    while probe.ticks() < tick {
        let before = probe.now().y;
        probe.press(script.is_down(probe.ticks()));
        match script.meddling {
            Meddling::Under(height) => {
                probe.tether(Axis::Y, f64::MIN, height);
            }
            Meddling::InOpenAir { height, .. } => keep_in_open_air(probe, before, height),
            _ => {}
        }
    }
}

/// To be called after each tick, which began at the height `before`. The rise is left alone, since a rule may read how
/// far it has come, unless it passes the standing jump's. From the first tick of the fall the player is kept at `height`.
pub(crate) fn keep_in_open_air(probe: &mut Probe, before: f64, height: f64) {
    let y = probe.now().y;
    if 1.0 <= y && y < before || y > f64::from(probe.subject.peak) + SMOOTH {
        probe.tether(Axis::Y, height, height);
    }
}

/// Where to keep a player so that a take-off stays under the standing jump's peak, and a fall has the most room.
pub(crate) fn open_air(subject: &Subject) -> f64 {
    f64::from(
        (subject.peak - subject.held.longest_step())
            .max(subject.peak / 2)
            .max(1),
    )
}

pub(crate) fn finish(mut probe: Probe, script: Script) -> Take {
    match script.meddling {
        Meddling::Nothing | Meddling::Under(_) => return land(probe, &script),
        Meddling::Speed { tick, to } => {
            play_until(&mut probe, tick, &script);
            probe.set_speed(Axis::Y, to);
            play_until(&mut probe, tick + 1, &script);
        }
        Meddling::InOpenAir { height, ticks } => float(&mut probe, height, ticks, &script),
    }
    probe.finish_tick();
    Take::read(&probe, &script)
}

fn float(probe: &mut Probe, height: f64, ticks: usize, script: &Script) {
    play_until(probe, script.end().min(ticks), script);
    // A fall that has gained no speed for long enough has settled.
    let mut fastest = f64::MIN;
    let mut since = probe.ticks();
    while probe.ticks() < ticks.min(since + MEAN_TICKS) {
        let before = probe.now().y;
        play_until(probe, probe.ticks() + 1, script);
        probe.finish_tick();
        let fell = before - probe.now().y;
        // The player has met the floor within one tick, or the speed has overflowed its byte.
        if fell + f64::from(MIN_RISE) > height || fastest > 0.0 && fell < fastest - SMOOTH {
            probe.log.pop();
            return;
        }
        if fell > fastest || fell <= 0.0 {
            fastest = fastest.max(fell);
            since = probe.ticks();
        }
    }
}

fn land(mut probe: Probe, script: &Script) -> Take {
    let released = script.end().min(LONGEST_JUMP);
    let has_y = probe.subject.has_y();
    let ground = if has_y { Ground::Exact } else { Ground::Level };
    // The sprites' last few heights may still change, as a later pose is placed.
    let margin = if has_y { 0 } else { SAME_HOLDS };
    let patience =
        (released.min(LONGEST_HOLD) + LONGEST_WIND_UP).max(probe.subject.held.takeoff + 2);
    loop {
        let before = probe.now().y;
        let ticks = probe.ticks() + 1;
        play_until(&mut probe, ticks, script);
        let y = probe.now().y;
        // Nothing ends in the middle of a rise or a fall.
        let is_over = ticks >= LONGEST_JUMP;
        if has_y && y != before && y >= probe.log[0].y + 2.0 && !is_over && ticks < patience {
            continue;
        }
        let mut take = Take::read(&probe, script);
        let heights: Heights = take.ticks.iter().map(|tick| tick.height).collect();
        let flight = read_flight(ground, &heights, &take, released);
        let has_landed = flight
            .arc()
            .is_some_and(|arc| arc.landing() + margin < heights.len());
        if has_landed || is_over || flight == Flight::Grounded && ticks > patience {
            take.arc = flight.arc().cloned();
            take.never_lands = matches!(flight, Flight::Airborne(_));
            take.ticks
                .truncate(take.arc.as_ref().map_or(0, JumpArc::landing));
            return take;
        }
    }
}

/// As `Flight::over`, except that a rise after a later press is another jump of the same flight, not a landing.
fn read_flight(ground: Ground, heights: &Heights, take: &Take, released: usize) -> Flight {
    let flight = Flight::over(ground, heights, released);
    let (Some(takeoff), Some(_)) = (flight.takeoff(), take.second_presses().next()) else {
        return flight;
    };
    // A game that doesn't snap to the floor may leave the player just above it, until the next jump.
    let rests = |&tick: &usize| {
        let next = heights[tick..]
            .iter()
            .position(|&height| height != heights[tick]);
        let is_low = heights[tick] > Some(0)
            && heights[tick] < Some(MIN_RISE)
            && heights[tick] < heights[tick - 1];
        is_low && next.is_some_and(|next| next > 1 && heights[tick + next] > heights[tick])
    };
    if let Some(landing) = (takeoff + 1..heights.len()).find(rests) {
        return Flight::Landed(JumpArc {
            heights: heights[..=landing].to_vec(),
            takeoff,
        });
    }
    let is_down = |&tick: &usize| heights[tick].is_some_and(|height| height <= 0);
    if let Some(landing) = (takeoff..heights.len()).find(is_down) {
        let heights = heights[..landing]
            .iter()
            .copied()
            .chain([Some(0)])
            .collect();
        return Flight::Landed(JumpArc { heights, takeoff });
    }
    // It ends on a platform once the height has held as long as `read` asks.
    match Flight::read(&heights[released.min(heights.len())..], 0) {
        Flight::Landed(rest) => Flight::Landed(JumpArc {
            heights: heights[..=released + rest.landing()].to_vec(),
            takeoff,
        }),
        _ => Flight::Airborne(takeoff),
    }
}
