//! The addresses and offsets that are listed for generated games, against where their source put them.

use super::coded::measure_recipe_with;
use super::oddities::{self, PLAIN_JUMP, PLAIN_WALK};
use super::{options, seeds};
use crate::demo::recipe::Recipe;
use crate::model::Model;
use crate::pipeline::Options;
use crate::pipeline::patch::{self, Aim, Height};
use crate::support::parallel;

#[derive(Default)]
struct Tally {
    /// Each listed byte that is no part of what it is listed as.
    wrong: Vec<String>,
    /// What the game has that isn't listed in full.
    missing: Vec<String>,
    /// How many variables and constants the game has.
    count: usize,
}

/// The bytes of each variable and constant that the model lists.
fn listed(model: &Model) -> Vec<(String, Vec<u32>)> {
    let number = |address: &String| u32::from_str_radix(&address[1..], 16).unwrap();
    let variables = model.variables.iter();
    let variables =
        variables.map(|it| (it.name.clone(), it.addresses.iter().map(number).collect()));
    let constants = model.constants.iter();
    variables
        .chain(constants.map(|it| (it.name.clone(), it.every_offset().collect())))
        .collect()
}

fn tally(seed: u64) -> Tally {
    let recipe = Recipe::with_decoys(seed);
    let options = Options {
        standing_only: false,
        ..options()
    };
    let model = measure_recipe_with(&recipe, &options).model;
    let (mut listed, layout) = (model.as_ref().map_or(Vec::new(), listed), recipe.layout());
    // A fraction that doesn't count 256 to a pixel has a line of its own.
    if let Some(at) = listed.iter().position(|(name, _)| name == "y_fraction") {
        let (_, fraction) = listed.remove(at);
        listed[0].1.extend(fraction);
    }
    let mut tally = Tally::default();
    for (name, bytes) in &listed {
        // A second counter, or a constant that was found for one heading, is named after the first or the whole.
        let stem = name.trim_end_matches("_2").split("_going_").next().unwrap();
        // These games steer in the air by the code that walks.
        let stem = stem.replace("air_", "run_");
        let own = layout.iter().find(|place| place.name == stem);
        if !own.is_some_and(|own| {
            bytes
                .iter()
                .all(|byte| own.needed.contains(byte) || own.allowed.contains(byte))
        }) {
            tally
                .wrong
                .push(format!("seed {seed}: {name} at {bytes:X?}, for {own:X?}"));
        }
    }
    for place in layout.iter().filter(|place| !place.needed.is_empty()) {
        let own = listed.iter().find(|(name, _)| name == place.name);
        tally.count += 1;
        if !own.is_some_and(|(_, bytes)| place.needed.iter().all(|byte| bytes.contains(byte))) {
            tally
                .missing
                .push(format!("seed {seed}: {place:X?} is listed as {own:X?}"));
        }
    }
    tally
}

#[test]
fn decoys_a_fraction_in_sixteenths_a_timer_of_gravity_and_a_flutter_lead_to_no_wrong_byte() {
    for (seed, is_whole) in [
        (1001, true),
        (1002, true),
        (1038, false),
        (1045, false),
        (1054, false),
        (1049, false),
        (1090, false),
        (3023, false),
    ] {
        let Tally { wrong, missing, .. } = tally(seed);
        assert!(wrong.is_empty(), "{wrong:?}");
        assert!(missing.is_empty() || !is_whole, "{missing:?}");
    }
}

#[test]
fn the_first_step_of_a_table_has_its_own_value_and_no_byte_of_sign() {
    for seed in [2040, 2058, 11333, 11403] {
        let recipe = Recipe::random(seed);
        let model = measure_recipe_with(&recipe, &options()).model.unwrap();
        let step = model.constant("takeoff_speed").unwrap();
        assert_eq!(
            (step.value, &step.offsets),
            (recipe.truth().takeoff, &recipe.offsets().takeoff),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "takes a few minutes; experiments/accuracy/README.md has the result"]
fn of_100_more_layouts_no_listed_byte_is_wrong_and_nearly_all_are_whole() {
    let seeds = seeds(1000..1100);
    let mut all = Tally::default();
    for one in parallel::map(&seeds, |&seed| tally(seed)) {
        all.wrong.extend(one.wrong);
        all.missing.extend(one.missing);
        all.count += one.count;
    }
    println!("{}", all.missing.join("\n"));
    println!(
        "{} of {} are whole",
        all.count - all.missing.len(),
        all.count
    );
    assert!(all.wrong.is_empty(), "{}", all.wrong.join("\n"));
    assert!(all.missing.len() * 20 <= all.count);
}

/// The names and addresses of x's variables in a game that scrolls by `panned`. Its screens are counted in `state`, which
/// places a sprite of scenery. Nothing reads the copies in `timer` and `scratch`.
fn across(walk: &str) -> Vec<(String, Vec<u32>)> {
    let scenery = "
        copy timer, panned
        copy scratch, state
        set 0x2f0, 40
        set 0x2f1, 2
        copy 0x2f3, state
        rts";
    let measurement = oddities::measure(PLAIN_JUMP, &format!("{walk}\n.done:{scenery}"), false);
    let mut variables = listed(&measurement.model.unwrap());
    variables.retain(|variable| variable.0.starts_with('x'));
    variables
}

#[test]
fn a_place_on_the_screen_comes_with_its_camera() {
    let walk = "
        lda pad
        and #LEFT
        beq .right
        lda across + 1
        cmp #24
        bcc .right
        dec across + 1
    .right:
        lda pad
        and #RIGHT
        beq .done
        inc across + 1
        lda across + 1
        cmp #160
        bcc .done
        dec across + 1
        inc panned
        bne .done
        inc state";
    let wanted = [
        ("x_on_screen".into(), vec![0x21]),
        ("x_camera".into(), vec![0x33, 0x0E]),
    ];
    assert_eq!(across(walk), wanted);
}

#[test]
fn a_place_in_the_world_comes_with_its_byte_of_screens() {
    let walk = "
        lda pad
        and #LEFT
        beq .right
        lda leftward
        beq .right
        dec leftward
    .right:
        lda pad
        and #RIGHT
        beq .follow
        inc leftward
        bne .follow
        inc state
    .follow:
        copy panned, leftward";
    assert_eq!(across(walk), [("x".into(), vec![0x33, 0x28])]);
}

#[test]
fn the_scroll_of_a_runner_is_no_x() {
    assert_eq!(across("inc panned"), []);
}

#[test]
fn a_number_in_a_sentence_has_only_its_own_constant_s_hex() {
    // The take-off is as fast as the fastest fall, and is stored with the other sign.
    let fly = "
        jsr takes_off
        beq .fall
        wset speed, 0x400
    .fall:
        jmp fall";
    let text = oddities::measure(fly, PLAIN_WALK, true)
        .record
        .description
        .join(" ");
    assert!(text.contains("takes off at 4 px a tick ($0400;"), "{text}");
    assert!(text.contains("settles at 4 px a tick ($FC00;"), "{text}");
}

/// The patch that raises, by a fifth, a jump of a pixel a tick. `test` has the height in A, and turns it or goes to `.done`.
fn raised(test: &str) -> patch::Patch {
    let fly = format!(
        "
        jsr takes_off
        lda aloft
        beq .done
        lda state
        bne .down
        inc height + 1
        lda height + 1
        {test}
    .turn:
        inc state
        rts
    .down:
        dec height + 1
        bne .done
        set state, 0
        sta aloft
    .done:
        rts"
    );
    let aim = Aim {
        height: Some(Height::Percent(120.0)),
        ..Aim::default()
    };
    patch::patch(&oddities::game(&fly, PLAIN_WALK), &[], aim, &options()).unwrap()
}

#[test]
fn a_rise_with_no_constant_is_raised_by_the_line_at_which_it_ends_with_a_warning() {
    let patch = raised("cmp #40\nbcc .done");
    assert_eq!(patch.after.record.row.max_height, Some(48));
    assert_eq!(
        [&patch.changes[0].constant.stored, &patch.changes[0].stored],
        ["$28", "$30"]
    );
    assert!(
        patch
            .warnings
            .iter()
            .any(|warning| warning.contains("is no known constant"))
    );
}

#[test]
fn a_line_that_is_tested_twice_is_moved_in_both_places() {
    let patch = raised("cmp #40\nbcs .turn\njsr .done\nlda height + 1\ncmp #40\nbcc .done");
    assert_eq!(patch.after.record.row.max_height, Some(48));
    assert_eq!(patch.changes[0].constant.every_offset().count(), 2);
}

#[test]
fn a_take_off_that_never_comes_down_is_passed_over_for_the_nearest_that_does() {
    // Whole pixels: 15 gives 120 px, and 16 gives 136. A speed of 17 or more never slows.
    let fly = "
        jsr takes_off
        beq .aloft
        set speed + 1, 15
    .aloft:
        lda aloft
        beq .done
        jsr move
        lda aloft
        beq .done
        lda speed + 1
        cmp #17
        bpl .done
        sec
        sbc #1
        sta speed + 1
    .done:
        rts";
    let aim = Aim {
        height: Some(Height::Percent(120.0)),
        ..Aim::default()
    };
    let patch = patch::patch(&oddities::game(fly, PLAIN_WALK), &[], aim, &options()).unwrap();
    assert_eq!(patch.after.record.row.max_height, Some(136));
}
