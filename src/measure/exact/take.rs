//! A *take* is one scripted jump, with the player's variables after each tick.

use crate::model::Recording;
use crate::model::arcs::{Flight, Heights, JumpArc, MIN_RISE};
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::{Probe, Tick};
use crate::observe::ram::Axis;

/// No take runs longer, in frames.
const LONGEST_TAKE: usize = 600;
/// A press that has lifted nothing after this long was ignored.
const IGNORED_AFTER: usize = 30;

/// The jump button over time.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Script {
    /// Idle frames before the first press, from which the rest counts.
    pub delay: usize,
    /// The frames on which the button is down.
    pub presses: Vec<std::ops::Range<usize>>,
    pub meddling: Meddling,
}

/// Writes to RAM during a take.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Meddling {
    #[default]
    Nothing,
    /// Sets the speed before this tick, and stops `ticks` later.
    Speed { tick: usize, to: f64, ticks: usize },
    /// From this tick on, lifts the player back after every tick, so that the fall goes on.
    Treadmill { tick: usize },
}

impl Script {
    pub(crate) fn hold(frames: usize) -> Script {
        Script::presses(std::iter::once(0..frames))
    }

    pub(crate) fn presses(presses: impl IntoIterator<Item = std::ops::Range<usize>>) -> Script {
        Script { presses: presses.into_iter().collect(), ..Script::default() }
    }

    pub(crate) fn is_down(&self, frame: usize) -> bool {
        self.presses.iter().any(|press| press.contains(&frame))
    }
}

/// One tick of a take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Line {
    /// The frame that it began on.
    pub frame: usize,
    pub held: bool,
    /// The speed variable before and after.
    pub speed: Option<(f64, f64)>,
    /// The change of the position variable.
    pub moved: Option<f64>,
    pub height: Option<i32>,
}

#[derive(Debug, Clone)]
pub(crate) struct Take {
    pub script: Script,
    /// From the press to the last tick in the air.
    pub ticks: Vec<Line>,
    /// By frame. `None` if the jump never left the ground, or never came back.
    pub arc: Option<JumpArc>,
    /// The fraction of a pixel that it took off from, where RAM shows one.
    pub fraction: Option<f64>,
}

impl Take {
    /// The ticks on which the button goes down again.
    pub(crate) fn second_presses(&self) -> impl Iterator<Item = usize> + use<> {
        let held: Vec<bool> = self.ticks.iter().map(|tick| tick.held).collect();
        (1..held.len()).filter(move |&at| held[at] && !held[at - 1])
    }

    /// In ticks, as a model with no skipped frames would play it.
    pub(crate) fn recording(&self) -> Recording {
        Recording {
            buttons: self.ticks.iter().map(|tick| tick.held).collect(),
            heights: self.ticks.iter().map(|tick| tick.height).collect(),
            lands: self.arc.as_ref().is_some_and(|arc| arc.level() == 0),
        }
    }
}

/// A probe that is about to make a take's first press.
pub(crate) fn begin(home: &Probe, delay: usize) -> Probe {
    let mut probe = home.vertical();
    (0..delay).for_each(|_| probe.press(false));
    probe.mark()
}

pub(crate) fn record(home: &Probe, script: Script) -> Take {
    finish(begin(home, script.delay), script)
}

/// Plays on until `tick` is about to begin.
pub(crate) fn play_until(probe: &mut Probe, tick: usize, script: &Script) {
    while (probe.ticks() < tick || !probe.is_between_ticks()) && probe.frames() < LONGEST_TAKE {
        probe.press(script.is_down(probe.frames()));
    }
}

pub(crate) fn finish(mut probe: Probe, script: Script) -> Take {
    match script.meddling {
        Meddling::Nothing => return land(probe, script),
        Meddling::Speed { tick, to, ticks } => {
            play_until(&mut probe, tick, &script);
            probe.set_speed(Axis::Y, to);
            play_until(&mut probe, tick + ticks, &script);
        }
        Meddling::Treadmill { tick } => tread(&mut probe, tick, &script),
    }
    Take::read(&probe, script)
}

impl Take {
    fn read(probe: &Probe, script: Script) -> Take {
        let (subject, log) = (&probe.subject, &probe.log);
        // While a player stands, many games let the fraction sink and push it back. The jump counts from
        // wherever that has left it.
        let launches = |pair: &[Tick]| {
            let rises = |speed: f64| speed > 0.0 && pair[1].y - pair[0].y >= speed * 0.75;
            subject.curl != 0
                || pair[1].climb_before.is_none_or(|speed| speed > 0.0)
                || pair[1].climb.is_some_and(rises)
        };
        let launch = log.windows(2).position(launches).unwrap_or(probe.ticks());
        let ground = log[launch].y.floor();
        let line = |(at, pair): (usize, &[Tick])| Line {
            frame: pair[1].age - 1 - log[0].age,
            held: pair[1].buttons.has(subject.button),
            speed: pair[1].climb_before.zip(pair[1].climb),
            moved: subject.has_y().then_some(pair[1].y - pair[0].y),
            height: subject.has_y().then_some(if at < launch { 0 } else { (pair[1].y - ground).floor() as i32 }),
        };
        let fraction = subject.y.is_fine().then_some(log[launch].y - ground);
        Take { script, ticks: log.windows(2).enumerate().map(line).collect(), arc: None, fraction }
    }

    /// By frame, from the position variable.
    fn heights(&self, frames: usize) -> Heights {
        let mut heights = vec![Some(0); self.ticks.first().map_or(frames, |tick| tick.frame)];
        for (tick, next) in self.ticks.iter().zip(self.ticks.iter().skip(1).map(|tick| tick.frame).chain([frames])) {
            heights.resize(next, tick.height);
        }
        heights
    }
}

fn tread(probe: &mut Probe, from: usize, script: &Script) {
    const LONGEST_FALL: usize = 150;
    const STEADY_TICKS: usize = 24;
    play_until(probe, from, script);
    let (top, Some(position)) = (probe.now().y, probe.subject.y.position.clone()) else { return };
    let (mut fastest, mut lifted) = ((0.0, from), 0.0);
    for tick in from..from + LONGEST_FALL {
        let before = probe.now().y;
        play_until(probe, tick + 1, script);
        let fell = before - probe.now().y;
        // Past this the player meets the floor within a tick, or the speed has overflowed its byte.
        if fell + f64::from(MIN_RISE) > top - probe.log[0].y || fell < fastest.0 - 2.0 {
            probe.log.truncate(probe.ticks().max(1));
            break;
        }
        fastest = if fell > fastest.0 { (fell, tick) } else { fastest };
        if tick - fastest.1 > STEADY_TICKS {
            break;
        }
        // By whole pixels, which leaves the fraction to go on as it would.
        let lift = (top - probe.now().y - lifted).floor();
        probe.add(&position, lift);
        lifted += lift;
    }
}

fn land(mut probe: Probe, script: Script) -> Take {
    let released = script.presses.iter().map(|press| press.end).max().unwrap_or(0).min(LONGEST_TAKE);
    let (mut take, flight, heights) = loop {
        (0..4).for_each(|_| probe.press(script.is_down(probe.frames())));
        let take = Take::read(&probe, script.clone());
        let heights = if probe.subject.has_y() { take.heights(probe.frames()) } else { probe.seen_heights() };
        let flight = read_flight(&heights, &script, released);
        let ignored = flight == Flight::Grounded && probe.frames() > released.min(LONGEST_HOLD) + IGNORED_AFTER;
        if flight.arc().is_some_and(|arc| arc.landing() + 2 < heights.len())
            || ignored
            || probe.frames() >= LONGEST_TAKE
        {
            break (take, flight, heights);
        }
    };
    take.arc = flight.arc().cloned();
    let end = take.arc.as_ref().map_or(0, JumpArc::landing);
    let next_frames: Vec<usize> = take.ticks.iter().skip(1).map(|tick| tick.frame).chain([probe.frames()]).collect();
    for (tick, &next) in take.ticks.iter_mut().zip(&next_frames) {
        tick.height = heights.get(next - 1).copied().flatten();
    }
    take.ticks.truncate(next_frames.iter().take_while(|&&next| next <= end).count());
    take
}

/// As `Flight::read`, except that a rise soon after a later press is an air jump, not a landing.
fn read_flight(heights: &Heights, script: &Script, released: usize) -> Flight {
    let flight = Flight::read(heights, released);
    let cut_short = flight.arc().is_some_and(|arc| heights[arc.landing()].is_some_and(|height| height >= MIN_RISE));
    if script.presses.len() < 2 || !cut_short {
        return flight;
    }
    let takeoff = flight.takeoff().unwrap_or(0);
    match (takeoff..heights.len()).find(|&frame| heights[frame].is_some_and(|height| height <= 0)) {
        Some(landing) => {
            Flight::Landed(JumpArc { heights: heights[..landing].iter().copied().chain([Some(0)]).collect(), takeoff })
        }
        // It ends on a platform once the height has held as long as `read` asks.
        None => match Flight::read(&heights[released.min(heights.len())..], 0) {
            Flight::Landed(rest) => {
                Flight::Landed(JumpArc { heights: heights[..=released + rest.landing()].to_vec(), takeoff })
            }
            _ => Flight::Airborne(takeoff),
        },
    }
}
