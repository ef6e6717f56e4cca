//! The exact model of a game's standing jump.
//!
//! `phases` chooses the tick to begin on, and `take` records a jump for each hold. `states` then plays every input, and
//! `learners` finds the most readable model that gives them all. `check` scores it, `summary` reads the table's
//! constants off the game's own speed, and `constants` finds them in the ROM.

mod check;
mod constants;
mod learn;
mod learners;
mod patched;
mod phases;
mod program;
pub(super) mod reading;
mod rounding;
mod rule;
mod scripts;
mod states;
mod summary;
pub(super) mod take;
mod thresholds;

pub(super) use learn::learn;
pub(crate) use phases::Phases;
pub(super) use scripts::POINTS;
pub(super) use states::FEWEST_WAITS;

use super::{Gap, air_jumps};
use crate::model::Clock;
use crate::model::arcs::{Jumps, LOWEST_JUMP, POSE_SLACK, Trial};
use crate::model::{self, Model, Source, Summary};
use crate::observe::clock;
use crate::observe::player::LONGEST_HOLD;
use crate::observe::probe::Probe;
use crate::observe::ram::{self, Axis};
use crate::support::lanes;
use check::Landings;
use learners::{Candidate, Evidence};
use rule::Takes;
use states::{Room, States};
use std::sync::OnceLock;
use take::{Meddling, Script, Take};

/// A model that gives a smaller share of its check isn't worth having.
const LEAST_MATCH: f64 = 0.9;
/// A script is played again this many ticks later, or a few more, to tell the jump from what gets in its way.
const LATER: usize = 7;

/// A game that keeps one pace on 50 and 60 Hz consoles skips a frame after this many ticks.
const RAREST_SKIP: usize = 5;

/// The standing jump for each hold.
pub(crate) struct Holds {
    /// Where every experiment begins, with the vertical variables.
    pub home: Probe,
    pub phases: Phases,
    /// The first holds the button throughout, and the rest for one tick more each.
    takes: Vec<Take>,
    /// The peak, where a button that stays down lifts the player again after the jump's own apex.
    pub second_rise: Option<i32>,
    /// The peak by the position variable, where that is too far from the sprites' to believe either.
    pub disputed_peak: Option<i32>,
    /// A tether leaves the held jump's height as it is. Only `patch` asks.
    bears_a_tether: OnceLock<bool>,
}

pub(crate) struct Exact {
    pub holds: Holds,
    pub air_jumps: Option<air_jumps::Found>,
    pub modelled: Modelled,
}

/// A model, and how far it can be trusted.
#[derive(Clone)]
pub(crate) struct Modelled {
    pub model: Result<Model, Gap>,
    /// The model's constants, and those that the game itself shows.
    pub stated: Summary,
    pub proved: Summary,
    pub coverage: Coverage,
    /// The jump loses so many frames that a regular skip could hide among them.
    pub is_clock_in_doubt: bool,
}

impl Modelled {
    /// It gives every state of the jump, and every landing.
    pub(crate) fn is_exact(&self) -> bool {
        matches!(
            self.coverage,
            Coverage::States {
                is_complete: true,
                ..
            }
        ) && self
            .model
            .as_ref()
            .is_ok_and(|model| model.model_match == Some(1.0))
    }
}

/// What a model's `model_match` was scored on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    /// The trials of a trace that the fit never saw.
    Trials,
    /// Some random presses, where RAM holds no position to search the states by.
    RandomPresses,
    States {
        count: usize,
        is_complete: bool,
        is_exact_in_the_air: bool,
    },
}

impl Holds {
    /// `seen` follows the sprites, and knows the position if RAM holds one.
    pub(crate) fn find(seen: &Probe) -> Holds {
        let holds = Holds::record(&ram::find_speed(&clock::find(seen), Axis::Y));
        let (in_ram, on_screen) = (holds.phases.in_all, seen.subject.held.peak());
        let peak = holds.second_rise.unwrap_or(holds.takes[0].peak());
        let is_near = (in_ram.0.min(peak) - POSE_SLACK..=in_ram.1.max(peak) + POSE_SLACK)
            .contains(&on_screen);
        // Sprites that were lost on the way up give only a height that the jump reaches.
        let were_lost = peak > on_screen
            && on_screen - seen.subject.held.level() < POSE_SLACK
            && holds.takes[0]
                .arc
                .as_ref()
                .is_some_and(|arc| arc.level() == 0);
        let disputed_peak = (!is_near && !were_lost).then_some(peak);
        if 2 * peak < on_screen {
            let by_sprites = clock::find(&seen.knowing(|subject| subject.y = Default::default()));
            return Holds {
                disputed_peak,
                ..Holds::record(&by_sprites)
            };
        }
        Holds {
            disputed_peak,
            ..holds
        }
    }

    /// `known` has the variables and the clock.
    pub(crate) fn record(known: &Probe) -> Holds {
        let (home, phases) = phases::settle(known);
        let mut held = take::record(&home, Script::hold(LONGEST_HOLD));
        let mut longest = held.ticks.len() + 1;
        // A hover or a jet that a held button starts after the apex is another move, and no part of the jump's height.
        let second_rise = Some(held.peak()).filter(|peak| {
            peak - phases.by_wait.1 >= LOWEST_JUMP && home.subject.can_wait && home.subject.has_y()
        });
        if second_rise.is_some() {
            longest = held
                .ticks
                .iter()
                .take_while(|line| line.height < Some(phases.by_wait.1))
                .count();
            held = take::record(&home, Script::hold(longest));
        }
        let mut takes = take::record_holds(&home, &held, longest);
        takes.insert(0, held);
        let highest = (1..takes.len())
            .rev()
            .max_by_key(|&hold| takes[hold].peak());
        Holds {
            home: home.knowing(|subject| {
                subject.hold = highest.unwrap_or(1);
                subject.peak = takes[subject.hold].peak();
            }),
            phases,
            takes,
            second_rise,
            disputed_peak: None,
            bears_a_tether: OnceLock::new(),
        }
    }

    /// As the frames of the game's clock show them, with no lag. `None` if no hold landed.
    pub(crate) fn jumps(&self) -> Option<Jumps> {
        Holds::jumps_of(&self.takes, self.home.subject.clock)
    }

    fn jumps_of(takes: &[Take], clock: Clock) -> Option<Jumps> {
        let mut trials = Vec::new();
        let mut ticks = 0;
        for hold in 1.. {
            ticks += usize::from(clock.ticks_on(hold - 1));
            let Some(take) = takes.get(ticks) else { break };
            if let Some(arc) = take.arc.as_ref().filter(|_| ticks > 0) {
                trials.push(Trial {
                    hold,
                    arc: arc.in_frames(clock),
                });
            }
        }
        Jumps::new(trials)
    }

    /// The same from all of the paper's 120 holds, with none skipped.
    pub(crate) fn exhaustive_jumps(&self) -> Option<Jumps> {
        let longest = self
            .second_rise
            .map_or(LONGEST_HOLD, |_| self.takes.len() - 1);
        let mut takes = vec![self.takes[0].clone()];
        takes.extend(lanes::map(1..=longest, |hold| {
            take::record_in_full(&self.home, hold)
        }));
        Holds::jumps_of(&takes, self.home.subject.clock)
    }

    /// The shortest hold, in ticks, whose jump never came down.
    pub(crate) fn unfinished(&self) -> Option<usize> {
        (1..self.takes.len()).find(|&hold| self.takes[hold].never_lands)
    }

    /// The frames that the highest jump loses to lag: between its take-off and its apex, and up to its last tick in the air.
    pub(crate) fn lag_frames(&self) -> [usize; 2] {
        let (take, clock) = (&self.takes[self.home.subject.hold], self.home.subject.clock);
        let Some(arc) = &take.arc else { return [0; 2] };
        let late = |tick: usize| {
            let due = (0..)
                .filter(|&frame| clock.ticks_on(frame))
                .nth(tick)
                .unwrap_or(0);
            take.ticks
                .get(tick)
                .map_or(0, |line| line.frame as i64 - due as i64)
        };
        [arc.plateau().0, arc.landing() - 1]
            .map(|tick| (late(tick) - late(arc.takeoff)).max(0) as usize)
    }
}

pub(crate) fn measure(name: &str, holds: Holds) -> Exact {
    measure_beside(name, holds, |_| ()).0
}

/// `other` is an experiment that needs the player's vertical variables, and can run while the model is learnt.
pub(crate) fn measure_beside<T: Send>(
    name: &str,
    mut holds: Holds,
    other: impl FnOnce(&Probe) -> T + Send,
) -> (Exact, T) {
    let period = holds.phases.period.unwrap_or(1);
    let has_states = holds.home.subject.has_y() && holds.takes[0].arc.is_some();
    let mut states = has_states.then(|| States::begin(&holds.home, &holds.takes, period));
    if let Some(better) = states
        .as_ref()
        .and_then(|states| ram::complete(&holds.home, &states.deciding_bytes()))
    {
        holds = Holds {
            disputed_peak: holds.disputed_peak,
            ..Holds::record(&better)
        };
        states = Some(States::begin(
            &holds.home,
            &holds.takes,
            holds.phases.period.unwrap_or(1),
        ));
    }
    let home = holds.home.clone();
    lanes::join(
        || learn_the_model(name, holds, states, period),
        || other(&home),
    )
}

fn learn_the_model(name: &str, holds: Holds, mut states: Option<States>, period: usize) -> Exact {
    let home = &holds.home;
    let air_jumps = air_jumps::find(&holds.home);
    let mut takes = first_takes(&holds, states.as_ref());
    let (best, coverage) = match &mut states {
        Some(states) => {
            let mut found = by_states(&holds, states, &mut takes, air_jumps.as_ref());
            // The tether may itself be the trouble, as when it makes a game lag or run past the end of a table.
            if !states.is_complete() && matches!(states.tree.room, Room::OpenAir { .. }) {
                let mut free = States::untethered(home, &holds.takes, period);
                let mut free_takes = first_takes(&holds, Some(&free));
                let other = by_states(&holds, &mut free, &mut free_takes, air_jumps.as_ref());
                let share =
                    |best: &Result<Candidate, Gap>| best.as_ref().map_or(0.0, Candidate::share);
                if (share(&other.0), free.is_complete()) > (share(&found.0), false) {
                    *states = free;
                    found = other;
                }
            }
            found
        }
        None => (
            by_pixels(&holds, &takes, air_jumps.as_ref()),
            Coverage::RandomPresses,
        ),
    };

    let mut model = best.and_then(|best| worth_keeping(best, &holds));
    let (stated, mut proved) = summary::read(home, &takes, model.as_ref().ok());
    if let Ok(model) = &mut model {
        model.name = name.into();
        model.frames_per_second = home.console.hardware.frames_per_second;
        model.clock = home.subject.clock;
        model.variables = home
            .subject
            .y
            .describe(Axis::Y, home.console.hardware.system);
        // A whole-pixel speed may count by ones too, so counters are named only beside a speed, or where the rise has none.
        let is_plain = home.subject.y.speed.is_some() || stated.rise_gravity == Some(0.0);
        if let Some(states) = states.filter(|states| states.is_complete() && is_plain) {
            model.variables.extend(counters(&states, home));
        }
        model.constants = constants::vertical(home, &takes, model, &stated);
        summary::add_patched(&mut proved, &stated, &model.constants);
        if model.constants_from == Source::Ram && !model.constants.is_empty() {
            model.constants_from = Source::Code;
        }
    }
    let is_clock_in_doubt = holds.lag_frames()[1] * RAREST_SKIP
        >= holds.takes[holds.home.subject.hold].ticks.len().max(1);
    Exact {
        holds,
        air_jumps,
        modelled: Modelled {
            is_clock_in_doubt,
            model,
            stated,
            proved,
            coverage,
        },
    }
}

fn counters(states: &States, home: &Probe) -> Vec<model::Variable> {
    let described = |(at, (address, by)): (usize, (_, i32))| {
        let name = if at == 0 {
            "jump_counter".into()
        } else {
            format!("jump_counter_{}", at + 1)
        };
        ram::Variable::byte(address, by).describe(name, Axis::Y, home.console.hardware.system)
    };
    states
        .counters()
        .into_iter()
        .enumerate()
        .map(described)
        .collect()
}

/// What a rule is learnt from, before it has missed anything.
fn first_takes(holds: &Holds, states: Option<&States>) -> Takes {
    let (home, held) = (&holds.home, &holds.takes[0]);
    let meddling = match states.map(|states| states.tree.room) {
        Some(Room::OpenAir { height, .. }) => Meddling::InOpenAir {
            height,
            ticks: held.ticks.len(),
        },
        _ => Meddling::Nothing,
    };
    let second_presses = scripts::second_presses(held)
        .into_iter()
        .map(|script| Script { meddling, ..script });
    let mut meddled = scripts::swapped_speeds(held);
    if let Meddling::InOpenAir { height, .. } = meddling {
        meddled.push(scripts::long_fall(held, height));
    }
    let record = |script: Script| take::record(home, script);
    Takes {
        holds: holds.takes.clone(),
        second_presses: lanes::map(second_presses, record),
        meddled: lanes::map(meddled, record),
    }
}

/// The holds, and random presses from each phase.
fn landings(holds: &Holds, period: usize) -> Landings {
    let later = LATER.next_multiple_of(period);
    let waits = if holds.home.subject.can_wait {
        later
    } else {
        1
    };
    let random = lanes::map(scripts::random(&holds.takes[0], waits), |script| {
        take::record(&holds.home, script)
    });
    Landings::new(
        &holds.home,
        holds.takes.iter().cloned().chain(random),
        later,
    )
}

fn by_states(
    holds: &Holds,
    states: &mut States,
    takes: &mut Takes,
    air_jumps: Option<&air_jumps::Found>,
) -> (Result<Candidate, Gap>, Coverage) {
    states.explore();
    let landings = landings(holds, states.period());
    let best = Evidence {
        states,
        takes,
        air_jumps,
        landings: &landings,
    }
    .best_model();
    let coverage = Coverage::States {
        count: states.count(),
        is_complete: states.is_complete() && holds.phases.period.is_some(),
        is_exact_in_the_air: best
            .as_ref()
            .is_ok_and(|best| best.in_open_air.is_perfect()),
    };
    (best, coverage)
}

fn by_pixels(
    holds: &Holds,
    takes: &Takes,
    air_jumps: Option<&air_jumps::Found>,
) -> Result<Candidate, Gap> {
    holds.takes[0]
        .arc
        .as_ref()
        .ok_or("the held jump didn't land again")?;
    let model = rule::from_pixels(&holds.home, takes, air_jumps)
        .ok_or("no short rule fits, and RAM showed no position")?;
    let landings = landings(holds, 1);
    // Takes that never left the ground would pass any model.
    if landings.len()
        < holds.takes.iter().filter(|take| take.arc.is_some()).count() + scripts::RANDOM_SCRIPTS / 2
    {
        return Err("too few of the presses that would check a model gave a jump");
    }
    Ok(Candidate {
        landings: landings.tally(&model),
        in_open_air: Default::default(),
        model,
    })
}

fn worth_keeping(best: Candidate, holds: &Holds) -> Result<Model, Gap> {
    let share = best.share();
    let hold = holds.home.subject.hold;
    let heights = best.model.simulate(hold);
    if heights.last() != Some(&0) {
        return Err("the nearest model never lands");
    }
    if heights.iter().max() != Some(&holds.takes[hold].peak()) {
        return Err("the nearest model misses the peak");
    }
    if share < LEAST_MATCH {
        return Err("the nearest model gets over a tenth of its frames wrong");
    }
    Ok(Model {
        model_match: Some(share),
        ..best.model
    })
}
