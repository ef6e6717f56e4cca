; What every recipe's game shares: power-on, the picture and the pad. The recipe supplies `play` and `NMI_READS_PAD`.

#bankdef prg
{
    #addr 0xc000
    #outp 0
}

frames = 0x00
ticks = 0x01
; The buttons as last read, and as this tick sees them. A is the top bit.
port = 0x02
pad = 0x03
; Sprite memory is whole, so the NMI may show it.
ready = 0x04
; Pixels by which the screen has risen.
scrolled = 0x05
left = 0x06
beat = 0x07
noise = 0x08
; The hero's place in a table of constants.
row = 0x09
; For the actor whose turn it is: its button, its first sprite and the address of its record.
held = 0x0a
sprite = 0x0b
actor = 0x0c
; Pixels by which the screen has moved right.
panned = 0x0e
; Scratch: two bytes, and two for `draw`.
delta = 0x10
pen_y = 0x12
pen_x = 0x13
; For a walk that speeds up: the fraction of `left`, and two bytes of speed.
left_fraction = 0x20
pace = 0x21
; Six bytes that only decoys write, and nothing reads.
shadow = 0x23

reset:
    sei
    ldx #0xff
    txs
    set 0x4017, 0x40
    inx
.clear:
    lda #0
    sta 0x000, x
    sta 0x300, x
    sta 0x400, x
    lda #0xff
    sta 0x200, x
    inx
    bne .clear
    ; The PPU ignores writes until its second vertical blank.
    ldx #3
.warm_up:
    bit 0x2002
    bpl .warm_up
    dex
    bne .warm_up

    set 0x2006, 0x3f
    stx 0x2006
.palette:
    txa
    and #3
    tay
    lda colours, y
    sta 0x2007
    inx
    cpx #32
    bne .palette

    ; Sky with a few stars on both screens, and then six rows of floor on the lower.
    set 0x2006, 0x24
    set 0x2006, 0
    ldy #8
    ldx #0
.sky:
    lda #0
    cpx #77
    bne .plain
    lda #2
.plain:
    sta 0x2007
    inx
    bne .sky
    dey
    bne .sky
    set 0x2006, 0x23
    stx 0x2006
    ldx #192
    lda #1
.floor:
    sta 0x2007
    dex
    bne .floor

    set 0x2000, 0x80
    jmp play

colours: #d 0x0f162730

nmi:
    pha
    lda ready
    beq .late
    set 0x2003, 0
    sta ready
    set 0x4014, 2
    copy 0x2005, panned
    lda #0
    sec
    sbc scrolled
    beq .level
    ; From the foot of the screen above: 240 less the rise.
    sbc #15
    sta 0x2005
    lda #0x82
    bne .show
.level:
    sta 0x2005
    lda #0x80
.show:
    sta 0x2000
    set 0x2001, 0x1e
.late:
    lda #NMI_READS_PAD
    beq .done
    jsr read_pad
.done:
    inc frames
    pla
irq:
    rti

read_pad:
    set 0x4016, 1
    sta port
    set 0x4016, 0
.bit:
    lda 0x4016
    lsr
    rol port
    bcc .bit
    rts

next_frame:
    set ready, 1
    lda frames
.wait:
    cmp frames
    beq .wait
    rts

; Copies A sprites from `poses` + X to sprite memory + Y, at the pen. A y of 0x80 hides one.
draw:
    sta delta
.sprite:
    lda poses, x
    cmp #0x80
    beq .hide
    clc
    adc pen_y
    bne .place
.hide:
    lda #0xff
.place:
    sta 0x200, y
    lda poses + 1, x
    sta 0x201, y
    lda poses + 2, x
    sta 0x202, y
    lda poses + 3, x
    clc
    adc pen_x
    sta 0x203, y
    inx
    inx
    inx
    inx
    iny
    iny
    iny
    iny
    dec delta
    bne .sprite
    ; Otherwise the pen would keep a copy of y.
    set pen_y, 0
    rts
