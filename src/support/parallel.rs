//! Work on several threads, with results in the order of the input.

use rayon::prelude::*;

pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    items.par_iter().with_max_len(1).map(work).collect()
}

pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    rayon::join(a, b)
}

/// Keeps a library's parallel work in one order. `None` if the system gives no thread.
pub(crate) fn on_one_thread<R: Send>(work: impl FnOnce() -> R + Send) -> Option<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    Some(pool.ok()?.install(work))
}

/// Sets the number of threads for the whole process, once. `None` is one for each processor.
pub(crate) fn use_threads(
    threads: Option<usize>,
) -> Result<(), impl std::error::Error + Send + Sync> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build_global()
}
