//! The client itself. Each of its commands has a file of its own.

use std::path::Path;

use floodq_queue::{Broker, Publisher};
use tokio::time::timeout;

use crate::error::Error;

/// Submits jobs to one RabbitMQ broker or cluster, and reads what became of them. It is cheap to clone.
///
/// It holds no connection: each call opens what it needs, and declares whatever floodq's queues lack.
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) broker: Broker,
}

impl Client {
    /// A client of the broker at `amqp[s]://USER:PASSWORD@HOST:PORT/VHOST`. Separate a cluster's URLs with commas.
    pub fn new(urls: &str) -> Result<Self, Error> {
        Self::with_tls(urls, None, None)
    }

    /// Like [`Self::new`], with a private CA to trust, and a client's certificate and key. All are PEM files.
    pub fn with_tls(urls: &str, ca: Option<&Path>, identity: Option<(&Path, &Path)>) -> Result<Self, Error> {
        Ok(Broker::with_tls(urls, ca, identity, "floodq")?.into())
    }

    /// Waits for something that `publisher` sends, or says why the broker has not taken it in time.
    pub(crate) async fn promptly<T>(
        &self,
        publisher: &Publisher,
        sending: impl Future<Output = Result<T, floodq_queue::Error>>,
    ) -> Result<T, Error> {
        let after = self.broker.timeout();
        let timed_out = |_| floodq_queue::Error::TimedOut { after, reason: publisher.link().borrow().to_string() };
        Ok(timeout(after, sending).await.map_err(timed_out)??)
    }
}

impl From<Broker> for Client {
    fn from(broker: Broker) -> Self {
        Self { broker }
    }
}
