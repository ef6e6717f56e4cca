//! Motion in two dimensions: fit what the gaits leave open to seeded play, and test the whole model on other play.

mod episode;
mod fit;
mod scripts;
mod steering;

use super::{Findings, Gap, Move, Session};
use crate::model::{Gait, Mechanics, Model, MotionMatch, Toward, Turn, WindUp};
use crate::support::phrases::{count, exactly};
use episode::{Arenas, Episode};
use scripts::Scripts;

pub(super) const MOVE: Move = Move {
    name: "The model's motion",
    topic: "motion in two dimensions",
    measure,
};

fn measure(session: &Session, findings: &mut Findings) -> Result<String, Gap> {
    let (Ok(standing), Ok(_)) = (&session.exact.modelled.model, session.walk()) else {
        return Ok(String::new());
    };
    let with = |mechanics: &Mechanics| Model {
        mechanics: mechanics.clone(),
        ..standing.clone()
    };
    let mut arenas = Arenas::new(session);
    let measured = with(&findings.mechanics);
    let scripts = Scripts::new(session, &measured.mechanics)?;

    let blur = arenas.blur();
    let lessons = scripts.lessons().into_iter().take(2 * session.effort.tries);
    let lessons: Vec<Episode> = lessons
        .filter_map(|script| arenas.witness(&script))
        .collect();
    findings.mechanics = fit::improve(&measured, &mut findings.intervals, &lessons, blur);

    session.begin_move();
    let model = with(&findings.mechanics);
    // The arenas choose what is scored by agreeing with each other, so the model gets no second try.
    let mut test = |script: &[_]| arenas.witness(script);
    let [running_jump, reversed_jump] = scripts.jumps().map(|script| {
        let gap = test(&script)?.gap_to_the_landing(&model)?;
        Some((gap * 100.0).ceil() / 100.0)
    });
    let mixed: Vec<bool> = scripts
        .tests()
        .iter()
        .filter_map(|script| test(script))
        .flat_map(|play| play.matches(&model))
        .collect();
    let share = mixed.iter().filter(|&&is_near| is_near).count() as f64 / mixed.len() as f64;
    let mixed_play = (mixed.len() >= scripts::FEWEST_TICKS).then_some((share * 1e4).floor() / 1e4);
    let tested = MotionMatch {
        mixed_play,
        running_jump,
        reversed_jump,
    };
    let verdict = in_words(tested).ok_or("no two places with open ground gave the same play")?;
    findings.mechanics.motion_match = Some(tested);
    Ok(refinements(&measured.mechanics, &findings.mechanics)
        .into_iter()
        .chain([verdict])
        .collect::<Vec<_>>()
        .join(" "))
}

fn in_words(tested: MotionMatch) -> Option<String> {
    let play = tested.mixed_play.map(|share| {
        let percent = (share * 1e3).floor() / 10.0;
        format!(
            "within {} px of the game on {percent}% of ticks of mixed play",
            MotionMatch::PIXELS
        )
    });
    let jumps = [
        (tested.running_jump, "a running jump"),
        (tested.reversed_jump, "a reversed jump"),
    ];
    let jumps = jumps
        .into_iter()
        .filter_map(|(gap, jump)| Some(format!("at most {} px off in x over {jump}", gap?)));
    let clauses = play
        .into_iter()
        .chain(jumps)
        .reduce(|a, b| format!("{a}, {b}"))?;
    let verdict = if tested.misses() {
        " Unless something was in the way each time, its sideways motion is only approximate, and so is that of its exports."
    } else {
        ""
    };
    Some(format!(
        "In a test of running and jumping that it wasn't fitted to, the model is {clauses}.{verdict}"
    ))
}

/// What the fit added that no other sentence has.
fn refinements(measured: &Mechanics, mechanics: &Mechanics) -> Option<String> {
    let (handling, gaits) = (
        mechanics.handling,
        [
            mechanics.walk,
            mechanics.run,
            mechanics.air,
            mechanics.air_run,
        ],
    );
    let any = |test: fn(&Gait) -> bool| gaits.iter().flatten().any(test);
    let said = |applies: bool, clause: &str| applies.then(|| clause.to_owned());
    let numbers =
        |gait: Option<Gait>| gait.map(|gait| [gait.top_speed, gait.acceleration, gait.braking]);
    let refitted = |name: &str, was: Option<Gait>, is: Option<Gait>| {
        let [top, gain, loss] =
            numbers(is).filter(|_| numbers(was).is_some_and(|was| Some(was) != numbers(is)))?;
        Some(format!(
            "{name} reaches {top}, gains {gain} and loses {loss}, which follows x better"
        ))
    };
    let clauses = [
        refitted("walking", measured.walk, mechanics.walk),
        refitted("running", measured.run, mechanics.run),
        refitted("steering in the air", measured.air, mechanics.air),
        handling.build_up.map(|creep| {
            format!(
                "a walk keeps to {} for its first {}",
                exactly(creep.speed),
                count(creep.ticks, "tick")
            )
        }),
        said(
            any(|gait| gait.kick.is_some()),
            "the first tick from rest has its own speed",
        ),
        said(handling.steers_promptly, "steering has no input lag"),
        mechanics.air_run.map(|gait| {
            format!(
                "the run button steers to {} in the air",
                exactly(gait.top_speed)
            )
        }),
        said(
            any(|gait| gait.slowing.is_some()),
            "a speed above the top has its own rate of loss",
        ),
        said(
            any(|gait| gait.turn == Some(Turn::Stop)),
            "a turn stops at 0 first",
        ),
        said(
            any(|gait| gait.turn == Some(Turn::Restart)),
            "a turn starts from rest",
        ),
        said(
            any(|gait| gait.turn == Some(Turn::Mirror)),
            "a turn keeps its speed",
        ),
        said(
            handling.overshoot.is_some(),
            "the last gain may pass the top speed",
        ),
        said(handling.wavers, "the speed wavers around its top"),
        said(handling.moves_first, "each tick moves before it steers"),
        handling.grain.map(|(grain, toward)| {
            format!(
                "moves are rounded to {grain} px, toward {}",
                if toward == Toward::Left {
                    "the left"
                } else {
                    "0"
                }
            )
        }),
        (handling.leftward != 0.0)
            .then(|| format!("top speeds to the left differ by {}", handling.leftward)),
        said(
            handling.inches_on_turns,
            "a turn repeats the slow first steps",
        ),
        said(
            handling.wind_up == Some(WindUp::Coast),
            "the pad doesn't steer a wind-up",
        ),
        said(
            handling.wind_up == Some(WindUp::Hold),
            "the player stands still before the take-off",
        ),
        (handling.landing_ticks > 0).then(|| {
            format!(
                "a landing stops the player for {}",
                count(handling.landing_ticks, "tick")
            )
        }),
    ];
    Some(format!(
        "In the model, {}.",
        clauses
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a}; {b}"))?
    ))
}
