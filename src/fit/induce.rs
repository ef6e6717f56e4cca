//! The cheapest list of phases that turns each observed speed into the next, exactly.
//!
//! A beam search builds the list from its first phase on. Each step takes an effect that some of the
//! samples show, with conditions under which no other remaining sample would get it. The cost is
//! about one for each phase, number and condition, so the rule with fewer parameters wins.

mod conditions;
mod effects;
mod skips;
#[cfg(test)]
mod tests;

use crate::model::{Change, Moment, Phase, Update};
use crate::support::lanes;
use effects::Effect;

const BEAM_WIDTH: usize = 6;
const PROGRESS_WEIGHT: f64 = 4.0;
/// What a phase costs, and each number in it. The other costs are in this unit.
const PART_COST: f64 = 1.0;
/// More phases than this would be a description of the trials, not a rule.
const MOST_PHASES: usize = 7;
/// Enough conditions can imitate any short table, so phases past the first few cost more.
const PLAIN_PHASES: usize = 3;
const EXTRA_PHASE_COST: f64 = 2.5;

/// One update of the speed. A trial's samples are together and in order.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transition {
    pub trial: usize,
    pub moment: Moment,
    pub result: f64,
}

/// A sample, with a bit for each effect that would give its result and for each that would give any.
#[derive(Clone, Copy)]
struct Case {
    sample: Transition,
    explained_by: u64,
    in_reach_of: u64,
    /// A bit for each condition on the button that it meets.
    buttons: u8,
}

#[derive(Clone)]
struct Partial {
    phases: Vec<Phase>,
    cost: f64,
    /// Indices of the cases that no phase has taken yet.
    left: Vec<u32>,
}

impl Partial {
    fn has_list(&self) -> bool {
        self.phases.iter().any(|phase| {
            matches!(
                phase.change,
                Some(Change::Steps { .. } | Change::Thrusts(_))
            )
        })
    }
}

/// The update and its cost, if one costs less than `budget`. `grain` is the speed's smallest step.
pub(crate) fn induce(samples: &[Transition], grain: f64, budget: f64) -> Option<(Update, f64)> {
    let plain = without_a_skip(samples, grain, budget);
    let Some((skip, skip_cost)) = skips::suggest(samples) else {
        return plain;
    };
    let budget = plain.as_ref().map_or(budget, |(_, cost)| *cost) - skip_cost;
    match without_a_skip(&skips::retimed(samples, skip), grain, budget) {
        Some((update, cost)) => {
            let skip = Some(skip);
            Some((Update { skip, ..update }, cost + skip_cost))
        }
        None => plain,
    }
}

fn without_a_skip(samples: &[Transition], grain: f64, budget: f64) -> Option<(Update, f64)> {
    let fastest_fall = samples
        .iter()
        .map(|sample| sample.result)
        .fold(0.0, f64::min);
    let holds = samples
        .iter()
        .any(|sample| sample.result == fastest_fall && sample.moment.speed == fastest_fall);
    let is_capped = fastest_fall < 0.0
        && holds
        && samples
            .iter()
            .any(|sample| sample.result != sample.moment.speed);
    let mut best: Option<(Update, f64)> = None;
    for terminal_velocity in is_capped
        .then_some(Some(-fastest_fall))
        .into_iter()
        .chain([None])
    {
        let cap = Update {
            terminal_velocity,
            ..Update::default()
        };
        let budget = best.as_ref().map_or(budget, |best| best.1);
        best = search(samples, &cap, grain, budget)
            .map(|(phases, cost)| (Update { phases, ..cap }, cost))
            .or(best);
    }
    best
}

fn search(
    samples: &[Transition],
    cap: &Update,
    grain: f64,
    mut budget: f64,
) -> Option<(Vec<Phase>, f64)> {
    let effects = effects::suggest(samples, cap, grain);
    let case = |&sample: &Transition| {
        let mut case = Case {
            sample,
            explained_by: 0,
            in_reach_of: 0,
            buttons: conditions::buttons_met(sample.moment),
        };
        for (bit, effect) in effects.iter().enumerate() {
            let result = effect
                .phase
                .result(sample.moment)
                .map(|speed| cap.capped(speed));
            case.in_reach_of |= u64::from(result.is_some()) << bit;
            case.explained_by |= u64::from(result == Some(sample.result)) << bit;
        }
        case
    };
    let cases: Vec<Case> = samples.iter().map(case).collect();
    let cost = if cap.terminal_velocity.is_some() {
        1.0
    } else {
        0.0
    };
    let mut beam = vec![Partial {
        phases: Vec::new(),
        cost,
        left: (0..cases.len() as u32).collect(),
    }];
    let mut best = None;
    for _ in 0..=MOST_PHASES {
        let mut next: Vec<(f64, Partial)> = Vec::new();
        for partial in beam {
            let left: Vec<Case> = partial.left.iter().map(|&at| cases[at as usize]).collect();
            // A sample that no phase takes keeps its speed, which is effect 0.
            if left.iter().all(|case| case.explained_by & 1 != 0) {
                if partial.cost < budget {
                    (budget, best) = (partial.cost, Some((partial.phases, partial.cost)));
                }
                continue;
            }
            let least = partial.cost + extra_cost(partial.phases.len());
            let affordable = (0..effects.len()).filter(|&bit| least + effects[bit].cost < budget);
            let longer = lanes::map(affordable, |bit| {
                let mut longer = Vec::new();
                for (phase, cost) in conditions::suggest(&left, bit, &effects[bit].phase, grain) {
                    let cost =
                        partial.cost + effects[bit].cost + cost + extra_cost(partial.phases.len());
                    if cost < budget {
                        let left = untaken(&partial.left, &cases, &phase, bit);
                        let phases = partial.phases.iter().cloned().chain([phase]).collect();
                        longer.push((
                            cost + least_further_cost(&left, &cases, &effects),
                            Partial { phases, cost, left },
                        ));
                    }
                }
                longer
            });
            for (promise, partial) in longer.into_iter().flatten() {
                // One effect with no condition may do for all that is left. No phase at all keeps the speed.
                let common = partial.left.iter().fold(u64::MAX, |common, &at| {
                    common & cases[at as usize].explained_by
                });
                let last = effects
                    .get(common.trailing_zeros() as usize)
                    .filter(|_| common & 1 == 0);
                let whole_cost = partial.cost
                    + last.map_or(0.0, |last| last.cost + extra_cost(partial.phases.len()));
                if partial.cost >= budget {
                    continue;
                }
                if common != 0 && whole_cost < budget {
                    let phases = partial.phases.iter().chain(last.map(|last| &last.phase));
                    (budget, best) = (whole_cost, Some((phases.cloned().collect(), whole_cost)));
                }
                next.push((promise, partial));
            }
        }
        next.retain(|(promise, _)| *promise < budget);
        // The estimate can't see how hard the rest is to tell apart, and fewer samples left is a sign of that.
        let rank = |(promise, partial): &(f64, Partial)| {
            promise + PROGRESS_WEIGHT * partial.left.len() as f64 / cases.len() as f64
        };
        next.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        beam = Vec::new();
        for (_, partial) in next {
            // A list is dear at first and pays off later, so partial rules with one have places of their own.
            let alike = beam
                .iter()
                .filter(|other: &&Partial| other.has_list() == partial.has_list())
                .count();
            let places = if partial.has_list() {
                BEAM_WIDTH / 2
            } else {
                BEAM_WIDTH
            };
            if alike < places
                && !beam
                    .iter()
                    .any(|other: &Partial| other.left == partial.left)
            {
                beam.push(partial);
            }
        }
    }
    best
}

fn extra_cost(phases_before: usize) -> f64 {
    if phases_before >= PLAIN_PHASES {
        EXTRA_PHASE_COST
    } else {
        0.0
    }
}

fn untaken(left: &[u32], cases: &[Case], phase: &Phase, bit: usize) -> Vec<u32> {
    let (mut trial, mut uses) = (usize::MAX, 0);
    let stays = |at: &u32| {
        let Case {
            sample,
            in_reach_of,
            ..
        } = cases[*at as usize];
        if sample.trial != trial {
            (trial, uses) = (sample.trial, 0);
        }
        let taken = in_reach_of >> bit & 1 != 0
            && phase.admits(sample.moment)
            && phase.limit.is_none_or(|limit| uses < limit);
        uses += u32::from(taken);
        !taken
    };
    let mut left = left.to_vec();
    left.retain(stays);
    left
}

/// What the effects that are still needed would cost, each but the last with one condition.
fn least_further_cost(left: &[u32], cases: &[Case], effects: &[Effect]) -> f64 {
    let mut kinds: Vec<u64> = Vec::new();
    let mut keeps = false;
    for explained_by in left.iter().map(|&at| cases[at as usize].explained_by) {
        if explained_by & 1 != 0 {
            keeps |= explained_by == 1;
        } else if !kinds.contains(&explained_by) {
            kinds.push(explained_by);
        }
    }
    let mut cost = if keeps || kinds.is_empty() { 0.0 } else { -1.0 };
    // The kinds that few effects explain force the choice, so they go first.
    while let Some(&hardest) = kinds.iter().min_by_key(|kind| kind.count_ones()) {
        let worth = |bit: &usize| {
            kinds.iter().filter(|kind| *kind >> bit & 1 != 0).count() as f64
                / (effects[*bit].cost + 1.0)
        };
        let options = (0..effects.len()).filter(|bit| hardest >> bit & 1 != 0);
        let Some(bit) = options.max_by(|a, b| worth(a).total_cmp(&worth(b))) else {
            return f64::INFINITY;
        };
        cost += effects[bit].cost + 1.0;
        kinds.retain(|kind| kind >> bit & 1 == 0);
    }
    cost
}

impl Update {
    /// The first sample whose result this update doesn't give.
    pub(crate) fn first_miss<'a>(&self, samples: &'a [Transition]) -> Option<&'a Transition> {
        samples
            .chunk_by(|a, b| a.trial == b.trial)
            .find_map(|trial| {
                let mut uses = Vec::new();
                trial
                    .iter()
                    .find(|sample| self.apply(sample.moment, &mut uses).0 != sample.result)
            })
    }
}
