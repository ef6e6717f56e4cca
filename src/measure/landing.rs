//! What the button does around a landing: a held one may jump again, and an early press may wait.
//!
//! A press counts as buffered only if the player reaches the floor before taking off again. One that must stay down
//! counts only if its window is limited, since otherwise it is a held button.

use super::confirm::confirm;
use super::exact::FEWEST_WAITS;
use super::pad::TAP;
use super::{Findings, Gap, Move, Session};
use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::model::arcs::LOWEST_JUMP;
use crate::observe::log::REST_TICKS;
use crate::observe::log::Tick;
use crate::observe::player::REACTION_FRAMES;
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::support::phrases::count;

const NO_LANDING: Gap = "the standing jump's landing wasn't seen";

pub(super) const HELD_BUTTON: Move = Move {
    name: "Held button",
    topic: "a held button",
    measure: |session, findings| {
        let repeats = *findings.mechanics.repeats.insert(session.repeats()?);
        Ok(if repeats {
            "Holding the button through the landing starts another jump."
        } else {
            "Holding the button through the landing doesn't start another jump."
        }
        .into())
    },
};

pub(super) const BUFFER: Move = Move {
    name: "Jump buffer",
    topic: "the jump buffer",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let repeats = session.repeats()?;
    let (buffer, probe) = confirm(session, session.stances(), NO_LANDING, |from| {
        buffer(session, from, repeats)
    })?;
    session.film("buffer", &probe);
    findings.cell("buffer_frames", session.in_frames(buffer.ticks));
    findings.mechanics.buffer_ticks = Some(buffer.ticks);
    let condition = if buffer.needs_holding {
        ", if the button stays down"
    } else {
        ""
    };
    let latch = if buffer.latches {
        " A new press in the air jumps on landing if it is kept down."
    } else {
        ""
    };
    Ok(match buffer.ticks {
        0 => format!("There is no jump buffer.{latch}"),
        ticks => format!(
            "A press in the last {} of a fall jumps on landing{condition}.{latch}",
            count(ticks, "tick")
        ),
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Buffer {
    pub ticks: u32,
    /// The press counts only if the button is still down at the landing.
    pub needs_holding: bool,
    /// Any press in the air jumps on landing if it is kept down, which is a held button and no buffer.
    pub latches: bool,
}

/// The tick of the first take-off after a landing on `floor`. `None` if the player rises before landing.
fn relaunch(probe: &Probe, floor: f64) -> Option<usize> {
    let (log, subject) = (&probe.log, &probe.subject);
    let touch = if subject.has_y() {
        1.0
    } else {
        subject.y.resolution().slack()
    };
    let landing = (0..log.len()).find(|&tick| log.is_on(floor, tick))?;
    let climbs = |sample: &Tick| sample.climb.is_some_and(|climb| climb > 0.0);
    let lifted = |pair: &[Tick]| climbs(&pair[1]) || pair[1].y - pair[0].y >= touch;

    // Within the last pixel, a speed that turns upward before the floor is reached is still an air jump.
    let early = log[..=landing].windows(2).any(lifted) && log[landing].y > floor
        || log[..landing].windows(2).any(lifted);
    let at = (landing..log.len())
        .find(|&tick| climbs(&log[tick]) || !log.is_on(floor, tick))
        .filter(|_| !early)?;
    let grounded = !subject.has_y()
        || log[landing..=at].iter().any(|sample| sample.y <= floor)
        || log[at].climb.is_none();
    grounded.then_some(at)
}

pub(super) fn repeats(session: &Session) -> Result<bool, Gap> {
    let (again, probe) = confirm(session, session.stances(), NO_LANDING, |from| {
        repeats_from(session, from)
    })?;
    session.film("held-button", &probe);
    Ok(again)
}

fn repeats_from(session: &Session, from: &Probe) -> Result<(bool, Probe), Gap> {
    let (standing, mut probe) = (
        Leap::new(from, Buttons::NONE, Until::Landing).ok_or(NO_LANDING)?,
        from.mark(),
    );
    let floor = standing.log()[standing.landing.ok_or(NO_LANDING)?].y;
    // A held button may slow the fall, or hang at the top.
    let longest = session
        .home
        .subject
        .held
        .landing()
        .max(standing.probe.ticks())
        + REACTION_FRAMES;
    probe.hold(probe.subject.button, longest);
    let (after, slack) = (&probe.log[standing.apex..], probe.log.slack());
    // A game may land and jump within one tick, so that no tick ends on the floor.
    let near = |pair: &[Tick]| pair[1].y - floor <= (pair[0].y - pair[1].y).max(slack);
    let landing = after.windows(2).position(near).ok_or(NO_LANDING)? + 1;
    let rebound = (standing.peak() as f64 / 2.0)
        .min(LOWEST_JUMP.into())
        .max(slack);
    let again = after[landing..]
        .iter()
        .any(|sample| sample.y - after[landing].y.max(floor) >= rebound);
    Ok((again, probe))
}

fn buffer(session: &Session, from: &Probe, repeats: bool) -> Result<(Buffer, Probe), Gap> {
    let mut leap = Leap::new(from, Buttons::NONE, Until::Apex).ok_or(NO_LANDING)?;
    let mut best = Descent::new(&leap)?.measure(session, repeats)?;
    if best.0.ticks == 1 && !best.0.needs_holding && lapses(from) {
        return Err("a press on the landing's tick jumps only in some jumps");
    }
    // A press may go to an air jump for as long as one is left.
    if let (0, Ok(Some(count @ 1..))) = (best.0.ticks, session.air_jumps()) {
        for _ in 0..count {
            leap.probe.hold(Buttons::NONE, 2);
            leap = Leap::new(&leap.probe, Buttons::NONE, Until::Apex).unwrap_or(leap);
        }
        let spent = Descent::new(&leap).and_then(|descent| descent.measure(session, repeats));
        best = spent
            .ok()
            .filter(|(buffer, _)| buffer.ticks > 0)
            .unwrap_or(best);
    }
    Ok(best)
}

/// Whether no tap waits in some later jump. A game that takes uneven steps in a frame may land before or after it
/// reads the pad.
fn lapses(from: &Probe) -> bool {
    let mut probe = from.mark();
    (1..FEWEST_WAITS).any(|_| {
        probe.tick(Buttons::NONE);
        let descent =
            Leap::new(&probe, Buttons::NONE, Until::Apex).and_then(|leap| Descent::new(&leap).ok());
        let window = descent.and_then(|descent| {
            descent
                .tap()
                .and_then(|(tap, usual)| descent.window(tap, usual))
        });
        matches!(window, Some((0, _)))
    })
}

/// A fall with the button up, to press during.
struct Descent {
    top: Probe,
    floor: f64,
    landing: usize,
}

impl Descent {
    fn new(leap: &Leap) -> Result<Descent, Gap> {
        let mut top = leap.probe.clone();
        top.tick(Buttons::NONE);
        let top = top.mark();
        let floor = top
            .at_rest()
            .ok_or("the player didn't come to rest after a jump")?
            .now()
            .y;
        let mut probe = top.clone();
        while !probe.log.is_on(floor, probe.ticks()) && probe.ticks() < 2 * PATIENCE {
            probe.tick(Buttons::NONE);
        }
        let landing = probe.ticks();
        probe.hold(Buttons::NONE, REACTION_FRAMES);
        match relaunch(&probe, floor) {
            None if landing > 1 => Ok(Descent {
                top,
                floor,
                landing,
            }),
            None => Err("the fall is too short to press in"),
            Some(_) => Err("the player leaves the ground again with no press"),
        }
    }

    /// Ticks from a press on tick `at` to the take-off that it gives after the landing.
    fn press(&self, at: usize, hold: usize) -> (Option<usize>, Probe) {
        let mut probe = self.top.clone();
        for tick in 1..=at.max(self.landing) + REACTION_FRAMES {
            probe.tick(probe.subject.button.when(tick >= at && tick - at < hold));
        }
        (
            relaunch(&probe, self.floor).and_then(|tick| tick.checked_sub(at)),
            probe,
        )
    }

    /// How many presses in a row wait for the landing, and the earliest. `None` if every one does.
    fn window(&self, hold: usize, usual: usize) -> Option<(u32, Probe)> {
        let (mut ticks, mut shown) = (0, None);
        for at in (1..=self.landing + 2).rev() {
            match self.press(at, hold) {
                (Some(delay), probe) if delay > usual => (ticks, shown) = (ticks + 1, Some(probe)),
                // The tick of the landing is known only to a pixel.
                (_, probe) if at < self.landing || ticks > 0 => {
                    return Some((ticks, shown.unwrap_or(probe)));
                }
                _ => {}
            }
        }
        None
    }

    /// Ticks from an ordinary press to its take-off.
    fn usual(&self, hold: usize) -> Option<usize> {
        self.press(self.landing + REST_TICKS, hold).0
    }

    /// The shortest press that jumps, and its usual delay.
    fn tap(&self) -> Option<(usize, usize)> {
        (1..=2 * TAP).find_map(|hold| Some((hold, self.usual(hold)?)))
    }

    fn measure(&self, session: &Session, repeats: bool) -> Result<(Buffer, Probe), Gap> {
        let (tap, usual) = self
            .tap()
            .ok_or("a short press after the landing gave no jump")?;
        let (ticks, probe) = self
            .window(tap, usual)
            .ok_or("a press waits for the landing from anywhere in the fall")?;
        // The tail of a longer tap is a held button.
        let ticks = if repeats {
            ticks.saturating_sub(tap as u32 - 1)
        } else {
            ticks
        };
        let tapped = Buffer {
            ticks,
            needs_holding: false,
            latches: false,
        };
        if repeats {
            let hidden = ticks == 0
                && session
                    .exact
                    .modelled
                    .model
                    .iter()
                    .flat_map(|model| &model.jump)
                    .any(|rule| !lifts_if_released(rule));
            return if hidden {
                Err("a held button jumps again, and a released one lifts nothing")
            } else {
                Ok((tapped, probe))
            };
        }
        Ok(
            match self.window(usize::MAX, self.usual(usize::MAX).unwrap_or(usual)) {
                Some((held, probe)) if held > ticks => (
                    Buffer {
                        ticks: held,
                        needs_holding: true,
                        ..tapped
                    },
                    probe,
                ),
                Some(_) => (tapped, probe),
                None => (
                    Buffer {
                        ticks: if ticks < tap as u32 { 0 } else { ticks },
                        latches: true,
                        ..tapped
                    },
                    probe,
                ),
            },
        )
    }
}

/// Whether a jump that begins with the button already up could be seen.
fn lifts_if_released(rule: &crate::model::Rule) -> bool {
    !rule.moves_at_once() || rule.speed_after(&[false], rule.takeoff_speed) > 0.0
}
