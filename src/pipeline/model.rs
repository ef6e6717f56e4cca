//! From an exact model to the table's cells and the game's files.

use super::Measurement;
use crate::model::{Kind, Model};
use crate::warnings::Warning;
use crate::{describe, memory};

/// Below this share of frames predicted, a model's constants may be a coincidence.
const TRUSTED_MATCH: f64 = 0.9;

pub(super) fn record_model(model: Option<&Model>, out: &mut Measurement) {
    let Some(model) = model else {
        out.row().model_kind = Some(Kind::None.to_string());
        out.record
            .description
            .push("No exact rule explains every trial, so only the fitted automaton is given.".into());
        return;
    };
    let (row, rule) = (out.row(), &model.jump);
    (row.model_kind, row.constants_from) = (Some(rule.kind().to_string()), Some(model.constants_from.to_string()));
    (row.takeoff_speed, row.terminal_velocity) = (rule.launch_speed(), rule.terminal_velocity());
    row.terminal_velocity.take_if(|_| crate::model::pixels::ends_unseen(model));
    (row.rise_gravity, row.fall_gravity) = (rule.rise_gravity(), rule.fall_gravity());
    row.release_rule = Some(rule.release().to_string());
    row.ticks_per_frame = Some((model.clock.ticks_per_frame() * 1e6).round() / 1e6);
    row.model_match = model.model_match;
    out.warnings.extend(model.model_match.filter(|&share| share < TRUSTED_MATCH).map(Warning::ModelInexact));
    out.record.description.extend(describe::model(model));
    out.attach("model.json", model.to_json());
    out.model = Some(model.clone());
    if !model.variables.is_empty() {
        out.attach("ram.wch", memory::watch_file(&model.variables));
    }
}
