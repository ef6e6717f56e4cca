//! What a phase might do to the speed, going by the samples.

use std::collections::BTreeMap;

use super::{MOST_PHASES, PART_COST, Transition};
use crate::model::{Button, Change, Phase, Update};

/// Effects are told apart by a bit each.
const MOST_EFFECTS: usize = u64::BITS as usize;
/// The most that are kept of one round's equally good effects, and of the lengths of one list.
const CHOICES: usize = 3;
/// What a console multiplies a speed by, with a shift or two.
const FACTORS: [f64; 3] = [0.5, 0.25, 0.75];
/// What such a product costs alone, and with a gravity that another phase has too.
const SCALE_COSTS: [f64; 2] = [1.2, 1.6];

/// A list has to beat the two or three phases that could stand in for a short one.
const LIST_COST: f64 = 3.0;
const SHORTEST_LIST: usize = 4;

pub(super) struct Effect {
    /// With no conditions yet, except the tick at which a list starts.
    pub phase: Phase,
    pub cost: f64,
}

impl Effect {
    fn new(change: Option<Change>, gravity: f64, cost: f64) -> Effect {
        Effect {
            phase: Phase {
                change,
                gravity,
                ..Phase::default()
            },
            cost: PART_COST + cost,
        }
    }

    fn explains(&self, sample: &Transition, cap: &Update) -> bool {
        self.phase
            .result(sample.moment)
            .map(|speed| cap.capped(speed))
            == Some(sample.result)
    }
}

/// The value that most often comes up, with how often.
fn commonest(values: impl Iterator<Item = f64>) -> Option<(f64, usize)> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
        .chunk_by(|a, b| a == b)
        .map(|same| (same[0] + 0.0, same.len()))
        .max_by_key(|&(_, count)| count)
}

/// The first keeps the speed as it is.
pub(super) fn suggest(samples: &[Transition], cap: &Update, grain: f64) -> Vec<Effect> {
    let mut effects = vec![Effect::new(None, 0.0, 0.0)];
    // Trials share their beginnings, and a repeated step is no further evidence.
    let mut odd = samples.to_vec();
    odd.sort_by(|a, b| {
        a.moment
            .speed
            .total_cmp(&b.moment.speed)
            .then(a.result.total_cmp(&b.result))
    });
    odd.dedup_by_key(|sample| (sample.moment.speed, sample.result));
    let steady = commonest(
        samples
            .iter()
            .filter(|sample| sample.result == sample.moment.speed)
            .map(|sample| sample.result),
    );
    odd.retain(|sample| !effects[0].explains(sample, cap));

    // Each round adds the effects that explain most of the samples still unexplained, and a rule needs one of each round.
    for _ in 0..=MOST_PHASES {
        let mut found: Vec<(Effect, usize)> = Vec::new();
        let losses = odd.iter().map(|sample| sample.moment.speed - sample.result);
        found.extend(
            commonest(losses).map(|(gravity, count)| (Effect::new(None, gravity, 1.0), count)),
        );
        let results = odd.iter().map(|sample| sample.result);
        found.extend(
            commonest(results)
                .map(|(speed, count)| (Effect::new(Some(Change::Set(speed)), 0.0, 1.0), count)),
        );
        for (factor, rounds_up) in FACTORS
            .into_iter()
            .flat_map(|factor| [(factor, false), (factor, true)])
        {
            let scale = || {
                Some(Change::Scale {
                    factor,
                    grain,
                    rounds_up,
                })
            };
            let scaled = Phase {
                change: scale(),
                ..Phase::default()
            };
            let losses = odd
                .iter()
                .filter_map(|sample| Some(scaled.result(sample.moment)? - sample.result));
            // A factor and a gravity could be bent through any two samples.
            let often = commonest(losses)
                .filter(|&(gravity, count)| count > 2 && (0.0..=1.0).contains(&gravity));
            found.extend(often.map(|(gravity, count)| {
                (
                    Effect::new(scale(), gravity, SCALE_COSTS[usize::from(gravity != 0.0)]),
                    count,
                )
            }));
        }
        // The likeliest is surely needed, and a tie is kept for the search to settle.
        let most = found.iter().map(|(_, count)| *count).max().unwrap_or(0);
        let chosen = effects.len();
        effects.extend(
            found
                .into_iter()
                .filter(|(_, count)| *count == most)
                .map(|(effect, _)| effect)
                .take(CHOICES),
        );
        odd.retain(|sample| {
            !effects[chosen..]
                .iter()
                .any(|effect| effect.explains(sample, cap))
        });
    }
    let known = |speed: f64| {
        effects
            .iter()
            .any(|effect| effect.phase.change == Some(Change::Set(speed)))
    };
    effects.extend(
        steady
            .filter(|&(speed, _)| !known(speed))
            .map(|(speed, _)| Effect::new(Some(Change::Set(speed)), 0.0, 1.0)),
    );

    let lists = [None, Some(Button::Unbroken)].map(|button| lists(samples, button, &effects, cap));
    for list in lists.into_iter().flatten() {
        if effects.len() < MOST_EFFECTS && !effects.iter().any(|effect| effect.phase == list.phase)
        {
            effects.push(list);
        }
    }
    effects
}

/// Effects that depend on the tick, from the stretch at the jump's start on which the samples agree.
fn lists(
    samples: &[Transition],
    button: Option<Button>,
    simple: &[Effect],
    cap: &Update,
) -> Vec<Effect> {
    let mut by_tick: BTreeMap<u32, Vec<&Transition>> = BTreeMap::new();
    for sample in samples
        .iter()
        .filter(|sample| button.is_none_or(|button| sample.moment.has(button)))
    {
        by_tick.entry(sample.moment.tick).or_default().push(sample);
    }
    let Some(&first) = by_tick.keys().next() else {
        return Vec::new();
    };
    let agreed = |value: fn(&Transition) -> f64| -> Vec<f64> {
        let one = |tick: u32| {
            by_tick
                .get(&tick)
                .filter(|all| all.iter().all(|s| value(s) == value(all[0])))
                .map(|all| value(all[0]))
        };
        (first..).map_while(one).collect()
    };
    let (steps, thrusts) = (
        agreed(|sample| sample.result),
        agreed(|sample| sample.result - sample.moment.speed),
    );

    let mut lists = Vec::new();
    if let [a, b, c, d, ..] = thrusts[..]
        && a != b
        && a - b == b - c
        && b - c == c - d
    {
        lists.push(Effect::new(
            Some(Change::Thrust {
                first: a + (a - b) * f64::from(first),
                fade: a - b,
            }),
            0.0,
            2.0,
        ));
    }
    for (mut values, are_steps) in [(steps, true), (thrusts, false)] {
        // A long even tail is a phase of its own, which goes on for as long as a fall does.
        let tail = values
            .iter()
            .rev()
            .take_while(|&value| Some(value) == values.last())
            .count();
        values.truncate(values.len() - if tail >= SHORTEST_LIST { tail } else { 0 });
        // A list ends where one of the simple effects can take over for good.
        let end = |effect: &Effect| {
            (0..values.len())
                .rfind(|&at| !effect.explains(by_tick[&(first + at as u32)][0], cap))
                .map_or(0, |at| at + 1)
        };
        let mut ends: Vec<usize> = simple.iter().map(end).collect();
        ends.sort_unstable();
        ends.dedup();
        for end in ends
            .into_iter()
            .filter(|&end| end >= SHORTEST_LIST)
            .take(CHOICES)
        {
            let list = values[..end].to_vec();
            let runs = list.chunk_by(|a, b| a == b).count() as f64;
            let (change, cost) = if are_steps {
                (
                    Change::Steps {
                        steps: list,
                        mirrored: false,
                    },
                    runs,
                )
            } else {
                // Steps are the plainer way to say the same.
                (Change::Thrusts(list), runs + PART_COST / 2.0)
            };
            let mut effect = Effect::new(Some(change), 0.0, LIST_COST + cost);
            effect.phase.from_tick = Some(first).filter(|&tick| tick > 0);
            lists.push(effect);
        }
    }
    lists
}
