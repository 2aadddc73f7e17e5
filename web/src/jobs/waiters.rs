//! Who waits for which job, and which jobs nobody waits for any more.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use floodq_common::Outcome;
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::archive::{Entry, Key, Stored};

#[derive(Default)]
pub(super) struct Waiters(Mutex<HashMap<Key, Interest>>);

/// The interest in one pending job.
struct Interest {
    outcome: watch::Sender<Option<Arc<Outcome>>>,
    last_asked: Instant,
    /// How long the job may go with nobody asking for it.
    abandon_after: Option<Duration>,
}

/// A job as it stood when it was asked about, and the way to hear of its outcome.
pub(crate) struct Ticket {
    pub stored: Stored,
    outcome: Option<watch::Receiver<Option<Arc<Outcome>>>>,
}

impl Ticket {
    /// Waits until the entry is an outcome. It is safe to cancel.
    pub async fn finished(&mut self) {
        if let Some(receiver) = &mut self.outcome
            && let Ok(Some(outcome)) = receiver.wait_for(Option::is_some).await.as_deref()
        {
            self.stored.entry = Entry::Finished(Arc::clone(outcome));
        }
    }
}

impl Waiters {
    pub fn ticket(&self, stored: Stored, abandon_after: Option<Duration>) -> Ticket {
        let subscribe = || {
            let (mut all, last_asked) = (self.0.lock(), Instant::now());
            let new = || Interest { outcome: watch::Sender::default(), last_asked, abandon_after: None };
            let interest = all.entry(stored.key).or_insert_with(new);
            (interest.last_asked, interest.abandon_after) = (last_asked, abandon_after.or(interest.abandon_after));
            interest.outcome.subscribe()
        };
        Ticket { outcome: stored.entry.is_pending().then(subscribe), stored }
    }

    pub fn announce(&self, key: Key, outcome: &Arc<Outcome>) {
        if let Some(interest) = self.0.lock().remove(&key) {
            interest.outcome.send_replace(Some(Arc::clone(outcome)));
        }
    }

    /// The jobs that nobody has waited on or asked about for as long as they allow. Each is given once.
    pub fn take_abandoned(&self) -> Vec<Key> {
        let is_abandoned = |interest: &mut Interest| {
            if interest.outcome.receiver_count() > 0 {
                interest.last_asked = Instant::now();
                return false;
            }
            interest.abandon_after.take_if(|after| interest.last_asked.elapsed() >= *after).is_some()
        };
        self.0.lock().iter_mut().filter_map(|(&key, interest)| is_abandoned(interest).then_some(key)).collect()
    }
}
