; Things that move and are not the player: a decoy that hops, a shot that rises and an enemy.

DECOY_SPEED   = 0x0340
DECOY_GRAVITY = 0x0030
DECOY_REST    = 19
SHOT_SPEED    = 3
SHOT_LIFE     = 40
ENEMY_REACH   = 12

update_actors:
    jsr update_decoy
    jsr update_shot
    lda p_enemy
    jne update_enemy
    rts

update_decoy:
    lda decoy_rest
    beq .hop
    dec decoy_rest
    rts
.hop:
    woffset decoy_speed, decoy_speed, -DECOY_GRAVITY
    wadd decoy_height, decoy_height, decoy_speed
    bpl .done
    wset decoy_height, 0
    wset decoy_speed, DECOY_SPEED
    set decoy_rest, DECOY_REST
.done:
    rts

update_shot:
    lda shot_life
    beq .fire
    dec shot_life
    woffset shot_y, shot_y, -SHOT_SPEED
    rts
.fire:
    lda pressed
    and #BUTTON_B
    beq .done
    lda p_shoots
    beq .done
    set shot_life, SHOT_LIFE
    wcopy shot_x, shown_x
    woffset shot_y, shown_y, -PLAYER_HEIGHT
.done:
    rts

; It drifts left along the floor, one pixel a tick.
update_enemy:
    woffset enemy_x, enemy_x, -1
    wsub scratch, enemy_x, shown_x
    woffset scratch, scratch, ENEMY_REACH
    bne .missed
    lda scratch
    cmp #2 * ENEMY_REACH + 1
    bcs .missed
    wsub scratch, p_floor_y, shown_y
    bne .missed
    lda scratch
    cmp p_enemy_height
    bcs .missed
    lda p_knock + 1
    jeq die
    sta knocked
.missed:
    rts

draw_actors:
    lda p_decoy
    beq .enemy
    wcopy draw_x, p_decoy_x
    lda decoy_height + 1
    jsr widen
    wsub draw_y, p_floor_y, amount
    ldx p_decoy_figure
    jsr draw_in_world
.enemy:
    lda p_enemy
    beq .shot
    wcopy draw_x, enemy_x
    wcopy draw_y, p_floor_y
    ldx p_enemy_figure
    jsr draw_in_world
.shot:
    lda shot_life
    beq .done
    wcopy draw_x, shot_x
    wcopy draw_y, shot_y
    ldx p_shot_figure
    jmp draw_in_world
.done:
    rts
