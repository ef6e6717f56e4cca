//! The player's variables in RAM.

mod candidates;
mod search;
mod sideways;

pub(crate) use search::find;
pub(crate) use sideways::Walks;

use crate::machine::Console;
use crate::model;

/// A number in one to three bytes, which needn't be adjacent.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variable {
    /// The most significant first.
    pub bytes: Vec<u16>,
    /// Units to a pixel.
    pub units: u32,
    /// 1 if it grows upward (or rightward), -1 if not.
    pub sign: i32,
    /// The byte of whole pixels wraps at 240, the height of a screen.
    pub wraps_at_240: bool,
    /// A speed of 0 is stored as $80 in the top byte.
    pub biased: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Variables {
    /// In the world.
    pub position: Option<Variable>,
    pub speed: Option<Variable>,
    /// The stored position drops by this much in the air while the feet stay, as when a body curls up.
    pub curl: i32,
}

impl Variable {
    /// Whole pixels in one byte.
    pub(crate) fn byte(address: u16, sign: i32) -> Variable {
        Variable { bytes: vec![address], units: 1, sign, wraps_at_240: false, biased: false }
    }

    fn zero(&self) -> i64 {
        if self.biased { self.radices().product::<i64>() / 2 } else { 0 }
    }

    pub(crate) fn grain(&self) -> f64 {
        1.0 / f64::from(self.units)
    }

    /// How many values each byte takes.
    fn radices(&self) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator {
        let pixels = self.bytes.len().saturating_sub(1 + usize::from(self.units == 256));
        (0..self.bytes.len()).map(move |at| if self.wraps_at_240 && at == pixels { 240 } else { 256 })
    }

    fn raw_in(&self, bytes: impl Iterator<Item = u8>) -> i64 {
        bytes.zip(self.radices()).fold(0, |value, (byte, radix)| value * radix + i64::from(byte))
    }

    pub(crate) fn raw(&self, console: &Console) -> i64 {
        self.raw_in(self.bytes.iter().map(|&address| console.peek(address)))
    }

    /// From the values of its bytes, in its own order.
    pub(crate) fn signed_in(&self, bytes: &[u8]) -> f64 {
        self.between(self.zero(), self.raw_in(bytes.iter().copied()))
    }

    /// Pixels from one raw value to another, by the shortest way round.
    pub(crate) fn between(&self, from: i64, to: i64) -> f64 {
        let range: i64 = self.radices().product();
        ((to - from + range / 2).rem_euclid(range) - range / 2) as f64 * f64::from(self.sign) * self.grain() + 0.0
    }

    pub(crate) fn signed(&self, console: &Console) -> f64 {
        self.between(self.zero(), self.raw(console))
    }

    pub(crate) fn add(&self, console: &mut Console, pixels: f64) {
        let mut value = self.raw(console) + (pixels * f64::from(self.sign) / self.grain()).round() as i64;
        for (&address, radix) in self.bytes.iter().zip(self.radices()).rev() {
            console.poke(address, value.rem_euclid(radix) as u8);
            value = value.div_euclid(radix);
        }
    }

    pub(crate) fn describe(&self, name: &str) -> model::Variable {
        model::Variable {
            name: name.into(),
            addresses: self.bytes.iter().map(|address| format!("${address:04X}")).collect(),
            units_per_pixel: self.units,
            positive: if self.sign > 0 { "up" } else { "down" }.into(),
            zero: self.zero(),
        }
    }
}

impl Variables {
    pub(crate) fn describe(&self) -> Vec<model::Variable> {
        let named = [("y", &self.position), ("y_speed", &self.speed)];
        named.into_iter().filter_map(|(name, variable)| Some(variable.as_ref()?.describe(name))).collect()
    }
}

/// A file for FCEUX's RAM Watch: a blank line, a count, and a tab-separated line for each byte.
pub(crate) fn watch_file(variables: &[model::Variable]) -> String {
    let mut lines = Vec::new();
    for variable in variables {
        for (at, address) in variable.addresses.iter().enumerate() {
            let (name, count, units) = (&variable.name, variable.addresses.len(), variable.units_per_pixel);
            let note = format!(
                "{name}, byte {} of {count} from the top ({units} to a pixel, {} is positive)",
                at + 1,
                variable.positive
            );
            lines.push(format!("{:05X}\t{}\tb\th\t0\t{note}\r\n", lines.len(), address.trim_start_matches('$')));
        }
    }
    format!("\r\n{}\r\n{}", lines.len(), lines.concat())
}
