//! The worker: solves jobs from RabbitMQ.
//!
//! [`intake`] and [`suspects`] take a job or a [`pack`] of jobs from a queue. Each job is solved on one of the
//! [`threads`] or in a [`child`] process, and gets a verdict, on which [`settle`] acts. Nothing is
//! acked before its outcome, or its copy in another queue, is confirmed.

mod admit;
mod child;
mod intake;
mod metrics;
mod options;
mod pace;
mod pack;
mod pool;
mod service;
mod settle;
mod sizing;
mod suspects;
mod task;
mod threads;
mod worker;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    if child::is_this_process() {
        return child::main();
    }
    let options = options::Options::parse();
    options.logs.init();
    // One thread carries all the messages. It does no solving, so heartbeats never starve.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(service::run(options));
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
