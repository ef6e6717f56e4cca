//! What the maps of games share: a marker for each, a key, and as many names as stay legible.

use super::canvas::{Axis, Key, Label, Marker, Plot, Point, Scene, WHITE, legend_width, place_labels};
use crate::study::analysis::{Analysis, Game};

/// Up to this many games all get a name, however long its leader. Beyond it, at most this many do.
const MAX_LABELS: usize = 90;
const LONG_REACH: f64 = 300.0;
const SHORT_REACH: f64 = 42.0;
/// Games within this many pixels of each other make a crowd.
const CROWD: f64 = 30.0;
/// With more games from other tables than this, rings would single out nothing.
const MAX_RINGED: usize = 24;

pub(super) struct Dot<'a> {
    pub game: &'a Game,
    pub at: Point,
    /// Its place in the key.
    pub group: usize,
}

pub(super) struct Scatter<'a> {
    pub title: &'a str,
    pub axes: [String; 2],
    pub groups: Vec<(Marker, String)>,
    pub dots: Vec<Dot<'a>>,
}

impl<'a> Scatter<'a> {
    /// The games on the first two principal components, if there are two.
    pub(super) fn on_components(
        analysis: &'a Analysis,
        title: &'a str,
        groups: impl IntoIterator<Item = String>,
        group_of: impl Fn(&Game) -> usize,
    ) -> Option<Self> {
        let [first, second, ..] = analysis.explained_variance_ratio[..] else { return None };
        let axis =
            |(rank, ratio)| format!("Component {rank} (standardised units; {:.1}% of the variance)", 100.0 * ratio);
        let dot = |game: &'a Game| Dot { game, at: (game.pca[0], game.pca[1]), group: group_of(game) };
        Some(Self {
            title,
            axes: [(1, first), (2, second)].map(axis),
            groups: groups.into_iter().enumerate().map(|(index, name)| (Marker::nth(index), name)).collect(),
            dots: analysis.games.iter().map(dot).collect(),
        })
    }

    pub(super) fn draw(mut self, analysis: &Analysis) -> Scene {
        let newcomers: Vec<usize> = analysis.newcomers().map(|game| game.row).collect();
        let is_ringed = |dot: &Dot| newcomers.len() <= MAX_RINGED && newcomers.contains(&dot.game.row);
        let mut key: Vec<(Key, String)> = Vec::new();
        for (group, (marker, name)) in self.groups.iter().enumerate() {
            let count = self.dots.iter().filter(|dot| dot.group == group).count();
            key.extend((count > 0).then(|| (Key::Marker(*marker), format!("{name} ({count})"))));
        }
        if self.dots.iter().any(is_ringed) {
            key.push((Key::Ring, "from a smaller table".into()));
        }

        let (mut scene, room) = Scene::new(1160.0, 820.0, self.title);
        let (room, key_room) = room.split_right(legend_width(&key));
        let [x_title, y_title] = &self.axes;
        let x = Axis::over(x_title, self.dots.iter().map(|dot| dot.at.0)).padded(0.14, 0.14);
        let y = Axis::over(y_title, self.dots.iter().map(|dot| dot.at.1)).padded(0.07, 0.07);
        let plot = Plot::new(&mut scene, room, x, y);

        // Later groups are the lesser ones, and go underneath.
        self.dots.sort_by_key(|dot| (is_ringed(dot), std::cmp::Reverse(dot.group)));
        let points: Vec<Point> = self.dots.iter().map(|dot| plot.at(dot.at)).collect();
        let radius = if points.len() <= MAX_LABELS { 5.0 } else { 3.25 };
        let labels = self.labels(&points, is_ringed);
        let placed = place_labels(&labels, &points, radius + 1.0, plot.area);
        scene.labels(&placed);

        for (dot, &point) in self.dots.iter().zip(&points) {
            let marker = self.groups[dot.group].0;
            scene.marker(point, radius + 0.75, Marker { colour: WHITE, ..marker });
            scene.marker(point, radius, marker);
            scene.game(dot.game.row, point);
            if is_ringed(dot) {
                scene.ring(point, radius + 4.0);
            }
        }
        scene.legend(key_room, &key);
        if placed.len() < points.len() {
            scene.note(&format!(
                "{} of {} jumps are named; analysis.json has every position.",
                placed.len(),
                points.len()
            ));
        }
        scene
    }

    /// With few games, the most crowded choose their places first. With many, each crowd gets one name.
    fn labels(&self, points: &[Point], is_ringed: impl Fn(&Dot) -> bool) -> Vec<Label<'_>> {
        let is_near = |a: Point, b: Point| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < CROWD;
        let is_few = points.len() <= MAX_LABELS;
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_cached_key(|&index| {
            let crowd = points.iter().filter(|&&other| is_near(points[index], other)).count() as isize;
            (!is_ringed(&self.dots[index]), if is_few { -crowd } else { crowd })
        });
        let mut named: Vec<usize> = Vec::new();
        for index in order {
            let is_first_here = !named.iter().any(|&other| is_near(points[index], points[other]));
            if named.len() < MAX_LABELS && (is_few || is_first_here || is_ringed(&self.dots[index])) {
                named.push(index);
            }
        }
        let label = |index: usize| {
            let reach = if is_few || is_ringed(&self.dots[index]) { LONG_REACH } else { SHORT_REACH };
            Label { point: points[index], text: &self.dots[index].game.name, reach }
        };
        named.into_iter().map(label).collect()
    }
}
