//! Games with no jump, in which something looks like one.

use super::*;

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

#[test]
fn a_game_without_a_jump_says_how_far_the_search_got() {
    let detail = measure("rts", PLAIN_WALK, true).record.row.detail.unwrap();
    assert!(detail.contains("seconds of random play"), "{detail}");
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
