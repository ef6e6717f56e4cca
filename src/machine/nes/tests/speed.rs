//! The core's benchmark. experiments/speed/README.md gives the method.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use super::{Core, load, required_path, users_games};
use crate::input::library::Game;
use crate::input::{rom, start};
use crate::machine::Buttons;

/// Few enough that an idle player is still alive. A game-over screen takes far less work than play.
const FRAMES: usize = 120;
const CLONES: usize = 2000;
/// The best round counts, since other work on the machine can only slow one down.
const ROUNDS: usize = 15;

fn per_second(count: usize, work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    count as f64 / began.elapsed().as_secs_f64()
}

/// `None` if the peer refuses the ROM.
fn peer_frames_per_second(core: &Path, game: &Game) -> Option<f64> {
    let (rom::Source::File(rom), Some(start::Source::File(movie))) = (&game.rom, &game.start)
    else {
        panic!("{} needs a .nes file and an .fm2 movie", game.name);
    };
    let mut peer = Command::new(required_path("HANGTIME_PEER_RUNNER"));
    let output = peer
        .arg(core)
        .args([rom, movie])
        .arg(FRAMES.to_string())
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout)
        .lines()
        .last()?
        .parse()
        .ok()
}

#[test]
#[ignore = "a benchmark; run experiments/speed/bench.py"]
fn frames_per_second_against_a_libretro_core() {
    println!(
        "\n| Game | Fast core, frames/s | Peer, frames/s | Ratio | Clone, µs |\n|---|--:|--:|--:|--:|"
    );
    let print = |name: &str, [ours, peers, clones]: [f64; 3]| {
        let against = if peers > 0.0 {
            format!("{peers:.0} | {:.2}", ours / peers)
        } else {
            "refused | ".into()
        };
        println!("| {name} | {ours:.0} | {against} | {:.2} |", 1e6 / clones);
    };
    let peers = required_path("HANGTIME_PEER_CORES");
    let mut compared = Vec::new();
    for game in users_games() {
        let (rom, setup, start) = load(&game).unwrap();
        let mut console = super::power_on(&rom, setup, Core::Fast).unwrap();
        for input in start {
            console.play(input);
        }
        let mut best = [0.0; 3];
        for _ in 0..ROUNDS {
            let mut copy = console.clone();
            let round = [
                per_second(FRAMES, || copy.hold(Buttons::NONE, FRAMES)),
                std::env::split_paths(&peers)
                    .filter_map(|core| peer_frames_per_second(&core, &game))
                    .fold(0.0, f64::max),
                per_second(CLONES, || {
                    (0..CLONES).for_each(|_| drop(black_box(console.clone())))
                }),
            ];
            assert!(
                !copy.crashed(),
                "{} crashed, so its frames took no work",
                game.name
            );
            best = std::array::from_fn(|column| round[column].max(best[column]));
        }
        print(&game.name, best);
        compared.extend((best[1] > 0.0).then_some(best));
    }
    assert!(!compared.is_empty(), "the peer ran no game");
    let mean = |column: usize| {
        (compared.iter().map(|row| row[column].ln()).sum::<f64>() / compared.len() as f64).exp()
    };
    print(
        &format!("**Geometric mean of the {} that both run**", compared.len()),
        std::array::from_fn(mean),
    );
}
