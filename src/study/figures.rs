//! The paper's figures, a file for each. `canvas` is what they are drawn with.

mod arcs;
mod automaton;
mod canvas;
mod clusters;
mod clusters_by_year;
mod components;
mod control_by_year;
mod elbow;
mod embedding;
mod flight;
mod overlays;
mod paths;
mod scatter;
mod scree;
#[cfg(test)]
mod tests;

pub(crate) use canvas::DrawError;
pub(crate) use overlays::Selection;

use crate::results::record::{ArcPoint, PathPoint};
use crate::results::table::Row;
use crate::study::analysis::{Analysis, Game};
use canvas::Scene;

/// Figure 2 of the paper shows three games.
const DEFAULT_EXAMPLES: usize = 3;

pub(crate) struct Figure {
    /// The file's stem: lower-case letters, digits and hyphens.
    pub name: String,
    scene: Scene,
}

impl Figure {
    fn new(name: impl Into<String>, scene: Scene) -> Self {
        Self { name: name.into(), scene }
    }

    pub(crate) fn svg(&self) -> Result<String, DrawError> {
        self.scene.svg()
    }

    /// In a map of games, each one's row and its place as shares of the width and the height.
    pub(crate) fn points(&self) -> impl Iterator<Item = (usize, (f64, f64))> {
        self.scene.points()
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>, DrawError> {
        self.scene.png()
    }
}

/// What the figures of a study are drawn from.
pub(crate) struct Material<'a> {
    pub rows: &'a [Row],
    pub analysis: &'a Analysis,
    /// Loads a row's measured arcs; empty if it has none.
    pub arcs: &'a dyn Fn(usize) -> Vec<ArcPoint>,
    /// The games of Figures 1 and 2. With none, typical ones are chosen.
    pub examples: &'a [String],
    pub selections: &'a [Selection],
    /// A line for the foot of every figure.
    pub credit: Option<&'a str>,
}

/// Every figure that the material allows, in the paper's order.
pub(crate) fn all(material: &Material) -> Vec<Figure> {
    let analysis = material.analysis;
    let examples = material.examples();
    // A controlled jump fills in all four states.
    let fullest = examples.iter().find(|game| !material.examples.is_empty() || game.has_control);
    let singles = [
        fullest.or(examples.first()).and_then(|game| automaton::draw(&material.rows[game.row])),
        arcs::draw(material, &examples),
        control_by_year::draw(analysis),
        scree::draw(analysis),
        components::draw(analysis),
        embedding::draw(analysis),
        clusters::unscaled(analysis),
        clusters::standardised(analysis),
        elbow::draw(analysis),
        clusters_by_year::draw(analysis),
    ];
    let mut figures: Vec<Figure> = singles.into_iter().flatten().chain(overlays::draw(material)).collect();
    if let Some(credit) = material.credit {
        figures.iter_mut().for_each(|figure| figure.scene.note(credit));
    }
    figures
}

impl Material<'_> {
    fn examples(&self) -> Vec<&Game> {
        let games = &self.analysis.games;
        if !self.examples.is_empty() {
            return self.examples.iter().filter_map(|name| games.iter().find(|game| game.name == *name)).collect();
        }
        let typical = self.analysis.typical_games();
        let chosen = if typical.is_empty() { games.iter().collect() } else { typical };
        chosen.into_iter().take(DEFAULT_EXAMPLES).collect()
    }
}

/// Adds the figures of a game's own folder.
pub(crate) fn illustrate(game: &mut crate::results::Measurement) -> Result<(), DrawError> {
    if !game.arcs.is_empty() {
        game.attach("arcs.svg", game_arcs(&game.record.row.name, &game.arcs)?);
    }
    if !game.paths.is_empty() {
        game.attach("xy-arcs.svg", game_paths(&game.record.row.name, &game.paths)?);
    }
    Ok(())
}

/// One game's shortest, median and longest jump, measured against fitted, as SVG.
fn game_arcs(name: &str, points: &[ArcPoint]) -> Result<String, DrawError> {
    arcs::of_one_game(name, &flight::measured(points)).svg()
}

/// As [`game_arcs`], but drawn from the row's automaton if there are no points. `None` if there is nothing to draw.
pub(crate) fn row_arcs(row: &Row, points: &[ArcPoint]) -> Result<Option<String>, DrawError> {
    let flights = flight::of_row(row, points);
    (!flights.is_empty()).then(|| arcs::of_one_game(&row.name, &flights).svg()).transpose()
}

/// One game's standing, walking and running jumps, as SVG.
pub(crate) fn game_paths(name: &str, points: &[PathPoint]) -> Result<String, DrawError> {
    paths::draw(name, points).svg()
}
