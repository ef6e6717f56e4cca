//! What a game's folder holds besides its pictures: `result.json`, `arcs.csv`, `xy-arcs.csv` and `moves.csv`.

use crate::model::Claim;
use serde::{Deserialize, Serialize};

use crate::model::Quantity;
use crate::results::table::Row;

pub(crate) const FORMAT: u32 = 1;

/// `result.json`. It is written last, so a folder that has one is complete.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub format: u32,
    /// A hash of the ROM, the start, the options and the program's source. A rerun reuses a match.
    pub inputs: String,
    /// The program's `version`, and each option by its flag's name.
    pub made_with: serde_json::Map<String, serde_json::Value>,
    pub row: Row,
    /// The result in plain sentences.
    pub description: Vec<String>,
    /// The same sentences, each with its topic and its evidence.
    pub claims: Vec<Claim>,
    /// For each code in the row's `warnings`, the doubt and what to try.
    pub warnings: Vec<String>,
    /// The cells that were measured, but left empty because of a doubt.
    pub withheld: Vec<Withheld>,
    /// The names of the folder's other files.
    pub files: Vec<String>,
    /// For each movie of a finding, the first and the last frame to look at. A movie's first frame is 0.
    #[serde(skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub movie_frames: std::collections::BTreeMap<String, [usize; 2]>,
}

/// A measured value that its row doesn't show until the user marks the row `checked`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Withheld {
    pub column: String,
    pub value: serde_json::Value,
    /// The doubt, in words.
    pub reason: String,
}

/// One line of `arcs.csv`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArcPoint {
    /// The trial: how many frames the button was held.
    pub hold: u32,
    /// Frame 0 is the first with the button down. The last frame of a trial is its landing.
    pub frame: u32,
    /// Pixels above the ground; empty where the player wasn't drawn.
    pub height: Option<f64>,
    /// `ground`, `up_control`, `up_fixed` or `down`.
    pub mode: String,
    /// The automaton's height.
    pub fitted: Option<f64>,
}

pub(crate) fn arcs_to_csv(points: &[ArcPoint]) -> Vec<u8> {
    let cell =
        |value: Option<f64>| value.map_or_else(String::new, |value| (value + 0.0).to_string());
    let line = |point: &ArcPoint| {
        vec![
            point.hold.to_string(),
            point.frame.to_string(),
            cell(point.height),
            point.mode.clone(),
            cell(point.fitted),
        ]
    };
    let header = ["hold", "frame", "height", "mode", "fitted"]
        .map(String::from)
        .to_vec();
    crate::support::sheet::to_csv(std::iter::once(header).chain(points.iter().map(line)))
}

/// One line of `xy-arcs.csv`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PathPoint {
    /// `standing`, `walking` or `running`.
    pub jump: String,
    /// Frame 0 is the first with the button down.
    pub frame: u32,
    /// Pixels from where the press found the player, whichever way they went.
    pub x: f64,
    pub height: f64,
}

pub(crate) fn paths_to_csv(points: &[PathPoint]) -> Vec<u8> {
    let line = |at: &PathPoint| {
        vec![
            at.jump.clone(),
            at.frame.to_string(),
            at.x.to_string(),
            at.height.to_string(),
        ]
    };
    let header = ["jump", "frame", "x", "height"].map(String::from).to_vec();
    crate::support::sheet::to_csv(std::iter::once(header).chain(points.iter().map(line)))
}

pub(crate) fn moves_to_csv(quantities: &[Quantity]) -> Vec<u8> {
    let line = |at: &Quantity| {
        let value = at.value.map_or_else(String::new, |value| value.to_string());
        vec![
            at.of.into(),
            at.name.into(),
            value,
            at.movie.clone().unwrap_or_default(),
        ]
    };
    let header = ["move", "quantity", "value", "movie"]
        .map(String::from)
        .to_vec();
    crate::support::sheet::to_csv(std::iter::once(header).chain(quantities.iter().map(line)))
}
