//! A whole jump or walk, held against the picture.
//!
//! A write proves a variable in one place. It may still be a place on the screen, which stands still while the camera
//! goes on, so the player's box and the scenery's shift are compared with it all the way.

use super::Marker;
use super::layers::{Layer, layers};
use super::position::{NEAR_THE_END, Proven, path};
use super::spot::{Parting, Press, Spot};
use crate::machine::{Buttons, Console, Rect};
use crate::model::arcs::MIN_RISE;
use crate::observe::log::REST_TICKS;
use crate::observe::player::{LONGEST_HOLD, REACTION_FRAMES, WALK_FRAMES};
use crate::observe::probe::PATIENCE;
use crate::observe::ram::POSE_SHIFT;
use crate::observe::ram::{Axis, Columns, Coordinate, Variable};

pub(super) struct Watched {
    pub coordinate: Coordinate,
    /// The player on screen, before the press.
    pub rest: Option<Rect>,
    /// The picture agrees, to near the end of the way.
    pub is_confirmed: bool,
    pub is_contradicted: bool,
}

struct Sample {
    frame: usize,
    sight: Option<Parting>,
    /// The camera's move since the press.
    scrolled: i32,
}

/// The first of the `proven` that the picture doesn't contradict, or else the first. The player may have been `seen`
/// already.
pub(super) fn choose(
    console: &Console,
    proven: Vec<Proven>,
    seen: Option<Rect>,
) -> Option<Watched> {
    const MOST_TRIED: usize = 3;
    let mut watched = proven.into_iter().take(MOST_TRIED).map(|proven| {
        watch(
            console,
            Proven {
                seen: proven.seen.or(seen),
                ..proven
            },
        )
    });
    let first = watched.next()?;
    Some(if first.is_contradicted {
        watched.find(|other| other.is_confirmed).unwrap_or(first)
    } else {
        first
    })
}

fn watch(
    console: &Console,
    Proven {
        position,
        press,
        seen,
        ..
    }: Proven,
) -> Watched {
    let (axis, way) = (press.axis, press.way());
    let is_charged = || {
        let mut held = console.clone();
        held.hold(press.buttons, press.frames);
        position.raw(&held) == position.raw(console)
    };
    let press = if axis == Axis::Y && !is_charged() {
        Press {
            frames: LONGEST_HOLD,
            ..press
        }
    } else {
        press
    };
    let (width, height) = console.hardware.screen;
    // Two pictures have to have some scenery in common.
    let (frames, furthest) = if axis == Axis::Y {
        (LONGEST_HOLD, height / 2)
    } else {
        (WALK_FRAMES, width / 2)
    };

    let at_rest = Spot::new(
        console.clone(),
        Press {
            buttons: Buttons::NONE,
            ..press
        },
        0,
    )
    .sight(&position, way, seen);
    let mut samples = vec![Sample {
        frame: 0,
        sight: at_rest,
        scrolled: 0,
    }];
    let (mut pressed, mut control, mut route) = (console.clone(), console.clone(), vec![0.0_f64]);
    let (mut top, mut busy) = (0, 0);
    while route.len() <= frames
        && (top == 0 || route.len() <= busy + REST_TICKS)
        && route[top].abs() < furthest.into()
    {
        let spot = Spot::new(pressed.clone(), press, route.len() - 1);
        for _ in 0..Marker::EXPOSURE {
            let (from, before) = (position.raw(&pressed), route[route.len() - 1]);
            pressed.step(press.on(route.len() - 1));
            route.push(before + position.between(from, position.raw(&pressed)));
            top = if (route[route.len() - 1] - route[top]) * f64::from(way) >= 1.0 {
                route.len() - 1
            } else {
                top
            };
        }
        control.hold(Buttons::NONE, Marker::EXPOSURE - 1);
        let scrolled = camera(
            &layers(&control.film(Buttons::NONE), spot.picture(), axis),
            way,
        );
        busy = if scrolled * way > samples[samples.len() - 1].scrolled * way {
            route.len() - 1
        } else {
            busy.max(top)
        };
        samples.push(Sample {
            frame: route.len() - 1,
            sight: spot.sight(&position, -way, seen),
            scrolled,
        });
    }

    let reading = Reading {
        axis,
        samples: &samples,
        route: &route,
    };
    let [in_the_world, on_the_screen] =
        [true, false].map(|with_camera| reading.spread(with_camera));
    let has_scrolled = samples
        .iter()
        .any(|sample| sample.scrolled.abs() >= MIN_RISE);
    let is_on_the_screen =
        has_scrolled && on_the_screen <= POSE_SHIFT && on_the_screen + 2.0 <= in_the_world;
    let camera = is_on_the_screen
        .then(|| reading.camera(console, press, &position))
        .flatten();
    let agrees = if is_on_the_screen {
        camera.is_some()
    } else {
        in_the_world <= POSE_SHIFT && !(axis == Axis::X && dies_away(console, press, &position))
    };
    let is_placed = samples
        .iter()
        .any(|sample| sample.sight.is_some_and(|sight| sight.rect.is_some()));
    let is_late = |sample: &Sample| route[sample.frame].abs() >= route[top].abs() * NEAR_THE_END;
    Watched {
        is_confirmed: agrees
            && samples
                .iter()
                .any(|sample| sample.sight.is_some() && is_late(sample))
            && is_placed,
        is_contradicted: !agrees,
        rest: at_rest.and_then(|parting| parting.rect),
        coordinate: Coordinate {
            position: Some(position),
            speed: None,
            camera,
        },
    }
}

/// Whether the variable goes back once a walk is over. It is then a speed, though a write to it moves the player too.
fn dies_away(console: &Console, press: Press, variable: &Variable) -> bool {
    let (mut console, start) = (console.clone(), variable.raw(console));
    console.hold(press.buttons, REACTION_FRAMES);
    let walked = variable.between(start, variable.raw(&console));
    console.hold(Buttons::NONE, PATIENCE);
    walked.abs() >= 1.0
        && variable.between(start, variable.raw(&console)).abs() < walked.abs() / 2.0
}

/// For a console that shows sprites: whether the scenery has moved as far as its scroll says, `frames` into a jump.
pub(crate) fn is_scroll_shown(console: &Console, button: Buttons, frames: usize) -> bool {
    let [(still, from), (lifted, to)] = [Buttons::NONE, button].map(|buttons| {
        let mut console = console.clone();
        console.hold(buttons, frames);
        (
            console.film(buttons),
            console.frame().scroll[0].unwrap_or_default(),
        )
    });
    (camera(&layers(&still, &lifted, Axis::Y), 1) + to.since(from).1).abs() < MIN_RISE
}

/// The ground is the fastest of the layers that are plain to see.
fn camera(layers: &[Layer], way: i32) -> i32 {
    let scenery: Vec<&Layer> = layers
        .iter()
        .filter(|layer| layer.shift * way < 0 && layer.is_scenery())
        .collect();
    let plainest = scenery
        .iter()
        .map(|layer| layer.support())
        .max()
        .unwrap_or(0);
    let plain = scenery
        .iter()
        .filter(|layer| layer.support() * 5 >= plainest);
    plain
        .map(|layer| -layer.shift)
        .max_by_key(|moved| moved.abs())
        .unwrap_or(0)
}

/// Picks a place in a box, from its two ends.
type Edge = fn(f64, f64) -> f64;

struct Reading<'a> {
    axis: Axis,
    samples: &'a [Sample],
    /// The variable after each frame.
    route: &'a [f64],
}

impl Reading<'_> {
    /// The range of the gaps between the variable and the player's box, by the best edge and delay.
    fn spread(&self, with_camera: bool) -> f64 {
        let spread = |(delay, edge): (usize, Edge)| {
            let gap = |sample: &Sample| {
                let rect = sample.sight?.rect?;
                let (near, far) = if self.axis == Axis::Y {
                    (-rect.bottom, -rect.top)
                } else {
                    (rect.left, rect.right)
                };
                let seen = edge(near.into(), far.into())
                    + f64::from(sample.scrolled * i32::from(with_camera));
                Some(seen - self.route[sample.frame.saturating_sub(delay)])
            };
            let mut gaps: Vec<f64> = self.samples.iter().filter_map(gap).collect();
            gaps.sort_by(f64::total_cmp);
            // One box may be of a figure that is half hidden.
            let kept = gaps.len() - usize::from(gaps.len() > 4);
            gaps.windows(kept.max(1))
                .map(|gaps| gaps[gaps.len() - 1] - gaps[0])
                .reduce(f64::min)
                .unwrap_or(0.0)
        };
        let ways = (0..=Marker::EXPOSURE).flat_map(|delay| {
            [f64::min as Edge, f64::midpoint, f64::max].map(|edge| (delay, edge))
        });
        ways.map(spread).fold(f64::MAX, f64::min)
    }

    /// The variable that moves as the scenery did.
    fn camera(&self, console: &Console, press: Press, position: &Variable) -> Option<Variable> {
        let columns = Columns::record(console, self.route.len() - 1, |frame| press.on(frame));
        let misfit = |camera: &Variable| {
            let path = path(&columns.moves(camera));
            let misfit = |delay: usize| {
                let off = |sample: &Sample| {
                    (path[sample.frame.saturating_sub(delay)] - f64::from(sample.scrolled)).abs()
                };
                self.samples.iter().map(off).fold(0.0, f64::max)
            };
            (0..=Marker::EXPOSURE).map(misfit).fold(f64::MAX, f64::min)
        };
        let pages = [256, console.hardware.screen.1.into()];
        let readings = |window: Variable| {
            let scales = [(1, pages[0]), (1, pages[1]), (position.units, pages[0])];
            [-1, 1].map(|sign| {
                scales.map(|(units, page)| Variable {
                    sign,
                    units,
                    page,
                    ..window.clone()
                })
            })
        };
        let cameras = columns
            .windows(2, &console.hardware)
            .into_iter()
            .flat_map(readings)
            .flatten();
        let fitted = cameras
            .map(|camera| (misfit(&camera), camera))
            .filter(|(misfit, _)| *misfit < 1.0);
        // Its fraction is what the position lost while it stood still.
        fitted
            .max_by_key(|(_, camera)| camera.units)
            .map(|(_, camera)| camera)
    }
}
