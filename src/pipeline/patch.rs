//! Changes a game's constants in its ROM, and measures what comes of it.

mod aim;
mod base;
mod bench;
mod bps;
mod checksums;
mod edits;
mod ips;
mod readers;
mod search;
mod setting;
mod verdict;

use super::{Measurement, Options};
use crate::input::library::Game;
pub(crate) use crate::machine::nes::genie::{Code, MOST_CODES};
use crate::machine::nes::{Core, genie};
use aim::Target;
pub(crate) use aim::{Aim, Height, Like};
use base::Base;
use bench::Bench;
pub(crate) use edits::Change;
use edits::Edits;
use search::Found;
pub(crate) use setting::Setting;

#[derive(Debug, thiserror::Error)]
pub(crate) enum PatchError {
    #[error(transparent)]
    Input(#[from] super::Failure),
    #[error(
        "`patch` is for the NES, on our own emulator: only there can a constant be traced to its bytes in the ROM"
    )]
    NotTraced,
    #[error("there is no jump to change: {0}")]
    NoJump(String),
    #[error(
        "none of this game's constants was found in its ROM; `hangtime measure` shows what is known of its jump"
    )]
    NoConstants,
    #[error("no constant named `{name}` was found in this game; it has {found}")]
    Unknown { name: String, found: String },
    #[error(
        "the game's bytes can't hold {setting}; the nearest that they can is {nearest} ({stored})"
    )]
    Unfit {
        setting: Setting,
        nearest: f64,
        stored: String,
    },
    #[error("{0} and {1} are the same bytes in this game, so they need the same value")]
    Conflict(Setting, Setting),
    #[error("nothing was written, because the change breaks the game: {0}")]
    Broken(String),
    #[error(
        "this game's height is unknown or in doubt, so there is nothing to aim from; `hangtime measure` says why, and \
         --set needs no height"
    )]
    NoHeight,
    #[error("no values of this game's constants came nearer to {0}; nothing was written")]
    OutOfReach(String),
}

pub(crate) struct Patch {
    pub rom: Vec<u8>,
    pub changes: Vec<Change>,
    /// `None` if a Game Genie can't reach one of the bytes.
    pub codes: Option<Vec<Code>>,
    pub before: Measurement,
    pub after: Measurement,
    /// The jump that was aimed at, in words.
    pub wanted: Option<String>,
    pub warnings: Vec<String>,
    original: Vec<u8>,
}

impl Patch {
    pub(crate) fn to_ips(&self) -> Vec<u8> {
        let differs = |&at: &u32| self.rom[at as usize] != self.original[at as usize];
        ips::write((0..self.rom.len() as u32).filter(differs), &self.rom)
    }

    pub(crate) fn to_bps(&self) -> Vec<u8> {
        bps::write(&self.original, &self.rom)
    }

    pub(crate) fn base_checksums(&self) -> [String; 2] {
        checksums::lines(&self.original)
    }
}

/// Sets the constants of `given`, and chooses the others that it takes to reach `aim`.
pub(crate) fn patch(
    game: &Game,
    given: &[Setting],
    aim: Aim,
    options: &Options,
) -> Result<Patch, PatchError> {
    let names: Vec<&str> = given.iter().map(|setting| setting.name.as_str()).collect();
    let base = Base::measure(game, &names, options)?;
    let (mut changes, mut edits) = edits::plan(given, &base.model, &base.original)?;
    let mut warnings = prefixed("before", &base.before);
    let mut target = None;
    if aim.is_given() {
        (options.stage)(&game.name, "trying values in the game");
        let mut bench = Bench::new(&base)?;
        let wanted = aim.target(bench.own, bench.model.frames_per_second);
        let found = reach(&mut bench, wanted, given, &base.original)?;
        let model = &bench.model;
        (changes, edits) = edits::plan(&[given, &found.settings].concat(), model, &base.original)?;
        warnings.extend(
            found
                .limit
                .as_ref()
                .map(|limit| format!("the jump isn't quite the wanted one: {limit}")),
        );
        for change in changes
            .iter()
            .filter(|change| change.constant.name.starts_with(search::NAMELESS))
        {
            let name = &change.constant.name;
            warnings.push(format!("{name} is no known constant; it was chosen only because it raises the jump, so play the game to check it"));
        }
        target = Some((wanted, found.shape));
    }
    warnings.extend(side_effects(&base, &changes, &edits));

    let rom = base.changed(&edits);
    let after = match base.measure_changed(&rom) {
        Ok(after) => {
            let heights = base
                .before
                .record
                .row
                .max_height
                .zip(after.record.row.max_height);
            if let Some((before, after)) = heights.filter(|_| !aim.is_given()) {
                verdict::check_height(&changes, before, after)?;
            }
            after
        }
        Err(_) => {
            let searched = base.search_changed(&rom);
            warnings.push("the start no longer leads to a jump, so the new jump is from a search, and from another place".into());
            searched.map_err(|why| PatchError::Broken(format!("it shows no jump: {why}")))?
        }
    };
    warnings.extend(prefixed("after", &after));
    if let Some((wanted, tried)) = target {
        let doubt = verdict::confirm_height(tried, &after);
        // Nothing but the new height vouches for a byte that has no name.
        let is_nameless = |change: &Change| change.constant.name.starts_with(search::NAMELESS);
        if changes.iter().any(is_nameless)
            && (doubt.is_some() || after.record.row.max_height.is_none())
        {
            return Err(PatchError::OutOfReach(wanted.to_string()));
        }
        warnings.extend(doubt);
    }
    // What the search chose was judged by the jump itself.
    for change in changes
        .iter()
        .filter(|change| names.contains(&change.constant.name.as_str()))
    {
        warnings.extend(verdict::confirm(change, &after)?);
    }
    let cartridge = base.inputs.rom.as_ref().ok_or(PatchError::NotTraced)?;
    Ok(Patch {
        codes: genie::codes(&edits, &addresses(&changes), cartridge, &base.original),
        rom,
        changes,
        before: base.before,
        after,
        wanted: target.map(|(wanted, _)| wanted.to_string()),
        warnings,
        original: base.original,
    })
}

/// Searches among the game's named constants. Only if they can't give the height are nameless bytes tried too.
fn reach(
    bench: &mut Bench,
    wanted: Target,
    given: &[Setting],
    rom: &[u8],
) -> Result<Found, PatchError> {
    let search = |bench: &Bench| {
        search::search(&bench.model, rom, given, bench.own, wanted, |chosen| {
            let (changes, edits) =
                edits::plan(&[given, chosen].concat(), &bench.model, rom).ok()?;
            bench.try_out(&changes, &edits, wanted.shape)
        })
    };
    let by_name = search(bench);
    let by_any_byte = match &by_name {
        Some(found) if found.has_the_height(&wanted) => None,
        _ => {
            bench.add_nameless_bytes(rom);
            search(bench).filter(|found| by_name.is_none() || found.has_the_height(&wanted))
        }
    };
    by_any_byte
        .or(by_name)
        .ok_or_else(|| match bench.model.constants.is_empty() {
            true => PatchError::NoConstants,
            false => PatchError::OutOfReach(wanted.to_string()),
        })
}

fn prefixed(when: &str, measurement: &Measurement) -> Vec<String> {
    let warnings = measurement.record.warnings.iter();
    warnings.map(|text| format!("{when}: {text}")).collect()
}

/// Warnings of what else the patch changes.
fn side_effects(base: &Base, changes: &[Change], edits: &Edits) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(mapper) = base.corrected_mapper() {
        warnings.push(format!(
            "the header was wrong, so it is changed too, to mapper {mapper}"
        ));
    }
    warnings.extend(readers::other_constants(
        changes,
        &base.model.constants,
        edits,
    ));
    if let (Ok(console), Some(button)) = (base.inputs.play_start(Core::Fast), base.inputs.button) {
        warnings.extend(readers::other_instructions(
            &console, button, changes, edits,
        ));
        warnings.extend(readers::other_motion(&console, edits));
    }
    warnings
}

/// The offset of each constant's byte, with the address at which the game read it.
fn addresses(changes: &[Change]) -> Vec<(i64, i64)> {
    let bytes = changes.iter().flat_map(|change| {
        change
            .constant
            .offsets
            .iter()
            .zip(&change.constant.addresses)
    });
    let number = |address: &str| i64::from_str_radix(address.strip_prefix('$')?, 16).ok();
    bytes
        .filter_map(|(&offset, address)| Some((offset.into(), number(address)?)))
        .collect()
}
