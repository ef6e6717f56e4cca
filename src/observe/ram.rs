//! The player's variables in RAM.

mod candidates;
mod search;
mod snapshots;
mod words;

pub(super) use candidates::Columns;
pub(crate) use search::{
    MOST_PROOFS, POSE_SHIFT, PROOF_TICKS, complete, find_position, find_speed,
};
pub(crate) use snapshots::Snapshots;

use super::log::Resolution;
use crate::machine::{Address, Console, System};
use crate::model;

const NIBBLE: u8 = 0x0F;

/// A number in one to four bytes, which needn't be adjacent.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variable {
    /// The most significant first.
    pub bytes: Vec<Address>,
    /// Units to a pixel.
    pub units: u32,
    /// 1 if it grows upward (or rightward), -1 if not.
    pub sign: i32,
    /// The values that the byte of whole pixels takes: 256, or the height of a screen.
    pub page: i64,
    /// Only the low half of the last byte is part of it. GB Studio keeps sixteenths of a pixel so.
    pub ends_in_a_nibble: bool,
    /// A speed of 0 is stored as $80 in the top byte.
    pub biased: bool,
    /// The bytes hold only a speed's size.
    pub direction: Option<Direction>,
    /// Other sprites' copies of its whole pixels, in a game that keeps no position but theirs.
    pub twins: Vec<Address>,
    /// A byte above the rest that wasn't seen to change. It isn't read, but it takes what a write carries.
    pub carry: Option<Address>,
}

/// The bits of a byte that say which way a speed goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Direction {
    pub address: Address,
    pub mask: u8,
    /// Their value while the speed is up or to the right. For the other way, each is flipped.
    pub forward: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    /// To the right.
    X,
    /// Upward.
    Y,
}

/// How a game keeps the player along one axis.
#[derive(Debug, Clone, Default)]
pub(crate) struct Coordinate {
    pub position: Option<Variable>,
    pub speed: Option<Variable>,
    /// The position is on the screen, and this is the screen's in the world.
    pub camera: Option<Variable>,
}

impl Variable {
    /// Whole pixels in one byte.
    pub(crate) fn byte(address: Address, sign: i32) -> Variable {
        let (bytes, twins) = (vec![address], Vec::new());
        Variable {
            bytes,
            units: 1,
            sign,
            page: 256,
            ends_in_a_nibble: false,
            biased: false,
            direction: None,
            twins,
            carry: None,
        }
    }

    fn zero(&self) -> i64 {
        if self.biased {
            self.radices().product::<i64>() / 2
        } else {
            0
        }
    }

    pub(crate) fn grain(&self) -> f64 {
        1.0 / f64::from(self.units)
    }

    /// The pixels after which it comes round.
    pub(crate) fn range(&self) -> f64 {
        self.radices().product::<i64>() as f64 * self.grain()
    }

    /// How many values each byte takes.
    fn radices(&self) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator {
        let has_fraction = self.units == 256 || self.ends_in_a_nibble;
        let pixels = self
            .bytes
            .len()
            .saturating_sub(1 + usize::from(has_fraction));
        (0..self.bytes.len()).map(move |at| match at {
            _ if at == pixels => self.page,
            _ => i64::from(self.mask(at)) + 1,
        })
    }

    /// The bits of the byte at this place that are part of it.
    fn mask(&self, at: usize) -> u8 {
        if self.ends_in_a_nibble && at + 1 == self.bytes.len() {
            NIBBLE
        } else {
            u8::MAX
        }
    }

    pub(crate) fn raw_in(&self, bytes: impl Iterator<Item = u8>) -> i64 {
        bytes
            .zip(self.radices())
            .enumerate()
            .fold(0, |value, (at, (byte, radix))| {
                value * radix + i64::from(byte & self.mask(at))
            })
    }

    pub(crate) fn raw(&self, console: &Console) -> i64 {
        self.raw_in(self.bytes.iter().map(|&address| console.peek(address)))
    }

    /// Pixels from one raw value to another, by the shortest way round.
    pub(crate) fn between(&self, from: i64, to: i64) -> f64 {
        let range: i64 = self.radices().product();
        ((to - from + range / 2).rem_euclid(range) - range / 2) as f64
            * f64::from(self.sign)
            * self.grain()
            + 0.0
    }

    pub(crate) fn speed_in(&self, byte: impl Fn(Address) -> u8) -> f64 {
        let raw = self.raw_in(self.bytes.iter().map(|&address| byte(address)));
        match self.direction {
            None => self.between(self.zero(), raw),
            Some(way) if byte(way.address) & way.mask == way.forward => raw as f64 * self.grain(),
            Some(_) => 0.0 - raw as f64 * self.grain(),
        }
    }

    /// As a speed.
    pub(crate) fn signed(&self, console: &Console) -> f64 {
        self.speed_in(|address| console.peek(address))
    }

    /// How far a position is past the pixel that shows it, upward or rightward.
    pub(crate) fn fraction(&self, console: &Console) -> f64 {
        let within = self.raw(console).rem_euclid(self.units.into()) as f64 * self.grain();
        if self.sign > 0 {
            within
        } else {
            1.0 - self.grain() - within
        }
    }

    /// As `model.json` lists it.
    pub(crate) fn describe(&self, name: String, axis: Axis, system: System) -> model::Variable {
        // The file has no way to name half of a byte.
        if self.ends_in_a_nibble {
            let bytes = self.bytes[..self.bytes.len() - 1].to_vec();
            return Variable {
                bytes,
                units: 1,
                ends_in_a_nibble: false,
                ..self.clone()
            }
            .describe(name, axis, system);
        }
        let ways = if axis == Axis::Y {
            ["down", "up"]
        } else {
            ["left", "right"]
        };
        let places = || {
            self.bytes
                .iter()
                .map(|&address| system.cpu_address(address))
        };
        model::Variable {
            name,
            addresses: places()
                .map(|(address, _)| format!("${address:04X}"))
                .collect(),
            bank: places().find_map(|(_, bank)| bank),
            units_per_pixel: self.units,
            positive: ways[usize::from(self.sign > 0)].into(),
            zero: self.zero(),
            values: String::new(),
        }
    }

    pub(crate) fn add(&self, console: &mut Console, pixels: f64) {
        let mut value =
            self.raw(console) + (pixels * f64::from(self.sign) / self.grain()).round() as i64;
        for &twin in &self.twins {
            console.poke(
                twin,
                console
                    .peek(twin)
                    .wrapping_add((pixels * f64::from(self.sign)).trunc() as i64 as u8),
            );
        }
        if let Some(Direction {
            address,
            mask,
            forward,
        }) = self.direction
        {
            let speed = self.signed(console) + pixels;
            console.poke(
                address,
                console.peek(address) & !mask | if speed > 0.0 { forward } else { forward ^ mask },
            );
            value = (speed.abs() / self.grain()).round() as i64;
        }
        for (at, (&address, radix)) in self.bytes.iter().zip(self.radices()).enumerate().rev() {
            console.poke(
                address,
                console.peek(address) & !self.mask(at) | value.rem_euclid(radix) as u8,
            );
            value = value.div_euclid(radix);
        }
        self.carry
            .into_iter()
            .for_each(|above| console.poke(above, console.peek(above).wrapping_add(value as u8)));
    }
}

impl Coordinate {
    /// Of the position and the speed.
    pub(crate) fn addresses(&self) -> Vec<Address> {
        self.position
            .iter()
            .chain(&self.speed)
            .flat_map(|variable| variable.bytes.clone())
            .collect()
    }

    pub(crate) fn resolution(&self) -> Resolution {
        match &self.position {
            None => Resolution::Sprites,
            Some(position) if position.units > 1 => Resolution::Fine,
            Some(_) => Resolution::Pixels,
        }
    }

    pub(crate) fn is_fine(&self) -> bool {
        self.resolution() == Resolution::Fine
    }

    pub(crate) fn raw(&self, console: &Console) -> [i64; 2] {
        [&self.position, &self.camera].map(|part| part.as_ref().map_or(0, |part| part.raw(console)))
    }

    /// How far the player has moved in the world since `raw` was read.
    pub(crate) fn moved(&self, raw: [i64; 2], console: &Console) -> f64 {
        let parts = [&self.position, &self.camera].into_iter().zip(raw);
        parts
            .filter_map(|(part, from)| {
                part.as_ref()
                    .map(|part| part.between(from, part.raw(console)))
            })
            .sum::<f64>()
            + 0.0
    }

    pub(crate) fn describe(&self, axis: Axis, system: System) -> Vec<model::Variable> {
        let name = if axis == Axis::Y { "y" } else { "x" };
        let way = self.speed.as_ref().and_then(|speed| speed.direction);
        let way = way.map(|way| Variable::byte(way.address, if way.forward == 0 { -1 } else { 1 }));
        let parts = [
            ("", &self.position),
            ("_speed", &self.speed),
            ("_direction", &way),
            ("_camera", &self.camera),
        ];
        parts
            .into_iter()
            .filter_map(|(part, variable)| {
                Some(
                    variable
                        .as_ref()?
                        .describe(format!("{name}{part}"), axis, system),
                )
            })
            .collect()
    }
}
