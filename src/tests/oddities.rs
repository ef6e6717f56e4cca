//! Kinds of game that are easy to get wrong, each as the few lines of code that make it one.

use super::{file, options};
use crate::demo::recipe::image;
use crate::input::library::Game;
use crate::input::rom;
use crate::model::arcs::Motion;
use crate::pipeline::{self, Measurement, Options};
use crate::results::table::Status;

pub(super) const PLAIN_WALK: &str = "jmp plain_walk";
pub(super) const PLAIN_JUMP: &str = "jmp plain_jump";

pub(super) fn game(fly: &str, walk: &str) -> Game {
    let source = format!(
        "{}\nfly:\n{fly}\nwalk:\n{walk}\n",
        include_str!("oddities.asm")
    );
    Game::new(rom::Source::Bytes(image::of_source(&source).into()))
}

/// From the bare ROM.
pub(super) fn measure(fly: &str, walk: &str, standing_only: bool) -> Measurement {
    let game = game(fly, walk);
    let options = Options {
        standing_only,
        budget: 12_000,
        ..options()
    };
    pipeline::measure(&game, &options, |_| None)
}

/// The least and the greatest height of a jump that has an exact model and no warning.
#[track_caller]
fn exact_heights(fly: &str) -> (i32, i32) {
    let record = measure(fly, PLAIN_WALK, true).record;
    let row = &record.row;
    assert_eq!(row.model_match, Some(1.0), "{record:?}");
    assert!(
        matches!(row.warnings.as_deref(), None | Some("poor_fit")),
        "{record:?}"
    );
    (row.min_height.unwrap(), row.max_height.unwrap())
}

#[test]
fn a_rise_that_turns_at_a_set_height_under_open_sky_met_no_ceiling() {
    let fly = "
        jsr takes_off
        beq .aloft
        wset speed, 0x200
    .aloft:
        lda height + 1
        cmp #48
        bcc .move
        wset speed, -0x200
    .move:
        jmp move";
    assert_eq!(exact_heights(fly), (48, 48));
}

#[test]
fn a_jump_with_a_long_recovery_is_found() {
    let fly = "
        lda aloft
        beq .recover
        set timer, 30
        jmp fall
    .recover:
        lda timer
        jeq plain_jump
        dec timer
        rts";
    assert_eq!(exact_heights(fly), (47, 47));
}

#[test]
fn a_table_of_slow_steps_whose_last_step_lands_comes_down() {
    let fly = "
        jsr takes_off
        beq .aloft
        set state, 0
        sta timer
    .aloft:
        lda aloft
        beq .done
        dec timer
        bpl .done
        set timer, 2
        ldx state
        inc state
        lda .steps, x
        sta speed + 1
        jmp move
    .done:
        rts
    .steps:
        #d8 8, 6, 5, 3, 2, 0, -2, -3, -5, -6, -8, -8";
    assert_eq!(exact_heights(fly), (24, 24));
}

#[test]
fn a_rise_by_the_whole_pixels_of_a_speed_is_no_table_of_steps() {
    // `state` is the rise's speed, in sixteenths. The fall has none.
    let fly = "
        jsr takes_off
        beq .aloft
        set state, 0x50
    .aloft:
        lda aloft
        beq .done
        lda state
        cmp #3
        bcc .down
        lsr
        lsr
        lsr
        lsr
        clc
        adc height + 1
        sta height + 1
        lda state
        sec
        sbc #3
        sta state
        rts
    .down:
        lda height + 1
        sec
        sbc #3
        sta height + 1
        beq .land
        bpl .done
    .land:
        set height + 1, 0
        sta aloft
    .done:
        rts";
    let row = measure(fly, PLAIN_WALK, true).record.row;
    assert_eq!(
        (row.model_kind.as_deref(), row.model_match),
        (Some("program"), Some(1.0))
    );
}

#[test]
fn the_timer_of_an_even_rise_and_fall_is_no_speed() {
    // `timer` counts 63 ticks each way, and `state` says which.
    let fly = "
        jsr takes_off
        lda aloft
        beq .done
        inc timer
        lda timer
        and #0x3f
        sta timer
        bne .move
        lda state
        eor #1
        sta state
        bne .done
        sta aloft
        rts
    .move:
        lda state
        bne .down
        inc height + 1
        rts
    .down:
        dec height + 1
    .done:
        rts";
    let model = measure(fly, PLAIN_WALK, true).model.unwrap();
    let names = Vec::from_iter(
        model
            .variables
            .iter()
            .map(|variable| variable.name.as_str()),
    );
    assert!(
        names.contains(&"y") && !names.contains(&"y_speed"),
        "{names:?}"
    );
}

#[test]
fn a_needle_that_up_raises_and_that_then_sinks_is_no_jump() {
    let fly = "
        lda pad
        and #UP
        beq .sink
        lda height + 1
        cmp #10
        bcs .done
        woffset height, height, 0x50
        rts
    .sink:
        lda height + 1
        ora height
        beq .done
        woffset height, height, -0x50
    .done:
        rts";
    let row = measure(fly, "rts", true).record.row;
    assert_ne!(row.status, Some(Status::Ok), "{row:?}");
    assert_eq!(row.max_height, None);
}

#[test]
fn a_skid_that_stops_dead_says_so() {
    // `leftward` is the speed, to either side. Below one pixel, braking ends it.
    let walk = "
        lda pad
        and #RIGHT
        beq .left
        lda leftward + 1
        cmp #2
        beq .move
        woffset leftward, leftward, 0x20
        jmp .move
    .left:
        lda pad
        and #LEFT
        beq .brake
        lda leftward + 1
        cmp #0xfe
        bne .gain
        lda leftward
        beq .move
    .gain:
        woffset leftward, leftward, -0x20
        jmp .move
    .brake:
        lda leftward + 1
        beq .stop
        cmp #0xff
        beq .stop
        asl
        bcs .back
        woffset leftward, leftward, -0x10
        jmp .move
    .back:
        woffset leftward, leftward, 0x10
        jmp .move
    .stop:
        wset leftward, 0
    .move:
        wadd across, across, leftward
        rts";
    let text = measure(PLAIN_JUMP, walk, false)
        .record
        .description
        .join(" ");
    assert!(text.contains("loses 0.0625 a tick, down to "), "{text}");
    // The screen wraps, so a long walk sees only the one.
    assert!(text.contains("Not found within 1 screen:"), "{text}");
}

#[test]
fn gravity_with_drag_is_exact() {
    // The speed loses a sixteenth of itself on each tick.
    let fly = "
        wcopy scratch, speed
        ldx #4
    .shift:
        lda scratch + 1
        cmp #0x80
        ror scratch + 1
        ror scratch
        dex
        bne .shift
        wsub speed, speed, scratch
        jmp plain_jump";
    let (mut speed, mut height) = (0x500 - 0x40, 0);
    while speed > 0 {
        height += speed;
        speed -= (speed >> 4) + 0x40;
    }
    assert_eq!(exact_heights(fly), (height >> 8, height >> 8));
}

#[test]
fn a_tap_that_jumps_one_pixel_is_the_least_height() {
    let fly = "
        jsr takes_off
        beq .aloft
        wset speed, 0x100
        set timer, 30
    .aloft:
        lda aloft
        beq .done
        dec timer
        bmi .turn
        lda pad
        bmi .move
    .turn:
        set timer, 0
        wset speed, -0x100
    .move:
        jmp move
    .done:
        rts";
    assert_eq!(exact_heights(fly), (1, 30));
}

#[test]
fn a_height_that_depends_on_the_jump_before_is_given_with_its_range() {
    // The speed loses a pixel on every seventh tick in the air, by a timer that nothing resets.
    let fly = "
        jsr takes_off
        beq .aloft
        wset speed, 0x300
    .aloft:
        lda aloft
        beq .done
        lda pad
        bmi .gravity
        lda speed + 1
        bmi .gravity
        set speed + 1, -1
    .gravity:
        dec timer
        bpl .move
        set timer, 6
        lda speed + 1
        cmp #0xfd
        beq .move
        dec speed + 1
    .move:
        jmp move
    .done:
        rts";
    let record = measure(fly, PLAIN_WALK, true).record;
    // The first speed lasts for 0 to 6 ticks, and the next two for 7 each.
    assert_eq!(record.row.max_height, Some(6 * 3 + 7 * 2 + 7), "{record:?}");
    assert!(
        record
            .description
            .iter()
            .any(|line| line.contains("21 to 39")),
        "{:?}",
        record.description
    );
}

#[test]
fn a_thruster_that_cuts_out_at_the_roof_is_no_jump() {
    let fly = "
        lda height + 1
        cmp #60
        bcc .under
        set state, 1
    .under:
        lda aloft
        bne .thrust
        sta state
        jsr takes_off
        beq .fall
    .thrust:
        lda state
        bne .fall
        lda pad
        bpl .fall
        wset speed, 0x240
    .fall:
        jmp fall";
    let row = measure(fly, PLAIN_WALK, true).record.row;
    assert_eq!(
        (row.status, row.motion),
        (Some(Status::NoJump), Some(Motion::Jetpack))
    );
}

#[test]
fn a_shot_that_flies_up_raises_no_doubt() {
    let fly = "
        lda pressed
        bpl .flying
        set timer, FLOOR - 8
        copy 0x213, across + 1
        set 0x211, 9
    .flying:
        lda timer
        sec
        sbc #4
        bcs .show
        lda #0
    .show:
        sta timer
        sec
        sbc #1
        sta 0x210
        rts";
    let row = measure(fly, PLAIN_WALK, true).record.row;
    assert_eq!(
        (row.status, row.motion, row.warnings),
        (Some(Status::NoJump), None, None)
    );
}

#[test]
fn a_lift_at_a_stroke_that_falls_back_may_be_a_missed_jump() {
    let fly = "
        jsr takes_off
        beq .fall
        wset height, 24 * 256
    .fall:
        jmp fall";
    let row = measure(fly, PLAIN_WALK, true).record.row;
    assert_eq!(
        (row.status, row.warnings.as_deref()),
        (Some(Status::NoJump), Some("lift_ruled_out"))
    );
}

#[test]
fn a_cursor_may_be_a_menu_s_only_if_start_leads_to_another_screen() {
    let cursor = |on_start: &str| {
        let step = |button: &str, place: &str, by: i32| {
            format!(
                "lda pressed\n and #{button}\n beq .{button}_done\n woffset {place}, {place}, {by} * 256\n.{button}_done:\n"
            )
        };
        let steps = [
            step("LEFT", "across", -16),
            step("RIGHT", "across", 16),
            step("UP", "height", 16),
            step("DOWN", "height", -16),
        ];
        let walk = format!(
            "lda pressed\n and #START\n beq .steer\n{on_start}\n.steer:\n lda state\n jne .done\n{}.done:\n rts",
            steps.concat()
        );
        let row = measure("rts", &walk, true).record.row;
        assert_eq!(row.status, Some(Status::NoJump), "{row:?}");
        row.warnings
    };
    let pauses = "eor state\n sta state";
    // The backdrop turns blue for good.
    let leaves = "sta state\n set 0x2006, 0x3f\n set 0x2006, 0\n set 0x2007, 0x21";
    assert_eq!(
        [pauses, "", leaves].map(cursor),
        [None, None, Some("nothing_walks".into())]
    );
}

/// A plain jump of 47 px, and something at 80 px that ends a rise wherever x is under `right_end`.
fn ceiling_rule(right_end: u8) -> Option<String> {
    let fly = format!(
        "
    jsr plain_jump
    lda across + 1
    cmp #{right_end}
    bcs .done
    lda height + 1
    cmp #80
    bcc .done
    wset height, 80 * 256 - 1
    wset speed, 0
.done:
    rts"
    );
    measure(&fly, PLAIN_WALK, false).record.row.ceiling_rule
}

#[test]
fn a_block_that_no_jump_reaches_gives_the_ceiling_rule_and_the_top_of_the_world_does_not() {
    assert_eq!([100, 255].map(ceiling_rule), [Some("zero".into()), None]);
}

#[test]
fn a_speed_that_a_tap_switches_on_is_not_given_as_the_run_s() {
    let walk = "
    lda pressed
    and #0x40
    ora state
    sta state
    lda pad
    and #LEFT | RIGHT
    bne .moves
    sta state
.moves:
    lda state
    beq .once
    jsr plain_walk
.once:
    jmp plain_walk";
    let row = measure(PLAIN_JUMP, walk, false).record.row;
    assert_eq!(row.run_speed, None, "{row:?}");
}
#[test]
fn a_game_without_a_jump_says_how_far_the_search_got() {
    let detail = measure("rts", PLAIN_WALK, true).record.row.detail.unwrap();
    assert!(detail.contains("seconds of random play"), "{detail}");
}

#[test]
fn a_speed_for_each_direction_is_no_speed_of_the_player_s_and_both_are_patched() {
    let walk = "
        wset leftward, 0
        wset rightward, 0
        lda pad
        and #LEFT
        beq .right
        lda across + 1
        cmp #24
        bcc .right
        wset leftward, 0x160
    .right:
        lda pad
        and #RIGHT
        beq .move
        lda across + 1
        cmp #224
        bcs .move
        wset rightward, 0x160
    .move:
        wadd across, across, rightward
        wsub across, across, leftward
        rts";
    let measurement = measure(PLAIN_JUMP, walk, false);
    let (row, model) = (&measurement.record.row, measurement.model.as_ref().unwrap());
    assert_eq!(
        (row.run_speed, row.air_control.as_deref()),
        (Some(1.375), Some("full"))
    );
    let names: Vec<&str> = model
        .variables
        .iter()
        .map(|variable| variable.name.as_str())
        .collect();
    assert_eq!(names, ["y", "y_speed", "x", "jump_state"]);
    let speed = model
        .constants
        .iter()
        .find(|constant| constant.name == "run_speed")
        .unwrap();
    assert_eq!((speed.stored.as_str(), speed.copies.len()), ("$0160", 1));

    // Mesen counts from the end of the file's header.
    let labels = std::str::from_utf8(file(&measurement, "symbols.mlb")).unwrap();
    assert!(labels.contains("R:0023:player_y_1:"), "{labels}");
    assert!(
        labels.contains(&format!(
            "P:{:04X}:player_run_speed_1:1.375 px\n",
            speed.offsets[0] - 16
        )),
        "{labels}"
    );
}

#[test]
fn a_button_that_only_skips_a_countdown_is_no_part_of_the_jump() {
    let fly = "
        lda pad
        and #0x40
        ora state
        sta state
        jne plain_jump
        rts";
    assert_eq!(
        measure(fly, PLAIN_WALK, true)
            .record
            .row
            .jump_button
            .as_deref(),
        Some("A")
    );
}

#[test]
fn a_ship_that_is_destroyed_and_glides_back_in_does_not_bounce() {
    let fly = "
        dec timer
        bpl .glide
        set timer, 70
        wset height, 0
        wset speed, 0x400
    .glide:
        lda speed
        ora speed + 1
        beq .done
        woffset speed, speed, -0x20
        wadd height, height, speed
    .done:
        rts";
    let row = measure(fly, PLAIN_WALK, true).record.row;
    assert_eq!((row.status, row.motion), (Some(Status::NoJump), None));
}

#[test]
fn a_runner_whose_only_state_is_an_index_into_heights_jumps() {
    // The height is looked up afresh on each tick, so a write to it does nothing.
    let fly = "
        ldx state
        bne .next
        lda pressed
        bpl .show
    .next:
        inx
        cpx #24
        bcc .show
        ldx #0
    .show:
        stx state
        lda .heights, x
        sta height + 1
        rts
    .heights:
        #d8 0, 6, 11, 16, 20, 24, 27, 30, 32, 34, 35, 36, 36, 36, 35, 34, 32, 30, 27, 24, 20, 16, 11, 6";
    let row = measure(fly, "rts", true).record.row;
    assert_eq!(row.status, Some(Status::Ok), "{row:?}");
    assert_eq!(
        (row.max_height, row.air_frames),
        (Some(36), Some(23)),
        "{row:?}"
    );
}

#[test]
fn a_speed_in_the_air_above_the_walk_s_is_no_dash() {
    let walk = "
        lda aloft
        beq .once
        jsr plain_walk
    .once:
        jmp plain_walk";
    let row = measure(PLAIN_JUMP, walk, false).record.row;
    assert_eq!((row.run_speed, row.moves), (Some(1.0), None));
}

#[test]
fn a_timer_that_decides_the_jump_is_listed_and_one_that_does_not_is_not() {
    let fly = "
        jsr takes_off
        beq .aloft
        set timer, 10
        set state, 0
    .aloft:
        inc state
        lda timer
        beq .fall
        dec timer
        wset speed, 0x300
    .fall:
        jmp fall";
    let model = measure(fly, PLAIN_WALK, true).model.unwrap();
    let counters: Vec<_> = model
        .variables
        .iter()
        .filter(|variable| variable.is_a_counter())
        .collect();
    assert_eq!(counters.len(), 1, "{counters:?}");
    assert_eq!(
        (
            counters[0].addresses.concat(),
            counters[0].positive.as_str()
        ),
        ("$0032".into(), "down")
    );
}

#[test]
fn a_jet_that_a_held_button_fires_after_the_apex_is_no_part_of_the_height() {
    let fly = "
        jsr takes_off
        beq .aloft
        wset speed, 0x500
        set timer, 20
    .aloft:
        lda pad
        bmi .held
        set timer, 0
    .held:
        lda timer
        beq .fall
        cmp #20
        bne .jet
        lda speed + 1
        bpl .fall
        lda speed
        cmp #0x40
        bne .fall
    .jet:
        dec timer
        wset speed, 0x240
    .fall:
        jmp fall";
    let record = measure(fly, PLAIN_WALK, true).record;
    assert_eq!(record.row.max_height, Some(47), "{record:?}");
    assert!(
        record
            .description
            .iter()
            .any(|line| line.contains("lifts the player again"))
    );
}
