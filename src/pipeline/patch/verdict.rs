//! Whether the changed game does what was asked of it.

use super::aim::Shape;
use super::{Change, Measurement, PatchError};

/// Pose and sub-pixels alone move a height by this much.
const HEIGHT_NOISE: i32 = 2;
/// A constant that measures further than this share from what was set has overflowed, or is limited elsewhere. Less may
/// be another way of reading the same rule, such as a take-off after one step of gravity.
const MOST_MISMATCH: f64 = 0.25;

/// A warning if the constant isn't seen to have its new value, and an error if it plainly hasn't.
pub(super) fn confirm(change: &Change, after: &Measurement) -> Result<Option<String>, PatchError> {
    let (name, wanted) = (&change.constant.name, change.value);
    let located = after.model.as_ref().and_then(|model| model.constant(name));
    let cell = || after.record.row.cells().get(name)?.as_f64();
    let Some(measured) = located.map(|constant| constant.value).or_else(cell) else {
        return Ok(Some(format!(
            "{name} couldn't be measured in the changed game, so {wanted} is unconfirmed"
        )));
    };
    let (error, sentence) = (
        (measured - wanted).abs(),
        format!("{name} measures {measured} in the changed game, not {wanted}"),
    );
    if error > MOST_MISMATCH * wanted.max(change.constant.value) {
        return Err(PatchError::Broken(sentence));
    }
    Ok((error > 1e-9).then_some(sentence))
}

/// A warning if the changed game's jump isn't as high as it was when the search tried it.
pub(super) fn confirm_height(tried: Shape, after: &Measurement) -> Option<String> {
    let (tried, measured) = (tried.height as i32, after.record.row.max_height?);
    ((measured - tried).abs() > HEIGHT_NOISE).then(|| {
        format!("these values gave {tried} px in open air, but the changed game measures {measured} px; a ceiling may be in the way")
    })
}

/// An error if the highest jump went a way that none of the changes can explain.
pub(super) fn check_height(changes: &[Change], before: i32, after: i32) -> Result<(), PatchError> {
    let explains = |change: &Change| {
        let is_greater = change.value > change.constant.value;
        match change.constant.name.as_str() {
            "takeoff_speed" | "release_speed" | "thrust" | "jump_ticks" => {
                is_greater == (after > before)
            }
            "rise_gravity" | "fall_gravity" => is_greater == (after < before),
            _ => false,
        }
    };
    if (after - before).abs() <= HEIGHT_NOISE || changes.iter().any(explains) {
        return Ok(());
    }
    Err(PatchError::Broken(format!(
        "the jump goes from {before} px to {after} px, which this change doesn't explain, so its bytes must mean \
         something else too"
    )))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_height_must_go_the_way_that_a_change_sends_it() {
        let is_whole = |name: &str, value: f64, after: i32| {
            let constant = json!({"name": name, "value": 4, "stored": "$04", "offsets": [16]});
            let change = Change {
                constant: serde_json::from_value(constant).unwrap(),
                value,
                stored: String::new(),
            };
            check_height(&[change], 50, after).is_ok()
        };
        assert!(is_whole("takeoff_speed", 5.0, 70) && !is_whole("takeoff_speed", 5.0, 9));
        assert!(is_whole("fall_gravity", 5.0, 40) && !is_whole("rise_gravity", 3.0, 40));
        assert!(is_whole("terminal_velocity", 5.0, 51) && !is_whole("terminal_velocity", 5.0, 4));
    }
}
