//! The paper's 11 features (§5.2, Table 1).

use serde::{Serialize, Serializer};

use crate::table::{Motion, Row, Status};

pub(crate) const FEATURES: [&str; 11] = [
    "max_hold",
    "min_hold",
    "initial_gravity",
    "initial_reset",
    "up_fixed_gravity",
    "up_fixed_mult",
    "up_fixed_reset",
    "down_gravity",
    "down_mult",
    "down_reset",
    "has_control",
];

/// Far beyond any hold or speed, and small enough that sums of squares can't overflow.
const LARGEST_VALUE: f64 = 1e6;

/// The values of [`FEATURES`], in order.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Features(pub [f64; FEATURES.len()]);

impl Features {
    pub(crate) fn has_control(&self) -> bool {
        let [.., has_control] = self.0;
        has_control == 1.0
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(FEATURES.iter().zip(self.0))
    }
}

/// A row's features, or why it has none.
pub(super) fn of(row: &Row) -> Result<Features, String> {
    if let Some(status) = row.status.filter(|&status| status != Status::Ok) {
        return Err(format!("its status is {status}"));
    }
    if let Some(motion) = row.motion.filter(|&motion| motion != Motion::Jump) {
        return Err(format!("its motion is {motion}"));
    }
    let need = |column: &str, cell: Option<f64>| match cell {
        Some(value) if value.abs() <= LARGEST_VALUE => Ok(value),
        Some(value) => Err(format!("its {column} of {value:e} is not plausible")),
        None => Err(format!("it has no {column}")),
    };
    let max_hold = need("max_hold", row.max_hold.map(f64::from))?;
    let min_hold = need("min_hold", row.min_hold.map(f64::from))?;
    if min_hold > max_hold {
        return Err("its min_hold is above its max_hold".into());
    }
    let up_fixed_gravity = need("up_fixed_gravity", row.up_fixed_gravity)?;
    let up_fixed_reset = need("up_fixed_reset", row.up_fixed_reset)?;
    let has_control = row.has_control.unwrap_or(row.up_control_reset.is_some() || min_hold < max_hold);
    // "Initial" is the state in which the jump leaves the ground.
    let (initial_gravity, initial_reset) = if has_control {
        (need("up_control_gravity", row.up_control_gravity)?, need("up_control_reset", row.up_control_reset)?)
    } else {
        (up_fixed_gravity, up_fixed_reset)
    };
    Ok(Features([
        max_hold,
        min_hold,
        initial_gravity,
        initial_reset,
        up_fixed_gravity,
        need("up_fixed_multiplier", row.up_fixed_multiplier)?,
        up_fixed_reset,
        need("down_gravity", row.down_gravity)?,
        need("down_multiplier", row.down_multiplier)?,
        need("down_reset", row.down_reset)?,
        f64::from(u8::from(has_control)),
    ]))
}
