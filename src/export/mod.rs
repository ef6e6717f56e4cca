//! A model as engine code: a controller that does what `model::Body` does, and holds only what this model needs.
//!
//! `controller` builds it once, as a `program`, and each language has a thin printer.

mod controller;
mod csharp;
mod flight;
mod gdscript;
mod javascript;
mod printer;
mod program;
mod steering;
mod takeoff;
#[cfg(test)]
mod tests;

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
    let program = controller::build(model);
    match language {
        Language::JavaScript => printer::print(&program, &javascript::JavaScript),
        Language::CSharp => printer::print(&program, &csharp::CSharp),
        Language::GdScript => printer::print(&program, &gdscript::GdScript),
    }
}
