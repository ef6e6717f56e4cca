//! Every doubt about a result, declared once: its code, its words, what to try, and the claims that it withholds.

use crate::model::Topic;

#[derive(Debug, PartialEq)]
pub(crate) struct Kind {
    /// For the `warnings` column. A code never changes.
    pub code: &'static str,
    /// For a list of games.
    pub in_brief: &'static str,
    /// `#` stands for the doubt's own detail.
    words: &'static str,
    advice: &'static str,
    pub withholds: &'static [Topic],
}

/// The numbers stand. The user is told something about the start, or about how far they go.
const NOTHING: &[Topic] = &[];
/// The player was followed, but may not have made the whole jump.
const HEIGHTS: &[Topic] = &[Topic::Heights, Topic::Automaton, Topic::MoveHeight];
/// What was followed may not be the player, or the emulator may be wrong.
const EVERY_NUMBER: &[Topic] = &[
    Topic::Heights,
    Topic::Automaton,
    Topic::Rule,
    Topic::Check,
    Topic::Stored,
    Topic::Move,
    Topic::MoveHeight,
];

/// Makes a constant for each kind, and the list of them all.
macro_rules! doubts {
    ($($name:ident = $code:literal, $withholds:expr, $in_brief:literal, $words:literal, $advice:literal;)+) => {
        $(pub(crate) const $name: Kind = Kind {
            code: $code,
            in_brief: $in_brief,
            words: $words,
            advice: $advice,
            withholds: $withholds,
        };)+
        pub(crate) const ALL: &[Kind] = &[$($name),+];
    };
}

doubts! {
    ROM_MISMATCH = "rom_mismatch", NOTHING, "The movie is for another ROM",
        "the movie was made for another ROM or revision",
        "check the screenshot, or record it again with this ROM";
    RANDOM_RAM = "random_ram", NOTHING, "The movie asks for random RAM",
        "the movie asks for random RAM at power-on, and got FCEUX's usual pattern",
        "check the screenshot";
    START_NOT_SAFE = "start_not_safe", NOTHING, "The start ends too early",
        "the player couldn't jump until # frames after the start's end",
        "check the screenshot, and end the start later";
    START_UNDER_CEILING = "start_under_ceiling", NOTHING, "Measured beside the start, where it jumps higher",
        "the jump was only # px where the start ends, so a higher one nearby was measured",
        "see the screenshot, and use the start that is saved beside it";
    CANNOT_WALK = "cannot_walk", HEIGHTS, "The player may have hit a ceiling",
        "the player couldn't walk to a second place and may have hit a ceiling, so the height may be too low",
        "look for a ceiling in the screenshot";
    ABRUPT_APEX = "abrupt_apex", HEIGHTS, "Something stops the rise",
        "something stops the rise in every place tried, as a long ceiling would, so the height may be too low",
        "check the screenshot, and give a start in the open";
    PLACES_DISAGREE = "places_disagree", HEIGHTS, "The height differs from place to place",
        "the jump's height differs from place to place",
        "check the screenshot, and give a start on plain, open ground";
    APEX_UNSEEN = "apex_unseen", HEIGHTS, "The top of the jump is out of sight",
        "the player is out of sight at the top of the jump, so it may be higher",
        "start from a lower place";
    TRIAL_UNFINISHED = "trial_unfinished", HEIGHTS, "One jump never came down",
        "a hold of # frames gave a jump that never came down",
        "start from a safer place";
    ERRATIC = "erratic", HEIGHTS, "The height is erratic",
        "a longer press sometimes gives a lower jump, so something may disturb the player",
        "start away from enemies";
    HEIGHT_VARIES = "height_varies", HEIGHTS, "The height depends on the frame of the press",
        "the jump is # px high, by the frame of the press, in no pattern that repeats",
        "quote the range, or start away from anything that moves";
    NOISY_TRACE = "noisy_trace", &[Topic::Heights], "The trace is noisy",
        "the position wavers by # px while standing, so heights and holds are only about right",
        "record more trials, or log the game's own position";
    CORES_DISAGREE = "cores_disagree", EVERY_NUMBER, "The two emulators disagree",
        "the two emulators don't agree on this jump",
        "play start.fm2 in another emulator, to see which is right";
    CORE_INEXACT = "core_inexact", EVERY_NUMBER, "The emulator doesn't repeat itself",
        "the libretro core doesn't repeat itself after loading a state, so trials may differ",
        "try another core";
    RAM_DISAGREES = "ram_disagrees", EVERY_NUMBER, "RAM and sprites disagree",
        "the player's position in RAM rises # px, far from what the sprites show",
        "check that the box in the screenshot is on the player";
    PICTURE_DISAGREES = "picture_disagrees", EVERY_NUMBER, "The picture doesn't confirm the height",
        "the picture doesn't confirm that the player rises as far as the number in RAM does",
        "compare the two screenshots";
    NOTHING_WALKS = "nothing_walks", NOTHING, "This may be a menu",
        "nothing walks, so this may be a menu and not play",
        "check the screenshot, and if so give a start";
    LIFT_RULED_OUT = "lift_ruled_out", NOTHING, "A jump may have been missed",
        "#",
        "check the screenshot, and if that is a jump, give a start on open ground and name the button";
    POSITION_UNFOUND = "position_unfound", NOTHING, "The player wasn't found, so a jump may be missed",
        "the player's height wasn't found in RAM, so a jump may have been missed",
        "check the screenshot";
    CONSTANTS_VAGUE = "constants_vague", NOTHING, "A constant is left open",
        "the heights allow a range of values for a constant, so its cell is empty",
        "read the range in the description or in model.json";
    MODEL_INEXACT = "model_inexact", NOTHING, "The model is approximate",
        "the model is approximate: #",
        "the filled cells were each measured on their own, so only the model and its exports are affected";
    NO_EXACT_MODEL = "no_exact_model", NOTHING, "There is no exact model",
        "there is no exact model, because #",
        "the observed and fitted columns don't depend on one";
    POOR_FIT = "poor_fit", NOTHING, "The paper's automaton fits poorly",
        "the paper's simple model of a jump, its automaton, misses this one by # px on average",
        "the measured heights aren't affected, so compare games by those";
}

/// A doubt about one game.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Doubt {
    pub kind: &'static Kind,
    detail: String,
}

impl Kind {
    pub(crate) fn raise(&'static self) -> Doubt {
        self.with("")
    }

    pub(crate) fn with(&'static self, detail: impl ToString) -> Doubt {
        Doubt {
            kind: self,
            detail: detail.to_string(),
        }
    }
}

impl Doubt {
    /// Without the advice.
    pub(crate) fn reason(&self) -> String {
        self.kind.words.replace('#', &self.detail)
    }
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.reason(), self.kind.advice)
    }
}

/// A few words for a code in a table. One from a later release, or from the user, is shown with spaces.
pub(crate) fn in_brief(code: &str) -> String {
    match ALL.iter().find(|kind| kind.code == code) {
        Some(kind) => kind.in_brief.into(),
        None => code.replace('_', " "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_each_doubt_with_what_it_empties() {
        let manual = include_str!("../../docs/doubts.md");
        for kind in ALL {
            let empties = match kind.withholds {
                NOTHING => "",
                EVERY_NUMBER => "Every number",
                HEIGHTS => "Heights, times and the automaton",
                _ => "Heights and times",
            };
            let line = format!("| `{}` | {} | {empties} |", kind.code, kind.in_brief);
            assert!(manual.contains(&line), "docs/doubts.md lacks\n{line}");
        }
    }
}
