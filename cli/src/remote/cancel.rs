//! `floodq cancel`: cancels jobs, or a batch.

use std::process::ExitCode;

use floodq_client::Client;
use floodq_common::Printable;
use floodq_queue::BrokerArgs;

use super::words::{PROGRAM, with_advice};
use crate::output::write_out;

#[derive(clap::Args)]
pub struct Cancel {
    /// The id of a job, or the name of a batch. Another tool's job in a batch needs --batch
    #[arg(value_name = "ID", required_unless_present = "batch")]
    ids: Vec<String>,
    /// Cancel this whole batch, or with IDs, those jobs of it
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    #[command(flatten)]
    broker: BrokerArgs,
}

impl Cancel {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let client = Client::from(self.broker.broker(PROGRAM)?);
        let cancelled = client.cancel(&self.ids, self.batch.as_deref()).await.map_err(with_advice)?;
        let jobs = cancelled.jobs.iter().map(|(id, batch)| match batch {
            Some(batch) => format!("job {id} of batch {batch}"),
            None => format!("job {id}, if it is in no batch"),
        });
        for what in jobs.chain(cancelled.batches.iter().map(|batch| format!("batch {batch}"))) {
            write_out(format!("cancelled {}\n", Printable(&what)))?;
        }
        if let Some(batch) = self.batch.filter(|_| !cancelled.is_batch_known) {
            anstream::eprintln!(
                "floodq: nothing is known of a batch named {}: is it another tool's?",
                Printable(&batch)
            );
        }
        if !cancelled.has_workers {
            anstream::eprintln!("floodq: no worker is listening: the jobs stay queued until one answers `cancelled`");
        }
        Ok(ExitCode::SUCCESS)
    }
}
