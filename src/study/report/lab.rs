//! The jump lab's part of the page: its script, and what it knows of each model. `lab/games.js` reads the latter.

use std::collections::HashMap;
use std::io;

use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::export;
use crate::model::Model;

/// Modules, each after those that it imports.
pub(super) const SCRIPTS: &[&str] = &[
    include_str!("dom.js"),
    include_str!("save.js"),
    include_str!("lab/room.js"),
    include_str!("lab/memory.js"),
    include_str!("lab/games.js"),
    include_str!("lab/tuner.js"),
    include_str!("lab/code.js"),
    include_str!("lab/player.js"),
    include_str!("lab/draw.js"),
    include_str!("lab/pad.js"),
    include_str!("lab/picker.js"),
    include_str!("lab/lane.js"),
    include_str!("lab/sliders.js"),
    include_str!("lab/lab.js"),
];
/// Code for any scale but 1 differs only in that number, which `lab/code.js` puts in place of this one.
const ANY_SCALE: f64 = 2.0;
/// The code of this many games is in memory at once.
const BATCH: usize = 64;

/// Gzipped JSON in Base64, for models that each come with their row's index.
///
/// Each game has twelve listings: three languages, unscaled and scaled, as it is and ready to be tuned. Games share most of
/// their lines, so a line is stored once and a listing is a list of numbers.
pub(super) fn pack(models: &[(usize, Model)]) -> io::Result<String> {
    let (mut lines, mut numbers, mut games) = (Vec::new(), HashMap::new(), Map::new());
    let mut number = |line: &str| match numbers.get(line) {
        Some(&number) => number,
        None => {
            numbers.insert(line.to_owned(), lines.len());
            lines.push(line.to_owned());
            lines.len() - 1
        }
    };
    for batch in models.chunks(BATCH) {
        let made: Vec<_> = batch
            .par_iter()
            .map(|(index, model)| (index, facts(model), listings(model)))
            .collect();
        for (index, mut game, listings) in made {
            // As text, which a browser need not parse until that game is opened.
            let numbered: Vec<Vec<usize>> = listings
                .iter()
                .map(|listing| listing.lines().map(&mut number).collect())
                .collect();
            game["listings"] = json!(numbered).to_string().into();
            games.insert(format!("game-{index}"), game);
        }
    }
    super::compressed(&json!({"lines": lines, "games": games}))
}

fn listings(model: &Model) -> Vec<String> {
    let mut listings = Vec::new();
    for model in [model, &model.tunable()] {
        for scale in [1.0, ANY_SCALE] {
            listings.extend(export::in_each_language(model, scale));
        }
    }
    listings
}

fn facts(model: &Model) -> Value {
    let mechanics = &model.mechanics;
    json!({
        "changed": (!model.is_measured()).then_some(model.constants_from),
        "isApproximate": model.is_approximate(),
        "walks": mechanics.walk.is_some(),
        "bumps": mechanics.ceiling.is_some(),
        "startFraction": model.start_fraction,
        "ticksPerFrame": model.clock.ticks_per_frame(),
        "runSpeed": model.original_run_speed(),
        "coyoteTicks": mechanics.coyote_ticks,
        "bufferTicks": mechanics.buffer_ticks,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::clamped;

    #[test]
    fn a_games_listings_take_less_room_than_a_tenth_of_one() {
        let model = |index: usize| {
            let mut model = Model {
                name: format!("game {index}"),
                ..clamped()
            };
            model.jump.as_mut().unwrap().takeoff_speed += index as f64 / 256.0;
            (index, model)
        };
        let each = pack(&(0..100).map(model).collect::<Vec<_>>())
            .unwrap()
            .len()
            / 100;
        assert!(
            each < export::source(&clamped(), export::Language::JavaScript).len() / 10,
            "{each} bytes a game"
        );
    }
}
