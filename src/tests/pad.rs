//! The pad's moves, on cartridges whose source gives their numbers.

use super::*;
use crate::demo::cartridge::{Quirks, Walk};

const NAMES: [&str; 11] = [
    "dash",
    "slide",
    "glide",
    "flutter",
    "float",
    "charged jump",
    "running jump",
    "inching start",
    "slide to a halt",
    "turning",
    "turning in the air",
];

fn in_full() -> Options {
    Options { standing_only: false, ..options() }
}

/// One of `experiments/corpus/habits`, whose `source/carts.txt` has its numbers.
fn habit(rom: &str, start: &str) -> Measurement {
    let read = |path: String| {
        std::fs::read(format!("{}/experiments/corpus/habits/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let start = Some(start::Source::Bytes(read(format!("starts/{start}.txt"))));
    let game = Game { start, ..Game::new(rom::Source::Bytes(read(format!("roms/{rom}.nes")).into())) };
    pipeline::measure(&game, &in_full(), |_| None)
}

/// Its lines of `moves.csv` that are the pad's, each checked to have its movie.
fn moves(measurement: &Measurement) -> Vec<&str> {
    let lines = std::str::from_utf8(file(measurement, "moves.csv")).unwrap().lines();
    let lines = lines.filter(|line| NAMES.contains(&line.split(',').next().unwrap()));
    lines
        .map(|line| line.rsplit_once(',').unwrap())
        .inspect(|(_, movie)| _ = file(measurement, movie))
        .map(|line| line.0)
        .collect()
}

#[test]
fn an_inching_start_a_halt_and_a_slide_come_back_exactly() {
    let expected = [
        "inching start,speed,0.15625",
        "inching start,frames,6",
        "slide to a halt,speed,0.4375",
        "slide to a halt,frames,7",
        "slide,speed,2.5625",
        "slide,frames,22",
    ];
    assert_eq!(moves(&habit("robot", "robot")), expected);
}

#[test]
fn a_dash_is_found_by_a_double_tap_and_by_a_button() {
    assert_eq!(moves(&habit("twins", "twins")), ["dash,speed,3.125", "dash,frames,16"]);

    // It outlasts the room, and works with Down held too.
    let (walk, quirks) =
        (Walk { run_speed: Some(0x600), ..Walk::steady(0x180) }, Quirks { dash_ticks: Some(40), ..Quirks::default() });
    let measurement = measure_with(&Spec { walk, quirks, ..Spec::default() }, &in_full());
    assert_eq!(moves(&measurement)[..2], ["dash,speed,6", "dash,frames,40"]);
    assert!(moves(&measurement).iter().all(|line| line.starts_with("dash,")));
}

#[test]
fn a_glide_a_flutter_and_a_float_are_told_apart() {
    assert_eq!(moves(&habit("glider", "glider")), ["glide,fall_speed,0.4375"]);
    let running = ["running jump,takeoff_speed,4.125", "running jump,max_height,106"];
    assert_eq!(moves(&habit("raccoon", "raccoon")), [running, ["flutter,fall_speed,1", "flutter,frames,14"]].concat());
    let expected = [
        "running jump,takeoff_speed,5",
        "running jump,max_height,53",
        "charged jump,takeoff_speed,6.125",
        "charged jump,max_height,79",
        "charged jump,charge_frames,60",
        "float,frames,56",
    ];
    assert_eq!(moves(&habit("quartet", "quartet-4")), expected);
}

#[test]
fn being_hurt_a_wall_jump_and_a_run_button_make_no_move_of_the_pad() {
    assert_eq!(moves(&habit("ninja", "ninja")), [""; 0]);
    let walk = Walk { run_speed: Some(0x280), acceleration: 0x20, braking: 0x40, ..Walk::steady(0x180) };
    assert_eq!(moves(&measure_with(&Spec { walk, ..Spec::default() }, &in_full())), [""; 0]);
}
