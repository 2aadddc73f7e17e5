//! `floodq cancel`: withdraws jobs, or a batch.

use std::collections::HashSet;
use std::process::ExitCode;

use floodq_common::Printable;
use floodq_queue::{BrokerArgs, Cancellation, Publisher};

use super::{PROGRAM, ledger, publish_promptly};
use crate::output::write_out;

#[derive(clap::Args)]
pub struct Cancel {
    /// The id of a job, or the name of a batch that `submit` sent
    #[arg(value_name = "ID", required_unless_present = "batch")]
    ids: Vec<String>,
    /// Withdraw this whole batch, or with IDs, those jobs of it
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    #[command(flatten)]
    broker: BrokerArgs,
}

impl Cancel {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let broker = self.broker.broker(PROGRAM)?;
        let workers = broker.depths().await?.workers;
        let publisher = Publisher::start(&broker);
        let mut batches = HashSet::new();
        let note = |record: ledger::Record| {
            if self.ids.iter().chain(&self.batch).any(|name| *name == record.batch) {
                batches.insert(record.batch);
            }
        };
        ledger::read(&broker, note).await?.close().await;

        let mut targets = Vec::from_iter(self.ids.iter().map(|id| (Some(id), self.batch.as_ref())));
        match &self.batch {
            Some(batch) if targets.is_empty() => targets.push((None, Some(batch))),
            Some(_) => {}
            None => targets.extend(batches.iter().map(|batch| (None, Some(batch)))),
        }
        for (id, batch) in targets {
            publish_promptly(&publisher, Cancellation::new(id.cloned(), batch.cloned()).message()).await?;
            let what = match (id, batch) {
                (Some(id), None) if batches.contains(id) => continue,
                (Some(id), Some(batch)) => format!("job {id} of batch {batch}"),
                (Some(id), None) => format!("job {id}"),
                (None, batch) => format!("batch {}", batch.map_or("", String::as_str)),
            };
            write_out(format!("withdrew {}\n", Printable(&what)))?;
        }
        publisher.close().await;
        if let Some(batch) = self.batch.filter(|batch| !batches.contains(batch)) {
            anstream::eprintln!("floodq: submit has sent no batch named {}: is it another tool's?", Printable(&batch));
        }
        if workers == 0 {
            anstream::eprintln!("floodq: no worker is listening: the jobs stay queued until one answers `cancelled`");
        }
        Ok(ExitCode::SUCCESS)
    }
}
