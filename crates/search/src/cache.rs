//! Proven solutions, kept for boards that come again.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use floodq_common::puzzle::RegionGraph;
use parking_lot::Mutex;
use quick_cache::{Weighter, unsync};

use crate::engine::{Origin, Plan};

/// What the table and the allocator spend on an entry, besides its key and steps.
const ENTRY_OVERHEAD: usize = 192;

/// A bounded cache of proven solutions, keyed by the rules, the start, the target and the region graph. Clones share it.
///
/// Boards that differ only in the names of their colors share an entry.
#[derive(Clone, Debug)]
pub struct Cache(Arc<Mutex<unsync::Cache<Vec<u32>, Plan, EntryBytes>>>);

// An entry is whole before it is stored, so a panic leaves nothing half done.
impl UnwindSafe for Cache {}
impl RefUnwindSafe for Cache {}

#[derive(Clone)]
struct EntryBytes;

impl Weighter<Vec<u32>, Plan> for EntryBytes {
    fn weight(&self, key: &Vec<u32>, plan: &Plan) -> u64 {
        (size_of_val(&key[..]) + size_of_val(&plan.steps[..]) + ENTRY_OVERHEAD) as u64
    }
}

impl Cache {
    /// An empty cache that holds about `bytes` at most.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Mutex::new(unsync::Cache::with_weighter(bytes as u64, EntryBytes))))
    }

    /// The proven plan for this graph, or else that of `search`; and whether it was the former.
    pub(crate) fn recall_or(&self, graph: &RegionGraph, origin: Origin, search: impl FnOnce() -> Plan) -> (Plan, bool) {
        let key = key(graph, origin);
        if let Some(plan) = self.0.lock().get(&key) {
            return (plan.clone(), true);
        }
        let plan = search();
        if plan.lower_bound == plan.steps.len() {
            self.0.lock().insert(key, Plan { expanded: 0, transpositions: 0, ..plan.clone() });
        }
        (plan, false)
    }
}

/// The whole graph, never a hash of it: a collision would be a false proof. Colors are already numbered by appearance.
fn key(graph: &RegionGraph, origin: Origin) -> Vec<u32> {
    const COLOR_MARK: u32 = 1 << 31;
    let origin = match origin {
        Origin::Anywhere => u32::MAX,
        Origin::BestStart => u32::MAX - 1,
        Origin::Start(region) => region as u32,
    };
    let mut key = Vec::with_capacity(3 + graph.region_count() + graph.edge_count());
    key.extend([origin, graph.target().map_or(u32::MAX, u32::from), graph.color_count() as u32]);
    for (region, &color) in graph.colors().iter().enumerate() {
        key.push(COLOR_MARK | u32::from(color));
        let first_neighbor = key.len();
        key.extend(graph.neighbors(region).iter().filter(|&&neighbor| (neighbor as usize) < region));
        key[first_neighbor..].sort_unstable();
    }
    key
}
