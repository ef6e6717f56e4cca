//! `hangtime preview`

use crate::games::rom_of;
use crate::support::Sandbox;

#[test]
fn it_tells_a_title_screen_from_a_safe_state() {
    let sandbox = Sandbox::with_game();
    let title = sandbox.run(&["preview", "game.nes", "--frames", "30", "--png", "title.png"]).exits(0);
    title.prints("Frame 30 (ntsc)").prints("A: the press changes nothing");
    sandbox.fast("preview game.nes --start start.txt --png in/play.png").exits(0).prints("jumps 53 px");
    sandbox.assert_png("in/play.png");
    assert_ne!(std::fs::read(sandbox.path("title.png")).unwrap(), std::fs::read(sandbox.path("in/play.png")).unwrap());
}

#[test]
fn a_bad_rom_or_a_crash_is_status_1_with_its_cause() {
    let sandbox = Sandbox::with_game();
    sandbox.write("crash.nes", rom_of(&[0x02]));
    sandbox.fast("preview start.txt").exits(1).remarks("no iNES header");
    sandbox.fast("preview crash.nes --frames 9").exits(1).remarks("crashed the CPU");
    sandbox.run(&["preview", "crash.nes", "--frames", "9"]).exits(1).remarks("crashed the CPU");
    sandbox.fast("preview game.nes --frames 1000001").exits(2);
}
