//! Growing the tree that picks how a tick computes one result, from the game's own branches.

use fixedbitset::FixedBitSet;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ticks::{Target, Ticks};
use crate::observe::code::terms::{Input, Term};

/// A tree with more leaves lists the ticks, and explains nothing.
const MOST_LEAVES: usize = 100;
/// Branches that are taken from each comparison of two ticks, the nearest before the result first.
const MOST_BRANCHES: usize = 32;
/// Pairs of ticks that are compared, if the branches so far don't settle the matter.
const PAIRS: usize = 3;
/// A branch that brings in a variable has to gain this much more, for each one.
const NEW_VARIABLE_COST: f64 = 0.6;

pub(super) enum Tree {
    Leaf(Term),
    /// A condition, what follows if it holds, and what if not.
    Fork(Term, Box<[Tree; 2]>),
}

impl Tree {
    pub(super) fn terms(&self) -> Vec<Term> {
        match self {
            Tree::Leaf(term) => vec![*term],
            Tree::Fork(condition, sides) => sides
                .iter()
                .flat_map(Tree::terms)
                .chain([*condition])
                .collect(),
        }
    }
}

/// Some of the recorded ticks, a bit each.
type Set = FixedBitSet;

fn set_of(members: impl ExactSizeIterator<Item = bool>) -> Set {
    let mut set = Set::with_capacity(members.len());
    for (row, is_member) in members.enumerate() {
        set.set(row, is_member);
    }
    set
}

/// The rows that are in `other`, and those that aren't.
fn split(rows: &Set, other: &Set) -> [Set; 2] {
    let mut outside = rows.clone();
    outside.difference_with(other);
    [rows & other, outside]
}

/// A term, the ticks on which it is right or true, and what it reads.
struct Choice {
    term: Term,
    ticks: Set,
    inputs: Vec<Input>,
}

/// What the traces have shown for one result.
#[derive(Default)]
struct Shown {
    ways: Vec<Choice>,
    conditions: Vec<Choice>,
    compared: FxHashSet<[usize; 2]>,
    traced: FxHashSet<usize>,
}

#[derive(Default)]
pub(super) struct Grower(FxHashMap<Target, Shown>);

struct Growth<'a, 'b> {
    ticks: &'a mut Ticks<'b>,
    target: Target,
    results: Vec<i32>,
    shown: &'a mut Shown,
    known: &'a mut BTreeSet<Input>,
    banned: &'a BTreeSet<Input>,
    leaves: usize,
}

impl Grower {
    /// A tree that reads nothing `banned`, and little that isn't `known`. What it does read becomes known.
    pub(super) fn grow(
        &mut self,
        ticks: &mut Ticks,
        target: Target,
        known: &mut BTreeSet<Input>,
        banned: &BTreeSet<Input>,
    ) -> Option<Tree> {
        let (results, all) = (
            ticks.results(target),
            set_of((0..ticks.len()).map(|_| true)),
        );
        let mut growth = Growth {
            ticks,
            target,
            results,
            shown: self.0.entry(target).or_default(),
            known,
            banned,
            leaves: 0,
        };
        for input in [Input::Button, Input::OnFloor] {
            let term = growth.ticks.input(input);
            growth.add_condition(term);
        }
        growth.tree(&all)
    }
}

impl Growth<'_, '_> {
    fn allowed<'c>(&'c self, choices: &'c [Choice]) -> impl Iterator<Item = &'c Choice> {
        choices.iter().filter(|choice| {
            choice
                .inputs
                .iter()
                .all(|input| !self.banned.contains(input))
        })
    }

    fn novelty(&self, choice: &Choice) -> usize {
        choice
            .inputs
            .iter()
            .filter(|input| !self.known.contains(input))
            .count()
    }

    fn add_condition(&mut self, term: Term) {
        if self.shown.conditions.iter().all(|known| known.term != term) {
            let ticks = set_of(
                self.ticks
                    .terms
                    .values(term)
                    .iter()
                    .map(|&value| value != 0),
            );
            self.shown.conditions.push(Choice {
                term,
                ticks,
                inputs: self.ticks.terms.inputs(term),
            });
        }
    }

    fn add_ways(&mut self, row: usize) -> Option<()> {
        if self.shown.traced.insert(row) {
            for term in self.ticks.ways(self.target, row, self.results[row])? {
                if self.shown.ways.iter().all(|known| known.term != term) {
                    let ticks = set_of(
                        self.ticks
                            .terms
                            .values(term)
                            .iter()
                            .zip(&self.results)
                            .map(|(a, b)| a == b),
                    );
                    self.shown.ways.push(Choice {
                        term,
                        ticks,
                        inputs: self.ticks.terms.inputs(term),
                    });
                }
            }
        }
        Some(())
    }

    /// The ticks in groups that one way each explains, the largest first, and those that no way does.
    fn groups(&self, rows: &Set) -> (Vec<Set>, Set) {
        let (mut groups, mut left) = (Vec::new(), rows.clone());
        while let Some(way) = self
            .allowed(&self.shown.ways)
            .max_by_key(|way| way.ticks.intersection_count(&left))
            .filter(|way| way.ticks.intersection_count(&left) > 0)
        {
            groups.push(&left & &way.ticks);
            left.difference_with(&way.ticks);
        }
        (groups, left)
    }

    /// The bits that it takes to say which way each of these ticks goes.
    fn entropy(&self, rows: &Set) -> f64 {
        let all = rows.count_ones(..) as f64;
        self.groups(rows)
            .0
            .iter()
            .map(|group| group.count_ones(..) as f64)
            .map(|size| size * (all / size).log2())
            .sum()
    }

    /// Adds the branches that send one tick another way than the other, before the result is stored.
    fn compare(&mut self, pair: [usize; 2]) -> Option<()> {
        if !self.shown.compared.insert(pair) {
            return Some(());
        }
        let traces = [self.ticks.trace(pair[0])?, self.ticks.trace(pair[1])?];
        for (one, other) in [(&traces[0], &traces[1]), (&traces[1], &traces[0])] {
            let site = |trace: &crate::machine::trace::Trace, instruction: u32| {
                trace.instructions[instruction as usize].address
            };
            let mut targets: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
            other.branches.iter().for_each(|branch| {
                targets
                    .entry(site(other, branch.instruction))
                    .or_default()
                    .push(branch.target)
            });
            let stored = self
                .ticks
                .bytes(self.target)
                .into_iter()
                .filter_map(|address| one.written.get(&address))
                .max();
            let Some(end) = stored.map(|&id| one[id].instruction) else {
                continue;
            };
            let (mut done, mut added) = (FxHashMap::default(), FxHashSet::default());
            for branch in one
                .branches
                .iter()
                .rev()
                .filter(|branch| branch.instruction < end)
            {
                let parts = targets
                    .get(&site(one, branch.instruction))
                    .is_some_and(|there| there.iter().any(|&target| target != branch.target));
                if parts && added.len() < MOST_BRANCHES {
                    let term = self.ticks.lift(one, branch.condition, false, &mut done);
                    if self.ticks.terms.values(term)[pair[0]]
                        != self.ticks.terms.values(term)[pair[1]]
                    {
                        added.insert(term);
                        let term = self.ticks.terms.plain(term);
                        self.add_condition(term);
                    }
                }
            }
        }
        Some(())
    }

    /// The condition that gains most, and whether it leaves nothing to decide.
    fn best_condition(&self, rows: &Set) -> Option<(&Choice, bool)> {
        let entropy = self.entropy(rows);
        let merit = |choice: &Choice| {
            let sides = split(rows, &choice.ticks);
            let left: f64 = sides.iter().map(|side| self.entropy(side)).sum();
            let cost = 1.0 + NEW_VARIABLE_COST * self.novelty(choice) as f64;
            let cost = cost + f64::from(u8::from(choice.inputs.contains(&Input::Position)));
            (sides.iter().all(|side| !side.is_clear()) && left < entropy).then_some((
                (entropy - left) / cost,
                left == 0.0 && self.novelty(choice) == 0,
            ))
        };
        let rated = self
            .allowed(&self.shown.conditions)
            .filter_map(|choice| Some((choice, merit(choice)?)));
        let size = |choice: &Choice| self.ticks.terms.size(choice.term);
        rated
            .max_by(|a, b| a.1.0.total_cmp(&b.1.0).then(size(b.0).cmp(&size(a.0))))
            .map(|(choice, merit)| (choice, merit.1))
    }

    fn tree(&mut self, rows: &Set) -> Option<Tree> {
        self.add_ways(rows.ones().next()?)?;
        let groups = loop {
            let (groups, left) = self.groups(rows);
            let Some(row) = left.ones().next() else {
                break groups;
            };
            if groups.len() > MOST_LEAVES {
                return None;
            }
            self.add_ways(row)?;
        };
        if groups.len() == 1 {
            let ways = self
                .allowed(&self.shown.ways)
                .filter(|way| rows.is_subset(&way.ticks));
            let way = ways.min_by_key(|way| {
                (
                    self.novelty(way),
                    Reverse(way.ticks.count_ones(..)),
                    self.ticks.terms.size(way.term),
                )
            })?;
            let (term, inputs) = (way.term, way.inputs.clone());
            self.known.extend(inputs);
            self.leaves += 1;
            return (self.leaves <= MOST_LEAVES).then_some(Tree::Leaf(term));
        }
        for pair in 0..PAIRS {
            if self
                .best_condition(rows)
                .is_some_and(|(_, settles)| settles)
            {
                break;
            }
            // The first of each, the last of each, and the middle of the largest against the smallest.
            let pick = |group: &Set| {
                group
                    .ones()
                    .nth([0, group.count_ones(..) - 1, group.count_ones(..) / 2][pair])
            };
            let pair = [
                pick(&groups[0])?,
                pick(&groups[if pair == 2 { groups.len() - 1 } else { 1 }])?,
            ];
            self.compare(pair)?;
            pair.into_iter().try_for_each(|row| self.add_ways(row))?;
        }
        if self.groups(rows).0.len() == 1 {
            return self.tree(rows);
        }
        let (choice, _) = self.best_condition(rows)?;
        let (term, inputs, sides) = (
            choice.term,
            choice.inputs.clone(),
            split(rows, &choice.ticks),
        );
        self.known.extend(inputs);
        Some(Tree::Fork(
            term,
            Box::new([self.tree(&sides[0])?, self.tree(&sides[1])?]),
        ))
    }
}
