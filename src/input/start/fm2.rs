//! FCEUX's text movie: <https://fceux.com/web/FM2.html>.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Start, StartError, from_hex, is_set, key_and_value, lines};
use crate::machine::nes::{RamFill, Rom, Setup};
use crate::machine::{Buttons, Input, Region};

/// A controller's columns, from bit 7 down.
const COLUMNS: &[u8; 8] = b"RLDUTSBA";
const RESET: u8 = 1;
const POWER: u8 = 2;
const RAM_OPTIONS: [RamFill; 3] = [RamFill::Stripes, RamFill::Ones, RamFill::Zeros];

pub(super) fn recognises(text: &str) -> bool {
    lines(text).any(|(_, line)| line.starts_with('|') || matches!(key_and_value(line).0, "version" | "emuVersion"))
}

pub(super) fn parse(text: &str) -> Result<Start, StartError> {
    let mut start = Start::default();
    for (line, text) in lines(text) {
        let Some(record) = text.strip_prefix('|') else {
            read_header(&mut start, text)?;
            continue;
        };
        let (commands, pads) = read_record(record).ok_or_else(|| StartError::Line {
            line,
            problem: "a movie's frame should look like |0|RLDUTSBA|........||; the file may be cut or damaged".into(),
        })?;
        if commands & POWER != 0 {
            start.power_cycle();
        }
        start.push(Input { pads, reset: commands & RESET != 0, write: None }, 1)?;
    }
    Ok(start)
}

fn read_header(start: &mut Start, line: &str) -> Result<(), StartError> {
    let unsupported = |what: &str| Err(StartError::Unsupported(what.into()));
    match key_and_value(line) {
        ("savestate" | "saveram", value) if !value.is_empty() => return Err(StartError::FromSaveState),
        ("binary", value) if is_set(value) => return unsupported("is in FCEUX's binary form"),
        ("FDS", value) if is_set(value) => return unsupported("is for a disk game"),
        ("port0" | "port1", "2") => return unsupported("uses the Zapper"),
        ("palFlag", value) => start.region = Some(if is_set(value) { Region::Pal } else { Region::Ntsc }),
        ("RAMInitOption", value) => match value.parse().ok().and_then(|option: usize| RAM_OPTIONS.get(option)) {
            Some(&fill) => start.ram = fill,
            None => start.random_ram = true,
        },
        ("romChecksum", value) => {
            let checksum = match value.strip_prefix("base64:") {
                Some(encoded) => BASE64_STANDARD.decode(encoded).ok(),
                None => from_hex(value.trim_start_matches("0x")),
            };
            start.checksum = checksum.filter(|bytes| bytes.iter().any(|&byte| byte != 0));
        }
        _ => {}
    }
    Ok(())
}

fn read_record(record: &str) -> Option<(u8, [Buttons; 2])> {
    let mut fields = record.split('|');
    let commands = fields.next()?.trim().parse().ok()?;
    let pad = |field: &str| match field.len() {
        0 => Some(Buttons::NONE),
        8 => Some(Buttons(field.bytes().fold(0, |bits, mark| bits << 1 | u8::from(mark != b'.' && mark != b' ')))),
        _ => None,
    };
    Some((commands, [pad(fields.next()?)?, pad(fields.next().unwrap_or_default())?]))
}

pub(crate) fn write(inputs: &[Input], setup: Setup, rom: &Rom) -> String {
    let mut text = format!(
        "version 3\nemuVersion 20605\nrerecordCount 0\npalFlag {}\nromFilename game\nromChecksum base64:{}\n\
         guid 00000000-0000-0000-0000-000000000000\nfourscore 0\nmicrophone 0\nport0 1\nport1 1\nport2 0\nFDS 0\n\
         NewPPU 0\nRAMInitOption {}\nRAMInitSeed 0\n",
        u8::from(setup.region == Region::Pal),
        BASE64_STANDARD.encode(rom.md5()),
        RAM_OPTIONS.iter().position(|&fill| fill == setup.ram).unwrap_or_default(),
    );
    for input in inputs.iter().take_while(|input| input.write.is_none()) {
        text.push_str(if input.reset { "|1|" } else { "|0|" });
        for pad in input.pads {
            text.extend(
                (0..8).map(|column| if pad.0 << column & 0x80 != 0 { char::from(COLUMNS[column]) } else { '.' }),
            );
            text.push('|');
        }
        text.push_str("|\n");
    }
    text
}
