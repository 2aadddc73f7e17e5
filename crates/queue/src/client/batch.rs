//! The batch that a submission adds to: what it had before, and its record in the ledger.

use floodq_common::{Job, Outcome};

use super::history::History;
use crate::digest::Digest;
use crate::error::Error;
use crate::ledger::{Record, Stage};
use crate::log::LogLine;
use crate::message::Message;

/// What a submission is to its batch.
#[derive(Debug)]
pub(super) enum Kind {
    /// The batch has no outcomes yet.
    New,
    /// The batch may have outcomes, and an `earlier` record unless another tool sent it.
    Again { history: Box<History>, earlier: Option<Record> },
    /// The jobs are the batch's own, and its record stays as it is.
    Retry,
}

#[derive(Debug)]
pub(super) struct Batch {
    pub record: Record,
    kind: Kind,
    saved: Option<Record>,
}

impl Batch {
    pub fn new(record: Record, kind: Kind) -> Self {
        Self { record, kind, saved: None }
    }

    pub fn existed_before(&self) -> bool {
        matches!(&self.kind, Kind::Again { history, earlier } if earlier.is_some() || history.len() > 0)
    }

    /// Makes `job` a member. One that was a member before keeps its index, so that it stays one job.
    pub fn add(&mut self, job: &mut Job, place: u64) -> Result<(), Error> {
        if job.batch.as_ref() != Some(&self.record.batch) {
            (job.batch, job.batch_size) = (Some(self.record.batch.clone()), None);
        }
        job.index = match &self.kind {
            Kind::New => Some(place),
            Kind::Again { history, .. } => history.index_of(job, place)?,
            Kind::Retry => job.index,
        };
        self.record.is_partial |= job.index != Some(place);
        Ok(())
    }

    /// The outcome that already answers `job`, whose body has this digest.
    pub fn earlier_answer(&self, job: &Job, digest: Digest) -> Result<Option<Outcome>, Error> {
        let Kind::Again { history, .. } = &self.kind else { return Ok(None) };
        // A worker names a job without an id by its digest.
        history.answer(&job.id.clone().unwrap_or_else(|| digest.to_string()), job.index, digest, Some(job))
    }

    /// Whether an earlier run has published this outcome of an unreadable board.
    pub fn has_refusal(&self, refusal: &Outcome, digest: Digest) -> Result<bool, Error> {
        let Kind::Again { history, .. } = &self.kind else { return Ok(false) };
        Ok(history.answer(&refusal.id, refusal.index, digest, None)?.is_some())
    }

    /// Whether `line` says only that a job was cancelled or failed before this submission asked for it.
    pub fn is_stale(&self, line: &LogLine) -> bool {
        line.address.is_cancelled_or_failed() && line.asked_at < Some(self.record.asked_at)
    }

    /// Keeps an outcome that may answer a board that has not been read yet.
    pub fn remember(&mut self, line: &LogLine) -> Result<(), Error> {
        let is_stale = self.is_stale(line);
        let Kind::Again { history, .. } = &mut self.kind else { return Ok(()) };
        history.insert(line, is_stale)
    }

    /// The message that notes this progress in the ledger, if it is news. `inputs` is known once the input has ended.
    pub fn note_progress(&mut self, sent: u64, inputs: Option<u64>, stage: Stage) -> Option<Message> {
        let mut record = Record { sent, stage, total: inputs.or(self.record.total), ..self.record.clone() };
        match &self.kind {
            Kind::New => {}
            Kind::Retry => return None,
            Kind::Again { history, earlier } => {
                record.is_partial |= inputs.is_some_and(|inputs| inputs < history.len());
                if record.is_partial {
                    record.total = record.total.max(earlier.as_ref().and_then(|it| it.total)).max(Some(history.len()));
                }
            }
        }
        (self.saved.as_ref() != Some(&record)).then(|| self.saved.insert(record).message())
    }
}
