//! Games that code their jump in different ways.

use super::*;
use crate::demo::recipe::{
    Constants, Flight, Flutter, Pace, Position, Recipe, Release, ShortHop, Speed,
};
use crate::model::{Clock, Kind, Model};
use crate::results::table::Status;
use crate::support::parallel;

fn measure_recipe(recipe: &Recipe) -> Measurement {
    measure_recipe_with(recipe, &options())
}

pub(super) fn measure_recipe_with(recipe: &Recipe, options: &Options) -> Measurement {
    let start = Some(start::Source::Bytes(recipe.start_script().into()));
    pipeline::measure(
        &Game {
            start,
            ..Game::new(rom::Source::Bytes(recipe.assemble().into()))
        },
        options,
        |_| None,
    )
}

#[derive(Debug, PartialEq)]
enum Fault {
    /// A filled cell, or a model that is called exact, isn't the recipe's own.
    Wrong(String),
    /// There is no exact model.
    Empty(String),
}

/// The model, if it is exact and every filled cell is the recipe's own.
fn exact(recipe: &Recipe) -> Result<Model, Fault> {
    let Measurement { record, model, .. } = measure_recipe(recipe);
    let (row, truth) = (&record.row, recipe.truth());
    // Every recipe has a jump, so only a doubt excuses a row that says otherwise.
    if row.status == Some(Status::NoJump) && (row.motion.is_some() || row.warnings.is_none()) {
        return Err(Fault::Wrong(format!("it has no jump: {:?}", row.detail)));
    }
    let is_plain = recipe.flight == Flight::Parabola && recipe.gravity_every == 1;
    let peak = |hold: usize| recipe.heights(hold).into_iter().max().map(f64::from);
    let peaks = || (1..=70).filter_map(peak).filter(|&peak| peak > 0.0);
    let frames_a_tick = row
        .ticks_per_frame
        .map(|share| (10.0 / share).round() / 10.0);
    let cells = [
        ("take-off", row.takeoff_speed, Some(truth.takeoff)),
        (
            "rising gravity",
            row.rise_gravity.filter(|_| is_plain),
            truth.rise_gravity,
        ),
        ("falling gravity", row.fall_gravity, truth.fall_gravity),
        (
            "terminal velocity",
            row.terminal_velocity,
            Some(truth.terminal_velocity),
        ),
        ("frames a tick", frames_a_tick, Some(truth.frames_per_tick)),
        (
            "height",
            row.max_height.map(f64::from),
            peaks().reduce(f64::max),
        ),
        (
            "least height",
            row.min_height.map(f64::from),
            peaks().reduce(f64::min),
        ),
    ];
    for (name, found, truth) in cells {
        if found.is_some() && found != truth {
            return Err(Fault::Wrong(format!(
                "the {name} is {found:?}, not {truth:?}"
            )));
        }
    }
    let model = model
        .filter(|model| model.model_match == Some(1.0))
        .ok_or_else(|| Fault::Empty(format!("{:?} {:?}", record.warnings, row.detail)))?;
    let in_ticks = Model {
        clock: Clock::default(),
        ..model.clone()
    };
    for hold in 1..=70 {
        let (found, truth) = (in_ticks.simulate(hold), recipe.heights(hold));
        if found != truth {
            return Err(Fault::Wrong(format!(
                "hold {hold} gives {found:?}, not {truth:?}"
            )));
        }
    }
    Ok(model)
}

/// Prints each fault, and gives the seeds that are wrong and those that are empty.
fn sweep(seeds: impl IntoIterator<Item = u64>) -> (Vec<u64>, Vec<u64>) {
    let seeds = Vec::from_iter(seeds);
    let outcomes = parallel::map(&seeds, |&seed| exact(&Recipe::random(seed)).err());
    let (mut wrong, mut empty) = (Vec::new(), Vec::new());
    for (seed, fault) in seeds.into_iter().zip(outcomes) {
        let (list, kind, why) = match fault {
            Some(Fault::Wrong(why)) => (&mut wrong, "wrong", why),
            Some(Fault::Empty(why)) => (&mut empty, "empty", why),
            None => continue,
        };
        println!("seed {seed} is {kind}: {why}\n  {:?}", Recipe::random(seed));
        list.push(seed);
    }
    (wrong, empty)
}

#[test]
fn seeded_codings_come_back_exactly() {
    assert_eq!(sweep(0..30), (vec![], vec![]));
}

#[test]
#[ignore = "takes a few minutes; experiments/accuracy/README.md has the result"]
fn of_500_more_codings_none_is_wrong_and_nearly_all_are_exact() {
    let seeds = seeds(1000..1500);
    let count = seeds.len();
    let (wrong, empty) = sweep(seeds);
    println!("{} of {count} are exact", count - wrong.len() - empty.len());
    assert_eq!(wrong, [0; 0]);
    assert!(empty.len() * 50 <= count, "{empty:?}");
}

#[test]
fn a_jump_that_hovers_too_long_to_be_followed_is_never_dismissed_in_silence() {
    // At 20 ticks a second, it stays at its peak for over 50 frames.
    let row = measure_recipe(&Recipe {
        takeoff: 2,
        gravity_every: 16,
        ..Recipe::random(28)
    })
    .record
    .row;
    assert_eq!(
        (row.max_height, row.warnings.as_deref()),
        (None, Some("lift_ruled_out"))
    );
}

#[test]
fn what_no_short_rule_says_comes_back_as_a_program() {
    let plain = Recipe::default();
    let recipes = [
        Recipe {
            release: Release::HighByte,
            ..plain.clone()
        },
        Recipe {
            short_hop: Some(ShortHop {
                wind_up: 5,
                speed: 0x300,
            }),
            ..plain.clone()
        },
        Recipe {
            flutter: Some(Flutter {
                ticks: 9,
                speed: 0x80,
            }),
            ..plain
        },
    ];
    for recipe in recipes {
        let model = exact(&recipe).unwrap();
        assert_eq!(model.kind(), Kind::Program, "{recipe:?}");
        let buttons: Vec<bool> = (0..90)
            .map(|tick| tick < 9 || (24..31).contains(&tick))
            .collect();
        let truth = recipe.play(&buttons);
        let landing = truth.iter().rposition(|&height| height > 0).unwrap() + 1;
        assert_eq!(
            model.predict(&buttons)[..=landing],
            truth[..=landing],
            "{recipe:?}"
        );
    }
}

#[test]
fn the_clock_is_the_move_s_and_lag_shows_only_in_the_time() {
    let slow = measure_recipe(&Recipe {
        pace: Pace::Every(3),
        ..Recipe::default()
    })
    .record;
    assert_eq!(slow.row.ticks_per_frame, Some(0.333333));
    assert!(
        slow.description
            .iter()
            .any(|line| line.contains("4.5 px a tick ($FB80; 90 px/s)")),
        "{:?}",
        slow.description
    );

    let [smooth, lagging] = [false, true].map(|lags| {
        measure_recipe(&Recipe {
            lags,
            ..Recipe::default()
        })
        .record
        .row
    });
    assert_eq!(
        (lagging.automaton(), lagging.takeoff_speed),
        (smooth.automaton(), Some(4.5))
    );
    // Video frames count lag.
    assert!(lagging.air_frames > smooth.air_frames);
}

#[test]
fn heights_come_from_the_position_whatever_the_picture_does() {
    let plain = Recipe {
        takeoff: 0x410,
        takeoff_moves: false,
        ..Recipe::default()
    };
    let recipes = [
        Recipe {
            pose_shift: 4,
            ..plain.clone()
        },
        Recipe {
            somersault: true,
            ..plain.clone()
        },
        Recipe {
            position: Position::SpriteMemory,
            ..plain.clone()
        },
        Recipe {
            position: Position::Screen,
            takeoff: 0x600,
            ..plain
        },
    ];
    for recipe in recipes {
        assert_eq!(
            exact(&recipe).map(|model| model.summary().unwrap().takeoff_speed),
            Ok(Some(recipe.truth().takeoff))
        );
    }
}

#[test]
fn each_way_of_storing_a_constant_gives_its_offsets() {
    use Constants::*;
    for (constants, speed) in [
        (Immediate, Speed::SizeAndDirection),
        (Table, Speed::Signed),
        (Negated, Speed::Biased),
        (Split, Speed::Signed),
        (CopiedToRam, Speed::Signed),
    ] {
        let recipe = Recipe {
            constants,
            speed,
            fall_gravity: 0x150,
            terminal: 0x780,
            enemy: true,
            ..Recipe::default()
        };
        let (model, truth) = (exact(&recipe).unwrap(), recipe.offsets());
        let offsets = |name: &str| {
            model
                .constants
                .iter()
                .find(|constant| constant.name == name)
                .map(|constant| constant.offsets.clone())
        };
        assert_eq!(
            (offsets("takeoff_speed"), offsets("fall_gravity")),
            (Some(truth.takeoff), Some(truth.fall_gravity)),
            "{constants:?}: {:?}",
            model.summary()
        );
    }
}

#[test]
fn a_hidden_clock_a_thrust_at_the_take_off_and_part_of_a_speed_give_no_wrong_cell() {
    let seeds = [7018, 7049, 7197, 7149, 7223, 7243, 7352, 9186, 9247];
    assert_eq!(sweep(seeds), (vec![], vec![]));
}

#[test]
fn a_speed_has_its_top_byte_though_only_the_take_off_fills_it() {
    assert_eq!(sweep([8095, 8371]), (vec![], vec![]));
}

#[test]
fn the_whole_pixels_of_a_speed_or_a_step_are_no_take_off() {
    assert_eq!(sweep([11333, 11382, 11403, 11413]), (vec![], vec![]));
}

#[test]
fn a_pose_that_is_drawn_higher_by_the_first_move_is_no_curl() {
    assert_eq!(sweep([8307, 9084, 9223]), (vec![], vec![]));
}

#[test]
fn a_slow_game_that_lags_or_scrolls_has_its_position_camera_and_clock() {
    assert_eq!(
        sweep([8064, 8192, 8205, 8224, 8487, 9182]),
        (vec![], vec![])
    );
}

#[test]
fn a_flutter_is_no_flap_where_nothing_walks() {
    assert_eq!(sweep([8312]), (vec![], vec![]));
}

#[test]
fn a_rise_that_outlasts_the_paper_s_longest_hold_has_its_whole_height() {
    assert_eq!(sweep(7161..7162), (vec![], vec![]));
}

#[test]
fn a_camera_that_follows_only_the_last_pixel_counts_in_the_height() {
    assert_eq!(sweep(8199..8200), (vec![], vec![]));
}

#[test]
fn a_saved_start_gives_the_same_row_and_the_same_start_again() {
    let recipe = Recipe {
        pace: Pace::SkipsOneInSix,
        ..Recipe::default()
    };
    let first = measure_recipe(&recipe);
    let start = Some(start::Source::Bytes(file(&first, "start.fm2").to_vec()));
    let game = Game {
        start,
        ..Game::new(rom::Source::Bytes(recipe.assemble().into()))
    };
    let again = pipeline::measure(&game, &options(), |_| None);
    assert_eq!(again.record.row, first.record.row);
    assert!(file(&again, "start.fm2") == file(&first, "start.fm2"));
}
