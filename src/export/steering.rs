//! Horizontal motion.

use super::draft::{Block, Draft, Parameter, Statement, Type, act, choose, when};
use crate::model::{AirControl, Gait, Mechanics};

pub(super) fn steer(draft: &mut Draft, mechanics: &Mechanics) -> Block {
    let mut gait = |name: &str, gait: Option<Gait>| {
        Vec::from_iter(gait.map(|Gait { top_speed, acceleration, braking }| {
            let values = [("SPEED", top_speed), ("ACCELERATION", acceleration), ("BRAKING", braking)];
            let constants = values.map(|(word, value)| draft.real(&format!("{name}_{word}"), value));
            act(format!("steer(direction, {})", constants.join(", ")))
        }))
    };
    let mut gaits = vec![(String::new(), gait("WALK", mechanics.walk))];
    if mechanics.run.is_some() {
        gaits.insert(0, ("run".into(), gait("RUN", mechanics.run)));
    }
    let mut block = choose(match (mechanics.air_control, mechanics.air) {
        (Some(AirControl::Full) | None, _) => gaits,
        (Some(AirControl::Partial), Some(air)) => {
            [("airborne".into(), gait("AIR", Some(air)))].into_iter().chain(gaits).collect()
        }
        (Some(AirControl::None | AirControl::Partial), _) => vec![("!airborne".into(), choose(gaits))],
    });
    if !block.is_empty() {
        let reals = ["top_speed", "acceleration", "braking"].map(|name| Parameter::new(name, Type::Real));
        let parameters = [&[Parameter::new("direction", Type::Integer)][..], &reals].concat();
        let body = vec![
            Statement::Let(Type::Real, "rate".into(), "acceleration".into()),
            when("direction == 0", [act("rate = braking")]),
            Statement::Let(Type::Real, "gap".into(), "direction * top_speed - x_speed".into()),
            Statement::If(vec![
                ("gap > rate".into(), vec![act("x_speed += rate")]),
                ("gap < -rate".into(), vec![act("x_speed -= rate")]),
                (String::new(), vec![act("x_speed += gap")]),
            ]),
        ];
        draft.method("steer", "Moves the horizontal speed toward the one that is asked for.", &parameters, body);
    }
    block.push(act("x += x_speed"));
    block
}
