use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::Operator;
use super::samples::{clamped, hopper, model, random};
use crate::model::{Body, CeilingRule, Clock, Constant, Controls, Kind, Mechanics, Model, samples};

fn read(text: &str) -> Result<Model, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Model::read(file.path()).map_err(|error| error.to_string())
}

/// The height after each character: `#` has the button down, and `v` lowers the floor by 8 pixels.
fn play(model: &Model, ceiling: f64, script: &str) -> Vec<i32> {
    let mut body = Body::new(model);
    body.set("ceiling_height", ceiling);
    let frame = |key| {
        if key == 'v' {
            body.set_floor(body.get("floor_height") - 8.0);
        }
        body.step(Controls {
            jump: key == '#',
            ..Controls::default()
        });
        body.height()
    };
    script.chars().map(frame).collect()
}

fn with(mechanics: Mechanics) -> Model {
    Model {
        mechanics,
        ..hopper()
    }
}

#[test]
fn a_program_of_a_rule_plays_as_the_rule_does() {
    assert_eq!(
        (clamped().kind(), samples::clamped().kind()),
        (Kind::Program, Kind::Physics)
    );
    for hold in 1..40 {
        assert_eq!(clamped().simulate(hold), samples::clamped().simulate(hold));
    }
    let script = "vvv..............####################............#..........";
    assert_eq!(
        play(&clamped(), 9.0, script),
        play(&samples::clamped(), 9.0, script)
    );
}

#[test]
fn a_wind_up_stays_on_the_floor_and_chooses_the_jump() {
    assert_eq!(hopper().simulate(1), [0, 0, 2, 3, 3, 2, 0]);
    assert_eq!(hopper().simulate(3), [0, 0, 4, 7, 9, 10, 10, 9, 7, 4, 1, 0]);
    assert_eq!(
        play(&hopper(), 99.0, "#....#...."),
        [0, 0, 2, 3, 3, 5, 6, 6, 5, 3]
    );
}

#[test]
fn a_ceiling_runs_the_bump_unless_its_rule_says_otherwise() {
    let under = |rule| {
        play(
            &with(Mechanics {
                ceiling: rule,
                ..Mechanics::default()
            }),
            5.0,
            "###.....",
        )
    };
    assert_eq!(under(None), [0, 0, 4, 5, 3, 0, 0, 0]);
    assert_eq!(under(Some(CeilingRule::Keep)), [0, 0, 4, 5, 5, 5, 5, 4]);
    assert_eq!(under(Some(CeilingRule::Ignore)), [0, 0, 4, 7, 9, 10, 10, 9]);
}

#[test]
fn a_ledge_starts_a_fall_and_late_early_and_held_presses_follow_the_mechanics() {
    assert_eq!(play(&hopper(), 99.0, "v#..."), [-1, -3, -6, -8, -8]);
    let at_once = |mechanics| Model {
        mechanics,
        ..model(json!({
            "variables": [{"name": "speed", "standing": 0, "falling": -1}],
            "units_per_pixel": 1,
            "tick": [
                ["if", "on_floor", [["set", "speed", ["*", "button", 2]]], []],
                ["set", "move", "speed"],
                ["set", "speed", ["-", "speed", 2]]
            ]
        }))
    };
    let none = Mechanics::default;
    assert_eq!(
        play(
            &at_once(Mechanics {
                coyote_ticks: Some(2),
                ..none()
            }),
            99.0,
            "v#.."
        ),
        [-1, 1, 1, -1]
    );
    assert_eq!(
        play(
            &at_once(Mechanics {
                buffer_ticks: Some(2),
                ..none()
            }),
            99.0,
            "#.#.."
        ),
        [2, 2, 0, 2, 2]
    );
    assert_eq!(
        play(
            &at_once(Mechanics {
                repeats: Some(true),
                ..none()
            }),
            99.0,
            "#####"
        ),
        [2, 2, 0, 2, 2]
    );
    assert_eq!(play(&at_once(none()), 99.0, "#####"), [2, 2, 0, 0, 0]);
}

#[test]
fn a_press_that_lifts_nothing_ends_after_sixty_ticks_with_the_button_up() {
    let still = model(json!({"units_per_pixel": 1, "tick": [["set", "move", -1]]}));
    assert_eq!(still.simulate(100), [0; 160]);
}

#[test]
fn a_slow_clock_runs_one_tick_in_so_many_frames() {
    let clock = Clock {
        tick_every: 3,
        first_tick: 1,
        ..Clock::default()
    };
    assert_eq!(
        Model { clock, ..clamped() }.simulate(99)[..11],
        [0, 0, 0, 0, 6, 6, 6, 12, 12, 12, 18]
    );
    for (skip_every, first_skip) in [(0, 0), (6, 4), (6, 3), (5, 0), (3, 1)] {
        let clock = Clock {
            skip_every,
            first_skip,
            ..clock
        };
        let ticks = (0..30).filter(|&frame| clock.ticks_on(frame)).count();
        assert!(
            (clock.ticks_per_frame() * 30.0 - ticks as f64).abs() < 1e-9,
            "{clock:?}"
        );
        assert_eq!(
            read(&Model { clock, ..clamped() }.to_json()).is_ok(),
            ticks > 0
        );
    }
    assert!(!clamped().to_json().contains("tick_every"));
}

#[test]
fn arithmetic_wraps_and_an_index_stays_in_its_table() {
    assert_eq!(Operator::Add.apply(i32::MAX, 1), i32::MIN);
    assert_eq!(
        (
            Operator::ShiftRight.apply(-5, 1),
            Operator::ShiftLeft.apply(1, -1)
        ),
        (-3, i32::MIN)
    );
    let entry = |index: i32| {
        let looks_up = model(json!({
            "tables": [{"name": "steps", "first": -1, "values": [7, 8, 9]}],
            "units_per_pixel": 1,
            "tick": [["set", "move", ["steps", index]]]
        }));
        play(&looks_up, 99.0, "#")[0]
    };
    assert_eq!([i32::MIN, -1, 0, 1, i32::MAX].map(entry), [7, 7, 8, 9, 9]);
}

#[test]
fn the_listing_reads_as_code() {
    let expected = "\
step starts at -3
steps[1...] = 8, 6, 4, 2, 0, -2, -4, -6
on each tick, with move in 1/2 px upward:
  step = step + 1
  if step < 0:
    move = -1
  else:
    if step == 0:
      step = 3 - (button << 1)
    else if button & (step == 6):
      step = 3
    move = steps[step]";
    assert_eq!(hopper().program.unwrap().listing().join("\n"), expected);
}

#[test]
fn a_file_has_a_statement_to_a_line_and_reads_back() {
    assert!(
        hopper()
            .to_json()
            .contains("\n      [\"set\", \"step\", [\"+\", \"step\", 1]],\n")
    );
    let constant = Constant {
        name: "takeoff_speed".into(),
        value: 5.0,
        stored: "$FFB0".into(),
        offsets: vec![2_000_017, 2_000_016],
        addresses: vec!["$8001".into(), "$8000".into()],
        bank: 122,
        instruction: "LDA #$B0".into(),
        pixels_per_unit: 0.25,
        copies: vec![vec![16]],
        copy_units: vec![-64.0],
        copied_at: Some(3),
        listing: vec!["$8000: LDA #$B0".into()],
    };
    let deepest = (0..40).fold(json!(8_000_000), |inner, _| json!(["+", inner, 1]));
    let deepest = (0..40).fold(json!(["set", "move", deepest]), |inner, _| {
        json!(["if", 1, [inner], []])
    });
    let deepest = Model {
        constants: vec![constant],
        ..model(json!({"units_per_pixel": 1, "tick": [deepest]}))
    };
    for model in (0..20)
        .map(|seed| Model::of_program("\n  \"program\": null", 60.0, random(seed)))
        .chain([deepest])
    {
        assert_eq!(read(&model.to_json()), Ok(model));
    }
}

#[test]
fn a_damaged_program_is_refused_with_the_cause() {
    let nested = |leaf| (0..60).fold(leaf, |inner, _| json!(["+", inner, 1]));
    let value = "/program/tick/0/2";
    let faults = [
        (value, json!("stpe"), "reads `stpe`"),
        (value, json!(["stpes", 0]), "no table `stpes`"),
        (value, json!(["/", 1, 2]), "`/` is not one of"),
        (value, json!(["<<", 1, 32]), "shifts by 32"),
        (value, json!([">>", 1, -1]), "shifts by -1"),
        (value, json!(1u32 << 31), "32-bit integer"),
        (value, nested(json!(1)), "nests more than"),
        (value, nested(json!(0.5)), "32-bit integer"),
        ("/program/tick/0", json!(["step", 1]), "a statement must be"),
        ("/program/tick/0/1", json!("button"), "sets its input"),
        (
            "/program/tick/0/1",
            json!("a; alert(1)"),
            "must be a letter",
        ),
        ("/program/tick", json!([]), "never sets `move`"),
        (
            "/program/tick",
            json!(vec![json!(["set", "move", 1]); 5001]),
            "more than 10000 parts",
        ),
        ("/program/variables/0/name", json!("move"), "can't declare"),
        (
            "/program/variables",
            json!(vec![json!({"name": "a", "standing": 0, "falling": 0}); 2]),
            "`a` twice",
        ),
        ("/program/tables/0/name", json!("é"), "must be a letter"),
        ("/program/tables/0/values", json!([]), "is empty"),
        ("/program/units_per_pixel", json!(0), "`units_per_pixel`"),
        ("/program", Value::Null, "either `jump` or `program`"),
    ];
    for (path, damage, cause) in faults {
        let mut file = json!(hopper());
        *file.pointer_mut(path).unwrap() = damage;
        let error = read(&file.to_string()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let both = Model {
        jump: samples::clamped().jump,
        ..hopper()
    };
    assert!(
        read(&both.to_json())
            .unwrap_err()
            .contains("either `jump` or `program`")
    );
}

#[test]
fn a_mangled_program_is_refused_or_plays() {
    let junk = json!([
        null,
        0,
        -1,
        31,
        i32::MAX,
        i32::MIN,
        1e99,
        "",
        "move",
        "*",
        "<<",
        "y",
        "*/",
        [],
        {},
        ["*", "y", "y"]
    ]);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut played, mut refused) = (0, 0);
    for seed in 0..600 {
        let mut file = json!(Model::of_program("", 60.0, random(seed)));
        let mut part = &mut file["program"];
        while dice.gen_bool(0.95)
            && (part.is_object() || part.as_array().is_some_and(|items| !items.is_empty()))
        {
            let mut children: Vec<&mut Value> = match part {
                Value::Object(fields) => fields.values_mut().collect(),
                list => list.as_array_mut().unwrap().iter_mut().collect(),
            };
            part = children.swap_remove(dice.gen_range(0..children.len()));
        }
        *part = junk.as_array().unwrap().choose(&mut dice).unwrap().clone();
        match read(&file.to_string()) {
            Ok(model) => {
                assert!(
                    !model.simulate(5).is_empty() && !model.program.unwrap().listing().is_empty()
                );
                played += 1;
            }
            Err(error) => {
                assert!(error.contains("is damaged"), "{error}");
                refused += 1;
            }
        }
    }
    assert!(
        played > 30 && refused > 30,
        "{played} played and {refused} were refused"
    );
}
