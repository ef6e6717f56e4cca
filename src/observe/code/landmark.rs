//! A tick is one run of the move. Its *landmark* is an instruction that runs once each time, on the ground too.

use crate::observe::log::STALL_TICKS;
use crate::observe::player::TAP;
use crate::observe::probe::LONGEST_TICK;
use rustc_hash::FxHashMap;

use crate::machine::trace::{Detail, Instruction, Origin, Trace, Value};
use crate::machine::{Buttons, Console};
use crate::observe::ram::Coordinate;

/// A game that skips one frame in twelve skips two of these.
const IDLE_FRAMES: usize = 24;
/// One bit each, beside the idle ones.
const JUMP_FRAMES: usize = u64::BITS as usize;
/// Then come these, for a few frames each, since walking or a new press may take the code another way.
const MIXED: [Buttons; 8] = [
    Buttons::RIGHT,
    Buttons::RIGHT,
    Buttons::LEFT,
    Buttons::DOWN,
    Buttons::B,
    Buttons::NONE,
    Buttons::LEFT,
    Buttons::B,
];
/// They fill the bits that are left.
const MIXED_FRAMES: usize = (u128::BITS as usize - MIXED_BIT) / MIXED.len();
const MIXED_BIT: usize = JUMP_FRAMES + IDLE_FRAMES;
/// A path that fewer instructions share is one branch of some tick, and no tick of its own.
const FEWEST_INSTRUCTIONS: usize = 8;

/// For each instruction, a bit for each frame that ran it. `None` if some frame ran it twice.
type Frames = FxHashMap<u32, Option<u128>>;

fn add(frames: &mut Frames, trace: &Trace, first_bit: usize) {
    let ends = trace
        .frames
        .iter()
        .skip(1)
        .map(|&end| end as usize)
        .chain([trace.instructions.len()]);
    for (bit, (&start, end)) in (first_bit..).zip(trace.frames.iter().zip(ends)) {
        for offset in trace.instructions[start as usize..end]
            .iter()
            .filter_map(|instruction| instruction.offset)
        {
            let ran = frames.entry(offset).or_insert(Some(0));
            *ran = ran
                .filter(|ran| ran >> bit & 1 == 0)
                .map(|ran| ran | 1 << bit);
        }
    }
}

/// The landmark's offset. The jump from `home` on `button` lasts for `air_frames`.
pub(crate) fn find(
    home: &Console,
    button: Buttons,
    air_frames: usize,
    y: &Coordinate,
) -> Option<u32> {
    let length = air_frames.min(JUMP_FRAMES);
    let mut frames = Frames::default();
    add(
        &mut frames,
        &home.trace(vec![button; length], Detail::Instructions)?,
        0,
    );
    add(
        &mut frames,
        &home.trace([Buttons::NONE; IDLE_FRAMES], Detail::Instructions)?,
        JUMP_FRAMES,
    );
    let mixed = (0..MIXED_FRAMES * MIXED.len()).map(|frame| {
        let taps = frame / MIXED_FRAMES >= MIXED.len() / 2 && frame % (2 * TAP) < TAP;
        MIXED[frame / MIXED_FRAMES].and(button.when(taps))
    });
    add(
        &mut frames,
        &home.trace(mixed, Detail::Instructions)?,
        MIXED_BIT,
    );
    let mut console = home.clone();
    let moved = |_| {
        let before = y.raw(&console);
        console.step(button);
        y.moved(before, &console)
    };
    let moves: Vec<f64> = (0..length).map(moved).collect();

    let mut sharing: FxHashMap<u64, usize> = FxHashMap::default();
    frames
        .values()
        .flatten()
        .filter(|&&ran| could_mark_ticks(ran, &moves))
        .for_each(|&ran| *sharing.entry(ran as u64).or_default() += 1);
    let mut paths: Vec<(u64, usize)> = sharing.into_iter().collect();
    paths.sort_by_key(|&(ran, count)| std::cmp::Reverse((ran.count_ones(), count, ran)));
    let is_rarer = |&path: &u64, &other: &u64| {
        other.count_ones() < path.count_ones()
            && skips_in_motion(path & !other, &moves, y.is_fine())
    };
    let common = paths
        .iter()
        .filter(|path| path.1 >= FEWEST_INSTRUCTIONS)
        .map(|path| path.0);
    let path = common.reduce(|path, other| if is_rarer(&path, &other) { other } else { path })?;
    // Lag puts the end of a tick off to a later frame. Its beginning is where the pad is read.
    let path = paths.iter().fold(
        path,
        |path, &(other, _)| if leads(other, path) { other } else { path },
    );
    let on_path = |offset: u32| {
        frames
            .get(&offset)
            .copied()?
            .filter(|&ran| ran as u64 == path && could_mark_ticks(ran, &moves))
    };

    // The outermost, since a subroutine may serve others too. Then the last before the move, so that lag can't part the two.
    // A tick that lags, or that waits for several frames, began on an earlier frame.
    let rising = moves.iter().position(|&moved| moved >= 1.0)?;
    let mut earlier = home.clone();
    let began = (0..rising)
        .rfind(|frame| path >> frame & 1 == 1)
        .unwrap_or(0);
    earlier.hold(button, began);
    let trace = earlier.trace(vec![button; 1 + rising - began], Detail::Values)?;
    let last_frame = *trace.frames.last()?;
    let is_move = |value: &&Value| matches!(value.origin, Origin::Stored(address, _) if y.position.iter().chain(&y.camera).any(|part| part.bytes.contains(&address)));
    let store = trace
        .values
        .iter()
        .filter(|value| value.instruction >= last_frame)
        .find(is_move)?
        .instruction as usize;
    let (before, after) = trace.instructions.split_at(store);
    let (frames_before, before) = before.split_at(last_frame as usize);
    let outermost = |instructions: &mut dyn Iterator<Item = &Instruction>| {
        let rank = |instruction: &Instruction| {
            Some((
                instruction.depth,
                on_path(instruction.offset?)?.count_zeros(),
                instruction.offset,
            ))
        };
        instructions
            .filter_map(rank)
            .min_by_key(|rank| (rank.0, rank.1))?
            .2
    };
    outermost(&mut before.iter().rev())
        .or_else(|| outermost(&mut after.iter()))
        .or_else(|| outermost(&mut frames_before.iter().rev()))
}

/// Whether an instruction that `ran` on these frames comes between any two of these moves, and as often on the ground.
fn could_mark_ticks(ran: u128, moves: &[f64]) -> bool {
    let ticks: Vec<usize> = (0..moves.len())
        .filter(|frame| ran >> frame & 1 == 1)
        .collect();
    let mut spans = [0]
        .into_iter()
        .chain(ticks.clone())
        .zip(ticks.iter().copied().chain([moves.len()]))
        .map(|(from, to)| &moves[from..to]);
    let idle = (JUMP_FRAMES..MIXED_BIT)
        .filter(|frame| ran >> frame & 1 == 1)
        .count();
    (ticks.len() as f64 / moves.len() as f64 - idle as f64 / IDLE_FRAMES as f64).abs() <= 0.25
        && spans.all(|span| {
            span.len() <= LONGEST_TICK && span.iter().filter(|&&moved| moved != 0.0).count() <= 1
        })
}

/// Whether each frame of `early` is the same as the next of `late`, or before it and after the one before.
fn leads(early: u64, late: u64) -> bool {
    let frames = |ran: u64| (0..JUMP_FRAMES as i32).filter(move |frame| ran >> frame & 1 == 1);
    let before = std::iter::once(-1).chain(frames(late));
    (0..=1).contains(&(frames(early).count() as i32 - frames(late).count() as i32))
        && frames(early)
            .zip(frames(late))
            .zip(before)
            .all(|((early, late), before)| before < early && early <= late)
        && frames(early)
            .zip(frames(late))
            .any(|(early, late)| early < late)
}

/// Code that rests at the apex or in a wind-up skips frames too, but only a clock does so in mid-rise or mid-fall.
/// Whole pixels stall in any slow move, and a position with its fraction in none.
fn skips_in_motion(skipped: u64, moves: &[f64], is_fine: bool) -> bool {
    let in_motion = |&frame: &usize| {
        let sides = [
            &moves[frame.saturating_sub(STALL_TICKS)..frame],
            &moves[frame..moves.len().min(frame + STALL_TICKS + 1)],
        ];
        if is_fine {
            let is_move = |moved: &&f64| **moved != 0.0;
            return sides[0]
                .iter()
                .rfind(is_move)
                .zip(sides[1].iter().find(is_move))
                .is_some_and(|(a, b)| a * b > 0.0);
        }
        let mut moved = sides.into_iter().flatten().filter(|&&moved| moved != 0.0);
        sides
            .iter()
            .all(|side| side.iter().sum::<f64>().abs() >= 1.0)
            && moved
                .next()
                .is_some_and(|first| moved.all(|other| first * other > 0.0))
    };
    (0..moves.len())
        .filter(|frame| skipped >> frame & 1 == 1)
        .filter(in_motion)
        .count()
        * 3
        >= skipped.count_ones() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOVES: [f64; 9] = [3.0, 0.0, 2.0, 1.0, 1.0, 0.0, -1.0, -2.0, -3.0];

    #[test]
    fn a_skip_in_mid_rise_is_the_clock_s_and_a_rest_at_the_apex_is_not() {
        assert!(skips_in_motion(1 << 1, &MOVES, false) && !skips_in_motion(1 << 5, &MOVES, false));
        let slow = [0.5, 0.0, 0.25, 0.0, -0.25];
        assert!(skips_in_motion(1 << 1, &slow, true) && !skips_in_motion(1 << 3, &slow, true));
    }

    #[test]
    fn the_beginning_of_a_tick_that_lags_leads_its_end_and_every_frame_leads_neither() {
        assert!(
            leads(0b11_1011, 0b11_1101)
                && !leads(0b11_1101, 0b11_1011)
                && !leads(0b11_1111, 0b11_1101)
        );
    }

    #[test]
    fn a_landmark_parts_every_two_moves_and_runs_on_the_ground() {
        let idle = ((1 << IDLE_FRAMES) - 1) << JUMP_FRAMES;
        assert!(could_mark_ticks(idle | 0b1_1111_1101, &MOVES));
        assert!(!could_mark_ticks(idle | 0b1_1111_0111, &MOVES));
        assert!(!could_mark_ticks(0b1_1111_1111, &MOVES));
    }
}
