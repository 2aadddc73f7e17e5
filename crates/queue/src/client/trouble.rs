//! Telling the user why nothing is happening, and giving up on a broker that stays away.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::event::{Event, Notice};
use crate::broker::ConnectionState;
use crate::error::Error;
use crate::queue_watch::QueueWatch;

/// How often to call [`TroubleWatch::check`].
pub(super) const TICK: Duration = Duration::from_millis(250);
/// A trouble that comes and goes is not reported again sooner than this.
const REPEAT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(super) struct TroubleWatch {
    pub queues: QueueWatch,
    /// Whether our own jobs need a worker newer than the first release.
    pub needs_new_worker: bool,
    links: Vec<watch::Receiver<ConnectionState>>,
    patience: Duration,
    /// When the broker last did anything for us, or had no trouble.
    last_progress: Instant,
    last_reported: Option<(ConnectionState, Instant)>,
    worker_notice: Option<Notice>,
}

impl TroubleWatch {
    pub fn new(queues: QueueWatch, links: Vec<watch::Receiver<ConnectionState>>, patience: Duration) -> Self {
        let last_progress = Instant::now();
        Self {
            queues,
            needs_new_worker: false,
            links,
            patience,
            last_progress,
            last_reported: None,
            worker_notice: None,
        }
    }

    /// The broker has taken a message, so a full queue is moving.
    pub fn note_progress(&mut self) {
        self.last_progress = Instant::now();
    }

    /// The state of the first connection that is not up.
    pub fn trouble(&self) -> Option<ConnectionState> {
        self.links.iter().map(|link| link.borrow().clone()).find(|link| !link.is_up())
    }

    /// Reports if the workers that are needed have gone missing.
    pub fn check_workers(&mut self, events: &mut VecDeque<Event>) {
        let Some(depths) = self.queues.depths() else { return };
        let notice = match (depths.workers, depths.new_workers) {
            (0, 0) => Some(Notice::NoWorker),
            (_, 0) if self.needs_new_worker => Some(Notice::NoNewWorker),
            _ => None,
        };
        if notice != self.worker_notice {
            events.extend(notice.clone().map(Event::Notice));
            self.worker_notice = notice;
        }
    }

    /// Reports what has changed. Fails if the broker has been away, or has taken nothing, for too long.
    pub fn check(&mut self, events: &mut VecDeque<Event>) -> Result<(), Error> {
        self.check_workers(events);
        let Some(trouble) = self.trouble() else {
            self.note_progress();
            if self.last_reported.take_if(|(reported, _)| *reported != ConnectionState::Refusing).is_some() {
                events.push_back(Event::Notice(Notice::BrokerBack));
            }
            return Ok(());
        };
        let is_repeat = |(reported, when): &(ConnectionState, Instant)| *reported == trouble && when.elapsed() < REPEAT;
        if trouble != ConnectionState::connecting() && !self.last_reported.as_ref().is_some_and(is_repeat) {
            events.push_back(Event::Notice(Notice::Waiting(trouble.to_string())));
            self.last_reported = Some((trouble.clone(), Instant::now()));
        }
        // An alarm is the broker's own way to slow a sender, and may rightly last as long as the backlog.
        if matches!(trouble, ConnectionState::Blocked(_)) {
            self.note_progress();
        } else if self.last_progress.elapsed() > self.patience {
            return Err(Error::TimedOut { after: self.patience, reason: trouble.to_string() });
        }
        Ok(())
    }
}
