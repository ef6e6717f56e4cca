//! What hangtime and the child that holds a core say to each other: a request, and then its reply.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::changes::Changes;
use super::saved::Difference;
use super::sprites::Table;
use crate::machine::{Picture, Region, System};

/// Twice the largest ROM.
const LONGEST_MESSAGE: usize = 64 << 20;

/// The first request. Its reply is an [`About`].
#[derive(Serialize, Deserialize)]
pub(super) struct Open {
    pub core: PathBuf,
    /// The child's own. It deletes this if its parent has gone.
    pub folder: PathBuf,
    pub region: Option<Region>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct About {
    pub name: String,
    pub version: String,
    /// Joined by `|`.
    pub extensions: String,
    /// It reads a ROM from a file, and not from memory.
    pub needs_file: bool,
}

/// The second. Its reply is the frame rate and the first frame's [`Ran`].
#[derive(Serialize, Deserialize)]
pub(super) struct Load {
    pub system: System,
    pub extension: String,
    #[serde(with = "serde_bytes")]
    pub rom: Vec<u8>,
    /// What the first region of RAM holds at power-on, if that is given.
    pub ram: Vec<u8>,
}

/// Every later one.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Its reply is a [`Ran`].
    Run(Run),
    /// Its reply is the [`Difference`] from the last state that was saved or loaded.
    Save,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Run {
    /// A state to load first, as it differs from the last that was saved or loaded.
    pub load: Option<Difference>,
    pub step: Step,
    pub wants_video: bool,
}

/// All that decides where a frame leads.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Step {
    pub reset: bool,
    /// Region, offset and value.
    pub writes: Vec<(usize, usize, u8)>,
    pub pads: [u16; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ran {
    /// For each region, what differs from the RAM of the last reply.
    pub changes: Vec<Changes>,
    pub pixels: Option<Pixels>,
    pub table: Option<Table>,
}

/// A picture as a core gives it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pixels {
    /// 0 for 0RGB1555, 1 for XRGB8888 and 2 for RGB565.
    pub format: u32,
    pub width: usize,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Pixels {
    /// Bytes to a pixel.
    pub(super) fn depth(&self) -> usize {
        if self.format == 1 { 4 } else { 2 }
    }

    /// A mode of twice the console's `screen` is halved, since the game's pixels are still the screen's.
    pub(super) fn picture(&self, screen: (i32, i32)) -> Picture {
        let (pitch, (width, height)) = (
            self.width * self.depth(),
            (screen.0 as usize, screen.1 as usize),
        );
        if pitch == 0 || self.bytes.len() < pitch {
            return Picture {
                width,
                pixels: vec![[0; 3]; width * height],
            };
        }
        let (across, down) = (
            (self.width / width).max(1),
            (self.bytes.len() / pitch / height).max(1),
        );
        let wide = |five_bits: u16| ((five_bits & 31) * 255 / 31) as u8;
        let colour = |pixel: &[u8]| match (self.format, u16::from_le_bytes([pixel[0], pixel[1]])) {
            (1, _) => [pixel[2], pixel[1], pixel[0]],
            (2, bits) => [
                wide(bits >> 11),
                ((bits >> 5 & 63) * 255 / 63) as u8,
                wide(bits),
            ],
            (_, bits) => [wide(bits >> 10), wide(bits >> 5), wide(bits)],
        };
        let mut pixels = Vec::with_capacity(self.bytes.len() / 2);
        for row in self.bytes.chunks_exact(pitch).step_by(down) {
            pixels.extend(row.chunks_exact(self.depth() * across).map(colour));
        }
        Picture {
            width: self.width / across,
            pixels,
        }
    }
}

/// One write, so that the other side wakes once.
pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = (bytes.len() as u32 - 4).to_le_bytes();
    bytes[..4].copy_from_slice(&length);
    to.write_all(&bytes)
}

pub(super) fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length =
        Some(u32::from_le_bytes(length) as usize).filter(|&length| length <= LONGEST_MESSAGE);
    let mut bytes = vec![0; length.ok_or(io::ErrorKind::InvalidData)?];
    from.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_damaged_reply_is_an_error_or_some_picture() {
        let pixels = Pixels {
            format: 2,
            width: 4,
            bytes: vec![7; 24],
        };
        let mut whole = Vec::new();
        send(
            &mut whole,
            &Ran {
                changes: vec![Changes::between(&[], &[9; 40])],
                pixels: Some(pixels),
                ..Ran::default()
            },
        )
        .unwrap();
        let (mut random, mut read) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for _ in 0..2000 {
            let mut bytes = whole.clone();
            bytes[random.gen_range(0..whole.len())] = random.r#gen();
            if let Ok(Ran {
                changes,
                pixels: Some(pixels),
                ..
            }) = receive(&mut bytes.as_slice())
            {
                read += 1;
                for changes in changes {
                    changes.apply(&mut Default::default());
                }
                assert!(pixels.picture((4, 3)).size().1 > 0);
            }
        }
        assert!((1..2000).contains(&read));
    }

    #[test]
    fn each_format_gives_the_same_colour_and_a_doubled_mode_is_halved() {
        for (format, red) in [
            (0, &[0x00, 0x7C][..]),
            (1, &[0, 0, 255, 0]),
            (2, &[0x00, 0xF8]),
        ] {
            let picture = Pixels {
                format,
                width: 8,
                bytes: red.repeat(8 * 3),
            }
            .picture((4, 3));
            assert_eq!(
                (picture.size(), picture.pixels()),
                ((4, 3), &[[255, 0, 0]; 12][..])
            );
        }
    }
}
