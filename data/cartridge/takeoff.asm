; Decides when a jump starts, and which one.

consider_jump:
    jsr read_jump_button
    jsr try_jump
    lda wish
    beq .coyote
    dec wish
.coyote:
    lda coyote_left
    beq .done
    dec coyote_left
.done:
    rts

read_jump_button:
    ldy #0
    lda p_at_wall
    beq .anywhere
    wless shown_x, p_right_edge
    bmi .read
.anywhere:
    ldx #CHORDS - 1
.chord:
    lda p_buttons, x
    beq .next
    and pad
    cmp p_buttons, x
    bne .next
    ldy #1
.next:
    dex
    bpl .chord
.read:
    tya
    eor jump_down
    sty jump_down
    and jump_down
    sta jump_pressed
    beq .done
    ldx p_buffer
    inx
    stx wish
.done:
    rts

try_jump:
    lda p_motion
    cmp #MOTION_JETPACK
    beq .done
    cmp #MOTION_BOUNCE
    bne .by_button
    lda grounded
    bne jump_from_ground
    rts
.by_button:
    lda windup_left
    beq .ready
    dec windup_left
    beq jump_from_ground
    rts
.ready:
    lda grounded
    ora coyote_left
    jeq try_air_jump
    lda p_repeats
    and jump_down
    and grounded
    ora wish
    beq .done
    jsr try_slide
    bne .done
    copy windup_left, p_windup
    beq jump_from_ground
.done:
    rts

; The last tier that applies wins.
jump_from_ground:
    wcopy scratch, x_speed
    bpl .tiers
    wsub scratch, zero, scratch
.tiers:
    ldx #LAUNCH_SIZE * (LAUNCHES - 1)
.tier:
    jsr tier_applies
    bcs take_off
    txa
    sec
    sbc #LAUNCH_SIZE
    tax
    bne .tier

; Starts launch X.
take_off:
    stx launch
    wfetch speed, p_launches + LAUNCH_SPEED
    jsr tilt_take_off
    wcopy thrust, p_thrust
    copy boost_left, p_boost_ticks
    copy resting, p_press_rests
    set jumping, 1
    lda #0
    sta grounded
    sta climbing
    sta wish
    sta coyote_left
    sta charge
    sta age
    sta let_go
    sta halved
    sta hovered
    sta sink_left
    rts

; Sets the carry if launch X applies at the horizontal speed in `scratch`.
tier_applies:
    lda p_launches + LAUNCH_WHEN, x
    cmp #WHEN_MOVING
    beq .moving
    cmp #WHEN_RUNNING
    beq .running
    cmp #WHEN_CHARGED
    beq .charged
    clc
    rts
.moving:
    lda scratch
    cmp p_launches + LAUNCH_FROM, x
    lda scratch + 1
    sbc p_launches + LAUNCH_FROM + 1, x
    rts
.running:
    lda pad
    and #BUTTON_B
    cmp #BUTTON_B
    rts
.charged:
    lda charge
    cmp p_charge_ticks
    rts

try_air_jump:
    lda jump_pressed
    beq .done
    lda air_jumps
    cmp p_air_jumps
    bcs .done
    ; A press that the buffer will honour doesn't spend an air jump.
    jsr lands_within_buffer
    bne .done
    lda p_air_jumps
    cmp #UNLIMITED
    beq .jump
    inc air_jumps
.jump:
    ldx #LAUNCH_SIZE
    jmp take_off
.done:
    rts

; Plays the next p_buffer ticks of the flight and takes them back. Clears Z if they land.
lands_within_buffer:
    copy count, p_buffer
    beq .done
    ldx #flight_end - flight - 1
.save:
    lda flight, x
    sta saved_flight, x
    dex
    bpl .save
.tick:
    jsr fly
    ldy grounded
    bne .undo
    dec count
    bne .tick
.undo:
    ldx #flight_end - flight - 1
.restore:
    lda saved_flight, x
    sta flight, x
    dex
    bpl .restore
    tya
.done:
    rts
