//! Sending some of a batch's jobs again.

use floodq_common::{Job, Status};

use super::batch::{Batch, Kind};
use super::feed::Feed;
use super::handle::Client;
use super::outcome_table::{Order, OutcomeTable};
use super::submission::Submission;
use super::submit_options::SubmitOptions;
use crate::error::Error;
use crate::headers::now_ms;
use crate::ledger::{self, Record};
use crate::log::OutcomeLog;
use crate::publisher::Publisher;
use crate::queue_watch::QueueWatch;
use crate::tally;

impl Client {
    /// Sends again, under their own ids and indexes, the jobs of `batch` whose best outcome has one of `statuses`.
    ///
    /// Each job is rebuilt by [`Outcome::to_job`](floodq_common::Outcome::to_job), and `adjust` can then give it new
    /// limits. An outcome without a board is passed over. The `batch` of the options is not used.
    pub async fn retry(
        &self,
        batch: &str,
        statuses: &[Status],
        mut adjust: impl FnMut(&mut Job) + Send + 'static,
        options: SubmitOptions,
    ) -> Result<Submission, Error> {
        let (session, publisher) = (self.broker.connect().await?, Publisher::start(&self.broker));
        let mut log = OutcomeLog::start(&self.broker, tally::load(&self.broker).await?.start_of(batch));
        let (table, mut is_known) = (OutcomeTable::new()?, false);
        while let Some(message) = log.next_kept().await? {
            for line in message.lines().flatten().filter(|line| line.address.batch.as_deref() == Some(batch)) {
                is_known |= table.keep(&line)?.is_some();
            }
        }
        if !is_known && ledger::latest(&self.broker, |record| record.batch == batch).await?.is_none() {
            return Err(Error::UnknownBatch(batch.into()));
        }
        let (mut listing, statuses) = (table.sort(Some(Order::Index))?, statuses.to_vec());
        let mut next_job = move || {
            while let Some(row) = table.next_row(&mut listing)? {
                if let Some(mut job) = table.take(row, &statuses)?.and_then(|outcome| outcome.to_job()) {
                    adjust(&mut job);
                    return Ok(Some(Ok(job)));
                }
            }
            Ok(None)
        };
        let feed = Feed::start(std::iter::from_fn(move || next_job().transpose())).await?;
        let record = Record { batch: batch.into(), asked_at: now_ms(), ..Record::default() };
        let queues = QueueWatch::over(&self.broker, session).await?;
        Submission::start(options, Batch::new(record, Kind::Retry), feed, publisher, queues, log).await
    }
}
