//! A trace through the stages that need no NES.

use std::path::{Path, PathBuf};

use super::results::record_jumps;
use super::{Measurement, model};
use crate::fit::trace::{Axis, Trace};
use crate::results::warnings::Warning;
use crate::support::sheet::SheetError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TraceError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("{}: {why}", path.display())]
    Unusable { path: PathBuf, why: String },
}

/// Fits both models to a trace, which is named after its file.
pub(crate) fn fit_trace(path: &Path, axis: Axis, frames_per_second: f64) -> Result<Measurement, TraceError> {
    let trace = Trace::cut(&crate::input::trace::read(path)?, axis)
        .map_err(|why| TraceError::Unusable { path: path.into(), why })?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (exact, note) = trace.model(&name, frames_per_second).unzip();
    let mut out = Measurement::default();
    out.row().name = name.to_string();
    out.row().frames_per_second = Some(frames_per_second);
    let Axis { is_downward, pixels_per_unit } = axis;
    out.made_with(
        serde_json::json!({"y_down": is_downward, "pixels_per_unit": pixels_per_unit, "fps": frames_per_second}),
    );
    out.record.inputs = crate::support::encode::sha256(format!("{trace:?} {frames_per_second}").as_bytes());
    let notes: Vec<&str> = trace.notes.iter().map(String::as_str).chain(note.flatten()).collect();
    out.row().detail = (!notes.is_empty()).then(|| notes.join("; "));
    out.warnings.extend(trace.noise().filter(|_| exact.is_none()).map(Warning::NoisyTrace));
    record_jumps(&trace.jumps(), &mut out);
    let summary = exact.as_ref().and_then(|model| model.summary()).unwrap_or_default();
    model::record_model(exact.as_ref().ok_or("no short rule gives every height"), summary, &mut out);
    // The noise is the reason, and has its own warning.
    if out.warnings.iter().any(|warning| matches!(warning, Warning::NoisyTrace(_))) {
        out.warnings.retain(|warning| !matches!(warning, Warning::NoExactModel(_)));
    }
    let mut out = out.finish(Ok::<(), String>(()));
    out.row().name = name.into();
    Ok(out)
}
