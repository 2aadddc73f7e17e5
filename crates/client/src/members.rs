//! What a submission's boards are to their batch: new jobs, or jobs that it has already.

use floodq_common::{Board, Job, Outcome, Status};
use floodq_queue::topology::CANCELLATIONS;
use floodq_queue::{Broker, Cancellations, Digest, Log, Position, StreamReader, now_ms};

use crate::batch::Batch;
use crate::error::Error;
use crate::key_set::{KeySet, key_of};
use crate::scan::{Scanned, scan_jobs, scan_outcomes};
use crate::store::{Member, Row, Store};

/// The jobs of the batch that a submission adds to.
#[derive(Debug)]
pub(crate) struct Members {
    pub store: Store,
    /// The batch before this submission, unless it is new.
    pub earlier: Option<Scanned>,
    cancellations: Cancellations,
    /// The indexes that are in use, and the lowest that a new job may get.
    taken: KeySet,
    next_index: u64,
}

/// Every cancellation that the broker has kept.
pub(crate) async fn read_cancellations(broker: &Broker) -> Result<Cancellations, Error> {
    let mut stream = StreamReader::start(broker, CANCELLATIONS, Position::First);
    let mut cancellations = Cancellations::default();
    while let Some(entry) = stream.next_kept().await? {
        if let Some(cancellation) = entry.decode() {
            cancellations.insert(cancellation);
        }
    }
    stream.close().await;
    Ok(cancellations)
}

impl Members {
    pub fn of_new_batch() -> Result<Self, Error> {
        let (cancellations, taken) = Default::default();
        Ok(Self { store: Store::new()?, earlier: None, cancellations, taken, next_index: 0 })
    }

    /// Reads the jobs and outcomes of the batch `name`, for a submission with this fingerprint.
    pub async fn load(broker: &Broker, name: &str, known: &Batch, fingerprint: &str) -> Result<Self, Error> {
        let mut store = Store::new()?;
        let read = async {
            let store = &mut store;
            let jobs = &mut *store;
            scan_jobs(broker, known, move |job| jobs.keep_job(&job).map(drop)).await?;
            scan_outcomes(broker, name, known, move |_, key, line| store.keep_outcome(key, line).map(drop)).await
        };
        let (scanned, cancellations) = tokio::try_join!(read, read_cancellations(broker))?;
        let taken = scanned.batch.keys();
        // An earlier version did not record its jobs. Those without an outcome have the places that are still free.
        let next_index = match &known.outside {
            Some(outside) if outside.record.as_ref().is_some_and(|record| record.fingerprint == fingerprint) => 0,
            outside => taken.end_of_indexes().max(outside.as_ref().and_then(|outside| outside.size).unwrap_or(0)),
        };
        Ok(Self { store, earlier: Some(scanned), cancellations, taken, next_index })
    }

    /// A time that is after the batch's submissions and cancellations, whatever the clocks of their machines said.
    pub fn next_asked_at(&self, name: &str) -> u64 {
        let submitted = self.earlier.as_ref().and_then(|it| it.batch.last_submission()).map(|record| record.asked_at);
        now_ms().max(submitted.max(self.cancellations.last_in(name)).map_or(0, |last| last.saturating_add(1)))
    }

    /// The job of the batch that a board with this id stands for. If the id is there twice, `index` says which.
    pub fn claim(&self, id: &str, index: Option<u64>) -> Result<Option<(Row, Member)>, Error> {
        let row = if self.earlier.is_some() { self.store.claim(id, index)? } else { None };
        row.map(|row| Ok((row, self.store.member(row)?))).transpose()
    }

    pub fn new_index(&mut self) -> u64 {
        let index = self.taken.first_free(self.next_index);
        self.next_index = index.saturating_add(1);
        index
    }

    /// Whether an earlier submission sent this very job for an outcome in `log`, and it should still be on its way.
    pub fn is_queued(&self, member: &Member, job: &Job, body: &[u8], log: Log) -> bool {
        let Some(earlier) = self.earlier.as_ref().filter(|earlier| !earlier.lacks_outcomes) else { return false };
        let key = key_of(job.index, job.id.as_deref().unwrap_or_default());
        let part = earlier.batch.parts.iter().find(|part| part.record.asked_at == member.asked_at);
        !member.is_answered
            && member.body.as_deref() == Some(body)
            && part.is_some_and(|part| part.record.log == log && !part.is_unconfirmed(key))
            && self.cancellations.last_of(job, body) < Some(member.asked_at)
    }
}

/// Whether `member` has an answer to the very same job, or a proof for a job that differs only in its limits.
pub(crate) fn is_answered(member: &Member, job: &Job, body: &[u8]) -> bool {
    match member.answer() {
        None | Some(Outcome { status: Status::Cancelled | Status::Failed, .. }) => false,
        Some(outcome) => member.answered_digest == Some(Digest::of(body).short()) || proves(outcome, job),
    }
}

fn proves(outcome: &Outcome, job: &Job) -> bool {
    // An outcome spells these out, and `is_same_puzzle` compares them.
    let rest = |board: &Board| Board { rules: None, lattice: None, start: None, opponent: None, ..board.clone() };
    outcome.status == Status::Optimal
        && outcome.to_job().is_some_and(|solved| {
            solved.board.is_same_puzzle(&job.board)
                && rest(&solved.board) == rest(&job.board)
                && solved.algorithm.unwrap_or_default() == job.algorithm.unwrap_or_default()
                && (&solved.meta, &solved.doubts, &solved.assumed) == (&job.meta, &job.doubts, &job.assumed)
                && job.blocking_doubt().is_none()
        })
}
