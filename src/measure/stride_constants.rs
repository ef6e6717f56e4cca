//! Where the game keeps a stride's constants.

use super::exact::constants::Sought;
use super::ground::{Going, paces};
use super::paces::{STEADY_TICKS, top_speed};
use crate::explore::terrain::Terrain;
use crate::model::Constant;
use crate::observe::code::constants::Trial;
use crate::observe::log::Heading;
use crate::observe::probe::Probe;

/// Its top speed and its acceleration, named after `gait`. The other heading's bytes count as copies, and a constant
/// whose other heading isn't found is left out, since a patch of it would make the player limp.
pub(super) fn constants(going: &Going, terrain: &Terrain, gait: &str) -> Vec<Constant> {
    let (walk, stride) = (&going.walk, going.stride);
    let ticks = (going.steady + STEADY_TICKS + 2).min(walk.free);
    // From the far end, the way back has as much room.
    let back = walk.heading.reversed();
    let runways = terrain
        .runways()
        .into_iter()
        .filter(|other| other.heading == back && other.free >= ticks);
    let far_ends = [ticks, walk.free]
        .into_iter()
        .filter_map(|ticks| walk.after(ticks).at_rest());
    let other_starts: Vec<Probe> = runways
        .map(|other| other.from.clone())
        .take(1)
        .chain(far_ends)
        .collect();
    let acceleration = stride
        .acceleration
        .pinned()
        .filter(|_| !stride.is_instant(stride.acceleration));
    let both_ways = |(rate, value): (&str, Option<f64>)| {
        let (name, value) = (format!("{gait}_{rate}"), value?);
        let mut constant = one_way(&name, value, going, &walk.from, walk.heading, ticks)?;
        // A negation that only flips the bits makes the way back faster or slower by one unit.
        let grain = constant.pixels_per_unit.abs();
        let values = [value, value + grain, value - grain]
            .into_iter()
            .filter(|other| (other - value).abs() < value / 8.0);
        let other = values
            .flat_map(|value| other_starts.iter().map(move |from| (value, from)))
            .find_map(|(value, from)| one_way(&name, value, going, from, back, ticks))?;
        for offsets in other.copies.into_iter().chain([other.offsets]) {
            if offsets != constant.offsets && !constant.copies.contains(&offsets) {
                constant.copies.push(offsets);
            }
        }
        Some(constant)
    };
    [
        ("speed", stride.top_speed.pinned()),
        ("acceleration", acceleration),
    ]
    .into_iter()
    .filter_map(both_ways)
    .collect()
}

fn one_way(
    name: &str,
    value: f64,
    going: &Going,
    from: &Probe,
    heading: Heading,
    ticks: usize,
) -> Option<Constant> {
    let (x, buttons, is_a_limit) = (
        &from.subject.x,
        heading.button().and(going.walk.also),
        name.ends_with("speed"),
    );
    let walked = |mut probe: Probe, ticks: usize| {
        probe.hold(buttons, ticks);
        probe
    };
    let gains = |probe: Probe| paces(&walked(probe, ticks).log, heading);
    // The tick that reaches the top speed may be the only one to set it.
    let usual = gains(from.mark());
    let tick = if is_a_limit {
        usual.iter().position(|&pace| pace == value)?
    } else {
        usual
            .windows(2)
            .position(|pair| pair[1] - pair[0] == value)?
            + 1
    };
    let measure = |probe: Probe| {
        let gains = gains(probe);
        if is_a_limit {
            top_speed(&gains, true)?.0.pinned()
        } else {
            Some(gains[tick] - gains[tick - 1])
        }
    };
    let variable = x.speed.as_ref().or(x.position.as_ref())?;
    let at = |tick: usize| {
        Sought {
            name,
            value,
            is_a_limit,
            before: &walked(from.mark(), tick),
            buttons,
            variable,
        }
        .find(&Trial {
            from,
            measure: &measure,
            is_unharmed: &|_| true,
        })
    };
    // A number that a tick adds to the position several times is the step of a loop over pixels.
    let is_added_once =
        |constant: &Constant| x.speed.is_some() || constant.pixels_per_unit.abs() <= 1.0;
    at(tick)
        .or_else(|| at(tick + 1).filter(|_| is_a_limit))
        .filter(is_added_once)
}
