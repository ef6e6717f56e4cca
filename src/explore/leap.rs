//! A *leap* is the highest jump that a probe can make from where it is.

use crate::machine::Buttons;
use crate::model::arcs::stops_abruptly;
use crate::model::flight::{Flight, Ground};
use crate::observe::log::{Log, STALL_TICKS};
use crate::observe::player::REACTION_FRAMES;
use crate::observe::probe::PATIENCE;
use crate::observe::probe::Probe;
use crate::observe::ram::Axis;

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
pub(crate) struct Leap {
    /// At the end. Its log starts before the press.
    pub probe: Probe,
    /// The first tick clear of the ground, the first at the peak, and the last with the button down.
    pub lift: usize,
    pub apex: usize,
    pub released: usize,
    pub landing: Option<usize>,
}

impl Leap {
    /// `also` is held throughout. `None` if the player doesn't rise.
    pub(crate) fn new(from: &Probe, also: Buttons, until: Until) -> Option<Leap> {
        Leap::raised(from, also, until, 0.0)
    }

    /// The same, with the player moved up by `pixels` as soon as they are off the ground.
    pub(crate) fn raised(from: &Probe, also: Buttons, until: Until, pixels: f64) -> Option<Leap> {
        let (mut probe, subject) = (from.mark(), &from.subject);
        let mut heights = vec![Some(0)];
        let lift = (0..REACTION_FRAMES).find_map(|_| {
            let y = probe.tick(subject.button.and(also)).y;
            heights.push(Some((y.floor() - from.now().y.floor()) as i32));
            Flight::over(Ground::Any, &heights, 0).takeoff()
        })?;
        if pixels != 0.0 {
            probe.shift(Axis::Y, pixels)?;
        }
        let mut leap = Leap {
            lift,
            apex: probe.ticks(),
            released: probe.ticks(),
            landing: None,
            probe,
        };
        let last = if until == Until::Onset {
            lift + STALL_TICKS
        } else {
            2 * PATIENCE
        };
        let mut is_falling = false;
        for at in leap.apex + 1..=last {
            let is_rising = leap
                .probe
                .now()
                .climb
                .map_or(at <= leap.apex + STALL_TICKS, |climb| climb > 0.0);
            let held = leap.released + 1 == at && (at <= subject.hold || is_rising);
            leap.released += usize::from(held);
            leap.probe.tick(subject.button.when(held).and(also));
            let log = &leap.probe.log;
            if !is_falling && log[at].y > log[leap.apex].y {
                leap.apex = at;
            }
            is_falling = is_falling || log.apex(leap.apex).is_some();
            if !held && log[at].y >= log[at - 1].y.floor() {
                leap.landing = log.landing(lift).map(|landing| landing.max(leap.apex));
            }
            if leap.landing.is_some() || leap.probe.lost || is_falling && until == Until::Apex {
                break;
            }
        }
        Some(leap)
    }

    pub(crate) fn log(&self) -> &Log {
        &self.probe.log
    }

    /// In whole pixels, as a position that grows downward shows it.
    pub(crate) fn height(&self, tick: usize) -> i32 {
        (self.log()[tick].y.floor() - self.log()[0].y.floor()) as i32
    }

    pub(crate) fn peak(&self) -> i32 {
        self.height(self.apex)
    }

    /// The tick on which it is back at the height that it left, or below.
    pub(crate) fn back_down(&self) -> Option<usize> {
        let (log, end) = (self.log(), self.landing.unwrap_or(self.probe.ticks()));
        let slack = if self.probe.subject.has_y() { 0.0 } else { 1.0 };
        let level = (log[end].y - log[0].y < self.probe.log.slack() && self.landing.is_some())
            .then_some(end);
        (self.apex..=end)
            .find(|&tick| log[tick].y <= log[0].y + slack)
            .or(level)
            .filter(|_| !self.probe.lost)
    }

    /// `None` where only whole pixels show, or where the rise was stopped at once.
    pub(crate) fn onset(&self) -> Option<Onset> {
        let log = self.log();
        let is_fine = self.probe.subject.y.is_fine();
        let speeds: Vec<f64> = if log[0].climb.is_some() {
            log[1..]
                .iter()
                .filter_map(|sample| sample.climb)
                .skip_while(|&climb| climb <= 0.0)
                .collect()
        } else {
            // The first move may include a fraction that had sunk into the floor.
            log[self.lift..]
                .windows(2)
                .map(|pair| pair[1].y - pair[0].y)
                .filter(|_| is_fine)
                .collect()
        };
        speeds
            .first_chunk()
            .copied()
            .filter(|&[first, second]| second > first / 2.0)
    }

    pub(crate) fn stops_abruptly(&self) -> bool {
        stops_abruptly(
            &(0..=self.apex)
                .map(|tick| Some(self.height(tick)))
                .collect::<Vec<_>>(),
        )
    }
}
