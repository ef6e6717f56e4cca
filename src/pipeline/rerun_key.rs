//! A hash of all that decides a game's result. A rerun reuses a folder only if it has the same.

use serde_json::{Value, json};

use super::Options;
use crate::machine::{Buttons, Region};
use crate::support::encode::sha256;

/// A hash of the program's source and data, from `build.rs`.
const METHOD: &str = env!("HANGTIME_METHOD");

/// What a result depends on, besides the options and the program.
pub(super) struct Key<'a> {
    /// It is in the figures.
    pub name: &'a str,
    pub rom_sha256: &'a str,
    pub start: Option<&'a [u8]>,
    /// The ones in use, wherever they were given.
    pub region: Region,
    pub button: Option<Buttons>,
    /// It is in `detail`.
    pub region_note: Option<&'a str>,
    /// A libretro core's name and version.
    pub emulator: Option<&'a str>,
}

impl Key<'_> {
    pub(super) fn hash(&self, options: &Options) -> String {
        let settings = json!({
            "method": METHOD,
            "name": self.name,
            "rom": self.rom_sha256,
            "start": self.start.map(sha256),
            "region": self.region.word(),
            "region_note": self.region_note,
            "emulator": self.emulator,
            "button": self.button.map(|button| button.to_string()),
            // The region and the button count wherever they were given.
            "options": flags(&Options { button: None, region: None, ..options.clone() }),
        });
        sha256(settings.to_string().as_bytes())
    }
}

pub(super) fn flags(options: &Options) -> Value {
    // With no `..`, a new option doesn't compile until it is named here.
    // A libretro core counts by its name and version, wherever its file is.
    let Options {
        button,
        region,
        cores,
        budget,
        seed,
        exhaustive,
        standing_only,
        libretro: _,
        progress: _,
        stage: _,
    } = options;
    json!({
        "button": button.map(|button| button.to_string()),
        "region": region,
        "core": cores,
        "budget": budget,
        "seed": seed,
        "exhaustive": exhaustive,
        "standing_only": standing_only,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::pipeline::Cores;

    #[test]
    fn each_setting_changes_the_key() {
        let key = || Key {
            name: "a",
            rom_sha256: "00",
            start: None,
            region: Region::Ntsc,
            button: None,
            region_note: None,
            emulator: None,
        };
        let keys = [
            key(),
            Key { name: "b", ..key() },
            Key {
                rom_sha256: "01",
                ..key()
            },
            Key {
                start: Some(b"wait 1"),
                ..key()
            },
            Key {
                start: Some(b"wait 2"),
                ..key()
            },
            Key {
                region: Region::Pal,
                ..key()
            },
            Key {
                region_note: Some("by its name"),
                ..key()
            },
            Key {
                emulator: Some("mGBA 0.10.1"),
                ..key()
            },
            Key {
                emulator: Some("mGBA 0.10.2"),
                ..key()
            },
            Key {
                button: Some(Buttons::A),
                ..key()
            },
        ];
        let options = [
            Options::default(),
            Options {
                cores: Cores::Fast,
                ..Options::default()
            },
            Options {
                budget: 1,
                ..Options::default()
            },
            Options {
                seed: 1,
                ..Options::default()
            },
            Options {
                exhaustive: true,
                ..Options::default()
            },
            Options {
                standing_only: true,
                ..Options::default()
            },
        ];
        let hashes: BTreeSet<_> = keys
            .iter()
            .flat_map(|key| options.iter().map(|options| key.hash(options)))
            .collect();
        assert_eq!(hashes.len(), keys.len() * options.len());
    }
}
