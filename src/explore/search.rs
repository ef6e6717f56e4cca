//! From power-on into play, with no help.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::archive::{Archive, Node};
use super::inspect::{inspect, inspect_stage};
use super::worth::{self, Worth};
use super::{Control, Finding, Move, STEPS_ASIDE, response};
use crate::machine::{Buttons, Console, FrameCost};
use crate::observe::player::{self, Miss, Player, REACTION_FRAMES, TAP};
use crate::observe::stage::Stage;
use crate::support::lanes;

const WAIT: Move = Move::new(Buttons::NONE, 0, 40);
/// A game with no title screen may be over within two seconds.
const FIRST_LOOK: Move = Move::new(Buttons::NONE, 0, 16);
const LONG_WAIT: Move = Move::new(Buttons::NONE, 0, 150);

/// Across a few squares of a map.
const WALK: Move = Move::new(Buttons::NONE, 50, 20);

const fn tap(buttons: Buttons) -> Move {
    Move::new(buttons, TAP, TAP + REACTION_FRAMES)
}

const fn nudge(buttons: Buttons) -> Move {
    Move::new(buttons, TAP, REACTION_FRAMES / 2)
}

const fn walk(buttons: Buttons) -> Move {
    Move { buttons, ..WALK }
}

/// Most games open to Start and A alone, so the first try is only those, with a wait for each screen.
const OPENING: [Move; 5] = [WAIT, tap(Buttons::START), WAIT, tap(Buttons::A), WAIT];
const OPENING_ROUNDS: usize = 12;

/// Each later try draws its moves from one of these: confirming, choosing in a menu, paging through
/// dialogue, sitting out a cut-scene, and walking a map or a level.
const STYLES: [&[Move]; 5] = [
    &[
        tap(Buttons::START),
        tap(Buttons::A),
        WAIT,
        WAIT,
        tap(Buttons::B),
    ],
    &[
        nudge(Buttons::DOWN),
        nudge(Buttons::UP),
        nudge(Buttons::LEFT),
        nudge(Buttons::RIGHT),
        nudge(Buttons::SELECT),
        tap(Buttons::START),
        tap(Buttons::START),
        tap(Buttons::A),
        tap(Buttons::A),
        tap(Buttons::B),
        WAIT,
    ],
    &[
        nudge(Buttons::A),
        nudge(Buttons::A),
        tap(Buttons::A),
        Move::new(Buttons::A, 60, 8),
        nudge(Buttons::B),
    ],
    &[LONG_WAIT, LONG_WAIT, LONG_WAIT, WAIT, tap(Buttons::START)],
    &[
        walk(Buttons::RIGHT),
        walk(Buttons::RIGHT),
        walk(Buttons::UP),
        walk(Buttons::DOWN),
        walk(Buttons::LEFT),
        tap(Buttons::RIGHT),
        tap(Buttons::UP),
        tap(Buttons::DOWN),
        tap(Buttons::A),
        tap(Buttons::A),
        tap(Buttons::START),
        WAIT,
    ],
];
/// Most tries are short, and a few are long enough for a screen that shows no progress in RAM.
const TRY_LENGTHS: [usize; 6] = [6, 6, 6, 12, 24, 60];
/// A state that isn't notably new is still inspected once in this many moves.
const INSPECT_EVERY: usize = 6;
/// A try goes on past its length while it keeps finding distinct states, as in a long intro.
const MOST_MOVES_PER_TRY: usize = 80;

/// Once something other than a plain jump is found, this share of the budget goes on looking for better.
const SECOND_OPINION: u64 = 8;

/// The share that is spent in play where nothing has jumped yet, since the jump may be in a later scene or need an item.
const IN_PLAY: u64 = 3;
/// A look at a state costs ten times the move that led to it, and what it shows lasts for many moves. So past the first
/// [`SECOND_OPINION`] of the budget, or once a character walks, only one new state in this many is looked at.
const SPARSE_LOOKS: usize = 3;
/// Among hundreds of states, a press will coincide with a rise now and then. A missed jump shows in at least this many.
const FEWEST_LIFTS: usize = 3;

/// Shortening the way may cost this share of the budget.
const SHORTENING: u64 = 16;

/// Where nothing walks, this many states are tried for any answer to the pad.
const LAST_LOOKS: usize = 50;

struct Search {
    button: Option<Buttons>,
    archive: Archive,
    best: (Finding, Node),
    worth: Worth,
    last: Console,
    /// Why each lift of a steered character was ruled out.
    ruled_out: Vec<String>,
    /// The states that were worth a look.
    sights: usize,
    /// Those that got one.
    looks: usize,
    /// Something has left the ground in some state, though it may not have done so twice. The search then saves nothing.
    has_seen_a_flight: bool,
    /// The age of the oldest state.
    furthest: usize,
    /// The frames that had been spent when a character was first seen to walk.
    in_play_since: Option<u64>,
    /// Some state had a picture.
    lit: bool,
    /// On the consoles' shared count of frames.
    began: u64,
    deadline: u64,
    budget: u64,
}

/// Searches from `power_on` for at most about `budget` frames. Also returns the last new state, for a
/// picture of where a search got stuck.
pub(crate) fn search(
    power_on: &Console,
    button: Option<Buttons>,
    budget: u64,
    seed: u64,
) -> (Finding, Console) {
    let root = Node {
        console: power_on.clone(),
        moves: Vec::new(),
    };
    let mut search = Search {
        button,
        archive: Archive::new(root.clone()),
        best: (Miss::NoReaction.into(), root.clone()),
        worth: Worth::Nothing,
        last: power_on.clone(),
        ruled_out: Vec::new(),
        sights: 0,
        looks: 0,
        has_seen_a_flight: false,
        furthest: 0,
        in_play_since: None,
        lit: false,
        began: lanes::frames_run(),
        deadline: lanes::frames_run().saturating_add(budget),
        budget,
    };
    let mut node = root;
    search.play(&mut node, FIRST_LOOK);
    let mut second_look = node.clone();
    search.play(&mut second_look, FIRST_LOOK);
    search.look(vec![node.clone(), second_look]);
    for _ in 0..OPENING_ROUNDS {
        if search.is_over() {
            break;
        }
        search.open(&mut node);
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    // A game that has shown nothing by now, half a minute in, has hung.
    while search.lit && !search.is_over() && search.spent() < budget / IN_PLAY {
        search.try_once(&mut random);
    }
    // A game that can be paused is in play, so there is no menu left to get through.
    let paused = (search.worth < Worth::Control && !search.has_seen_a_flight)
        .then(|| search.likeliest_play())
        .flatten()
        .filter(|&(_, can_be_paused)| can_be_paused);
    while search.lit && !search.is_over() && paused.is_none() {
        search.try_once(&mut random);
    }

    let is_repeated = search.ruled_out.len() >= FEWEST_LIFTS.min(search.looks);
    let ruled_out = search.ruled_out.first().filter(|_| is_repeated).cloned();
    let play = match search.best.0 {
        Finding::Nothing(_) => paused.or_else(|| search.likeliest_play()),
        _ => paused,
    };
    let (finding, node) = search.best;
    let mut finding = match (finding, play) {
        (jump @ Finding::Jump(_), _) => shorten(
            node.moves,
            (&jump, search.worth),
            button,
            budget / SHORTENING,
        )
        .unwrap_or(jump),
        (Finding::Nothing(_) | Finding::Control(_), Some((console, _))) => {
            Control::unsteered(console).into()
        }
        (other, _) => other,
    };
    if let Finding::Control(control) = &mut finding {
        control.ruled_out = ruled_out;
        control.furthest = Some(search.furthest);
    }
    (finding, search.last)
}

impl Search {
    fn is_over(&self) -> bool {
        self.worth == Worth::ConfirmedJump
            || self.is_broken()
            || lanes::frames_run() >= self.deadline
            || !self.has_seen_a_flight
                && self
                    .in_play_since
                    .is_some_and(|since| self.spent() - since >= self.budget / IN_PLAY)
    }

    /// A game that crashes may do better on another way, but not an emulator.
    fn is_broken(&self) -> bool {
        self.best.1.console.restarted().crashed()
    }

    fn takes_a_look(&mut self) -> bool {
        self.sights += 1;
        let is_early = self.worth < Worth::Control && self.spent() < self.budget / SECOND_OPINION;
        is_early || self.has_seen_a_flight || self.sights.is_multiple_of(SPARSE_LOOKS)
    }

    fn spent(&self) -> u64 {
        lanes::frames_run() - self.began
    }

    /// Where nothing walks, the state that answers the pad most like play, and whether it can be paused.
    fn likeliest_play(&self) -> Option<(Console, bool)> {
        let mut best = None;
        for console in self
            .archive
            .most_novel(LAST_LOOKS)
            .filter(|console| console.is_lit())
        {
            let Some(outcomes) = response::outcomes(console) else {
                continue;
            };
            if response::can_be_paused(console) {
                return Some((console.clone(), true));
            }
            if best.is_none_or(|(merit, _)| merit < (outcomes, console.age())) {
                best = Some(((outcomes, console.age()), console));
            }
        }
        best.map(|(_, console)| (console.clone(), false))
    }

    /// One round of the [`OPENING`].
    fn open(&mut self, node: &mut Node) {
        let mut sights = Vec::new();
        for (at, &step) in OPENING.iter().enumerate() {
            self.play(node, step);
            // A look for a position in RAM costs hundreds of frames, so it waits for the screen that the next press will meet.
            let is_before_a_press = OPENING.get(at + 1).is_some_and(|next| next.hold > 0);
            if is_before_a_press || node.console.hardware.has_exact_sprites {
                sights.push(node.clone());
            }
        }
        self.look(sights);
    }

    /// One series of random moves, from a state of the archive.
    fn try_once(&mut self, random: &mut impl Rng) {
        let mut node = self.archive.pick(random);
        // A character that walks is mostly taken further into the game.
        let travels = self.worth == Worth::Control && random.r#gen();
        let style = STYLES[if travels {
            STYLES.len() - 1
        } else {
            random.gen_range(0..STYLES.len())
        }];
        let mut left = TRY_LENGTHS[random.gen_range(0..TRY_LENGTHS.len())];
        let mut sights = Vec::new();
        for _ in 0..MOST_MOVES_PER_TRY {
            let step = *style.choose(random).expect("a style has moves");
            let is_new = self.play(&mut node, step);
            if (is_new || left % INSPECT_EVERY == 1) && self.takes_a_look() {
                sights.push(node.clone());
            }
            if sights.len() == lanes::MOST_THREADS {
                self.look(std::mem::take(&mut sights));
            }
            left = if is_new {
                left.max(INSPECT_EVERY / 2)
            } else {
                left - 1
            };
            if left == 0 || self.is_over() {
                break;
            }
        }
        self.look(sights);
    }

    fn end_within(&mut self, frames: u64) {
        self.deadline = self
            .deadline
            .min(lanes::frames_run().saturating_add(frames));
    }

    fn step_aside(&mut self, from: &Node) {
        let aside = STEPS_ASIDE.map(|step| {
            let mut node = from.clone();
            self.play(&mut node, step);
            node
        });
        self.look(aside.into());
    }

    /// Plays a move, and says whether it led somewhere new.
    fn play(&mut self, node: &mut Node, step: Move) -> bool {
        step.play(&mut node.console);
        node.moves.push(step);
        self.furthest = self.furthest.max(node.console.age());
        self.lit = self.lit || node.console.is_lit();
        let is_new = self.archive.offer(node);
        if is_new {
            self.last = node.console.clone();
        }
        is_new
    }

    /// Inspects these states in turn, until the search is over.
    fn look(&mut self, mut nodes: Vec<Node>) {
        nodes.retain(|node| match node.console.hardware.has_sprites {
            true => node.console.frame().sprites().next().is_some(),
            false => node.console.is_lit(),
        });
        let (button, has_control) = (self.button, self.worth >= Worth::Control);
        let mut findings = lanes::ahead(nodes.iter().zip(self.looks + 1..), |(node, number)| {
            // Control, once seen, need only be looked at again for a bounce.
            let steer = !has_control || number.is_multiple_of(SPARSE_LOOKS);
            (
                inspect_stage(Stage::new(node.console.clone()), button, steer),
                node,
            )
        });
        while !self.is_over()
            && let Some((finding, node)) = findings.next()
        {
            self.judge(finding, node);
        }
    }

    /// Keeps a finding if it offers more than any before.
    fn judge(&mut self, finding: Finding, node: &Node) {
        self.looks += 1;
        self.has_seen_a_flight |= finding.motion().is_some();
        let worth = worth::beside(self.worth, &finding, self.button);
        let ruled_out = match &finding {
            Finding::Control(control) if control.walks || self.worth < Worth::Control => {
                control.ruled_out.clone()
            }
            Finding::Jump(safe) if worth < Worth::Control && worth::looks_like_a_jump(safe) => {
                Some(format!(
                    "{} lifted it once, but not on a second try or in another place",
                    safe.player.button
                ))
            }
            _ => None,
        };
        self.ruled_out.extend(ruled_out);
        if worth > self.worth {
            if worth > Worth::Control {
                self.end_within(self.budget / SECOND_OPINION);
            } else if matches!(&finding, Finding::Jump(safe) if !safe.walks) {
                self.end_within(self.budget / IN_PLAY);
            }
            // A libretro core's whole budget is no more than that share.
            if worth == Worth::Control && node.console.hardware.frame_cost != FrameCost::Middling {
                self.in_play_since = Some(self.spent());
            }
            self.best = (finding, node.clone());
            self.worth = worth;
            // A libretro core's budget is too small to leave the way out from under a roof to chance.
            if worth == Worth::Control && node.console.hardware.frame_cost == FrameCost::Middling {
                self.step_aside(node);
            }
        }
    }
}

/// Drops the moves that the way into play doesn't need, halves at a time and then one by one.
fn shorten(
    mut moves: Vec<Move>,
    (found, worth): (&Finding, Worth),
    button: Option<Buttons>,
    budget: u64,
) -> Option<Finding> {
    let Finding::Jump(safe) = found else {
        return None;
    };
    let power_on = safe.stage.origin.restarted();
    let deadline = lanes::frames_run() + budget;
    let mut shortest = None;
    let mut size = moves.len().div_ceil(2);
    while size > 0 {
        let (mut at, mut before) = (0, power_on.clone());
        // A start can't be empty.
        while size < moves.len() && at + size <= moves.len() && lanes::frames_run() < deadline {
            let mut console = before.clone();
            moves[at + size..]
                .iter()
                .for_each(|step| step.play(&mut console));
            let same =
                |(_, player): (Stage, Player)| player.standing && player.held == safe.player.held;
            if player::find_again(console.clone(), &safe.player).is_some_and(same) {
                moves.drain(at..at + size);
                shortest = Some(console);
            } else {
                moves[at..at + size]
                    .iter()
                    .for_each(|step| step.play(&mut before));
                at += size;
            }
        }
        size /= 2;
    }
    Some(inspect(shortest?, button)).filter(|finding| worth::of(finding) >= worth)
}
