//! Walks, runs and ceilings that are easy to misread.

use super::*;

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
fn the_byte_that_extends_a_speed_s_sign_is_not_the_speed() {
    // `leftward` is the speed in sixteenths, and `state` is $FF or 0 by its sign.
    let walk = "
        ldx #0
        lda pad
        and #RIGHT
        beq .left
        ldx #0x18
    .left:
        lda pad
        and #LEFT
        beq .approach
        ldx #-0x18
    .approach:
        stx timer
        lda leftward
        sec
        sbc timer
        beq .extend
        bpl .less
        inc leftward
        bne .extend
        beq .extend
    .less:
        dec leftward
    .extend:
        lda leftward
        sta scratch
        asl
        lda #0
        adc #0xff
        eor #0xff
        sta state
        sta scratch + 1
        ldx #4
    .shift:
        asl scratch
        rol scratch + 1
        dex
        bne .shift
        wadd across, across, scratch
        rts";
    let measurement = measure(PLAIN_JUMP, walk, false);
    assert_eq!(measurement.record.row.run_speed, Some(1.5));
    let variables = &measurement.model.as_ref().unwrap().variables;
    let speed = variables.iter().find(|it| it.name == "x_speed").unwrap();
    assert_eq!(speed.addresses, ["$0028"]);
    // The speed gains one unit a tick, up to a number for each heading that is only compared with it.
    let top = measurement.model.as_ref().unwrap().constant("run_speed");
    assert_eq!(top.map(|top| (top.value, top.copies.len())), Some((1.5, 1)));
}

#[test]
fn scenery_that_drifts_by_itself_is_no_distance_that_was_searched() {
    let walk = "inc panned\njmp plain_walk";
    let record = measure(PLAIN_JUMP, walk, false).record;
    let text = record.description.join(" ");
    assert!(text.contains("Not found near the start:"), "{text}");
}

#[test]
fn a_speed_and_a_flag_that_each_tick_works_out_afresh_are_found_and_their_copies_are_not() {
    // `leftward` is the speed to either side, and `rightward` a copy that nothing reads.
    let walk = "
        wset leftward, 0
        lda pad
        and #LEFT
        beq .right
        wset leftward, -0x180
    .right:
        lda pad
        and #RIGHT
        beq .move
        wset leftward, 0x180
    .move:
        wcopy rightward, leftward
        wadd across, across, leftward
        rts";
    // `state` is 1 on the floor, and `timer` is its copy.
    let fly = "
        ldx #0
        lda height
        ora height + 1
        bne .off
        inx
    .off:
        stx state
        stx timer
        lda state
        beq .fall
        lda pressed
        and #A
        beq .fall
        sta aloft
        wset speed, 0x500
    .fall:
        jmp fall";
    let model = measure(fly, walk, false).model.unwrap();
    let addresses = |name: &str| {
        let variable = model.variables.iter().find(|it| it.name == name);
        variable.map(|it| it.addresses.join(" "))
    };
    assert_eq!(
        ["x_speed", "jump_state"].map(addresses),
        [Some("$0029 $0028".into()), Some("$0033".into())]
    );
}
