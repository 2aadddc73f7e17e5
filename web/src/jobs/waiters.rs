//! Who waits for which job, and which jobs nobody waits for any more.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::archive::{Found, Key};

#[derive(Default)]
pub(super) struct Waiters(Mutex<HashMap<Key, Interest>>);

/// The interest in one pending job.
struct Interest {
    /// Nothing is ever sent. Dropping it wakes those who wait.
    pending: watch::Sender<()>,
    last_asked: Instant,
    /// How long the job may go with nobody asking for it.
    abandon_after: Option<Duration>,
}

/// The way to hear that a job has its outcome. The job itself stays in the archive, so waiting takes little memory.
pub(crate) struct Ticket {
    pub key: Key,
    pending: Option<watch::Receiver<()>>,
}

impl Ticket {
    pub fn is_pending(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.has_changed().is_ok())
    }

    /// Waits until the job has its outcome. It is safe to cancel.
    pub async fn finished(&mut self) {
        if let Some(pending) = &mut self.pending {
            drop(pending.changed().await);
        }
    }
}

impl Waiters {
    pub fn ticket(&self, job: Found, abandon_after: Option<Duration>) -> Ticket {
        let subscribe = || {
            let (mut all, last_asked) = (self.0.lock(), Instant::now());
            let new = || Interest { pending: watch::Sender::default(), last_asked, abandon_after: None };
            let interest = all.entry(job.key).or_insert_with(new);
            interest.last_asked = last_asked;
            interest.abandon_after = abandon_after.or(interest.abandon_after);
            interest.pending.subscribe()
        };
        Ticket { key: job.key, pending: job.is_pending().then(subscribe) }
    }

    pub fn announce(&self, key: Key) {
        self.0.lock().remove(&key);
    }

    /// The jobs that nobody has waited on or asked about for as long as they allow. Each is given once.
    pub fn take_abandoned(&self) -> Vec<Key> {
        let is_abandoned = |interest: &mut Interest| {
            if interest.pending.receiver_count() > 0 {
                interest.last_asked = Instant::now();
                return false;
            }
            interest.abandon_after.take_if(|after| interest.last_asked.elapsed() >= *after).is_some()
        };
        self.0.lock().iter_mut().filter_map(|(&key, interest)| is_abandoned(interest).then_some(key)).collect()
    }
}
