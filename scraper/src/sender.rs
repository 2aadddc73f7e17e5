//! Carries jobs from the outbox to the broker. A file goes only once the broker has confirmed its job.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Printable};
use floodq_queue::{self as queue, Lane, Publisher};
use tokio::time::{Instant, sleep, timeout};

use crate::metrics::Metrics;
use crate::store::Store;

/// How often the outbox is checked for jobs that nobody announced, such as those of a scraper that died.
const ROUND: Duration = Duration::from_secs(1);
const CHECK: Duration = Duration::from_millis(50);

pub struct Sender {
    publisher: Publisher,
    store: Arc<Store>,
    metrics: Metrics,
    lane: Lane,
}

impl Sender {
    pub fn new(publisher: Publisher, store: Arc<Store>, metrics: Metrics, lane: Lane) -> Self {
        Self { publisher, store, metrics, lane }
    }

    /// Delivers while `captures` runs, and then until the outbox is empty or has not shrunk for `wait`.
    pub async fn deliver_during(&self, captures: impl Future<Output = ()>, wait: Duration) -> anyhow::Result<()> {
        let emptied = async {
            captures.await;
            let (mut fewest, mut since) = (usize::MAX, Instant::now());
            loop {
                match self.store.unsent()?.len() {
                    0 => return Ok(()),
                    left if left < fewest => {
                        fewest = left;
                        since = Instant::now();
                    }
                    left if since.elapsed() > wait => {
                        let (link, outbox) =
                            (self.publisher.link().borrow().to_string(), self.store.outbox().display());
                        anyhow::bail!("{link}; the next run will send what is in {outbox} (boards: {left})");
                    }
                    _ => sleep(CHECK).await,
                }
            }
        };
        tokio::select! {
            result = emptied => result,
            never = self.deliver() => match never {},
        }
    }

    pub async fn close(self) {
        self.publisher.close().await;
    }

    async fn deliver(&self) -> std::convert::Infallible {
        loop {
            self.metrics.note_outbox(&self.store);
            for path in self.store.unsent().unwrap_or_default() {
                if let Err(error) = self.send(&path).await {
                    tracing::error!(file = %path.display(), "cannot send a kept job: {error}");
                }
            }
            let _ = timeout(ROUND, self.store.posted.notified()).await;
        }
    }

    async fn send(&self, path: &Path) -> anyhow::Result<()> {
        // Scrapers may share a state folder. Whichever holds a file's lock sends it.
        let mut file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            file => file?,
        };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
            return Ok(());
        }
        let mut body = Vec::new();
        file.read_to_end(&mut body)?;
        let job = Job::from_json(&body).map_err(|outcome| set_aside(path, &outcome.error.unwrap_or_default()))?;
        match self.publisher.send_job(&job, self.lane).await {
            Err(queue::Error::Refused(reason)) => return Err(set_aside(path, &reason)),
            sent => sent?,
        }
        fs::remove_file(path)?;
        self.metrics.published.inc();
        self.metrics.note_outbox(&self.store);
        let id = job.id.unwrap_or_default();
        tracing::info!(job_id = id, "published a board");
        // Whether anyone still reads the ids is no concern of the service.
        let _ = writeln!(io::stdout(), "{}", Printable(&id));
        Ok(())
    }
}

/// A job that can never be sent must not hold up the others.
fn set_aside(path: &Path, reason: &str) -> anyhow::Error {
    match fs::rename(path, path.with_extension("refused")) {
        Ok(()) => anyhow::anyhow!("{reason}; it is now named .refused"),
        Err(error) => error.into(),
    }
}
