//! BizHawk's movie, a zip of text files: <https://tasvideos.org/Bizhawk/BK2Format>.

use std::io::Cursor;

use super::{SIZE_LIMIT, Start, StartError, from_hex, is_set, key_and_value, lines};
use crate::machine::nes::RamFill;
use crate::machine::{Buttons, Input, Region};
use crate::support::files;

/// The columns of a log that doesn't name its own.
const USUAL_KEY: &str = "#Reset|Power|#P1 Up|P1 Down|P1 Left|P1 Right|P1 Start|P1 Select|P1 B|P1 A|\
                         #P2 Up|P2 Down|P2 Left|P2 Right|P2 Start|P2 Select|P2 B|P2 A|";

#[derive(Clone, Copy)]
enum Column {
    Reset,
    Power,
    Pad(usize, Buttons),
    Other,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Start, StartError> {
    let damaged = |cause: &dyn std::fmt::Display| StartError::Damaged(cause.to_string());
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let mut text_of = |name: &str| -> Result<Option<String>, StartError> {
        let Ok(member) = archive.by_name(name) else { return Ok(None) };
        let bytes = files::read_bounded(member, SIZE_LIMIT).map_err(|cause| damaged(&cause))?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes.ok_or(StartError::TooLong)?).0.into_owned()))
    };
    let mut start = read_header(&text_of("Header.txt")?.unwrap_or_default())?;
    let log = text_of("Input Log.txt")?.ok_or_else(|| damaged(&"it holds no Input Log.txt"))?;

    let mut columns = read_key(USUAL_KEY);
    for (line, text) in lines(&log) {
        if let Some(key) = text.strip_prefix("LogKey:") {
            columns = read_key(key);
        } else if text.starts_with('|') {
            if text.contains(',') {
                return Err(StartError::Unsupported("uses an analogue controller or the Zapper".into()));
            }
            let marks = || text.chars().filter(|&mark| mark != '|');
            if marks().count() > columns.len() {
                return Err(StartError::Line { line, problem: "the frame has more columns than the LogKey".into() });
            }
            let mut input = Input::default();
            for (column, _) in columns.iter().zip(marks()).filter(|(_, mark)| *mark != '.') {
                match *column {
                    Column::Reset => input.reset = true,
                    Column::Power => start.power_cycle(),
                    Column::Pad(port, button) => input.pads[port] = input.pads[port].and(button),
                    Column::Other => {}
                }
            }
            start.push(input, 1)?;
        }
    }
    Ok(start)
}

fn read_header(text: &str) -> Result<Start, StartError> {
    let mut start = Start::default();
    for (_, line) in lines(text) {
        match key_and_value(line) {
            ("StartsFromSavestate" | "StartsFromSaveRam", value) if is_set(value) => {
                return Err(StartError::FromSaveState);
            }
            ("Platform", platform) if !platform.eq_ignore_ascii_case("NES") => {
                return Err(StartError::Unsupported(format!("is for {platform}")));
            }
            ("PAL", value) => start.region = Some(if is_set(value) { Region::Pal } else { Region::Ntsc }),
            ("Core", core) if core.to_lowercase().starts_with("quick") => start.ram = RamFill::Ones,
            ("SHA1", value) => start.checksum = from_hex(value.trim_start_matches("sha1:")),
            _ => {}
        }
    }
    Ok(start)
}

fn read_key(key: &str) -> Vec<Column> {
    let column = |name: &str| match key_and_value(name) {
        ("Reset", "") => Column::Reset,
        ("Power", "") => Column::Power,
        ("P1", button) => button.parse().map_or(Column::Other, |button| Column::Pad(0, button)),
        ("P2", button) => button.parse().map_or(Column::Other, |button| Column::Pad(1, button)),
        _ => Column::Other,
    };
    key.split(['#', '|']).filter(|name| !name.is_empty()).map(column).collect()
}
