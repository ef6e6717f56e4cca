//! From a sheet's bytes to text with `\n` line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How `.xlsx` and `.ods` (zip) and `.xls` (compound file) begin.
const WORKBOOK_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
/// Enough to hold a header, whose names are ASCII.
const SNIFFED_BYTES: usize = 1024;

pub(super) fn text(bytes: &[u8]) -> Result<String, &'static str> {
    if WORKBOOK_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return Err("this is a workbook or an archive; save the sheet as CSV");
    }
    let (text, ..) = encoding_without_mark(bytes).decode(bytes);
    // DOS programs end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err("this is not a text file; save the sheet as CSV");
    }
    if text.trim().is_empty() {
        return Err("the file is empty");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""))
}

/// The encoding to assume if there is no byte-order mark. In UTF-16, ASCII has a zero in every other byte.
fn encoding_without_mark(bytes: &[u8]) -> &'static Encoding {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let mostly_zero = |offset| start.iter().skip(offset).step_by(2).filter(|&&b| b == 0).count() * 4 > start.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
