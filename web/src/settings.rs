//! How a server is set up.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use floodq_queue::Broker;

/// Everything that `floodq serve` can be told.
pub struct Settings {
    /// The address to listen on.
    pub listen: SocketAddr,
    /// The archive's folder.
    pub data_dir: PathBuf,
    /// How long outcomes are kept, if not for good.
    pub retention: Option<Duration>,
    /// Who may call.
    pub access: Access,
    /// What a caller may ask for.
    pub limits: Limits,
    /// Where jobs are solved.
    pub solvers: Solvers,
}

/// Who may call.
#[derive(Clone, Default)]
pub struct Access {
    /// The bearer token that the API asks for.
    pub token: Option<String>,
    /// The names that the server goes by, besides `localhost` and IP addresses.
    pub hosts: Vec<String>,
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
    /// Jobs solved at once on local threads. As many hints, and as many pictures, may be worked on beside them.
    pub threads: usize,
}

impl Limits {
    pub(crate) fn memory_a_search(&self) -> u64 {
        self.memory / self.threads.max(1) as u64
    }
}

/// Where jobs are solved.
pub enum Solvers {
    /// On the server's own threads.
    Local,
    /// By the workers behind this broker.
    Workers(Broker),
}
