//! A two-dimensional t-SNE embedding (§5.3).

use bhtsne::{Neighbor, tSNE};
use serde::Serialize;

use super::points::Points;
use super::random::{self, Rng, Stream};
use crate::support::parallel;

/// The method needs n − 1 ≥ 3 × perplexity, and a perplexity under 2 means nothing.
const MIN_DISTINCT: usize = 7;
/// A figure can't show more. Past this, a sample is embedded.
const MAX_DISTINCT: usize = 2000;
/// The usual default.
const MAX_PERPLEXITY: usize = 30;
/// The first 250 only form clumps.
const ITERATIONS: usize = 1000;
/// The usual default of the Barnes-Hut method, which takes points together where they span a smaller angle than this.
const THETA: f32 = 0.5;
/// The usual size of the random cloud that a run starts from.
const FIRST_SPREAD: f32 = 1e-4;
const MAX_RUNS: usize = 8;
/// Points times runs: about a second. The luck of a start matters most to a small set.
const BUDGET: usize = 1000;
/// Runs are compared by how many of each game's nearest neighbours stay so.
const NEIGHBOURS_COMPARED: usize = 5;

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Quality {
    pub perplexity: f64,
    /// The share of each game's five nearest neighbours that are also its nearest in the picture.
    pub neighbours_kept: f64,
}

pub(super) struct Embedding {
    /// `None` for a point outside the sample. Equal points share a place.
    pub places: Vec<Option<[f64; 2]>>,
    pub quality: Quality,
}

pub(super) fn embed(all: &Points, seed: u64) -> Result<Embedding, String> {
    all.require_distinct(MIN_DISTINCT)?;
    if all.width() < 2 {
        return Err("only one feature varies".into());
    }
    let (firsts, place_of) = all.distinct();
    let mut sample: Vec<usize> = (0..firsts.len()).collect();
    let mut stream = random::stream(seed, MAX_RUNS);
    while sample.len() > MAX_DISTINCT {
        sample.remove(random::below(&mut stream, sample.len()));
    }
    let points = all.select(&firsts).select(&sample);
    let n = points.len();
    let perplexity = ((n - 1) / 3).min(MAX_PERPLEXITY);
    let neighbours: Vec<Vec<Neighbor<f32>>> = parallel::map(&Vec::from_iter(0..n), |&point| {
        let nearest = points.nearest(point, 3 * perplexity, |_| true);
        let neighbour = |(index, distance): (usize, f64)| Neighbor {
            index,
            distance: distance as f32,
        };
        nearest.into_iter().map(neighbour).collect()
    });
    let runs = Vec::from_iter(0..(BUDGET / n).clamp(1, MAX_RUNS));
    let attempts = parallel::map(&runs, |&run| {
        let plane = lay_out(&neighbours, perplexity, random::stream(seed, run))?;
        Some((neighbours_kept(&neighbours, &plane), plane))
    });
    let (neighbours_kept, plane) = attempts
        .into_iter()
        .flatten()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .ok_or("it did not converge")?;
    let place = |distinct| {
        sample
            .binary_search(distinct)
            .ok()
            .map(|index| [plane.get(index)[0], plane.get(index)[1]])
    };
    Ok(Embedding {
        places: place_of.iter().map(place).collect(),
        quality: Quality {
            perplexity: perplexity as f64,
            neighbours_kept,
        },
    })
}

/// One run, from each point's nearest neighbours.
fn lay_out(
    neighbours: &[Vec<Neighbor<f32>>],
    perplexity: usize,
    mut stream: Stream,
) -> Option<Points> {
    let start: Vec<f32> = (0..2 * neighbours.len())
        .map(|_| stream.gen_range(-FIRST_SPREAD..FIRST_SPREAD))
        .collect();
    // The order of its sums would depend on the number of threads.
    let places = parallel::on_one_thread(|| {
        tSNE::<f32, _, 2>::new(neighbours)
            .perplexity(perplexity as f32)
            .epochs(ITERATIONS)
            // Of the rates from n / 4 to 2n, this kept the most neighbours in tables of 16 to 1,000 jumps.
            .learning_rate(neighbours.len() as f32)
            .initial_embedding(start)
            .barnes_hut_with_neighbors(THETA, neighbours)
            .embedding()
    })?;
    let is_sound = places.iter().all(|value| value.is_finite());
    is_sound.then(|| Points::new(2, places.into_iter().map(f64::from).collect()))
}

fn neighbours_kept(neighbours: &[Vec<Neighbor<f32>>], plane: &Points) -> f64 {
    let mut kept = 0;
    for (point, before) in neighbours.iter().enumerate() {
        let after = plane.nearest(point, NEIGHBOURS_COMPARED, |_| true);
        let stays = |old: &&Neighbor<f32>| after.iter().any(|new| new.0 == old.index);
        kept += before[..NEIGHBOURS_COMPARED].iter().filter(stays).count();
    }
    kept as f64 / (neighbours.len() * NEIGHBOURS_COMPARED) as f64
}
