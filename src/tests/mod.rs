//! Known constants in, measured constants out: our own cartridges through the whole pipeline.

mod coded;
mod cores;
mod exact;
mod fallback;
mod layout;
mod level;
mod look_alikes;
mod mechanics;
mod oddities;
mod pad;
mod page;
mod pictures;
#[cfg(test)]
mod recorder;
mod released;
mod standing;
mod unattended;

use crate::demo::cartridge::Spec;
use crate::input::library::Game;
use crate::input::{rom, start};
use crate::pipeline::{self, Measurement, Options};
use crate::results::record::ArcPoint;

fn game(spec: &Spec, script: Option<&str>) -> Game {
    let start = script.map(|script| start::Source::Bytes(script.into()));
    Game {
        start,
        ..Game::new(rom::Source::Bytes(spec.assemble().into()))
    }
}

fn options() -> Options {
    Options {
        cores: pipeline::Cores::Fast,
        standing_only: true,
        ..Options::default()
    }
}

fn measure_with(spec: &Spec, options: &Options) -> Measurement {
    pipeline::measure(&game(spec, Some(&spec.start_script())), options, |_| None)
}

fn measure(spec: &Spec) -> Measurement {
    measure_with(spec, &options())
}

fn file<'a>(measurement: &'a Measurement, name: &str) -> &'a [u8] {
    let found = measurement.files.iter().find(|(other, _)| other == name);
    &found
        .unwrap_or_else(|| panic!("no {name}: {:?}", measurement.record.row))
        .1
}

fn arcs(measurement: &Measurement) -> Vec<ArcPoint> {
    csv::Reader::from_reader(file(measurement, "arcs.csv"))
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// The seeds of a sweep, unless `HANGTIME_SEEDS` lists others, such as `7,12,8000..8500`.
fn seeds(usual: std::ops::Range<u64>) -> Vec<u64> {
    let Ok(list) = std::env::var("HANGTIME_SEEDS") else {
        return usual.collect();
    };
    let number = |text: &str| text.parse::<u64>().unwrap();
    let range = |item: &str| match item.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(item)..number(item) + 1,
    };
    list.split(',').flat_map(range).collect()
}
