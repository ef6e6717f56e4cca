//! `hangtime fit`, on traces that are computed here and owe nothing to the program's model.

mod engines;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

const HOLDS: std::ops::RangeInclusive<usize> = 1..=20;

/// The Sonic Physics Guide's rule. The press's frame sets the speed and doesn't move. On each later one, a
/// released button caps the speed at 4, the player moves, and gravity acts.
fn sonic(held: impl Fn(usize) -> bool) -> Vec<f64> {
    let (mut heights, mut height, mut speed) = (vec![0.0], 0.0, 6.5f64);
    while height > 0.0 || speed > 0.0 {
        if !held(heights.len()) {
            speed = speed.min(4.0);
        }
        height += speed;
        speed -= 0.21875;
        heights.push(height.max(0.0));
    }
    heights
}

#[derive(Clone, Copy)]
struct Line {
    trial: usize,
    frame: i64,
    button: bool,
    y: f64,
}

/// A trial with `idle` frames of standing on each side, where frame 0 is the press.
fn trial(trial: usize, idle: i64, heights: &[f64], held: impl Fn(usize) -> bool) -> Vec<Line> {
    let line = |frame: i64| {
        let at = usize::try_from(frame).ok();
        Line {
            trial,
            frame,
            button: at.is_some_and(&held),
            y: at.and_then(|at| heights.get(at)).copied().unwrap_or(0.0),
        }
    };
    (-idle..heights.len() as i64 + idle).map(line).collect()
}

fn lines(idle: i64, jump: impl Fn(usize) -> Vec<f64>) -> Vec<Line> {
    HOLDS
        .flat_map(|hold| trial(hold, idle, &jump(hold), |frame| frame < hold))
        .collect()
}

fn whole_pixels(idle: i64) -> Vec<Line> {
    lines(idle, |hold| {
        sonic(|frame| frame < hold)
            .iter()
            .map(|height| height.floor())
            .collect()
    })
}

fn csv(lines: impl IntoIterator<Item = Line>) -> String {
    let text = |line: Line| {
        format!(
            "{},{},{},{}\n",
            line.trial,
            line.frame,
            u8::from(line.button),
            line.y
        )
    };
    "trial,frame,button,y\n".to_owned() + &String::from_iter(lines.into_iter().map(text))
}

fn run(trace: &str, flags: &[&str]) -> (Sandbox, Outcome) {
    let sandbox = Sandbox::new();
    sandbox.write("hero.csv", trace);
    let outcome = sandbox.run(&[&["fit", "hero.csv"], flags].concat());
    (sandbox, outcome)
}

#[track_caller]
fn row(trace: &str, flags: &[&str]) -> Value {
    serde_json::from_str(&run(trace, &[flags, &["--json"]].concat()).1.exits(0).stdout).unwrap()
}

/// What `detail` says of the trace and the exact model, without what it says of the automaton's fit.
fn notes(row: &Value) -> Vec<&str> {
    let notes = row["detail"]
        .as_str()
        .into_iter()
        .flat_map(|detail| detail.split("; "));
    notes.filter(|note| !note.contains("(SVR)")).collect()
}

#[track_caller]
fn assert_has(row: &Value, cells: Value) {
    for (column, cell) in cells.as_object().unwrap() {
        assert_eq!(&row[column], cell, "{column} in {row:#}");
    }
}

fn sonic_s_constants() -> Value {
    json!({"model_kind": "physics", "takeoff_speed": 6.5, "rise_gravity": 0.21875, "fall_gravity": 0.21875, "release_rule": "clamp"})
}

/// Evenly spread from -1 to 1, and the same on every run.
fn scatter(at: usize) -> f64 {
    let bits = (at as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f64 / f64::from(1 << 23)
        - 1.0
}

#[test]
fn sonic_s_rule_comes_back_from_whole_pixels() {
    let (sandbox, outcome) = run(
        &csv(whole_pixels(5)),
        &["--out", "out", "--json", "--fps", "50"],
    );
    let row: Value = serde_json::from_str(&outcome.exits(0).stdout).unwrap();
    assert_has(&row, sonic_s_constants());
    assert_has(
        &row,
        json!({"name": "hero", "status": "ok", "max_height": 99, "min_height": 38, "takeoff_delay": 1}),
    );
    assert_has(
        &row,
        json!({"frames_per_second": 50.0, "paper_max_hold": 13}),
    );
    assert_has(
        &row,
        json!({"model_match": 1.0, "constants_from": "pixels", "terminal_velocity": null, "warnings": null}),
    );
    assert!((row["down_gravity"].as_f64().unwrap() - 0.21875).abs() < 0.02);
    assert_eq!(
        sandbox.list("out/games/hero"),
        ["arcs.csv", "arcs.svg", "model.json", "result.json"]
    );
    assert!(
        sandbox
            .read("out/parameters.csv")
            .contains(",6.5,0.21875,0.21875,")
    );

    let model = sandbox.json("out/games/hero/model.json");
    assert_has(
        &model["jump"]["before_move"]["phases"][0],
        json!({"speed_above": 4.0, "change": {"set": 4.0}}),
    );
    assert_eq!(model["frames_per_second"], 50.0);
    let expected = sonic(|frame| frame < 7)
        .into_iter()
        .enumerate()
        .map(|(frame, y)| format!("{frame},{}\n", y.floor()));
    sandbox
        .run(&["simulate", "out/games/hero/model.json", "--hold", "7"])
        .exits(0)
        .prints(&String::from_iter(expected));
}

#[test]
fn the_way_of_recording_changes_nothing() {
    let clean = row(&csv(whole_pixels(5)), &[]);
    let changed = |change: fn(Line) -> Line| csv(whole_pixels(5).into_iter().map(change));
    let mut shuffled: Vec<(usize, Line)> = whole_pixels(5).into_iter().enumerate().collect();
    shuffled.sort_by(|a, b| scatter(a.0).total_cmp(&scatter(b.0)));
    let session = whole_pixels(5)
        .into_iter()
        .zip(900..)
        .map(|(line, frame)| Line {
            trial: 0,
            frame,
            ..line
        });
    let words = whole_pixels(5).into_iter().map(|line| {
        format!(
            "{},0;{};take {};{}\r\n",
            line.y, line.button, line.trial, line.frame
        )
    });
    let forms: [(String, &[&str]); 9] = [
        (csv(whole_pixels(0)), &[]),
        (
            changed(|line| Line {
                frame: line.frame + 1000 * line.trial as i64,
                trial: 99 - line.trial,
                ..line
            }),
            &[],
        ),
        (
            changed(|line| Line {
                y: line.y - 7.0 * line.trial as f64,
                ..line
            }),
            &[],
        ),
        (
            changed(|line| Line {
                y: 656.0 - line.y,
                ..line
            }),
            &["--y-down"],
        ),
        (
            changed(|line| Line {
                y: (40.0 - line.y).rem_euclid(256.0),
                ..line
            }),
            &["--y-down"],
        ),
        (
            changed(|line| Line {
                y: line.y / 16.0,
                ..line
            }),
            &["--pixels-per-unit", "16"],
        ),
        (csv(shuffled.into_iter().map(|(_, line)| line)), &[]),
        (csv(session), &[]),
        (
            format!(
                "\u{feff}Jumps\r\n\r\nY;Button;Trial;Frame\r\n{}",
                String::from_iter(words)
            ),
            &[],
        ),
    ];
    for (number, (trace, flags)) in forms.iter().enumerate() {
        assert_eq!(row(trace, flags), clean, "form {number}");
    }
}

#[test]
fn the_row_says_when_the_svr_s_fit_is_not_kept() {
    let detail = |lines: Vec<Line>| row(&csv(lines), &[])["detail"].to_string();
    assert!(detail(whole_pixels(5)).contains("(SVR) and was preferred"));
    let one_parabola = whole_pixels(5).into_iter().filter(|line| line.trial == 20);
    assert_eq!(detail(one_parabola.collect()), "null");
}

#[test]
fn missing_frames_leave_the_constants() {
    let kept = whole_pixels(5)
        .into_iter()
        .enumerate()
        .filter(|(at, _)| scatter(*at) > -0.8);
    let row = row(&csv(kept.map(|(_, line)| line)), &[]);
    assert_has(&row, sonic_s_constants());
    assert_has(&row, json!({"max_height": 99, "model_match": 1.0}));
}

#[test]
fn one_trial_gives_a_model_and_no_match() {
    let one = whole_pixels(3).into_iter().filter(|line| line.trial == 20);
    let trace = csv(one).replace("trial,", "").replace("\n20,", "\n");
    assert_has(
        &row(&trace, &[]),
        json!({"takeoff_speed": 6.5, "fall_gravity": 0.21875, "model_match": null}),
    );
}

#[test]
fn an_engine_s_fractions_pin_its_decimal_constants() {
    let engine = |hold: usize| {
        let (mut heights, mut y, mut speed) = (Vec::new(), 0.0f32, 5.3f32);
        while y > 0.0 || heights.is_empty() {
            speed *= if heights.len() == hold && speed > 0.0 {
                0.5
            } else {
                1.0
            };
            y += speed;
            speed = (speed - 0.27).max(-4.1);
            heights.push(y.max(0.0).into());
        }
        heights
    };
    for digits in [1e2, 1e6] {
        let logged = lines(3, engine).into_iter().map(|line| Line {
            y: ((line.y + 12.34) * digits).round() / digits,
            ..line
        });
        let cells = json!({"takeoff_speed": 5.3, "fall_gravity": 0.27, "terminal_velocity": 4.1, "release_rule": "scale", "model_match": 1.0});
        assert_has(&row(&csv(logged), &[]), cells);
    }
}

#[test]
fn a_second_press_is_fitted_or_else_left_out_with_a_note() {
    let held = |frame| frame < 3 || (12..20).contains(&frame);
    let plain: Vec<f64> = sonic(held).iter().map(|height| height.floor()).collect();
    let double: Vec<f64> = plain[..12]
        .iter()
        .copied()
        .chain(plain[1..30].iter().map(|y| y + plain[11]))
        .chain((0..10).rev().map(|y| f64::from(y * 6)))
        .collect();
    for (heights, detail) in [
        (plain.clone(), vec![]),
        (
            double,
            vec!["the exact model leaves out what a second press does"],
        ),
    ] {
        let row = row(
            &csv([whole_pixels(5), trial(99, 5, &heights, held)].concat()),
            &[],
        );
        assert_has(&row, sonic_s_constants());
        assert_has(&row, json!({"min_height": 38, "max_height": 99}));
        assert_eq!(notes(&row), detail);
    }
}

#[test]
fn a_tracker_s_noise_gives_the_automaton_alone_and_no_false_control() {
    let (sandbox, _) = run(&csv(whole_pixels(5)), &["--out", "out"]);
    let fixed = lines(12, |_| sonic(|_| true)).into_iter().enumerate();
    sandbox.write(
        "hero.csv",
        csv(fixed.map(|(at, line)| Line {
            y: line.y + 1.5 * scatter(at),
            ..line
        })),
    );
    let outcome = sandbox
        .run(&["fit", "hero.csv", "--json", "--out", "out"])
        .exits(0)
        .remarks("wavers");
    let row: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_has(
        &row,
        json!({"model_kind": "none", "takeoff_speed": null, "has_control": false, "warnings": "noisy_trace"}),
    );
    assert_has(&row, json!({"max_height": null}));
    let record = sandbox.json("out/games/hero/result.json");
    let height = record["withheld"]
        .as_array()
        .unwrap()
        .iter()
        .find(|cell| cell["column"] == "max_height")
        .unwrap();
    assert!(
        (height["value"].as_f64().unwrap() - 99.8).abs() < 1.5,
        "{record:#}"
    );
    assert!(
        (row["down_gravity"].as_f64().unwrap() - 0.21875).abs() < 0.02,
        "{row:#}"
    );
    assert!(
        !sandbox.path("out/games/hero/model.json").exists(),
        "the earlier trace's model would mislead"
    );
}

#[test]
fn bad_input_is_refused_with_its_place_and_a_remedy() {
    let header = "trial,frame,button,y\n";
    let downward = csv(whole_pixels(5)
        .into_iter()
        .map(|line| Line { y: -line.y, ..line }));
    let cases = [
        (String::new(), "hero.csv"),
        (header.into(), "no rows"),
        ("trial,frame,y\n1,0,0\n".into(), "no column `button`"),
        (
            format!("{header}1,0,1,0\n1,1,1,high\n"),
            "row 3, column `y`",
        ),
        (format!("{header}1,0,maybe,0\n"), "row 2, column `button`"),
        (format!("{header}1,0.5,1,0\n"), "row 2, column `frame`"),
        (format!("{header}1,0,1,1e300\n"), "too large"),
        (
            format!("{header}1,0,1,0\n1,0,1,5\n"),
            "row 3, column `frame`: row 2 has other values",
        ),
        (format!("{header}1,0,0,0\n1,1,0,9\n"), "never down"),
        (
            format!("{header}1,0,1,0\n1,1,1,0.2\n1,999999999999,1,0\n"),
            "--pixels-per-unit",
        ),
        (
            csv(whole_pixels(5).into_iter().filter(|line| line.frame < 9)),
            "until it has landed",
        ),
        (downward, "add --y-down"),
    ];
    for (trace, message) in cases {
        run(&trace, &[]).1.exits(1).remarks(message);
    }
    run(header, &["--fps", "0"]).1.exits(2);
}
