//! A found start, played by FCEUX's own movie player.

use std::process::Command;

use crate::demo::cartridge::{Board, Room, Screen, Slab, Spec};
use crate::support::Sandbox;

const RECORDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/recorder.lua");

/// The frames for which the button is held after the start.
const HOLD: usize = 80;

/// The player's position on each frame of the hold.
fn jump_in_fceux(sandbox: &Sandbox, spec: &Spec) -> Vec<(i32, i32)> {
    let press = ["|0|........|........||\n".repeat(4), "|0|.......A|........||\n".repeat(HOLD)].concat();
    sandbox.write("jump.fm2", sandbox.read("out/games/game/start.fm2") + &press);
    let mut command = Command::new("xvfb-run");
    command.args([
        "-a",
        "timeout",
        "120",
        "/usr/games/fceux",
        "--sound",
        "0",
        "--pal",
        if spec.pal { "1" } else { "0" },
    ]);
    command.arg("--playmov").arg(sandbox.path("jump.fm2")).arg("--loadlua").arg(RECORDER);
    command.env("RAM_FILE", sandbox.path("ram.bin"));
    command.arg(sandbox.path("game.nes")).env("HOME", sandbox.path(".")).env("SDL_AUDIODRIVER", "dummy");
    let output = command.output().expect("this test needs xvfb-run and fceux");
    let ram = std::fs::read(sandbox.path("ram.bin")).unwrap_or_else(|_| panic!("{output:?}"));
    let frames: Vec<&[u8]> = ram.chunks_exact(0x800).collect();
    assert!(frames.len() >= HOLD, "{output:?}");
    frames[frames.len() - HOLD..].iter().map(|ram| spec.true_position(ram)).collect()
}

#[test]
#[ignore = "needs Debian's fceux and xvfb"]
fn a_found_start_leads_to_the_same_jump_in_fceux() {
    // The ceiling cuts the jump short unless the movie also walks out from under it.
    let room = Room { ceiling: Some(Slab::over_spawn(40)), ..Room::default() };
    let screens = vec![Screen::AttractTitle, Screen::PasswordMenu, Screen::WorldMap];
    let menus = Spec { screens, room, board: Board::Mmc3, ..Spec::default() };
    for spec in [menus, Spec { room, pal: true, ..Spec::default() }] {
        let sandbox = Sandbox::new();
        sandbox.write("game.nes", spec.assemble());
        sandbox.fast("measure game.nes --out out").exits(0).prints("53 px");
        let arcs = sandbox.read("out/games/game/arcs.csv");
        let ours: Vec<i32> =
            arcs.lines().skip(1).map(|line| line.split(',').nth(2).unwrap().parse().unwrap()).collect();
        let theirs: Vec<i32> = jump_in_fceux(&sandbox, &spec).iter().map(|&(_, height)| height).collect();
        assert_eq!(theirs[..ours.len()], ours);
    }
}
