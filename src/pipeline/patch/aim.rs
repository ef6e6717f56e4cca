//! The jump that a user asks for, in place of its constants.

use std::fmt;
use std::str::FromStr;

use crate::model::Model;
use crate::model::arcs::JumpArc;
use crate::model::tuning::TuningError;
use crate::results::table::Row;

/// The highest standing jump, in pixels and frames.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub height: f64,
    pub apex: f64,
    /// `None` for a jump that ends on a platform.
    pub air: Option<f64>,
}

impl Shape {
    /// `None` if the height wasn't measured, or is in doubt.
    pub(super) fn of(row: &Row) -> Option<Shape> {
        Some(Shape {
            height: row.max_height?.into(),
            apex: row.frames_to_apex?.into(),
            air: row.air_frames.map(f64::from),
        })
    }

    pub(super) fn of_arc(arc: &JumpArc) -> Shape {
        Shape {
            height: arc.peak().into(),
            apex: (arc.plateau().0 + 1 - arc.takeoff) as f64,
            air: (arc.level() == 0).then(|| arc.air_frames() as f64),
        }
    }

    pub(super) fn fall(&self) -> Option<f64> {
        Some((self.air? - self.apex).max(1.0))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} px, with the peak after {} frames",
            self.height, self.apex
        )?;
        match self.air {
            Some(air) => write!(out, " and {air} in the air"),
            None => Ok(()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Height {
    Pixels(f64),
    /// Of the game's own.
    Percent(f64),
}

impl FromStr for Height {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Height, Self::Err> {
        let number = |text: &str| {
            let number: f64 = text.trim().replace(',', ".").parse().ok()?;
            (1.0..=2000.0).contains(&number).then_some(number)
        };
        let height = match text.trim().strip_suffix('%') {
            Some(percent) => number(percent).map(Height::Percent),
            None => number(text.trim().trim_end_matches("px")).map(Height::Pixels),
        };
        height.ok_or("give pixels or a percentage, from 1 to 2000, such as 80 or 130%")
    }
}

/// Another game's jump.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Like {
    shape: Shape,
    frames_per_second: f64,
}

impl Like {
    pub(crate) fn of(model: &Model) -> Result<Like, TuningError> {
        let figures = model.figures()?;
        Ok(Like {
            shape: Shape {
                height: figures.height.into(),
                apex: figures.apex.into(),
                // The fall counts the frame of the landing, which isn't in the air.
                air: Some((figures.apex + figures.fall - 1).into()),
            },
            frames_per_second: model.frames_per_second,
        })
    }
}

/// What isn't given stays as it is in `like`, or else in the game.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Aim {
    pub height: Option<Height>,
    pub apex: Option<u32>,
    pub like: Option<Like>,
}

/// An [`Aim`] for one game.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub shape: Shape,
    /// Which of the two times were asked for. The other is only what follows from that.
    pub minds_apex: bool,
    pub minds_air: bool,
}

impl Aim {
    pub(super) fn is_given(&self) -> bool {
        self.height.is_some() || self.apex.is_some() || self.like.is_some()
    }

    pub(super) fn target(&self, own: Shape, frames_per_second: f64) -> Target {
        let (base, pace) = match self.like {
            Some(like) => (like.shape, frames_per_second / like.frames_per_second),
            None => (own, 1.0),
        };
        let stretch = self.apex.map_or(pace, |apex| f64::from(apex) / base.apex);
        let height = match self.height {
            Some(Height::Pixels(pixels)) => pixels,
            Some(Height::Percent(percent)) => own.height * percent / 100.0,
            None => base.height,
        };
        let minds_air = base.air.is_some() && self.apex.is_none();
        Target {
            shape: Shape {
                height: height.round().max(1.0),
                apex: (base.apex * stretch).round().max(1.0),
                air: base.air.map(|air| (air * stretch).round()),
            },
            minds_apex: !minds_air || self.like.is_some(),
            minds_air,
        }
    }
}

impl Target {
    pub(super) fn height_error(&self, got: &Shape) -> f64 {
        (got.height - self.shape.height).abs()
    }

    /// In frames. The apex stands in for a time in the air that wasn't seen.
    pub(super) fn time_error(&self, got: &Shape) -> f64 {
        let apex = (got.apex - self.shape.apex).abs();
        match self.shape.air.zip(got.air).filter(|_| self.minds_air) {
            Some((wanted, got)) if self.minds_apex => apex.max((got - wanted).abs()),
            Some((wanted, got)) => (got - wanted).abs(),
            None => apex,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let air = self.shape.air.filter(|_| self.minds_air);
        match air {
            Some(air) if !self.minds_apex => {
                write!(
                    out,
                    "{} px, with {air} frames in the air",
                    self.shape.height
                )
            }
            _ => Shape { air, ..self.shape }.fmt(out),
        }
    }
}
