//! Features and columns in words and units, for figures and sentences. A name has one meaning wherever it appears.

use crate::results::table::{Column, Unit};

/// Each feature that isn't simply its column's name with spaces, and its unit.
#[rustfmt::skip]
const FEATURES: [(&str, &str, &str); 26] = [
    ("full_height", "height of the held jump", "px"),
    ("tap_height", "height of a tap", "px"),
    ("rise_seconds", "time to rise", "s"),
    ("fall_seconds", "time to fall", "s"),
    ("max_height", "height of the highest jump", "px"),
    ("min_height", "height of the lowest jump", "px"),
    ("running_max_height", "height of a running jump", "px"),
    ("max_height_share", "highest jump's share of the screen", ""),
    ("min_height_share", "lowest jump's share of the screen", ""),
    ("frames_to_apex", "highest jump's time to its peak", "frames"),
    ("air_frames", "highest jump's time in the air", "frames"),
    ("max_hold", "hold for the highest jump", "frames"),
    ("min_hold", "hold for the lowest jump", "frames"),
    ("paper_max_hold", "hold for the whole arc", "frames"),
    ("has_control", "control of the height", ""),
    ("has_air_jump", "jumping in the air", ""),
    ("initial_reset", "fitted take-off speed", "px/frame"),
    ("initial_gravity", "gravity at take-off", "px/frame²"),
    ("up_fixed_reset", "speed added on release", "px/frame"),
    ("up_fixed_mult", "share of speed kept on release", ""),
    ("up_fixed_gravity", "gravity after release", "px/frame²"),
    ("down_reset", "speed added at the peak", "px/frame"),
    ("down_mult", "share of speed kept at the peak", ""),
    ("down_gravity", "fitted gravity in the fall", "px/frame²"),
    ("coyote_frames", "coyote time", "frames"),
    ("buffer_frames", "jump buffer", "frames"),
];

/// A feature or a column as a reader is told of it.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub noun: String,
    /// Empty for a share or a count.
    pub unit: &'static str,
}

impl Term {
    /// Among the paper's features, `max_hold` stands for the column `paper_max_hold`.
    pub(crate) fn of(name: &str, is_papers: bool) -> Term {
        let name = if is_papers && name == "max_hold" {
            "paper_max_hold"
        } else {
            name
        };
        if let Some(&(_, noun, unit)) = FEATURES.iter().find(|known| known.0 == name) {
            return Term {
                noun: noun.into(),
                unit,
            };
        }
        if super::shape::SAMPLE_NAMES.contains(&name)
            && let Some((press, time)) = name.split_once('_')
        {
            let press = if press == "tap" {
                "tap".into()
            } else {
                format!("{press} press")
            };
            let time = time.trim_end_matches("ms");
            return Term {
                noun: format!("height of a {press} at {time} ms"),
                unit: "px",
            };
        }
        // A study converts ticks to frames.
        let unit = match Column::named(name).map_or(Unit::None, |column| column.unit) {
            Unit::Pixels => "px",
            Unit::Frames => "frames",
            Unit::PixelsAFrame | Unit::PixelsATick => "px/frame",
            Unit::PixelsAFrameSquared | Unit::PixelsATickSquared => "px/frame²",
            Unit::None | Unit::Year => "",
        };
        Term {
            noun: name.replace('_', " "),
            unit,
        }
    }

    /// For an axis: `Height of a tap (px)`.
    pub(crate) fn title(&self) -> String {
        match self.unit {
            "" => capitalised(&self.noun),
            unit => format!("{} ({unit})", capitalised(&self.noun)),
        }
    }

    /// A value with the digits that matter in this unit.
    pub(crate) fn number(&self, value: f64) -> String {
        let decimals = match self.unit {
            "px" | "frames" if value.abs() >= 0.1 => 1,
            "s" if value.abs() >= 0.05 => 2,
            _ => 3,
        };
        let text = format!("{value:.decimals$}");
        match text.trim_end_matches('0').trim_end_matches('.') {
            "-0" => "0".into(),
            digits => digits.into(),
        }
    }
}

/// A column by which games are grouped or coloured.
pub(crate) fn column(name: &str) -> String {
    Term::of(name, false).noun
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Items as a sentence lists them: `a, b and c`.
pub(crate) fn with_and<T: std::borrow::Borrow<str>>(items: &[T]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} and {}", first.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}
