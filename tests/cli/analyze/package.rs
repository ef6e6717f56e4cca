//! `pack` and `verify`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{sandbox_with, table};
use crate::games;
use crate::support::Sandbox;

type Files = BTreeMap<String, String>;

fn unzip(sandbox: &Sandbox, name: &str) -> Files {
    let mut archive = zip::ZipArchive::new(File::open(sandbox.path(name)).unwrap()).unwrap();
    let count = archive.len();
    let read = |at| {
        let (mut entry, mut text) = (archive.by_index(at).unwrap(), String::new());
        entry
            .read_to_string(&mut text)
            .expect("a package holds only text");
        (entry.name().unwrap().to_string(), text)
    };
    (0..count).map(read).collect()
}

/// Writes `changed.zip`: the package with some text replaced, and with `rehashes` a manifest that hides it.
fn tamper(sandbox: &Sandbox, mut files: Files, [file, old, new]: [&str; 3], rehashes: bool) {
    assert!(files[file].contains(old), "{}", files[file]);
    files.insert(file.into(), files[file].replacen(old, new, 1));
    if rehashes {
        let mut manifest: Value = serde_json::from_str(&files["manifest.json"]).unwrap();
        manifest["files"][file] = format!("{:x}", Sha256::digest(&files[file])).into();
        files.insert("manifest.json".into(), manifest.to_string());
    }
    let mut archive = zip::ZipWriter::new(File::create(sandbox.path("changed.zip")).unwrap());
    for (name, text) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
}

#[test]
fn a_study_of_other_tables_is_packed_with_its_labels_and_no_path_and_a_changed_cell_fails() {
    let sandbox = sandbox_with(
        table(2) + "Lost,,,,failed,,,,,,,,,,,,cannot read /home/me/my roms/lost.nes\n",
    );
    sandbox.write(
        "labels.csv",
        "name,genre,file\nÉpée 0,Run,C:\\Users\\me\\a.nes\n",
    );
    let labels = sandbox.path("labels.csv");
    sandbox
        .run(&[
            "analyze",
            "table.csv",
            "--labels",
            labels.to_str().unwrap(),
            "--seed",
            "3",
            "--out",
            "out",
        ])
        .exits(0);
    let packed = sandbox
        .run(&["pack", "out", "--out", "study.zip"])
        .exits(0)
        .prints("Packed 3 rows");
    assert_eq!(packed.stderr, "");
    let files = unzip(&sandbox, "study.zip");
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            "analysis.json",
            "manifest.json",
            "methods.md",
            "study.csv",
            "tables/1/parameters.csv"
        ]
    );
    for private in ["/home/me", "Users", sandbox.path("").to_str().unwrap()] {
        assert!(
            files.values().all(|text| !text.contains(private)),
            "{private}"
        );
    }
    assert!(files["study.csv"].contains(",Run,"));
    for phrase in [
        "The sample was 3 game characters.",
        "1 that could not be measured",
        "with seed 3",
        "Summerville",
    ] {
        assert!(
            files["methods.md"].contains(phrase),
            "{}",
            files["methods.md"]
        );
    }
    sandbox
        .run(&["verify", "study.zip"])
        .exits(0)
        .prints("The analysis follows from its tables.");

    let cell = ["tables/1/parameters.csv", ",0.25,", ",0.5,"];
    tamper(&sandbox, files.clone(), cell, false);
    sandbox
        .run(&["verify", "changed.zip"])
        .exits(1)
        .prints("tables/1/parameters.csv was changed");
    sandbox
        .run(&["analyze", "changed.zip"])
        .exits(1)
        .remarks("is not as it was packed");
    tamper(&sandbox, files, cell, true);
    sandbox
        .run(&["verify", "changed.zip"])
        .exits(1)
        .prints("The package is unchanged.")
        .prints("games [Épée 0] features initial_gravity is 0.25, and the tables give 0.5");
    sandbox
        .run(&["verify", "table.csv"])
        .exits(1)
        .remarks("not a package");

    let first = fs::read(sandbox.path("study.zip")).unwrap();
    sandbox.run(&["pack", "out", "--out", "study.zip"]).exits(0);
    assert!(fs::read(sandbox.path("study.zip")).unwrap() == first);
    sandbox.write("mine.zip", "the user's");
    sandbox
        .run(&["pack", "out", "--out", "mine.zip"])
        .exits(1)
        .remarks("is there already");
    assert_eq!(sandbox.read("mine.zip"), "the user's");
    sandbox.write("table.csv", table(1));
    sandbox
        .run(&["pack", "out", "--out", "study.zip"])
        .exits(0)
        .remarks("have changed since the report");
}

#[test]
fn with_roms_each_game_is_found_by_its_hash_and_measured_again() {
    let (sandbox, mut rom) = (Sandbox::with_game(), games::rom());
    sandbox
        .fast("measure game.nes --start start.txt --standing-only --out out")
        .exits(0);
    sandbox.run(&["pack", "out", "--out", "study.zip"]).exits(0);
    let files = unzip(&sandbox, "study.zip");
    let own: Vec<&str> = files
        .keys()
        .filter_map(|name| name.strip_prefix("tables/1/games/game/"))
        .collect();
    assert_eq!(own, ["arcs.csv", "result.json", "start.fm2"]);
    assert!(files.values().all(|text| !text.contains("file offset")));

    sandbox.write("roms/renamed.nes", &rom);
    sandbox
        .run(&["verify", "study.zip", "roms"])
        .exits(0)
        .prints("Measured 1 game again, and every cell agrees.");
    // The analysis doesn't use this cell, so only the ROM can show that it is false.
    tamper(
        &sandbox,
        files,
        ["tables/1/parameters.csv", ",physics,", ",table,"],
        true,
    );
    sandbox
        .run(&["verify", "changed.zip", "roms"])
        .exits(1)
        .prints("game: model_kind is \"table\" in the package, and \"physics\" now");
    *rom.last_mut().unwrap() ^= 1;
    sandbox.write("roms/renamed.nes", &rom);
    sandbox
        .run(&["verify", "study.zip", "roms"])
        .exits(1)
        .prints("No ROM that was given has the hash of:\n  game");
}

#[test]
fn the_game_s_instructions_are_in_its_page_and_the_report_and_in_no_package() {
    let sandbox = Sandbox::with_game();
    sandbox
        .fast("measure game.nes --start start.txt --standing-only --out out")
        .exits(0);
    let page = sandbox.run(&["page", "out/games/game"]).exits(0).stdout;
    sandbox
        .run(&["analyze", "out/parameters.csv", "--out", "study"])
        .exits(0);
    for text in [page, sandbox.read("study/report.html")] {
        for part in [
            "This restates the game",
            "; takeoff_speed, low byte",
            ": STA $",
            "; rise_gravity",
        ] {
            assert!(text.contains(part), "no {part}");
        }
    }
    sandbox
        .run(&["pack", "out", "--with-models", "--out", "study.zip"])
        .exits(0);
    let files = unzip(&sandbox, "study.zip");
    assert!(files.keys().any(|name| name.ends_with("model.json")));
    assert!(
        files
            .values()
            .all(|text| !text.contains(": STA $") && !text.contains(": LDA "))
    );
}
