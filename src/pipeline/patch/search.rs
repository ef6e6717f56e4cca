//! Finds the storable constants that come nearest to a wanted jump, by trying them in the game itself.
//!
//! A parabola gives the first guess: its height goes as speed² / gravity, and its time as speed / gravity. Of the take-off
//! and the gravity, the one that is stored more coarsely is chosen for the time, and the other is then solved for the
//! height. Only measured jumps are compared, so a game that is no parabola just takes more tries. A table of
//! steps is scaled as a whole.

use std::collections::BTreeMap;

use super::aim::{Shape, Target};
use super::edits::Cell;
use super::setting::{Amount, Setting};
use crate::model::{Constant, Model};

/// Values of the coarse constant that are tried.
const ROUNDS: usize = 6;
/// Tries for each solving of the height. The secant method needs about three.
const TRIES: usize = 10;
/// A jump this near in pixels, and in frames, is as good as an exact one.
const NEAR: f64 = 1.0;

const TAKEOFF: &str = "takeoff_speed";
const RISE: &str = "rise_gravity";
const FALL: &str = "fall_gravity";
const RELEASE: &str = "release_speed";
const TERMINAL: &str = "terminal_velocity";
const THRUST: &str = "thrust";
const STEP: &str = "step_";
/// This begins the name of a byte that is known only to raise the jump. Its offset follows.
pub(super) const NAMELESS: &str = "jump_byte_";
const TIMER: &str = "jump_ticks";

/// A stored number for each constant that the search may change.
type Numbers = Vec<i64>;

/// How many times the original's the height, the rise's time and the fall's time should be.
#[derive(Clone, Copy)]
struct Factors {
    height: f64,
    rise: f64,
    fall: f64,
}

pub(super) struct Found {
    pub settings: Vec<Setting>,
    /// The jump that they gave.
    pub shape: Shape,
    /// What the game's code can't express, if the jump falls short of the target.
    pub limit: Option<String>,
}

impl Found {
    pub(super) fn has_the_height(&self, target: &Target) -> bool {
        target.height_error(&self.shape) <= 2.0 * NEAR
    }
}

struct Solver<'a, F> {
    /// Those that set the height come first.
    cells: Vec<Cell<'a>>,
    /// How many they are: the take-off and a gravity, or only one.
    leading: usize,
    target: Target,
    try_out: F,
    tried: BTreeMap<Numbers, Option<Shape>>,
}

/// `try_out` measures the game with these settings. The constants in `fixed` are the user's to set. `None` if nothing
/// comes nearer than the game does now.
pub(super) fn search(
    model: &Model,
    rom: &[u8],
    fixed: &[Setting],
    own: Shape,
    target: Target,
    try_out: impl FnMut(&[Setting]) -> Option<Shape>,
) -> Option<Found> {
    let cells = free_cells(model, rom, fixed);
    let has = |name: &str| cells.iter().any(|cell| cell.constant.name == name);
    let leading = usize::from(has(TAKEOFF)) + usize::from(has(RISE) || has(FALL));
    let has_two_gravities = has(RISE) && has(FALL);
    let mut search = Solver {
        cells,
        leading,
        target,
        try_out,
        tried: BTreeMap::new(),
    };
    let original: Numbers = search.cells.iter().map(|cell| cell.number).collect();
    if own.height == target.shape.height && fixed.is_empty() {
        search.tried.insert(original.clone(), Some(own));
    }
    let rise = target.shape.apex / own.apex;
    let fall = target.shape.fall().zip(own.fall());
    let factors = Factors {
        height: target.shape.height / own.height,
        rise,
        fall: fall.map_or(rise, |(wanted, own)| wanted / own),
    };
    if search.cells.iter().any(is_a_step) {
        search.scale_steps(factors.height);
    } else if leading == 2 {
        search.in_proportion(factors);
    }
    // A constant may not do what its name says, so each one that lifts the player is also tried alone.
    let lifts = |&knob: &usize| {
        let name = search.name(knob);
        knob < leading || [THRUST, TIMER].contains(&name) || name.starts_with(NAMELESS)
    };
    let knobs: Vec<usize> = (0..search.cells.len()).filter(lifts).collect();
    for start in [search.best().map(|best| best.0), Some(original.clone())] {
        for &knob in &knobs {
            let is_near = search
                .best()
                .is_some_and(|(_, got)| target.height_error(&got) <= NEAR);
            if let Some(start) = start.clone().filter(|_| !is_near) {
                search.solve_height(start, knob, own);
            }
        }
    }

    search.in_pairs(&knobs);

    let (numbers, got) = search.best()?;
    let is_met = target.height_error(&got) <= 2.0 * NEAR && target.time_error(&got) <= 2.0 * NEAR;
    if numbers == original && !is_met && fixed.is_empty() {
        return None;
    }
    if target.height_error(&got) > target.height_error(&own).max(2.0 * NEAR) {
        return None;
    }
    let limit = if let [knob] = knobs[..] {
        format!("only {} can be changed in this game", search.name(knob))
    } else if leading == 2 && !has_two_gravities && target.minds_apex && target.minds_air {
        "this game has one gravity for the rise and the fall, so they can't be timed apart".into()
    } else {
        "no values that were tried in this game's bytes came nearer".into()
    };
    Some(Found {
        settings: with_shared(search.settings(&numbers), model),
        shape: got,
        limit: (!is_met).then_some(limit),
    })
}

/// The constants of the standing jump, leaving out each that shares a byte with an earlier one or with one of `fixed`.
fn free_cells<'a>(model: &'a Model, rom: &'a [u8], fixed: &[Setting]) -> Vec<Cell<'a>> {
    let fixed = fixed
        .iter()
        .filter_map(|setting| model.constant(&setting.name));
    let mut taken: Vec<u32> = fixed
        .flat_map(|constant| constant.offsets.clone())
        .collect();
    let mut cells = Vec::new();
    let named = Constant::OF_THE_JUMP
        .into_iter()
        .filter_map(|name| model.constant(name));
    let others = model
        .constants
        .iter()
        .filter(|it| it.name.starts_with(STEP) || it.name.starts_with(NAMELESS));
    for constant in named.chain(others) {
        if constant.value > 0.0
            && !constant.offsets.iter().any(|offset| taken.contains(offset))
            && let Some(cell) = Cell::new(constant, model, rom)
        {
            taken.extend(&constant.offsets);
            cells.push(cell);
        }
    }
    cells
}

fn is_a_step(cell: &Cell) -> bool {
    cell.constant.name.starts_with(STEP)
}

/// Adds the constants that are the very bytes of one that is set, such as the second name of a single gravity.
fn with_shared(settings: Vec<Setting>, model: &Model) -> Vec<Setting> {
    let mut all = Vec::new();
    for setting in settings {
        let offsets = model
            .constant(&setting.name)
            .map(|constant| &constant.offsets);
        let shared = model
            .constants
            .iter()
            .filter(|other| Some(&other.offsets) == offsets);
        all.extend(shared.map(|other| Setting {
            name: other.name.clone(),
            amount: setting.amount,
        }));
    }
    all
}

impl<F: FnMut(&[Setting]) -> Option<Shape>> Solver<'_, F> {
    fn name(&self, knob: usize) -> &str {
        &self.cells[knob].constant.name
    }

    fn settings(&self, numbers: &[i64]) -> Vec<Setting> {
        let cells = self.cells.iter().zip(numbers);
        cells
            .filter(|(cell, number)| cell.number != **number)
            .map(|(cell, &number)| Setting {
                name: cell.constant.name.clone(),
                amount: Amount::Stored(number as u32),
            })
            .collect()
    }

    fn measure(&mut self, numbers: &Numbers) -> Option<Shape> {
        if !self.tried.contains_key(numbers) {
            let settings = self.settings(numbers);
            self.tried
                .insert(numbers.clone(), (self.try_out)(&settings));
        }
        self.tried[numbers]
    }

    /// The height comes first until it is near, and then the time.
    fn best(&self) -> Option<(Numbers, Shape)> {
        let cost = |got: &Shape| {
            let height = self.target.height_error(got);
            [height.max(NEAR), self.target.time_error(got), height].map(|error| error as u32)
        };
        let measured = self.tried.iter();
        measured
            .filter_map(|(numbers, got)| Some((numbers.clone(), (*got)?)))
            .min_by_key(|(_, got)| cost(got))
    }

    fn is_done(&self) -> bool {
        self.best().is_some_and(|(_, got)| {
            self.target.height_error(&got) <= NEAR && self.target.time_error(&got) <= NEAR
        })
    }

    /// The height goes as about this power of a constant.
    fn power(&self, knob: usize) -> f64 {
        match self.name(knob) {
            TAKEOFF => 2.0,
            RISE | FALL => -1.0,
            _ => 1.0,
        }
    }

    /// The value that a constant would have in a parabola that is scaled by these factors.
    fn ideal(&self, knob: usize, factors: Factors) -> f64 {
        let constant = self.cells[knob].constant;
        let factor = match constant.name.as_str() {
            name if name.starts_with(NAMELESS) => 1.0,
            TAKEOFF | RELEASE => factors.height / factors.rise,
            TERMINAL => factors.height / factors.fall,
            TIMER => factors.rise,
            name if name == THRUST || knob < self.leading => factors.height / factors.rise.powi(2),
            _ => factors.height / factors.fall.powi(2),
        };
        constant.value * factor
    }

    /// Changes every constant together, and corrects the factors by what each round gives.
    fn in_proportion(&mut self, mut factors: Factors) {
        let step = |knob: usize| {
            let constant = self.cells[knob].constant;
            (self.power(knob) * constant.pixels_per_unit / constant.value).abs()
        };
        let (coarse, fine) = if step(0) > step(1) { (0, 1) } else { (1, 0) };
        let mut used = Vec::new();
        for _ in 0..ROUNDS {
            let near = |knob: usize| self.cells[knob].near(self.ideal(knob, factors));
            let nearest = |knob: usize| {
                near(knob)
                    .first()
                    .copied()
                    .unwrap_or(self.cells[knob].number)
            };
            let mut numbers: Numbers = (0..self.cells.len()).map(nearest).collect();
            let unused = near(coarse)
                .into_iter()
                .find(|number| !used.contains(number));
            let Some(number) = unused.filter(|_| !self.is_done()) else {
                return;
            };
            used.push(number);
            numbers[coarse] = number;
            // The fine constant makes up for the coarse one's rounding.
            let rounding = self.cells[coarse].value(number) / self.ideal(coarse, factors);
            let value =
                self.ideal(fine, factors) * rounding.powf(-self.power(coarse) / self.power(fine));
            numbers[fine] = self.cells[fine]
                .near(value)
                .first()
                .copied()
                .unwrap_or(numbers[fine]);

            let Some(first) = self.measure(&numbers) else {
                continue;
            };
            let (got, wanted) = (self.solve_height(numbers, fine, first), self.target.shape);
            match wanted.air.zip(got.air) {
                Some((wanted, got)) if !self.target.minds_apex => {
                    factors.rise *= wanted / got;
                    factors.fall *= wanted / got;
                }
                _ => {
                    factors.rise *= wanted.apex / got.apex;
                    let fall = wanted.fall().zip(got.fall());
                    factors.fall *= fall.map_or(1.0, |(wanted, got)| wanted / got);
                }
            }
        }
    }

    /// Where each constant alone moves the height in steps that are too large, one up and another down may fit between.
    fn in_pairs(&mut self, knobs: &[usize]) {
        let Some((start, _)) = self.best() else {
            return;
        };
        let steps = [-1, 1, -2, 2];
        let pairs = knobs
            .iter()
            .flat_map(|&a| knobs.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        let changes = pairs.flat_map(|pair| {
            steps
                .into_iter()
                .flat_map(move |a| steps.map(|b| (pair, [a, b])))
        });
        for (pair, by) in changes.take(ROUNDS * TRIES) {
            if self
                .best()
                .is_some_and(|(_, got)| self.target.height_error(&got) <= 2.0 * NEAR)
            {
                return;
            }
            let mut numbers = start.clone();
            numbers[pair[0]] += by[0];
            numbers[pair[1]] += by[1];
            if pair
                .iter()
                .all(|&knob| self.cells[knob].value(numbers[knob]) > 0.0)
            {
                self.measure(&numbers);
            }
        }
    }

    /// Multiplies every step of a table by about `factor`, which keeps the jump's time. Each step makes up for the
    /// rounding of those before it.
    fn scale_steps(&mut self, mut factor: f64) {
        for _ in 0..TRIES {
            let mut owed = 0.0;
            let scaled = |cell: &Cell| {
                if !is_a_step(cell) {
                    return cell.number;
                }
                owed += cell.constant.value * factor;
                let number = cell.near(owed).first().copied().unwrap_or(cell.number);
                owed -= cell.value(number);
                number
            };
            let numbers = self.cells.iter().map(scaled).collect();
            match self.measure(&numbers) {
                Some(got) if got.height != self.target.shape.height => {
                    factor *= self.target.shape.height / got.height;
                }
                _ => return,
            }
        }
    }

    /// Changes one constant until the height is right, or no storable value is left between too low and too high.
    /// Returns the last jump that was seen, which is `fallback` if none was.
    fn solve_height(&mut self, mut numbers: Numbers, knob: usize, fallback: Shape) -> Shape {
        let (wanted, power) = (self.target.shape.height, self.power(knob));
        let (mut low, mut high) = (0.0, f64::INFINITY);
        let mut last: Option<(f64, Shape)> = None;
        for _ in 0..TRIES {
            let value = self.cells[knob].value(numbers[knob]);
            let got = self.measure(&numbers);
            let mut guess = match (got, last) {
                (Some(got), _) if got.height == wanted => return got,
                (Some(got), Some((before, earlier)))
                    if (got.height - earlier.height) * (value - before) * power > 0.0 =>
                {
                    value + (wanted - got.height) * (value - before) / (got.height - earlier.height)
                }
                (Some(got), _) => value * (wanted / got.height).powf(1.0 / power),
                // This value breaks the jump, so the next is halfway back to one that didn't.
                (None, Some((before, _))) => value.midpoint(before),
                (None, None) => value.midpoint(self.cells[knob].constant.value),
            };
            if guess > value {
                low = value;
            } else {
                high = value;
            }
            if guess <= low || guess >= high {
                guess = low.midpoint(high);
            }
            last = got.map(|got| (value, got)).or(last);
            let cell = &self.cells[knob];
            let is_open = |number: &i64| low < cell.value(*number) && cell.value(*number) < high;
            match cell.near(guess).into_iter().find(is_open) {
                Some(number) => numbers[knob] = number,
                None => break,
            }
        }
        last.map_or(fallback, |(_, got)| got)
    }
}
