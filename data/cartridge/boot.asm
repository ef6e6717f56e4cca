; Power-on, the cartridge boards and the controller.

zero: #d16 0

reset:
    sei
    ldx #0xff
    txs
    set APU_FRAME, 0x40
    lda #0
    sta PPU_CONTROL
    sta PPU_MASK
    sta DMC_CONTROL
    tax
.clear:
    sta 0x000, x
    sta 0x100, x
    sta 0x200, x
    sta 0x300, x
    sta 0x400, x
    sta 0x500, x
    sta 0x600, x
    sta 0x700, x
    inx
    bne .clear
    ; The PPU ignores writes until its second vertical blank.
    bit PPU_STATUS
    ldx #2
.warm_up:
    bit PPU_STATUS
    bpl .warm_up
    dex
    bne .warm_up
    jsr start_board
    jsr load_palette
    copy oam + 1, p_oam_page
    cli
    lda p_first_screen
    jmp go_to

; Boards that switch banks have the data in the second 16 KiB and the patterns in the second 8 KiB.
start_board:
    lda p_board
    cmp #BOARD_MMC1
    beq start_mmc1
    cmp #BOARD_MMC3
    beq start_mmc3
    cmp #BOARD_CNROM
    beq .latch
    cmp #BOARD_UXROM
    bne .done
    jsr .latch
    jmp load_patterns
.latch:
    ; The ROM drives the bus during the write, so the byte there has to agree.
    set .one, 1
.done:
    rts
.one: #d8 1

start_mmc1:
    set 0x8000, 0x80
    lda p_tall
    ora #0b01110   ; last bank fixed, one 8 KiB pattern bank, mirroring
    ldx #0x80
    jsr .write
    lda #2
    ldx #0xa0
    jsr .write
    lda #1
    ldx #0xe0
.write:
    stx pointer + 1
    ldy #0
    sty pointer
    ldx #5
.shift:
    sta [pointer], y
    lsr
    dex
    bne .shift
    rts

MMC3_IRQ_LINE   = 0xc000
MMC3_IRQ_RELOAD = 0xc001
MMC3_IRQ_OFF    = 0xe000
MMC3_IRQ_ON     = 0xe001

start_mmc3:
    sta MMC3_IRQ_OFF
    copy 0xa000, p_tall
    set 0xa001, 0x80   ; cartridge RAM on
    ldx #7
.register:
    stx 0x8000
    lda .banks, x
    sta 0x8001
    dex
    bpl .register
    rts
.banks: #d8 8, 10, 12, 13, 14, 15, 2, 3

read_pad:
    set CONTROLLER, 1
    set CONTROLLER, 0
    ldx #8
.button:
    lda CONTROLLER
    lsr
    ror scratch
    dex
    bne .button
    lda pad
    eor #0xff
    and scratch
    sta pressed
    copy pad, scratch
    rts
