//! The progress bar, on standard error when that is a terminal.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::words::count;

/// A run that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 10_000;

pub struct Progress {
    bar: Option<ProgressBar>,
    wanted: bool,
    began: Instant,
    /// About how many boards there are.
    pub total: Box<dyn Fn() -> Option<u64> + Send>,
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
        if !self.wanted || self.began.elapsed() < PATIENCE {
            return;
        }
        let share = (self.total)().filter(|_| done > 0).map(|total| done as f64 / total.max(done) as f64);
        let message = if done == 0 { "no answer yet".into() } else { count(done, "board") };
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
