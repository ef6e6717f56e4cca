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
    let draft = controller::build(model);
    match language {
        Language::JavaScript => printer::print(&draft, &javascript::JavaScript),
        Language::CSharp => printer::print(&draft, &csharp::CSharp),
        Language::GdScript => printer::print(&draft, &gdscript::GdScript),
    }
}
