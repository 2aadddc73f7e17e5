//! A batch under way: its jobs go out, and its outcomes are returned once each, in input order.

use std::collections::VecDeque;
use std::fmt;

use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Job, Outcome};
use tokio::time::{Interval, MissedTickBehavior, interval};

use super::batch::Batch;
use super::event::{Event, Notice};
use super::feed::{Feed, Input};
use super::handle::publish_promptly;
use super::lost_jobs::LostJobs;
use super::outbox::Outbox;
use super::reorder::ReorderBuffer;
use super::submit_options::SubmitOptions;
use super::trouble::{TICK, TroubleWatch};
use crate::digest::Digest;
use crate::error::Error;
use crate::headers::Headers;
use crate::ledger::Stage;
use crate::log::{LogMessage, OutcomeLog};
use crate::log_line::decode;
use crate::message::Message;
use crate::publisher::Publisher;
use crate::queue_watch::QueueWatch;

/// A batch that is being sent. Dropping it leaves the jobs that were confirmed in the queue.
pub struct Submission {
    options: SubmitOptions,
    batch: Batch,
    feed: Feed,
    outbox: Outbox,
    /// There is none unless the outcomes are waited for.
    log: Option<OutcomeLog>,
    buffer: ReorderBuffer,
    lost: LostJobs,
    watch: TroubleWatch,
    ticks: Interval,
    events: VecDeque<Event>,
    failure: Option<Error>,
    /// The boards that an earlier run sent. They are presumably still queued, so they are not sent again.
    sent_earlier: u64,
    is_single: bool,
    read: u64,
    done: u64,
    sent_jobs: u64,
}

impl Submission {
    pub(super) async fn start(
        options: SubmitOptions,
        batch: Batch,
        feed: Feed,
        publisher: Publisher,
        queues: QueueWatch,
        mut log: OutcomeLog,
    ) -> Result<Self, Error> {
        let links = [publisher.link()].into_iter().chain(log.links().into_iter().filter(|_| options.wait)).collect();
        // A run that does not wait could never notice that a job that it held back was lost.
        let sent_earlier = if options.wait { batch.record.sent } else { 0 };
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut submission = Self {
            outbox: Outbox::new(publisher, batch.record.asked_at, options.pack),
            watch: TroubleWatch::new(queues, links, options.broker_timeout),
            buffer: ReorderBuffer::new()?,
            lost: LostJobs::new(sent_earlier),
            is_single: feed.is_single(),
            events: VecDeque::new(),
            log: None,
            failure: None,
            read: 0,
            done: 0,
            sent_jobs: 0,
            options,
            batch,
            feed,
            ticks,
            sent_earlier,
        };
        while let Some(message) = log.next_kept().await? {
            submission.receive(&message)?;
        }
        if submission.options.wait {
            submission.log = Some(log);
        } else {
            log.close().await;
        }
        // A reader that follows the batch must see its record before any of its outcomes.
        submission.save_record();
        submission.watch.check_workers(&mut submission.events);
        Ok(submission)
    }

    /// The batch's name.
    pub fn batch(&self) -> &str {
        &self.batch.record.batch
    }

    /// Whether the batch existed before.
    pub fn is_resumed(&self) -> bool {
        self.batch.existed_before()
    }

    /// Whether the input is known to hold one board at most.
    #[doc(hidden)]
    pub fn is_single(&self) -> bool {
        self.is_single
    }

    /// The boards drawn from the input so far.
    pub fn boards_read(&self) -> u64 {
        self.read
    }

    /// Those of them that were sent to the workers, since they were readable and had no answer yet.
    pub fn jobs_sent(&self) -> u64 {
        self.sent_jobs
    }

    /// The boards that are answered, even if not yet returned. Without `wait`, those that the broker has confirmed.
    pub fn boards_done(&self) -> u64 {
        self.done.min(self.read)
    }

    /// Does the work until there is something to report. It is safe to cancel.
    ///
    /// Returns `None` once every job is confirmed and, with `wait`, every outcome has been returned.
    pub async fn next(&mut self) -> Result<Option<Event>, Error> {
        if self.failure.is_none() {
            match self.advance().await {
                Ok(event) => return Ok(event),
                Err(cause) => {
                    let (batch, accepted) = (self.batch.record.batch.clone(), self.outbox.first_unconfirmed());
                    self.failure = Some(Error::Incomplete { batch, accepted, cause: Box::new(cause) });
                }
            }
        }
        self.failure.clone().map_or(Ok(None), Err)
    }

    async fn advance(&mut self) -> Result<Option<Event>, Error> {
        loop {
            if let Some(event) = self.events.pop_front() {
                return Ok(Some(event));
            } else if let Some(json) = self.buffer.pop()? {
                return Ok(Some(Event::Outcome(Box::new(decode(&json)))));
            }
            if self.send_what_fits()? {
                continue;
            } else if self.is_complete() {
                return Ok(None);
            }
            let wants_boards = self.feed.peek().is_none() && !self.feed.is_finished();
            tokio::select! {
                _ = self.ticks.tick() => self.tick()?,
                result = self.feed.receive(), if wants_boards => result?,
                boards = self.outbox.next_confirm() => self.note_confirm(boards?),
                Some(message) = async { Some(self.log.as_mut()?.next().await) } => self.receive(&message)?,
            }
        }
    }

    fn is_complete(&self) -> bool {
        let is_shown = !self.options.wait || self.buffer.shown() == self.read;
        self.feed.is_finished() && self.outbox.first_unconfirmed().is_none() && is_shown
    }

    /// Notes that a complete batch is over, so that the same input starts another, and closes the connections.
    pub async fn finish(mut self) {
        let stage = if self.options.wait { Stage::Shown } else { Stage::Left };
        if self.failure.is_none()
            && self.is_complete()
            && let Some(note) = self.progress_note(stage)
        {
            // Every job is confirmed by now, so a failure here loses nothing.
            let _ = publish_promptly(&self.outbox.publisher, note).await;
        }
        if let Some(log) = self.log {
            log.close().await;
        }
        self.outbox.publisher.close().await;
    }

    /// Sends lost jobs and then new boards while the window has room. Says whether it took any new ones.
    fn send_what_fits(&mut self) -> Result<bool, Error> {
        while self.outbox.has_room()
            && let Some(place) = self.lost.to_resend.next()
        {
            if let Some(body) = self.buffer.unanswered_job(place)? {
                self.send_job(place, &body);
            }
        }
        let read_ahead = self.options.read_ahead.filter(|_| self.options.wait);
        let (before, end) =
            (self.read, read_ahead.map_or(u64::MAX, |most| self.buffer.shown().saturating_add(most.max(1))));
        while self.outbox.has_room()
            && self.read < end
            && let Some(input) = self.feed.pop()
        {
            self.take(input)?;
        }
        if self.feed.is_finished() || self.read == end {
            self.outbox.flush();
        }
        if self.outbox.needs_new_worker && !std::mem::replace(&mut self.watch.needs_new_worker, true) {
            self.watch.check_workers(&mut self.events);
        }
        Ok(self.read > before || !self.events.is_empty())
    }

    /// Sends the next board of the input, unless it is answered or already queued.
    fn take(&mut self, input: Input) -> Result<(), Error> {
        let place = self.read;
        self.read += 1;
        let mut job = match input {
            Ok(job) => job,
            Err(mut refusal) => {
                (refusal.batch, refusal.index) = (Some(self.batch.record.batch.clone()), Some(place));
                return self.refuse(place, refusal);
            }
        };
        self.batch.add(&mut job, place)?;
        let body = Message::encode(&job);
        if body.len() > MAX_JOB_BYTES
            && let Err(refusal) = Job::from_json(&body)
        {
            return self.refuse(place, refusal);
        }
        let digest = Digest::of(&body);
        let answer = self.batch.earlier_answer(&job, digest)?;
        self.done += u64::from(answer.is_some());
        if answer.is_none() {
            self.lost.note_job(&job);
            self.outbox.needs_new_worker |= self.options.pack || !job.board.first_release_can_solve();
            self.sent_jobs += 1;
            if place >= self.sent_earlier {
                self.send_job(place, &body);
            }
        }
        match answer {
            _ if !self.options.wait => Ok(()),
            Some(outcome) => self.buffer.push(digest, job.index, true, &Message::encode(&outcome)),
            None => self.buffer.push(digest, job.index, false, &body),
        }
    }

    fn send_job(&mut self, place: u64, body: &[u8]) {
        self.outbox.send_job(place, body, self.options.priority.unwrap_or(self.feed.lane(place)));
    }

    /// Publishes the outcome of a board that no worker need see, so that the batch has one for every place.
    fn refuse(&mut self, place: u64, refusal: Box<Outcome>) -> Result<(), Error> {
        let body = Message::encode(&refusal);
        let digest = Digest::of(&body);
        let is_published = self.batch.has_refusal(&refusal, digest)?;
        if !is_published {
            let headers = Headers { digest: Some(digest), ..self.outbox.headers() };
            self.outbox.send(place, Message::outcome(&refusal, &headers));
        }
        self.done += u64::from(is_published || self.options.wait);
        if self.options.wait {
            return self.buffer.push(digest, refusal.index, true, &body);
        }
        self.events.push_back(Event::Outcome(refusal));
        Ok(())
    }

    fn note_confirm(&mut self, boards: u64) {
        self.watch.note_progress();
        if !self.options.wait {
            self.done += boards;
        } else if self.feed.is_finished() && self.outbox.first_unconfirmed().is_none() {
            self.save_record();
        }
    }

    /// Takes the outcomes of our batch from a message of the results logs.
    fn receive(&mut self, message: &LogMessage) -> Result<(), Error> {
        for line in message.lines().flatten() {
            if line.address.batch.as_deref() != Some(self.batch()) {
                continue;
            }
            self.lost.postpone();
            let digest = line.digest.filter(|_| !self.batch.is_stale(&line));
            match digest.map(|digest| self.buffer.answer(digest, line.address.index, line.json)).transpose()? {
                Some(Some(is_first)) => self.done += u64::from(is_first),
                _ => self.batch.remember(&line)?,
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.save_record();
        self.watch.check(&mut self.events)?;
        if self.watch.trouble().is_some() {
            self.lost.postpone();
        }
        let unshown = self.buffer.shown()..self.confirmed();
        if self.options.wait && self.lost.check(&self.watch.queues, unshown) {
            self.events.push_back(Event::Notice(Notice::Resending));
        }
        Ok(())
    }

    /// The boards, from the first on, that need no more sending.
    fn confirmed(&self) -> u64 {
        self.outbox.first_unconfirmed().unwrap_or(self.read)
    }

    fn progress_note(&mut self, stage: Stage) -> Option<Message> {
        let inputs = self.feed.is_finished().then_some(self.read);
        self.batch.note_progress(self.confirmed().max(self.sent_earlier), inputs, stage)
    }

    fn save_record(&mut self) {
        if let Some(note) = self.progress_note(Stage::Open) {
            tokio::spawn(self.outbox.publisher.publish(note));
        }
    }
}

impl fmt::Debug for Submission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Submission").field("batch", &self.batch()).field("read", &self.read).finish_non_exhaustive()
    }
}
