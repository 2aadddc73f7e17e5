//! Telling the user why nothing is happening, and giving up on a broker that stays away.

use std::time::{Duration, Instant};

use anyhow::bail;
use floodq_queue::{Broker, ConnectionState, Depths, Entry, Session, StreamReader};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::PATIENCE;
use crate::output::Printer;

/// How often the queues are counted.
const CENSUS: Duration = Duration::from_secs(1);
/// A trouble that comes and goes is not said again sooner than this.
const REPEAT: Duration = Duration::from_secs(30);

/// The next of the entries that a stream has kept, or an error if the broker stays away.
pub async fn next_kept(stream: &mut StreamReader) -> anyhow::Result<Option<Entry>> {
    match timeout(PATIENCE, stream.next_kept()).await {
        Ok(entry) => Ok(entry),
        Err(_) => bail!("the broker has sent nothing in {PATIENCE:?}: {}", *stream.link().borrow()),
    }
}

pub struct Watch {
    links: Vec<watch::Receiver<ConnectionState>>,
    census: watch::Receiver<Option<Depths>>,
    patience: Duration,
    /// When the broker last did anything for us, or had no trouble.
    last_progress: Instant,
    last_said: Option<(ConnectionState, Instant)>,
    lacks_workers: bool,
}

impl Watch {
    /// Watches `links`, and counts the queues over `session`, which is replaced if it fails.
    pub async fn start(
        broker: &Broker,
        session: Session,
        links: Vec<watch::Receiver<ConnectionState>>,
        patience: Duration,
    ) -> anyhow::Result<Self> {
        let (counts, census) = watch::channel(Some(Session::answered(Depths::read(&session.channel)).await?));
        tokio::spawn(count_queues(broker.clone(), session, counts));
        Ok(Self { links, census, patience, last_progress: Instant::now(), last_said: None, lacks_workers: false })
    }

    pub fn add(&mut self, link: watch::Receiver<ConnectionState>) {
        self.links.push(link);
    }

    /// The queues as last counted, if the broker is answering.
    pub fn depths(&self) -> Option<Depths> {
        *self.census.borrow()
    }

    /// The broker has taken a message, so a full queue is moving.
    pub fn saw_progress(&mut self) {
        self.last_progress = Instant::now();
    }

    /// Says what has changed. Fails if the broker has been away, or has taken nothing, for too long.
    pub fn check(&mut self, printer: &Printer) -> anyhow::Result<()> {
        if let Some(depths) = self.depths() {
            if depths.workers == 0 && !self.lacks_workers {
                printer.note("no worker is listening: the jobs will wait until floodq-solver is started");
            }
            self.lacks_workers = depths.workers == 0;
        }
        let Some(trouble) = self.links.iter().map(|link| link.borrow().clone()).find(|link| !link.is_up()) else {
            self.saw_progress();
            if self.last_said.take_if(|(said, _)| *said != ConnectionState::Refusing).is_some() {
                printer.note("the broker is back");
            }
            return Ok(());
        };
        let is_said = |(said, when): &(ConnectionState, Instant)| *said == trouble && when.elapsed() < REPEAT;
        if trouble != ConnectionState::connecting() && !self.last_said.as_ref().is_some_and(is_said) {
            printer.note(&format!("waiting: {trouble}"));
            self.last_said = Some((trouble.clone(), Instant::now()));
        }
        // An alarm is the broker's own way to slow a sender, and may rightly last as long as the backlog.
        if matches!(trouble, ConnectionState::Blocked(_)) {
            self.saw_progress();
        } else if self.last_progress.elapsed() > self.patience {
            bail!("gave up after {}: {trouble}", humantime::format_duration(self.patience));
        }
        Ok(())
    }
}

async fn count_queues(broker: Broker, first: Session, counts: watch::Sender<Option<Depths>>) {
    let mut session = Some(first);
    loop {
        sleep(CENSUS).await;
        let depths = match &session {
            Some(session) => Session::answered(Depths::read(&session.channel)).await.ok(),
            None => None,
        };
        if counts.send(depths).is_err() {
            return;
        }
        if depths.is_none() {
            session = broker.connect().await.ok();
        }
    }
}
