//! The speeds that a game's code stores within one tick, read off a trace of it.

use super::Probe;
use crate::machine::trace::{Detail, Origin};
use crate::machine::{Address, Buttons};
use rustc_hash::{FxHashMap, FxHashSet};

/// The speed just after a store to one of its bytes.
pub(crate) struct SetSpeed {
    pub speed: f64,
    /// Each of its bytes has been stored since it was last whole.
    pub is_whole: bool,
}

impl Probe {
    /// Each value that the next tick gives the vertical speed, in order. Between ticks only the last can be seen, after
    /// gravity and thrust have acted on the first. It is empty where the code can't be traced.
    pub(crate) fn speeds_set_by(&self, buttons: Buttons) -> Vec<SetSpeed> {
        let (console, frames) = self.next_tick(buttons);
        let trace = console.trace(std::iter::repeat_n(buttons, frames), Detail::Values);
        let (Some(variable), Some(trace)) = (&self.subject.y.speed, trace) else {
            return Vec::new();
        };
        let (mut stored, mut fresh) = (FxHashMap::<Address, u8>::default(), FxHashSet::default());
        let mut speeds = Vec::new();
        for value in &trace.values {
            if let Origin::Stored(address, _) = value.origin
                && variable.bytes.contains(&address)
            {
                stored.insert(address, value.number as u8);
                fresh.insert(address);
                let speed = variable.speed_in(|address| {
                    stored
                        .get(&address)
                        .copied()
                        .unwrap_or(console.peek(address))
                });
                let is_whole = fresh.len() == variable.bytes.len();
                if is_whole {
                    fresh.clear();
                }
                // A size is stored before or after its direction.
                let speed = if variable.direction.is_some() {
                    speed.abs()
                } else {
                    speed
                };
                speeds.push(SetSpeed { speed, is_whole });
            }
        }
        speeds
    }
}
