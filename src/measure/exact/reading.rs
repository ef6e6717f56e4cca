//! From takes to the speed at each point of each tick: before, at the move, and after.

use super::rounding::{self, Moves};
use super::take::{Line, Take};
use crate::fit::induce::Transition;
use crate::model::{Moment, Rounding};

/// The speeds of one tick in the air.
#[derive(Debug, Clone, Copy)]
pub(super) struct Speeds {
    pub before: f64,
    pub moving: f64,
    pub after: f64,
}

/// One way to explain every take's heights by its speeds.
pub(super) struct Reading {
    /// For each take, from its take-off's tick on.
    pub flights: Vec<Vec<Speeds>>,
    /// Ticks from the press to the take-off.
    pub delay: usize,
    pub first_tick_moves: bool,
    pub rounding: Option<Rounding>,
    /// The starting fractions of a pixel under which the heights come out right: at least, and less than.
    pub fractions: (f64, f64),
}

/// Which speed a tick moves by, where RAM shows only the one that it ends with.
#[derive(Debug, Clone, Copy)]
enum Order {
    /// The position's own change, with its fraction.
    Observed,
    MoveFirst,
    MoveLast,
    /// The button acts, the player moves, and gravity follows.
    ButtonFirst,
    /// Gravity acts, the player moves, and the button follows.
    GravityFirst,
    /// As `MoveLast`, but a fall's limit is set after the move.
    LimitLast,
}

/// The tick on which the player first has an upward speed.
pub(crate) fn takeoff(take: &Take) -> Option<usize> {
    take.takeoff_from(0)
}

/// The readings that fit, the plainest first. The first take holds the button throughout.
pub(super) fn readings(takes: &[Take]) -> Vec<Reading> {
    let Some(delay) = takes.first().and_then(takeoff) else {
        return Vec::new();
    };
    let has_speed = takes[0].ticks[delay].speed.is_some();
    let orders = [
        Order::MoveFirst,
        Order::MoveLast,
        Order::ButtonFirst,
        Order::GravityFirst,
        Order::LimitLast,
    ];
    let mut found: Vec<Reading> = Vec::new();
    for order in orders
        .into_iter()
        .filter(|_| has_speed)
        .chain([Order::Observed])
    {
        for first_tick_moves in [true, false] {
            let flights = takes
                .iter()
                .map(|take| speeds(take, delay, order, first_tick_moves, takes))
                .collect();
            found.extend(fit_rounding(takes, flights, delay, first_tick_moves));
        }
    }
    found.sort_by_key(|reading| {
        reading
            .rounding
            .as_ref()
            .map(|own| own.remainder.is_some() || !own.dither.is_empty())
    });
    found
}

/// The commonest loss of speed on a tick that begins falling with the button up, or else on any.
fn usual_loss(takes: &[Take]) -> f64 {
    let falling = takes
        .iter()
        .flat_map(|take| &take.ticks)
        .filter(|tick| !tick.held)
        .filter_map(|tick| tick.speed);
    let mut losses: Vec<f64> = falling
        .filter(|speed| speed.0 < 0.0)
        .map(|speed| speed.0 - speed.1)
        .filter(|&loss| loss > 0.0)
        .collect();
    losses.sort_by(f64::total_cmp);
    losses
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len())
        .map_or(0.0, |same| same[0])
}

fn speeds(
    take: &Take,
    delay: usize,
    order: Order,
    first_tick_moves: bool,
    takes: &[Take],
) -> Option<Vec<Speeds>> {
    let gravity = if matches!(
        order,
        Order::ButtonFirst | Order::GravityFirst | Order::LimitLast
    ) {
        usual_loss(takes)
    } else {
        0.0
    };
    let fastest = || {
        takes
            .iter()
            .flat_map(|take| &take.ticks)
            .filter_map(|tick| Some(tick.speed?.1))
            .reduce(f64::min)
    };
    let limit = matches!(order, Order::LimitLast).then(fastest).flatten();
    let ticks = take.ticks.get(delay..)?;
    let mut flight: Vec<Speeds> = Vec::new();
    for (at, tick) in ticks.iter().enumerate() {
        let Some((before, after)) = tick.speed else {
            let moving = tick.moved?;
            flight.push(Speeds {
                before: flight.last().map_or(moving, |last| last.after),
                moving,
                after: moving,
            });
            continue;
        };
        // The speed that the take-off gave isn't seen if the same tick goes on to change it.
        let next_loss = takes[0]
            .ticks
            .get(delay + 1)
            .and_then(|next| next.speed)
            .map_or(0.0, |next| next.0 - next.1);
        let plain = at > 0 && (0.0..=gravity.max(next_loss)).contains(&(before - after));
        let moving = match order {
            _ if at == 0 && !first_tick_moves => after,
            // A nudge of the position at the take-off is no speed.
            Order::Observed => tick
                .moved
                .filter(|moved| at > 0 || (0.0..1.0).contains(&(moved - after)))?,
            Order::LimitLast if Some(after) == limit => before - gravity,
            Order::MoveLast | Order::LimitLast => after,
            Order::MoveFirst if at == 0 => after + next_loss,
            Order::MoveFirst => before,
            Order::ButtonFirst
                if plain
                    && (before - after == gravity
                        || before - after == next_loss
                        || before == after) =>
            {
                before
            }
            Order::ButtonFirst => after + gravity,
            Order::GravityFirst if plain || at == 0 => after,
            Order::GravityFirst => before - gravity,
        };
        flight.push(Speeds {
            before,
            moving,
            after,
        });
    }
    Some(flight)
}

fn fit_rounding(
    takes: &[Take],
    flights: Option<Vec<Vec<Speeds>>>,
    delay: usize,
    first_tick_moves: bool,
) -> Option<Reading> {
    let mut reading = Reading {
        flights: flights?,
        delay,
        first_tick_moves,
        rounding: None,
        fractions: (0.0, 1.0),
    };
    if first_tick_moves && reading.flights[0].first()?.moving <= 0.0 {
        return None;
    }
    let moves = reading.moves(takes);
    for rounding in [None]
        .into_iter()
        .chain(rounding::fitting(&moves).map(Some))
    {
        reading.rounding = rounding;
        if let Some(fractions) = reading.fitting_fractions(takes) {
            return Some(Reading {
                fractions,
                ..reading
            });
        }
    }
    None
}

impl Reading {
    fn moving_ticks<'a>(
        &'a self,
        take: &'a Take,
        flight: &'a [Speeds],
    ) -> impl Iterator<Item = (&'a Line, Option<f64>)> {
        let speeds = flight
            .iter()
            .enumerate()
            .map(|(at, speeds)| (at > 0 || self.first_tick_moves).then_some(speeds.moving));
        take.ticks[self.delay..].iter().zip(speeds)
    }

    fn moves(&self, takes: &[Take]) -> Vec<Moves> {
        let of_take = |(take, flight): (&Take, &Vec<Speeds>)| {
            let mut last = Some(0);
            let ticks =
                (0..)
                    .zip(self.moving_ticks(take, flight))
                    .filter_map(|(at, (tick, speed))| {
                        let rose = tick
                            .height
                            .zip(std::mem::replace(&mut last, tick.height))
                            .map(|(now, last)| f64::from(now - last));
                        Some((at, speed?, tick.moved.or(rose)?))
                    });
            Moves {
                waited: take.script.wait,
                ticks: ticks.collect(),
            }
        };
        takes.iter().zip(&self.flights).map(of_take).collect()
    }

    fn fitting_fractions(&self, takes: &[Take]) -> Option<(f64, f64)> {
        let (mut low, mut high) = (0.0_f64, 1.0_f64);
        let is_fine = takes
            .iter()
            .flat_map(|take| &take.ticks)
            .any(|tick| tick.moved.is_some_and(|moved| moved.fract() != 0.0));
        for (take, flight) in takes.iter().zip(&self.flights) {
            let (mut risen, mut unmoved) = (0.0, 0.0);
            for (count, (tick, speed)) in
                (take.script.wait as u32..).zip(self.moving_ticks(take, flight))
            {
                let moved = match (speed, &self.rounding) {
                    (Some(speed), Some(rounding)) => rounding.apply(speed, count, &mut unmoved),
                    _ => speed.unwrap_or(0.0),
                };
                risen += moved;
                // The floor may nudge the fraction on a tick that doesn't move yet.
                if is_fine && speed.is_some() && tick.moved != Some(moved) {
                    return None;
                }
                // A take from another frame may start on another fraction.
                if let Some(height) = tick.height.map(f64::from).filter(|_| take.script.wait == 0) {
                    (low, high) = (low.max(height - risen), high.min(height + 1.0 - risen));
                }
            }
        }
        (low < high).then_some((low, high))
    }

    /// The samples of the updates before and after the move, for a game that sees the button `lag` ticks late.
    pub(super) fn samples(&self, takes: &[Take], lag: usize) -> [Vec<Transition>; 2] {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (trial, (take, flight)) in takes.iter().zip(&self.flights).enumerate() {
            let mut moment: Option<Moment> = None;
            for (at, speeds) in flight.iter().enumerate() {
                let held = take.ticks[self.delay + at - lag].held;
                let now = *moment
                    .insert(moment.map_or(Moment::takeoff(0.0, held), |moment| moment.next(held)));
                let sample = |speed: f64, result: f64| Transition {
                    trial,
                    moment: Moment { speed, ..now },
                    result,
                };
                // The tick that meets the floor may already begin the next jump.
                if at + 1 == flight.len()
                    && take.arc.is_some()
                    && speeds.after > speeds.before.max(0.0)
                {
                    break;
                }
                before.extend((at > 0).then(|| sample(speeds.before, speeds.moving)));
                after.extend(
                    (at > 0 || self.first_tick_moves).then(|| sample(speeds.moving, speeds.after)),
                );
            }
        }
        [before, after]
    }
}
