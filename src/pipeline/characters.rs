//! A game with a character-select screen, as one game for each character.

use super::standing::{self, Answer};
use super::{Cores, Inputs, Options};
use crate::explore::site::Site;
use crate::explore::{SafeState, characters};
use crate::input::library::Game;
use crate::input::start;
use crate::measure::exact;
use crate::model::arcs::Jumps;
use crate::results::table::Column;
use crate::support::panics;

/// The game itself, and then one with a start for each other choice that jumps differently. A game that fails here is
/// left as it is, and says why when it is measured.
pub(crate) fn each_character(game: &Game, options: &Options) -> Vec<Game> {
    let starts = panics::catch(|| other_starts(game, options))
        .ok()
        .flatten()
        .unwrap_or_default();
    let is_character =
        |header: &str| Column::meant_by(header).is_some_and(|column| column.name == "character");
    let numbered = |mut game: Game, number: usize| {
        let is_named = game
            .extra
            .iter()
            .any(|(header, text)| is_character(header) && !text.is_empty());
        if number > 1 || !is_named {
            game.extra.retain(|(header, _)| !is_character(header));
            game.extra.push(("character".into(), number.to_string()));
        }
        game
    };
    let first = if starts.is_empty() {
        game.clone()
    } else {
        numbered(game.clone(), 1)
    };
    let other = |(start, number): (String, usize)| {
        let start = Some(start::Source::Bytes(start.into_bytes()));
        numbered(
            Game {
                name: format!("{}-{number}", game.name),
                start,
                ..game.clone()
            },
            number,
        )
    };
    std::iter::once(first)
        .chain(starts.into_iter().zip(2..).map(other))
        .collect()
}

fn other_starts(game: &Game, options: &Options) -> Option<Vec<String>> {
    let mut inputs = Inputs::read(game, options).ok()?;
    let cores = if options.cores == Cores::Auto {
        Cores::Fast
    } else {
        options.cores
    };
    let (Answer::Jump(first), _) = standing::answer(
        &mut inputs,
        &Options {
            cores,
            ..options.clone()
        },
    ) else {
        return None;
    };
    let mut others = characters::others(&first.safe).into_iter().peekable();
    others.peek()?;
    // Sprites show another arc for a press that meets a skipped frame, so the jumps are compared tick by tick. An
    // opponent's blow makes another too, so each is measured again a little later.
    let jumps = |safe: &SafeState| -> Vec<Jumps> {
        let probes = [
            Some(safe.probe()),
            safe.probe().later().map(|later| later.knowing(|_| ())),
        ];
        probes
            .iter()
            .flatten()
            .filter_map(|probe| exact::Holds::find(probe).jumps())
            .collect()
    };
    let (mut known, mut starts) = (jumps(&first.safe), Vec::new());
    for safe in others {
        let new = jumps(&safe);
        if matches!(&new[..], [now, later] if !differ(now, later) && known.iter().all(|old| differ(old, now)))
        {
            known.extend(new);
            starts.push(inputs.movie(&safe.stage.origin.history()).1);
        }
    }
    inputs.check_core().ok().map(|()| starts)
}

fn differ(a: &Jumps, b: &Jumps) -> bool {
    characters::differ(&a.highest().arc, &b.highest().arc)
        || characters::differ(&a.lowest().arc, &b.lowest().arc)
}
