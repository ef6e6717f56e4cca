//! A *session* is what every move's experiment starts from, and the findings that several need.

use super::effort::Effort;
use crate::explore::terrain::{self, Place, Terrain};
use std::cell::{Cell, OnceCell, RefCell};

use super::exact::Exact;
use super::ground::{self, Going};
use super::{Gap, air_jumps, landing};
use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::observe::probe::Probe;

pub(super) struct Session<'a> {
    pub exact: &'a Exact,
    /// At the safe state, with the variables of both axes.
    pub home: Probe,
    /// The highest jump from there.
    pub standing: Leap,
    pub effort: Effort,
    pub movies: RefCell<Vec<(String, Probe)>>,
    deadline: Cell<u64>,
    terrain: OnceCell<Terrain>,

    walk: OnceCell<Result<Going, Gap>>,
    run: OnceCell<Result<Option<Going>, Gap>>,
    repeats: OnceCell<Result<bool, Gap>>,
    air_jumps: OnceCell<Result<Option<u32>, Gap>>,
}

impl Session<'_> {
    pub(super) fn new(exact: &Exact) -> Result<Session<'_>, Gap> {
        let home = ground::find_variables(&exact.holds.home).by_ram();
        Ok(Session {
            exact,
            standing: Leap::new(&home, Buttons::NONE, Until::Landing)
                .ok_or("the standing jump didn't repeat")?,
            effort: Effort::of(&home),
            home,
            movies: RefCell::default(),
            deadline: Cell::default(),
            terrain: OnceCell::new(),

            walk: OnceCell::new(),
            run: OnceCell::new(),
            repeats: OnceCell::new(),
            air_jumps: OnceCell::new(),
        })
    }

    /// Gives the next move its own budget.
    pub(super) fn begin_move(&self) {
        self.deadline
            .set(self.home.console.frames_run() + self.effort.each_move);
    }

    pub(super) fn has_frames(&self) -> Result<(), Gap> {
        if self.home.console.frames_run() < self.deadline.get() {
            Ok(())
        } else {
            Err("the budget of frames ran out")
        }
    }

    /// Keeps the way to `probe` as a movie. A movie can't replay a write to RAM, so such a probe makes none.
    pub(super) fn film(&self, name: &str, probe: &Probe) {
        if !probe.meddled && !probe.console.was_moved() {
            self.movies.borrow_mut().push((name.into(), probe.clone()));
        }
    }

    /// Ticks between a change of the pad and the game's seeing it.
    pub(super) fn input_lag(&self) -> usize {
        self.exact
            .modelled
            .model
            .as_ref()
            .map_or(0, |model| model.input_lag as usize)
    }

    pub(super) fn in_frames(&self, ticks: u32) -> u32 {
        (f64::from(ticks) / self.home.subject.clock.ticks_per_frame()).round() as u32
    }

    pub(super) fn terrain(&self) -> &Terrain {
        self.terrain
            .get_or_init(|| terrain::explore(&self.home, &self.standing, self.effort.exploring))
    }

    /// The terrain, for a move that only a height in RAM can show.
    pub(super) fn level(&self) -> Result<&Terrain, Gap> {
        match self.home.subject.has_y() {
            true => Ok(self.terrain()),
            false => Err("the player's position wasn't found in RAM"),
        }
    }

    /// The safe state, and then other places where the standing jump is as high. Those at a walk's end come last,
    /// since a wall may give a jump of its own.
    pub(super) fn stances(&self) -> impl Iterator<Item = &Probe> {
        let terrain = self.terrain();
        let is_alike = |place: &&Place| (place.jump.peak() - self.standing.peak()).abs() <= 1;
        let mut others: Vec<&Probe> = terrain
            .places
            .iter()
            .skip(1)
            .filter(is_alike)
            .map(|place| &place.probe)
            .collect();
        others.sort_by_key(|probe| terrain.is_by_a_wall(probe.now()));
        std::iter::once(&self.home)
            .chain(others)
            .take(self.effort.tries)
    }

    pub(super) fn walk(&self) -> Result<&Going, Gap> {
        self.walk
            .get_or_init(|| ground::walk(self, self.terrain()))
            .as_ref()
            .map_err(|&gap| gap)
    }

    /// `None` if no button makes the player faster.
    pub(super) fn run(&self) -> Result<Option<&Going>, Gap> {
        self.run
            .get_or_init(|| ground::run(self, self.terrain(), self.walk()?))
            .as_ref()
            .map(Option::as_ref)
            .map_err(|&gap| gap)
    }

    /// Whether a held button jumps again.
    pub(super) fn repeats(&self) -> Result<bool, Gap> {
        *self.repeats.get_or_init(|| landing::repeats(self))
    }

    /// `None` for no limit.
    pub(super) fn air_jumps(&self) -> Result<Option<u32>, Gap> {
        *self.air_jumps.get_or_init(|| air_jumps::confirmed(self))
    }
}
