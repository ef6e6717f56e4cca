//! The RAM of many states of one game. Only the bytes that differ between them are kept.

use rustc_hash::FxHashMap;

use crate::machine::{Address, Console};

/// Most of a large RAM stays as it is, and is compared this many bytes at a time.
const PIECE: usize = 64;

/// Each region of RAM with its first address, as it was last seen.
#[derive(Default)]
pub(super) struct LastSeen(Vec<(Address, Vec<u8>)>);

impl LastSeen {
    pub(super) fn of(console: &Console) -> LastSeen {
        LastSeen(
            console
                .memory()
                .map(|(start, bytes)| (start, bytes.to_vec()))
                .collect(),
        )
    }

    pub(super) fn byte(&self, address: Address) -> u8 {
        let in_region = |(start, bytes): &(Address, Vec<u8>)| {
            bytes.get(address.checked_sub(*start)? as usize).copied()
        };
        self.0.iter().find_map(in_region).unwrap_or(0)
    }

    /// Tells `changed` the address, the old value and the new value of each byte that has changed.
    pub(super) fn update(&mut self, console: &Console, mut changed: impl FnMut(Address, u8, u8)) {
        for ((_, now), (start, last)) in console.memory().zip(&mut self.0) {
            let pieces = now.chunks(PIECE).zip(last.chunks_mut(PIECE));
            for (start, (now, last)) in (*start..).step_by(PIECE).zip(pieces) {
                if now == last {
                    continue;
                }
                for (address, (&now, last)) in (start..).zip(now.iter().zip(last)) {
                    if now != *last {
                        changed(address, std::mem::replace(last, now), now);
                    }
                }
            }
        }
    }
}

pub(crate) struct Snapshots {
    last: LastSeen,
    /// The bytes that have ever changed, each with its first value.
    changed: Vec<(Address, u8)>,
    places: FxHashMap<Address, usize>,
    /// For each snapshot, the values of the bytes that had changed by then.
    rows: Vec<Vec<u8>>,
}

impl Snapshots {
    pub(crate) fn new(console: &Console) -> Snapshots {
        Snapshots {
            last: LastSeen::of(console),
            changed: Vec::new(),
            places: FxHashMap::default(),
            rows: Vec::new(),
        }
    }

    /// Snapshots are numbered from 0, in the order of these calls.
    pub(crate) fn push(&mut self, console: &Console) {
        let mut row = self.rows.last().cloned().unwrap_or_default();
        self.last.update(console, |address, was, now| {
            let place = *self.places.entry(address).or_insert_with(|| {
                self.changed.push((address, was));
                row.push(now);
                row.len() - 1
            });
            row[place] = now;
        });
        self.rows.push(row);
    }

    pub(crate) fn byte(&self, snapshot: usize, address: Address) -> u8 {
        if let Some(&place) = self.places.get(&address) {
            return self.at(snapshot, place);
        }
        self.last.byte(address)
    }

    fn at(&self, snapshot: usize, place: usize) -> u8 {
        self.rows[snapshot]
            .get(place)
            .copied()
            .unwrap_or(self.changed[place].1)
    }

    pub(crate) fn differing(&self, one: usize, other: usize) -> Vec<Address> {
        let places =
            (0..self.changed.len()).filter(|&place| self.at(one, place) != self.at(other, place));
        places.map(|place| self.changed[place].0).collect()
    }
}
