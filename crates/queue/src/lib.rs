//! Sends jobs to floodq's workers through RabbitMQ, and collects their outcomes.
//!
//! ```no_run
//! use floodq_common::{Board, Job};
//! use floodq_queue::{Client, Event, SubmitOptions};
//!
//! # async fn example() -> Result<(), floodq_queue::Error> {
//! let client = Client::new("amqp://127.0.0.1:5672")?;
//! let jobs = [Ok(Job::new(Board::new(["aab", "cab", "ccb"])))];
//! let mut options = SubmitOptions::default();
//! options.pack = true;
//! let mut submission = client.submit(jobs.into_iter(), options).await?;
//! while let Some(event) = submission.next().await? {
//!     match event {
//!         Event::Outcome(outcome) => println!("{:?} moves", outcome.length),
//!         Event::Notice(notice) => eprintln!("{notice}"),
//!         _ => {}
//!     }
//! }
//! submission.finish().await;
//! # Ok(())
//! # }
//! ```
//!
//! Every method of [`Client`] must run within a tokio runtime.

// Every connection declares the whole topology. A publisher and each stream reader have a connection of their own,
// because a broker that is short of memory stops reading from any connection that publishes.
mod address;
mod args;
mod backoff;
mod broker;
mod cancellation;
mod client;
mod delivery;
mod depths;
mod digest;
mod error;
mod headers;
mod ledger;
mod log;
mod log_line;
mod message;
#[doc(hidden)]
pub mod pack;
mod publisher;
mod queue_watch;
mod stream;
mod stream_ends;
mod subscription;
mod tally;
mod tls;
#[doc(hidden)]
pub mod topology;

pub use client::{
    Cancelled, Client, DeadAction, DeadJob, Event, Notice, Order, QueueStatus, Results, ResultsOptions, Since,
    Submission, SubmitOptions,
};
pub use error::Error;
pub use tally::BatchStatus;
pub use topology::Lane;
// What floodq's own programs need besides. None of it is a stable API.
#[doc(hidden)]
pub use {
    args::BrokerArgs,
    backoff::Backoff,
    broker::{Broker, ConnectionState, Session},
    cancellation::{Cancellation, Cancellations},
    delivery::Delivery,
    depths::{Depth, Depths},
    digest::Digest,
    headers::{Headers, now_ms},
    log::{Cursor, LogMessage, OutcomeLog},
    message::{Message, ReplyTo},
    publisher::Publisher,
    queue_watch::QueueWatch,
    stream::{Entry, Position, StreamReader},
    subscription::{Presence, Subscription},
    tally::{BATCH_SLOTS, Report, count_when_elected},
    topology::JobQueue,
};
