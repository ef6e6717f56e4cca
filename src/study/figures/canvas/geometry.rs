//! Points and rectangles on the page.

pub(crate) type Point = (f64, f64);

pub(super) fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

pub(super) fn segments_cross(a: [Point; 2], b: [Point; 2]) -> bool {
    let side = |[from, to]: [Point; 2], p: Point| {
        (to.0 - from.0) * (p.1 - from.1) - (to.1 - from.1) * (p.0 - from.0)
    };
    side(a, b[0]) * side(a, b[1]) < 0.0 && side(b, a[0]) * side(b, a[1]) < 0.0
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub(crate) fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub(crate) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(&self) -> Point {
        between((self.left, self.top), (self.right, self.bottom), 0.5)
    }

    pub(crate) fn corners(&self) -> [Point; 4] {
        [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }

    /// What is left of it, and a strip of this width on its right.
    pub(crate) fn split_right(&self, width: f64) -> (Self, Self) {
        (
            Self {
                right: self.right - width,
                ..*self
            },
            Self {
                left: self.right - width,
                ..*self
            },
        )
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub(super) fn nearest_to(&self, (x, y): Point) -> Point {
        (
            x.clamp(self.left, self.right),
            y.clamp(self.top, self.bottom),
        )
    }

    /// The part of a segment that is neither above nor below it.
    pub(crate) fn clip(&self, [from, to]: [Point; 2]) -> [Point; 2] {
        [from, to].map(|end| match end.1.clamp(self.top, self.bottom) {
            y if y == end.1 || from.1 == to.1 => (end.0, y),
            y => between(from, to, (y - from.1) / (to.1 - from.1)),
        })
    }

    pub(super) fn is_crossed_by(&self, segment: [Point; 2]) -> bool {
        // Most segments are wholly to one side.
        let [from, to] = segment;
        if from.0.max(to.0) < self.left
            || from.0.min(to.0) > self.right
            || from.1.max(to.1) < self.top
            || from.1.min(to.1) > self.bottom
        {
            return false;
        }
        let corners = self.corners();
        (0..4).any(|side| segments_cross([corners[side], corners[(side + 1) % 4]], segment))
    }
}
