//! A dash: a burst from a double tap or a button, on the ground or in the air.

use super::TAP;
use super::burst::{self, Burst, Gesture};
use crate::machine::Buttons;
use crate::measure::ground::DASH_OR_RUN;
use crate::measure::ground::spare_button;
use crate::measure::{Findings, Gap, Move, Session};
use crate::support::phrases::count;

/// Nobody takes presses that are further apart, in ticks, for a double tap.
const SLOWEST_DOUBLE_TAP: usize = 40;

pub(super) const MOVE: Move = Move {
    name: "Dash",
    topic: "a dash",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let [ground, air] = [false, true]
        .map(|in_the_air| burst::find(session, &gestures(session, in_the_air), in_the_air));
    let Some(first) = ground.as_ref().or(air.as_ref()) else {
        return Ok(String::new());
    };
    session.film("dash", &first.shown);
    let mut quantities = vec![
        ("speed", Some(first.speed)),
        ("frames", first.frames(session)),
    ];
    if let Some(air) = air.as_ref().filter(|_| ground.is_some()) {
        session.film("air-dash", &air.shown);
        quantities.extend([
            ("air_speed", Some(air.speed)),
            ("air_frames", air.frames(session)),
        ]);
    }
    findings.found(session, "dash", "dash", &quantities);

    let mut sentences = Vec::new();
    for dash in ground.iter().chain(&air) {
        sentences.push(dash.in_words("dashes"));
        let window = double_tap_window(session, dash);
        findings
            .mechanics
            .dashes
            .extend(dash.dash(session, window.unwrap_or(0)));
        sentences.extend(
            window
                .map(|ticks| format!("Its presses may be {} apart.", count(ticks as u32, "tick"))),
        );
    }
    Ok(sentences.join(" "))
}

/// On the ground, those with Down are slides.
fn gestures(session: &Session, in_the_air: bool) -> Vec<Gesture> {
    let jump = session.home.subject.button;
    let spare = spare_button(session).filter(|_| session.run().err() != Some(DASH_OR_RUN));
    let mut chords = Vec::from_iter(
        spare
            .into_iter()
            .flat_map(|spare| [(Buttons::NONE, spare), (Buttons::UP, spare)]),
    );
    if in_the_air {
        chords.extend([(Buttons::NONE, jump), (Buttons::DOWN, jump)]);
        chords.extend(spare.map(|spare| (Buttons::DOWN, spare)));
    } else {
        chords.extend(spare.map(|spare| (spare, jump)));
    }
    chords.extend([(Buttons::UP, jump), (Buttons::NONE, Buttons::SELECT)]);
    let chords = chords
        .into_iter()
        .filter(|&(held, button)| !held.has(button));
    [Gesture::DoubleTap(2 * TAP)]
        .into_iter()
        .chain(chords.map(|(held, button)| Gesture::Chord(held, button)))
        .collect()
}

/// The most ticks from one press to the next.
fn double_tap_window(session: &Session, dash: &Burst) -> Option<usize> {
    let Gesture::DoubleTap(mut works) = dash.attempt.gesture else {
        return None;
    };
    let mut fails = SLOWEST_DOUBLE_TAP;
    while works + 1 < fails {
        let ticks = works.midpoint(fails);
        *if burst::is_set_off_by(session, dash, Gesture::DoubleTap(ticks)) {
            &mut works
        } else {
            &mut fails
        } = ticks;
    }
    Some(works)
}
