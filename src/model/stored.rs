//! A constant as the game stores it, and how to change it there.

use serde::{Deserialize, Serialize};

/// A number of the rule as the ROM holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Constant {
    /// The column's, where there is one.
    pub name: String,
    pub value: f64,
    /// The game's own hex, such as `$FFB0`.
    pub stored: String,
    /// Into the ROM file, header counted, the most significant byte first.
    pub offsets: Vec<u32>,
    /// Where the CPU sees those bytes, in hex.
    #[serde(default)]
    pub addresses: Vec<String>,
    #[serde(default)]
    pub bank: u32,
    /// The one that uses it.
    #[serde(default)]
    pub instruction: String,
    /// What 1 more in the stored number adds to the value. It is negative for a number that is stored negated.
    #[serde(default)]
    pub pixels_per_unit: f64,
    /// The offsets of other places that must change with it: a bound that the game compares with, or the other heading's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<Vec<u32>>,
    /// The `pixels_per_unit` of each copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copy_units: Vec<f64>,
    /// The frame on which the game copies it to RAM, if it uses such a copy. A later patch has no effect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied_at: Option<usize>,
    /// The instructions that use it, annotated. They are the game's own code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listing: Vec<String>,
}

impl super::Model {
    pub(crate) fn constant(&self, name: &str) -> Option<&Constant> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    /// The instructions behind the standing jump, under the names of their constants.
    pub(crate) fn listing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut listed: Vec<&String> = Vec::new();
        for constant in self
            .constants
            .iter()
            .filter(|it| Constant::OF_THE_JUMP.contains(&it.name.as_str()))
        {
            // One gravity has two names.
            if constant.listing.is_empty() || listed.contains(&&constant.instruction) {
                continue;
            }
            if !lines.is_empty() {
                lines.push(String::new());
            }
            listed.push(&constant.instruction);
            lines.push(format!("; {}, in bank {}", constant.name, constant.bank));
            lines.extend(constant.listing.iter().cloned());
        }
        lines
    }
}

impl Constant {
    /// The names of those that the standing jump alone gives.
    pub(crate) const OF_THE_JUMP: [&str; 7] = [
        "takeoff_speed",
        "rise_gravity",
        "fall_gravity",
        "release_speed",
        "terminal_velocity",
        "thrust",
        "jump_ticks",
    ];

    /// `ticks` for a timer's length, and otherwise `px`.
    pub(crate) fn unit(&self) -> &'static str {
        if self.name.contains("_ticks") {
            "ticks"
        } else {
            "px"
        }
    }

    /// Its own and its copies'.
    pub(crate) fn every_offset(&self) -> impl Iterator<Item = u32> {
        self.offsets
            .iter()
            .chain(self.copies.iter().flatten())
            .copied()
    }

    /// Such as `0x17C6 0x17C8; again at 0x17AD`.
    pub(crate) fn offsets_in_words(&self) -> String {
        let in_hex = |offsets: &Vec<u32>| {
            let each: Vec<String> = offsets
                .iter()
                .map(|offset| format!("0x{offset:X}"))
                .collect();
            each.join(" ")
        };
        let places: Vec<String> = [&self.offsets]
            .into_iter()
            .chain(&self.copies)
            .map(in_hex)
            .collect();
        places.join("; again at ")
    }

    /// Its own offsets and then each copy's, with their pixels to a unit.
    fn places(&self) -> impl Iterator<Item = (&Vec<u32>, f64)> {
        let copies = self.copies.iter().zip(self.copy_units.iter().copied());
        std::iter::once((&self.offsets, self.pixels_per_unit)).chain(copies)
    }

    /// With the other's places as further copies. `None` if two numbers share only some of their bytes.
    pub(crate) fn joined(mut self, other: Constant) -> Option<Constant> {
        for (offsets, unit) in other.places() {
            if self.places().any(|place| place == (offsets, unit)) {
                continue;
            }
            if self.every_offset().any(|offset| offsets.contains(&offset)) {
                return None;
            }
            self.copies.push(offsets.clone());
            self.copy_units.push(unit);
        }
        self.copied_at = self.copied_at.into_iter().chain(other.copied_at).min();
        Some(self)
    }

    /// The bytes to write so that the value becomes `wanted`, by offset. `None` if one of its places can't hold that.
    pub(crate) fn edits(
        &self,
        wanted: f64,
        rom: impl Fn(u32) -> Option<u8>,
    ) -> Option<Vec<(u32, u8)>> {
        let mut edits = Vec::new();
        for (offsets, unit) in self.places() {
            let (mut old, mut range) = (0.0, 1.0);
            for &offset in offsets {
                old = old * 256.0 + f64::from(rom(offset)?);
                range *= 256.0;
            }
            let new = old + (wanted - self.value) / unit;
            if new.fract() != 0.0 || !(0.0..range).contains(&new) {
                return None;
            }
            edits.extend(
                offsets
                    .iter()
                    .rev()
                    .copied()
                    .zip((new as u64).to_le_bytes()),
            );
        }
        Some(edits)
    }
}

/// A file of labels for Mesen's debugger, on the NES: a line of `kind:hex:label:comment` for each byte. `R` is the
/// console's RAM, `W` the cartridge's, and `P` an offset into the program's ROM. Mesen and Mesen 2 both read these.
pub(crate) fn label_file(variables: &[super::Variable], constants: &[Constant]) -> String {
    const CARTRIDGE_RAM: u32 = 0x6000;
    /// No board maps less, so an address and its offset into the program end in the same three digits.
    const SMALLEST_BANK: u32 = 0x1000;
    let number = |address: &String| u32::from_str_radix(address.trim_start_matches('$'), 16).ok();
    let mut lines = std::collections::BTreeMap::new();
    let mut add = |name: &str, places: Vec<(char, u32)>, comment: &str| {
        for (at, &place) in places.iter().enumerate() {
            let byte = if places.len() > 1 {
                format!("_{}", at + 1)
            } else {
                String::new()
            };
            lines.entry(place).or_insert(format!(
                "{}:{:04X}:player_{name}{byte}:{comment}\n",
                place.0, place.1
            ));
        }
    };
    for variable in variables {
        let place = |address: u32| {
            address
                .checked_sub(CARTRIDGE_RAM)
                .map_or(('R', address), |offset| ('W', offset))
        };
        let comment = variable.in_brief();
        add(
            &variable.name,
            variable
                .addresses
                .iter()
                .filter_map(number)
                .map(place)
                .collect(),
            &comment,
        );
    }
    for constant in constants {
        let Some((offset, address)) = constant
            .offsets
            .first()
            .zip(constant.addresses.first().and_then(number))
        else {
            continue;
        };
        let header = offset.wrapping_sub(address) % SMALLEST_BANK;
        for (copy, offsets) in std::iter::once(&constant.offsets)
            .chain(&constant.copies)
            .enumerate()
        {
            let name = if copy == 0 {
                constant.name.clone()
            } else {
                format!("{}_copy{copy}", constant.name)
            };
            add(
                &name,
                offsets
                    .iter()
                    .map(|offset| ('P', offset - header))
                    .collect(),
                &format!("{} {}", constant.value, constant.unit()),
            );
        }
    }
    lines.into_values().collect()
}

/// A file for FCEUX's RAM Watch: a blank line, a count, and a tab-separated line for each byte.
/// Lines are numbered in decimal: FCEUX for Windows skips the number, and the other builds drop a line at a hex digit.
pub(crate) fn watch_file(variables: &[super::Variable]) -> String {
    let mut lines = Vec::new();
    for variable in variables {
        for (at, address) in variable.addresses.iter().enumerate() {
            let (name, count) = (&variable.name, variable.addresses.len());
            let note = format!(
                "{name}, byte {} of {count} from the top ({})",
                at + 1,
                variable.in_brief()
            );
            lines.push(format!(
                "{:05}\t{}\tb\th\t0\t{note}\r\n",
                lines.len(),
                address.trim_start_matches('$')
            ));
        }
    }
    format!("\r\n{}\r\n{}", lines.len(), lines.concat())
}
