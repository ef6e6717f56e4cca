//! A tick is one run of the move. Its *landmark* is an instruction that runs once each time, on the ground too.

use rustc_hash::FxHashMap;

use crate::machine::trace::{Detail, Origin, Trace, Value};
use crate::machine::{Buttons, Console};
use crate::observe::ram::Variable;

/// A game that skips one frame in twelve skips two of these.
const IDLE_FRAMES: usize = 24;
/// One bit each, beside the idle ones.
const JUMP_FRAMES: usize = 64;
/// A path that fewer instructions share is one branch of some tick, and no tick of its own.
const FEWEST_INSTRUCTIONS: usize = 8;

/// For each instruction, a bit for each frame that ran it. `None` if some frame ran it twice.
type Frames = FxHashMap<u32, Option<u128>>;

fn add(frames: &mut Frames, trace: &Trace, first_bit: usize) {
    let ends = trace.frames.iter().skip(1).map(|&end| end as usize).chain([trace.instructions.len()]);
    for (bit, (&start, end)) in (first_bit..).zip(trace.frames.iter().zip(ends)) {
        for offset in trace.instructions[start as usize..end].iter().filter_map(|instruction| instruction.offset) {
            let ran = frames.entry(offset).or_insert(Some(0));
            *ran = ran.filter(|ran| ran >> bit & 1 == 0).map(|ran| ran | 1 << bit);
        }
    }
}

/// The landmark's offset. The jump from `home` on `button` lasts for `air_frames`.
pub(crate) fn find(home: &Console, button: Buttons, air_frames: usize, y: &Variable) -> Option<u32> {
    let length = air_frames.min(JUMP_FRAMES);
    let mut frames = Frames::default();
    add(&mut frames, &home.trace(vec![button; length], Detail::Instructions)?, 0);
    add(&mut frames, &home.trace([Buttons::NONE; IDLE_FRAMES], Detail::Instructions)?, JUMP_FRAMES);
    let (mut console, mut rising) = (home.clone(), None);
    let moved = |_| {
        let before = console.clone();
        console.step(button);
        let moved = y.between(y.raw(&before), y.raw(&console));
        rising = rising.take().or((moved >= 1.0).then_some(before));
        moved
    };
    let moves: Vec<f64> = (0..length).map(moved).collect();

    let mut sharing: FxHashMap<u128, usize> = FxHashMap::default();
    frames.values().flatten().for_each(|&ran| *sharing.entry(ran).or_default() += 1);
    let paths = sharing.iter().filter(|&(&ran, &count)| count >= FEWEST_INSTRUCTIONS && is_a_clock(ran, &moves));
    let (&path, _) = paths.min_by_key(|&(&ran, &count)| ((ran as u64).count_ones(), std::cmp::Reverse(count), ran))?;

    // The last of them before the move, so that lag can't come between the two.
    let trace = rising?.trace([button], Detail::Values)?;
    let is_move = |value: &&Value| {
        matches!(value.origin, Origin::Stored(address, _) if y.bytes.contains(&address))
    };
    let store = trace.values.iter().find(is_move)?.instruction as usize;
    let (before, after) = trace.instructions.split_at(store);
    let offsets = before.iter().rev().chain(after).filter_map(|instruction| instruction.offset);
    offsets.into_iter().find(|offset| frames.get(offset) == Some(&Some(path)))
}

/// Whether an instruction that `ran` on these frames could mark the ticks of a jump with these moves.
fn is_a_clock(ran: u128, moves: &[f64]) -> bool {
    let ticks: Vec<usize> = (0..moves.len()).filter(|frame| ran >> frame & 1 == 1).collect();
    let spans: Vec<&[f64]> = ticks.iter().zip(ticks.iter().skip(1).chain([&moves.len()])).map(|(&from, &to)| &moves[from..to]).collect();
    let moves_once = |span: &[f64]| span.iter().filter(|&&moved| moved != 0.0).count() <= 1;
    let starts_in_time = ticks.first().is_some_and(|&first| first < 4 && moves_once(&moves[..first]));
    let (in_the_air, idle) = (ticks.len() as f64 / moves.len() as f64, f64::from((ran >> JUMP_FRAMES).count_ones()) / IDLE_FRAMES as f64);
    // Code that rests at the apex or in a wind-up skips frames too, but never in the middle of a rise or a fall.
    let skips_in_motion = |pair: &[&[f64]]| pair[0].len() > 1 && pair[0].iter().sum::<f64>() * pair[1].iter().sum::<f64>() >= 1.0;
    let skips = spans.iter().filter(|span| span.len() > 1).count();
    starts_in_time
        && spans.iter().all(|span| span.len() <= 6 && moves_once(span))
        && (in_the_air - idle).abs() <= 0.25
        && spans.windows(2).filter(|pair| skips_in_motion(pair)).count() * 3 >= skips
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDLE: u128 = ((1 << IDLE_FRAMES) - 1) << JUMP_FRAMES;

    #[test]
    fn a_skip_in_mid_rise_is_the_clock_s_and_a_rest_at_the_apex_is_not() {
        assert!(is_a_clock(IDLE | 0b1111_1101, &[3.0, 0.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0]));
        assert!(!is_a_clock(IDLE | 0b1110_1111, &[4.0, 3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0]));
        assert!(!is_a_clock(0b1111_1111, &[4.0, 3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0]), "it never runs on the ground");
    }
}
