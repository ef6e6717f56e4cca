//! A start that a person can type: `wait 200, start, wait 90, right 30`.

use std::num::IntErrorKind;

use super::{Start, StartError, lines};
use crate::machine::{Buttons, Input};

/// A bare button is down for this long and then up for as long, which outlasts lag and skipped frames.
const TAP_FRAMES: usize = 4;

pub(super) fn parse(text: &str) -> Result<Start, StartError> {
    let mut start = Start::default();
    for (line, text) in lines(text) {
        let code = text.split('#').next().unwrap_or_default();
        for step in code.split([',', ';']).map(str::trim).filter(|step| !step.is_empty()) {
            let problem = |problem: &str| {
                let shown: String = step.chars().take(40).collect();
                StartError::Line { line, problem: format!("in `{shown}`, {problem}") }
            };
            let (action, count) =
                step.split_at(step.find(|c: char| c.is_ascii_digit() || c == '-').unwrap_or(step.len()));
            let frames = match count.parse::<usize>() {
                Ok(frames) => Some(frames),
                Err(error) if *error.kind() == IntErrorKind::Empty => None,
                Err(error) if *error.kind() == IntErrorKind::PosOverflow => return Err(StartError::TooLong),
                Err(_) => return Err(problem("a step should end with a whole number of frames, then a comma")),
            };
            match (action.trim().to_lowercase().as_str(), frames) {
                ("wait", Some(frames)) => start.push(Input::default(), frames)?,
                ("wait", None) => return Err(problem("say how many frames, as in `wait 60`")),
                ("reset", None) => start.push(Input { reset: true, ..Input::default() }, 1)?,
                ("", _) => return Err(problem("put `wait` or a button before the number")),
                (action, _) => {
                    let named: String = action.chars().take(40).collect();
                    let buttons: Buttons = named.parse().map_err(|cause: String| problem(&cause))?;
                    start.push(buttons.into(), frames.unwrap_or(TAP_FRAMES))?;
                    start.push(Input::default(), if frames.is_some() { 0 } else { TAP_FRAMES })?;
                }
            }
        }
    }
    Ok(start)
}
