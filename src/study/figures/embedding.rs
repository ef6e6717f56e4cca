//! Figure 5: the t-SNE embedding, by developer, or by series where no developer is known.

use super::canvas::{GREY, Marker};
use super::scatter::{Dot, Scatter};
use super::{Figure, overlays};
use crate::study::analysis::{Analysis, Game};

/// The paper's figure has ten, and more markers than this can't be told apart at a glance.
const MAX_GROUPS: usize = 12;

pub(super) fn draw(analysis: &Analysis) -> Option<Figure> {
    let quality = analysis.tsne?;
    let knows_developers = analysis.games.iter().any(|game| game.developer.is_some());
    let (column, value_of): (_, fn(&Game) -> Option<&str>) = match knows_developers {
        true => ("developer", |game| game.developer.as_deref()),
        false => ("series", |game| game.series.as_deref()),
    };
    let mut largest = overlays::groups(&analysis.games, value_of);
    largest.truncate(MAX_GROUPS);
    let mut groups: Vec<_> =
        largest.iter().enumerate().map(|(i, (name, _))| (Marker::nth(i), name.to_string())).collect();
    groups.push((Marker::disc(GREY), "other or unknown".into()));
    let group_of = |game: &Game| {
        let own = largest.iter().position(|(name, _)| Some(*name) == value_of(game));
        own.unwrap_or(largest.len())
    };
    let dots =
        analysis.games.iter().filter_map(|game| Some(Dot { game, at: game.tsne?.into(), group: group_of(game) }));
    let dots: Vec<Dot> = dots.collect();
    let embedded = dots.len();
    let axes = [1, 2].map(|axis| format!("t-SNE {axis} (arbitrary units)"));
    let title = &format!("t-SNE embedding of the jumps, by {column}");
    let mut scene = Scatter { title, axes, groups, dots }.draw(analysis);
    scene.note(&format!(
        "Standardised features, perplexity {}. Near points are alike: {:.0}% of each jump's five nearest neighbours \
         stay so here. Long distances mean little.",
        quality.perplexity,
        100.0 * quality.neighbours_kept
    ));
    if embedded < analysis.games.len() {
        scene.note(&format!("This is a random sample of {embedded} of the {} jumps.", analysis.games.len()));
    }
    Some(Figure::new("tsne", scene))
}
