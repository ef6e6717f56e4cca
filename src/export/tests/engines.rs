//! Exported code, run by each language's own tools against `Body` and `simulate`. `.ci/export` runs these.
//!
//! `HANGTIME_GAMES` may name a `games` folder, whose models are then tried beside the seeded ones.
//!
//! A driver in `tests/export` reads `input.txt`. A line of one number makes a new `Jump` of that model. Any other is a
//! frame, `button direction run crouch floor ceiling climbing` and the level's numbers in sixteenths, for which the driver
//! prints `> height airborne x`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::models::{self, Dice, Frame};
use crate::export::{Language, source};
use crate::model::{Body, Level, Model};

const PLAYED_FRAMES: usize = 1200;
const HOLDS: [usize; 4] = [1, 4, 12, 90];
/// Some seeded jumps never land.
const LONGEST_JUMP: usize = 200;
/// Drivers print x in these parts of a pixel, as an integer.
const X_UNITS: f64 = 65536.0;

struct Workspace {
    folder: TempDir,
    models: Vec<Model>,
    /// For each frame, its model and the line that a driver must print.
    expected: Vec<(usize, String)>,
}

impl Workspace {
    fn new(language: Language, extension: &str, wrap: fn(usize, String) -> String) -> Workspace {
        let mut bench = Workspace { folder: TempDir::new().unwrap(), models: models::seeded(), expected: Vec::new() };
        if let Some(games) = std::env::var_os("HANGTIME_GAMES") {
            let paths = fs::read_dir(games).unwrap().map(|entry| entry.unwrap().path().join("model.json"));
            let measured: Vec<Model> =
                paths.filter(|path| path.exists()).map(|path| Model::read(&path).unwrap()).collect();
            assert!(!measured.is_empty(), "HANGTIME_GAMES holds no model");
            bench.models.extend(measured);
        }
        let mut input = String::new();
        for (number, model) in bench.models.iter().enumerate() {
            fs::write(bench.folder.path().join(format!("{number}.{extension}")), wrap(number, source(model, language)))
                .unwrap();
            for (frames, heights) in scripts(model, number as u64) {
                input += &format!("{number}\n");
                let mut body = Body::new(model);
                for (at, Frame { controls, floor, ceiling, level }) in frames.into_iter().enumerate() {
                    let [jump, run, crouch] = [controls.jump, controls.run, controls.crouch].map(u8::from);
                    input += &format!("{jump} {} {run} {crouch} {floor} {ceiling}", controls.direction);
                    let Level {
                        launch_speed,
                        climbing,
                        climb_speed,
                        gravity,
                        fall_speed,
                        top_speed,
                        acceleration,
                        braking,
                    } = level;
                    let numbers = [launch_speed, climb_speed, gravity, fall_speed, top_speed, acceleration, braking];
                    input +=
                        &format!(" {} {}\n", u8::from(climbing), numbers.map(|n| (n * 16.0).to_string()).join(" "));
                    (body.floor, body.ceiling, body.level) = (floor, ceiling, level);
                    body.step(controls);
                    let height = heights.get(at).copied().unwrap_or(body.height());
                    let (airborne, x) = (u8::from(body.is_airborne()), (body.mover.x * X_UNITS).floor() as i64);
                    bench.expected.push((number, format!("{height} {airborne} {x}")));
                }
            }
        }
        fs::write(bench.folder.path().join("input.txt"), input).unwrap();
        let driver = format!("driver.{extension}");
        let drivers = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/export");
        fs::copy(drivers.join(&driver), bench.folder.path().join(driver)).unwrap();
        bench
    }

    /// What a tool prints. Any complaint of its own fails the test.
    fn run(&self, tool: &str, arguments: &[&str]) -> String {
        // Godot complains of the C locale, and would leave files in the home folder.
        let mut command = Command::new(tool);
        command.env("LANG", "en").env("XDG_DATA_HOME", self.folder.path());
        let output = command.args(arguments).current_dir(&self.folder).output();
        let output = output.unwrap_or_else(|error| panic!("this test needs {tool}: {error}"));
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{tool}: {}\n{complaints}", output.status);
        String::from_utf8(output.stdout).unwrap()
    }

    fn check(&self, tool: &str, arguments: &[&str]) {
        let output = self.run(tool, arguments);
        let lines: Vec<&str> = output.lines().filter_map(|line| line.strip_prefix("> ")).collect();
        for (at, (line, (model, expected))) in lines.iter().zip(&self.expected).enumerate() {
            assert_eq!(line, expected, "frame {at} of the input, with {}", self.models[*model].to_json());
        }
        assert_eq!(lines.len(), self.expected.len());
        println!("{tool}: {} models agree on {} frames", self.models.len(), lines.len());
    }
}

/// Seeded play, and standing jumps with the heights that `simulate` gives them.
fn scripts(model: &Model, seed: u64) -> impl Iterator<Item = (Vec<Frame>, Vec<i32>)> {
    let standing = HOLDS.map(|hold| {
        let heights = model.simulate(hold);
        ((0..heights.len().min(LONGEST_JUMP)).map(|frame| Frame::standing(frame < hold)).collect(), heights)
    });
    standing.into_iter().chain([(Dice::new(!seed).play(PLAYED_FRAMES), Vec::new())])
}

#[test]
#[ignore = "needs node"]
fn javascript_agrees_frame_for_frame() {
    Workspace::new(Language::JavaScript, "mjs", |_, code| code).check("node", &["driver.mjs"]);
}

#[test]
#[ignore = "needs mcs and mono"]
fn csharp_compiles_without_warnings_and_agrees_frame_for_frame() {
    let bench =
        Workspace::new(Language::CSharp, "cs", |number, code| format!("namespace Model{number} {{\n{code}}}\n"));
    bench.run("mcs", &["-warnaserror", "-langversion:4", "-out:driver.exe", "-recurse:*.cs"]);
    bench.check("mono", &["driver.exe"]);
}

#[test]
#[ignore = "needs godot3-server"]
fn gdscript_agrees_frame_for_frame_in_godot_3() {
    Workspace::new(Language::GdScript, "gd", |_, code| code).check("godot3-server", &["--script", "driver.gd"]);
}

#[test]
#[ignore = "needs gdparse, from gdtoolkit 4"]
fn gdscript_parses_as_godot_4() {
    let bench = Workspace::new(Language::GdScript, "gd", |_, code| code);
    let files: Vec<String> = (0..bench.models.len()).map(|number| format!("{number}.gd")).collect();
    assert_eq!(bench.run("gdparse", &files.iter().map(String::as_str).collect::<Vec<_>>()), "");
}
