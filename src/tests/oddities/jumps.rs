//! Standing jumps with an unusual rule.

use super::*;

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

#[test]
fn a_jump_that_a_release_leaves_hanging_is_found_by_holding() {
    // All of it runs only while A is down: 30 ticks up, and 30 down.
    let fly = "
        lda pad
        and #A
        beq .done
        jsr takes_off
        lda aloft
        beq .done
        wset speed, 0x200
        inc timer
        lda timer
        cmp #31
        bcc .move
        wset speed, -0x200
    .move:
        jsr move
        lda aloft
        bne .done
        sta timer
    .done:
        rts";
    let record = measure(fly, PLAIN_WALK, true).record;
    assert_eq!(record.row.max_height, Some(60), "{record:?}");
}

#[test]
fn a_model_of_the_first_jump_says_so_where_the_landing_keeps_its_fraction() {
    let fly = "
        jsr takes_off
        beq .aloft
        wset speed, 0x4fa
    .aloft:
        lda aloft
        beq .done
        woffset speed, speed, -0x43
        wadd height, height, speed
        lda height + 1
        bpl .done
        set height + 1, 0
        sta aloft
    .done:
        rts";
    let text = measure(fly, PLAIN_WALK, true).record.description.join(" ");
    assert!(text.contains("by the jump before it."), "{text}");
    assert!(text.contains("Only the first jump from"), "{text}");
}
