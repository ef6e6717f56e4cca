//! The standing jump's exact model, and a file for each further move. `docs/moves.md` describes them.
//!
//! Times are ticks and speeds are pixels a tick. A *pace* is a horizontal speed.

mod air;
mod air_jumps;
mod belt;
mod ceiling;
pub(crate) mod charged;
mod confirm;
mod coyote;
mod effort;
pub(crate) mod exact;
mod ground;
mod landing;
mod level;
mod paces;
mod pad;
mod replay;
mod running;
mod session;
mod stored;
mod tier_rule;
mod tiers;

use crate::machine::Buttons;
use crate::model::{Claim, Topic};
use crate::observe::log::REST_TICKS;
use serde_json::Value;

use crate::model::{self, Interval, Mechanics, Quantity};
use crate::observe::probe::Probe;
use crate::support::phrases::count;
use exact::Exact;
use session::Session;
pub(crate) use session::Surroundings;

/// In the order of their sentences.
const MOVES: &[Move] = &[
    ground::WALK,
    ground::RUN,
    running::MOVE,
    tiers::MOVE,
    air::MOVE,
    air_jumps::MOVE,
    landing::HELD_BUTTON,
    landing::BUFFER,
    coyote::MOVE,
    ceiling::MOVE,
];

/// The moves that are looked for, as `moves.csv` names them.
const OF_THE_PAD: [&str; 9] = [
    "dash",
    "slide",
    "glide",
    "flutter",
    "float",
    "charged jump",
    "running jump",
    "inching start",
    "slide to a halt",
];
const OF_THE_LEVEL: [&str; 8] = [
    "ladder",
    "wall jump",
    "wall slide",
    "water",
    "spring",
    "enemy bounce",
    "slope",
    "ice",
];

/// Why something wasn't measured, as a clause.
pub(crate) type Gap = &'static str;

const CANNOT_WALK: Gap = "Left and Right weren't seen to move the player";

struct Move {
    /// Its heading on a page.
    name: &'static str,
    /// What a sentence calls it if it couldn't be measured.
    topic: &'static str,
    /// Adds its cells and its part of the model, and returns its sentence, which is empty if it found nothing.
    measure: fn(&Session, &mut Findings) -> Result<String, Gap>,
}

/// A jump as it was flown: frame, distance and height after each tick. Frame 0 is that of the press.
pub(crate) type Path = Vec<(u32, f64, i32)>;

#[derive(Default)]
pub(crate) struct Findings {
    pub claims: Vec<Claim>,
    /// The cells of the move that is being measured, by column.
    cells: Vec<(&'static str, Value)>,
    /// Each finding's name, and a probe whose history leads to it and whose log shows it.
    pub movies: Vec<(String, Probe)>,
    pub paths: Vec<(&'static str, Path)>,
    /// The lines of `moves.csv`.
    pub quantities: Vec<Quantity>,
    /// Those other than the standing one.
    takeoffs: Vec<tiers::Takeoff>,
    /// These four complete the model.
    pub mechanics: Mechanics,
    pub intervals: Vec<Interval>,
    pub constants: Vec<model::Constant>,
    pub variables: Vec<model::Variable>,
}

impl Findings {
    /// Makes one claim of what a move's experiment finds, citing the movies that it made or named.
    fn try_move(&mut self, sought: &Move, session: &Session) -> Result<(), Gap> {
        let (filmed, listed) = (session.movies().len(), self.quantities.len());
        let outcome = (sought.measure)(session, self);
        let cells = std::mem::take(&mut self.cells);
        let extension = session.home.console.hardware.system.movie_extension();
        let mut movies: Vec<String> = session.movies()[filmed..]
            .iter()
            .map(|(name, _)| format!("{name}.{extension}"))
            .collect();
        for movie in self.quantities[listed..]
            .iter()
            .filter_map(|quantity| quantity.movie.clone())
        {
            if !movies.contains(&movie) {
                movies.push(movie);
            }
        }
        let is_a_height = cells.iter().any(|cell| cell.0 == "running_max_height");
        let topic = if is_a_height {
            Topic::MoveHeight
        } else {
            Topic::Move
        };
        self.claims.push(Claim {
            name: sought.name.into(),
            movies,
            cells,
            ..Claim::new(topic, outcome?)
        });
        Ok(())
    }

    /// A cell that is withheld if its value is only a range.
    fn estimate(&mut self, column: &'static str, estimate: paces::Estimate) {
        let shortfall = estimate.range.map(|range| {
            format!(
                "the measured positions allow any value from {}",
                crate::support::phrases::between(range)
            )
        });
        self.claims.push(Claim {
            shortfall,
            ..Claim::cell(Topic::Move, column, estimate.value)
        });
    }

    fn cell(&mut self, column: &'static str, value: impl Into<Value>) {
        self.cells.push((column, value.into()));
    }

    /// Records a move for `moves.csv`, with the movie that `Session::film` made of it, if it could.
    /// A quantity that is `None` wasn't measured.
    fn found(
        &mut self,
        session: &Session,
        name: &'static str,
        movie: &str,
        quantities: &[(&'static str, Option<f64>)],
    ) {
        let extension = session.home.console.hardware.system.movie_extension();
        let movie = session.movie(movie).map(|_| format!("{movie}.{extension}"));
        let mut measured: Vec<_> = quantities
            .iter()
            .filter(|(_, value)| value.is_some())
            .collect();
        if measured.is_empty() {
            measured.push(&("", None));
        }
        self.quantities
            .extend(measured.into_iter().map(|&(quantity, value)| Quantity {
                of: name,
                name: quantity,
                value,
                movie: movie.clone(),
            }));
    }
}

pub(crate) fn moves(exact: &Exact, surroundings: Result<Surroundings, Gap>) -> Findings {
    let mut findings = Findings::default();
    let session = match surroundings {
        Ok(surroundings) => Session::new(exact, surroundings),
        Err(gap) => {
            findings.claims.push(Claim::new(
                Topic::Gap,
                format!("Nothing beyond the standing jump was measured: {gap}."),
            ));
            return findings;
        }
    };
    let mut gaps = Vec::<(Gap, Vec<&str>)>::new();
    for sought in [MOVES, pad::MOVES, level::MOVES].into_iter().flatten() {
        session.begin_move();
        let Err(gap) = findings.try_move(sought, &session) else {
            continue;
        };
        match gaps.iter_mut().find(|known| known.0 == gap) {
            Some((_, topics)) if topics.contains(&sought.topic) => {}
            Some((_, topics)) => topics.push(sought.topic),
            None => gaps.push((gap, vec![sought.topic])),
        }
    }
    let gaps = gaps
        .iter()
        .map(|(gap, topics)| format!("Not measured ({}): {gap}.", topics.join(", ")));
    let gaps = unseen(&session, &findings).into_iter().chain(gaps);
    findings
        .claims
        .extend(gaps.map(|sentence| Claim::new(Topic::Gap, sentence)));
    stored::locate(&session, &mut findings);

    findings.movies = std::mem::take(&mut session.movies());
    findings
}

/// A move that wasn't met may be further on, or need an item, so it is never called absent.
fn unseen(session: &Session, findings: &Findings) -> Option<String> {
    let x = &session.home.subject.x;
    // One byte of pixels may wrap round a single screen, and then a long walk sees nothing new.
    let may_wrap = x.camera.is_none()
        && x.position
            .as_ref()
            .is_some_and(|position| position.range() <= 256.0);
    let screens = if may_wrap
        && !session
            .terrain()
            .walks
            .iter()
            .any(|walk| walk.probe.was_carried)
    {
        1
    } else {
        session
            .terrain()
            .screens(session.home.console.hardware.screen)
    };
    // Scenery that moves by itself says nothing of how far the player got.
    let mut idle = session.home.mark();
    idle.hold(Buttons::NONE, REST_TICKS);
    let scroll = |probe: &Probe| probe.console.frame().scroll[probe.subject.band];
    let reach = match scroll(&idle) == scroll(&session.home) {
        true => format!("within {}", count(screens, "screen")),
        false => "near the start".into(),
    };
    let of_the_level: &[&str] = if session.level().is_ok() {
        &OF_THE_LEVEL
    } else {
        &[]
    };
    let may_dash = session.run().is_err_and(|gap| gap == ground::DASH_OR_RUN);
    let is_unseen = |name: &&&str| {
        let is_found = findings
            .quantities
            .iter()
            .any(|quantity| quantity.of == **name);
        !(is_found || may_dash && **name == "dash")
    };
    let names: Vec<&str> = OF_THE_PAD
        .iter()
        .chain(of_the_level)
        .filter(is_unseen)
        .copied()
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "Not found {reach}: {}. To measure one, give a start next to it.",
            names.join(", ")
        )
    })
}

/// The value that most of `values` have, the earliest on a tie, and how many have it.
fn commonest<T>(values: &[T], same: impl Fn(&T, &T) -> bool) -> Option<(&T, usize)> {
    let votes = |value| values.iter().filter(|other| same(value, other)).count();
    values
        .iter()
        .rev()
        .map(|value| (value, votes(value)))
        .max_by_key(|&(_, votes)| votes)
}
