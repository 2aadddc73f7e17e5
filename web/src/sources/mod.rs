//! Watched sources: their boards are captured on a schedule, and their answers go to a feed and to webhooks.

pub(crate) mod feed;
pub(crate) mod notices;
mod summary;
pub(crate) mod watch;
