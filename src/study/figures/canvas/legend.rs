//! The key to a figure's colours and markers.

use super::{Anchor, BODY, Colour, Marker, Pen, Rect, Scene};

const MAX_TEXT_WIDTH: f64 = 380.0;
const GAP: f64 = 14.0;
const SAMPLE_WIDTH: f64 = 28.0;
const ROW_HEIGHT: f64 = 22.0;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Key {
    Marker(Marker),
    Line(Pen),
    Fill(Colour),
    Ring,
}

/// The room that a legend of these entries needs.
pub(crate) fn legend_width(entries: &[(Key, String)]) -> f64 {
    let widest = entries.iter().map(|(_, text)| BODY.width(text)).fold(0.0, f64::max);
    2.0 * GAP + SAMPLE_WIDTH + widest.min(MAX_TEXT_WIDTH)
}

impl Scene {
    /// Lists the entries from the top of `room`, and counts those that don't fit.
    pub(crate) fn legend(&mut self, room: Rect, entries: &[(Key, String)]) {
        let (left, rows) = (room.left + GAP, (room.height() / ROW_HEIGHT) as usize);
        let shown = if entries.len() > rows { rows - 1 } else { entries.len() };
        let middle = |row: usize| room.top + (row as f64 + 0.5) * ROW_HEIGHT;
        let text_left = left + SAMPLE_WIDTH + GAP / 2.0;
        for (row, (key, text)) in entries[..shown].iter().enumerate() {
            let (y, centre) = (middle(row), (left + SAMPLE_WIDTH / 2.0, middle(row)));
            match *key {
                Key::Marker(marker) => self.marker(centre, 5.0, marker),
                Key::Line(pen) => self.stroke(&[(left, y), (left + SAMPLE_WIDTH, y)], pen),
                Key::Fill(colour) => self.polygon(Rect::around(centre, 18.0, 13.0).corners(), colour),
                Key::Ring => self.ring(centre, 8.0),
            }
            self.text((text_left, y), &BODY.shorten(text, room.right - text_left), BODY, Anchor::Start);
        }
        if shown < entries.len() {
            self.text((text_left, middle(shown)), &format!("and {} more", entries.len() - shown), BODY, Anchor::Start);
        }
    }
}
