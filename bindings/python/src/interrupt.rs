//! Runs a search with the GIL released, and lets Ctrl-C stop it.
//!
//! Python handles signals only on its main thread. A search on that thread therefore asks for them itself, which
//! spares a short search the cost of waking another thread.

use std::cell::{Cell, RefCell};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use floodq_search::StopFlag;
use pyo3::prelude::*;

/// How long Ctrl-C may go unnoticed. Each look takes the GIL, which a busy Python thread holds for 5 ms.
pub const POLL: Duration = Duration::from_millis(50);

thread_local! {
    /// When to look for a signal next, on a thread that Python called us on.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    static CALLS: Cell<u8> = const { Cell::new(0) };
    /// What a signal's handler raised.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

fn is_interrupted() -> bool {
    // Searches ask every few microseconds, and even reading the clock would show.
    let calls = CALLS.replace(CALLS.get().wrapping_add(1));
    if !calls.is_multiple_of(4) || NEXT_LOOK.get().is_none_or(|next| Instant::now() < next) {
        return false;
    }
    let raised = Python::attach(|py| py.check_signals()).err();
    NEXT_LOOK.set(Some(Instant::now() + POLL));
    raised.map(|error| RAISED.set(Some(error))).is_some()
}

/// Runs `work`, which uses `threads` threads and must end soon after the flag is raised.
pub fn run<T: Send>(py: Python, threads: usize, work: impl FnOnce(StopFlag) -> T + Send) -> PyResult<T> {
    py.detach(|| if threads == 1 { on_this_thread(work) } else { on_another_thread(work) })
}

fn on_this_thread<T>(work: impl FnOnce(StopFlag) -> T) -> PyResult<T> {
    // A signal's handler may itself call a search.
    let outer = NEXT_LOOK.replace(Some(Instant::now() + POLL));
    let result = work(StopFlag::polling(is_interrupted));
    NEXT_LOOK.set(outer);
    RAISED.take().map_or(Ok(result), Err)
}

/// A thread that waits for a pool runs no search, so it could not ask.
fn on_another_thread<T: Send>(work: impl FnOnce(StopFlag) -> T + Send) -> PyResult<T> {
    let (stop, (running, ended)) = (StopFlag::new(), channel::<()>());
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let _running = running;
            work(stop.clone())
        });
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| py.check_signals()).inspect_err(|_| stop.stop())?;
        }
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
