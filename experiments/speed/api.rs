//! The calls of the Rust API that bench.py times.

use hangtime::{Error, Model, Options};

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rom, options) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["measure", rom] => (rom, Options::new()),
        ["measure", rom, start] => (rom, Options::new().start(start).standing_only(true)),
        ["simulate", model, times] => {
            let model = Model::read(model)?;
            for time in 0..times.parse::<u32>().expect("TIMES is a number") {
                assert!(!model.simulate(time % 120 + 1).is_empty());
            }
            return Ok(());
        }
        _ => panic!("usage: api measure ROM [START], or api simulate MODEL TIMES"),
    };
    assert!(hangtime::measure(rom, &options)?.model().is_some());
    Ok(())
}
