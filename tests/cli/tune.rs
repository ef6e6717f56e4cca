//! `tune`, and what a changed model claims.

use serde_json::{Value, json};

use crate::support::Sandbox;

const RELEASED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/released/out/games/Hopper"
);
const CLAIMS: [&str; 2] = ["measured by hangtime", "predicted"];

/// Saves what `tune` prints as `mine.json`, and gives its remarks.
fn tune(sandbox: &Sandbox, flags: &[&str]) -> String {
    let outcome = sandbox.run(&[&["tune", RELEASED], flags].concat()).exits(0);
    sandbox.write("mine.json", outcome.stdout);
    outcome.stderr
}

/// Whether its export says that it was measured, and whether it gives its score.
fn claims(sandbox: &Sandbox, path: &str) -> [bool; 2] {
    let code = sandbox.run(&["export", path, "--to", "js"]).exits(0).stdout;
    CLAIMS.map(|claim| code.contains(claim))
}

#[test]
fn the_tuned_model_has_the_figures_and_claims_nothing() {
    let sandbox = Sandbox::new();
    let flags = "--height 100 --apex 20 --fall 12 --run-speed 2.5 --coyote 6 --buffer 4";
    let note = tune(&sandbox, &flags.split(' ').collect::<Vec<_>>());
    assert!(
        note.contains("100 px, rising for 20 frames and falling for 12")
            && note.contains("2.5 px a frame; coyote time 6 frames; jump buffer 4 frames")
    );

    let played = sandbox
        .run(&["simulate", "mine.json", "--hold", "60"])
        .exits(0)
        .remarks("was tuned")
        .stdout;
    let heights: Vec<i32> = played
        .lines()
        .filter_map(|line| line.split_once(',')?.1.parse().ok())
        .collect();
    let in_the_air = &heights[heights.iter().position(|&height| height > 0).unwrap()..];
    assert_eq!(
        (in_the_air.iter().max(), in_the_air[19], in_the_air.len()),
        (Some(&100), 100, 32)
    );
    assert!(in_the_air[18] < 100);

    let model = sandbox.json("mine.json");
    assert_eq!(
        json!([
            model["constants_from"],
            model["model_match"],
            model["variables"]
        ]),
        json!(["tuned", null, null])
    );
    assert_eq!(
        [claims(&sandbox, RELEASED), claims(&sandbox, "mine.json")],
        [[true; 2], [false; 2]]
    );
}

#[test]
fn an_edit_ends_the_claim_but_a_new_name_or_layout_doesn_t() {
    let sandbox = Sandbox::new();
    tune(&sandbox, &[]);
    let claims_after = |edit: fn(&mut Value)| {
        let mut model = sandbox.json("mine.json");
        edit(&mut model);
        sandbox.write(
            "edited.json",
            format!("\u{feff}{}\r\n", model.to_string().replace(".0,", ",")),
        );
        claims(&sandbox, "edited.json")
    };
    assert_eq!(
        claims_after(|model| model["name"] = "Mine".into()),
        [true; 2]
    );
    assert_eq!(claims_after(Value::sort_all_objects), [true; 2]);
    assert_eq!(
        claims_after(|model| model["mechanics"]["coyote_ticks"] = 9.into()),
        [false; 2]
    );
    assert_eq!(
        claims_after(|model| model["jump"]["takeoff_speed"] = 7.into()),
        [false; 2]
    );
    sandbox
        .run(&["export", "edited.json", "--to", "csharp"])
        .prints("edited by hand");
}

#[test]
fn a_bad_figure_is_refused_with_its_range_and_prints_no_model() {
    let cases = [
        (["--height", "0"], 2, "1..=2000"),
        (["--apex", "-3"], 2, "1..=300"),
        (["--height", "6.5"], 2, "--height"),
        (["--run-speed", "NaN"], 2, "from 0.05 to 64"),
        (["--height", "1"], 1, "can't be made 1 px high"),
    ];
    for ([flag, value], status, cause) in cases {
        assert_eq!(
            Sandbox::new()
                .run(&["tune", RELEASED, flag, value])
                .exits(status)
                .remarks(cause)
                .stdout,
            ""
        );
    }
    for scale in ["0", "-1", "inf", "2x"] {
        Sandbox::new()
            .run(&["export", RELEASED, "--to", "js", "--scale", scale])
            .exits(2)
            .remarks("from 0.001 to 1000");
    }
    Sandbox::new()
        .run(&["export", RELEASED, "--to", "js", "--scale", "4"])
        .exits(0)
        .prints("SCALE = 4.0");
}
