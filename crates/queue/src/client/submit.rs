//! Starting a submission: the choice between a new batch and carrying one on.

use floodq_common::{Job, Outcome};

use super::batch::{Batch, Kind};
use super::feed::Feed;
use super::handle::Client;
use super::history::History;
use super::submission::Submission;
use super::submit_options::SubmitOptions;
use crate::error::Error;
use crate::headers::now_ms;
use crate::ledger::{self, Record, Stage};
use crate::log::OutcomeLog;
use crate::message::Message;
use crate::publisher::Publisher;
use crate::queue_watch::QueueWatch;
use crate::stream::Position;
use crate::tally;

impl Client {
    /// Sends `jobs` as one batch. Nothing is sent until [`Submission::next`] is called.
    ///
    /// The jobs are drawn on a thread of their own, so the iterator may block. An `Err` is an outcome that is known
    /// already, such as that of an unreadable board, and takes its place in the batch.
    pub async fn submit(
        &self,
        jobs: impl Iterator<Item = Result<Job, Box<Outcome>>> + Send + 'static,
        options: SubmitOptions,
    ) -> Result<Submission, Error> {
        let (session, publisher) = (self.broker.connect().await?, Publisher::start(&self.broker));
        // Most batches are new, so the end of the log is sought while the input and the ledger are read.
        let new_outcomes = options.batch.is_none().then(|| self.new_outcomes(&options));
        let feed = Feed::start(jobs.map(Ok)).await?;
        let (mut record, earlier) = self.choose_batch(&options, &feed).await?;
        let (log, kind) = match new_outcomes.filter(|_| earlier.is_none()) {
            Some(mut log) => {
                while log.next_kept().await?.is_some() {}
                record.first_offset = log.single_end().unwrap_or(0);
                (log, Kind::New)
            }
            None => {
                let start = tally::load(&self.broker).await?.start_of(&record.batch);
                let kind = Kind::Again { history: Box::new(History::new()?), earlier };
                (OutcomeLog::start(&self.broker, start), kind)
            }
        };
        let queues = QueueWatch::over(&self.broker, session).await?;
        Submission::start(options, Batch::new(record, kind), feed, publisher, queues, log).await
    }

    /// Starts reading, from its end, the log that will get the outcomes of jobs sent with these options.
    fn new_outcomes(&self, options: &SubmitOptions) -> OutcomeLog {
        let from_end_if = |is_used: bool| is_used.then_some(Position::End);
        OutcomeLog::at(&self.broker, from_end_if(!options.pack), from_end_if(options.pack))
    }

    /// The batch's record, and its earlier one if it is not new.
    async fn choose_batch(&self, options: &SubmitOptions, feed: &Feed) -> Result<(Record, Option<Record>), Error> {
        // The first job shows the options, and tells one standard input from another.
        let first_job = feed.peek().map(Message::encode).unwrap_or_default();
        let fingerprint =
            Job::id_of_body(&[options.source.clone().unwrap_or_default().into_bytes(), first_job].concat());
        let earlier = match &options.batch {
            Some(name) => ledger::latest(&self.broker, |record| record.batch == *name).await?,
            // One board leaves nothing to carry on from, and its sender is in a hurry.
            None if feed.is_single() || options.source.is_none() => None,
            None => {
                let latest = ledger::latest(&self.broker, |record| record.fingerprint == fingerprint).await?;
                latest.filter(|record| record.stage == Stage::Open)
            }
        };
        let new_name = || format!("{}-{}", options.name_prefix, &uuid::Uuid::new_v4().simple().to_string()[..8]);
        let batch = options.batch.clone().unwrap_or_else(new_name);
        let new = Record { batch, fingerprint, asked_at: now_ms(), ..Record::default() };
        let Some(earlier) = earlier else { return Ok((new, None)) };
        if earlier.stage != Stage::Shown
            && earlier.fingerprint == new.fingerprint
            && !earlier.is_cancelled(&self.broker).await?
        {
            return Ok((Record { stage: Stage::Open, ..earlier.clone() }, Some(earlier)));
        }
        // A named batch begins anew but keeps its answers: only what was cancelled, failed or changed is sent.
        Ok((Record { first_offset: earlier.first_offset, ..new }, options.batch.is_some().then_some(earlier)))
    }
}
