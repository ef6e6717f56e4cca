//! Telling a jump from the other things that rise on a press and come down.

use super::gravity;
use crate::machine::Buttons;
use crate::model::arcs::{
    JumpArc, LOWEST_JUMP, MIN_RISE, Motion, POSE_SLACK, TILE, rising_steps, stops_abruptly,
};
use crate::observe::player::{LONGEST_HOLD, Player, REACTION_FRAMES, TAP};
use crate::observe::probe::{LONGEST_STEP, PATIENCE, Probe};
use crate::observe::ram::{self, Axis, Coordinate};
use crate::observe::stage::Stage;

/// This many lifts in a row, with no ground between, are taken for no limit.
const ENDLESS_LIFTS: usize = 5;

/// A standing jump goes straight up. Its poses can shift its middle by this much.
pub(super) const WIDEST_DRIFT: i32 = TILE;

/// The one reason that an experiment settles.
pub(super) const NO_GRAVITY: &str = "it has no gravity: lifted in RAM, it stays in the air";
const JETPACK: (Motion, &str) = (
    Motion::Jetpack,
    "lifts the character for as long as it is held, in the air too",
);

/// What a press does to the figure that it lifts.
pub(super) struct Lift {
    pub player: Player,
    pub y: Coordinate,
    pub motion: Motion,
    /// How it differs from a jump.
    pub how: &'static str,
}

/// The error says why the lift is no way off the ground, unless it is too slight to speak of.
pub(super) fn classify(
    stage: &Stage,
    player: Player,
    walks: bool,
) -> Result<Lift, Option<&'static str>> {
    if player.held.peak() < LOWEST_JUMP {
        return Err(None);
    }
    const AT_A_STROKE: &str = "it moved in one frame, as in a change of pose or a teleport";
    if is_one_step(&player.held) && !is_charged(&player) {
        return Err(Some(AT_A_STROKE));
    }
    let (mut motion, mut how) = name(stage, &player, walks).map_err(Some)?;
    let home = ram::find_position(&Probe::new(stage, &player), Axis::Y);
    // Long steps are a jump's only if the position in RAM takes them too.
    let is_in_ram = || {
        gravity::rise(&home)
            .is_some_and(|rise| (rise.peak - player.held.peak()).abs() <= POSE_SLACK)
    };
    if has_long_steps(&player.held)
        && !is_charged(&player)
        && !(walks && is_in_ram() && gravity::has_gravity(&home, player.standing) == Some(true))
    {
        return Err(Some(AT_A_STROKE));
    }
    // A low roof or a crash can end a flight before it shows what it is.
    if matches!(motion, Motion::Jump | Motion::Flap) && gravity::is_a_thruster(&home, ENDLESS_LIFTS)
    {
        (motion, how) = JETPACK;
    }
    // Where nothing walks, a few lifts pass for flaps. An air jump or a flutter gives as many, and then no more.
    if motion == Motion::Flap
        && player.standing
        && gravity::runs_out_of_lifts(&home, ENDLESS_LIFTS)
        && !falls_through(stage, &player)
    {
        (motion, how) = (Motion::Jump, "");
    }
    // A hop that a script plays from start to end needs no gravity, but where nothing walks it has to look like one that had it.
    let is_hop =
        motion == Motion::Jump && player.held.level() == 0 && !player.button.has(Buttons::UP);
    // Where nothing walks, only the rise in RAM tells a character from scenery that the press has moved.
    let rise = (!walks && motion == Motion::Jump)
        .then(|| gravity::rise(&home))
        .flatten();
    // Up moves things in every kind of game, so there it has to give a jump that is brisk and free.
    let rising_frames = player.held.plateau().0 - player.held.takeoff;
    if motion == Motion::Jump
        && player.button.has(Buttons::UP)
        && rising_frames > 2 * player.held.peak() as usize
    {
        return Err(Some(
            "it only crept up, as a gauge or a steered vehicle does",
        ));
    }
    if !walks && player.button.has(Buttons::UP) && !rise.as_ref().is_some_and(|rise| rise.is_free) {
        return Err(Some(
            "the pad doesn't steer it, and it doesn't rise like a jump",
        ));
    } else if rise.is_some_and(|rise| (rise.peak - player.held.peak()).abs() > POSE_SLACK) {
        return Err(Some(
            "the pad doesn't steer it, and its position in RAM rose differently",
        ));
    }
    match gravity::has_gravity(&home, player.standing) {
        Some(false) if !is_hop || !walks && !is_arched(&player.held) => Err(Some(NO_GRAVITY)),
        Some(false) if !is_in_ram() => Err(Some("its position in RAM rose differently")),
        None if !is_hop && !is_charged(&player) => Err(Some("no position in RAM rose with it")),
        _ => Ok(Lift {
            player,
            y: home.subject.y.clone(),
            motion,
            how,
        }),
    }
}

/// The rise slows toward its top, and the fall takes time too.
pub(super) fn is_arched(arc: &JumpArc) -> bool {
    let slows = matches!(rising_steps(arc.rise())[..], [first, _, .., last] if 2 * last <= first);
    let (top, leaves_top) = arc.plateau();
    (slows || !stops_abruptly(arc.rise()))
        && (arc.landing() - leaves_top).pow(2) >= top - arc.takeoff
}

/// The take-off waits for the release. No pose or teleport does, and so long a hold gives anything time to disturb it.
fn is_charged(player: &Player) -> bool {
    player
        .tapped
        .takeoff()
        .is_some_and(|tapped| tapped >= TAP && player.held.takeoff >= tapped + 2 * TAP)
}

/// No take-off gives most of its height in one frame.
pub(super) fn is_one_step(arc: &JumpArc) -> bool {
    2 * arc.longest_step() > arc.peak()
}

/// The first step may be two, where sprites are drawn a move ahead.
fn has_long_steps(arc: &JumpArc) -> bool {
    let first = arc.airborne().next().map_or(0, |(_, height)| height);
    let leaps = |pair: &[Option<i32>]| {
        pair[0]
            .zip(pair[1])
            .is_some_and(|(a, b)| f64::from(a - b).abs() > LONGEST_STEP.max(first.into()))
    };
    arc.heights[arc.takeoff..].windows(2).any(leaps)
}

/// The motion that the press would be, if the figure has gravity.
fn name(
    stage: &Stage,
    player: &Player,
    walks: bool,
) -> Result<(Motion, &'static str), &'static str> {
    const NO_GROUND: &str = "it wasn't standing on anything";
    let held = &player.held;
    if is_charged(player) {
        return player
            .standing
            .then_some((Motion::Other, "charges while held, and jumps when let go"))
            .ok_or(NO_GROUND);
    }
    let stays_up = held
        .airborne()
        .any(|(frame, height)| frame >= LONGEST_HOLD - 1 && held.peak() - height <= POSE_SLACK)
        && hangs(stage, player);
    let lifts = lifts_in_the_air(stage, player);
    let grounded = player.standing && !falls_through(stage, player);
    // Where the screen scrolls by itself, something may end the flight before the count is full.
    let flaps = if walks {
        lifts >= ENDLESS_LIFTS && !grounded
    } else {
        lifts >= 2 || climbs_by_tapping(stage, player)
    };
    let drifts = player.drift > WIDEST_DRIFT;
    if stays_up && lifts > 0 {
        Ok(JETPACK)
    } else if flaps && !drifts {
        Ok((
            Motion::Flap,
            "flaps, and every press in the air flaps again",
        ))
    } else if !grounded {
        Err(NO_GROUND)
    } else if player.button.has(Buttons::UP) && (stays_up || held.level() > 0) {
        Err("it stayed up, as on a ladder")
    } else if stays_up {
        Ok((
            Motion::Other,
            "lifts the character and keeps it up while held",
        ))
    } else if drifts && held.air_frames() > LONGEST_HOLD {
        Err("it drifted about for longer than any leap lasts")
    } else if drifts {
        Ok((Motion::Other, "sends the character sideways as well as up"))
    } else {
        Ok((Motion::Jump, ""))
    }
}

/// Whether the player is still up after a far longer hold, and for the hold's sake. A slow game's jump may be as long.
fn hangs(stage: &Stage, player: &Player) -> bool {
    let film = |hold: usize| Probe::new(stage, player).film(hold, 2 * LONGEST_HOLD);
    let heights = film(usize::MAX);
    let lowest = heights.iter().skip(LONGEST_HOLD).flatten().min();
    lowest.is_none_or(|lowest| 2 * lowest > player.held.peak())
        && (player.held.level() != 0 || heights != film(LONGEST_HOLD))
}

/// Whether quick taps go higher than a double jump could. This takes a fraction of the time that
/// counting lifts does, so it can finish before an obstacle arrives.
fn climbs_by_tapping(stage: &Stage, player: &Player) -> bool {
    let (mut probe, beyond) = (
        Probe::new(stage, player),
        2 * player.held.peak() + LOWEST_JUMP,
    );
    (0..2 * player.held.air_frames()).any(|frame| {
        probe.step(player.button.when(frame % (2 * TAP) < TAP));
        probe.seen_height() > beyond
    })
}

/// There was no floor under where the player hung.
fn falls_through(stage: &Stage, player: &Player) -> bool {
    let hold = player.held.plateau().0.max(TAP);
    let heights = Probe::new(stage, player).film(hold, player.held.landing() + REACTION_FRAMES);
    // A sprite that is drawn a move ahead dips into the floor for one frame.
    let below = heights
        .into_iter()
        .skip(hold)
        .flatten()
        .filter(|&height| height < -POSE_SLACK);
    below.count() > 1
}

/// How many times in a row a press in mid-fall lifts the player again, up to `ENDLESS_LIFTS`.
fn lifts_in_the_air(stage: &Stage, player: &Player) -> usize {
    let mut probe = Probe::new(stage, player);
    // Up, but not so far that a jetpack leaves the screen.
    let high_enough = player
        .held
        .airborne()
        .find(|&(_, height)| height >= player.held.peak().min(player.rect().top / 2));
    for _ in 0..high_enough.map_or(TAP, |(frame, _)| frame + 1) {
        probe.step(player.button);
    }
    let (mut top, mut level) = (probe.seen_height(), None);
    for lifts in 0..ENDLESS_LIFTS {
        // Every press comes at the same level, so that the flight neither climbs nor sinks.
        let sagged = (0..PATIENCE).any(|frame| {
            let before = probe.seen_height();
            probe.step(Buttons::NONE);
            top = top.max(probe.seen_height());
            frame >= 2
                && probe.seen_height() < before
                && probe.seen_height() <= level.unwrap_or(top - MIN_RISE)
        });
        let level = *level.get_or_insert(probe.seen_height());
        let mut lowest = probe.seen_height();
        let lifted = sagged
            && (0..PATIENCE).any(|_| {
                probe.step(player.button);
                lowest = lowest.min(probe.seen_height());
                lowest < MIN_RISE || probe.seen_height() >= level.max(lowest) + MIN_RISE
            });
        // A press that waited for the ground, or for a platform, is a buffered jump.
        if !lifted || lowest < MIN_RISE || lowest == player.held.level() {
            return lifts;
        }
    }
    ENDLESS_LIFTS
}
