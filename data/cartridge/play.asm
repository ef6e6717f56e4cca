; The game's main loop.

ATTRACT_FRAMES = 400
DEATH_FRAMES   = 60

play:
    jsr stop_video
    wset amount, MAP_COLUMNS
    wset pointer, p_map
    lda #0x20
    jsr load_nametable
    wcopy pointer, p_second_table
    lda #0x2c   ; differs from the first with either mirroring
    jsr load_nametable
    jsr spawn
    wset timer, ATTRACT_FRAMES
    lda attract
    bne .draw
    wcopy timer, p_entrance
.draw:
    jsr follow_player
    jsr begin_scene
    jsr draw_player
.frame:
    jsr wait_frame
    jsr skips_frame
    beq .frame
    jsr read_pad
    jsr run_attract_mode
    lda pressed
    and #BUTTON_START
    beq .no_start
    lda paused
    eor p_pauses
    sta paused
.no_start:
    lda paused
    bne .frame
    jsr run_entrance
    jsr update_player
    jsr update_actors
    wless shown_y, p_bottom
    bmi .draw

die:
    jsr begin_scene
    wset timer, DEATH_FRAMES
.wait:
    jsr wait_frame
    jsr count_down
    bcc .wait
    lda p_first_screen
    jmp go_to

spawn:
    ldx #level_end - level - 1
    lda #0
.clear:
    sta level, x
    dex
    bpl .clear
    wcopy pos_x, p_spawn_x
    wcopy pos_y, p_spawn_y
    wcopy enemy_x, p_enemy_x
    inc grounded
    inc jump_down   ; the press that left the last screen is not a jump
    jmp store_player

update_player:
    jsr load_player
    lda sink_left
    beq .move
    dec sink_left
.move:
    lda p_quirks
    beq .plain
    jsr apply_quirks
.plain:
    jsr walk
    jsr follow_slope
    jsr consider_jump
    jsr move_vertically
    jmp store_player

; Sets Z on one frame in p_skip.
skips_frame:
    lda p_skip
    beq .never
    inc skip_phase
    cmp skip_phase
    bne .done
    set skip_phase, 0
.done:
    rts
.never:
    lda #1
    rts

; Replaces the pad with a jump every 128 frames, until Start or the time ends the show.
run_attract_mode:
    lda attract
    beq .done
    jsr count_down
    bcs .leave
    lda pressed
    and #BUTTON_START
    bne .leave
    sta pressed
    lda timer
    and #0x60
    cmp #0x60
    lda pad
    and #BUTTON_START
    bcc .keep
    ora p_buttons
.keep:
    sta pad
.done:
    rts
.leave:
    lda screen
    jmp go_to

; Replaces the pad with p_entrance_pad until the entrance is over.
run_entrance:
    lda attract
    bne .done
    lda timer
    ora timer + 1
    beq .done
    woffset timer, timer, -1
    copy pad, p_entrance_pad
.done:
    rts

; Everything but the player.
begin_scene:
    jsr prepare_scroll
    jsr begin_sprites
    lda splits
    jeq draw_actors
    jsr draw_marker
    jmp draw_actors

follow_player:
    woffset scratch, shown_x, -128
    wcopy amount, p_camera_max_x
    jsr .confine
    wcopy camera_x, scratch
    wsub scratch, shown_y, p_camera_line
    wcopy amount, p_camera_max_y
    jsr .confine
    wcopy camera_y, scratch
    rts
; Keeps `scratch` between 0 and `amount`.
.confine:
    lda scratch + 1
    bpl .positive
    wset scratch, 0
.positive:
    wless scratch, amount
    bmi .done
    wcopy scratch, amount
.done:
    rts
