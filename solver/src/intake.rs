//! Taking jobs from the two lanes, no faster than the threads can start them.
//!
//! While boards are quick, or a lane is empty, the worker subscribes to the lane and the broker pushes jobs ahead. A
//! job that then waits too long for a thread shows that the worker is busy with slow boards: it leaves the lane, hands
//! back what waits, and asks for one job at a time as threads come free, from the interactive lane first.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use floodq_queue::{Error, Lane, Session};
use lapin::Channel;
use lapin::message::Delivery;
use lapin::options::BasicGetOptions;
use tokio::time::{MissedTickBehavior, interval};

use crate::pace::Pace;
use crate::subscription::Subscription;
use crate::task::{Origin, Verdict};
use crate::worker::Worker;

/// How long a job may wait here for a thread before it is left to another worker.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
/// Unconfirmed outcomes at which the worker stops asking for jobs.
const MOST_UNSETTLED: usize = 1024;

pub struct Intake<'a> {
    worker: &'a Arc<Worker>,
    session: &'a Session,
    subscriptions: [Option<Subscription>; Lane::ALL.len()],
}

impl<'a> Intake<'a> {
    pub fn new(worker: &'a Arc<Worker>, session: &'a Session) -> Self {
        Self { worker, session, subscriptions: Default::default() }
    }

    /// Keeps the threads fed until the worker drains, and then hands back what has not started.
    pub async fn serve(mut self) -> Result<(), Error> {
        let worker = self.worker;
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                () = worker.shutdown.drain.cancelled() => break,
                _ = ticks.tick() => {
                    self.look_for_trouble().await?;
                    self.feed().await?;
                }
                (lane, delivery, channel) = poll_fn(|context| self.poll_lanes(context)) => {
                    self.accept(lane, delivery?, &channel);
                }
                () = worker.pool.hunger.notified() => self.feed().await?,
            }
        }
        for lane in Lane::ALL {
            self.leave(lane).await?;
        }
        Ok(())
    }

    fn poll_lanes(&mut self, context: &mut Context<'_>) -> Poll<(Lane, Result<Delivery, Error>, Channel)> {
        for (lane, subscription) in Lane::ALL.into_iter().zip(&mut self.subscriptions) {
            if let Some(subscription) = subscription
                && let Poll::Ready(delivery) = subscription.poll_next(context)
            {
                return Poll::Ready((lane, delivery, subscription.channel.clone()));
            }
        }
        Poll::Pending
    }

    fn accept(&self, lane: Lane, delivery: Delivery, channel: &Channel) {
        let pool = &self.worker.pool;
        match self.worker.admit(delivery, Origin::Lane(lane), channel) {
            Some(task) => pool.push(lane, task),
            // A withdrawn batch should pass as fast as the quickest boards.
            None => {
                pool.with_pace(|pace| pace.record(Duration::ZERO));
                pool.hunger.notify_one();
            }
        }
    }

    async fn look_for_trouble(&mut self) -> Result<(), Error> {
        let pool = &self.worker.pool;
        if !self.session.connection.status().connected() {
            return Err(Error::Lost("the connection was closed"));
        }
        // Later lanes are left too: if they kept the threads fed, this one would never be joined again.
        for lane in Lane::ALL.into_iter().skip_while(|&lane| pool.longest_wait(lane) <= LONGEST_WAIT) {
            pool.with_pace(|pace| *pace = Pace::default());
            self.leave(lane).await?;
        }
        self.renew_quiet_subscriptions().await
    }

    async fn renew_quiet_subscriptions(&mut self) -> Result<(), Error> {
        for lane in Lane::ALL {
            let Some(quiet) = self.subscriptions[lane as usize].take_if(|held| held.is_quiet()) else { continue };
            let prefetch = quiet.prefetch;
            self.end(lane, quiet).await?;
            // A lane is joined when a thread is free, and a bulk backlog might never let that happen.
            if lane == Lane::Interactive {
                self.subscriptions[lane as usize] =
                    Some(Subscription::open(self.session, lane.queue(), prefetch).await?);
            }
        }
        Ok(())
    }

    /// Finds work for the threads that have none.
    async fn feed(&mut self) -> Result<(), Error> {
        let worker = self.worker;
        let threads = worker.sizing.threads;
        let wants_more = || worker.pool.is_hungry() && worker.settling.len() < MOST_UNSETTLED;
        for lane in Lane::ALL {
            let paced = worker.pool.with_pace(|pace| pace.prefetch(threads));
            // The next interactive job must be here before the last is acked, or a bulk job would slip in between.
            let prefetch = if lane == Lane::Interactive { paced.max(2 * threads as u16) } else { paced };
            let is_quick = usize::from(paced) >= 4 * threads;
            if !wants_more() {
                break;
            } else if let Some(subscription) = &mut self.subscriptions[lane as usize] {
                subscription.widen(prefetch).await?;
            } else if !is_quick && self.fetch_while(lane, wants_more).await? {
                break;
            } else {
                self.subscriptions[lane as usize] =
                    Some(Subscription::open(self.session, lane.queue(), prefetch).await?);
            }
        }
        Ok(())
    }

    /// Takes jobs one by one, and says whether the lane may hold more.
    async fn fetch_while(&self, lane: Lane, wants_more: impl Fn() -> bool) -> Result<bool, Error> {
        let channel = &self.session.channel;
        for _ in 0..self.worker.sizing.threads {
            match Session::answered(channel.basic_get(lane.queue().into(), BasicGetOptions::default())).await? {
                Some(message) => self.accept(lane, message.delivery, channel),
                None => return Ok(false),
            }
            if !wants_more() {
                break;
            }
        }
        Ok(true)
    }

    async fn end(&self, lane: Lane, mut subscription: Subscription) -> Result<(), Error> {
        for delivery in subscription.cancel().await? {
            self.accept(lane, delivery, &subscription.channel);
        }
        Ok(())
    }

    /// Ends the lane's subscription, and hands back its jobs that have not started.
    async fn leave(&mut self, lane: Lane) -> Result<(), Error> {
        if let Some(subscription) = self.subscriptions[lane as usize].take() {
            self.end(lane, subscription).await?;
        }
        self.worker.pool.clear(lane).into_iter().for_each(|task| self.worker.settle(task, Verdict::Unfinished));
        Ok(())
    }
}
