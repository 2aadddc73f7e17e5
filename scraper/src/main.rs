//! `floodq-scraper`: captures boards from pages and pictures, and publishes them as jobs.

mod failures;
mod files;
mod metrics;
mod scraper;
mod sender;
mod settings;
mod source;
mod store;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use floodq_common::Printable;
use floodq_queue::Publisher;
use floodq_service::{Monitor, SCRAPER_METRICS_PORT, Shutdown};
use tokio::task::JoinSet;

use self::metrics::Metrics;
use self::scraper::Scraper;
use self::sender::Sender;
use self::settings::{Settings, usage_error};
use self::source::Origin;
use self::store::Store;

const PROGRAM: &str = "floodq-scraper";
/// How long a shutdown waits for the broker. What is left stays on disk.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

#[tokio::main(flavor = "multi_thread", worker_threads = 2)]
async fn main() -> ExitCode {
    run(Settings::parse()).await.unwrap_or_else(|error| {
        eprintln!("{PROGRAM}: {}", Printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

async fn run(settings: Settings) -> anyhow::Result<ExitCode> {
    let sources = settings.sources().unwrap_or_else(|error| usage_error(error));
    let broker = settings.broker.broker(PROGRAM).unwrap_or_else(|error| usage_error(error));
    if settings.pages.attach.is_none() && sources.iter().all(|source| matches!(source.origin, Origin::Page(_))) {
        settings.pages.find_browser()?;
    }
    settings.log.init();
    let folder = settings.state_dir(&broker)?;
    let store = Store::open(&folder, settings.keep_failures);
    let store =
        Arc::new(store.with_context(|| format!("cannot keep state in {} (see --state-dir)", folder.display()))?);
    let shutdown = Shutdown::on_signals()?;

    let monitor = Monitor::new(PROGRAM, None);
    let metrics = Metrics::register(&monitor);
    let publisher = Publisher::start(&broker);
    let link = publisher.link();
    monitor.register(Ok(broker.reconnects()));
    monitor.ready_when(move || {
        Some(link.borrow()).filter(|link| !link.is_up()).map_or(Ok(()), |why| Err(why.to_string()))
    });

    let sender = Sender::new(publisher, store.clone(), metrics.clone(), settings.priority);
    let scraper = Arc::new(Scraper::new(settings.clone(), store, metrics.clone()));
    let mut running = JoinSet::new();
    for source in sources {
        tracing::info!(source = source.label, address = %source.origin, "added a source");
        metrics.add_source(&source, &settings.schedule);
        running.spawn(scraper.clone().follow(source));
    }
    settings.metrics.serve(&monitor, SCRAPER_METRICS_PORT).await?;

    let mut all_captured = true;
    let work = async {
        let captures = async {
            while let Some(result) = running.join_next().await {
                all_captured &= result.unwrap_or(false);
            }
        };
        sender.deliver_during(captures, settings.publish_timeout).await
    };
    let finished = shutdown.drain.run_until_cancelled(work).await;
    running.shutdown().await;
    let succeeded = match finished {
        Some(delivered) => delivered.map(|()| all_captured)?,
        None => {
            let last = sender.deliver_during(async {}, SHUTDOWN_WAIT);
            if let Ok(Err(error)) = tokio::time::timeout(2 * SHUTDOWN_WAIT, last).await {
                tracing::warn!("{error}");
            }
            settings.is_service()
        }
    };
    let _ = tokio::time::timeout(SHUTDOWN_WAIT, sender.close()).await;
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
