//! ROMs as people keep them, and files that only look like ROMs.

use std::io::Cursor;

use crate::games::{HEIGHT, rom, rom_of, zip};
use crate::support::Sandbox;

fn seven_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in members {
        archive.push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(*bytes)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn patched(at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut image = rom();
    image[at..at + bytes.len()].copy_from_slice(bytes);
    image
}

#[test]
fn every_way_of_keeping_a_rom_gives_the_same_jump() {
    let plain = rom();
    let mut trained = patched(6, &[plain[6] | 4]);
    trained.splice(16..16, [0xEA; 512]);
    let files = [
        ("a.zip", zip(&[("read me.txt", b"hello"), ("__MACOSX/._zipped.nes", b"junk"), ("in/zipped.NES", &plain)])),
        ("b.7Z", seven_zip(&[("notes.txt", b"hello"), ("sevened.nes", &plain)])),
        ("LOUD.NES", plain.clone()),
        ("ines.nes", patched(7, &[0; 9])),
        ("nes 2.nes", patched(7, &[0x08, 0, 0, 7, 0, 0, 0, 0, 1])),
        ("signed.nes", patched(7, b"DiskDude!")),
        ("trainer.nes", trained),
        ("trailing.nes", [plain.as_slice(), b"a title block"].concat()),
        ("deeper/ジャンプ é.nes", plain.clone()),
    ];
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, bytes)| sandbox.write(&format!("roms/{name}"), bytes));
    sandbox.fast("run roms --out out").exits(0).prints("9 with a jump, 0 without, 0 failed");
    assert_eq!(sandbox.column("out", "max_height"), [HEIGHT; 9]);
    let names = ["LOUD", "ines", "nes 2", "sevened", "signed", "trailing", "trainer", "zipped", "ジャンプ é"];
    assert_eq!(sandbox.list("out/games"), names);
}

#[test]
fn each_bad_file_is_a_failed_row_that_says_why_and_the_batch_goes_on() {
    const HALT: u8 = 0x02;
    const LOOP: [u8; 3] = [0x4C, 0x00, 0xC0];
    let plain = rom();
    let cases = [
        ("empty.nes", Vec::new(), ["empty", "again"]),
        ("cut.nes", plain[..9000].to_vec(), ["cut short", "again"]),
        ("headerless.nes", plain[16..].to_vec(), ["no iNES header", "use a headered"]),
        ("mapper.nes", patched(6, &[0xB0, 0xF0, 0, 0, 0, 0, 0, 0, 0, 0]), ["mapper 251", "another dump"]),
        ("disk.fds", [b"FDS\x1a\x01".as_slice(), &[0; 999]].concat(), ["Disk System", "use a cartridge"]),
        ("crash.nes", rom_of(&[HALT]), ["crashed the CPU", "damaged"]),
        ("hang.nes", rom_of(&LOOP), ["never turned its picture on", "damaged"]),
        ("broken.zip", zip(&[("a.nes", &plain)])[..200].to_vec(), ["cannot open the archive", "unpack it"]),
        ("broken too.7z", b"7z\xBC\xAF\x27\x1C and no more".to_vec(), ["cannot open the archive", "unpack it"]),
        ("bomb.nes", vec![0; (16 << 20) + 1], ["larger than the limit", "16 MiB"]),
    ];
    let sandbox = Sandbox::new();
    cases.iter().for_each(|(name, bytes, _)| sandbox.write(&format!("roms/{name}"), bytes));
    sandbox.write("roms/good.nes", &plain);
    sandbox.run(&["run", "roms", "--out", "out", "--budget", "3000"]).exits(1).prints("1 with a jump, 0 without, 10");
    let rows = sandbox.rows("out");
    for (file, _, phrases) in cases {
        let row = rows.iter().find(|row| file.starts_with(&format!("{}.", row["name"]))).unwrap();
        assert_eq!((row["status"].as_str(), row["max_height"].as_str()), ("failed", ""), "{row:?}");
        assert!(phrases.iter().all(|phrase| row["detail"].contains(phrase)), "{row:?}");
    }
}

#[test]
fn an_archive_of_several_roms_is_a_library_and_one_can_be_named() {
    let sandbox = Sandbox::with_game();
    sandbox.write("both.zip", zip(&[("one.nes", &rom()), ("two.nes", &rom())]));
    sandbox.fast("measure both.zip").exits(1).remarks("both.zip#one.nes");
    sandbox.fast("measure both.zip#two.nes --start start.txt").exits(0).prints("two\n");
    sandbox.fast("run both.zip --out out").exits(0);
    assert_eq!(sandbox.column("out", "name"), ["one", "two"]);
}

#[test]
fn an_archive_is_not_unpacked_past_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("nested.zip", zip(&[("inner.zip", &zip(&[("game.nes", &rom())]))]));
    sandbox.write("bomb.zip", zip(&[("game.nes", &vec![0; 17 << 20])]));
    sandbox.fast("measure nested.zip").exits(1).remarks("an archive inside an archive isn't opened");
    sandbox.fast("measure bomb.zip").exits(1).remarks("16 MiB");
}
