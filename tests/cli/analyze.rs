mod choosing;
mod package;
mod publish;

use std::fs;

use crate::support::Sandbox;

const HEADER: &str = "name,year,developer,series,status,has_control,min_hold,max_hold,up_control_reset,\
                      up_control_gravity,up_fixed_reset,up_fixed_multiplier,up_fixed_gravity,down_reset,\
                      down_multiplier,down_gravity,detail\n";

/// Jumps of three kinds in turn: fixed, controlled and floaty.
fn table(games: usize) -> String {
    let row = |game: usize| {
        let (year, hold, speed) = (
            1985 + game % 5,
            [1, 24, 60][game % 3],
            3.0 + game as f64 / 8.0,
        );
        let control = if hold > 1 {
            format!("true,1,{hold},{speed},{}", 3.0 / f64::from(hold))
        } else {
            "false,1,1,,".into()
        };
        format!(
            "Épée {game},{year},Studio,Saga,ok,{control},{speed},0,0.25,-0.5,0,0.{},\n",
            25 + game * 7 % 11
        )
    };
    HEADER.to_owned() + &(0..games).map(row).collect::<String>()
}

fn sandbox_with(table: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("table.csv", table);
    sandbox
}

#[test]
fn every_figure_is_written_with_the_same_bytes_on_any_number_of_threads() {
    let sandbox = sandbox_with(table(12));
    for threads in ["1", "3"] {
        let outcome = sandbox.run_with(
            &[("RAYON_NUM_THREADS", threads)],
            &["analyze", "table.csv", "--out", threads],
        );
        outcome
            .exits(0)
            .prints("k = 3 (the elbow), clusters of 4, 4, 4")
            .prints("One feature dominates: max_hold");
    }
    let stems = "arcs-developer-studio arcs-series-saga arcs automaton clusters-by-year clusters-standardised clusters \
                 control-by-year elbow pca scree shape tsne";
    let figures: Vec<String> = stems
        .split(' ')
        .flat_map(|stem| ["png", "svg"].map(|e| format!("{stem}.{e}")))
        .collect();
    assert_eq!(sandbox.list("1/figures"), figures);
    for file in figures
        .iter()
        .map(|name| format!("figures/{name}"))
        .chain(["analysis.json", "study.csv", "report.html"].map(String::from))
    {
        let [one, three] = ["1", "3"].map(|out| fs::read(sandbox.path(out).join(&file)).unwrap());
        assert!(one == three, "{file} differs");
    }
    assert!(
        sandbox
            .read("1/report.html")
            .contains("In 12 of 12, the height and time come from the paper's model")
    );
}

#[test]
fn a_table_from_a_european_spreadsheet_gives_the_clean_result() {
    let saved = format!(
        "Sprünge\n\n{}",
        table(5).replace(',', ";").replace('.', ",")
    )
    .replace('\n', "\r\n");
    let windows_1252: Vec<u8> = saved.chars().map(|c| c as u8).collect();
    let [clean, saved] = [table(5).into_bytes(), windows_1252].map(|bytes| {
        let sandbox = sandbox_with(bytes);
        sandbox
            .run(&["analyze", "table.csv"])
            .exits(0)
            .prints("5 of 5");
        sandbox.read("hangtime-out/analysis.json")
    });
    assert_eq!(clean, saved);
}

#[test]
fn a_smaller_rerun_says_what_it_skipped_and_removes_only_its_own_figures() {
    let sandbox = sandbox_with(table(6));
    sandbox.write("hangtime-out/figures/mine.png", "the user's");
    sandbox
        .run(&["analyze", "table.csv", "--k", "2"])
        .exits(0)
        .prints("k = 2 (the elbow is at 3)");
    sandbox.write("table.csv", table(1));
    sandbox
        .run(&["analyze", "table.csv"])
        .exits(0)
        .prints("PCA skipped: it needs 3 different jumps and has 1.");
    assert_eq!(
        sandbox.list("hangtime-out/figures"),
        [
            "arcs.png",
            "arcs.svg",
            "automaton.png",
            "automaton.svg",
            "mine.png"
        ]
    );
}

#[test]
fn failed_and_incomplete_rows_are_reported_and_repeated_names_numbered() {
    let rows = "broken,,,,failed,,,,,,,,,,,,Mapper 99 <is> unknown.\nbroken,,,,ok,false,1,1,,,4,0,NaN,0,0,0.25,\n";
    let sandbox = sandbox_with(format!("{HEADER}{rows}"));
    let outcome = sandbox
        .run(&["analyze", "table.csv"])
        .exits(0)
        .remarks("so this one is \"broken (2)\"");
    outcome
        .prints("0 of 2")
        .prints("broken (2) (it has no up_fixed_gravity)");
    assert!(
        sandbox
            .read("hangtime-out/report.html")
            .contains("<td>Mapper 99 &#60;is&#62; unknown.</td>")
    );
}

#[test]
fn one_bad_table_is_an_error_and_the_others_are_analysed_together() {
    let sandbox = sandbox_with(table(3));
    sandbox.write("mine/parameters.csv", table(1).replace("Épée 0", "Mine"));
    sandbox.write("bad.csv", table(2).replace(",24,", ",many,"));
    let outcome = sandbox
        .run(&["analyze", "mine", "bad.csv", "table.csv"])
        .exits(1);
    outcome
        .remarks("bad.csv, row 3, column `max_hold`: `many`")
        .prints("Mine is in cluster 1 and nearest to Épée 0 (0.0 px)");
    assert_eq!(
        sandbox.json("hangtime-out/analysis.json")["tables"],
        serde_json::json!(["mine", "table.csv"])
    );
}

#[test]
fn a_games_folder_is_found_by_its_record_and_a_damaged_file_is_named() {
    let sandbox = sandbox_with(table(1));
    let record = r#"{"format": 1, "row": {"name": "Épée 0"}, "description": ["It hops."], "warnings": ["A doubt."]}"#;
    sandbox.write("games/any/result.json", record);
    sandbox.write(
        "games/any/arcs.csv",
        "hold,frame,height,mode,fitted\n7,0,0,ground,0\n7,1,,down,4\n7,2,0,down,0\n",
    );
    sandbox.write("games/any/safe-state.png", "cut short");
    sandbox.run(&["analyze", "table.csv"]).exits(0);
    let report = sandbox.read("hangtime-out/report.html");
    for text in [
        "It hops.",
        "A doubt.",
        "held 7 frames",
        "safe-state.png was not used: it is not a PNG.",
    ] {
        assert!(report.contains(text), "{text}");
    }
    assert!(!report.contains("drawn from the automaton"));
}

#[test]
fn a_wrong_call_or_an_empty_table_writes_nothing() {
    let sandbox = sandbox_with(table(2));
    sandbox.run(&["analyze", "table.csv", "--k", "1"]).exits(2);
    sandbox
        .run(&["analyze", "table.csv", "--example", "Nobody"])
        .exits(2)
        .remarks("no jump is named `Nobody`");
    sandbox
        .run(&["analyze", "table.csv", "--compare", "Nobody*"])
        .exits(2)
        .remarks("matches `Nobody*`");
    sandbox.write("table.csv", table(0));
    sandbox
        .run(&["analyze", "table.csv"])
        .exits(1)
        .remarks("no rows");
    assert_eq!(sandbox.list(""), ["table.csv"]);
}

#[test]
fn other_features_need_no_automaton() {
    let row = |game: usize| {
        format!(
            "game {game},{},{},0.25\n",
            [30, 90][game % 2] + game,
            4 + game % 3
        )
    };
    let sandbox = sandbox_with(format!(
        "name,max_height,takeoff_speed,fall_gravity\n{}",
        String::from_iter((0..8).map(row))
    ));
    let analyze =
        |features| sandbox.run(&["analyze", "table.csv", "--k", "2", "--features", features]);
    analyze("observed,exact")
        .exits(0)
        .prints("8 of 8")
        .prints("clusters of 4, 4")
        .prints("so unused: min_height");
    let features = &sandbox.json("hangtime-out/analysis.json")["features"];
    assert_eq!(
        features,
        &serde_json::json!(["max_height", "takeoff_speed", "fall_gravity"])
    );
    assert!(
        sandbox
            .read("hangtime-out/report.html")
            .contains("Height of the highest jump (px), mean")
    );
    analyze("max_height").exits(0).prints("clusters of 4, 4");
    analyze("air_frames").exits(0).prints("0 of 8");
    analyze("height").exits(2).remarks("observed: max_height");
}
