//! A *burst* is a stretch of speed that a gesture on the pad sets off. Dashes and slides are bursts.

use super::TAP;
use super::{rounded, runways, same_speed, twice};
use crate::explore::leap::{Leap, Until};
use crate::explore::walk::Walk;
use crate::machine::Buttons;
use crate::measure::Session;
use crate::measure::belt::Belt;
use crate::measure::confirm::MOST_ANSWERS;
use crate::measure::ground::{spare_button, steps};
use crate::measure::paces::{running_sums, simplest, slopes};
use crate::model::arcs::BLOCK;
use crate::model::{Dash, Trigger};
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::support::phrases::{count, exactly};

/// A burst is under way within this many ticks of its press, wind-up included.
const ONSET: usize = 14;
/// Speeds are compared over this many ticks, and no burst is shorter.
const WINDOW: usize = 4;
/// A burst is this many times as fast as the player goes without it.
const FASTER: f64 = 1.15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    /// Of a direction, with this many ticks from one press to the next.
    DoubleTap(usize),
    /// A press of the second while the first is down.
    Chord(Buttons, Buttons),
}

impl Gesture {
    /// The ticks before its last press.
    fn lead(self) -> usize {
        match self {
            Gesture::DoubleTap(ticks) => ticks,
            Gesture::Chord(..) => TAP,
        }
    }

    fn in_words(self) -> String {
        match self {
            Gesture::DoubleTap(_) => "A double tap of Left or Right".into(),
            Gesture::Chord(Buttons::NONE, button) => button.to_string(),
            Gesture::Chord(held, button) => format!("{button} with {held} held"),
        }
    }
}

/// One way to try a gesture.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub gesture: Gesture,
    pub in_the_air: bool,
    /// The direction is down throughout.
    steers: bool,
    /// Ticks for which the last press lasts.
    hold: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Ticks(usize),
    WhileHeld,
    /// The ground ended first.
    Unseen,
}

pub(super) struct Burst {
    pub attempt: Attempt,
    pub speed: f64,
    pub length: Length,
    /// In the air, the player keeps their height meanwhile.
    pub hovers: bool,
    /// Under way, before any write to RAM.
    pub shown: Probe,
}

impl Burst {
    pub(super) fn frames(&self, session: &Session) -> Option<f64> {
        let Length::Ticks(ticks) = self.length else {
            return None;
        };
        Some(session.in_frames(ticks as u32).into())
    }

    pub(super) fn in_words(&self, verb: &str) -> String {
        let length = match self.length {
            Length::Ticks(ticks) => format!("for {}", count(ticks as u32, "tick")),
            Length::WhileHeld => "for as long as the direction is down".into(),
            Length::Unseen => "for longer than there was room to see".into(),
        };
        let place = if self.attempt.in_the_air {
            " in the air"
        } else {
            ""
        };
        let height = if self.hovers { ", with no fall" } else { "" };
        format!(
            "{} {verb}{place} at {} px a tick {length}{height}.",
            self.attempt.gesture.in_words(),
            exactly(self.speed)
        )
    }

    /// As a model plays it. `None` if its length is unknown. `window` is that of a double tap.
    pub(super) fn dash(&self, session: &Session, window: usize) -> Option<Dash> {
        let ticks = match self.length {
            Length::Ticks(ticks) => Some(ticks as u32),
            Length::WhileHeld => None,
            Length::Unseen => return None,
        };
        let (gesture, jump, spare) = (
            self.attempt.gesture,
            session.home.subject.button,
            spare_button(session),
        );
        let trigger = match gesture {
            Gesture::DoubleTap(_) => Some(Trigger::DoubleTap(window as u32)),
            Gesture::Chord(Buttons::NONE, Buttons::DOWN) => Some(Trigger::Crouch),
            Gesture::Chord(Buttons::NONE, button) if button == jump => Some(Trigger::Jump),
            Gesture::Chord(Buttons::DOWN, button) if button == jump => Some(Trigger::CrouchJump),
            Gesture::Chord(Buttons::NONE, button) if Some(button) == spare => Some(Trigger::Run),
            Gesture::Chord(Buttons::DOWN, _) => Some(Trigger::CrouchRun),
            Gesture::Chord(..) => None,
        };
        let stand_in = if matches!(session.run(), Ok(Some(_))) {
            Trigger::CrouchRun
        } else {
            Trigger::Run
        };
        Some(Dash {
            trigger: trigger.unwrap_or(stand_in),
            buttons: trigger.is_none().then(|| gesture.in_words()),
            in_the_air: self.attempt.in_the_air,
            speed: self.speed,
            ticks,
            hovers: self.hovers,
        })
    }

    fn agrees(&self, other: &Burst) -> bool {
        same_speed(self.speed, other.speed)
            && match (self.length, other.length) {
                (Length::Ticks(a), Length::Ticks(b)) => a.abs_diff(b) <= 1,
                (a, b) => a == b || a == Length::Unseen || b == Length::Unseen,
            }
    }
}

/// The burst of the first of `gestures` that has one.
pub(super) fn find(session: &Session, gestures: &[Gesture], in_the_air: bool) -> Option<Burst> {
    let starts: Vec<Start> = runways(session)
        .into_iter()
        .filter_map(|walk| Start::new(session, walk, in_the_air))
        .take(MOST_ANSWERS)
        .collect();
    let attempts = gestures.iter().flat_map(|&gesture| {
        let ways: &[bool] = if matches!(gesture, Gesture::DoubleTap(_)) {
            &[true]
        } else {
            &[false, true]
        };
        ways.iter().map(move |&steers| Attempt {
            gesture,
            in_the_air,
            steers,
            hold: LONGEST_HOLD,
        })
    });
    attempts.into_iter().find_map(|attempt| {
        twice(
            session,
            &starts,
            |start| start.burst(session, attempt),
            Burst::agrees,
        )
    })
}

/// Whether `gesture` gives the burst too.
pub(super) fn is_set_off_by(session: &Session, burst: &Burst, gesture: Gesture) -> bool {
    let attempt = Attempt {
        gesture,
        ..burst.attempt
    };
    let mut starts = runways(session)
        .into_iter()
        .filter_map(|walk| Start::new(session, walk, attempt.in_the_air));
    starts
        .next()
        .and_then(|start| start.play(session, attempt))
        .is_some()
}

/// At rest on a runway, facing along it.
struct Start<'a> {
    walk: &'a Walk,
    probe: Probe,
    /// For a burst in the air, how fast a jump goes with only the direction held.
    steered: f64,
}

impl crate::explore::site::Site for Start<'_> {
    fn later(&self) -> Option<Self> {
        Some(Start {
            probe: self.probe.later()?,
            ..*self
        })
    }
}

impl<'a> Start<'a> {
    fn new(session: &Session, walk: &'a Walk, in_the_air: bool) -> Option<Start<'a>> {
        session.has_frames().ok()?;
        // A runway may begin at a wall, which a press in the air could kick off.
        let clearance = if in_the_air { f64::from(BLOCK) } else { 2.0 };
        let ticks = (1..=walk.free).find(|&tick| walk.gain(tick) >= clearance)?;
        let mut probe = walk.after(ticks).at_rest()?;
        // So that this step is no part of a double tap.
        probe.hold(Buttons::NONE, ONSET);
        let leap = in_the_air
            .then(|| Leap::new(&probe, walk.heading.button(), Until::Landing))
            .flatten();
        let steered = leap.map_or(0.0, |leap| {
            fastest(&steps(&probe.subject, leap.log(), walk.heading).0)
        });
        Some(Start {
            walk,
            probe: probe.mark(),
            steered,
        })
    }

    /// A button that gives speed for as long as it is down only runs, unless a tap of it does as much.
    fn burst(&self, session: &Session, attempt: Attempt) -> Option<Burst> {
        let held = self.play(session, attempt)?;
        // A camera that catches up, or a knock, gives as much with no gesture.
        let plain = Attempt {
            gesture: Gesture::Chord(Buttons::NONE, Buttons::NONE),
            ..attempt
        };
        if self
            .play(session, plain)
            .is_some_and(|plain| plain.speed * FASTER >= held.speed)
        {
            return None;
        }
        let ends = matches!(held.length, Length::Ticks(_));
        if ends || matches!(attempt.gesture, Gesture::DoubleTap(_)) {
            return Some(held);
        }
        let outlasts =
            |burst: &Burst| !matches!(burst.length, Length::Ticks(ticks) if ticks < TAP + WINDOW);
        self.play(
            session,
            Attempt {
                hold: TAP,
                ..attempt
            },
        )
        .filter(|tapped| {
            outlasts(tapped)
                && same_speed(tapped.speed, held.speed)
                && tapped.length != Length::WhileHeld
        })
    }

    /// The speed that a burst has to beat.
    fn usual_speed(&self, session: &Session, gesture: Gesture) -> f64 {
        let seen = steps(&self.probe.subject, self.walk.log(), self.walk.heading).0;
        let walking = session
            .walk()
            .map_or(fastest(&seen), |going| going.stride.top_speed.value);
        match (gesture, session.run()) {
            (Gesture::Chord(held, button), Ok(Some(run)))
                if held.and(button).has(run.walk.also) =>
            {
                run.stride.top_speed.value
            }
            _ => walking,
        }
    }

    fn play(&self, session: &Session, attempt: Attempt) -> Option<Burst> {
        let Attempt {
            gesture,
            in_the_air,
            steers,
            hold,
        } = attempt;
        let (subject, heading, floor) =
            (&self.probe.subject, self.walk.heading, self.probe.now().y);
        let (way, mut belt) = (heading.button(), Belt::along(self.walk, &self.probe));
        let rise = if in_the_air {
            session
                .standing
                .apex
                .saturating_sub(gesture.lead())
                .max(TAP)
        } else {
            0
        };
        for _ in 0..rise {
            belt.tick(subject.button)?;
        }
        for tick in 0..gesture.lead() {
            belt.tick(match gesture {
                Gesture::DoubleTap(_) => way.when(tick < TAP).and(subject.button.when(in_the_air)),
                Gesture::Chord(held, _) => held.and(way.when(steers)),
            })?;
        }
        let buttons = |tick: usize| match gesture {
            Gesture::DoubleTap(_) => way,
            Gesture::Chord(held, button) => {
                held.and(button).when(tick < hold).and(way.when(steers))
            }
        };
        let (pressed, usual) = (
            belt.probe.ticks(),
            self.usual_speed(session, gesture).max(self.steered),
        );
        let since = |belt: &Belt| steps(subject, &belt.probe.log[pressed..], heading);
        // With no direction down, a slide needn't be faster than a walk.
        let is_low = !steers && !in_the_air && matches!(gesture, Gesture::Chord(..));
        let least = if is_low {
            usual / 2.0
        } else {
            // Whole pixels may add one to a window.
            usual * FASTER
                + if since(&belt).1 {
                    0.0
                } else {
                    1.0 / WINDOW as f64
                }
        };

        let (mut shown, mut length) = (belt.probe.clone(), Length::WhileHeld);
        for tick in 0..LONGEST_HOLD {
            if belt.tick(buttons(tick)).is_none() {
                length = Length::Unseen;
                break;
            }
            let steps = since(&belt).0;
            if tick < ONSET && !belt.probe.meddled {
                shown = belt.probe.clone();
            } else if tick >= ONSET && fastest(&steps[steps.len() - 2 * WINDOW..]) <= least {
                length = Length::Ticks(0);
                break;
            }
        }
        let (steps, fine) = since(&belt);
        let peak = Some(fastest(&steps[..steps.len().min(ONSET)])).filter(|&peak| peak > least)?;
        let after = if steers || !is_low {
            usual.min(peak)
        } else {
            0.0
        };
        let (span, speed) = read(&steps, fine, after.midpoint(peak).min(peak / FASTER), least)?;

        let heights: Vec<f64> = belt.probe.log[pressed + 1..]
            .iter()
            .map(|tick| tick.y - floor)
            .collect();
        let is_level = |heights: &[f64], level: f64| {
            heights
                .iter()
                .all(|y| (y - level).abs() <= 2.0 * subject.y.resolution().slack())
        };
        let is_in_place = match in_the_air {
            true => heights[span.start] > subject.y.resolution().slack(),
            false => is_level(&heights[..span.end], 0.0),
        };
        let hovers = in_the_air
            && span.len() >= 2 * WINDOW
            && is_level(&heights[span.clone()], heights[span.start]);
        if let Length::Ticks(ticks) = &mut length {
            *ticks = span.len();
        }
        // A change of pose or a step into an attack moves the player by less than a block.
        (is_in_place && steps[span].iter().sum::<f64>() >= f64::from(BLOCK)).then_some(Burst {
            attempt,
            speed,
            length,
            hovers,
            shown,
        })
    }
}

/// The greatest mean over a window.
fn fastest(steps: &[f64]) -> f64 {
    steps
        .windows(WINDOW)
        .map(|window| window.iter().sum::<f64>() / WINDOW as f64)
        .fold(0.0, f64::max)
}

/// The ticks of a burst and its speed. Most of its steps are above `threshold`, and one that fades ends at `least`.
fn read(
    steps: &[f64],
    fine: bool,
    threshold: f64,
    least: f64,
) -> Option<(std::ops::Range<usize>, f64)> {
    let gains = running_sums(
        &steps
            .iter()
            .map(|step| step - threshold)
            .collect::<Vec<_>>(),
    );
    let spans = (0..steps.len().min(ONSET))
        .flat_map(|from| (from + 1..=steps.len()).map(move |to| from..to));
    let span = spans.max_by(|a, b| {
        (gains[a.end] - gains[a.start]).total_cmp(&(gains[b.end] - gains[b.start]))
    })?;
    let within = &steps[span.clone()];
    let fast = within.iter().filter(|&&step| step > threshold).count();
    if within.len() < WINDOW || 2 * fast < within.len() {
        return None;
    } else if !fine {
        let mean = rounded(within.iter().sum::<f64>() / within.len() as f64);
        return Some((
            span,
            slopes(&running_sums(within)).map_or(mean, |(low, high)| simplest(low, high)),
        ));
    }
    let peak = within.iter().copied().fold(0.0, f64::max);
    let from = span.start + within.iter().position(|&step| step == peak)?;
    let steady = steps[from..]
        .iter()
        .take_while(|&&step| step == peak)
        .count();
    let fading = steps[from..]
        .iter()
        .take_while(|&&step| step > least)
        .count();
    Some((
        if steady >= WINDOW {
            from..from + steady
        } else {
            span.start..from + fading
        },
        peak,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_burst_ends_with_its_speed_and_a_fading_one_at_the_usual_speed() {
        let steady = [1.0, 4.0, 4.0, 4.0, 4.0, 4.0, 3.0, 2.0, 1.0, 1.0];
        assert_eq!(read(&steady, true, 2.5, 1.15), Some((1..6, 4.0)));
        let fading = [5.0, 4.5, 4.0, 3.5, 3.0, 2.5, 2.0, 1.5, 1.0, 1.0];
        assert_eq!(read(&fading, true, 2.5, 1.15), Some((0..8, 5.0)));
    }

    #[test]
    fn a_change_of_pose_is_no_burst() {
        assert_eq!(
            read(&[1.0, 9.0, 1.0, 1.0, 1.0, 9.0, 1.0, 1.0], false, 2.0, 1.4),
            None
        );
    }
}
