//! The level's moves and their look-alikes, and jumps that aren't standing jumps.

use super::{file, options};
use crate::demo::cartridge::{Camera, Jump, Quirks, Room, Spec, Walk, button};
use crate::demo::recipe::image;
use crate::input::library::Game;
use crate::input::{rom, start};
use crate::pipeline::{self, Measurement, Options};
use crate::results::table::Status;

const OF_THE_LEVEL: [&str; 9] = [
    "ladder",
    "wall jump",
    "wall slide",
    "water",
    "spring",
    "enemy bounce",
    "slope",
    "ice",
    "other",
];

fn measure(rom: &[u8], script: &str) -> Measurement {
    let game = Game {
        start: Some(start::Source::Bytes(script.into())),
        ..Game::new(rom::Source::Bytes(rom.into()))
    };
    super::page::citing_every_movie(pipeline::measure(
        &game,
        &Options {
            standing_only: false,
            ..options()
        },
        |_| None,
    ))
}

fn course(flag: &str) -> Measurement {
    let flags = [
        "ICE",
        "BELT",
        "SPIKES",
        "STEP",
        "ENEMY",
        "WALL_SLIDE",
        "LEAP",
        "CHARGED",
        "STREET",
        "BOOST",
    ];
    let flags = flags
        .map(|name| format!("{name} = {}\n", u8::from(name == flag)))
        .concat();
    measure(
        &image::of_source(&(flags + include_str!("course.asm"))),
        "wait 30",
    )
}

macro_rules! habit {
    ($name:literal) => {
        measure(
            include_bytes!(concat!(
                "../../experiments/corpus/habits/roms/",
                $name,
                ".nes"
            )),
            include_str!(concat!(
                "../../experiments/corpus/habits/starts/",
                $name,
                ".txt"
            )),
        )
    };
}

/// The level's moves are those of `expected` and no others, with these numbers and a movie each.
#[track_caller]
fn assert_moves(measured: &Measurement, expected: &[(&str, &str, f64)]) {
    let mut reader = csv::Reader::from_reader(file(measured, "moves.csv"));
    let lines: Vec<(String, String, Option<f64>, String)> =
        reader.deserialize().map(Result::unwrap).collect();
    let column: Vec<&str> = measured
        .record
        .row
        .moves
        .iter()
        .flat_map(|names| names.split(';'))
        .collect();
    for name in OF_THE_LEVEL {
        assert_eq!(
            column.contains(&name),
            expected.iter().any(|line| line.0 == name),
            "{name} in {lines:?}"
        );
    }
    for &(name, quantity, value) in expected {
        let line = lines
            .iter()
            .find(|line| line.0 == name && line.1 == quantity);
        let slack = if quantity == "rise" { 1.0 } else { 0.0 };
        assert!(
            line.and_then(|line| line.2)
                .is_some_and(|found| (found - value).abs() <= slack),
            "{quantity} in {lines:?}"
        );
        assert!(!file(measured, &line.unwrap().3).is_empty());
    }
}

#[test]
fn a_spring_and_an_enemy_are_told_apart() {
    let bounce = [
        ("enemy bounce", "launch_speed", 3.25),
        ("enemy bounce", "rise", 42.0),
    ];
    assert_moves(
        &habit!("plumber"),
        &[
            [("spring", "launch_speed", 6.125), ("spring", "rise", 145.0)],
            bounce,
        ]
        .concat(),
    );
}

#[test]
fn a_ladder_is_found_and_being_hurt_is_no_move() {
    assert_moves(&habit!("robot"), &[("ladder", "climb_speed", 0.8125)]);
}

#[test]
fn a_street_that_up_and_down_cross_is_no_ladder() {
    assert_moves(&course("STREET"), &[]);
}

#[test]
fn a_jump_that_a_second_button_raises_is_no_running_jump_without_a_run() {
    let record = course("BOOST").record;
    let said = record.description.join(" ");
    assert!(
        said.contains("With B down, the take-off speed is"),
        "{said}"
    );
    assert_eq!(record.row.moves.unwrap_or_default(), "");
}

#[test]
fn a_slope_has_a_speed_each_way() {
    let expected = [
        ("slope", "uphill_speed", 0.8125),
        ("slope", "downhill_speed", 2.0),
        ("slope", "takeoff_speed", 3.625),
    ];
    assert_moves(&habit!("raccoon"), &expected);
}

#[test]
fn a_wall_jump_has_the_speed_that_the_game_stores() {
    let expected = [
        ("wall jump", "launch_speed", 3.75),
        ("wall jump", "rise", 27.0),
        ("wall jump", "x_speed", 1.625),
    ];
    assert_moves(&habit!("ninja"), &expected);
}

#[test]
fn sinking_along_a_wall_is_water_and_no_wall_slide() {
    let water = [
        ("stroke_speed", 1.5),
        ("gravity", 0.046875),
        ("terminal_velocity", 1.0),
        ("walk_speed", 0.75),
    ];
    let water = water.map(|(quantity, value)| ("water", quantity, value));
    assert_moves(
        &habit!("penguin"),
        &[&water[..], &[("ice", "acceleration", 0.01953125)]].concat(),
    );
}

#[test]
fn one_stretch_of_ice_a_belt_and_a_wall_slide_are_found() {
    assert_moves(
        &course("ICE"),
        &[
            ("ice", "acceleration", 6.0 / 256.0),
            ("ice", "braking", 6.0 / 256.0),
        ],
    );
    assert_moves(&course("BELT"), &[("other", "carried_speed", 0.375)]);
    assert_moves(&course("WALL_SLIDE"), &[("wall slide", "fall_speed", 0.75)]);
}

#[test]
fn an_enemy_that_stays_under_the_player_is_no_spring() {
    assert_moves(&course("ENEMY"), &[("enemy bounce", "launch_speed", 3.25)]);
}

#[test]
fn the_demos_have_the_ladder_the_slide_and_the_slope_of_their_sources() {
    let demo = |name: &str| {
        let demo = crate::demo::games()
            .into_iter()
            .find(|demo| demo.name.starts_with(name))
            .unwrap();
        measure(&demo.spec.assemble(), &demo.start)
    };
    assert_moves(
        &demo("Mega Man 2"),
        &[
            ("ladder", "climb_speed", 0.75),
            ("ladder", "descent_speed", 0.75),
        ],
    );
    assert_moves(
        &demo("Mega Man 3"),
        &[("ladder", "climb_speed", 1.296875), ("slide", "speed", 2.5)],
    );
    let tilted = (6.5 * 181.0_f64).floor() / 256.0;
    assert_moves(
        &demo("Sonic"),
        &[
            ("slope", "takeoff_speed", tilted),
            ("slope", "takeoff_x_speed", tilted),
        ],
    );
}

#[test]
fn an_auto_runners_straight_jump_on_up_is_no_slope() {
    let jump = Jump {
        buttons: vec![button::A, button::UP],
        steps: vec![2; 20],
        ..Jump::default()
    };
    let (quirks, room) = (
        Quirks {
            auto_runs: true,
            ..Quirks::default()
        },
        Room {
            camera: Camera::Sideways,
            ..Room::default()
        },
    );
    let spec = Spec {
        jump,
        quirks,
        room,
        walk: Walk::steady(0x100),
        ..Spec::default()
    };
    assert_moves(&measure(&spec.assemble(), &spec.start_script()), &[]);
}

#[test]
fn spikes_are_no_spring_and_a_step_is_no_slope() {
    for flag in ["SPIKES", "STEP"] {
        let measured = course(flag);
        assert_moves(&measured, &[]);
        let unseen = measured
            .record
            .description
            .iter()
            .find(|line| line.starts_with("Not found within 1 screen:"));
        assert!(
            unseen.is_some_and(|line| line.contains("spring, enemy bounce, slope")),
            "{:?}",
            measured.record
        );
    }
}

#[test]
fn a_charged_jump_and_a_leap_get_their_rule_and_stay_out_of_the_clusters() {
    // A launch at v with a gravity of 1/4 after each move peaks at 2v² + v/2.
    let peak = |speed: f64| (2.0 * speed * speed + speed / 2.0) as i32;
    for (flag, holds) in [
        ("CHARGED", [(8, peak(3.0)), (60, peak(5.0))]),
        ("LEAP", [(1, peak(4.5)), (60, peak(4.5))]),
    ] {
        let measured = course(flag);
        let (row, model) = (&measured.record.row, measured.model.as_ref());
        assert_eq!(
            (row.status, row.model_match),
            (Some(Status::NoJump), Some(1.0)),
            "{:?}",
            measured.record
        );
        for (hold, expected) in holds {
            let found = model.unwrap().simulate(hold).into_iter().max().unwrap();
            assert!(
                (found - expected).abs() <= 1,
                "{flag} held {hold}: {found}, not {expected}"
            );
        }
    }
}
