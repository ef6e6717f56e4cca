//! `hangtime page`

use std::path::Path;

use serde_json::{Value, json};

use crate::games::{HEIGHT, rom};
use crate::support::{Sandbox, contents};

const HOPPER: &str = "out/games/Hopper";

/// Holds the folder that version 0.1.0 wrote.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, bytes) in contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/out"))
    {
        sandbox.write(&format!("out/{}", path.display()), bytes);
    }
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, change: impl FnOnce(&mut Value)) {
    let path = format!("{HOPPER}/{file}");
    let mut value = sandbox.json(&path);
    change(&mut value);
    sandbox.write(&path, value.to_string());
}

/// The cells of the first table under a heading, without its header.
fn table(page: &str, heading: &str) -> Vec<Vec<String>> {
    let after = page
        .split_once(&format!("# {heading}"))
        .unwrap_or_else(|| panic!("no {heading}:\n{page}"))
        .1;
    let lines = after
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    lines
        .skip(2)
        .map(|line| {
            line.trim_matches('|')
                .split('|')
                .map(|cell| cell.trim().replace('`', ""))
                .collect()
        })
        .collect()
}

#[track_caller]
fn assert_every_claim_has_evidence(page: &str, headings: &[&str]) {
    for row in headings.iter().flat_map(|heading| table(page, heading)) {
        let kinds = [
            "Measured in ",
            "Measured after start.",
            "Read from code, and proved by a patch",
        ];
        assert!(
            kinds
                .iter()
                .any(|kind| row.last().unwrap().starts_with(kind)),
            "{row:?}"
        );
    }
}

#[test]
fn a_page_has_the_bytes_of_the_rom_and_the_cartridges_own_flight() {
    let sandbox = Sandbox::with_game();
    sandbox
        .fast("measure game.nes --start start.txt --out out")
        .exits(0);
    let page = sandbox.run(&["page", "out/games/game"]).exits(0).stdout;
    assert_every_claim_has_evidence(
        &page,
        &["The jump", "The rule", "Constants", "RAM map", "Moves"],
    );
    assert!(
        table(&page, "Moves")
            .iter()
            .any(|row| row[0] == "Walking" && row[2].starts_with("Measured in walk.fm2, frames ")),
        "{page}"
    );

    // The player walks on the first frame that is cited, and has let go by the last.
    let frames = &sandbox.json("out/games/game/result.json")["movie_frames"]["walk.fm2"];
    let movie = sandbox.read("out/games/game/walk.fm2");
    let pads: Vec<&str> = movie.lines().filter(|line| line.starts_with('|')).collect();
    let [first, last] = [0, 1].map(|end| frames[end].as_u64().unwrap() as usize);
    let walks = |frame: usize| pads[frame].contains(['L', 'R']);
    assert!(
        !walks(first - 1) && walks(first) && !walks(last),
        "{frames}"
    );
    assert!(page.contains(&format!("`walk.fm2`, frames {first} to {last}")));

    let (constants, rom) = (table(&page, "Constants"), rom());
    let byte = |offset: &str| {
        format!(
            "{:02X}",
            rom[usize::from_str_radix(&offset[2..], 16).unwrap()]
        )
    };
    assert_eq!(
        [&constants[0][0], &constants[1][0]],
        ["takeoff speed", "rise gravity"]
    );
    for constant in constants
        .iter()
        .filter(|constant| constant[3] != "Not located")
    {
        assert_eq!(
            constant[2][1..],
            constant[3]
                .split(';')
                .next()
                .unwrap()
                .split(' ')
                .map(byte)
                .collect::<String>()
        );
    }

    let number = |cell: &str| cell.split(' ').next().unwrap().parse::<f64>().unwrap();
    let frames = table(&page, "A press of");
    let airborne: Vec<[f64; 4]> = frames
        .iter()
        .filter(|row| !row[1].is_empty())
        .map(|row| [1, 2, 3, 4].map(|at| number(&row[at])))
        .collect();
    assert_eq!(
        airborne
            .iter()
            .map(|row| row[1])
            .fold(0.0, f64::max)
            .to_string(),
        HEIGHT
    );
    assert!(
        airborne
            .iter()
            .all(|&[_, height, sub_pixel, seen]| height == seen && (0.0..1.0).contains(&sub_pixel))
    );
    let position = |row: &[f64; 4]| row[1] + row[2];
    for pair in airborne[1..10].windows(2) {
        assert_eq!(pair[0][0] - pair[1][0], number(&constants[1][1]));
        assert_eq!(position(&pair[1]) - position(&pair[0]), pair[0][0]);
    }
    assert!(
        page.contains(&format!(
            "the measured one on {0} of {0} frames",
            frames.len()
        )),
        "{page}"
    );
}

#[test]
fn a_released_folder_and_another_consoles_have_no_offsets_and_cite_their_own_movies() {
    let sandbox = released();
    let sentences = sandbox.json(&format!("{HOPPER}/result.json"))["description"]
        .as_array()
        .unwrap()
        .len();
    assert_eq!(
        table(&sandbox.run(&["page", HOPPER]).stdout, "Findings").len(),
        sentences
    );
    let page = sandbox
        .run(&["page", HOPPER])
        .exits(0)
        .prints("No constant was located")
        .stdout;
    assert_every_claim_has_evidence(&page, &["Findings", "Constants", "RAM map"]);
    assert_eq!(
        table(&page, "RAM map")[0][..4],
        ["$0344 $0345", "y position", "1/256 px", "down"]
    );
    assert_eq!(table(&page, "Constants")[0][..2], ["takeoff speed", "4.5"]);
    assert!(
        !page.contains("by a patch") && !page.contains("File offset"),
        "{page}"
    );

    edit(&sandbox, "result.json", |record| {
        record["files"] =
            serde_json::from_str(&record["files"].to_string().replace(".fm2", ".txt")).unwrap();
        record["row"]["console"] = json!("gb");
    });
    let page = sandbox
        .run(&["page", HOPPER])
        .exits(0)
        .prints("(GB, ")
        .prints("Measured in `walk.txt`")
        .stdout;
    assert!(!page.contains(".fm2"), "{page}");
}

#[test]
fn a_model_that_is_wrong_or_missing_shows_beside_the_measured_heights() {
    let sandbox = released();
    let measured = |page: &str| {
        table(page, "A press of")
            .iter()
            .map(|row| row.last().unwrap().clone())
            .collect::<Vec<_>>()
    };
    let heights = measured(&sandbox.run(&["page", HOPPER]).stdout);
    edit(&sandbox, "model.json", |model| {
        model["input_lag"] = json!(1)
    });
    let page = sandbox.run(&["page", HOPPER]).exits(0).stdout;
    assert!(
        !page.contains(&format!("on {0} of {0} frames", heights.len())),
        "{page}"
    );

    sandbox.write(&format!("{HOPPER}/model.json"), "{");
    let page = sandbox
        .run(&["page", HOPPER])
        .exits(0)
        .remarks("model.json was not used")
        .prints("Only a model gives");
    assert_eq!(measured(&page.stdout), heights);
    assert!(!page.stdout.contains("Sub-pixel |"));
}

#[test]
fn a_folders_text_stays_text_and_corrections_are_named() {
    let sandbox = released();
    let text = "<b>|[[a]]\n# {{b}}";
    edit(&sandbox, "model.json", |model| {
        model["variables"][0]["addresses"][0] = json!(text)
    });
    edit(&sandbox, "result.json", |record| {
        (record["row"]["name"], record["row"]["detail"]) = (json!(text), json!(text));
        (record["description"][0], record["warnings"]) = (json!(text), json!([text]));
    });
    let wikitext = "<nowiki>&lt;b&gt;|[[a]]</nowiki> # <nowiki>{{b}}";
    for (markup, escaped) in [
        ("markdown", r"\<b\>\|\[\[a\]\] \# {{b}}"),
        ("wikitext", wikitext),
    ] {
        let page = sandbox
            .run(&["page", HOPPER, "--to", markup])
            .exits(0)
            .stdout;
        assert_eq!(
            (page.matches(escaped).count(), page.matches("{{b}}").count()),
            (5, 5),
            "{page}"
        );
    }

    let sandbox = Sandbox::with_game();
    sandbox
        .fast("measure game.nes --start start.txt --standing-only --out out")
        .exits(0);
    sandbox.write(
        "out/parameters.csv",
        sandbox
            .read("out/parameters.csv")
            .replace(&format!(",{HEIGHT},"), ",77,")
            .replace(",,240,", ",min_height,240,"),
    );
    sandbox
        .run(&["page", "out/games/game"])
        .exits(0)
        .prints(r"changes min\_height to 77")
        .prints(&format!("{HEIGHT} px"));
}

#[test]
fn a_failed_game_or_another_folder_is_an_error_that_says_why() {
    let sandbox = released();
    sandbox
        .run(&["page", "out"])
        .exits(1)
        .remarks("a game's folder is in games/");
    sandbox
        .run(&["page", HOPPER, "--to", "html"])
        .exits(2)
        .remarks("markdown, wikitext");
    edit(&sandbox, "result.json", |record| {
        record["row"] = json!({"name": "A", "status": "failed", "detail": "no play"})
    });
    sandbox
        .run(&["page", HOPPER])
        .exits(1)
        .remarks("there is no page: no play");
}
