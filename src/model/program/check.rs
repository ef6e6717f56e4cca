//! What makes a program unfit to play or to export.

use super::{Expression, Operator, Program, Statement};
use crate::model::FINEST_UNIT;

/// For branches within branches, and again for expressions. Both at once stay inside the JSON reader's 128 levels.
const DEEPEST: usize = 40;
/// Statements and the parts of their expressions, together.
const MOST_PARTS: usize = 10_000;
/// For variables, and again for tables.
const MOST_NAMES: usize = 256;
/// In all the tables together. A state machine of 20,000 states has a few for each.
const MOST_ENTRIES: usize = 262_144;
pub(super) const LONGEST_NAME: usize = 40;

impl Program {
    /// The first thing that is wrong, in words for whoever edited the file.
    pub(crate) fn check(&self) -> Result<(), String> {
        require((1..=FINEST_UNIT).contains(&self.units_per_pixel), || {
            format!("the program's `units_per_pixel` must be from 1 to {FINEST_UNIT}")
        })?;
        require(
            self.variables.len().max(self.tables.len()) <= MOST_NAMES,
            || format!("the program has more than {MOST_NAMES} variables or tables"),
        )?;
        require(
            self.tables
                .iter()
                .map(|table| table.values.len())
                .sum::<usize>()
                <= MOST_ENTRIES,
            || format!("the program's tables have more than {MOST_ENTRIES} values"),
        )?;
        declarations(
            self.variables
                .iter()
                .map(|variable| variable.name.as_str())
                .collect(),
        )?;
        declarations(
            self.tables
                .iter()
                .map(|table| table.name.as_str())
                .collect(),
        )?;
        if let Some(table) = self.tables.iter().find(|table| table.values.is_empty()) {
            return Err(format!("the program's table `{}` is empty", table.name));
        }

        let mut survey = Survey {
            program: self,
            parts: 0,
            set: Vec::new(),
            read: Vec::new(),
        };
        survey.block(&self.tick, 0)?;
        require(survey.set.contains(&Program::MOVE), || {
            "the program's `tick` never sets `move`".into()
        })?;
        survey.block(&self.bump, 0)?;
        let is_known = |name: &str| {
            Program::is_input(name) || self.is_variable(name) || survey.set.contains(&name)
        };
        match survey.read.iter().find(|name| !is_known(name)) {
            Some(name) => Err(format!(
                "the program reads `{name}`, which is no variable and is never set"
            )),
            None => Ok(()),
        }
    }
}

struct Survey<'a> {
    program: &'a Program,
    parts: usize,
    set: Vec<&'a str>,
    read: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    fn count(&mut self, depth: usize) -> Result<(), String> {
        self.parts += 1;
        require(depth <= DEEPEST, || {
            format!("the program nests more than {DEEPEST} deep")
        })?;
        require(self.parts <= MOST_PARTS, || {
            format!("the program has more than {MOST_PARTS} parts")
        })
    }

    fn block(&mut self, block: &'a [Statement], depth: usize) -> Result<(), String> {
        for statement in block {
            self.count(depth)?;
            match statement {
                Statement::Set(name, value) => {
                    spelling(name)?;
                    require(!Program::is_input(name), || {
                        format!("the program sets its input `{name}`")
                    })?;
                    self.set.push(name);
                    self.expression(value, 0)?;
                }
                Statement::If(condition, then, otherwise) => {
                    self.expression(condition, 0)?;
                    self.block(then, depth + 1)?;
                    self.block(otherwise, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn expression(&mut self, expression: &'a Expression, depth: usize) -> Result<(), String> {
        self.count(depth)?;
        match expression {
            Expression::Number(_) => Ok(()),
            Expression::Name(name) => {
                self.read.push(name);
                spelling(name)
            }
            Expression::Binary(operator, left, right) => {
                if let (Operator::ShiftLeft | Operator::ShiftRight, &Expression::Number(count)) =
                    (operator, &**right)
                {
                    require(
                        u32::try_from(count).is_ok_and(|count| count < i32::BITS),
                        || format!("the program shifts by {count}, not by 0 to 31"),
                    )?;
                }
                self.expression(left, depth + 1)?;
                self.expression(right, depth + 1)
            }
            Expression::Entry(table, index) => {
                spelling(table)?;
                require(self.program.table(table).is_some(), || {
                    format!("the program has no table `{table}`")
                })?;
                self.expression(index, depth + 1)
            }
        }
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn declarations(names: Vec<&str>) -> Result<(), String> {
    names.iter().enumerate().try_for_each(|(at, &name)| {
        spelling(name)?;
        require(!Program::is_input(name) && name != Program::MOVE, || {
            format!("a program can't declare `{name}`")
        })?;
        require(!names[..at].contains(&name), || {
            format!("the program declares `{name}` twice")
        })
    })
}

/// Names reach exported code, so they hold nothing but a word. The export keeps them apart from keywords.
fn spelling(name: &str) -> Result<(), String> {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    require(is_word && name.len() <= LONGEST_NAME, || {
        let shown: String = name.chars().take(LONGEST_NAME).collect();
        format!(
            "the program's name {shown:?} must be a letter, then letters, digits or `_`, {LONGEST_NAME} at most"
        )
    })
}
