//! The constants of walking, running, stopping, turning and steering in the air.

use super::play::{Effect, Play};
use super::{Session, both_ways};
use crate::machine::Buttons;
use crate::measure::ground::Going;
use crate::measure::paces::{Estimate, STEADY_TICKS, top_speed};
use crate::model::{AT_ONCE, AirControl, Constant, Mechanics};
use crate::observe::code::constants::{Role, Trial};
use crate::observe::log::Heading;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// A negation that only flips the bits makes the way back differ by a unit. A greater share is another number.
const ASYMMETRY: f64 = 1.0 / 8.0;

pub(super) fn constants(session: &Session, mechanics: &Mechanics) -> Vec<Constant> {
    let Ok(walk) = session.walk() else {
        return Vec::new();
    };
    let walking = Runs::new(session, walk);
    // The table's run speed is the walk's, where no button is faster.
    let mut found = match session.run() {
        Ok(Some(run)) => [Runs::new(session, run).gait("run"), walking.gait("walk")].concat(),
        Ok(None) => walking.gait("run"),
        Err(_) => walking.gait("walk"),
    };
    let turning = mechanics.walk.and_then(|gait| gait.turning);
    let stops = [
        ("friction", walking.gradual(walk.stride.braking), false),
        ("turning", turning.filter(|&rate| rate != AT_ONCE), true),
    ];
    for (name, value, turns) in stops {
        let then = |heading: Heading| heading.reversed().button().when(turns);
        found.extend(value.and_then(|value| walking.slowing(name, value, then)));
    }
    if let Some(air) = mechanics
        .air
        .filter(|_| mechanics.air_control == Some(AirControl::Partial))
    {
        found.extend(walking.steering(session, air.acceleration));
    }
    found
}

/// Runs up to the top speed, in both headings.
struct Runs<'a> {
    going: &'a Going,
    /// Each with its heading. The way back may have several to try.
    plays: Vec<(Heading, Play)>,
}

impl Runs<'_> {
    fn new<'a>(session: &Session, going: &'a Going) -> Runs<'a> {
        let (walk, ticks) = (&going.walk, going.steady + 2 * STEADY_TICKS);
        let play = |from: &Probe, heading: Heading, room: (f64, f64)| {
            let play = Play {
                from: from.mark(),
                buttons: vec![heading.button().and(walk.also); ticks],
                axis: Axis::X,
                sign: heading.sign(),
                room: Some(room),
            };
            (heading, play)
        };
        let back = walk.heading.reversed();
        let mut plays = vec![play(&walk.from, walk.heading, walk.ground())];
        let runways = session.terrain().runways().into_iter();
        let longest = runways
            .filter(|other| other.heading == back)
            .max_by_key(|other| other.free);
        plays.extend(longest.map(|other| play(&other.from, back, other.ground())));
        let far_end = walk.after(ticks.min(walk.free)).at_rest();
        plays.extend(far_end.map(|from| play(&from, back, walk.ground())));
        Runs { going, plays }
    }

    /// The rate, if it is known exactly and takes more than a tick.
    fn gradual(&self, rate: Estimate) -> Option<f64> {
        rate.pinned()
            .filter(|_| !self.going.stride.is_instant(rate))
    }

    fn gait(&self, gait: &str) -> Vec<Constant> {
        let stride = self.going.stride;
        let gain = self.gradual(stride.acceleration);
        let speed = stride.top_speed.pinned().and_then(|value| {
            let name = format!("{gait}_speed");
            both_ways(&self.plays, |play| {
                top(play, &name, value, gain.unwrap_or(0.0))
            })
        });
        let acceleration = gain.and_then(|value| {
            let name = format!("{gait}_acceleration");
            both_ways(&self.plays, |play| {
                rate(play, &name, value, Effect::Adds, 0)
            })
        });
        speed.into_iter().chain(acceleration).collect()
    }

    /// The rate at which the speed falls, once the pad changes from a heading to `then`.
    fn slowing(
        &self,
        name: &str,
        value: f64,
        then: impl Fn(Heading) -> Buttons,
    ) -> Option<Constant> {
        let (mut plays, steady) = (self.plays.clone(), self.going.steady);
        for (heading, play) in &mut plays {
            play.buttons[steady..].fill(then(*heading));
        }
        both_ways(&plays, |play| {
            rate(play, name, value, Effect::Takes, steady)
        })
    }

    /// The acceleration in a jump from rest.
    fn steering(&self, session: &Session, value: f64) -> Option<Constant> {
        let (mut plays, lift) = (self.plays.clone(), session.standing.lift + 1);
        for (heading, play) in &mut plays {
            let jump = play.from.subject.button;
            play.buttons = vec![jump; lift];
            play.buttons
                .resize(session.standing.apex.max(lift), jump.and(heading.button()));
        }
        both_ways(&plays, |play| {
            rate(play, "air_acceleration", value, Effect::Adds, lift)
        })
    }
}

/// Whether one heading's number is the other's.
fn is_alike(play: &Play, seen: f64, value: f64) -> bool {
    let x = &play.from.subject.x;
    let grain = x
        .speed
        .iter()
        .chain(&x.position)
        .next()
        .map_or(0.0, |it| it.grain());
    seen == value || (seen - value).abs() <= grain.min(value * ASYMMETRY)
}

/// A rate, on a tick from `first` on that shows it. The first tick from rest may have code of its own, so it comes last.
fn rate(play: &Play, name: &str, value: f64, effect: Effect, first: usize) -> Option<Constant> {
    let sign = if effect == Effect::Adds { 1.0 } else { -1.0 };
    let speeds = play.usual_speeds();
    let change = |tick: usize| sign * (speeds[tick].1 - speeds[tick].0);
    let shows = |&tick: &usize| speeds[tick].1 > 0.0 && is_alike(play, change(tick), value);
    let tick = (first..speeds.len())
        .filter(shows)
        .min_by_key(|&tick| speeds[tick].0 <= 0.0)?;
    play.constant(name, change(tick), effect, tick)
}

fn top(play: &Play, name: &str, value: f64, gain: f64) -> Option<Constant> {
    let paces = |probe: Probe| -> Vec<f64> {
        let speeds = play.speeds(probe, usize::MAX);
        speeds.into_iter().map(|speed| speed.1).collect()
    };
    let usual = paces(play.from.mark());
    // A speed that gains one unit a tick is alike a tick before it is at its top.
    let alike = usual.iter().filter(|&&pace| is_alike(play, pace, value));
    let own = alike.copied().reduce(f64::max)?;
    let reached = usual.iter().position(|&pace| pace == own)?;
    let trial = Trial {
        from: &play.from,
        measure: &|probe| top_speed(&paces(probe), true)?.0.pinned(),
        is_unharmed: &|_| true,
    };
    // The tick that reaches the top speed may be the only one to set it.
    let on_tick = |tick: usize| {
        play.update(tick)?
            .find(name, usual[reached], Role::Limit { gain }, &trial)
    };
    on_tick(reached).or_else(|| on_tick(reached + 1))
}
