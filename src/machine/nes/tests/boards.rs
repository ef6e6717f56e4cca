//! Each board's banking. The expectations come from NESdev, and both cores must meet them.

mod chips;
mod memory;
mod mmc1_to_4;
mod mmc5;

use super::cartridge::{Cartridge, log};
use super::{Core, Setup};
use crate::machine::Buttons;
use crate::machine::nes::EmulatorError;
use crate::machine::trace::{Detail, Origin};

// For each quarter of the nametables, the first quarter that shares its memory.
const VERTICAL: [u8; 4] = [0, 1, 0, 1];
const HORIZONTAL: [u8; 4] = [0, 0, 2, 2];
const ONE_SCREEN: [u8; 4] = [0; 4];
const FIRST_PATTERNS: [u8; 8] = patterns_from(0);

const fn patterns_from(page: u8) -> [u8; 8] {
    [
        page,
        page + 1,
        page + 2,
        page + 3,
        page + 4,
        page + 5,
        page + 6,
        page + 7,
    ]
}

/// Checks which 8 KiB of program, 1 KiB of patterns and nametables are mapped after `writes`, and that the
/// tracer and a patch find the program there by its offset in the file.
#[track_caller]
fn maps(cartridge: Cartridge, writes: &str, prg: [u8; 4], chr: [u8; 8], screens: [u8; 4]) {
    let mut lines = vec![writes.to_owned()];
    lines.extend((0..4).map(|page| format!("show {}", 0x8000 + page * 0x2000)));
    lines.extend((0..8).map(|page| format!("show_video {}", page * 0x400)));
    lines.extend(
        (0..4)
            .rev()
            .map(|quarter| format!("aim {} | set 0x2007, {quarter}", 0x2000 + quarter * 0x400)),
    );
    lines.extend((0..4).map(|quarter| format!("show_video {}", 0x2000 + quarter * 0x400)));
    lines.push("vblank | spin: vblank | lda 0x8000 | sta 0x10 | jmp spin".into());
    for mut console in cartridge.run(&lines.join("\n"), "") {
        let place = format!("mapper {} on {:?}", cartridge.mapper, console.hardware);
        assert_eq!(
            log(&console),
            [&prg[..], &chr, &screens].concat(),
            "{place}"
        );
        let first = 16 + u32::from(prg[0]) * 0x2000;
        let trace = console.trace([Buttons::NONE; 2], Detail::Values).unwrap();
        let is_read = |origin| matches!(origin, Origin::Rom { offset, address: 0x8000, .. } if offset == first);
        assert!(
            trace.values.iter().any(|value| is_read(value.origin)),
            "{place}"
        );
        console.code().unwrap().patch(first, 0xEE);
        console.hold(Buttons::NONE, 2);
        assert_eq!(console.peek(0x10), 0xEE, "{place}");
    }
}

fn mmc1(registers: &[(u16, u8)]) -> String {
    let bits = |&(address, value): &(u16, u8)| {
        (0..5).map(move |bit| format!("set {address}, {}\n", value >> bit & 1))
    };
    registers.iter().flat_map(bits).collect()
}

fn indexed(select: u16, data: u16, registers: &[(u8, u8)]) -> String {
    registers
        .iter()
        .map(|(register, value)| format!("set {select}, {register} | set {data}, {value}\n"))
        .collect()
}

/// Writes each value to the next of the registers that are `step` apart.
fn sets(first: u16, step: u16, values: &[u8]) -> String {
    (0..)
        .zip(values)
        .map(|(nth, value)| format!("set {}, {value}\n", first + nth * step))
        .collect()
}

fn mmc3(registers: &[(u8, u8)]) -> String {
    indexed(0x8000, 0x8001, registers)
}

fn action_53(registers: &[(u8, u8)]) -> String {
    indexed(0x5000, 0x8000, registers)
}

fn fme7(registers: &[(u8, u8)]) -> String {
    indexed(0x8000, 0xA000, registers)
}

#[test]
fn nrom_repeats_a_small_program_and_takes_its_mirroring_from_the_header() {
    maps(
        Cartridge::NROM,
        "set 0x8000, 1",
        [0, 1, 2, 3],
        FIRST_PATTERNS,
        VERTICAL,
    );
    maps(
        Cartridge {
            flags: 0,
            ..Cartridge::new(0, 16, 8)
        },
        "",
        [0, 1, 0, 1],
        FIRST_PATTERNS,
        HORIZONTAL,
    );
    maps(
        Cartridge {
            flags: 8,
            ..Cartridge::NROM
        },
        "",
        [0, 1, 2, 3],
        FIRST_PATTERNS,
        [0, 1, 2, 3],
    );
}

#[test]
fn boards_with_one_register_switch_their_banks() {
    maps(
        Cartridge::new(2, 128, 8),
        "set 0x8000, 3",
        [6, 7, 14, 15],
        FIRST_PATTERNS,
        VERTICAL,
    );
    maps(
        Cartridge::new(3, 32, 32),
        "set 0x8000, 2",
        [0, 1, 2, 3],
        patterns_from(16),
        VERTICAL,
    );
    maps(
        Cartridge::new(7, 128, 8),
        "set 0x8000, 0x12",
        [8, 9, 10, 11],
        FIRST_PATTERNS,
        ONE_SCREEN,
    );
    maps(
        Cartridge::new(11, 128, 64),
        "set 0x8000, 0x52",
        [8, 9, 10, 11],
        patterns_from(40),
        VERTICAL,
    );
    maps(
        Cartridge::new(30, 512, 32),
        "set 0x8000, 0x51",
        [34, 35, 62, 63],
        patterns_from(16),
        VERTICAL,
    );
    maps(
        Cartridge::new(34, 128, 8),
        "set 0x8000, 2",
        [8, 9, 10, 11],
        FIRST_PATTERNS,
        VERTICAL,
    );
    maps(
        Cartridge::new(66, 128, 32),
        "set 0x8000, 0x21",
        [8, 9, 10, 11],
        patterns_from(8),
        VERTICAL,
    );
    maps(
        Cartridge::new(71, 128, 8),
        "set 0xc000, 3",
        [6, 7, 14, 15],
        FIRST_PATTERNS,
        VERTICAL,
    );
}

#[test]
fn a_bank_number_past_the_end_wraps() {
    maps(
        Cartridge::new(2, 64, 8),
        "set 0x8000, 5",
        [2, 3, 6, 7],
        FIRST_PATTERNS,
        VERTICAL,
    );
}

#[test]
fn a_bus_conflict_masks_the_bank_number_with_the_rom() {
    let cartridge = Cartridge {
        nes_2: Some([2, 0]),
        ..Cartridge::new(2, 128, 8)
    };
    // $C000 holds 14.
    let fast = &cartridge.run("set 0xc000, 3 | show 0x8000", "")[0];
    assert_eq!(log(fast), [4]);
}

#[test]
fn nina_001_has_its_registers_in_ram() {
    let writes = "set 0x7ffd, 1 | set 0x7ffe, 3 | set 0x7fff, 1";
    let cartridge = Cartridge {
        flags: 0,
        ..Cartridge::new(34, 64, 32)
    };
    maps(
        cartridge,
        writes,
        [4, 5, 6, 7],
        [12, 13, 14, 15, 4, 5, 6, 7],
        HORIZONTAL,
    );
}

#[test]
fn action_53_keeps_a_game_inside_its_outer_bank() {
    let cartridge = Cartridge::new(28, 512, 32);
    cartridge.logs("show 0xc000", &[62]);
    let with = |mode| action_53(&[(0x80, mode), (0x81, 7), (0, 2), (1, 9)]);
    maps(
        cartridge,
        &with(0x2E),
        [18, 19, 30, 31],
        patterns_from(16),
        VERTICAL,
    );
    maps(
        cartridge,
        &with(0x1B),
        [28, 29, 26, 27],
        patterns_from(16),
        HORIZONTAL,
    );
    maps(
        cartridge,
        &with(0x20),
        [20, 21, 22, 23],
        patterns_from(16),
        ONE_SCREEN,
    );
}

#[test]
fn fme7_maps_rom_or_ram_at_6000() {
    let cartridge = Cartridge::new(69, 128, 64);
    let patterns: Vec<(u8, u8)> = (0..8).map(|page| (page, 50 - page)).collect();
    let writes = fme7(&patterns) + &fme7(&[(9, 7), (10, 2), (11, 9), (12, 1)]);
    maps(
        cartridge,
        &writes,
        [7, 2, 9, 15],
        [50, 49, 48, 47, 46, 45, 44, 43],
        HORIZONTAL,
    );
    let [ram, rom] = [0xC0, 5].map(|bank| fme7(&[(8, bank)]));
    cartridge.logs(
        &format!("{ram} set 0x6000, 77 | {rom} show 0x6000 | {ram} show 0x6000"),
        &[5, 77],
    );
}

#[test]
fn fme7_interrupts_after_its_count_of_cycles() {
    let main = format!(
        "ldy #0 | cli | {} count: iny | jmp count",
        fme7(&[(14, 0xE8), (15, 3), (13, 0x81)])
    );
    for console in Cartridge::new(69, 32, 8).run(&main, &format!("{} tya | log", fme7(&[(13, 0)])))
    {
        // 1,001 cycles, at five a turn.
        assert_eq!(log(&console), [201], "{:?}", console.hardware);
    }
}

#[test]
fn one_screen_boards_choose_between_two_screens() {
    let bit_4 = |address: u16| [0, 0x10].map(|value| format!("set {address}, {value}\n"));
    let cases = [
        (
            Cartridge::new(1, 32, 8),
            [0x0C, 0x0D].map(|control| mmc1(&[(0x8000, control)])),
        ),
        (Cartridge::new(7, 32, 8), bit_4(0x8000)),
        (Cartridge::new(28, 32, 8), bit_4(0x8000)),
        (
            Cartridge {
                flags: 8,
                ..Cartridge::new(30, 32, 8)
            },
            [0, 0x80].map(|value| format!("set 0x8000, {value}\n")),
        ),
        (
            Cartridge::new(69, 32, 8),
            [2, 3].map(|mode| fme7(&[(12, mode)])),
        ),
        (
            Cartridge {
                nes_2: Some([1, 0]),
                ..Cartridge::new(71, 32, 8)
            },
            bit_4(0x9000),
        ),
    ];
    for (cartridge, [first, second]) in cases {
        let fill =
            format!("{first} aim 0x2000 | set 0x2007, 5 | {second} aim 0x2400 | set 0x2007, 6");
        cartridge.logs(
            &format!("{fill} | show_video 0x2800 | {first} show_video 0x2c00"),
            &[6, 5],
        );
    }
}

#[test]
fn the_fast_core_names_a_board_that_it_lacks() {
    let rom = Cartridge::new(64, 32, 8).assemble("", "");
    assert!(matches!(
        super::power_on(&rom, Setup::default(), Core::Fast),
        Err(EmulatorError::Mapper(64))
    ));
}
