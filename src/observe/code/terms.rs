//! A *term* is a piece of a game's arithmetic, with the value that it takes on each of many recorded ticks.
//!
//! Terms that agree on every tick are one term, in the shortest form met. That is all the simplifying there is: it
//! folds constants, drops the masks that change nothing, and reduces the reading of a pad to the button.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::machine::trace::{Id, Origin, Trace};
use crate::machine::{Address, Buttons, Console};
use crate::support::operator::Operator;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

/// What a tick starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Input {
    Button,
    OnFloor,
    /// The position and the speed are whole numbers, however many bytes they take.
    Position,
    Speed,
    /// The move that the speed would make as this tick leaves it.
    NewSpeed,
    Byte(Address),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Number(i32),
    Input(Input),
    Binary(Operator, Term, Term),
    /// The byte of ROM whose offset is this much more than the term.
    Entry(i32, Term),
}

pub(crate) struct Terms {
    /// Each term's form, its size in parts, and its values.
    terms: Vec<(Form, u32, Rc<[i32]>)>,
    by_values: FxHashMap<Rc<[i32]>, Term>,
    by_form: FxHashMap<Form, Term>,
    ticks: usize,
    rom: RefCell<Console>,
}

impl Terms {
    pub(crate) fn new(ticks: usize, console: &Console) -> Terms {
        let rom = RefCell::new(console.clone());
        Terms {
            terms: Vec::new(),
            by_values: FxHashMap::default(),
            by_form: FxHashMap::default(),
            ticks,
            rom,
        }
    }

    pub(crate) fn form(&self, term: Term) -> Form {
        self.terms[term.0 as usize].0
    }

    pub(crate) fn size(&self, term: Term) -> u32 {
        self.terms[term.0 as usize].1
    }

    pub(crate) fn values(&self, term: Term) -> &[i32] {
        &self.terms[term.0 as usize].2
    }

    pub(crate) fn rom(&self, offset: i32) -> i32 {
        self.rom
            .borrow_mut()
            .code()
            .and_then(|code| code.rom(offset.try_into().ok()?))
            .map_or(0, i32::from)
    }

    fn add(&mut self, form: Form, size: u32, values: impl FnOnce(&Terms) -> Rc<[i32]>) -> Term {
        if let Some(&term) = self.by_form.get(&form) {
            return term;
        }
        let values = values(self);
        let is_constant = values.iter().all(|&value| value == values[0]);
        let (shortest, size) = if is_constant {
            (Form::Number(values[0]), 0)
        } else {
            (form, size)
        };
        let term = *self
            .by_values
            .entry(values.clone())
            .or_insert(Term(self.terms.len() as u32));
        match self.terms.get_mut(term.0 as usize) {
            Some(known) if size < known.1 => (known.0, known.1) = (shortest, size),
            Some(_) => {}
            None => self.terms.push((shortest, size, values)),
        }
        self.by_form.insert(form, term);
        term
    }

    pub(crate) fn number(&mut self, number: i32) -> Term {
        self.add(Form::Number(number), 0, |terms| {
            vec![number; terms.ticks].into()
        })
    }

    pub(crate) fn input(&mut self, input: Input, values: impl FnOnce() -> Vec<i32>) -> Term {
        self.add(Form::Input(input), 1, |_| values().into())
    }

    /// An input that no other term is ever taken for.
    pub(crate) fn apart(&mut self, input: Input, values: impl FnOnce() -> Vec<i32>) -> Term {
        *self.by_form.entry(Form::Input(input)).or_insert_with(|| {
            self.terms.push((Form::Input(input), 1, values().into()));
            Term(self.terms.len() as u32 - 1)
        })
    }

    /// Its value where its one input is this.
    fn at(&self, term: Term, input: i32) -> i32 {
        match self.form(term) {
            Form::Number(number) => number,
            Form::Input(_) => input,
            Form::Binary(operator, left, right) => {
                operator.apply(self.at(left, input), self.at(right, input))
            }
            Form::Entry(shift, index) => self.rom(shift.saturating_add(self.at(index, input))),
        }
    }

    /// Gives a condition that only compares one input with a number that form.
    pub(crate) fn plain(&mut self, condition: Term) -> Term {
        const LARGEST: u32 = 200;
        let ([input], 2..LARGEST) = (&self.inputs(condition)[..], self.size(condition)) else {
            return condition;
        };
        let input = self.by_form[&Form::Input(*input)];
        let [fails, holds] = [0, 1].map(|wanted| {
            let values = self
                .values(input)
                .iter()
                .zip(self.values(condition))
                .filter(move |pair| *pair.1 == wanted);
            values.fold((i32::MAX, i32::MIN), |(low, high), (&value, _)| {
                (low.min(value), high.max(value))
            })
        });
        // The ticks leave a gap, and the game's own arithmetic says where in it the answer changes.
        let edge = |from: i32, to: i32| {
            (from..=to).find(|&value| self.at(condition, value) != self.at(condition, from))
        };
        let comparison = if holds.0 == holds.1 {
            Some((Operator::Equal, holds.0))
        } else if fails.1 < holds.0 {
            edge(fails.1, holds.0).map(|edge| (Operator::AtLeast, edge))
        } else if holds.1 < fails.0 {
            edge(holds.1, fails.0).map(|edge| (Operator::Less, edge))
        } else {
            None
        };
        let is_same = |&(operator, number): &(Operator, i32)| {
            operator != Operator::Equal
                || [-1, 1]
                    .into_iter()
                    .all(|by| self.at(condition, number + by) == 0)
        };
        if let Some((operator, number)) = comparison.filter(is_same) {
            self.with(operator, input, number);
        }
        condition
    }

    pub(crate) fn binary(&mut self, operator: Operator, left: Term, right: Term) -> Term {
        if let (Form::Number(a), Form::Number(b)) = (self.form(left), self.form(right)) {
            return self.number(operator.apply(a, b));
        }
        let size = self
            .size(left)
            .saturating_add(self.size(right))
            .saturating_add(1);
        self.add(Form::Binary(operator, left, right), size, |terms| {
            terms
                .values(left)
                .iter()
                .zip(terms.values(right))
                .map(|(&a, &b)| operator.apply(a, b))
                .collect()
        })
    }

    pub(crate) fn with(&mut self, operator: Operator, left: Term, right: i32) -> Term {
        let right = self.number(right);
        self.binary(operator, left, right)
    }

    /// The term for a traced value, given those for the bytes of RAM and the button. `done` keeps the trace's earlier ones.
    pub(crate) fn lift(
        &mut self,
        trace: &Trace,
        root: Id,
        done: &mut FxHashMap<Id, Term>,
        start: &mut impl FnMut(&mut Terms, Result<Address, Buttons>, i32) -> Term,
    ) -> Term {
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let value = trace[id];
            let parts = match value.origin {
                _ if !value.varies || done.contains_key(&id) => [None; 2],
                Origin::Computed(_, left, right) => [Some(left), Some(right)],
                Origin::Stored(_, from)
                | Origin::Rom {
                    chosen_by: Some(from),
                    ..
                } => [Some(from), None],
                _ => [None; 2],
            };
            if let Some(part) = parts
                .into_iter()
                .flatten()
                .find(|part| !done.contains_key(part))
            {
                pending.push(part);
                continue;
            }
            pending.pop();
            let term = match value.origin {
                _ if done.contains_key(&id) => continue,
                _ if !value.varies => self.number(value.number),
                Origin::Ram(address) => start(self, Ok(address), value.number),
                Origin::Button(button) => start(self, Err(button), value.number),
                Origin::Stored(_, from) => done[&from],
                Origin::Computed(operator, left, right) => {
                    self.binary(operator, done[&left], done[&right])
                }
                Origin::Rom {
                    offset,
                    address,
                    chosen_by: Some(by),
                } => self.entry(offset as i32 - address as i32, done[&by]),
                Origin::Given | Origin::Rom { .. } => self.number(value.number),
            };
            let term = self.by_the_button(term);
            done.insert(id, term);
        }
        done[&root]
    }

    fn entry(&mut self, shift: i32, index: Term) -> Term {
        // A table's own address is no part of its index.
        let (shift, index) = match self.form(index) {
            Form::Binary(Operator::Add, a, b) => match (self.form(a), self.form(b)) {
                (Form::Number(base), _) => (shift + base, b),
                (_, Form::Number(base)) => (shift + base, a),
                _ => (shift, index),
            },
            _ => (shift, index),
        };
        self.add(
            Form::Entry(shift, index),
            self.size(index).saturating_add(2),
            |terms| {
                terms
                    .values(index)
                    .iter()
                    .map(|&index| terms.rom(shift.saturating_add(index)))
                    .collect()
            },
        )
    }

    /// Gives a term that depends on the button alone its plain form.
    fn by_the_button(&mut self, term: Term) -> Term {
        let Some(&button) = self
            .by_form
            .get(&Form::Input(Input::Button))
            .filter(|_| self.size(term) > 3)
        else {
            return term;
        };
        let when = |down: i32| {
            self.values(button)
                .iter()
                .position(|&value| value == down)
                .map(|at| self.values(term)[at])
        };
        let (Some(up), Some(down)) = (when(0), when(1)) else {
            return term;
        };
        if self
            .values(button)
            .iter()
            .zip(self.values(term))
            .all(|(&is_down, &value)| value == up + is_down * (down - up))
        {
            let scaled = self.with(Operator::Multiply, button, down - up);
            self.with(Operator::Add, scaled, up);
        }
        term
    }

    /// The term and all its parts, each once, parts first.
    pub(crate) fn parts(&self, term: Term, found: &mut Vec<Term>) {
        if !found.contains(&term) {
            match self.form(term) {
                Form::Binary(_, left, right) => [left, right]
                    .into_iter()
                    .for_each(|part| self.parts(part, found)),
                Form::Entry(_, index) => self.parts(index, found),
                _ => {}
            }
            found.push(term);
        }
    }

    pub(crate) fn inputs(&self, term: Term) -> Vec<Input> {
        let mut parts = Vec::new();
        self.parts(term, &mut parts);
        parts
            .into_iter()
            .filter_map(|part| {
                if let Form::Input(input) = self.form(part) {
                    Some(input)
                } else {
                    None
                }
            })
            .collect()
    }
}
