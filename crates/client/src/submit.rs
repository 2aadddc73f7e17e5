//! Starting a submission: finding its batch, and where the streams stand.

use std::time::Duration;

use floodq_common::{Job, Outcome};
use floodq_queue::topology::BATCH_JOBS;
use floodq_queue::{Backoff, Cursor, Log, Message, OutcomeLog, Publisher, QueueWatch};
use tokio::time::timeout;

use crate::batch::Batch;
use crate::catalog::Catalog;
use crate::client::Client;
use crate::error::Error;
use crate::feed::{Boards, Feed};
use crate::members::{Members, read_cancellations};
use crate::record::{Record, Stage};
use crate::submission::Submission;
use crate::submit_options::SubmitOptions;
use crate::trouble::TroubleWatch;

const DEFAULT_BROKER_TIMEOUT: Duration = Duration::from_secs(120);

/// A connection, and a record that says where the streams ended before the batch was read.
pub(crate) struct Start {
    pub client: Client,
    pub record: Record,
    pub watch: TroubleWatch,
}

impl Client {
    /// Sends `jobs` to one batch. Nothing is sent until [`Submission::next`] is called.
    ///
    /// The jobs are drawn on a thread of their own, so the iterator may block. An `Err` is an outcome that is known
    /// already, such as that of an unreadable board, and takes its place in the batch.
    pub async fn submit(
        &self,
        jobs: impl Iterator<Item = Result<Job, Box<Outcome>>> + Send + 'static,
        options: SubmitOptions,
    ) -> Result<Submission, Error> {
        if options.batch.as_ref().is_some_and(|name| !(1..=Job::MAX_BATCH_BYTES).contains(&name.len())) {
            return Err(Error::Setting(format!("a batch's name has 1 to {} bytes", Job::MAX_BATCH_BYTES)));
        }
        let (mut start, feed) = tokio::try_join!(self.start(&options), Feed::start(jobs))?;
        // The first job shows the options, and tells one standard input from another.
        let first_job = feed.peek().map(Message::encode).unwrap_or_default();
        let state = options.source_state.clone().unwrap_or_default();
        start.record.fingerprint = Job::id_of_body(&[state.into_bytes(), first_job].concat());
        start.record.source = Job::id_of_body(options.source.as_bytes());
        let boards = Boards::of_input(feed);

        let Start { client, record, .. } = &mut start;
        let earlier = match &options.batch {
            Some(name) => client.named_batch(name).await?.map(|batch| (name.clone(), batch)),
            // One board leaves nothing to carry on from, and its sender is in a hurry.
            None if boards.is_single || options.source_state.is_none() => None,
            None => client.stopped_batch(&record.fingerprint).await?,
        };
        let members = match earlier {
            Some((name, batch)) => {
                record.batch = name;
                Members::load(&client.broker, &record.batch, &batch, &record.fingerprint).await?
            }
            None => {
                let new_name = || format!("{}-{:08x}", options.name_prefix, fastrand::u32(..));
                record.batch = options.batch.clone().unwrap_or_else(new_name);
                Members::of_new_batch()?
            }
        };
        Ok(start.into_submission(options, boards, members))
    }

    pub(crate) async fn start(&self, options: &SubmitOptions) -> Result<Start, Error> {
        if let Some(limit) = options.broker_timeout {
            self.wait_for_broker(limit).await?;
        }
        let broker = self.broker.clone().with_timeout(options.broker_timeout.unwrap_or(DEFAULT_BROKER_TIMEOUT));
        let session = broker.connect().await?;
        let publisher = Publisher::start(&broker);
        let log = Log::of(options.pack);
        let (log_start, jobs_start) =
            tokio::try_join!(session.last_entry(log.stream()), session.last_entry(BATCH_JOBS))?;
        // A header holds a signed number.
        let submission = Some(fastrand::u64(..1 << 63));
        let queues = QueueWatch::over(&broker, session).await?;
        Ok(Start {
            record: Record { submission, log, log_start, jobs_start, ..Record::default() },
            watch: TroubleWatch::new(queues, publisher, broker.timeout()),
            client: broker.into(),
        })
    }

    /// Waits until the broker takes a connection. Declaring the queues is no part of that, since a busy broker is not away.
    async fn wait_for_broker(&self, limit: Duration) -> Result<(), floodq_queue::Error> {
        let broker = self.broker.clone().without_declaring();
        let mut backoff = Backoff::default();
        let mut reason = "the broker did not answer".to_owned();
        let attempts = async {
            loop {
                match broker.connect().await {
                    Err(error @ floodq_queue::Error::Connect { is_away: true, .. }) => reason = error.to_string(),
                    result => return result,
                }
                backoff.wait().await;
            }
        };
        let result = timeout(limit, attempts).await;
        result.map_err(|_| floodq_queue::Error::TimedOut { after: limit, reason })??.close().await;
        Ok(())
    }

    /// A batch that the ledger does not name is new, so the logs are not searched for it.
    async fn named_batch(&self, name: &str) -> Result<Option<Batch>, Error> {
        let catalog = Catalog::open(&self.broker).await?;
        if catalog.batches().contains_key(name) {
            return catalog.into_batch(name).await;
        }
        catalog.close().await;
        Ok(None)
    }

    /// The batch of the last command with this fingerprint, if that was stopped before its end and not cancelled.
    async fn stopped_batch(&self, fingerprint: &str) -> Result<Option<(String, Batch)>, Error> {
        let catalog = Catalog::open(&self.broker).await?;
        let records = catalog.batches().values().filter_map(Batch::last_submission);
        let last = records.filter(|record| record.fingerprint == fingerprint).max_by_key(|record| record.asked_at);
        if let Some(Record { batch: name, asked_at, stage: Stage::Open | Stage::Waiting, .. }) = last.cloned() {
            let any_job = Job { batch: Some(name.clone()), ..Job::default() };
            if read_cancellations(&self.broker).await?.last_of(&any_job, &[]) < Some(asked_at) {
                return Ok(catalog.into_batch(&name).await?.map(|batch| (name, batch)));
            }
        }
        catalog.close().await;
        Ok(None)
    }
}

impl Start {
    pub fn into_submission(self, options: SubmitOptions, boards: Boards, members: Members) -> Submission {
        let Self { client, mut record, mut watch } = self;
        record.asked_at = members.next_asked_at(&record.batch);
        let mut cursor = Cursor::default();
        cursor.set(record.log, record.log_start);
        let log = options.wait.then(|| OutcomeLog::only(&client.broker, record.log, cursor));
        watch.links.extend(log.iter().flat_map(OutcomeLog::links));
        Submission::new(client, options, record, boards, members, log, watch)
    }
}
