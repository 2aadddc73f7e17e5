//! The progress bar, on standard error when that is a terminal.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::{Mutex, MutexGuard};

use super::words::count;

/// A run that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(300);
pub const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 10_000;

/// Runs `work`, with a spinner if it takes a while.
pub fn wait_for<T>(work: impl FnOnce() -> T) -> T {
    counting(Box::new(|| None), |_| work())
}

/// Runs `work`, with a bar for the boards that it counts.
pub fn counting<T>(total: Total, work: impl FnOnce(&Meter) -> T) -> T {
    let meter = &Meter { progress: Mutex::new(Progress { total, ..Progress::new(true) }), done: AtomicU64::new(0) };
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                meter.progress().update(meter.done.load(Ordering::Relaxed));
            }
            meter.progress().finish();
        });
        work(meter)
    })
}

/// A bar that moves by itself.
pub struct Meter {
    progress: Mutex<Progress>,
    done: AtomicU64,
}

impl Meter {
    pub fn count_one(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock()
    }
}

/// Tells about how many boards there are.
pub type Total = Box<dyn Fn() -> Option<u64> + Send>;

pub struct Progress {
    bar: Option<ProgressBar>,
    wanted: bool,
    began: Instant,
    pub total: Total,
}

impl Progress {
    pub fn new(wanted: bool) -> Self {
        let wanted = wanted && !ProgressDrawTarget::stderr().is_hidden();
        Self { bar: None, wanted, began: Instant::now(), total: Box::new(|| None) }
    }

    pub fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    pub fn update(&mut self, done: u64) {
        if !self.wanted || self.began.elapsed() < DELAY {
            return;
        }
        let share = (self.total)().filter(|_| done > 0).map(|total| done as f64 / total.max(done) as f64);
        let mut message = if done == 0 { "no answer yet".into() } else { count(done, "board") };
        if let Some(share) = share {
            let left = Duration::try_from_secs_f64(self.began.elapsed().as_secs_f64() * (1.0 - share) / share);
            message.extend(left.ok().map(|left| format!(", about {} left", HumanDuration(left))));
        }
        let template = match share {
            Some(_) => "{elapsed} [{bar:30}] {percent}%  {wide_msg}",
            None => "{elapsed} {spinner} {wide_msg}",
        };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS).with_elapsed(self.began.elapsed()));
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.update(|state| state.set_pos((share.unwrap_or(0.0) * STEPS as f64) as u64));
        bar.set_message(message);
        bar.tick();
    }

    /// Runs `write` with the bar out of the way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn finish(&mut self) {
        self.wanted = false;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}
