//! RabbitMQ: the topology, publishing and consuming.
//!
//! A [`Broker`] opens connections, each of which declares the whole topology. A [`Publisher`] and a [`StreamReader`]
//! each keep a connection of their own alive, since a broker that is short of memory stops reading from any
//! connection that publishes.

mod address;
mod broker;
mod cancellation;
mod error;
mod message;
mod publisher;
mod stream;
pub mod topology;

pub use address::BrokerArgs;
pub use broker::{Backoff, Broker, ConnectionState, Session};
pub use cancellation::{Cancellation, Cancellations};
pub use error::Error;
pub use message::{Headers, Message, now_ms};
pub use publisher::Publisher;
pub use stream::{Entry, Position, StreamReader};
pub use topology::{Depth, Depths, Lane};
