//! Every state of the jump, found by playing it: the button up or down on each tick, from each phase of standing.
//!
//! The player is tethered in open air, so only the jump's own bytes decide what happens next. Ticks are kept in a `tree`,
//! and those that agree on the bytes known so far are one state of a `graph`. At first no byte is known. When two ticks of
//! one state go different ways, `hidden` bisects their RAM for the byte that tells them apart, and the graph is built
//! again from the tree. The search ends when both buttons have been tried in every state and further play brings no
//! surprise.
//!
//! For example, a plain jump needs the two bytes of its speed. One with a timer and an air jump needs those too, and the
//! byte that remembers the button.

mod graph;
mod hidden;
mod table;
mod tree;

pub(super) use tree::{Id, Room, Tree};

use crate::support::lanes;
use std::collections::VecDeque;
use tree::End;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

use super::take::{self, Line, SMOOTH, Script, Take};
use crate::machine::Address;
use crate::measure::effort::Effort;
use crate::observe::probe::{LONGEST_STEP, Probe};
use graph::Graph;

/// The jump is played from at least this many waits, so that a counter that seldom matters is met.
pub(crate) const FEWEST_WAITS: usize = 8;
/// Ticks played on from a node that was merged into a state, to see that it goes the state's way.
const TAIL: usize = 4;
/// Whole jumps of random presses, for a byte that matters only much later.
const RANDOM_JUMPS: usize = 24;
/// After this many conflicts that RAM doesn't explain, the search gives up.
const MOST_UNEXPLAINED: usize = 8;
/// In a graph of more states, most merges are of a kind that has been tested, so only some get a tail.
const SMALL_GRAPH: usize = 400;

pub(crate) struct States {
    pub tree: Tree,
    graph: Graph,
    /// The search starts from each wait below this.
    waits: usize,
    /// Ticks from the press to the landing of the held jump.
    flight: usize,
    /// Nodes that go another way than their state's, for no byte's sake.
    unexplained: FxHashSet<Id>,

    /// Both buttons have been tried in every state.
    is_closed: bool,
    /// On the console's count of frames.
    deadline: u64,
    random: Xoshiro256PlusPlus,
}

impl States {
    /// Plays the `holds` again, tethered if that leaves them as they were, and finds the bytes that they depend on.
    pub(super) fn begin(home: &Probe, holds: &[Take], period: usize) -> States {
        let moves = holds
            .iter()
            .flat_map(|take| &take.ticks)
            .filter_map(|line| line.moved);
        let fall = -moves.fold(0.0, f64::min);
        let height = take::open_air(&home.subject);
        let fastest = (height / 2.0).min(LONGEST_STEP - 2.0 * SMOOTH).max(fall);
        let mut states = States::new(home, Room::OpenAir { height, fastest }, holds, period);
        if !states.plays_as(holds) {
            return States::untethered(home, holds, period);
        }
        states.play_from_each_wait();
        states
    }

    /// For a game that a tether upsets.
    pub(super) fn untethered(home: &Probe, holds: &[Take], period: usize) -> States {
        let mut states = States::new(
            home,
            Room::Free {
                peak: home.subject.peak + 1,
            },
            holds,
            period,
        );
        states.plays_as(holds);
        states.play_from_each_wait();
        states
    }

    fn play_from_each_wait(&mut self) {
        for wait in 0..self.waits {
            let root = self.tree.root(wait);
            // A position with its fraction shows a phase's start as soon as it is aloft.
            let ticks = match &self.tree.home.subject {
                subject if wait >= FEWEST_WAITS && subject.y.is_fine() => {
                    subject.held.takeoff + TAIL
                }
                _ => self.flight / 2,
            };
            self.tree.play(root, vec![true; ticks]);
        }
        self.explain();
    }

    fn new(home: &Probe, room: Room, holds: &[Take], period: usize) -> States {
        let effort = Effort::of(home);
        let tree = Tree::new(home, room, effort.saved_states);
        States {
            graph: Graph::new(Vec::new(), &tree),
            tree,
            waits: if home.subject.can_wait {
                FEWEST_WAITS.next_multiple_of(period)
            } else {
                1
            },
            flight: holds[0].ticks.len(),
            unexplained: FxHashSet::default(),

            is_closed: false,
            deadline: lanes::frames_run() + effort.states,
            random: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }

    /// Whether the tree gives the holds' heights until they are near the floor, but for what an enemy does to either.
    fn plays_as(&mut self, holds: &[Take]) -> bool {
        let root = self.tree.root(0);
        for take in holds {
            let last = self
                .tree
                .play(root, take.ticks.iter().map(|line| line.held));
            let path = self.tree.path(last);
            if take.arc.is_some() && self.feels_the_floor(last) {
                return false;
            }
            let clear = take.clear_of_the_floor().ticks;
            let parting = clear
                .iter()
                .zip(&path[1..])
                .position(|(line, &id)| line.height != self.tree.nodes[id].line.height);
            // Some games slow a fall that is about to pass the floor.
            let is_high = |line: &Line| {
                line.height
                    .zip(line.moved)
                    .is_some_and(|(height, moved)| f64::from(height) + 2.0 * moved.min(0.0) > 0.0)
            };
            let Some(tick) = parting
                .filter(|&tick| tick + 1 < clear.len() && (tick == 0 || is_high(&clear[tick - 1])))
            else {
                continue;
            };
            let again = take::record(
                &self.tree.home,
                Script {
                    wait: self.waits,
                    ..take.script.clone()
                },
            );
            let is_repeated = again
                .ticks
                .get(tick)
                .is_some_and(|line| line.height == clear[tick].height);
            if is_repeated && !self.discards(path[tick + 1]) {
                return false;
            }
        }
        true
    }

    /// Whether a tethered fall ends where the free one did, at `landing`: the game finds its floor by another variable.
    fn feels_the_floor(&mut self, landing: Id) -> bool {
        let last = self.tree.play(landing, [false; TAIL]);
        let after = self
            .tree
            .path(last)
            .split_off(self.tree.nodes[landing].depth + 1);
        let steps: Vec<i32> = after
            .iter()
            .filter(|&&id| self.tree.is_evidence(id))
            .map(|&id| self.tree.nodes[id].step)
            .collect();
        let stops = steps.len() == TAIL && steps.iter().sum::<i32>() >= 0;
        stops && matches!(self.tree.room, Room::OpenAir { .. }) && !self.discards(last)
    }

    /// The bytes that have been shown to decide the jump.
    pub(super) fn deciding_bytes(&self) -> Vec<Address> {
        self.graph.key.iter().map(|&(address, _)| address).collect()
    }

    /// The held jump, from its root.
    fn held(&self) -> Vec<Id> {
        let next = |&id: &Id| self.tree.nodes[id].children[1];
        std::iter::successors(Some(self.tree.roots[&0]), next)
            .take(self.flight)
            .collect()
    }

    /// Whether each move of the held rise is the whole pixels of a deciding byte that counts finer units. Such moves look
    /// like a table of steps, and are none.
    pub(super) fn rises_by_a_hidden_speed(&self) -> bool {
        let held = self.held();
        let rise: Vec<&[Id]> = held
            .windows(2)
            .filter(|pair| self.tree.nodes[pair[1]].line.moved > Some(0.0))
            .skip(1)
            .collect();
        let is_the_speed = |address: Address, shift: u32, side: usize| {
            rise.iter().all(|pair| {
                let pixels = self.tree.memory.byte(pair[side], address) >> shift;
                self.tree.nodes[pair[1]].line.moved == Some(pixels.into())
            })
        };
        let varies = rise
            .iter()
            .any(|pair| self.tree.nodes[pair[1]].step != self.tree.nodes[rise[0][1]].step);
        varies
            && self.deciding_bytes().into_iter().any(|address| {
                (1..u8::BITS)
                    .any(|shift| is_the_speed(address, shift, 0) || is_the_speed(address, shift, 1))
            })
    }

    /// The deciding bytes that count the ticks of the held jump by ones, as a timer or a table's index does. Each comes
    /// with 1 if it counts up and -1 if down.
    pub(super) fn counters(&self) -> Vec<(Address, i32)> {
        let held = self.held();

        let idle: Vec<Id> = (0..self.waits).map(|wait| self.tree.roots[&wait]).collect();
        let counts = |nodes: &[Id], address: Address, by: i32| {
            let bytes: Vec<u8> = nodes
                .iter()
                .map(|&id| self.tree.memory.byte(id, address))
                .collect();
            bytes.windows(TAIL + 1).any(|run| {
                run.windows(2)
                    .all(|pair| pair[1].wrapping_sub(pair[0]) == by as u8)
            })
        };
        let own = self.tree.home.subject.y.addresses();
        let mut bytes = self.deciding_bytes();
        bytes.sort_unstable();
        bytes.dedup();
        let ways = bytes
            .into_iter()
            .filter(|byte| !own.contains(byte))
            .flat_map(|byte| [(byte, 1), (byte, -1)]);
        ways.filter(|&(byte, by)| counts(&held, byte, by) && !counts(&idle, byte, by))
            .collect()
    }

    /// Whether every input from every phase has been tried, and explained.
    pub(super) fn is_complete(&self) -> bool {
        self.is_closed && self.unexplained.is_empty() && self.can_go_on()
    }

    /// The states that some buttons can tell apart.
    pub(super) fn count(&self) -> usize {
        self.graph
            .classes(&self.tree)
            .into_iter()
            .max()
            .map_or(0, |last| last + 1)
    }

    /// The idle ticks after which a press does the same again.
    pub(super) fn period(&self) -> usize {
        let classes = self.graph.classes(&self.tree);
        let class =
            |wait: usize| self.graph.state_of[self.tree.roots[&wait]].map(|state| classes[state]);
        let repeats =
            |period: usize| (period..self.waits).all(|wait| class(wait) == class(wait - period));
        (1..self.waits)
            .find(|&period| self.waits.is_multiple_of(period) && repeats(period))
            .unwrap_or(self.waits)
    }

    /// A node for each tick that the graph knows.
    pub(super) fn edges(&self) -> Vec<Id> {
        let mut edges: Vec<Id> = self
            .graph
            .states
            .iter()
            .flat_map(|state| state.edges)
            .flatten()
            .collect();
        edges.sort_unstable();
        edges
    }

    fn can_go_on(&self) -> bool {
        self.unexplained.len() < MOST_UNEXPLAINED && lanes::frames_run() < self.deadline
    }

    pub(super) fn explore(&mut self) {
        for _ in 0..RANDOM_JUMPS {
            self.play_at_random();
        }
        self.settle();
    }

    fn settle(&mut self) {
        self.explain();
        loop {
            self.is_closed = self.close();
            if !self.explain() {
                return;
            }
        }
    }

    fn play_at_random(&mut self) {
        let wait = self.random.gen_range(0..self.waits);
        let longest = self.random.gen_range(2..=self.flight.max(2));
        let mut buttons = Vec::new();
        let mut held = true;
        while buttons.len() < self.flight {
            buttons.extend(vec![held; self.random.gen_range(1..=longest)]);
            held = !held;
        }
        let root = self.tree.root(wait);
        self.tree.play(root, buttons);
    }

    /// Tries both buttons in every state that a press leads to, nearest first. It stops early to explain a surprise.
    fn close(&mut self) -> bool {
        self.graph.catch_up(&self.tree);
        let first_press = |wait: usize| self.graph.state_of[self.tree.roots[&wait]];
        let mut pending: VecDeque<usize> = (0..self.waits).filter_map(first_press).collect();
        let mut met: FxHashSet<usize> = pending.iter().copied().collect();
        let mut is_whole = true;
        let mut next_look = 2 * self.tree.nodes.len();
        while let Some(state) = pending.pop_front() {
            if !self.can_go_on() {
                return false;
            }
            if self.tree.nodes.len() > next_look {
                if self.earliest_miss().is_some() {
                    return false;
                }
                next_look *= 2;
            }
            let subject = &self.tree.home.subject;
            let is_root = |&id: &Id| self.tree.nodes[id].parent.is_none();
            let must_press = subject.stands
                && !subject.can_wait
                && self.graph.states[state].nodes.iter().all(is_root);
            for held in [false, true]
                .into_iter()
                .filter(|&held| held || !must_press)
            {
                let Some(edge) = self
                    .try_button(state, held)
                    .or_else(|| self.try_later(state, held))
                else {
                    is_whole = false;
                    continue;
                };
                pending.extend(self.graph.state_of[edge].filter(|&to| met.insert(to)));
            }
        }
        is_whole
    }

    /// The state's edge, which is played if need be. `None` if something disturbs that tick from each of its nodes.
    fn try_button(&mut self, state: usize, held: bool) -> Option<Id> {
        let nodes = &self.tree.nodes;
        let edge = self.graph.edge(Some(state), held);
        let untried = self.graph.states[state]
            .nodes
            .iter()
            .filter(|&&id| nodes[id].children[usize::from(held)].is_none());
        let from = match edge.map(|edge| &nodes[edge]) {
            None => untried.min_by_key(|&&id| nodes[id].wait + nodes[id].depth),
            Some(landed) if landed.end == Some(End::Landed) => {
                let from = nodes[landed.parent?].height;
                untried
                    .filter(|&&id| nodes[id].height != from)
                    .max_by_key(|&&id| nodes[id].height.abs())
            }
            Some(_) => None,
        };
        let Some(child) = from.copied().and_then(|from| self.tree.child(from, held)) else {
            return edge;
        };
        let known = self.graph.states.len();
        self.graph.catch_up(&self.tree);
        // A large graph is mostly the same merges again, so fewer of them are put to the test.
        let is_merged = self.graph.states.len() == known;
        if is_merged && self.random.gen_range(0..=known / SMALL_GRAPH) == 0 {
            let tail: [bool; TAIL] = std::array::from_fn(|_| self.random.r#gen());
            self.tree.play(child, tail);
            self.graph.catch_up(&self.tree);
        }
        self.graph.edge(Some(state), held)
    }

    /// As `try_button`, after a wait in which whatever disturbed that tick has moved on.
    fn try_later(&mut self, state: usize, held: bool) -> Option<Id> {
        let node = self.graph.states[state].nodes[0];
        let tries = if self.tree.home.subject.can_wait {
            Effort::of(&self.tree.home).tries
        } else {
            0
        };
        (1..=tries).find_map(|rounds| {
            let root = self
                .tree
                .root(self.tree.nodes[node].wait + rounds * self.waits);
            self.tree.play(root, self.tree.buttons(node));
            self.graph.catch_up(&self.tree);
            self.try_button(state, held)
        })
    }

    fn earliest_miss(&self) -> Option<Id> {
        let is_open = |id: &Id| {
            !self
                .tree
                .path(*id)
                .iter()
                .any(|id| self.unexplained.contains(id))
        };
        let mut misses = self.graph.misses(&self.tree);
        misses.sort_by_key(|&id| self.tree.nodes[id].wait + self.tree.nodes[id].depth);
        misses.into_iter().find(is_open)
    }

    /// Adds bytes to the key until the graph gives every tick of the tree, and says whether it had to.
    fn explain(&mut self) -> bool {
        self.graph.catch_up(&self.tree);
        let mut has_changed = false;
        while self.can_go_on()
            && let Some(missed) = self.earliest_miss()
        {
            has_changed = true;
            let conflict = hidden::conflict(&mut self.tree, &mut self.graph, missed);
            if conflict
                .iter()
                .flat_map(|conflict| conflict.ends)
                .any(|end| self.discards(end))
            {
                continue;
            }
            let found = conflict.and_then(|conflict| {
                let culprit = hidden::culprit(&self.tree, &conflict)?;
                Some((culprit, hidden::mask(&self.tree, &conflict, culprit)))
            });
            match found.filter(|found| !self.graph.key.contains(found)) {
                Some(found) => {
                    let mut key = std::mem::take(&mut self.graph.key);
                    key.push(found);
                    self.graph = Graph::new(key, &self.tree);
                }
                None => {
                    self.unexplained.insert(missed);
                }
            }
        }
        has_changed
    }

    /// Leaves the node out if another wait doesn't give it again, and says so.
    fn discards(&mut self, node: Id) -> bool {
        let Some(first) = hidden::disturbed(&self.tree, node) else {
            return false;
        };
        self.tree.spoil(first);
        self.graph = Graph::new(std::mem::take(&mut self.graph.key), &self.tree);
        true
    }

    /// Whether a node that refutes a model was only a disturbance. The search then finds that tick another way.
    pub(super) fn withdraws(&mut self, node: Id) -> bool {
        let is_withdrawn = self.can_go_on() && self.discards(node);
        if is_withdrawn {
            self.settle();
        }
        is_withdrawn
    }

    /// Plays every edge again after a later wait. A rule that gives the graph vouches for it, but a table of it can't.
    pub(super) fn witness(&mut self) {
        if !self.tree.home.subject.can_wait {
            return;
        }
        let mut scripts: Vec<(usize, Vec<bool>)> = self
            .edges()
            .into_iter()
            .map(|id| (self.tree.nodes[id].wait, self.tree.buttons(id)))
            .collect();
        scripts.sort();
        self.deadline += scripts.len() as u64 * 2;
        for (wait, buttons) in scripts {
            let root = self.tree.root(wait + self.waits);
            self.tree.play(root, buttons);
        }
        self.settle();
    }
}
