//! One game's experiments on several processors, and the count of frames by which they keep to their budgets.
//!
//! Each experiment that is given to [`map`], [`ahead`] or [`join`] runs in a *lane*. A lane counts only its own frames, and
//! they are added to the caller's count when the caller takes its result. So no budget depends on what else was running,
//! and the results are the same on any number of threads.

use std::cell::Cell;

use rayon::prelude::*;

/// Few steps have more experiments than this, and each thread may need a libretro core of its own.
pub(crate) const MOST_THREADS: usize = 4;

thread_local! {
    static FRAMES: Cell<u64> = const { Cell::new(0) };
    /// This thread's number among those of a [`spread`].
    static THREAD: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The frames that any console has run for this lane. Only the difference between two readings means anything.
pub(crate) fn frames_run() -> u64 {
    FRAMES.get()
}

pub(crate) fn count_frames(frames: u64) {
    FRAMES.set(FRAMES.get() + frames);
}

/// Less than [`MOST_THREADS`].
pub(crate) fn thread() -> usize {
    THREAD.get().unwrap_or(0)
}

/// Lets `work`'s lanes run side by side. Anywhere else they take turns, which suits a library with a game on each processor.
pub(crate) fn spread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    spread_over(rayon::current_num_threads(), work)
}

pub(crate) fn spread_over<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(MOST_THREADS))
        .start_handler(|number| THREAD.set(Some(number)))
        .build();
    match pool {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// How many lanes can run at once.
fn width() -> usize {
    THREAD.get().map_or(1, |_| rayon::current_num_threads())
}

/// A lane's result, whose frames the caller hasn't been charged yet.
struct Outcome<R> {
    result: R,
    frames: u64,
}

impl<R> Outcome<R> {
    /// `work` sees a count that begins at `start`.
    fn of(start: u64, work: impl FnOnce() -> R) -> Outcome<R> {
        let outer = FRAMES.replace(start);
        let result = work();
        let frames = FRAMES.replace(outer) - start;
        Outcome { result, frames }
    }

    fn take(self) -> R {
        count_frames(self.frames);
        self.result
    }
}

pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let start = frames_run();
    let (a, b) = (|| Outcome::of(start, a), || Outcome::of(start, b));
    let (a, b) = if width() > 1 {
        rayon::join(a, b)
    } else {
        (a(), b())
    };
    (a.take(), b.take())
}

/// The result for every item, in order.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    in_batches(items, usize::MAX, work).collect()
}

/// As [`map`], for a caller that may stop early. Spare threads work on the next few items meanwhile, so taking an item must
/// change nothing that the caller can see.
pub(crate) fn ahead<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> impl Iterator<Item = R> {
    in_batches(items, width(), work)
}

/// The first item that passes the `test`.
pub(crate) fn find<T: Send>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(&T) -> bool + Sync,
) -> Option<T> {
    ahead(items, |item| Some(item).filter(&test))
        .flatten()
        .next()
}

fn in_batches<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    size: usize,
    work: impl Fn(T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let (start, mut items) = (frames_run(), items.into_iter().fuse());
    let next_batch = move || {
        // Making an item may run frames too.
        let next_item = || {
            let Outcome { result, frames } = Outcome::of(start, || items.next());
            result.map(|result| Outcome { result, frames })
        };
        let batch: Vec<Outcome<T>> = std::iter::from_fn(next_item).take(size).collect();
        let run = |item: Outcome<T>| Outcome::of(start, || work(item.take()));
        let outcomes: Vec<Outcome<R>> = if width() > 1 {
            batch.into_par_iter().with_max_len(1).map(run).collect()
        } else {
            batch.into_iter().map(run).collect()
        };
        (!outcomes.is_empty()).then_some(outcomes)
    };
    std::iter::from_fn(next_batch).flatten().map(Outcome::take)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_results_that_are_taken_count_on_any_number_of_threads() {
        let search = || {
            let start = frames_run();
            let items = (1..=9).inspect(|_| count_frames(100));
            let experiment = |frames: u64| {
                join(|| count_frames(frames), || count_frames(frames));
                frames_run() - start
            };
            let seen: Vec<u64> = ahead(items, experiment).take(3).collect();
            (seen, frames_run() - start)
        };
        assert_eq!(search(), (vec![102, 104, 106], 312));
        for threads in 1..=MOST_THREADS {
            assert_eq!(spread_over(threads, search), search());
        }
    }
}
