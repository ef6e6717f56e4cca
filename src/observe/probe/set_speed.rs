//! The speeds that a game's code stores within one tick, read off a trace of it.

use super::Probe;
use crate::machine::trace::{Detail, Origin};
use crate::machine::{Address, Buttons};

impl Probe {
    /// Each value that the next tick gives the vertical speed, in order. Between ticks only the last can be seen, after
    /// gravity and thrust have acted on the first. It is empty where the code can't be traced.
    pub(crate) fn speeds_set_by(&self, buttons: Buttons) -> Vec<f64> {
        let (console, frames) = self.next_tick(buttons);
        let trace = console.trace(std::iter::repeat_n(buttons, frames), Detail::Values);
        let (Some(speed), Some(trace)) = (&self.subject.y.speed, trace) else {
            return Vec::new();
        };
        let mut stored: Vec<(Address, u8)> = Vec::new();
        let mut speeds = Vec::new();
        for value in &trace.values {
            if let Origin::Stored(address, _) = value.origin
                && speed.bytes.contains(&address)
            {
                stored.retain(|&(other, _)| other != address);
                stored.push((address, value.number as u8));
            }
            if stored.len() == speed.bytes.len() {
                let new = |address| stored.iter().find(|&&(other, _)| other == address);
                speeds.push(speed.speed_in(|address| {
                    new(address).map_or(console.peek(address), |&(_, byte)| byte)
                }));
                stored.clear();
            }
        }
        speeds
    }
}
