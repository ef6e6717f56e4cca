//! Where the game keeps the standing jump's constants.

use super::reading::takeoff;
use super::rule::Takes;
use super::summary;
use super::take::{self, Line, Take};
use crate::machine::Buttons;
use crate::measure::paces::STEADY_TICKS;
use crate::measure::stored::play::{Effect, Play};
use crate::model::{Button, Change, Constant, Model, Summary};
use crate::observe::code::constants::{Role, Trial, Update};
use crate::observe::log::STALL_TICKS;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::lanes;

/// A patch of the take-off by one unit changes the height by less than this factor. A byte that is also the number of a
/// state, say, leaves no jump at all.
const MOST_HEIGHT_FACTOR: f64 = 4.0;

pub(super) fn buttons(home: &Probe, line: &Line) -> Buttons {
    home.subject.button.when(line.held).and(home.also)
}

/// The rest of a take, from this tick on.
pub(super) fn from_tick(home: &Probe, take: &Take, tick: usize) -> Play {
    let rest = take.ticks.iter().skip(tick).map(|line| buttons(home, line));
    Play::upward(take.replay(home, tick), rest.collect())
}

/// What that tick does to the speed. `None` if no variable holds one.
fn speed_update(home: &Probe, take: &Take, tick: usize) -> Option<Update> {
    home.subject.y.speed.as_ref()?;
    from_tick(home, take, tick).update(0)
}

fn has_term(update: &Update, size: f64, thorough: bool) -> bool {
    let numbers = update.numbers(size.abs(), thorough);
    numbers.iter().any(|number| number.size == size.abs())
}

/// Whether that tick makes the speed from a number of this size in ROM.
pub(super) fn writes(home: &Probe, take: &Take, tick: usize, size: f64) -> bool {
    let Some(update) = speed_update(home, take, tick) else {
        return false;
    };
    let seen = take.ticks[tick].speed.map_or(0.0, |speed| speed.1);
    has_term(&update, size, false)
        || !has_term(&update, seen, false) && (size == 0.0 || has_term(&update, size, true))
}

/// False only if the next tick makes the speed from numbers in ROM, and this one uses none of them.
pub(super) fn may_have_gravity(home: &Probe, take: &Take, tick: usize) -> bool {
    let [Some(own), Some(next)] = [tick, tick + 1].map(|tick| speed_update(home, take, tick))
    else {
        return true;
    };
    let offsets = next.term_offsets();
    offsets.is_empty() || own.has_term_at(&offsets)
}

/// The speed that the take-off gives, before anything else in its tick changes it.
pub(super) fn written_takeoff(home: &Probe, held: &Take) -> Option<f64> {
    let tick = takeoff(held)?;
    let update = speed_update(home, held, tick)?;
    let seen = held.ticks[tick].speed?.1;
    // A gravity of one unit leaves a speed that looks like the number itself, off by a carry.
    let next = held.ticks.get(tick + 1).and_then(|next| next.speed);
    let loss = next.map_or(0.0, |(from, to)| from - to);
    let holds = |size: f64| has_term(&update, size, false);
    if loss > 0.0 && !holds(seen) && holds(seen + loss) && holds(loss) {
        Some(seen + loss)
    } else if update.numbers(seen, false).is_empty() {
        update.set_from(seen, (seen / 2.0).min(1.0))
    } else {
        Some(seen)
    }
}

pub(super) fn vertical(
    home: &Probe,
    takes: &Takes,
    model: &Model,
    summary: &Summary,
) -> Vec<Constant> {
    if home.console.clone().code().is_none() {
        return Vec::new();
    }
    let jump = Jump {
        home,
        takes,
        model,
        summary,
    };
    let searches: [fn(&Jump) -> Option<Constant>; _] = [
        |jump| jump.takeoff_speed(),
        |jump| jump.gravity("rise_gravity", jump.summary.rise_gravity, true),
        |jump| jump.gravity("fall_gravity", jump.summary.fall_gravity, false),
        |jump| jump.release_speed(),
        |jump| jump.terminal_velocity(),
        |jump| jump.thrust(),
        |jump| jump.timer(),
    ];
    lanes::map(searches, |search| search(&jump))
        .into_iter()
        .flatten()
        .collect()
}

struct Jump<'a> {
    home: &'a Probe,
    takes: &'a Takes,
    model: &'a Model,
    summary: &'a Summary,
}

impl Jump<'_> {
    fn held(&self) -> &Take {
        &self.takes.holds[0]
    }

    fn takeoff_speed(&self) -> Option<Constant> {
        let tick = takeoff(self.held())?;
        let line = &self.held().ticks[tick];
        let first_step = line.speed.map(|speed| speed.1).or(line.moved);
        let play = from_tick(self.home, self.held(), tick);
        let rise = |probe: Probe| {
            let log = play.until(probe, usize::MAX).log;
            log.iter().map(|tick| tick.y - log[0].y).fold(0.0, f64::max)
        };
        let usual = rise(play.from.mark());
        let is_a_jump = |probe: Probe| {
            (usual / MOST_HEIGHT_FACTOR..=usual * MOST_HEIGHT_FACTOR).contains(&rise(probe))
        };
        play.launch(
            "takeoff_speed",
            self.summary.takeoff_speed.or(first_step)?,
            0,
            &is_a_jump,
        )
    }

    fn gravity(&self, name: &str, gravity: Option<f64>, rising: bool) -> Option<Constant> {
        let gravity = gravity?;
        // The tick that turns round may take another way through the code.
        let shows = |line: &Line| {
            line.held == rising
                && line.speed.is_some_and(|(from, to)| {
                    from != 0.0
                        && from - to == gravity
                        && (to > 0.0) == rising
                        && (from > 0.0) == rising
                })
        };
        let mut holds = self.takes.holds.iter();
        let (take, tick) =
            holds.find_map(|take| Some((take, take.ticks.iter().position(shows)?)))?;
        from_tick(self.home, take, tick).constant(name, gravity, Effect::Takes, 0)
    }

    fn release_speed(&self) -> Option<Constant> {
        let launch = takeoff(self.held())?;
        // A jump that parts from the held one as it takes off is a short hop.
        let (take, tick) = self.takes.holds.iter().find_map(|take| {
            let mut both = take.ticks.iter().zip(&self.held().ticks);
            let tick = both.position(|(a, b)| a.speed != b.speed)?;
            (tick > launch).then_some((take, tick))
        })?;
        let mut phases = self.model.jump.iter().flat_map(|rule| rule.phases());
        let by_the_rule = phases.find_map(|phase| match (phase.button?, phase.change.as_ref()?) {
            (Button::Released | Button::Broken | Button::JustReleased, &Change::Set(speed)) => {
                Some(speed)
            }
            _ => None,
        });
        let play = from_tick(self.home, take, tick);
        let find = |speed: f64| play.constant("release_speed", speed, Effect::Caps, 0);
        if self.model.jump.is_some() {
            return find(by_the_rule?);
        }
        // A program names no speed, so it is read off the tick, with or without the gravity that follows it.
        let (_, after) = take.ticks[tick].speed?;
        let (from, to) = take.ticks.get(tick + 1)?.speed?;
        let (update, next) = (play.update(0)?, play.update(1)?);
        let speed = [after, after + from - to]
            .into_iter()
            .find(|&it| it > 0.0 && has_term(&update, it, false))?;
        find(speed).filter(|constant| !next.has_term_at(&constant.offsets) || from == to)
    }

    fn terminal_velocity(&self) -> Option<Constant> {
        let (fall, value) = (self.takes.long_fall()?, self.summary.terminal_velocity?);
        let is_terminal = |&tick: &usize| {
            let line = &fall.ticks[tick];
            line.speed.map(|speed| speed.1).or(line.moved) == Some(-value)
        };
        let last_ticks = (0..fall.ticks.len())
            .rev()
            .filter(is_terminal)
            .take(STEADY_TICKS);
        let mut updates = last_ticks
            .filter_map(|tick| Update::new(&fall.replay(self.home, tick), self.home.also, Axis::Y));
        // Where gravity runs on a timer, only its own ticks apply the limit.
        let last = updates.next()?;
        let update = match has_term(&last, value, false) {
            true => last,
            false => updates
                .find(|update| has_term(update, value, false))
                .unwrap_or(last),
        };
        let hold = &self.takes.holds[self.home.subject.hold];
        let trial = Trial {
            from: self.home,
            measure: &|probe| {
                summary::terminal_velocity(&take::record(&probe, fall.script.clone()))
            },
            // One number may limit the rise too, but then a patch of it isn't a patch of the fall.
            is_unharmed: &|probe| take::record(&probe, hold.script.clone()).peak() == hold.peak(),
        };
        let gain = self.summary.fall_gravity.unwrap_or(0.0);
        update.find("terminal_velocity", value, Role::Limit { gain }, &trial)
    }

    /// What a held button adds to the speed. Gravity may act on the same tick, and the thrust may have begun to fade.
    fn thrust(&self) -> Option<Constant> {
        let tick = takeoff(self.held())? + 1;
        let (from, to) = self.held().ticks.get(tick)?.speed?;
        let mut phases = self.model.jump.iter().flat_map(|rule| rule.phases());
        let first = phases.find_map(|phase| match phase.change {
            Some(Change::Thrust { first, .. }) => Some(first),
            _ => None,
        });
        let with_gravity = self.summary.fall_gravity.map(|gravity| to - from + gravity);
        let play = from_tick(self.home, self.held(), tick);
        let update = play.update(0)?;
        let mut sizes = [first, Some(to - from), with_gravity].into_iter().flatten();
        sizes.find_map(|size| {
            let is_there = size > 0.0 && has_term(&update, size, false);
            is_there.then(|| play.constant("thrust", size, Effect::Adds, 0))?
        })
    }

    /// How long a held button keeps the player rising. The play begins with an idle tick, on which a game may load it.
    fn timer(&self) -> Option<Constant> {
        let mut play = from_tick(self.home, self.held(), 0);
        play.buttons.insert(0, Buttons::NONE);
        let start = takeoff(self.held())? + 1;
        let (length, _) = play.timer("jump_ticks", start)?;
        // With no speed, a count that ends in the fall is the length of a table of steps.
        let apex = self.held().arc.as_ref()?.plateau().1;
        let ends_the_rise = start + length.value as usize <= apex + STALL_TICKS;
        (ends_the_rise || self.home.subject.y.speed.is_some()).then_some(length)
    }
}
