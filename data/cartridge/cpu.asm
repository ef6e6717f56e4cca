; The 6502 instructions that the engine uses, as customasm rules.
; Most opcodes are three bits of operation followed by five of addressing mode: https://www.nesdev.org/wiki/CPU_unofficial_opcodes

#subruledef memory
{
    {address: u8}        => 0b00101 @ address
    {address: u16}       => 0b01101 @ le(address)
    {address: u8}, x     => 0b10101 @ address
    {address: u16}, x    => 0b11101 @ le(address)
    {address: u16}, y    => 0b11001 @ le(address)
    [{address: u8}], y   => 0b10001 @ address
}

#subruledef modified
{
    {address: u8}        => 0b00110 @ address
    {address: u16}       => 0b01110 @ le(address)
    {address: u8}, x     => 0b10110 @ address
}

#subruledef nearby
{
    {target: u16} =>
    {
        distance = target - $ - 2
        assert(distance >= -128 && distance <= 127)
        distance`8
    }
}

#ruledef
{
    ora {m: memory} => 0b000 @ m
    and {m: memory} => 0b001 @ m
    eor {m: memory} => 0b010 @ m
    adc {m: memory} => 0b011 @ m
    sta {m: memory} => 0b100 @ m
    lda {m: memory} => 0b101 @ m
    cmp {m: memory} => 0b110 @ m
    sbc {m: memory} => 0b111 @ m

    asl {m: modified} => 0b000 @ m
    rol {m: modified} => 0b001 @ m
    lsr {m: modified} => 0b010 @ m
    ror {m: modified} => 0b011 @ m
    dec {m: modified} => 0b110 @ m
    inc {m: modified} => 0b111 @ m

    ora #{value: i8} => 0x09 @ value
    and #{value: i8} => 0x29 @ value
    eor #{value: i8} => 0x49 @ value
    adc #{value: i8} => 0x69 @ value
    lda #{value: i8} => 0xa9 @ value
    cmp #{value: i8} => 0xc9 @ value
    sbc #{value: i8} => 0xe9 @ value
    ldx #{value: i8} => 0xa2 @ value
    ldy #{value: i8} => 0xa0 @ value
    cpx #{value: i8} => 0xe0 @ value
    cpy #{value: i8} => 0xc0 @ value

    ldx {address: u16} => 0xae @ le(address)
    ldy {address: u16} => 0xac @ le(address)
    stx {address: u16} => 0x8e @ le(address)
    sty {address: u16} => 0x8c @ le(address)
    cpx {address: u16} => 0xec @ le(address)
    bit {address: u16} => 0x2c @ le(address)
    jmp {address: u16} => 0x4c @ le(address)
    jsr {address: u16} => 0x20 @ le(address)

    bpl {to: nearby} => 0x10 @ to
    bmi {to: nearby} => 0x30 @ to
    bvc {to: nearby} => 0x50 @ to
    bvs {to: nearby} => 0x70 @ to
    bcc {to: nearby} => 0x90 @ to
    bcs {to: nearby} => 0xb0 @ to
    bne {to: nearby} => 0xd0 @ to
    beq {to: nearby} => 0xf0 @ to

    asl => 0x0a
    rol => 0x2a
    lsr => 0x4a
    ror => 0x6a
    clc => 0x18
    sec => 0x38
    cli => 0x58
    sei => 0x78
    pha => 0x48
    pla => 0x68
    rti => 0x40
    rts => 0x60
    tax => 0xaa
    tay => 0xa8
    txa => 0x8a
    tya => 0x98
    txs => 0x9a
    inx => 0xe8
    iny => 0xc8
    dex => 0xca
    dey => 0x88
}

; Short sequences. All but the jumps change A. A word is stored low byte first.
#ruledef
{
    jeq {to: u16} => 0xd003 @ 0x4c @ le(to)
    jne {to: u16} => 0xf003 @ 0x4c @ le(to)

    ; lda, sta
    set {to: u16}, {value: i8}   => 0xa9 @ value @ 0x8d @ le(to)
    copy {to: u16}, {from: u16}  => 0xad @ le(from) @ 0x8d @ le(to)

    wset {to: u16}, {value: i16} => 0xa9 @ value[7:0] @ 0x8d @ le(to) @ 0xa9 @ value[15:8] @ 0x8d @ next(to)
    wcopy {to: u16}, {from: u16} => 0xad @ le(from) @ 0x8d @ le(to) @ 0xad @ next(from) @ 0x8d @ next(to)
    ; The word at `from` + X.
    wfetch {to: u16}, {from: u16} => 0xbd @ le(from) @ 0x8d @ le(to) @ 0xbd @ next(from) @ 0x8d @ next(to)

    ; `to` = `left` + `right`, and `left` - `right`. N is the result's sign.
    wadd {to: u16}, {left: u16}, {right: u16} => 0x18 @ bytewise(0x6d, to, left, right)
    wsub {to: u16}, {left: u16}, {right: u16} => 0x38 @ bytewise(0xed, to, left, right)
    ; `to` = `left` + a constant.
    woffset {to: u16}, {left: u16}, {value: i16} =>
        0x18 @ 0xad @ le(left) @ 0x69 @ value[7:0] @ 0x8d @ le(to) @ 0xad @ next(left) @ 0x69 @ value[15:8] @ 0x8d @ next(to)

    ; Sets N if `left` is less than `right`. Both are signed and less than 32,768 apart.
    wless {left: u16}, {right: u16} => 0xad @ le(left) @ 0xcd @ le(right) @ 0xad @ next(left) @ 0xed @ next(right)
}

#fn next(address) => le((address + 1)`16)
#fn bytewise(opcode, to, left, right) =>
    0xad @ le(left) @ opcode @ le(right) @ 0x8d @ le(to) @ 0xad @ next(left) @ opcode @ next(right) @ 0x8d @ next(to)
