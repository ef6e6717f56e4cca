//! A start as pictures at even intervals, each with its frame and what was pressed since the last.

use crate::machine::{Buttons, Console, Input};
use crate::study::figures::{DrawError, Shot, sheet};

/// With no `--every`, there are up to this many.
const USUAL_SHOTS: usize = 16;
const MOST_SHOTS: usize = 120;
/// More wouldn't fit under a picture.
const MOST_PRESSES: usize = 24;

/// The frames to show of a start of this length. The last is its end.
pub(super) fn frames(length: usize, every: Option<usize>) -> Result<Vec<usize>, String> {
    let round =
        (0..).flat_map(|power| [1, 2, 3, 4, 5, 6, 8].map(|digit| digit * 10usize.pow(power)));
    let every = every
        .or_else(|| {
            round
                .into_iter()
                .find(|every| length <= every * USUAL_SHOTS)
        })
        .unwrap_or(length);
    match length.div_ceil(every) {
        0 => Err(
            "a filmstrip needs some frames; give --start, or --frames 600 to watch the game begin"
                .into(),
        ),
        shots @ ..=MOST_SHOTS => Ok((1..=shots).map(|shot| length.min(shot * every)).collect()),
        _ => Err(format!(
            "a filmstrip has at most {MOST_SHOTS} pictures; for {length} frames, give --every {} or more",
            length.div_ceil(MOST_SHOTS)
        )),
    }
}

/// In a script's words.
fn pressed(inputs: &[Input]) -> String {
    let word = |run: &[Input]| match run[0] {
        Input { power: true, .. } => Some("power".into()),
        Input { reset: true, .. } => Some("reset".into()),
        Input {
            pads: [Buttons::NONE, _],
            ..
        } => None,
        Input {
            pads: [buttons, _], ..
        } => Some(format!(
            "{} {}",
            buttons.to_string().to_lowercase(),
            run.len()
        )),
    };
    let words: Vec<String> = inputs
        .chunk_by(Input::eq)
        .filter_map(word)
        .take(MOST_PRESSES)
        .collect();
    if words.is_empty() {
        String::new()
    } else {
        format!("after {}", words.join(", "))
    }
}

/// A PNG of the way to `end`.
pub(super) fn draw(end: &Console, frames: &[usize]) -> Result<Vec<u8>, DrawError> {
    let (way, mut console) = (end.history(), end.restarted());
    let shot = |&frame: &usize| {
        let since = &way[console.age()..frame];
        for &input in since {
            console.play(input);
        }
        let picture = console.picture();
        let caption = [format!("Frame {frame}"), pressed(since)];
        Shot {
            width: picture.size().0,
            pixels: picture.pixels().into(),
            caption,
        }
    };
    sheet(&frames.iter().map(shot).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::start::Start;

    #[test]
    fn the_frames_are_round_and_end_with_the_start() {
        assert_eq!(
            frames(170, None).unwrap(),
            [20, 40, 60, 80, 100, 120, 140, 160, 170]
        );
        assert_eq!(
            (frames(1, None).unwrap(), frames(9, Some(50)).unwrap()),
            (vec![1], vec![9])
        );
        assert_eq!(frames(2_000_000, None).unwrap().len(), 10);
    }

    #[test]
    fn a_caption_has_the_presses_as_a_script_would() {
        let caption = |script: &str| pressed(&Start::parse(script.as_bytes()).unwrap().inputs);
        assert_eq!(
            caption("wait 9, start, right+a 20, reset"),
            "after start 4, a+right 20, reset"
        );
        assert_eq!(caption("wait 9"), "");
    }
}
