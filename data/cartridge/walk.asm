; Horizontal motion.

left_edge: #d16 le(12`16)

walk:
    jsr steer
    ; Whole pixels go one at a time, so that the player stops flush with a wall.
    lda x_sub
    clc
    adc x_speed
    sta x_sub
    lda x_speed + 1
    adc #0
    tax
    bmi .left
    bne .right
    lda x_speed
    ora x_speed + 1
    bne .done
    sta stride
.done:
    rts
.right:
    wless pos_x, p_right_edge
    bpl .stop
    wadd probe_x, pos_x, p_half_width
    jsr find_wall
    bne .stop
    woffset pos_x, pos_x, 1
    inc stride
    dex
    bne .right
    rts
.stop:
    wset x_speed, 0
    sta x_sub
    rts
.left:
    wless left_edge, pos_x
    bpl .stop
    wsub probe_x, pos_x, p_half_width
    woffset probe_x, probe_x, -1
    jsr find_wall
    bne .stop
    woffset pos_x, pos_x, -1
    inc stride
    inx
    bne .left
    rts

; Moves the speed toward the one that the pad asks for.
steer:
    jsr slide
    beq .steered
    rts
.steered:
    ldx #0
    lda grounded
    bne .gait
    ldx #GAIT_SIZE
.gait:
    wset scratch, 0
    wfetch amount, p_gaits + GAIT_BRAKING
    jsr crouch
    bne approach
    lda pad
    and #BUTTON_LEFT | BUTTON_RIGHT
    beq approach
    wfetch amount, p_gaits + GAIT_ACCELERATION
    lda pad
    and #BUTTON_B
    beq .top_speed
    inx
    inx
.top_speed:
    wfetch scratch, p_gaits + GAIT_WALK
    ora scratch
    beq approach
    set facing, 0
    lda pad
    bmi approach
    set facing, 0x40
    wsub scratch, zero, scratch

; Moves `x_speed` toward `scratch` by at most `amount`.
approach:
    wless x_speed, scratch
    bmi .up
    wsub x_speed, x_speed, amount
    wless x_speed, scratch
    bmi .arrive
    rts
.up:
    wadd x_speed, x_speed, amount
    wless x_speed, scratch
    bmi .done
.arrive:
    wcopy x_speed, scratch
.done:
    rts

; Down charges a jump, in a game that has one. A full charge lasts until a step. Clears Z while crouching.
crouch:
    lda p_charge_ticks
    beq .done
    lda grounded
    beq .done
    lda pad
    and #BUTTON_DOWN
    beq .standing
    lda charge
    cmp p_charge_ticks
    bcs .full
    inc charge
.full:
    lda #1
    rts
.standing:
    lda pad
    and #BUTTON_LEFT | BUTTON_RIGHT
    bne .lose
    lda charge
    cmp p_charge_ticks
    beq .done
.lose:
    set charge, 0
.done:
    rts
