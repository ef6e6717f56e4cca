//! Figure 6: the K-means clusters, on the first two principal components.

use super::Figure;
use super::canvas::Scene;
use super::scatter::Scatter;
use crate::study::analysis::{Analysis, Clustering, Game};

pub(super) fn unscaled(analysis: &Analysis) -> Option<Figure> {
    let title = "K-means clusters of the unscaled features, as in the paper";
    let mut scene = draw(analysis, title, analysis.unscaled.as_ref()?, |game| game.cluster)?;
    if let Some(dominant) = &analysis.dominant_feature {
        scene.note(&dominant.to_string());
    }
    Some(Figure::new("clusters", scene))
}

pub(super) fn standardised(analysis: &Analysis) -> Option<Figure> {
    let title = "K-means clusters of the standardised features";
    let scene = draw(analysis, title, analysis.standardised.as_ref()?, |game| game.standardised_cluster)?;
    Some(Figure::new("clusters-standardised", scene))
}

fn draw(analysis: &Analysis, title: &str, clustering: &Clustering, of: fn(&Game) -> Option<usize>) -> Option<Scene> {
    let groups = (1..=clustering.k).map(|number| format!("cluster {number}"));
    let mut scene = Scatter::on_components(analysis, title, groups, |game| of(game).unwrap_or(1) - 1)?.draw(analysis);
    scene.note(&format!("k = {}: {clustering}. Clusters are numbered by their mean max hold.", clustering.k));
    Some(scene)
}
