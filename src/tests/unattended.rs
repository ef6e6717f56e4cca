//! From a bare ROM.

use super::*;
use crate::demo::cartridge::{
    AirJumps, Camera, Gravity, Jump, Look, Motion as Kind, Room, Screen, Slab, Walk, button,
};
use crate::model::arcs::Motion;
use crate::results::table::{Row, Status};

fn search(spec: &Spec, budget: u64) -> Measurement {
    pipeline::measure(
        &game(spec, None),
        &Options {
            budget,
            ..options()
        },
        |_| None,
    )
}

/// Far less than the default budget, which a game with no jump spends in full.
fn brief(spec: &Spec) -> Row {
    search(spec, 40_000).record.row
}

#[track_caller]
fn assert_found(spec: &Spec) -> Measurement {
    let measurement = search(spec, options().budget);
    let row = &measurement.record.row;
    let expected = (
        Some(Status::Ok),
        spec.jump.heights(120).into_iter().max(),
        None,
    );
    assert_eq!(
        (row.status, row.max_height, row.warnings.as_deref()),
        expected,
        "{:?}: {row:?}",
        spec.screens
    );
    measurement
}

#[test]
fn each_front_end_is_passed() {
    use Screen::*;
    let front_ends = [
        vec![],
        vec![Intro { frames: 3000 }, Title],
        vec![AttractTitle],
        vec![Title, PasswordMenu],
        vec![Title, CharacterSelect, StageSelect],
        vec![Title, WorldMap],
        vec![Title, Dialogue { presses: 40 }],
        vec![
            Intro { frames: 600 },
            AttractTitle,
            PasswordMenu,
            CharacterSelect,
            WorldMap,
            Dialogue { presses: 8 },
        ],
    ];
    for screens in front_ends {
        assert_found(&Spec {
            screens,
            pauses: true,
            room: Room {
                drop_in: 100,
                ..Room::default()
            },
            ..Spec::default()
        });
    }
}

#[test]
fn an_entrance_that_ignores_the_pad_is_sat_out() {
    use Screen::*;
    // Start pauses the entrance too, so a search that only presses on never sees its end.
    for entrance in [(420, 0), (200, button::RIGHT)] {
        let room = Room {
            entrance,
            camera: Camera::Sideways,
            ..Room::default()
        };
        let spec = Spec {
            screens: vec![AttractTitle, StageSelect],
            pauses: true,
            room,
            ..Spec::default()
        };
        assert_found(&spec);
        let early = measure(&spec).record.row;
        assert_eq!(
            (early.max_height, early.warnings.as_deref()),
            (Some(53), Some("start_not_safe"))
        );
    }
}

#[test]
fn the_saved_start_is_short_and_gives_the_same_row() {
    let room = Room {
        ceiling: Some(Slab::over_spawn(40)),
        ..Room::default()
    };
    let spec = Spec {
        screens: vec![Screen::Title, Screen::PasswordMenu],
        room,
        ..Spec::default()
    };
    let found = assert_found(&spec);
    let movie = std::str::from_utf8(file(&found, "start.fm2")).unwrap();
    assert!(movie.lines().count() < 600);
    assert_eq!(
        pipeline::measure(&game(&spec, Some(movie)), &options(), |_| None)
            .record
            .row,
        found.record.row
    );
}

#[test]
fn a_start_under_a_ceiling_is_left_with_a_warning() {
    // The second takes only five pixels off the jump.
    for height in [40, 72] {
        let room = Room {
            ceiling: Some(Slab::over_spawn(height)),
            ..Room::default()
        };
        let row = measure(&Spec {
            room,
            ..Spec::default()
        })
        .record
        .row;
        assert_eq!(
            (row.max_height, row.warnings.as_deref()),
            (Some(53), Some("start_under_ceiling"))
        );
    }
}

#[test]
fn a_ceiling_that_cannot_be_left_gets_a_warning() {
    let everywhere = Room {
        ceiling: Some(Slab {
            left: -104,
            right: 152,
            height: 48,
        }),
        ..Room::default()
    };
    assert_eq!(
        brief(&Spec {
            room: everywhere,
            ..Spec::default()
        })
        .warnings
        .as_deref(),
        Some("abrupt_apex")
    );
    let stuck = Spec {
        walk: Walk::steady(0),
        ..Spec::default()
    };
    assert_eq!(
        measure(&Spec {
            room: everywhere,
            ..stuck.clone()
        })
        .record
        .row
        .warnings
        .as_deref(),
        Some("cannot_walk")
    );
    // A treadmill rules a ceiling out without a second place.
    assert_found(&stuck);
}

#[test]
fn open_air_that_no_walk_leads_to_is_reached_in_ram() {
    // It takes five pixels off a rise that still eases to a stop.
    let room = Room {
        ceiling: Some(Slab::over_spawn(72)),
        ..Room::default()
    };
    let spec = Spec {
        room,
        walk: Walk::steady(0x10),
        ..Spec::default()
    };
    let Measurement { record, .. } = assert_found(&spec);
    assert!(record.row.detail.unwrap().contains("moved there in RAM"));
}

#[test]
fn odd_jumps_are_jumps() {
    let steady = Jump {
        steps: vec![2; 20],
        ..Jump::default()
    };
    let on_up = Jump {
        buttons: vec![button::UP],
        ..steady.clone()
    };
    for jump in [
        steady,
        on_up,
        Jump {
            windup: 36,
            ..Jump::default()
        },
    ] {
        assert_found(&Spec {
            jump,
            ..Spec::default()
        });
    }
    let long_first_step = Jump {
        steps: vec![20, 10, 8, 6, 4, 3, 2, 1, 0],
        ..Jump::default()
    };
    assert_eq!(
        brief(&Spec {
            jump: long_first_step,
            ..Spec::default()
        })
        .max_height,
        Some(54)
    );
}

#[test]
fn the_usual_button_is_told_from_the_others() {
    let cases = [
        (vec![button::B], "B", None),
        (vec![button::UP, button::A], "A", Some("Up")),
        (vec![button::A | button::B], "A+B", None),
    ];
    for (buttons, usual, others) in cases {
        let row = assert_found(&Spec {
            jump: Jump {
                buttons,
                ..Jump::default()
            },
            ..Spec::default()
        })
        .record
        .row;
        assert_eq!(
            (
                row.jump_button.as_deref(),
                row.other_jump_buttons.as_deref()
            ),
            (Some(usual), others)
        );
    }
}

#[test]
fn a_shot_a_ladder_a_pose_a_teleport_and_a_walk_up_the_screen_are_no_jump() {
    let grounded = Spec {
        jump: Jump {
            buttons: vec![],
            ..Jump::default()
        },
        ..Spec::default()
    };
    let specs = [
        Spec {
            look: Look {
                shoots: true,
                ..Look::default()
            },
            ..grounded.clone()
        },
        Spec {
            room: Room {
                ladder: true,
                ..Room::default()
            },
            ..grounded.clone()
        },
        // Nearly all of the rise in one frame, as when an attack is drawn off the ground.
        Spec {
            jump: Jump {
                steps: vec![12, 0, 0, 0, 0, 1, 1],
                ..Jump::default()
            },
            ..Spec::default()
        },
        // Two tiles up in two frames, and it stays there.
        Spec {
            jump: Jump {
                speed: 0xC00,
                gravity: Gravity::constant(0x600),
                terminal: 0,
                ..Jump::default()
            },
            ..Spec::default()
        },
        Spec {
            motion: Kind::TopDown,
            ..grounded
        },
    ];
    for spec in specs {
        let row = brief(&spec);
        assert_eq!(
            (row.status, row.motion, row.max_height),
            (Some(Status::NoJump), None, None),
            "{row:?}"
        );
    }
}

#[test]
fn other_ways_off_the_ground_are_named() {
    let kinds = [
        (Kind::Jetpack { thrust: 0x60 }, Motion::Jetpack),
        (Kind::Flap, Motion::Flap),
        (Kind::Bounce, Motion::Bounce),
    ];
    for (motion, name) in kinds {
        let row = brief(&Spec {
            motion,
            ..Spec::default()
        });
        assert_eq!(
            (row.status, row.motion),
            (Some(Status::NoJump), Some(name)),
            "{row:?}"
        );
    }
}

#[test]
fn a_row_with_no_jump_keeps_what_could_be_measured() {
    let bounce = brief(&Spec {
        motion: Kind::Bounce,
        ..Spec::default()
    });
    assert_eq!((bounce.max_height, bounce.jump_button), (Some(53), None));
    let jetpack = brief(&Spec {
        motion: Kind::Jetpack { thrust: 0x60 },
        ..Spec::default()
    });
    assert_eq!(
        (jetpack.max_height, jetpack.jump_button.as_deref()),
        (None, Some("A"))
    );
}

#[test]
fn a_bird_on_the_ground_flaps_even_if_a_pipe_is_about_to_hit_it() {
    let jump = Jump {
        air_jumps: AirJumps::Unlimited { speed: 0x500 },
        ..Jump::default()
    };
    // Time for one flap to land, and not for two more in the air.
    let room = Room {
        enemy_after: Some(88),
        enemy_height: 255,
        ..Room::default()
    };
    let row = measure(&Spec {
        jump,
        room,
        walk: Walk::steady(0),
        ..Spec::default()
    })
    .record
    .row;
    assert_eq!(
        (row.status, row.motion, row.max_height),
        (Some(Status::NoJump), Some(Motion::Flap), Some(53))
    );
    assert_eq!(row.automaton(), None);
}

#[test]
fn a_lift_that_never_comes_down_is_named_and_is_no_jump() {
    let row = brief(&Spec {
        jump: Jump {
            terminal: 0,
            ..Jump::default()
        },
        ..Spec::default()
    });
    assert_eq!(
        (row.status, row.motion),
        (Some(Status::NoJump), Some(Motion::Other))
    );
    assert!(
        row.detail
            .unwrap()
            .contains("A lifts the character, and it stays in the air")
    );
}

#[test]
fn a_lift_that_works_only_against_a_wall_is_neither_a_jump_nor_a_jetpack() {
    for (motion, there) in [
        (Kind::Jump, Motion::Jump),
        (Kind::Jetpack { thrust: 0x60 }, Motion::Jetpack),
    ] {
        let spec = Spec {
            motion,
            jump: Jump {
                at_wall: true,
                ..Jump::default()
            },
            ..Spec::default()
        };
        let to_wall = format!("{}, right 200, wait 30", spec.start_script());
        assert_eq!(
            pipeline::measure(&game(&spec, Some(&to_wall)), &options(), |_| None)
                .record
                .row
                .motion,
            Some(there)
        );
        let row = search(&spec, 100_000).record.row;
        assert_eq!(
            (row.status, row.motion),
            (Some(Status::NoJump), None),
            "{row:?}"
        );
    }
}

#[test]
fn never_reaching_play_fails_with_a_picture_and_advice() {
    let screens = vec![
        Screen::Title,
        Screen::CharacterSelect,
        Screen::Intro { frames: 60_000 },
    ];
    let measurement = search(
        &Spec {
            screens,
            ..Spec::default()
        },
        20_000,
    );
    let row = &measurement.record.row;
    assert_eq!(row.status, Some(Status::Failed));
    assert!(row.detail.as_ref().unwrap().contains("--start"), "{row:?}");
    assert!(file(&measurement, "safe-state.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_pose_raises_no_doubt_and_the_row_says_what_was_tried() {
    let pose = Jump {
        steps: vec![12, 0, 0, 0, 0, 1, 1],
        ..Jump::default()
    };
    let row = brief(&Spec {
        jump: pose,
        ..Spec::default()
    });
    assert_eq!((row.status, row.warnings), (Some(Status::NoJump), None));
    assert!(row.detail.unwrap().contains("A, B, Up, A+B"));
    let grounded = Jump {
        buttons: vec![],
        ..Jump::default()
    };
    assert_eq!(
        brief(&Spec {
            jump: grounded,
            ..Spec::default()
        })
        .warnings,
        None
    );
}

#[test]
fn a_game_gives_the_same_files_on_any_number_of_threads() {
    let spec = Spec {
        screens: vec![Screen::Title],
        ..Spec::default()
    };
    let measure = || {
        let measurement = pipeline::measure(&game(&spec, None), &Options::default(), |_| None);
        assert_eq!(measurement.record.row.status, Some(Status::Ok));
        let record = serde_json::to_string(&measurement.record).unwrap();
        (record, measurement.files)
    };
    assert!(crate::support::lanes::spread_over(3, measure) == measure());
}
