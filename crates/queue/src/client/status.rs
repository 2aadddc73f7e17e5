//! The workers, the boards that wait, and every batch.

use std::time::Duration;

use tokio::time::timeout;

use super::handle::Client;
use crate::broker::Session;
use crate::depths::Depths;
use crate::error::Error;
use crate::publisher::Publisher;
use crate::tally::{BatchStatus, TallyReader};

/// Having counted this many entries itself, a client saves the tally so that the next need not.
const WORTH_SAVING: u64 = 5000;
const SAVE_TIMEOUT: Duration = Duration::from_secs(2);

/// The state of the queue. Boards that a worker holds do not count as waiting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueueStatus {
    /// The broker's address, without credentials.
    pub broker: String,
    /// Workers that are connected.
    pub workers: u64,
    /// Those of them that are of the first release, and so take no packs.
    pub first_release_workers: u64,
    /// Boards that wait in the interactive lane.
    pub interactive: u64,
    /// Boards that wait in the bulk lane, singly or in packs.
    pub bulk: u64,
    /// Those of them that are in packs.
    pub packed: u64,
    /// Jobs and packs that wait to be tried in a process of their own.
    pub suspect: u64,
    /// Jobs that crashed every try.
    pub dead: u64,
    /// Every batch that the broker has a trace of, the latest first.
    pub batches: Vec<BatchStatus>,
}

impl Client {
    /// Counts the queues and the batches. It takes a second longer if a batch's rate must be measured.
    pub async fn status(&self) -> Result<QueueStatus, Error> {
        let session = self.broker.connect().await?;
        let mut reader = TallyReader::start(&self.broker).await?;
        reader.measure_rates().await?;
        let depths = Session::answered(Depths::read(&session.channel)).await?;
        let report = reader.tally.report(depths.packs, depths.remainders);
        if reader.unsaved >= WORTH_SAVING {
            let publisher = Publisher::start(&self.broker);
            let _ = timeout(SAVE_TIMEOUT, publisher.publish(reader.save())).await;
        }
        tokio::join!(reader.close(), session.close());
        let packed = report.in_packs.saturating_add(report.in_remainders);
        Ok(QueueStatus {
            broker: self.broker.to_string(),
            workers: depths.workers.into(),
            first_release_workers: depths.workers.saturating_sub(depths.new_workers).into(),
            interactive: depths.interactive.into(),
            bulk: packed.saturating_add(depths.bulk.into()),
            packed,
            suspect: depths.suspect.into(),
            dead: depths.dead.into(),
            batches: report.batches,
        })
    }
}
