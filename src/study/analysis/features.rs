//! The numbers by which jumps are compared: the paper's 11 (§5.2, Table 1), or other columns of the table.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::model::arcs::Motion;
use crate::results::table::{Column, Row, Status};

pub(super) const PAPER: [&str; 11] = [
    "max_hold",
    "min_hold",
    "initial_gravity",
    "initial_reset",
    "up_fixed_gravity",
    "up_fixed_mult",
    "up_fixed_reset",
    "down_gravity",
    "down_mult",
    "down_reset",
    "has_control",
];
const OBSERVED: [&str; 8] = [
    "max_height",
    "min_height",
    "frames_to_apex",
    "air_frames",
    "takeoff_delay",
    "max_hold",
    "min_hold",
    "has_control",
];
const EXACT: [&str; 4] = ["takeoff_speed", "rise_gravity", "fall_gravity", "terminal_velocity"];
const SETS: [(&str, &[&str]); 3] = [("paper", &PAPER), ("observed", &OBSERVED), ("exact", &EXACT)];

/// Far beyond any hold or speed, and small enough that sums of squares can't overflow.
const LARGEST_VALUE: f64 = 1e6;
/// An empty cell is never guessed, so either its jump or its feature goes. Past this share of jumps, the feature does.
const MOST_EMPTY: f64 = 0.25;

/// The features that a user asked for, in order and without repeats.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct FeatureSet(Vec<&'static str>);

impl Default for FeatureSet {
    fn default() -> FeatureSet {
        FeatureSet(PAPER.to_vec())
    }
}

impl FromStr for FeatureSet {
    type Err = String;

    /// Sets and single features, joined by commas.
    fn from_str(text: &str) -> Result<FeatureSet, String> {
        let known = || SETS.iter().flat_map(|set| set.1.iter().copied());
        let mut names = Vec::new();
        for word in text.split([',', '+']).map(|word| word.trim().to_lowercase().replace('-', "_")) {
            let named: Vec<&str> = match SETS.iter().find(|set| set.0 == word) {
                Some(set) => set.1.to_vec(),
                None if word == "all" => known().collect(),
                None => known().chain(Column::quantities()).filter(|&name| word == name).collect(),
            };
            if named.is_empty() {
                let sets = SETS.map(|(set, names)| format!("\n  {set}: {}", names.join(", "))).concat();
                return Err(format!(
                    "`{word}` is not `all`, a column of measured numbers, nor one of these sets or features:{sets}"
                ));
            }
            for name in named {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        Ok(FeatureSet(names))
    }
}

impl FeatureSet {
    /// The features to use on these rows, and those that too many of them lack.
    pub(super) fn usable(&self, rows: &[Row]) -> (Vec<&'static str>, Vec<&'static str>) {
        // A row with none of them, as from a table without these columns, is left out in any case.
        let has_any = |row: &&Row| self.0.iter().any(|name| value(row, name).is_ok());
        let jumps: Vec<&Row> = rows.iter().filter(|row| is_jump(row).is_ok()).filter(has_any).collect();
        let empty = |name: &str| jumps.iter().filter(|row| value(row, name).is_err()).count();
        let fewest = self.0.iter().map(|name| empty(name)).min().unwrap_or(0);
        let most = fewest.max((MOST_EMPTY * jumps.len() as f64) as usize);
        // The paper's study needs all of its features, so there it is always the jump that goes.
        let is_papers = PAPER.iter().all(|name| self.0.contains(name));
        self.0.iter().partition(|name| is_papers && PAPER.contains(name) || empty(name) <= most)
    }
}

/// Values by their features' names.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Features(pub Vec<(&'static str, f64)>);

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// A row's features, or why it has none.
pub(super) fn of(row: &Row, names: &[&'static str]) -> Result<Features, String> {
    is_jump(row)?;
    names.iter().map(|&name| Ok((name, value(row, name)?))).collect::<Result<_, _>>().map(Features)
}

pub(super) fn has_control(row: &Row) -> bool {
    row.has_control.unwrap_or(row.up_control_reset.is_some() || row.min_hold < row.max_hold)
}

fn is_jump(row: &Row) -> Result<(), String> {
    if let Some(status) = row.status.filter(|&status| status != Status::Ok) {
        Err(format!("its status is {status}"))
    } else if let Some(motion) = row.motion.filter(|&motion| motion != Motion::Jump) {
        Err(format!("its motion is {motion}"))
    } else if row.min_hold.zip(row.max_hold).is_some_and(|(min, max)| min > max) {
        Err("its min_hold is above its max_hold".into())
    } else {
        Ok(())
    }
}

fn value(row: &Row, feature: &str) -> Result<f64, String> {
    let column = match feature {
        // "Initial" is the state in which the jump leaves the ground.
        "initial_gravity" if has_control(row) => "up_control_gravity",
        "initial_reset" if has_control(row) => "up_control_reset",
        "initial_gravity" => "up_fixed_gravity",
        "initial_reset" => "up_fixed_reset",
        "up_fixed_mult" => "up_fixed_multiplier",
        "down_mult" => "down_multiplier",
        column => column,
    };
    let cell = match column {
        "has_control" => {
            (row.has_control.is_some() || row.max_hold.is_some()).then(|| u8::from(has_control(row)).into())
        }
        _ => Column::named(column).and_then(|column| column.per_frame(row)),
    };
    match cell {
        Some(value) if value.abs() <= LARGEST_VALUE => Ok(value),
        Some(value) => Err(format!("its {column} of {value:e} is not plausible")),
        None => Err(format!("it has no {column}")),
    }
}
