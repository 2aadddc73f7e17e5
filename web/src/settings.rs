//! How a server is set up.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use floodq_common::Job;
use floodq_queue::Broker;
use floodq_service::sources::Source;

use crate::webhook::Webhook;

/// Everything that `floodq serve` can be told.
pub struct Settings {
    /// The address to listen on.
    pub listen: SocketAddr,
    /// The archive's folder.
    pub data_dir: PathBuf,
    /// How long outcomes are kept, if not for good.
    pub retention: Option<Duration>,
    /// What a commit to the archive outlives.
    pub durability: Durability,
    /// Who may call.
    pub access: Access,
    /// What a caller may ask for.
    pub limits: Limits,
    /// Where jobs are solved.
    pub solvers: Solvers,
    /// The sources to watch, and whom to tell.
    pub watching: Watching,
}

/// What a commit to the archive outlives.
#[derive(Clone, Copy, Debug)]
pub enum Durability {
    /// A power cut: nobody is answered before the commit is on the disk.
    Synced,
    /// Only the end of the process.
    Unsynced,
}

/// The sources to watch, and whom to tell.
pub struct Watching {
    /// The sources that this server captures itself.
    pub sources: Vec<Source>,
    /// Each is told the answers of these sources, and of a scraper's.
    pub webhooks: Vec<Webhook>,
    /// Whether a notice gives the moves, and not only their number.
    pub with_moves: bool,
    /// The server's address in links, with no slash at its end.
    pub public_url: Option<String>,
}

/// Who may call.
#[derive(Clone, Default)]
pub struct Access {
    /// The bearer token that the API asks for.
    pub token: Option<String>,
    /// The names that the server goes by, besides `localhost` and IP addresses.
    pub hosts: Vec<String>,
    /// The other sites whose pages may call, as browsers write them in `Origin`.
    pub origins: Vec<String>,
}

/// What a caller may ask for.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes in a request's body.
    pub body: usize,
    /// Jobs without an outcome.
    pub pending: usize,
    /// The time of one job.
    pub time: Duration,
    /// Bytes that the local searches share.
    pub memory: u64,
    /// Jobs solved at once on local threads. As many hints and other operations may be worked on beside them.
    pub threads: usize,
}

impl Limits {
    pub(crate) fn memory_per_search(&self) -> u64 {
        self.memory / self.threads.max(1) as u64
    }

    /// Gives `job` the time limit, unless it asks for less.
    pub(crate) fn apply(&self, mut job: Job) -> Job {
        let asked = job.time_limit_ms.map_or(self.time, Duration::from_millis);
        if asked > self.time {
            let limit = humantime::format_duration(self.time);
            let warning = format!("the time limit was cut to {limit}, the most that this server allows");
            // A job that is tried again may have it already.
            job.warnings.retain(|earlier| *earlier != warning);
            job.warnings.push(warning);
        }
        job.time_limit_ms = asked.min(self.time).as_millis().try_into().ok();
        job
    }
}

/// Where jobs are solved.
pub enum Solvers {
    /// On the server's own threads.
    Local,
    /// By the workers behind this broker.
    Workers(Broker),
}
