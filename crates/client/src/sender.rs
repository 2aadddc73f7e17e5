//! Publishing a submission, chunk by chunk. Jobs go to the workers only after the broker has the record of them.

use floodq_common::{Job, Outcome};
use floodq_queue::{Answer, Digest, Error, Headers, JobQueue, Lane, Log, Publisher, Refused, ReplyTo, now_ms};
use futures_util::future::try_join_all;
use tokio::time::Instant;

use crate::key_set::KeySet;
use crate::record::{Record, Stage};

/// A pack of typical boards then fits in a worker's slice, and its messages cost the broker a few percent of that.
pub(crate) const CHUNK_JOBS: usize = 2000;
const CHUNK_BYTES: usize = 1 << 20;

/// Jobs that are sent together: one pack, or as many single messages.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    /// Each with its key.
    jobs: Vec<(u64, Vec<u8>)>,
    /// The outcomes of boards that no worker need see.
    refusals: Vec<Answer>,
    added: KeySet,
    again: KeySet,
    bytes: usize,
    /// When it got its first job.
    pub opened: Option<Instant>,
}

impl Chunk {
    pub fn push_job(&mut self, key: u64, is_new: bool, body: Vec<u8>) {
        self.note(key, is_new, body.len());
        self.jobs.push((key, body));
    }

    pub fn push_refusal(&mut self, key: u64, is_new: bool, refusal: Answer) {
        self.note(key, is_new, refusal.as_ref().len());
        self.refusals.push(refusal);
    }

    fn note(&mut self, key: u64, is_new: bool, bytes: usize) {
        if is_new { &mut self.added } else { &mut self.again }.insert(key);
        self.bytes += bytes;
        self.opened.get_or_insert_with(Instant::now);
    }

    pub fn is_full(&self) -> bool {
        self.jobs.len() + self.refusals.len() >= CHUNK_JOBS || self.bytes >= CHUNK_BYTES
    }
}

#[derive(Debug)]
pub(crate) struct Sender {
    publisher: Publisher,
    record: Record,
    recorded: KeySet,
}

impl Sender {
    pub fn new(publisher: Publisher, record: Record) -> Self {
        Self { publisher, record, recorded: KeySet::default() }
    }

    /// Sends `chunk`, after which the submission is at `stage`. Returns the outcomes of jobs that the broker refused.
    pub async fn send(&mut self, mut chunk: Chunk, lane: Lane, stage: Stage) -> Result<Vec<Outcome>, Error> {
        let Record { asked_at, submission, log, .. } = self.record;
        let headers = Headers { asked_at: Some(asked_at), submission, sent_at: Some(now_ms()), ..Headers::default() };
        let mut jobs = Vec::from_iter(chunk.jobs.iter().map(|(_, body)| &body[..]));
        let (packs, too_large) = self.publisher.record_jobs(&jobs, &headers).await?;
        for (place, &(key, _)) in chunk.jobs.iter().enumerate() {
            if too_large.iter().all(|refused| refused.place != place) {
                self.recorded.insert(key);
            }
        }
        if chunk.opened.is_some() {
            self.record.recorded = self.recorded.len();
            let entry = Record { added: chunk.added, again: chunk.again, ..self.next_record(self.record.stage) };
            self.publisher.publish(entry.message()).await?;
        }
        let mut refused = take_refused(&mut jobs, too_large);
        if log == Log::Packed {
            try_join_all(packs.into_iter().map(|pack| self.publisher.publish(pack))).await?;
        } else {
            let (queue, reply) = (JobQueue::Single(lane), ReplyTo::default());
            let too_large = self.publisher.send_jobs(&jobs, queue, false, &reply, &headers).await?;
            refused.extend(take_refused(&mut jobs, too_large));
        }
        chunk.refusals.extend(refused.iter().map(|(digest, outcome)| Answer::new(*digest, outcome)));
        self.publisher.send_outcomes(&mut chunk.refusals, log, &headers).await?;
        self.note(stage).await?;
        Ok(refused.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// Notes in the ledger that all jobs so far are confirmed.
    pub async fn note(&mut self, stage: Stage) -> Result<(), Error> {
        let message = self.next_record(stage).message();
        self.publisher.publish(message).await
    }

    fn next_record(&mut self, stage: Stage) -> Record {
        self.record.sequence += 1;
        self.record.stage = stage;
        self.record.clone()
    }
}

/// Removes the jobs that the broker refused from `jobs`, and gives each its digest and an `invalid` outcome.
fn take_refused(jobs: &mut Vec<&[u8]>, mut refused: Vec<Refused>) -> Vec<(Digest, Outcome)> {
    refused.sort_by_key(|refused| std::cmp::Reverse(refused.place));
    let refuse = |Refused { place, error }| {
        let body = jobs.remove(place);
        (Digest::of(body), Job::from_json(body).map_or_else(|refusal| *refusal, |job| Outcome::invalid(job, error)))
    };
    refused.into_iter().map(refuse).collect()
}
