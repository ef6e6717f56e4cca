//! A *session* is what every move's experiment starts from, and the findings that several need.

use super::effort::Effort;
use crate::explore::terrain::{self, Place, Terrain};
use crate::support::lanes;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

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
    movies: Mutex<Vec<(String, Probe)>>,
    deadline: AtomicU64,
    terrain: Terrain,
    // Each of these is first asked for by a move of its own, outside any lane.
    walk: OnceLock<Result<Going, Gap>>,
    run: OnceLock<Result<Option<Going>, Gap>>,
    repeats: OnceLock<Result<bool, Gap>>,
    air_jumps: OnceLock<Result<Option<u32>, Gap>>,
}

/// The part of a session that needs no model.
pub(crate) struct Surroundings {
    home: Probe,
    standing: Leap,
    terrain: Terrain,
}

impl Surroundings {
    pub(crate) fn explore(home: &Probe) -> Result<Surroundings, Gap> {
        let home = ground::find_variables(home).by_ram();
        let standing = Leap::new(&home, Buttons::NONE, Until::Landing)
            .ok_or("the standing jump didn't repeat")?;
        let terrain = terrain::explore(&home, &standing, Effort::of(&home).exploring);
        Ok(Surroundings {
            home,
            standing,
            terrain,
        })
    }
}

impl Session<'_> {
    pub(super) fn new(
        exact: &Exact,
        Surroundings {
            home,
            standing,
            terrain,
        }: Surroundings,
    ) -> Session<'_> {
        Session {
            exact,
            standing,
            effort: Effort::of(&home),
            home,
            movies: Mutex::default(),
            deadline: AtomicU64::new(0),
            terrain,
            walk: OnceLock::new(),
            run: OnceLock::new(),
            repeats: OnceLock::new(),
            air_jumps: OnceLock::new(),
        }
    }

    /// Gives the next move its own budget.
    pub(super) fn begin_move(&self) {
        self.deadline.store(
            lanes::frames_run() + self.effort.each_move,
            Ordering::Relaxed,
        );
    }

    pub(super) fn has_frames(&self) -> Result<(), Gap> {
        if lanes::frames_run() < self.deadline.load(Ordering::Relaxed) {
            Ok(())
        } else {
            Err("the budget of frames ran out")
        }
    }

    /// Keeps the way to `probe` as a movie. A movie can't replay a write to RAM, so such a probe makes none.
    pub(super) fn film(&self, name: &str, probe: &Probe) {
        if !probe.meddled && !probe.console.was_moved() {
            self.movies().push((name.into(), probe.clone()));
        }
    }

    pub(super) fn movies(&self) -> MutexGuard<'_, Vec<(String, Probe)>> {
        self.movies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn movie(&self, name: &str) -> Option<Probe> {
        Some(
            self.movies()
                .iter()
                .find(|movie| movie.0 == name)?
                .1
                .clone(),
        )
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
        &self.terrain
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
