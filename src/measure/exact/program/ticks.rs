//! The recorded ticks that a program has to explain, and traces of them on demand.

use crate::measure::exact::states::{Id as Node, States, Tree};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::machine::trace::{Detail, Id, Origin, Trace};
use crate::machine::{Address, Buttons};
use crate::measure::Gap;
use crate::observe::code::terms::{Input, Term, Terms};
use crate::observe::probe::{Probe, Subject};
use crate::observe::ram::Variable;
use crate::support::operator::Operator::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract};

/// Ticks that a program is first learnt from. A larger graph is sampled, and the check finds what that leaves out.
const MOST_ROWS: usize = 3000;
/// Ticks that may be traced.
const MOST_TRACES: usize = 400;
/// A trace takes some hundreds of kilobytes.
const TRACES_KEPT: usize = 40;

/// What a tick computes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Target {
    Move,
    Next(Input),
}

pub(super) struct Ticks<'a> {
    pub home: &'a Probe,
    tree: &'a Tree,
    /// The node that each tick led to.
    rows: Vec<Node>,
    pub terms: Terms,
    pub position: &'a Variable,
    traces: FxHashMap<usize, Rc<Trace>>,
    /// The traces that may still be made.
    budget: usize,
}

/// The bytes of a whole number, the most significant first. A position's page is left out.
fn bytes(subject: &Subject, input: Input) -> Vec<Address> {
    let last = |variable: &Variable, count: usize| {
        variable.bytes[variable.bytes.len().saturating_sub(count)..].to_vec()
    };
    match (input, &subject.y.position, &subject.y.speed) {
        (Input::Position, Some(position), _) => {
            last(position, if position.units > 1 { 2 } else { 1 })
        }
        (Input::Speed, _, Some(speed)) => last(speed, 2),
        (Input::Byte(address), ..) => vec![address],
        _ => Vec::new(),
    }
}

fn bits(bytes: usize) -> i32 {
    bytes as i32 * u8::BITS as i32
}

/// How many values so many bytes can hold.
pub(super) fn range(bytes: usize) -> i32 {
    1 << bits(bytes)
}

/// Half the range of a number that has a sign, and 0 for any other.
fn half(subject: &Subject, input: Input) -> i32 {
    let is_signed = input == Input::Speed
        && subject
            .y
            .speed
            .as_ref()
            .is_some_and(|speed| !speed.biased && speed.direction.is_none());
    if is_signed {
        range(bytes(subject, input).len()) / 2
    } else {
        0
    }
}

pub(super) fn read(subject: &Subject, input: Input, byte: impl Fn(Address) -> u8) -> i32 {
    let (number, half) = (
        bytes(subject, input)
            .into_iter()
            .fold(0, |number, address| number * 256 + i32::from(byte(address))),
        half(subject, input),
    );
    (number ^ half) - half
}

impl<'a> Ticks<'a> {
    pub(super) fn new(states: &'a States, misses: &[Node]) -> Result<Ticks<'a>, Gap> {
        let (tree, home) = (&states.tree, &states.tree.home);
        let position = home
            .subject
            .y
            .position
            .as_ref()
            .ok_or("RAM showed no position to read the code from")?;
        home.console
            .clone()
            .code()
            .ok_or("no short rule fits, and this emulator can't trace the game's code")?;
        let edges = states.edges();
        let sampled = edges.iter().enumerate().filter(|(at, _)| {
            *at < MOST_ROWS / 2 || at % (2 * edges.len()).div_ceil(MOST_ROWS) == 0
        });
        let mut rows: Vec<Node> = sampled
            .map(|(_, &id)| id)
            .chain(misses.iter().flat_map(|&missed| tree.path(missed)))
            .collect();
        rows.retain(|&id| tree.is_evidence(id) && tree.buttons(id)[0]);
        rows.sort_unstable();
        rows.dedup();
        rows.first().ok_or("the jump is too short to read")?;
        let terms = Terms::new(rows.len(), &home.console);
        let mut ticks = Ticks {
            home,
            tree,
            terms,
            rows,
            position,
            traces: FxHashMap::default(),
            budget: MOST_TRACES,
        };
        // Where another variable always equals one of these, the earlier name is kept.
        for input in [Input::Button, Input::OnFloor, Input::Speed, Input::Position] {
            ticks.input(input);
        }
        Ok(ticks)
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The row that is most like the start of a fall: the slowest fall with the button up, and the earliest of those.
    pub(super) fn first_falling(&self) -> usize {
        let nodes = self.rows.iter().map(|&id| &self.tree.nodes[id]).enumerate();
        let falls = nodes.filter(|(_, node)| node.step < 0 && !node.line.held);
        let slowest = falls.min_by(|(_, a), (_, b)| {
            let [a, b] = [a, b].map(|node| (node.line.climb().unwrap_or(0.0).abs(), node.depth));
            a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
        });
        slowest.map_or(0, |(row, _)| row)
    }

    /// The input on each tick: as it begins for a `side` of 0, and as it ends for 1.
    fn column(tree: &Tree, rows: &[Node], input: Input, side: usize) -> Vec<i32> {
        let value = |&id: &Node| {
            let node = &tree.nodes[id];
            let before = node.parent.unwrap_or(id);
            match input {
                Input::Button => node.line.held.into(),
                Input::OnFloor => {
                    let (ascent, height) = (tree.nodes[before].ascent, tree.nodes[before].height);
                    let has_risen = ascent.is_aloft
                        || ascent
                            .launched_from
                            .is_some_and(|from| height > tree.in_units(ascent.height(from)));
                    (!has_risen).into()
                }
                _ => read(&tree.home.subject, input, |address| {
                    tree.memory.byte([before, id][side], address)
                }),
            }
        };
        rows.iter().map(value).collect()
    }

    pub(super) fn start(&self, input: Input) -> Vec<i32> {
        Ticks::column(self.tree, &self.rows, input, 0)
    }

    pub(super) fn input(&mut self, input: Input) -> Term {
        self.terms
            .input(input, || Ticks::column(self.tree, &self.rows, input, 0))
    }

    /// What it is on each tick.
    pub(super) fn results(&self, target: Target) -> Vec<i32> {
        match target {
            Target::Move => {
                let nodes = self.rows.iter().map(|&id| &self.tree.nodes[id]);
                nodes
                    .map(|node| {
                        self.tree.in_units(
                            node.ascent
                                .launched_from
                                .and(node.line.moved)
                                .unwrap_or(0.0),
                        )
                    })
                    .collect()
            }
            Target::Next(input) => Ticks::column(self.tree, &self.rows, input, 1),
        }
    }

    pub(super) fn bytes(&self, target: Target) -> Vec<Address> {
        bytes(
            &self.home.subject,
            if let Target::Next(input) = target {
                input
            } else {
                Input::Position
            },
        )
    }

    /// `None` once the budget is spent.
    pub(super) fn trace(&mut self, row: usize) -> Option<Rc<Trace>> {
        if !self.traces.contains_key(&row) {
            self.budget = self.budget.checked_sub(1)?;
            if self.traces.len() == TRACES_KEPT {
                self.traces.clear();
            }
            let node = &self.tree.nodes[self.rows[row]];
            let buttons = self
                .home
                .subject
                .button
                .when(node.line.held)
                .and(self.home.also);
            let (before, frames) = self.tree.probe(node.parent?).next_tick(buttons);
            self.traces.insert(
                row,
                Rc::new(before.trace(vec![buttons; frames], Detail::Values)?),
            );
        }
        self.traces.get(&row).cloned()
    }

    /// A traced value as a term. With `fixed_position`, the position is the number that it was on that tick.
    pub(super) fn lift(
        &mut self,
        trace: &Trace,
        id: Id,
        fixed_position: bool,
        done: &mut FxHashMap<Id, Term>,
    ) -> Term {
        let (home, tree, rows) = (self.home, self.tree, &self.rows);
        let mut start = |terms: &mut Terms, source: Result<Address, Buttons>, number: i32| {
            let mut input =
                |input: Input| terms.input(input, || Ticks::column(tree, rows, input, 0));
            let address = match source {
                Ok(address) => address,
                Err(button) if home.subject.button.has(button) => return input(Input::Button),
                Err(_) => return terms.number(number),
            };
            let place = |whole: Input| {
                Some((
                    whole,
                    bytes(&home.subject, whole)
                        .into_iter()
                        .rev()
                        .position(|own| own == address)?,
                ))
            };
            match place(Input::Speed).or(place(Input::Position)) {
                Some((Input::Position, _)) if fixed_position => terms.number(number),
                Some((whole, at)) => {
                    let whole = input(whole);
                    let shifted = terms.with(ShiftRight, whole, bits(at));
                    terms.with(And, shifted, 0xFF)
                }
                None => input(Input::Byte(address)),
            }
        };
        self.terms.lift(trace, id, done, &mut start)
    }

    /// Ways to compute the target that are right on this tick: the game's own, and plainer ones.
    pub(super) fn ways(&mut self, target: Target, row: usize, result: i32) -> Option<Vec<Term>> {
        let (trace, subject) = (self.trace(row)?, &*self.home.subject);
        let (mut ways, addresses) = (vec![self.terms.number(result)], self.bytes(target));
        let (input, range) = (
            if let Target::Next(input) = target {
                input
            } else {
                Input::Position
            },
            self::range(addresses.len()),
        );
        let base = match (target, &subject.y.speed) {
            (Target::Next(input), _) => Some(self.input(input)),
            (Target::Move, Some(speed)) if speed.units == self.position.units => {
                let (stored, sign) = (
                    self.input(Input::Speed),
                    if speed.direction.is_some() && result < 0 {
                        -1
                    } else {
                        speed.sign
                    },
                );
                Some(self.terms.with(Multiply, stored, sign))
            }
            (Target::Move, _) => None,
        };
        if let (Target::Move, Some(speed)) = (
            target,
            subject.y.speed.as_ref().filter(|speed| {
                speed.direction.is_none() && !speed.biased && speed.units == self.position.units
            }),
        ) {
            let after = || {
                Ticks::column(self.tree, &self.rows, Input::Speed, 1)
                    .into_iter()
                    .map(|stored| stored * speed.sign)
                    .collect()
            };
            ways.push(self.terms.apart(Input::NewSpeed, after));
        }
        if let Some(base) = base {
            let change = result - self.terms.values(base)[row];
            ways.push(
                self.terms
                    .with(if change < 0 { Subtract } else { Add }, base, change.abs()),
            );
        }
        // A position on the screen is first moved, and then scrolled.
        let first = |address: &Address| {
            trace
                .values
                .iter()
                .position(|value| matches!(value.origin, Origin::Stored(at, _) if at == *address))
                .map(|id| id as Id)
        };
        let variants: &[(bool, bool)] = if target == Target::Move {
            &[(false, false), (true, false), (true, true)]
        } else {
            &[(false, false)]
        };
        for &(fixed_position, first_store) in variants {
            let (mut done, whole) = (FxHashMap::default(), self.input(input));
            let before = if fixed_position {
                self.terms.number(self.terms.values(whole)[row])
            } else {
                whole
            };
            let mut word = self.terms.number(0);
            for (at, address) in addresses.iter().rev().enumerate() {
                let byte = match if first_store {
                    first(address)
                } else {
                    trace.written.get(address).copied()
                } {
                    Some(id) => self.lift(&trace, id, fixed_position, &mut done),
                    None => {
                        let shifted = self.terms.with(ShiftRight, before, bits(at));
                        self.terms.with(And, shifted, 0xFF)
                    }
                };
                let byte = self.terms.with(ShiftLeft, byte, bits(at));
                word = self.terms.binary(Or, byte, word);
            }
            let mut half = half(subject, input);
            if target == Target::Move {
                let (to, from) = if self.position.sign > 0 {
                    (word, before)
                } else {
                    (before, word)
                };
                (word, half) = (self.terms.binary(Subtract, to, from), range / 2);
            }
            let raised = self.terms.with(Add, word, half);
            let wrapped = self.terms.with(And, raised, range - 1);
            ways.push(self.terms.with(Subtract, wrapped, half));
        }
        ways.retain(|&way| self.terms.values(way)[row] == result);
        Some(ways)
    }
}
