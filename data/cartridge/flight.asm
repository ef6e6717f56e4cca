; Vertical motion. A tick in the air applies the release rule, then the boost, then gravity and the move.

SINK_TICKS = 4

move_vertically:
    jsr try_climbing
    jne climb
    lda grounded
    beq fly
    lda p_motion
    cmp #MOTION_FLAP
    beq .done   ; a flapper hangs still until the first press
    cmp #MOTION_JETPACK
    bne .standing
    lda jump_down
    bne .lift
.standing:
    wless zero, speed
    bmi .lift
    wset speed, 0
    jsr find_floor
    bne .done
    sta grounded
    copy coyote_left, p_coyote
.done:
    rts
.lift:
    set grounded, 0

fly:
    lda resting
    beq .moving
    dec resting
    rts
.moving:
    jsr apply_rule
    inc age
    bne .done
    dec age
.done:
    rts

apply_rule:
    lda p_step_count
    jne follow_steps
    jsr read_hold
    jsr apply_release
    jsr apply_boost
    jsr apply_jetpack
    jsr hover
    bcs .done
    lda p_gravity_first
    beq .move_first
    jsr apply_gravity
    jmp move
.move_first:
    jsr move
    lda grounded
    jeq apply_gravity
.done:
    rts

; A table has no speed variable, so the speed is 0 between ticks.
follow_steps:
    wcopy speed, p_lowest_speed
    lda jumping
    beq .move
    ldx age
    cpx p_step_count
    bcs .move
    set speed, 0
    lda p_steps, x
    sta speed + 1
.move:
    jsr move
    wset speed, 0
    rts

; Decides whether the rule treats the button as held. It never does in a fall or a bounce.
read_hold:
    lda p_motion
    cmp #MOTION_BOUNCE
    beq .released
    lda jumping
    beq .released
    lda age
    cmp p_min_hold
    bcc .held
    lda let_go
    bne .released
    lda jump_down
    beq .released
.held:
    set held, 1
    rts
.released:
    copy let_go, p_final_release
    set held, 0
    sta boost_left
    rts

apply_release:
    lda held
    bne .done
    lda jumping
    beq .done
    wless p_release_above, speed
    bpl .done
    lda p_release
    cmp #RELEASE_HALVE
    beq .halve
    cmp #RELEASE_SET
    bne .done
    wcopy speed, p_release_to
.done:
    rts
.halve:
    lda halved
    bne .done
    inc halved

halve_speed:
    lda speed + 1
    asl
    ror speed + 1
    ror speed
    rts

apply_boost:
    lda boost_left
    beq .done
    dec boost_left
    lda p_sustains
    beq .thrust
    ldx launch
    wfetch speed, p_launches + LAUNCH_SPEED
.done:
    rts
.thrust:
    wadd speed, speed, thrust
    wsub thrust, thrust, p_thrust_fade
    bpl .done
    set boost_left, 0
    rts

apply_jetpack:
    lda p_motion
    cmp #MOTION_JETPACK
    bne .done
    lda jump_down
    beq .done
    wadd speed, speed, p_thrust
    wless speed, p_launches + LAUNCH_SPEED
    bmi .done
    wcopy speed, p_launches + LAUNCH_SPEED
.done:
    rts

; Sets the carry if the player hangs in the air for this tick.
hover:
    lda held
    beq .no
    wless zero, speed
    bmi .no
    lda hovered
    cmp p_hover_ticks
    bcs .no
    inc hovered
    wset speed, 0
    sec
    rts
.no:
    clc
    rts

apply_gravity:
    jsr choose_gravity
    clc
    adc launch
    tax
    wfetch amount, p_launches + LAUNCH_GRAVITY
    wsub speed, speed, amount
    wless speed, p_lowest_speed
    bpl .done
    wcopy speed, p_lowest_speed
.done:
    rts

; Returns the offset of the gravity within its launch.
choose_gravity:
    wless zero, speed
    bmi .rising
    lda held
    beq .falling_released
    lda #4
    rts
.falling_released:
    lda #6
    rts
.rising:
    lda held
    beq .rising_released
    wless p_weak_above, speed
    bpl .rising_released
    lda p_weak_ticks
    beq .rising_held
    lda age
    cmp p_weak_ticks
    bcs .rising_released
.rising_held:
    lda #0
    rts
.rising_released:
    lda #2
    rts

; Moves by `speed`, one pixel at a time so that no speed passes through a floor.
move:
    wadd amount, speed, p_round_bias
    lda p_rounds
    beq .fraction
    set amount, 0
.fraction:
    lda y_sub
    sec
    sbc amount
    sta y_sub
    lda #0
    sbc amount + 1
    tax   ; pixels downward
    bmi .rise
    bne .fall
    wless zero, speed
    bmi .done
.fall:
    jsr find_floor
    bne land
    txa
    beq .done
    woffset pos_y, pos_y, 1
    dex
    bpl .fall
.rise:
    jsr find_ceiling
    bne bump
    woffset pos_y, pos_y, -1
    inx
    bne .rise
.done:
    rts

land:
    wset speed, 0
    sta jumping
    sta launch
    sta air_jumps
    ldx p_keeps_sub
    bne .stand
    sta y_sub
.stand:
    set grounded, 1
    set sink_left, SINK_TICKS
    rts

bump:
    set y_sub, 0
    lda p_ceiling
    cmp #CEILING_KEEP
    beq .done
    set boost_left, 0
    lda p_ceiling
    cmp #CEILING_HALVE
    jeq halve_speed
    wset speed, 0
    lda p_step_count
    beq .done
    lsr
    sta age   ; on to the falling half of the table
    dec age
.done:
    rts

; Clears Z if the pad moves the player up and down: on a ladder, or seen from above.
try_climbing:
    lda p_motion
    cmp #MOTION_TOP_DOWN
    beq .grip
    lda pad
    and #BUTTON_UP | BUTTON_DOWN
    ora climbing
    beq .done
    jsr find_ladder
    beq .store
.grip:
    lda #1
.store:
    sta climbing
.done:
    rts

climb:
    wset speed, 0
    sta jumping
    set grounded, 1
    lda pad
    and #BUTTON_UP
    beq .down
    wcopy speed, p_climb_speed
    jmp .move
.down:
    lda pad
    and #BUTTON_DOWN
    beq .done
    wsub speed, zero, p_climb_speed
.move:
    jsr move
    wset speed, 0
.done:
    rts
