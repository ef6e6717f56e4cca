//! Minimal games for tests, each written afresh, so that they differ in how the jump is coded and not only in its numbers.
//!
//! A recipe's speeds and gravities are in its `unit`, and up is positive, however the game stores them.

mod flight;
mod game;
pub(crate) mod image;
pub(crate) mod layout;
mod position;
mod random;
mod speed;
mod stride;
#[cfg(test)]
mod tests;
pub(crate) mod truth;
mod writer;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Recipe {
    pub takeoff: i32,
    pub rise_gravity: i32,
    pub fall_gravity: i32,
    /// The size of the fastest fall.
    pub terminal: i32,
    pub flight: Flight,
    pub release: Release,
    /// Gravity comes before the move.
    pub gravity_first: bool,
    /// Gravity acts on one tick in this many, by a timer that the take-off resets.
    pub gravity_every: u8,
    /// The take-off's own tick moves.
    pub takeoff_moves: bool,
    pub short_hop: Option<ShortHop>,
    pub flutter: Option<Flutter>,
    /// A button that is still down jumps again after the landing.
    pub repeats: bool,

    pub storage: Storage,
    /// Moves the variables about in RAM. Below 64.
    pub address_shift: u8,
    pub unit: Unit,
    pub position: Position,
    pub y_up: bool,
    pub speed: Speed,
    /// A signed or biased speed grows upward.
    pub speed_up: bool,
    pub constants: Constants,
    /// A move is made a pixel at a time.
    pub pixel_loop: bool,

    /// In the air the sprite is drawn this many pixels higher. Unless `takeoff_moves`, that shows before the first move.
    pub pose_shift: u8,
    /// In the air the sprite is a smaller ball that turns and wobbles.
    pub somersault: bool,
    pub pace: Pace,
    /// The pad is read in the NMI, and about one tick in eight overruns its frame.
    pub lags: bool,
    pub title: bool,
    pub walks: bool,
    /// A harmless enemy hops by the same subroutine.
    pub enemy: bool,
    /// A walk that speeds up and slows down, in place of one of a pixel a tick.
    pub stride: Option<Stride>,
    /// Bytes of RAM and ROM that look like the player's, and do nothing.
    pub decoys: bool,
}

/// In 256ths of a pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stride {
    pub speed: i32,
    pub acceleration: i32,
    pub friction: i32,
    pub limit: Limit,
    /// Both headings share one set of numbers.
    pub is_mirrored: bool,
}

/// How a walk is kept to its top speed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    /// A speed that is past it is set back.
    Clamp,
    /// Only a speed that is short of it gains.
    Bound,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Flight {
    Parabola,
    /// Gravity waits for this many ticks, or for a release.
    Countdown(u8),
    /// Adds to a rise for this many ticks, or until a release.
    Thrust {
        ticks: u8,
        amount: i32,
    },
    /// A counter picks each move, and stays on the last. The moves never grow. The game has no speed and no gravity, and
    /// any `release` but `Nothing` skips to the first move down.
    Steps(Vec<i32>),
}

/// What the button's being up does to a rise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Release {
    Nothing,
    /// To 0 or less.
    Set(i32),
    Clamp(i32),
    /// Once, on the tick of the release.
    Halve,
    /// `fall_gravity` applies.
    Gravity,
    /// Clears the high byte of a two-byte speed, and leaves the low one.
    HighByte,
}

/// The take-off comes `wind_up` ticks after the press, and is at this `speed` if the button is up on that tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ShortHop {
    pub wind_up: u8,
    pub speed: i32,
}

/// Once a jump, a new press after the rise sets this `speed` on each of so many held `ticks`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Flutter {
    pub ticks: u8,
    pub speed: i32,
}

/// Where an actor's variables are. At fixed addresses, the enemy's are swapped in for its turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    ZeroPage,
    Absolute,
    /// An array for each variable, indexed by the actor.
    Slots,
    /// A record for each actor, behind a pointer.
    Pointer,
}

/// The discriminant is the number of bits of fraction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Fixed8_8 = 8,
    /// The speed is two bytes.
    SixtyFourths = 6,
    Fixed4_4 = 4,
    Pixels = 0,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Position {
    /// A byte of pixels and a byte of fraction.
    Split,
    /// One 16-bit number of units.
    Wide,
    /// The byte of pixels is the first sprite's own y.
    SpriteMemory,
    /// The byte of pixels is on the screen, which scrolls to follow a high jump.
    Screen,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Speed {
    Signed,
    /// Unsigned, with rest in the middle of the range.
    Biased,
    /// A rise that gravity would take below 0 becomes a fall at 0.
    SizeAndDirection,
}

/// How the ROM holds the take-off and the gravities.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Constants {
    Immediate,
    /// One row of a table, among other characters' rows.
    Table,
    /// As `Table`, with the opposite sign.
    Negated,
    /// A table of low bytes and a table of high bytes.
    Split,
    /// At power-on.
    CopiedToRam,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// A tick on one frame in this many.
    Every(u8),
    SkipsOneInSix,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe {
            takeoff: 0x480,
            rise_gravity: 0x38,
            fall_gravity: 0x38,
            terminal: 0x400,
            flight: Flight::Parabola,
            release: Release::Nothing,
            gravity_first: false,
            gravity_every: 1,
            takeoff_moves: true,
            short_hop: None,
            flutter: None,
            repeats: false,
            storage: Storage::ZeroPage,
            address_shift: 0,
            unit: Unit::Fixed8_8,
            position: Position::Split,
            y_up: false,
            speed: Speed::Signed,
            speed_up: false,
            constants: Constants::Immediate,
            pixel_loop: false,
            pose_shift: 0,
            somersault: false,
            pace: Pace::Every(1),
            lags: false,
            title: false,
            walks: true,
            enemy: false,
            stride: None,
            decoys: false,
        }
    }
}

impl Unit {
    pub(crate) fn per_pixel(self) -> i32 {
        1 << self as u8
    }

    /// Of a speed or a gravity.
    fn bytes(self) -> usize {
        if matches!(self, Unit::Fixed8_8 | Unit::SixtyFourths) {
            2
        } else {
            1
        }
    }
}

impl Recipe {
    /// A start that leads from power-on to the player standing. The jump button is A.
    pub(crate) fn start_script(&self) -> String {
        if self.title {
            "wait 20, start, wait 20"
        } else {
            "wait 20"
        }
        .into()
    }

    /// Why these choices can't be one game, if they can't.
    fn conflict(&self) -> Option<&'static str> {
        let poses = self.pose_shift > 0 || self.somersault;
        let stepped = matches!(self.flight, Flight::Steps(_));
        let conflicts = [
            (
                self.position == Position::SpriteMemory && (self.y_up || poses),
                "a sprite's y has no other sign or offset",
            ),
            (
                self.position == Position::Wide && self.pixel_loop,
                "a wide position has no byte of pixels to step",
            ),
            (
                self.release == Release::HighByte && self.unit.bytes() == 1,
                "a one-byte speed has no high byte",
            ),
            (
                stepped && (self.short_hop.is_some() || self.flutter.is_some()),
                "steps have no speed to set",
            ),
            (self.address_shift >= 64, "the variables would overlap"),
        ];
        conflicts
            .into_iter()
            .find(|conflict| conflict.0)
            .map(|conflict| conflict.1)
    }

    /// Rising and falling share one constant in the ROM.
    fn has_one_gravity(&self) -> bool {
        self.rise_gravity == self.fall_gravity
    }

    fn stores_up_as_positive(&self) -> bool {
        self.speed_up || self.speed == Speed::SizeAndDirection
    }
}

/// The index of the first move down.
fn first_fall(steps: &[i32]) -> usize {
    steps
        .iter()
        .position(|&step| step < 0)
        .expect("steps must come down")
}
