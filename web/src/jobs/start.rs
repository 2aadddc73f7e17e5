//! Sets the solvers and the upkeep going.

use std::sync::Arc;
use std::time::Duration;

use floodq_queue::Publisher;
use floodq_service::Monitor;
use jiff::Timestamp;
use tokio::task::JoinSet;

use super::backlog::Backlog;
use super::service::Jobs;
use super::{local, remote, upkeep};
use crate::archive::{Archive, ArchiveError};
use crate::metrics::Metrics;
use crate::settings::{Settings, Solvers};

/// At a start, a job that the broker took longer ago than this is sent again, in case it or its outcome was lost there.
const RESEND_AFTER: Duration = Duration::from_secs(3600);

/// Takes up the jobs that were left pending, and spawns in `background` what solves them.
pub(crate) async fn start(
    archive: Archive,
    metrics: Metrics,
    settings: &Settings,
    monitor: &Monitor,
    background: &mut JoinSet<()>,
) -> Result<Arc<Jobs>, ArchiveError> {
    let workers = match &settings.solvers {
        Solvers::Local => None,
        Solvers::Workers(broker) => Some((broker, Publisher::start(broker))),
    };
    let (backlog, lanes) = Backlog::new();
    let sent_since = if workers.is_some() { Timestamp::now() - RESEND_AFTER } else { Timestamp::MAX };
    for job in archive.call(move |archive| archive.pending_unless_sent_since(sent_since)).await? {
        backlog.push(job);
    }
    let publisher = workers.as_ref().map(|(_, publisher)| publisher.clone());
    let jobs = Jobs::new(archive, metrics, settings.limits, backlog, publisher);
    match workers {
        Some((broker, publisher)) => remote::start(&jobs, lanes, broker, publisher, monitor, background).await?,
        None => local::start(&jobs, lanes, background),
    }
    background.spawn(upkeep::run(Arc::clone(&jobs), settings.retention));
    Ok(jobs)
}
