//! What the jump lab needs of each game: the JavaScript that `export` writes, which the page shows and runs.

use crate::export::{self, Language};
use crate::model::Model;
use crate::results::table::Row;
use crate::support::markup::escape;

pub(super) fn controller(row: &Row, model: &Model) -> String {
    let listing = model.program.as_ref().map(|program| {
        let lines = escape(&program.listing().join("\n"));
        format!("<details><summary>Its program</summary><pre class=\"scroll\">{lines}</pre></details>")
    });
    format!(
        "<p><a class=\"try\" href=\"#lab\">Try it in the jump lab</a></p>\
         <details class=\"controller\" data-walks=\"{}\" data-height=\"{}\"><summary>Its controller in JavaScript\
         </summary><pre class=\"scroll\">{}</pre></details>{}",
        model.mechanics.walk.is_some(),
        row.max_height.unwrap_or_default(),
        escape(&export::source(model, Language::JavaScript)),
        listing.unwrap_or_default(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{program, samples};

    #[test]
    fn only_a_program_gets_a_listing_and_it_is_escaped() {
        let html = |model| controller(&Row::default(), &model);
        assert!(html(program::samples::hopper()).contains("  if step &lt; 0:\n"));
        assert!(!html(samples::clamped()).contains("Its program"));
    }
}
