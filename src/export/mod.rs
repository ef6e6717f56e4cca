//! A model as engine code: a controller that does what `model::Body` does, and holds only what this model needs.
//!
//! `controller` builds it once, as a `draft`, and each language has a thin printer.

mod arithmetic;
mod carried;
mod controller;
mod csharp;
mod dashes;
mod draft;
mod flight;
mod gdscript;
mod interface;
mod javascript;
mod printer;
mod program;
mod steering;
mod stretched;
mod takeoff;
#[cfg(test)]
mod tests;
mod units;

use crate::model::Model;
use crate::support::words::words;

words! {
    pub(crate) enum Language {
        JavaScript = "js",
        CSharp = "csharp",
        GdScript = "gdscript",
    }
}

pub(crate) fn source(model: &Model, language: Language) -> String {
    scaled_source(model, language, 1.0)
}

/// With `scale` of the user's units to each of the game's pixels.
pub(crate) fn scaled_source(model: &Model, language: Language, scale: f64) -> String {
    let draft = controller::build(model, scale);
    match language {
        Language::JavaScript => printer::print(&draft, &javascript::JavaScript),
        Language::CSharp => printer::print(&draft, &csharp::CSharp),
        Language::GdScript => printer::print(&draft, &gdscript::GdScript),
    }
}
