//! What can go wrong between a program and the broker.

use std::time::Duration;

use lapin::ErrorKind;
use lapin::protocol::{AMQPErrorKind, AMQPSoftError};

/// A failure to reach or use the broker. Its text never holds a password.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A setting cannot be used.
    #[error("{0}")]
    Setting(String),
    /// No connection could be opened.
    #[error("cannot connect to RabbitMQ at {address}: {reason}")]
    Connect {
        /// The URL, without its credentials.
        address: String,
        /// What the network or the broker said.
        reason: String,
        /// Whether the broker is away, and not turning us down, so that waiting may help.
        is_away: bool,
    },
    /// An open connection or channel failed.
    #[error("{0}")]
    Amqp(String),
    /// The broker closed the channel over a message above its `max_message_size`.
    #[error("{reason}")]
    Oversize {
        /// The size of that message, if the broker gave it.
        bytes: Option<usize>,
        /// What the broker said.
        reason: String,
    },
    /// The broker stopped answering, or took away what was in use.
    #[error("{0}")]
    Lost(&'static str),
    /// The broker will not take this message, however often it is sent.
    #[error("the broker refused the message: {0}")]
    Refused(String),
    /// The broker stayed away, or took nothing, for too long.
    #[error("gave up after {}: {reason}", humantime::format_duration(*.after))]
    TimedOut {
        /// How long it was waited for.
        after: Duration,
        /// The state of the connection at the end.
        reason: String,
    },
}

impl From<lapin::Error> for Error {
    fn from(error: lapin::Error) -> Self {
        let reason = describe(&error);
        let is_precondition = is_soft(&error, AMQPSoftError::PRECONDITIONFAILED);
        match reason.split_once("message size ").filter(|_| is_precondition) {
            Some((_, rest)) => Self::Oversize { bytes: rest.split(' ').next().and_then(|it| it.parse().ok()), reason },
            None => Self::Amqp(reason),
        }
    }
}

fn is_soft(error: &lapin::Error, kind: AMQPSoftError) -> bool {
    matches!(error.kind(), ErrorKind::ProtocolError(error) if *error.kind() == AMQPErrorKind::Soft(kind))
}

pub(crate) fn is_not_found(error: &lapin::Error) -> bool {
    is_soft(error, AMQPSoftError::NOTFOUND)
}

/// Whether this node cannot serve a stream, as it has no copy of it.
pub(crate) fn lacks_replica(error: &lapin::Error) -> bool {
    is_soft(error, AMQPSoftError::PRECONDITIONFAILED) && describe(error).contains("replica")
}

/// Whether the network failed. A bad certificate is invalid data, and a bad login is an error of the protocol.
pub(crate) fn is_away(error: &lapin::Error) -> bool {
    matches!(error.kind(), ErrorKind::IOError(cause) if cause.kind() != std::io::ErrorKind::InvalidData)
}

/// The cause, without the layers that lapin names on the way to it.
pub(crate) fn describe(error: &lapin::Error) -> String {
    match error.kind() {
        ErrorKind::IOError(cause) => cause.to_string(),
        ErrorKind::ProtocolError(cause) => cause.get_message().to_string(),
        ErrorKind::InvalidConnectionState(_) => "the connection was closed".into(),
        ErrorKind::InvalidChannel(_) | ErrorKind::InvalidChannelState(..) => "the channel was closed".into(),
        _ => error.to_string(),
    }
}
