//! What the maps of games share: a marker for each, a key, and as many names as stay legible.

use super::Material;
use super::canvas::{Axis, Key, Label, Marker, Plot, Point, Scene, WHITE, place_labels};
use super::colouring::Colouring;
use crate::study::analysis::Game;
use crate::study::shape::Shape;
use crate::support::statistics::median;

/// Up to this many games all get a name, however long its leader. Beyond it, at most this many do.
const MAX_LABELS: usize = 90;
const LONG_REACH: f64 = 300.0;
const SHORT_REACH: f64 = 42.0;
/// Games within this many pixels of each other make a crowd.
const CROWD: f64 = 30.0;
/// With more games from other tables than this, rings would single out nothing.
const MAX_RINGED: usize = 24;
/// The width and height of the median jump, drawn as an arc, on a page of the usual width.
const GLYPH: (f64, f64) = (30.0, 22.0);
/// An arc is drawn at most this many times as large as that.
const LARGEST_GLYPH: f64 = 2.5;
/// With more games than this, one in each crowd is an arc and the others are dots.
const MAX_GLYPHS: usize = 200;
const WIDTH: f64 = 1160.0;

struct Dot<'a> {
    game: &'a Game,
    at: Point,
    /// Its place in the key.
    group: usize,
    is_ringed: bool,
}

pub(super) struct Scatter<'a> {
    pub title: &'a str,
    pub axes: [String; 2],
    pub colouring: Colouring,
    /// Whether a game is drawn as its arcs, in place of a marker.
    pub as_arcs: bool,
}

/// The games on the first two principal components, if there are two.
pub(super) fn on_components(
    material: &Material,
    title: &str,
    colouring: Colouring,
) -> Option<Scene> {
    let [first, second, ..] = material.analysis.explained_variance_ratio[..] else {
        return None;
    };
    let axis = |(rank, ratio)| format!("Component {rank} ({:.1}% of the variance)", 100.0 * ratio);
    let scatter = Scatter {
        title,
        axes: [(1, first), (2, second)].map(axis),
        colouring,
        as_arcs: false,
    };
    Some(scatter.draw(material, |game| Some((game.pca[0], game.pca[1]))))
}

impl Scatter<'_> {
    pub(super) fn draw(self, material: &Material, place: impl Fn(&Game) -> Option<Point>) -> Scene {
        let Colouring { groups, of_games } = &self.colouring;
        let newcomers: Vec<usize> = material.analysis.newcomers().map(|game| game.row).collect();
        let is_ringed =
            |game: &Game| newcomers.len() <= MAX_RINGED && newcomers.contains(&game.row);
        let dot = |(game, &group)| {
            Some(Dot {
                game,
                at: place(game)?,
                group,
                is_ringed: is_ringed(game),
            })
        };
        let mut dots: Vec<Dot> = material
            .analysis
            .games
            .iter()
            .zip(of_games)
            .filter_map(dot)
            .collect();
        let mut key: Vec<(Key, String)> = Vec::new();
        for (group, (marker, name)) in groups.iter().enumerate() {
            let count = dots.iter().filter(|dot| dot.group == group).count();
            key.extend((count > 0).then(|| (Key::Marker(*marker), format!("{name} ({count})"))));
        }
        if dots.iter().any(|dot| dot.is_ringed) {
            key.push((Key::Ring, "from a smaller table".into()));
        }

        let is_crossed = |dot: &Dot| !self.as_arcs && material.analysis.is_misplaced(dot.game);
        if dots.iter().any(is_crossed) {
            key.push((Key::Cross, "fitted poorly, so may be misplaced".into()));
        }

        let (mut scene, room) = material.page.scene(WIDTH, 820.0, self.title);
        let room = scene.key(room, &key);
        let [x_title, y_title] = &self.axes;
        let x = Axis::over(x_title, dots.iter().map(|dot| dot.at.0)).padded(0.14, 0.14);
        let y = Axis::over(y_title, dots.iter().map(|dot| dot.at.1)).padded(0.07, 0.07);
        let plot = Plot::new(&mut scene, room, x, y);

        // Later groups are the lesser ones, and go underneath.
        dots.sort_by_key(|dot| (dot.is_ringed, std::cmp::Reverse(dot.group)));
        dots.iter_mut().for_each(|dot| dot.at = plot.at(dot.at));
        let points: Vec<Point> = dots.iter().map(|dot| dot.at).collect();
        // On a narrow page, names stay near their points and arcs shrink.
        let shrink = (material.page.width(WIDTH) / WIDTH).min(1.0);
        let radius = if self.as_arcs {
            2.5
        } else if points.len() <= MAX_LABELS {
            5.0 * shrink.powf(0.3)
        } else {
            3.25
        };
        let glyphs = if self.as_arcs {
            glyphs(&dots, shrink.sqrt())
        } else {
            Vec::new()
        };
        // A name keeps clear of every few points of an arc, too.
        let outlines = glyphs.iter().flat_map(|(_, [full, _])| {
            full.iter()
                .step_by(full.len().div_ceil(8))
                .chain(full.last())
        });
        let obstacles: Vec<Point> = points.iter().chain(outlines).copied().collect();
        let placed = place_labels(&labels(&dots, shrink), &obstacles, radius + 1.0, plot.area);
        scene.labels(&placed);

        for dot in &dots {
            let marker = groups[dot.group].0;
            scene.marker(
                dot.at,
                radius + 0.75,
                Marker {
                    colour: WHITE,
                    ..marker
                },
            );
            scene.marker(dot.at, radius, marker);
            scene.game(dot.game.row, dot.at);
            if is_crossed(dot) {
                scene.cross(dot.at, radius + 2.0);
            }
            if dot.is_ringed {
                scene.ring(dot.at, radius + 4.0);
            }
        }
        for (group, [full, tap]) in glyphs {
            scene.line(full, groups[group].0.colour, 1.5);
            scene.line(tap, groups[group].0.colour, 0.75);
        }
        if placed.len() < points.len() {
            scene.note(&format!(
                "{} of {} jumps are named; the study's table has every position.",
                placed.len(),
                points.len()
            ));
        }
        scene
    }
}

fn is_near(a: Point, b: Point) -> bool {
    (a.0 - b.0).abs().max((a.1 - b.1).abs()) < CROWD
}

/// Each game's group, and its longest and shortest arc around its point, all to one scale.
fn glyphs(dots: &[Dot], shrink: f64) -> Vec<(usize, [Vec<Point>; 2])> {
    let size = |shape: &Shape| {
        shape.full.iter().fold((0.0, 0.0), |size: Point, at| {
            (size.0.max(at.0), size.1.max(at.1))
        })
    };
    let sizes = || {
        dots.iter()
            .filter_map(|dot| dot.game.shape.as_ref())
            .map(size)
    };
    let typical = (
        median(sizes().map(|size| size.0)).unwrap_or(1.0),
        median(sizes().map(|size| size.1)).unwrap_or(1.0),
    );
    let typical = (typical.0.max(0.01), typical.1.max(1.0));
    let (mut drawn, mut glyphs) = (Vec::new(), Vec::new());
    for (dot, shape) in dots
        .iter()
        .filter_map(|dot| Some((dot, dot.game.shape.as_ref()?)))
    {
        if dots.len() > MAX_GLYPHS && drawn.iter().any(|&other| is_near(dot.at, other)) {
            continue;
        }
        drawn.push(dot.at);
        let (time, height) = size(shape);
        let scale = shrink / ((time / typical.0).max(height / typical.1) / LARGEST_GLYPH).max(1.0);
        let (across, up) = (scale * GLYPH.0 / typical.0, scale * GLYPH.1 / typical.1);
        let at = |point: &Point| {
            (
                dot.at.0 + (point.0 - time / 2.0) * across,
                dot.at.1 - (point.1.min(height) - height / 2.0) * up,
            )
        };
        let trace = |arc: &[Point]| arc.iter().filter(|point| point.0 <= time).map(at).collect();
        glyphs.push((dot.group, [trace(&shape.full), trace(&shape.tap)]));
    }
    glyphs
}

/// With few games, the most crowded choose their places first. With many, each crowd gets one name.
fn labels<'a>(dots: &[Dot<'a>], shrink: f64) -> Vec<Label<'a>> {
    let is_few = dots.len() as f64 <= MAX_LABELS as f64 * shrink * shrink;
    let mut order: Vec<&Dot> = dots.iter().collect();
    order.sort_by_cached_key(|dot| {
        let crowd = dots
            .iter()
            .filter(|other| is_near(dot.at, other.at))
            .count() as isize;
        (!dot.is_ringed, if is_few { -crowd } else { crowd })
    });
    let mut named: Vec<&Dot> = Vec::new();
    for dot in order {
        let is_first_here = !named.iter().any(|other| is_near(dot.at, other.at));
        if named.len() < MAX_LABELS && (is_few || is_first_here || dot.is_ringed) {
            named.push(dot);
        }
    }
    let reach = |dot: &Dot| {
        if is_few || dot.is_ringed {
            LONG_REACH * shrink
        } else {
            SHORT_REACH
        }
    };
    named
        .into_iter()
        .map(|dot| Label {
            point: dot.at,
            text: &dot.game.name,
            reach: reach(dot),
        })
        .collect()
}
