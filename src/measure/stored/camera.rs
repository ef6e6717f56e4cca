//! The variables of x in a game that scrolls: whether x is a place in the world or on the screen, its byte of screens, and
//! the camera.

use super::Session;
use super::play::ram;
use super::state::{only, written};
use crate::explore::walk::Walk;
use crate::machine::{Address, Buttons};
use crate::measure::CANNOT_WALK;
use crate::model;
use crate::observe::probe::Probe;
use crate::observe::ram::PROOF_TICKS;
use crate::observe::ram::{Axis, Variable};

/// A scroll is watched for this many pixels, which is more than a camera that follows the player lags by in a tick.
const WATCHED_PIXELS: i32 = 8;
/// A write moves the camera by this many pixels, which is too few to put the player in a wall.
const NUDGE: u8 = 3;

pub(super) fn variables_of_x(session: &Session) -> Vec<model::Variable> {
    let (mut x, system) = (
        session.home.subject.x.clone(),
        session.home.console.hardware.system,
    );
    let Some(position) = x.position.as_mut().filter(|_| x.camera.is_none()) else {
        return x.describe(Axis::X, system);
    };
    // Where nothing steers, the scroll moves just as a place in the world would, and no experiment tells them apart.
    if session.walk().err() == Some(CANNOT_WALK) && may_scroll(&session.home, position) {
        return Vec::new();
    }
    let is_one_screen_wide =
        256i64.pow(position.bytes.len() as u32 - 1) == i64::from(position.units);
    let mut walks: Vec<&Walk> = session.terrain().walks.iter().collect();
    walks.sort_by_key(|walk| std::cmp::Reverse(walk.free));
    let scrolled = walks
        .iter()
        .filter(|walk| scroll(&walk.probe) != scroll(&walk.from));
    let is_on_screen = match scrolled
        .take(session.effort.tries)
        .find_map(|walk| Scrolling::of(walk))
    {
        Some(scrolling) if scrolling.follows(position) => {
            if is_one_screen_wide && let Some(screens) = scrolling.carry_of(position.bytes[0]) {
                position.bytes.insert(0, screens);
            }
            false
        }
        Some(scrolling) => {
            x.camera = scrolling.camera();
            is_one_screen_wide || x.camera.is_some()
        }
        None => is_one_screen_wide && walks.iter().any(|walk| walk.probe.was_carried),
    };
    let mut variables = x.describe(Axis::X, system);
    if is_on_screen {
        variables[0].name = "x_on_screen".into();
    }
    variables
}

fn scroll(probe: &Probe) -> Option<u8> {
    Some(probe.console.frame().scroll[probe.subject.band]?.x)
}

/// Whether a write to `position` moves the screen, or the console doesn't show whether it does.
fn may_scroll(home: &Probe, position: &Variable) -> bool {
    let [untouched, written] = [0, NUDGE].map(|pixels| {
        let mut probe = home.mark();
        probe.add(position, pixels.into());
        probe.hold(Buttons::NONE, PROOF_TICKS);
        scroll(&probe)
    });
    untouched.is_none() || written != untouched
}

/// A walk during which the screen has moved by `WATCHED_PIXELS`.
struct Scrolling<'a> {
    walk: &'a Walk,
    before: Probe,
    now: Probe,
}

impl Scrolling<'_> {
    fn of(walk: &Walk) -> Option<Scrolling<'_>> {
        let (mut before, mut now) = (walk.from.mark(), walk.from.mark());
        while now.ticks() < walk.free {
            now.tick(walk.buttons());
            let scrolled = i32::from(scroll(&now)?.wrapping_sub(scroll(&before)?) as i8);
            if scrolled * walk.heading.sign() as i32 <= 0 {
                before = now.mark();
            } else if scrolled.abs() >= WATCHED_PIXELS {
                return Some(Scrolling {
                    walk,
                    before,
                    now: now.mark(),
                });
            }
        }
        None
    }

    fn later(&self, mut probe: Probe) -> Probe {
        probe.hold(self.walk.buttons(), PROOF_TICKS);
        probe
    }

    /// Whether this is a place in the world: it moves as the screen does, and the screen follows a write to it.
    fn follows(&self, position: &Variable) -> bool {
        let [from, to] = [&self.before, &self.now].map(|probe| position.raw(&probe.console));
        let step_back = -self.walk.heading.sign() * f64::from(WATCHED_PIXELS);
        let mut moved = self.now.mark();
        moved.add(position, step_back);
        2.0 * position.between(from, to).abs() > step_back.abs()
            && scroll(&self.later(moved)) != scroll(&self.later(self.now.mark()))
    }

    /// A byte of pixels whose write moves the screen by as much, with the byte of screens that it carries into.
    fn camera(&self) -> Option<Variable> {
        let nudged = scroll(&self.later(self.now.mark()))?.wrapping_add(NUDGE);
        let moves_the_screen = |&(address, was): &(Address, u8)| {
            let value = self.now.console.peek(address);
            let gain = f64::from(value.wrapping_sub(was) as i8) * self.walk.heading.sign();
            let about = f64::from(WATCHED_PIXELS / 2)..=f64::from(WATCHED_PIXELS * 2);
            about.contains(&gain)
                && scroll(&self.later(written(&self.now, address, value.wrapping_add(NUDGE))))
                    == Some(nudged)
        };
        let (pixels, _) = only(ram(&self.before).into_iter().filter(moves_the_screen))?;
        Some(Variable {
            bytes: vec![self.carry_of(pixels)?, pixels],
            ..Variable::byte(pixels, 1)
        })
    }

    /// The byte that changes by one as a byte of pixels wraps round, and whose write shows another place.
    fn carry_of(&self, pixels: Address) -> Option<Address> {
        let sign = self.walk.heading.sign() as i8;
        // The write puts the player somewhere else, where a wall may stand in the way, but seldom a tall one.
        let lifts = [0.0, self.now.subject.peak.into()];
        let (before, wrapped) = lifts
            .into_iter()
            .find_map(|lift| self.wrapping(pixels, lift))?;
        let usual = self.later(self.now.mark());
        let takes_the_carry = |&(address, was): &(Address, u8)| {
            let is_steady = [&self.before, &usual]
                .iter()
                .all(|probe| probe.console.peek(address) == was);
            if !is_steady || wrapped.console.peek(address) != was.wrapping_add_signed(sign) {
                return false;
            }
            let moved = self.later(written(&self.now, address, was.wrapping_add(1)));
            moved.console.peek(address) != was && moved.console.picture() != usual.console.picture()
        };
        Some(only(before.into_iter().filter(takes_the_carry))?.0)
    }

    /// RAM just before the byte wraps round, and the probe just after. The byte is first set to the end of its range.
    fn wrapping(&self, pixels: Address, lift: f64) -> Option<(Vec<(Address, u8)>, Probe)> {
        let brink = if self.walk.heading.sign() > 0.0 {
            u8::MAX
        } else {
            0
        };
        let mut probe = written(&self.now, pixels, brink);
        probe.add(self.now.subject.y.position.as_ref()?, lift);
        for _ in 0..PROOF_TICKS {
            let before = ram(&probe);
            probe.tick(self.walk.buttons());
            probe.finish_tick();
            if probe.console.peek(pixels).abs_diff(brink) > u8::MAX / 2 {
                return Some((before, probe));
            }
        }
        None
    }
}
