//! Telling the player's variables from their copies, by writing to each and watching the player.

use super::candidates::{Columns, snapshot};
use super::{Variable, Variables};
use crate::machine::{Buttons, Console, Frame};
use crate::measure::trials::{DISPLAY_DELAY, Player, Run, Stage};
use crate::model::Clock;
use crate::model::arcs::{Jumps, MIN_RISE, Trial};

/// Copies of a position are many: one for each sprite, at least.
const MOST_PROOFS: usize = 40;
/// Frames that a write gets to show, and to last.
const PROOF_FRAMES: usize = 6;

/// A jump in mid-flight, to write into.
struct Bench {
    run: Run,
    button: Buttons,
    untouched: Run,
}

impl Bench {
    fn new(stage: &Stage, player: &Player, frames: usize) -> Bench {
        let mut run = Run::new(stage, player);
        (0..frames).for_each(|_| run.step(player.button));
        let mut untouched = run.clone();
        (0..PROOF_FRAMES).for_each(|_| untouched.step(player.button));
        Bench { run, button: player.button, untouched }
    }

    fn after_adding(&self, variable: &Variable, pixels: f64) -> Run {
        let mut run = self.run.clone();
        variable.add(&mut run.console, pixels);
        (0..PROOF_FRAMES).for_each(|_| run.step(self.button));
        run
    }

    /// How much lower the player ends up.
    fn drop_after(&self, variable: &Variable, pixels: f64) -> i32 {
        self.untouched.height() - self.after_adding(variable, pixels).height()
    }

    /// A copy is overwritten on the next tick, so that changing it leaves no trace.
    fn keeps(&self, variable: &Variable, address: u16) -> bool {
        let byte = Variable::byte(address, 1);
        // Odd, so that sums of it don't come round to 0; small, so that a carry byte survives it.
        let nudge =
            if address == variable.bytes[0] && (variable.units == 1 || variable.bytes.len() > 1) { 1.0 } else { 49.0 };
        let mut run = self.run.clone();
        byte.add(&mut run.console, nudge);
        let mut untouched = self.run.console.clone();
        run.console.hold(self.button, 3);
        untouched.hold(self.button, 3);
        variable.raw(&run.console) != variable.raw(&untouched)
    }

    /// Adds the fraction byte and the carry byte that are the variable's own, if it has any. `None` for a copy.
    fn complete(&self, mut variable: Variable, columns: &Columns, is_speed: bool) -> Option<Variable> {
        if !variable.bytes.iter().all(|&address| self.keeps(&variable, address)) {
            return None;
        }
        let mut finer = columns.with_fractions(&variable, is_speed).into_iter().take(MOST_PROOFS);
        variable = finer.find(|finer| self.keeps(finer, finer.bytes[1])).unwrap_or(variable);
        if !is_speed || variable.bytes.len() == 1 && variable.units > 1 {
            let mut wider = columns.with_carries(&variable, is_speed).into_iter().take(MOST_PROOFS);
            variable = wider.find(|wider| self.keeps(wider, wider.bytes[0])).unwrap_or(variable);
        }
        Some(variable)
    }
}

pub(crate) fn find(stage: &Stage, player: &Player, jumps: &Jumps) -> Variables {
    let all = jumps.trials();
    let mut trials: Vec<&Trial> = vec![jumps.highest(), &all[all.len() / 3], jumps.lowest()];
    trials.dedup_by(|a, b| a.arc == b.arc);
    let (columns, heights, on_screen) = film(stage, player, &trials);
    let highest = &jumps.highest().arc;

    // Near the apex a player can be lowered without meeting anything.
    let bench =
        Bench::new(stage, player, highest.plateau().0.saturating_sub(PROOF_FRAMES / 2).max(highest.takeoff + 2));
    let lowering = (highest.peak() / 4).clamp(MIN_RISE, 8);
    let lowers = |(variable, _): &(Variable, f64)| {
        (bench.drop_after(variable, -f64::from(lowering)) - lowering).abs() <= lowering / 3
    };
    let positions = columns.positions(&heights, &on_screen).into_iter().take(MOST_PROOFS);
    let proven = positions
        .filter_map(|(variable, offset)| Some((bench.complete(variable, &columns, false)?, offset)))
        .find(lowers);
    let position = proven.as_ref().map(|(variable, _)| variable.clone());

    let moves: Vec<Option<f64>> = match &position {
        Some(position) => columns.moves(position).into_iter().map(Some).collect(),
        None => (0..heights.len()).map(|row| Some(heights[row]? - heights[row.saturating_sub(1)]?)).collect(),
    };
    // A body that curls up seems to leave the ground with a step unlike its next.
    let lifted = heights.iter().position(|height| height.is_some_and(|height| height > 0.0)).unwrap_or(0);
    let first_step: f64 = moves.iter().take(lifted + 1).flatten().sum();
    let second_step = moves.get(lifted + 1).copied().flatten().unwrap_or(0.0);
    let offset = proven.map_or(0.0, |(_, offset)| offset).round();
    // No step at all is more likely a misread pose, unless the curl would cancel a step like the next.
    let uneven =
        second_step - first_step >= 2.0 && (first_step != 0.0 || (0.0..0.75).contains(&(offset - second_step)));
    let curl = if uneven && offset >= MIN_RISE.into() { offset as i32 } else { 0 };

    // Late in the rise, since a sustained jump sets its speed afresh on every tick at first.
    let slows = |variable: &Variable| bench.drop_after(variable, -1.0) >= MIN_RISE;
    let speeds = columns.speeds(&moves).into_iter().take(MOST_PROOFS);
    let speed = speeds.filter_map(|variable| bench.complete(variable, &columns, true)).find(slows);
    // Only the speed tells when a curled body lands.
    Variables { position: position.filter(|_| curl == 0 || speed.is_some()), speed, curl }
}

/// Memory, and the sprites' height in the world and on the screen, after each tick of the trials, up to their landings.
fn film(stage: &Stage, player: &Player, trials: &[&Trial]) -> (Columns, Vec<Option<f64>>, Vec<Option<f64>>) {
    let changed = |trial: &&Trial| {
        let heights = &trial.arc.heights;
        (0..trial.arc.landing())
            .map(|frame| {
                heights[frame].is_some()
                    && frame > 0
                    && heights[frame - 1].is_some()
                    && heights[frame] != heights[frame - 1]
            })
            .collect()
    };
    let clock = Clock::find(&trials.iter().map(changed).collect::<Vec<_>>());
    let (mut jumps, mut heights, mut on_screen) = (Vec::new(), Vec::new(), Vec::new());
    let scroll =
        |console: &Console| console.frame().scroll[Frame::band_at(player.rect().bottom - 1)].unwrap_or_default();
    for trial in trials {
        let mut console = stage.console.clone();
        let (mut memory, mut frames, mut camera) = (vec![snapshot(&console)], vec![None], Vec::new());
        for frame in 0..trial.arc.landing() + DISPLAY_DELAY {
            let polled = console.step(player.button.when(frame < trial.hold)).polled;
            camera.push(scroll(&console).since(scroll(&stage.console)).1);
            if frame < trial.arc.landing() {
                let kept = memory.len() - usize::from(!(polled && clock.ticks_on(frame)) && memory.len() > 1);
                memory.splice(kept.., [snapshot(&console)]);
                frames.splice(kept.., [Some(frame)]);
            }
        }
        jumps.push(memory);
        for frame in frames {
            let height = frame.map_or(Some(0), |frame| trial.arc.heights[frame]);
            heights.push(height.map(f64::from));
            on_screen
                .push(height.map(|height| f64::from(height + frame.map_or(0, |frame| camera[frame + DISPLAY_DELAY]))));
        }
    }
    (Columns::new(&jumps), heights, on_screen)
}
