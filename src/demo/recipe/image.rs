//! A recipe as an NROM image, and where its constants lie in that file.

use super::writer::Writer;
use super::{Flight, Recipe};
use crate::demo::cartridge::assembler::{self, Assembly};

const HEADER: [u8; 16] = *b"NES\x1A\x01\x01\0\0\0\0\0\0\0\0\0\0";
const ORIGIN: usize = 0xC000;
const PRG: usize = 0x4000;
const CHR: usize = 0x2000;

/// Into the file, header counted, the most significant byte first. Steps have their first as the take-off, and no
/// gravity. Equal gravities are one constant.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Offsets {
    pub takeoff: Vec<u32>,
    pub rise_gravity: Vec<u32>,
    pub fall_gravity: Vec<u32>,
}

impl Recipe {
    /// The iNES image. Panics on choices that can't be one game.
    pub(crate) fn assemble(&self) -> Vec<u8> {
        of_source(&self.source())
    }

    pub(crate) fn offsets(&self) -> Offsets {
        let offset_of = offset_of_label(&self.source());
        let offsets = |name: &str| -> Vec<u32> {
            let bytes = (0..self.unit.bytes()).rev();
            bytes
                .filter_map(|byte| offset_of(&format!("{name}_{byte}")))
                .collect()
        };
        let gravity = |name| {
            if matches!(self.flight, Flight::Steps(_)) {
                Vec::new()
            } else {
                offsets(name)
            }
        };
        Offsets {
            takeoff: offsets("takeoff"),
            rise_gravity: gravity(if self.has_one_gravity() {
                "fall_gravity"
            } else {
                "rise_gravity"
            }),
            fall_gravity: gravity("fall_gravity"),
        }
    }

    /// What this recipe adds to `console.asm`.
    pub(crate) fn source(&self) -> String {
        assert_eq!(self.conflict(), None, "{self:?}");
        let mut writer = Writer::new(self);
        writer.play();
        writer.act();
        writer.finish()
    }
}

/// The iNES image of any game that is written on `console.asm`.
pub(crate) fn of_source(source: &str) -> Vec<u8> {
    let Assembly {
        bytes: mut prg,
        symbols,
    } = assembly(source);
    let vectors = ["nmi", "reset", "irq"]
        .map(|name| (symbols[name] as u16).to_le_bytes())
        .concat();
    prg.resize(PRG - vectors.len(), 0xFF);
    [&HEADER[..], &prg, &vectors, &patterns()].concat()
}

/// A function from a label in this source to its address.
pub(super) fn address_of_label(source: &str) -> impl Fn(&str) -> u32 + use<> {
    let symbols = assembly(source).symbols;
    move |label| symbols[label] as u32
}

/// The same to its offset in the file, if the source has that label.
pub(super) fn offset_of_label(source: &str) -> impl Fn(&str) -> Option<u32> + use<> {
    let symbols = assembly(source).symbols;
    move |label| Some((symbols.get(label)? - ORIGIN + HEADER.len()) as u32)
}

fn assembly(source: &str) -> Assembly {
    assembler::assemble(&[
        ("console.asm", include_str!("console.asm")),
        ("recipe.asm", source),
    ])
}

/// A blank, a brick, a star, and then solid tiles that each have a stripe of their own.
fn patterns() -> Vec<u8> {
    let byte = |at: usize| match (at / 16, at % 16) {
        (1, 0..7) => 0xFE,
        (2, 3 | 11) => 0x18,
        (4..24, 0..8) => 0xFF,
        (tile @ 4..24, row) => (tile * 37 + row * 11) as u8,
        _ => 0,
    };
    (0..CHR).map(byte).collect()
}
