//! The findings in words, the two clusterings side by side, and the paper's Table 1.

use super::html;
use crate::study::analysis::{Analysis, Clustering, KEPT_COMPONENTS};

pub(super) fn section(analysis: &Analysis) -> String {
    let clusterings = [("Unscaled, as in the paper", &analysis.unscaled), ("Standardised", &analysis.standardised)];
    let clusterings: String = (clusterings.into_iter())
        .filter_map(|(title, found)| {
            Some(format!("<div><h3>{title}</h3>{}</div>", clusters(analysis, found.as_ref()?)))
        })
        .collect();
    let mut section = html::list("findings", analysis.summary());
    if !clusterings.is_empty() {
        section += &format!(
            "<div class=\"pair\">{clusterings}</div><p class=\"hint\">Silhouette is near 1 for clusters that are far \
             apart, and near 0 for clusters that touch. Stability is how much of a cluster is found again when the \
             games are resampled: 1 is all of it, and under 0.6 it is better not named.</p>"
        );
    }
    section + &contributions(analysis)
}

fn clusters(analysis: &Analysis, clustering: &Clustering) -> String {
    let rows = (1..).zip(&clustering.clusters).map(|(number, cluster): (u32, _)| {
        let typical = &analysis.games[cluster.typical];
        vec![
            number.to_string(),
            cluster.size.to_string(),
            format!("{:.1}", cluster.mean.0[0].1),
            format!("{:.0}%", 100.0 * cluster.with_control as f64 / cluster.size as f64),
            format!("{:.2}", cluster.stability),
            html::link(typical.row, &typical.name),
        ]
    });
    let mean = format!("Mean {}", analysis.features[0].replace('_', " "));
    let header = ["Cluster", "Jumps", &mean, "With control", "Stability", "Most typical"];
    let (silhouette, stability) = (clustering.silhouette, clustering.stability);
    format!(
        "{}<p class=\"hint\">Silhouette {silhouette:.2}, mean stability {stability:.2}.</p>",
        html::table("", &header, rows)
    )
}

fn contributions(analysis: &Analysis) -> String {
    let kept = analysis.explained_variance_ratio.len().min(KEPT_COMPONENTS);
    if kept == 0 {
        return String::new();
    }
    let header: Vec<String> =
        ["Feature".into()].into_iter().chain((1..=kept).map(|rank| format!("Component {rank}"))).collect();
    let rows = analysis.features.iter().map(|&feature| {
        let shares = analysis.contributions[feature][..kept].iter().map(|percent| format!("{percent:.2}"));
        [feature.to_owned()].into_iter().chain(shares).collect()
    });
    let table = html::table("numbers", &header, rows);
    format!("<details><summary>What each feature contributes to the components (%)</summary>{table}</details>")
}
