//! The cartridges and movies of `tests/cases`, and what a header, a name and the database say of a ROM.

use serde_json::{Value, json};

use crate::games::{revision, rom, script, zip};
use crate::support::Sandbox;

pub fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
fn row(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let outcome = sandbox.run(&[&["measure", "--json", "--standing-only"], arguments].concat());
    serde_json::from_str(&outcome.exits(0).stdout).unwrap()
}

/// Our plain cartridge under this mapper number, with four bytes of its patterns changed to give the CRC-32.
fn with_checksum(mapper: u8, wanted: u32) -> Vec<u8> {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let mut image = rom();
    (image[6], image[7]) = (mapper << 4 | image[6] & 0x0F, mapper & 0xF0);
    image.truncate(image.len() - 4);
    let forward = |crc: u32, _| crc >> 1 ^ if crc & 1 != 0 { POLYNOMIAL } else { 0 };
    let backward = |crc: u32, _| {
        if crc >> 31 != 0 {
            (crc ^ POLYNOMIAL) << 1 | 1
        } else {
            crc << 1
        }
    };
    let so_far = image[16..]
        .iter()
        .fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), forward));
    image.extend(((0..32).fold(!wanted, backward) ^ so_far).to_le_bytes());
    image
}

/// The database has these as mapper 0 for NTSC, mapper 0 for PAL, and mapper 5.
const PLAIN: u32 = 0x02D7_976B;
const EUROPEAN: u32 = 0x0C78_3F0C;
const MMC5: u32 = 0x0AFB_395E;

#[test]
fn each_cartridge_gives_its_jump() {
    let cores = ["both", "both", "both", "both", "fast"];
    let names = [
        "irregular-nmi.nes",
        "region (U).nes",
        "right-header.nes",
        "uxrom-ram.nes",
        "flash.nes",
    ];
    for (name, core) in names.into_iter().zip(cores) {
        let row = row(&Sandbox::new(), &[&case(name)]);
        let cells = [
            "max_height",
            "takeoff_speed",
            "rise_gravity",
            "region",
            "core",
            "warnings",
            "detail",
        ];
        assert_eq!(
            json!(cells.map(|cell| &row[cell])),
            json!([43, 4.5, 0.25, "ntsc", core, null, null]),
            "{name}"
        );
    }
}

#[test]
fn each_movie_plays_as_in_its_own_emulator_and_so_does_the_start_that_is_written_of_it() {
    let cases = [
        ("gate", "neshawk.bk2", 4.375),
        ("gate", "empty.bk2", 4.375),
        ("gate", "md5.bk2", 4.375),
        ("ram", "zero.bk2", 4.0),
        ("gate", "reset.fm2", 4.3125),
        ("battery", "save.fm2", 4.0),
        ("gate", "run.fm2.zip", 4.3125),
        ("gate", "binary.fm3", 4.3125),
        ("gate", "mesen.mmo", 4.4375),
    ];
    for (game, movie, takeoff) in cases {
        let (sandbox, rom) = (Sandbox::new(), case(&format!("{game}.nes")));
        let first = row(&sandbox, &[&rom, "--start", &case(movie), "--out", "out"]);
        let again = row(
            &sandbox,
            &[
                &rom,
                "--start",
                &format!("out/games/{game}/start.fm2"),
                "--core",
                "fast",
            ],
        );
        let cells = json!([
            first["takeoff_speed"],
            again["takeoff_speed"],
            first["core"],
            // A note on the fit comes last, and says nothing of the movie.
            first["detail"]
                .as_str()
                .filter(|detail| !detail.starts_with("as is common, least squares"))
        ]);
        assert_eq!(cells, json!([takeoff, takeoff, "both", null]), "{movie}");
        assert_eq!(
            first["warnings"],
            json!((movie == "md5.bk2").then_some("rom_mismatch")),
            "{movie}"
        );
    }
    let retro = Sandbox::new().run(&["measure", &case("gate.nes"), "--start", &case("retro.bk2")]);
    retro.exits(1).remarks("begins from a save state");
}

#[test]
fn the_region_says_what_chose_it() {
    let sandbox = Sandbox::with_game();
    let european = with_checksum(0, EUROPEAN);
    let files = [
        ("a (I).nes", rom(), "pal", "run as PAL, as its name says"),
        (
            "b (Europe).zip",
            zip(&[("b.nes", &revision(1))]),
            "pal",
            "run as PAL, as its archive's name says",
        ),
        (
            "c.nes",
            european.clone(),
            "pal",
            "run as PAL, as the ROM database says",
        ),
        (
            "d (USA).nes",
            [european, vec![1]].concat(),
            "ntsc",
            "run as NTSC, as its name says, though the ROM database says PAL",
        ),
        (
            "e.nes",
            std::fs::read(case("region (U).nes")).unwrap(),
            "ntsc",
            "",
        ),
    ];
    files
        .iter()
        .for_each(|(name, bytes, ..)| sandbox.write(&format!("roms/{name}"), bytes));
    sandbox.fast("run roms --standing-only --out out").exits(0);
    assert_eq!(
        sandbox.column("out", "region"),
        files.each_ref().map(|file| file.2)
    );
    assert_eq!(
        sandbox.column("out", "detail"),
        files.each_ref().map(|file| file.3)
    );
    let told = row(
        &sandbox,
        &["roms/a (I).nes", "--region", "ntsc", "--core", "fast"],
    );
    assert_eq!(
        told["detail"],
        "run as NTSC, as --region says, though its name says PAL"
    );
}

#[test]
fn the_database_corrects_only_an_old_header_and_yields_if_it_is_wrong() {
    let mut newer = with_checksum(0, MMC5);
    newer[7] |= 8;
    let cases = [
        (
            with_checksum(251, PLAIN),
            json!("run as mapper 0, as the ROM database says, though its header says 251"),
        ),
        (newer, json!(null)),
        (
            with_checksum(0, MMC5),
            json!("run as its header says, because it didn't play as the ROM database's mapper 5"),
        ),
    ];
    for (image, detail) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("game.nes", image);
        let row = row(&sandbox, &["game.nes", "--start", &script()]);
        assert_eq!(
            json!([row["max_height"], row["core"], row["detail"]]),
            json!([53, "both", detail])
        );
    }
}

#[test]
fn a_patch_corrects_the_header_that_the_database_did() {
    let sandbox = Sandbox::with_game();
    sandbox.write("game.nes", with_checksum(251, PLAIN));
    let patched =
        sandbox.fast("patch game.nes --start start.txt --set takeoff_speed=3 --out new.nes");
    patched
        .exits(0)
        .remarks("the header was wrong")
        .prints("After:");
    assert_eq!(
        row(
            &sandbox,
            &["new.nes", "--start", "start.txt", "--core", "fast"]
        )["takeoff_speed"],
        3.0
    );
}

#[test]
fn a_game_on_the_mmc5_is_measured_from_its_code_and_patched() {
    // The last bank maps the game's four from the fifth on, and leaves by way of RAM.
    let writes: [(u16, u8); 5] = [
        (0x5101, 0),
        (0x5105, 0x44),
        (0x5114, 0x84),
        (0x5115, 0x85),
        (0x5116, 0x86),
    ];
    let exit = (0..).zip([0x8D, 0x17, 0x51, 0x6C, 0xFC, 0xFF]);
    let store =
        |(address, value): (u16, u8)| [0xA9, value, 0x8D, address as u8, (address >> 8) as u8];
    let mut boot: Vec<u8> = writes
        .into_iter()
        .chain(exit)
        .flat_map(store)
        .chain([0xA9, 0x87, 0x4C, 0, 0])
        .collect();
    boot.resize(0x2000 - 6, 0);
    boot.extend([0x00, 0xE0].repeat(3));
    let plain = rom();
    let mut image = [
        &plain[..16],
        &[0; 0x8000],
        &plain[16..0x8010],
        &[0; 0xE000],
        &boot,
        &plain[0x8010..],
    ]
    .concat();
    (image[4], image[6]) = (8, 0x50);
    let sandbox = Sandbox::with_game();
    sandbox.write("game.nes", image);
    let before = row(&sandbox, &["game.nes", "--start", "start.txt"]);
    assert_eq!(
        json!([
            before["max_height"],
            before["core"],
            before["constants_from"]
        ]),
        json!([53, "both", "code"])
    );
    sandbox
        .fast("patch game.nes --start start.txt --set takeoff_speed=3 --out new.nes")
        .exits(0);
    assert_eq!(
        row(&sandbox, &["new.nes", "--start", "start.txt"])["takeoff_speed"],
        3.0
    );
}
