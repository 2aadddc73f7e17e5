//! What can go wrong between a program and the broker.

use lapin::ErrorKind;
use lapin::protocol::{AMQPErrorKind, AMQPSoftError};

/// A failure to reach or use the broker. Its text never holds a password.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option cannot be used.
    #[error("{0}")]
    Setting(String),
    /// No connection could be opened.
    #[error("cannot connect to RabbitMQ at {address}: {reason}")]
    Connect {
        /// The URL, without its credentials.
        address: String,
        /// What the network or the broker said.
        reason: String,
    },
    /// An open connection or channel failed.
    #[error("{}", describe(.0))]
    Amqp(lapin::Error),
    /// The broker stopped answering, or took away what was in use.
    #[error("{0}")]
    Lost(&'static str),
    /// The broker will not take this message, however often it is sent.
    #[error("the broker refused the message: {0}")]
    Refused(String),
}

impl From<lapin::Error> for Error {
    fn from(error: lapin::Error) -> Self {
        Self::Amqp(error)
    }
}

impl Error {
    /// Whether the broker closed the channel over a message above its `max_message_size`.
    pub(super) fn is_oversize(&self) -> bool {
        let Self::Amqp(error) = self else { return false };
        matches!(error.kind(), ErrorKind::ProtocolError(error)
            if *error.kind() == AMQPErrorKind::Soft(AMQPSoftError::PRECONDITIONFAILED)
                && error.get_message().as_str().contains("message size"))
    }
}

/// The cause, without the layers that lapin names on the way to it.
pub(super) fn describe(error: &lapin::Error) -> String {
    match error.kind() {
        ErrorKind::IOError(cause) => cause.to_string(),
        ErrorKind::ProtocolError(cause) => cause.get_message().to_string(),
        ErrorKind::InvalidConnectionState(_) => "the connection was closed".into(),
        ErrorKind::InvalidChannel(_) | ErrorKind::InvalidChannelState(..) => "the channel was closed".into(),
        _ => error.to_string(),
    }
}
