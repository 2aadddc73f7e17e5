//! What the searches of one board and start have in common, and leave to the next.

use super::evidence::Evidence;
use super::executor::Executor;
use super::guided::Guide;
use super::layer::Layer;
use super::lost::Lost;
use super::memory::Memory;

/// A smaller layer is searched again in less time than it takes to index.
const FEWEST_STATES: usize = 16;

pub(super) struct Knowledge {
    pub memory: Memory,
    pub lost: Lost,
    /// That of the last search.
    pub evidence: Evidence,
    pub guide: Option<Guide>,
}

impl Knowledge {
    pub fn new() -> Self {
        let memory = Memory::default();
        Self { lost: Lost::new(&memory), evidence: Evidence::new(&memory), guide: None, memory }
    }

    /// Lets the next search prune by the evidence of the last, as far as there is room and time.
    pub fn absorb_evidence(&mut self, executor: Executor<'_>) {
        for (moves, layer) in self.evidence.layers().filter(|(_, layer)| layer.len() >= FEWEST_STATES) {
            if self.lost.bytes_to_add(moves, layer) < self.memory.room(executor.budget) && !executor.budget.is_spent() {
                self.lost.add(moves, layer.clone(), executor);
            }
        }
        self.evidence.needed = 0;
        self.evidence.truncate(0);
    }

    /// Every set that is known to be lost, with the most paid moves that are too few for it.
    pub fn into_sets(self) -> impl Iterator<Item = (usize, Layer)> {
        self.evidence.into_layers().chain(self.lost.into_sets().into_iter().enumerate())
    }
}
