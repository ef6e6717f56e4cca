//! Things that look like a mechanic. A cell is right, or it is empty and a sentence says why.

use super::*;
use crate::demo::cartridge::{self as truth, Camera, Jump, Ledge, Quirks, Room, Slab, Walk};
use crate::model::{Class, Model};
use crate::results::record::Record;
use crate::results::table::AirJumps;

fn in_full(spec: &Spec) -> Measurement {
    measure_with(
        spec,
        &Options {
            standing_only: false,
            ..options()
        },
    )
}

fn says(record: &Record, words: &str) -> bool {
    record.description.iter().any(|line| line.contains(words))
}

fn two_gaits(speed: i16, run_speed: i16, quirks: Quirks) -> Spec {
    Spec {
        walk: Walk {
            run_speed: Some(run_speed),
            ..Walk::steady(speed)
        },
        quirks,
        ..Spec::default()
    }
}

#[test]
fn a_dash_that_lasts_to_the_wall_is_no_run() {
    let record = in_full(&two_gaits(
        0x180,
        0x600,
        Quirks {
            dash_ticks: Some(40),
            ..Quirks::default()
        },
    ))
    .record;
    assert_eq!(record.row.run_speed, Some(1.5), "{:?}", record.description);
    assert!(says(&record, "There is no run button"));
}

#[test]
fn a_walk_that_breaks_into_a_run_is_not_read_early() {
    let spec = two_gaits(
        0x100,
        0x180,
        Quirks {
            runs_after: Some(60),
            ..Quirks::default()
        },
    );
    let record = in_full(&spec).record;
    assert_eq!(record.row.run_speed, Some(1.5), "{:?}", record.description);

    // The room ends before the walk does.
    let record = in_full(&two_gaits(
        0x300,
        0x400,
        Quirks {
            runs_after: Some(100),
            ..Quirks::default()
        },
    ))
    .record;
    assert_eq!(record.row.run_speed, None);
    assert!(
        says(&record, "was seen to last"),
        "{:?}",
        record.description
    );
}

fn over_a_ledge(coyote: u8) -> Record {
    let room = Room {
        ledge: Some(Ledge {
            distance: 64,
            drop: 32,
        }),
        ..Room::default()
    };
    in_full(&Spec {
        jump: Jump {
            coyote,
            ..Jump::default()
        },
        room,
        ..Spec::default()
    })
    .record
}

#[test]
fn coyote_time_is_followed_past_the_end_of_the_fall() {
    assert_eq!(over_a_ledge(30).row.coyote_frames, Some(30));
    let endless = over_a_ledge(u8::MAX);
    assert_eq!(endless.row.coyote_frames, None);
    assert!(
        says(&endless, "no limit as far as was tried"),
        "{:?}",
        endless.description
    );
}

#[test]
fn a_button_that_turns_gravity_over_picks_no_take_off() {
    let room = Room {
        ceiling: Some(Slab::over_spawn(120)),
        ..Room::default()
    };
    let measurement = in_full(&Spec {
        room,
        quirks: Quirks {
            flips_gravity: true,
            ..Quirks::default()
        },
        ..Spec::default()
    });
    let model: Model = serde_json::from_slice(file(&measurement, "model.json")).unwrap();
    assert_eq!(
        (model.mechanics.class, model.mechanics.run_button),
        (Some(Class::OneSpeed), None)
    );
}

#[test]
fn a_player_who_is_carried_along_has_no_air_control() {
    let (room, quirks) = (
        Room {
            camera: Camera::Sideways,
            ..Room::default()
        },
        Quirks {
            auto_runs: true,
            ..Quirks::default()
        },
    );
    // The faster one is soon at rest against the far wall.
    for speed in [0x80, 0x1C0] {
        let Record {
            row, description, ..
        } = in_full(&Spec {
            room,
            quirks,
            walk: Walk::steady(speed),
            ..Spec::default()
        })
        .record;
        assert_eq!(
            (row.max_height.is_some(), row.run_speed, row.air_control),
            (true, None, None),
            "{description:?}"
        );
    }
}

#[test]
fn a_jump_that_scrapes_over_a_wall_has_no_length() {
    let length = |ceiling: Option<Slab>| {
        let walk = Walk {
            acceleration: 0x80,
            ..Walk::steady(0x200)
        };
        let record = in_full(&Spec {
            walk,
            room: Room {
                ceiling,
                ..Room::default()
            },
            ..Spec::default()
        })
        .record;
        record
            .description
            .into_iter()
            .find(|line| line.starts_with("A jump at the top speed"))
    };
    let open = length(None);
    assert!(open.as_ref().is_some_and(|line| line.ends_with("px long.")));
    assert_eq!(
        length(Some(Slab {
            left: 24,
            right: 32,
            height: 16
        })),
        open
    );
}

#[test]
fn a_jump_that_is_slowed_and_rises_on_met_no_ceiling() {
    let row = in_full(&Spec {
        quirks: Quirks {
            thick_air: true,
            ..Quirks::default()
        },
        ..Spec::default()
    })
    .record
    .row;
    assert_eq!((row.ceiling_rule, row.buffer_frames), (None, Some(0)));
}

#[test]
fn an_air_jump_that_a_held_button_spends_is_found() {
    let jump = Jump {
        air_jumps: truth::AirJumps::Limited {
            count: 1,
            speed: 0x500,
        },
        ..Jump::default()
    };
    let row = in_full(&Spec {
        jump,
        quirks: Quirks {
            held_air_jump: true,
            ..Quirks::default()
        },
        ..Spec::default()
    })
    .record
    .row;
    assert_eq!(row.air_jumps, Some(AirJumps::Limited(1)));
}

#[test]
fn an_enemy_that_throws_the_player_spoils_no_cell() {
    for enemy_after in [110, 135, 160] {
        let room = Room {
            enemy_after: Some(enemy_after),
            enemy_height: 40,
            ..Room::furnished(Camera::Fixed)
        };
        let quirks = Quirks {
            knock: Some(0x400),
            ..Quirks::default()
        };
        let record = in_full(&Spec {
            room,
            quirks,
            ..Spec::default()
        })
        .record;
        let row = &record.row;
        let cells = [
            row.run_speed.map(|speed| speed == 1.5),
            row.running_max_height
                .map(|height| Some(height) == row.max_height),
            row.air_control.as_ref().map(|control| control == "full"),
            row.air_jumps.map(|jumps| jumps == AirJumps::Limited(0)),
            row.coyote_frames.map(|frames| frames == 0),
            row.buffer_frames.map(|frames| frames == 0),
            row.ceiling_rule.as_ref().map(|rule| rule == "zero"),
        ];
        let is_sound =
            !cells.contains(&Some(false)) && cells.iter().flatten().count() >= cells.len() - 1;
        assert!(
            is_sound,
            "after {enemy_after}: {cells:?} {:?}",
            record.description
        );
    }
}
