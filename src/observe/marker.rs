//! Where an emulator shows no sprites, a *marker* stands in for the player's: one figure that moves as RAM says.
//!
//! `position` finds the variables, by writing to them and watching the picture, whose motion `layers` reads. `witness`
//! then holds a whole jump or walk against the picture. Everything else treats the marker as it would any sprite.
//!
//! A position in RAM comes before any sprites that a core does show, because a layer's scroll needn't be the ground's.

mod layers;
mod position;
mod spot;
mod witness;

use std::sync::Arc;

use super::ram::{Axis, Coordinate};
use crate::machine::{Buttons, Console, Figure, Picture, Rect};
use crate::model::arcs::BLOCK;
use crate::model::tidy;
use crate::support::lanes;
use position::{Proven, Unpressed};
use spot::{Press, Spot};
pub(crate) use witness::is_scroll_shown;

/// The marker goes round a world of this many pixels, so that no value in RAM puts it too far off to reckon with.
const WORLD: f64 = 8192.0;

struct Known {
    /// Across, then up.
    axes: [Coordinate; 2],
    /// Where it is drawn as it begins.
    rest: Rect,
    /// The same, if the picture showed it.
    seen: Option<Rect>,
    is_confirmed: bool,
}

#[derive(Clone)]
pub(crate) struct Marker {
    known: Arc<Known>,
    /// On each axis, the variables when last read, and the pixels that they have added up to.
    last: [([i64; 2], f64); 2],
}

impl Marker {
    /// The thing that one of `buttons` lifts, or if `or_steered`, that Left or Right moves.
    pub(crate) fn locate(
        console: &Console,
        buttons: &[Buttons],
        or_steered: bool,
    ) -> Option<Marker> {
        let control = Unpressed::new(console);
        let found = |press: Press| {
            Some(position::find(&control, press)).filter(|proven| !proven.is_empty())
        };
        let walk = || {
            let mut walks = [Buttons::RIGHT, Buttons::LEFT]
                .into_iter()
                .filter_map(|way| found(Press::walking(way)));
            // What shows only as the scenery's motion may be the camera, which needn't follow the player back.
            let is_seen = |proven: &Vec<Proven>| proven[0].seen.is_some();
            let first = walks.next()?;
            let x = if is_seen(&first) {
                first
            } else {
                walks.find(is_seen).unwrap_or(first)
            };
            witness::choose(console, x, None)
        };
        let lift = |&button: &Buttons| found(Press::lifting(button));
        let is_single = |button: &&Buttons| button.each().count() == 1;
        let plain = buttons
            .iter()
            .take_while(|button| is_single(button) && **button != Buttons::UP);
        let (plain, others) = buttons.split_at(plain.count().max(1));
        let mut lifted = lanes::ahead(plain, lift).flatten();
        let (x, first) = lanes::join(|| or_steered.then(walk).flatten(), || lifted.next());
        // Most states are menus, where no two buttons do what one doesn't.
        let may_walk = x.is_some() || !or_steered;
        let others = others.iter().filter(|button| may_walk || is_single(button));
        let mut lifted = lifted.chain(lanes::ahead(others, lift).flatten());
        let first = first.or_else(|| lifted.next());
        let x = if or_steered {
            x
        } else {
            first.as_ref().and_then(|_| walk())
        };
        // A box of text slides up and down at one speed, and no direction moves it.
        if x.is_none() && first.as_ref().is_some_and(|y| y[0].is_even) {
            return None;
        }
        // Another button may throw something.
        let mut ys = first
            .into_iter()
            .chain(lifted)
            .filter_map(|y| witness::choose(console, y, x.as_ref().and_then(|x| x.rest)));
        let is_steered = |y: &witness::Watched| {
            x.as_ref()
                .and_then(|x| x.rest)
                .zip(y.rest)
                .is_none_or(|(a, b)| a.overlaps(b))
        };
        let y = ys.next().map(|y| {
            if is_steered(&y) {
                y
            } else {
                ys.find(is_steered).unwrap_or(y)
            }
        });

        let lead = y.as_ref().or(x.as_ref())?;
        let (width, height) = console.hardware.screen;
        let middle = Rect {
            left: width / 2,
            top: height / 2,
            right: width / 2 + BLOCK,
            bottom: height / 2 + BLOCK,
        };
        let (seen, is_confirmed) = (
            lead.rest.or(x.as_ref().and_then(|x| x.rest)),
            lead.is_confirmed,
        );
        // A walk that the picture contradicts would give wrong speeds.
        let axes = [x.filter(|x| !x.is_contradicted), y]
            .map(|axis| axis.map(|axis| axis.coordinate).unwrap_or_default());
        let last = axes.each_ref().map(|axis| {
            (
                axis.raw(console),
                axis.position
                    .as_ref()
                    .map_or(0.0, |at| at.fraction(console)),
            )
        });
        Some(Marker {
            known: Arc::new(Known {
                axes,
                rest: seen.unwrap_or(middle),
                seen,
                is_confirmed,
            }),
            last,
        })
    }

    pub(crate) fn along(&self, axis: Axis) -> &Coordinate {
        &self.known.axes[usize::from(axis == Axis::Y)]
    }

    /// The picture showed the player's rise to be the variable's.
    pub(crate) fn is_confirmed(&self) -> bool {
        self.known.is_confirmed
    }

    /// A picture from a few frames on, with `buttons` held, and the player's place in it.
    pub(crate) fn photograph(
        &self,
        console: &Console,
        buttons: Buttons,
    ) -> Option<(Picture, Rect)> {
        let spots = [Axis::X, Axis::Y].map(|axis| {
            (
                axis,
                Spot::new(
                    console.clone(),
                    Press {
                        axis,
                        buttons,
                        frames: usize::MAX,
                    },
                    0,
                ),
            )
        });
        // A camera or a wall may hide the player from one write, and a like background hides part of them.
        let sights = spots.iter().flat_map(|(axis, spot)| {
            let seen = self
                .known
                .seen
                .filter(|_| *axis == Axis::Y || buttons == Buttons::NONE);
            [1, -1].map(|way| spot.sight(self.along(*axis).position.as_ref()?, way, seen))
        });
        let boxes = sights
            .flatten()
            .filter_map(|sight| Some((sight.weight(), sight.rect?)));
        let (_, rect) = boxes.max_by_key(|&(weight, rect)| {
            (weight, (rect.right - rect.left).min(rect.bottom - rect.top))
        })?;
        Some((spots[0].1.picture().clone(), rect))
    }

    /// Frames from a state to its [photograph](Marker::photograph). No picture is further behind RAM.
    pub(crate) const EXPOSURE: usize = 4;
}

/// A fork whose frames show what `button` lifts: by a marker where one is needed and found, and else by any sprites.
pub(crate) fn showing(console: &Console, button: Buttons) -> Option<Console> {
    let mut fork = console.clone();
    match (!console.hardware.has_exact_sprites).then(|| Marker::locate(console, &[button], false)) {
        Some(None) => return console.with_sprites(),
        marker => marker
            .flatten()
            .into_iter()
            .for_each(|marker| fork.follow(marker)),
    }
    Some(fork)
}

impl Figure for Marker {
    fn fork(&self) -> Box<dyn Figure> {
        Box::new(self.clone())
    }

    fn look(&mut self, console: &Console) -> Rect {
        for (axis, (raw, pixels)) in self.known.axes.iter().zip(&mut self.last) {
            (*raw, *pixels) = (axis.raw(console), *pixels + axis.moved(*raw, console));
        }
        let [right, up] = self.last.map(|(_, pixels)| {
            ((tidy(pixels) + WORLD / 2.0).rem_euclid(WORLD) - WORLD / 2.0).floor() as i32
        });
        let Rect {
            left, top, bottom, ..
        } = self.known.rest;
        Rect {
            left: left + right,
            top: top - up,
            right: self.known.rest.right + right,
            bottom: bottom - up,
        }
    }
}
