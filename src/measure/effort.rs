//! What the experiments may spend, by how fast the emulator is. Budgets are in frames, so results don't depend on the computer.

use crate::machine::{FrameCost, System};
use crate::observe::probe::Probe;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Frames for the states of the standing jump.
    pub states: u64,
    /// Emulator states that are kept meanwhile, which bounds the memory.
    pub saved_states: usize,
    /// Frames for searching the level.
    pub exploring: u64,
    /// Frames after which a move begins no further experiment.
    pub each_move: u64,
    /// Places at which an experiment is tried.
    pub tries: usize,
}

const USUAL: Effort = Effort {
    states: 80_000,
    saved_states: 1_500,
    exploring: 24_000,
    each_move: 20_000,
    tries: 6,
};
const THROUGH_LIBRETRO: Effort = Effort {
    states: 60_000,
    saved_states: 200,
    exploring: 8_000,
    each_move: 4_000,
    tries: 3,
};
const ON_A_SLOW_MACHINE: Effort = Effort {
    states: 20_000,
    saved_states: 200,
    exploring: 2_500,
    each_move: 1_500,
    tries: 2,
};

impl Effort {
    pub(super) fn of(probe: &Probe) -> Effort {
        let hardware = probe.console.hardware;
        match hardware.frame_cost {
            FrameCost::Low => USUAL,
            // A Game Boy's states are as small as our own.
            FrameCost::Middling
                if matches!(hardware.system, System::GameBoy | System::GameBoyColor) =>
            {
                Effort {
                    saved_states: USUAL.saved_states / 2,
                    ..THROUGH_LIBRETRO
                }
            }
            FrameCost::Middling => THROUGH_LIBRETRO,
            FrameCost::High => ON_A_SLOW_MACHINE,
        }
    }
}
