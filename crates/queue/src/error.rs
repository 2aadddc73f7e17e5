//! What can go wrong between a program and the broker.

use std::time::Duration;

use floodq_common::Printable;
use lapin::ErrorKind;
use lapin::protocol::{AMQPErrorKind, AMQPSoftError};

/// A failure to reach or use the broker. Its text never holds a password.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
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
    },
    /// An open connection or channel failed.
    #[error("{0}")]
    Amqp(String),
    /// The broker closed the channel over a message above its `max_message_size`.
    #[doc(hidden)]
    #[error("{reason}")]
    Oversize { bytes: Option<usize>, reason: String },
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
    /// A batch failed part of the way.
    #[error("batch {} is {}: {cause}", Printable(.batch), shortfall(*.accepted))]
    Incomplete {
        /// The batch's name.
        batch: String,
        /// How many boards, from the first on, the broker accepted. `None` if it accepted all that were sent.
        accepted: Option<u64>,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// The broker has no trace of a batch with this name.
    #[error("no batch is named {}", Printable(.0))]
    UnknownBatch(String),
    /// This machine refused a thread or a temporary file.
    #[error("{0}")]
    System(String),
}

fn shortfall(accepted: Option<u64>) -> String {
    match accepted {
        Some(1) => "incomplete: the broker accepted 1 board, but not board 2".into(),
        Some(boards) => format!("incomplete: the broker accepted {boards} boards, but not board {}", boards + 1),
        None => "unfinished, and submitting it again carries it on".into(),
    }
}

#[doc(hidden)]
impl From<lapin::Error> for Error {
    fn from(error: lapin::Error) -> Self {
        let reason = describe(&error);
        let is_precondition = matches!(error.kind(), ErrorKind::ProtocolError(error)
            if *error.kind() == AMQPErrorKind::Soft(AMQPSoftError::PRECONDITIONFAILED));
        match reason.split_once("message size ").filter(|_| is_precondition) {
            Some((_, rest)) => Self::Oversize { bytes: rest.split(' ').next().and_then(|it| it.parse().ok()), reason },
            None => Self::Amqp(reason),
        }
    }
}

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::System(format!("cannot keep outcomes in a temporary file (TMPDIR says where): {error}"))
    }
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
