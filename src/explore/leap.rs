//! A *leap* is the highest jump that a pawn can make from where it is.

use crate::machine::Buttons;
use crate::observe::probe::{Pawn, Sample};

/// A press that has lifted nothing after this many ticks was ignored.
const IGNORED_AFTER: usize = 20;
const LONGEST_LEAP: usize = 300;
/// A fall has ended once it gains less than a pixel in this many ticks.
const LANDED_TICKS: usize = 4;
/// A height that holds this long with the button up is a platform met at the apex.
const PERCHED_TICKS: usize = 30;
/// Whole-pixel heights stall for this many ticks in a slow rise.
const STALL_TICKS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    /// The first ticks in the air.
    Onset,
    /// The start of the fall.
    Apex,
    Landing,
}

/// The first two vertical speeds of a jump, which tell one take-off from another.
pub(crate) type Onset = [f64; 2];

#[derive(Clone)]
pub(crate) struct Leap<'a> {
    /// At the end. Its log starts before the press.
    pub pawn: Pawn<'a>,
    /// The first tick clear of the ground, the first at the peak, and the last with the button down.
    pub lift: usize,
    pub apex: usize,
    pub released: usize,
    pub landing: Option<usize>,
}

impl<'a> Leap<'a> {
    /// `also` is held throughout. `None` if the player doesn't rise.
    pub(crate) fn new(from: &Pawn<'a>, also: Buttons, until: Until) -> Option<Leap<'a>> {
        let (mut pawn, senses) = (from.mark(), from.senses);
        let mut lowest = from.now().y;
        let lift = (1..=IGNORED_AFTER).find(|_| {
            let y = pawn.tick(senses.button.and(also)).y;
            lowest = lowest.min(y);
            y - lowest >= senses.y_slack()
        })?;
        let mut leap = Leap { pawn, lift, apex: lift, released: lift, landing: None };
        let mut falling = false;
        for tick in lift + 1..if until == Until::Onset { lift + 3 } else { LONGEST_LEAP } {
            let rising = leap.pawn.now().climb.map_or(tick <= leap.apex + STALL_TICKS, |climb| climb > 0.0);
            let held = leap.released + 1 == tick && (tick <= senses.hold || rising);
            leap.released += usize::from(held);
            let y = leap.pawn.tick(senses.button.when(held).and(also)).y;
            let log = &leap.pawn.log;
            if !falling && y > log[leap.apex].y {
                leap.apex = tick;
            }
            falling |= log[leap.apex].y - y > senses.y_slack();
            let since = tick.saturating_sub(LANDED_TICKS);
            if falling && log[leap.apex].y - log[since].y > senses.y_slack() && log[since].y - y < 1.0 {
                leap.landing = Some(since);
            } else if !falling && tick > leap.apex.max(leap.released) + PERCHED_TICKS {
                leap.landing = Some(leap.apex);
            }
            if leap.landing.is_some() || leap.pawn.lost || falling && until == Until::Apex {
                break;
            }
        }
        Some(leap)
    }

    pub(crate) fn log(&self) -> &[Sample] {
        &self.pawn.log
    }

    /// In whole pixels, as a position that grows downward shows it.
    pub(crate) fn height(&self, tick: usize) -> i32 {
        let (rig, log) = (self.pawn.senses.rig, self.log());
        let fraction = rig.fraction(&rig.run.console).unwrap_or(0.0);
        ((log[tick].y + fraction).floor() - (log[0].y + fraction).floor()) as i32
    }

    pub(crate) fn peak(&self) -> i32 {
        self.height(self.apex)
    }

    /// The tick on which it is back at the height that it left, or below.
    pub(crate) fn back_down(&self) -> Option<usize> {
        let (log, end) = (self.log(), self.landing.unwrap_or(self.pawn.ticks()));
        let slack = if self.pawn.senses.has_y() { 0.0 } else { 1.0 };
        let level = (log[end].y - log[0].y < self.pawn.senses.y_slack() && self.landing.is_some()).then_some(end);
        (self.apex..=end).find(|&tick| log[tick].y <= log[0].y + slack).or(level).filter(|_| !self.pawn.lost)
    }

    /// `None` where only whole pixels show, or where the rise was stopped at once.
    pub(crate) fn onset(&self) -> Option<Onset> {
        let log = self.log();
        let is_fine = self.pawn.senses.rig.variables.position.as_ref().is_some_and(|y| y.units > 1);
        let speeds: Vec<f64> = if log[0].climb.is_some() {
            log[1..].iter().filter_map(|sample| sample.climb).skip_while(|&climb| climb <= 0.0).collect()
        } else {
            // The first move may include a fraction that had sunk into the floor.
            log[self.lift..].windows(2).map(|pair| pair[1].y - pair[0].y).filter(|_| is_fine).collect()
        };
        speeds.first_chunk().copied().filter(|&[first, second]| second > first / 2.0)
    }

    /// A free rise slows to a stop, so its last full steps are short beside its longest.
    pub(crate) fn stops_abruptly(&self) -> bool {
        let steps = self.log()[..=self.apex].windows(2).map(|pair| pair[1].y - pair[0].y);
        let steps: Vec<f64> = steps.filter(|&step| step > 0.0).collect();
        let longest = steps.iter().copied().fold(0.0, f64::max);
        !matches!(steps[..], [.., a, b, _] if a + b < 3.0 || a + b <= longest * 0.75)
    }
}
