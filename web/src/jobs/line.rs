//! The ids of jobs that wait for a solver. The jobs themselves stay in the archive.

use std::collections::VecDeque;
use std::sync::Mutex;

use floodq_queue::Lane;
use tokio::sync::Semaphore;

use super::lock;

pub(super) struct Line {
    /// Interactive, then bulk.
    lanes: Mutex<[VecDeque<String>; 2]>,
    waiting: Semaphore,
}

impl Default for Line {
    fn default() -> Self {
        Self { lanes: Mutex::default(), waiting: Semaphore::new(0) }
    }
}

impl Line {
    pub fn push(&self, id: String, lane: Lane) {
        lock(&self.lanes)[usize::from(lane == Lane::Bulk)].push_back(id);
        self.waiting.add_permits(1);
    }

    /// The oldest interactive job, or else the oldest bulk one, whenever there is one.
    pub async fn pop(&self) -> Option<String> {
        self.waiting.acquire().await.ok()?.forget();
        lock(&self.lanes).iter_mut().find_map(VecDeque::pop_front)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_single_board_goes_before_a_batch() {
        let line = Line::default();
        for (id, lane) in [("a", Lane::Bulk), ("b", Lane::Bulk), ("c", Lane::Interactive)] {
            line.push(id.into(), lane);
        }
        assert_eq!([line.pop().await, line.pop().await, line.pop().await].map(Option::unwrap), ["c", "a", "b"]);
    }
}
