; Looks the room up in p_map.

; Adds the traits of the tile at `probe_x`, `probe_y` to `traits`, and returns them in A. Keeps X.
probe:
    lda probe_y + 1
    cmp #2
    bcs .outside
    lsr
    lda probe_y
    ror
    lsr
    lsr
    lsr
    lsr
    ora #p_map >> 8
    sta pointer + 1
    lda probe_y
    asl
    asl
    asl
    and #0b11000000
    sta pointer
    lda probe_x + 1
    lsr
    lda probe_x
    ror
    lsr
    lsr
    tay
    lda [pointer], y
    tay
    lda p_traits, y
    ora traits
    sta traits
.outside:
    lda traits
    rts

; The traits across the player's width on row `probe_y`.
probe_row:
    set traits, 0
    wcopy probe_x, pos_x
    jsr probe
    wsub probe_x, pos_x, p_half_width
    jsr probe
    wadd probe_x, pos_x, p_half_width
    woffset probe_x, probe_x, -1
    jmp probe

; Each of these clears Z if it finds what it is named for.

find_floor:
    lda slope_height
    jne find_slope
    lda pos_y
    and #7
    bne find_nothing
    wcopy probe_y, pos_y
    jsr probe_row
    and #TRAIT_FLOOR
    rts

find_ceiling:
    lda pos_y
    and #7
    bne find_nothing
    lda p_ceiling
    cmp #CEILING_IGNORE
    beq find_nothing
    woffset probe_y, pos_y, -PLAYER_HEIGHT - 1
    jsr probe_row
    and #TRAIT_SOLID
    rts

find_nothing:
    lda #0
    rts

; In column `probe_x`.
find_wall:
    set traits, 0
    woffset probe_y, pos_y, -1
    jsr probe
    woffset probe_y, pos_y, -PLAYER_HEIGHT / 2
    jsr probe
    woffset probe_y, pos_y, -PLAYER_HEIGHT
    jsr probe
    and #TRAIT_SOLID
    rts

find_ladder:
    set traits, 0
    wcopy probe_x, pos_x
    woffset probe_y, pos_y, -1
    jsr probe
    and #TRAIT_LADDER
    rts
