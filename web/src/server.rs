//! Puts the parts together, and takes them down in order.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use axum::Router;
use floodq_service::{Monitor, Shutdown};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::archive::Archive;
use crate::metrics::Metrics;
use crate::settings::{Settings, Watching};
use crate::sources::watch::Checks;
use crate::sources::{notices, watch};
use crate::{api, jobs};

/// How long requests that are under way get to finish.
const GRACE: Duration = Duration::from_secs(5);

/// A server that has its address and its archive, and is at work on the jobs that were left pending.
pub struct Server {
    listener: TcpListener,
    router: Router,
    background: JoinSet<()>,
    archive_thread: std::thread::JoinHandle<()>,
    shutdown: Shutdown,
}

impl Server {
    /// Binds the address and opens the archive.
    pub async fn start(settings: Settings, shutdown: Shutdown) -> anyhow::Result<Self> {
        let listen = settings.listen;
        let listener = TcpListener::bind(listen)
            .await
            .with_context(|| format!("cannot listen on {listen} (choose another address with --listen)"))?;
        let (archive, archive_thread) = Archive::open(&settings.data_dir, settings.durability)?;

        let monitor = Monitor::new("floodq-serve", Some(floodq_search::vector_path()));
        let metrics = Metrics::new(&monitor);
        let (watched, draining) = (archive.clone(), shutdown.drain.clone());
        monitor.alive_when(move || if watched.is_closed() { Err("the archive has closed".into()) } else { Ok(()) });
        monitor.ready_when(move || if draining.is_cancelled() { Err("shutting down".into()) } else { Ok(()) });
        let writable = metrics.archive_writable.clone();
        monitor.ready_when(move || match writable.get() {
            0 => Err("the archive cannot be written: is the disk full?".into()),
            _ => Ok(()),
        });

        let mut background = JoinSet::new();
        // A webhook must be known before the first answer comes, or that answer would count as old.
        for hash in settings.watching.webhooks.iter().map(|webhook| webhook.hash()) {
            archive.call(move |archive| archive.add_webhook(&hash)).await?;
        }
        let jobs = jobs::start(archive, metrics.clone(), &settings, &monitor, &mut background).await?;

        let Watching { sources, webhooks, with_moves, public_url } = settings.watching;
        let (checks, base) = (Checks::new(&sources), public_url.clone().unwrap_or(local_url(&listener)?));
        for source in sources {
            background.spawn(watch::run(Arc::clone(&jobs), source, checks.clone()));
        }
        for webhook in webhooks {
            background.spawn(notices::run(Arc::clone(&jobs), webhook, base.clone(), with_moves));
        }

        let app = api::App::new(jobs, checks, public_url, shutdown.drain.clone());
        let router = api::router(app, settings.access, &monitor, metrics);
        Ok(Self { listener, router, background, archive_thread, shutdown })
    }

    /// The address that it listens on.
    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// The address to open on this machine.
    pub fn local_url(&self) -> std::io::Result<String> {
        local_url(&self.listener)
    }

    /// Serves until the shutdown. Jobs that are not finished by then stay pending, for the next start.
    pub async fn run(self) -> anyhow::Result<()> {
        let Self { listener, router, mut background, archive_thread, shutdown } = self;
        let serving = floodq_service::serve_http(listener, router, shutdown.drain.clone());
        let grace = async {
            shutdown.drain.cancelled().await;
            tokio::time::timeout(GRACE, shutdown.stop.cancelled()).await
        };
        tokio::select! {
            () = serving => {}
            _ = grace => return Ok(()),
            ended = background.join_next() => return Err(anyhow!("a part of the server stopped: {ended:?}")),
        }
        background.shutdown().await;
        // Closing folds the write-ahead log into the database, which leaves one file to back up.
        drop(tokio::time::timeout(GRACE, tokio::task::spawn_blocking(|| archive_thread.join())).await);
        Ok(())
    }
}

fn local_url(listener: &TcpListener) -> std::io::Result<String> {
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Ok(format!("http://{address}"))
}
