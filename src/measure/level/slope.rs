//! A slope: ground whose height depends on x.

use super::HOLDING_TICKS;
use super::MOST_SIGNS;
use super::reading::{Launched, listing};
use crate::explore::terrain::{Errand, Outing};
use crate::machine::Buttons;
use crate::measure::paces::steady;
use crate::measure::{CANNOT_WALK, Findings, Gap, Move, Session};
use crate::model::arcs::TILE;
use crate::observe::log::STALL_TICKS;
use crate::observe::log::{Heading, Tick};
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

/// A slope is at least a tile long, and rises at least this much, along a line that it keeps this close to.
const LEAST_RUN: f64 = 14.0;
const LEAST_RISE: f64 = 5.0;
const OFF_LINE: f64 = 1.6;
/// Height for each pixel of x. A steeper line is a fall.
const STEEPEST: f64 = 2.2;
/// How far along a slope the player is held.
const SHARES: [f64; 4] = [0.125, 0.375, 0.625, 0.875];
/// Pixels beyond a slope's end from which it is run at.
const RUN_UPS: [f64; 3] = [0.0, 20.0, 48.0];

pub(super) const MOVE: Move = Move {
    name: "Slopes",
    topic: "the level's moves",
    measure,
};

struct Slope {
    /// Halfway along.
    probe: Probe,
    foot: Tick,
    top: Tick,
}

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let walks = session
        .level()?
        .outings
        .iter()
        .filter(|outing| outing.errand != Errand::Jump);
    let mut lines: Vec<(&Outing, (usize, usize))> = walks
        .flat_map(|outing| [1.0, -1.0].map(|sign| Some((outing, line(&outing.log, sign)?))))
        .flatten()
        .collect();
    // A fall makes a line too, so the rising ones come first, and the longest of those.
    lines.sort_by_key(|&(outing, (from, to))| {
        (
            outing.log[to].y < outing.log[from].y,
            -(outing.log[to].x - outing.log[from].x).abs() as i32,
        )
    });
    let Some(slope) = lines
        .into_iter()
        .take(MOST_SIGNS)
        .find_map(|(outing, ends)| prove(session, outing, ends))
    else {
        return Ok(String::new());
    };
    let [uphill, downhill] =
        [(slope.foot, slope.top), (slope.top, slope.foot)].map(|(from, to)| {
            RUN_UPS
                .into_iter()
                .filter_map(|run_up| cross(&slope.probe, from, to, run_up))
                .max_by_key(|crossing| crossing.0.1)
        });
    session.film(
        "slope",
        downhill
            .as_ref()
            .or(uphill.as_ref())
            .map_or(&slope.probe, |crossing| &crossing.1),
    );
    let [uphill, downhill] =
        [uphill, downhill].map(|crossing| crossing.map(|crossing| crossing.0.0));
    let (takeoff, sideways) = take_off(session, &slope.probe).unzip();
    let gradient = ((slope.top.y - slope.foot.y) / (slope.top.x - slope.foot.x).abs()
        * f64::from(TILE))
    .round()
        / f64::from(TILE);
    let quantities = [
        ("uphill_speed", uphill),
        ("downhill_speed", downhill),
        ("takeoff_speed", takeoff),
        ("takeoff_x_speed", sideways),
    ];
    findings.found(session, "slope", "slope", &quantities);
    let parts = [
        ("uphill x gains", uphill),
        ("downhill", downhill),
        ("a standing jump takes off at", takeoff),
        ("and sideways at", sideways.filter(|&pace| pace > 0.0)),
    ];
    Ok(format!(
        "A slope of about {gradient} px up for each across is walked{}.",
        listing(&parts)
    ))
}

/// The ends of the longest stretch that goes straight and aslant, upward for a `sign` of 1.
fn line(log: &[Tick], sign: f64) -> Option<(usize, usize)> {
    let is_straight = |from: usize, to: usize| {
        let (a, b) = (log[from], log[to]);
        log[from..=to].iter().all(|tick| {
            ((tick.y - a.y) * (b.x - a.x) - (tick.x - a.x) * (b.y - a.y)).abs()
                <= OFF_LINE * (b.x - a.x).abs()
        })
    };
    let (mut from, mut longest) = (0, None::<(usize, usize)>);
    let run = |(from, to): (usize, usize)| (log[to].x - log[from].x).abs();
    for to in 1..log.len() {
        while from + 1 < to
            && (!is_straight(from, to) || sign * (log[from + 1].y - log[from].y) <= 0.0)
        {
            from += 1;
        }
        let rise = sign * (log[to].y - log[from].y);
        let is_slope = run((from, to)) >= LEAST_RUN
            && (LEAST_RISE..=STEEPEST * run((from, to))).contains(&rise);
        if is_slope
            && sign * (log[to].y - log[to - 1].y) > 0.0
            && longest.is_none_or(|longest| run((from, to)) > run(longest))
        {
            longest = Some((from, to));
        }
    }
    longest
}

/// A player who is kept at one x keeps their height on a slope, and doesn't in a flight or on a lift.
fn prove(session: &Session, outing: &Outing, (from, to): (usize, usize)) -> Option<Slope> {
    let height_held = |tick: usize| {
        let mut probe = outing.after(tick).mark();
        probe.pin(Axis::X);
        probe.hold(Buttons::NONE, HOLDING_TICKS);
        let settled = &probe.log[2..];
        let is_near = (settled[0].y - probe.log[0].y).abs() < LEAST_RISE;
        let stays = probe.log.is_level(2..);
        (!probe.lost && is_near && stays).then_some(settled[0].y)
    };
    let (a, b) = (outing.log[from], outing.log[to]);
    let (foot, top) = if a.y < b.y { (a, b) } else { (b, a) };
    let at_share =
        |share: f64| (from..to).find(|&tick| (outing.log[tick].x - a.x) / (b.x - a.x) >= share);
    let places: Vec<usize> = SHARES.into_iter().map(at_share).collect::<Option<_>>()?;
    let is_proved = if session.walk().err() == Some(CANNOT_WALK) {
        // One who is carried along may ride a rail, whatever x is. No jump goes both so high and so long in a line.
        let least = (f64::from(session.standing.peak()) + LEAST_RISE).max(2.0 * LEAST_RUN);
        b.y - a.y >= least && to - from >= session.standing.apex
    } else {
        // A low step between two floors keeps close to a line too, but has only two heights.
        let heights: Vec<f64> = places.into_iter().map(height_held).collect::<Option<_>>()?;
        heights
            .windows(2)
            .filter(|pair| (pair[1] - pair[0]) * (b.y - a.y).signum() > 1.0)
            .count()
            >= 2
    };
    is_proved.then(|| Slope {
        probe: outing.after(from.midpoint(to)),
        foot,
        top,
    })
}

/// The steady pace from one end toward the other and its ticks, after going `run_up` past the first.
fn cross(on: &Probe, from: Tick, to: Tick, run_up: f64) -> Option<((f64, usize), Probe)> {
    let heading = if to.x > from.x {
        Heading::Right
    } else {
        Heading::Left
    };
    let mut probe = on.mark();
    while heading.sign() * (from.x - probe.now().x) < run_up && probe.ticks() < PATIENCE {
        probe.tick(heading.reversed().button());
    }
    probe = probe.mark();
    while heading.sign() * (to.x - probe.now().x) > 0.0 && probe.ticks() < PATIENCE {
        probe.tick(heading.button());
    }
    // The line's ends may lie a little way onto level ground.
    let is_on = |tick: &&Tick| {
        [from.x - tick.x, tick.x - to.x]
            .iter()
            .all(|gap| heading.sign() * gap < -OFF_LINE)
    };
    let on: Vec<&Tick> = probe.log.iter().filter(is_on).collect();
    // The speed that the slope gives is the one that the crossing ends on.
    let on = &on[on.len() / 3..];
    let paces: Vec<f64> = on.iter().map(|tick| heading.sign() * tick.pace).collect();
    let (ticks, pace) = steady(&paces, probe.subject.has_fine_pace())?;
    // A slope may take its share from the move and leave the speed variable alone.
    let is_moved = |ticks: &[&Tick]| {
        ((ticks[STALL_TICKS].x - ticks[0].x).abs() - STALL_TICKS as f64 * pace).abs() <= 1.0
    };
    (!probe.lost && on.windows(STALL_TICKS + 1).any(is_moved))
        .then_some(((pace, ticks.len()), probe))
}

/// Upward and sideways, from rest.
fn take_off(session: &Session, on: &Probe) -> Option<(f64, f64)> {
    let (mut stopped, button) = (on.mark(), on.subject.button);
    stopped.pin(Axis::X);
    stopped.hold(Buttons::NONE, HOLDING_TICKS);
    stopped.release(Axis::X);
    stopped.set_speed(Axis::X, 0.0);
    let mut probe = stopped
        .at_rest()
        .filter(|rest| (rest.now().x - stopped.now().x).abs() < LEAST_RUN / 2.0)?;
    let before = probe.take_off(button, session.standing.lift + 2)?;
    let speed = Launched::new(&before, button, button, LEAST_RISE)
        .filter(|_| before.subject.y.speed.is_some())?
        .speed;
    // Without a speed in RAM, x shows it a tick later.
    Some((
        speed,
        probe.now().pace.abs().max(probe.tick(button).pace.abs()),
    ))
}
