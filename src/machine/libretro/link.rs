//! The one machine in a child, and the frames that it has already run.
//!
//! Experiments often play the same input from the same state, in about a third of their frames. So the link remembers
//! each [`Moment`] that a [`Step`] led to, and answers from memory the next time. Saving a state costs about as much as
//! running a frame, so only some moments are saved. The core gets back to any other by replaying a few steps.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::changes::{Changes, Ram};
use super::sprites::Table;
use super::wire::{Pixels, Ran, Run, Slot, Step};

/// The most steps to replay. Fewer would mean more saved states, most of which are never loaded.
const MOST_STEPS_FROM_A_SAVE: usize = 32;
/// The same for a moment that a state is waiting at, which is likelier to be wanted again.
const MOST_STEPS_FOR_A_FORK: usize = 4;
/// Everything is forgotten once it takes this many bytes, here and in the child.
const MOST_MEMORY: usize = 128 << 20;

/// Has the core run a frame. An error is a clause about the core.
pub(super) type Ask = Box<dyn FnMut(&Run) -> Result<Ran, String>>;

/// The game at the end of a frame.
pub(super) struct Moment {
    slot: Slot,
    /// How to get here. It is `None` once the moment is saved.
    way: RefCell<Option<(Rc<Moment>, Step)>>,
    /// Each state at this moment holds a clone.
    pub waiting: Rc<()>,
    /// What its frame did to each region of RAM.
    pub changes: Vec<Changes>,
    pub table: Option<Table>,
    forgotten: Rc<RefCell<Vec<Slot>>>,
}

impl Moment {
    fn steps_from_a_save(&self) -> usize {
        match &*self.way.borrow() {
            Some((before, _)) => before.steps_from_a_save() + 1,
            None => 0,
        }
    }

    /// The memory that it takes, in bytes.
    fn size(&self) -> usize {
        let sprites = self.table.iter().map(|table| size_of_val(&*table.sprites));
        let changes = self.changes.iter().map(Changes::size);
        size_of::<Moment>() + sprites.chain(changes).sum::<usize>()
    }
}

impl Drop for Moment {
    fn drop(&mut self) {
        if self.way.get_mut().is_none() {
            self.forgotten.borrow_mut().push(self.slot);
        }
    }
}

/// What is wanted of a frame.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub video: bool,
    /// The core must run it, and save the very state that a fork is made of.
    pub emulation: bool,
}

pub(super) struct Link {
    ask: Ask,
    /// The moment that the core is at.
    current: Rc<Moment>,
    /// The core's RAM.
    ram: Ram,
    known: FxHashMap<(Slot, Step), Rc<Moment>>,
    /// Bytes taken since `known` was last emptied.
    memory: usize,
    /// How the core failed. From then on, frames change nothing.
    pub fault: Option<String>,
    /// Frames that the core has run. The count also numbers the moments.
    pub frames: u64,
}

impl Link {
    /// After the frame that gave `first`, which the child has saved in slot 0.
    pub(super) fn new(ask: Ask, first: Ran) -> (Link, Rc<Moment>, Ram) {
        let mut ram = vec![Rc::default(); first.changes.len()];
        let fault = take_in(&first, &mut ram).err();
        let moment = Rc::new(Moment {
            slot: 0,
            way: RefCell::default(),
            waiting: Rc::default(),
            changes: first.changes,
            table: first.table,
            forgotten: Rc::default(),
        });
        let link = Link {
            ask,
            current: moment.clone(),
            ram: ram.clone(),
            known: FxHashMap::default(),
            memory: 0,
            fault,
            frames: 1,
        };
        (link, moment, ram)
    }

    /// Where `step` leads. `ram` is that of `from`, with the step's writes. `None` once the core has failed.
    pub(super) fn follow(
        &mut self,
        from: &Rc<Moment>,
        step: Step,
        ram: &Ram,
        wanted: Wanted,
    ) -> Option<(Rc<Moment>, Option<Pixels>)> {
        if self.fault.is_some() {
            return None;
        }
        if self.memory > MOST_MEMORY {
            self.known.clear();
            self.memory = 0;
        }
        let key = (from.slot, step);
        let known = self.known.get(&key).filter(|_| !wanted.emulation).cloned();
        if let Some(known) = known.as_ref().filter(|_| !wanted.video) {
            return Some((known.clone(), None));
        }

        let was_replayed = self.replay_to(from)?;
        // Where the way has parted once, it often parts again.
        let must_save = was_replayed || wanted.emulation && self.is_waited_at();
        let ran = self.run(from, &key.1, wanted.video, must_save)?;
        self.current = known.unwrap_or_else(|| {
            let regions = ram.iter().zip(&self.ram);
            let moment = Rc::new(Moment {
                slot: self.frames,
                way: Some((from.clone(), key.1.clone())).into(),
                waiting: Rc::default(),
                changes: regions
                    .map(|(before, now)| Changes::between(before, now))
                    .collect(),
                table: ran.table,
                forgotten: from.forgotten.clone(),
            });
            self.memory += moment.size();
            self.known.entry(key).or_insert_with(|| moment.clone());
            moment
        });
        Some((self.current.clone(), ran.pixels))
    }

    /// Makes `moment` one that the core is at or can load, and says whether that took any frames.
    fn replay_to(&mut self, moment: &Rc<Moment>) -> Option<bool> {
        let way = moment.way.borrow().clone();
        let Some((before, step)) = way.filter(|_| !Rc::ptr_eq(moment, &self.current)) else {
            return Some(false);
        };
        self.replay_to(&before)?;
        self.run(&before, &step, false, false)?;
        self.current = moment.clone();
        Some(true)
    }

    fn is_waited_at(&self) -> bool {
        Rc::strong_count(&self.current.waiting) > 1
    }

    /// Has the core leave the current moment, which may be saved first, and take `step` from `from`.
    fn run(&mut self, from: &Moment, step: &Step, video: bool, must_save: bool) -> Option<Ran> {
        let most_steps = match (must_save, self.is_waited_at()) {
            (true, _) => 1,
            (false, true) => MOST_STEPS_FOR_A_FORK,
            (false, false) => MOST_STEPS_FROM_A_SAVE,
        };
        let saves = self.current.steps_from_a_save() >= most_steps;
        let request = Run {
            forget: from.forgotten.take(),
            save: saves.then_some(self.current.slot),
            restore: (from.slot != self.current.slot).then_some(from.slot),
            step: step.clone(),
            wants_video: video,
        };
        if saves {
            self.current.way.take();
        }
        let ran = (self.ask)(&request).and_then(|ran| take_in(&ran, &mut self.ram).map(|()| ran));
        let ran = ran.map_err(|fault| self.fault = Some(fault)).ok()?;
        self.frames += 1;
        self.memory = self.memory.saturating_add(ran.saved_bytes as usize);
        Some(ran)
    }
}

fn take_in(ran: &Ran, ram: &mut Ram) -> Result<(), String> {
    for (changes, region) in ran.changes.iter().zip(ram) {
        changes.apply(region).ok_or("it damaged its own process")?;
    }
    Ok(())
}
