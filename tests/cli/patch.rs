//! `hangtime patch`. The IPS file and the codes are decoded here, apart from the code that writes them.

use std::fs;

use crate::demo::cartridge::{Board, Jump, Look, Room, Spec};
use crate::games::{rom, zip};
use crate::support::{Outcome, Sandbox};

impl Sandbox {
    /// Also holds one of the habits cartridges, as `game.nes` and `start.txt`.
    fn with_habit(name: &str) -> Sandbox {
        let (sandbox, habits) = (
            Sandbox::new(),
            concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/corpus/habits"),
        );
        sandbox.write(
            "game.nes",
            fs::read(format!("{habits}/roms/{name}.nes")).unwrap(),
        );
        sandbox.write(
            "start.txt",
            fs::read(format!("{habits}/starts/{name}.txt")).unwrap(),
        );
        sandbox
    }

    fn patch(&self, settings: &str, out: &str) -> Outcome {
        self.fast(&format!(
            "patch game.nes --start start.txt --set {settings} --out {out}"
        ))
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

fn apply_ips(patch: &[u8], mut rom: Vec<u8>) -> Vec<u8> {
    let number = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |number, &byte| number * 256 + usize::from(byte))
    };
    let mut rest = patch.strip_prefix(b"PATCH").unwrap();
    while rest != b"EOF" {
        let (offset, length) = (number(&rest[..3]), number(&rest[3..5]));
        rom[offset..offset + length].copy_from_slice(&rest[5..5 + length]);
        rest = &rest[5 + length..];
    }
    rom
}

/// The address, the value and the compare byte.
fn decode(code: &str) -> (usize, u8, Option<u8>) {
    let n: Vec<usize> = code
        .chars()
        .map(|letter| "APZLGITYEOXUKSVN".find(letter).unwrap())
        .collect();
    let high = (n[3] & 7) << 12 | (n[5] & 7) << 8 | (n[4] & 8) << 8;
    let low = (n[2] & 7) << 4 | (n[1] & 8) << 4 | n[4] & 7 | n[3] & 8;
    let byte = |a: usize, b: usize, c: usize| {
        ((n[b] & 7) << 4 | (n[a] & 8) << 4 | n[a] & 7 | n[c] & 8) as u8
    };
    (
        0x8000 | high | low,
        byte(0, 1, n.len() - 1),
        (n.len() == 8).then(|| byte(6, 7, 5)),
    )
}

fn codes(outcome: &Outcome) -> Vec<&str> {
    outcome
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("Game Genie: "))
        .unwrap()
        .split(' ')
        .collect()
}

/// `bank` is where in the file the CPU's $8000 would be, going by the bank that holds the constants.
fn apply_codes(codes: &[&str], bank: usize, mut rom: Vec<u8>) -> Vec<u8> {
    for code in codes {
        let (address, value, compare) = decode(code);
        assert_eq!(
            "EOXUKSVN".contains(&code[2..3]),
            code.len() == 8,
            "the third letter gives the length"
        );
        let byte = &mut rom[bank + address - 0x8000];
        assert!(compare.is_none_or(|compare| compare == *byte), "{code}");
        *byte = value;
    }
    rom
}

#[test]
fn the_decoder_here_reads_published_codes() {
    assert_eq!(decode("GOSSIP"), (0xD1DD, 0x14, None));
    assert_eq!(decode("ZEXPYGLA"), (0x94A7, 0x02, Some(0x03)));
}

#[test]
fn the_rom_the_ips_and_the_codes_each_give_the_cartridge_built_with_that_speed() {
    for (board, letters, bank) in [(Board::Nrom, 6, 16), (Board::Uxrom, 8, 16 + 0x8000)] {
        let built = |speed| {
            Spec {
                board,
                jump: Jump {
                    speed,
                    ..Jump::default()
                },
                ..Spec::default()
            }
            .assemble()
        };
        let (sandbox, original, wanted) = (Sandbox::with_game(), built(0x500), built(0x4C0));
        sandbox.write("game.nes", &original);
        let outcome = (sandbox.patch("takeoff_speed=4,75", "new.nes").exits(0))
            .prints("takeoff_speed: 5 ($0500) becomes 4.75 ($04C0)")
            .prints("Before: The jump is 53 px high")
            .prints("After: The jump is 48 px high");
        assert_eq!(outcome.stderr, "note: wrote new.nes\n");
        assert!(sandbox.bytes("new.nes") == wanted && sandbox.bytes("game.nes") == original);
        assert_eq!(
            codes(&outcome)
                .iter()
                .map(|code| code.len())
                .collect::<Vec<_>>(),
            [letters; 2]
        );
        assert!(apply_codes(&codes(&outcome), bank, original.clone()) == wanted);

        sandbox.patch("takeoff_speed=$04C0", "new.IPS").exits(0);
        assert!(apply_ips(&sandbox.bytes("new.IPS"), original) == wanted);
    }
}

#[test]
fn a_rom_in_an_archive_needs_no_start_and_its_run_can_be_changed() {
    let sandbox = Sandbox::with_habit("micron");
    sandbox.write("game.zip", zip(&[("game.nes", &sandbox.bytes("game.nes"))]));
    let outcome = sandbox
        .fast("patch game.zip --set run_speed=2 --out new.nes")
        .exits(0);
    assert_eq!(outcome.stderr, "note: wrote new.nes\n");
    sandbox.fast("measure new.nes --out out").exits(0);
    assert_eq!(sandbox.column("out", "run_speed"), ["2"]);
}

#[test]
fn no_path_to_an_input_is_written() {
    let sandbox = Sandbox::with_game();
    sandbox.write("game.zip", zip(&[("game.nes", &rom())]));
    fs::create_dir(sandbox.path("folder")).unwrap();
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut names = vec!["game.nes", "folder/../game.nes", "start.txt"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("game.nes", sandbox.path("soft.nes")).unwrap();
        fs::hard_link(sandbox.path("game.nes"), sandbox.path("hard.nes")).unwrap();
        names.extend(["soft.nes", "hard.nes"]);
    }
    for name in names {
        sandbox
            .patch("takeoff_speed=4", name)
            .exits(1)
            .remarks("is an input");
    }
    sandbox
        .fast("patch game.zip#game.nes --set takeoff_speed=4 --out game.zip")
        .exits(1)
        .remarks("is an input");
    sandbox
        .patch("takeoff_speed=4", "other.zip")
        .exits(1)
        .remarks("can't be an archive");
    assert!(sandbox.bytes("game.nes") == rom());
}

#[test]
fn what_cannot_be_set_is_refused_with_what_can_and_nothing_is_written() {
    let sandbox = Sandbox::with_habit("micron");
    for (settings, remark) in [
        (
            "release_speed=1",
            "it has takeoff_speed, rise_gravity, fall_gravity, terminal_velocity",
        ),
        (
            "takeoff_speed=9.001",
            "the nearest that they can is 9 ($F700)",
        ),
        (
            "takeoff_speed=1e300",
            "the nearest that they can is 128 ($8000)",
        ),
        (
            "takeoff_speed=$7FFF",
            "the nearest that they can is 128 ($8000)",
        ),
        (
            "takeoff_speed=-2",
            "the nearest that they can is 0.00390625 ($FFFF)",
        ),
        ("terminal_velocity=200", "($7FFF)"),
        (
            "rise_gravity=1",
            "the nearest that they can is 0.99609375 ($FF)",
        ),
        (
            "rise_gravity=0.5 fall_gravity=0.75",
            "rise_gravity=0.5 and fall_gravity=0.75 are the same bytes",
        ),
    ] {
        sandbox.patch(settings, "new.nes").exits(1).remarks(remark);
    }
    for malformed in [
        "takeoff_speed",
        "takeoff_speed=",
        "takeoff_speed=nan",
        "takeoff_speed=$G",
    ] {
        sandbox
            .patch(malformed, "new.nes")
            .exits(2)
            .remarks("such as");
    }
    assert_eq!(sandbox.list("."), ["game.nes", "start.txt"]);
}

#[test]
fn shared_bytes_and_too_many_codes_are_pointed_out() {
    let sandbox = Sandbox::with_habit("micron");
    let outcome = (sandbox
        .patch("rise_gravity=0.75 --set terminal_velocity=7.5", "new.nes")
        .exits(0))
    .remarks("fall_gravity shares its bytes with rise_gravity")
    .prints("The device takes 3 codes, so these 5 need an emulator");
    assert!(
        apply_codes(&codes(&outcome), 16, sandbox.bytes("game.nes")) == sandbox.bytes("new.nes")
    );
    let both = sandbox
        .patch("rise_gravity=0.75 fall_gravity=$C0", "new.nes")
        .exits(0);
    // An enemy of this game hops by the player's subroutine.
    assert!(
        !both
            .remarks("with no button down")
            .stderr
            .contains("shares its bytes")
    );
}

#[test]
fn a_decoy_that_hops_by_the_players_constant_is_noticed_in_the_code_and_on_the_screen() {
    let sandbox = Sandbox::with_game();
    let mut image = Spec {
        look: Look {
            decoy: true,
            ..Look::default()
        },
        ..Spec::default()
    }
    .assemble();
    sandbox.write("game.nes", &image);
    sandbox
        .fast("measure game.nes --start start.txt --standing-only --out out")
        .exits(0);
    let speed = sandbox.json("out/games/game/model.json")["constants"][0]["offsets"][0]
        .as_u64()
        .unwrap();
    // `LDA #$40, STA, LDA #$03, STA` sets the decoy's speed. Its high byte is now loaded from the player's.
    let at = image
        .windows(8)
        .position(|code| matches!(code, [0xA9, 0x40, 0x8D, _, _, 0xA9, 0x03, 0x8D]))
        .unwrap();
    let [low, high] = (speed as u16 - 16 + 0x8000).to_le_bytes();
    image[at..at + 7].copy_from_slice(&[0xEA, 0xEA, 0xEA, 0xEA, 0xAD, low, high]);
    sandbox.write("game.nes", &image);
    (sandbox.patch("takeoff_speed=4", "new.nes").exits(0))
        .remarks("other code reads the bytes of takeoff_speed")
        .remarks("with no button down, the changed game differs");
}

#[test]
fn a_change_that_breaks_the_jump_is_refused() {
    let sandbox = Sandbox::with_game();
    sandbox
        .patch("takeoff_speed=0 --budget 4000", "flat.nes")
        .exits(1)
        .remarks("breaks the game: it shows no jump");
    assert_eq!(sandbox.list("."), ["game.nes", "start.txt"]);
}

#[test]
fn a_value_that_cannot_be_confirmed_is_written_with_a_warning_and_the_users_file_is_kept() {
    let sandbox = Sandbox::with_game();
    sandbox.write("fast.nes", "mine");
    sandbox
        .patch("terminal_velocity=120", "fast.nes")
        .exits(0)
        .remarks("is unconfirmed")
        .remarks("kept as fast.nes.old");
    assert_eq!(sandbox.read("fast.nes.old"), "mine");
}

/// The height, the frames to the apex and the frames in the air, by a measurement of its own.
fn shape(sandbox: &Sandbox, rom: &str) -> [i64; 3] {
    let line = format!("measure {rom} --start start.txt --standing-only --json");
    let row: serde_json::Value =
        serde_json::from_str(&sandbox.fast(&line).exits(0).stdout).unwrap();
    ["max_height", "frames_to_apex", "air_frames"].map(|column| row[column].as_i64().unwrap())
}

#[test]
fn a_height_is_reached_in_the_same_time_by_a_rule_or_a_table() {
    for (name, wanted) in [("twins", 78), ("whip", 48)] {
        let sandbox = Sandbox::with_habit(name);
        let outcome = sandbox
            .fast("patch game.nes --start start.txt --height 120% --out new.nes")
            .exits(0)
            .prints(&format!("Wanted: {wanted} px"))
            .prints("Base ROM, without its header: CRC32");
        // A table is scaled as a whole, and not by its first step alone.
        assert_eq!(
            outcome.stdout.matches("step_").count() > 5,
            name == "whip",
            "{outcome:?}"
        );
        let (before, after) = (shape(&sandbox, "game.nes"), shape(&sandbox, "new.nes"));
        assert!((after[0] - wanted).abs() <= 1, "{name}: {after:?}");
        assert!(
            (after[2] - before[2]).abs() <= 1,
            "{name}: {before:?}, {after:?}"
        );
    }
}

#[test]
fn an_apex_or_another_models_jump_is_reached() {
    let sandbox = Sandbox::with_game();
    let patch = |flags: &str| {
        let line = format!("patch game.nes --start start.txt {flags} --out new.nes");
        (sandbox.fast(&line).exits(0), shape(&sandbox, "new.nes"))
    };
    let (outcome, [height, apex, _]) = patch("--height 40 --apex 25");
    assert!(
        (height - 40).abs() <= 1 && (apex - 25).abs() <= 1,
        "{outcome:?}"
    );

    let plumber = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/released/second/out/games/Plumber"
    );
    sandbox.write(
        "like.json",
        fs::read(format!("{plumber}/model.json")).unwrap(),
    );
    let (outcome, reached) = patch("--like like.json");
    let is_near = |(got, wanted): (&i64, i64)| (got - wanted).abs() <= 1;
    assert!(reached.iter().zip([63, 29, 50]).all(is_near), "{outcome:?}");

    for flags in ["--height tall", "--height 0%", "--apex 0", "--seed 1"] {
        sandbox
            .fast(&format!("patch game.nes {flags} --out x.nes"))
            .exits(2);
    }
}

#[test]
#[ignore = "needs bps-apply, from PyPI's python-bps-continued"]
fn another_tool_applies_the_bps_patch() {
    let sandbox = Sandbox::with_game();
    for out in ["new.nes", "new.bps"] {
        sandbox
            .patch("takeoff_speed=4.75 terminal_velocity=5", out)
            .exits(0);
    }
    let status = std::process::Command::new("bps-apply")
        .args(["game.nes", "applied.nes", "new.bps"])
        .current_dir(sandbox.path("."))
        .status();
    assert!(status.expect("this test needs bps-apply").success());
    assert!(sandbox.bytes("applied.nes") == sandbox.bytes("new.nes"));
    assert!(sandbox.bytes("new.bps").len() < 64);
}

#[test]
fn a_start_that_now_ends_in_mid_air_gives_way_to_a_search() {
    let spec = Spec {
        room: Room {
            drop_in: 170,
            ..Room::default()
        },
        ..Spec::default()
    };
    let sandbox = Sandbox::new();
    sandbox.write("game.nes", spec.assemble());
    sandbox.write("start.txt", spec.start_script());
    (sandbox.patch("terminal_velocity=0.25", "slow.nes").exits(0))
        .remarks("the start no longer leads to a jump")
        .prints("After: The jump is 53 px high");
}
