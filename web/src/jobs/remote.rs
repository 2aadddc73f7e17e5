//! Solving by the workers: jobs go out to RabbitMQ, and everything on its results stream comes in.

use std::sync::Arc;

use floodq_common::Outcome;
use floodq_queue::{Broker, Position, Publisher, StreamReader};
use floodq_service::Monitor;
use futures_util::{FutureExt, StreamExt};
use tokio::task::JoinSet;

use super::{Jobs, lane};
use crate::archive::{ArchiveError, Ledger};

/// Jobs that may await their confirms at once.
const IN_FLIGHT: usize = 64;
const OUTCOMES_A_COMMIT: usize = 256;

pub(super) async fn start(
    jobs: &Arc<Jobs>,
    broker: &Broker,
    publisher: Publisher,
    monitor: &Monitor,
    background: &mut JoinSet<()>,
) -> Result<(), ArchiveError> {
    // An offset means nothing on another broker. Reading one afresh is harmless, as each job keeps its best outcome.
    let address = broker.to_string();
    let key = address.clone();
    let offset = jobs.archive.call(move |ledger| ledger.stream_offset(&key)).await?;
    let results = StreamReader::outcomes(broker, offset.map_or(Position::First, Position::At));
    for link in [publisher.link(), results.link()] {
        monitor.ready_when(move || {
            Some(link.borrow()).filter(|link| !link.is_up()).map_or(Ok(()), |link| Err(link.to_string()))
        });
    }
    monitor.register(Ok(broker.reconnects()));
    background.spawn(send(Arc::clone(jobs), publisher));
    background.spawn(archive(Arc::clone(jobs), results, address));
    Ok(())
}

async fn send(jobs: Arc<Jobs>, publisher: Publisher) {
    let (jobs, publisher) = (&jobs, &publisher);
    let ids = futures_util::stream::unfold((), |()| async move { Some((jobs.line.pop().await?, ())) });
    ids.for_each_concurrent(IN_FLIGHT, |id| async move {
        let Some(job) = jobs.still_pending(&id).await else { return };
        match publisher.send_job(&job, lane(job.batch.is_some())).await {
            Ok(()) => jobs.persist(move |ledger| ledger.mark_sent(&id), |_, ()| ()).await,
            Err(error) => jobs.finish(Outcome::failed(job, error)).await,
        }
    })
    .await;
}

/// The offset is committed with the outcomes before it, so a restart neither skips nor repeats one.
async fn archive(jobs: Arc<Jobs>, mut results: StreamReader, broker: String) {
    loop {
        let (mut offset, first) = results.next_outcome().await;
        let mut outcomes = vec![first];
        while outcomes.len() < OUTCOMES_A_COMMIT
            && let Some((later, outcome)) = results.next_outcome().now_or_never()
        {
            offset = later;
            outcomes.push(outcome);
        }
        let broker = broker.clone();
        let record = move |ledger: Ledger<'_>| {
            ledger.set_stream_offset(&broker, offset + 1)?;
            outcomes.into_iter().filter_map(|outcome| ledger.record(outcome).transpose()).collect()
        };
        jobs.persist(record, |jobs, kept: Vec<_>| kept.iter().for_each(|outcome| jobs.announce(outcome))).await;
    }
}
