//! Withdrawing jobs, or a batch.

use std::collections::BTreeSet;

use super::handle::{Client, publish_promptly};
use crate::cancellation::Cancellation;
use crate::error::Error;
use crate::ledger::{self, Record};
use crate::publisher::Publisher;

/// What [`Client::cancel`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cancelled {
    /// The ids that were withdrawn as those of jobs.
    pub jobs: Vec<String>,
    /// The batches that were withdrawn whole.
    pub batches: Vec<String>,
    /// False if a batch was named that floodq has not submitted. It may be another tool's, and is withdrawn too.
    pub is_batch_known: bool,
    /// Whether any worker is connected. Waiting jobs get their `cancelled` outcome only when one reaches them.
    pub has_workers: bool,
}

impl Client {
    /// Withdraws the jobs with these ids, or the whole `batch`, or with both, those jobs of that batch.
    ///
    /// Without a `batch`, an id that is the name of a submitted batch withdraws that batch too.
    pub async fn cancel(&self, ids: &[String], batch: Option<&str>) -> Result<Cancelled, Error> {
        let has_workers = self.broker.depths().await?.workers > 0;
        let (publisher, mut known) = (Publisher::start(&self.broker), BTreeSet::new());
        let note = |record: Record| {
            if ids.contains(&record.batch) || batch == Some(&record.batch) {
                known.insert(record.batch);
            }
        };
        ledger::read(&self.broker, note).await?.close().await;
        let batches = match batch {
            Some(batch) => Vec::from_iter(ids.is_empty().then(|| batch.to_owned())),
            None => known.iter().cloned().collect(),
        };
        let of_jobs = ids.iter().map(|id| Cancellation::new(Some(id.clone()), batch.map(Into::into)));
        let of_batches = batches.iter().map(|batch| Cancellation::new(None, Some(batch.clone())));
        let cancellations = Vec::from_iter(of_jobs.chain(of_batches));
        for cancellation in cancellations {
            publish_promptly(&publisher, cancellation.message()).await?;
        }
        publisher.close().await;
        let jobs = ids.iter().filter(|id| !batches.contains(id)).cloned().collect();
        Ok(Cancelled { jobs, batches, is_batch_known: batch.is_none_or(|batch| known.contains(batch)), has_workers })
    }
}
