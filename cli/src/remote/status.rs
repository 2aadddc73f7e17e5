//! `floodq status`: the workers, the boards that wait, and the batches.

use std::fmt::Write;
use std::process::ExitCode;
use std::time::Duration;

use floodq_client::{BatchStatus, Client, Error, QueueStatus};
use floodq_common::Printable;
use floodq_queue::BrokerArgs;
use serde::Serialize;

use super::words::{PROGRAM, date, with_advice};
use crate::output::words::grouped;
use crate::output::{json_line, write_out};

/// How many finished batches are listed without `--all`.
const LATEST_FINISHED: usize = 20;

#[derive(clap::Args)]
pub struct Status {
    /// Print one JSON object, with every batch
    #[arg(long)]
    json: bool,
    /// List every finished batch, and not only the latest 20
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    broker: BrokerArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    broker: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    alarm: Option<&'a str>,
    workers: u64,
    interactive: u64,
    bulk: u64,
    packed: u64,
    suspect: u64,
    dead: u64,
    batches: Vec<BatchJson<'a>>,
}

#[derive(Serialize)]
struct BatchJson<'a> {
    name: &'a str,
    began: String,
    sent: u64,
    all_sent: bool,
    done: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    outcomes_gone: bool,
    lost: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_second: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eta_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<usize>,
}

impl Status {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let status = Client::from(self.broker.broker(PROGRAM)?).status().await?;
        let mut text = Vec::new();
        match self.json {
            true => json_line(&mut text, &to_json(&status)),
            false => text = (describe_queues(&status)? + &describe_batches(&status.batches, self.all)?).into(),
        }
        write_out(text)?;
        // Under a retention that the operator chose, old batches always lose their outcomes.
        match status.batches.iter().take(LATEST_FINISHED).find(|batch| batch.is_gone) {
            Some(batch) => Err(with_advice(Error::OutcomesGone(Some(batch.name.clone())))),
            None => Ok(ExitCode::SUCCESS),
        }
    }
}

fn to_json(status: &QueueStatus) -> Json<'_> {
    let &QueueStatus { workers, interactive, bulk, packed, suspect, dead, .. } = status;
    let batches = status.batches.iter().map(|batch| {
        let &BatchStatus { sent, all_sent, done, total, per_second, slot, is_gone: outcomes_gone, lost, .. } = batch;
        let (began, eta_seconds) = (date(batch.began), batch.time_left.map(|left| left.as_secs_f64()));
        BatchJson {
            name: &batch.name,
            began,
            sent,
            all_sent,
            done,
            outcomes_gone,
            lost,
            total,
            per_second,
            eta_seconds,
            slot,
        }
    });
    let (broker, batches) = (&status.broker, batches.collect());
    Json { broker, alarm: status.alarm.as_deref(), workers, interactive, bulk, packed, suspect, dead, batches }
}

fn describe_queues(status: &QueueStatus) -> Result<String, std::fmt::Error> {
    let about_workers = if status.workers == 0 { " (start one with floodq-solver)" } else { "" };
    let in_packs = if status.packed > 0 { format!(" ({} in packs)", grouped(status.packed)) } else { String::new() };
    let mut text = format!("broker       {}\n", Printable(&status.broker));
    if let Some(alarm) = &status.alarm {
        writeln!(text, "alarm        the broker is {}, so it takes no jobs or outcomes", Printable(alarm))?;
    }
    for (name, number, remark) in [
        ("workers", status.workers, about_workers),
        ("interactive", status.interactive, " waiting"),
        ("bulk", status.bulk, &format!(" waiting{in_packs}")),
        ("suspect", status.suspect, " waiting"),
        ("dead", status.dead, if status.dead > 0 { " (floodq dead lists them)" } else { "" }),
    ] {
        writeln!(text, "{name:<12} {}{remark}", grouped(number))?;
    }
    Ok(text)
}

fn describe_batches(batches: &[BatchStatus], all: bool) -> Result<String, std::fmt::Error> {
    let row = |[began, done, total, rate, left, name]: [&str; 6]| {
        format!("{began:<20}  {done:>10}  {total:>10}  {rate:>8}  {left:>11}  {name}\n")
    };
    let (mut text, mut finished) = (String::new(), 0);
    if !batches.is_empty() {
        text = format!("\n{}", row(["began", "done", "total", "boards/s", "time left", "batch"]));
    }
    for batch in batches {
        let is_finished =
            batch.is_gone || batch.total.map_or(batch.slot.is_none(), |total| batch.all_sent && batch.done >= total);
        finished += usize::from(is_finished);
        if is_finished && finished > LATEST_FINISHED && !all {
            continue;
        }
        let rate = batch.per_second.map(|rate| if rate < 10.0 { format!("{rate:.2}") } else { grouped(rate as u64) });
        let left = batch.time_left.map(|left| humantime::format_duration(rounded(left)).to_string());
        let [total, rate, left] = [batch.total.map(grouped), rate, left].map(|cell| cell.unwrap_or("-".into()));
        let mut name = Printable(&batch.name).to_string();
        name.extend(batch.slot.map(|slot| format!("  (slot {slot})")));
        name.extend((!batch.all_sent && batch.total.is_some()).then_some("  (not all sent)"));
        name.extend(
            (batch.lost > 0 && !batch.is_gone)
                .then(|| format!("  ({} lost: floodq retry sends them)", grouped(batch.lost))),
        );
        name.extend(batch.is_gone.then_some("  (outcomes gone)"));
        text += &row([&date(batch.began), &grouped(batch.done), &total, &rate, &left, &name]);
    }
    if finished > LATEST_FINISHED && !all {
        writeln!(text, "and {} earlier: --all lists them", grouped((finished - LATEST_FINISHED) as u64))?;
    }
    Ok(text)
}

/// Rounded up to its two largest units, of days, hours, minutes and seconds.
fn rounded(time: Duration) -> Duration {
    let seconds = time.as_secs_f64().ceil() as u64;
    let unit = match seconds {
        ..3600 => 1,
        3600..86_400 => 60,
        _ => 3600,
    };
    Duration::from_secs(seconds.div_ceil(unit).saturating_mul(unit))
}
