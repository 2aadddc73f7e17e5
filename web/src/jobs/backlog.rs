//! The jobs that wait for a solver. Only their keys are here: the jobs themselves stay in the archive.

use std::collections::VecDeque;

use floodq_queue::Lane;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::archive::Key;

pub(super) struct Backlog {
    /// Interactive, then bulk.
    lanes: Mutex<[VecDeque<(Key, Lane)>; 2]>,
    waiting: Semaphore,
}

impl Default for Backlog {
    fn default() -> Self {
        Self { lanes: Mutex::default(), waiting: Semaphore::new(0) }
    }
}

impl Backlog {
    pub fn push(&self, key: Key, lane: Lane) {
        self.lanes.lock()[usize::from(lane == Lane::Bulk)].push_back((key, lane));
        self.waiting.add_permits(1);
    }

    /// The oldest interactive job, or else the oldest bulk one, whenever there is one.
    pub async fn pop(&self) -> Option<(Key, Lane)> {
        self.waiting.acquire().await.ok()?.forget();
        self.lanes.lock().iter_mut().find_map(VecDeque::pop_front)
    }
}

/// Someone is likely to be waiting for a single board, so it goes before the jobs of a batch.
pub(super) fn lane(in_batch: bool) -> Lane {
    if in_batch { Lane::Bulk } else { Lane::Interactive }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_single_board_goes_before_a_batch() {
        let backlog = Backlog::default();
        for (key, in_batch) in [(1, true), (2, true), (3, false)] {
            backlog.push(key, lane(in_batch));
        }
        let order = [backlog.pop().await, backlog.pop().await, backlog.pop().await];
        assert_eq!(order.map(|job| job.unwrap().0), [3, 1, 2]);
    }
}
