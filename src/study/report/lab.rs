//! What the jump lab needs of each game: the JavaScript that `export` writes, which the page shows and runs.

use crate::export::{self, Language};
use crate::model::Model;
use crate::results::table::Row;
use crate::support::markup::escape;

pub(super) fn controller(row: &Row, model: &Model) -> String {
    format!(
        "<p><a class=\"try\" href=\"#lab\">Try it in the jump lab</a></p>\
         <details class=\"controller\" data-walks=\"{}\" data-height=\"{}\"><summary>Its controller in JavaScript\
         </summary><pre class=\"scroll\">{}</pre></details>",
        model.mechanics.walk.is_some(),
        row.max_height.unwrap_or_default(),
        escape(&export::source(model, Language::JavaScript)),
    )
}
