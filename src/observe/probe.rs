//! A *pawn* is the player under our control, a tick at a time, with a log of where it has been.

use super::metronome::Metronome;
use crate::machine::{Buttons, Console, Frame};
use crate::measure::exact::Rig;
use crate::measure::trials::{Player, Ruler};
use crate::model::arcs::MIN_RISE;
use crate::observe::ram::Variable;
use crate::observe::sprites::tracks::Tracker;

/// A game that goes this many frames without a tick is loading something.
const LONGEST_TICK: usize = 8;
/// Nothing runs or falls this far in a tick. A change of room or a new life does.
const LONGEST_STEP: f64 = 16.5;
/// Sightings that the ruler needs, to place a new pose.
const SIGHTINGS_KEPT: usize = 6;
/// A slow apex stays within a pixel for nearly this many ticks.
const REST_TICKS: usize = 12;
/// The longest fall and skid that is waited for.
const LONGEST_SETTLING: usize = 180;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heading {
    Right,
    Left,
}

pub(crate) const HEADINGS: [Heading; 2] = [Heading::Right, Heading::Left];

impl Heading {
    pub(crate) fn button(self) -> Buttons {
        if self == Heading::Right { Buttons::RIGHT } else { Buttons::LEFT }
    }

    pub(crate) fn sign(self) -> f64 {
        if self == Heading::Right { 1.0 } else { -1.0 }
    }

    pub(crate) fn reversed(self) -> Heading {
        if self == Heading::Right { Heading::Left } else { Heading::Right }
    }
}

/// The means to follow the player: variables where RAM gave them, and otherwise sprites.
pub(crate) struct Senses<'a> {
    pub rig: &'a Rig,
    pub player: &'a Player,
    pub button: Buttons,
    /// The press that gives the highest standing jump.
    pub hold: usize,
    pub x: Option<Variable>,
    pub x_speed: Option<Variable>,
    pub metronome: Metronome,
}

impl<'a> Senses<'a> {
    pub(crate) fn new(rig: &'a Rig, player: &'a Player, hold: usize) -> Senses<'a> {
        let metronome = Metronome::new(&rig.run.console, rig.clock, rig.button.and(Buttons::RIGHT));
        Senses { rig, player, button: rig.button, hold, x: None, x_speed: None, metronome }
    }

    pub(crate) fn has_y(&self) -> bool {
        self.rig.variables.position.is_some()
    }

    /// Paces are exact, not rounded to whole pixels.
    pub(crate) fn has_fine_pace(&self) -> bool {
        self.x_speed.is_some() || self.x.as_ref().is_some_and(|x| x.units > 1)
    }

    /// A smaller change of height may be a sinking fraction or a pose.
    pub(crate) fn y_slack(&self) -> f64 {
        if self.has_y() { 1.5 } else { f64::from(MIN_RISE) }
    }
}

/// The player after a tick, in pixels right of and above the safe state.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sample {
    pub x: f64,
    pub y: f64,
    /// The speed variable, or else the tick's move.
    pub pace: f64,
    /// The vertical speed variable.
    pub climb: Option<f64>,
    /// Frames since power-on.
    pub age: usize,
}

#[derive(Clone)]
pub(crate) struct Pawn<'a> {
    pub senses: &'a Senses<'a>,
    pub console: Console,
    /// The first is the state at the last `mark`, so an index counts ticks.
    pub log: Vec<Sample>,
    /// Since the mark, the game has stalled or the player has been moved at a stroke.
    pub lost: bool,
    pub meddled: bool,
    eyes: Option<(Tracker, Ruler)>,
    buttons: Buttons,
    curled: bool,
}

impl<'a> Pawn<'a> {
    pub(crate) fn new(senses: &'a Senses<'a>) -> Pawn<'a> {
        let (console, player) = (senses.rig.run.console.clone(), senses.player);
        let eyes = (senses.x.is_none() || !senses.has_y()).then(|| (player.tracker.clone(), player.ruler.clone()));
        let climb = senses.rig.variables.speed.as_ref().map(|speed| speed.signed(&console));
        let log = vec![Sample { climb, age: console.age(), ..Sample::default() }];
        Pawn { senses, console, log, lost: false, meddled: false, eyes, buttons: Buttons::NONE, curled: false }
    }

    pub(crate) fn now(&self) -> Sample {
        self.log[self.ticks()]
    }

    /// Since the mark.
    pub(crate) fn ticks(&self) -> usize {
        self.log.len() - 1
    }

    /// A fork whose log starts here.
    pub(crate) fn mark(&self) -> Pawn<'a> {
        let (console, eyes) = (self.console.clone(), self.eyes.clone());
        Pawn { console, eyes, log: vec![self.now()], lost: false, ..*self }
    }

    /// The middle of the sprites on screen, where they are followed.
    pub(crate) fn screen_x(&self) -> Option<f64> {
        let seen = self.eyes.as_ref()?.0.tracks[0].last_seen();
        Some(f64::from(seen.x() - seen.camera.0))
    }

    pub(crate) fn hold(&mut self, buttons: Buttons, ticks: usize) {
        (0..ticks).for_each(|_| _ = self.tick(buttons));
    }

    pub(crate) fn tick(&mut self, buttons: Buttons) -> Sample {
        let (senses, before) = (self.senses, self.now());
        let (x, y) = (senses.x.as_ref(), senses.rig.variables.position.as_ref());
        let raws = |console: &Console| [x, y].map(|variable| variable.map_or(0, |variable| variable.raw(console)));
        let from = raws(&self.console);
        let scrolled = self.run_tick(buttons);
        let to = raws(&self.console);
        let speed = senses.x_speed.as_ref().map(|speed| speed.signed(&self.console));
        let climb = senses.rig.variables.speed.as_ref().map(|speed| speed.signed(&self.console));
        let (seen_x, seen_y) = self.look().unwrap_or((before.x, before.y));

        let mut moved = x.map_or(seen_x - before.x, |x| x.between(from[0], to[0]));
        // Where x is a place on the screen, it stands still while the camera moves.
        let heading = HEADINGS.into_iter().find(|heading| buttons.and(heading.button()) == buttons);
        let carried = speed.or(heading.map(|heading| heading.sign() * scrolled.abs())).unwrap_or(0.0);
        if x.is_some() && moved.abs() < 1.0 && carried.abs() >= 1.0 && carried * scrolled > 0.0 {
            moved = carried;
        }
        let rose = match y {
            Some(y) => y.between(from[1], to[1]) + self.uncurl(before.climb.zip(climb)),
            None => seen_y - before.y,
        };
        self.lost |= moved.abs().max(rose.abs()) > LONGEST_STEP;
        let (pace, age) = (speed.unwrap_or(moved), self.console.age());
        self.log.push(Sample { x: before.x + moved, y: before.y + rose, pace, climb, age });
        self.now()
    }

    /// Runs frames through the next tick, and returns how far the camera moved right.
    fn run_tick(&mut self, buttons: Buttons) -> f64 {
        let rect = self.senses.player.rect();
        let band = Frame::band_at((rect.top + rect.bottom) / 2);
        let scroll = self.console.frame().scroll[band];
        self.lost |= !(0..LONGEST_TICK).any(|_| {
            // A press that began on a skipped frame could be missed.
            let skips = self.senses.metronome.skips_next(&self.console);
            let frame = self.console.step(if skips { self.buttons } else { buttons });
            if let Some((tracker, _)) = &mut self.eyes {
                tracker.watch(frame);
            }
            frame.polled && !skips
        });
        self.buttons = buttons;
        self.console.frame().scroll[band].zip(scroll).map_or(0.0, |(now, before)| now.since(before).0.into())
    }

    /// Where the sprites are, which is a frame behind the game's logic.
    fn look(&mut self) -> Option<(f64, f64)> {
        let (tracker, ruler) = self.eyes.as_mut()?;
        let track = &mut tracker.tracks[0];
        let seen = track.sightings.last()?.as_ref()?.x() - track.rest.x();
        track.sightings.drain(..track.sightings.len().saturating_sub(SIGHTINGS_KEPT));
        let height = if self.senses.has_y() { 0 } else { ruler.measure(track).pop()?? };
        Some((seen.into(), height.into()))
    }

    /// Undoes the shift of the stored position as a body curls up for a jump, and uncurls on landing.
    fn uncurl(&mut self, climbs: Option<(f64, f64)>) -> f64 {
        let (curl, Some((before, after))) = (f64::from(self.senses.rig.variables.curl), climbs) else { return 0.0 };
        let changes = if self.curled { before < 0.0 && after == 0.0 } else { after > 0.0 };
        self.curled ^= changes;
        f64::from(u8::from(changes)) * if self.curled { curl } else { -curl }
    }

    /// Lets go of the pad until the player is still. The fork's log starts there.
    pub(crate) fn at_rest(&self) -> Option<Pawn<'a>> {
        let mut pawn = self.mark();
        let slack = pawn.senses.y_slack();
        while pawn.ticks() < LONGEST_SETTLING {
            let now = pawn.tick(Buttons::NONE);
            let near = |then: &Sample| (then.x - now.x).abs() < slack && (then.y - now.y).abs() < slack;
            if now.pace == 0.0 && pawn.log.iter().rev().take_while(|then| near(then)).count() > REST_TICKS {
                return Some(pawn.mark());
            }
        }
        None
    }

    /// Writes to RAM. The log doesn't show it until the next tick, and then only by its effect.
    pub(crate) fn add(&mut self, variable: &Variable, pixels: f64) {
        variable.add(&mut self.console, pixels);
        self.meddled = true;
    }

    /// `None` if there is no variable to write.
    pub(crate) fn set_pace(&mut self, pace: f64) -> Option<()> {
        let speed = self.senses.x_speed.as_ref()?;
        self.add(speed, pace - speed.signed(&self.console));
        self.log.last_mut()?.pace = pace;
        Some(())
    }
}
