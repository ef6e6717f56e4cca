//! Where a game keeps its variables and constants, as rows of tables, and the code that uses them.

use super::cells;
use crate::model::Model;

#[derive(Default)]
pub(super) struct Stored {
    /// Name, RAM addresses and unit.
    pub variables: Vec<[String; 3]>,
    /// Name, value, the bytes that hold it, and their offsets in the file.
    pub constants: Vec<[String; 4]>,
    pub listing: Vec<String>,
}

impl Stored {
    pub(super) fn of(model: &Model) -> Stored {
        let mut stored = Stored {
            listing: model.listing(),
            ..Stored::default()
        };
        for variable in &model.variables {
            let mut place = variable.addresses.join(" ");
            place.extend(variable.bank.map(|bank| format!(", bank {bank}")));
            let unit = match variable.units_per_pixel {
                _ if variable.is_a_counter() || !variable.values.is_empty() => variable.in_brief(),
                1 => format!("px, {} is positive", variable.positive),
                units => format!("1/{units} px, {} is positive", variable.positive),
            };
            stored
                .variables
                .push([variable.name.replace('_', " "), place, unit]);
        }
        for constant in &model.constants {
            stored.constants.push([
                constant.name.replace('_', " "),
                cells::number(constant.value),
                constant.stored.clone(),
                constant.offsets_in_words(),
            ]);
        }
        stored
    }
}
