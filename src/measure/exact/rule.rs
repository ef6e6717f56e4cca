//! The short rule of a jump, from RAM or else from pixels.

use super::learn::{Learnt, learn};
use super::reading;
use super::take::{self, Meddling, Script, Take};
use crate::fit::pixels;
use crate::measure::air_jumps;
use crate::measure::pad::TAP;
use crate::model::{Button, Interval, Model, Source};
use crate::observe::probe::Probe;

/// The takes that a model is fitted to.
pub(super) struct Takes {
    /// The first holds the button throughout.
    pub holds: Vec<Take>,
    pub second_presses: Vec<Take>,
    pub meddled: Vec<Take>,
}

impl Takes {
    pub(super) fn long_fall(&self) -> Option<&Take> {
        self.meddled
            .iter()
            .find(|take| matches!(take.script.meddling, Meddling::InOpenAir { .. }))
    }

    /// Those that a rule can be read from, up to any air jump. The holds are always among them.
    pub(super) fn usable(
        &self,
        second_presses: bool,
        meddled: bool,
        air_jumps: Option<&air_jumps::Found>,
    ) -> Vec<Take> {
        let first_jump = |take: &Take| {
            let mut take = take.clone();
            let jumps_again = air_jumps.is_some_and(|found| found.count != Some(0));
            if let Some(relaunch) = take.second_presses().next().filter(|_| jumps_again) {
                take.ticks.truncate(relaunch);
                take.arc = None;
            }
            take
        };
        let others = self
            .second_presses
            .iter()
            .filter(|_| second_presses)
            .chain(self.meddled.iter().filter(|_| meddled));
        let delay = reading::takeoff(&self.holds[0]);
        self.holds
            .iter()
            .chain(others)
            .filter(|take| !take.ticks.is_empty() && reading::takeoff(take) == delay)
            .map(first_jump)
            .collect()
    }
}

/// A rule that the takes contradict is still returned, for its score to tell.
pub(super) fn from_ram(
    home: &Probe,
    takes: &Takes,
    air_jumps: Option<&air_jumps::Found>,
) -> Option<Model> {
    // A write to RAM may upset a game, and a second press may do something outside the vocabulary.
    let groups = [(true, true), (true, false), (false, true), (false, false)];
    let Learnt {
        rule,
        input_lag,
        start_fraction,
        intervals,
    } = groups.into_iter().find_map(|(again, meddled)| {
        let usable = takes.usable(again, meddled, air_jumps);
        learn(
            home,
            &Vec::from_iter(usable.iter().map(Take::clear_of_the_floor)),
        )
    })?;
    let in_file = |interval: Interval| Interval {
        constant: format!("jump.{}", interval.constant),
        ..interval
    };
    let intervals = intervals.into_iter().map(in_file).collect();
    let model = Model {
        input_lag,
        start_fraction,
        intervals,
        ..Model::new("", 1.0, Source::Ram, rule)
    };
    Some(with_air_jumps(home, model, air_jumps))
}

pub(super) fn from_pixels(
    home: &Probe,
    takes: &Takes,
    air_jumps: Option<&air_jumps::Found>,
) -> Option<Model> {
    let fit = |again: bool| {
        pixels::fit(
            "",
            1.0,
            &takes
                .usable(again, false, air_jumps)
                .iter()
                .map(Take::recording)
                .collect::<Vec<_>>(),
        )
    };
    fit(false).map(|from_holds| with_air_jumps(home, fit(true).unwrap_or(from_holds), air_jumps))
}

fn with_air_jumps(home: &Probe, model: Model, found: Option<&air_jumps::Found>) -> Model {
    let model = Model {
        air_jumps: found.and_then(|found| air_jumps::model(home, found, &model)),
        ..model
    };
    let Some([first, second, ..]) = found
        .filter(|_| model.air_jumps.is_some())
        .map(|found| &found.shown_by.script.presses[..])
    else {
        return model;
    };
    // A second press jumps again, so only a third tells a button that is held from one that was never let go.
    let at = second.start;
    let third = take::record(
        home,
        Script::presses([
            first.clone(),
            at..at + 1,
            at + 2..second.end.max(at + 2 * TAP),
        ]),
    )
    .recording();
    let mut unbroken = model.clone();
    let updates = unbroken
        .jump
        .iter_mut()
        .flat_map(|rule| [&mut rule.before_move, &mut rule.after_move]);
    for phase in updates
        .flat_map(|update| &mut update.phases)
        .filter(|phase| phase.button == Some(Button::Held))
    {
        phase.button = Some(Button::Unbroken);
    }
    if unbroken.tally(&third).0 > model.tally(&third).0 {
        unbroken
    } else {
        model
    }
}
