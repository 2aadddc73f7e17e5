//! `floodq cancel`: withdraws jobs, or a batch.

use std::process::ExitCode;

use floodq_common::Printable;
use floodq_queue::{BrokerArgs, Client};

use super::words::PROGRAM;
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
        let cancelled = Client::from(self.broker.broker(PROGRAM)?).cancel(&self.ids, self.batch.as_deref()).await?;
        let of_batch = self.batch.as_ref().map(|batch| format!(" of batch {batch}")).unwrap_or_default();
        let jobs = cancelled.jobs.iter().map(|id| format!("job {id}{of_batch}"));
        for what in jobs.chain(cancelled.batches.iter().map(|batch| format!("batch {batch}"))) {
            write_out(format!("withdrew {}\n", Printable(&what)))?;
        }
        if let Some(batch) = self.batch.filter(|_| !cancelled.is_batch_known) {
            anstream::eprintln!("floodq: submit has sent no batch named {}: is it another tool's?", Printable(&batch));
        }
        if !cancelled.has_workers {
            anstream::eprintln!("floodq: no worker is listening: the jobs stay queued until one answers `cancelled`");
        }
        Ok(ExitCode::SUCCESS)
    }
}
