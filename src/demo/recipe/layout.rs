//! Where a recipe's game keeps each variable and constant, under the names that `model.json` gives them.

use super::writer::{Field, Writer};
use super::{Flight, Position, Recipe, Release, Speed, Unit, image};

/// The bytes of one variable or constant, as addresses in RAM or offsets into the file.
#[derive(Debug)]
pub(crate) struct Place {
    pub name: &'static str,
    /// It is whole only with each of these.
    pub needed: Vec<u32>,
    /// These may be listed too, as may a top byte that only takes a carry.
    pub allowed: Vec<u32>,
}

impl Recipe {
    pub(crate) fn layout(&self) -> Vec<Place> {
        let mut places = self.variables();
        let (rom, offsets) = (self.assemble(), self.offsets());
        let mut constants = vec![
            ("takeoff_speed", vec![offsets.takeoff]),
            ("rise_gravity", vec![offsets.rise_gravity]),
            ("fall_gravity", vec![offsets.fall_gravity]),
        ];
        let mut writer = Writer::new(self);
        writer.play();
        writer.act();
        let marks = writer.marks.clone();
        let offset_of = image::offset_of_label(&writer.finish());
        for (index, name) in marks.into_iter().enumerate() {
            let bytes = [1, 0].map(|byte| offset_of(&format!("mark{index}_{byte}")));
            let number = bytes.into_iter().flatten().collect();
            match constants.iter_mut().find(|constant| constant.0 == name) {
                Some((_, numbers)) => numbers.push(number),
                None => constants.push((name, vec![number])),
            }
        }
        for (name, numbers) in constants {
            let mut place = Place {
                name,
                needed: Vec::new(),
                allowed: numbers.concat(),
            };
            for number in numbers.iter().filter(|_| self.shows(name)) {
                let is_unused = number.len() > 1 && rom[number[0] as usize] == 0;
                place.needed.extend(&number[usize::from(is_unused)..]);
            }
            places.push(place);
        }
        // A table's last step is its fastest fall.
        if let Flight::Steps(steps) = &self.flight {
            let last = places
                .iter()
                .find(|place| place.name == "takeoff_speed")
                .map(|first| {
                    first
                        .allowed
                        .iter()
                        .map(|offset| offset + steps.len() as u32 - 1)
                        .collect()
                });
            places.push(Place {
                name: "terminal_velocity",
                needed: Vec::new(),
                allowed: last.unwrap_or_default(),
            });
        }
        places
    }

    /// Whether the table has a number for this constant. Gravity on a timer is only an average, a boost hides the
    /// gravity of the rise, and a release that ends the rise sets no speed of a jump.
    fn shows(&self, constant: &str) -> bool {
        match constant {
            "rise_gravity" => self.gravity_every == 1 && self.flight == Flight::Parabola,
            "fall_gravity" => self.gravity_every == 1,
            "release_speed" => matches!(self.release, Release::Clamp(_)),
            _ => true,
        }
    }

    fn variables(&self) -> Vec<Place> {
        let fields = |fields: &[Field]| {
            fields
                .iter()
                .map(|&field| self.address(field) as u32)
                .collect()
        };
        let needed = |name, needed: Vec<u32>| Place {
            name,
            needed,
            allowed: Vec::new(),
        };
        let allowed = |name, allowed: Vec<u32>| Place {
            name,
            needed: Vec::new(),
            allowed,
        };
        let address_of = image::address_of_label(&self.source());
        let y = [Field::Y, Field::Fraction];
        let mut places = vec![
            needed(
                "y",
                fields(&y[..if self.unit == Unit::Pixels { 1 } else { 2 }]),
            ),
            needed("jump_state", fields(&[Field::State])),
            allowed(
                "jump_counter",
                fields(&[Field::Timer, Field::GravityTimer, Field::Flutter]),
            ),
        ];
        if !matches!(self.flight, Flight::Steps(_)) {
            places.push(needed(
                "y_speed",
                fields(&[Field::SpeedLow, Field::SpeedHigh][..self.unit.bytes()]),
            ));
            if self.speed == Speed::SizeAndDirection {
                places.push(needed("y_direction", fields(&[Field::Direction])));
            }
        }
        if self.position == Position::Screen {
            places.push(allowed("y_camera", vec![address_of("scrolled")]));
        }
        if self.stride.is_some() {
            places.push(needed(
                "x",
                vec![address_of("left"), address_of("left_fraction")],
            ));
            places.push(needed(
                "x_speed",
                vec![address_of("pace"), address_of("pace") + 1],
            ));
        }
        places
    }
}
