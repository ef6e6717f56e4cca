; A room with a wall at each end, and one stretch of floor that may be special. A test sets one flag of each kind.

NMI_READS_PAD = 0
FLOOR = 175
LEFT_WALL = 24
RIGHT_WALL = 224
STRETCH = 144
STRETCH_END = 192

pos_x = 0x20
pos_y = 0x22
vel_x = 0x24
vel_y = 0x26
wanted = 0x28
rate = 0x2a
charge = 0x2c
enemy = 0x2e
was = 0x30
aloft = 0x31
special = 0x32
at_wall = 0x33
floor = 0x34
health = 0x35
stunned = 0x36
depth = 0x37

play:
    wset pos_x, 90 * 256
    wset pos_y, FLOOR * 256
    wset enemy, STRETCH * 256
    set health, 99
.tick:
    jsr next_frame
    jsr read_pad
    copy was, pad
    copy pad, port
    set special, 0
    set floor, FLOOR
    lda pos_x + 1
    cmp #STRETCH
    bcc .plain
    cmp #STRETCH_END
    bcs .plain
    inc special
    set floor, FLOOR - 6 * STEP
.plain:
    jsr stroll
    jsr steer
    jsr walk
    jsr press
    jsr fly
    jsr stomp
    copy pen_x, pos_x + 1
    copy pen_y, pos_y + 1
    lda #4
    ldx #0
    ldy #0
    jsr draw
    lda #ENEMY
    jeq .tick
    copy pen_x, enemy + 1
    set pen_y, FLOOR + 8
    lda #2
    jsr draw
    jmp .tick

; On the right the floor is a street seen aslant, on which Up and Down walk into the picture and out of it.
stroll:
    lda #STREET
    beq .off
    lda pos_x + 1
    cmp #STRETCH - 16
    bcc .off
    lda aloft
    bne .floor
    lda pad
    and #8
    beq .not_up
    lda depth
    cmp #48
    bcs .not_up
    inc depth
.not_up:
    lda pad
    and #4
    beq .stand
    lda depth
    beq .stand
    dec depth
.stand:
    lda #FLOOR
    sec
    sbc depth
    sta pos_y + 1
.floor:
    lda #FLOOR
    sec
    sbc depth
    sta floor
    rts
.off:
    set depth, 0
    rts

steer:
    lda aloft
    and #LEAP
    beq .free
    rts
.free:
    wset wanted, 0
    wset rate, 0x20
    lda special
    and #ICE
    beq .firm
    wset rate, 6
.firm:
    lda pad
    lsr
    bcc .not_right
    wset wanted, 0x180
.not_right:
    lda pad
    and #2
    beq .not_left
    wset wanted, -0x180
.not_left:
    wless wanted, vel_x
    bmi .slower
    wadd vel_x, vel_x, rate
    wless wanted, vel_x
    bmi .reached
    rts
.slower:
    wsub vel_x, vel_x, rate
    wless vel_x, wanted
    bmi .reached
    rts
.reached:
    wcopy vel_x, wanted
    rts

walk:
    wadd pos_x, pos_x, vel_x
    lda special
    and #BELT
    beq .walls
    lda aloft
    bne .walls
    woffset pos_x, pos_x, -0x60
.walls:
    set at_wall, 0
    ldx #LEFT_WALL
    lda pos_x + 1
    cmp #LEFT_WALL
    bcc .blocked
    ldx #RIGHT_WALL - 1
    cmp #RIGHT_WALL
    bcs .blocked
    rts
.blocked:
    stx pos_x + 1
    lda #0
    cpx #LEFT_WALL
    beq .flush
    lda #0xff
.flush:
    sta pos_x
    wset vel_x, 0
    inc at_wall
    rts

press:
    lda aloft
    bne .done
    lda #CHARGED
    bne charging
    lda was
    bmi .done
    lda pad
    bpl .done
    wset vel_y, -0x480
    inc aloft
    lda pad
    and #0x40 * BOOST
    beq .unboosted
    wset vel_y, -0x580
.unboosted:
    lda #LEAP
    beq .done
    wset vel_x, 0x100
.done:
    rts

; The button adds to the take-off until that is full, and letting go jumps.
charging:
    lda pad
    bpl .up
    lda charge + 1
    cmp #3
    beq .done
    woffset charge, charge, 0x20
    rts
.up:
    lda was
    bpl .done
    wset vel_y, -0x200
    wsub vel_y, vel_y, charge
    wset charge, 0
    inc aloft
.done:
    rts

fly:
    lda aloft
    bne .move
    lda pos_y + 1
    cmp floor
    bcs .land
    inc aloft
.move:
    wadd pos_y, pos_y, vel_y
    woffset vel_y, vel_y, 0x40
    lda vel_y + 1
    bmi .done
    lda at_wall
    and #WALL_SLIDE
    beq .free
    wset vel_y, 0xc0
.free:
    lda pos_y + 1
    cmp floor
    bcs .land
.done:
    rts
.land:
    copy pos_y + 1, floor
    set pos_y, 0
    sta aloft
    wset vel_y, 0
    lda special
    and #SPIKES
    beq .done
    dec health
    wset vel_y, -0x300
    inc aloft
    rts

; It paces the stretch, throws back a player who walks into it, and stands still for as long as it is bounced on.
stomp:
    lda #ENEMY
    beq .done
    lda stunned
    beq .pace
    dec stunned
    jmp .touch
.pace:
    woffset enemy, enemy, 0x50
    lda enemy + 1
    cmp #STRETCH_END + 16
    bcc .touch
    set enemy + 1, STRETCH - 16
.touch:
    lda vel_y + 1
    bmi .done
    lda pos_y + 1
    cmp #FLOOR - 8
    bcc .done
    lda pos_x + 1
    sec
    sbc enemy + 1
    clc
    adc #12
    cmp #24
    bcs .done
    lda aloft
    beq .from_the_side
    wset vel_y, -0x340
    set stunned, 60
    rts
.from_the_side:
    wset vel_y, -0x2c0
    wset vel_x, -0x100
    inc aloft
.done:
    rts

poses:
    #d8 0, 4, 0, 0, 0, 5, 0, 8, 8, 6, 0, 0, 8, 7, 0, 8
    #d8 0, 12, 1, 0, 0, 13, 1, 8
