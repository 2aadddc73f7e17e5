//! `floodq status`: the workers, the jobs that wait, and the latest batches.

use std::collections::VecDeque;
use std::fmt::Write;
use std::process::ExitCode;

use floodq_common::Printable;
use floodq_queue::{BrokerArgs, Depths};
use serde::Serialize;

use super::ledger::{self, Record};
use super::{PROGRAM, date};
use crate::output::words::{count, grouped};
use crate::output::{json_line, write_out};

const LATEST_BATCHES: usize = 10;

#[derive(clap::Args)]
pub struct Status {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    broker: BrokerArgs,
}

#[derive(Serialize)]
struct Report {
    broker: String,
    #[serde(flatten)]
    depths: Depths,
    /// The latest first.
    batches: Vec<Batch>,
}

#[derive(Serialize)]
struct Batch {
    name: String,
    began: String,
    sent: u64,
    /// Whether those are all its boards.
    all_sent: bool,
}

impl Status {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let broker = self.broker.broker(PROGRAM)?;
        let depths = broker.depths().await?;
        let mut latest = VecDeque::new();
        let note = |record: Record| {
            latest.retain(|earlier: &Record| earlier.batch != record.batch);
            latest.push_front(record);
            latest.truncate(LATEST_BATCHES);
        };
        ledger::read(&broker, note).await?.close().await;
        let batches = latest.into_iter().map(|Record { batch, asked_at, sent, total, .. }| Batch {
            name: batch,
            began: date(asked_at),
            sent,
            all_sent: total == Some(sent),
        });
        let report = Report { broker: broker.to_string(), depths, batches: batches.collect() };
        let mut text = Vec::new();
        match self.json {
            true => json_line(&mut text, &report),
            false => text = report.describe()?.into(),
        }
        write_out(text)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Report {
    fn describe(&self) -> Result<String, std::fmt::Error> {
        let Depths { workers, interactive, bulk, suspect, dead } = self.depths;
        let mut text = format!("broker       {}\n", Printable(&self.broker));
        for (name, number, remark) in [
            ("workers", workers, if workers == 0 { " (start one with floodq-solver)" } else { "" }),
            ("interactive", interactive, " waiting"),
            ("bulk", bulk, " waiting"),
            ("suspect", suspect, " waiting"),
            ("dead", dead, if dead > 0 { " (floodq dead lists them)" } else { "" }),
        ] {
            writeln!(text, "{name:<12} {}{remark}", grouped(number.into()))?;
        }
        if !self.batches.is_empty() {
            text += "\nlatest batches\n";
        }
        for Batch { name, began, sent, all_sent } in &self.batches {
            let remark = if *all_sent { "" } else { "  (not all sent)" };
            writeln!(text, "{began}  {:>16}  {}{remark}", count(*sent, "board"), Printable(name))?;
        }
        Ok(text)
    }
}
