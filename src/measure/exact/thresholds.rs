//! Pinning a rule's speed thresholds. Jumps pass through only a few speeds, and a threshold could lie
//! anywhere between two of them, so speeds in between are written to RAM.

use super::take::{self, Meddling, Script, Take};
use crate::fit::induce::Transition;
use crate::measure::paces;
use crate::model::{Change, Interval, Phase, Rule, Update};
use crate::observe::probe::Probe;

#[derive(Clone, Copy)]
struct Threshold {
    after_move: bool,
    phase: usize,
    above: bool,
}

impl Threshold {
    fn update(self, rule: &mut Rule) -> &mut Update {
        if self.after_move {
            &mut rule.after_move
        } else {
            &mut rule.before_move
        }
    }

    fn phase(self, rule: &mut Rule) -> &mut Phase {
        &mut self.update(rule).phases[self.phase]
    }

    fn value(self, rule: &mut Rule) -> &mut Option<f64> {
        let phase = self.phase(rule);
        if self.above {
            &mut phase.speed_above
        } else {
            &mut phase.speed_at_most
        }
    }

    fn at(self, value: f64, rule: &Rule) -> Rule {
        let mut rule = rule.clone();
        *self.value(&mut rule) = Some(value);
        rule
    }

    fn path(self) -> String {
        let update = if self.after_move {
            "after_move"
        } else {
            "before_move"
        };
        format!(
            "{update}.phases.{}.{}",
            self.phase,
            if self.above {
                "speed_above"
            } else {
                "speed_at_most"
            }
        )
    }
}

/// Narrows each threshold as far as it can, and returns the ranges that remain.
pub(super) fn settle(
    rule: &mut Rule,
    samples: &[Vec<Transition>; 2],
    home: &Probe,
    takes: &[Take],
    delay: usize,
    lag: usize,
    grain: f64,
) -> Vec<Interval> {
    let mut intervals = Vec::new();
    for (after_move, samples) in [false, true].into_iter().zip(samples) {
        let phases = if after_move {
            rule.after_move.phases.len()
        } else {
            rule.before_move.phases.len()
        };
        for threshold in (0..phases).flat_map(|phase| {
            [true, false].map(|above| Threshold {
                after_move,
                phase,
                above,
            })
        }) {
            let Some(now) = *threshold.value(rule) else {
                continue;
            };
            let Some((mut low, mut high, near)) = allowed(threshold, rule, now, samples, grain)
            else {
                continue;
            };
            let take = &takes[near.trial];
            let tick = delay + near.moment.tick as usize;
            if let (Some((speed, _)), true) = (
                take.ticks[tick].speed,
                near.moment.tick > 0 && take.arc.is_some(),
            ) {
                let mut before = take::begin(home, take.script.wait);
                take::play_until(&mut before, tick, &take.script);
                let held: Vec<bool> = take.ticks[delay - lag..=tick - lag]
                    .iter()
                    .map(|tick| tick.held)
                    .collect();
                // Whether `probe` is above the threshold, if the tick tells.
                let is_above = |probe: f64| {
                    let to = speed + (probe - near.moment.speed);
                    let script = Script {
                        meddling: Meddling::Speed { tick, to },
                        ..take.script.clone()
                    };
                    let seen = take::finish(before.clone(), script).ticks.last()?.speed?.1;
                    let [above, below] = [probe - grain, probe]
                        .map(|value| threshold.at(value, rule).speed_after(&held, to) == seen);
                    (above != below).then_some(above)
                };
                while low < high {
                    let probe = low + ((high - low) / grain / 2.0).ceil() * grain;
                    // At the very speed that a clamp sets, both answers are the same.
                    let probes = [probe, probe - grain, probe + grain]
                        .into_iter()
                        .filter(|&probe| low < probe && probe <= high);
                    match probes
                        .into_iter()
                        .find_map(|probe| Some((probe, is_above(probe)?)))
                    {
                        Some((probe, true)) => high = probe - grain,
                        Some((probe, false)) => low = probe,
                        None => break,
                    }
                }
            }
            let set = if let Some(Change::Set(speed)) = threshold.phase(rule).change {
                Some(speed)
            } else {
                None
            };
            let plain = set
                .into_iter()
                .chain([0.0])
                .find(|value| (low..=high).contains(value));
            *threshold.value(rule) = Some(plain.unwrap_or_else(|| simplest(low, high)));
            if high - low > grain {
                intervals.push(Interval {
                    constant: threshold.path(),
                    low,
                    high,
                });
            }
        }
    }
    intervals
}

/// The least and greatest values that explain the samples, and a sample that decides one of them.
fn allowed(
    threshold: Threshold,
    rule: &Rule,
    now: f64,
    samples: &[Transition],
    grain: f64,
) -> Option<(f64, f64, Transition)> {
    let mut speeds: Vec<f64> = samples.iter().map(|sample| sample.moment.speed).collect();
    speeds.sort_by(f64::total_cmp);
    speeds.dedup();
    let miss = |value: f64| {
        threshold
            .update(&mut threshold.at(value, rule))
            .first_miss(samples)
            .copied()
    };
    let (under, over) = speeds.split_at(speeds.partition_point(|&speed| speed <= now));
    let (low, below) = under
        .iter()
        .rev()
        .find_map(|&speed| Some((speed, miss(speed - grain)?)))?;
    let (high, above) = over
        .iter()
        .find_map(|&speed| Some((speed - grain, miss(speed)?)))?;
    Some((low, high, if threshold.above { above } else { below }))
}

/// The binary fraction with the fewest digits in the range, its ends included.
pub(super) fn simplest(low: f64, high: f64) -> f64 {
    paces::simplest(low.next_down(), high.next_up())
}
