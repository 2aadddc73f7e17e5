//! `floodq results`: the outcomes in the results log, the best of each job, once.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use floodq_common::Outcome;
use floodq_queue::topology::RETENTION_DAYS;
use floodq_queue::{BrokerArgs, Entry, Position, StreamReader};

use super::PROGRAM;
use super::ledger::{self, Record};
use super::shelf::{NO_PLACE, Shelf};
use super::transfer::is_stale;
use super::watch::{Watch, next_kept};
use crate::output::words::{count, grouped};
use crate::output::{OutputArgs, Printer};

const TICK: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Results {
    /// Only this batch, in input order [default: every outcome, as they came]
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    /// Print outcomes as they come, until the batch is complete
    #[arg(long, short)]
    follow: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    broker: BrokerArgs,
}

/// The wanted outcomes so far.
struct Collection<'a> {
    batch: Option<&'a str>,
    /// There is none for a batch that another tool sent.
    record: Option<Record>,
    shelf: Shelf,
    printer: Printer,
    /// The places before this one are printed.
    next: u64,
}

impl Results {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let broker = self.broker.broker(PROGRAM)?;
        let session = broker.connect().await?;
        let (batch, printer) = (self.batch.as_deref(), Printer::new(&self.output));
        let mut collection = Collection { batch, record: None, shelf: Shelf::new()?, printer, next: 0 };
        let ledger = ledger::read(&broker, |record| collection.note(record)).await?;
        let first_offset = collection.record.as_ref().map_or(0, |record| record.first_offset);
        let mut log = StreamReader::outcomes(&broker, Position::At(first_offset));
        while let Some(entry) = next_kept(&mut log).await? {
            collection.shelve(&entry, false)?;
        }
        if self.follow {
            let watch = Watch::start(&broker, session, vec![log.link()], Duration::MAX).await?;
            tokio::select! {
                result = collection.follow(log, ledger, watch) => result?,
                _ = tokio::signal::ctrl_c() => {}
            }
        } else {
            tokio::join!(log.close(), ledger.close(), session.close());
        }
        collection.finish()
    }
}

impl Collection<'_> {
    fn note(&mut self, record: Record) {
        if self.batch == Some(&record.batch) {
            record.total.into_iter().for_each(|total| self.printer.expect(total));
            self.record = Some(record);
        }
    }

    /// Keeps an entry if it is a wanted outcome. Its job's first is printed `at_once` if asked.
    fn shelve(&self, entry: &Entry, at_once: bool) -> anyhow::Result<()> {
        let Some(outcome) = entry.decode::<Outcome>() else { return Ok(()) };
        let is_stale = self.record.as_ref().is_some_and(|record| is_stale(&outcome, entry, record));
        if is_stale || self.batch.is_some_and(|batch| outcome.batch.as_deref() != Some(batch)) {
            return Ok(());
        }
        let place = self.batch.and(outcome.index).unwrap_or(NO_PLACE);
        let key = format!("{:?}", (&outcome.id, &outcome.batch, outcome.index));
        if self.shelf.keep(place, &key, &outcome, &entry.body)? && at_once {
            self.printer.print(&outcome)?;
            self.shelf.mark_shown(place, &key)?;
        }
        Ok(())
    }

    fn print(&self, first: u64, last: u64) -> anyhow::Result<u64> {
        self.shelf.show(first, last, |outcome| self.printer.print(outcome))
    }

    fn total(&self) -> Option<u64> {
        self.record.as_ref()?.total
    }

    async fn follow(
        &mut self,
        mut log: StreamReader,
        mut ledger: StreamReader,
        mut watch: Watch,
    ) -> anyhow::Result<()> {
        if self.total() != Some(1) {
            self.printer.expect_many();
        }
        if self.record.is_none() && self.print(0, NO_PLACE)? == 0 && self.batch.is_some() {
            self.printer.note("nothing is known of this batch yet: waiting for it");
        }
        let mut ticks = tokio::time::interval(TICK);
        loop {
            while self.record.is_some() && self.print(self.next, self.next)? > 0 {
                self.next += 1;
            }
            if self.total().is_some_and(|total| self.next >= total) {
                return Ok(());
            }
            tokio::select! {
                // A batch's first record is published before its first job, so it should be read first too.
                biased;
                entry = ledger.next() => entry.decode().into_iter().for_each(|record| self.note(record)),
                _ = ticks.tick() => watch.check(&self.printer)?,
                // Without a record there is no telling which places will be filled, so none is waited for.
                entry = log.next() => self.shelve(&entry, self.record.is_none())?,
            }
        }
    }

    fn finish(self) -> anyhow::Result<ExitCode> {
        self.print(0, NO_PLACE)?;
        let printed = self.printer.printed();
        if let (Some(batch), None, 0) = (self.batch, &self.record, printed) {
            bail!(
                "no batch is named {batch}: `floodq status` lists the latest, which are kept for {RETENTION_DAYS} days"
            );
        }
        let status = self.printer.finish()?;
        let Some(record) = self.record.filter(|record| record.total.is_none_or(|total| printed < total)) else {
            return Ok(status);
        };
        let boards = record.total.map_or("the boards sent so far".into(), |total| count(total, "board"));
        self.printer.note(&format!("the batch is not complete: {} of {boards} answered", grouped(printed)));
        Ok(status)
    }
}
