//! A program as pseudo-code, for people.

use std::fmt::{self, Display, Formatter};

use super::{Expression, Operator, Program, Statement};

impl Program {
    /// Of the standing jump. The values for a ledge and a ceiling aren't read from the game, so they are left out.
    pub(crate) fn listing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for variable in &self.variables {
            lines.push(format!("{} starts at {}", variable.name, variable.standing));
        }
        for table in &self.tables {
            let values: Vec<String> = table.values.iter().map(i32::to_string).collect();
            lines.push(format!(
                "{}[{}...] = {}",
                table.name,
                table.first,
                values.join(", ")
            ));
        }
        let unit = if self.units_per_pixel == 1 {
            "pixels".into()
        } else {
            format!("1/{} px", self.units_per_pixel)
        };
        lines.push(format!("on each tick, with move in {unit} upward:"));
        block(&self.tick, 1, &mut lines);
        lines
    }
}

fn block(statements: &[Statement], depth: usize, lines: &mut Vec<String>) {
    let margin = "  ".repeat(depth);
    if statements.is_empty() {
        lines.push(format!("{margin}nothing"));
    }
    for statement in statements {
        match statement {
            Statement::Set(name, value) => lines.push(format!("{margin}{name} = {value}")),
            Statement::If(..) => {
                let (mut word, mut rest) = ("if", std::slice::from_ref(statement));
                while let [Statement::If(condition, then, otherwise)] = rest {
                    lines.push(format!("{margin}{word} {condition}:"));
                    block(then, depth + 1, lines);
                    (word, rest) = ("else if", otherwise);
                }
                if !rest.is_empty() {
                    lines.push(format!("{margin}else:"));
                    block(rest, depth + 1, lines);
                }
            }
        }
    }
}

/// Every operation within another is in brackets, but for a run of sums, so a reader needs no table of precedence.
impl Display for Expression {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let is_sum = |operator: &Operator| matches!(operator, Operator::Add | Operator::Subtract);
        let operand = |operand: &Expression, continues_a_sum: bool| match operand {
            Expression::Binary(inner, ..) if !(continues_a_sum && is_sum(inner)) => {
                format!("({operand})")
            }
            _ => operand.to_string(),
        };
        match self {
            Expression::Number(number) => write!(f, "{number}"),
            Expression::Name(name) => f.write_str(name),
            Expression::Binary(operator, left, right) => {
                write!(
                    f,
                    "{} {operator} {}",
                    operand(left, is_sum(operator)),
                    operand(right, false)
                )
            }
            Expression::Entry(table, index) => write!(f, "{table}[{index}]"),
        }
    }
}
