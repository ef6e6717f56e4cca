; The screens before play. One loop runs them all from p_screens.

; Leaves for exit A, from any depth of calls.
go_to:
    ldx #0xff
    txs
    ldx #0
    cmp #PLAY
    beq .play
    inx
    cmp #ATTRACT
    bne show_screen
.play:
    stx attract
    jmp play

show_screen:
    sta screen
    jsr stop_video
    ldx screen
    lda p_screens + SCREEN_PAGE, x
    sta pointer + 1
    wfetch timer, p_screens + SCREEN_FRAMES
    lda #0
    sta pointer
    sta choice
    sta confirmed
    lda p_screens + SCREEN_CURSOR_X, x
    sta cursor_x
    lda p_screens + SCREEN_CURSOR_Y, x
    sta cursor_y
    wset amount, 32
    lda #0x20
    jsr load_nametable
.frame:
    jsr begin_sprites
    jsr draw_cursor
    jsr wait_frame
    jsr read_pad
    ldx screen
    jsr count_down
    bcc .in_time
    lda p_screens + SCREEN_ON_TIME, x
    jmp go_to
.in_time:
    jsr move_cursor
    jsr confirm
    jmp .frame

; Counts `timer` down, and sets the carry on the frame that it runs out.
count_down:
    lda timer
    ora timer + 1
    beq .not_now
    woffset timer, timer, -1
    ora timer
    bne .not_now
    sec
    rts
.not_now:
    clc
    rts

confirm:
    lda pressed
    and p_screens + SCREEN_CONFIRM, x
    beq .stay
    inc confirmed
    lda confirmed
    cmp p_screens + SCREEN_PRESSES, x
    bcc .stay
    lda p_screens + SCREEN_GOAL, x
    cmp #ANY
    beq .goal
    cmp choice
    beq .goal
    lda p_screens + SCREEN_ON_OTHER, x
    cmp #STAY
    jne go_to
    dec confirmed
.stay:
    rts
.goal:
    lda p_screens + SCREEN_ON_GOAL, x
    jmp go_to

move_cursor:
    lda p_screens + SCREEN_CURSOR_X, x
    sta probe_x
    lda p_screens + SCREEN_CURSOR_Y, x
    sta probe_y
    ldy choice
    beq .placed
.space:
    lda p_screens + SCREEN_SPACING_X, x
    clc
    adc probe_x
    sta probe_x
    lda p_screens + SCREEN_SPACING_Y, x
    clc
    adc probe_y
    sta probe_y
    dey
    bne .space
.placed:
    lda p_screens + SCREEN_WALKS, x
    beq .arrived
    lda cursor_x
    cmp probe_x
    beq .arrived
    ; A walker hears no button between two nodes.
    inc cursor_x
    bcc .walking
    dec cursor_x
    dec cursor_x
.walking:
    set pressed, 0
    rts
.arrived:
    copy cursor_x, probe_x
    copy cursor_y, probe_y
    lda pressed
    and p_screens + SCREEN_BACKWARD, x
    beq .forward
    lda choice
    beq .done
    dec choice
    rts
.forward:
    lda pressed
    and p_screens + SCREEN_FORWARD, x
    beq .done
    ldy choice
    iny
    tya
    cmp p_screens + SCREEN_CHOICES, x
    bcs .done
    sty choice
.done:
    rts

draw_cursor:
    ldy screen
    lda p_screens + SCREEN_CHOICES, y
    beq .done
    copy draw_x, cursor_x
    copy draw_y, cursor_y
    set draw_x + 1, 0
    sta draw_y + 1
    ldx p_arrow
    lda p_screens + SCREEN_WALKS, y
    jeq draw_figure
    ldx p_stand
    jmp draw_figure
.done:
    rts
