//! A *probe* is the player under our control. It steps a game, forks, writes variables, and keeps a log.

mod set_speed;
mod writes;

use super::log::{HEADINGS, Log, Tick};
use std::sync::Arc;

use super::player::Player;
use super::ram::{Axis, Coordinate};
use super::sprites::Sight;
use super::stage::Stage;
use crate::machine::{Buttons, Console, Frame, Rect};
use crate::model::Clock;
use crate::model::arcs::{Heights, JumpArc};

/// The ticks for which an experiment waits for a fall, a skid or a climb to end. That is three seconds in most games.
pub(crate) const PATIENCE: usize = 180;
/// A game that goes this many frames without a tick is loading something.
pub(super) const LONGEST_TICK: usize = 8;
/// Nothing runs or falls this far in a tick. A change of room or a new life does.
pub(crate) const LONGEST_STEP: f64 = 16.5;

/// What is known of the player so far. Where RAM has given no position, a probe follows the sprites.
#[derive(Clone)]
pub(crate) struct Subject {
    pub button: Buttons,
    /// The standing jump with the button held throughout, as the sprites show it.
    pub held: JumpArc,
    /// Without a press the player keeps their height.
    pub stands: bool,
    /// On screen, at the safe state.
    pub body: Rect,
    /// A later press gives a jump too. It doesn't where the player is falling, or about to be hit.
    pub can_wait: bool,
    /// A move of more pixels in a tick is a change of room or a new life.
    pub longest_step: f64,
    /// The press that gives the highest standing jump, in ticks.
    pub hold: usize,
    /// That jump's height.
    pub peak: i32,
    pub x: Coordinate,
    pub y: Coordinate,
    /// The stored y drops by this much in the air while the feet stay, as when a body curls up.
    pub curl: i32,
    /// As it runs from the safe state.
    pub clock: Clock,
    /// Some ticks overrun their frame, so each is followed to its end before it is read.
    pub lags: bool,
    /// The offset of the instruction that marks a tick.
    pub landmark: Option<u32>,
    /// Where the machine can't tell which frames the clock skips, they are counted from this age.
    pub counted_from: Option<usize>,
    /// The band of the screen whose scroll is the playfield's.
    pub band: usize,
}

impl Subject {
    pub(super) fn along(&mut self, axis: Axis) -> &mut Coordinate {
        if axis == Axis::Y {
            &mut self.y
        } else {
            &mut self.x
        }
    }

    pub(crate) fn coordinate(&self, axis: Axis) -> &Coordinate {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }

    pub(crate) fn has_y(&self) -> bool {
        self.y.position.is_some()
    }

    /// Paces are exact, not rounded to whole pixels.
    pub(crate) fn has_fine_pace(&self) -> bool {
        self.x.speed.is_some() || self.x.is_fine()
    }
}

/// The player under our control. A clone goes on alone.
///
/// For example, to see a fall with no floor: `mark` a fork, `hold` the jump button, `tether` the height, and `hold`
/// nothing. Its `log` then has the fall, and the original is as it was.
#[derive(Clone)]
pub(crate) struct Probe {
    pub subject: Arc<Subject>,
    pub console: Console,
    /// Since the last `mark`.
    pub log: Log,
    /// Since the mark, the game has stalled or the player has been moved at a stroke.
    pub lost: bool,
    /// At some time the camera has moved in place of x, which is then only a place on the screen.
    pub was_carried: bool,
    /// It was lost before the mark, so its x and y may count from somewhere else.
    pub strayed: bool,
    /// RAM has been written, so the console's history no longer leads here.
    pub meddled: bool,
    /// Held beside the jump button by `press`, such as a direction for a running jump.
    pub also: Buttons,
    pub sight: Option<Sight>,
    /// It keeps every sighting, for `seen_heights`.
    is_filming: bool,
    curled: bool,
    /// The next frame is known to begin a tick.
    is_between_ticks: bool,
    /// Across, then up: the least and the greatest place that the player is kept at.
    tethers: [Option<(f64, f64)>; 2],
}

impl Probe {
    /// Follows the player's sprites.
    pub(crate) fn new(stage: &Stage, player: &Player) -> Probe {
        let rect = player.rect();
        let subject = Subject {
            button: player.button,
            held: player.held.clone(),
            stands: player.standing,
            body: rect,
            can_wait: player.standing,
            longest_step: LONGEST_STEP.max(2.0 * f64::from(player.held.longest_step())),
            hold: player.held.plateau().0,
            peak: player.held.peak(),
            x: Coordinate::default(),
            y: Coordinate::default(),
            curl: 0,
            clock: Clock::default(),
            lags: false,
            landmark: None,
            counted_from: None,
            band: Frame::band_at((rect.top + rect.bottom) / 2),
        };
        Probe::of(subject, stage.console.clone(), Some(player.sight.clone()))
    }

    fn of(subject: Subject, console: Console, sight: Option<Sight>) -> Probe {
        let y = subject
            .y
            .position
            .as_ref()
            .map_or(0.0, |y| y.fraction(&console));
        let climb = subject.y.speed.as_ref().map(|speed| speed.signed(&console));
        let standing = Tick {
            y,
            climb,
            age: console.age(),
            ..Tick::default()
        };
        let log = Log::new(standing, subject.y.resolution());
        let (subject, also) = (Arc::new(subject), Buttons::NONE);
        Probe {
            subject,
            console,
            log,
            lost: false,
            was_carried: false,
            strayed: false,
            meddled: false,
            also,
            sight,
            is_filming: false,
            curled: false,
            is_between_ticks: false,
            tethers: [None; 2],
        }
    }

    /// A fork that knows more of the player, and counts from here.
    pub(crate) fn knowing(&self, learn: impl FnOnce(&mut Subject)) -> Probe {
        let mut subject = Subject::clone(&self.subject);
        learn(&mut subject);
        Probe::of(subject, self.console.clone(), self.sight.clone())
    }

    /// A fork whose log starts here.
    pub(crate) fn mark(&self) -> Probe {
        let (subject, console, sight) = (
            self.subject.clone(),
            self.console.clone(),
            self.sight.clone(),
        );
        let log = self.log.restarted(Tick {
            age: console.age(),
            ..self.now()
        });
        Probe {
            subject,
            console,
            sight,
            log,
            lost: false,
            strayed: self.strayed || self.lost,
            ..*self
        }
    }

    /// A fork that stops following the sprites if RAM gives both positions, and so runs faster.
    pub(crate) fn by_ram(&self) -> Probe {
        let mut probe = self.mark();
        probe
            .sight
            .take_if(|_| self.subject.has_y() && self.subject.x.position.is_some());
        probe
    }

    /// As `mark`, for an experiment that needs only heights, and so runs faster.
    pub(crate) fn vertical(&self) -> Probe {
        let mut probe = self.mark();
        probe.is_filming = true;
        probe.sight.take_if(|_| self.subject.has_y());
        probe
    }

    pub(crate) fn now(&self) -> Tick {
        self.log[self.ticks()]
    }

    /// Since the mark.
    pub(crate) fn ticks(&self) -> usize {
        self.log.len() - 1
    }

    /// Since the mark.
    pub(crate) fn frames(&self) -> usize {
        self.console.age() - self.log[0].age
    }

    /// The sprites' heights on each frame since the mark. The last frame's isn't on screen yet.
    pub(crate) fn seen_heights(&self) -> Heights {
        self.sight
            .as_ref()
            .map_or(Vec::new(), |sight| sight.heights(self.frames()))
    }

    /// The sprites' heights on each of the next `frames` frames, with the jump button down for the first `hold`.
    pub(crate) fn film(mut self, hold: usize, frames: usize) -> Heights {
        while self.frames() < frames {
            self.step(self.subject.button.when(self.frames() < hold));
        }
        self.seen_heights()
    }

    /// The height at which the sprites were last seen.
    pub(crate) fn seen_height(&self) -> i32 {
        self.seen_heights()
            .into_iter()
            .rev()
            .flatten()
            .next()
            .unwrap_or(0)
    }

    /// Runs a tick with the jump button down or up.
    pub(crate) fn press(&mut self, down: bool) -> Tick {
        self.tick(self.subject.button.when(down).and(self.also))
    }

    fn skips_next(&self) -> bool {
        self.subject
            .counted_from
            .is_some_and(|start| !self.subject.clock.ticks_on(self.console.age() - start))
    }

    /// Runs a frame, and says whether it began a tick. One that didn't, by lag or by the game's clock, is part of the last.
    pub(crate) fn step(&mut self, buttons: Buttons) -> bool {
        let (subject, before) = (&*self.subject, self.now());
        let from = [&subject.x, &subject.y].map(|coordinate| coordinate.raw(&self.console));
        let (skips, scroll) = (self.skips_next(), self.console.frame().scroll[subject.band]);
        let climb_before = subject
            .y
            .speed
            .as_ref()
            .map(|speed| speed.signed(&self.console));
        self.is_between_ticks = false;
        let frame = self.console.step(buttons);
        self.sight
            .iter_mut()
            .for_each(|sight| sight.tracker.watch(frame));
        let scrolled = frame.scroll[subject.band]
            .zip(scroll)
            .map_or(0.0, |(now, before)| now.since(before).0.into());
        let began = frame.ticked && !skips;

        let [pace, climb] =
            [&subject.x, &subject.y].map(|axis| Some(axis.speed.as_ref()?.signed(&self.console)));
        let mut moved = subject.x.moved(from[0], &self.console);
        // Where x is a place on the screen, it stands still while the camera moves.
        let heading = HEADINGS
            .into_iter()
            .find(|heading| buttons.has(heading.button()));
        let carried = pace
            .or(heading.map(|heading| heading.sign() * f64::abs(scrolled)))
            .unwrap_or(0.0);
        let on_screen = began && subject.x.position.is_some() && subject.x.camera.is_none();
        if on_screen && moved.abs() < 1.0 && carried.abs() >= 1.0 && carried * scrolled > 0.0 {
            moved = carried;
            self.was_carried = true;
        }
        let mut rose = subject.y.moved(from[1], &self.console);
        let (was, is) = climb_before.zip(climb).unwrap_or_default();
        let changes_pose = if self.curled {
            was < 0.0 && is == 0.0
        } else {
            is > 0.0
        };
        if changes_pose {
            rose += f64::from(if self.curled {
                -subject.curl
            } else {
                subject.curl
            });
            self.curled = !self.curled;
        }
        self.lost |= moved.abs().max(rose.abs()) > subject.longest_step;

        if began {
            self.log.push(Tick {
                pace: 0.0,
                climb_before,
                buttons,
                age: self.console.age(),
                ..before
            });
        }
        let now = self.log.last_mut().expect("a log has a start");
        (now.x, now.y, now.pace, now.climb) = (
            now.x + moved,
            now.y + rose,
            pace.unwrap_or(now.pace + moved),
            climb,
        );
        began
    }

    /// Runs frames through the next tick.
    pub(crate) fn tick(&mut self, buttons: Buttons) -> Tick {
        let before = self.now();
        self.pull();
        // A press that began on a frame with no tick could be missed.
        if buttons != before.buttons {
            self.finish_tick();
        }
        let began = (0..LONGEST_TICK).any(|_| self.step(buttons));
        if began && self.subject.lags {
            self.finish_tick();
        } else if !began {
            self.lost = true;
            let stalled = Tick {
                buttons,
                age: self.console.age(),
                ..self.now()
            };
            self.log.push(stalled);
        }
        let (subject, now) = (
            &self.subject,
            self.log.last_mut().expect("a log has a start"),
        );
        if let Some((x, y)) = self
            .sight
            .as_mut()
            .and_then(|sight| sight.glance(!subject.has_y(), !self.is_filming))
        {
            if subject.x.position.is_none() {
                (now.x, now.pace) = (x, x - before.x);
            }
            now.y = if subject.has_y() { now.y } else { y };
            self.lost |=
                (now.x - before.x).abs().max((now.y - before.y).abs()) > subject.longest_step;
        }
        self.now()
    }

    pub(crate) fn hold(&mut self, buttons: Buttons, ticks: usize) {
        for _ in 0..ticks {
            self.tick(buttons);
        }
    }

    /// Runs any frames that are left before the next tick.
    pub(crate) fn finish_tick(&mut self) {
        let buttons = self.now().buttons;
        for _ in 0..LONGEST_TICK {
            if self.is_between_ticks || !self.skips_next() && self.console.ticks_next(buttons) {
                break;
            }
            self.step(buttons);
        }
        self.is_between_ticks = true;
    }

    /// The console as the next tick begins, and the frames that the tick lasts with these buttons down.
    pub(crate) fn next_tick(&self, buttons: Buttons) -> (Console, usize) {
        let mut probe = self.vertical();
        probe.finish_tick();
        let before = probe.console.clone();
        probe.tick(buttons);
        probe.finish_tick();
        let frames = probe.console.age() - before.age();
        (before, frames)
    }

    /// Holds `buttons` until the log `is_done`. `None` if the player is lost first, or [`PATIENCE`] runs out.
    pub(crate) fn hold_until(
        &mut self,
        buttons: Buttons,
        is_done: impl Fn(&Log) -> bool,
    ) -> Option<()> {
        for _ in 0..PATIENCE {
            self.tick(buttons);
            if self.lost {
                break;
            }
            if is_done(&self.log) {
                return Some(());
            }
        }
        None
    }

    /// Holds `buttons` until the player takes off, for at most `ticks`. It gives a fork from just before that tick.
    pub(crate) fn take_off(&mut self, buttons: Buttons, ticks: usize) -> Option<Probe> {
        (0..ticks).find_map(|_| {
            let before = self.mark();
            self.tick(buttons);
            self.log.takes_off(self.ticks()).then_some(before)
        })
    }

    /// Lets go of the pad until the player is still, in a new life or room if need be. The fork's log starts there.
    pub(crate) fn at_rest(&self) -> Option<Probe> {
        let mut probe = self.mark();
        while probe.ticks() < PATIENCE {
            probe.tick(Buttons::NONE);
            if probe.log.ends_at_rest() {
                return Some(probe.mark());
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::fake::{self, RAM_START};
    use crate::observe::ram::Variable;

    /// Height, speed and a count of frames. It lags on every third frame, and curls up by 5 px in the air.
    fn logic([y, speed, frame, ..]: &mut [u8; 16], buttons: Buttons) -> bool {
        *frame += 1;
        match (*frame % 3, *y, *speed as i8) {
            (0, ..) => return false,
            (_, 0, 0) if buttons.has(Buttons::A) => (*y, *speed) = (251, 3),
            (_, 0, 0) => {}
            (_, 254, -3) => (*y, *speed) = (0, 0),
            _ => (*y, *speed) = (y.wrapping_add(*speed), speed.wrapping_sub(1)),
        }
        true
    }

    fn probe() -> Probe {
        let console = fake::power_on(logic);
        let [position, speed] = [0, 1].map(|at| Some(Variable::byte(RAM_START + at, 1)));
        let subject = Subject {
            button: Buttons::A,
            held: JumpArc {
                heights: vec![Some(0)],
                takeoff: 0,
            },
            stands: true,
            body: Rect {
                left: 0,
                top: 0,
                right: 1,
                bottom: 1,
            },
            can_wait: true,
            longest_step: LONGEST_STEP,
            peak: 6,
            hold: 1,
            x: Coordinate::default(),
            y: Coordinate {
                position,
                speed,
                camera: None,
            },
            curl: 5,
            clock: Clock::default(),
            lags: false,
            landmark: None,
            counted_from: None,
            band: 0,
        };
        Probe::of(subject, console, None)
    }

    fn heights(probe: &Probe) -> Vec<f64> {
        probe.log.iter().map(|tick| tick.y).collect()
    }

    #[test]
    fn the_log_has_a_line_for_each_tick_and_follows_the_feet_through_a_curl() {
        let mut probe = probe();
        probe.hold(Buttons::A, 8);
        assert_eq!(
            heights(&probe),
            [0.0, 0.0, 3.0, 5.0, 6.0, 6.0, 5.0, 3.0, 0.0]
        );
        assert_eq!(probe.log[8].age, 11);
    }

    #[test]
    fn a_fork_and_its_writes_leave_the_original_alone_on_one_global_machine() {
        let mut probe = probe();
        probe.hold(Buttons::A, 2);
        let mut fork = probe.mark();
        fork.set_speed(Axis::Y, 9.0).unwrap();
        assert_eq!(
            (fork.tick(Buttons::A).y, probe.tick(Buttons::A).y),
            (12.0, 5.0)
        );
        assert_eq!((fork.meddled, probe.meddled), (true, false));
    }
}
