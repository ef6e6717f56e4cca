//! The pad's moves, on cartridges whose source gives their numbers.

use super::*;
use crate::demo::cartridge::{Quirks, Walk};
use crate::model::{Body, Controls, Mechanics, Model, MotionMatch, WindUp};

const EXACT: MotionMatch = MotionMatch {
    mixed_play: Some(1.0),
    running_jump: Some(0.0),
    reversed_jump: Some(0.0),
};
const IDLE: Controls = Controls {
    jump: false,
    direction: 0,
    run: false,
    crouch: false,
};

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
    Options {
        standing_only: false,
        ..options()
    }
}

/// One of `experiments/corpus/habits`, whose `source/carts.txt` has its numbers.
fn habit(rom: &str, start: &str) -> Measurement {
    let read = |path: String| {
        std::fs::read(format!(
            "{}/experiments/corpus/habits/{path}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let start = Some(start::Source::Bytes(read(format!("starts/{start}.txt"))));
    let game = Game {
        start,
        ..Game::new(rom::Source::Bytes(read(format!("roms/{rom}.nes")).into()))
    };
    super::page::citing_every_movie(pipeline::measure(&game, &in_full(), |_| None))
}

/// Its lines of `moves.csv` that are the pad's, each checked to have its movie.
fn moves(measurement: &Measurement) -> Vec<&str> {
    let lines = std::str::from_utf8(file(measurement, "moves.csv"))
        .unwrap()
        .lines();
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
    let robot = habit("robot", "robot");
    assert_eq!(moves(&robot), expected);
    assert_eq!(mechanics(&robot).motion_match, Some(EXACT));
    let slide = play(
        &robot,
        &[(
            Controls {
                jump: true,
                crouch: true,
                ..IDLE
            },
            40,
        )],
    );
    assert_eq!(
        (slide[39].0, slide.iter().map(|point| point.1).max()),
        (22.0 * 2.5625, Some(0))
    );
}

#[test]
fn a_dash_is_found_by_a_double_tap_and_by_a_button() {
    let (twins, left) = (
        habit("twins", "twins"),
        Controls {
            direction: -1,
            ..IDLE
        },
    );
    assert_eq!(moves(&twins), ["dash,speed,3.125", "dash,frames,16"]);
    let taps = |apart: usize| {
        play(
            &twins,
            &[(left, 1), (IDLE, apart - 1), (left, 1), (IDLE, 30)],
        )
        .last()
        .unwrap()
        .0
    };
    assert_eq!([taps(13), taps(14)], [-1.25 - 16.0 * 3.125, -2.5]);

    // It outlasts the room, and works with Down held too.
    let (walk, quirks) = (
        Walk {
            run_speed: Some(0x600),
            ..Walk::steady(0x180)
        },
        Quirks {
            dash_ticks: Some(40),
            ..Quirks::default()
        },
    );
    let measurement = measure_with(
        &Spec {
            walk,
            quirks,
            ..Spec::default()
        },
        &in_full(),
    );
    assert_eq!(moves(&measurement)[..2], ["dash,speed,6", "dash,frames,40"]);
    assert!(
        moves(&measurement)
            .iter()
            .all(|line| line.starts_with("dash,"))
    );
}

#[test]
fn a_glide_a_flutter_and_a_float_are_told_apart() {
    assert_eq!(
        moves(&habit("glider", "glider")),
        ["glide,fall_speed,0.4375"]
    );
    let running = [
        "running jump,takeoff_speed,4.125",
        "running jump,max_height,106",
    ];
    let (raccoon, jump) = (habit("raccoon", "raccoon"), Controls { jump: true, ..IDLE });
    let tapped = play(&raccoon, &[(jump, 30), (IDLE, 8), (jump, 2), (IDLE, 12)]);
    assert_eq!(tapped[41].1 - tapped[51].1, 10);
    assert_eq!(
        moves(&raccoon),
        [running, ["flutter,fall_speed,1", "flutter,frames,14"]].concat()
    );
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
    let walk = Walk {
        run_speed: Some(0x280),
        acceleration: 0x20,
        braking: 0x40,
        ..Walk::steady(0x180)
    };
    assert_eq!(
        moves(&measure_with(
            &Spec {
                walk,
                ..Spec::default()
            },
            &in_full()
        )),
        [""; 0]
    );
}

fn mechanics(measurement: &Measurement) -> Mechanics {
    serde_json::from_slice::<Model>(file(measurement, "model.json"))
        .unwrap()
        .mechanics
}

/// The model's x and height after each tick of these stretches of controls.
fn play(measurement: &Measurement, stretches: &[(Controls, usize)]) -> Vec<(f64, i32)> {
    let model: Model = serde_json::from_slice(file(measurement, "model.json")).unwrap();
    let (mut body, ticks) = (
        Body::new(&model),
        stretches
            .iter()
            .flat_map(|&(controls, ticks)| vec![controls; ticks]),
    );
    ticks
        .map(|controls| {
            body.tick(controls);
            (body.x(), body.height())
        })
        .collect()
}

#[test]
fn the_run_button_in_the_air_a_wind_up_and_a_landing_replay_exactly() {
    let quartet = mechanics(&habit("quartet", "quartet"));
    assert_eq!(
        (
            quartet.air_run.map(|gait| gait.top_speed),
            quartet.motion_match
        ),
        (Some(2.1875), Some(EXACT))
    );
    assert!(quartet.handling.steers_before_jumping);

    let prince = mechanics(&habit("prince", "prince"));
    assert_eq!(
        (prince.handling.wind_up, prince.handling.landing_ticks),
        (Some(WindUp::Hold), 4)
    );
    assert_eq!(prince.motion_match, Some(EXACT));
}

#[test]
fn a_turn_that_is_faster_than_speeding_up_is_reported_and_replays() {
    let rom = include_bytes!("../../tests/cases/reverse.nes");
    let measurement = pipeline::measure(
        &Game::new(rom::Source::Bytes(rom[..].into())),
        &in_full(),
        |_| None,
    );
    let (found, lines) = (mechanics(&measurement), moves(&measurement));
    let turning = 3.0 * found.walk.unwrap().acceleration;
    assert_eq!(
        lines,
        [
            format!("turning,acceleration,{turning}"),
            format!("turning in the air,acceleration,{turning}")
        ]
    );
    assert_eq!(found.motion_match, Some(EXACT));
}

#[test]
fn a_walk_that_breaks_into_a_run_replays() {
    let walk = Walk {
        run_speed: Some(0x180),
        acceleration: 0x20,
        braking: 0x20,
        ..Walk::steady(0x100)
    };
    let spec = Spec {
        walk,
        quirks: Quirks {
            runs_after: Some(60),
            ..Quirks::default()
        },
        ..Spec::default()
    };
    let found = mechanics(&measure_with(&spec, &in_full()));
    assert_eq!(found.handling.build_up.map(|creep| creep.speed), Some(1.0));
    assert!(found.motion_match.unwrap().running_jump.unwrap() <= MotionMatch::PIXELS);
}

#[test]
fn a_model_that_misses_says_so() {
    // This walk builds up in the air too, for which a model has no terms.
    let spec = Spec {
        quirks: Quirks {
            runs_after: Some(20),
            ..Quirks::default()
        },
        ..Spec::default()
    };
    let spec = Spec {
        walk: Walk {
            run_speed: Some(0x400),
            ..Walk::steady(0x100)
        },
        ..spec
    };
    let measurement = measure_with(&spec, &in_full());
    let says_so = measurement
        .record
        .description
        .iter()
        .any(|line| line.contains("sideways motion is only approximate"));
    assert!(mechanics(&measurement).motion_match.unwrap().misses() && says_so);
}
