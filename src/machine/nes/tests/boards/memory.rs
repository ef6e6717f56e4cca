//! What a game can write to on a cartridge: RAM, saves and flash.

use super::super::cartridge::{Cartridge, log};
use crate::machine::{Buttons, Input};

#[test]
fn a_write_to_the_flash_chip_of_unrom_512_switches_nothing() {
    let cartridge = Cartridge {
        flags: 3,
        ..Cartridge::new(30, 512, 0)
    };
    cartridge.logs("set 0xc000, 2 | set 0x9555, 0xaa | show 0x8000", &[4]);
}

#[test]
fn the_flash_chip_clears_bits_erases_a_sector_and_names_itself() {
    let cartridge = Cartridge {
        flags: 3,
        ..Cartridge::new(30, 512, 0)
    };
    let unlock = "set 0xc000, 1 | set 0x9555, 0xaa | set 0xc000, 0 | set 0xaaaa, 0x55";
    let command = |code: u8| format!("{unlock} | set 0xc000, 1 | set 0x9555, {code}");
    let (write, erase, identify) = (command(0xA0), command(0x80), command(0x90));
    // Bank 3 begins with 4 KiB of 6, and has 7 at $A000.
    let main = format!(
        "{write} | set 0xc000, 3 | set 0x8001, 0x0c | show 0x8001 | set 0x8001, 0 | show 0x8001
         {erase} | {unlock} | set 0xc000, 3 | set 0x8800, 0x30 | show 0x8001 | show 0x8fff | show 0xa000
         {identify} | show 0x8000 | show 0x8001 | set 0x8000, 0xf0 | show 0x8000"
    );
    cartridge.logs(&main, &[4, 4, 0xFF, 0xFF, 7, 0xBF, 0xB7, 2]);
}

#[test]
fn an_ines_header_implies_ram_on_every_board_with_room_for_it() {
    let open = "set 0x5102, 2 | set 0x5103, 1";
    for mapper in [2, 3, 5, 7, 11, 21, 28, 30, 33, 34, 48, 66, 71, 75, 155, 206] {
        Cartridge::new(mapper, 32, 8)
            .logs(&format!("{open} | set 0x6123, 77 | show 0x6123"), &[77]);
    }
    let without = Cartridge {
        nes_2: Some([0, 0]),
        ..Cartridge::new(2, 32, 8)
    };
    assert_eq!(
        log(&without.run("set 0x6123, 77 | show 0x6123", "")[0]),
        [0x61]
    );
}

#[test]
fn only_what_the_cartridge_saves_outlives_the_power_button() {
    let count = "inc 0x6000 | show 0x6000";
    let write = "show 0xc001 | set 0xc000, 1 | set 0x9555, 0xaa | set 0xc000, 0 | set 0xaaaa, 0x55 | set 0xc000, 1
                 set 0x9555, 0xa0 | set 0xc000, 3 | set 0x8001, 2";
    for (mapper, flags, main, logged) in [
        (1, 3, count, 2),
        (1, 1, count, 1),
        (4, 3, count, 2),
        (30, 3, write, 2),
    ] {
        for mut console in (Cartridge {
            flags,
            ..Cartridge::new(mapper, 64, 8)
        })
        .run(main, "")
        {
            console.play(Input {
                power: true,
                ..Default::default()
            });
            console.hold(Buttons::NONE, 3);
            assert_eq!(
                log(&console),
                [logged],
                "mapper {mapper} on {:?}",
                console.hardware
            );
        }
    }
}

#[test]
fn pattern_ram_keeps_each_bank() {
    let fill =
        "set 0x8000, 0x20 | aim 5 | set 0x2007, 7 | set 0x8000, 0x60 | aim 5 | set 0x2007, 9";
    Cartridge::new(30, 64, 0).logs(
        &format!("{fill} | show_video 5 | set 0x8000, 0x20 | show_video 5"),
        &[9, 7],
    );
    Cartridge::NROM.logs("aim 0x400 | set 0x2007, 7 | show_video 0x400", &[1]);
}
