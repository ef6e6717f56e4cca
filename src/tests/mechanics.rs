//! Each mechanic, through the emulator.

use super::*;
use crate::demo;
use crate::demo::cartridge::{
    self as truth, Camera, Jump, Layout, Ledge, Motion, Room, Slab, Walk,
};
use crate::machine::nes::{Core, Setup};
use crate::model::{AirControl, CeilingRule, Class, Gait, Model, When};
use crate::results::table::{AirJumps, Status};

fn in_full(spec: &Spec) -> Measurement {
    measure_with(
        spec,
        &Options {
            standing_only: false,
            ..options()
        },
    )
}

fn model(measurement: &Measurement) -> Model {
    serde_json::from_slice(file(measurement, "model.json")).unwrap()
}

fn pixels(units: i16) -> f64 {
    f64::from(units) / 256.0
}

fn gait(speed: i16, acceleration: i16, braking: i16) -> Gait {
    Gait::new(pixels(speed), pixels(acceleration), pixels(braking))
}

/// The tiers that differ from the take-off before them, which are all that can be seen.
fn distinct_tiers(jump: &Jump) -> Vec<truth::Tier> {
    let mut last = (jump.speed, jump.gravity);
    let differs =
        |tier: &truth::Tier| std::mem::replace(&mut last, (tier.speed, tier.gravity)) != last;
    jump.tiers.iter().copied().filter(differs).collect()
}

/// Everything that differs from the cartridge's own mechanics.
fn faults(spec: &Spec) -> Vec<String> {
    let measurement = in_full(spec);
    let (row, model, jump, walk) = (
        &measurement.record.row,
        model(&measurement),
        &spec.jump,
        spec.walk,
    );
    let (found, mut faults) = (&model.mechanics, Vec::new());
    macro_rules! check {
        ($found:expr, $truth:expr) => {
            if $found != $truth {
                faults.push(format!(
                    "{} is {:?}, not {:?}",
                    stringify!($found),
                    $found,
                    $truth
                ));
            }
        };
    }
    let top = walk.run_speed.unwrap_or(walk.speed);
    check!(
        found.walk,
        Some(gait(walk.speed, walk.acceleration, walk.braking))
    );
    check!(
        found.run,
        walk.run_speed
            .map(|speed| gait(speed, walk.acceleration, walk.braking))
    );
    check!(
        (row.run_speed, row.run_acceleration),
        (Some(pixels(top)), Some(pixels(walk.acceleration.min(top))))
    );
    let air = match walk.air {
        truth::AirControl::None => (Some(AirControl::None), None),
        truth::AirControl::AsOnGround => (Some(AirControl::Full), None),
        truth::AirControl::Own {
            speed,
            acceleration: rate,
        } => (Some(AirControl::Partial), Some(gait(speed, rate, rate))),
    };
    check!((found.air_control, found.air), air);

    let (air_jumps, air_speed) = match jump.air_jumps {
        truth::AirJumps::None => (Some(0), None),
        truth::AirJumps::Limited { count, speed } => (Some(count.into()), Some(pixels(speed))),
        truth::AirJumps::Unlimited { speed } => (None, Some(pixels(speed))),
    };
    check!(row.air_jumps, Some(AirJumps::from(air_jumps)));
    check!(model.air_jumps.map(|air| air.takeoff_speed), air_speed);
    check!(found.repeats, Some(jump.repeats));
    check!(row.coyote_frames, Some(u32::from(jump.coyote)));
    // A held button hides a buffer if a released one cancels the jump on its first tick.
    let cancels = jump.press_moves
        && Jump {
            min_hold: 0,
            ..jump.clone()
        }
        .heights(0)
        .iter()
        .all(|&height| height <= 1);
    if !(jump.repeats && cancels && row.buffer_frames.is_none()) {
        check!(row.buffer_frames, Some(u32::from(jump.buffer)));
    }
    let ceiling = match jump.ceiling {
        truth::CeilingRule::Zero => CeilingRule::Zero,
        truth::CeilingRule::Halve => CeilingRule::Halve,
        truth::CeilingRule::Keep => CeilingRule::Keep,
        truth::CeilingRule::Ignore => CeilingRule::Ignore,
    };
    check!(found.ceiling, Some(ceiling));

    let tiers = distinct_tiers(jump);
    check!(found.tiers.len(), tiers.len());
    let mut fastest = jump.clone();
    for (at, (tier, truth)) in found.tiers.iter().zip(&tiers).enumerate() {
        let rule = Jump {
            speed: truth.speed,
            gravity: truth.gravity,
            ..jump.clone()
        };
        let alone = Model {
            jump: Some(tier.jump.clone()),
            mechanics: Default::default(),
            ..model.clone()
        };
        check!(
            (1..=80).find(|&hold| alone.simulate(hold) != rule.heights(hold)),
            None::<usize>
        );
        check!(tier.jump.takeoff_speed, pixels(truth.speed));
        let range = model
            .intervals
            .iter()
            .find(|range| range.constant == format!("mechanics.tiers.{at}.when.moving"));
        match (truth.when, range) {
            // A player who starts at once has no pace between none and all.
            (truth::When::Moving(from), Some(range)) if walk.acceleration == Walk::INSTANT => {
                check!((range.low..=range.high).contains(&pixels(from)), true);
            }
            (truth::When::Moving(from), _) => check!(
                (tier.when, range.is_some()),
                (When::Moving(pixels(from)), false)
            ),
            (truth::When::Running, _) => check!(tier.when, When::Running),
            (truth::When::Charged(ticks), _) => check!(tier.when, When::Charged(ticks.into())),
        }
        if matches!(truth.when, truth::When::Moving(_))
            || truth.when == truth::When::Running && walk.run_speed.is_some()
        {
            fastest = rule;
        }
    }
    check!(
        row.running_max_height,
        fastest.heights(120).into_iter().max()
    );
    let class = if tiers
        .iter()
        .any(|tier| !matches!(tier.when, truth::When::Moving(_)))
    {
        Class::ByState
    } else if !tiers.is_empty() {
        Class::FromTheRun
    } else if !jump.steps.is_empty() {
        Class::Table
    } else {
        Class::OneSpeed
    };
    check!(found.class, Some(class));
    if !faults.is_empty() {
        faults.extend(
            measurement
                .record
                .description
                .iter()
                .filter(|line| line.starts_with("Not measured"))
                .cloned(),
        );
        faults.push(format!("{jump:?} {walk:?}"));
    }
    faults
}

fn assert_exact(specs: impl Iterator<Item = (String, Spec)>) {
    let faulty = |(name, spec): (String, Spec)| {
        Some(format!(
            "{name}:\n{}",
            faults(&spec).into_iter().reduce(|a, b| a + "\n" + &b)?
        ))
    };
    let faults: Vec<String> = specs.filter_map(faulty).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_demo_gives_back_its_mechanics() {
    assert_exact(demo::games().into_iter().map(|demo| (demo.name, demo.spec)));
}

#[test]
fn the_rom_is_shown_to_hold_the_run_speed_and_its_acceleration() {
    for walk in [None, Some(0x280)].map(|run_speed| Walk {
        run_speed,
        acceleration: 0x1C,
        braking: 0x10,
        ..Walk::steady(0x160)
    }) {
        let spec = Spec {
            walk,
            ..Spec::default()
        };
        let (rom, constants) = (spec.assemble(), model(&in_full(&spec)).constants);
        let stored = |name: &str| {
            let offsets = &constants
                .iter()
                .find(|constant| constant.name == name)?
                .offsets;
            Some(offsets.iter().fold(0, |number, &offset| {
                number << 8 | i16::from(rom[offset as usize])
            }))
        };
        assert_eq!(stored("run_speed"), walk.run_speed.or(Some(walk.speed)));
        assert_eq!(stored("run_acceleration"), Some(walk.acceleration));
    }
}

fn random(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (String, Spec)> {
    seeds.map(|seed| (format!("seed {seed}"), Spec::random_mechanics(seed)))
}

#[test]
fn random_mechanics_come_back_exactly() {
    assert_exact(random(0..30));
}

#[test]
#[ignore = "takes a minute; experiments/mechanics has the result"]
fn many_more_random_mechanics_come_back_exactly() {
    assert_exact(random(30..200));
}

fn furnished(jump: Jump) -> Spec {
    Spec {
        jump,
        room: Room::furnished(Camera::Fixed),
        ..Spec::default()
    }
}

#[test]
fn a_bare_room_leaves_cells_empty_and_says_why() {
    let jump = Jump {
        coyote: 4,
        ..Jump::default()
    };
    // A platform that can be jumped through is no ceiling that is ignored.
    let room = Room {
        platform: Some(Slab::aside(32)),
        ..Room::default()
    };
    let platform = in_full(&Spec {
        jump: jump.clone(),
        room,
        ..Spec::default()
    })
    .record
    .row;
    assert_eq!(
        (platform.ceiling_rule, platform.coyote_frames),
        (None, Some(4))
    );

    let record = in_full(&Spec {
        jump,
        ..Spec::default()
    })
    .record;
    assert_eq!(
        (
            record.row.coyote_frames,
            record.row.ceiling_rule,
            record.row.buffer_frames
        ),
        (None, None, Some(0))
    );
    for reason in [
        "(coyote time): no ledge was found",
        "(the ceiling rule): no ceiling was found",
    ] {
        assert!(
            record.description.iter().any(|line| line.contains(reason)),
            "{:?}",
            record.description
        );
    }
}

#[test]
fn a_player_who_cannot_walk_has_no_run_speed_and_no_air_control() {
    let row = in_full(&Spec {
        walk: Walk::steady(0),
        ..Spec::default()
    })
    .record
    .row;
    assert_eq!(
        (row.run_speed, row.air_control, row.air_jumps),
        (None, None, Some(AirJumps::Limited(0)))
    );
}

#[test]
fn a_wide_collision_box_is_no_coyote_time() {
    let room = Room {
        half_width: 24,
        ledge: Some(Ledge {
            distance: 64,
            drop: 32,
        }),
        ..Room::default()
    };
    assert_eq!(
        in_full(&Spec {
            room,
            ..Spec::default()
        })
        .record
        .row
        .coyote_frames,
        Some(0)
    );
}

#[test]
fn endless_air_jumps_like_the_first_leave_coyote_time_unknown() {
    let jump = Jump {
        air_jumps: truth::AirJumps::Unlimited {
            speed: Jump::default().speed,
        },
        ..Jump::default()
    };
    let row = in_full(&furnished(jump)).record.row;
    assert_eq!(
        (row.air_jumps, row.coyote_frames),
        (Some(AirJumps::from(None)), None)
    );
}

#[test]
fn a_game_that_skips_frames_is_measured_in_ticks_and_tabled_in_frames() {
    let spec = furnished(Jump {
        coyote: 5,
        buffer: 5,
        ..Jump::default()
    });
    let measurement = in_full(&Spec {
        skip_one_in: Some(6),
        layout: Layout::SCATTERED,
        ..spec
    });
    let (row, found) = (&measurement.record.row, model(&measurement).mechanics);
    assert_eq!(
        (found.coyote_ticks, found.buffer_ticks, row.run_speed),
        (Some(5), Some(5), Some(1.5))
    );
    assert_eq!((row.coyote_frames, row.buffer_frames), (Some(6), Some(6)));
}

#[test]
fn a_flapping_game_gets_a_model_and_stays_no_jump() {
    let measurement = in_full(&Spec {
        motion: Motion::Flap,
        ..Spec::default()
    });
    let row = &measurement.record.row;
    assert_eq!(
        (row.status, row.air_jumps),
        (Some(Status::NoJump), Some(AirJumps::from(None)))
    );
    assert_eq!(
        (row.takeoff_speed, row.fall_gravity),
        (Some(5.0), Some(0.25))
    );
    assert_eq!(
        model(&measurement)
            .air_jumps
            .map(|air| (air.count, air.takeoff_speed)),
        Some((None, 5.0))
    );
}

#[test]
fn standing_only_leaves_the_mechanics_out() {
    let measurement = measure(&furnished(Jump::default()));
    assert_eq!(
        (
            measurement.record.row.run_speed,
            model(&measurement).mechanics
        ),
        (None, Default::default())
    );
    assert_eq!(
        measurement
            .record
            .files
            .iter()
            .filter(|name| name.ends_with(".fm2"))
            .count(),
        1
    );
}

#[test]
fn movies_replay_their_findings_from_power_on() {
    let air_jumps = truth::AirJumps::Limited {
        count: 1,
        speed: 0x500,
    };
    let spec = furnished(Jump {
        coyote: 6,
        buffer: 3,
        air_jumps,
        ..Jump::default()
    });
    let measurement = in_full(&spec);
    let rom = crate::machine::nes::Rom::parse(&spec.assemble()).unwrap();
    let start = start::Start::parse(file(&measurement, "start.fm2"))
        .unwrap()
        .inputs
        .len();
    let replay = |name: &str| -> Vec<(i32, i32)> {
        let mut console =
            crate::machine::nes::power_on(&rom, Setup::default(), Core::Fast).unwrap();
        let play = |input| {
            console.play(input);
            spec.true_position(console.ram())
        };
        start::Start::parse(file(&measurement, name))
            .unwrap()
            .inputs
            .into_iter()
            .map(play)
            .skip(start - 1)
            .collect()
    };
    let peak = |name: &str| {
        replay(name)
            .into_iter()
            .map(|(_, height)| height)
            .max()
            .unwrap()
    };
    let standing = measurement.record.row.max_height.unwrap();
    assert!(peak("air-jump.fm2") > standing + 20);
    assert_eq!(
        (peak("ceiling.fm2"), peak("walking-jump.fm2")),
        (16, standing)
    );
    let coyote = replay("coyote.fm2");
    let below_the_ledge = coyote
        .iter()
        .position(|&(x, height)| x > 104 && height < 0)
        .unwrap();
    assert!(
        coyote[below_the_ledge..]
            .iter()
            .any(|&(_, height)| height > standing / 2)
    );
    let takeoffs = replay("buffer.fm2")
        .windows(2)
        .filter(|pair| pair[0].1 == 0 && pair[1].1 > 0)
        .count();
    assert_eq!(takeoffs, 2);

    let paths = std::str::from_utf8(file(&measurement, "xy-arcs.csv")).unwrap();
    let frames = measurement.record.row.air_frames.unwrap();
    let landing = format!("walking,{frames},{},0", 1.5 * f64::from(frames + 1));
    assert_eq!(paths.lines().last(), Some(landing.as_str()));
}
