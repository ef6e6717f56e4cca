; Builds the page that the next vertical blank copies to OAM.

; Both are an odd number of slots, so each visits all 64.
SHUFFLE_START  = 4 * 7
SHUFFLE_STRIDE = 4 * 19

begin_sprites:
    ldy #0
.hide:
    lda #0xff
    sta [oam], y
    iny
    iny
    iny
    iny
    bne .hide
    lda p_shuffles
    beq .start
    lda oam_slot
    clc
    adc #SHUFFLE_START
.start:
    sta oam_slot
    rts

; Sprite 0, whose top row meets the status bar's last line.
draw_marker:
    ldy #0
    lda #BAR_HEIGHT - 2
    sta [oam], y
    iny
    lda p_marker_tile
    sta [oam], y
    iny
    lda #0x20   ; behind the background
    sta [oam], y
    iny
    lda #MARKER_X
    sta [oam], y
    rts

; Draws figure X with the middle of its feet at `draw_x`, `draw_y` in the world.
draw_in_world:
    wsub draw_x, draw_x, camera_x
    wsub draw_y, draw_y, camera_y
; The same, on the screen.
draw_figure:
    lda p_figures, x
    cmp #END_OF_FIGURE
    beq .done
    jsr draw_sprite
    inx
    inx
    inx
    inx
    bne draw_figure
.done:
    rts

; Draws the sprite at offset X of p_figures, whose x is in A, unless it is off screen or under the status bar.
draw_sprite:
    ldy draw_flip
    beq .place
    eor #0xff
    sec
    sbc #7
.place:
    jsr widen
    wadd probe_x, draw_x, amount
    bne .hidden
    lda p_figures + 1, x
    jsr widen
    wadd probe_y, draw_y, amount
    bne .hidden
    lda probe_y
    beq .hidden
    ldy splits
    beq .next_slot
    cmp #BAR_HEIGHT
    bcs .next_slot
.hidden:
    rts
.next_slot:
    lda #4
    ldy p_shuffles
    beq .advance
    lda #SHUFFLE_STRIDE
.advance:
    clc
    adc oam_slot
    sta oam_slot
    beq .next_slot
    tay
    dec probe_y   ; the PPU shows a sprite one line late
    lda probe_y
    sta [oam], y
    iny
    lda p_blanks
    beq .tile
    lda flicker_phase
    beq .chosen   ; tile 0 is clear
.tile:
    lda p_figures + 2, x
.chosen:
    sta [oam], y
    iny
    lda p_figures + 3, x
    ora draw_flip
    sta [oam], y
    iny
    lda probe_x
    sta [oam], y
    rts

; `amount` = the signed byte in A.
widen:
    sta amount
    asl
    lda #0
    adc #0xff
    eor #0xff
    sta amount + 1
    rts

draw_player:
    lda p_flicker
    beq .shown
    inc flicker_phase
    cmp flicker_phase
    bne .shown
    set flicker_phase, 0
    lda p_blanks
    bne .shown
    rts
.shown:
    wcopy draw_x, shown_x
    lda sink_left
    beq .lower
    lda p_sink
.lower:
    jsr widen
    wadd draw_y, shown_y, amount
    copy draw_flip, facing
    jsr choose_pose
    jsr draw_in_world
    set draw_flip, 0
    rts

; Returns the figure in X.
choose_pose:
    ldx p_leap
    lda jumping
    bne .done
    ldx p_crouch
    lda windup_left
    bne .done
    lda charge
    beq .upright
    lda pad
    and #BUTTON_DOWN
    bne .done
.upright:
    ldx p_walk
    lda stride
    and #8
    bne .done
    ldx p_stand
.done:
    rts
