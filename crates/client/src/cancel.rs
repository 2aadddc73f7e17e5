//! Cancelling jobs, or a batch.

use std::collections::BTreeSet;

use floodq_queue::{Cancellation, JobQueue, Lane, Publisher, now_ms};

use crate::batch::Batch;
use crate::catalog::Catalog;
use crate::client::Client;
use crate::error::Error;
use crate::key_set::{KeySet, key_of};
use crate::scan::scan_jobs;

/// What [`Client::cancel`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cancelled {
    /// The id and the batch of each job.
    pub jobs: Vec<(String, Option<String>)>,
    /// The batches that were cancelled whole.
    pub batches: Vec<String>,
    /// False if a batch was named of which the broker has no trace. It may be another tool's, and is cancelled too.
    pub is_batch_known: bool,
    /// Whether any worker is connected. Waiting jobs get their `cancelled` outcome only when one reaches them.
    pub has_workers: bool,
}

impl Client {
    /// Cancels the jobs of `batch` that have these ids, or without ids the whole batch.
    ///
    /// Without a `batch`, each id means the batch of that name, or the unanswered job with that id in a batch that was
    /// submitted. If it could mean several, nothing is cancelled. If it means none, it is a job that is in no batch.
    pub async fn cancel(&self, ids: &[String], batch: Option<&str>) -> Result<Cancelled, Error> {
        let depths = self.broker.depths().await?;
        let mut catalog = Catalog::open(&self.broker).await?;
        let mut cancelled = Cancelled::default();
        match batch {
            Some(batch) if ids.is_empty() => cancelled.batches.push(batch.into()),
            Some(batch) => cancelled.jobs.extend(ids.iter().map(|id| (id.clone(), Some(batch.into())))),
            None => self.resolve(ids, &mut catalog, &mut cancelled).await?,
        }
        cancelled.has_workers = depths.workers > 0;
        cancelled.is_batch_known = batch.is_none_or(|batch| catalog.batches().contains_key(batch));

        let names = cancelled.jobs.iter().map(|(_, batch)| batch.as_ref()).chain(cancelled.batches.iter().map(Some));
        let batches = Vec::from_iter(names.map(|name| catalog.batches().get(name?)));
        // The machine that submitted a batch may have a clock that is ahead of ours.
        let records = batches.iter().flatten().filter_map(|batch| batch.last_submission());
        let at_ms = records.map(|record| record.asked_at).fold(now_ms(), u64::max);
        // Only outside jobs can lack a time, and so need markers.
        let needs_markers = batches.iter().any(|batch| batch.is_none_or(|batch| batch.outside.is_some()));
        let queues = [
            (JobQueue::Single(Lane::Interactive), depths.interactive),
            (JobQueue::Single(Lane::Bulk), depths.bulk),
            (JobQueue::Packs, depths.packs),
        ];
        let marked = Vec::from_iter(queues.iter().filter(|&&(_, ready)| needs_markers && ready > 0).map(|it| it.0));

        let of_jobs = cancelled.jobs.iter().map(|(id, batch)| Cancellation::id(id, batch.as_deref()));
        let cancellations = of_jobs.chain(cancelled.batches.iter().map(Cancellation::batch));
        let entries = cancellations.map(|cancellation| cancellation.until(at_ms, &marked).message());
        let messages = Vec::from_iter(entries.chain(marked.iter().map(|&queue| Cancellation::marker(queue, at_ms))));
        let publisher = Publisher::start(&self.broker);
        for message in messages {
            self.promptly(&publisher, publisher.publish(message)).await?;
        }
        tokio::join!(publisher.close(), catalog.close());
        Ok(cancelled)
    }

    /// Finds out what each id means.
    async fn resolve(&self, ids: &[String], catalog: &mut Catalog, cancelled: &mut Cancelled) -> Result<(), Error> {
        catalog.count_outcomes().await?;
        let mut unanswered = BTreeSet::new();
        for (name, batch) in catalog.batches() {
            unanswered.extend(self.unanswered_ids(batch, ids).await?.into_iter().map(|id| (id, name)));
        }
        for id in ids {
            let batches = Vec::from_iter(unanswered.iter().filter(|(other, _)| other == id).map(|&(_, name)| name));
            match (catalog.batches().contains_key(id), &batches[..]) {
                (true, []) => cancelled.batches.push(id.clone()),
                (false, [] | [_]) => cancelled.jobs.push((id.clone(), batches.first().map(|&name| name.clone()))),
                (is_batch, _) => {
                    let whole = is_batch.then(|| "the batch of that name".to_owned());
                    let jobs = batches.iter().map(|name| format!("a job of batch {name}"));
                    return Err(Error::Ambiguous {
                        name: id.clone(),
                        meanings: whole.into_iter().chain(jobs).collect(),
                    });
                }
            }
        }
        Ok(())
    }

    /// Those of `ids` that belong to jobs of `batch` without an outcome.
    async fn unanswered_ids(&self, batch: &Batch, ids: &[String]) -> Result<Vec<String>, Error> {
        let pending = batch.pending().fold(KeySet::default(), |all, (_, pending)| all.with(&pending));
        let wanted = BTreeSet::from_iter(ids);
        let mut found = Vec::new();
        if !pending.is_empty() {
            let scan = scan_jobs(&self.broker, batch, |job| {
                if wanted.contains(&job.id) && pending.contains(key_of(job.index, &job.id)) {
                    found.push(job.id);
                }
                Ok(())
            });
            scan.await?;
        }
        Ok(found)
    }
}
