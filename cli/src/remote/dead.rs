//! `floodq dead`: the jobs that crashed every try.

use std::process::ExitCode;

use anyhow::bail;
use floodq_client::{Client, DeadAction, DeadJob};
use floodq_common::Printable;
use floodq_queue::BrokerArgs;

use super::words::{PROGRAM, date};
use crate::output::words::count;
use crate::output::{json_line, write_out};

#[derive(clap::Args)]
pub struct Dead {
    /// What to do with them
    #[arg(default_value = "list")]
    action: DeadAction,
    /// Only the jobs with these ids [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only the jobs of this batch
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    /// Print each job as its `failed` outcome, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    broker: BrokerArgs,
}

impl Dead {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let is_chosen = |DeadJob { outcome, .. }: &DeadJob| {
            (self.ids.is_empty() || self.ids.contains(&outcome.id))
                && (self.batch.is_none() || self.batch == outcome.batch)
        };
        let jobs = Client::from(self.broker.broker(PROGRAM)?).dead(self.action, is_chosen).await?;
        jobs.iter().try_for_each(|job| self.show(job))?;
        let summary = match (self.action, count(jobs.len(), "dead job")) {
            (DeadAction::Replay, jobs) => format!("replayed {jobs}"),
            (DeadAction::Purge, jobs) => format!("purged {jobs}"),
            (_, jobs) => jobs,
        };
        match self.json {
            true => anstream::eprintln!("{summary}"),
            false => write_out(summary + "\n")?,
        }
        match self.ids.iter().find(|&id| jobs.iter().all(|job| job.outcome.id != *id)) {
            Some(id) => bail!("no dead job has the id {}", Printable(id)),
            None => Ok(ExitCode::SUCCESS),
        }
    }

    fn show(&self, DeadJob { outcome, died, .. }: &DeadJob) -> std::io::Result<()> {
        let mut line = Vec::new();
        if self.json {
            json_line(&mut line, outcome);
        } else if self.action == DeadAction::List {
            let batch = outcome.batch.as_ref().map(|batch| format!(" (batch {batch})")).unwrap_or_default();
            let text = format!("{}{batch}  {}", outcome.id, outcome.error.as_deref().unwrap_or_default());
            line = format!("{:<20}  {}\n", died.map(date).unwrap_or_default(), Printable(&text)).into();
        }
        write_out(line)
    }
}
