//! The games on the first two principal components, and what those are made of (Table 1).

use super::Figure;
use super::scatter::Scatter;
use crate::study::analysis::Analysis;

const FEATURES_NAMED: usize = 3;

pub(super) fn draw(analysis: &Analysis) -> Option<Figure> {
    let groups = ["fixed jump", "controlled jump"].map(String::from);
    let title = "Jumps on the first two principal components";
    let scatter = Scatter::on_components(analysis, title, groups, |game| game.has_control.into())?;
    let mut scene = scatter.draw(analysis);
    for component in 0..2 {
        let mut shares: Vec<_> =
            analysis.contributions.iter().map(|(name, shares)| (name, shares[component])).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let largest: Vec<_> =
            shares.iter().take(FEATURES_NAMED).map(|(name, share)| format!("{name} {share:.0}%")).collect();
        scene.note(&format!("Largest contributions to component {}: {}.", component + 1, largest.join(", ")));
    }
    Some(Figure::new("pca", scene))
}
