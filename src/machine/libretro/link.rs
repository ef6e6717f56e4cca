//! A game's cores, one for each thread that runs it, and the frames that they have already run.
//!
//! Experiments often play the same input from the same state, in about a third of their frames. So the link remembers
//! each [`Moment`] that a [`Step`] led to, and answers from memory the next time. Saving a state costs about as much as
//! running a frame, so only some moments are saved. A core gets back to any other by replaying a few steps.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::changes::{Changes, Ram};
use super::saved::{Difference, Saved};
use super::sprites::Table;
use super::wire::{Pixels, Ran, Run, Step};
use crate::support::lanes;

/// The most steps to replay. Fewer would mean more saved states, most of which are never loaded.
const MOST_STEPS_FROM_A_SAVE: usize = 32;
/// The same for a moment that a state is waiting at, which is likelier to be wanted again.
const MOST_STEPS_FOR_A_FORK: usize = 4;
/// Everything is forgotten once it takes this many bytes.
const MOST_MEMORY: usize = 128 << 20;
const DAMAGED: &str = "it damaged its own process";

/// A core with the game loaded. Errors, here and below, are clauses about the core.
pub(super) trait Remote: Send {
    fn run(&mut self, run: Run) -> Result<Ran, String>;
    /// How its state differs from the last that it saved or loaded.
    fn save(&mut self) -> Result<Difference, String>;
}

/// A core, and the first frame that it ran.
pub(super) type Started = (Box<dyn Remote>, Ran);
/// Starts another core.
pub(super) type Start = Box<dyn Fn() -> Result<Started, String> + Send + Sync>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How a core gets to a moment.
#[derive(Clone)]
enum Way {
    Load(Saved),
    Play(Arc<Moment>, Step),
}

/// The game at the end of a frame.
pub(super) struct Moment {
    number: u64,
    way: Mutex<Way>,
    /// Each state at this moment holds a clone.
    pub waiting: Arc<()>,
    /// What its frame did to each region of RAM.
    pub changes: Vec<Changes>,
    pub table: Option<Table>,
}

impl Moment {
    fn new(way: Way, changes: Vec<Changes>, table: Option<Table>) -> Arc<Moment> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Arc::new(Moment {
            number: COUNT.fetch_add(1, Ordering::Relaxed),
            way: Mutex::new(way),
            waiting: Arc::default(),
            changes,
            table,
        })
    }

    fn steps_from_a_save(&self) -> usize {
        match &*locked(&self.way) {
            Way::Play(before, _) => before.steps_from_a_save() + 1,
            Way::Load(_) => 0,
        }
    }

    fn is_waited_at(&self) -> bool {
        Arc::strong_count(&self.waiting) > 1
    }

    /// The memory that it takes, in bytes.
    fn size(&self) -> usize {
        let sprites = self.table.iter().map(|table| size_of_val(&*table.sprites));
        let changes = self.changes.iter().map(Changes::size);
        size_of::<Moment>() + sprites.chain(changes).sum::<usize>()
    }
}

/// What is wanted of a frame.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub video: bool,
    /// A core must run it, and save the very state that a fork is made of.
    pub emulation: bool,
}

pub(super) struct Link {
    start: Start,
    /// By the number of the thread. Each is started when it is first needed.
    runners: [Mutex<Option<Runner>>; lanes::MOST_THREADS],
    known: Mutex<FxHashMap<(u64, Step), Arc<Moment>>>,
    /// Bytes taken since `known` was last emptied.
    memory: AtomicUsize,
    /// How a core failed. From then on, frames change nothing.
    pub fault: OnceLock<String>,
}

impl Link {
    /// Also gives the first frame's moment and RAM.
    pub(super) fn new(first: Started, start: Start) -> Result<(Link, Arc<Moment>, Ram), String> {
        let runner = Runner::new(first)?;
        let (moment, ram) = (runner.current.clone(), runner.ram.clone());
        let link = Link {
            start,
            runners: Default::default(),
            known: Mutex::default(),
            memory: AtomicUsize::new(0),
            fault: OnceLock::new(),
        };
        *locked(&link.runners[lanes::thread()]) = Some(runner);
        Ok((link, moment, ram))
    }

    /// Where `step` leads. `ram` is that of `from`, with the step's writes. `None` once a core has failed.
    pub(super) fn follow(
        &self,
        from: &Arc<Moment>,
        step: Step,
        ram: &Ram,
        wanted: Wanted,
    ) -> Option<(Arc<Moment>, Option<Pixels>)> {
        if self.fault.get().is_some() {
            return None;
        }
        let outcome = self.recall_or_run(from, step, ram, wanted);
        outcome.map_err(|fault| self.fault.set(fault)).ok()
    }

    fn recall_or_run(
        &self,
        from: &Arc<Moment>,
        step: Step,
        ram: &Ram,
        wanted: Wanted,
    ) -> Result<(Arc<Moment>, Option<Pixels>), String> {
        if self.memory.load(Ordering::Relaxed) > MOST_MEMORY {
            self.memory.store(0, Ordering::Relaxed);
            locked(&self.known).clear();
        }
        let key = (from.number, step);
        let known = locked(&self.known)
            .get(&key)
            .filter(|_| !wanted.emulation)
            .cloned();
        if let Some(known) = known.as_ref().filter(|_| !wanted.video) {
            return Ok((known.clone(), None));
        }

        let mut runner = locked(&self.runners[lanes::thread()]);
        let runner = match &mut *runner {
            Some(runner) => runner,
            none => none.insert(Runner::new((self.start)()?)?),
        };
        let ran = runner.run(from, &key.1, wanted)?;
        runner.current = known.unwrap_or_else(|| {
            let regions = ram.iter().zip(&runner.ram);
            let changes = regions.map(|(before, now)| Changes::between(before, now));
            let moment = Moment::new(
                Way::Play(from.clone(), key.1.clone()),
                changes.collect(),
                ran.table,
            );
            runner.memory += moment.size();
            locked(&self.known)
                .entry(key)
                .or_insert_with(|| moment.clone());
            moment
        });
        self.memory
            .fetch_add(std::mem::take(&mut runner.memory), Ordering::Relaxed);
        Ok((runner.current.clone(), ran.pixels))
    }
}

/// One core, and what it holds.
struct Runner {
    remote: Box<dyn Remote>,
    /// The moment that it is at.
    current: Arc<Moment>,
    ram: Ram,
    /// The last state that it saved or loaded.
    held: Saved,
    /// Bytes that the link hasn't counted yet.
    memory: usize,
}

impl Runner {
    fn new((mut remote, first): Started) -> Result<Runner, String> {
        let mut ram = vec![Arc::default(); first.changes.len()];
        take_in(&first, &mut ram)?;
        let held = Saved::default().after(&remote.save()?).ok_or(DAMAGED)?;
        let current = Moment::new(Way::Load(held.clone()), first.changes, first.table);
        Ok(Runner {
            remote,
            current,
            ram,
            held,
            memory: 0,
        })
    }

    /// Takes `step` from `from`. The moment that the core leaves may be saved first.
    fn run(&mut self, from: &Arc<Moment>, step: &Step, wanted: Wanted) -> Result<Ran, String> {
        let most_steps = match self.current.is_waited_at() {
            true if wanted.emulation => 1,
            true => MOST_STEPS_FOR_A_FORK,
            false => MOST_STEPS_FROM_A_SAVE,
        };
        self.save_if_past(most_steps)?;
        let load = self.replay_to(from)?;
        if load.is_none() && !Arc::ptr_eq(from, &self.current) {
            // Where the way has parted once, it often parts again.
            self.current = from.clone();
            self.save_if_past(1)?;
        }
        self.step(load, step, wanted.video)
    }

    /// Plays up to `moment`, or else gives the state to load in its place.
    fn replay_to(&mut self, moment: &Arc<Moment>) -> Result<Option<Saved>, String> {
        if Arc::ptr_eq(moment, &self.current) {
            return Ok(None);
        }
        let way = locked(&moment.way).clone();
        match way {
            Way::Load(saved) => Ok(Some(saved)),
            Way::Play(before, step) => {
                let load = self.replay_to(&before)?;
                self.step(load, &step, false)?;
                Ok(None)
            }
        }
    }

    /// Saves the current moment if it is at least this many steps from a saved one.
    fn save_if_past(&mut self, steps: usize) -> Result<(), String> {
        if self.current.steps_from_a_save() >= steps {
            let difference = self.remote.save()?;
            self.held = self.held.after(&difference).ok_or(DAMAGED)?;
            self.memory += difference.size();
            *locked(&self.current.way) = Way::Load(self.held.clone());
        }
        Ok(())
    }

    fn step(&mut self, load: Option<Saved>, step: &Step, wants_video: bool) -> Result<Ran, String> {
        let load =
            load.map(|saved| std::mem::replace(&mut self.held, saved).difference_to(&self.held));
        let ran = self.remote.run(Run {
            load,
            step: step.clone(),
            wants_video,
        })?;
        take_in(&ran, &mut self.ram)?;
        Ok(ran)
    }
}

fn take_in(ran: &Ran, ram: &mut Ram) -> Result<(), String> {
    for (changes, region) in ran.changes.iter().zip(ram) {
        changes.apply(region).ok_or(DAMAGED)?;
    }
    Ok(())
}
