; Between ticks the player's position and speed live only at p_homes, in the game's own encoding.
; A tick decodes them into the working bytes, encodes them again and wipes the working bytes.

load_player:
    ldx #working_end - working - 1
.byte:
    jsr find_home
    beq .store
    lda [pointer], y
.store:
    sta working, x
    dex
    bpl .byte
    lda p_coarse_y
    beq .speed
    lda pos_y
    jsr widen
    copy pos_y + 1, amount + 1
    ldx #4
.refine_y:
    asl y_sub
    rol pos_y
    rol pos_y + 1
    dex
    bne .refine_y
.speed:
    lda p_coarse_speed
    beq .sign
    lda speed
    jsr widen
    copy speed + 1, amount + 1
    ldx #4
.refine_speed:
    asl speed
    rol speed + 1
    dex
    bne .refine_speed
.sign:
    jsr flip_speed
    jsr find_uncurl
    wadd pos_y, pos_y, amount
    rts

store_player:
    wcopy shown_x, pos_x
    wcopy shown_y, pos_y
    jsr find_uncurl
    wsub pos_y, pos_y, amount
    jsr flip_speed
    ldx #4
.coarsen:
    lda p_coarse_y
    beq .speed
    lsr pos_y + 1
    ror pos_y
    ror y_sub
.speed:
    lda p_coarse_speed
    beq .next
    lsr speed + 1
    ror speed
.next:
    dex
    bne .coarsen
    ldx #working_end - working - 1
.byte:
    jsr find_home
    beq .wipe
    lda working, x
    sta [pointer], y
.wipe:
    tya
    sta working, x
    dex
    bpl .byte
    rts

; Points `pointer` and Y at the home of working byte X. Returns with A = 0 and Z set if it has none.
find_home:
    txa
    asl
    tay
    lda p_homes, y
    sta pointer
    lda p_homes + 1, y
    sta pointer + 1
    ldy #0
    ora pointer
    rts

flip_speed:
    lda p_speed_down
    beq .done
    wsub speed, zero, speed
.done:
    rts

; A game that curls stores the body's centre, which is `amount` higher while the body is upright.
find_uncurl:
    lda #0
    ldx jumping
    jne widen
    lda p_curl
    jmp widen
