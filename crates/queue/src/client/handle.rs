//! The client itself. Each of its commands has a file of its own.

use std::path::Path;

use tokio::time::timeout;

use crate::address::Nodes;
use crate::broker::Broker;
use crate::error::Error;
use crate::message::Message;
use crate::publisher::Publisher;
use crate::stream::PATIENCE;
use crate::tls;

/// Submits jobs to one RabbitMQ broker or cluster, and reads what became of them. It is cheap to clone.
///
/// It holds no connection: each call opens what it needs, and declares whatever floodq's queues lack.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) broker: Broker,
}

impl Client {
    /// A client of the broker at `amqp[s]://USER:PASSWORD@HOST:PORT/VHOST`. Separate a cluster's URLs with commas.
    pub fn new(urls: &str) -> Result<Self, Error> {
        Self::with_tls(urls, None, None)
    }

    /// Like [`Self::new`], with a private CA to trust, and a client's certificate and key. All are PEM files.
    pub fn with_tls(urls: &str, ca: Option<&Path>, identity: Option<(&Path, &Path)>) -> Result<Self, Error> {
        let nodes = Nodes::parse(urls).map_err(|reason| Error::Setting(format!("bad broker URL: {reason}")))?;
        let tls = tls::config(&nodes, ca, identity)?;
        Ok(Broker::new(nodes, tls, "floodq").into())
    }
}

#[doc(hidden)]
impl From<Broker> for Client {
    fn from(broker: Broker) -> Self {
        Self { broker }
    }
}

/// Publishes one message, or says why the broker has not taken it in time.
pub(super) async fn publish_promptly(publisher: &Publisher, message: Message) -> Result<(), Error> {
    let result = timeout(PATIENCE, publisher.publish(message)).await;
    result.map_err(|_| Error::TimedOut { after: PATIENCE, reason: publisher.link().borrow().to_string() })?
}
