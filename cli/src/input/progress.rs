//! How far reading has come, for a progress bar on another thread.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

/// A view of the inputs as they are being read.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    boards: AtomicU64,
    bytes: AtomicU64,
    /// The size of all inputs, or 0 if some have none, as pipes and pages do not.
    total_bytes: AtomicU64,
    /// 0 until there is something to go by.
    estimate: AtomicU64,
    finished: AtomicBool,
}

impl Progress {
    /// The boards handed out so far, bad ones too.
    pub fn boards_read(&self) -> u64 {
        self.0.boards.load(Relaxed)
    }

    /// Whether every input has been read to its end.
    pub fn is_finished(&self) -> bool {
        self.0.finished.load(Acquire)
    }

    /// The number of boards in all, judged by the bytes read. It is exact once reading has finished.
    pub fn estimated_total(&self) -> Option<u64> {
        match (self.is_finished(), self.0.estimate.load(Relaxed)) {
            (true, _) => Some(self.boards_read()),
            (false, 0) => None,
            (false, estimate) => Some(estimate.max(self.boards_read())),
        }
    }

    pub(super) fn expect_bytes(&self, total: Option<u64>) {
        self.0.total_bytes.store(total.unwrap_or(0), Relaxed);
    }

    /// Counts a board, and gives its index.
    pub(super) fn count_board(&self) -> u64 {
        self.0.boards.fetch_add(1, Relaxed)
    }

    pub(super) fn finish(&self) {
        self.0.finished.store(true, Release);
    }

    pub(super) fn count_bytes<R>(&self, source: R) -> CountingReader<R> {
        CountingReader { source, progress: self.clone() }
    }
}

/// Counts the bytes read from a file.
pub(super) struct CountingReader<R> {
    source: R,
    progress: Progress,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let counts = &self.progress.0;
        // More is asked for when the bytes so far have become boards, so this is when the two counts agree.
        let (total, bytes) = (counts.total_bytes.load(Relaxed), counts.bytes.load(Relaxed));
        let estimate = self.progress.boards_read() as f64 * total as f64 / bytes.max(1) as f64;
        counts.estimate.store(estimate.round() as u64, Relaxed);
        // Small reads at first give an estimate after a few boards.
        let length = buffer.len().min(bytes.max(2048).try_into().unwrap_or(usize::MAX));
        let count = self.source.read(&mut buffer[..length])?;
        counts.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}
