; The PPU: uploads, the vertical-blank handler and the status bar's split.

; Shows what has been drawn, and returns once the next frame has begun.
wait_frame:
    lda video_on
    bne .running
    inc video_on
    bit PPU_STATUS
    copy PPU_CONTROL, p_control
.running:
    lda frame
.wait:
    cmp frame
    beq .wait
    rts

stop_video:
    lda #0
    sta PPU_CONTROL
    sta PPU_MASK
    sta video_on
    sta splits
    sta top_x
    sta top_y
    copy top_control, p_control
    rts

nmi:
    pha
    set OAM_ADDRESS, 0
    copy OAM_DMA, p_oam_page
    bit PPU_STATUS
    copy PPU_CONTROL, top_control
    copy PPU_SCROLL, top_x
    copy PPU_SCROLL, top_y
    set PPU_MASK, 0b00011110
    inc frame
    lda splits
    beq .done
    ; The next tick may be over before the interrupt comes.
    wcopy split, next_split
    wcopy split + 2, next_split + 2
    lda p_board
    cmp #BOARD_MMC3
    bne .last_hit
    set MMC3_IRQ_LINE, BAR_HEIGHT - 1
    sta MMC3_IRQ_RELOAD
    sta MMC3_IRQ_ON
    bne .done
.last_hit:
    bit PPU_STATUS
    bvs .last_hit
.hit:
    bit PPU_STATUS
    bvc .hit
    jsr scroll_below_bar
.done:
    pla
    rti

; Comes at the end of the bar's last line but one, and waits out most of the last.
irq:
    pha
    sta MMC3_IRQ_OFF
    lda #9
    sec
.delay:
    sbc #1
    bne .delay
    lda frame
    lda frame
    lda frame
    lda frame
    lda frame
    lda frame
    jsr scroll_below_bar
    pla
    rti

; Sprite 0 sits where the last write then falls in the horizontal blank.
MARKER_X = 156

; https://www.nesdev.org/wiki/PPU_scrolling#Split_X/Y_scroll
scroll_below_bar:
    copy PPU_ADDRESS, split
    copy PPU_SCROLL, split + 1
    copy PPU_SCROLL, split + 2
    copy PPU_ADDRESS, split + 3
    rts

; Turns the camera's position into the register values for the next frame.
prepare_scroll:
    wcopy scratch, camera_y
    ldx p_status_bar
    stx splits
    beq .find_table
    woffset scratch, scratch, BAR_HEIGHT
.find_table:
    ldy camera_x + 1
    woffset amount, scratch, -240
    bmi .found
    copy scratch, amount
    ldy #2
.found:
    tya
    ldx splits
    bne .below_bar
    ora p_control
    sta top_control
    copy top_x, camera_x
    copy top_y, scratch
    rts
.below_bar:
    asl
    asl
    sta next_split
    copy next_split + 1, scratch
    and #0b00111000
    asl
    asl
    sta scratch
    copy next_split + 2, camera_x
    lsr
    lsr
    lsr
    ora scratch
    sta next_split + 3
    rts

; Points the PPU at the start of page A.
aim_ppu:
    bit PPU_STATUS
    sta PPU_ADDRESS
    set PPU_ADDRESS, 0
    rts

load_palette:
    lda #0x3f
    jsr aim_ppu
    ldx #0
.colour:
    lda p_palette, x
    sta PPU_DATA
    inx
    cpx #32
    bne .colour
    rts

; Fills both pattern tables of a board that has RAM for them.
load_patterns:
    lda #0
    jsr aim_ppu
    jsr .table
.table:
    wset pointer, p_patterns
    ldx #16
    ldy #0
.byte:
    lda [pointer], y
    sta PPU_DATA
    iny
    bne .byte
    inc pointer + 1
    dex
    bne .byte
    rts

; Fills the nametable at page A from `pointer`, whose rows are `amount` bytes apart.
load_nametable:
    jsr aim_ppu
    ldx #30
.row:
    ldy #0
.tile:
    lda [pointer], y
    sta PPU_DATA
    iny
    cpy #32
    bne .tile
    wadd pointer, pointer, amount
    dex
    bne .row
    txa
    ldx #64
.attribute:
    sta PPU_DATA
    dex
    bne .attribute
    rts
