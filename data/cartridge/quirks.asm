; Look-alikes of mechanics. Each changes the pad or the speed before a tick; see `Quirks`.

THICK_AIR_DISTANCE = 32
THICK_AIR_AGE      = 4

apply_quirks:
    jsr dash
    jsr break_into_run
    jsr auto_run
    jsr flip_gravity
    jsr spend_air_jump
    jsr thicken_air
    lda knocked
    beq .done
    wcopy speed, p_knock
    set grounded, 0
    sta knocked
.done:
    rts

dash:
    lda p_dash_ticks
    beq .done
    lda pad
    and #BUTTON_B
    bne .down
    sta gait_ticks
    rts
.down:
    lda gait_ticks
    cmp p_dash_ticks
    bcs let_go_of_b
    inc gait_ticks
.done:
    rts

let_go_of_b:
    lda pad
    and #0xff - BUTTON_B
    sta pad
    rts

break_into_run:
    lda p_runs_after
    beq .done
    jsr let_go_of_b
    and #BUTTON_LEFT | BUTTON_RIGHT
    bne .walking
    sta gait_ticks
    rts
.walking:
    lda gait_ticks
    cmp p_runs_after
    bcs .run
    inc gait_ticks
.done:
    rts
.run:
    lda pad
    ora #BUTTON_B
    sta pad
    rts

auto_run:
    lda p_auto_runs
    beq .done
    lda pad
    and #0xff - BUTTON_LEFT
    ora #BUTTON_RIGHT
    sta pad
.done:
    rts

; Adds twice what gravity is about to take.
flip_gravity:
    lda p_flips
    beq .done
    lda pad
    and #BUTTON_B
    beq .done
    wadd speed, speed, p_launches + LAUNCH_GRAVITY
    wadd speed, speed, p_launches + LAUNCH_GRAVITY
.done:
    rts

; Makes a button that is down look newly pressed.
spend_air_jump:
    lda p_held_air_jump
    and jumping
    beq .done
    set jump_down, 0
.done:
    rts

thicken_air:
    lda p_thick_air
    and jumping
    beq .done
    lda age
    cmp #THICK_AIR_AGE
    bne .done
    woffset scratch, pos_x, THICK_AIR_DISTANCE
    wless scratch, p_spawn_x
    bpl .done
    jmp halve_speed
.done:
    rts
