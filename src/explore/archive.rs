//! The distinct states that a search has reached, after Go-Explore (Ecoffet and others, 2021).
//!
//! A state is distinct if RAM holds a value that its address never held before. An address that has
//! had few values, such as a game's mode or a menu's choice, counts for far more than a timer.

use rand::Rng;

use super::Move;
use crate::machine::Console;

/// A state takes some tens of kilobytes. Past this many, the least promising is dropped.
const CAPACITY: usize = 400;

/// About what a new value at an address with eight others is worth.
const NOTABLE: f64 = 0.015;

#[derive(Clone)]
pub(super) struct Node {
    pub console: Console,
    /// The way here from power-on.
    pub moves: Vec<Move>,
}

struct Entry {
    node: Node,
    novelty: f64,
    picks: u32,
}

impl Entry {
    /// A whole new scene is worth little more than a cursor's move, since either may be the way on.
    fn weight(&self) -> f64 {
        self.novelty.min(1.0).sqrt() / f64::from(1 + self.picks).powi(2)
    }
}

pub(super) struct Archive {
    /// For each address, a bit for each value seen.
    seen: Vec<[u64; 4]>,
    entries: Vec<Entry>,
}

impl Archive {
    pub(super) fn new(root: Node) -> Archive {
        Archive {
            seen: vec![[0; 4]; root.console.own_ram().count()],
            entries: vec![Entry {
                node: root,
                novelty: 1.0,
                picks: 0,
            }],
        }
    }

    /// Keeps the state if it is distinct, and says whether it is notably so. A small difference may be
    /// only a timer, but also the fortieth page of a dialogue.
    pub(super) fn offer(&mut self, node: &Node) -> bool {
        let mut novelty = 0.0;
        for (values, value) in self.seen.iter_mut().zip(node.console.own_ram()) {
            let value = u32::from(value);
            let (word, bit) = ((value / u64::BITS) as usize, 1 << (value % u64::BITS));
            if values[word] & bit == 0 {
                novelty += f64::from(
                    values
                        .iter()
                        .map(|word| word.count_ones())
                        .sum::<u32>()
                        .max(1),
                )
                .powi(-2);
                values[word] |= bit;
            }
        }
        if novelty == 0.0 {
            return false;
        }
        if self.entries.len() == CAPACITY {
            let weakest = (1..CAPACITY).min_by(|&a, &b| {
                self.entries[a]
                    .weight()
                    .total_cmp(&self.entries[b].weight())
            });
            self.entries.remove(weakest.unwrap_or(0));
        }
        self.entries.push(Entry {
            node: node.clone(),
            novelty,
            picks: 0,
        });
        novelty >= NOTABLE
    }

    pub(super) fn most_novel(&self, count: usize) -> impl Iterator<Item = &Console> {
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_by(|a, b| b.novelty.total_cmp(&a.novelty));
        entries
            .into_iter()
            .take(count)
            .map(|entry| &entry.node.console)
    }

    pub(super) fn pick(&mut self, random: &mut impl Rng) -> Node {
        let mut left = random.gen_range(0.0..self.entries.iter().map(Entry::weight).sum::<f64>());
        let passed = self.entries.iter().position(|entry| {
            left -= entry.weight();
            left <= 0.0
        });
        let entry = &mut self.entries[passed.unwrap_or(0)];
        entry.picks += 1;
        entry.node.clone()
    }
}
