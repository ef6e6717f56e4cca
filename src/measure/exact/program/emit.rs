//! From trees of terms to a program's statements.

use std::collections::BTreeMap;

use super::ticks::{Target, Ticks};
use super::tree::Tree;
use crate::model::program::{Expression, Operator, Program, Register, Statement, Table};
use crate::observe::code::terms::{Form, Input, Term};

/// A smaller term is written out wherever it is used.
const WORTH_A_NAME: u32 = 5;

struct Writer<'a> {
    ticks: &'a Ticks<'a>,
    /// The terms that are worked out once, at the start of the tick.
    named: Vec<Term>,
    /// The least and greatest index that each table is read at, by its offset in the ROM.
    tables: BTreeMap<i32, (i32, i32)>,
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression::Binary(operator, left.into(), right.into())
}

/// The program, and what each of its variables is in the game.
pub(super) fn program(ticks: &Ticks, trees: &BTreeMap<Target, Tree>) -> (Program, Vec<Input>) {
    let (terms, roots) = (
        &ticks.terms,
        trees.values().flat_map(Tree::terms).collect::<Vec<Term>>(),
    );
    let mut parts = Vec::new();
    roots.iter().for_each(|&root| terms.parts(root, &mut parts));
    let uses = |part: Term| {
        let within = parts.iter().map(|&whole| match terms.form(whole) {
            Form::Binary(_, left, right) => usize::from(left == part) + usize::from(right == part),
            Form::Entry(_, index) => usize::from(index == part),
            _ => 0,
        });
        within.sum::<usize>() + roots.iter().filter(|&&root| root == part).count()
    };
    let named = parts
        .iter()
        .copied()
        .filter(|&part| terms.size(part) >= WORTH_A_NAME && uses(part) > 1)
        .collect();
    let mut writer = Writer {
        ticks,
        named,
        tables: BTreeMap::new(),
    };
    let mut tick: Vec<Statement> = (writer.named.iter().enumerate())
        .map(|(at, &term)| Statement::Set(format!("part_{}", at + 1), writer.spelt_out(term)))
        .collect();

    // Every tree reads the variables as the tick began, so one that is still needed waits in a temporary.
    let (mut pending, mut last) = (Vec::from_iter(trees), Vec::new());
    let moves_by_new_speed = parts
        .iter()
        .any(|&part| terms.form(part) == Form::Input(Input::NewSpeed));
    pending
        .sort_by_key(|(target, _)| !(moves_by_new_speed && **target == Target::Next(Input::Speed)));
    while !pending.is_empty() {
        let is_needed = |target: Target| {
            let reads = |tree: &Tree| {
                tree.terms()
                    .into_iter()
                    .flat_map(|term| terms.inputs(term))
                    .any(|input| Target::Next(input) == target)
            };
            pending
                .iter()
                .any(|&(&other, tree)| other != target && reads(tree))
        };
        let is_new_speed = moves_by_new_speed && *pending[0].0 == Target::Next(Input::Speed);
        let free = pending
            .iter()
            .position(|(target, _)| !is_needed(**target))
            .filter(|_| !is_new_speed);
        let (&target, tree) = pending.remove(free.unwrap_or(0));
        let mut name = if let Target::Next(input) = target {
            writer.name(input)
        } else {
            Program::MOVE.into()
        };
        if free.is_none() {
            last.push(Statement::Set(
                name.clone(),
                Expression::Name(format!("next_{name}")),
            ));
            name = format!("next_{name}");
        }
        tick.extend(writer.statement(&name, tree, (0..ticks.len()).collect()));
    }
    tick.extend(last);

    let mut inputs: Vec<Input> = trees
        .keys()
        .filter_map(|&target| {
            if let Target::Next(input) = target {
                Some(input)
            } else {
                None
            }
        })
        .collect();
    let falling = ticks.first_falling();
    let register = |&input: &Input| Register {
        name: writer.name(input),
        standing: ticks.start(input)[0],
        falling: ticks.start(input)[falling],
    };
    let bump = inputs
        .iter()
        .map(register)
        .map(|variable| Statement::Set(variable.name, Expression::Number(variable.falling)))
        .collect();
    if parts
        .iter()
        .any(|&part| terms.form(part) == Form::Input(Input::Position))
    {
        inputs.push(Input::Position);
        let way = if ticks.position.sign > 0 {
            Operator::Add
        } else {
            Operator::Subtract
        };
        let moved = binary(
            way,
            Expression::Name(writer.name(Input::Position)),
            Expression::Name(Program::MOVE.into()),
        );
        let mask = Expression::Number(super::ticks::range(ticks.bytes(Target::Move).len()) - 1);
        tick.push(Statement::Set(
            writer.name(Input::Position),
            binary(Operator::And, moved, mask),
        ));
    }
    let table = |(&offset, &(first, last)): (&i32, &(i32, i32))| Table {
        name: table_name(offset),
        first,
        values: (first..=last)
            .map(|index| terms.rom(offset + index))
            .collect(),
    };
    let (variables, tables) = (
        inputs.iter().map(register).collect(),
        writer.tables.iter().map(table).collect(),
    );
    (
        Program {
            variables,
            tables,
            units_per_pixel: ticks.position.units,
            tick,
            bump,
        },
        inputs,
    )
}

fn table_name(offset: i32) -> String {
    format!("table_{:x}", offset.unsigned_abs())
}

impl Writer<'_> {
    fn name(&self, input: Input) -> String {
        let direction = self
            .ticks
            .home
            .subject
            .y
            .speed
            .as_ref()
            .and_then(|speed| speed.direction);
        match input {
            Input::Button => Program::BUTTON.into(),
            Input::OnFloor => Program::ON_FLOOR.into(),
            Input::Position => "y".into(),
            Input::Speed => "speed".into(),
            Input::NewSpeed => "next_speed".into(),
            Input::Byte(address) if direction.is_some_and(|way| way.address == address) => {
                "direction".into()
            }
            Input::Byte(address) => format!("ram_{address:04x}"),
        }
    }

    fn expression(&self, term: Term) -> Expression {
        let at = self.named.iter().position(|&named| named == term);
        at.map_or_else(
            || self.spelt_out(term),
            |at| Expression::Name(format!("part_{}", at + 1)),
        )
    }

    fn spelt_out(&self, term: Term) -> Expression {
        match self.ticks.terms.form(term) {
            Form::Number(number) => Expression::Number(number),
            Form::Input(Input::NewSpeed)
                if self
                    .ticks
                    .home
                    .subject
                    .y
                    .speed
                    .as_ref()
                    .is_some_and(|speed| speed.sign < 0) =>
            {
                binary(
                    Operator::Subtract,
                    Expression::Number(0),
                    Expression::Name(self.name(Input::NewSpeed)),
                )
            }
            Form::Input(input) => Expression::Name(self.name(input)),
            Form::Binary(operator, left, right) => {
                binary(operator, self.expression(left), self.expression(right))
            }
            Form::Entry(offset, index) => {
                Expression::Entry(table_name(offset), self.expression(index).into())
            }
        }
    }

    /// As `expression`, and widens its tables to what these ticks read.
    fn used(&mut self, term: Term, rows: &[usize]) -> Expression {
        let (terms, mut parts) = (&self.ticks.terms, Vec::new());
        terms.parts(term, &mut parts);
        for part in parts {
            if let Form::Entry(offset, index) = terms.form(part) {
                for index in rows.iter().map(|&row| terms.values(index)[row]) {
                    let range = self.tables.entry(offset).or_insert((index, index));
                    *range = (range.0.min(index), range.1.max(index));
                }
            }
        }
        self.expression(term)
    }

    /// Nothing, where the variable keeps its value.
    fn statement(&mut self, name: &str, tree: &Tree, rows: Vec<usize>) -> Option<Statement> {
        match tree {
            Tree::Leaf(term) => {
                let value = self.used(*term, &rows);
                (value != Expression::Name(name.into())).then(|| Statement::Set(name.into(), value))
            }
            Tree::Fork(term, sides) => {
                let condition = self.used(*term, &rows);
                let (holds, fails) = rows
                    .into_iter()
                    .partition(|&row| self.ticks.terms.values(*term)[row] != 0);
                let (then, otherwise) = (
                    self.statement(name, &sides[0], holds),
                    self.statement(name, &sides[1], fails),
                );
                Some(match then {
                    None => {
                        Statement::If(negated(condition), Vec::from_iter(otherwise), Vec::new())
                    }
                    Some(then) => Statement::If(condition, vec![then], Vec::from_iter(otherwise)),
                })
            }
        }
    }
}

fn negated(condition: Expression) -> Expression {
    match condition {
        Expression::Binary(Operator::Equal, left, right) => {
            Expression::Binary(Operator::NotEqual, left, right)
        }
        Expression::Binary(Operator::AtLeast, left, right) => {
            Expression::Binary(Operator::Less, left, right)
        }
        other => binary(Operator::Equal, other, Expression::Number(0)),
    }
}
