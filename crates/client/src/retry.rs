//! Sending some of a batch's jobs again.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use floodq_common::{Job, Status};
use floodq_queue::QueueWatch;
use tokio::time::sleep;

use crate::catalog::Catalog;
use crate::client::Client;
use crate::error::Error;
use crate::event::Notice;
use crate::feed::Boards;
use crate::members::Members;
use crate::store::Order;
use crate::submission::Submission;
use crate::submit_options::SubmitOptions;

const POLL: Duration = Duration::from_millis(100);

impl Client {
    /// Sends again, under their own ids and indexes, the jobs of `batch` whose best outcome has one of `statuses`, and
    /// those that have no outcome and are in no queue.
    ///
    /// An answered job is rebuilt by [`Outcome::to_job`](floodq_common::Outcome::to_job), and `adjust` can then give it
    /// new limits. The `batch` of the options is not used.
    pub async fn retry(
        &self,
        batch: &str,
        statuses: &[Status],
        adjust: impl FnMut(&mut Job) + Send + 'static,
        options: SubmitOptions,
    ) -> Result<Submission, Error> {
        let mut start = self.start(&options).await?;
        let broker = &start.client.broker;
        let find =
            async || Catalog::open(broker).await?.into_batch(batch).await?.ok_or(Error::UnknownBatch(batch.into()));
        let mut members = Members::load(broker, batch, &find().await?, "").await?;
        let (unanswered, mut are_lost) = count_unanswered(&members);
        if unanswered > 0 && !are_lost && stay_idle(&start.watch.queues).await {
            // The last outcomes may have come since the batch was read.
            members = Members::load(broker, batch, &find().await?, "").await?;
            are_lost = true;
        }

        members.store.sort(Some(Order::Index))?;
        let mut rows = VecDeque::new();
        let mut left_out = count_unanswered(&members).0;
        for place in 0.. {
            let Some(row) = members.store.sorted(place)? else { break };
            let member = members.store.member(row)?;
            let is_chosen = member.answer().map_or(are_lost, |outcome| statuses.contains(&outcome.status));
            if is_chosen && member.job_to_retry().is_some() {
                left_out = left_out.saturating_sub(u64::from(!member.is_answered));
                rows.push_back(row);
            }
        }
        start.record.batch = batch.into();
        start.record.source = "retry".into();
        let mut submission = start.into_submission(options, Boards::of_retries(rows, Box::new(adjust)), members);
        if left_out > 0 {
            submission.notify(if are_lost { Notice::NotKept(left_out) } else { Notice::PerhapsQueued(left_out) });
        }
        Ok(submission)
    }
}

/// The jobs without an outcome, and whether that is because their outcomes are gone.
fn count_unanswered(members: &Members) -> (u64, bool) {
    members.earlier.as_ref().map_or((0, false), |earlier| {
        let counts = earlier.batch.counts();
        (counts.total.unwrap_or(0).saturating_sub(counts.done), earlier.lacks_outcomes)
    })
}

/// Whether no queue and no worker has any job. One count is no evidence, so this takes a few seconds.
async fn stay_idle(queues: &QueueWatch) -> bool {
    /// A worker says that it is busy for a moment after its last job, and a count may be in doubt.
    const TIMEOUT: Duration = Duration::from_secs(10);
    let began = SystemTime::now();
    while began.elapsed().is_ok_and(|time| time < TIMEOUT) && queues.depths().is_none_or(|it| it.waiting() == 0) {
        if queues.lost_before(None) >= Some(began) {
            return true;
        }
        sleep(POLL).await;
    }
    false
}
