//! A submission under way: its jobs go out, and their outcomes are returned once each, in input order.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Job, Outcome};
use floodq_queue::{Answer, Digest, Lane, LogMessage, Message, OutcomeLog, Publisher};
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::client::Client;
use crate::error::Error;
use crate::event::{Event, Notice};
use crate::feed::{Boards, Input};
use crate::key_set::{KeySet, key_of};
use crate::members::{Members, is_answered};
use crate::record::{Record, Stage};
use crate::scan::RecordedJob;
use crate::sender::{Chunk, Sender};
use crate::store::Row;
use crate::submit_options::SubmitOptions;
use crate::trouble::TroubleWatch;

/// How long a pack that is not full waits for more of the input.
const PACK_WAIT: Duration = Duration::from_millis(200);
/// Nothing counts as lost while outcomes come: the rest may be in the log, still unread.
const QUIET: Duration = Duration::from_secs(3);

/// Boards that are being sent to a batch. Dropping it leaves the jobs that were confirmed in the queue.
pub struct Submission {
    client: Client,
    options: SubmitOptions,
    /// Its record as it began.
    record: Record,
    boards: Boards,
    members: Members,
    publisher: Publisher,
    /// The chunk that is being filled.
    chunk: Chunk,
    /// The sender is here while it is idle, and in `sending` while it sends a chunk.
    sender: Option<Sender>,
    sending: JoinSet<(Sender, Result<Vec<Outcome>, floodq_queue::Error>)>,
    has_sent_last_chunk: bool,
    /// There is none unless the outcomes are waited for.
    log: Option<OutcomeLog>,
    watch: TroubleWatch,
    events: VecDeque<Event>,
    failure: Option<Error>,
    /// The rows whose outcomes have not been returned, in input order.
    unshown: VecDeque<Range<Row>>,
    /// Those of them that have no outcome yet.
    awaited: KeySet,
    /// The rows that were awaited at a moment when the broker had confirmed them all.
    confirmed: Option<(SystemTime, KeySet)>,
    to_resend: KeySet,
    /// The longest time limit of any job, or `None` once a job has named none.
    time_limit: Option<Duration>,
    counts: Progress,
}

/// In boards, from the first on.
#[derive(Debug, Default)]
struct Progress {
    read: u64,
    /// Those that were read before the last chunk went to the sender, and before the last that was confirmed.
    sending: u64,
    confirmed: u64,
    /// Those that a worker must solve.
    jobs: u64,
    done: u64,
    shown: u64,
}

impl Submission {
    pub(crate) fn new(
        client: Client,
        options: SubmitOptions,
        record: Record,
        boards: Boards,
        members: Members,
        log: Option<OutcomeLog>,
        watch: TroubleWatch,
    ) -> Self {
        let publisher = watch.publisher.clone();
        Self {
            sender: Some(Sender::new(publisher.clone(), record.clone())),
            sending: JoinSet::new(),
            has_sent_last_chunk: false,
            chunk: Chunk::default(),
            events: VecDeque::new(),
            failure: None,
            unshown: VecDeque::new(),
            awaited: KeySet::default(),
            confirmed: None,
            to_resend: KeySet::default(),
            time_limit: Some(Duration::ZERO),
            counts: Progress::default(),
            client,
            options,
            record,
            boards,
            members,
            publisher,
            log,
            watch,
        }
        .with_first_notices()
    }

    fn with_first_notices(mut self) -> Self {
        self.watch.check_workers(&mut self.events);
        self
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.events.push_back(Event::Notice(notice));
    }

    /// The batch's name.
    pub fn batch(&self) -> &str {
        &self.record.batch
    }

    /// Whether the batch existed before.
    pub fn is_resumed(&self) -> bool {
        self.members.earlier.is_some()
    }

    /// Whether the input is known to hold one board at most.
    pub fn is_single(&self) -> bool {
        self.boards.is_single
    }

    /// The boards drawn from the input so far.
    pub fn boards_read(&self) -> u64 {
        self.counts.read
    }

    /// Those of them that go to the workers, since they were readable and had no answer yet.
    pub fn jobs_sent(&self) -> u64 {
        self.counts.jobs
    }

    /// The boards that are answered, even if not yet returned. Without `wait`, those that the broker has confirmed.
    pub fn boards_done(&self) -> u64 {
        if self.options.wait { self.counts.done } else { self.counts.confirmed }
    }

    /// Does the work until there is something to report. It is safe to cancel.
    ///
    /// Returns `None` once every job is confirmed and, with `wait`, every outcome has been returned.
    pub async fn next(&mut self) -> Result<Option<Event>, Error> {
        if self.failure.is_none() {
            match self.advance().await {
                Ok(event) => return Ok(event),
                Err(cause) => {
                    let accepted = Some(self.counts.confirmed).filter(|&boards| boards < self.counts.read);
                    let batch = self.record.batch.clone();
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
            } else if let Some(row) = self.next_to_show() {
                return Ok(Some(Event::Outcome(Box::new(self.members.store.outcome(row)?))));
            } else if self.fill_chunk()? {
                continue;
            } else if self.is_complete() {
                return Ok(None);
            }
            tokio::select! {
                () = self.watch.tick() => self.tick()?,
                result = self.boards.receive() => result?,
                Some(sent) = self.sending.join_next() => {
                    let (sender, refused) = sent.map_err(|error| Error::System(error.to_string()))?;
                    self.note_sent(sender, refused?);
                }
                Some(message) = async { Some(self.log.as_mut()?.next().await) } => self.receive(&message)?,
            }
        }
    }

    fn next_to_show(&mut self) -> Option<Row> {
        let run = self.unshown.front_mut().filter(|run| !self.awaited.contains(run.start))?;
        let row = run.next();
        if run.is_empty() {
            self.unshown.pop_front();
        }
        self.counts.shown += 1;
        row
    }

    fn is_complete(&self) -> bool {
        self.has_sent_last_chunk && self.sender.is_some() && self.unshown.is_empty()
    }

    /// Notes that a complete submission is over, so that the same input starts another, and closes the connections.
    pub async fn finish(mut self) {
        if self.options.wait
            && self.is_complete()
            && let Some(mut sender) = self.sender.take()
        {
            // Every job is answered by now, so a failure here loses nothing.
            let _ = self.client.promptly(&self.publisher, sender.note(Stage::Shown)).await;
        }
        if let Some(log) = self.log {
            log.close().await;
        }
        drop((self.sender, self.watch));
        self.publisher.close().await;
    }

    /// Puts lost jobs and then new boards in the chunk, and sends it if it is due. Says whether it took a board.
    fn fill_chunk(&mut self) -> Result<bool, Error> {
        while !self.chunk.is_full()
            && let Some(row) = self.to_resend.first()
        {
            self.to_resend.remove(row);
            if let Some(job) = self.members.store.member(row)?.job().filter(|_| self.awaited.contains(row)) {
                self.send_job(&job, Message::encode(&job), false)?;
            }
        }
        let read_ahead = self.options.read_ahead.filter(|_| self.options.wait);
        let end = read_ahead.map_or(u64::MAX, |boards| self.counts.shown.saturating_add(boards.max(1)));
        let before = self.counts.read;
        // A board that is answered already takes no room in the chunk, but must not wait for all others to be read.
        while !self.chunk.is_full()
            && self.counts.read < end.min(before + crate::sender::CHUNK_JOBS as u64)
            && let Some(input) = self.boards.pop(&self.members.store)?
        {
            self.take(input)?;
        }
        let has_waited = |opened: Instant| !self.options.pack || opened.elapsed() >= PACK_WAIT;
        let cannot_grow = self.chunk.is_full() || self.counts.read == end || self.boards.is_finished();
        let is_due = self.chunk.opened.is_some_and(|opened| cannot_grow || has_waited(opened));
        if is_due || (self.boards.is_finished() && !self.has_sent_last_chunk) {
            self.send_chunk();
        }
        Ok(self.counts.read > before)
    }

    fn send_chunk(&mut self) {
        let Some(mut sender) = self.sender.take() else { return };
        let chunk = std::mem::take(&mut self.chunk);
        let lane = self.options.priority.unwrap_or(if self.boards.are_few(self.counts.read) {
            Lane::Interactive
        } else {
            Lane::Bulk
        });
        self.has_sent_last_chunk = self.boards.is_finished();
        let stage = match (self.has_sent_last_chunk, self.options.wait) {
            (false, _) => Stage::Open,
            (true, true) => Stage::Waiting,
            (true, false) => Stage::Left,
        };
        self.counts.sending = self.counts.read;
        self.sending.spawn(async move {
            let refused = sender.send(chunk, lane, stage).await;
            (sender, refused)
        });
    }

    fn note_sent(&mut self, sender: Sender, refused: Vec<Outcome>) {
        self.sender = Some(sender);
        self.counts.confirmed = self.counts.sending;
        // With `wait`, these come back through the log like any other outcome.
        if !self.options.wait {
            self.counts.jobs -= refused.len() as u64;
            self.events.extend(refused.into_iter().map(|outcome| Event::Outcome(Box::new(outcome))));
        }
    }

    /// Makes the next board a job of the batch, and sends it unless it is answered or already queued.
    fn take(&mut self, mut input: Input) -> Result<(), Error> {
        self.counts.read += 1;
        let (id, batch, index, batch_size) = match &mut input {
            Ok(job) => {
                if job.id.is_none() {
                    job.id = Some(Job::id_of_body(&Message::encode(job)));
                }
                (job.id.as_deref().unwrap_or_default(), &mut job.batch, &mut job.index, &mut job.batch_size)
            }
            Err(refusal) => (refusal.id.as_str(), &mut refusal.batch, &mut refusal.index, &mut refusal.batch_size),
        };
        if batch.as_ref() != Some(&self.record.batch) {
            *batch = Some(self.record.batch.clone());
            *index = None;
            *batch_size = None;
        }
        let earlier = self.members.claim(id, *index)?;
        *index = earlier.as_ref().map_or_else(|| Some(self.members.new_index()), |(_, member)| member.index);
        let sized = input.and_then(|job| match Message::encode(&job) {
            body if body.len() > MAX_JOB_BYTES => Job::from_json(&body).map(|job| (job, body)),
            body => Ok((job, body)),
        });
        let (row, is_awaited) = match (sized, earlier) {
            (Ok((job, body)), Some((row, member)))
                if !self.boards.are_retries() && is_answered(&member, &job, &body) =>
            {
                (row, false)
            }
            (Ok((job, body)), earlier) => {
                self.counts.jobs += 1;
                let limits = self.time_limit.zip(job.time_limit_ms.map(Duration::from_millis));
                self.time_limit = limits.map(|(longest, limit)| longest.max(limit));
                // A run that does not wait could never notice that a job that it held back was lost.
                let may_hold_back = self.options.wait && !self.boards.are_retries();
                match earlier {
                    Some((row, member))
                        if may_hold_back && self.members.is_queued(&member, &job, &body, self.record.log) =>
                    {
                        (row, true)
                    }
                    earlier => (self.send_job(&job, body, earlier.is_none())?, true),
                }
            }
            (Err(refusal), earlier) => {
                let row = match earlier {
                    Some((row, member)) if member.answer() == Some(&refusal) => row,
                    earlier => self.send_refusal(&refusal, earlier.is_none())?,
                };
                if !self.options.wait {
                    self.events.push_back(Event::Outcome(refusal));
                }
                (row, false)
            }
        };
        if self.options.wait {
            self.show_later(row, is_awaited);
        }
        Ok(())
    }

    fn show_later(&mut self, row: Row, is_awaited: bool) {
        match self.unshown.back_mut() {
            Some(run) if run.end == row => run.end += 1,
            _ => self.unshown.push_back(row..row + 1),
        }
        if is_awaited {
            self.awaited.insert(row);
        } else {
            self.counts.done += 1;
        }
    }

    fn ask(&self, id: &str, index: Option<u64>, body: &[u8], is_new: bool) -> Result<Row, Error> {
        let job = RecordedJob { id: id.into(), index, asked_at: self.record.asked_at, body };
        match is_new {
            // Nothing will look for it.
            _ if !self.options.wait => Ok(0),
            true => self.members.store.add_claimed(&job),
            false => self.members.store.keep_job(&job),
        }
    }

    fn send_job(&mut self, job: &Job, body: Vec<u8>, is_new: bool) -> Result<Row, Error> {
        let id = job.id.as_deref().unwrap_or_default();
        let row = self.ask(id, job.index, &body, is_new)?;
        self.chunk.push_job(key_of(job.index, id), is_new, body);
        Ok(row)
    }

    /// Publishes the outcome of a board that no worker need see, so that the batch has one for every place.
    fn send_refusal(&mut self, refusal: &Outcome, is_new: bool) -> Result<Row, Error> {
        let row = self.ask(&refusal.id, refusal.index, &[], is_new)?;
        let answer = Answer::new(Digest::of(&Message::encode(refusal)), refusal);
        if self.options.wait {
            self.members.store.answer(row, self.record.asked_at, None, answer.as_ref())?;
        }
        self.chunk.push_refusal(key_of(refusal.index, &refusal.id), is_new, answer);
        Ok(row)
    }

    /// Takes the outcomes of our batch from a message of the results log.
    fn receive(&mut self, message: &LogMessage) -> Result<(), Error> {
        let is_ours = message.submission() == self.record.submission;
        if !is_ours && !self.is_resumed() {
            return Ok(());
        }
        for line in message.lines().flatten().filter(|line| line.address.batch.as_ref() == Some(&self.record.batch)) {
            self.watch.note_outcome();
            let store = &self.members.store;
            let row = match line.address.index {
                // In a new batch, the jobs are stored in the order of their indexes.
                Some(index) if !self.is_resumed() && index < self.counts.read => {
                    store.answer(index + 1, line.asked_at, line.digest, line.json).map(|()| index + 1)?
                }
                index => store.keep_outcome(key_of(index, &line.address.id), &line)?,
            };
            if self.awaited.contains(row) && (is_ours || self.members.store.member(row)?.is_answered) {
                self.awaited.remove(row);
                self.counts.done += 1;
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.watch.check(&mut self.events)?;
        let confirmed =
            self.confirmed.take().map(|(at, rows)| (at, rows.clone().without(&rows.without(&self.awaited))));
        match confirmed.filter(|(_, rows)| !rows.is_empty()) {
            Some((at, rows))
                if self.watch.is_quiet(QUIET) && self.watch.queues.lost_before(self.time_limit) >= Some(at) =>
            {
                self.to_resend = rows;
                self.notify(Notice::Resending);
            }
            Some(unanswered) => self.confirmed = Some(unanswered),
            None if self.sender.is_some() && self.chunk.opened.is_none() && self.to_resend.is_empty() => {
                self.confirmed = Some((SystemTime::now(), self.awaited.clone()));
            }
            None => {}
        }
        Ok(())
    }
}

impl fmt::Debug for Submission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Submission").field("batch", &self.batch()).field("counts", &self.counts).finish_non_exhaustive()
    }
}
