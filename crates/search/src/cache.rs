//! Proven solutions, kept for boards that come again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use floodq_common::puzzle::RegionGraph;

use crate::engine::{Plan, Step};

/// What the table and the allocator spend on an entry, besides its key and steps.
const ENTRY_OVERHEAD: usize = 192;

/// A bounded cache of proven solutions, keyed by the rules, the start and the region graph. Clones share it.
///
/// Boards that differ only in the names of their colors share an entry.
#[derive(Clone, Debug)]
pub struct Cache(Arc<Mutex<Generations>>);

/// When `recent` has half the bytes it becomes `older`, so what is still asked for stays and the rest ages out.
#[derive(Debug, Default)]
struct Generations {
    recent: HashMap<Vec<u32>, Plan>,
    older: HashMap<Vec<u32>, Plan>,
    recent_bytes: usize,
    capacity: usize,
}

impl Cache {
    /// An empty cache that holds about `bytes` at most.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Mutex::new(Generations { capacity: bytes, ..Generations::default() })))
    }

    /// The proven plan for this graph, or else that of `search`; and whether it was the former.
    pub(crate) fn recall_or(
        &self,
        graph: &RegionGraph,
        start: Option<usize>,
        search: impl FnOnce() -> Plan,
    ) -> (Plan, bool) {
        let key = key(graph, start);
        if let Some(plan) = self.lock().get(&key) {
            return (plan, true);
        }
        let plan = search();
        if plan.lower_bound == plan.steps.len() {
            self.lock().insert(key, Plan { expanded: 0, transpositions: 0, ..plan.clone() });
        }
        (plan, false)
    }

    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Generations {
    fn get(&mut self, key: &[u32]) -> Option<Plan> {
        self.recent.get(key).cloned().or_else(|| {
            let (key, plan) = self.older.remove_entry(key)?;
            self.insert(key, plan.clone());
            Some(plan)
        })
    }

    fn insert(&mut self, key: Vec<u32>, plan: Plan) {
        let bytes = size_of_val(&key[..]) + plan.steps.len() * size_of::<Step>() + ENTRY_OVERHEAD;
        if bytes > self.capacity / 2 {
            return;
        }
        if self.recent_bytes + bytes > self.capacity / 2 {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += bytes;
        self.recent.insert(key, plan);
    }
}

/// The whole graph, never a hash of it: a collision would be a false proof. Colors are already numbered by appearance.
fn key(graph: &RegionGraph, start: Option<usize>) -> Vec<u32> {
    const COLOR_MARK: u32 = 1 << 31;
    let mut key = Vec::with_capacity(2 + graph.region_count() + graph.edge_count());
    key.extend([start.map_or(u32::MAX, |region| region as u32), graph.color_count() as u32]);
    for (region, &color) in graph.colors().iter().enumerate() {
        key.push(COLOR_MARK | u32::from(color));
        let first_neighbor = key.len();
        key.extend(graph.neighbors(region).iter().filter(|&&neighbor| (neighbor as usize) < region));
        key[first_neighbor..].sort_unstable();
    }
    key
}
