//! Commands that talk to RabbitMQ.

mod cancel;
mod dead;
mod feed;
mod ledger;
mod results;
mod shelf;
mod status;
mod submit;
mod transfer;
mod watch;

use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use floodq_queue::{Message, Publisher};

/// What names our connections in RabbitMQ's listings.
const PROGRAM: &str = "floodq";
/// How long a command with little to do waits for the broker.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Send boards to the workers through RabbitMQ
    ///
    /// The boards form a batch, whose name is printed. With --wait this prints what `solve` would. If it is killed,
    /// the same command carries on where it was, without redoing the boards that have been answered.
    Submit(Box<submit::Submit>),
    /// Print the outcomes that the broker has kept
    Results(results::Results),
    /// Show the workers, the jobs that wait and the latest batches
    Status(status::Status),
    /// Withdraw jobs or a batch, running or waiting
    Cancel(cancel::Cancel),
    /// List, replay or purge the jobs that crashed every try
    Dead(dead::Dead),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // The command itself runs on this thread, where it may block on output. Connections live on the other.
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.context("cannot start a thread")?;
        let result = runtime.block_on(async {
            match self {
                Self::Submit(command) => command.run().await,
                Self::Results(command) => command.run().await,
                Self::Status(command) => command.run().await,
                Self::Cancel(command) => command.run().await,
                Self::Dead(command) => command.run().await,
            }
        });
        runtime.shutdown_background();
        result
    }
}

/// Publishes one message, or says why the broker has not taken it in time.
async fn publish_promptly(publisher: &Publisher, message: Message) -> anyhow::Result<()> {
    match tokio::time::timeout(PATIENCE, publisher.publish(message)).await {
        Ok(result) => Ok(result?),
        Err(_) => anyhow::bail!("the broker has not confirmed in {PATIENCE:?}: {}", *publisher.link().borrow()),
    }
}

/// Milliseconds since 1970, as a date and time in UTC.
fn date(ms: u64) -> String {
    const LAST_MS: u64 = 253_402_300_799_000;
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_millis(ms.min(LAST_MS))).to_string()
}

/// `text` as one word for a shell.
fn quoted(text: &str) -> String {
    match text.chars().all(|character| character.is_ascii_alphanumeric() || "-_.:/".contains(character)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
