//! Commands that talk to RabbitMQ. Each parses its flags, calls [`floodq_client::Client`], and prints.

mod cancel;
mod dead;
mod results;
mod retry;
mod sending;
mod status;
mod submit;
mod summary;
mod words;

use std::process::ExitCode;

use anyhow::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Send boards to the workers through RabbitMQ
    ///
    /// The boards form a batch, whose name is printed. With --wait this prints what `solve` would. If it is killed,
    /// the same command carries on where it was, without redoing the boards that have been answered.
    Submit(Box<submit::Submit>),
    /// Print the outcomes that the broker has kept
    Results(results::Results),
    /// Show the workers, the boards that wait and each batch's progress
    Status(status::Status),
    /// Send a batch's unproven, failed and lost jobs again, usually with more time
    Retry(Box<retry::Retry>),
    /// Cancel jobs or a batch, running or waiting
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
                Self::Retry(command) => command.run().await,
                Self::Cancel(command) => command.run().await,
                Self::Dead(command) => command.run().await,
            }
        });
        runtime.shutdown_background();
        result
    }
}
