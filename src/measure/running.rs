//! Jumps with a run-up, from wherever there is room for one.

use super::confirm::MOST_ANSWERS;
use super::ground::Going;
use super::paces::SAME_SHARE;
use super::paces::STEADY_TICKS;
use super::{Findings, Gap, Move, Path, Session};
use crate::explore::leap::{Leap, Until};
use crate::explore::site::Site;
use crate::explore::terrain::Terrain;
use crate::machine::Buttons;
use crate::observe::log::STALL_TICKS;
use crate::observe::log::{HEADINGS, Heading};
use crate::observe::probe::Probe;

/// Ticks at the top speed before the press, for a game that counts them.
const SETTLING: usize = 2;
/// Two ticks' gain may halve and then lose this many more pixels by rounding alone.
const ROUNDING: f64 = 0.5;
/// Run-ups tried for each of `Effort::tries`.
const RUN_UPS: usize = 12;

pub(super) const MOVE: Move = Move {
    name: "Jumping on the move",
    topic: "the running jump",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    findings
        .paths
        .push(("standing", Flown::of(&session.standing, 0.0).path));
    let walking = at_top_speed(session, session.terrain(), session.walk()?, "walking-jump");
    findings
        .paths
        .extend(walking.iter().map(|jump| ("walking", jump.path.clone())));
    let (fastest, walked) = match session.run()? {
        Some(run) => {
            let jump = at_top_speed(session, session.terrain(), run, "running-jump")?;
            findings.paths.push(("running", jump.path.clone()));
            (
                jump,
                walking
                    .map(|jump| format!("A walking jump {}. ", jump.in_words()))
                    .unwrap_or_default(),
            )
        }
        None => (walking?, String::new()),
    };
    findings.cell("running_max_height", fastest.height);
    Ok(format!(
        "{walked}A jump at the top speed {}.",
        fastest.in_words()
    ))
}

/// A jump as it was flown, in pixels from the press.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Flown {
    /// The horizontal speed at the press.
    pub pace: f64,
    pub height: i32,
    /// To where it is back at its first height. `None` if something was in the way.
    pub distance: Option<f64>,
    pub path: Path,
}

impl Flown {
    pub(super) fn in_words(&self) -> String {
        let distance = self
            .distance
            .filter(|_| self.pace > 0.0)
            .map(|distance| format!(" and {distance:.0} px long"));
        format!("is {} px high{}", self.height, distance.unwrap_or_default())
    }

    pub(super) fn of(leap: &Leap, pace: f64) -> Flown {
        let (log, back_down) = (leap.log(), leap.back_down());
        let point = |tick: usize| {
            let height = if Some(tick) == back_down {
                0
            } else {
                leap.height(tick)
            };
            (
                (log[tick].age - log[1].age) as u32,
                (log[tick].x - log[0].x).abs(),
                height,
            )
        };
        let path: Vec<(u32, f64, i32)> = (1..=back_down.or(leap.landing).unwrap_or(leap.apex))
            .map(point)
            .collect();
        let distance = path
            .last()
            .filter(|_| is_clear(leap) || pace == 0.0 && back_down.is_some())
            .map(|end| end.1);
        Flown {
            pace,
            height: leap.peak(),
            distance,
            path,
        }
    }
}

/// It comes back down, and no wall stops it or enemy turns it on the way.
fn is_clear(leap: &Leap) -> bool {
    let (log, Some(end)) = (leap.log(), leap.back_down()) else {
        return false;
    };
    let heading = if log[end].x > log[0].x {
        Heading::Right
    } else {
        Heading::Left
    };
    // A wind-up may stand still.
    let aloft = leap.lift.saturating_sub(1)..=end;
    let gain = |from: usize, ticks: usize| log.gain(heading, from, from + ticks);
    let goes_on = aloft
        .clone()
        .filter(|from| from + STALL_TICKS <= end)
        .all(|from| gain(from, STALL_TICKS) > ROUNDING);
    // Drag takes the speed little by little. A wall takes it at once, even from a player who then gets over it.
    let is_checked = |tick: usize| gain(tick, 2) < gain(tick - 2, 2) / 2.0 - ROUNDING;
    let rounding = if leap.probe.subject.x.is_fine() {
        0.0
    } else {
        ROUNDING
    };
    let earlier_pace = || gain(end - STALL_TICKS, 2) / 2.0;
    let is_checked_at_the_end =
        end >= STALL_TICKS && gain(end - 1, 1) < earlier_pace() / 2.0 - rounding;
    goes_on
        && !is_checked_at_the_end
        && !aloft.skip(2).filter(|tick| tick + 2 <= end).any(is_checked)
}

/// A probe about to press, what else it holds, and the jump that follows.
pub(super) struct RunUp {
    pub probe: Probe,
    pub also: Buttons,
    pub leap: Leap,
}

fn at_top_speed(
    session: &Session,
    terrain: &Terrain,
    going: &Going,
    movie: &str,
) -> Result<Flown, Gap> {
    session.has_frames()?;
    let best = best_after(
        session,
        terrain,
        going,
        (going.steady + SETTLING).min(going.walk.free),
    );
    let leap = in_the_best_phase(
        best.ok_or("no run-up was found with clear air at its end")?,
        session.standing.peak(),
    );
    session.film(movie, &leap.probe);
    Ok(Flown::of(&leap, going.stride.top_speed.value))
}

/// The standing jump is measured from its highest phase. A run-up that falls a pixel short of it tries the next ticks.
fn in_the_best_phase(
    RunUp {
        mut probe,
        also,
        leap,
    }: RunUp,
    standing_peak: i32,
) -> Leap {
    if leap.peak() != standing_peak - 1 {
        return leap;
    }
    let higher = (0..STEADY_TICKS).find_map(|_| {
        probe.tick(also);
        let later = Leap::new(&probe, also, Until::Landing)?;
        (later.peak() == standing_peak && is_clear(&later) >= is_clear(&leap)).then_some(later)
    });
    higher.unwrap_or(leap)
}

/// The freest jump that follows `ticks` of that gait.
pub(super) fn best_after(
    session: &Session,
    terrain: &Terrain,
    going: &Going,
    ticks: usize,
) -> Option<RunUp> {
    let starts = terrain
        .places
        .iter()
        .flat_map(|place| HEADINGS.map(|heading| (&place.probe, heading)));
    let standing = &session.standing;
    let mut found: Vec<(RunUp, &Probe, Heading)> = Vec::new();
    for (from, heading) in starts.take(RUN_UPS * session.effort.tries) {
        let unhindered =
            |run_up: &RunUp| standing.stops_abruptly() || !run_up.leap.stops_abruptly();
        found.extend(
            run_up(from, heading, going, ticks)
                .filter(unhindered)
                .map(|run_up| (run_up, from, heading)),
        );
        let full = found.iter().filter(|(run_up, ..)| {
            is_clear(&run_up.leap) && run_up.leap.peak() >= standing.peak() - 1
        });
        if full.count() >= MOST_ANSWERS.min(session.effort.tries) || session.has_frames().is_err() {
            break;
        }
    }
    let peaks: Vec<i32> = found
        .iter()
        .map(|(run_up, ..)| run_up.leap.peak())
        .collect();
    let near = |a: i32, b: i32| (a - b).abs() <= 1;
    // A jump unlike the standing one may have met a ceiling or a spring, which another place wouldn't have, or an
    // enemy, which another frame wouldn't. One like it needs only either.
    let is_believed = |(first, from, heading): &(RunUp, &Probe, Heading)| {
        let peak = first.leap.peak();
        let elsewhere = peaks.iter().filter(|&&other| near(peak, other)).count() > 1;
        let later = || {
            let again = from
                .later()
                .and_then(|from| run_up(&from, *heading, going, ticks));
            again.is_some_and(|again| {
                near(again.leap.peak(), peak) && again.leap.apex.abs_diff(first.leap.apex) <= 1
            })
        };
        if near(peak, standing.peak()) {
            elsewhere || later()
        } else {
            // One that ends on a ledge may have been put on top of it.
            is_clear(&first.leap) && elsewhere && later()
        }
    };
    found.sort_by_key(|(run_up, ..)| std::cmp::Reverse(run_up.leap.peak()));
    let highest = found.iter().find(|found| is_believed(found))?.0.leap.peak();
    // Where the take-off is the standing one, a lower jump was hindered.
    let is_full =
        |run_up: &RunUp| highest >= standing.peak() - 2 || run_up.leap.onset() != standing.onset();
    let best = found
        .into_iter()
        .map(|found| found.0)
        .filter(|run_up| near(run_up.leap.peak(), highest));
    best.filter(is_full)
        .rev()
        .max_by_key(|run_up| (is_clear(&run_up.leap), run_up.leap.peak()))
}

fn run_up(from: &Probe, heading: Heading, going: &Going, ticks: usize) -> Option<RunUp> {
    let (mut probe, also) = (from.mark(), heading.button().and(going.walk.also));
    for tick in 1..=ticks {
        let (now, expected) = (probe.tick(also), going.walk.gain(tick));
        let gain = probe.log.gain(heading, 0, tick);
        let strays = (gain - expected).abs() > expected * SAME_SHARE + 2.0;
        let stopped = now.pace == 0.0
            && going.walk.log()[tick].pace.abs() >= 1.0
            && going.walk.log()[tick - 1].pace.abs() >= 1.0
            && tick == ticks;
        if probe.lost || strays || stopped || !probe.log.is_level(..) {
            return None;
        }
    }
    let leap = Leap::new(&probe, also, Until::Landing)?;
    // A player who was already falling made an air jump, or a buffered one.
    let grounded = probe.now().climb >= from.log[0].climb.map(|climb| climb.min(0.0))
        && leap.lift <= 2 + probe.subject.held.takeoff + 2;
    (grounded && leap.apex < leap.probe.ticks()).then_some(RunUp { probe, also, leap })
}
