//! What the report opens with: the counts, the findings in brief, and what needs checking.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::entry::{Entry, Outcome};
use crate::results::table::Column;
use crate::study::analysis::{Analysis, median, p_text};
use crate::study::shape::{Shape, Source};
use crate::study::words;

pub(super) struct Lead<'a> {
    analysis: &'a Analysis,
    entries: &'a [Entry<'a>],
}

/// How far one quantity ranges over the analysed jumps.
pub(super) struct Spread<'a> {
    pub title: &'static str,
    pub median: String,
    /// The least and the greatest, unless they are the same.
    pub ends: Vec<(String, &'a Entry<'a>)>,
}

impl<'a> Lead<'a> {
    pub(super) fn new(analysis: &'a Analysis, entries: &'a [Entry<'a>]) -> Self {
        Self { analysis, entries }
    }

    /// The outcomes, whose counts add up to the rows: each one's key in the script, its size and its title.
    pub(super) fn counts(&self) -> Vec<(&'static str, usize, &'static str)> {
        let of = |outcome| {
            self.entries
                .iter()
                .filter(|entry| entry.outcome() == outcome)
                .count()
        };
        let jumps = of(Outcome::Jump);
        let mut counts = vec![
            ("jump", jumps, if jumps == 1 { "jump" } else { "jumps" }),
            ("no_jump", of(Outcome::NoJump), "no jump"),
            ("failed", of(Outcome::Failed), "failed"),
            ("left_out", of(Outcome::LeftOut), "left out"),
        ];
        counts.retain(|&(key, count, _)| count > 0 || key == "jump");
        counts
    }

    pub(super) fn doubtful(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.is_doubtful())
            .count()
    }

    pub(super) fn failed(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.outcome() == Outcome::Failed)
            .count()
    }

    /// Each doubt with the number of games still to check for it, the commonest first.
    pub(super) fn doubts(&self) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::new();
        for doubt in self
            .entries
            .iter()
            .filter(|entry| entry.is_doubtful())
            .flat_map(Entry::doubts)
        {
            *counts.entry(doubt).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    pub(super) fn spreads(&self) -> Vec<Spread<'a>> {
        let seconds = |entry: &Entry| shape(entry).map(Shape::air_time);
        let heights = self.spread("The highest jump", height, pixels);
        heights
            .into_iter()
            .chain(
                self.spread("Time in the air, button held", seconds, |time| {
                    format!("{time:.2} s")
                }),
            )
            .collect()
    }

    fn spread(
        &self,
        title: &'static str,
        of: impl Fn(&Entry) -> Option<f64>,
        text: fn(f64) -> String,
    ) -> Option<Spread<'a>> {
        let mut all: Vec<(f64, &Entry)> = self
            .jumps()
            .filter_map(|entry| Some((of(entry)?, entry)))
            .collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, high] = [all.first()?, all.last()?].map(|&(value, entry)| (text(value), entry));
        let ends = if low.0 == high.0 {
            Vec::new()
        } else {
            vec![low, high]
        };
        Some(Spread {
            title,
            median: text(median(&mut Vec::from_iter(all.iter().map(|pair| pair.0)))),
            ends,
        })
    }

    /// Each console's median height, if there are several.
    fn by_console(&self) -> Option<String> {
        let mut heights: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for (console, height) in self
            .jumps()
            .filter_map(|entry| entry.row.console.as_deref().zip(height(entry)))
        {
            heights.entry(console).or_default().push(height);
        }
        let told = |(console, mut all): (&str, Vec<f64>)| {
            let (count, ending) = (all.len(), if all.len() == 1 { "" } else { "s" });
            format!(
                "{} on {console} ({count} jump{ending})",
                pixels(median(&mut all))
            )
        };
        let medians = Vec::from_iter(heights.into_iter().map(told));
        (medians.len() > 1).then(|| format!("A median height of {}.", medians.join(", ")))
    }

    /// The questions that the user asked, each with its title, its answer and the details.
    pub(super) fn answers(&self) -> Vec<(String, String, Vec<String>)> {
        let mut answers = Vec::new();
        for question in &self.analysis.by {
            answers.push((
                format!("By {}", words::column(&question.column)),
                format!("{}.", words::capitalised(&question.answer.to_string())),
                question.details(self.analysis, &str::to_owned),
            ));
        }
        for (method, why) in self
            .analysis
            .skipped
            .iter()
            .filter(|(method, _)| method.starts_with("By "))
        {
            answers.push((
                method.clone(),
                format!("{}.", words::capitalised(why)),
                Vec::new(),
            ));
        }
        answers
    }

    /// The other findings, each with its title.
    pub(super) fn findings(&self) -> Vec<(String, String)> {
        let Analysis {
            games,
            unscaled,
            standardised,
            trend,
            ..
        } = self.analysis;
        let share = |count: usize| format!("{count} of {}", games.len());
        let mut found = Vec::from_iter(
            self.by_console()
                .map(|medians| ("Consoles".to_owned(), medians)),
        );
        let controls: Vec<bool> = games.iter().filter_map(|game| game.has_control).collect();
        if !controls.is_empty() {
            let controlled = controls.iter().filter(|&&has_control| has_control).count();
            found.push((
                "Control".into(),
                format!(
                    "A longer press jumps higher in {controlled} of {}. Such a jump “has control”.",
                    controls.len()
                ),
            ));
        }
        if self.jumps().any(|entry| entry.row.model_match.is_some()) {
            let exact = share(
                self.jumps()
                    .filter(|entry| entry.row.model_match == Some(1.0))
                    .count(),
            );
            found.push((
                "Exact models".into(),
                format!("In {exact}, the game's own rule was found, and it replays the jump to the pixel."),
            ));
        }
        if let (Some(unscaled), Some(standardised)) = (unscaled, standardised)
            && let (Some(first), Some(second)) = (unscaled.p, standardised.p)
        {
            let verdict = match (unscaled.is_significant(), standardised.is_significant()) {
                (true, true) => "There is evidence that the jumps fall into groups",
                (false, false) => "There is no evidence that the jumps fall into groups",
                _ => "The evidence that the jumps fall into groups is mixed",
            };
            let (unscaled, standardised) = (p_text(first), p_text(second));
            found.push((
                "Clusters".into(),
                format!("{verdict} ({unscaled} unscaled, {standardised} standardised)."),
            ));
        }
        if let Some(trend) = trend.as_ref().filter(|trend| trend.is_significant()) {
            let caveat = self.analysis.trend_caveat().unwrap_or_default();
            found.push((
                "Over the years".into(),
                format!("The share of jumps with control changes by {trend}. {caveat}"),
            ));
        }
        found.extend(
            self.analysis
                .identical_jumps()
                .map(|sets| ("Identical jumps".into(), format!("{sets}."))),
        );
        found
    }

    /// How many jumps have no measured arcs.
    pub(super) fn played(&self) -> usize {
        self.analysis
            .games
            .iter()
            .filter(|game| game.arcs_from == Some(Source::Automaton))
            .count()
    }

    /// How many of the heights in [`Self::spreads`] are an automaton's.
    pub(super) fn unmeasured(&self) -> usize {
        let is_played = |entry: &&Entry| {
            entry
                .game
                .is_some_and(|game| game.arcs_from == Some(Source::Automaton))
        };
        self.jumps()
            .filter(|entry| entry.row.max_height.is_none())
            .filter(is_played)
            .count()
    }

    fn jumps(&self) -> impl Iterator<Item = &'a Entry<'a>> + use<'a> {
        self.entries.iter().filter(|entry| entry.game.is_some())
    }
}

fn height(entry: &Entry) -> Option<f64> {
    Column::named("max_height")?
        .per_frame(entry.row)
        .or_else(|| shape(entry)?.value("full_height"))
}

fn pixels(height: f64) -> String {
    format!("{} px", (height * 10.0).round() / 10.0)
}

fn shape<'a>(entry: &Entry<'a>) -> Option<&'a Shape> {
    entry.game?.shape.as_ref()
}
