//! Things that look like a mechanic and are another.

use super::engine::Program;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// B gives the run speed for only this many ticks after it goes down.
    pub dash_ticks: Option<u8>,
    /// B does nothing, and a walk breaks into a run after this many ticks.
    pub runs_after: Option<u8>,
    /// The player goes right whatever is pressed.
    pub auto_runs: bool,
    /// While B is down, gravity pulls upward.
    pub flips_gravity: bool,
    /// A button that is still down spends an air jump on the tick after the take-off.
    pub held_air_jump: bool,
    /// Over 32 px left of the spawn point, a jump loses half its speed on its fifth tick, and rises on.
    pub thick_air: bool,
    /// The enemy's touch throws the player up at this speed, and play goes on.
    pub knock: Option<i16>,
}

impl Quirks {
    pub(super) fn write(&self, program: &mut Program) {
        program.byte("p_dash_ticks", self.dash_ticks.unwrap_or(0));
        program.byte("p_runs_after", self.runs_after.unwrap_or(0));
        program.byte("p_auto_runs", self.auto_runs);
        program.byte("p_flips", self.flips_gravity);
        program.byte("p_held_air_jump", self.held_air_jump);
        program.byte("p_thick_air", self.thick_air);
        program.word("p_knock", self.knock.unwrap_or(0));
        program.byte("p_quirks", *self != Quirks::default());
    }
}
