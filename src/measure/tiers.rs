//! Take-offs other than the standing one: picked by the pace, by the run button, or by a crouch.

use super::ground::{Going, spare_button};
use super::running::{self, Flown, RunUp};
use super::{Findings, Gap, Move, Session, tier_rule};
use crate::explore::leap::{Leap, Onset, Until};
use crate::explore::site::Site;
use crate::explore::terrain::Terrain;
use crate::machine::Buttons;
use crate::model::arcs::{MIN_RISE, TILE};
use crate::model::{Class, Interval, Kind, Rule, Tier, When};
use crate::observe::log::STALL_TICKS;
use crate::observe::player::TAP;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;
use crate::support::phrases::{between, count, exactly};

/// Where the take-off changes with every pace, this many stand for the rest.
const MOST_TIERS: usize = 7;
/// Crouches tried, in ticks. The shorter is for a player whom an enemy soon reaches.
const CROUCHES: [usize; 2] = [150, 70];

pub(super) const MOVE: Move = Move {
    name: "Take-offs",
    topic: "what picks the take-off",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let by_state = by_state(session);
    let run = session
        .run()
        .ok()
        .flatten()
        .filter(|_| by_state.iter().all(|takeoff| takeoff.when != When::Running));
    let by_pace = session
        .walk()
        .and_then(|walk| by_pace(session, session.terrain(), walk, run));
    let (class, sentence) = match &by_pace {
        _ if !by_state.is_empty() => (
            Class::ByState,
            "The take-off depends on what the player is doing.",
        ),
        Ok(takeoffs) if !takeoffs.is_empty() => (
            Class::FromTheRun,
            "The take-off depends on the running speed.",
        ),
        _ if session
            .exact
            .modelled
            .model
            .as_ref()
            .is_ok_and(|model| model.kind() == Kind::Table) =>
        {
            (Class::Table, "Every jump follows the table.")
        }
        Ok(_) => (Class::OneSpeed, "A run-up doesn't change the take-off."),
        Err(gap) => return Err(gap),
    };
    findings.mechanics.class = Some(class);
    let mut sentence = sentence.to_owned();
    for takeoff in by_pace.into_iter().flatten().chain(by_state) {
        sentence += &in_words(session, &takeoff);
        findings.mechanics.handling.steers_before_jumping |= takeoff.is_prompt;
        findings.takeoffs.push(takeoff.clone());
        let Some((jump, intervals)) = takeoff.rule else {
            continue;
        };
        let path = format!("mechanics.tiers.{}", findings.mechanics.tiers.len());
        let within = |interval: Interval| Interval {
            constant: format!("{path}.jump.{}", interval.constant),
            ..interval
        };
        findings.intervals.extend(intervals.into_iter().map(within));
        let threshold = |(low, high)| Interval {
            constant: format!("{path}.when.moving"),
            low,
            high,
        };
        findings
            .intervals
            .extend(takeoff.threshold_range.map(threshold));
        findings.mechanics.tiers.push(Tier {
            when: takeoff.when,
            jump,
        });
    }
    Ok(sentence)
}

fn in_words(session: &Session, takeoff: &Takeoff) -> String {
    let when = match (takeoff.when, takeoff.threshold_range) {
        (When::Moving(pace), None) => format!("From a speed of {}", exactly(pace)),
        (When::Moving(_), Some(range)) => format!("From a speed somewhere in {}", between(range)),
        (When::Running, _) => format!("With {} down", spare_button(session).unwrap_or_default()),
        (When::Charged(ticks), _) => format!("After {} of crouching", count(ticks, "tick")),
    };
    let rule = takeoff.rule.as_ref().map_or(
        "it takes off differently, by a rule that wasn't found".into(),
        |(rule, _)| {
            let constants = [
                ("the take-off speed", rule.launch_speed()),
                ("rising gravity", rule.rise_gravity()),
                ("falling gravity", rule.fall_gravity()),
            ];
            let named = constants
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name} is {}", exactly(value?))));
            named
                .reduce(|a, b| format!("{a}, {b}"))
                .unwrap_or("it follows another table".into())
        },
    );
    let jump = takeoff.flown.as_ref().map(|jump| match jump.pace > 0.0 {
        true => format!(
            "; at a speed of {:.2} the jump {}",
            jump.pace,
            jump.in_words()
        ),
        false => format!("; the jump {}", jump.in_words()),
    });
    format!(" {when}, {rule}{}.", jump.unwrap_or_default())
}

#[derive(Clone)]
pub(super) struct Takeoff {
    pub when: When,
    /// The paces between which `When::Moving`'s threshold lies, where it isn't pinned.
    pub threshold_range: Option<(f64, f64)>,
    /// With the ranges of its unpinned constants. `None` if no rule explains it.
    pub rule: Option<(Rule, Vec<Interval>)>,
    pub flown: Option<Flown>,
    /// By its rule, or else by how much faster than the standing jump it began.
    pub speed: Option<f64>,
    pub movie: String,
    /// It came on the tick that reached its pace.
    is_prompt: bool,
}

impl Takeoff {
    pub(super) fn quantities(&self) -> [(&'static str, Option<f64>); 2] {
        [
            ("takeoff_speed", self.speed),
            (
                "max_height",
                self.flown.as_ref().map(|jump| jump.height.into()),
            ),
        ]
    }

    pub(super) fn in_brief(&self) -> String {
        let speed = self
            .speed
            .map(|speed| format!("takes off at {} px a tick", exactly(speed)));
        let height = self
            .flown
            .as_ref()
            .map(|jump| format!("is {} px high", jump.height));
        speed
            .into_iter()
            .chain(height)
            .reduce(|a, b| format!("{a} and {b}"))
            .unwrap_or("has its own take-off".into())
    }
}

fn speed(
    session: &Session,
    rule: Option<&(Rule, Vec<Interval>)>,
    onset: Option<Onset>,
) -> Option<f64> {
    match rule {
        Some((rule, _)) => rule.launch_speed(),
        None => Some(
            session.exact.modelled.stated.takeoff_speed? + onset?[0] - session.standing.onset()?[0],
        ),
    }
}

fn flown(session: &Session, run_up: &RunUp, movie: &str) -> Flown {
    session.film(movie, &run_up.leap.probe);
    Flown::of(&run_up.leap, run_up.leap.log()[1].pace.abs())
}

fn takeoff(session: &Session, when: When, run_up: RunUp, movie: &str) -> Takeoff {
    let (rule, flown) = (
        tier_rule::fit(session, &run_up),
        Some(flown(session, &run_up, movie)),
    );
    let speed = speed(session, rule.as_ref(), run_up.leap.onset());
    Takeoff {
        when,
        threshold_range: None,
        rule,
        flown,
        speed,
        movie: movie.into(),
        is_prompt: false,
    }
}

/// Whether a leap took off otherwise than the standing jump.
fn differs(session: &Session, leap: &Leap) -> bool {
    match leap.onset().zip(session.standing.onset()) {
        Some((onset, standing)) => onset != standing,
        None => leap.peak() - session.standing.peak() >= MIN_RISE,
    }
}

fn by_state(session: &Session) -> Vec<Takeoff> {
    // A standing jump after `ticks` of `before`, if it is another jump than the one after as long a wait.
    let after_from = |from: &Probe, before: Buttons, ticks: usize, also: Buttons| {
        // Down may drop through a floor or climb, and the other button may jump, or turn gravity over.
        let stays = |probe: &Probe| {
            probe
                .log
                .iter()
                .all(|tick| (tick.y - from.now().y).abs() <= TILE.into())
                && !probe.lost
        };
        let jump = |before: Buttons, also: Buttons| {
            let mut probe = from.clone();
            probe.hold(before, ticks);
            let leap = Leap::new(
                Some(&probe).filter(|probe| stays(probe))?,
                also,
                Until::Landing,
            )?;
            Some(RunUp { probe, also, leap })
        };
        let is_higher = |run_up: &RunUp| {
            differs(session, &run_up.leap) && run_up.leap.peak() > session.standing.peak()
        };
        let other = jump(before, also).filter(is_higher)?;
        let mut unpressed = other.probe.clone();
        unpressed.hold(also, other.leap.apex);
        let comes_down =
            other.leap.log()[other.leap.apex].y - other.leap.probe.now().y > from.log.slack();
        let control = jump(Buttons::NONE, Buttons::NONE)?;
        (stays(&unpressed) && comes_down && !differs(session, &control.leap)).then_some(other)
    };
    let after = |before: Buttons, ticks: usize, also: Buttons| {
        after_from(&session.home, before, ticks, also)
    };
    let confirmed = |before: Buttons, ticks: usize, also: Buttons| {
        after(before, ticks, also).filter(|first| {
            let again = session
                .home
                .later()
                .and_then(|later| after_from(&later, before, ticks, also));
            again.is_some_and(|again| (again.leap.peak() - first.leap.peak()).abs() < MIN_RISE)
        })
    };
    let running = spare_button(session).and_then(|button| confirmed(button, TAP, button));
    let mut takeoffs = Vec::from_iter(
        running.map(|run_up| takeoff(session, When::Running, run_up, "run-button-jump")),
    );

    let mut crouches = [Buttons::NONE, Buttons::DOWN]
        .into_iter()
        .flat_map(|also| CROUCHES.map(|ticks| (ticks, also)));
    let charged = crouches.find_map(|(ticks, also)| {
        Some((
            ticks,
            session
                .has_frames()
                .ok()
                .and_then(|()| confirmed(Buttons::DOWN, ticks, also))?,
        ))
    });
    if let Some((mut enough, mut run_up)) = charged {
        let mut too_few = 0;
        while too_few + 1 < enough {
            let ticks = too_few.midpoint(enough);
            match after(Buttons::DOWN, ticks, run_up.also) {
                Some(sooner) => (enough, run_up) = (ticks, sooner),
                None => too_few = ticks,
            }
        }
        takeoffs.push(takeoff(
            session,
            When::Charged(enough as u32),
            run_up,
            "charged-jump",
        ));
    }
    takeoffs
}

/// A press after some ticks of a gait.
struct Press<'a> {
    going: &'a Going,
    ticks: usize,
    /// The pace before the tick of the press, and after it.
    paces: (f64, f64),
    onset: Onset,
}

/// Presses on each tick of a run-up, and finds the paces at which the take-off changes.
fn by_pace<'a>(
    session: &Session,
    terrain: &Terrain,
    walk: &'a Going,
    run: Option<&'a Going>,
) -> Result<Vec<Takeoff>, Gap> {
    session.has_frames()?;
    let (Some(standing), true) = (
        session.standing.onset(),
        session.home.subject.has_fine_pace(),
    ) else {
        return by_height(session, terrain, [Some(walk), run]);
    };
    let mut presses = presses_along(walk);
    let walking = walk.stride.top_speed.value;
    presses.extend(
        run.into_iter()
            .flat_map(presses_along)
            .filter(|press| press.paces.0 >= walking),
    );
    let mut tiers: Vec<&[Press]> = presses.chunk_by(|a, b| a.onset == b.onset).collect();
    let returns = |at: usize| {
        tiers[at][0].onset == standing
            || tiers[..at]
                .iter()
                .any(|tier| tier[0].onset == tiers[at][0].onset)
    };
    if tiers.is_empty() || (1..tiers.len()).any(returns) {
        return Err("take-offs along a run-up follow no order");
    }
    let mut slower = 0.0;
    let (mut takeoffs, stride) = (Vec::new(), tiers.len().div_ceil(MOST_TIERS));
    tiers = tiers.into_iter().rev().step_by(stride).rev().collect();
    for tier in tiers {
        let (first, last) = (&tier[0], &tier[tier.len() - 1]);
        if first.onset != standing {
            let range = (slower, first.paces.1.max(first.paces.0));
            let pinned = threshold(session, first, range.0).filter(|_| stride == 1);
            // Another pace within the tier takes off from elsewhere, which may have more room.
            let at = |press: &Press<'a>| {
                let run_up = running::best_after(session, terrain, press.going, press.ticks)?;
                Some(run_up).filter(|run_up| run_up.leap.onset() == Some(first.onset))
            };
            let (mut run_up, mut rule) = (None, None);
            for press in [&tier[tier.len() / 2], last, first] {
                if let Some(next) = rule.is_none().then(|| at(press)).flatten() {
                    (rule, run_up) = (tier_rule::fit(session, &next), Some(next));
                }
            }
            let (when, movie) = (
                When::Moving(pinned.unwrap_or(range.1)),
                format!("tier-{}", takeoffs.len() + 1),
            );
            let flown = run_up.map(|run_up| flown(session, &run_up, &movie));
            let (threshold_range, speed) = (
                pinned.is_none().then_some(range),
                speed(session, rule.as_ref(), Some(first.onset)),
            );
            let is_prompt = pinned.map_or(first.paces.0 == 0.0, |pace| first.paces.0 < pace);
            takeoffs.push(Takeoff {
                when,
                threshold_range,
                rule,
                flown,
                speed,
                movie,
                is_prompt,
            });
        }
        slower = last.paces.0.min(last.paces.1);
    }
    Ok(takeoffs)
}

fn presses_along<'a>(going: &'a Going) -> Vec<Press<'a>> {
    let (walk, mut probe) = (&going.walk, going.walk.from.clone());
    let buttons = walk.buttons();
    let press = |ticks: usize| {
        let onset = Leap::new(&probe, buttons, Until::Onset).and_then(|leap| leap.onset());
        let before = probe.now().pace.abs();
        Some(Press {
            going,
            ticks,
            paces: (before, probe.tick(buttons).pace.abs()),
            onset: onset?,
        })
    };
    (0..(going.steady + STALL_TICKS).min(walk.free))
        .filter_map(press)
        .collect()
}

/// The least pace that gives the take-off of `press`, by writing paces between `slower` and its own.
///
/// A game may steer before it looks at the pace, or after. With the direction held and then released,
/// either the pace written is the same both times, or the pace that the tick makes of it.
fn threshold(session: &Session, press: &Press, slower: f64) -> Option<f64> {
    let (going, grain) = (press.going, session.home.subject.x.speed.as_ref()?.grain());
    let (heading, moving) = (going.walk.heading, going.walk.after(press.ticks));
    let least = |also: Buttons| {
        let gives = |units: i32| {
            let mut probe: Probe = moving.clone();
            probe.set_speed(Axis::X, heading.sign() * f64::from(units) * grain)?;
            let leap = Leap::new(&probe, also, Until::Onset)?;
            (leap.onset() == Some(press.onset)).then(|| leap.log()[1].pace.abs())
        };
        let margin = going.stride.acceleration.value + going.stride.braking.value;
        let mut low = ((slower - margin).max(0.0) / grain) as i32;
        let highs = [press.paces.1, press.paces.1 + going.stride.braking.value]
            .map(|pace| (pace / grain).ceil() as i32);
        let (mut high, mut after) = highs
            .into_iter()
            .find_map(|high| Some((high, gives(high)?)))?;
        if gives(low).is_some() {
            return None;
        }
        while low + 1 < high {
            let units = low.midpoint(high);
            match gives(units) {
                Some(pace) => (high, after) = (units, pace),
                None => low = units,
            }
        }
        Some((f64::from(high) * grain, after))
    };
    let (held, released) = (least(going.walk.buttons())?, least(going.walk.also)?);
    [(held.0, released.0), (held.1, released.1)]
        .into_iter()
        .find(|(a, b)| a == b)
        .map(|(pace, _)| pace)
}

/// Where only whole pixels show, by the jump at each top speed.
fn by_height(
    session: &Session,
    terrain: &Terrain,
    goings: [Option<&Going>; 2],
) -> Result<Vec<Takeoff>, Gap> {
    let (mut takeoffs, mut slower, mut peak) = (Vec::new(), 0.0, session.standing.peak());
    for going in goings.into_iter().flatten() {
        let run_up = running::best_after(
            session,
            terrain,
            going,
            (going.steady + 2).min(going.walk.free),
        );
        let (run_up, pace) = (
            run_up.ok_or("no run-up was found with clear air at its end")?,
            going.stride.top_speed.value,
        );
        if (run_up.leap.peak() - peak).abs() >= MIN_RISE {
            peak = run_up.leap.peak();
            let found = takeoff(
                session,
                When::Moving(pace),
                run_up,
                &format!("tier-{}", takeoffs.len() + 1),
            );
            takeoffs.push(Takeoff {
                threshold_range: Some((slower, pace)),
                ..found
            });
        }
        slower = pace;
    }
    Ok(takeoffs)
}
