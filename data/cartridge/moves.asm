; A slide and a slope; see `Moves`.

; Down turns a jump into a slide. Clears Z if it does.
try_slide:
    lda p_slide_ticks
    beq .done
    lda pad
    and #BUTTON_DOWN
    beq .done
    set wish, 0
    lda slide_left
    bne .done
    copy slide_left, p_slide_ticks
.done:
    rts

; Clears Z while a slide sets the speed. Leaving the ground ends it.
slide:
    lda grounded
    bne .grounded
    sta slide_left
.grounded:
    lda slide_left
    beq .done
    dec slide_left
    wcopy x_speed, p_slide_speed
    lda facing
    beq .sliding
    wsub x_speed, zero, x_speed
.sliding:
    lda #1
.done:
    rts

; Left of its foot, the floor rises a pixel for each pixel. It is no tile, so it has tests of its own.
follow_slope:
    ldx #0
    wsub scratch, p_slope_foot, pos_x
    bmi .beyond
    ldx scratch
.beyond:
    txa
    ora slope_height
    beq .done
    stx slope_height
    jsr find_slope
    ora grounded
    beq .done
    wcopy pos_y, scratch
.done:
    rts

; Clears Z if the feet are at the slope's surface or under it. The surface is left in `scratch`.
find_slope:
    copy scratch, slope_height
    set scratch + 1, 0
    wsub scratch, p_floor_y, scratch
    wless pos_y, scratch
    bpl .under
    jmp find_nothing
.under:
    lda #1
    rts

; A jump from the slope leaves along its normal.
tilt_take_off:
    lda slope_height
    beq .done
    wcopy speed, p_slope_jump
    wadd x_speed, x_speed, p_slope_jump
.done:
    rts
