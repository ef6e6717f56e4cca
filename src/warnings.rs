//! Doubts about a row's numbers, each with what to try.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Warning {
    #[error("the movie was made for another ROM or revision; check the screenshot, or record it again with this ROM")]
    RomMismatch,
    #[error("the movie asks for random RAM at power-on and got FCEUX's usual pattern; check the screenshot")]
    RandomRam,
    #[error(
        "the player couldn't jump until {0} frames after the start's end; check the screenshot, and end the start later"
    )]
    StartNotSafe(usize),
    #[error("the player is out of sight at the top of the jump, so it may be higher; start from a lower place")]
    ApexUnseen,
    #[error("a hold of {0} frames gave a jump that never came down, and was left out; start from a safer place")]
    TrialUnfinished(usize),
    #[error(
        "the jump's height doesn't grow steadily with the hold, so something may disturb it; start away from enemies"
    )]
    Erratic,
}

impl Warning {
    /// For the `warnings` column. A code never changes.
    pub(crate) fn code(&self) -> &'static str {
        match self {
            Warning::RomMismatch => "rom_mismatch",
            Warning::RandomRam => "random_ram",
            Warning::StartNotSafe(_) => "start_not_safe",
            Warning::ApexUnseen => "apex_unseen",
            Warning::TrialUnfinished(_) => "trial_unfinished",
            Warning::Erratic => "erratic",
        }
    }
}
