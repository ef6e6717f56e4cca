//! What the button does around a landing: a held one may jump again, and an early press may wait.

use super::{Bench, Gap};
use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::observe::probe::{Pawn, Sample};

const NO_LANDING: Gap = "the standing jump's landing wasn't seen";
/// Ticks after a landing within which a jump that was waiting has begun, wind-up and recovery included.
const WAIT_TICKS: usize = 24;
/// A press this long after the landing is an ordinary one.
const RECOVERED: usize = 12;
/// Some games ignore a press of up to this many ticks.
const LONGEST_TAP: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Buffer {
    pub ticks: u32,
    /// The press counts only if the button is still down at the landing.
    pub needs_holding: bool,
    /// Any press in the air jumps on landing if it is kept down, which is a held button and no buffer.
    pub latches: bool,
}

/// The tick of the first take-off after a landing on `floor`. `None` if the player rises before landing.
fn relaunch(pawn: &Pawn, floor: f64) -> Option<usize> {
    let (log, senses) = (&pawn.log, pawn.senses);
    let touch = if senses.has_y() { 1.0 } else { senses.y_slack() };
    let landing = log.iter().position(|sample| sample.y - floor < touch)?;
    let climbs = |sample: &Sample| sample.climb.is_some_and(|climb| climb > 0.0);
    let lifted = |pair: &[Sample]| climbs(&pair[1]) || pair[1].y - pair[0].y >= touch;
    let takes_off = |sample: &Sample| climbs(sample) || sample.y - floor >= touch;
    // Within the last pixel, a speed that turns upward before the floor is reached is still an air jump.
    let early =
        log[..=landing].windows(2).any(lifted) && log[landing].y > floor || log[..landing].windows(2).any(lifted);
    let at = (landing..log.len()).find(|&tick| takes_off(&log[tick])).filter(|_| !early)?;
    let grounded =
        !senses.has_y() || log[landing..=at].iter().any(|sample| sample.y <= floor) || log[at].climb.is_none();
    grounded.then_some(at)
}

pub(super) fn repeats(bench: &Bench) -> Result<bool, Gap> {
    let (standing, mut pawn) = (&bench.standing, bench.home.clone());
    let floor = standing.log()[standing.landing.ok_or(NO_LANDING)?].y;
    // A held button may slow the fall, or hang at the top.
    let longest = bench.home.senses.player.held.landing().max(standing.pawn.ticks()) + WAIT_TICKS;
    pawn.hold(pawn.senses.button, longest);
    let (after, slack) = (&pawn.log[standing.apex..], pawn.senses.y_slack());
    // A game may land and jump within one tick, so that no tick ends on the floor.
    let near = |pair: &[Sample]| pair[1].y - floor <= (pair[0].y - pair[1].y).max(slack);
    let landing = after.windows(2).position(near).ok_or(NO_LANDING)? + 1;
    let rebound = (standing.peak() as f64 / 2.0).min(8.0).max(slack);
    let again = after[landing..].iter().any(|sample| sample.y - after[landing].y.max(floor) >= rebound);
    bench.film("held-button", &pawn);
    Ok(again)
}

pub(super) fn buffer(
    bench: &Bench,
    repeats: Result<bool, Gap>,
    air_jumps: Result<Option<u32>, Gap>,
) -> Result<Buffer, Gap> {
    let repeats = repeats?;
    let mut leap = Leap::new(&bench.home, Buttons::NONE, Until::Apex).ok_or(NO_LANDING)?;
    let first = Descent::new(&leap)?.measure(bench, repeats)?;
    let mut best = first;
    // A press may go to an air jump for as long as one is left.
    if let (0, Ok(Some(count @ 1..))) = (best.0.ticks, air_jumps) {
        for _ in 0..count {
            leap.pawn.hold(Buttons::NONE, 2);
            leap = Leap::new(&leap.pawn, Buttons::NONE, Until::Apex).unwrap_or(leap);
        }
        let spent = Descent::new(&leap).and_then(|descent| descent.measure(bench, repeats));
        best = spent.ok().filter(|(buffer, _)| buffer.ticks > 0).unwrap_or(best);
    }
    bench.film("buffer", &best.1);
    Ok(best.0)
}

/// A fall with the button up, to press during.
struct Descent<'a> {
    top: Pawn<'a>,
    floor: f64,
    landing: usize,
}

impl<'a> Descent<'a> {
    fn new(leap: &Leap<'a>) -> Result<Descent<'a>, Gap> {
        let mut top = leap.pawn.clone();
        top.tick(Buttons::NONE);
        let top = top.mark();
        let floor = top.at_rest().ok_or(NO_LANDING)?.now().y;
        let mut pawn = top.clone();
        while pawn.now().y - floor >= 1.0 && pawn.ticks() < crate::explore::terrain::LONGEST_WALK {
            pawn.tick(Buttons::NONE);
        }
        let landing = pawn.ticks();
        pawn.hold(Buttons::NONE, WAIT_TICKS);
        match relaunch(&pawn, floor) {
            None if landing > 1 => Ok(Descent { top, floor, landing }),
            None => Err(NO_LANDING),
            Some(_) => Err("the player leaves the ground again with no press"),
        }
    }

    /// Ticks from a press on tick `at` to the take-off that it gives after the landing.
    fn press(&self, at: usize, hold: usize) -> (Option<usize>, Pawn<'a>) {
        let mut pawn = self.top.clone();
        for tick in 1..=at.max(self.landing) + WAIT_TICKS {
            pawn.tick(pawn.senses.button.when(tick >= at && tick - at < hold));
        }
        (relaunch(&pawn, self.floor).and_then(|tick| tick.checked_sub(at)), pawn)
    }

    /// How many presses in a row wait for the landing, and the earliest. `None` if every one does.
    fn window(&self, hold: usize, usual: usize) -> Option<(u32, Pawn<'a>)> {
        let (mut ticks, mut shown) = (0, None);
        for at in (1..=self.landing + 2).rev() {
            match self.press(at, hold) {
                (Some(delay), pawn) if delay > usual => (ticks, shown) = (ticks + 1, Some(pawn)),
                // The tick of the landing is known only to a pixel.
                (_, pawn) if at < self.landing || ticks > 0 => return Some((ticks, shown.unwrap_or(pawn))),
                _ => {}
            }
        }
        None
    }

    fn measure(&self, bench: &Bench, repeats: bool) -> Result<(Buffer, Pawn<'a>), Gap> {
        let ordinary = |hold: usize| Some((hold, self.press(self.landing + RECOVERED, hold).0?));
        let (tap, usual) =
            (1..=LONGEST_TAP).find_map(ordinary).ok_or("a short press after the landing gave no jump")?;
        let (ticks, pawn) = self.window(tap, usual).ok_or("a press waits for the landing from anywhere in the fall")?;
        // The tail of a longer tap is a held button.
        let ticks = if repeats { ticks.saturating_sub(tap as u32 - 1) } else { ticks };
        let tapped = Buffer { ticks, needs_holding: false, latches: false };
        if repeats {
            let hidden = ticks == 0 && bench.exact.model.as_ref().is_some_and(|model| !lifts_if_released(&model.jump));
            return if hidden {
                Err("a held button jumps again, and a released one lifts nothing")
            } else {
                Ok((tapped, pawn))
            };
        }
        Ok(match self.window(usize::MAX, ordinary(usize::MAX).map_or(usual, |(_, delay)| delay)) {
            Some((held, pawn)) if held > ticks => (Buffer { ticks: held, needs_holding: true, ..tapped }, pawn),
            Some(_) => (tapped, pawn),
            None => (Buffer { ticks: if ticks < tap as u32 { 0 } else { ticks }, latches: true, ..tapped }, pawn),
        })
    }
}

/// Whether a jump that begins with the button already up could be seen.
fn lifts_if_released(rule: &crate::model::Rule) -> bool {
    !rule.moves_at_once() || rule.speed_after(&[false], rule.takeoff_speed) > 0.0
}
