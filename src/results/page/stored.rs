//! The tables of what the game stores, and where: its constants and its variables.

use super::markup::Block;
use super::{Page, number};
use crate::model::{Constant, Model, Variable};
use crate::support::phrases::between;

/// `whole` is the row's cell of that name, which counts the rest of a take-off's tick, and the gain that passes a limit.
fn located(constant: &Constant, whole: Option<f64>) -> [String; 7] {
    let remark = match whole {
        Some(whole) if whole != constant.value => {
            format!(", which comes to {} in play", number(whole))
        }
        _ => String::new(),
    };
    let is_read = !constant.instruction.is_empty();
    [
        constant
            .name
            .replace("_going_", ", found only going ")
            .replace('_', " "),
        number(constant.value) + &remark,
        constant.stored.clone(),
        constant.offsets_in_words(),
        if is_read {
            format!("{}, bank {}", constant.addresses.join(" "), constant.bank)
        } else {
            String::new()
        },
        constant.instruction.clone(),
        if is_read {
            "Read from code, and proved by a patch"
        } else {
            "Proved by a patch"
        }
        .into(),
    ]
}

impl Page<'_> {
    /// Those that were located in the ROM, and then the row's others.
    pub(super) fn constants(&self) -> Vec<Block> {
        let (row, in_rom) = (
            &self.record.row,
            self.model().map_or(&[][..], |model| &model.constants),
        );
        let ran = self.shown_in(&Vec::from_iter(
            self.movie("run").or(self.movie("walk")).cloned(),
        ));
        // Each with the end of its path among the model's intervals.
        let cells = [
            (
                "takeoff_speed",
                row.takeoff_speed,
                "jump.takeoff_speed",
                self.fitted(),
            ),
            ("rise_gravity", row.rise_gravity, ".gravity", self.fitted()),
            ("fall_gravity", row.fall_gravity, ".gravity", self.fitted()),
            (
                "terminal_velocity",
                row.terminal_velocity,
                ".terminal_velocity",
                self.fitted(),
            ),
            ("run_speed", row.run_speed, ".top_speed", ran.clone()),
            (
                "run_acceleration",
                // A start at full speed has no constant of its own.
                row.run_acceleration
                    .filter(|&rate| Some(rate) != row.run_speed),
                ".acceleration",
                ran,
            ),
        ];
        let measured = |(name, value, path, evidence): (&str, Option<f64>, &str, String)| {
            let is_located =
                |constant: &Constant| constant.name.split("_going_").next() == Some(name);
            let value = value.filter(|_| !in_rom.iter().any(is_located))?;
            let mut ranges = self.model().into_iter().flat_map(|model| &model.intervals);
            let range = ranges.find(|range| {
                range.constant.ends_with(path) && (range.low..=range.high).contains(&value)
            });
            let range = range.map_or(String::new(), |range| {
                format!(", or {}", between((range.low, range.high)))
            });
            let place = if in_rom.is_empty() { "" } else { "Not located" };
            Some(
                [
                    &name.replace('_', " "),
                    &(number(value) + &range),
                    "",
                    place,
                    "",
                    "",
                    &evidence,
                ]
                .map(String::from),
            )
        };
        let all = row.cells();
        let rows = in_rom
            .iter()
            .map(|constant| {
                located(
                    constant,
                    all.get(&constant.name).and_then(|cell| cell.as_f64()),
                )
            })
            .chain(cells.into_iter().filter_map(measured))
            .collect();
        let header = [
            "Constant",
            "Value",
            "Stored as",
            "File offset",
            "CPU address",
            "Read by",
            "Evidence",
        ];
        let note = match in_rom {
            [] => {
                "No constant was located in a ROM, so there are no stored bytes or offsets to give."
            }
            _ => {
                "Bytes are listed from the most significant. File offsets count the header, and banks are 16 KiB."
            }
        };
        Block::table(header, rows)
            .map_or_else(Vec::new, |table| vec![Block::Paragraph(note.into()), table])
    }

    pub(super) fn code(&self) -> Vec<Block> {
        let listing = self.model().map_or(Vec::new(), Model::listing);
        if listing.is_empty() {
            return Vec::new();
        }
        let about = "Read from code: the instructions that ran around each of the jump's constants, with our names. This \
            restates the game's code, so the game's licence may cover it.";
        vec![Block::Paragraph(about.into()), Block::Listing(listing)]
    }

    pub(super) fn ram_map(&self) -> Vec<Block> {
        let variables = self.model().map_or(&[][..], |model| &model.variables);
        let has = |name: String| variables.iter().any(|other| other.name == name);
        let line = |variable: &Variable| {
            let mut place = variable.addresses.join(" ");
            place.extend(variable.bank.map(|bank| format!(", bank {bank}")));
            let (axis, part) = variable
                .name
                .split_once('_')
                .unwrap_or((&variable.name, "position"));
            let is_a_size = part == "speed" && has(format!("{axis}_direction"));
            let is_a_distance =
                part != "direction" && !variable.is_a_counter() && variable.values.is_empty();
            let remark = match part {
                _ if is_a_size => ", without its sign".into(),
                "position" if has(format!("{axis}_camera")) => " on the screen".into(),
                "direction" => String::new(),
                _ if !is_a_distance => format!(": {}", variable.in_brief()),
                _ => String::new(),
            };
            let unit = match variable.units_per_pixel {
                _ if !is_a_distance => String::new(),
                1 => "1 px".into(),
                units => format!("1/{units} px"),
            };
            let positive = if is_a_distance && !is_a_size {
                &variable.positive
            } else {
                ""
            };
            let zero = match variable.zero {
                0 => String::new(),
                zero => format!("${zero:X}"),
            };
            let proof = match part {
                "direction" | "camera" => "",
                _ => ", and proved by a write",
            };
            [
                place,
                format!("{axis} {}{remark}", part.replace('_', " ")),
                unit,
                positive.into(),
                zero,
                format!("Measured {}{proof}", self.origin()),
            ]
        };
        let header = [
            "Address, high byte first",
            "Holds",
            "Unit",
            "Positive",
            "Zero is",
            "Evidence",
        ];
        Vec::from_iter(Block::table(header, variables.iter().map(line).collect()))
    }
}
