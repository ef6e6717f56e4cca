//! The exact model of a game's jump: find its variables, fit a rule, and test it on other input.

mod learn;
pub(super) mod reading;
mod scripts;
pub(super) mod take;
mod thresholds;

pub(super) use learn::{Learnt, learn};

use super::air_jumps;
use crate::fit::pixels;
use crate::machine::Buttons;
use crate::model::arcs::{Jumps, Trial};
use crate::model::{self, Clock, Interval, Kind, Model, Recording, Source};
use crate::observe::Metronome;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis};
use take::{Script, Take};

/// Poses explain a difference of up to this many pixels between the sprites' peak and RAM's.
const POSE_SLACK: i32 = 8;

pub(crate) struct Exact {
    /// At the safe state, with the vertical variables.
    pub home: Probe,
    /// The arcs by the position variable, which no pose disturbs. `None` if there is none.
    pub jumps: Option<Jumps>,
    /// The peak by the position variable, where that is too far from the sprites' to believe either.
    pub disputed_peak: Option<i32>,
    pub air_jumps: Option<air_jumps::Found>,
    pub model: Option<Model>,
}

/// `seen` follows the sprites, which gave `jumps`.
pub(crate) fn measure(name: &str, seen: &Probe, jumps: &Jumps) -> Exact {
    let changes = |trial: &Trial| {
        let steps = trial.arc.heights.windows(2).map(|pair| pair[0].zip(pair[1]).is_some_and(|(a, b)| a != b));
        std::iter::once(false).chain(steps).take(trial.arc.landing()).collect()
    };
    let seen = on_clock(seen, Clock::find(&[jumps.highest(), jumps.lowest()].map(changes)));
    measure_with(ram::find(&seen, Axis::Y), name, &seen, jumps)
}

fn on_clock(home: &Probe, clock: Clock) -> Probe {
    let metronome = Metronome::new(&home.console, clock, home.subject.button.and(Buttons::RIGHT));
    home.knowing(|subject| subject.metronome = metronome)
}

pub(crate) fn measure_with(found: Probe, name: &str, seen: &Probe, jumps: &Jumps) -> Exact {
    let peak = take::record(&found, Script::hold(LONGEST_HOLD)).arc.map_or(0, |arc| arc.peak());
    let disputed_peak = ((peak - seen.subject.held.peak()).abs() > POSE_SLACK).then_some(peak);
    let unclocked = on_clock(if disputed_peak.is_some() { seen } else { &found }, Clock::default());
    let [held, other] = [LONGEST_HOLD, jumps.trials()[jumps.trials().len() / 2].hold]
        .map(|hold| take::record(&unclocked, Script::hold(hold)));
    let home = on_clock(&unclocked, find_clock(&held, &other));

    let holds = record_holds(&home, jumps.longest().hold + 2);
    let from_ram =
        holds.iter().filter_map(|take| Some(Trial { hold: take.script.presses[0].end, arc: take.arc.clone()? }));
    let from_ram = Jumps::new(from_ram.collect()).filter(|_| home.subject.has_y());
    let jumps = from_ram.as_ref().unwrap_or(jumps);
    let home = home.knowing(|subject| subject.hold = jumps.highest().hold);
    let air_jumps = air_jumps::find(&home, jumps.highest().hold.max(jumps.highest().arc.plateau().0 / 2));
    let model = fit(name, &home, jumps, holds, air_jumps.as_ref());
    Exact { jumps: from_ram, disputed_peak, air_jumps, model, home }
}

fn find_clock(held: &Take, other: &Take) -> Clock {
    let changes = |take: &Take| {
        let mut changed = vec![false; take.ticks.last().map_or(0, |tick| tick.frame)];
        for pair in take.ticks.windows(3) {
            let moved = pair[1]
                .moved
                .map_or(pair[0].height.zip(pair[1].height).is_some_and(|(a, b)| a != b), |moved| moved != 0.0);
            changed[pair[1].frame] = moved || pair[1].speed.is_some_and(|(before, after)| before != after);
        }
        changed
    };
    Clock::find(&[changes(held), changes(other)])
}

/// A take for each hold up to `longest`, each a fork of one that keeps the button down.
pub(crate) fn record_holds(home: &Probe, longest: usize) -> Vec<Take> {
    let mut trunk = take::begin(home, 0);
    let take = |hold: usize| {
        trunk.press(true);
        take::finish(trunk.clone(), Script::hold(hold))
    };
    (1..=longest.min(LONGEST_HOLD)).map(take).collect()
}

/// Fits, and tests on input that the fit never saw. If the test shows something new, it joins the
/// evidence for a second fit, which gets a new test.
fn fit(
    name: &str,
    home: &Probe,
    jumps: &Jumps,
    holds: Vec<Take>,
    air_jumps: Option<&air_jumps::Found>,
) -> Option<Model> {
    let held = take::record(home, Script::hold(LONGEST_HOLD));
    let record =
        |scripts: Vec<Script>| -> Vec<Take> { scripts.into_iter().map(|script| take::record(home, script)).collect() };
    let (mut unseen, seen): (Vec<Take>, Vec<Take>) =
        holds.into_iter().partition(|take| scripts::is_held_out(take.script.presses[0].end, jumps));
    let mut evidence =
        [vec![held.clone()], seen, record(scripts::second_presses(&held, 0)), record(scripts::meddlings(home, &held))];
    unseen.extend(record(scripts::tests(&held, 1)));

    let tested = |evidence: &[Vec<Take>; 4], tests: &[Take]| {
        let model = fit_once(name, home, evidence, air_jumps)?;
        // The sub-pixel that another frame starts on is the jump's initial state, not part of its rule.
        let from_its_start = |take: &Take| {
            let start_fraction = take.fraction.filter(|_| take.script.delay > 0).unwrap_or(model.start_fraction);
            Model { start_fraction, ..model.clone() }.tally(&take.recording())
        };
        let model_match = model::share(tests.iter().filter(|take| take.arc.is_some()).map(from_its_start));
        Some(Model {
            model_match,
            clock: home.subject.metronome.clock,
            variables: home.subject.y.describe(Axis::Y),
            ..model
        })
    };
    let first = tested(&evidence, &unseen)?;
    if first.model_match == Some(1.0) {
        return Some(first);
    }
    for take in unseen.into_iter().filter(|take| take.script.delay == 0) {
        evidence[take.script.presses.len().min(2)].push(take);
    }
    let second = tested(&evidence, &record(scripts::tests(&held, 2)));
    Some(second.filter(|second| second.model_match >= first.model_match).unwrap_or(first))
}

/// `evidence` is the held jump, other holds, second presses and meddled takes.
fn fit_once(
    name: &str,
    home: &Probe,
    evidence: &[Vec<Take>; 4],
    air_jumps: Option<&air_jumps::Found>,
) -> Option<Model> {
    let delay = reading::takeoff(evidence[0].first()?);
    let first_jump = |take: &Take| {
        let mut take = take.clone();
        let jumps_again = air_jumps.is_some_and(|found| found.count != Some(0));
        if let Some(relaunch) = take.second_presses().next().filter(|_| jumps_again) {
            take.ticks.truncate(relaunch);
            take.arc = None;
        }
        take
    };
    let usable = |take: &&Take| !take.ticks.is_empty() && reading::takeoff(take) == delay;
    let takes = |groups: &[usize]| -> Vec<Take> {
        groups.iter().flat_map(|&group| &evidence[group]).filter(usable).map(first_jump).collect()
    };
    let frames_per_second = home.console.hardware.frames_per_second;

    // A write to RAM may upset a game, and a second press may do something outside the vocabulary.
    let groups: [&[usize]; 4] = [&[0, 1, 2, 3], &[0, 1, 2], &[0, 1, 3], &[0, 1]];
    let from_ram = groups.into_iter().find_map(|groups| learn(home, &takes(groups))).map(|learnt| {
        let Learnt { rule, input_lag, start_fraction, intervals } = learnt;
        let in_file = |interval: Interval| Interval { constant: format!("jump.{}", interval.constant), ..interval };
        let intervals = intervals.into_iter().map(in_file).collect();
        let model =
            Model { input_lag, start_fraction, intervals, ..Model::new(name, frames_per_second, Source::Ram, rule) };
        Model { landing_height: landing_height(&model, &takes(&[0, 1])), ..model }
    });
    // With no speed in RAM, a table of moves may only be a parabola whose fractions we haven't found.
    let is_physics = |model: &Model| model.kind() == Kind::Physics;
    let from_pixels = || {
        let fit = |groups: &[usize]| {
            pixels::fit(name, frames_per_second, &takes(groups).iter().map(Take::recording).collect::<Vec<_>>())
        };
        fit(&[0, 1]).map(|from_holds| fit(&[0, 1, 2]).unwrap_or(from_holds))
    };
    let model = match from_ram {
        Some(model) if is_physics(&model) || home.subject.y.speed.is_some() => model,
        Some(table) => from_pixels().filter(is_physics).unwrap_or(table),
        None => from_pixels()?,
    };
    Some(Model { air_jumps: air_jumps.and_then(|found| air_jumps::model(home, found, &model)), ..model })
}

/// Some games end a fall a few pixels early, by snapping to the floor.
fn landing_height(model: &Model, takes: &[Take]) -> i32 {
    let recordings: Vec<Recording> = takes.iter().map(Take::recording).filter(|recording| recording.lands).collect();
    let at_landing =
        |recording: &Recording| model.predict(&[recording.buttons.as_slice(), &[false]].concat()).last().copied();
    let highest = recordings.iter().filter_map(at_landing).max().unwrap_or(0);
    let score = |&landing_height: &i32| {
        (Model { landing_height, ..model.clone() }.score(&recordings).unwrap_or(0.0) * 1e4) as i32
    };
    (0..=highest.clamp(0, 8)).rev().max_by_key(score).unwrap_or(0)
}
