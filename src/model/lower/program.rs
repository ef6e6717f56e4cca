//! A program's statements, as the methods that `jump.txt` calls.

use rustc_hash::{FxHashMap, FxHashSet};

use super::by_wait;
use crate::model::class::{Binary, Block, Class, Expression, Name, Role, Statement, Type, Unary};
use crate::model::{Operator, Program, Wait, program};

struct Translator<'a> {
    class: &'a mut Class,
    /// The field of each variable and temporary.
    fields: FxHashMap<&'a str, Name>,
    /// Each with the index of its first value.
    tables: FxHashMap<&'a str, (Name, i32)>,
}

pub(super) fn add(class: &mut Class, program: &Program, waits: &[Wait]) {
    class.assume("JUMPS_IN_THE_AIR", false);
    class.constant("UNITS_PER_PIXEL", f64::from(program.units_per_pixel));
    class.constant("IGNORED_AFTER_TICKS", Program::IGNORED_AFTER);
    class.add(
        "/// Starts the game's program on a press.
        method ask_for_ground_jump(run: flag) {
            set_standing_variables();
            airborne = false;
            on_floor = true;
            takes_off = true;
        }",
    );
    let mut translator = Translator::new(class, program);

    let (mut standing, mut falling) = (Vec::new(), Vec::new());
    for (at, variable) in program.variables.iter().enumerate() {
        let after = |wait: &Wait| *wait.variables.get(at).unwrap_or(&variable.standing);
        let mut values: Vec<f64> = waits.iter().map(after).map(f64::from).collect();
        if values.is_empty() {
            values.push(variable.standing.into());
        }
        let field = translator.class[translator.fields[variable.name.as_str()]]
            .text
            .clone();
        let value = by_wait(translator.class, &field, Type::Integer, values);
        standing.push(translator.set(&variable.name, value));
        falling.push(translator.set(&variable.name, number(variable.falling)));
    }
    let mut tick = Vec::new();
    for temporary in program.temporaries() {
        tick.push(translator.set(temporary, number(0)));
    }
    tick.extend(translator.block(&program.tick));
    let moved = translator.value(&program::Expression::Name(Program::MOVE.into()));
    let bump = translator.block(&program.bump);
    let units = Expression::Name(class.name("UNITS_PER_PIXEL"));
    tick.push(Statement::Set(
        class.name("speed"),
        Binary::Divide.of(moved, units),
    ));

    let methods = [
        (
            "set_standing_variables",
            "The game's variables at a press.",
            standing,
        ),
        (
            "set_falling_variables",
            "The game's variables at the start of a fall.",
            falling,
        ),
        ("run_game_tick", "The game's code for one tick.", tick),
        (
            "run_game_bump",
            "What a bump of the head does to the program's variables.",
            bump,
        ),
    ];
    for (name, purpose, body) in methods {
        class.add_method(name, purpose, body);
    }
}

fn number(number: i32) -> Expression {
    Expression::Literal(number.into())
}

fn game(operator: Operator, left: Expression, right: Expression) -> Expression {
    Binary::Game(operator).of(left, right)
}

fn comparison(operator: Operator) -> Option<Binary> {
    match operator {
        Operator::Equal => Some(Binary::Equal),
        Operator::NotEqual => Some(Binary::NotEqual),
        Operator::Less => Some(Binary::Less),
        Operator::AtLeast => Some(Binary::AtLeast),
        _ => None,
    }
}

impl<'a> Translator<'a> {
    /// Declares the program's names. `game_` keeps one apart from every keyword and member, and a number parts those
    /// that camel case would merge.
    fn new(class: &'a mut Class, program: &'a Program) -> Translator<'a> {
        let (mut fields, mut taken) = (FxHashMap::default(), FxHashSet::default());
        let variables = program
            .variables
            .iter()
            .map(|variable| variable.name.as_str());
        for name in variables.chain(program.temporaries()) {
            let plain = format!("game_{}", name.to_lowercase());
            let (mut field, mut count) = (plain.clone(), 1);
            while !taken.insert(field.replace('_', "")) {
                count += 1;
                field = format!("{plain}_{count}");
            }
            class.assume(&field, 0);
            fields.insert(name, class.name(&field));
        }
        let mut tables = FxHashMap::default();
        for table in &program.tables {
            let values = table.values.iter().copied().map(f64::from).collect();
            let name = format!("GAME_{}", table.name.to_uppercase());
            let name = class.declare_apart(&name, Role::Table(Type::Integer, values));
            tables.insert(table.name.as_str(), (class.name(&name), table.first));
        }
        Translator {
            class,
            fields,
            tables,
        }
    }

    fn set(&self, name: &str, value: Expression) -> Statement {
        Statement::Set(self.fields[name], value)
    }

    fn block(&mut self, block: &[program::Statement]) -> Block {
        let translate = |statement: &program::Statement| match statement {
            program::Statement::Set(name, value) => {
                let value = self.value(value);
                self.set(name, value)
            }
            program::Statement::If(condition, then, otherwise) => Statement::If(
                self.condition(condition),
                self.block(then),
                self.block(otherwise),
            ),
        };
        block.iter().map(translate).collect()
    }

    /// An input or a comparison, which the class has as a flag and the program as 0 or 1.
    fn flag(&mut self, expression: &program::Expression) -> Option<Expression> {
        match expression {
            program::Expression::Name(name) if Program::is_input(name) => {
                Some(Expression::Name(self.class.name(name)))
            }
            program::Expression::Binary(operator, left, right) => {
                Some(comparison(*operator)?.of(self.value(left), self.value(right)))
            }
            _ => None,
        }
    }

    fn condition(&mut self, expression: &program::Expression) -> Expression {
        self.flag(expression)
            .unwrap_or_else(|| Binary::NotEqual.of(self.value(expression), number(0)))
    }

    fn value(&mut self, expression: &program::Expression) -> Expression {
        if let Some(flag) = self.flag(expression) {
            return Unary::OneIf.of(flag);
        }
        match expression {
            program::Expression::Number(value) => number(*value),
            program::Expression::Name(name) => match self.fields.get(name.as_str()) {
                Some(&field) => Expression::Name(field),
                None => number(0),
            },
            program::Expression::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                let places = |count| game(Operator::And, count, number(i32::BITS as i32 - 1));
                match operator {
                    // A product, since Godot 4 refuses to shift a negative number.
                    Operator::ShiftLeft => {
                        let power = game(Operator::ShiftLeft, number(1), places(right));
                        game(Operator::Multiply, left, power)
                    }
                    Operator::ShiftRight => game(*operator, left, places(right)),
                    _ => game(*operator, left, right),
                }
            }
            program::Expression::Entry(table, index) => {
                let Some(&(table, first)) = self.tables.get(table.as_str()) else {
                    return number(0);
                };
                let index = Binary::Subtract.of(self.value(index), number(first));
                let last = Binary::Subtract.of(Expression::Length(table), number(1));
                Expression::Entry(table, Binary::Within.of(index, last).into())
            }
        }
    }
}
