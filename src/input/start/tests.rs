use std::io::Write;

use super::*;
use crate::machine::Buttons;
use crate::machine::nes::{Rom, Setup};

fn pads(start: &Start) -> Vec<u8> {
    start.inputs.iter().map(|input| input.pads[0].0).collect()
}

fn bk2(header: &str, log: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("Header.txt", header), ("Input Log.txt", log)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_script_holds_taps_and_waits() {
    let start = Start::parse(b"WAIT 2, a + B 1 # run\r\nstart; Right\t2,").unwrap();
    assert_eq!(pads(&start), [0, 0, 3, 8, 8, 8, 8, 0, 0, 0, 0, 0x80, 0x80]);
}

#[test]
fn a_script_saved_as_utf_16_reads_the_same() {
    let bytes: Vec<u8> = "\u{feff}wait 1, up 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(pads(&Start::parse(&bytes).unwrap()), [0, 0x10, 0x10]);
}

#[test]
fn a_written_movie_reads_back() {
    let rom = Rom::parse(&[b"NES\x1a\x01".as_slice(), &[0; 0x400B]].concat()).unwrap();
    let inputs = vec![Input { pads: [Buttons(0x81), Buttons(0x12)], reset: true, write: None }, Input::default()];
    let text = to_fm2(&inputs, Setup { region: Region::Pal, ram: RamFill::Zeros }, &rom);
    assert!(text.contains("|1|R......A|...U..B.||\n"));
    let expected =
        Start { inputs, region: Some(Region::Pal), ram: RamFill::Zeros, random_ram: false, checksum: Some(rom.md5()) };
    assert_eq!(Start::parse(text.as_bytes()).unwrap(), expected);
}

#[test]
fn a_movie_needs_no_header() {
    assert_eq!(pads(&Start::parse(b"|0|....T...|||\n|0|       A|||").unwrap()), [8, 1]);
}

#[test]
fn a_bk2_follows_its_own_column_order() {
    let log = "[Input]\nLogKey:#Power|Reset|#P1 A|P1 Right|\n|..|A.|\n|.r|.R|\n[/Input]";
    let start = Start::parse(&bk2("Platform NES\nPAL True\nSHA1 0A0B", log)).unwrap();
    assert_eq!(pads(&start), [1, 0x80]);
    assert_eq!((start.inputs[1].reset, start.region, start.checksum), (true, Some(Region::Pal), Some(vec![10, 11])));
}

#[test]
fn each_kind_of_bad_start_is_named() {
    let cases: [(&[u8], &str); 12] = [
        (b"", "empty"),
        (b"version 3\n", "empty"),
        (b"version 3\nsavestate base64:AAAA\n|0|........|||", "save state"),
        (b"version 3\n|0|........|||\n|0|...", "line 3"),
        (b"FCSX\0\0\x01", "not an .fm2"),
        (b"wait 5\njump 3", "line 2 of the start: in `jump 3`, `jump` is not a button"),
        (b"wait -5", "whole number"),
        (b"wait 600000, wait 600000", "one million"),
        (b"wait 99999999999999999999999", "one million"),
        (b"PK\x03\x04cut", "damaged"),
        (&bk2("StartsFromSavestate True", "|..|........|"), "save state"),
        (&bk2("Platform SNES", "|..|........|"), "is for SNES"),
    ];
    for (bytes, cause) in cases {
        let message = Start::parse(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
