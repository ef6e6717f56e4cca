//! The recorder and the RAM watch in FCEUX. `tests/cli/fit.rs` has the forms of trace.

use std::fs;
use std::process::Command;

use crate::demo::cartridge::{Gravity, Jump, Release, Spec};
use crate::fit::notation::Units;
use crate::fit::trace::Axis;
use crate::input::start::Start;
use crate::machine::Buttons;
use crate::model::Variable;
use crate::pipeline;

#[test]
#[ignore = "needs FCEUX and xvfb-run"]
fn fceux_records_a_trace_that_gives_the_cartridge_s_constants() {
    let jump = Jump {
        speed: 0x4DF,
        gravity: Gravity::constant(0x3B),
        release: Release::Clamp(0x160),
        buttons: vec![Buttons::B.0 as u8],
        ..Jump::default()
    };
    let spec = Spec {
        jump,
        ..Spec::default()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("game.nes"), spec.assemble()).unwrap();
    fs::write(path("record.lua"), include_str!("../../data/record.lua")).unwrap();
    let start = Start::parse(spec.start_script().as_bytes()).unwrap();
    let frames = start.inputs.iter().map(|input| {
        format!(
            "joypad.set(1, {{start = {}}}) emu.frameadvance()\n",
            input.pads[0] == Buttons::START
        )
    });
    // FCEUX's Lua can't pause inside `dofile`, and would stay open after an error.
    let script = format!(
        "emu.speedmode('maximum')\n{}loadfile('{}')()\nos.exit(0)\n",
        String::from_iter(frames),
        path("record.lua").display()
    );
    fs::write(path("play.lua"), script).unwrap();

    for subpixel in [None, Some(spec.layout.y[0])] {
        let mut fceux = Command::new("xvfb-run");
        fceux
            .args([
                "-a",
                "timeout",
                "300",
                "/usr/games/fceux",
                "--sound",
                "0",
                "--loadlua",
            ])
            .args([path("play.lua"), path("game.nes")]);
        fceux
            .env("HOME", folder.path())
            .env("SDL_AUDIODRIVER", "dummy")
            .env("HANGTIME_OUT", path("trace.csv"));
        fceux.envs([
            ("HANGTIME_BUTTON", "b"),
            ("HANGTIME_LONGEST", "24"),
            ("HANGTIME_WAIT", "60"),
        ]);
        fceux
            .env("HANGTIME_Y", format!("${:X}", spec.layout.y[1]))
            .envs(subpixel.map(|address| ("HANGTIME_SUBPIXEL", address.to_string())));
        let output = fceux.output().expect("this test needs xvfb-run");
        // FCEUX may crash on its way out, so the file is what counts.
        let trace = fs::read_to_string(path("trace.csv"))
            .unwrap_or_else(|_| panic!("no trace: {output:?}"));
        assert!(
            trace.contains("\n24,83,0,") && trace.contains('.') == subpixel.is_some(),
            "{output:?}"
        );

        let axis = Axis {
            is_downward: true,
            units: Units {
                pixels_per_unit: 1.0,
                frames_per_second: 60.0,
            },
        };
        let row = pipeline::fit_trace(&path("trace.csv"), axis)
            .unwrap()
            .record
            .row;
        assert_eq!(
            (row.takeoff_speed, row.fall_gravity),
            (
                Some(f64::from(0x4DF) / 256.0),
                Some(f64::from(0x3B) / 256.0)
            )
        );
        assert_eq!(
            (row.release_rule.as_deref(), row.model_match),
            (Some("clamp"), Some(1.0))
        );
        assert_eq!(
            (row.max_height.is_some(), row.takeoff_delay, row.warnings),
            (true, Some(0), None)
        );
        fs::remove_file(path("trace.csv")).unwrap();
    }
}

#[test]
fn fceux_finds_each_address_of_a_long_watch_file() {
    let addresses: Vec<String> = (0x3A0..0x3B4)
        .map(|address| format!("${address:04X}"))
        .collect();
    let variable = Variable {
        name: "y".into(),
        addresses: addresses.clone(),
        bank: None,
        units_per_pixel: 1,
        positive: "up".into(),
        zero: 0,
        values: String::new(),
    };
    // Its Qt builds pass over decimal digits and spaces, and take the hex digits that follow.
    let address = |line: &str| {
        let rest = line
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .trim_start();
        rest.split_once("\tb\th\t")
            .map(|(address, _)| format!("${address}"))
    };
    assert_eq!(
        crate::model::watch_file(&[variable])
            .lines()
            .filter_map(address)
            .collect::<Vec<_>>(),
        addresses
    );
}
