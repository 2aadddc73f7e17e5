//! Counting the queues again and again, to tell when jobs have been lost to a purge or a deleted queue.

use std::time::{Duration, Instant, SystemTime};

use tokio::sync::watch;
use tokio::time::sleep;

use crate::broker::{Broker, Session};
use crate::depths::Depths;
use crate::error::Error;

const INTERVAL: Duration = Duration::from_secs(1);
/// A count costs the broker as much as a few packs, and tells little while workers are busy with a backlog.
const BACKLOG_INTERVAL: Duration = Duration::from_secs(5);
/// How long the queues must be empty and the workers idle. One count could fall between a queue and a worker.
const IDLE_TIME: Duration = Duration::from_secs(3);
/// What a worker may need for a job beyond its time limit.
const MARGIN: Duration = Duration::from_secs(10);
/// The time of a job that names no limit: the most that a worker gives by default.
const UNKNOWN_LIMIT: Duration = Duration::from_secs(600);

/// Watches the queues in the background. It declares them again if one is deleted.
#[derive(Clone, Debug)]
pub struct QueueWatch(watch::Receiver<Option<Count>>);

#[derive(Clone, Copy, Debug)]
struct Count {
    depths: Depths,
    at: Instant,
    /// How long every count has found the queues empty.
    empty_for: Option<Duration>,
    /// How long every count has found the workers idle too.
    idle_for: Option<Duration>,
}

impl Count {
    fn new(depths: Depths, at: Instant, previous: Option<Self>) -> Self {
        let streak = |holds: bool, so_far: fn(Self) -> Option<Duration>| {
            holds
                .then(|| previous.and_then(|previous| Some(so_far(previous)? + (at - previous.at))).unwrap_or_default())
        };
        let empty_for = streak(depths.is_empty(), |count| count.empty_for);
        let idle_for = streak(depths.is_idle(), |count| count.idle_for);
        Self { depths, at, empty_for, idle_for }
    }

    /// The age from which a job can be neither in a queue nor with a worker.
    fn lost_age(&self, time_limit: Option<Duration>) -> Option<Duration> {
        let longest_solve = time_limit.unwrap_or(UNKNOWN_LIMIT).saturating_add(MARGIN);
        let if_idle = (self.idle_for >= Some(IDLE_TIME)).then_some(IDLE_TIME);
        if_idle.or((self.empty_for >= Some(longest_solve)).then_some(longest_solve))
    }
}

impl QueueWatch {
    /// Starts watching over a connection of its own. It must be called within a tokio runtime.
    pub fn start(broker: &Broker) -> Self {
        let (sender, counts) = watch::channel(None);
        tokio::spawn(keep_counting(broker.clone(), None, sender));
        Self(counts)
    }

    /// Counts once over `session`, and goes on in the background.
    pub async fn over(broker: &Broker, session: Session) -> Result<Self, Error> {
        let depths = session.depths().await?;
        let (sender, counts) = watch::channel(Some(Count::new(depths, Instant::now(), None)));
        tokio::spawn(keep_counting(broker.clone(), Some(session), sender));
        Ok(Self(counts))
    }

    /// The queues as last counted, if the broker is answering.
    pub fn depths(&self) -> Option<Depths> {
        self.0.borrow().map(|count| count.depths)
    }

    /// A job with this time limit that the broker confirmed before the returned moment has been answered or is lost.
    pub fn lost_before(&self, time_limit: Option<Duration>) -> Option<SystemTime> {
        let count = (*self.0.borrow())?;
        SystemTime::now().checked_sub(count.at.elapsed() + count.lost_age(time_limit)?)
    }
}

async fn keep_counting(broker: Broker, mut session: Option<Session>, counts: watch::Sender<Option<Count>>) {
    loop {
        if session.is_none() {
            session = broker.connect().await.ok();
        }
        let has_backlog = counts.borrow().is_some_and(|it| it.depths.waiting() > 0 && it.depths.has_busy_worker);
        tokio::select! {
            () = sleep(if has_backlog { BACKLOG_INTERVAL } else { INTERVAL }) => {}
            () = counts.closed() => break,
        }
        let Some(open) = &session else { continue };
        let (at, previous) = (Instant::now(), *counts.borrow());
        let depths = open.depths().await.ok();
        counts.send_replace(depths.map(|depths| Count::new(depths, at, previous)));
        if depths.is_none() {
            broker.forget_declaration();
            session = None;
        }
    }
    if let Some(session) = session {
        session.close().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lost age in seconds of a job with a limit of 5 s, after these counts, one a second.
    fn lost_age(runs: &[(usize, Depths)]) -> Option<u64> {
        let (start, counts) = (Instant::now(), runs.iter().flat_map(|&(times, depths)| vec![depths; times]));
        let last =
            counts.zip(0..).fold(None, |last, (depths, at)| Some(Count::new(depths, start + INTERVAL * at, last)));
        last?.lost_age(Some(Duration::from_secs(5))).map(|age| age.as_secs())
    }

    #[test]
    fn a_job_is_not_lost_while_a_queue_or_a_worker_may_have_it() {
        let idle = Depths { workers: 2, ..Depths::default() };
        let (busy, unsure) = (Depths { has_busy_worker: true, ..idle }, Depths { is_in_doubt: true, ..idle });
        assert_eq!([lost_age(&[(3, idle)]), lost_age(&[(4, idle)])], [None, Some(3)]);
        assert_eq!([lost_age(&[(15, busy)]), lost_age(&[(16, busy)])], [None, Some(15)]);
        assert_eq!(lost_age(&[(99, unsure)]), None);
        assert_eq!(lost_age(&[(99, idle), (1, Depths { remainders: 1, ..idle }), (3, idle)]), None);
    }
}
