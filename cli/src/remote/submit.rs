//! `floodq submit`: its options, and the choice between a new batch and carrying one on.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use floodq_queue::{Broker, BrokerArgs, Lane, Position, Publisher, StreamReader, now_ms};

use super::feed::Feed;
use super::ledger::{self, Record, Stage};
use super::transfer::{Plan, Transfer};
use super::watch::{Watch, next_kept};
use super::{PROGRAM, publish_promptly, quoted};
use crate::input::InputArgs;
use crate::output::words::count;
use crate::output::{OutputArgs, Printer, SearchArgs, parse_duration, write_out};

const LONGEST_NAME: usize = 1000;

#[derive(clap::Args)]
pub struct Submit {
    /// Wait for the outcomes, and print them in input order
    #[arg(long, short)]
    wait: bool,
    /// The batch's name. Boards that a batch of this name has answered are not sent again [default: a new name]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    batch: Option<String>,
    /// Which queue the jobs wait in [default: interactive for up to 16 boards, else bulk]
    #[arg(long, value_name = "LANE", ignore_case = true)]
    priority: Option<Lane>,
    /// How long the broker may be away, or turn jobs away, before giving up
    #[arg(long, env = "FLOODQ_BROKER_TIMEOUT", value_name = "TIME", default_value = "2m", value_parser = parse_duration)]
    broker_timeout: Duration,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    broker: BrokerArgs,
}

fn parse_name(name: &str) -> Result<String, String> {
    let fits = (1..=LONGEST_NAME).contains(&name.len());
    fits.then(|| name.into()).ok_or_else(|| format!("a batch's name has 1 to {LONGEST_NAME} bytes"))
}

impl Submit {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let broker = self.broker.broker(PROGRAM)?;
        let session = broker.connect().await?;
        let publisher = Publisher::start(&broker);
        // Most batches are new, so the end of the log is sought while the input and the ledger are read.
        let mut log = StreamReader::outcomes(&broker, Position::End);
        let feed = Feed::start(&self.input, &self.search).await?;
        let (mut record, is_new) = self.choose_batch(&broker, &feed).await?;
        if is_new {
            while next_kept(&mut log).await?.is_some() {}
            record.first_offset = log.skip_kept().await;
        } else {
            log = StreamReader::outcomes(&broker, Position::At(record.first_offset));
        }

        let printer = Printer::new(&self.output);
        let (batch, is_single) = (record.batch.clone(), feed.is_single());
        if !is_single {
            printer.expect_many();
        }
        let watch = Watch::start(&broker, session, vec![publisher.link()], self.broker_timeout).await?;
        let plan =
            Plan { record, wait: self.wait, lane: self.priority, prints_refusals: self.output.json || self.output.csv };
        let mut transfer = Transfer::new(plan, feed, &publisher, &printer, watch)?;
        if !is_new {
            self.say(&printer, &format!("carrying on batch {batch}: boards that it has answered are not sent again"));
            while let Some(entry) = next_kept(&mut log).await? {
                transfer.receive(&entry)?;
            }
        } else if self.wait && !is_single {
            self.say(&printer, &format!("batch {batch}"));
        }

        let is_complete = tokio::select! {
            result = transfer.run(self.wait.then_some(log)) => result.map(|()| true),
            _ = tokio::signal::ctrl_c() => Ok(false),
        };
        let (mut record, refusals) = transfer.end();
        if is_complete? {
            record.stage = if self.wait { Stage::Shown } else { Stage::Left };
            let status = if self.wait { printer.finish()? } else { self.report(&printer, &record, refusals)? };
            // Every job is confirmed by now. Without this note the same command would only carry the batch on.
            let _ = publish_promptly(&publisher, record.message()).await;
            publisher.close().await;
            return Ok(status);
        }
        printer.finish()?;
        printer.note(&format!(
            "interrupted. The jobs that were sent stay queued: the same command carries on, and \
             `floodq cancel --batch {}` withdraws them",
            quoted(&batch)
        ));
        Ok(ExitCode::FAILURE)
    }

    /// The batch's record, and whether it is new, with no outcomes yet.
    async fn choose_batch(&self, broker: &Broker, feed: &Feed) -> anyhow::Result<(Record, bool)> {
        let fingerprint = feed.fingerprint(&self.input);
        let earlier = match &self.batch {
            Some(name) => ledger::latest(broker, |record| record.batch == *name).await?,
            // One board leaves nothing to carry on from, and its sender is in a hurry.
            None if feed.is_single() => None,
            None => {
                let latest = ledger::latest(broker, |record| record.fingerprint == fingerprint).await?;
                latest.filter(|record| record.stage == Stage::Open)
            }
        };
        let batch = self.batch.clone().unwrap_or_else(|| self.new_name());
        let new = Record {
            batch,
            fingerprint,
            asked_at: now_ms(),
            first_offset: 0,
            sent: 0,
            total: None,
            stage: Stage::Open,
        };
        let Some(earlier) = earlier else { return Ok((new, true)) };
        if earlier.stage != Stage::Shown
            && earlier.fingerprint == new.fingerprint
            && !earlier.is_withdrawn(broker).await?
        {
            return Ok((Record { stage: Stage::Open, ..earlier }, false));
        }
        // A named batch begins anew but keeps its answers: only what was cancelled, failed or changed is sent.
        Ok((Record { first_offset: earlier.first_offset, ..new }, self.batch.is_none()))
    }

    /// Such as `pc19-3f2a9c1e`.
    fn new_name(&self) -> String {
        let stem = self.input.inputs.first().and_then(|name| Path::new(name).file_stem()).unwrap_or_default();
        let stem: String = stem.to_string_lossy().chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        let unique = uuid::Uuid::new_v4().simple().to_string();
        format!("{}-{}", if stem.is_empty() { "batch" } else { &stem }, &unique[..8])
    }

    /// Ends a run that does not wait. Standard output gets the batch's name alone, for scripts.
    fn report(&self, printer: &Printer, record: &Record, refusals: u64) -> anyhow::Result<ExitCode> {
        printer.finish_progress();
        let (boards, name) = (count(record.sent - refusals, "board"), quoted(&record.batch));
        if record.sent > refusals {
            self.say(printer, &format!("sent {boards}; `floodq results --batch {name} --follow` prints the outcomes"));
        }
        if !self.output.json && !self.output.csv {
            write_out(format!("{}\n", floodq_common::Printable(&record.batch)))?;
        }
        Ok(if refusals == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn say(&self, printer: &Printer, text: &str) {
        if !self.output.quiet {
            printer.note(text);
        }
    }
}
