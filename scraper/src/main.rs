//! `floodq-scraper`: captures boards from pages and pictures, and publishes them as jobs.

mod failures;
mod files;
mod metrics;
mod names;
mod scraper;
mod sender;
mod settings;
mod store;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use floodq_common::Printable;
use floodq_queue::Publisher;
use floodq_service::sources::Origin;
use floodq_service::{Monitor, SCRAPER_METRICS_PORT, Shutdown};
use tokio::task::JoinSet;

use self::metrics::Metrics;
use self::scraper::Scraper;
use self::sender::Sender;
use self::settings::{Settings, usage_error};
use self::store::Store;

const PROGRAM: &str = "floodq-scraper";
/// How long a shutdown waits for the broker. What is left stays on disk.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

#[tokio::main(flavor = "multi_thread", worker_threads = 2)]
async fn main() -> ExitCode {
    run(Arc::new(Settings::parse())).await.unwrap_or_else(|error| {
        eprintln!("{PROGRAM}: {}", Printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

async fn run(settings: Arc<Settings>) -> anyhow::Result<ExitCode> {
    let mut sources = settings.sources().unwrap_or_else(|error| usage_error(error));
    let broker = settings.broker.broker(PROGRAM).unwrap_or_else(|error| usage_error(error));
    let broker = if settings.publish_only { broker.without_declaring() } else { broker };
    let pages = settings.pages.options();
    if pages.attach.is_none() && sources.iter().all(|source| matches!(source.origin, Origin::Page(_))) {
        pages.find_browser()?;
    }
    settings.log.init();
    let folder = settings.state_dir(&broker)?;
    let cannot_keep = || format!("cannot keep state in {} (see --state-dir)", folder.display());
    let store = Arc::new(Store::open(&folder, settings.keep_failures).with_context(cannot_keep)?);
    names::make_distinct(&mut sources, &folder.join("names")).with_context(cannot_keep)?;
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
    let mut running = JoinSet::new();
    for (place, source) in sources.into_iter().enumerate() {
        let label = scraper::label(place, &source.origin);
        tracing::info!(source = label, address = %source.origin, link_name = source.name, "added a source");
        metrics.add_source(&label, settings.schedule.period().filter(|_| !matches!(source.origin, Origin::Watched(_))));
        let scraper =
            Scraper { source, label, settings: settings.clone(), store: store.clone(), metrics: metrics.clone() };
        running.spawn(async move { scraper.source.follow(&scraper).await });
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
