//! An output folder loses no finished result, and none of the user's bytes.

mod curation;
mod files;
mod random;

use std::fs;

use crate::demo::cartridge::{Jump, Spec};
use crate::games::{HEIGHT, rom, script};
use crate::support::{Outcome, Sandbox, contents};

fn jumper(speed: i16) -> Vec<u8> {
    Spec {
        jump: Jump {
            speed,
            ..Jump::default()
        },
        ..Spec::default()
    }
    .assemble()
}

impl Sandbox {
    /// Two games, listed with their starts and labels in `list.csv`.
    fn with_library() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("roms/a.nes", rom());
        sandbox.write("roms/b.nes", jumper(0x400));
        sandbox.write("start.txt", script());
        sandbox.write(
            "list.csv",
            "name,rom,start,year,Genre\nAnn,roms/a.nes,start.txt,1987,run\nBo,roms/b.nes,start.txt,1990,-2\n",
        );
        sandbox
    }

    fn quick(&self, line: &str) -> Outcome {
        self.fast(&format!("{line} --standing-only"))
    }

    fn edit(&self, name: &str, from: &str, to: &str) -> String {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in {text}");
        self.write(name, text.replacen(from, to, 1));
        self.read(name)
    }
}

#[test]
fn a_failure_never_destroys_a_finished_result() {
    let sandbox = Sandbox::with_library();
    sandbox.quick("run list.csv --out o").exits(0);
    let finished = (contents(&sandbox.path("o/games")), sandbox.rows("o"));
    let assert_whole = || {
        let (games, rows) = (contents(&sandbox.path("o/games")), sandbox.rows("o"));
        assert!(
            finished
                .0
                .iter()
                .all(|(path, bytes)| games.get(path) == Some(bytes))
        );
        assert_eq!(rows[..2], finished.1);
    };
    sandbox
        .quick("measure roms/a.nes --start typo.fm2 --out o")
        .exits(1)
        .remarks("typo.fm2")
        .remarks("is kept");
    assert_whole();
    sandbox.write("early.txt", "wait 1");
    sandbox
        .quick("measure roms/a.nes --start early.txt --out o")
        .exits(1)
        .remarks("failed-state.png");
    sandbox.assert_png("o/games/Ann/failed-state.png");
    assert_whole();
    sandbox.edit("list.csv", "1987", "the eighties");
    sandbox
        .quick("run list.csv --out o")
        .exits(0)
        .remarks("the eighties");
    sandbox.edit("list.csv", "the eighties", "1987");
    sandbox.quick("run list.csv --out o").exits(0);
    assert_whole();
    fs::rename(sandbox.path("roms"), sandbox.path("away")).unwrap();
    sandbox
        .quick("run list.csv --out o")
        .exits(1)
        .remarks("error: Bo:");
    assert_whole();
    sandbox.quick("run roms --out o").exits(1);
    assert_whole();
}

#[test]
fn a_run_says_which_rows_it_leaves_out_and_add_keeps_them() {
    let sandbox = Sandbox::with_library();
    sandbox.quick("run list.csv --out o").exits(0);
    let before = sandbox.rows("o");
    sandbox.write("other/Ann.nes", jumper(0x600));
    sandbox.write("c.nes", jumper(0x480));
    sandbox
        .quick("run c.nes --out o")
        .exits(0)
        .remarks("leaves out 2 games of earlier runs (Ann, Bo)");
    assert_eq!(sandbox.column("o", "name"), ["c"]);
    for _ in 0..2 {
        sandbox
            .quick("run other --out o --add")
            .exits(0)
            .remarks("so this one is \"Ann (2)\"");
        assert_eq!(sandbox.column("o", "name"), ["c", "Ann", "Bo", "Ann (2)"]);
        assert_eq!(sandbox.rows("o")[1..3], before);
    }
    assert!(
        sandbox.read("o/report.html").contains("Ann (2)") && !sandbox.path("o/set-aside").exists()
    );
}

#[test]
fn eight_measurements_at_once_all_keep_their_rows() {
    let sandbox = Sandbox::with_game();
    // Half of them have one name, so each has to find a free one.
    let files: Vec<String> = (0..8)
        .map(|n| {
            if n < 4 {
                format!("{n}.nes")
            } else {
                format!("{n}/same.nes")
            }
        })
        .collect();
    files.iter().for_each(|file| sandbox.write(file, rom()));
    std::thread::scope(|scope| {
        for file in &files {
            scope.spawn(|| {
                sandbox
                    .quick(&format!("measure {} --start start.txt --out o", *file))
                    .exits(0)
            });
        }
    });
    let mut names = sandbox.column("o", "name");
    names.sort();
    assert_eq!(
        names,
        [
            "0", "1", "2", "3", "same", "same (2)", "same (3)", "same (4)"
        ]
    );
    assert_eq!(sandbox.list("o/games"), names);
    assert!(
        names
            .iter()
            .all(|name| sandbox.json(&format!("o/games/{name}/model.json"))["name"] == **name)
    );
}

#[test]
fn a_runs_report_survives_the_analysis_of_another_table() {
    let sandbox = Sandbox::with_library();
    sandbox.quick("run list.csv").exits(0);
    let report = sandbox.read("hangtime-out/report.html");
    sandbox.write("theirs.csv", "name,max_height\nTheirs,30\n");
    sandbox
        .run(&["analyze", "theirs.csv"])
        .exits(0)
        .prints(&native("studies/theirs/report.html"));
    assert!(sandbox.read("hangtime-out/report.html") == report);
    sandbox
        .run(&["analyze", "theirs.csv", "--out", "hangtime-out"])
        .exits(0)
        .remarks(&native("set-aside/1"));
    assert!(sandbox.read("hangtime-out/set-aside/1/report.html") == report);
    assert!(sandbox.read("hangtime-out/report.html").contains("Theirs"));
}

#[test]
fn files_that_are_not_as_we_wrote_them_are_set_aside() {
    let sandbox = Sandbox::with_library();
    sandbox.write("o/parameters.csv", "shopping\nmilk\n");
    sandbox.write("o/report.html", "mine");
    sandbox
        .quick("run list.csv --out o")
        .exits(0)
        .remarks(&native("set aside in o/set-aside/1"));
    assert_eq!(
        ["parameters.csv", "report.html"]
            .map(|name| sandbox.read(&format!("o/set-aside/1/{name}"))),
        ["shopping\nmilk\n", "mine"]
    );

    let edited = sandbox.edit("o/games/Ann/start.fm2", "version", "comment mine\nversion");
    sandbox.write("o/games/Ann/notes.txt", "mine");
    sandbox.write("o/games/Bo/model.json", "");
    let partials = [
        "o/.partial-abc123",
        "o/figures/.partial-abc123",
        "o/games/Bo/.partial-abc123",
    ];
    partials.iter().for_each(|name| sandbox.write(name, "half"));
    let outcome = sandbox
        .quick("run list.csv --out o")
        .exits(0)
        .remarks("games/Ann/start.fm2");
    assert!(
        !outcome.stdout.contains("reused")
            && partials.iter().all(|name| !sandbox.path(name).exists())
    );
    assert_eq!(
        Vec::from_iter(contents(&sandbox.path("o/set-aside/2")).into_values()),
        [edited.into_bytes()]
    );
    assert_eq!(
        (
            sandbox.read("o/games/Ann/notes.txt"),
            &sandbox.json("o/games/Bo/model.json")["name"]
        ),
        ("mine".into(), &"Bo".into())
    );
}

#[test]
fn two_roms_of_one_name_are_both_kept_and_a_changed_one_keeps_its_earlier_result() {
    let sandbox = Sandbox::with_game();
    sandbox.write("x/game.nes", rom());
    sandbox.write("y/game.nes", jumper(0x400));
    let measure = |folder: &str| {
        sandbox
            .quick(&format!(
                "measure {folder}/game.nes --start start.txt --out o"
            ))
            .exits(0)
    };
    measure("x");
    measure("y").remarks("so this one is \"game (2)\"");
    fs::rename(sandbox.path("y"), sandbox.path("moved")).unwrap();
    measure("moved");
    assert_eq!(sandbox.column("o", "name"), ["game", "game (2)"]);
    assert_eq!(sandbox.column("o", "max_height")[0], HEIGHT);

    let earlier = contents(&sandbox.path("o/games/game"));
    sandbox.write("x/game.nes", jumper(0x600));
    measure("x").remarks("of another ROM or jump");
    assert!(
        sandbox.rows("o").len() == 2
            && contents(&sandbox.path("o/set-aside/1/games/game")) == earlier
    );
}

#[test]
fn measuring_a_game_of_a_library_again_updates_its_row_and_the_report() {
    let sandbox = Sandbox::with_library();
    sandbox.quick("run list.csv --out o").exits(0);
    sandbox
        .run(&[
            "analyze",
            "o",
            "--out",
            "o",
            "--features",
            "observed",
            "--pdf",
        ])
        .exits(0);
    let figures = sandbox.list("o/figures");
    let features = sandbox.json("o/analysis.json")["features"].clone();
    assert!(!sandbox.read("o/report.html").contains("walk.fm2"));
    sandbox
        .fast("measure roms/b.nes --start start.txt --out o")
        .exits(0)
        .prints("Bo");
    let row = &sandbox.rows("o")[1];
    assert_eq!(
        ["name", "year", "Genre"].map(|column| &row[column]),
        ["Bo", "1990", "-2"]
    );
    assert!(!row["run_speed"].is_empty() && sandbox.read("o/report.html").contains("walk.fm2"));
    assert_eq!(sandbox.json("o/analysis.json")["features"], features);
    assert!(sandbox.list("o/figures") == figures && figures.contains(&"arcs.pdf".into()));

    sandbox
        .quick("measure roms/b.nes --start start.txt --out o --name Cy")
        .exits(0);
    sandbox
        .quick("measure roms/b.nes --start start.txt --out o")
        .exits(0)
        .remarks("several rows (Bo, Cy)");
    assert_eq!(sandbox.column("o", "name"), ["Ann", "Bo", "Cy", "b"]);
}

/// With the system's own separator between folders.
fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}
