//! The columns of `parameters.csv`, in order. A new one goes at the end, and a test prints its line for the manual.

use super::column::{Column, Typed, Unit};
use super::{AirJumps, Review, Status};
use crate::model::arcs::Motion;

/// Makes [`Row`] and [`COLUMNS`] from lines of `name: type, unit, meaning;`.
macro_rules! columns {
    ($($name:ident: $type:ty, $unit:ident, $meaning:literal;)+) => {
        /// One character's cells. `None` is an empty cell: not measured, or not applicable.
        ///
        /// Word-valued columns other than `status` and `motion` are text here, because a later release may
        /// add words and its tables should still open.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub(crate) struct Row {
            $(#[doc = $meaning] pub $name: $type,)+
            /// The user's own columns, as header and text. They follow ours in the table.
            pub extra: Vec<(String, String)>,
            /// Heights that a table gave with a fraction, by column. The row's own field has each one rounded.
            pub fractions: Vec<(&'static str, f64)>,
        }

        pub(crate) static COLUMNS: &[Column] = &[$(Column {
            name: stringify!($name),
            kind: <$type>::KIND,
            unit: Unit::$unit,
            meaning: $meaning,
            get: |row| serde_json::json!(row.$name),
            set: |row, value| serde_json::from_value(value).map(|cell| row.$name = cell),
        },)+];
    };
}

columns! {
    name: String, None, "From the library, or the ROM's file name";
    rom_sha256: Option<String>, None, "The hash of the ROM's whole file";
    year: Option<i32>, Year, "From the library";
    developer: Option<String>, None, "From the library";
    publisher: Option<String>, None, "From the library";
    series: Option<String>, None, "From the library";
    region: Option<String>, None, "`ntsc` or `pal`; empty for a handheld";
    core: Option<String>, None, "Which emulators saw the standing jump: `both`, `fast`, `reference` or `libretro`";
    status: Option<Status>, None, "`ok`, `no_jump` or `failed`. Only `ok` rows enter the clustering.";
    motion: Option<Motion>, None, "`jump`, `flap`, `jetpack`, `bounce` or `other`. Only `jump` can be `ok`.";
    detail: Option<String>, None, "Why there is no jump and what to try, or a note on how it was measured";
    warnings: Option<String>, None, "Codes joined by `;`, each a doubt about this row's numbers";

    jump_button: Option<String>, None, "`A`, `B`, `Up`, `A+B`...";
    other_jump_buttons: Option<String>, None, "Other buttons that give the same jump, joined by `;`";
    has_control: Option<bool>, None, "Whether holding the button longer raises the jump, by 2 px or more";
    min_hold: Option<u32>, Frames, "The longest press that still gives the lowest jump; 1 for a fixed jump";
    max_hold: Option<u32>, Frames, "The shortest press that gives the highest jump; 1 for a fixed jump";
    min_height: Option<i32>, Pixels, "The peak of the lowest jump";
    max_height: Option<i32>, Pixels, "The peak of the highest jump";
    frames_to_apex: Option<u32>, Frames, "From the highest jump's first frame in the air to its peak";
    air_frames: Option<u32>, Frames, "The highest jump's time in the air, lag included; empty if it lands on a platform";
    takeoff_delay: Option<u32>, Frames,
        "From the press to the first frame in the air; 0 if the press's own frame moves";

    up_control_reset: Option<f64>, PixelsAFrame, "The speed added on entering the rise that the button controls";
    up_control_multiplier: Option<f64>, None,
        "The share of the speed kept on entering the rise that the button controls";
    up_control_gravity: Option<f64>, PixelsAFrameSquared, "Gravity in the rise that the button controls";
    up_fixed_reset: Option<f64>, PixelsAFrame, "The speed added on entering the rest of the rise";
    up_fixed_multiplier: Option<f64>, None, "The share of the speed kept on entering the rest of the rise";
    up_fixed_gravity: Option<f64>, PixelsAFrameSquared, "Gravity in the rest of the rise";
    down_reset: Option<f64>, PixelsAFrame, "The speed added on entering the fall";
    down_multiplier: Option<f64>, None, "The share of the speed kept on entering the fall";
    down_gravity: Option<f64>, PixelsAFrameSquared, "Gravity in the fall";
    fit_rmse: Option<f64>, Pixels,
        "The automaton's error over all airborne frames, when it runs on its own state alone";

    model_kind: Option<String>, None, "`physics`, `table`, `program`, `states`, or `none` if no model fits";
    constants_from: Option<String>, None,
        "`code`, `ram`, or `pixels`, which leave each constant a range that `model.json` gives";
    takeoff_speed: Option<f64>, PixelsATick,
        "The speed that the jump sets in RAM or, where RAM doesn't show one, the first move";
    rise_gravity: Option<f64>, PixelsATickSquared,
        "Gravity as the rise starts, with the button held. 0 for a sustained speed; empty for a thrust or a table.";
    fall_gravity: Option<f64>, PixelsATickSquared, "Gravity while falling with the button released";
    terminal_velocity: Option<f64>, PixelsATick, "The speed at which a long fall settles; empty if none was seen";
    release_rule: Option<String>, None,
        "What letting go does to the rise: `none`, `set`, `clamp` or `scale` the speed, change the `gravity`, \
         `ends_boost`, or leave the `steps`";
    ticks_per_frame: Option<f64>, None,
        "Runs of the game's logic in a video frame; below 1 in a game that skips frames";
    model_match: Option<f64>, None,
        "The share of airborne frames that the model gives to the pixel; 1 means every input in open air";

    run_speed: Option<f64>, PixelsATick, "The top speed that lasts on level ground, with the run button if there is one";
    run_acceleration: Option<f64>, PixelsATickSquared,
        "What each tick adds on the way to `run_speed`; equal to it for an instant start. Empty unless it is an exact \
         constant.";
    running_max_height: Option<i32>, Pixels, "The highest jump at `run_speed`";
    air_control: Option<String>, None,
        "`none`; `full` if speeding up and coasting are as on the ground; `partial` for anything else";
    air_jumps: Option<AirJumps>, None,
        "Jumps after the first, or `inf`. A flapping game has `inf` and stays `no_jump`.";
    coyote_frames: Option<u32>, Frames,
        "How many frames after the one that leaves a ledge a press still gives a ground jump";
    buffer_frames: Option<u32>, Frames,
        "How many frames, counting the landing's, a press is remembered so that the player jumps on landing";
    ceiling_rule: Option<String>, None,
        "What a ceiling does to the speed: `zero` (or turns it downward), `halve`, `keep`, or `ignore` for rising \
         through";

    console: Option<String>, None, "`nes`, `gb`, `gbc`, `gba`, `snes` or `md`; empty for a trace";
    frames_per_second: Option<f64>, None, "The console's frame rate, or a trace's `--fps`";
    character: Option<String>, None, "Which choice of a character-select screen this is, or the library's name for it";
    paper_max_hold: Option<u32>, Frames,
        "The shortest press that gives the same whole arc as never letting go, which is the paper's max hold";
    moves: Option<String>, None, "The names of the further moves that were found, joined by `;`";
    review: Option<Review>, None, "Yours to fill: `checked`, or `excluded` to leave the row out of every statistic";
    corrected: Option<String>, None, "The columns whose cells are your corrections, joined by `;`";
    screen_height: Option<i32>, Pixels, "The height of the console's screen";
    emulator: Option<String>, None, "The libretro core's name and version";
}
