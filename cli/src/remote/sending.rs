//! What `submit` and `retry` share: their flags, and printing a submission as it goes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::ensure;
use floodq_client::{Event, Submission, SubmitOptions};
use floodq_common::parse_duration;
use floodq_queue::Lane;

use super::words::quoted;
use crate::output::{OutputArgs, Printer, report};

/// How often the progress bar and the advice are updated while no outcome comes.
const TICK: Duration = Duration::from_millis(100);
/// From this many single jobs on, the user is told about packs.
const WORTH_PACKING: u64 = 5000;

#[derive(clap::Args)]
pub struct SendArgs {
    /// Wait for the outcomes, and print them in input order
    #[arg(long, short)]
    pub wait: bool,
    /// Send many boards a message, which makes large archives much faster. Packs are always bulk
    #[arg(long)]
    pack: bool,
    /// Which queue the jobs wait in [default: interactive for up to 16 boards, else bulk]
    #[arg(long, value_name = "LANE", ignore_case = true)]
    priority: Option<Lane>,
    /// How long the broker may be away, or turn jobs away, before giving up [default: 2m, but no wait for a broker
    /// that cannot be reached at the start]
    #[arg(long, env = "FLOODQ_BROKER_TIMEOUT", value_name = "TIME", value_parser = parse_duration)]
    broker_timeout: Option<Duration>,
}

impl SendArgs {
    pub fn options(&self) -> anyhow::Result<SubmitOptions> {
        let is_interactive = self.priority == Some(Lane::Interactive);
        ensure!(!(self.pack && is_interactive), "packs are always bulk: leave out --pack or --priority interactive");
        let Self { wait, pack, priority, broker_timeout } = *self;
        Ok(SubmitOptions { wait, pack, priority, broker_timeout, ..SubmitOptions::default() })
    }

    /// Prints the events of `submission` until its end, and returns how many boards were refused without `--wait`.
    /// After Ctrl-C it returns `None`.
    pub async fn print(
        &self,
        submission: &mut Submission,
        printer: &Printer,
        output: &OutputArgs,
    ) -> anyhow::Result<Option<u64>> {
        let (done, mut refusals) = (Arc::new(AtomicU64::new(0)), 0);
        printer.count_by(done.clone());
        if !submission.is_single() {
            printer.expect_many();
        }
        let (mut ticks, mut may_advise) = (tokio::time::interval(TICK), !self.pack && !output.quiet);
        let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
        let mut has_ended = false;
        while !has_ended {
            let event = tokio::select! {
                biased;
                _ = &mut interrupt => break,
                _ = ticks.tick() => None,
                event = submission.next() => event?.or_else(|| {
                    has_ended = true;
                    None
                }),
            };
            match event {
                Some(Event::Outcome(outcome)) if self.wait => printer.print(&outcome)?,
                Some(Event::Outcome(refusal)) => {
                    refusals += 1;
                    match output.json || output.csv {
                        true => printer.print(&refusal)?,
                        false => printer.note(&report::refusal(&refusal)),
                    }
                }
                Some(Event::Notice(notice)) => printer.note(&notice.to_string()),
                None => {}
            }
            done.store(submission.boards_done(), Ordering::Relaxed);
            if submission.jobs_sent() >= WORTH_PACKING && std::mem::take(&mut may_advise) {
                printer.note(
                    "--pack would make this faster: it sends 2,000 boards a message instead of one, and a message \
                     costs the broker and a worker more than a typical board takes to solve",
                );
            }
        }
        if !has_ended {
            printer.finish()?;
            printer.note(&format!(
                "interrupted. The jobs that were sent stay queued: the same command carries on, and \
                 `floodq cancel --batch {}` cancels them",
                quoted(submission.batch())
            ));
        }
        Ok(has_ended.then_some(refusals))
    }
}
