//! `hangtime measure`

use serde_json::{Value, json};

use crate::demo::cartridge::{Jump, Spec};
use crate::games::{HEIGHT, rom};
use crate::support::Sandbox;

#[test]
fn the_result_is_in_words_and_nothing_is_saved() {
    let sandbox = Sandbox::with_game();
    let outcome = sandbox
        .run(&["measure", "game.nes"])
        .exits(0)
        .prints("The A button jumps.")
        .prints("53 px high")
        .prints("A tick is one run of the game's logic");
    assert_eq!(outcome.stderr, "");
    assert_eq!(sandbox.list("."), ["game.nes", "start.txt"]);
}

#[test]
fn json_has_the_tables_columns_as_keys_even_for_a_failure() {
    let sandbox = Sandbox::with_game();
    let object = |line: &str, status| {
        serde_json::from_str::<Value>(&sandbox.fast(line).exits(status).stdout).unwrap()
    };
    let good = object("measure game.nes --start start.txt --json --out out", 0);
    let cells = ["format", "max_height", "has_control", "year"].map(|key| &good[key]);
    assert_eq!(json!(cells), json!([1, 53, false, null]));
    let failed = object("measure absent.nes --json", 1);
    assert_eq!(
        json!([&failed["status"], &failed["max_height"]]),
        json!(["failed", null])
    );
    for column in sandbox.rows("out")[0].keys() {
        assert!(
            good.get(column).is_some() && failed.get(column).is_some(),
            "{column}"
        );
    }
}

#[test]
fn out_replaces_one_row_and_keeps_the_others_with_their_labels() {
    let sandbox = Sandbox::with_game();
    sandbox.write(
        "list.csv",
        "name,rom,start,year\ngame,game.nes,start.txt,1987\n=other,game.nes,start.txt,1990\n",
    );
    sandbox.fast("run list.csv --out out").exits(0);
    let before = sandbox.rows("out");

    sandbox.write("new.nes", rom());
    sandbox.write(
        "game.nes",
        Spec {
            jump: Jump {
                speed: 0x400,
                ..Jump::default()
            },
            ..Spec::default()
        }
        .assemble(),
    );
    sandbox.fast("measure new.nes --out out").exits(0);
    sandbox.fast("measure game.nes --out out").exits(0);
    let after = sandbox.rows("out");
    assert_eq!(sandbox.column("out", "name"), ["game", "'=other", "new"]);
    assert_eq!(
        (&after[1], after[2]["max_height"].as_str()),
        (&before[1], HEIGHT)
    );
    assert_ne!(after[0]["max_height"], HEIGHT);
    assert_eq!(after[0]["year"], "1987");
}

#[test]
fn a_table_that_cannot_be_read_is_left_alone() {
    let sandbox = Sandbox::with_game();
    sandbox.write("out/parameters.csv", "shopping\nmilk\n");
    sandbox
        .fast("measure game.nes --out out")
        .exits(1)
        .remarks("nothing was saved");
    assert_eq!(sandbox.read("out/parameters.csv"), "shopping\nmilk\n");
}

#[test]
fn no_jump_is_an_answer() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.nes",
        Spec {
            jump: Jump {
                buttons: vec![],
                ..Jump::default()
            },
            ..Spec::default()
        }
        .assemble(),
    );
    sandbox
        .fast("measure game.nes --budget 8000 --out out")
        .exits(0)
        .prints("nothing jumps on a tap or a hold of A, B, Up");
    assert_eq!(sandbox.column("out", "status"), ["no_jump"]);
}
