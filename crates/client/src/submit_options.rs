//! How to submit a batch.

use std::time::Duration;

use floodq_queue::Lane;

/// The settings of [`Client::submit`](crate::Client::submit).
#[derive(Clone, Debug)]
pub struct SubmitOptions {
    /// The batch's name, by default a new one. A board whose id is in that batch replaces its job, and is not sent if
    /// it is the same and answered. Any other is added at the end.
    pub batch: Option<String>,
    /// What a new name starts with.
    pub name_prefix: String,
    /// Whether to send many jobs a message. Packs are always bulk.
    pub pack: bool,
    /// Whether to wait for the outcomes, as by default. If not, only those of unreadable boards are returned.
    pub wait: bool,
    /// The lane of single jobs. By default up to 16 boards are interactive, and more are bulk.
    pub priority: Option<Lane>,
    /// How long the broker may be away, or turn jobs away, before the submission fails.
    ///
    /// By default that is 2 minutes, but a broker that cannot be reached at the start is not waited for.
    pub broker_timeout: Option<Duration>,
    /// With `wait`, the most boards to send beyond the last outcome returned. By default all are sent at once.
    pub read_ahead: Option<u64>,
    /// Names the input. If a submission is stopped early, its batch is incomplete until the same source is sent in full.
    pub source: String,
    /// A text that changes with the input. An unnamed batch that was stopped is carried on when the same comes again.
    pub source_state: Option<String>,
}

impl Default for SubmitOptions {
    fn default() -> Self {
        Self {
            batch: None,
            name_prefix: "batch".into(),
            pack: false,
            wait: true,
            priority: None,
            broker_timeout: None,
            read_ahead: None,
            source: String::new(),
            source_state: None,
        }
    }
}
