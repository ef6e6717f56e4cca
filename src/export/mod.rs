//! A model as engine code: the class that `model::Body` runs, with a public interface, in one of three languages.

mod csharp;
mod gdscript;
mod heading;
mod javascript;
mod printer;
#[cfg(test)]
mod tests;
mod units;

use crate::model::Model;
use crate::model::class::{Access, Role};
use crate::support::words::words;

/// In seconds. After a longer stall, time is lost rather than caught up.
const LONGEST_STALL: f64 = 1.0;

words! {
    pub(crate) enum Language {
        JavaScript = "js",
        CSharp = "csharp",
        GdScript = "gdscript",
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options<'a> {
    /// The user's units to each of the game's pixels.
    pub scale: f64,
    pub class_name: &'a str,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            scale: 1.0,
            class_name: "Jump",
        }
    }
}

#[cfg(test)]
pub(crate) fn source(model: &Model, language: Language) -> String {
    source_with(model, language, Options::default())
}

pub(crate) fn source_with(model: &Model, language: Language, options: Options) -> String {
    print(&listing(model, options), language)
}

/// JavaScript, C# and GDScript, which share the work of making the class.
pub(crate) fn in_each_language(model: &Model, scale: f64) -> [String; 3] {
    let listing = listing(
        model,
        Options {
            scale,
            ..Options::default()
        },
    );
    [Language::JavaScript, Language::CSharp, Language::GdScript]
        .map(|language| print(&listing, language))
}

fn listing<'a>(model: &Model, options: Options<'a>) -> printer::Listing<'a> {
    let mut class = model.lower_for_a_level();
    let rate = Role::Constant(model.frames_per_second.into());
    let rate = class.declare("FRAMES_PER_SECOND", rate);
    rate.access = Access::Public;
    rate.purpose = Some("Call step this many times a second.".into());
    class.constant("LONGEST_STALL", LONGEST_STALL);
    units::add(&mut class, model, options.scale);
    class.add(include_str!("interface.txt"));

    printer::Listing {
        heading: heading::lines(model, options.scale),
        class_name: options.class_name,
        class: class.simplified(),
        has_a_program: model.program.is_some(),
    }
}

fn print(listing: &printer::Listing, language: Language) -> String {
    match language {
        Language::JavaScript => listing.print::<javascript::JavaScript>(),
        Language::CSharp => listing.print::<csharp::CSharp>(),
        Language::GdScript => listing.print::<gdscript::GdScript>(),
    }
}

/// Whether a class of this name would clash with one of its own members, or with something that its code uses.
pub(crate) fn uses_name(model: &Model, language: Language, options: Options) -> bool {
    let nameless = Options {
        class_name: "",
        ..options
    };
    let source = source_with(model, language, nameless);
    let comment = if language == Language::GdScript {
        "#"
    } else {
        "//"
    };
    let code = source.lines().filter_map(|line| line.split(comment).next());
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .any(|word| word == options.class_name)
}
