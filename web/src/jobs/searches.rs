//! The searches that run on the server's own threads: how far each is, and how to end it.

use std::collections::HashMap;
use std::sync::Arc;

use floodq_search::StopFlag;
use parking_lot::Mutex;

use crate::archive::{Bounds, Key};

/// Stops a search when whoever awaits it has gone.
#[derive(Default)]
pub(crate) struct StopOnDrop(pub StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

#[derive(Default)]
pub(super) struct Searches(Mutex<HashMap<Key, Arc<Search>>>);

#[derive(Default)]
pub(super) struct Search {
    pub stop: StopFlag,
    pub bounds: Mutex<Option<Bounds>>,
}

impl Searches {
    /// Lists a new search, unless the job has one. A job that was cancelled and retried is in the backlog twice.
    pub fn begin(&self, key: Key) -> Option<Arc<Search>> {
        let mut all = self.0.lock();
        (!all.contains_key(&key)).then(|| Arc::clone(all.entry(key).or_default()))
    }

    /// Whether the result of `search` is still wanted.
    pub fn is_listed(&self, key: Key, search: &Arc<Search>) -> bool {
        self.0.lock().get(&key).is_some_and(|listed| Arc::ptr_eq(listed, search))
    }

    /// Makes a job's search answer now with what it has. False if it has none.
    pub fn stop(&self, key: Key) -> bool {
        self.0.lock().get(&key).map(|search| search.stop.stop()).is_some()
    }

    /// Ends the search of a job that has its outcome.
    pub fn end(&self, key: Key) {
        if let Some(search) = self.0.lock().remove(&key) {
            search.stop.stop();
        }
    }

    pub fn bounds(&self, key: Key) -> Option<Bounds> {
        *self.0.lock().get(&key)?.bounds.lock()
    }
}
