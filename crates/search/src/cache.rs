//! Proven solutions, kept for boards that come again.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use floodq_common::puzzle::RegionGraph;
use parking_lot::Mutex;
use quick_cache::{Weighter, unsync};

use crate::engine::{Origin, Plan};

/// What the table and the allocator spend on an entry, besides its key and steps.
const ENTRY_OVERHEAD: usize = 192;

type Key = Box<[u8]>;

/// A bounded cache of proven solutions, keyed by the rules, the start, the target and the region graph. Clones share it.
///
/// Boards that differ only in the names of their colors share an entry.
#[derive(Clone, Debug)]
pub struct Cache(Arc<Mutex<unsync::Cache<Key, Plan, EntryBytes>>>);

// An entry is whole before it is stored, so a panic leaves nothing half done.
impl UnwindSafe for Cache {}
impl RefUnwindSafe for Cache {}

#[derive(Clone)]
struct EntryBytes;

impl Weighter<Key, Plan> for EntryBytes {
    fn weight(&self, key: &Key, plan: &Plan) -> u64 {
        (key.len() + size_of_val(&plan.steps[..]) + ENTRY_OVERHEAD) as u64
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
///
/// It is packed tightly, since hashing and keeping a key would otherwise cost a sixth of a small board's search.
fn key(graph: &RegionGraph, origin: Origin) -> Key {
    let mut key = Vec::with_capacity(8 + 2 * graph.region_count() + graph.edge_count());
    // Seven bits a byte, with the eighth set on all but the last.
    let mut push = |mut number: usize| {
        while number >= 0x80 {
            key.push(number as u8 | 0x80);
            number >>= 7;
        }
        key.push(number as u8);
    };
    push(match origin {
        Origin::Anywhere => 0,
        Origin::BestStart => 1,
        Origin::Start(region) => 2 + region,
    });
    push(graph.target().map_or(0, |target| 1 + usize::from(target)));
    push(graph.color_count());
    for (region, &color) in graph.colors().iter().enumerate() {
        // The neighbors that come before it, by how far, and then a 0.
        let steps_back = graph.neighbors(region).iter().map(|&neighbor| region.saturating_sub(neighbor as usize));
        steps_back.filter(|&steps| steps > 0).chain([0, color.into()]).for_each(&mut push);
    }
    key.into()
}
