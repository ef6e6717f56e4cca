//! Why two nodes of one state went different ways: a byte that isn't in the key yet, or else a disturbance.

use super::graph::Graph;
use super::tree::{Id, Node, Tree};
use crate::machine::Address;
use crate::measure::exact::LATER;
use crate::measure::exact::take;

/// The waits that a script is played after, to see it again. One of them is at the same phase of any cycle up to this long.
const WITNESSES: usize = 16;

/// Two nodes of one state, and buttons after which their steps differ.
pub(super) struct Conflict {
    pub starts: [Id; 2],
    pub buttons: Vec<bool>,
    pub ends: [Id; 2],
}

/// Follows a missed node back to where the graph merged it with another (Rivest and Schapire, 1993).
pub(super) fn conflict(tree: &mut Tree, graph: &mut Graph, mut missed: Id) -> Option<Conflict> {
    loop {
        let path = tree.path(missed);
        let from = (0..path.len() - 1)
            .rev()
            .find(|&from| !graph.gives(tree, &path[from..]))?;
        let buttons = tree.buttons(missed).split_off(from);
        let other = tree.nodes[graph.edge(graph.state_of[path[from]], buttons[0])?].parent?;
        let end = tree.play(other, buttons.iter().copied());
        graph.catch_up(tree);
        let steps = |path: &[Id]| {
            path.iter()
                .map(|&id| tree.nodes[id].step)
                .collect::<Vec<i32>>()
        };
        if end == missed {
            return None;
        }
        if steps(&tree.path(end)[tree.nodes[other].depth + 1..]) != steps(&path[from + 1..]) {
            return Some(Conflict {
                starts: [other, path[from]],
                buttons,
                ends: [end, missed],
            });
        }
        // The other node goes the same way, so the graph misses that too, and goes wrong later.
        missed = end;
    }
}

/// The first node on the way to `last` that no other wait gives again. An enemy or a timer did that, and not the jump.
pub(super) fn disturbed(tree: &Tree, last: Id) -> Option<Id> {
    if !tree.home.subject.can_wait {
        return None;
    }
    let path = tree.path(last);
    let own = tree.nodes[last].wait;
    let moved = |node: &Node| {
        node.ascent
            .launched_from
            .and(node.line.moved)
            .map(|moved| tree.in_units(moved))
    };
    let mut idle = take::begin(&tree.home, 0);
    let mut furthest = 0;
    for wait in 0..own + LATER + WITNESSES {
        if wait.abs_diff(own) >= LATER {
            let mut probe = idle.mark();
            let mut node = tree.standing(&probe, wait);
            let agreed = path[1..]
                .iter()
                .take_while(|&&id| {
                    node = tree.advance(&node, &mut probe, tree.nodes[id].line.held);
                    moved(&node) == moved(&tree.nodes[id])
                })
                .count();
            if agreed + 1 == path.len() {
                return None;
            }
            furthest = furthest.max(agreed);
        }
        idle = take::begin(&idle, 1);
    }
    Some(path[furthest + 1])
}

/// A byte that the second node needs from the first to go the first's way, by bisecting the RAM that differs.
/// `None` if RAM alone doesn't decide it.
pub(super) fn culprit(tree: &Tree, conflict: &Conflict) -> Option<Address> {
    let [giver, taker] = conflict.starts;
    let steps = |start: Id, copied: &[Address]| {
        let mut probe = tree.probe(start);
        for &address in copied {
            probe
                .console
                .poke(address, tree.memory.byte(giver, address));
        }
        let mut node = tree.nodes[start].clone();
        let step = |&held: &bool| {
            node = tree.advance(&node, &mut probe, held);
            node.step
        };
        conflict.buttons.iter().map(step).collect::<Vec<i32>>()
    };
    let wanted = steps(giver, &[]);
    let mut bytes = tree.memory.differing(giver, taker);
    // Half of a stack crashes a game, so the likely bytes are tried alone first: the player's own, and then their neighbours.
    let own = tree.home.subject.y.addresses();
    bytes.sort_by_key(|byte| own.iter().map(|own| own.abs_diff(*byte)).min());
    if steps(taker, &[]) == wanted {
        return None;
    }
    let mut too_few = 0;
    let mut enough = 1;
    while steps(taker, bytes.get(..enough)?) != wanted {
        if enough == bytes.len() {
            return None;
        }
        too_few = enough;
        enough = (2 * enough).min(bytes.len());
    }
    while too_few + 1 < enough {
        let count = too_few.midpoint(enough);
        if steps(taker, &bytes[..count]) == wanted {
            enough = count;
        } else {
            too_few = count;
        }
    }
    Some(bytes[enough - 1])
}

/// The bits of the culprit that go into the key. All of a counter that runs while the player stands would make every
/// tick a new state, and games look only at its low bits.
pub(super) fn mask(tree: &Tree, conflict: &Conflict, culprit: Address) -> u8 {
    let idle = |wait: usize| Some(tree.memory.byte(*tree.roots.get(&wait)?, culprit));
    let steps: Vec<u8> = (0..)
        .map_while(|wait| Some(idle(wait + 1)?.wrapping_sub(idle(wait)?)))
        .collect();
    let counts = |by: u8| 2 * steps.iter().filter(|&&step| step == by).count() > steps.len();
    let [one, other] = conflict.starts.map(|node| tree.memory.byte(node, culprit));
    let differing = one ^ other;
    if counts(1) || counts(u8::MAX) {
        differing ^ differing.wrapping_sub(1)
    } else {
        u8::MAX
    }
}
