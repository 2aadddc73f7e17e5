//! How to submit a batch.

use std::time::Duration;

use crate::topology::Lane;

/// The settings of [`Client::submit`](crate::Client::submit).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SubmitOptions {
    /// The batch's name, by default a new one. Boards that a batch of this name has answered are not sent again.
    pub batch: Option<String>,
    /// Whether to send many jobs a message. Packs are always bulk.
    pub pack: bool,
    /// Whether to wait for the outcomes, as by default. If not, only those of unreadable boards are returned.
    pub wait: bool,
    /// The lane of single jobs. By default up to 16 boards are interactive, and more are bulk.
    pub priority: Option<Lane>,
    /// How long the broker may be away, or turn jobs away, before the submission fails. By default 2 minutes.
    pub broker_timeout: Duration,
    /// With `wait`, the most boards to send beyond the last outcome returned. By default all are sent at once.
    pub read_ahead: Option<u64>,
    /// Describes the input. An unnamed batch that was stopped is carried on when the same input comes again.
    #[doc(hidden)]
    pub source: Option<String>,
    /// What a new name starts with.
    #[doc(hidden)]
    pub name_prefix: String,
}

impl Default for SubmitOptions {
    fn default() -> Self {
        Self {
            batch: None,
            pack: false,
            wait: true,
            priority: None,
            broker_timeout: Duration::from_secs(120),
            read_ahead: None,
            source: None,
            name_prefix: "batch".into(),
        }
    }
}
