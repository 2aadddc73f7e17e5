//! Taking jobs and packs from their queues, no faster than the threads can start them.
//!
//! While boards are quick, or a queue is empty, the worker subscribes to it and the broker pushes work ahead. Work that
//! then waits too long for a thread shows that the worker is busy with slow boards. It then unsubscribes, hands back
//! what waits, and asks for one message at a time as threads come free, from the most urgent queue first.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use floodq_queue::{Delivery, Error, JobQueue, Session, Subscription};
use tokio::time::{MissedTickBehavior, interval};

use crate::pace::Pace;
use crate::pack::SLICE;
use crate::pool::Priority;
use crate::worker::Worker;

/// How long work may wait here for a thread before it is left to another worker.
const MAX_WAIT: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
/// Unconfirmed outcomes at which the worker stops asking for jobs.
const MAX_UNSETTLED: usize = 1024;
/// Packs whose outcomes may be unconfirmed besides one for each thread. Each can hold megabytes.
const MAX_UNSETTLED_PACKS: usize = 16;

pub struct Intake<'a> {
    worker: &'a Arc<Worker>,
    session: &'a Session,
    /// The more urgent first.
    queues: [(JobQueue, Option<Subscription>); JobQueue::REGULAR.len()],
}

impl<'a> Intake<'a> {
    pub fn new(worker: &'a Arc<Worker>, session: &'a Session) -> Self {
        Self { worker, session, queues: JobQueue::REGULAR.map(|queue| (queue, None)) }
    }

    /// Keeps the threads busy until the worker drains, and then hands back what has not started.
    pub async fn serve(mut self) -> Result<(), Error> {
        let worker = self.worker;
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                () = worker.shutdown.drain.cancelled() => break,
                _ = ticks.tick() => {
                    self.leave_if_busy().await?;
                    self.renew_quiet_subscriptions().await?;
                    self.find_work().await?;
                    worker.pool.lend_idle_threads();
                }
                delivery = poll_fn(|context| self.poll_subscriptions(context)) => self.accept(delivery?),
                () = worker.pool.thread_idle.notified() => self.find_work().await?,
            }
        }
        for priority in Priority::ALL {
            self.leave(priority).await?;
        }
        Ok(())
    }

    fn poll_subscriptions(&mut self, context: &mut Context<'_>) -> Poll<Result<Delivery, Error>> {
        let subscriptions = self.queues.iter_mut().flat_map(|(_, subscription)| subscription);
        subscriptions.map(|subscription| subscription.poll_next(context)).find(Poll::is_ready).unwrap_or(Poll::Pending)
    }

    fn accept(&self, delivery: Delivery) {
        let pool = &self.worker.pool;
        match self.worker.admit(delivery) {
            Some(work) => pool.push(work),
            None => pool.thread_idle.notify_one(),
        }
    }

    async fn leave_if_busy(&mut self) -> Result<(), Error> {
        let pool = &self.worker.pool;
        if !self.session.is_connected() {
            return Err(Error::Lost("the connection was closed"));
        }
        // A worker that is stuck would otherwise be sent the very packs that it hands back.
        let must_leave = |priority| {
            // A pack that was fetched ahead must be able to wait out the slice of the one before it.
            let longest = if pool.is_pack_next(priority) { SLICE + TICK } else { MAX_WAIT };
            pool.longest_wait(priority) > Some(longest) || (priority != Priority::Interactive && pool.is_stuck())
        };
        // Less urgent queues are left too: if they kept the threads busy, this one would never be joined again.
        for priority in Priority::ALL.into_iter().skip_while(|&priority| !must_leave(priority)) {
            for of_packs in [false, true] {
                pool.with_pace(of_packs, |pace| *pace = Pace::default());
            }
            self.leave(priority).await?;
        }
        Ok(())
    }

    async fn renew_quiet_subscriptions(&mut self) -> Result<(), Error> {
        for place in 0..self.queues.len() {
            let (queue, subscription) = &mut self.queues[place];
            let Some(quiet) = subscription.take_if(|held| held.is_quiet()) else { continue };
            let queue = *queue;
            let is_interactive = Priority::of(queue) == Priority::Interactive;
            let prefetch = if is_interactive { quiet.prefetch() } else { self.threads() };
            self.unsubscribe(quiet).await?;
            // Otherwise a queue is joined when a thread is free, and another's backlog might never let that happen.
            self.queues[place].1 = Some(Subscription::open(self.session, queue, prefetch).await?);
        }
        Ok(())
    }

    fn threads(&self) -> u16 {
        self.worker.sizing.threads.min(usize::from(u16::MAX / 4)) as u16
    }

    fn wants_more(&self, queue: JobQueue) -> bool {
        let most =
            if queue.holds_packs() { MAX_UNSETTLED_PACKS + 2 * self.worker.sizing.threads } else { MAX_UNSETTLED };
        self.worker.pool.needs_work() && self.worker.settling.len() < most
    }

    /// The prefetch that suits `queue`, and whether its messages are so quick that asking for each would be too slow.
    fn pace(&self, queue: JobQueue) -> (u16, bool) {
        let (pace, threads) = (self.worker.pool.with_pace(queue.holds_packs(), |pace| *pace), self.threads());
        if queue.holds_packs() {
            return (pace.pack_prefetch(threads), pace.pack_prefetch(threads) > threads);
        }
        let paced = pace.prefetch(threads.into());
        // The next interactive job must be here before the last is acked, or a bulk job would slip in between.
        let least = if Priority::of(queue) == Priority::Interactive { 2 * threads } else { 0 };
        (paced.max(least), paced >= 4 * threads)
    }

    /// Finds work for the threads that have none.
    async fn find_work(&mut self) -> Result<(), Error> {
        for place in 0..self.queues.len() {
            let queue = self.queues[place].0;
            if !self.wants_more(queue) {
                continue;
            }
            let (prefetch, is_quick) = self.pace(queue);
            if let Some(subscription) = &mut self.queues[place].1 {
                subscription.widen(prefetch).await?;
            } else if !is_quick && self.fetch(queue).await? {
                // Queues of one priority take turns.
                let peers = self.queues[place..].iter().take_while(|(it, _)| Priority::of(*it) == Priority::of(queue));
                let end = place + peers.count();
                self.queues[place..end].rotate_left(1);
                break;
            } else {
                self.queues[place].1 = Some(Subscription::open(self.session, queue, prefetch).await?);
            }
        }
        Ok(())
    }

    /// Takes messages one by one while threads want them, and says whether the queue may hold more.
    async fn fetch(&self, queue: JobQueue) -> Result<bool, Error> {
        for _ in 0..self.threads() {
            let Some(delivery) = Subscription::get(self.session, queue).await? else {
                self.worker.note_empty(queue);
                return Ok(false);
            };
            self.accept(delivery);
            if !self.wants_more(queue) {
                break;
            }
        }
        Ok(true)
    }

    async fn unsubscribe(&self, mut subscription: Subscription) -> Result<(), Error> {
        subscription.cancel().await?.into_iter().for_each(|delivery| self.accept(delivery));
        Ok(())
    }

    /// Ends the subscriptions of this priority, and hands back its work that has not started.
    async fn leave(&mut self, priority: Priority) -> Result<(), Error> {
        for place in 0..self.queues.len() {
            let (queue, subscription) = &mut self.queues[place];
            if let Some(subscription) = subscription.take_if(|_| Priority::of(*queue) == priority) {
                self.unsubscribe(subscription).await?;
            }
        }
        self.worker.pool.clear(priority).into_iter().for_each(|work| self.worker.give_back(work));
        Ok(())
    }
}
