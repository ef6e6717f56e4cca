//! A *spot* is a state in which a variable is written, to see how the picture then differs.

use super::Marker;
use super::layers::{Layer, layers};
use crate::machine::{Buttons, Console, Picture, Rect};
use crate::observe::ram::{Axis, Variable};

/// Frames from a write to each look at it. The second is for a game that ticks slowly, or a figure that blinks.
const LOOKS: [usize; 2] = [Marker::EXPOSURE, 7];
/// How long a press is followed: long enough for a wind-up and several ticks of a game at 20 Hz.
pub(super) const FRAMES: usize = 32;
/// The pixels by which a known position is moved to show the player.
const NUDGE: i32 = 4;

/// Buttons that move the player along an axis, and the frames for which they are down.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub axis: Axis,
    pub buttons: Buttons,
    pub frames: usize,
}

impl Press {
    /// It is let go half way, since some jumps wait for that.
    pub(super) fn lifting(buttons: Buttons) -> Press {
        Press {
            axis: Axis::Y,
            buttons,
            frames: FRAMES / 2,
        }
    }

    pub(super) fn walking(buttons: Buttons) -> Press {
        Press {
            axis: Axis::X,
            buttons,
            frames: usize::MAX,
        }
    }

    /// 1 if it leads upward or rightward, and -1 if not.
    pub(super) fn way(self) -> i32 {
        if self.buttons == Buttons::LEFT { -1 } else { 1 }
    }

    pub(super) fn on(self, frame: usize) -> Buttons {
        self.buttons.when(frame < self.frames)
    }
}

/// How a write moved a thing against the scenery.
#[derive(Clone, Copy)]
pub(super) struct Parting {
    pub pixels: i32,
    /// How much of that was the scenery's.
    pub scrolled: i32,
    /// The thing, as it is without the write. Where the camera took it all, this is a guess.
    pub rect: Option<Rect>,
}

impl Parting {
    /// The thing itself moved on screen.
    pub(super) fn is_seen(self) -> bool {
        self.scrolled < self.pixels
    }

    /// How much it says. Repeated tiles can pass for a figure only where the scenery has moved.
    pub(super) fn weight(self) -> usize {
        1 + usize::from(self.is_seen()) + usize::from(self.scrolled == 0)
    }
}

pub(super) struct Spot {
    pub console: Console,
    press: Press,
    /// Of the press.
    frame: usize,
    /// At each look, with no write.
    untouched: Vec<(Console, Picture)>,
}

impl Spot {
    pub(super) fn new(console: Console, press: Press, frame: usize) -> Spot {
        let mut spot = Spot {
            console,
            press,
            frame,
            untouched: Vec::new(),
        };
        let (mut console, mut untouched) = (spot.console.clone(), Vec::new());
        for look in 0..LOOKS.len() {
            let picture = spot.run_to(look, &mut console);
            untouched.push((console.clone(), picture));
        }
        spot.untouched = untouched;
        spot
    }

    fn run_to(&self, look: usize, console: &mut Console) -> Picture {
        let (done, last) = (
            console.age() - self.console.age(),
            self.frame + LOOKS[look] - 1,
        );
        for frame in self.frame + done..last {
            console.step(self.press.on(frame));
        }
        console.film(self.press.on(last))
    }

    /// At the first look, with no write.
    pub(super) fn picture(&self) -> &Picture {
        &self.untouched[0].1
    }

    /// The picture without the write and with it, at each look where adding `amount` changes it.
    pub(super) fn changes(
        &self,
        variable: &Variable,
        amount: f64,
    ) -> impl Iterator<Item = (&Picture, Picture)> {
        let mut console = self.console.clone();
        variable.add(&mut console, amount);
        let looks =
            self.untouched
                .iter()
                .enumerate()
                .map_while(move |(look, (untouched, before))| {
                    let after = self.run_to(look, &mut console);
                    // A place on the screen may lose the write to the camera, and the picture still shows it.
                    let kept = variable.between(variable.raw(untouched), variable.raw(&console));
                    (kept == amount || *before != after).then_some((before, after))
                });
        looks.filter(|(before, after)| *before != after)
    }

    /// Each way to read those changes.
    pub(super) fn partings(&self, variable: &Variable, amount: f64) -> Vec<Parting> {
        let read = |(before, after): (&Picture, Picture)| {
            self.read(
                &layers(before, &after, self.press.axis),
                amount.signum() as i32,
                None,
            )
        };
        self.changes(variable, amount).flat_map(read).collect()
    }

    /// What moves at the first look when a known position is moved `way`, or else the other way. A figure has to be in
    /// line with where the player was `seen`.
    pub(super) fn sight(
        &self,
        position: &Variable,
        way: i32,
        seen: Option<Rect>,
    ) -> Option<Parting> {
        let is_in_line = |rect: &Rect| {
            seen.is_none_or(|seen| match self.press.axis {
                Axis::Y => rect.overlaps(Rect {
                    top: i32::MIN,
                    bottom: i32::MAX,
                    ..seen
                }),
                Axis::X => rect.overlaps(Rect {
                    left: i32::MIN,
                    right: i32::MAX,
                    ..seen
                }),
            })
        };
        let look = |way: i32| {
            let mut console = self.console.clone();
            position.add(&mut console, (way * NUDGE).into());
            let partings = self.read(
                &layers(
                    self.picture(),
                    &self.run_to(0, &mut console),
                    self.press.axis,
                ),
                way,
                seen,
            );
            // A fall or a camera may have taken some of it back.
            let near = partings
                .into_iter()
                .filter(|parting| parting.pixels <= NUDGE + 1);
            let placed = near.map(|parting| Parting {
                rect: parting.rect.filter(is_in_line),
                ..parting
            });
            placed
                .filter(|parting| parting.rect.is_some() || !parting.is_seen())
                .max_by_key(|parting| parting.weight())
        };
        look(way).or_else(|| look(-way))
    }

    /// A thing goes the `way` of the write or stays, and the scenery stays or goes the other way.
    fn read(&self, layers: &[Layer], way: i32, seen: Option<Rect>) -> Vec<Parting> {
        let moved = layers.iter().filter(|layer| layer.shift * way > 0);
        let mut things: Vec<(i32, Option<Rect>, usize)> = moved
            .filter_map(|layer| Some((layer.shift.abs(), Some(layer.figure()?), layer.support())))
            .collect();
        things.sort_by_key(|thing| thing.2);
        let scenery = layers
            .iter()
            .filter(|layer| layer.shift * way < 0 && layer.is_scenery());
        let scrolls: Vec<i32> = scenery.map(|layer| layer.shift.abs()).collect();
        if !scrolls.is_empty() {
            let still = layers.iter().find(|layer| layer.shift == 0);
            // A camera is centred on the player.
            let (width, height) = self.console.hardware.screen;
            let aim = seen.unwrap_or(Rect {
                left: 0,
                top: 0,
                right: width,
                bottom: height,
            });
            things.insert(0, (0, still.and_then(|layer| layer.figure_nearest(aim)), 0));
        }
        let scrolls = if scrolls.is_empty() { vec![0] } else { scrolls };
        let against = |&(own, rect, _): &(i32, Option<Rect>, usize)| {
            scrolls.iter().map(move |&scrolled| Parting {
                pixels: own + scrolled,
                scrolled,
                rect,
            })
        };
        things.iter().flat_map(against).collect()
    }
}
