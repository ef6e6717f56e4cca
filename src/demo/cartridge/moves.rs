//! Moves beyond walking and jumping. `room` draws the ladder and the slope.

use super::engine::Program;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Moves {
    /// A ladder to the right of the spawn point, which is climbed at this speed.
    pub ladder: Option<i16>,
    /// Down and the jump button slide at this speed, for this many ticks.
    pub slide: Option<(i16, u8)>,
    /// A slope of 45° at the room's left end. A jump from it takes off at this speed, both up and away.
    pub slope: Option<i16>,
}

impl Moves {
    /// Where the slope meets the floor.
    pub(super) const SLOPE_FOOT: i32 = 72;

    pub(super) fn write(&self, program: &mut Program) {
        let (speed, ticks) = self.slide.unwrap_or_default();
        program.word("p_climb_speed", self.ladder.unwrap_or(0x100));
        program.word("p_slide_speed", speed);
        program.byte("p_slide_ticks", ticks);
        program.word("p_slope_foot", self.slope.map_or(0, |_| Moves::SLOPE_FOOT));
        program.word("p_slope_jump", self.slope.unwrap_or(0));
    }
}
