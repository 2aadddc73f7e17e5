//! floodq's exchanges and queues on RabbitMQ, and publishing and consuming on them.
//!
//! The worker, the server and the scraper are built on this crate. To send a batch and read its outcomes, use
//! `floodq_client`. Everything that talks to the broker must run within a tokio runtime.
//!
//! A [`Publisher`] and each [`StreamReader`] have a connection of their own, because a broker that is short of memory
//! stops reading from any connection that publishes.

mod address;
mod args;
mod backoff;
mod broker;
mod cancellation;
mod delivery;
mod depths;
mod digest;
mod error;
mod headers;
mod log;
mod log_line;
mod message;
mod pack;
mod publisher;
mod queue_watch;
mod sending;
mod stream;
mod stream_ends;
mod subscription;
mod tls;
pub mod topology;
mod upgrade;

pub use args::BrokerArgs;
pub use backoff::Backoff;
pub use broker::{Broker, ConnectionState, Session};
pub use cancellation::{Cancellation, Cancellations};
pub use delivery::Delivery;
pub use depths::{Depth, Depths};
pub use digest::Digest;
pub use error::Error;
pub use headers::{Headers, now_ms};
pub use log::{Cursor, Log, LogMessage, OutcomeLog};
pub use log_line::{Address, LogLine, decode_outcome};
pub use message::{Message, ReplyTo};
pub use pack::{MAX_PACK_BYTES, MAX_PACK_JOBS, lines};
pub use publisher::Publisher;
pub use queue_watch::QueueWatch;
pub use sending::{Answer, Refused, short_text};
pub use stream::{Entry, Gap, Position, StreamReader};
pub use stream_ends::Bookmark;
pub use subscription::{Presence, Subscription};
pub use topology::{JobQueue, Lane};
pub use upgrade::retire_old_queues;
