//! Figure 1: the jump automaton, with one game's values.

use super::Figure;
use super::canvas::{Anchor, BODY, Colour, FAINT, HEADING, NOTE, PALE_BLUE, Page, Rect, Scene};
use crate::model::automaton::Mode;
use crate::results::table::Row;

/// The states need this much, so on a narrower page the figure is scaled down.
const WIDTH: f64 = 860.0;
const STATE: (f64, f64) = (280.0, 124.0);
const INSET: f64 = 16.0;

pub(super) fn draw(page: Page, row: &Row) -> Option<Figure> {
    let automaton = crate::study::shape::playback(row)?.automaton;
    let (mut scene, room) =
        page.scene_of(page.width(WIDTH).max(WIDTH), 364.0, &format!("The jump automaton of {}", row.name));
    let [left, right] = [room.left + STATE.0 / 2.0, room.right - STATE.0 / 2.0];
    let [top, bottom] = [room.top + 8.0 + STATE.1 / 2.0, room.bottom - 8.0 - STATE.1 / 2.0];
    let [ground, up_control, up_fixed, down] =
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|at| Rect::around(at, STATE.0, STATE.1));

    state(&mut scene, ground, "ground", FAINT, &[("height", "0 px".into()), ("speed", "0 px/frame".into())]);
    state(&mut scene, up_fixed, "up-fixed", PALE_BLUE, &values(automaton.up_fixed));
    state(&mut scene, down, "down", PALE_BLUE, &values(automaton.down));

    let middle = room.centre();
    if let Some(mode) = automaton.up_control {
        state(&mut scene, up_control, "up-control", PALE_BLUE, &values(mode));
        scene.arrow(&[(ground.right, top), (up_control.left, top)]);
        scene.text((middle.0, top - BODY.size), "button pressed", BODY, Anchor::Middle);
        scene.arrow(&[(right, up_control.bottom), (right, up_fixed.top)]);
        let released = format!("button released, and t ≥ {} (min hold)", automaton.min_hold);
        scene.text((right - 10.0, middle.1 - 10.0), &released, BODY, Anchor::End);
        scene.text(
            (right - 10.0, middle.1 + 10.0),
            &format!("or t ≥ {} (max hold)", automaton.max_hold),
            BODY,
            Anchor::End,
        );
    } else {
        scene.arrow(&[(ground.right, top), (right, top), (right, up_fixed.top)]);
        let pressed = "button pressed (a fixed jump has no up-control)";
        scene.text((f64::midpoint(ground.right, right), top - BODY.size), pressed, BODY, Anchor::Middle);
    }
    scene.arrow(&[(up_fixed.left, bottom), (down.right, bottom)]);
    scene.text((middle.0, bottom - BODY.size), "apex: speed ≤ 0", BODY, Anchor::Middle);
    scene.arrow(&[(left, down.top), (left, ground.bottom)]);
    scene.text((left - 10.0, middle.1), "lands", BODY, Anchor::End);
    scene.note(
        "t frames after entering a state at height y₀ with speed v₀, the height is \
         y₀ + (reset + multiplier × v₀) × t − gravity × t² / 2. Up is positive.",
    );
    Some(Figure::new("automaton", scene))
}

fn values(mode: Mode) -> [(&'static str, String); 3] {
    let shown = |value: f64, unit: &str| format!("{:.3}{unit}", (value * 1e3).round() / 1e3 + 0.0).replace('-', "−");
    [
        ("reset", shown(mode.reset, " px/frame")),
        ("multiplier", shown(mode.multiplier, "")),
        ("gravity", shown(mode.gravity, " px/frame²")),
    ]
}

fn state(scene: &mut Scene, area: Rect, name: &str, colour: Colour, values: &[(&str, String)]) {
    scene.polygon(area.corners(), colour);
    scene.text((area.left + INSET, area.top + 22.0), name, HEADING, Anchor::Start);
    for (line, (parameter, value)) in values.iter().enumerate() {
        let y = area.top + 54.0 + 23.0 * line as f64;
        scene.text((area.left + INSET, y), parameter, NOTE, Anchor::Start);
        scene.text((area.left + 110.0, y), value, BODY, Anchor::Start);
    }
}
