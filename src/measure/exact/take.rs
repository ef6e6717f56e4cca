//! Playing scripted jumps and reading the player's variables after each tick.

use crate::machine::{Buttons, Console};
use crate::measure::trials::{LONGEST_HOLD, Run};
use crate::model::arcs::{Flight, Heights, JumpArc, MIN_RISE};
use crate::model::{Clock, Recording};
use crate::observe::ram::Variables;

/// No take runs longer, in frames.
const LONGEST_TAKE: usize = 600;
/// A press that has lifted nothing after this long was ignored.
const IGNORED_AFTER: usize = 30;

/// A state to jump from, and the means to follow the player.
#[derive(Clone)]
pub(crate) struct Rig {
    /// Its sprites are followed only if RAM gives no position, so with one, its console may be replaced.
    pub run: Run,
    pub button: Buttons,
    /// Held throughout, such as a direction for a running jump.
    pub also: Buttons,
    pub variables: Variables,
    pub clock: Clock,
}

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

    fn is_down(&self, frame: usize) -> bool {
        self.presses.iter().any(|press| press.contains(&frame))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tick {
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
    pub ticks: Vec<Tick>,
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

/// A take under way. A clone goes on alone.
#[derive(Clone)]
pub(crate) struct Session<'a> {
    rig: &'a Rig,
    pub run: Run,
    delay: usize,
    ticks: Vec<Tick>,
    /// By frame, from the position variable.
    heights: Heights,
    /// Pixels risen, and the fraction of a pixel that the position began with.
    risen: f64,
    fraction: f64,
    launched: bool,
    curled: bool,
}

impl Rig {
    pub(crate) fn begin(&self, delay: usize) -> Session<'_> {
        let mut run = self.run.clone();
        (0..delay).for_each(|_| self.advance(&mut run, self.also));
        let fraction = self.fraction(&run.console).unwrap_or(0.0);
        Session {
            rig: self,
            run,
            delay,
            ticks: Vec::new(),
            heights: Vec::new(),
            risen: 0.0,
            fraction,
            launched: false,
            curled: false,
        }
    }

    pub(crate) fn record(&self, script: Script) -> Take {
        self.begin(script.delay).finish(script)
    }

    /// How far the position is past the pixel that shows it, upward.
    pub(crate) fn fraction(&self, console: &Console) -> Option<f64> {
        let position = self.variables.position.as_ref()?;
        let within = position.raw(console).rem_euclid(position.units.into()) as f64 * position.grain();
        Some(if position.sign > 0 { within } else { 1.0 - position.grain() - within })
    }

    fn advance(&self, run: &mut Run, buttons: Buttons) {
        if self.variables.position.is_some() {
            run.console.step(buttons);
        } else {
            run.step(buttons);
        }
    }
}

impl Session<'_> {
    fn frames(&self) -> usize {
        self.heights.len()
    }

    /// Runs a frame. One that runs no tick of its own, by lag or by the game's clock, ends the last tick.
    pub(crate) fn step(&mut self, held: bool) {
        let Variables { position, speed, curl } = &self.rig.variables;
        let read =
            |console: &Console| (position.as_ref().map(|p| p.raw(console)), speed.as_ref().map(|s| s.signed(console)));
        let (frame, before) = (self.frames(), read(&self.run.console));
        self.rig.advance(&mut self.run, self.rig.button.when(held).and(self.rig.also));
        let after = read(&self.run.console);
        let mut moved =
            position.as_ref().zip(before.0.zip(after.0)).map(|(position, (from, to))| position.between(from, to));
        let (was, is) = before.1.zip(after.1).unwrap_or_default();
        let changes_shape = if self.curled { was < 0.0 && is == 0.0 } else { is > 0.0 };
        if changes_shape {
            moved = moved.map(|moved| moved + f64::from(if self.curled { -curl } else { *curl }));
            self.curled = !self.curled;
        }
        // While a player stands, many games let the fraction sink and push it back. The jump counts from
        // wherever that has left it.
        let rises = |speed: f64| speed > 0.0 && moved.is_some_and(|moved| moved >= speed * 0.75);
        self.launched |= *curl != 0 || before.1.is_none_or(|speed| speed > 0.0) || after.1.is_some_and(rises);
        if self.launched {
            self.risen += moved.unwrap_or(0.0);
        } else {
            self.fraction = self.rig.fraction(&self.run.console).unwrap_or(0.0);
        }
        let height = moved.map(|_| (self.risen + self.fraction).floor() as i32);
        self.heights.push(height);

        let speed = before.1.zip(after.1);
        let is_tick = self.run.console.frame().polled && self.rig.clock.ticks_on(frame + self.delay);
        match self.ticks.last_mut() {
            Some(last) if !is_tick => {
                last.speed = last.speed.zip(speed).map(|(began, ended)| (began.0, ended.1));
                (last.moved, last.height) = (last.moved.zip(moved).map(|(a, b)| a + b), height);
            }
            None if !is_tick => {}
            _ => self.ticks.push(Tick { frame, held, speed, moved, height }),
        }
    }

    /// Whether the next frame starts a tick. A write in the middle of one could be lost.
    fn is_between_ticks(&self) -> bool {
        let mut ahead = self.run.console.clone();
        self.rig.clock.ticks_on(self.frames() + self.delay) && ahead.step(Buttons::NONE).polled
    }

    /// Plays on until `tick` is about to begin.
    pub(crate) fn play_until(&mut self, tick: usize, script: &Script) {
        while (self.ticks.len() < tick || !self.is_between_ticks()) && self.frames() < LONGEST_TAKE {
            self.step(script.is_down(self.frames()));
        }
    }

    fn heights(&self) -> Heights {
        if self.rig.variables.position.is_none() {
            return self.run.heights().into_iter().skip(self.delay).collect();
        }
        self.heights.clone()
    }

    pub(crate) fn finish(mut self, script: Script) -> Take {
        match script.meddling {
            Meddling::Nothing => return self.land(script),
            Meddling::Speed { tick, to, ticks } => {
                self.play_until(tick, &script);
                if let Some(speed) = &self.rig.variables.speed {
                    let now = speed.signed(&self.run.console);
                    speed.add(&mut self.run.console, to - now);
                }
                self.play_until(tick + ticks, &script);
            }
            Meddling::Treadmill { tick } => self.tread(tick, &script),
        }
        self.into_take(script, None)
    }

    fn tread(&mut self, from: usize, script: &Script) {
        const LONGEST_FALL: usize = 150;
        const STEADY_TICKS: usize = 24;
        self.play_until(from, script);
        let (room, Some(position)) = (self.risen, &self.rig.variables.position) else { return };
        let (mut fastest, mut lifted) = ((0.0, from), 0.0);
        for tick in from..from + LONGEST_FALL {
            self.play_until(tick + 1, script);
            let fell = -self.ticks.last().and_then(|tick| tick.moved).unwrap_or(0.0);
            // Past this the player meets the floor within a tick, or the speed has overflowed its byte.
            if fell + f64::from(MIN_RISE) > room || fell < fastest.0 - 2.0 {
                self.ticks.pop();
                break;
            }
            fastest = if fell > fastest.0 { (fell, tick) } else { fastest };
            if tick - fastest.1 > STEADY_TICKS {
                break;
            }
            // By whole pixels, which leaves the fraction to go on as it would.
            let lift = (room - self.risen - lifted).floor();
            position.add(&mut self.run.console, lift);
            lifted += lift;
        }
    }

    fn land(mut self, script: Script) -> Take {
        let released = script.presses.iter().map(|press| press.end).max().unwrap_or(0).min(LONGEST_TAKE);
        let (flight, heights) = loop {
            (0..4).for_each(|_| self.step(script.is_down(self.frames())));
            let heights = self.heights();
            let flight = read_flight(&heights, &script, released);
            let ignored = flight == Flight::Grounded && self.frames() > released.min(LONGEST_HOLD) + IGNORED_AFTER;
            if flight.arc().is_some_and(|arc| arc.landing() + 2 < heights.len())
                || ignored
                || self.frames() >= LONGEST_TAKE
            {
                break (flight, heights);
            }
        };
        let arc = flight.arc().cloned();
        let end = arc.as_ref().map_or(0, JumpArc::landing);
        let next_frames: Vec<usize> = self.ticks.iter().skip(1).map(|tick| tick.frame).chain([self.frames()]).collect();
        for (tick, &next) in self.ticks.iter_mut().zip(&next_frames) {
            tick.height = heights.get(next - 1).copied().flatten();
        }
        self.ticks.truncate(next_frames.iter().take_while(|&&next| next <= end).count());
        self.into_take(script, arc)
    }

    fn into_take(self, script: Script, arc: Option<JumpArc>) -> Take {
        let is_fine = self.rig.variables.position.as_ref().is_some_and(|position| position.units > 1);
        Take { script, ticks: self.ticks, arc, fraction: is_fine.then_some(self.fraction) }
    }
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
