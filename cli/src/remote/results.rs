//! `floodq results`: the outcomes in the results logs, the best of each job, once.

use std::process::ExitCode;

use floodq_client::{Client, Event, Order, ResultsOptions, Since};
use floodq_common::Status;
use floodq_queue::BrokerArgs;

use super::summary::Summary;
use super::words::{PROGRAM, status_parser, with_advice};
use crate::output::words::{count, grouped};
use crate::output::{OutputArgs, Printer};

#[derive(clap::Args)]
pub struct Results {
    /// Only this batch, in input order [default: every outcome, as they came]
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    /// Print outcomes as they come, until the batch is complete
    #[arg(long, short)]
    follow: bool,
    /// Only jobs whose best outcome has this status. Repeat it for several
    #[arg(long, value_name = "STATUS", ignore_case = true, value_delimiter = ',')]
    #[arg(value_parser = status_parser(Status::ALL))]
    status: Vec<Status>,
    /// Only outcomes since then: now, a time ago such as 10m, or a date such as 2025-03-01 or 2025-03-01T14:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Since>,
    /// The order to print in
    #[arg(long, value_name = "KEY", ignore_case = true)]
    sort: Option<Order>,
    /// Print no more than this many
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print only counts by status, and percentiles of the time to solve
    #[arg(long, conflicts_with_all = ["csv", "table", "draw", "steps", "picture"])]
    summary: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    broker: BrokerArgs,
}

impl Results {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let options = ResultsOptions {
            batch: self.batch.clone(),
            statuses: self.status.clone(),
            since: self.since,
            order: self.sort,
            limit: self.limit,
            follow: self.follow,
        };
        let mut results = Client::from(self.broker.broker(PROGRAM)?).results(options).await.map_err(with_advice)?;
        let (printer, mut summary) = (Printer::new(&self.output), self.summary.then(Summary::default));
        printer.protect(&[])?;
        if summary.is_some() {
            printer.finish_progress();
        } else if let Some(total) = results.total().filter(|_| self.status.is_empty() && self.since.is_none()) {
            printer.expect(self.limit.map_or(total, |limit| limit.min(total)));
        }
        if self.follow && results.total() != Some(1) {
            printer.expect_many();
        }
        // Ctrl-C ends the waiting. Without --follow it keeps its usual meaning.
        let (mut interrupt, mut is_following) = (std::pin::pin!(tokio::signal::ctrl_c()), self.follow);
        let end = loop {
            tokio::select! {
                _ = &mut interrupt, if is_following => {
                    is_following = false;
                    results.stop_following()?;
                }
                event = results.next() => match (event, &mut summary) {
                    (Ok(Some(Event::Outcome(outcome))), Some(summary)) => summary.add(&outcome),
                    (Ok(Some(Event::Outcome(outcome))), None) => printer.print(&outcome)?,
                    (Ok(Some(Event::Notice(notice))), _) => printer.note(&notice.to_string()),
                    (Ok(None), _) => break Ok(()),
                    (Err(error), _) => break Err(with_advice(error)),
                },
            }
        };
        let status = summary.map_or_else(|| printer.finish(), |summary| summary.print(&self.output))?;
        // Following ends by itself on an incomplete batch only once it has printed all that `--limit` asked for.
        if results.is_incomplete() && !(is_following && end.is_ok()) {
            let boards = results.total().map_or("the boards sent so far".into(), |total| count(total, "board"));
            let unsent = if results.is_all_sent() { "" } else { ", and not all are known to have been sent" };
            printer.note(&format!(
                "the batch is not complete: {} of {boards} answered{unsent}",
                grouped(results.answered())
            ));
            return end.map(|()| ExitCode::FAILURE);
        }
        end.map(|()| status)
    }
}
