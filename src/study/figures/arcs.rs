//! Figure 2: the shortest, median and longest jump, measured against fitted.

use super::canvas::{Anchor, HEADING, Key, MUTED, Marker, Pen, Plot, Rect, Scene};
use super::flight::{self, Curve};
use super::{Figure, Material};
use crate::study::analysis::Game;

const WIDTH: f64 = 760.0;
const PANEL_HEIGHT: f64 = 290.0;
/// The title and margins.
const FRAME_HEIGHT: f64 = 66.0;
const KEY_WIDTH: f64 = 170.0;

pub(super) fn draw(material: &Material, games: &[&Game]) -> Option<Figure> {
    let flights_of = |game: &&Game| flight::of_row(&material.rows[game.row], &(material.arcs)(game.row));
    let all: Vec<Vec<Curve>> = games.iter().map(flights_of).collect();
    let height = FRAME_HEIGHT + PANEL_HEIGHT * games.len() as f64;
    let (mut scene, room) = Scene::new(WIDTH, height, "The shortest, median and longest jump");
    for (index, (game, flights)) in games.iter().zip(&all).enumerate() {
        let top = room.top + PANEL_HEIGHT * index as f64;
        let name = HEADING.shorten(&game.name, room.width());
        scene.text((room.left, top + HEADING.size), &name, HEADING, Anchor::Start);
        panel(&mut scene, Rect { top: top + 2.2 * HEADING.size, bottom: top + PANEL_HEIGHT, ..room }, flights);
    }
    explain(&mut scene, all.iter().flatten());
    (!games.is_empty()).then(|| Figure::new("arcs", scene))
}

pub(super) fn of_one_game(name: &str, flights: &[Curve]) -> Scene {
    let (mut scene, room) = Scene::new(WIDTH, FRAME_HEIGHT + PANEL_HEIGHT, name);
    panel(&mut scene, room, flights);
    explain(&mut scene, flights.iter());
    scene
}

fn panel(scene: &mut Scene, room: Rect, flights: &[Curve]) {
    let (room, key_room) = room.split_right(KEY_WIDTH);
    let (x, y) = flight::axes(flights.iter().flat_map(|flight| flight.measured.iter().chain(&flight.fitted)));
    let plot = Plot::new(scene, room, x, y);
    let mut key = Vec::new();
    for (index, flight) in flights.iter().enumerate() {
        scene.stroke(&plot.all_at(&flight.fitted), Pen::nth(index));
        for point in plot.all_at(&flight.measured) {
            scene.marker(point, 2.75, Marker::nth(index));
        }
        let sample = if flight.is_measured() { Key::Marker(Marker::nth(index)) } else { Key::Line(Pen::nth(index)) };
        key.push((sample, format!("held {} frame{}", flight.hold, if flight.hold == 1 { "" } else { "s" })));
    }
    if flights.iter().any(|flight| flight.is_measured() && !flight.fitted.is_empty()) {
        key.push((Key::Line(Pen::solid(MUTED)), "fitted".into()));
    }
    scene.legend(key_room, &key);
}

fn explain<'a>(scene: &mut Scene, mut flights: impl Iterator<Item = &'a Curve> + Clone) {
    if flights.clone().any(Curve::is_measured) {
        scene.note("Markers are measured heights, from the press of the button. Lines are the fitted automaton.");
    }
    if flights.any(|flight| !flight.is_measured()) {
        scene.note("Lines without markers are drawn from the automaton: there are no measured arcs for them.");
    }
}
