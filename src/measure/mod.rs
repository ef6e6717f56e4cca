//! Beyond the standing jump: each mechanic by an experiment of its own. `docs/mechanics.md` describes them.
//!
//! Times are ticks and speeds are pixels a tick. A *pace* is a horizontal speed.

mod air;
mod ceiling;
mod coyote;
pub(crate) mod exact;
mod ground;
mod landing;
mod paces;
mod running;
mod sideways;
mod tier_rule;
mod tiers;
pub(crate) mod trials;

pub(crate) use paces::{Estimate, Stride};
pub(crate) use running::Flown;
pub(crate) use tiers::Takeoff;

use crate::explore::leap::{Leap, Until};
use crate::machine::{Buttons, Console, Core};
use crate::model::arcs::Jumps;
use crate::model::{self, AirControl, CeilingRule, Class, Interval, Kind, Model, Tier, When};
use crate::observe::probe::{Pawn, Senses};
use exact::Exact;
use trials::Player;

/// Why something wasn't measured, as a clause.
pub(crate) type Gap = &'static str;

const OUT_OF_FRAMES: Gap = "the budget of frames ran out";
const CANNOT_WALK: Gap = "Left and Right didn't move the player";

/// What the experiments may spend.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Frames for exploring, and frames after which no experiment begins.
    pub exploring: u64,
    in_all: u64,
    /// Places at which an experiment is tried.
    tries: usize,
}

/// About a second's work.
const ON_THE_FAST_CORE: Effort = Effort { exploring: 40_000, in_all: 150_000, tries: 6 };
/// About twenty seconds' work.
const ON_THE_REFERENCE_CORE: Effort = Effort { exploring: 2_500, in_all: 9_000, tries: 2 };

/// A movie goes on for this many frames after its finding, so that a viewer sees the outcome.
const MOVIE_TAIL: usize = 45;

pub(crate) struct Findings {
    pub walk: Result<Stride, Gap>,
    /// `None` if no button makes the player faster.
    pub run: Result<Option<(Buttons, Stride)>, Gap>,
    /// With the stride that steers, where the control is partial.
    pub air: Result<(AirControl, Option<Stride>), Gap>,
    pub standing_jump: Flown,
    pub walking_jump: Option<Flown>,
    /// At the top speed, with the run button if there is one.
    pub fastest_jump: Result<Flown, Gap>,
    /// The take-offs other than the standing one. The last that applies wins.
    pub takeoffs: Vec<Takeoff>,
    pub class: Result<Class, Gap>,
    /// `None` for no limit.
    pub air_jumps: Result<Option<u32>, Gap>,
    pub repeats: Result<bool, Gap>,
    pub buffer: Result<landing::Buffer, Gap>,
    pub coyote: Result<u32, Gap>,
    pub ceiling: Result<CeilingRule, Gap>,
    pub variables: Vec<model::Variable>,
    /// Each finding's name, and a console whose history shows it.
    pub movies: Vec<(String, Console)>,
}

/// What every experiment starts from.
pub(crate) struct Bench<'a> {
    exact: &'a Exact,
    /// At the safe state.
    pub home: Pawn<'a>,
    /// The highest jump from there.
    pub standing: Leap<'a>,
    pub effort: Effort,
    began: u64,
    movies: std::cell::RefCell<Vec<(String, Console)>>,
}

impl Bench<'_> {
    pub(crate) fn spent(&self) -> u64 {
        self.home.console.frames_run() - self.began
    }

    fn has_frames(&self) -> Result<(), Gap> {
        if self.spent() < self.effort.in_all { Ok(()) } else { Err(OUT_OF_FRAMES) }
    }

    /// Keeps the way to `pawn` as a movie. A movie can't replay a write to RAM, so such a pawn makes none.
    fn film(&self, name: &str, pawn: &Pawn) {
        if !pawn.meddled {
            let mut console = pawn.console.clone();
            console.hold(Buttons::NONE, MOVIE_TAIL);
            self.movies.borrow_mut().push((name.into(), console));
        }
    }

    /// Ticks between a change of the pad and the game's seeing it.
    fn input_lag(&self) -> usize {
        self.exact.model.as_ref().map_or(0, |model| model.input_lag as usize)
    }
}

pub(crate) fn measure(exact: &Exact, player: &Player, jumps: &Jumps) -> Result<Findings, Gap> {
    let console = &exact.rig.run.console;
    let began = console.frames_run();
    let effort = if console.core() == Core::Fast { ON_THE_FAST_CORE } else { ON_THE_REFERENCE_CORE };
    let mut senses = Senses::new(&exact.rig, player, jumps.highest().hold);
    (senses.x, senses.x_speed) = sideways::find(&senses);
    let home = Pawn::new(&senses);
    let standing = Leap::new(&home, Buttons::NONE, Until::Landing).ok_or("the standing jump didn't repeat")?;
    let bench = Bench { exact, home, standing, effort, began, movies: Default::default() };

    let air_jumps = count_air_jumps(&bench);
    let repeats = landing::repeats(&bench);
    let buffer = landing::buffer(&bench, repeats, air_jumps);
    let terrain = crate::explore::terrain::explore(&bench);
    let walk = ground::walk(&bench, &terrain);
    let walked = walk.as_ref().map_err(|&gap| gap);
    let run = walked.and_then(|walk| ground::run(&bench, &terrain, walk));
    let air = air::control(&bench, &terrain, walked.ok());
    let coyote = coyote::measure(&bench, &terrain, air_jumps);
    let ceiling = ceiling::rule(&bench, &terrain);

    let runner = run.as_ref().ok().and_then(Option::as_ref);
    let walking_jump = walked.and_then(|walk| running::at_top_speed(&bench, &terrain, walk, "walking-jump"));
    let fastest_jump = match &run {
        Ok(Some(run)) => running::at_top_speed(&bench, &terrain, run, "running-jump"),
        Ok(None) => walking_jump.clone(),
        Err(gap) => Err(*gap),
    };
    let by_state = tiers::by_state(&bench);
    let run_button_decides = by_state.iter().any(|takeoff| takeoff.when == When::Running);
    let by_pace =
        walked.and_then(|walk| tiers::by_pace(&bench, &terrain, walk, runner.filter(|_| !run_button_decides)));
    let is_table = exact.model.as_ref().is_some_and(|model| model.jump.kind() == Kind::Table);
    let class = match &by_pace {
        _ if !by_state.is_empty() => Ok(Class::ByState),
        Ok(takeoffs) if !takeoffs.is_empty() => Ok(Class::FromTheRun),
        _ if is_table => Ok(Class::Table),
        Ok(_) => Ok(Class::OneSpeed),
        Err(gap) => Err(*gap),
    };
    Ok(Findings {
        standing_jump: Flown::of(&bench.standing, 0.0),
        walking_jump: walking_jump.ok(),
        takeoffs: by_pace.into_iter().flatten().chain(by_state).collect(),
        walk: walk.map(|walk| walk.stride),
        run: run.map(|run| run.map(|run| (run.button, run.stride))),
        variables: sideways::describe(&senses),
        movies: bench.movies.take(),
        air,
        fastest_jump,
        class,
        air_jumps,
        repeats,
        buffer,
        coyote,
        ceiling,
    })
}

fn count_air_jumps(bench: &Bench) -> Result<Option<u32>, Gap> {
    let found = bench.exact.air_jumps.as_ref().ok_or("a jump with a second press never came down")?;
    if found.count != Some(0) {
        let (mut pawn, presses) = (bench.home.clone(), &found.shown_by.script.presses);
        for frame in 0..presses.last().map_or(0, |press| press.end) {
            pawn.console.step(pawn.senses.button.when(presses.iter().any(|press| press.contains(&frame))));
        }
        bench.film("air-jump", &pawn);
    }
    Ok(found.count)
}

impl Findings {
    /// The stride at the top speed, if it is known which that is.
    pub(crate) fn fastest_stride(&self) -> Option<&Stride> {
        self.run.as_ref().ok()?.as_ref().map(|(_, stride)| stride).or(self.walk.as_ref().ok())
    }

    pub(crate) fn add_to(&self, model: &mut Model) {
        let run = self.run.as_ref().ok().and_then(Option::as_ref);
        let air = self.air.as_ref().ok();
        let mut gait = |name: &str, stride: Option<&Stride>| {
            model.intervals.extend(stride?.intervals(&format!("mechanics.{name}")));
            Some(stride?.gait())
        };
        let mechanics = &mut model.mechanics;
        mechanics.walk = gait("walk", self.walk.as_ref().ok());
        mechanics.run = gait("run", run.map(|(_, stride)| stride));
        mechanics.air = gait("air", air.and_then(|(_, stride)| stride.as_ref()));
        mechanics.run_button = run.map(|(button, _)| button.to_string());
        mechanics.air_control = air.map(|(control, _)| *control);
        (mechanics.class, mechanics.ceiling) = (self.class.ok(), self.ceiling.ok());
        (mechanics.coyote_ticks, mechanics.repeats) = (self.coyote.ok(), self.repeats.ok());
        mechanics.buffer_ticks = self.buffer.ok().map(|buffer| buffer.ticks);
        for takeoff in &self.takeoffs {
            let Some((rule, intervals)) = &takeoff.rule else { continue };
            let path = format!("mechanics.tiers.{}", mechanics.tiers.len());
            let within = |interval: &Interval| Interval {
                constant: format!("{path}.jump.{}", interval.constant),
                ..interval.clone()
            };
            model.intervals.extend(intervals.iter().map(within));
            let threshold = |(low, high)| Interval { constant: format!("{path}.when.moving"), low, high };
            model.intervals.extend(takeoff.threshold_range.map(threshold));
            mechanics.tiers.push(Tier { when: takeoff.when, jump: rule.clone() });
        }
        model.variables.extend(self.variables.iter().cloned());
    }
}

/// The value that most of `values` have, the earliest on a tie, and how many have it.
fn commonest<T>(values: &[T], same: impl Fn(&T, &T) -> bool) -> Option<(&T, usize)> {
    let votes = |value| values.iter().filter(|other| same(value, other)).count();
    values.iter().rev().map(|value| (value, votes(value))).max_by_key(|&(_, votes)| votes)
}
