//! Telling the user why nothing is happening, and giving up on a broker that stays away.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use floodq_queue::{ConnectionState, Publisher, QueueWatch};
use tokio::sync::watch;
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::error::Error;
use crate::event::{Event, Notice};

const TICK: Duration = Duration::from_millis(250);
/// A trouble that comes and goes is not reported again sooner than this.
const REPEAT: Duration = Duration::from_secs(30);
/// How often the broker is asked for its alarms while no outcome comes.
const ALARM_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub(crate) struct TroubleWatch {
    pub queues: QueueWatch,
    pub publisher: Publisher,
    /// The connections that the command needs.
    pub links: Vec<watch::Receiver<ConnectionState>>,
    timeout: Duration,
    ticks: Interval,
    last_check: Instant,
    /// When the broker last took a message or had no trouble, and how many it had taken by then.
    last_progress: Instant,
    confirms: u64,
    /// When an outcome last came, or may have come unseen.
    last_outcome: Instant,
    last_probe: Instant,
    last_reported: Option<(ConnectionState, Instant)>,
    has_workers: bool,
}

impl TroubleWatch {
    pub fn new(queues: QueueWatch, publisher: Publisher, timeout: Duration) -> Self {
        let now = Instant::now();
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            links: vec![publisher.link()],
            queues,
            publisher,
            timeout,
            ticks,
            last_check: now,
            last_progress: now,
            confirms: 0,
            last_outcome: now,
            last_probe: now,
            last_reported: None,
            has_workers: true,
        }
    }

    /// Waits until it is time for [`Self::check`]. It is safe to cancel.
    pub async fn tick(&mut self) {
        self.ticks.tick().await;
    }

    pub fn note_outcome(&mut self) {
        self.last_outcome = Instant::now();
    }

    /// Whether the log has been read for this long, and had no outcome.
    pub fn is_quiet(&self, time: Duration) -> bool {
        self.last_outcome.elapsed() >= time
    }

    /// Reports if the last worker has gone.
    pub fn check_workers(&mut self, events: &mut VecDeque<Event>) {
        let Some(depths) = self.queues.depths().filter(|depths| !depths.is_in_doubt) else { return };
        if std::mem::replace(&mut self.has_workers, depths.workers > 0) && !self.has_workers {
            events.push_back(Event::Notice(Notice::NoWorker));
        }
    }

    /// Reports what has changed. Fails if the broker has been away, or has taken nothing, for too long.
    pub fn check(&mut self, events: &mut VecDeque<Event>) -> Result<(), Error> {
        let now = Instant::now();
        self.check_workers(events);
        let trouble = self.links.iter().map(|link| link.borrow().clone()).find(|link| !link.is_up());
        // A caller that was away has not been reading the log.
        if now - std::mem::replace(&mut self.last_check, now) > 4 * TICK || trouble.is_some() {
            self.note_outcome();
        }
        let confirms = self.publisher.confirms();
        // An alarm is the broker's own way to slow a sender, and may rightly last as long as the backlog.
        let is_excused = matches!(trouble, None | Some(ConnectionState::Blocked(_)))
            || trouble == Some(ConnectionState::connecting());
        if std::mem::replace(&mut self.confirms, confirms) < confirms || is_excused {
            self.last_progress = now;
        }
        let Some(trouble) = trouble else {
            if self.last_reported.take_if(|(reported, _)| *reported != ConnectionState::Refusing).is_some() {
                events.push_back(Event::Notice(Notice::BrokerBack));
            }
            if now - self.last_probe.max(self.last_outcome) >= ALARM_INTERVAL {
                self.last_probe = now;
                // The answer shows in the publisher's link.
                tokio::spawn(self.publisher.alarm());
            }
            return Ok(());
        };
        let is_repeat = |(reported, when): &(ConnectionState, Instant)| *reported == trouble && when.elapsed() < REPEAT;
        if trouble != ConnectionState::connecting() && !self.last_reported.as_ref().is_some_and(is_repeat) {
            events.push_back(Event::Notice(Notice::Waiting(trouble.to_string())));
            self.last_reported = Some((trouble.clone(), now));
        }
        if now - self.last_progress > self.timeout {
            return Err(floodq_queue::Error::TimedOut { after: self.timeout, reason: trouble.to_string() }.into());
        }
        Ok(())
    }
}
