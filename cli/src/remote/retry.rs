//! `floodq retry`: sends some of a batch's jobs again.

use std::process::ExitCode;

use floodq_client::Client;
use floodq_common::Status;
use floodq_queue::BrokerArgs;

use super::sending::SendArgs;
use super::words::{PROGRAM, quoted, status_parser, with_advice};
use crate::output::words::count;
use crate::output::{OutputArgs, Printer, SearchArgs};

#[derive(clap::Args)]
pub struct Retry {
    /// The batch, whoever sent it
    #[arg(long, value_name = "NAME")]
    batch: String,
    /// Retry the jobs whose best outcome has this status. Repeat it for several
    #[arg(long, value_name = "STATUS", ignore_case = true, value_delimiter = ',')]
    #[arg(value_parser = status_parser(Status::ALL), default_values = ["bounded", "failed"])]
    status: Vec<Status>,
    #[command(flatten)]
    sending: SendArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    broker: BrokerArgs,
}

impl Retry {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let (client, search) = (Client::from(self.broker.broker(PROGRAM)?), self.search.clone());
        let submission = client.retry(&self.batch, &self.status, move |job| search.apply(job), self.sending.options()?);
        let (mut submission, printer) = (submission.await.map_err(with_advice)?, Printer::new(&self.output));
        printer.protect(&[])?;
        if self.sending.print(&mut submission, &printer, &self.output).await?.is_none() {
            return Ok(ExitCode::FAILURE);
        }
        let (status, sent, name) = (printer.finish()?, submission.jobs_sent(), quoted(&self.batch));
        if sent == 0 && !self.output.quiet {
            let statuses = Vec::from_iter(self.status.iter().map(|status| status.name())).join(" or ");
            printer
                .note(&format!("nothing to retry: batch {name} has no {statuses} job with a board, and no lost one"));
        } else if !self.sending.wait && !self.output.quiet {
            let jobs = count(sent, "job");
            printer.note(&format!("sent {jobs} again; `floodq results --batch {name} --follow` prints the outcomes"));
        }
        submission.finish().await;
        Ok(status)
    }
}
