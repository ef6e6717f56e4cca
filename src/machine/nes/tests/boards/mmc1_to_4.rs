//! Nintendo's MMC1, MMC2, MMC3 and MMC4.

use super::super::cartridge::{Cartridge, log};
use super::{HORIZONTAL, ONE_SCREEN, VERTICAL, maps, mmc1, mmc3, patterns_from};

#[test]
fn mmc1_has_three_program_modes_and_two_pattern_modes() {
    let cartridge = Cartridge::new(1, 128, 32);
    let with = |control| mmc1(&[(0x8000, control), (0xA000, 3), (0xC000, 5), (0xE000, 3)]);
    maps(
        cartridge,
        &with(0x1F),
        [6, 7, 14, 15],
        [12, 13, 14, 15, 20, 21, 22, 23],
        HORIZONTAL,
    );
    maps(
        cartridge,
        &with(0x0A),
        [0, 1, 6, 7],
        patterns_from(8),
        VERTICAL,
    );
    maps(
        cartridge,
        &with(0x00),
        [4, 5, 6, 7],
        patterns_from(8),
        ONE_SCREEN,
    );
}

#[test]
fn mmc1_resets_on_bit_7_and_ignores_a_second_write_in_the_next_cycle() {
    let cartridge = Cartridge::new(1, 128, 8);
    cartridge.logs(
        &format!(
            "set 0xe000, 1 | set 0x8000, 0x80 | {} show 0x8000",
            mmc1(&[(0xE000, 2)])
        ),
        &[4],
    );
    // $E000 holds 15, so `inc` writes 15 and then 16.
    cartridge.logs(
        &format!(
            "inc 0xe000 | inc 0xe000 | {} show 0x8000",
            "set 0xe000, 0\n".repeat(3)
        ),
        &[6],
    );
}

#[test]
fn large_mmc1_boards_select_program_and_ram_with_the_pattern_register() {
    let upper_half = mmc1(&[(0xA000, 0x10), (0xE000, 1)]);
    Cartridge::new(1, 512, 0).logs(
        &format!("{upper_half} show 0x8000 | show 0xc000"),
        &[34, 62],
    );
    let [first, second] = [0, 8].map(|bank| mmc1(&[(0xA000, bank)]));
    let main = format!(
        "{first} set 0x6000, 5 | {second} set 0x6000, 6 | show 0x6000 | {first} show 0x6000"
    );
    let fast = &Cartridge {
        nes_2: Some([0, 9]),
        ..Cartridge::new(1, 128, 0)
    }
    .run(&main, "")[0];
    assert_eq!((log(fast), fast.machine.memory(1)[0]), (&[6, 5][..], 5));
}

#[test]
fn mmc3_swaps_its_halves() {
    let cartridge = Cartridge::new(4, 128, 64);
    let banks = mmc3(&[
        (0, 11),
        (1, 20),
        (2, 30),
        (3, 31),
        (4, 40),
        (5, 41),
        (6, 3),
        (7, 5),
    ]);
    let plain = format!("{banks} set 0xa000, 1");
    maps(
        cartridge,
        &plain,
        [3, 5, 14, 15],
        [10, 11, 20, 21, 30, 31, 40, 41],
        HORIZONTAL,
    );
    let swapped = format!("{banks} set 0x8000, 0xc0 | set 0xa000, 0");
    maps(
        cartridge,
        &swapped,
        [14, 5, 3, 15],
        [30, 31, 40, 41, 10, 11, 20, 21],
        VERTICAL,
    );
}

#[test]
fn mmc3_interrupts_on_the_line_asked_for() {
    let main = "vblank | set 0x2000, 8 | set 0x2001, 0x18 | set 0xc000, 130 | set 0xc001, 0 | set 0xe001, 0 | cli";
    // Scrolls from that line on, and back once the picture is done.
    let handler = "set 0xe000, 0 | set 0x2005, 64 | vblank | set 0x2005, 0 | bit 0x2002 | set 0xc001, 0 | set 0xe001, 0";
    for console in Cartridge::new(4, 32, 8).run(main, handler) {
        let columns = console.frame().scroll.map(|band| band.unwrap().x);
        assert_eq!(
            columns[..],
            [&[0; 16][..], &[64; 14]].concat(),
            "{:?}",
            console.hardware
        );
    }
}

#[test]
fn mmc2_and_mmc4_switch_patterns_when_a_marker_tile_is_read() {
    let banks = "set 0xa000, 3 | set 0xb000, 1 | set 0xc000, 2 | set 0xd000, 3 | set 0xe000, 4 | set 0xf000, 1";
    let writes = format!("{banks} | aim 0x0fd8 | lda 0x2007 | aim 0x1fea | lda 0x2007");
    maps(
        Cartridge::new(9, 128, 32),
        &writes,
        [3, 13, 14, 15],
        [4, 5, 6, 7, 16, 17, 18, 19],
        HORIZONTAL,
    );
    let writes = format!("{banks} | aim 0x0fea | lda 0x2007 | aim 0x1fd8 | lda 0x2007");
    maps(
        Cartridge::new(10, 128, 32),
        &writes,
        [6, 7, 14, 15],
        patterns_from(8),
        HORIZONTAL,
    );
}

#[test]
fn drawing_a_marker_tile_trips_the_latch() {
    let scene = "set 0xd000, 3 | set 0xe000, 4 | aim 0x1fd8 | lda 0x2007 | aim 0x2105 | set 0x2007, 0xfe | aim 0";
    let draw = "vblank | set 0x2000, 0x10 | set 0x2001, 8 | vblank | set 0x2001, 0";
    Cartridge::new(9, 128, 32).logs(&format!("{scene} | {draw} | show_video 0x1000"), &[16]);
}
